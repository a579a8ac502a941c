"""What an agent has to say in this tick, as far as its `says` setting lets it, and its words for tasks."""

from collections.abc import Iterable
from typing import get_args

from coplay.agents.dialogue.settings import Says
from coplay.match.view import Note
from coplay.teamwork.messages import BEFORE_THE_GAME, Message, MessageKind
from coplay.worlds.tasks import Task

_LEVELS: tuple[Says, ...] = get_args(Says)
_IN_GENERAL = {
    "prep": "do the prep",
    "cook": "do the cooking",
    "plate": "do the plating",
    "serve": "do the serving",
    "douse": "put out the fire",
    "tidy": "tidy up",
    "make": "make dishes",
}


class Outbox:
    """Collects one tick's messages and notes. The dialogue's parts only write to it."""

    def __init__(self, says: Says) -> None:
        self._levels = _LEVELS[: _LEVELS.index(says) + 1]
        self._messages: list[Message] = []
        self._notes: list[Note] = []

    def say(self, message: Message, level: Says = "nothing") -> None:
        """Send a message, if the agent says as much as `level`. Its work may need one that always goes."""
        if level in self._levels:
            self._messages.append(message)

    def reply(self, to: Message, kind: MessageKind, text: str, task: Task | None = None) -> None:
        # A briefing may come from no seat, and a remembered comment has no id in this game.
        seat = None if to.kind in BEFORE_THE_GAME else to.sender
        about = to.id if to.id >= 0 else None
        self.say(Message(kind, text, task and str(task), seat, about), "replies")

    def refuse(self, to: Message, cause: str, task: Task | None = None) -> None:
        self.reply(to, "refuse", f"I will not {words(task) if task else 'do that'}: {cause}.", task)

    def note(self, kind: str, **fields: object) -> None:
        """Write something to the recording that no other seat sees."""
        self._notes.append({"kind": kind, **fields})

    def take(self) -> tuple[tuple[Message, ...], tuple[Note, ...]]:
        """All that has been said and noted since the last call."""
        if not self._messages and not self._notes:
            return (), ()
        taken = tuple(self._messages), tuple(self._notes)
        self._messages, self._notes = [], []
        return taken


def plain(name: str) -> str:
    return name.replace("_", " ")


def words(task: Task) -> str:
    """The task as it follows "I will"."""
    return plain(str(task)) if task.thing else _IN_GENERAL[task.verb]


def listed(tasks: Iterable[Task], joint: str = "and") -> str:
    *most, last = [words(task) for task in tasks] or ["do nothing"]
    return f"{', '.join(most)} {joint} {last}" if most else last
