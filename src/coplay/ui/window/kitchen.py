"""Paints a scene's kitchen with pygame."""

import math
from collections.abc import Mapping

from pygame import Rect, Surface

from coplay.ui.art.atlas import Drawing
from coplay.ui.art.pen import INK
from coplay.ui.scene.hints import Hint
from coplay.ui.scene.items import Bar, PlacedSprite
from coplay.ui.scene.points import POP_MS, Pop
from coplay.ui.scene.scene import Scene, Stage
from coplay.ui.window.canvas import BAD, GOLD, NIGHT, PAPER, lettering, rounded, sprite

MARGIN = 0.16
"""The frame around the cells, in cells."""
_LONGEST_GLIDE_MS = 250
_BARS = {"work": "#4fd06f", "burn": "#ff5a47"}


class KitchenPainter:
    def __init__(self, stage: Stage, drawings: Mapping[str, Drawing], behind: str = NIGHT) -> None:
        self._stage, self._drawings, self._behind = stage, drawings, behind
        self._backdrop = Surface((0, 0))
        self._cell = 0
        self._corner = (0, 0)

    def paint(self, surface: Surface, area: Rect, scene: Scene, age_ms: float = math.inf) -> None:
        """Fit the kitchen into `area`, as it is so long after the scene's tick."""
        stage = self._stage
        across, down = stage["width"] + 2 * MARGIN, stage["height"] + 2 * MARGIN
        cell = max(2, int(min(area.width / across, area.height / down)))
        if cell != self._cell:
            self._cell = cell
            self._backdrop = self._paint_backdrop()
        placed = self._backdrop.get_rect(center=area.center)
        surface.blit(self._backdrop, placed)
        self._corner = placed.left + int(MARGIN * cell), placed.top + int(MARGIN * cell)

        age_ms = min(age_ms, stage["tick_ms"])
        behind = max(0.0, 1 - age_ms / min(stage["tick_ms"], _LONGEST_GLIDE_MS))
        seconds = (scene["tick"] * stage["tick_ms"] + age_ms) / 1000
        for thing in scene["things"]:
            self._thing(surface, thing, behind, seconds)
        for bar in scene["bars"]:
            self._bar(surface, bar)
        for pop in scene["pops"]:
            self._pop(surface, pop, age_ms)
        for hint in scene["hints"]:
            self._hint(surface, hint, area)

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return self._corner[0] + round(x * self._cell), self._corner[1] + round(y * self._cell)

    def _paint_backdrop(self) -> Surface:
        cell, margin = self._cell, int(MARGIN * self._cell)
        backdrop = Surface(
            (self._stage["width"] * cell + 2 * margin, self._stage["height"] * cell + 2 * margin)
        )
        backdrop.fill(self._behind)
        frame = backdrop.get_rect()
        rounded(backdrop, frame, "#6b4438", round(margin * 1.4))
        rounded(backdrop, frame.move_to(height=frame.height - margin // 2), "#a8714c", round(margin * 1.4))
        rounded(backdrop, frame.inflate(-margin * 1.6, -margin * 1.6), INK, margin // 3)
        for tile in self._stage["tiles"]:
            corner = margin + int(tile.x) * cell, margin + int(tile.y) * cell
            backdrop.blit(sprite(self._drawings[tile.sprite], cell), corner)
        return backdrop

    def _thing(self, surface: Surface, thing: PlacedSprite, behind: float, seconds: float) -> None:
        name, x, y, size, dx, dy, motion = thing
        if dx or dy:
            hop = 0 if name.startswith("sign/") else 0.05 * math.sin(math.pi * behind)
            x, y = x + dx * behind, y + dy * behind - hop
        if motion == "pulse":
            size *= 1 + round(2 * math.sin(9 * seconds + x)) * 0.025
        image = sprite(self._drawings[name], round(size * self._cell))
        if motion == "rise":
            risen = (seconds / 1.2 + x / 3) % 1
            y -= 0.2 * risen
            image = image.copy()
            image.set_alpha(round(230 * math.sin(math.pi * risen)))
        surface.blit(image, image.get_rect(center=self._at(x, y)))

    def _bar(self, surface: Surface, bar: Bar) -> None:
        rim = max(1, self._cell // 40)
        rect = Rect(0, 0, 0.7 * self._cell, 0.1 * self._cell).move_to(center=self._at(bar.x, bar.y))
        rounded(surface, rect.inflate(2 * rim, 2 * rim), INK, self._cell)
        rounded(surface, rect, PAPER, self._cell)
        rounded(surface, rect.move_to(width=round(rect.width * bar.fill)), _BARS[bar.kind], self._cell)

    def _hint(self, surface: Surface, hint: Hint, area: Rect) -> None:
        size = max(11, area.height // 34)
        image = lettering(hint.text, size, GOLD, True)
        rect = image.get_rect(center=self._at(hint.x, hint.y)).inflate(size * 1.2, size * 0.5).clamp(area)
        rounded(surface, rect.inflate(3, 3), GOLD, size)
        rounded(surface, rect, NIGHT, size)
        surface.blit(image, image.get_rect(center=rect.center))

    def _pop(self, surface: Surface, pop: Pop, age_ms: float) -> None:
        gone = min(1.0, (pop.age_ms + age_ms) / POP_MS)
        size = round(max(surface.height / 22, self._cell * 0.42) * (1.25 if len(pop.text) < 7 else 0.55))
        image = lettering(pop.text, size, GOLD if pop.good else BAD, True, max(1, size // 10)).copy()
        image.set_alpha(round(255 * min(1, 3 * (1 - gone))))
        rect = image.get_rect(center=self._at(pop.x, pop.y - 0.6 * math.sqrt(gone)))
        surface.blit(image, rect.clamp(surface.get_rect()))
