"""What a fit gives its user: the persona's file, and the person and the proxy side by side."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from coplay.errors import BadInput
from coplay.files.settings import read_toml
from coplay.fitting.tally import PlayTally
from coplay.human_input.proxy.limits import Limits
from coplay.human_input.proxy.persona import FORMAT, Persona, load_persona

LONG_PAUSE_MS = 1000
_UNFITTED = {"slowness", "vary"}


def _mean_pause(tally: PlayTally) -> float:
    return sum(length * count for length, count in tally.pauses.items()) / 1000 / max(tally.pauses.total(), 1)


def _long_pauses(tally: PlayTally) -> float:
    long = sum(count for length, count in tally.pauses.items() if length > LONG_PAUSE_MS)
    return long / max(tally.pauses.total(), 1)


FIGURES: dict[str, tuple[Callable[[PlayTally], float], str]] = {
    "score": (lambda tally: tally.per_400_ticks(tally.score), ".0f"),
    "stay share": (lambda tally: tally.stay_share, ".2f"),
    "mean pause, s": (_mean_pause, ".2f"),
    "pauses over 1 s": (_long_pauses, ".1%"),
    "blocked moves": (lambda tally: tally.per_400_ticks(tally.blocked), ".1f"),
    "handovers": (lambda tally: tally.per_400_ticks(tally.handovers), ".1f"),
}
"""What is compared, and its format. The score is the team's, and counts are for one chef, per 400 ticks."""


def kept_settings(path: Path) -> dict[str, Any]:
    """What a persona at this path has besides its limits. Any other kind of file is refused, and so kept."""
    if not path.exists():
        return {}
    try:
        load_persona(path)
    except BadInput as error:
        raise BadInput(f"--out: only a sound persona is written over. Choose another file. {error}") from None
    table = read_toml(path)
    return {key: value for key, value in table.items() if key == "vary" or key not in Limits.model_fields}


def persona_text(persona: Persona, about: str, kept: Mapping[str, Any]) -> str:
    limits = persona.model_dump(mode="json", include=set(Limits.model_fields) - _UNFITTED)
    if "like" in kept:
        limits["slowness"] = 1.0
    table = {"kind": "persona", "format": FORMAT, "about": about, **kept, **limits}
    return "# The limits in this file were written by `coplay fit`.\n" + tomli_w.dumps(table)
