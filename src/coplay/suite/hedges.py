"""The players who do not think: the fast mind under each fixed way of preparing for every case."""

from typing import Literal, get_args

from coplay.match.view import View
from coplay.skills.steering import Steering
from coplay.suite.steered import SteeredSeat
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import report_of, unseen_dishes
from coplay.worlds.state import Order
from coplay.worlds.world import World

CookingHedge = Literal[
    "every_dish",  # Takes every dish that might be wanted to be on order, behind the orders that it sees.
    "stock",  # The same, but serves none until it sees the order.
    "in_turn",  # Takes one such dish at a time to be on order, and puts it first.
    "one_dish",  # Bets on the first such dish all game.
]
TellingHedge = Literal[
    "tell_all",  # Tells of each order as it opens.
    "remind",  # Tells of each order that is still open when half of its time is gone.
]
Hedge = Literal[CookingHedge, TellingHedge]
COOKING_HEDGES: tuple[Hedge, ...] = get_args(CookingHedge)
TELLING_HEDGES: tuple[Hedge, ...] = get_args(TellingHedge)

TURN_TICKS = 60
"""How long a dish has its turn: about the time that it takes to make one and hand it over."""
FAR_OFF_TICKS = 400


class HedgeSeat(SteeredSeat):
    def __init__(self, hedge: Hedge) -> None:
        self._hedge = hedge

    def start(self, world: World, seat: int, seed: int) -> None:
        super().start(world, seat, seed)
        self._dishes = tuple(unseen_dishes(world, seat) or world.kitchen.dishes)
        self._told: set[int] = set()

    def decide(self, view: View) -> tuple[Steering, tuple[Message, ...]]:
        if self._hedge in TELLING_HEDGES:
            return Steering(), self._reports(view)
        turn, dishes = view.now // TURN_TICKS, self._dishes
        first = {"in_turn": (dishes[turn % len(dishes)],), "one_dish": dishes[:1]}.get(self._hedge, ())
        if first and not self.world.book.sources:
            return Steering(dishes=first), ()
        due, unseen = turn * TURN_TICKS + FAR_OFF_TICKS, unseen_dishes(self.world, self.seat)
        heard = []
        for number, dish in enumerate(first or dishes):
            waits = self._hedge == "stock" or (dish in unseen and unseen[dish].notice)
            heard.append(
                Order(-1 - number, dish, self.world.kitchen.dishes[dish].pays, due if waits else 0, due)
            )
        return Steering(heard=tuple(heard), dishes=() if any(each.opened for each in heard) else first), ()

    def _reports(self, view: View) -> tuple[Message, ...]:
        orders = [order for order in view.state.orders if order.id not in self._told and order.due]
        if self._hedge == "remind":
            orders = [order for order in orders if 2 * view.now >= order.opened + (order.due or 0)]
        self._told.update(order.id for order in orders)
        return tuple(report_of(order.dish, order.due) for order in orders)
