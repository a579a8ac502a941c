"""The players who do not think: the fast mind under each fixed way of preparing for every case."""

from coplay.match.view import View
from coplay.reference_players.steered import SteeredSeat
from coplay.skills.steering import Steering
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import report_of, unseen_dishes
from coplay.worlds.state import Order
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

TURN_TICKS = 60
"""How long a dish has its turn: about the time that it takes to make one and hand it over."""
FAR_OFF_TICKS = 400


class CookingHedgeSeat(SteeredSeat):
    """Cooks for orders that nobody may have placed."""

    def __init__(self, hedge: str, settings: object) -> None:
        self._hedge = hedge

    def start(self, world: World, seat: int, seed: int) -> None:
        super().start(world, seat, seed)
        self._unseen = unseen_dishes(world, seat)
        dishes = tuple(self._unseen or world.kitchen.dishes)
        count = {"half_menu": len(dishes) // 2, "one_dish": 1}.get(self._hedge)
        self._dishes = dishes[:count]

    def decide(self, view: View) -> tuple[Steering, tuple[Message, ...]]:
        turn, dishes, world = view.now // TURN_TICKS, self._dishes, self.world
        first = (dishes[turn % len(dishes)],) if self._hedge in ("in_turn", "one_dish") else ()
        if first and not world.book.sources:
            return Steering(dishes=first), ()
        due, heard = turn * TURN_TICKS + FAR_OFF_TICKS, []
        for number, dish in enumerate(first or dishes):
            booked = dish in self._unseen and self._unseen[dish].notice
            heard.append(Order(-1 - number, dish, world.kitchen.dishes[dish].pays, due if booked else 0, due))
        return Steering(heard=tuple(heard), dishes=() if any(each.opened for each in heard) else first), ()


class StockingHedgeSeat(SteeredSeat):
    """Keeps one of each chopped food at hand."""

    def decide(self, view: View) -> tuple[Steering, tuple[Message, ...]]:
        return Steering(stock=(Task("prep"),)), ()


class TellingHedgeSeat(SteeredSeat):
    """Tells of orders whether or not its partner knows of them."""

    def __init__(self, hedge: str, settings: object) -> None:
        self._hedge = hedge
        self._told: set[int] = set()

    def decide(self, view: View) -> tuple[Steering, tuple[Message, ...]]:
        orders = [order for order in view.state.orders if order.id not in self._told and order.due]
        if self._hedge == "remind":
            orders = [order for order in orders if 2 * view.now >= order.opened + (order.due or 0)]
        elif self._hedge == "round_up" and len(orders) < 2:
            orders = []
        self._told.update(order.id for order in orders)
        if self._hedge == "round_up" and orders:
            return Steering(), (Message("chat", f"On order: {', '.join(order.dish for order in orders)}."),)
        return Steering(), tuple(report_of(order.dish, order.due) for order in orders)
