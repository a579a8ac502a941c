import pytest
from cooking import item, kitchen, play, staged, still

from coplay.skills.fast_mind import FastMind
from coplay.skills.steering import Partner, Steering
from coplay.worlds.state import Order
from coplay.worlds.tasks import Task, covers

ALONE = kitchen("burger_ring", chefs=1)
PAIR = kitchen("burger_ring")
FRY, CHOP = Task("cook", "fried_beef"), Task("prep", "chopped_lettuce")


def first_task(world, steering, orders=(("full_burger", 300),)):
    return FastMind(world, 0, 0).choose(staged(world, orders=orders), steering).task


@pytest.mark.parametrize(
    "pattern", [FRY, Task("prep"), Task("plate"), Task("serve"), Task("make", "full_burger")]
)
def test_forbidden_work_is_never_chosen_even_if_it_is_also_asked_for(pattern):
    played = play(PAIR, 200, steering={0: Steering(forbid=(pattern,), first=(pattern,))})
    assert not any(covers(pattern, job.task, PAIR) for chef, job in played.jobs if chef == 0 and job)
    assert played.dishes()


def test_only_keeps_a_chef_to_one_kind_of_work():
    played = play(PAIR, 200, steering={0: Steering(only=(CHOP,))})
    assert set(played.names("fetched", chef=0)) == {"lettuce"}


@pytest.mark.parametrize(("task", "event"), [(FRY, "started"), (CHOP, "made")])
def test_first_is_done_with_no_order_for_it(task, event):
    played = play(ALONE, 20, state=staged(ALONE, orders=[]), steering={0: Steering(first=(task,))})
    assert played.names(event)[0] == task.thing


@pytest.mark.parametrize(("role", "task"), [("prep", CHOP), ("cook", FRY)])
def test_a_role_comes_first_and_the_rest_is_done_if_nobody_else_will(role, task):
    steering = Steering(roles=(role,))
    assert first_task(PAIR, steering) == task
    assert play(PAIR, 200, steering={0: steering}, scripts={1: still}).dishes()


@pytest.mark.parametrize("task", [FRY, CHOP])
def test_a_leaning_tips_the_choice(task):
    assert first_task(ALONE, Steering(leanings=((task, -40),))) == task
    assert first_task(ALONE, Steering(leanings=((task, 40),))) != task


def test_named_dishes_are_filled_first():
    state = staged(ALONE, orders=[("lettuce_burger", 200), ("full_burger", 300)])
    played = play(ALONE, 110, state=state, steering={0: Steering(dishes=("full_burger",))})
    assert played.dishes()[0] == "full_burger"


def test_a_heard_order_is_cooked_for_until_it_runs_out():
    for due, fried in ((200, ["fried_beef"]), (0, [])):
        steering = Steering(heard=(Order(-1, "beef_burger", 20, 0, due),))
        assert (
            play(ALONE, 40, state=staged(ALONE, orders=[]), steering={0: steering}).names("started") == fried
        )


def test_claimed_work_is_left_to_the_partner():
    task = first_task(PAIR, Steering())
    assert first_task(PAIR, Steering(partners=(Partner(1, claims=(task,)),))) != task


@pytest.mark.parametrize(("role", "task"), [("prep", CHOP), ("cook", FRY)])
def test_a_partners_role_is_left_to_it(role, task):
    played = play(
        PAIR,
        8,
        state=staged(PAIR, orders=[("full_burger", 300)]),
        steering={0: Steering(partners=(Partner(1, roles=(role,)),)), 1: Steering(only=(task,))},
    )
    assert task not in [job.task for chef, job in played.jobs if chef == 0 and job]


def test_nothing_is_handed_over_by_choice_to_a_slow_partner():
    world = kitchen("counter_circuit")
    for pace, hands_over in ((1, True), (0.5, False)):
        steering = {chef: Steering(partners=(Partner(1 - chef, pace=pace),)) for chef in (0, 1)}
        assert bool(play(world, 30, steering=steering).ticks_of("took")) == hands_over


@pytest.mark.parametrize("name", ["rivals", "tips"])
def test_a_selfish_chef_earns_more_than_its_generous_partner(name):
    games = [(chef, play(kitchen(name), steering={chef: Steering(selfish=1)}, seed=chef)) for chef in (0, 1)]
    own = sum(played.state.scores[chef] for chef, played in games)
    assert own > 1.2 * sum(played.state.scores[1 - chef] for chef, played in games)


def test_options_begin_with_the_choice_and_cover_the_open_work():
    state, cook = staged(ALONE, orders=[("full_burger", 300)]), FastMind(ALONE, 0, 0)
    options = cook.options(state)
    assert options[0] == cook.choose(state)
    assert {job.task for job in options} == {FRY, CHOP, Task("plate", "full_burger")}


def test_a_spent_job_is_not_walked():
    cook = FastMind(ALONE, 0, 0)
    job = cook.choose(staged(ALONE, orders=[("beef_burger", 300)]))
    later = staged(ALONE, holds={0: item("bread")})
    assert cook.walk(later, job) == cook.walk(later, None)


def test_a_chef_says_why_it_can_never_do_a_task():
    world = kitchen("forced_coordination")
    state, feeder = world.start(), FastMind(world, 1, 0)
    assert feeder.why_not(state, Task("cook", "onion_soup")) is None
    assert "cannot be made" in feeder.why_not(state, Task("cook", "tomato_soup"))
    assert "no such work" in feeder.why_not(state, Task("douse"))
    assert feeder.why_not(state, Task("serve")) == "I cannot reach a window"
