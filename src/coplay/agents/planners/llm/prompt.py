"""Prompts: a file filled from the world. It stays the same all game, so that providers can cache it."""

import json
from pathlib import Path
from string import Template

from coplay.agents.planners.llm.reading import fitted, json_objects
from coplay.agents.planners.llm.reply import ChatMessage, Prompt
from coplay.agents.planners.llm.schema import describe, plan_schema
from coplay.agents.planners.llm.settings import ModelSettings
from coplay.agents.planners.plan import Plan, check_plan
from coplay.agents.planners.question import Question
from coplay.errors import BadInput
from coplay.files.settings import fold, suggest
from coplay.files.shipped import ROOT, is_path
from coplay.files.text import read_text
from coplay.worlds.tasks import tasks_of
from coplay.worlds.world import World

_FOLDER = ROOT / "agents" / "prompts"
_BLANKS = ("kitchen", "tasks", "question", "plan")


def read_prompt(name: str, beside: Path = Path()) -> str:
    """The text of a shipped prompt or a user's, with `$game` filled in and the world's blanks still open."""
    known = [path.stem for path in _FOLDER.glob("*.md") if path.stem != "game"]
    if not is_path(name) and fold(name) not in known:
        raise BadInput(f"There is no prompt named {name!r}. {suggest(name, known)}")
    path = beside / name if is_path(name) else _FOLDER / f"{fold(name)}.md"
    if not (text := read_text(path).strip()):
        raise BadInput(f"{path}: the prompt is empty. Begin it with $game.")
    for blank in Template(text).get_identifiers():
        if blank not in ("game", *_BLANKS):
            raise BadInput(f"{path}: there is no blank named ${blank}. {suggest(blank, ('game', *_BLANKS))}")
    return Template(text).safe_substitute(game=read_text(_FOLDER / "game.md").strip())


class JsonPrompter:
    """Sends the question as JSON, and takes the plan as it is."""

    def __init__(self, text: str, world: World) -> None:
        self._world, self._system = world, prefix(text, world)

    def prompt(self, question: Question) -> Prompt:
        messages = ChatMessage("system", self._system), ChatMessage("user", ask(question))
        return Prompt(messages, plan_schema(self._world, question))

    def plan(self, answer: str, question: Question) -> Plan:
        return read_plan(answer, self._world)


def prompter_for(settings: ModelSettings, world: World) -> JsonPrompter:
    return JsonPrompter(settings.prompt_text or read_prompt(settings.prompt), world)


def read_plan(answer: str, world: World) -> Plan:
    plans = [each for each in json_objects(answer) if each.keys() & Plan.model_fields]
    if not plans:
        raise ValueError("the answer holds no JSON plan")
    return check_plan(fitted(plans[-1], Plan), world)


def prefix(prompt: str, world: World) -> str:
    """The system message."""
    kitchen = world.kitchen.model_dump(mode="json", exclude_defaults=True, exclude={"about", "looks"})
    kitchen |= {"tick": world.kitchen.tick, "ticks": world.ticks, "movement": world.kitchen.movement}
    tasks = ", ".join(map(str, tasks_of(world)))
    return Template(prompt).safe_substitute(_fields(), kitchen=_json(kitchen), tasks=tasks)


def ask(question: Question) -> str:
    """The user message. As JSON, a partner's words cannot leave their quotes."""
    return _json(question.compact())


def _fields() -> dict[str, str]:
    return {"question": describe(Question, known=(Plan,)), "plan": describe(Plan)}


def _json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)
