"""The work that other seats have said is theirs: in words, by an announcement or in the pool."""

from collections.abc import Sequence

from coplay.teamwork.messages import Message
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World


class Claims:
    """The claims that one seat has heard."""

    def __init__(self, world: World, seat: int) -> None:
        self._world, self._seat = world, seat
        self._until: dict[tuple[int, Task], int] = {}

    def add(self, sender: int, task: Task, until: int) -> None:
        """The sender has this task until this tick, beside any others that it has claimed."""
        self._until[sender, task] = until

    def announce(self, sender: int, task: Task, until: int) -> None:
        """The sender has turned to this task, and so has given up its other claims."""
        self._until = {key: end for key, end in self._until.items() if key[0] != sender}
        self.add(sender, task, until)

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
