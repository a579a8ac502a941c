"""The whole picture of a game: tickets and score above, the kitchen, and the panel beside it."""

import math
from collections.abc import Collection, Sequence

from pygame import FRect

from coplay.ui.art.atlas import drawings, picture
from coplay.ui.scene.minds import Mind
from coplay.ui.scene.scene import Scene, stage
from coplay.ui.window.canvas import NIGHT, Canvas
from coplay.ui.window.hud import draw_bubbles, draw_score, draw_standing, draw_tickets
from coplay.ui.window.kitchen import KitchenPainter
from coplay.ui.window.panel import SidePanel
from coplay.worlds.world import World

_MARGIN, _TOP, _SIDE, _STANDING, _BUBBLES = 14, 100, 300, 33, 37


class Board:
    def __init__(self, world: World, names: Sequence[str] = (), robots: Collection[int] = ()) -> None:
        self.world, self.names = world, names
        self.drawings = drawings(world, robots=robots)
        self.shows_panel = True
        self.kitchen = KitchenPainter(stage(world), self.drawings)
        self._panel = SidePanel(self.drawings, names)
        for drawing in self.drawings.values():
            picture(drawing)  # Drawn now, so that none holds up a tick when it first appears.

    def draw(
        self,
        canvas: Canvas,
        scene: Scene,
        minds: Sequence[Mind] = (),
        age_ms: float = math.inf,
        foot: float = 38,
        lift: Sequence[str] = (),
    ) -> FRect:
        """Returns the free strip at the foot, which is `foot` high. `lift` is that command's key."""
        canvas.surface.fill(NIGHT)
        page = canvas.rect.inflate(-2 * _MARGIN, -2 * _MARGIN)
        beside = page.width - _SIDE - _MARGIN
        draw_tickets(canvas, FRect(page.topleft, (beside, _TOP)), scene["tickets"], self.drawings)
        draw_score(canvas, FRect(page.right - _SIDE, page.top, _SIDE, _TOP), scene, self.drawings)
        strip = FRect(page.left, canvas.rect.bottom - foot - 7, page.width, foot)
        middle = FRect(page.left, page.top + _TOP + 10, page.width, strip.top - page.top - _TOP - 17)
        if self.shows_panel:
            self._panel.draw(canvas, middle.move_to(width=_SIDE).move_to(right=page.right), scene, minds)
            middle.width = beside
        if max(self.world.chefs, len(self.names)) > 1 or scene["standing"]:
            draw_bubbles(canvas, middle.move_to(height=_BUBBLES - 5), scene["bubbles"], self.drawings)
            middle.update(
                middle.left, middle.top + _BUBBLES, middle.width, middle.height - _BUBBLES - _STANDING
            )
            draw_standing(
                canvas,
                FRect(middle.left, middle.bottom + 5, middle.width, _STANDING - 5),
                scene["standing"],
                lift,
            )
        self.kitchen.paint(canvas.surface, canvas.pixels(middle), scene, age_ms)
        return strip
