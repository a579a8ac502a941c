"""Prompt files, and the way of asking that each calls for by its blanks."""

from pathlib import Path
from string import Template
from typing import Protocol

from coplay.agents.models.reply import Prompt
from coplay.agents.models.settings import ModelSettings
from coplay.agents.planning.describe import describe_kitchen
from coplay.agents.planning.json_prompt import JsonPrompter, json_blanks
from coplay.agents.planning.plan import Plan
from coplay.agents.planning.question import Question
from coplay.agents.planning.small_prompt import SmallPrompter
from coplay.agents.planning.text_prompt import TextPrompter
from coplay.errors import BadInput
from coplay.files.settings import fold, suggest
from coplay.files.shipped import ROOT, is_path
from coplay.files.text import read_text
from coplay.worlds.tasks import tasks_of
from coplay.worlds.world import World

_FOLDER = ROOT / "agents" / "prompts"
_BLANKS = ("game", "description", "tasks", "answer", "one_question", "kitchen", "question", "plan")


class Prompter(Protocol):
    """Puts questions to a model in one way, and reads its answers."""

    most_messages: int | None
    """How many unread messages one question may hold, if this way of asking has a limit."""

    def prompt(self, question: Question) -> Prompt:
        """The messages and the schema of the one call that asks this question."""

    def plan(self, answer: str, question: Question) -> Plan:
        """The checked plan in the model's answer to that call. Raises ValueError with the cause."""


def read_prompt(name: str, beside: Path = Path()) -> str:
    """Read a prompt file.

    Args:
        name: A shipped prompt's name, or a path.
        beside: The folder from which a relative path is taken.

    Returns:
        Its text, with `$game` filled in and the other blanks still open.

    Raises:
        BadInput: There is no such prompt, or it is empty or has an unknown blank.
    """
    known = [path.stem for path in _FOLDER.glob("*.md") if path.stem != "game"]
    if not is_path(name) and fold(name) not in known:
        raise BadInput(f"There is no prompt named {name!r}. {suggest(name, known)}")
    path = beside / name if is_path(name) else _FOLDER / f"{fold(name)}.md"
    if not (text := read_text(path).strip()):
        raise BadInput(f"{path}: the prompt is empty. Begin it with $game.")
    for blank in Template(text).get_identifiers():
        if blank not in _BLANKS:
            raise BadInput(f"{path}: there is no blank named ${blank}. {suggest(blank, _BLANKS)}")
    # A prompt that lists the JSON question's or plan's fields must have a game that agrees with it.
    game = "json" if {"question", "plan"} & set(Template(text).get_identifiers()) else "game"
    return Template(text).safe_substitute(game=read_text(_FOLDER / f"{game}.md").strip())


def prompter_for(settings: ModelSettings, world: World) -> Prompter:
    """Choose the way of asking that a seat's prompt calls for.

    Args:
        settings: The seat's, with its prompt.
        world: The kitchen.

    Returns:
        With `$one_question`, one short question a thought. With `$answer`, which `$game` has, the game as
        text. With neither, the question as JSON.

    Raises:
        BadInput: The prompt cannot be read.
    """
    template = Template(settings.prompt_text or read_prompt(settings.prompt))
    blanks = set(template.get_identifiers())
    filled = {"description": describe_kitchen(world), "tasks": ", ".join(map(str, tasks_of(world)))}
    if blanks & {"kitchen", "question", "plan"}:
        filled |= json_blanks(world)
    if "one_question" in blanks:
        return SmallPrompter(world, template, filled)
    if "answer" in blanks:
        return TextPrompter(world, template, filled)
    return JsonPrompter(world, template.safe_substitute(filled))
