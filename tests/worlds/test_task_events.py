import pytest
from teammates import play

from coplay.worlds.task_events import finishes, task_of
from coplay.worlds.tasks import Task, tasks_of


@pytest.mark.parametrize(("world", "ticks"), [("burger_ring", 150), ("soup_ring", 350), ("cramped_room", 80)])
def test_a_dish_is_made_once_for_each_delivery_and_only_at_the_window(world, ticks):
    game = play("fast", "fast", world=world, ticks=ticks)
    events = [event for frame in game.frames for event in frame.events]
    made = [event for event in events if finishes(event, Task("make"), game.world)]
    assert made and made == [event for event in events if event.kind == "served"]
    assert sum(finishes(event, Task("plate"), game.world) for event in events) >= len(made)
    for event in events:
        task = task_of(event, game.world)
        assert task is None or not task.thing or task in tasks_of(game.world)
        assert task is None or event.kind not in ("fetched", "put", "took", "blocked")


def test_an_onion_in_a_pot_names_its_soup_only_once_no_other_fits():
    assert play("fast", world="cramped_room", ticks=40).deeds(0)[:3] == ["cook", "cook", "cook onion_soup"]
