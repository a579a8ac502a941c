import pytest
from cooking import item, kitchen, staged

from coplay.skills.jobs import load_of
from coplay.skills.navigation.floor import floor_of
from coplay.skills.scheduling.chefs import ChefState
from coplay.skills.scheduling.situation import jobs_in, situation_of
from coplay.worlds.state import BATCH, BURNT, PLATE
from coplay.worlds.tasks import Task

CRAMPED, BURGERS = kitchen("cramped_room"), kitchen("burger_ring")
SOUP = Task("cook", "onion_soup")


def jobs(world, slow=(), **changes):
    state = staged(world, **changes)
    team = {
        index: ChefState(chef.pos, chef.faced, load_of(chef.holds), slowness=3 if index in slow else 1)
        for index, chef in enumerate(state.chefs)
    }
    return jobs_in(situation_of(floor_of(world, ()), state, team, ()))


def doing(task, assigned):
    return [chef for chef, job in assigned.items() if job.task == task]


def test_the_last_ingredient_is_fetched_by_one_chef_only():
    assert len(doing(SOUP, jobs(CRAMPED, items={(2, 0): item(BATCH, "onion", "onion")}))) == 1


@pytest.mark.parametrize("holder", [0, 1])
def test_a_need_goes_to_the_chef_who_holds_its_load(holder):
    assigned = jobs(CRAMPED, items={(2, 0): item(BATCH, "onion", "onion")}, holds={holder: item("onion")})
    assert doing(SOUP, assigned) == [holder]


@pytest.mark.parametrize("near", [0, 1])
def test_a_need_goes_to_the_nearer_chef(near):
    dish = {(7, 1): item(PLATE, "bread", "fried_beef")}
    assigned = jobs(BURGERS, items=dish, at={near: (6, 1), 1 - near: (1, 5)}, orders=[("beef_burger", 200)])
    assert doing(Task("serve", "beef_burger"), assigned) == [near]


@pytest.mark.parametrize("slow", [0, 1])
def test_a_fire_goes_to_the_quicker_chef(slow):
    fire = {(5, 6): item(BURNT, "beef", fire=5)}
    assigned = jobs(BURGERS, [slow], items=fire, at={0: (6, 1), 1: (6, 3)}, orders=[])
    assert doing(Task("douse"), assigned) == [1 - slow]


def test_an_ingredient_for_another_room_is_taken_to_a_hatch():
    world = kitchen("forced_coordination")
    assert jobs(world)[1].stops[-1].station in floor_of(world, ()).hatches


def test_a_load_that_nothing_needs_is_put_down():
    world = kitchen("cramped_room", chefs=1)
    assert world.stations[jobs(world, holds={0: item("tomato")})[0].station].kind == "counter"


def test_a_shared_schedule_cannot_be_changed():
    with pytest.raises(TypeError):
        jobs(CRAMPED)[0] = None
