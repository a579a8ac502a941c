from collections import Counter

import pytest

import coplay
from coplay import Action
from coplay.suite.drawing.families import FAMILIES, SHAPES
from coplay.worlds.choices import choices_among, raw_in
from coplay.worlds.generated.floor_plan import Dice
from coplay.worlds.load import build_world

TABLE = FAMILIES["told"](Dice(0, 0), SHAPES[0]).kitchen | {"name": "pairs", "ticks": 3000}


def world_with(**source):
    return build_world(TABLE | {"orders": {"phone": source}}, "pairs")


def states(world, seed=0):
    state = world.start(seed)
    yield state
    for _ in range(world.ticks):
        yield (state := world.step(state, [Action.STAY] * 2)[0])


def orders_of(world, seed=0):
    return list({order.id: order for state in states(world, seed) for order in state.orders}.values())


def test_each_share_of_patience_has_its_turn():
    orders = orders_of(world_with(patience=[0.5, 1, 1]))
    for start in range(0, 21, 3):
        assert sorted(each.due - each.opened for each in orders[start : start + 3]) == [55, 110, 110]


def test_orders_repeat_a_pattern_whose_dishes_are_drawn_for_each_game():
    games = [[each.dish for each in orders_of(world_with(patterns=["ABAC"]), seed)] for seed in range(3)]
    for dishes in games:
        assert dishes[:12] == dishes[:4] * 3 and dishes[0] == dishes[2] and len(set(dishes)) == 3
    assert games[0] != games[1] != games[2]


@pytest.mark.parametrize("seed", range(4))
def test_the_first_orders_are_shown_to_all_and_hold_every_food(seed):
    world = world_with(shown_to=[1], shown_first=4)
    orders = orders_of(world, seed)
    assert [each.shown_to for each in orders[:6]] == [None] * 4 + [(0,)] * 2
    foods = set().union(*(raw_in(world.kitchen, each.dish) for each in orders[:3]))
    assert foods == set(world.kitchen.ingredients) and len({each.dish for each in orders[:4]}) == 4


def test_a_booking_may_change_dish_move_or_swap_and_still_opens_for_its_whole_time():
    world, changes, before = world_with(shown_to=[1], notice=100, every=40, changed=1), Counter(), {}
    for state in states(world):
        now = {order.id: order for order in state.orders}
        moved = [key for key in now.keys() & before if now[key].opened != before[key].opened]
        changes["dish"] += any(now[key].dish != before[key].dish for key in now.keys() & before)
        changes[len(moved)] += 1
        assert all(now[key].opened >= state.tick for key in moved)
        assert all(each.due - each.opened == 110 for each in now.values())
        assert all((each.shown_to is None) == (each.opened <= state.tick) for each in now.values())
        before = now
    assert min(changes["dish"], changes[1], changes[2]) > 3


@pytest.mark.parametrize(
    ("source", "cause"),
    [({"changed": 0.5}, "only timed bookings"), ({"patterns": ["ABCDEFGHIJ"]}, "more letters")],
)
def test_a_rule_that_cannot_hold_is_refused(source, cause):
    with pytest.raises(coplay.BadInput, match=cause):
        world_with(**source)


def test_dishes_are_choices_only_where_every_combination_is_on_the_menu():
    kitchen = world_with().kitchen
    dishes = tuple(kitchen.dishes)
    assert all(
        set(foods) == set(dish.split("_")[:2]) for dish, foods in choices_among(kitchen, dishes).items()
    )
    assert choices_among(kitchen, dishes[1:]) == {dish: (dish,) for dish in dishes[1:]}
