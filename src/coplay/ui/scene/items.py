"""Where the sprites of items, cookers and chefs go."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from coplay.ui.scene.looks import BUNS, food_looks, vessel
from coplay.worlds.state import BATCH, PLATE, Action, Chef, Item, Mix, Pos
from coplay.worlds.stations import Station
from coplay.worlds.world import World


class PlacedSprite(NamedTuple):
    """A square sprite, `size` cells wide, centred on (x, y). Cell (0, 0) runs from 0 to 1."""

    sprite: str
    x: float
    y: float
    size: float = 1.0
    dx: float = 0
    """With `dy`, where it was a tick ago, relative to now. It glides from there."""
    dy: float = 0
    motion: Literal["", "pulse", "rise"] = ""


class Bar(NamedTuple):
    """A progress bar centred on (x, y), filled from 0 to 1."""

    x: float
    y: float
    fill: float
    kind: Literal["work", "burn"] = "work"


_Layout = tuple[Sequence[PlacedSprite], Sequence[PlacedSprite], Sequence[Bar]]
_HANDS = {
    Action.NORTH: (0.33, 0.06),
    Action.SOUTH: (0, 0.27),
    Action.EAST: (0.33, 0.18),
    Action.WEST: (-0.33, 0.18),
}
_TOP = 0.42
"""The middle of a counter's top, which sits above its front."""


class Arranger:
    """Lays out the sprites for one world."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.looks = food_looks(world)
        self._vessels = {pos: vessel(world.stations[pos]) for pos in world.cookers}
        self._lying: dict[Pos, tuple[Item, _Layout]] = {}
        """What was last laid out on each station that is no cooker. Most of it lies still."""

    def item(
        self, name: str, mix: Mix, x: float, y: float, size: float, dx: int = 0, dy: int = 0
    ) -> list[PlacedSprite]:
        """A food, or a plate with what is on it."""
        pieces = [(f"food/{name}", 0.0, 0.0, 1.0)]
        if name == PLATE and mix:
            pieces += self._plated(mix)
        return [
            PlacedSprite(
                sprite, round(x + right * size, 3), round(y + down * size, 3), round(scale * size, 3), dx, dy
            )
            for sprite, right, down, scale in pieces
        ]

    def chef(self, index: int, chef: Chef, was: Pos) -> list[PlacedSprite]:
        x, y = chef.pos[0] + 0.5, chef.pos[1] + 0.5
        dx, dy = was[0] - chef.pos[0], was[1] - chef.pos[1]
        if abs(dx) + abs(dy) > 1:
            dx = dy = 0
        pose = "carry" if chef.holds else "stand"
        body = PlacedSprite(f"chef/{index}/{chef.facing}/{pose}", x, round(y - 0.12, 3), 1.2, dx, dy)
        if chef.holds is None:
            return [body]
        right, down = _HANDS[chef.facing]
        held = self.item(chef.holds.name, chef.holds.mix, x + right, y + down, 0.58, dx, dy)
        return [body, *held]

    def station(self, pos: Pos, item: Item, tick: int) -> _Layout:
        """What lies on a station, the signs that float above every chef, and its progress."""
        if (last := self._lying.get(pos)) and last[0] is item:
            return last[1]
        station = self.world.stations.get(pos)
        x, y = pos[0] + 0.5, pos[1] + _TOP
        if station is not None and station.kind == "cooker":
            return self._cooker(station, pos, item, tick)
        making = station.makes.get((item.name,)) if station else None
        bars = [Bar(x, pos[1] + 0.06, round(item.work / making.ticks, 3))] if making else []
        layout: _Layout = self.item(item.name, item.mix, x, y, 0.68), (), bars
        self._lying[pos] = item, layout
        return layout

    def _cooker(self, station: Station, pos: Pos, item: Item, tick: int) -> _Layout:
        x, y, top = pos[0] + 0.5, pos[1] + _TOP, pos[1] + 0.04
        in_pot = self._vessels[pos] == "pot"
        if item.fire:
            flames = PlacedSprite(
                "sign/fire", x, y - 0.16, round(0.75 + 0.4 * item.fire / station.douse, 2), motion="pulse"
            )
            return [], [flames], [Bar(x, pos[1] + 0.86, round(item.fire / station.douse, 3), "burn")]
        if item.name == BATCH:
            return self._heap(item.mix, x, y - 0.1 * in_pot), self._slots(station, item.mix, x, top), []
        cooking = item.due is not None and tick < item.due
        if in_pot:
            things = [PlacedSprite(f"broth/{item.name}", x, pos[1] + 0.5)]
        else:
            things = self._heap(item.mix if cooking else (item.name,), x, y)
        if item.due is None:
            return things, [], []
        steam = PlacedSprite("sign/steam", x, y - 0.22, 0.6, motion="rise")
        if cooking:
            total = station.makes[item.mix].ticks
            return things, [steam], [Bar(x, top, round(1 - (item.due - tick) / total, 3))]
        spent = (tick - item.due) / station.burns_after if station.burns_after else 0
        sign = PlacedSprite(
            "sign/warning" if spent > 0.5 else "sign/ready", x + 0.34, top + 0.06, 0.38, motion="pulse"
        )
        return things, [steam, sign], [Bar(x, pos[1] + 0.86, round(spent, 3), "burn")] if spent else []

    def _heap(self, mix: Mix, x: float, y: float) -> list[PlacedSprite]:
        if len(mix) == 1:
            return [PlacedSprite(f"food/{mix[0]}", x, y, 0.48)]
        return [
            PlacedSprite(f"food/{food}", round(x + right * 0.6, 3), round(y + down * 0.5, 3), 0.38)
            for food, (right, down) in zip(mix, _ring(len(mix)), strict=True)
        ]

    def _slots(self, station: Station, mix: Mix, x: float, y: float) -> list[PlacedSprite]:
        """One slot for each ingredient that the cooker can hold, with those that are in."""
        count = max(len(mix), *map(len, station.makes), 1)
        size = round(min(0.3, 1 / count), 3)
        things = []
        for index in range(count):
            at = round(x + (index - (count - 1) / 2) * size, 3)
            things.append(PlacedSprite("sign/slot" if index < len(mix) else "sign/gap", at, y, size))
            if index < len(mix):
                things.append(PlacedSprite(f"food/{mix[index]}", at, y, round(size * 0.85, 3)))
        return things

    def _plated(self, mix: Mix) -> list[tuple[str, float, float, float]]:
        bun = next((food for food in mix if self.looks[food].shape in BUNS), None)
        if bun and len(mix) > 1:
            fillings = sorted(mix, key=lambda food: self.looks[food].shape != "patty")
            fillings.remove(bun)
            layers = [f"base/{bun}", *(f"layer/{food}" for food in fillings), f"lid/{bun}"]
            step = min(0.13, 0.33 / len(mix))
            return [(sprite, 0, 0.12 - index * step, 0.8) for index, sprite in enumerate(layers)]
        if len(mix) == 1:
            return [
                (
                    f"food/{mix[0]}",
                    0,
                    -0.04,
                    0.9 if self.looks[mix[0]].shape in ("soup", "pizza", "pie") else 0.7,
                )
            ]
        mains = [food for food in mix if self.looks[food].shape in ("soup", "pizza", "pie")]
        if len(mains) == 1 and len(mix) == 2:  # The other is its garnish.
            (garnish,) = {*mix} - {*mains}
            return [(f"food/{mains[0]}", -0.05, -0.08, 0.85), (f"food/{garnish}", 0.24, 0.17, 0.44)]
        places = zip(mix, _ring(len(mix)), strict=True)
        return [(f"food/{food}", right * 0.9, down * 0.8, 0.54) for food, (right, down) in places]


def _ring(count: int) -> list[tuple[float, float]]:
    """Places around a middle, from the back to the front."""
    angles = [math.tau * (index + 0.5) / count for index in range(count)]
    return sorted(
        ((0.22 * math.sin(angle), 0.16 * math.cos(angle)) for angle in angles), key=lambda at: at[1]
    )
