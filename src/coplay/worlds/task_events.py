"""From what happened at a station to the task that it was part of."""

from collections.abc import Iterable

from coplay.worlds.places import cells_of
from coplay.worlds.state import BURNT, Event, Mix
from coplay.worlds.tasks import Task, covers
from coplay.worlds.world import World


def task_of(event: Event, world: World) -> Task | None:
    """The task that an event is clearly part of, with no thing if several fit.

    Fetching an item, or moving it between counters, could be for anything, and gives None.
    """
    item = event.item
    if item is None:
        return None
    match event.kind:
        case "loaded" if event.into and event.pos:
            makes = world.stations[event.pos].makes
            return Task("cook", _only(makes[mix].food for mix in makes if _within(event.into.mix, mix)))
        case "loaded" | "worked" if event.pos:
            return Task("prep", world.stations[event.pos].makes[(item.name,)].food)
        case "made":
            return Task("prep", item.name)
        case "started":
            return Task("cook", item.name)
        case "plated" if event.into and item.name != BURNT:
            dishes = world.dish_of
            return Task("plate", _only(dishes[mix] for mix in dishes if _within(event.into.mix, mix)))
        case "served" | "wrong":
            return Task("serve", world.dish_of[item.mix]) if item.mix in world.dish_of else Task("tidy")
        case "doused":
            return Task("douse")
        case "plated" | "binned":
            return Task("tidy")
    return None


def finishes(event: Event, pattern: Task, world: World) -> bool:
    """Whether the event is the last step of a task that the pattern names. `make` ends at the window."""
    if pattern.place and pattern.verb != "plate" and event.pos not in cells_of(pattern.place, world):
        return False
    if event.kind == "plated" and event.into and event.into.mix in world.dish_of:
        done: Task | None = Task("plate", world.dish_of[event.into.mix])
    elif event.kind in ("made", "started", "served", "binned") or (
        event.kind == "doused" and event.item and not event.item.fire
    ):
        done = task_of(event, world)
    else:
        return False
    return (
        done is not None and covers(pattern, done, world) and (pattern.verb != "make" or done.verb == "serve")
    )


def _within(part: Mix, whole: Mix) -> bool:
    return all(part.count(food) <= whole.count(food) for food in part)


def _only(names: Iterable[str]) -> str:
    found = set(names)
    return found.pop() if len(found) == 1 else ""
