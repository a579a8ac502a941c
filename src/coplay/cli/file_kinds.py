"""Tells what kind a file is, and hands it to the code that reads that kind."""

import pkgutil
import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from coplay.agents.planning.prompt import read_prompt
from coplay.agents.profile import load_profile
from coplay.cli.kitchen_summary import summarize
from coplay.errors import BadInput
from coplay.files.settings import fold, read_toml, suggest, validate
from coplay.files.shipped import is_path, named
from coplay.files.text import read_lines
from coplay.games.script import read_keys
from coplay.human_input.proxy.phrases import Phrases
from coplay.importing.forms import read_trials
from coplay.importing.rebuild import map_of, rebuild
from coplay.match.delay import parse_delay
from coplay.match.recording import open_recording
from coplay.worlds.generated.options import is_generated
from coplay.worlds.kitchen import Kitchen
from coplay.worlds.load import load_menu, load_world
from coplay.worlds.world import World

_FOLDERS = (
    "worlds",
    "worlds/menus",
    "agents",
    "human_input",
    "human_input/keys",
    "human_input/phrases",
    "experiments",
    "experiments/questionnaires",
)

# By a settings file's `kind` key: what it is, and the function that reads it from a path or raises BadInput.
_SETTINGS = {
    "agent": ("an agent profile", "coplay.cli.file_kinds:_profile"),
    "persona": ("a persona", "coplay.human_input.proxy.persona:load_persona"),
    "keymap": ("a key map", "coplay.human_input.keyboard.keymap:load_keymap"),
    "memory": ("a memory", "coplay.agents.teammate.memory:read_memory"),
    "experiment": ("an experiment", "coplay.experiments.experiment:load_experiment"),
    "bench": ("a bench", "coplay.suite.candidates:load_benches"),
    "suite": ("a suite", "coplay.suite.scenarios:load_suite"),
    "study": ("a study", "coplay.studies.study:load_study"),
    "questionnaire": ("a questionnaire", "coplay.studies.questionnaire:load_questionnaire"),
}


def describe(name: str, play: bool) -> str:
    """Say what a sound file is.

    Args:
        name: A path, a shipped name or a generated kitchen.
        play: Whether to play trial games in a kitchen.

    Raises:
        BadInput: The file is wrong.
        Failure: It is a recording that does not verify.
    """
    found = _read(name)
    return summarize(found, play) if isinstance(found, World) else found


def _read(name: str) -> str | World:
    if is_generated(name):
        return load_world(name)
    path = _path(name)
    if path.is_dir():
        return _folder(path)
    if path.name in ("sweep.json", "study.db", "recruitment.db") and path.exists():
        return _folder(path.parent)
    return _reader(path)(path)


def _path(name: str) -> Path:
    if is_path(name) or Path(name).is_file():
        return Path(name)
    known = {each: path for folder in reversed(_FOLDERS) for each, path in named(folder).items()}
    if fold(name) not in known and not (name and Path(name).is_dir()):
        raise BadInput(f"There is no file or shipped name {name!r}. {suggest(name, known)}")
    return known.get(fold(name), Path(name))


def _reader(path: Path) -> Callable[[Path], str | World]:
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if not (first := next(read_lines(path), (0, ""))[1].strip()):
        raise BadInput(f"{path}: the file is empty. Was it saved?")
    if suffixes[-1:] == [".layout"]:
        return load_world
    if suffixes[-1:] == [".toml"]:
        return _settings
    if suffixes[-1:] == [".md"] or first.startswith("$"):
        return _prompt
    if first.startswith("{"):
        imported = ".json" in suffixes or '"layout"' in first or '"ep_' in first
        return _trials if imported and '"coplay"' not in first else _recording
    if re.fullmatch(r"[-+\d.,;\"eE\s]*", first) and re.search(r'[\d,;"]', first):
        return _trace
    if ".csv" in suffixes or ".tsv" in suffixes or "joint_action" in first.lower():
        return _trials
    if ".jsonl" in suffixes:
        return _recording
    if re.fullmatch(r"(?i)[NSEWI.\s]{1,4}", first[:4]):
        return _keys
    raise BadInput(
        f"{path}: this is no kind of file that coplay reads. Settings end in .toml, layouts in .layout, "
        "recordings in .jsonl and trials in .csv or .json; a keys file has N S E W . I, and a trace has "
        "seconds."
    )


def _folder(path: Path) -> str:
    from coplay.experiments.folder import MANIFEST, Folder, read_manifest
    from coplay.studies.database import holds_study

    if holds_study(path):
        from coplay.studies.store import Store

        with closing(Store(path)) as store:
            people = _count(len(store.everyone()[0]), "participant", "participants")
            return f"the folder of the study {store.manifest.name}, with {people}"
    if not (path / MANIFEST).exists():
        raise BadInput(f"{path}: this folder is not a sweep's or a study's. Name the files in it.")
    folder = Folder(path, read_manifest(path))
    played = [folder.recording(slot).exists() for slot in folder.slots()]
    return f"the folder of the sweep {folder.manifest.name}, with {sum(played)} of {len(played)} games played"


def _settings(path: Path) -> str | World:
    table = read_toml(path)
    if "kind" in table:
        if (kind := str(fold(table["kind"]))) not in _SETTINGS:
            raise BadInput(
                f"{path}: kind: there is no kind {kind!r:.40}. {suggest(kind, _SETTINGS)} "
                "A kitchen or a menu has no kind key."
            )
        noun, loader = _SETTINGS[kind]
        pkgutil.resolve_name(loader)(path)
        return f"{noun}, with no mistake found"
    keys = table.keys() - {"about"}
    if keys & {"grid", "name", "chefs", "start"}:
        return load_world(path)
    if keys & (Kitchen.model_fields.keys() | {"menu"}):
        return f"a menu of {_count(len(load_menu(path).dishes), 'dish', 'dishes')}"
    if keys & Phrases.model_fields.keys():
        validate(Phrases, table, path)
        return "a set of phrases, with no mistake found"
    raise BadInput(f"{path}: it has no grid, menu or kind key. Add a kind, one of: {', '.join(_SETTINGS)}.")


def _profile(path: Path) -> None:
    """A profile may leave its model to --model, so one is named for it."""
    load_profile(path, {}, {"model": "openai/any"}, path.parent)


def _recording(path: Path) -> str:
    recording = open_recording(path)
    ticks = sum(1 for _ in recording.frames(verify=True))
    return f"a recording of {ticks} ticks in {recording.world.name} ({recording.ending.status}) that verifies"


def _trials(path: Path) -> str:
    mapped = []
    for trial in read_trials(path):
        mapped.append(map_of(trial) is not None)
        if mapped[-1]:
            rebuild(trial, None)
    needs = "" if all(mapped) else ", given --world"
    return f"{_count(len(mapped), 'trial', 'trials')} of Overcooked-AI for `coplay import`{needs}"


def _prompt(path: Path) -> str:
    read_prompt(str(path))
    return "a prompt, with no mistake found"


def _trace(path: Path) -> str:
    return f"a trace of {_count(len(parse_delay(f'trace:{path}').ms), 'delay', 'delays')}"


def _keys(path: Path) -> str:
    return f"a keys file of {_count(len(read_keys(path)), 'action', 'actions')}"


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"
