"""What holds in every shipped kitchen, whatever the chefs do."""

import pickle
from collections import Counter
from random import Random

import pytest

from coplay import Action, load_world
from coplay.files.shipped import shipped
from coplay.match.state_hash import state_hash
from coplay.worlds.feasibility import Feasibility
from coplay.worlds.state import PLATE, STEPS, Chef
from coplay.worlds.stations import use

WORLDS = list(shipped("worlds"))
ACTIONS = [*Action, Action.INTERACT, Action.INTERACT]


def ids(item):
    return [item.id, *(each for part in item.parts for each in ids(part))] if item else []


def all_ids(state):
    return [
        each for item in (*state.items.values(), *(chef.holds for chef in state.chefs)) for each in ids(item)
    ]


def assert_conserved(before, after, events):
    made = list(range(before.next_id, after.next_id))
    gone = []
    for event in events:
        if event.kind in ("served", "wrong", "binned"):
            keeps_plate = event.kind == "binned" and event.item.name == PLATE
            gone += ids(event.item)[keeps_plate:]
    assert sorted(all_ids(before) + made) == sorted(all_ids(after) + gone)
    assert len(set(all_ids(after))) == len(all_ids(after))
    assert len(made) <= sum(event.kind in ("fetched", "loaded") for event in events)
    assert after.score - before.score == sum(event.points for event in events)


def wander(world, seed, ticks):
    chance, state = Random(seed), world.start(seed)
    for _ in range(ticks):
        before, (state, events) = state, world.step(state, chance.choices(ACTIONS, k=world.chefs))
        yield before, state, events


@pytest.mark.parametrize("name", WORLDS)
def test_wandering_chefs_never_overlap_or_jump_and_lose_nothing(name):
    world = load_world(name)
    for before, state, events in wander(world, 1, 1500):
        cells = {chef.pos for chef in state.chefs}
        assert len(cells) == world.chefs
        assert cells <= world.floor
        for was, now in zip(before.chefs, state.chefs, strict=True):
            assert abs(was.pos[0] - now.pos[0]) + abs(was.pos[1] - now.pos[1]) <= 1
        assert_conserved(before, state, events)


@pytest.mark.parametrize("name", WORLDS)
def test_busy_hands_lose_nothing(name):
    """Wanderers seldom finish a dish, so this chef is set down where a use has a rare effect."""
    world = load_world(name).changed(chefs=1)
    spots = [
        (pos, way, ahead)
        for pos in sorted(world.floor)
        for way, (dx, dy) in STEPS.items()
        if (ahead := (pos[0] + dx, pos[1] + dy)) in world.stations
    ]
    seen = Counter()
    for seed in range(4):
        chance, state = Random(seed), world.start(seed)
        for _ in range(500):
            held, by_effect = state.chefs[0].holds, {}
            for pos, way, ahead in spots:
                if effect := use(world.stations[ahead], held, state.items.get(ahead), state.tick, 0):
                    by_effect.setdefault(effect.kind, []).append(Chef(pos, way, held))
            if by_effect:
                kind = chance.choices(list(by_effect), [1 / (1 + seen[kind]) for kind in by_effect])[0]
                state = state._replace(chefs=(chance.choice(by_effect[kind]),))
            before, (state, events) = state, world.step(state, [Action.INTERACT])
            assert_conserved(before, state, events)
            seen.update(event.kind for event in events)
    assert {"fetched", "put", "took", "loaded", "started", "ready", "plated"} <= set(seen)


@pytest.mark.parametrize("name", WORLDS)
def test_the_same_seed_and_actions_give_the_same_game(name):
    world = load_world(name)
    first, second = (list(wander(each, 3, 400)) for each in (world, pickle.loads(pickle.dumps(world))))
    assert first == second
    assert state_hash(first[-1][1]) == state_hash(second[-1][1])


@pytest.mark.parametrize("name", WORLDS)
def test_the_alarm_only_saves_work(name):
    world = load_world(name)
    for before, state, events in wander(world, 4, 800):
        if not any(event.chef is not None for event in events):
            quiet, same = world.step(before._replace(alarm=0), [Action.STAY] * world.chefs)
            assert (quiet.items, quiet.orders, same) == (state.items, state.orders, events)


@pytest.mark.parametrize("name", WORLDS)
def test_every_dish_of_a_shipped_kitchen_can_be_made(name):
    assert not any(Feasibility(load_world(name).kitchen).lacks().values())


@pytest.mark.parametrize("name", ["banquet", "phone_orders", "rivals", "tips"])
def test_every_station_of_our_own_kitchens_is_in_reach(name):
    world = load_world(name)
    for (x, y), station in world.stations.items():
        if station.kind != "counter" or station.item:
            assert any((x + dx, y + dy) in world.floor for dx, dy in STEPS.values()), station.name


def test_seat_1_cannot_fill_a_phone_order_alone():
    kitchen = load_world("phone_orders").kitchen
    verdicts = Feasibility(kitchen).verdicts()
    (phone,) = (source for source in kitchen.orders.values() if source.shown_to)
    assert phone.shown_to == (1,)
    assert all(0 not in verdicts[dish].alone for dish in phone.dishes)


def test_rivals_is_the_same_from_either_side():
    grid = load_world("rivals").kitchen.grid
    assert grid == tuple(row[::-1].translate(str.maketrans("12", "21")) for row in grid)
