"""Points as they are won and lost: a number that floats up, a burst of coins, and the tally at the end."""

import math
from collections import Counter
from typing import NamedTuple

from coplay.match.view import View
from coplay.ui.scene.items import PlacedSprite
from coplay.worlds.state import Event, Pos
from coplay.worlds.world import World

POP_MS = 1400
_BURST_MS, _BURST_PIECES, _BURST_CELLS = 900, 10, 1.25
_KINDS = {"served": "served", "expired": "ran out", "wrong": "not ordered", "binned": "thrown away"}


class Pop(NamedTuple):
    """Points that float up from (x, y), and fade out at the age of POP_MS."""

    x: float
    y: float
    text: str
    good: bool
    age_ms: int


class Points:
    """Follows one screen's views."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._window = next((pos for pos, each in world.stations.items() if each.kind == "window"), (0, 0))
        self._recent: list[tuple[int, Event]] = []
        self._now = self._score = 0
        self._before: int | None = None
        self._counts, self._points = Counter[str](), Counter[str]()

    def see(self, view: View) -> None:
        self._now, self._score = view.now, view.state.score
        self._recent = [each for each in self._recent if self._age_ms(each[0]) < POP_MS]
        if self._before is None:
            self._before = self._score - sum(event.points for event in view.events)
        for event in view.events:
            if event.points or event.kind in ("served", "expired", "wrong"):
                self._counts[event.kind] += 1
                self._points[event.kind] += event.points
            if event.points or event.kind == "wrong":
                self._recent.append((view.now, event))

    def pops(self) -> list[Pop]:
        pops = []
        for tick, event in self._recent:
            x, y = self._place(event)
            words = [f"{event.points:+}"] * bool(event.points) + [_KINDS[event.kind]] * (
                event.kind != "served"
            )
            pops.append(Pop(x + 0.5, y + 0.2, " ".join(words), event.points > 0, self._age_ms(tick)))
        return pops

    def bursts(self) -> list[PlacedSprite]:
        """Coins and stars that fly from the window, toward the middle of the kitchen."""
        world, things = self._world, []
        for tick, event in self._recent:
            if event.kind != "served" or (age := self._age_ms(tick)) >= _BURST_MS:
                continue
            x, y = (each + 0.5 for each in self._place(event))
            inward = math.atan2(world.height / 2 - y, world.width / 2 - x)
            was, now = (math.sqrt(min(1, ms / _BURST_MS)) for ms in (age, age + world.tick_ms))
            for piece in range(_BURST_PIECES):
                angle = inward + math.pi * (piece / (_BURST_PIECES - 1) - 0.5)
                reach = _BURST_CELLS * (1 - 0.3 * (piece % 2))
                right, down = reach * math.cos(angle), reach * math.sin(angle)
                place = round(x + right * now, 2), round(y + down * now, 2), round(0.42 - 0.3 * was, 2)
                glide = round(right * (was - now), 2), round(down * (was - now), 2)
                things.append(PlacedSprite("sign/star" if piece % 2 else "sign/coin", *place, *glide))
        return things

    def tally(self, score: int | None = None) -> list[tuple[str, int]]:
        """Lines such as "3 served", each with its points. They add up to `score`, or to the last seen."""
        lines = [("before you took over", self._before)] if self._before else []
        lines += [
            (f"{self._counts[kind]} {words}", self._points[kind])
            for kind, words in _KINDS.items()
            if self._counts[kind] or kind == "served"
        ]
        unseen = (self._score if score is None else score) - sum(points for _, points in lines)
        return [*lines, *[("orders that you did not see", unseen)] * bool(unseen)]

    def _age_ms(self, tick: int) -> int:
        return (self._now - tick) * self._world.tick_ms

    def _place(self, event: Event) -> Pos:
        return event.pos or self._window
