from itertools import pairwise

import pytest
from cooking import item, kitchen, play, staged, still

from coplay.skills.navigation.floor import floor_of
from coplay.skills.scheduling.reach import reach_of
from coplay.skills.scheduling.rounds import rounds_of
from coplay.skills.steering import Steering
from coplay.worlds.places import place_of
from coplay.worlds.tasks import Task

RING = kitchen("burger_ring", chefs=1)
SALADS = [("lettuce_burger", due) for due in (300, 350, 400, 450)]


def rounds(world):
    return rounds_of(reach_of(floor_of(world, ()), [world.start().chefs[0].pos]))


def test_there_are_rounds_only_if_every_dish_has_a_part_from_a_dispenser_and_few_steps():
    assert set(rounds(RING)) == set(RING.kitchen.dishes)
    assert rounds(kitchen("cramped_room")) == rounds(kitchen("banquet")) == {}


def test_a_lone_chef_makes_one_dish_after_another_by_its_round():
    played = play(RING, 170, state=staged(RING, orders=SALADS))
    assert [later - earlier for earlier, later in pairwise(played.ticks_of("served"))] == [40] * 3
    assert played.names("fetched")[:12] == ["plate", "bread", "lettuce"] * 4


def test_a_chef_beside_one_who_stands_still_works_by_its_round_too():
    world = kitchen("burger_ring")
    state = staged(world, orders=SALADS, at={1: (6, 1)})
    served = play(world, 200, state=state, scripts={1: still}).ticks_of("served")
    assert served[3] - served[2] == 40


@pytest.mark.parametrize("why", ["taken", "off limits", "forbidden"])
def test_it_uses_another_counter_if_that_of_its_round_is_not_to_be_had(why):
    shelf = rounds(RING)["lettuce_burger"].shelf
    state = staged(RING, orders=SALADS, items={shelf: item("beef")} if why == "taken" else {})
    steering = {
        "taken": Steering(),
        "off limits": Steering(off_limits=frozenset([shelf])),
        "forbidden": Steering(forbid=(Task("plate", place=place_of(shelf, RING)),)),
    }
    played = play(RING, 170, state=state, steering={0: steering[why]})
    assert len(played.dishes()) >= 3
    assert shelf not in [event.pos for _, event in played.events]


@pytest.mark.parametrize("seed", range(4))
def test_it_never_takes_up_an_empty_plate_that_it_has_set_out_only_to_put_it_down(seed):
    moves = [(e.kind, e.item.name, e.item.mix) for _, e in play(RING, seed=seed).events if e.chef == 0]
    assert (("took", "plate", ()), ("put", "plate", ())) not in pairwise(moves)
