from itertools import permutations, product
from random import Random

import pytest
from cooking import kitchen, staged

from coplay.skills.jobs import Stop
from coplay.skills.navigation.floor import FAR, floor_of
from coplay.skills.navigation.paths import next_actions
from coplay.skills.navigation.search import Walker
from coplay.skills.navigation.walking import Course, step_of
from coplay.worlds.state import STEPS, Action, Chef

RING = kitchen("coordination_ring")
BUSY = ("##XP####", "B.4.2..#", "L.1....E", "M.####.S", "#.3..5.S", "#......#", "#C#C#FF#")


def fewest_ticks(world, chef, station):
    """By a plain search over the engine's own moves."""
    poses, ticks = {chef}, 0
    while all(pose.faced != station for pose in poses):
        poses, ticks = {Chef(world.moves[pose.pos][way], way) for pose in poses for way in STEPS}, ticks + 1
    return ticks


def walk(world, starts, stations, ticks=30):
    """The stations that are still not used after so many ticks, and the bumps on the way."""
    floor, state, bumps = floor_of(world, ()), staged(world, at=enumerate(starts)), 0
    left, detours = dict(enumerate(stations)), None
    while any(left.values()) and state.tick < ticks:
        legs = {chef: ((station, 0, 1),) if station else () for chef, station in left.items()}
        walkers = tuple((i, Walker(chef.pos, chef.faced, legs[i])) for i, chef in enumerate(state.chefs))
        actions, detours = next_actions(floor, walkers, detours)
        for chef, action in actions.items():
            if action == Action.INTERACT and state.chefs[chef].faced == left[chef]:
                left[chef] = None
        state, events = world.step(state, list(actions.values()))
        bumps += sum(event.kind == "blocked" for event in events)
    return list(filter(None, left.values())), bumps


@pytest.mark.parametrize("name", ["counter_circuit", "burger_ring"])
def test_distances_are_the_fewest_ticks_that_the_engine_allows(name):
    floor = floor_of(world := kitchen(name), ())
    for cell, station in product(sorted(world.floor), filter(floor.rooms_at.get, world.stations)):
        assert floor.ticks(Chef(cell), station) == fewest_ticks(world, Chef(cell), station)


def test_a_station_in_another_room_is_far():
    assert floor_of(kitchen("forced_coordination"), ()).ticks(Chef((1, 2)), (3, 0)) >= FAR


def test_a_chef_alone_wastes_no_tick():
    world = kitchen("counter_circuit", chefs=1)
    for cell in world.floor:
        assert walk(world, [cell], [(7, 2)], 1 + fewest_ticks(world, Chef(cell), (7, 2))) == ([], 0)


@pytest.mark.parametrize("movement", ["all_or_none", "first_come"])
@pytest.mark.parametrize("stations", [((3, 0), (2, 4)), ((3, 0), (4, 1)), ((0, 2), None)])
def test_two_chefs_on_one_lane_both_arrive_and_never_collide(stations, movement):
    for starts in permutations(sorted(RING.floor), 2):
        assert walk(kitchen("coordination_ring", movement=movement), starts, stations) == ([], 0)


def test_an_idle_chef_leaves_a_dead_end_that_another_needs():
    world = kitchen("cramped_room", grid=("XXXXSX", "P2.1.X", "XXD..X", "XXXOXX"))
    assert walk(world, [(2, 1), (1, 1)], [(0, 1), None]) == ([], 0)


def test_shared_results_cannot_be_changed():
    floor = floor_of(RING, ())
    for table in (floor.trips, floor.room, next_actions(floor, ((0, Walker((1, 1), (1, 0), ())),))[0]):
        with pytest.raises(TypeError):
            table[0] = None


@pytest.mark.parametrize("movement", ["all_or_none", "first_come"])
@pytest.mark.parametrize("chefs", [3, 4, 5])
def test_every_walk_in_a_crowd_arrives_and_none_collides(chefs, movement):
    world, chance = kitchen("burger_ring", grid=BUSY, chefs=chefs, movement=movement), Random(0)
    cells, stations = sorted(world.floor), floor_of(world, ()).equipment
    for _ in range(100):
        assert walk(world, chance.sample(cells, chefs), chance.sample(stations, chefs)) == ([], 0)


def test_two_chefs_do_not_swap_back_and_forth_beside_others_who_have_no_job():
    world, starts = kitchen("burger_ring", grid=BUSY, chefs=5), [(6, 5), (6, 4), (5, 4), (3, 4), (4, 5)]
    assert walk(world, starts, [None, (7, 4), (7, 3), None, None]) == ([], 0)


def test_minds_share_a_step_only_if_they_expect_the_same():
    floor, state = floor_of(RING, ()), staged(RING, at={0: (2, 1), 1: (1, 3)})

    def step(station, state=state):
        return step_of(floor, state, {0: Course((Stop(station),))}, None)

    assert step((3, 0)) is step((3, 0))
    assert step((3, 0)).actions == {0: Action.EAST}
    assert step((0, 2)).actions == {0: Action.WEST}
    assert step((0, 2), staged(RING, at={0: (1, 1), 1: (3, 3)})).actions == {0: Action.SOUTH}
