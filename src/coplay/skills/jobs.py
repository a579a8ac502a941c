"""What a chef is set to do: a short run of stations, each to be used once."""

from functools import lru_cache, partial
from typing import NamedTuple

from coplay.worlds.state import Item, Mix, Pos
from coplay.worlds.stations import Station, use
from coplay.worlds.tasks import Task

TIDY, DOUSE = Task("tidy"), Task("douse")

Load = tuple[str, ...]
"""An item without its identity: its name, then what is on it. Empty hands are ()."""


def load_of(item: Item | None) -> Load:
    return (item.name,) + item.mix if item else ()  # noqa: RUF005 (quicker)


@lru_cache(maxsize=1024)
def item_of(load: Load, /) -> Item:
    return Item(0, load[0], tuple(Item(0, part) for part in load[1:]), load[1:])


@lru_cache(maxsize=4096)
def _has_effect(station: Station, load: Load, name: str | None, mix: Mix, fire: bool, /) -> bool:
    there = None if name is None else item_of((name, *mix))._replace(fire=int(fire))
    return use(station, item_of(load) if load else None, there, 0, 0) is not None


def is_usable(station: Station, load: Load, there: Item | None) -> bool:
    """Whether using a station with this load does something, now or once its food has cooked."""
    if there is None:
        return _has_effect(station, load, None, (), False)
    return _has_effect(station, load, there.name, there.mix, there.fire > 0)


class Need(NamedTuple):
    """Somebody should use one of `targets` with `load` in hand. With no targets, any free counter will do."""

    task: Task
    load: Load
    targets: tuple[Pos, ...]
    rank: float
    """The place of its goal in the queue. Lower is more pressing."""
    ready: int = 0
    """The first tick in which the target can be used."""
    work: int = 1
    """Interactions at the target."""
    then: tuple[tuple[Pos, ...], ...] = ()
    """Where the same chef goes on to, with what it then holds."""
    source: Pos | None = None
    """Set if the load must come from this very station."""
    waits: bool = False
    """The target is a cooker that must first be emptied."""


class Stop(NamedTuple):
    station: Pos
    work: int = 1
    """Interactions there. With 0, the chef only comes to face the station."""


class Job(NamedTuple):
    """A piece of a task that one chef does in one go."""

    task: Task
    station: Pos
    """The next station to use."""
    load: Load = ()
    """What the chef has in hand for that. With anything else in hand, the job is spent."""
    stops: tuple[Stop, ...] = ()
    """That station and those after it."""
    need: Need | None = None
    """What the job is for. None if it only frees the hands, or is a step of an errand."""
    hands_over: bool = False
    """Its last stop is a counter from which another chef goes on."""

    def dated(self, tick: int) -> "Job":
        """With the need's `ready` as a tick of the game, for a job that was assigned in this tick."""
        need = self.need
        return self._replace(need=need._replace(ready=need.ready + tick)) if need and need.ready else self

    def after(self, load: Load) -> "Job | None":
        """What is left once the chef has used the station, and so holds `load`."""
        (station, work), *others = self.stops
        rest = (Stop(station, work - 1), *others) if work > 1 and not load else tuple(others)
        return _job((self.task, rest[0].station, load, rest, self.need, self.hands_over)) if rest else None


_job = partial(tuple.__new__, Job)
