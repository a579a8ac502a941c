"""The reflexes that tell a partner of the orders which it seems to have missed."""

from pydantic import Field

from coplay.files.settings import Settings, Time, milliseconds
from coplay.match.view import View
from coplay.reference_players.steered import SteeredSeat
from coplay.skills.steering import Steering
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import report_of
from coplay.worlds.choices import raw_in
from coplay.worlds.state import Action, Chef, Order


class TellLateSettings(Settings):
    waits: Time = Field(default="3s", description="How long after an order opens it tells of it.")
    unless_fetched: bool = Field(
        default=False,
        description="Whether it keeps quiet if a partner has since fetched a food of that dish.",
    )
    if_idle: Time | None = Field(
        default=None, description="It tells sooner, once the partner has stood so long with empty hands."
    )
    by_facing: bool = Field(
        default=False,
        description="Whether it tells at once if the partner faces a way in which it has only missed orders.",
    )


class TellLate(SteeredSeat):
    """Tells of each order that is still open after a fixed wait."""

    def __init__(self, settings: TellLateSettings) -> None:
        self._settings = settings
        self._facing: dict[int, Action] = {}
        """How the partner faced as each order opened."""
        self._done: set[int] = set()
        self._blind: set[Action] = set()
        self._sighted: set[Action] = set()
        self._partner: Chef | None = None
        self._still = 0

    def decide(self, view: View) -> tuple[Steering, tuple[Message, ...]]:
        partner = next((chef for seat, chef in enumerate(view.state.chefs) if seat != self.seat), None)
        if partner is None:
            return Steering(), ()
        self._still = self._still + 1 if partner == self._partner and not partner.holds else 0
        self._partner = partner
        orders = [order for order in view.state.orders if order.id not in self._done and order.due]
        self._facing = {order.id: self._facing.get(order.id, partner.facing) for order in orders}
        for event in view.events if self._settings.unless_fetched else ():
            if event.kind == "fetched" and event.chef != self.seat and event.item:
                fits = (each for each in orders if event.item.name in raw_in(self.world.kitchen, each.dish))
                if order := next(fits, None):
                    self._done.add(order.id)
                    self._sighted.add(self._facing[order.id])
                    orders.remove(order)
        orders = [order for order in orders if self._seems_missed(order, view.now)]
        self._done.update(order.id for order in orders)
        self._blind.update(self._facing[order.id] for order in orders)
        return Steering(), tuple(report_of(order.dish, order.due) for order in orders)

    def _seems_missed(self, order: Order, now: int) -> bool:
        settings, tick_ms, age = self._settings, self.world.tick_ms, now - order.opened
        return (
            age * tick_ms >= milliseconds(settings.waits)
            or (
                settings.if_idle is not None
                and min(age, self._still) * tick_ms >= milliseconds(settings.if_idle)
            )
            or (settings.by_facing and self._facing[order.id] in self._blind - self._sighted)
        )
