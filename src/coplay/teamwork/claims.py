"""The work that other seats have said is theirs: in words, by an announcement or in the pool."""

from collections.abc import Iterable, Sequence

from coplay.teamwork.messages import Message
from coplay.worlds.state import Event
from coplay.worlds.task_events import task_of
from coplay.worlds.tasks import Task, covers, find_task
from coplay.worlds.world import World


class Claims:
    """The claims that one seat has heard."""

    def __init__(self, world: World, seat: int) -> None:
        self._world, self._seat = world, seat
        self._until: dict[tuple[int, Task], int] = {}
        self._spoken: dict[tuple[int, Task], tuple[Message, int]] = {}

    def __bool__(self) -> bool:
        return bool(self._until)

    @property
    def spoken(self) -> dict[Task, Message]:
        """The claims that were made in words, each with its message."""
        return {key[1]: source for key, (source, _) in self._spoken.items() if key in self._until}

    def add(self, source: Message, task: Task, now: int, lasts: int) -> None:
        """The sender says that this task is its own. That holds until it has left it for `lasts` ticks."""
        self._until[source.sender, task] = now + lasts
        self._spoken[source.sender, task] = source, lasts

    def announce(self, sender: int, task: Task, until: int) -> None:
        """The sender has turned to this task, and so has given up its other claims."""
        self._until = {key: end for key, end in self._until.items() if key[0] != sender}
        self._spoken = {key: each for key, each in self._spoken.items() if key[0] != sender}
        self._until[sender, task] = until

    def drop(self, task: Task) -> None:
        """End every claim on exactly this task."""
        self._until = {key: end for key, end in self._until.items() if key[1] != task}

    def follow(self, events: Iterable[Event], now: int) -> None:
        """Renew the spoken claims at which their makers are seen to work."""
        for event in events if self._spoken else ():
            done = task_of(event, self._world)
            for (sender, task), (_, lasts) in self._spoken.items():
                at_it = done and (covers(task, done, self._world) or done == Task(task.verb))
                if at_it and sender == event.chef and (sender, task) in self._until:
                    self._until[sender, task] = now + lasts

    def standing(self, now: int, pool: Sequence[Message]) -> tuple[tuple[int, Task], ...]:
        """Each claim in force, as its seat and its task. Those in the pool come last."""
        if not self._until and not pool:
            return ()
        self._until = {key: end for key, end in self._until.items() if end > now}
        pooled = (each for each in pool if each.kind == "claim" and each.sender != self._seat)
        return (
            *self._until,
            *((each.sender, task) for each in pooled if (task := find_task(each.task, self._world))),
        )
