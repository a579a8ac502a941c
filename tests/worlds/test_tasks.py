import pytest
from teammates import world_named

from coplay.worlds.places import cells_of, place_of, stations_within_reach
from coplay.worlds.state import Event, Item
from coplay.worlds.task_events import finishes
from coplay.worlds.tasks import Task, covers, errands_of, item_matches, parse_task, tasks_of

KITCHENS = ["cramped_room", "forced_coordination", "burger_ring", "phone_orders", "soup_ring", "banquet"]


def plate(*parts):
    return Item(0, "plate", tuple(Item(1, part) for part in parts), tuple(sorted(parts)))


@pytest.mark.parametrize("name", KITCHENS)
def test_every_task_and_errand_is_read_back_from_its_spelling(name):
    world = world_named(name)
    for task in (*tasks_of(world), *errands_of(world)):
        assert parse_task(str(task), world) == task


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        ("Pass  Chopped Lettuce", "pass chopped_lettuce"),
        ("pass plate + fried beef + bread", "pass plate+bread+fried_beef"),
        ("pass at counter near bread", "pass at counter near bread"),
        ("go to left pan", "go at left pan"),
        ("avoid pan", "avoid at pan"),
        ("cook fried beef at pan 5, 6", "cook fried_beef at pan 5,6"),
        ("drop at middle counter", "drop at middle counter"),
    ],
)
def test_a_task_has_one_spelling(text, spelled):
    assert str(parse_task(text, world_named("burger_ring"))) == spelled


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pass carrot", "not a task"),
        ("pass plate+beef", "not a task"),
        ("go", "Name a station"),
        ("stock", "not a task"),
        ("hurry bread", "not a task"),
        ("wait at pan", "not a task"),
        ("avoid oven", "not a station"),
        ("drop at shared counter", "has no shared counter"),
        ("go to pan 0,0", "has no pan 0,0"),
    ],
)
def test_what_the_kitchen_lacks_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_task(text, world_named("burger_ring"))


@pytest.mark.parametrize(
    ("name", "place", "cells"),
    [
        ("soup_ring", "left pot", [(3, 4)]),
        ("soup_ring", "pot", [(3, 4), (4, 4)]),
        ("soup_partition", "middle pot", [(0, 6)]),
        ("forced_coordination", "top pot", [(3, 0)]),
        ("forced_coordination", "shared counter", [(2, 2), (2, 1), (2, 3)]),
        ("burger_ring", "board near pan", [(3, 6)]),
    ],
)
def test_a_place_names_the_cells_that_fit_best_first(name, place, cells):
    assert list(cells_of(place, world_named(name))) == cells


@pytest.mark.parametrize("name", KITCHENS)
def test_each_station_has_a_name_that_fits_it_alone(name):
    world = world_named(name)
    for pos in stations_within_reach(world.start().chefs[0].pos, world):
        assert cells_of(place_of(pos, world), world) == (pos,)


@pytest.mark.parametrize(
    ("thing", "item", "matches"),
    [
        ("plate", plate(), True),
        ("plate", plate("bread"), False),
        ("plate+bread", plate("bread", "fried_beef"), True),
        ("plate+bread", plate("fried_beef"), False),
        ("beef_burger", plate("bread", "fried_beef"), True),
        ("fried_beef", plate("fried_beef"), True),
        ("bread", plate("bread"), False),
        ("beef", Item(0, "beef"), True),
        ("", Item(0, "beef"), True),
    ],
)
def test_items_match_what_is_asked_for(thing, item, matches):
    assert item_matches(thing, item, world_named("burger_ring")) == matches


def test_an_errand_is_no_part_of_making_a_dish():
    assert not covers(Task("make", "beef_burger"), Task("pass", "beef_burger"), world_named("burger_ring"))


def test_work_at_a_place_is_finished_only_there():
    world, beef = world_named("burger_ring"), Item(0, "fried_beef")
    asked = Task("cook", place="left pan")
    assert finishes(Event("started", None, (5, 6), beef), asked, world)
    assert not finishes(Event("started", None, (6, 6), beef), asked, world)
