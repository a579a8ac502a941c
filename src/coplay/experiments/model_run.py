"""The games of a command that call a model: their test, fitted latency, estimate and cap."""

import math
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import cloudpickle

from coplay.agents.models.pacing import Pacing
from coplay.agents.models.probing import Probe, listed, probe
from coplay.agents.models.reply import Prompt
from coplay.agents.models.settings import ModelSettings
from coplay.agents.profile import Profile
from coplay.errors import BadInput, Failure
from coplay.experiments.conditions import Condition
from coplay.experiments.estimate import Load, RunEstimate, SampleGame, in_dollars, in_words, sample
from coplay.experiments.experiment import Experiment, model_minds
from coplay.experiments.folder import MANIFEST, Folder, Slot, read_manifest
from coplay.experiments.jobs import GameJob, JobResult, play
from coplay.experiments.model_games import ModelGames
from coplay.experiments.progress import Progress
from coplay.experiments.spending import Spending
from coplay.experiments.workers import Cluster, Workers
from coplay.match.delay import parse_delay

MOST_AT_ONCE = 256
SPOILED_IN_A_ROW = 3
_MOST_SAMPLES = 24


class ModelRun:
    """One for a command, however many sweeps or benches it plays.

    Args:
        calls_at_once: How many calls may overlap. By default it is found.
        max_cost: The most dollars that the command may spend.

    Raises:
        BadInput: Either is no such number.
    """

    def __init__(self, calls_at_once: int | None = None, max_cost: float | None = None) -> None:
        if calls_at_once is not None and not (isinstance(calls_at_once, Integral) and calls_at_once >= 1):
            raise BadInput(f"calls_at_once is a whole number from 1, not {calls_at_once!r}.")
        if max_cost is not None and not (isinstance(max_cost, Real) and 0 <= float(max_cost) < math.inf):
            raise BadInput(f"max_cost is a number of dollars, not {max_cost!r}.")
        self._calls_at_once, self._name = calls_at_once, secrets.token_hex(4)
        self.spending = Spending(max_cost)
        self.estimates: dict[Path, RunEstimate] = {}
        """By folder."""
        self._fits: dict[str, str] = {}
        """Candidates with one model share its fit, so that they compare."""

    def estimate(
        self,
        experiment: Experiment,
        folder: Folder,
        workers: Workers,
        tell: Callable[[str], None] | None = None,
    ) -> RunEstimate:
        """Test the models, fit the latencies that the folder lacks, and work out the rest.

        Args:
            experiment: What is to be played.
            folder: Its manifest is given the fits.
            workers: Those that will play. On a cluster, they make the calls.
            tell: Is told of each fit. With None it is a dry run, which calls no model.

        Raises:
            Failure: A model cannot be used, or a cap was given and it has no price.
        """
        fits = folder.manifest.fits
        if (folder.path / MANIFEST).exists() and folder.checked:
            fits |= read_manifest(folder.path).fits
        left = _unplayed(experiment, folder)
        if not left:
            return self.estimates.setdefault(folder.path, RunEstimate())
        samples = _samples([condition for condition, _ in left], workers)
        seats: dict[str, tuple[Profile, list[Prompt], bool]] = {}
        for condition, found in samples:
            for asked in found.asked:
                profile = _profile(condition, asked.seat).model_copy(update={"model": asked.model})
                first, prompts, timed = seats.get(key := profile.server, (profile, [], False))
                seats[key] = first, [*prompts, *asked.prompts], timed or profile.needs_a_fit
        probes = {}
        for key, (profile, prompts, timed) in seats.items():
            known = fits.get(key) or self._fits.get(key)
            probes[key] = self._probe(profile, prompts, timed and not known, workers, experiment, bool(tell))
            if timed and tell:
                fits[key] = self._fits[key] = known or str(probes[key].latency)
                how = "as in its earlier games" if known else "fitted to a few calls that were timed alone"
                tell(f"The latency of {profile.model} is {fits[key]}, {how}. --latency sets another.")
        at_once = min(self._pacing(experiment).most, sum(games for _, games in left))
        self.estimates[folder.path] = _added_up(left, samples, probes, fits, at_once, workers.count)
        return self.estimates[folder.path]

    def play(
        self,
        experiment: Experiment,
        folder: Folder,
        jobs: Iterator[tuple[Slot, GameJob]],
        workers: Workers,
        progress: Progress,
    ) -> None:
        """Play and store games that call a model, once `estimate` has been made. Raises as `store` does."""
        pacing, spending = self._pacing(experiment), self.spending
        estimate = self.estimates[folder.path]
        note = partial(self._note, estimate, time.monotonic(), spending.calls)
        if isinstance(workers, Cluster):
            at_once = self._calls_at_once or (1 if pacing.most == 1 else None)
            a_game = sum((each.dollars or 0) * each.chain / max(1, each.calls) for each in estimate.loads)
            self.store(folder, workers, jobs, lambda count: progress(count, note()), at_once, a_game)
        else:
            # Twice the calls, so that one is always ready. A measured call has the machine to itself.
            at_once = min(MOST_AT_ONCE, 2 * pacing.most) if pacing.most > 1 else 1
            kept = ((slot, job._replace(answers=folder.answers(slot))) for slot, job in jobs)
            with closing(ModelGames(min(workers.count, at_once), partial(spending.send, pacing))) as games:
                try:
                    self.store(folder, games, kept, lambda count: progress(count, note()), at_once)
                except BaseException:
                    spending.stop("The run was stopped.")  # Or the calls that are held would still be made.
                    raise
        progress(0, self.spent())

    def store(
        self,
        folder: Folder,
        workers: Workers,
        jobs: Iterator[tuple[Slot, GameJob]],
        progress: Callable[[int], None],
        at_once: int | None = None,
        dearest: float = 0.0,
    ) -> None:
        """Play and store games. Those whose calls do not pass through here are capped as whole games.

        Each game under way is taken to cost what the `dearest` so far has.

        Raises:
            Failure: The run was stopped by its cap or by its model. Unfinished games are left unplayed.
        """
        spending, spoiled, begun = self.spending, 0, set[str]()

        def allowed() -> Iterator[tuple[Slot, GameJob]]:
            for slot, job in jobs:
                if dearest and not spending.has_room(dearest * (len(begun) + 1)):
                    spending.stop()
                if spending.stopped:
                    return
                begun.add(slot.name)
                yield slot, job

        for slot, outcome in workers.each(play, allowed(), at_once, partial(progress, 0)):
            begun.discard(slot.name)
            spending.charge(outcome.charges)
            dearest = max(dearest, sum(outcome.charges))
            if spending.stopped and not outcome.digest:
                continue
            folder.store(slot, outcome)
            progress(1)
            if (spoiled := spoiled + 1 if outcome.spoiled else 0) >= SPOILED_IN_A_ROW:
                spending.stop(f"{spoiled} games in a row are spoiled. Of the last, {outcome.cause}")
        if spending.stopped and not all(map(folder.finished, folder.slots())):
            done = sum(map(folder.finished, folder.slots()))
            why = spending.stopped[:1].upper() + spending.stopped[1:].rstrip(".")
            raise Failure(
                f"{why}. {folder.path} keeps {done} finished games, and the answers of those under way. "
                "Run it again for the rest."
            )

    def spent(self) -> str:
        """The calls and the dollars so far."""
        calls, dollars = self.spending.calls, self.spending.dollars
        return f"{calls} calls" + f", {in_dollars(dollars)}" * bool(dollars)

    def _note(self, estimate: RunEstimate, began: float, calls_before: int) -> str:
        made, taken = self.spending.calls - calls_before, time.monotonic() - began
        done = min(0.99, made / max(1, estimate.calls))
        # The first calls go one by one, and say little of the pace to come.
        trust = min(1.0, max(done / 0.2, taken / max(60, estimate.seconds)))
        whole = estimate.seconds * (1 - trust) + (taken / done if made else estimate.seconds) * trust
        return f"{self.spent()}, about {in_words(whole * (1 - done))} left"

    def _pacing(self, experiment: Experiment) -> Pacing:
        minds = (mind for each in experiment.conditions for mind in model_minds(each.setup))
        measured = any(str(mind.latency) == "measured" and not mind.needs_a_fit for mind in minds)
        most = self._calls_at_once or (1 if measured else MOST_AT_ONCE)  # Overlap would inflate a measure.
        return Pacing(self._name, most, self._calls_at_once is not None)

    def _probe(
        self,
        profile: Profile,
        prompts: Sequence[Prompt],
        timed: bool,
        workers: Workers,
        experiment: Experiment,
        calls: bool,
    ) -> Probe:
        settings, spending = profile.with_model(), self.spending
        if not calls:
            return listed(settings)
        if spending.cap is not None and spending.dollars >= spending.cap:
            spending.stop()
            raise Failure(str(spending.stopped))
        job = (settings, prompts, timed, self._pacing(experiment).most)
        found: Any = (
            next(workers.each(_probed, [(0, job)]))[1] if isinstance(workers, Cluster) else _probed(job)
        )
        if not isinstance(found, Probe):
            raise Failure(found.cause)
        spending.charge(found.charges)
        if spending.cap is not None and not found.priced:
            raise Failure(
                f"The model {profile.model} has no known price, so --max-cost cannot stop it. "
                "Leave that out, or cap each game with the seat's max_calls."
            )
        return found


def _probed(job: tuple[ModelSettings, Sequence[Prompt], bool, int]) -> Any:
    try:
        return probe(*job)
    except Failure as error:
        return JobResult(cause=str(error))


def _profile(condition: Condition, seat: int) -> Profile:
    profile = condition.setup.seats[seat].profile
    assert profile
    return profile


def _unplayed(experiment: Experiment, folder: Folder) -> list[tuple[Condition, int]]:
    """The conditions with a model, each with the number of its games that the folder lacks."""
    lacking = {each.name: 0 for each in experiment.conditions if model_minds(each.setup)}
    for slot in folder.slots():
        if slot.cell.name in lacking:
            lacking[slot.cell.name] += not (folder.checked and folder.finished(slot))
    return [(each, lacking[each.name]) for each in experiment.conditions if lacking.get(each.name)]


def _kind(condition: Condition) -> object:
    """Conditions of one kind have the same agents with the same models, in the same seats."""
    profiles = (spec.profile for spec in condition.setup.seats)
    return tuple(
        each and each.model and (each.architecture, each.server, each.needs_a_fit) for each in profiles
    )


def _samples(conditions: Sequence[Condition], workers: Workers) -> list[tuple[Condition, SampleGame]]:
    """Of each condition, or of a spread of them that has every kind."""
    spread = conditions[:: math.ceil(len(conditions) / _MOST_SAMPLES)]
    kinds = {_kind(each): each for each in (*conditions, *spread)}
    chosen = {each.name: each for each in (*spread, *kinds.values())}
    workers = workers if len(chosen) > 2 else Workers(1)  # So few are played before a process is up.
    found: dict[str, Any] = dict(
        workers.each(sample, ((name, cloudpickle.dumps(each.setup)) for name, each in chosen.items()))  # type: ignore[arg-type]
    )
    for name, each in found.items():
        if not isinstance(each, SampleGame):
            raise Failure(f"A game of {name} cannot be played: {each.cause}.")
    return [(each, found[name]) for name, each in chosen.items()]


def _added_up(
    left: Sequence[tuple[Condition, int]],
    samples: Sequence[tuple[Condition, SampleGame]],
    probes: Mapping[str, Probe],
    fits: Mapping[str, str],
    at_once: int,
    processes: int,
) -> RunEstimate:
    by_name = {condition.name: found for condition, found in samples}
    by_kind = {_kind(condition): found for condition, found in samples}
    loads: dict[str, Load] = {}
    cpu_s = 0.0
    for condition, games in left:
        found = by_name.get(condition.name) or by_kind[_kind(condition)]
        cpu_s += found.cpu_s * games
        for asked in found.asked:
            profile = _profile(condition, asked.seat).model_copy(update={"model": asked.model})
            known = probes[key := profile.server]
            if known.seconds is None and key in fits:
                fitted = parse_delay(fits[key])
                known = known._replace(seconds=(fitted.mean_ms or fitted.for_answer(0, 150, "")) / 1000)
            load = loads.get(key) or Load(asked.model, known, 0, 0, 0, profile.api_base is not None)
            mean_ms = profile.latency.mean_ms if profile.latency else None
            thought_s = load.seconds if mean_ms is None else mean_ms / 1000
            loops = max(profile.thoughts_in_flight, math.ceil(asked.calls / found.length_s))
            calls = min(asked.calls, loops * math.ceil(found.length_s / max(thought_s, 0.001)))
            loads[key] = load._replace(
                calls=load.calls + calls * games,
                characters=load.characters + calls * games * asked.characters,
                chain=max(load.chain, calls),
            )
    return RunEstimate(tuple(loads.values()), at_once, cpu_s / max(1, processes))
