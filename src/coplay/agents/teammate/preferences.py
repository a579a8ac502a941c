"""What an agent leans toward and away from, learned from thumbs and from routines that it is shown."""

from coplay.agents.teammate.outbox import Outbox, listed
from coplay.teamwork.messages import Message
from coplay.worlds.state import Event
from coplay.worlds.task_events import task_of
from coplay.worlds.tasks import ROLE_OF, Task
from coplay.worlds.world import World

STRONGEST = 3


def kind_of_work(task: Task) -> Task:
    """What feedback on a task extends to: plating one dish is like plating any, but foods differ."""
    return Task(task.verb) if task.verb in ("plate", "serve") else task


def clamped(leaning: int) -> int:
    return max(-STRONGEST, min(STRONGEST, leaning))


class Preferences:
    def __init__(self, world: World, out: Outbox) -> None:
        self._world, self._out = world, out
        self.leanings: dict[Task, int] = {}
        self.routine: dict[Task, Message] = {}
        """Work that is the agent's own from now on, each with the message that showed or told it so."""
        self.teacher: int | None = None
        self._shown: dict[Task, None] = {}

    def lean(self, task: Task, steps: int) -> None:
        work = kind_of_work(task)
        self.leanings[work] = clamped(self.leanings.get(work, 0) + steps)

    def take_on(self, task: Task, source: Message) -> None:
        self.routine[task] = source

    def give_up(self, task: Task) -> None:
        self.routine.pop(task, None)

    def watch(self, message: Message) -> None:
        """Begin or end a demonstration. One in which nothing is shown clears the routine."""
        if message.begins:
            self.teacher, self._shown = message.sender, {}
            self._out.reply(message, "answer", "watching")
        elif self.teacher is not None:
            self.teacher, self.routine = None, dict.fromkeys(self._shown, message)
            line = "learned" if self.routine else "learned_nothing"
            self._out.reply(message, "answer", line, options=listed(self.routine, self._world))

    def see(self, events: tuple[Event, ...]) -> None:
        for event in events:
            task = task_of(event, self._world) if event.chef == self.teacher else None
            if task and task.verb in ROLE_OF:
                self._shown[kind_of_work(task)] = None
