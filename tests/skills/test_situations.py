"""Situation tests in the manner of Knott et al. 2021."""

from random import Random

import pytest
from cooking import CLASSIC, item, kitchen, play, staged, still
from real_parts import ROOT

from coplay.skills.navigation.floor import floor_of
from coplay.skills.steering import Steering
from coplay.worlds.state import BATCH, BURNT, PLATE, Action

OPEN = ("cramped_room", "asymmetric_advantages", "coordination_ring", "counter_circuit", "burger_ring")


def at_random(seed):
    rng = Random(seed)
    return lambda state, action: rng.choice(list(Action))


def pausing(seed):
    rng = Random(seed)
    return lambda state, action: Action.STAY if rng.random() < 0.57 else action


def counters(world):
    sides = {(x + dx, y + dy) for x, y in world.floor for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))}
    return [pos for pos, station in world.stations.items() if station.kind == "counter" and pos in sides]


@pytest.mark.parametrize(
    ("name", "idler"),
    [("cramped_room", 1), ("asymmetric_advantages", 0), ("coordination_ring", 0), ("counter_circuit", 0)],
)
def test_it_does_all_the_work_beside_a_partner_who_stands_still(name, idler):
    assert play(kitchen(name), scripts={idler: still}).state.score >= 100


@pytest.mark.parametrize("name", OPEN)
def test_it_delivers_beside_a_partner_who_acts_at_random(name):
    assert len(play(kitchen(name), 400, scripts={0: at_random(1)}).dishes()) >= 3


@pytest.mark.parametrize("infer", [True, False])
@pytest.mark.parametrize("name", CLASSIC)
def test_it_does_not_jam_beside_a_partner_who_pauses(name, infer):
    served = play(kitchen(name), scripts={0: pausing(2)}, infer=infer).ticks_of("served")
    assert len(served) >= 3
    assert {tick // 200 for tick in served} == {0, 1}


def test_it_uses_the_other_dispenser_if_a_partner_blocks_one():
    world = kitchen("cramped_room")
    played = play(world, 100, state=staged(world, at={0: (1, 1), 1: (2, 1)}), scripts={0: still})
    assert len(played.dishes()) >= 2


def test_it_goes_on_once_the_only_dispenser_is_free():
    world = kitchen("cramped_room")
    played = play(world, 110, scripts={0: lambda state, action: action if state.tick > 80 else Action.STAY})
    assert played.dishes()


def test_it_steps_aside_for_a_partner_when_it_has_nothing_to_do():
    world = kitchen("cramped_room")
    state = staged(world, at={0: (2, 2), 1: (2, 1)}, holds={0: item("onion")})
    assert play(world, 20, state=state, steering={1: Steering(only=())}).ticks_of("loaded", chef=0)


@pytest.mark.parametrize("wrong", [item("tomato"), item(PLATE), item(PLATE, "tomato_soup")])
def test_it_gets_rid_of_a_wrong_item(wrong):
    world = kitchen("cramped_room", chefs=1)
    assert play(world, 100, state=staged(world, holds={0: wrong})).dishes()[:1] == ["onion_soup"]


def test_it_serves_a_soup_that_was_left_on_a_counter():
    world = kitchen("cramped_room", chefs=1)
    played = play(world, 60, state=staged(world, items={(0, 2): (soup := item(PLATE, "onion_soup"))}))
    assert soup in [event.item for _, event in played.events if event.kind == "served"]


def test_it_clears_a_pot_that_a_partner_spoiled():
    world = kitchen("cramped_room", chefs=1)
    played = play(world, 100, state=staged(world, items={(2, 0): item(BATCH, "tomato")}))
    assert played.dishes()[:1] == ["onion_soup"]


@pytest.mark.parametrize("junk", ["onion", PLATE, "tomato"])
@pytest.mark.parametrize("name", ["cramped_room", "counter_circuit", "forced_coordination"])
def test_it_delivers_with_all_counters_but_one_cluttered(name, junk):
    world = kitchen(name)
    state = staged(world, items={pos: item(junk) for pos in counters(world)[1:]})
    assert len(play(world, 200, state=state).dishes()) >= 3


def test_it_bins_clutter_to_make_room():
    world = kitchen("burger_ring", chefs=1)
    clutter = {pos: item("beef") for pos in counters(world) if pos not in world.start().items}
    played = play(world, 120, state=staged(world, items=clutter, orders=[("lettuce_burger", 200)]))
    assert played.dishes() == ["lettuce_burger"]


def test_it_puts_out_fires_and_uses_the_pans_again():
    world = kitchen("burger_ring", chefs=1)
    fires = {pos: item(BURNT, "beef", fire=5, due=-40) for pos in world.cookers}
    played = play(world, 180, state=staged(world, items=fires, orders=[("beef_burger", 250)]))
    assert len(played.ticks_of("doused")) == 10
    assert played.dishes() == ["beef_burger"]


def test_it_saves_food_from_burning_though_no_order_wants_it():
    world = kitchen("burger_ring", chefs=1)
    state = staged(world, items={(5, 6): item("fried_beef", "beef", due=0)}, orders=[("lettuce_burger", 200)])
    assert not play(world, 60, state=state).ticks_of("fire")


def test_it_fills_the_order_with_the_nearer_deadline_first():
    world = kitchen("burger_ring", chefs=1)
    state = staged(world, orders=[("beef_burger", 300), ("lettuce_burger", 70)])
    assert play(world, 150, state=state).dishes() == ["lettuce_burger", "beef_burger"]


def test_it_keeps_counters_clear_while_it_waits_for_a_partner_in_another_room():
    played = play(kitchen("phone_orders"), 200, scripts={0: still})
    assert len(played.ticks_of("put", chef=1)) < 20


def test_it_leaves_the_last_onion_to_the_partner_who_carries_one():
    world = kitchen("cramped_room")
    state = staged(world, items={(2, 0): item(BATCH, "onion", "onion")}, holds={0: item("onion")})
    played = play(world, 20, state=state)
    assert played.ticks_of("loaded", chef=0)
    assert not played.ticks_of("put")


def test_food_is_put_on_only_when_its_dish_is_near():
    world = kitchen("burger_ring", chefs=1)
    orders = [("lettuce_burger", 120), ("lettuce_burger", 160), ("beef_burger", 300)]
    played = play(world, 200, state=staged(world, orders=orders))
    assert played.dishes() == [dish for dish, _ in orders]
    assert played.ticks_of("started")[0] > played.ticks_of("served")[0]
    assert not played.ticks_of("fire")


def test_a_dish_waits_on_a_hatch_for_a_partner_who_stands_still():
    world = kitchen("phone_orders")
    played = play(world, 60, state=staged(world, orders=[("beef_burger", 300)]), scripts={0: still})
    dishes = [pos for pos, thing in played.state.items.items() if "fried_beef" in thing.mix]
    assert len(dishes) == 1
    assert dishes[0] in floor_of(world, ()).hatches


def test_a_dish_is_handed_over_where_chefs_cannot_pass_each_other():
    world = kitchen("cramped_room", grid=("XXXXSX", "XXXP1X", "XXD2.X", "XXXOXX"))
    assert play(world, 300).dishes()


@pytest.mark.parametrize("chefs", [1, 2])
def test_it_lifts_cooked_food_out_by_hand_for_a_further_recipe(chefs):
    played = play(kitchen(str(ROOT / "tests" / "worlds" / "sushi.toml"), chefs=chefs))
    assert set(played.dishes()) == {"roll", "nigiri", "rice_bowl"}
    assert not played.ticks_of("fire")


def test_chefs_with_nothing_to_do_make_way_for_a_partner_whom_they_have_shut_in():
    """Their hands and all the counters are full, so only the partner can get on. It paces to and fro."""
    grid = ("###LXCM#", "B....1.M", "P.3...2L", "#E....F#", "##FSBC##")
    world = kitchen("generated:551,menu=burgers,chefs=3", grid=grid)
    lettuce = dict.fromkeys([(5, 0), (5, 4)], item("chopped_lettuce"))
    state = staged(
        world,
        at={0: (1, 2), 1: (2, 2), 2: (2, 1)},
        holds={1: item(PLATE), 2: item(PLATE, "chopped_lettuce")},
        items={(1, 0): item(PLATE), (2, 0): item(PLATE), **lettuce},
        orders=[("full_burger", 300), ("beef_burger", 350)],
    )

    def pacing(state, action):
        return (Action.NORTH, Action.STAY, Action.SOUTH, Action.STAY)[state.tick % 4]

    frames = play(world, 120, state=state, scripts={0: pacing}).frames
    assert any((2, 2) not in [chef.pos for chef in frame.state.chefs] for frame in frames[20:])
