"""Open orders as they are shown."""

from typing import TypedDict

from coplay.human_input.keyboard.hotkeys import spoken
from coplay.ui.scene.items import Arranger, PlacedSprite
from coplay.worlds.state import PLATE, Order

Picture = list[PlacedSprite]
"""In a square from 0 to 1."""


class Ticket(TypedDict):
    """An open order as it is shown. It is `private` if not all seats see it."""

    label: str
    pays: int
    dish: Picture
    needs: list[Picture]
    """Each ingredient as it lies in its crate, with the station that it goes to first."""
    left: float | None
    """The share of its time that is left. None for a standing order."""
    seconds: int | None
    urgent: bool
    private: bool


class Tickets:
    """Lays out the tickets of one world."""

    def __init__(self, arranger: Arranger) -> None:
        self._arranger, self._world = arranger, arranger.world
        self._stations = {station.name for station in self._world.stations.values()}
        self._crates = {station.item for station in self._world.stations.values()}
        self._pictures: dict[str, tuple[Picture, list[Picture]]] = {}

    def of(self, order: Order, tick: int) -> Ticket:
        if order.dish not in self._pictures:
            parts = self._world.kitchen.dishes[order.dish].parts
            needs = [each for part in parts for each in self._needs(part, None, ())]
            self._pictures[order.dish] = self._arranger.item(PLATE, tuple(sorted(parts)), 0.5, 0.5, 1), needs
        dish, needs = self._pictures[order.dish]
        due = order.due if order.due is not None and order.due - order.opened < 1 << 40 else None
        label, began = spoken(order.dish).capitalize(), order.opened
        if tick < order.opened:  # A booking's ticket counts down to its opening.
            label, began, due = f"Later: {label}", self._world.book.placed(order), order.opened
        return {
            "label": label,
            "pays": order.pays,
            "dish": list(dish),
            "needs": list(needs),
            "left": None if due is None else round((due - tick) / (due - began), 3),
            "seconds": None if due is None else -((tick - due) * self._world.tick_ms // 1000),
            "urgent": order.is_urgent(tick),
            "private": order.shown_to is not None,
        }

    def _needs(self, food: str, station: str | None, within: tuple[str, ...]) -> list[Picture]:
        """`food` goes to `station`, on the way to the foods `within`."""
        recipe = self._world.kitchen.recipes.get(food)
        if recipe and food not in self._crates and food not in within:
            return [
                each for part in recipe.takes for each in self._needs(part, recipe.station, (*within, food))
            ]
        if station not in self._stations:
            return [[PlacedSprite(f"food/{food}", 0.5, 0.5)]]
        return [
            [
                PlacedSprite(f"station/{station}", 0.64, 0.76, 0.62),
                PlacedSprite(f"food/{food}", 0.42, 0.38, 0.82),
            ]
        ]
