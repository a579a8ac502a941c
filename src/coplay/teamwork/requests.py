"""A request that a seat has taken on: the work that it stands for, and the messages that close it."""

from dataclasses import dataclass
from typing import Literal

from coplay.teamwork.messages import Message
from coplay.worlds.tasks import ERRANDS, Task, covers, tasks_of
from coplay.worlds.world import World

WAIT_SECONDS = 3
"""How long a seat stands when it is asked to wait."""
MOST_TIMES = 20
Closing = Literal["done", "failed", "expired"]


@dataclass(eq=False)
class Request:
    """`source` is the request, the post or the advice itself, and `due` the tick in which it runs out."""

    world: World
    source: Message
    task: Task
    due: int

    def __post_init__(self) -> None:
        times = self.source.times
        self.left = min(max(times, 1), MOST_TIMES)
        """How often the task is still to be done."""
        self.is_errand = self.task.verb in ERRANDS
        self.insists = times > 0 and bool(self.task.thing) and not self.is_errand
        """Whether it is to be done even if no order needs it."""
        self.steps = (
            _steps(self.task, self.world) if times > 0 and not self.is_errand else _if_needed(self.task)
        )
        """The task, and the work that must come before it."""

    def includes(self, task: Task) -> bool:
        """Whether work at this task is work for the request."""
        return any(covers(step, task, self.world) for step in self.steps)

    def claim(self) -> Message:
        """The message that takes a post from the pool."""
        return Message("claim", task=str(self.task), about=self.source.id)

    def release(self, closing: Closing) -> Message:
        """The message that ends the claim on a post. Its `value` is 1 if the task was done."""
        return Message("release", task=self.source.task, about=self.source.id, value=int(closing == "done"))


def _if_needed(task: Task) -> tuple[Task, ...]:
    """A plate is for whichever order it suits by now, and one that is whole goes on to the window."""
    return (Task("plate"), Task("serve")) if task.verb in ("plate", "serve") else (task,)


def _steps(task: Task, world: World) -> tuple[Task, ...]:
    if task.thing and task.verb in ("plate", "serve"):
        whole = Task("make", task.thing)
        later = ("make", "serve") if task.verb == "plate" else ("make",)
        return tuple(t for t in tasks_of(world) if t.verb not in later and covers(whole, t, world))
    takes = world.kitchen.recipes[task.thing].takes if task.thing and task.verb != "make" else ()
    return (task, *(t for t in tasks_of(world) if t.verb == "prep" and t.thing in takes))
