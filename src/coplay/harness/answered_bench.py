"""A bench whose candidate's prompts an outside program answers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from coplay.errors import BadInput
from coplay.harness.answered_game import AnsweredGame
from coplay.suite.candidates import designs_of
from coplay.suite.design import CANDIDATE
from coplay.suite.run import Bench
from coplay.suite.scores import BenchResult


class GameKey(NamedTuple):
    """One game of a bench."""

    scenario: str
    seed: int


class AnsweredBench:
    """Begins the games, and gives the finished ones to the bench, which scores them as any others.

    Args:
        settings: The keys of a bench's file. Its `model` is what the answerer is called.
        harness: The outside program.
        out: The bench's folder.

    Raises:
        BadInput: A setting is wrong, or the seat asks no model.
    """

    def __init__(self, settings: Mapping[str, Any], harness: str, out: Path | None) -> None:
        design, *others = designs_of(settings)
        if others or not design.model:
            raise BadInput(
                f"{harness} needs one seat that asks a model, such as dual, and names none itself."
            )
        self._bench = Bench(design, out, harness=harness)
        self._setups = {
            each.world: each.setup for each in self._bench.experiment.conditions if each.team == CANDIDATE
        }
        self._scenarios = {each.name: each for each in self._bench.design.scenarios}

    @property
    def folder(self) -> Path:
        return self._bench.folder.path

    @property
    def places(self) -> list[GameKey]:
        return [GameKey(name, seed) for seed in self._bench.experiment.seeds for name in self._scenarios]

    def lacking(self) -> list[GameKey]:
        """The games that have not been handed in."""
        folder = self._bench.folder
        slots = (each for each in folder.slots() if each.cell.team == CANDIDATE and not folder.finished(each))
        return [GameKey(each.cell.world, each.seed) for each in slots]

    def begin(self, place: GameKey, path: Path) -> AnsweredGame:
        """Raises Failure if a seat fails."""
        setup = self._setups[place.scenario]
        candidate = self._scenarios[place.scenario].candidate_among(len(setup.seats))
        return AnsweredGame(setup, place.seed, path, [candidate])

    def hand_in(self, place: GameKey, recording: Path) -> None:
        """Raises Failure if the game is unfinished or spoiled."""
        self._bench.hand_in(*place, recording)

    def result(self) -> BenchResult:
        """Play any unknown floors and ceilings, and publish. Raises Failure if a game is lacking."""
        return self._bench.play()
