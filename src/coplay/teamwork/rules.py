"""Which work a rule or a veto rules out, for agents, proxies, keyboards and measures alike."""

from collections.abc import Iterable
from functools import lru_cache

from coplay.worlds.state import PLATE
from coplay.worlds.tasks import ERRANDS, Task, covers, tasks_of
from coplay.worlds.world import World


@lru_cache(maxsize=1024)
def work_in(pattern: Task, world: World, /) -> frozenset[Task]:
    """The single pieces of work that a task stands for: `plate` is the plating of each dish."""
    return frozenset(task for task in tasks_of(world) if task.verb != "make" and covers(pattern, task, world))


def is_within(pattern: Task, others: Iterable[Task], world: World) -> bool:
    """Whether `others` between them take in all the work that `pattern` stands for."""
    work = work_in(pattern, world)
    return bool(work) and work <= frozenset().union(*(work_in(other, world) for other in others))


def breaks(rules: Iterable[Task], done: Task, world: World) -> bool:
    """Whether a use of a station, as `task_events.task_of` names it, breaks one of these rules."""
    return any(covers(rule, done, world) for rule in rules)


def without(rules: Iterable[Task], excepted: Iterable[Task], world: World) -> tuple[Task, ...]:
    """These rules, less some work. What else a wider rule forbids stays forbidden."""
    free = frozenset().union(*(work_in(each, world) for each in excepted))
    parts = (sorted(work - free) if (work := work_in(rule, world)) & free else [rule] for rule in rules)
    return tuple(task for each in parts for task in each)


def work_behind(task: Task, world: World) -> list[Task]:
    """The work that a task stands for. Onions are handed over for the soup that takes them."""
    if task.verb not in ERRANDS:
        return [task]
    if task.verb not in ("pass", "stock") or not task.thing:
        return []
    if task.thing.startswith(PLATE) or task.thing in world.kitchen.dishes:
        return [Task("plate")]
    making = [each for each in tasks_of(world) if each.verb in ("prep", "cook")]
    makes_it = [each for each in making if each.thing == task.thing]
    return makes_it or [each for each in making if task.thing in world.kitchen.recipes[each.thing].takes]


def share_work(task: Task, other: Task, world: World) -> bool:
    """Whether some piece of work is behind both tasks."""
    pairs = ((a, b) for a in work_behind(task, world) for b in work_behind(other, world))
    return any(work_in(a, world) & work_in(b, world) for a, b in pairs)
