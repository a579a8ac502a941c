import subprocess
import sys
from statistics import mean

import pytest
from cooking import CLASSIC, kitchen, play

import coplay
from coplay.files.shipped import shipped
from coplay.measures.progress import Stalls
from coplay.skills.fast_mind import FastMind
from coplay.worlds.state import Item

CRAMPED = {
    "three rooms and two narrow hatches": (
        "soup_ring",
        4,
        ("#####EU#", "T.2.#..#", "X1..P.4C", "#U..LP##", "#...#3.X", "#TS##O##"),
    ),
    "one counter, one hatch and no bin": (
        "burger_ring",
        2,
        ("#BS#M#", "#..#.C", "P.M..F", "#2CF1#", "X.E#L#", "######"),
    ),
    "one pot for three chefs": ("soup_ring", 3, ("###EXT#", "#O2...C", "U1.#.T#", "#L3...P", "##E#LS#")),
}


def keeps_delivering(world, longest_stall):
    world = world.changed(ticks=1400)  # Nothing is begun in a game's last ticks.
    played, stalls = play(world, 1200), Stalls(world.start())
    for frame in played.frames:
        stalls.watch(frame)
    halves = {tick // 600 for tick in played.ticks_of("served")}
    return halves == {0, 1} and stalls.team(played.state)["longest_stall_ticks"] < longest_stall


@pytest.mark.parametrize(("name", "least"), list(zip(CLASSIC, (260, 500, 340, 340, 300), strict=True)))
def test_a_pair_scores_well_on_the_classic_kitchens(name, least):
    assert play(kitchen(name)).state.score >= least


def test_one_chef_scores_well_on_burger_ring():
    assert mean(play(kitchen("burger_ring", chefs=1), seed=seed).state.score for seed in range(30)) >= 185


@pytest.mark.parametrize("name", shipped("worlds"))
def test_a_team_keeps_delivering_in_every_shipped_kitchen(name):
    assert keeps_delivering(kitchen(name), 50)


def test_a_pair_keeps_delivering_in_every_layout(overcooked):
    worlds = [coplay.load_world(path) for path in sorted((overcooked / "layouts").glob("*.layout"))]
    pairs = [world for world in worlds if world.chefs == 2]
    assert len(pairs) > 40
    assert [world.name for world in pairs if not keeps_delivering(world, 100)] == []


@pytest.mark.parametrize(
    "options", ["0", "1,menu=classic,chefs=3", "2,menu=chopped_soups,handover=all", "3,handover=some"]
)
def test_a_team_keeps_delivering_in_a_generated_kitchen(options):
    assert keeps_delivering(kitchen(f"generated:{options}"), 100)


@pytest.mark.parametrize("name", CRAMPED)
def test_a_team_keeps_delivering_in_a_kitchen_that_jams_easily(name):
    menu, chefs, grid = CRAMPED[name]
    assert keeps_delivering(kitchen(menu, grid=grid, chefs=chefs), 100)


def test_items_cross_an_island_where_that_is_quicker():
    played = play(kitchen("counter_circuit"), 150)
    left = {event.item.id: event.chef for _, event in played.events if event.kind == "put"}
    assert sum(event.kind == "took" and left[event.item.id] != event.chef for _, event in played.events) >= 6


def test_a_game_depends_neither_on_string_hashing_nor_on_earlier_games(monkeypatch):
    script = (
        "import coplay; world = coplay.load_world('burger_split')\n"
        "for seed in {}: result = coplay.run(world, ['typical', 'fast'], seed=seed, ticks=250)\n"
        "print(result.state_hash)"
    )
    hashes = set()
    for hash_seed, seeds in (("1", [3]), ("2", [4, 3])):
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        hashes.add(subprocess.check_output([sys.executable, "-c", script.format(seeds)]))
    assert len(hashes) == 1


def test_a_chef_alone_sends_ingredients_ahead_over_an_island():
    kinds = [event.kind for _, event in play(kitchen("counter_circuit", chefs=1), 150).events]
    assert kinds.count("took") >= 4


def test_six_chefs_in_a_crowded_kitchen_keep_to_one_schedule():
    played = play(kitchen("generated:1,menu=classic,size=13x9,chefs=6"), 300)
    assert sum(event.kind == "blocked" for _, event in played.events) < 60


def test_a_slow_partner_adds_to_the_score_where_there_is_an_island_to_pass_over(tmp_path):
    def score(seats, seed=0):
        return coplay.run("counter_circuit", seats, seed=seed, out=tmp_path).score

    assert mean(score(["expert", "fast"], seed) for seed in range(6)) > score(["fast"])


def test_two_plates_on_a_wide_hatch_do_not_keep_a_chef_from_saving_a_pan():
    world = coplay.load_world("phone_orders")
    state, mind = world.start(), FastMind(world, 1, seed=0)
    items = state.items.placing(world.cookers[0], Item(90, "fried_beef", due=0))
    for number, hatch in enumerate([(4, 1), (4, 2)]):
        parts = Item(80 + number, "bread"), Item(70 + number, "fried_beef")
        items = items.placing(hatch, Item(91 + number, "plate", parts, ("bread", "fried_beef")))
    state = state._replace(items=items)
    mind.watch(state)
    assert any(job.stops[-1].station == world.cookers[0] for job in mind.options(state))
