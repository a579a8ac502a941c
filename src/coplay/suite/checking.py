"""Whether the games in a bench's folder are those of its suite and its candidate."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cloudpickle

from coplay.experiments.folder import Folder, SavedCondition, Slot
from coplay.experiments.jobs import JobResult, unpacked
from coplay.files.settings import fold
from coplay.files.shipped import shipped
from coplay.games.replaying import misfit
from coplay.games.restaging import rebuilt
from coplay.games.seats import SeatSpec, split_seat
from coplay.games.setup import Setup, prepare
from coplay.match.clocks import run_virtual
from coplay.match.recording import Recording, open_recording
from coplay.match.state_hash import state_hash
from coplay.reference_players.catalogue import ORACLE, REFERENCE_PLAYERS
from coplay.suite.design import CANDIDATE, CEILING, FLOOR, BenchDesign
from coplay.suite.fingerprint import fingerprint_of
from coplay.suite.scenarios import PLAIN, Scenario


class _RecordedScenario(Scenario):
    """A scenario of a user's suite, with a recording's kitchen and partners in place of its files."""

    kitchen: Any
    chefs: tuple[Any, ...]

    def with_seat(self, seat: SeatSpec) -> Setup:
        seats = list(self.chefs)
        if seat.setup.cooks:
            seats[self.index] = seat
        return prepare(self.kitchen, seats if seat.setup.cooks else [*seats, seat])


class BenchCheck:
    """What the recordings of a bench must be. Each of its games must be sound, or have a reference."""

    def __init__(self, design: BenchDesign, folder: Folder) -> None:
        self.design, self._folder = design, folder
        self.shipped = isinstance(design.suite.written(), str)
        self._named = {each.name: each for each in design.scenarios}
        self._samples: dict[str, Recording] = {}
        for slot in folder.slots():
            if slot.cell.name not in self._samples and folder.recording(slot).exists():
                self._samples[slot.cell.name] = open_recording(folder.recording(slot))
        own = (cell for cell in folder.manifest.conditions if cell.team == CANDIDATE)
        found = {cell.world: self._playable(cell) for cell in own}
        self._scenarios = {name: each for name, each in found.items() if each}
        whole = len(self._scenarios) == len(self._named)
        self.fingerprint = fingerprint_of(self._scenarios.values()) if whole else None
        """As this coplay plays the scenarios. None if one of them needs a user's code or a model."""

    def can_play(self, fingerprint: str) -> bool:
        """Whether this coplay gives that fingerprint, for these scenarios or for all of a shipped suite."""
        return fingerprint in (self.fingerprint, fingerprint_of(self.design.suite.scenarios_of()))

    def candidate_in(self, cell: SavedCondition) -> tuple[int, ...]:
        """The index of the candidate's seat, if it plays in this condition."""
        return () if cell.team in (FLOOR, CEILING) else (self._named[cell.world].candidate_among(cell.seats),)

    def reference_job(self, slot: Slot) -> tuple[bytes, int] | None:
        """For `play_reference`. None if the game cannot be played from what the folder holds."""
        if not (scenario := self._scenarios.get(slot.cell.world)):
            return None
        setup = scenario.with_floor() if slot.cell.team == FLOOR else scenario.with_ceiling()
        return cloudpickle.dumps(setup), slot.seed

    def wrong_candidates(self) -> Iterator[str]:
        """Names each condition whose candidate is privileged, or is not the one that the folder names."""
        design, privileged = self.design, False
        for cell in self._folder.manifest.conditions:
            for index in self.candidate_in(cell):
                seat = self._samples[cell.name].header.seats[index]
                name, arguments = split_seat(seat.name)[0], seat.settings.get("arguments") or {}
                privileged |= bool(seat.settings.get("privileged")) or fold(name) == ORACLE
                if self._folder.manifest.harness:
                    continue
                if name != split_seat(design.seat)[0]:
                    yield f"{cell.name}: {seat.name} played, and not {design.seat}."
                elif design.model and design.model not in (seat.traits.model, arguments.get("model")):
                    yield f"{cell.name}: {seat.traits.model or 'no model'} played, and not {design.model}."
        if privileged:
            yield "The candidate is a privileged seat: it was handed the hidden facts."

    def wrong_scenarios(self) -> Iterator[str]:
        """Names each condition whose kitchen, partners, floor or ceiling are not the suite's."""
        for cell in self._folder.manifest.conditions:
            scenario, sample = self._scenarios.get(cell.world), self._samples.get(cell.name)
            if not scenario or not sample:
                continue
            if own := self.candidate_in(cell):
                setup = scenario.with_seat(SeatSpec(sample.header.seats[own[0]], None))
            else:
                setup = scenario.with_floor() if cell.team == FLOOR else scenario.with_ceiling()
            if why := misfit(sample, setup):
                yield f"{cell.name}: {why}."

    def _playable(self, cell: SavedCondition) -> Scenario | None:
        scenario, sample = self._named[cell.world], self._samples[cell.name]
        if self.shipped:
            return scenario
        chefs = {seat: old for seat, old in enumerate(sample.header.seats) if old.cooks}
        partners = {seat: rebuilt(old) for seat, old in chefs.items() if seat != scenario.index}
        if not _is_shipped(scenario.floor) or any(not e or e.setup.traits.model for e in partners.values()):
            return None
        specs = tuple(partners.get(seat) or SeatSpec(old, None) for seat, old in chefs.items())
        return _RecordedScenario(**dict(scenario), kitchen=sample.world, chefs=specs)


def wrong_design(design: BenchDesign, folder: Folder) -> Iterator[str]:
    """Says where the manifest's list of games is not that of its settings."""
    if list(folder.manifest.seed_list) != list(range(design.seed, design.seed + design.seeds)):
        yield "sweep.json: its seeds are not those of its settings."
    cells = Counter((cell.world, cell.team) for cell in folder.manifest.conditions)
    for scenario in design.scenarios:
        for team in (CANDIDATE, FLOOR) if scenario.family == PLAIN else (CANDIDATE, FLOOR, CEILING):
            if cells[scenario.name, team] != 1:
                yield f"sweep.json: it should list the {team} in {scenario.name} once."


def play_reference(job: tuple[bytes, int]) -> JobResult:
    """A floor's or a ceiling's game, of which only the end is wanted. The pickle is this process's own."""
    with (
        tempfile.TemporaryDirectory(prefix="coplay-") as scratch,
        unpacked(job[0]).game(job[1], "virtual", Path(scratch) / "game") as game,
    ):
        run_virtual(game)
    return JobResult({"score": game.match.state.score, "state_hash": state_hash(game.match.state)})


def _is_shipped(floor: str | None) -> bool:
    """Whether making this seat reads no file and no code of a user's."""
    name, options = split_seat(floor or "")
    plain = not any(":" in value for value in options.values())
    return (name in REFERENCE_PLAYERS and plain) or (name in shipped("agents") and not options)
