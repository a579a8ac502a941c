"""What partners have told an agent: the work that they claim, and orders that only they can see."""

from coplay.match.view import View
from coplay.skills.steering import Partner
from coplay.teamwork.messages import Message
from coplay.worlds.state import Order
from coplay.worlds.tasks import Task, parse_task
from coplay.worlds.world import World

MOST_TOLD = 16


def task_in(text: str | None, world: World) -> Task | None:
    """The task that this text names, if it names one in this world."""
    try:
        return parse_task(text, world) if text else None
    except ValueError:
        return None


class Hearsay:
    def __init__(self, world: World) -> None:
        self._world = world
        self.orders: tuple[Order, ...] = ()
        self._said: dict[tuple[int, Task], int] = {}
        """By chef and task, the tick in which a spoken claim lapses."""
        self._pool: tuple[Message, ...] = ()
        self._pooled: list[tuple[int, Task]] = []

    def claim(self, chef: int, task: Task, until: int, alone: bool) -> None:
        """With `alone`, it takes the place of the chef's other claims."""
        if alone:
            self._said = {key: end for key, end in self._said.items() if key[0] != chef}
        self._said[chef, task] = until

    def order(self, dish: str, due: int | None, view: View) -> None:
        menu = self._world.kitchen.dishes[dish]
        known = [order for order in (*self.orders, *view.state.orders) if order.dish == dish]
        over = due is not None and due <= view.now
        if over or any(due in (None, order.due) for order in known):
            return
        due = view.now + (menu.deadline or self._world.ticks) if due is None else due
        number = min((order.id for order in self.orders), default=-1000) - 1
        self.orders = (*self.orders, Order(number, dish, menu.pays, view.now, due))[-MOST_TOLD:]

    def follow(self, view: View) -> None:
        if view.pool != self._pool:
            self._pool = view.pool
            claims = [each for each in view.pool if each.kind == "claim" and each.sender != view.seat]
            self._pooled = [
                (each.sender, task) for each in claims if (task := task_in(each.task, self._world))
            ]
        if self._said:
            self._said = {key: end for key, end in self._said.items() if end > view.now}
        if self.orders:
            orders = [order for order in self.orders if (order.due or 0) > view.tick]
            for event in view.events:
                private = event.kind == "served" and event.order and event.order.shown_to is not None
                if event.item and (private or event.kind == "wrong"):
                    dish = self._world.dish_of.get(event.item.mix)
                    if filled := next((order for order in orders if order.dish == dish), None):
                        orders.remove(filled)
            self.orders = tuple(orders)

    def added_to(self, partners: tuple[Partner, ...]) -> tuple[Partner, ...]:
        """These beliefs about partners, with their claims."""
        if not self._said and not self._pooled:
            return partners
        known = {partner.chef: partner for partner in partners}
        for chef, task in (*self._said, *self._pooled):
            if chef < self._world.chefs:
                partner = known.get(chef, Partner(chef))
                known[chef] = partner._replace(claims=(*partner.claims, task))
        return tuple(known.values())
