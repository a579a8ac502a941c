"""Names for one number out of a game's result, such as `score`, `fires` or `agents.idle_share`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from coplay.files.settings import suggest
from coplay.measures.names import SEAT_COUNTS, SEAT_MEASURES, TEAM_MEASURES

_PEOPLE = ("person", "proxy", "remote")


def check_pick(name: str) -> str:
    """Check the name of a measure.

    Args:
        name: A team's measure, or a seat's after `agents.`, `people.` or `seatN.`

    Returns:
        The name.

    Raises:
        ValueError: There is no such measure.
    """
    whose, _, measure = name.rpartition(".")
    if whose and not re.fullmatch(r"agents|people|seat[1-9]\d?", whose):
        raise ValueError(f"before the dot in {name!r}, write agents, people or a seat, such as seat2")
    known = {*SEAT_MEASURES, *(() if whose else TEAM_MEASURES)} - {"name"}
    if measure not in known:
        raise ValueError(f"there is no measure {name!r}. {suggest(measure, known)}")
    return name


def side_of(kind: str) -> str:
    """Whether a seat of this kind counts among `people` or `agents`."""
    return "people" if kind in _PEOPLE else "agents"


def pick(name: str, result: Mapping[str, Any], kinds: Sequence[str]) -> float | None:
    """Take one measure from a game's result.

    Args:
        name: A name that `check_pick` accepts.
        result: The fields of a `Result`.
        kinds: The kind of each seat.

    Returns:
        The value, or None if it does not apply. Over seats, a count is summed and any other averaged.
    """
    if name == "score" or name in result["team"]:
        value: float | None = result["score"] if name == "score" else result["team"][name]
        return value
    whose, _, measure = name.rpartition(".")
    values = [
        seat[measure]
        for number, (seat, kind) in enumerate(zip(result["seats"], kinds, strict=True), 1)
        if whose in ("", side_of(kind), f"seat{number}") and seat.get(measure) is not None
    ]
    return sum(values) / (1 if measure in SEAT_COUNTS else len(values)) if values else None
