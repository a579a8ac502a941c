import pickle
from collections.abc import Mapping

import pytest

import coplay


def parts(thing):
    """The thing and all that can be reached from it."""
    yield thing
    if isinstance(thing, str | int | float | None):
        return
    if isinstance(thing, Mapping):
        inside = [*thing, *thing.values()]
    elif isinstance(thing, tuple | list | set | frozenset):
        inside = thing
    else:
        inside = [getattr(thing, name) for name in getattr(thing, "__dict__", None) or thing.__slots__]
    for each in inside:
        yield from parts(each)


@pytest.mark.parametrize("name", ["cramped_room", "phone_orders"])
@pytest.mark.parametrize("copy", [lambda world: world, lambda world: pickle.loads(pickle.dumps(world))])
def test_nothing_that_a_world_holds_can_be_changed(name, copy):
    for part in parts(copy(coplay.load_world(name).changed(ticks=50))):
        assert not isinstance(part, list | set)
        if isinstance(part, Mapping):
            with pytest.raises(TypeError):
                part["new"] = 1
        elif not isinstance(part, str | int | float | tuple | frozenset | None):
            with pytest.raises((AttributeError, ValueError)):
                setattr(part, next(iter(getattr(part, "__dict__", None) or part.__slots__)), None)


def test_a_player_that_edits_its_world_fails_and_leaves_it_whole():
    class Vandal:
        def start(self, world, seat, seed):
            world.stations.clear()

        def act(self, view):
            return coplay.Action.STAY

    world = coplay.load_world("cramped_room")
    with pytest.raises(coplay.Failure, match="cannot be changed"):
        coplay.run(world, [Vandal(), "fast"], ticks=5)
    assert world.stations.keys() == coplay.load_world("cramped_room").stations.keys()
