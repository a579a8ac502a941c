from itertools import product

import pytest

from coplay import load_world
from coplay.ui.scene.hints import why_nothing
from coplay.worlds.state import Chef, Item
from coplay.worlds.stations import use

PLATE, BEEF = Item(1, "plate"), Item(2, "beef")
FRIED, FRYING, FIRE = Item(3, "fried_beef", due=0), Item(3, "fried_beef", due=9), Item(3, "burnt", fire=5)


def facing(world, name, held, there):
    pos, way, cell = next(
        (pos, way, cell)
        for pos, ways in world.faced.items()
        for way, cell in ways.items()
        if cell in world.stations and world.stations[cell].name == name
    )
    state = world.start()
    return state._replace(chefs=(Chef(pos, way, held),), items=state.items.placing(cell, there))


@pytest.mark.parametrize(
    ("kitchen", "station", "held", "there", "hint"),
    [
        ("burger_ring", "pan", None, FRIED, "Needs a plate"),
        ("burger_ring", "pan", PLATE, FRYING, "Still cooking"),
        ("burger_ring", "pan", PLATE, FIRE, "Needs the extinguisher"),
        ("burger_ring", "board", BEEF, None, "Take it to the pan"),
        ("burger_ring", "counter", PLATE, Item(4, "lettuce"), "Chop it first"),
        ("burger_ring", "window", PLATE, None, "The plate is empty"),
        ("cramped_room", "pot", None, None, "Needs an onion"),
        ("cramped_room", "pot", PLATE, Item(4, "batch").adding(Item(5, "onion")), "Needs another onion"),
        ("soup_ring", "pot", Item(4, "onion"), None, "Take it to the board"),
    ],
)
def test_a_hint_says_what_is_missing(kitchen, station, held, there, hint):
    world = load_world(kitchen)
    assert why_nothing(world, facing(world, station, held, there), 0) == hint


def test_there_is_a_hint_exactly_when_nothing_happens():
    world = load_world("burger_ring")
    loose = [None, PLATE, BEEF, Item(4, "lettuce"), PLATE.adding(Item(5, "bread")), Item(6, "extinguisher")]
    for station, held in product(set(world.stations.values()), loose):
        for there in {"cooker": [None, FRIED, FRYING, FIRE], "counter": loose}.get(station.kind, [None]):
            hint = why_nothing(world, facing(world, station.name, held, there), 0)
            assert bool(hint) == (use(station, held, there, 0, 9) is None)
