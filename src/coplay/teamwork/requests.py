"""A request that a seat has taken on: the work that it stands for, and the messages that close it."""

from typing import Literal, NamedTuple

from coplay.teamwork.messages import Message
from coplay.worlds.state import Pos
from coplay.worlds.tasks import ERRANDS, Task, covers, tasks_of
from coplay.worlds.world import World

WAIT_SECONDS = 3
"""How long a seat stands when it is asked to wait."""
MOST_TIMES = 20
Closing = Literal["done", "failed", "expired"]


class Request(NamedTuple):
    """A task that a seat has promised. `request_of` makes one."""

    source: Message
    """The request, the routine, the post or the advice itself."""
    task: Task
    steps: tuple[Task, ...]
    """The task, and the work that must come before it."""
    left: int
    """How often the task is still to be done."""
    due: int
    """The tick in which it runs out."""
    run: int
    """Each doing of a task has a number of its own."""
    outranks: tuple[Task, ...] = ()
    """The work that is done for it in spite of its asker's own rules."""
    left_at: Pos | None = None
    """Of an errand that is a routine: where its last item lies, until that is taken."""

    @property
    def is_routine(self) -> bool:
        """Whether it is an errand to be done again and again."""
        return self.source.kind == "routine"

    @property
    def insists(self) -> bool:
        """Whether it is work to be done even if no order needs it."""
        return self.source.times > 0 and bool(self.task.thing) and self.task.verb not in ERRANDS

    def includes(self, task: Task, world: World) -> bool:
        """Whether work at this task is work for the request."""
        return any(covers(step, task, world) for step in self.steps)

    def claim(self) -> Message:
        """The message that takes a post from the pool."""
        return Message("claim", task=str(self.task), about=self.source.id)

    def release(self, closing: Closing) -> Message:
        """The message that ends the claim on a post. Its `value` is 1 if the task was done."""
        return Message("release", task=self.source.task, about=self.source.id, value=int(closing == "done"))


def request_of(source: Message, task: Task, due: int, run: int, world: World) -> Request:
    """The request that a message makes."""
    times = 1 if source.kind == "routine" else source.times
    steps = _steps(task, world) if times and task.verb not in ERRANDS else _if_needed(task)
    return Request(source, task, steps, min(max(times, 1), MOST_TIMES), due, run)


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
