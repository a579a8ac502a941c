"""Cooking for a partner on the far side of a hatch, who is slow or does nothing."""

import pytest
from cooking import item, kitchen, play, staged, still

import coplay
from coplay.skills.fast_mind import FastMind
from coplay.skills.scheduling.finishing import can_finish, ticks_to_serve
from coplay.skills.steering import Steering
from coplay.worlds.tasks import Task

DINER = kitchen("told_diner")
HATCHES, OWN_COUNTER = ((3, 2), (3, 3)), (7, 4)
BREAD = {(1, 4): item("sliced_bread")}


def beside_idler(ticks, steering=Steering(), world=DINER, **state):  # noqa: B008
    return play(world, ticks, state=staged(world, **state), scripts={0: still}, steering={1: steering})


def on_hatches(state):
    return sorted(state.items[pos].mix for pos in HATCHES if pos in state.items)


def test_a_plate_that_the_partner_needs_goes_to_a_hatch_and_not_to_the_chefs_own_counter():
    game = beside_idler(
        12,
        items=BREAD | {(8, 2): item("fried_potato", "potato", due=1)},
        holds={1: item("plate", "fried_egg")},
        orders=[("egg_burger", 80), ("chips", 160)],
    )
    assert next(event.pos for _, event in game.events if event.kind == "put") in HATCHES


def test_a_portion_that_waits_on_a_hatch_is_not_cooked_again():
    game = beside_idler(
        150, items=BREAD | {(2, 4): item("chopped_lettuce")}, orders=[("egg_burger", 200), ("chips", 260)]
    )
    assert sorted(game.names("started")) == ["fried_egg", "fried_potato"]
    assert on_hatches(game.state) == [("fried_egg",), ("fried_potato",)]
    assert not game.names("binned")


@pytest.mark.parametrize("plate", [item("plate"), item("plate", "fried_egg")])
def test_a_plate_that_no_order_needs_is_not_put_on_a_hatch(plate):
    game = beside_idler(30, items={OWN_COUNTER: item("plate", "fried_fish")}, holds={1: plate}, orders=[])
    assert on_hatches(game.state) == []
    assert game.state.chefs[1].holds is None


@pytest.mark.parametrize("asked", [True, False])
def test_a_finished_dish_with_no_order_is_passed_only_if_it_was_asked_for(asked):
    world, dish = kitchen("phone_orders"), item("plate", "bread", "fried_beef")
    mind, state = FastMind(world, 1, 0), staged(world, items={(5, 0): dish}, orders=[])
    mind.choose(state, Steering(first=(Task("make", "beef_burger"),) * asked))
    job = mind.choose(state)
    assert bool(job and job.stops[-1].station[0] == 4) == asked


def test_spare_food_is_not_binned_at_a_cost_only_to_free_a_counter():
    game = beside_idler(60, items={OWN_COUNTER: item("plate", "fried_fish")}, orders=[("chips", 160)])
    assert (game.state.score, on_hatches(game.state)) == (0, [("fried_potato",)])


def test_stale_plates_give_way_on_full_hatches():
    stale = {pos: item("plate", "fried_fish") for pos in HATCHES}
    game = beside_idler(70, items=BREAD | stale, orders=[("egg_burger", 200)])
    assert ("fried_egg",) in on_hatches(game.state)


def test_food_for_a_prioritised_dish_is_kept():
    world, items = kitchen("told_diner", waste_cost=0), {OWN_COUNTER: item("plate", "fried_egg")}
    assert beside_idler(30, world=world, items=items, orders=[]).names("binned") == ["plate"]
    assert not beside_idler(30, Steering(dishes=("egg_burger",)), world, items=items, orders=[]).names(
        "binned"
    )


@pytest.mark.parametrize("task", [Task("cook", "fried_egg"), Task("make", "egg_burger"), Task("plate")])
def test_a_rule_or_a_priority_cooks_nothing_that_is_not_ordered_but_a_request_does(task):
    ruled = Steering(first=(task,), if_ordered=(task,), dishes=("egg_burger",))
    assert not beside_idler(40, ruled, orders=[]).names("started")
    assert beside_idler(40, Steering(first=(task,)), orders=[]).names("started")


def test_an_urgent_soup_comes_before_rice_that_is_quicker_to_put_on():
    world = kitchen("told_soup_bar")
    game = beside_idler(30, world=world, at={1: (3, 5)}, orders=[("rice_bowl", 160), ("carrot_soup", 55)])
    assert game.names("loaded", 1)[:2] == ["carrot", "carrot"]


@pytest.mark.parametrize(("left", "served"), [(20, []), (45, ["egg_burger"])])
def test_no_dish_is_begun_that_the_end_of_the_game_would_cut_off(left, served):
    state = staged(DINER, orders=[("egg_burger", 640)])._replace(tick=DINER.ticks - left)
    game = play(DINER, left, state=state)
    assert game.dishes() == served
    assert bool(game.names("started")) == bool(served) == can_finish(DINER, state, "egg_burger")


def test_a_booking_that_opens_after_the_end_cannot_be_finished():
    assert can_finish(DINER, DINER.start(), "egg_burger", opens=DINER.ticks - 1)
    assert not can_finish(DINER, DINER.start(), "egg_burger", opens=DINER.ticks)


@pytest.mark.parametrize(
    ("name", "dish"),
    [("told_diner", "egg_burger"), ("told_soup_bar", "carrot_soup"), ("burger_ring", "beef_burger")],
)
def test_the_estimate_for_a_dish_is_a_little_under_what_it_takes(name, dish):
    state = staged(world := kitchen(name), orders=[(dish, 200)])
    taken = play(world, 80, state=state).ticks_of("served")[0] + 1
    assert 0.6 * taken <= ticks_to_serve(world, state, dish) <= taken


def test_food_for_a_dish_that_is_no_longer_the_favourite_is_kept_off_the_only_hatch():
    world, items = kitchen("preference_grill"), {(9, 1): item("fried_bacon", "bacon", due=1)}
    items[8, 4] = item("plate", "fried_bacon")
    game = beside_idler(80, Steering(dishes=("steak_salad",)), world, items=items)
    assert [event.item.mix for _, event in game.events if event.kind == "put" and event.pos == (4, 2)] == [
        ("fried_beef",)
    ]


def test_a_chef_who_is_kept_from_work_puts_a_wanted_plate_down_on_a_hatch():
    holds, orders = {1: item("plate", "fried_egg")}, [("egg_burger", 200)]
    game = beside_idler(12, Steering(only=()), items=BREAD, holds=holds, orders=orders)
    assert on_hatches(game.state) == [("fried_egg",)]


def test_an_agent_with_no_window_in_reach_may_do_its_part_of_serving():
    class Server(coplay.Agent):
        async def run(self):
            while True:
                task = self.tasks()[0]
                outcome = await self.do(task)
                served.extend([outcome.done] * task.startswith("serve"))

    served = []
    coplay.run("phone_orders", ["typical", Server()], ticks=250)
    assert served and all(served)


def test_a_half_loaded_cooker_is_left_to_whoever_began_it_until_the_chef_needs_one():
    world = kitchen("convention_3")
    dish = next(iter(world.kitchen.dishes))
    (recipe,) = (world.kitchen.recipes[part] for part in world.kitchen.dishes[dish].parts if part != "bread")
    other = next(food for food in world.kitchen.ingredients if food not in (*recipe.takes, "bread"))

    def loads(cookers, orders):
        state = staged(world, items={pos: item("batch", other) for pos in cookers}, orders=orders)
        return play(world, 30, state=state, scripts={1: still}).names("loaded")

    assert loads(world.cookers, []) == []
    assert sorted(loads(world.cookers[:1], [(dish, 200)])) == sorted(recipe.takes)
    assert loads(world.cookers, [(dish, 200)])
