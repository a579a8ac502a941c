"""Seeded random kitchens in which every dish can be served, for fast_mind.py and the tests of the skills."""

from random import Random

from coplay.errors import BadInput
from coplay.worlds.feasibility import Feasibility
from coplay.worlds.kitchen import Kitchen
from coplay.worlds.load import build_world, load_world
from coplay.worlds.state import STEPS
from coplay.worlds.world import World

MENUS = ("cramped_room", "burger_ring", "soup_ring")
LARGEST = 12


def random_kitchen(seed: int) -> World:
    """One to four chefs on a shipped menu, among scattered counters and sometimes a wall."""
    rng = Random(seed)
    menu = load_world(MENUS[seed % len(MENUS)]).kitchen
    while True:
        table = menu.model_dump() | {"name": f"random_{seed}", "grid": _grid(rng, menu)}
        try:
            world = build_world(table, "a random kitchen")
        except BadInput:
            continue
        if not any(Feasibility(world.kitchen).lacks().values()):
            return world


def _grid(rng: Random, menu: Kitchen) -> list[str]:
    width, height = rng.randint(5, LARGEST), rng.randint(5, LARGEST)
    clutter = rng.choice((0, 0.1, 0.2, 0.3))
    wall = rng.randrange(2, width - 2) if rng.random() < 0.25 else None
    inside = [(x, y) for x in range(1, width - 1) for y in range(1, height - 1)]
    floor = [(x, y) for x, y in inside if x != wall and rng.random() >= clutter]
    places = sorted({(x + dx, y + dy) for x, y in floor for dx, dy in STEPS.values()}.difference(floor))
    rng.shuffle(places)
    rng.shuffle(floor)
    symbols = [*menu.ingredients.values(), *(spec.symbol for spec in menu.stations.values())]
    symbols += [symbol for symbol in symbols if rng.random() < 0.4]
    chefs = min(rng.choice((1, 2, 2, 2, 2, 3, 4)), 1 + len(floor) // 5)
    cells = dict(zip(places, symbols, strict=False)) | dict.fromkeys(floor, ".")
    cells |= dict(zip(floor, "1234"[:chefs], strict=False))
    counter = menu.stations["counter"].symbol
    return ["".join(cells.get((x, y), counter) for x in range(width)) for y in range(height)]
