"""The signs of what a partner has in mind: what it fetches, how long it stands, and what it has been told."""

from collections import deque
from collections.abc import Sequence

from coplay.agents.planning.builtin.awareness import IDLE_TICKS, can_make_alone
from coplay.agents.planning.question import Fetch
from coplay.match.view import View
from coplay.teamwork.reported_orders import reported_dish, unseen_dishes
from coplay.worlds.state import PLATE, Order, State
from coplay.worlds.tasks import find_task, foods_in
from coplay.worlds.world import World

FETCHES = 8


class Cues:
    """Follows these partners through one seat's views."""

    def __init__(self, world: World, seat: int, partners: Sequence[int]) -> None:
        self._world = world
        self.fetched: dict[int, deque[Fetch]] = {chef: deque(maxlen=FETCHES) for chef in partners}
        self.still = dict.fromkeys(partners, 0)
        self._told: deque[tuple[str, int | None, int]] = deque(maxlen=32)
        """The dish, the due tick and the tick of each report that the seat has sent."""
        in_doubt = unseen_dishes(world, seat) if world.book.sources else world.kitchen.dishes
        foods = [foods_in(world, dish) for dish in in_doubt]
        self._telling = frozenset.union(*foods) - frozenset.intersection(*foods) if foods else frozenset()
        """The foods that tell apart the dishes which a partner may be after, unknown to the seat."""
        self._wondered_at = -1
        """When the newest order opened that a partner has been seen to stand by."""

    def watch(self, view: View, before: State | None) -> bool:
        """Take in a view. Returns whether a partner has done something that calls for thought."""
        state, telling = view.state, False
        for message in view.sent:
            if dish := reported_dish(message, find_task(message.task, self._world)):
                self._told.append((dish, message.at_tick, message.tick))
        users = []
        for event in view.events:
            users.append(event.chef)
            if (
                event.kind == "fetched"
                and event.chef in self.fetched
                and event.item
                and event.item.name != PLATE
            ):
                self.fetched[event.chef].append(Fetch(tick=state.tick, food=event.item.name))
                telling |= event.item.name in self._telling
        if before is None or before.tick == state.tick:
            return telling
        for chef in self.still:
            stood = chef not in users and state.chefs[chef] == before.chefs[chef]
            self.still[chef] = self.still[chef] + 1 if stood else 0
            if self.still[chef] >= IDLE_TICKS and state.chefs[chef].holds is None:
                opened = (order.opened for order in state.orders if self._needs_help(order, view))
                newest = max((tick for tick in opened if tick <= state.tick - IDLE_TICKS), default=-1)
                telling |= newest > self._wondered_at
                self._wondered_at = max(newest, self._wondered_at)
        return telling

    def _needs_help(self, order: Order, view: View) -> bool:
        if order.due is None or view.chef is None:
            return False
        return not can_make_alone(self._world, view.state.chefs[view.chef].pos, order.dish)

    def told_at(self, order: Order) -> int | None:
        """The tick in which the seat told the team of this order, if it has."""
        return next((tick for dish, due, tick in self._told if (dish, due) == (order.dish, order.due)), None)
