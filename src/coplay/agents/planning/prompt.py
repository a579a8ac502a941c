"""Prompt files, and the usual way of asking: the game as text, and a plan for an answer."""

from collections.abc import Mapping
from pathlib import Path
from string import Template

from coplay.agents.models.reply import Prompt, chat
from coplay.agents.models.settings import ModelSettings
from coplay.agents.planning.answer_form import TASKS, AnswerForm
from coplay.agents.planning.describe import describe_kitchen, describe_question
from coplay.agents.planning.plan import Plan
from coplay.agents.planning.question import Question
from coplay.agents.planning.small_prompt import SmallPrompter
from coplay.errors import BadInput
from coplay.files.settings import fold, suggest
from coplay.files.shipped import ROOT, is_path
from coplay.files.text import read_text
from coplay.worlds.tasks import tasks_of
from coplay.worlds.world import World

_FOLDER = ROOT / "agents" / "prompts"
_BLANKS = ("game", "description", "tasks", "verbs", "answer", "one_question")


class TextPrompter:
    """What never changes is the system message. How to read messages is told only while one waits."""

    most_messages: int | None = None

    def __init__(self, world: World, template: Template, filled: Mapping[str, str], bounded: bool) -> None:
        self._world, self._template, self._filled, self._bounded = world, template, filled, bounded

    def prompt(self, question: Question) -> Prompt:
        """The messages and the schema of the one call that asks this question."""
        form = AnswerForm(self._world, question)
        system = self._template.safe_substitute(self._filled, answer=form.guide())
        now = "\n".join(["# Now", describe_question(self._world, question), *form.news()])
        user = "\n\n".join(filter(None, [form.message_guide(), now]))
        return Prompt((chat("system", system), chat("user", user)), form.schema(self._bounded))

    def plan(self, answer: str, question: Question) -> Plan:
        """The checked plan in the model's answer to that call. Raises ValueError with the cause."""
        return AnswerForm(self._world, question).read(answer)


Prompter = TextPrompter | SmallPrompter


def read_prompt(name: str, beside: Path = Path()) -> str:
    """Read a prompt file.

    Args:
        name: A shipped prompt's name, or a path.
        beside: The folder from which a relative path is taken.

    Returns:
        Its text, with `$game` filled in and the other blanks still open.

    Raises:
        BadInput: There is no such prompt, or it has an unknown blank, or none that says how to answer.
    """
    known = [path.stem for path in _FOLDER.glob("*.md") if path.stem != "game"]
    if not is_path(name) and fold(name) not in known:
        raise BadInput(f"There is no prompt named {name!r}. {suggest(name, known)}")
    path = beside / name if is_path(name) else _FOLDER / f"{fold(name)}.md"
    template = Template(read_text(path).strip())
    for blank in template.get_identifiers():
        if blank not in _BLANKS:
            raise BadInput(f"{path}: there is no blank named ${blank}. {suggest(blank, _BLANKS)}")
    if not {"game", "answer", "one_question"} & set(template.get_identifiers()):
        raise BadInput(f"{path}: the prompt does not say how to answer. Begin it with $game.")
    return template.safe_substitute(game=(_FOLDER / "game.md").read_text("utf-8").strip())


def prompter_for(settings: ModelSettings, world: World) -> Prompter:
    """How a seat asks: one short question if its prompt has `$one_question`, and else the game as text.

    Raises:
        BadInput: The prompt cannot be read.
    """
    template = Template(settings.prompt_text or read_prompt(settings.prompt))
    filled = {
        "description": describe_kitchen(world),
        "tasks": ", ".join(map(str, tasks_of(world))),
        "verbs": TASKS,
    }
    if "one_question" in template.get_identifiers():
        return SmallPrompter(world, template, filled)
    return TextPrompter(world, template, filled, settings.is_self_hosted)
