"""Tells which of Overcooked-AI's forms a file has, and reads its trials with their ids replaced."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from coplay.errors import BadInput
from coplay.files.text import read_lines
from coplay.importing.csv_trials import read_csv_trials
from coplay.importing.json_trials import json_trial
from coplay.importing.trajectories import is_trajectory, read_trajectories
from coplay.importing.trial import Trial, no_known_form


def read_trials(path: Path) -> Iterator[Trial]:
    """Read a file's trials, one at a time.

    Their ids may name crowd workers. So trials and players are numbered in the order in which the file has
    them: unlike a hash, a number cannot be matched to an id that is known.

    Args:
        path: A trial CSV, a trajectory JSON or games in JSON Lines.

    Raises:
        BadInput: The file is none of these, or is damaged.
    """
    players: dict[str, str] = {}
    first = next((text.lstrip() for _, text in read_lines(path) if text.strip()), "")
    if not first:
        raise no_known_form(str(path), "it is empty")
    if first.startswith(("```", "//")):
        raise BadInput(f"{path}: it begins with {first[:3].strip()}, which is not data. Remove such lines.")
    trials = _json_trials(path) if first.startswith(("{", "[")) else read_csv_trials(path)
    for number, trial in enumerate(trials, 1):
        numbered = [players.setdefault(each, f"player-{len(players) + 1}") for each in trial.players]
        yield replace(trial, id=f"trial-{number}", players=numbered)


def _json_trials(path: Path) -> Iterator[Trial]:
    values = _json_values(path)
    for line, data in ((n, each) for n, value in values for each in _one_or_more(value)):
        keys = data.keys() if isinstance(data, dict) else set()
        if is_trajectory(data):
            yield from read_trajectories(data, path)
        elif "coplay" in keys:
            raise BadInput(f"{path}: this is a coplay recording already. Give it to `coplay measure`.")
        elif keys & {"actions", "rules"}:
            yield json_trial(data, path, f"line {line}")
        else:
            raise no_known_form(f"{path}: line {line}", "the JSON has no key ep_actions or actions")


def _one_or_more(value: object) -> list[object]:
    """Games may have been gathered in one JSON array."""
    return value if isinstance(value, list) and value else [value]


def _json_values(path: Path) -> Iterator[tuple[int, object]]:
    """One value for each line, or one for the file if its first line is not a whole one."""
    lines = read_lines(path)
    for count, (line, text) in enumerate(lines):
        try:
            try:
                yield line, json.loads(text)
            except json.JSONDecodeError:
                if count:
                    raise
                yield line, json.loads(text + "".join(more for _, more in lines))
        except (ValueError, RecursionError) as error:
            cause = (
                f": {error.msg} at character {error.pos + 1}"
                if isinstance(error, json.JSONDecodeError)
                else ""
            )
            raise BadInput(
                f"{path}: line {line}: not a whole JSON object{cause}. If the file was cut off, remove it."
            ) from None
