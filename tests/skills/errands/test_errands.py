import pytest
from cooking import item, kitchen, staged

from coplay.skills.fast_mind import FastMind
from coplay.skills.navigation.floor import floor_of
from coplay.skills.steering import Errand, Steering
from coplay.worlds.places import cells_of
from coplay.worlds.state import BURNT, PLATE, Action
from coplay.worlds.tasks import errands_of, item_matches, parse_task

PHONE, BURGERS = kitchen("phone_orders"), kitchen("burger_ring")
CRAMPED, FORCED = kitchen("cramped_room"), kitchen("forced_coordination")


def run(world, text, state=None, ticks=400, mind=None, number=0, **steering):
    """Chef 1 runs an errand for chef 0, who stands still. Returns the mind, the last state and the events."""
    state, events, seen = state or world.start(), (), []
    mind = mind or FastMind(world, 1, 0)
    asked = Steering(errand=Errand(parse_task(text, world), 0, number), **steering)
    for _ in range(ticks):
        mind.watch(state, events)
        job = mind.choose(state, asked)
        if mind.errand_state.status != "under way":
            break
        state, events = world.step(state, [Action.STAY, mind.walk(state, job)])
        seen += events
    return mind, state, seen


def go_on(world, mind, state, ticks):
    seen, events = [], ()
    for _ in range(ticks):
        mind.watch(state, events)
        state, events = world.step(state, [Action.STAY, mind.walk(state, mind.choose(state))])
        seen += events
    return state, seen


@pytest.mark.parametrize(
    "thing", ["bacon", "plate", "fried_bacon", "plate+bread", "beef_burger", "extinguisher"]
)
def test_it_passes_raw_and_made_things_over_the_hatch_and_leaves_them_there(thing):
    mind, state, _ = run(PHONE, f"pass {thing}")
    place = mind.errand_state.station
    assert place in floor_of(PHONE, ()).hatches
    assert item_matches(thing, state.items[place], PHONE)
    assert go_on(PHONE, mind, state, 100)[0].items[place] == state.items[place]


@pytest.mark.parametrize(
    "name", ["burger_ring", "burger_split", "soup_ring", "soup_partition", "forced_coordination"]
)
def test_every_errand_that_it_accepts_gets_done(name):
    world = kitchen(name)
    start, accepted = world.start(), 0
    for task in errands_of(world):
        if task.verb in ("pass", "stock", "move"):
            reason = FastMind(world, 1, 0).why_not(start, task, 0)
            ended = run(world, str(task))[0].errand_state
            assert (task, ended.status, ended.reason) == (task, "failed" if reason else "done", reason or "")
            accepted += not reason
    assert accepted >= 3


def test_it_makes_a_whole_dish_for_the_asker_and_does_not_serve_it():
    mind, state, _ = run(BURGERS, "pass full_burger", staged(BURGERS, orders=[("full_burger", 400)]))
    assert item_matches("full_burger", state.items[mind.errand_state.station], BURGERS)
    assert mind.errand_state.station in go_on(BURGERS, mind, state, 40)[0].items


def test_a_second_pass_brings_a_second_item():
    mind, state, _ = run(FORCED, "pass plate")
    _, state, _ = run(FORCED, "pass plate", state, mind=mind, number=1)
    assert [each.name for each in state.items.values()] == [PLATE, PLATE]


def test_it_clears_a_full_hatch_to_pass_something():
    state = staged(FORCED, items={pos: item("onion") for pos in floor_of(FORCED, ()).hatches})
    mind, state, _ = run(FORCED, "pass plate", state)
    assert state.items[mind.errand_state.station].name == PLATE


@pytest.mark.parametrize("verb", ["drop", "pass"])
def test_it_puts_what_it_holds_at_a_place(verb):
    state = staged(BURGERS, holds={1: (plate := item(PLATE))})
    mind, state, _ = run(BURGERS, f"{verb} at counter near bread", state)
    assert state.items[mind.errand_state.station] == plate
    assert mind.errand_state.station in cells_of("counter near bread", BURGERS)


@pytest.mark.parametrize(
    ("world", "text", "reason"),
    [
        (PHONE, "pass chopped_lettuce", "I cannot reach a board"),
        (PHONE, "pass full_burger", "I cannot reach a board"),
        (PHONE, "stock onion", "I cannot reach any onion"),
        (PHONE, "go to window", "I cannot reach the window"),
        (PHONE, "drop", "I am not holding anything"),
        (PHONE, "rescue", "nothing is cooking"),
    ],
)
def test_it_says_at_once_why_it_cannot(world, text, reason):
    assert FastMind(world, 1, 0).why_not(world.start(), parse_task(text, world), 0) == reason
    assert run(world, text, ticks=1)[0].errand_state[1:3] == ("failed", reason)


def test_an_errand_fails_if_the_way_stays_blocked():
    ended = run(CRAMPED, "pass plate")[0].errand_state
    assert (ended.status, ended.reason) == ("failed", "I cannot get through")


@pytest.mark.parametrize("text", ["move", "move at pot"])
def test_it_makes_way_for_a_while_and_then_goes_on(text):
    mind, state, _ = run(CRAMPED, text, staged(CRAMPED, at={0: (1, 1), 1: (2, 1)}, holds={0: item("onion")}))
    assert mind.errand_state.status == "done"
    assert state.chefs[1].pos != (2, 1)
    assert state.tick * CRAMPED.tick_ms >= 2000
    assert go_on(CRAMPED, mind, state, 80)[0].score


def test_it_goes_to_a_station_and_does_not_use_it():
    mind, state, _ = run(BURGERS, "go to bread")
    assert mind.errand_state.status == "done"
    assert BURGERS.stations[state.chefs[1].faced].name == "bread"
    assert not state.chefs[1].holds


@pytest.mark.parametrize(
    ("food", "kind"),
    [
        ({"name": "fried_beef", "due": 0}, "plated"),
        ({"name": "fried_beef", "due": 30}, "plated"),
        ({"name": BURNT, "fire": 5}, "doused"),
    ],
)
def test_it_rescues_food_or_puts_out_the_fire(food, kind):
    pan = item(food["name"], "beef")._replace(**food)
    mind, state, events = run(
        BURGERS, "rescue", staged(BURGERS, items={(5, 6): pan}, holds={1: item("lettuce")})
    )
    assert mind.errand_state.status == "done"
    assert (kind, (5, 6)) in [(event.kind, event.pos) for event in events]
    assert not any(each.fire for each in state.items.values())


@pytest.mark.parametrize("food", ["chopped_lettuce", "fried_beef", "bread"])
def test_each_stock_errand_adds_one_more(food):
    mind, state = None, staged(BURGERS, orders=[])
    for number in range(2):
        mind, state, _ = run(BURGERS, f"stock {food}", state, mind=mind, number=number)
    assert [each.name for each in state.items.values()].count(food) == 2


def test_an_errand_keeps_off_what_is_off_limits():
    mind, _, _ = run(BURGERS, "stock fried_beef", off_limits=frozenset({(5, 6)}))
    assert mind.errand_state.station == (6, 6)
