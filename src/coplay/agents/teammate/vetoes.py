"""What an agent keeps off for now: a kind of work, one item, a station, or moving at all. Each wears off."""

from typing import NamedTuple

from coplay.agents.teammate.settings import ticks_in
from coplay.teamwork.messages import Message
from coplay.teamwork.rules import work_in
from coplay.worlds.places import cells_of
from coplay.worlds.state import PLATE, Pos
from coplay.worlds.tasks import ERRANDS, Task, tasks_of
from coplay.worlds.world import World

WAIT = Task("wait")


class _Veto(NamedTuple):
    source: Message
    until: int
    item: int | None


class Vetoes:
    """A veto's task is work, or `pass ITEM`, `stock FOOD`, `wait`, `leave ITEM` or `avoid at PLACE`."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._vetoes: dict[Task, _Veto] = {}

    def __bool__(self) -> bool:
        return bool(self._vetoes)

    def __contains__(self, task: Task) -> bool:
        return task in self._vetoes

    def add(self, source: Message, task: Task, lasts: str | None, now: int, item: int | None = None) -> None:
        """`lasts` is a time such as `10s`, or None for the whole game. `item` is the id of one to leave."""
        until = self._world.ticks if lasts is None else now + max(1, ticks_in(lasts, self._world.tick_ms))
        older = self._vetoes.get(task)
        self._vetoes[task] = _Veto(source, max(until, older.until if older else 0), item)

    def drop(self, task: Task) -> None:
        self._vetoes.pop(task, None)

    def wear_off(self, now: int) -> None:
        self._vetoes = {task: veto for task, veto in self._vetoes.items() if veto.until > now}

    def pardon(self, asked_for: Task, by: Message) -> None:
        """End the vetoes that stand in the way of what a later message asks for."""
        world = self._world
        for task, veto in list(self._vetoes.items()):
            if veto.source.tick > by.tick or (veto.source.id == by.id and by.kind != "replace"):
                continue
            if task.verb == "avoid":
                in_the_way = asked_for.place == task.place or asked_for == Task("make")
            else:
                in_the_way = task in (WAIT, asked_for) or bool(_work(task, world) & _work(asked_for, world))
            if in_the_way:
                del self._vetoes[task]

    @property
    def sources(self) -> dict[Task, Message]:
        return {task: veto.source for task, veto in self._vetoes.items()}

    @property
    def work(self) -> tuple[Task, ...]:
        return tuple(work for task in self._vetoes for work in work_behind(task, self._world))

    @property
    def stations(self) -> frozenset[Pos]:
        places = (task.place for task in self._vetoes if task.verb == "avoid")
        return frozenset(pos for place in places for pos in cells_of(place, self._world))

    @property
    def items(self) -> frozenset[int]:
        return frozenset(veto.item for veto in self._vetoes.values() if veto.item is not None)


def work_behind(task: Task, world: World) -> list[Task]:
    """The work that a veto on a task stops. Onions are handed over for the soup that takes them."""
    if task.verb not in ERRANDS:
        return [task]
    if task.verb not in ("pass", "stock") or not task.thing:
        return []
    if task.thing.startswith(PLATE) or task.thing in world.kitchen.dishes:
        return [Task("plate")]
    making = [each for each in tasks_of(world) if each.verb in ("prep", "cook")]
    makes_it = [each for each in making if each.thing == task.thing]
    return makes_it or [each for each in making if task.thing in world.kitchen.recipes[each.thing].takes]


def _work(task: Task, world: World) -> frozenset[Task]:
    return frozenset().union(*(work_in(each, world) for each in work_behind(task, world)))


def has_alternatives(place: str, world: World) -> bool:
    """Whether stations of the same name are left to a chef who keeps off this place."""
    cells = cells_of(place, world)
    return len(cells_of(world.stations[cells[0]].name, world)) > len(cells)
