"""The suite's fingerprint. Two scores compare when theirs are equal."""

import json
import tempfile
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

from coplay.errors import BadInput, Failure
from coplay.files.saving import save
from coplay.games.setup import Setup
from coplay.human_input.proxy.persona import Persona
from coplay.match.state_hash import Hasher
from coplay.suite.kept import kept_folder
from coplay.suite.scenarios import PLAIN, SUITE, scenarios_of

PROBE_TICKS = 240
"""Long enough for a booking to open, and for a favourite to change."""
_DIGITS = 12


@cache
def suite_fingerprint() -> str:
    """The fingerprint of the suite as it is installed. It is worked out once, and then kept."""
    path = kept_folder() / "fingerprint"
    with suppress(OSError, ValueError):
        if len(kept := bytes.fromhex(path.read_text(encoding="ascii")).hex()) == _DIGITS:
            return kept
    found = probed_fingerprint()
    with suppress(BadInput, Failure):  # With nowhere to keep it, it is worked out each time.
        save(path, found)
    return found


def probed_fingerprint() -> str:
    """A hash of each scenario's data, and of how its partner, floor and ceiling begin a game on seed 0.

    It covers behaviour and not source text, so a change that alters no game leaves scores comparable.
    """
    digest = blake2b(SUITE.encode(), digest_size=_DIGITS // 2)
    for scenario in scenarios_of():
        floor = scenario.with_floor()
        kitchen = floor.world.kitchen.model_dump(
            mode="json", exclude_defaults=True, exclude={"about", "looks"}
        )
        persona = Persona.model_validate(floor.seats[0].setup.settings).model_dump(
            mode="json", exclude_defaults=True, exclude={"about": True, "phrases": {"about"}}
        )
        digest.update(json.dumps([scenario.model_dump(), kitchen, persona], sort_keys=True).encode())
        for setup in [floor] if scenario.family == PLAIN else [floor, scenario.with_ceiling()]:
            digest.update(_opening(setup).encode())
    return digest.hexdigest()


def _opening(setup: Setup) -> str:
    """Each state of the first ticks of a game, with all that the partner says."""
    hasher, lines = Hasher(), []
    with tempfile.TemporaryDirectory() as folder, setup.game(0, "virtual", Path(folder) / "probe") as game:
        game.show()
        for _ in range(PROBE_TICKS):
            frame = game.tick()
            lines += [
                hasher(frame.state),
                *(each.message.text for each in frame.messages if each.message.sender == 0),
            ]
    return "\n".join(lines)
