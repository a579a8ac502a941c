"""What a good teammate does unasked, how it keeps to limits, and what it would tell its partner."""

import pytest
from cooking import item, kitchen, play, staged, still

from coplay.skills.fast_mind import FastMind
from coplay.skills.navigation.floor import floor_of
from coplay.skills.steering import Partner, Steering
from coplay.worlds.places import cells_of
from coplay.worlds.state import PLATE, Action, Order
from coplay.worlds.tasks import Task, covers, parse_task

PHONE, BURGERS = kitchen("phone_orders"), kitchen("burger_ring")
HATCHES = floor_of(PHONE, ()).hatches


def beside_an_idler(world, ticks, state=None, **steering):
    return play(world, ticks, state=state, scripts={0: still}, steering={1: Steering(**steering)})


def used(played):
    return {event.pos for _, event in played.events if event.chef == 1 and event.kind != "blocked"}


def mind_after(world, ticks, state=None):
    mind, state, events = FastMind(world, 1, 0), state or world.start(), ()
    for _ in range(ticks):
        mind.watch(state, events)
        state, events = world.step(state, [Action.STAY, mind.walk(state, mind.choose(state))])
    return mind, state


@pytest.mark.parametrize("steering", [{}, {"forbid": (Task("serve"),)}])
@pytest.mark.parametrize("where", ["holds", "items"])
def test_a_finished_plate_is_left_where_the_server_can_reach_it(where, steering):
    dish = item(PLATE, "bread", "fried_beef")
    state = staged(PHONE, orders=[("beef_burger", 300)], **{where: {1 if where == "holds" else (5, 0): dish}})
    assert dish in map(beside_an_idler(PHONE, 60, state, **steering).state.items.get, HATCHES)


def test_it_does_not_take_back_what_it_has_passed():
    played = beside_an_idler(PHONE, 300, staged(PHONE, orders=[("beef_burger", 90), ("full_burger", 300)]))
    dishes = [
        (event.kind, event.pos)
        for _, event in played.events
        if event.item and event.item.mix == ("bread", "fried_beef")
    ]
    assert {kind for kind, pos in dishes if pos in HATCHES} == {"put"}


@pytest.mark.parametrize("claim", [Task("prep"), Task("cook", "fried_beef"), Task("serve")])
def test_it_keeps_off_what_a_slow_partner_has_claimed(claim):
    played = beside_an_idler(BURGERS, 200, partners=(Partner(0, claims=(claim,)),))
    assert not any(covers(claim, job.task, BURGERS) for chef, job in played.jobs if chef == 1 and job)
    assert not played.ticks_of({"prep": "made", "cook": "started", "serve": "served"}[claim.verb])
    assert used(played)


def test_it_still_supplies_a_partner_who_claims_work_in_another_room():
    steering = Steering(partners=(Partner(0, claims=(Task("cook"),)),))
    assert play(kitchen("forced_coordination"), 100, steering={1: steering}).dishes()


@pytest.mark.parametrize("place", ["left pan", "right board", "top window", "counter near plates"])
def test_it_cooks_on_without_a_station_that_is_off_limits(place):
    cells = frozenset(cells_of(place, BURGERS))
    played = beside_an_idler(BURGERS, 300, off_limits=cells)
    assert not used(played) & cells
    assert len(played.dishes()) >= 3


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("how", ["first", "leanings", "forbid"])
def test_work_with_a_place_is_done_there(how, side):
    task = parse_task(f"cook fried_beef at {side} pan", BURGERS)
    state = staged(BURGERS, orders=[("beef_burger", 300)] * 2)
    played = beside_an_idler(BURGERS, 150, state, **{how: ((task, -50),) if how == "leanings" else (task,)})
    named = set(cells_of(task.place, BURGERS))
    assert used(played) & set(BURGERS.cookers) == (set(BURGERS.cookers) - named if how == "forbid" else named)
    assert played.dishes()


@pytest.mark.parametrize("where", ["holds", "items"])
def test_it_leaves_a_reserved_plate_alone_and_plates_others(where):
    plate = item(PLATE, "bread")
    state = staged(BURGERS, **{where: {1 if where == "holds" else (4, 0): plate}})
    played = beside_an_idler(BURGERS, 150, state, reserved=frozenset({plate.id}))
    assert plate in played.state.items.values()
    assert played.dishes()


def test_it_does_not_wait_for_a_partner_who_is_away():
    state = staged(
        world := kitchen("cramped_room"), items={(2, 0): item("onion_soup", due=0)}, holds={0: item(PLATE)}
    )
    assert FastMind(world, 1, 0).choose(state).task.verb == "cook"
    assert FastMind(world, 1, 0).choose(state, Steering(away=frozenset({0}))).task.verb == "plate"


def test_a_booked_dish_is_made_early_and_served_once_its_order_opens():
    alone, booked = kitchen("burger_ring", chefs=1), Order(-1, "beef_burger", 20, 120, 160)
    played = play(alone, 160, state=staged(alone, orders=[]), steering={0: Steering(heard=(booked,))})
    assert played.ticks_of("started")[0] < 60
    assert 120 <= played.ticks_of("wrong")[0] < 160  # The staged kitchen has no such order of its own.


def test_it_knows_what_it_lacks_and_asks_for_that():
    mind, state = mind_after(PHONE, 20, staged(PHONE, orders=[("full_burger", 300)]))
    assert mind.lacks(state) == ("chopped_lettuce",)
    assert mind.advice(state, 0) == Task("prep", "chopped_lettuce")
    assert mind.lacks(state._replace(items=state.items.placing(HATCHES[0], item("chopped_lettuce")))) == ()


def test_the_cook_behind_a_hatch_lacks_onions_first():
    world = kitchen("forced_coordination")
    cook = FastMind(world, 0, 0)
    assert cook.lacks(world.start()) == ("onion", PLATE)
    assert cook.advice(world.start(), 1) == Task("pass", "onion")
    assert FastMind(world, 1, 0).lacks(world.start()) == ()


def test_its_advice_in_one_room_is_work_that_is_open():
    mind, state = mind_after(BURGERS, 12, staged(BURGERS, orders=[("full_burger", 300)]))
    assert mind.lacks(state) == ()
    assert covers(Task("make", "full_burger"), mind.advice(state, 0), BURGERS)


@pytest.mark.parametrize(("place", "blocker"), [((2, 1), 0), ((1, 1), None)])
def test_it_knows_who_stands_in_its_way(place, blocker):
    world = kitchen("cramped_room")
    mind, state = mind_after(world, 20, staged(world, at={0: place}))
    assert mind.blocked_by(state) == blocker
