import pytest

import coplay
from coplay.skills.fast_mind import FastMind
from coplay.skills.steering import Steering
from coplay.worlds.state import Action, Order
from coplay.worlds.tasks import Task, tasks_of

PREP = (Task("prep"),)


def chopped(steering, ticks=200):
    """What a chef who sees no order chops beside a partner who stands still."""
    world = coplay.load_world("told_3")
    mind, state, events, made = FastMind(world, 0, seed=0), world.start(0), (), []
    for _ in range(ticks):
        seen = state._replace(orders=())
        mind.watch(seen, events)
        action = mind.walk(seen, mind.choose(seen, steering))
        assert mind.errand_state is None
        state, events = world.step(state, (action, Action.STAY))
        made += [event.item.name for event in events if event.kind == "made"]
    return made


def foods():
    return sorted(task.thing for task in tasks_of(coplay.load_world("told_3")) if task.verb == "prep")


def test_a_chef_stocks_one_of_each_food_that_it_may_chop():
    barred, *others = foods()
    assert sorted(set(chopped(Steering(stock=PREP)))) == foods()
    assert sorted(set(chopped(Steering(stock=PREP, forbid=(Task("prep", barred),))))) == others


@pytest.mark.parametrize("asked", [{"only": ()}, {"forbid": PREP}])
def test_a_chef_that_is_held_to_other_work_stocks_nothing(asked):
    assert chopped(Steering(stock=PREP, **asked)) == []


def test_an_order_that_is_known_ends_the_stocking():
    name, dish = next(iter(coplay.load_world("told_3").kitchen.dishes.items()))
    made = chopped(Steering(stock=PREP, heard=(Order(-1, name, dish.pays, 0, 400),)))
    assert made and set(made) <= set(dish.parts)
