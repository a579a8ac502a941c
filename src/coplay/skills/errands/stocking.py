"""Keeps one of each chopped food at hand, from which a partner who sees an order takes what it needs."""

from coplay.skills.errands.running import ErrandRun
from coplay.skills.steering import Errand, Steering
from coplay.teamwork.rules import breaks
from coplay.worlds.state import State
from coplay.worlds.tasks import Task, covers, tasks_of
from coplay.worlds.world import World


class Stocking:
    """Gives a chef its next `stock` errand."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._tasks = sorted(task for task in tasks_of(world) if task.verb == "prep")
        """The one that was taken up longest ago comes first."""
        self.last: Errand | None = None

    def errand(self, steering: Steering, state: State, run: ErrandRun | None) -> Errand | None:
        """None while the chef knows of an order, is asked for other work, or lacks no food."""
        if state.orders or steering.heard or steering.first or steering.leanings or steering.only is not None:
            return None
        if run and run.errand is self.last and run.state.status == "under way":
            return run.errand
        items = [*state.items.values(), *(chef.holds for chef in state.chefs if chef.holds)]
        there = {name for item in items for name in (item.name, *item.mix)}
        for task in self._tasks:
            wanted = any(covers(pattern, task, self._world) for pattern in steering.stock)
            if wanted and task.thing not in there and not breaks(steering.forbid, task, self._world):
                self._tasks.remove(task)
                self._tasks.append(task)
                self.last = Errand(Task("stock", task.thing), number=state.tick)
                return self.last
        return None
