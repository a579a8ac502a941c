"""How each food and station of a world looks, worked out from its name, its recipe and the menu's `looks`."""

import colorsys
import zlib
from typing import NamedTuple

from coplay.worlds.state import BURNT, EXTINGUISHER, PLATE
from coplay.worlds.stations import Station
from coplay.worlds.world import World

SHAPES = {
    "onion": "#eebb55", "tomato": "#e8483c", "leaf": "#6cc24a", "steak": "#d9596a", "bun": "#e5a552",
    "wedge": "#f9cf45", "mushroom": "#b9825a", "fish": "#6fb1d6", "root": "#f28a2e", "egg": "#f8efdc",
    "ball": "#f1dcae", "round": "#b565c9", "cube": "#5bbfb0", "long": "#c9d455", "grains": "#f6f1e4",
    "rings": "#f3d489", "slices": "#e8483c", "shreds": "#6cc24a", "bits": "#d9a066", "patty": "#82492b",
    "strip": "#ec7f86", "soup": "#e9a23b", "pizza": "#e9b765", "disc": "#f1dcae", "roll": "#f6f1e4",
}  # fmt: skip
"""Every shape that a menu can ask for, with its usual colour."""

_FAMILIAR: dict[str, tuple[str, str | None]] = {
    **dict.fromkeys(("lettuce", "cabbage", "spinach", "basil", "salad"), ("leaf", None)),
    **dict.fromkeys(("beef", "meat", "steak", "pork"), ("steak", None)),
    **{word: (word, None) for word in ("onion", "tomato", "mushroom", "fish", "egg", "bun")},
    **{"bread": ("bun", None), "cheese": ("wedge", None), "carrot": ("root", None), "dough": ("ball", None)},
    **{"bacon": ("strip", None), "ham": ("steak", "#ee9aa0")},
    **{"rice": ("grains", None), "potato": ("ball", "#c99a5b"), "garlic": ("onion", "#f2eadb")},
    **{"cucumber": ("long", "#4c9f4a"), "sausage": ("long", "#bd5a3c"), "apple": ("round", "#d8433b")},
}
_FRIED = "#c9762a"
_PLAIN = ("round", "cube", "long", "root", "wedge", "ball")
_CUT = {"onion": "rings", "tomato": "slices", "leaf": "shreds", "ball": "disc"}


class Appearance(NamedTuple):
    shape: str
    color: str
    bits: tuple[tuple[str, str], ...] = ()
    """The shape and colour of what floats in it or lies on it."""
    tag: str = ""
    """Letters for a food that its shape does not give away."""


def blend(*colors: str) -> str:
    """The mean of some colours."""
    channels = zip(*(bytes.fromhex(color[1:]) for color in colors), strict=True)
    return "#" + bytes(sum(channel) // len(colors) for channel in channels).hex()


def food_looks(world: World) -> dict[str, Appearance]:
    """A look for everything that can be held."""
    kitchen = world.kitchen
    looks = {
        PLATE: Appearance(PLATE, "#ffffff"),
        EXTINGUISHER: Appearance(EXTINGUISHER, "#e23b32"),
        BURNT: Appearance(BURNT, "#3a3238"),
    }

    def look(name: str) -> Appearance:
        if name not in looks:
            looks[name] = _raw(name)  # This also ends the descent if recipes form a cycle.
            if recipe := kitchen.recipes.get(name):
                at_board = kitchen.stations[recipe.station].kind == "board"
                looks[name] = _made(name, [look(part) for part in recipe.takes], at_board, recipe.station)
            if given := kitchen.looks.get(name):
                if given.shape in SHAPES:
                    looks[name] = looks[name]._replace(shape=given.shape, color=SHAPES[given.shape], tag="")
                looks[name] = looks[name]._replace(color=given.color or looks[name].color)
        return looks[name]

    placed = [*kitchen.start.items, *(chef.holds for chef in kitchen.start.chefs if chef.holds)]
    for food in (
        *kitchen.ingredients,
        *kitchen.recipes,
        *(station.item for station in kitchen.stations.values()),
        *(part for dish in kitchen.dishes.values() for part in dish.parts),
        *(name for item in placed for name in (item.name, *item.parts)),
    ):
        if food:
            look(food)
    return looks


def vessel(station: Station) -> str:
    """Whether a cooker is drawn as a `pot`, a `pan` or an `oven`."""
    if any(word in station.name for word in ("oven", "kiln", "bake")):
        return "oven"
    if "pot" in station.name:
        return "pot"
    flat = any(word in station.name for word in ("pan", "grill", "griddle", "skillet", "wok"))
    return "pan" if flat or all(len(mix) == 1 for mix in station.makes) else "pot"


def _raw(name: str) -> Appearance:
    for word in (name, name.removesuffix("s"), name.removesuffix("es")):
        if word in _FAMILIAR:
            shape, color = _FAMILIAR[word]
            return Appearance(shape, color or SHAPES[shape])
    number = zlib.crc32(name.encode())
    rgb = colorsys.hsv_to_rgb(number % 360 / 360, 0.55, 0.88)
    color = "#" + bytes(round(255 * part) for part in rgb).hex()
    alike = [_FAMILIAR[word][0] for word in name.split("_") if word in _FAMILIAR]
    return Appearance(
        alike[-1] if alike else _PLAIN[number // 360 % len(_PLAIN)], color, tag=name[:2].title()
    )


def _made(name: str, parts: list[Appearance], at_board: bool, station: str) -> Appearance:
    first, words = parts[0], name.split("_")
    bits = tuple((_CUT.get(part.shape, part.shape), part.color) for part in parts)
    if at_board:
        shape = "ball" if "ball" in words else "bits" if first.tag else _CUT.get(first.shape, "bits")
        return Appearance(shape, first.color, tag=first.tag)
    if "pizza" in name or "pie" in words or (first.shape in ("ball", "disc") and "oven" in station):
        return Appearance("pizza", SHAPES["pizza"], tuple(bit for bit in bits if bit[0] != "disc"))
    if first.shape == "grains" and {"roll", "sushi", "maki"}.intersection(words):
        return Appearance("roll", first.color, bits)
    if len(parts) == 1 and {"boiled", "steamed"}.intersection(words):
        return first._replace(color=blend(first.color, "#ffd98a"))
    if len(parts) > 1 or "soup" in name:
        return Appearance("soup", blend(*(part.color for part in parts), "#e8912d"), bits)
    if first.shape == "steak":
        return Appearance("patty", SHAPES["patty"], tag=first.tag)
    return first._replace(color=blend(first.color, *[_FRIED] * 3))
