"""Fits a persona to recordings.

Most limits are estimated directly. Three cannot be, since a lapse looks like a wait, a slip like a detour,
and a whim like a change of plan. Those are tuned by playing the same kitchens, until the proxy matches the
person in stay actions, long gaps, keys for each use of a station, and choices unlike the fast mind's.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean
from typing import Any

from coplay.errors import BadInput
from coplay.fitting.estimates import direct_estimates, overruns, spread_between
from coplay.fitting.tally import PlayTally, tally_game, total
from coplay.games.reseating import SAME, reseated
from coplay.games.seats import SeatSpec, proxy_spec, resolve_seat
from coplay.games.setup import Setup
from coplay.human_input.proxy.persona import Persona
from coplay.match.recording import Recording, open_recording
from coplay.match.seat import SeatSetup
from coplay.match.view import Frame
from coplay.teamwork.settings import Teamwork
from coplay.worlds.numbering import seat_number
from coplay.worlds.rng import derive
from coplay.worlds.world import World

FEWEST_KEYS = 100
FEWEST_USES = 10
FEWEST_CASES = 10
"""With fewer choices or lapses than this, their settings are not tuned."""
ROUNDS = 6
_TICKS_A_ROUND = (1200, 12_000)
"""The least and the most. Between them, a round is as long as the recordings: more would add little."""
FORESIGHT_SECONDS = 3.0
"""Not fitted: the recordings of a game do not show when a player made up their mind."""
_LONGEST_TRIAL = 2400
_KEYS_A_SLIP = 2.0
_ODD_CHOICES_A_WHIM = 0.6
_LAPSE_DAMPING = 0.5
"""These three are rough, and only set the size of a step of the search."""
_MOST = {"lapses": 0.9, "slips": 0.5, "whims": 1.0, "lapse": 10.0}


@dataclass
class Sample:
    """The recorded play in one kitchen, and the line-ups in which a proxy can stand in for it."""

    world: World
    players: list[PlayTally] = field(default_factory=list)
    lineups: list[tuple[SeatSpec | None, ...]] = field(default_factory=list)
    """One for each game. None is a seat that is being fitted."""


def read_samples(paths: Sequence[Path], seat: int | None = None) -> list[Sample]:
    """The play of the seat with this index, or by default of all people, by kitchen."""
    samples: dict[str, Sample] = {}
    for path in paths:
        recording = open_recording(path)
        chefs = _chefs(recording, seat)
        players = tally_game(recording.world, recording.frames(), chefs)
        if not players[0].ticks:
            continue
        world = recording.world.changed(ticks=min(players[0].ticks, _LONGEST_TRIAL))
        sample = samples.setdefault(world.kitchen.model_dump_json(exclude={"ticks"}), Sample(world))
        if world.ticks > sample.world.ticks:
            sample.world = world
        sample.players += players
        lineup = (None if chef in chefs else _stand_in(recording, chef) for chef in range(world.chefs))
        sample.lineups.append(tuple(lineup))
    played = total(player for sample in samples.values() for player in sample.players)
    if played.keys < FEWEST_KEYS or played.uses < FEWEST_USES:
        raise BadInput(
            f"Too little play to fit: {played.keys} key presses and {played.uses} uses of a station. "
            f"It takes {FEWEST_KEYS} and {FEWEST_USES}, which is about a minute of cooking. Give more games."
        )
    return list(samples.values())


def _chefs(recording: Recording, seat: int | None) -> list[int]:
    setups = recording.header.seats[: recording.world.chefs]
    listed = ", ".join(f"{number} is {setup.name!r}" for number, setup in enumerate(setups, 1))
    if recording.header.teamwork.turns != "simultaneous":
        raise BadInput(f"{recording.path}: the chefs took turns, which adds pauses. Leave it out.")
    if seat is not None and seat >= len(setups):
        raise BadInput(f"{recording.path}: there is no chef in seat {seat_number(seat)}: {listed}.")
    people = [index for index, setup in enumerate(setups) if setup.kind in ("person", "remote")]
    if seat is None and not people:
        raise BadInput(f"{recording.path}: no person played in it. Name a seat with --seat: {listed}.")
    return people if seat is None else [seat]


def _stand_in(recording: Recording, seat: int) -> SeatSpec:
    """A partner for the trials, which calls no model and runs no code of the user's."""
    if recording.header.seats[seat].kind in ("agent", "plugin"):
        return resolve_seat("fast")
    return reseated(recording, seat, SAME, {})


def fit_persona(samples: Sequence[Sample], tell: Callable[[int], None] = lambda done: None) -> Persona:
    """The persona that plays most like the samples. `tell` hears how many of the ROUNDS are done."""
    players = [player for sample in samples for player in sample.players]
    person = total(players)
    values = direct_estimates(person) | {"foresight": FORESIGHT_SECONDS, "slips": 0.02, "whims": 0.3}
    tried = []
    for number in range(ROUNDS):
        proxy = imitate(samples, _persona(values), seed=number)
        values |= _step(values, samples, proxy)
        tried.append(dict(values))
        tell(number + 1)
    values |= {name: fmean(each[name] for each in tried[ROUNDS // 3 :]) for name in _MOST}
    return _persona(values | {"spread": spread_between(players)})


def _step(values: dict[str, Any], samples: Sequence[Sample], proxy: Sequence[PlayTally]) -> dict[str, float]:
    """The values that would about close the gaps between the person and the proxy."""
    people = [total(sample.players) for sample in samples]
    person = total(people)

    def by_proxy(count: Callable[[PlayTally], int]) -> float:
        """What the proxy would count in as many ticks of each kitchen as the person played."""
        return sum(
            count(ours) * theirs.ticks / ours.ticks for theirs, ours in zip(people, proxy, strict=True)
        )

    keys = max(by_proxy(lambda tally: tally.keys), 1)
    seconds = sum(each.ticks * s.world.tick_ms for each, s in zip(people, samples, strict=True)) / 1000
    lapsing = sum(n for gap, n in person.intervals.items() if gap.kind != "gap_repeat") / person.keys
    too_quick = seconds / person.keys - seconds / keys
    odd, choices = by_proxy(lambda tally: tally.odd_choices), by_proxy(lambda tally: tally.choices)
    too_apt = (
        person.odd_choices / person.choices - odd / choices
        if person.choices >= FEWEST_CASES and choices
        else 0
    )
    too_direct = by_proxy(lambda tally: tally.uses) / keys / (person.uses / person.keys) - 1
    theirs, ours = overruns(person), overruns(total(proxy))
    too_brief = fmean(theirs) - fmean(ours) if min(len(theirs), len(ours)) >= FEWEST_CASES else 0
    steps = {
        "lapse": max(too_brief, -values["lapse"] / 2),
        "lapses": _LAPSE_DAMPING * too_quick / max(lapsing * values["lapse"], 0.1),
        "slips": too_direct / _KEYS_A_SLIP,
        "whims": too_apt / _ODD_CHOICES_A_WHIM,
    }
    return {name: min(max(values[name] + step, 0), _MOST[name]) for name, step in steps.items()}


def _persona(values: dict[str, Any]) -> Persona:
    rounded = {name: round(v, 3) if isinstance(v, float) else v for name, v in values.items()}
    return Persona.model_validate(Persona().model_copy(update=rounded).model_dump(mode="json"))


def imitate(samples: Sequence[Sample], persona: Persona, seed: int, rounds: int = 1) -> list[PlayTally]:
    """For each sample, the persona's play in the fitted seats."""
    proxy = proxy_spec(SeatSetup("proxy", "proxy"), persona)
    recorded = sum(len(sample.lineups) * sample.world.ticks for sample in samples)
    ticks = rounds * min(max(recorded, _TICKS_A_ROUND[0]), _TICKS_A_ROUND[1])
    tallies = []
    for sample in samples:
        games = max(1, round(ticks * len(sample.lineups) / recorded))
        players = []
        for number, lineup in enumerate(islice(cycle(sample.lineups), seed * games, (seed + 1) * games)):
            setup = Setup(sample.world, tuple(spec or proxy for spec in lineup), Teamwork())
            chefs = [chef for chef, spec in enumerate(lineup) if spec is None]
            players += tally_game(sample.world, unrecorded(setup, derive(seed, "fit", number)), chefs)
        tallies.append(total(players))
    return tallies


def unrecorded(setup: Setup, seed: int) -> Iterator[Frame]:
    """The frames of a trial game, which leaves no file."""
    match = setup.match(seed)
    with ExitStack() as stack:
        seats = [spec.make("virtual") for spec in setup.seats if spec.make]
        for index, seat in enumerate(seats):
            stack.callback(seat.close)
            seat.start(match.world, index, derive(seed, "seat", index))
        while not match.over:
            for seat, view in zip(seats, match.views, strict=True):
                seat.see(view)
            yield match.advance([seat.collect() for seat in seats])
