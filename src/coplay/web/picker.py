"""The menu of kitchens, as a page shows it."""

import functools
import io
from typing import Any

from PIL import Image

from coplay.games.menu import PARTNERS, GameMenu
from coplay.ui.art.atlas import drawings, picture
from coplay.ui.scene.choice import Level
from coplay.ui.scene.scene import Scenes, stage, still

_CELL = 32
_FRIEND = "A second person, in a browser of their own. The next screen has the link to send them."


def menu_facts(menu: GameMenu) -> dict[str, Any]:
    """The levels, partners and speeds on offer, and what is chosen."""
    levels = [
        {"label": level.label, "about": level.summary, "group": level.group, "stars": stars}
        for level, stars in zip(menu.levels, menu.stars(), strict=True)
    ]
    partners = [
        each._replace(about=_FRIEND) if each == PARTNERS["keyboard"] else each for each in menu.partners
    ]
    return {
        "levels": levels,
        "chosen": menu.chosen,
        "partners": [each._asdict() for each in partners],
        "speeds": [each._asdict() for each in menu.speeds],
    }


@functools.lru_cache(maxsize=128)
def preview(level: Level) -> bytes:
    """A small PNG of the kitchen. A whole sheet of sprites for each kitchen would take too long to draw."""
    world = level.world.changed(chefs=1) if level.guided else level.world
    named, image = (
        drawings(world, robots=range(1, 8)),
        Image.new("RGBA", (world.width * _CELL, world.height * _CELL)),
    )
    for placed in (*stage(world)["tiles"], *Scenes(world).see(still(world.start(0)))["things"]):
        side = round(placed.size * _CELL)
        sprite = picture(named[placed.sprite]).resize((side, side), Image.Resampling.LANCZOS)
        image.alpha_composite(
            sprite, (round(placed.x * _CELL - side / 2), round(placed.y * _CELL - side / 2))
        )
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
