import pytest
from teammates import world_named

from coplay.language.wording import ing_words, words
from coplay.worlds.tasks import errands_of, parse_task, tasks_of


@pytest.mark.parametrize(
    ("task", "count", "said", "doing"),
    [
        ("pass plate", 1, "pass you a plate", "passing you a plate"),
        ("cook fried_beef", 1, "fry some beef", "frying some beef"),
        ("prep sliced_tomato", 2, "slice two tomatoes", "slicing two tomatoes"),
        ("avoid left pan", 1, "stay off the left pan", "staying off the left pan"),
        ("plate", 1, "do the plating", "plating"),
        ("make bacon_roll", 3, "make three bacon rolls", "making three bacon rolls"),
        ("pass plate+bread", 1, "pass you the plate with bread", "passing you the plate with bread"),
        ("drop at counter near bin", 1, "put it down on the counter by the bin", None),
    ],
)
def test_tasks_are_said_as_a_cook_would(task, count, said, doing):
    world = world_named("phone_orders")
    assert words(parse_task(task, world), world, count) == said
    assert doing in (None, ing_words(parse_task(task, world), world, count))


@pytest.mark.parametrize("name", ["cramped_room", "phone_orders", "soup_ring"])
def test_no_two_tasks_are_said_alike_and_none_shows_its_syntax(name):
    world = world_named(name)
    said = [words(task, world) for task in (*tasks_of(world), *errands_of(world))]
    assert len(set(said)) == len(said)
    assert not any(mark in "".join(said) for mark in "_+")
