"""The menu of kitchens, as a page shows it."""

import functools
import io
from typing import Any

from PIL import Image

from coplay.games.menu import PARTNERS, GameMenu
from coplay.human_input.keyboard.hotkeys import spoken
from coplay.ui.art.atlas import drawings, picture
from coplay.ui.scene.scene import Scenes, stage, still
from coplay.worlds.world import World

_CELL = 32
_FRIEND = "A second person, in a browser of their own. The next screen has the link to send them."


def menu_facts(menu: GameMenu) -> dict[str, Any]:
    """The kitchens, partners and speeds on offer."""
    kitchens = [
        {
            "label": spoken(world.name).capitalize(),
            "about": world.kitchen.about,
            "chefs": world.chefs,
            "seconds": world.ticks * world.tick_ms // 1000,
        }
        for world in menu.worlds
    ]
    partners = [
        each._replace(about=_FRIEND) if each == PARTNERS["keyboard"] else each for each in menu.partners
    ]
    return {
        "kitchens": kitchens,
        "partners": [each._asdict() for each in partners],
        "speeds": [each._asdict() for each in menu.speeds],
    }


@functools.lru_cache(maxsize=64)
def preview(world: World) -> bytes:
    """A small PNG of the kitchen. A whole sheet of sprites for each kitchen would take too long to draw."""
    named, image = drawings(world), Image.new("RGBA", (world.width * _CELL, world.height * _CELL))
    for placed in (*stage(world)["tiles"], *Scenes(world).see(still(world.start(0)))["things"]):
        side = round(placed.size * _CELL)
        sprite = picture(named[placed.sprite]).resize((side, side), Image.Resampling.LANCZOS)
        image.alpha_composite(
            sprite, (round(placed.x * _CELL - side / 2), round(placed.y * _CELL - side / 2))
        )
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
