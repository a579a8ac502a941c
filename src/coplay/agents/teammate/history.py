"""Which task an agent was at in each tick, for feedback that comes after the fact."""

from bisect import bisect_right
from collections import Counter

from coplay.agents.teammate.preferences import kind_of_work
from coplay.worlds.tasks import ROLE_OF, Task


class History:
    def __init__(self) -> None:
        self.task: Task | None = None
        """What the agent is at now."""
        self._ticks: list[int] = []
        self._tasks: list[Task | None] = []

    def turn_to(self, task: Task | None, now: int) -> None:
        self.task = task
        self._ticks.append(now)
        self._tasks.append(task)

    def task_at(self, tick: int) -> Task | None:
        """Its task in this tick, or if it had none the one before."""
        earlier = reversed(range(bisect_right(self._ticks, tick)))
        return next((task for index in earlier if (task := self._tasks[index])), None)

    def shares(self, now: int) -> dict[str, float]:
        """For each kind of work, its share of the time that the agent has worked."""
        spent: Counter[str] = Counter()
        for task, begun, ended in zip(self._tasks, self._ticks, [*self._ticks[1:], now], strict=False):
            if task and task.verb in ROLE_OF and ended > begun:
                spent[str(kind_of_work(task))] += ended - begun
        return {task: round(ticks / spent.total(), 2) for task, ticks in spent.most_common()}
