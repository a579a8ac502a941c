"""Every sprite that a world's scenes can name, one by one or as a sheet for a web page."""

import functools
import io
import math
from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple, TypedDict

from PIL import Image

from coplay.errors import BadInput
from coplay.files.settings import suggest
from coplay.ui.art import chefs, foods, stations
from coplay.ui.art.pen import SIDE, Pen
from coplay.ui.art.signs import SIGNS
from coplay.ui.scene.looks import BUNS, Appearance, food_looks, vessel
from coplay.worlds.state import PLATE, STEPS
from coplay.worlds.stations import Station
from coplay.worlds.world import World

HATS = {
    "blue": "#3d86e0", "green": "#35a866", "purple": "#9561dc", "orange": "#ee7d26",
    "red": "#e0443e", "yellow": "#f7cf3e", "pink": "#ec6fb0", "grey": "#747b90",
}  # fmt: skip
"""In the order in which the seats get them."""


class Drawing(NamedTuple):
    """How to draw a sprite. Equal drawings give equal pictures, so worlds share them."""

    draw: Callable[..., None]
    arguments: tuple[Hashable, ...] = ()


class Atlas(TypedDict):
    """Where each sprite is on a sheet."""

    side: int
    """Pixels in each square sprite."""
    sprites: dict[str, tuple[int, int]]
    """The top left corner of each on the sheet."""


def picture(drawing: Drawing) -> Image.Image:
    """A new RGBA image of the sprite, SIDE pixels square. Only the first call for a drawing is slow."""
    return Image.frombytes("RGBA", (SIDE, SIDE), _pixels(drawing))


@functools.lru_cache(maxsize=512)
def _pixels(drawing: Drawing) -> bytes:
    pen = Pen()
    drawing.draw(pen, *drawing.arguments)
    return pen.finish().tobytes()


def drawings(world: World, hats: Sequence[str] = (), robots: Collection[int] = ()) -> dict[str, Drawing]:
    """How to draw each sprite that this world's scenes can name, by that name.

    Args:
        world: The kitchen.
        hats: A colour's name in HATS for each chef. Chefs past its end take the colours that are left.
        robots: The chefs to draw as robots.

    Raises:
        BadInput: A hat is not in HATS.
    """
    looks = food_looks(world)
    found = {f"sign/{name}": Drawing(draw) for name, draw in SIGNS.items()}
    found |= {f"floor/{parity}": Drawing(stations.floor, (parity,)) for parity in (0, 1)}
    found["floor/shade"] = Drawing(stations.shade)
    found["counter/front"] = Drawing(stations.counter, (True,))
    found["counter/joined"] = Drawing(stations.counter, (False,))
    for station in dict.fromkeys(world.stations.values()):
        if station.kind != "counter":
            found[f"station/{station.name}"] = _station(station, looks)
        if station.kind == "cooker" and vessel(station) == "pot":
            for name in ("burnt", *(making.food for making in station.makes.values())):
                found[f"broth/{name}"] = Drawing(foods.broth, (looks[name],))
    has_buns = any(look.shape in BUNS for look in looks.values())
    for name, look in looks.items():
        found[f"food/{name}"] = Drawing(foods.food, (look,))
        if has_buns:
            found[f"layer/{name}"] = Drawing(foods.layer, (look,))
        if look.shape in BUNS:
            found[f"base/{name}"] = Drawing(foods.bun_base, (look,))
            found[f"lid/{name}"] = Drawing(foods.bun_lid, (look,))
    for index, hat in enumerate(hat_colors(hats)[: world.chefs]):
        for facing in STEPS:
            for pose in ("stand", "carry"):
                arguments = index, hat, index in robots, facing.value, pose == "carry"
                found[f"chef/{index}/{facing}/{pose}"] = Drawing(chefs.chef, arguments)
    return found


def hat_colors(hats: Sequence[str] = ()) -> list[str]:
    """The colours of these hats and then of the others, as `#rrggbb`. Raises BadInput for an unknown hat."""
    for hat in hats:
        if hat not in HATS:
            raise BadInput(f"There is no hat colour {hat!r}. {suggest(hat, HATS)}")
    return [HATS[hat] for hat in (*hats, *(hat for hat in HATS if hat not in hats))]


def atlas(world: World, hats: Sequence[str] = (), robots: Collection[int] = ()) -> tuple[bytes, Atlas]:
    """A PNG sheet of the sprites, and where each is on it. The arguments and errors are those of `drawings`.

    It takes about half a second, so keep the result.
    """
    named = drawings(world, hats, robots)
    columns = math.ceil(math.sqrt(len(named)))
    pitch = SIDE + 2  # A gap keeps a sprite from bleeding into the next when it is scaled.
    sheet = Image.new("RGBA", (columns * pitch, math.ceil(len(named) / columns) * pitch))
    corners = {name: (at % columns * pitch + 1, at // columns * pitch + 1) for at, name in enumerate(named)}
    for name, drawing in named.items():
        sheet.paste(picture(drawing), corners[name])
    file = io.BytesIO()
    sheet.save(file, "PNG")
    return file.getvalue(), {"side": SIDE, "sprites": corners}


def _station(station: Station, looks: dict[str, Appearance]) -> Drawing:
    match station.kind:
        case "dispenser":
            return Drawing(
                stations.plates if station.item == PLATE else stations.crate, (looks[station.item or PLATE],)
            )
        case "cooker":
            return Drawing(stations.cooker, (vessel(station),))
        case "board":
            return Drawing(stations.board)
        case "window":
            return Drawing(stations.window)
    return Drawing(stations.waste_bin)
