"""What a page needs before it can paint a game: the sprites, the kitchen, the seats and the keys."""

import hashlib
import string
from collections.abc import Collection, Sequence
from typing import Any, TypedDict

from coplay.human_input.keyboard.keymap import browser_key
from coplay.human_input.keyboard.seat import Keyboard
from coplay.match.view import View
from coplay.ui.art.atlas import atlas, drawings, hat_colors
from coplay.ui.scene.guide import first_keys, how_to_cook, main_keys
from coplay.ui.scene.scene import Scenes, stage
from coplay.ui.scene.sounds import SOUNDS
from coplay.worlds.world import World

_CODES = (
    *(f"Key{letter}" for letter in string.ascii_uppercase),
    *(f"{kind}{digit}" for kind in ("Digit", "Numpad") for digit in range(10)),
    *(f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")),
    *(f"{key}{side}" for key in ("Shift", "Control", "Alt") for side in ("Left", "Right")),
    *(f"F{number}" for number in range(1, 13)),
    *("Space", "Enter", "NumpadEnter", "NumpadAdd", "NumpadSubtract", "Tab", "Escape", "Backspace", "Delete"),
    *("Insert", "Home", "End", "PageUp", "PageDown", "Minus", "Equal", "Comma", "Period", "Slash"),
    *("Semicolon", "Quote", "BracketLeft", "BracketRight", "Backslash", "Backquote"),
)
_ADVISER_COLOR = "#ffc94d"


class SeatLook(TypedDict):
    """How a seat appears on a page. One with no chef has no sprite."""

    name: str
    color: str
    sprite: str | None
    partner: bool
    """Whether it is somebody else's."""


class SpriteSheets:
    """The sheets of sprites that pages fetch. Drawing one takes about half a second, so all are kept."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        """PNG files, named by their content alone."""
        self._atlases: dict[object, dict[str, Any]] = {}

    def atlas(self, world: World, hats: Sequence[str], robots: Collection[int]) -> dict[str, Any]:
        """The link to this world's sheet, and where each sprite is on it. See `ui.art.atlas.drawings`."""
        key = tuple(drawings(world, hats, robots).items())
        if key not in self._atlases:
            sheet, index = atlas(world, hats, robots)
            name = hashlib.sha256(sheet).hexdigest()[:20]
            self.files[name] = sheet
            self._atlases[key] = {"url": f"sprites/{name}.png", **index}
        return self._atlases[key]


def seat_looks(
    world: World, names: Sequence[str], own: int | None, hats: Sequence[str] = ()
) -> list[SeatLook]:
    """The looks of the seats with these names, on the page of the person in seat `own`."""
    colors = hat_colors(hats)
    return [
        {
            "name": name,
            "color": colors[seat] if seat < world.chefs else _ADVISER_COLOR,
            "sprite": f"chef/{seat}/S/stand" if seat < world.chefs else None,
            "partner": seat != own,
        }
        for seat, name in enumerate(names)
    ]


def kitchen_facts(
    world: World, view: View, seats: Sequence[SeatLook], sheet: dict[str, Any]
) -> dict[str, Any]:
    """What a page needs to paint a game, with this view as the picture before the first tick."""
    scene = {**Scenes(world).see(view), "tickets": [], "chat": [], "scores": []}
    return {
        "atlas": sheet,
        "stage": stage(world),
        "scene": scene,
        "seats": seats,
        "floor": sorted(world.floor),
    }


def key_facts(world: World, chef: int | None, keyboard: Keyboard) -> dict[str, Any]:
    """What a page needs to take keys, and to explain them and the cooking to the person with this chef."""
    keymap = keyboard.keymap.without("rate")  # The tick rate is the window's to show.
    commands = keymap.commands()
    keys = {code: commands[browser_key(code)] for code in _CODES if browser_key(code) in commands}
    return {
        "keys": {code: name for code, name in keys.items() if name != "chat" or keyboard.offers("chat")},
        "howTo": how_to_cook(world, chef, keyboard),
        "firstKeys": [] if chef is None else first_keys(keyboard),
        "mainKeys": [] if chef is None else main_keys(keyboard),
        "taskKeys": keyboard.task_keys() if keyboard.offers("tasks") else [],
        "talkKeys": keyboard.card(),
        "sounds": SOUNDS,
        "caps": {name: keymap.caps(name) for name in keymap.keys if keyboard.offers(name)},
    }
