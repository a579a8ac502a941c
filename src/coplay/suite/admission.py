"""Finds a scenario's floor, and judges whether thinking pays enough in it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from coplay.games.setup import Setup
from coplay.match.clocks import run_virtual
from coplay.reference_players.catalogue import FAST_MIND, ORACLE, REFERENCE_PLAYERS
from coplay.suite.scenarios import PLAIN, Scenario, Suite

LEAST_HEADROOM = 0.25
FLOOR_SEEDS = range(2_000_000, 2_000_004)


def is_admitted(floor: float, ceiling: float) -> bool:
    """Whether a ceiling's mean game score is far enough above the floor's for a score to mean something."""
    return ceiling > 0 and ceiling - floor >= LEAST_HEADROOM * abs(floor) and ceiling > floor


def with_floors(suite: Suite, families: Sequence[str] = ()) -> Suite:
    """The suite with a floor for each scenario of these families that names none."""
    floors = {each.name: each.floor or _found(each) for each in suite.scenarios_of(families)}
    scenarios = (
        each.model_copy(update={"floor": floors.get(each.name, each.floor)}) for each in suite.scenarios
    )
    return suite.model_copy(update={"scenarios": tuple(scenarios)})


def _found(scenario: Scenario) -> str:
    if scenario.family == PLAIN:
        return FAST_MIND
    players = (name for name in REFERENCE_PLAYERS if name != ORACLE)
    return max(
        players, key=lambda name: fmean(_score(scenario.with_floor(name), seed) for seed in FLOOR_SEEDS)
    )


def _score(setup: Setup, seed: int) -> int:
    with tempfile.TemporaryDirectory() as folder, setup.game(seed, "virtual", Path(folder) / "game") as game:
        run_virtual(game)
    return game.match.state.score
