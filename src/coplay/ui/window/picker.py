"""The first screen: choose a kitchen, a partner and a speed."""

from collections.abc import Sequence

from pygame import FRect

from coplay.ui.art.atlas import HATS, Drawing, drawings
from coplay.ui.art.chefs import chef
from coplay.ui.art.pen import INK
from coplay.ui.art.signs import SIGNS
from coplay.ui.scene.choice import Choice, Chosen, Level
from coplay.ui.scene.scene import Scene, Scenes, stage, still
from coplay.ui.window.canvas import BAD, GOLD, MUTED, NIGHT, PANEL, RAISED, TEXT, Canvas
from coplay.ui.window.display import Screen
from coplay.ui.window.kitchen import KitchenPainter

_COLUMNS = 5
_ROWS = 3
_MOVES = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_MOVES |= dict(zip("adws", _MOVES.values(), strict=True))


class Picker(Screen):
    """It ends with `started` and what is `chosen`. `stars` are each level's, and a `fault` is shown."""

    def __init__(
        self,
        levels: Sequence[Level],
        stars: Sequence[int],
        partners: Sequence[Choice],
        speeds: Sequence[Choice],
        chosen: Chosen,
        fault: str = "",
    ) -> None:
        self.chosen, self.started = chosen, False
        self._levels, self._stars, self._partners, self._speeds = levels, stars, partners, speeds
        self._fault, self._top = fault, 0
        self._previews: dict[int, tuple[KitchenPainter, Scene]] = {}
        self._rows: list[list[int]] = []
        for index, level in enumerate(levels):
            if not index or len(self._rows[-1]) == _COLUMNS or levels[index - 1].group != level.group:
                self._rows.append([])
            self._rows[-1].append(index)

    def press(self, key: str) -> None:
        name, _, index = key.partition(":")
        level, partner, speed = self.chosen
        if name in Chosen._fields and index:
            self.chosen = self.chosen._replace(**{name: int(index)})
        elif key in _MOVES:
            right, down = _MOVES[key]
            row = self._rows[(self._row + down) % len(self._rows)]
            column = min(self._rows[self._row].index(level), len(row) - 1)
            self.chosen = Chosen((row[column] + right) % len(self._levels), partner, speed)
        elif key in ("p", "tab"):
            self.chosen = Chosen(level, (partner + 1) % len(self._partners), speed)
        elif key == "g":
            self.chosen = Chosen(level, partner, (speed + 1) % len(self._speeds))
        elif key in ("return", "enter", "space", "escape"):
            self.done, self.started = True, key != "escape"
        self._fault = ""

    def repeat(self, key: str) -> None:
        if key in _MOVES:
            self.press(key)

    def scroll(self, down: int) -> None:
        if 0 <= self._row + (1 if down > 0 else -1) < len(self._rows):
            self.press("down" if down > 0 else "up")

    @property
    def _row(self) -> int:
        return next(at for at, row in enumerate(self._rows) if self.chosen.level in row)

    def draw(self, canvas: Canvas) -> None:
        canvas.surface.fill(NIGHT)
        page = FRect(0, 0, 1060, 680).move_to(center=canvas.rect.center)
        canvas.sprite(Drawing(chef, (0, HATS["blue"], False, "S", False)), page.left + 24, page.top + 26, 58)
        canvas.sprite(Drawing(chef, (1, HATS["green"], True, "S", False)), page.left + 68, page.top + 26, 58)
        x = canvas.text("coplay", page.left + 104, page.top + 24, 38, GOLD, bold=True)
        canvas.text(
            "Cook against the clock, with a partner you can talk to.", x + 20, page.top + 30, 17, MUTED
        )

        self._top = min(max(self._top, self._row - _ROWS + 1), self._row)
        shown = self._rows[self._top : self._top + _ROWS]
        for place, row in enumerate(shown):
            top, group = page.top + 82 + 146 * place, self._levels[row[0]].group
            if not place or group != self._levels[shown[place - 1][0]].group:
                canvas.text(group.upper(), page.left + 4, top - 13, 12, MUTED, bold=True)
            for column, index in enumerate(row):
                self._draw_level(canvas, FRect(page.left + 214 * column, top, 204, 120), index)
        more = FRect(page.right - 190, page.top + 16, 195, 30)
        canvas.hints([(["↑", "↓"], f"All {len(self._levels)} kitchens")], more)
        canvas.hot(more, "down")
        about, color = self._fault or self._levels[self.chosen.level].summary, BAD if self._fault else TEXT
        canvas.text(about, page.centerx, page.top + 518, 15, color, align="center", within=page.width)

        partners = FRect(page.left, page.top + 542, 560, 138)
        speeds = FRect(partners.right + 10, partners.top, 280, partners.height)
        self._draw_choices(canvas, partners, "partner", "P", self._partners, self.chosen.partner)
        self._draw_choices(canvas, speeds, "speed", "G", self._speeds, self.chosen.speed)
        canvas.button(FRect(speeds.right + 10, speeds.top, 200, 84), "Enter", "Play", "return", main=True)
        canvas.button(FRect(speeds.right + 10, speeds.top + 92, 200, 46), "Esc", "Quit", "escape")

    def _draw_level(self, canvas: Canvas, rect: FRect, index: int) -> None:
        level, chosen = self._levels[index], index == self.chosen.level
        if index not in self._previews:
            world = level.world.changed(chefs=1) if level.guided else level.world
            painter = KitchenPainter(stage(world), drawings(world, robots=range(1, 8)), PANEL)
            self._previews[index] = painter, Scenes(world).see(still(world.start(0)))
        if chosen:
            canvas.box(rect.inflate(8, 8), GOLD, 16)
        canvas.box(rect, PANEL)
        painter, scene = self._previews[index]
        painter.paint(
            canvas.surface, canvas.pixels(FRect(rect.left + 8, rect.top + 6, rect.width - 16, 90)), scene
        )
        y, color = rect.bottom - 13, GOLD if chosen else TEXT
        canvas.text(level.label, rect.left + 10, y, 13, color, bold=chosen, within=rect.width - 64)
        for place in range(3):
            star = Drawing(SIGNS["star" if place < self._stars[index] else "no_star"])
            canvas.sprite(star, rect.right - 46 + 16 * place, y, 17)
        canvas.hot(rect, f"level:{index}")

    def _draw_choices(
        self, canvas: Canvas, rect: FRect, name: str, cap: str, choices: Sequence[Choice], chosen: int
    ) -> None:
        canvas.box(rect, PANEL)
        canvas.text(
            name.upper(),
            canvas.caps([cap], rect.left + 12, rect.top + 21, 11) + 5,
            rect.top + 21,
            12,
            MUTED,
            bold=True,
        )
        width = (rect.width - 18) / len(choices)
        for index, choice in enumerate(choices):
            chip = FRect(rect.left + 12 + width * index, rect.top + 41, width - 6, 46)
            canvas.box(chip, GOLD if index == chosen else RAISED, 10)
            x, color = chip.centerx + 15 * (name == "partner"), INK if index == chosen else TEXT
            if name == "partner":
                face = Drawing(chef, (1, HATS["green"], choice.robot, "S", False))
                canvas.sprite(face, chip.left + 19, chip.centery, 38)
            lines = canvas.lines(choice.label, 13, chip.width - 30 * (name == "partner"), 2, True)
            for row, line in enumerate(lines):
                y = chip.centery + 16 * (row - (len(lines) - 1) / 2)
                canvas.text(line, x, y, 13, color, bold=index == chosen, align="center")
            canvas.hot(chip, f"{name}:{index}")
        canvas.paragraph(choices[chosen].about, rect.left + 12, rect.top + 104, rect.width - 24, 2, 13, MUTED)
