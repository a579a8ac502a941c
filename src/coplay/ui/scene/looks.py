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
    "split_bun": "#e5a552", "fried_egg": "#ffffff", "half_egg": "#ffffff", "potato": "#c99a5b",
    "chips": "#f7cf55", "sausage": "#d9796b", "cucumber": "#4c9f4a", "coins": "#f28a2e", "caps": "#b9825a",
    "gratings": "#f9cf45", "crescents": "#d8433b", "sprig": "#3f9a4d", "cherries": "#b81f3a",
    "lemon": "#f5dc3c", "banana": "#f2d250", "jug": "#fffaf0", "swirl": "#fffaf0", "ham": "#ee9aa0",
    "pie": "#dda15a", "pepper": "#e0443e", "cob": "#f7cf3e", "noodles": "#f3dc8c", "drumstick": "#f2b8a0",
    "prawn": "#f59a7c", "berry": "#e23b4e",
}  # fmt: skip
"""Every shape that a menu can ask for, with its usual colour."""

BUNS = ("bun", "split_bun")

_FAMILIAR: dict[str, tuple[str, str | None]] = {
    **{word: (word, None) for word in ("onion", "tomato", "mushroom", "fish", "egg", "bun", "potato", "ham")},
    **{word: (word, None) for word in ("sausage", "cucumber", "lemon", "banana", "pepper", "prawn")},
    **dict.fromkeys(("lettuce", "salad"), ("leaf", None)),
    **dict.fromkeys(("beef", "meat", "steak"), ("steak", None)), "cabbage": ("leaf", "#b5d98a"),
    "spinach": ("leaf", "#2f7d45"), "basil": ("sprig", None), "mint": ("sprig", "#6fd0a0"),
    "pork": ("steak", "#f2b0a4"), "bacon": ("strip", None), "chicken": ("drumstick", None),
    "shrimp": ("prawn", None), "bread": ("bun", None), "dough": ("ball", None), "rice": ("grains", None),
    "noodle": ("noodles", None), "cheese": ("wedge", None), "cream": ("jug", None),
    "milk": ("jug", "#eaf2ff"), "tofu": ("cube", "#f6f1e4"), "carrot": ("root", None),
    "garlic": ("onion", "#f2eadb"), "corn": ("cob", None), "apple": ("round", "#d8433b"),
    "plum": ("round", "#7d469e"), "cherry": ("cherries", None), "strawberry": ("berry", None),
}  # fmt: skip
_STAND_INS = {("cream", "ball"), ("cherry", "round"), ("lemon", "egg"), ("banana", "long")}
"""Suite v1's files, which must never change, ask for these shapes. The foods' own drawings are used."""
_BROWN, _PALE = "#9c5420", "#ffe2a8"
_PLAIN = ("round", "cube", "long", "root", "wedge", "ball")
_CUT = {
    "onion": "rings", "tomato": "slices", "leaf": "shreds", "sprig": "shreds", "ball": "disc",
    "bun": "split_bun", "cucumber": "coins", "root": "coins", "sausage": "coins", "banana": "coins",
    "mushroom": "caps", "wedge": "gratings", "round": "crescents", "lemon": "slices", "jug": "swirl",
    "pepper": "rings",
}  # fmt: skip
_FRIED = {
    "steak": ("patty", None),
    "egg": ("fried_egg", None),
    "potato": ("chips", None),
    "fish": ("fish", "#e3a04a"),
}


class Appearance(NamedTuple):
    shape: str
    color: str
    bits: tuple[tuple[str, str], ...] = ()
    """The shape and colour of what floats in it or lies on it."""
    tag: str = ""
    """Letters for a food that its shape does not give away."""
    steams: bool = False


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
                if given.shape in SHAPES and (name, given.shape) not in _STAND_INS:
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
    for word in (name, name.removesuffix("s"), name.removesuffix("es"), name.removesuffix("ies") + "y"):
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
    bits = tuple((part.shape, part.color) for part in parts if part.shape not in ("ball", "disc"))
    bits = bits[:1] if len(set(bits)) == 1 else bits
    if at_board:
        shape = "ball" if "ball" in words else "bits" if first.tag else _CUT.get(first.shape, "bits")
        return Appearance(shape, first.color, bits if shape == "bits" and not first.tag else (), first.tag)
    if {"pizza", "pie"}.intersection(words) or (first.shape in ("ball", "disc") and "oven" in station):
        shape = "pie" if {"baked", "pie", "tart", "cake"}.intersection(words) else "pizza"
        return Appearance(shape if bits else "disc", SHAPES[shape], bits)
    if first.shape == "grains" and {"roll", "sushi", "maki"}.intersection(words):
        return Appearance("roll", first.color, bits)
    if len(parts) > 1 or {"soup", "broth"}.intersection(words):
        return Appearance("soup", blend(*(part.color for part in parts), "#e8912d"), bits)
    if {"boiled", "steamed"}.intersection(words):
        if first.shape == "egg":
            return Appearance("half_egg", SHAPES["half_egg"], tag=first.tag)
        is_beef = first.color == SHAPES["steak"]
        return first._replace(color="#a8735a" if is_beef else blend(first.color, _PALE), steams=True)
    shape, color = _FRIED.get(first.shape, (first.shape, blend(first.color, _BROWN)))
    if shape == "patty" and first.color != SHAPES["steak"]:
        color = blend(first.color, _BROWN)
    return Appearance(shape, color or SHAPES[shape], tag=first.tag)
