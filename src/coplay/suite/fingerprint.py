"""The fingerprint of the scenarios that a bench plays. Two scores compare when theirs are equal."""

import json
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any

from coplay.errors import BadInput, Failure
from coplay.files.loaded import build_hash
from coplay.files.saving import save
from coplay.files.user_cache import kept_folder
from coplay.games.seats import SeatSpec
from coplay.games.setup import Setup
from coplay.human_input.proxy.persona import Persona
from coplay.match.state_hash import Hasher
from coplay.suite.scenarios import PLAIN, Scenario

SHIPPED = Path(__file__).with_name("fingerprints.json")
"""What `probed` gave, by `probe_key`. benchmarks/references.py writes it."""
_DIGITS = 12
_NOT_IN_A_GAME = (
    *("cli", "analysis", "studies", "suite", "web", "experiments", "fitting", "net", "gym", "reports"),
    *("importing", "ui"),
)
_OF_AGENTS = ("agents", "architectures")


def fingerprint_of(scenarios: Iterable[Scenario]) -> str:
    """A hash of these scenarios' data, and of a whole game of each one's floor and ceiling on seed 0.

    It covers behaviour and not source text, so a change that alters no game leaves scores comparable.
    """
    return _hashed(sorted(map(_kept, scenarios)))


def probed(scenario: Scenario) -> str:
    """One scenario's part of a fingerprint. Beside a language model no game repeats, so none is played."""
    floor = scenario.with_floor()
    setups = [floor] if scenario.family == PLAIN else [floor, scenario.with_ceiling()]
    repeats = not any(spec.setup.traits.model for spec in floor.seats)
    return _hashed([_data(scenario), [_game(setup, scenario.index) for setup in setups if repeats]])


def probe_key(scenario: Scenario) -> str | None:
    """A hash of all the data and code that `probed` depends on. None if a user's code is among it."""
    seats = scenario.with_floor().seats
    if any(spec.source for spec in seats):
        return None
    idle = _NOT_IN_A_GAME if any(spec.profile for spec in seats) else (*_NOT_IN_A_GAME, *_OF_AGENTS)
    return _hashed([_data(scenario), build_hash(but=idle)])


def _kept(scenario: Scenario) -> str:
    """As `probed`, but played only if this code has never played it, here or before it was shipped."""
    if not (key := probe_key(scenario)):
        return probed(scenario)
    if found := json.loads(SHIPPED.read_bytes()).get(key):
        return str(found)
    path = kept_folder() / "fingerprints" / key
    with suppress(OSError, ValueError):
        if len(kept := bytes.fromhex(path.read_text(encoding="ascii")).hex()) == _DIGITS:
            return kept
    found = probed(scenario)
    with suppress(BadInput, Failure):  # With nowhere to keep it, it is worked out each time.
        save(path, found)
    return found


def _data(scenario: Scenario) -> list[Any]:
    floor = scenario.with_floor()
    kitchen = floor.world.kitchen.model_dump(mode="json", exclude_defaults=True, exclude={"about", "looks"})
    return [scenario.family, scenario.index, kitchen, [_seat(spec) for spec in floor.seats]]


def _seat(spec: SeatSpec) -> list[Any]:
    setup = spec.setup
    settings = setup.settings
    if setup.kind == "proxy":
        settings = Persona.model_validate(settings).model_dump(
            mode="json", exclude_defaults=True, exclude={"about": True, "phrases": {"about"}}
        )
    name = setup.name if setup.kind in ("plugin", "script") else setup.kind
    settings = {key: value for key, value in settings.items() if key != "about"}
    return [name, settings, spec.source, str(setup.see), str(setup.act), str(setup.say)]


def _game(setup: Setup, candidate: int) -> str:
    """A hash of each state of a game, with all that the partners say."""
    hasher, lines = Hasher(), []
    with tempfile.TemporaryDirectory() as folder, setup.game(0, "virtual", Path(folder) / "probe") as game:
        game.show()
        while not game.over:
            frame = game.tick()
            said = (each.message.text for each in frame.messages if each.message.sender != candidate)
            lines += [hasher(frame.state), *said]
    return _hashed(lines)


def _hashed(data: object) -> str:
    return blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=_DIGITS // 2).hexdigest()
