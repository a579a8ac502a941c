"""The memory file: what an agent carries from one game to the next, in TOML that a person can edit."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

import tomli_w
from pydantic import AfterValidator, Field

from coplay.agents.teammate.agreed import STRONGEST, clamped
from coplay.errors import BadInput
from coplay.files.saving import save
from coplay.files.settings import Folded, Settings, fold, read_toml, suggest, validate
from coplay.match.recording import open_recording
from coplay.teamwork.messages import MAX_TEXT
from coplay.worlds.tasks import VERBS

FORMAT = 1
MOST_LINES = 20
"""Of guidelines and of comments. The oldest give way."""

_PREFACE = """\
# What a coplay agent remembers. Edit it freely: the agent reads it as each game starts.
# rules: tasks that it never does.  routine: tasks that it takes as its own.
# guidelines: notes for its slow mind.  comments: words that its slow mind has yet to read.
# leanings: from -3, leaves it to others, to 3, seeks it out.  last_round: how it spent its last game.
"""


def _task_text(text: str) -> str:
    """A task of any kitchen, since one memory may serve several."""
    work, at, place = text.strip().lower().partition(" at ")
    verb, _, thing = work.partition(" ")
    if verb not in VERBS:
        raise ValueError(f"{text!r} is not a task: it must begin with a verb. {suggest(verb, VERBS)}")
    return f"{verb} {fold(thing)}".strip() + at + place


TaskText = Annotated[str, Field(max_length=80), AfterValidator(_task_text)]
Text = Annotated[str, Field(max_length=MAX_TEXT)]
T = TypeVar("T")


class Comment(Settings):
    text: Text
    task: TaskText | None = None
    """What the agent was doing at the moment that the comment is about."""


class Memory(Settings):
    kind: Annotated[Literal["memory"], Folded] = "memory"
    format: Literal[1] = 1
    rules: tuple[TaskText, ...] = ()
    routine: tuple[TaskText, ...] = ()
    guidelines: tuple[Text, ...] = ()
    comments: tuple[Comment, ...] = ()
    leanings: dict[TaskText, Annotated[int, Field(ge=-STRONGEST, le=STRONGEST)]] = Field(default_factory=dict)
    last_round: dict[TaskText, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)

    def text(self) -> str:
        return _PREFACE + tomli_w.dumps(self.model_dump(mode="json", exclude_none=True))

    def changed(self, old: "Memory", new: "Memory") -> "Memory":
        """This memory with the changes that lead from `old` to `new`, so that nobody else's are lost."""

        def lines(mine: tuple[T, ...], before: tuple[T, ...], after: tuple[T, ...]) -> tuple[T, ...]:
            kept = [line for line in mine if line in after or line not in before]
            return (*kept, *(line for line in after if line not in before and line not in kept))

        leanings = {
            task: clamped(self.leanings.get(task, 0) + new.leanings.get(task, 0) - old.leanings.get(task, 0))
            for task in self.leanings | new.leanings
        }
        return Memory(
            rules=lines(self.rules, old.rules, new.rules),
            routine=lines(self.routine, old.routine, new.routine),
            guidelines=lines(self.guidelines, old.guidelines, new.guidelines)[-MOST_LINES:],
            comments=lines(self.comments, old.comments, new.comments)[-MOST_LINES:],
            leanings={task: steps for task, steps in leanings.items() if steps},
            last_round=self.last_round if new.last_round == old.last_round else new.last_round,
        )


def read_memory(path: Path) -> Memory:
    """The memory in this file. An empty file is an empty memory."""
    table = read_toml(path)
    if table and fold(table.get("kind")) != "memory":
        raise BadInput(f'{path}: this is not a memory file. One begins with kind = "memory".')
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        raise BadInput(
            f"{path}: the memory is in format {version}, and this coplay reads up to format {FORMAT}. "
            "Upgrade coplay."
        )
    return validate(Memory, table, path)


def recorded_memory(path: Path) -> Memory:
    """What the first agent with a memory remembered as the recorded game began."""
    first = next(open_recording(path).frames(), None)
    for _, note in first.notes if first else ():
        if note.get("kind") == "memory":
            return validate(Memory, note.get("memory"), f"{path}: line 2: memory")
    raise BadInput(f"{path}: no agent had a memory in this game. Play with --memory FILE to give it one.")


def write_memory(path: Path, memory: Memory) -> None:
    save(path, memory.text())
