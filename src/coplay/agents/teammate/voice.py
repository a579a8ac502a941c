"""A teammate's replies as data, and the voice that puts them into words from lines.toml."""

import tomllib
from collections import deque
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from random import Random
from typing import NamedTuple, cast, get_args

from coplay.agents.teammate.settings import Says, ticks_in
from coplay.files.frozen import FrozenDict
from coplay.language.wording import ANY, ing_words, words
from coplay.teamwork.messages import Message, MessageKind
from coplay.worlds.rng import derive
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World

UNPROMPTED_A_MINUTE = 6
REMARKS_A_MINUTE = 5
"""The rest of what it may say unprompted is kept for warnings."""
_IN_GENERAL = ("will_keep_doing", "will_do_for_now", "rule_taken", "rule_lifted", "vetoed")
"""The lines that are about a kind of thing, and not about one."""


class Draft(NamedTuple):
    """A message that is yet to be worded. With no line, its own text stands."""

    message: Message
    line: str = ""
    fields: Mapping[str, object] = FrozenDict()
    level: Says = "nothing"
    """It is sent only if the agent says this much. By default the team's work needs it, and it always is."""


def reply_to(
    to: Message, line: str, task: Task | None = None, kind: MessageKind = "answer", **fields: object
) -> Draft:
    # A remembered comment has no sender and no id in this game.
    seat, about = (None if each < 0 else each for each in (to.sender, to.id))
    return Draft(Message(kind, "", task and str(task), seat, about), line, fields, "replies")


class Voice:
    """Collects one tick's messages, as far as `says` lets them through."""

    def __init__(self, says: Says, world: World, seed: int) -> None:
        self._levels, self._world = get_args(Says)[: get_args(Says).index(says) + 1], world
        self._rng = Random(derive(seed, "wording"))
        self._last: dict[str, str] = {}
        self._unprompted: deque[int] = deque(maxlen=UNPROMPTED_A_MINUTE)
        self.said: tuple[Message, ...] = ()

    def say(self, reply: Draft) -> None:
        message, line, fields, level = reply
        if level in self._levels:
            text = self._worded(line, message.task, fields) if line else message.text
            self.said += (message._replace(text=text),)

    def volunteer(self, reply: Draft, now: int, warns: bool = False) -> bool:
        """Say something unasked, unless it has said enough in the last minute. Returns whether it did."""
        recent = sum(now - tick < ticks_in("60s", self._world.tick_ms) for tick in self._unprompted)
        if "reports" not in self._levels or recent >= (UNPROMPTED_A_MINUTE if warns else REMARKS_A_MINUTE):
            return False
        self._unprompted.append(now)
        self.say(reply)
        return True

    def _worded(self, line: str, named: str | None, fields: Mapping[str, object]) -> str:
        wordings, world = _lines()[line], self._world
        fresh = [each for each in wordings if each != self._last.get(line)]
        self._last[line] = self._rng.choice(fresh or wordings)
        task = find_task(named, world)
        times = ANY if line in _IN_GENERAL else cast(int, fields.get("times", 1))
        do = words(task, world, times) if task else "do that"
        doing = ing_words(task, world, times) if task else "doing that"
        return self._last[line].format_map({"do": do, "doing": doing, **fields})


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
