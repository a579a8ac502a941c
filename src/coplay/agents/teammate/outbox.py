"""What an agent has to say in this tick, as far as `says` lets it. Its words are in lines.toml."""

import tomllib
from collections import deque
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from random import Random
from typing import get_args

from coplay.agents.teammate.settings import Says, ticks_in
from coplay.files.frozen import FrozenDict
from coplay.language.wording import ANY, ing_words, words
from coplay.match.view import Note
from coplay.teamwork.messages import BEFORE_THE_GAME, Message, MessageKind
from coplay.worlds.rng import derive
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

UNPROMPTED_A_MINUTE = 6
KEPT_FOR_WARNINGS = 1
_IN_GENERAL = ("will_keep_doing", "rule_taken", "rule_lifted", "vetoed")
"""The lines that are about a kind of thing, and not about one."""
_LEVELS: tuple[Says, ...] = get_args(Says)


class Outbox:
    """Collects one tick's messages and notes. The dialogue's parts only write to it."""

    def __init__(self, says: Says, world: World, seed: int) -> None:
        self._levels, self._world = _LEVELS[: _LEVELS.index(says) + 1], world
        self._rng = Random(derive(seed, "wording"))
        self._last: dict[str, str] = {}
        self._unprompted: deque[int] = deque(maxlen=UNPROMPTED_A_MINUTE)
        self._messages: list[Message] = []
        self._notes: list[Note] = []

    def line(self, name: str, task: Task | None = None, times: int = 1, /, **fields: object) -> str:
        """One wording of the line of this name, about this task."""
        wordings = _lines()[name]
        wording = self._rng.choice([each for each in wordings if each != self._last.get(name)] or wordings)
        self._last[name] = wording
        times = ANY if name in _IN_GENERAL else max(times, 1)
        do = words(task, self._world, times) if task else "do that"
        doing = ing_words(task, self._world, times) if task else "doing that"
        return wording.format_map({"do": do, "doing": doing, **fields})

    def allows(self, level: Says) -> bool:
        """Whether the agent says as much as this."""
        return level in self._levels

    def say(self, message: Message, level: Says = "nothing") -> None:
        """Send a message, if the agent says as much as `level`. Its work may need one that always goes."""
        if self.allows(level):
            self._messages.append(message)

    def volunteer(self, message: Message, now: int, urgent: bool = False) -> bool:
        """Say something unasked, unless it has said enough in the last minute. Returns whether it did."""
        recent = sum(now - tick < ticks_in("60s", self._world.tick_ms) for tick in self._unprompted)
        if not self.allows("reports") or recent >= UNPROMPTED_A_MINUTE - KEPT_FOR_WARNINGS * (not urgent):
            return False
        self._unprompted.append(now)
        self._messages.append(message)
        return True

    def reply(
        self, to: Message, kind: MessageKind, line: str, task: Task | None = None, **fields: object
    ) -> None:
        """Reply with the line of this name."""
        self.reply_with(to, kind, self.line(line, task, 1, **fields), task)

    def reply_with(self, to: Message, kind: MessageKind, text: str, task: Task | None = None) -> None:
        # A briefing may come from no seat, and a remembered comment has no id in this game.
        seat = None if to.kind in BEFORE_THE_GAME else to.sender
        about = to.id if to.id >= 0 else None
        self.say(Message(kind, text, task and str(task), seat, about), "replies")

    def refuse(self, to: Message, cause: str, task: Task | None = None) -> None:
        self.reply(to, "refuse", "will_not", task, cause=cause)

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


def joined(phrases: Iterable[str], joint: str = "and") -> str:
    """Such as "bread, beef and lettuce"."""
    *most, last = list(dict.fromkeys(phrases)) or ["nothing"]
    return f"{', '.join(most)} {joint} {last}" if most else last


def listed(tasks: Iterable[Task], world: World, joint: str = "and") -> str:
    """Tasks as they follow "I will"."""
    return joined([words(task, world) for task in tasks] or ["do nothing"], joint)


@cache
def _lines() -> Mapping[str, tuple[str, ...]]:
    table = tomllib.loads(files(__package__).joinpath("lines.toml").read_text("utf-8"))
    return FrozenDict((name, tuple(wordings)) for name, wordings in table.items())
