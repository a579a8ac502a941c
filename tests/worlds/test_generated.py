import itertools
import json
from hashlib import sha256
from pathlib import Path

import pytest
from sweeping import TEAMS, write_experiment

import coplay
from coplay import load_world
from coplay.experiments.experiment import load_experiment
from coplay.worlds.feasibility import Feasibility
from coplay.worlds.generated.generator import MENUS

HANDOVERS = ("none", "some", "all")
NAMES = [
    f"generated:{seed},menu={menu},handover={handover},chefs={chefs}"
    for seed, (menu, handover, chefs) in enumerate(
        itertools.product(sorted(MENUS), HANDOVERS, (2, 2, 2, 3, 8))
    )
]


def digest(value):
    return sha256(json.dumps(value).encode()).hexdigest()[:16]


def test_a_name_gives_the_same_kitchen_in_every_release():
    """If this fails, mend the code and leave these values: published results name these kitchens."""
    assert load_world("generated:7").kitchen.grid == (
        "#FSL#M##",
        "#.2...##",
        "P......#",
        "#..#CF1#",
        "##.....E",
        "###BL#X#",
    )
    sized = [
        f"generated:{seed},size={size}"
        for seed, size in enumerate(("5x6", "12x7,chefs=1", "6x13,handover=all"))
    ]
    assert digest([load_world(name).kitchen.grid for name in NAMES + sized]) == "5cfc0a84c9c89164"


def test_the_rules_of_a_generated_kitchen_are_the_same_in_every_release():
    def rules(world):
        kitchen = world.kitchen
        return [
            [
                kitchen.tick,
                kitchen.ticks,
                kitchen.movement,
                kitchen.scores,
                kitchen.tip,
                kitchen.wrong_dish_cost,
            ],
            [
                [s.symbol, s.kind, s.item, s.start, s.burns_after, s.douse]
                for s in kitchen.all_stations().values()
            ],
            [[name, r.station, r.takes, r.ticks] for name, r in kitchen.recipes.items()],
            [[name, d.parts, d.pays, d.deadline] for name, d in kitchen.dishes.items()],
            [
                [name, o.dishes, o.slots, o.every, o.expired_cost, o.shown_to]
                for name, o in kitchen.orders.items()
            ],
        ]

    assert (
        digest([rules(load_world(f"generated:0,menu={menu}")) for menu in sorted(MENUS)])
        == "faeb5bb4e3b3c974"
    )


@pytest.mark.parametrize("name", NAMES)
def test_every_dish_can_be_served_with_the_handover_that_was_asked_for(name):
    world = load_world(name)
    assert f"chefs={world.chefs}" in name
    for verdict in Feasibility(world.kitchen).verdicts().values():
        assert verdict.lack is None
        assert len(verdict.alone) == (world.chefs if "handover=none" in name else 0)


def test_more_is_handed_over_under_all_than_under_some():
    def handed_for_a_soup(name):
        recording = coplay.open_recording(coplay.run(name, ["fast", "fast"], ticks=200).recording)
        kinds = [event.kind for frame in recording.frames() for event in frame.events]
        return kinds.count("took") / kinds.count("served")

    some, every = (handed_for_a_soup(f"generated:0,menu=classic,handover={each}") for each in HANDOVERS[1:])
    assert 1 <= some < 4 <= every


def test_a_name_is_read_however_it_is_spelled_and_the_world_bears_one_that_loads_it():
    world = load_world(" Generated: 03, Size = 9X6, MENU=Classic, chefs=2")
    assert (world.name, world.width, world.height) == ("generated:3,menu=classic,size=9x6", 9, 6)
    assert load_world(world.name).kitchen == world.kitchen


def test_a_sweep_takes_a_range_and_a_menu_beside_its_file():
    Path("mine").mkdir()
    Path("mine/quick.toml").write_text('menu = "classic"\nticks = 99\n', "utf-8")
    path = write_experiment(TEAMS, worlds='["generated:4..6", "generated:1-2,menu=quick.toml"]')
    worlds = {
        each.world: each.setup.world for each in load_experiment(Path(path).rename("mine/it.toml")).conditions
    }
    assert list(worlds) == [
        *(f"generated:{n}" for n in (4, 5, 6)),
        *(f"generated:{n},menu=quick.toml" for n in (1, 2)),
    ]
    assert len({world.kitchen.grid for world in worlds.values()}) == 5


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("generated", "write a seed of 0 or more"),
        ("generated:-1", "write a seed of 0 or more"),
        ("generated:0..3", "a range is for a sweep's worlds"),
        ("generated:3..0", "a range counts up"),
        ("generated:1,classic", "KEY=VALUE"),
        ("generated:1,chef=3", "Did you mean 'chefs'?"),
        ("generated:1,menu=burger", "Did you mean 'burgers'?"),
        ("generated:1,size=9", "as in 9x6"),
        ("generated:1,size=40x9", "each from 4 to 16"),
        ("generated:1,size=4x4", "Give another size"),
        ("generated:1,handover=lots", "'none', 'some' or 'all'"),
        ("generated:1,handover=all,chefs=1", "a handover needs two chefs"),
    ],
)
def test_a_bad_name_is_refused_with_a_fix(name, words):
    with pytest.raises(coplay.BadInput, match=f"^{name}: ") as raised:
        load_world(name)
    assert words in str(raised.value)


def test_a_menu_whose_deadline_no_walk_can_meet_is_refused():
    Path("rush.toml").write_text('menu = "burgers"\ndishes.beef_burger.deadline = 35\n', "utf-8")
    with pytest.raises(coplay.BadInput, match="within its deadline"):
        load_world("generated:0,menu=rush.toml,size=5x6")
