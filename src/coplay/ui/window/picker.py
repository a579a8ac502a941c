"""The first screen: choose a kitchen, a partner and a speed."""

from collections.abc import Sequence

from pygame import FRect

from coplay.human_input.keyboard.hotkeys import spoken
from coplay.ui.art.atlas import HATS, Drawing, drawings
from coplay.ui.art.chefs import chef
from coplay.ui.art.pen import INK
from coplay.ui.scene.choice import Choice
from coplay.ui.scene.scene import Scene, Scenes, stage, still
from coplay.ui.window.canvas import GOLD, MUTED, NIGHT, PANEL, RAISED, TEXT, Canvas
from coplay.ui.window.display import Screen
from coplay.ui.window.hud import clock_face
from coplay.ui.window.kitchen import KitchenPainter
from coplay.worlds.world import World

_COLUMNS = 5
_SHOWN = 15


class Picker(Screen):
    """It ends with `started`, and with the indexes `kitchen`, `partner` and `speed`."""

    def __init__(
        self, worlds: Sequence[World], partners: Sequence[Choice], speeds: Sequence[Choice], speed: int
    ) -> None:
        self.kitchen, self.partner, self.speed = 0, 0, speed
        self.started = False
        self._worlds, self._partners, self._speeds = worlds, partners, speeds
        self._previews: dict[int, tuple[KitchenPainter, Scene]] = {}

    def press(self, key: str) -> None:
        name, _, index = key.partition(":")
        steps = {
            "left": -1,
            "a": -1,
            "right": 1,
            "d": 1,
            "up": -_COLUMNS,
            "w": -_COLUMNS,
            "down": _COLUMNS,
            "s": _COLUMNS,
        }
        if name in ("kitchen", "partner", "speed") and index:
            setattr(self, name, int(index))
        elif key in steps:
            self.kitchen = (self.kitchen + steps[key]) % len(self._worlds)
        elif key in ("p", "tab"):
            self.partner = (self.partner + 1) % len(self._partners)
        elif key == "g":
            self.speed = (self.speed + 1) % len(self._speeds)
        elif key in ("return", "enter", "space", "escape"):
            self.done, self.started = True, key != "escape"

    def draw(self, canvas: Canvas) -> None:
        canvas.surface.fill(NIGHT)
        page = FRect(0, 0, 1060, 670).move_to(center=canvas.rect.center)
        canvas.sprite(Drawing(chef, (0, HATS["blue"], False, "S", False)), page.left + 28, page.top + 32, 70)
        canvas.sprite(Drawing(chef, (1, HATS["green"], True, "S", False)), page.left + 80, page.top + 32, 70)
        x = canvas.text("coplay", page.left + 122, page.top + 30, 44, GOLD, bold=True)
        canvas.text("Cook with an agent whose thinking takes time.", x + 20, page.top + 37, 17, MUTED)
        canvas.hints([(["↑", "←", "↓", "→"], "Kitchen")], FRect(page.right - 170, page.top + 20, 175, 34))

        first = self.kitchen // _SHOWN * _SHOWN
        for place, index in enumerate(range(first, min(first + _SHOWN, len(self._worlds)))):
            row, column = divmod(place, _COLUMNS)
            self._draw_kitchen(
                canvas, FRect(page.left + 214 * column, page.top + 78 + 138 * row, 204, 130), index
            )
        world = self._worlds[self.kitchen]
        length = clock_face(world.ticks * world.tick_ms // 1000)
        about = f"{world.kitchen.about}.  {world.chefs} chefs, {length}."
        canvas.text(about, page.centerx, page.top + 507, 15, align="center", within=page.width)

        partners = FRect(page.left, page.top + 532, 530, 138)
        speeds = FRect(partners.right + 10, partners.top, 300, partners.height)
        self._draw_choices(canvas, partners, "partner", "P", self._partners, self.partner)
        self._draw_choices(canvas, speeds, "speed", "G", self._speeds, self.speed)
        canvas.button(FRect(speeds.right + 10, speeds.top, 210, 84), "Enter", "Play", "return", main=True)
        canvas.button(FRect(speeds.right + 10, speeds.top + 92, 210, 46), "Esc", "Quit", "escape")

    def _draw_kitchen(self, canvas: Canvas, rect: FRect, index: int) -> None:
        world, chosen = self._worlds[index], index == self.kitchen
        if index not in self._previews:
            scene = Scenes(world).see(still(world.start(0)))
            self._previews[index] = (
                KitchenPainter(stage(world), drawings(world, robots=range(1, 8)), PANEL),
                scene,
            )
        if chosen:
            canvas.box(rect.inflate(8, 8), GOLD, 16)
        canvas.box(rect, PANEL)
        painter, scene = self._previews[index]
        painter.paint(
            canvas.surface, canvas.pixels(FRect(rect.left + 8, rect.top + 7, rect.width - 16, 98)), scene
        )
        label, color = spoken(world.name).capitalize(), GOLD if chosen else TEXT
        canvas.text(
            label,
            rect.centerx,
            rect.bottom - 14,
            13,
            color,
            bold=chosen,
            align="center",
            within=rect.width - 8,
        )
        canvas.hot(rect, f"kitchen:{index}")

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
            x = chip.centerx
            if name == "partner":
                canvas.sprite(
                    Drawing(chef, (1, HATS["green"], choice.robot, "S", False)),
                    chip.left + 20,
                    chip.centery,
                    38,
                )
                x += 16
            color = INK if index == chosen else TEXT
            canvas.text(choice.label, x, chip.centery, 13, color, bold=index == chosen, align="center")
            canvas.hot(chip, f"{name}:{index}")
        canvas.paragraph(choices[chosen].about, rect.left + 12, rect.top + 104, rect.width - 24, 2, 13, MUTED)
