"""The reflexes that tell a partner of the orders which it seems to have missed."""

from itertools import combinations

from pydantic import Field

from coplay.files.settings import Settings, Time, milliseconds
from coplay.match.view import View
from coplay.reference_players.steered import SteeredSeat
from coplay.skills.steering import Steering
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import report_of
from coplay.worlds.choices import raw_in
from coplay.worlds.poses import POSES, poses_of
from coplay.worlds.state import Chef, Order

_STALE_MS, _POSSIBLE = 13_750, 0.15
"""An order that nobody has begun for so long is told of, if a miss is at least this likely."""


class TellLateSettings(Settings):
    waits: Time = Field(default="3s", description="How long after an order opens it tells of it.")
    unless_fetched: bool = Field(
        default=False,
        description="Whether it keeps quiet if a partner has since fetched a food of that dish.",
    )
    if_idle: Time | None = Field(
        default=None, description="It tells sooner, once the partner has stood so long with empty hands."
    )


class TellLate(SteeredSeat):
    """Tells of each order that is still open after a fixed wait."""

    def __init__(self, settings: TellLateSettings) -> None:
        self._settings = settings
        self._done: set[int] = set()
        self._partner: Chef | None = None
        self._still = 0

    def decide(self, view: View) -> tuple[Steering, tuple[Message, ...]]:
        partner = next((chef for seat, chef in enumerate(view.state.chefs) if seat != self.seat), None)
        if partner is None:
            return Steering(), ()
        self._still = self._still + 1 if partner == self._partner and not partner.holds else 0
        self._partner = partner
        orders = [order for order in view.state.orders if order.id not in self._done and order.due]
        for event in view.events if self._settings.unless_fetched else ():
            if event.kind == "fetched" and event.chef != self.seat and event.item:
                fits = (each for each in orders if event.item.name in raw_in(self.world.kitchen, each.dish))
                if order := next(fits, None):
                    self._done.add(order.id)
                    orders.remove(order)
        orders = [order for order in orders if self._seems_missed(order, view.now)]
        self._done.update(order.id for order in orders)
        return Steering(), tuple(report_of(order.dish, order.due) for order in orders)

    def _seems_missed(self, order: Order, now: int) -> bool:
        settings, tick_ms, age = self._settings, self.world.tick_ms, now - order.opened
        idle = settings.if_idle is not None and min(age, self._still) * tick_ms >= milliseconds(
            settings.if_idle
        )
        return idle or age * tick_ms >= milliseconds(settings.waits)


class TellMissedSettings(Settings):
    likely: float = Field(default=0.7, ge=0, le=1, description="The chance of a miss above which it tells.")
    if_idle: Time = Field(default="1s", description="It also tells once the partner has stood so long.")
    pauses: Time = Field(
        default="3.5s", description="How long after a message the partner may stand to read."
    )


class TellMissed(SteeredSeat):
    """Tallies in which two poses a partner misses orders, and tells of those that open in them."""

    def __init__(self, settings: TellMissedSettings) -> None:
        self._settings = settings
        self._weights = {frozenset(pair): 1.0 for pair in combinations(POSES, 2)}
        self._stood: dict[Order, tuple[str, ...]] = {}
        """The partner's poses as each order opened, until it has begun that order or been told of it."""
        self._partner: Chef | None = None
        self._busy_until = 0.0

    def decide(self, view: View) -> tuple[Steering, tuple[Message, ...]]:
        seat = next((seat for seat in range(self.world.chefs) if seat != self.seat), None)
        if seat is None:
            return Steering(), ()
        self._watch(view, seat)
        settings, now, tick_ms, told = self._settings, view.now, self.world.tick_ms, []
        for order, poses in list(self._stood.items()):
            blind = (weight for pair, weight in self._weights.items() if not pair.isdisjoint(poses))
            chance = sum(blind) / sum(self._weights.values())
            idle = (now - max(self._busy_until, order.opened)) * tick_ms > milliseconds(settings.if_idle)
            stale = (now - order.opened) * tick_ms > _STALE_MS and chance > _POSSIBLE
            if chance > settings.likely or idle or stale:
                if idle:
                    self._weigh(poses, missed=True)
                del self._stood[order]
                self._busy_until = now + milliseconds(settings.pauses) / tick_ms
                told.append(report_of(order.dish, order.due))
        return Steering(), tuple(told)

    def _watch(self, view: View, seat: int) -> None:
        partner, orders = view.state.chefs[seat], view.state.orders
        if partner != self._partner or any(event.chef == seat for event in view.events):
            self._partner, self._busy_until = partner, max(self._busy_until, view.now)
        for event in view.events:
            if event.kind == "ordered" and event.order and event.order.due:
                self._stood[event.order] = poses_of(partner, self.world)
            elif event.kind == "fetched" and event.chef == seat and event.item:
                fits = (
                    each for each in self._stood if event.item.name in raw_in(self.world.kitchen, each.dish)
                )
                if begun := next(fits, None):
                    self._weigh(self._stood.pop(begun), missed=False)
                    for order, poses in self._stood.items():
                        if (order.due or 0) < (begun.due or 0):
                            self._weigh(poses, missed=True)
        self._stood = {order: poses for order, poses in self._stood.items() if order in orders}

    def _weigh(self, poses: tuple[str, ...], missed: bool) -> None:
        """A fetch proves more than an idle spell, or than an order that was passed over."""
        for pair in self._weights:
            if pair.isdisjoint(poses) == missed:
                self._weights[pair] /= 3 if missed else 7
        most = max(self._weights.values())
        self._weights = {pair: weight / most for pair, weight in self._weights.items()}
