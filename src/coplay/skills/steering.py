"""All the ways in which a plan, a partner's words or a persona can steer a chef's choice of task."""

from typing import NamedTuple

from coplay.worlds.state import Order, Pos
from coplay.worlds.tasks import Role, Task


class Partner(NamedTuple):
    """What is believed of another chef over the longer run."""

    chef: int
    roles: tuple[Role, ...] | None = None
    """The only kinds of work that it can be counted on for. None is all, and empty is none."""
    pace: float = 1.0
    """Its speed, where 1 is a chef who never pauses."""
    claims: tuple[Task, ...] = ()
    """Work that it has said it is doing. The chef keeps off it, unless food would burn."""


class Errand(NamedTuple):
    """A `pass`, `drop`, `move`, `go`, `rescue` or `stock` task, to be done once."""

    task: Task
    asker: int | None = None
    """The index of the chef who asked for it."""
    number: int = 0
    """An errand with another number is a new one, even if its task is the same."""


class Steering(NamedTuple):
    """What is asked of a fast mind. The default asks nothing.

    The tasks are patterns, as `worlds.tasks.covers` matches them. A forbidden task with a place is forbidden
    only there. A task with a place in `only`, `first` or a liking is done there and at no other such station.
    """

    forbid: tuple[Task, ...] = ()
    """Never do these. It outranks everything else."""
    only: tuple[Task, ...] | None = None
    """Do nothing but these, apart from making way and freeing the hands."""
    first: tuple[Task, ...] = ()
    """Do these before anything else that is possible now, even with no order for them."""
    if_ordered: tuple[Task, ...] = ()
    """Those of `first` that are done only where an order calls for them."""
    stock: tuple[Task, ...] = ()
    """While it knows of no order, keep at hand one of each food that these `prep` tasks make."""
    roles: tuple[Role, ...] | None = None
    """Prefer these kinds of work, and do the rest only if nobody else will."""
    dishes: tuple[str, ...] = ()
    """Fill the orders for these dishes first."""
    heard: tuple[Order, ...] = ()
    """Orders that the chef cannot see, and has been told of or has inferred."""
    partners: tuple[Partner, ...] = ()
    selfish: float = 0.0
    """From 0, the team's score, to 1, the chef's own."""
    leanings: tuple[tuple[Task, float], ...] = ()
    """Ticks added to what a task costs this chef, for each pattern that covers it. Below 0 is a liking."""
    errand: Errand | None = None
    """It comes before all other work, until `FastMind.errand_state` says that it has ended."""
    off_limits: frozenset[Pos] = frozenset()
    """Stations that the chef must not use."""
    reserved: frozenset[int] = frozenset()
    """The ids of items that it must leave alone. If it holds one, it puts it down."""
    away: frozenset[int] = frozenset()
    """The indexes of chefs from whom it expects no work."""
    stages: bool = True
    """Whether it may leave ingredients on an island that it could walk round, to pick them up later."""


UNSTEERED = Steering()
