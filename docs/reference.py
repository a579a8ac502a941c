"""`python docs/reference.py` writes the pages of commands and settings, from their own descriptions.

The pages are kept in the repository, to be read there too. A test fails while they are out of date.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, TypeAdapter
from pydantic.fields import FieldInfo
from typer.main import get_command

from coplay.agents.models.settings import ModelSettings
from coplay.agents.profile import Profile
from coplay.agents.teammate.settings import TeammateSettings
from coplay.cli.app import build_app
from coplay.experiments.conditions import Design
from coplay.experiments.experiment import ExperimentFile
from coplay.human_input.proxy.limits import Limits
from coplay.human_input.proxy.persona import Persona
from coplay.human_input.proxy.phrases import Phrases
from coplay.human_input.proxy.talk_settings import Cue, TalkSettings
from coplay.reference_players.catalogue import REFERENCE_PLAYERS
from coplay.studies.questionnaire import Questionnaire, SurveyItem
from coplay.studies.study_file import Exclusion, Protocol, StudyFile
from coplay.suite.design import BenchDesign
from coplay.suite.scenarios import Scenario, Suite
from coplay.teamwork.settings import Teamwork
from coplay.worlds import kitchen
from coplay.worlds.generated.options import GeneratorOptions

FOLDER = Path(__file__).parent / "reference"
_NOTE = "<!-- Written by docs/reference.py. -->"


class Part(NamedTuple):
    """One table: the fields of `model`, less those that it has from `apart`."""

    heading: str
    model: type[BaseModel]
    apart: Sequence[type[BaseModel]] = ()


class Page(NamedTuple):
    title: str
    lead: str
    parts: Sequence[Part]


_OF_ANY_FILE = ("kind", "about")
"""docs/running.md says these once."""

SETTINGS = {
    "kitchen": Page(
        "Kitchen settings",
        "The keys of a kitchen or menu file. [Kitchens](../kitchens.md) shows how to write one.",
        [
            Part("A kitchen", kitchen.Kitchen, [kitchen.Menu]),
            Part("A kitchen or a menu", kitchen.Menu),
            Part("A station", kitchen.StationSpec),
            Part("A recipe", kitchen.Recipe),
            Part("A dish", kitchen.Dish),
            Part("An order source", kitchen.OrderSource),
            Part("A look", kitchen.Look),
            Part("The start", kitchen.Start),
            Part("A chef at the start", kitchen.StartingChef),
            Part("An item at the start", kitchen.Placed),
            Part("A generated kitchen", GeneratorOptions),
        ],
    ),
    "agent": Page(
        "Agent settings",
        "Each goes after an [agent's](../agents.md) name, as in `dual,period=1s`, or in its profile.",
        [
            Part("Thinking", Profile, [ModelSettings, TeammateSettings]),
            Part("Talk and control", TeammateSettings),
            Part("A language model", ModelSettings),
        ],
    ),
    "persona": Page(
        "Persona settings",
        "Each goes after a [proxy's](../proxies.md) name, as in `typical,informs=true`, or in its persona "
        "file. The defaults are those of a file with no `like`: the shipped personas set their own.",
        [
            Part("Work", Persona, [Limits, TalkSettings]),
            Part("Limits", Limits),
            Part("Talk and control", TalkSettings),
            Part("A scripted message", Cue),
            Part("A phrase file", Phrases),
        ],
    ),
    "team": Page(
        "Team settings",
        "Give these with `--set`, or in an experiment. [Teamwork](../teamwork.md) shows them at work.",
        [Part("A team", Teamwork)],
    ),
    "experiment": Page(
        "Experiment settings",
        "The keys of a file for `coplay sweep`. [Experiments](../experiments.md) shows how to write one.",
        [
            Part("Conditions", Design),
            Part("An experiment", ExperimentFile, [Design]),
            Part("A bench", BenchDesign),
            Part("A suite", Suite),
            Part("A scenario", Scenario),
            Part("The seat `oracle`", REFERENCE_PLAYERS["oracle"].settings),
        ],
    ),
    "study": Page(
        "Study settings",
        "A [study](../studies.md) has an experiment's [conditions](experiment.md#conditions), and these.",
        [
            Part("A study", StudyFile, [Design, Protocol]),
            Part("Its protocol", Protocol),
            Part("An exclusion rule", Exclusion),
            Part("A questionnaire", Questionnaire),
            Part("A question", SurveyItem),
        ],
    ),
}


def pages() -> dict[Path, str]:
    """The text of each page. Raises ValueError if a setting has no description."""
    texts = {name: _settings_page(page) for name, page in SETTINGS.items()} | {"commands": _commands_page()}
    return {FOLDER / f"{name}.md": "\n\n".join([_NOTE, *blocks]) + "\n" for name, blocks in texts.items()}


def _settings_page(page: Page) -> Iterator[str]:
    yield from (f"# {page.title}", page.lead)
    for heading, model, apart in page.parts:
        rows = []
        for name, field in model.model_fields.items():
            if not field.description:
                raise ValueError(f"{model.__name__}.{name} needs Field(description=...).")
            common = name in _OF_ANY_FILE and model not in (
                Cue,
                SurveyItem,
                kitchen.StationSpec,
                kitchen.Look,
            )
            if not common and not any(name in other.model_fields for other in apart):
                rows.append([f"`{name}`", _default(field), field.description])
        head = ["Key", "Default", "Meaning"]
        if not any(default for _, default, _ in rows):
            head, rows = head[::2], [row[::2] for row in rows]
        yield from (f"## {heading}", _table(head, rows))


def _default(field: FieldInfo) -> str:
    """As a user would write it."""
    if field.is_required():
        return "required"
    if field.default_factory_takes_validated_data:
        return ""
    value = field.get_default(call_default_factory=True)
    if isinstance(value, range):
        value = len(value)
    if value is None or isinstance(value, BaseModel) or value in ("", (), {}):
        return ""
    written = TypeAdapter(field.rebuild_annotation()).dump_python(value, mode="json", warnings=False)
    text = written if isinstance(written, str) else json.dumps(written)
    return f"`{text.removesuffix('000ms')}s`" if text.endswith("000ms") else f"`{text}`"


def _commands_page() -> Iterator[str]:
    commands = get_command(build_app([])).commands  # type: ignore[attr-defined]
    rows = {
        name: [(f"`{_usage(p)}`", _flag_default(p), p.help or "") for p in command.params if not p.hidden]
        for name, command in commands.items()
    }
    uses = Counter(row for own in rows.values() for row in own if row[0].startswith("`--"))
    shared = {row[0].split()[0].strip("`"): row for row, count in reversed(uses.most_common()) if count > 1}
    head = ["Argument", "Default", "Meaning"]
    yield from ("# Commands", "`coplay COMMAND --help` prints the same.")
    yield from ("## Shared options", _table(head, sorted(shared.values())))
    for name, command in commands.items():
        flags = ", ".join(f"`{flag}`" for flag, row in sorted(shared.items()) if row in rows[name])
        own = [row for row in rows[name] if row not in shared.values()]
        words = [*command.help.split()]
        for usage, default, meaning in [row for row in own if not row[0].startswith("`--")]:
            words += [f"{usage}: {meaning}", *[f"By default, {default}."] * (default != "required")]
        yield from (f"## coplay {name}", " ".join(words) + f" Takes {flags}." * bool(flags))
        if options := [row for row in own if row[0].startswith("`--")]:
            yield _table(head, options)


def _usage(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.metavar or parameter.name.upper())
    flags = " / ".join([*parameter.opts, *parameter.secondary_opts])
    return flags if parameter.is_flag else f"{flags} {parameter.metavar or parameter.name.upper()}"


def _flag_default(parameter: Any) -> str:
    if parameter.required:
        return "required"
    if isinstance(parameter.show_default, str):
        return parameter.show_default
    return (
        "" if parameter.default is None or isinstance(parameter.default, bool) else f"`{parameter.default}`"
    )


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (head, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(head), *lines[1:]])


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
