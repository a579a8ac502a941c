"""Finds a scenario's floor by a race of the players who do not think, and judges whether thinking pays."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from coplay.errors import BadInput, Failure
from coplay.files.saving import save
from coplay.files.sealing import sealed, unsealed
from coplay.files.user_cache import kept_folder
from coplay.games.setup import Setup
from coplay.match.clocks import run_virtual
from coplay.match.view import Frame
from coplay.measures.facts import HiddenFacts
from coplay.measures.statistics import paired_difference
from coplay.reference_players.catalogue import FAST_MIND, ORACLE, REFERENCE_PLAYERS
from coplay.suite.fingerprint import fingerprint_of
from coplay.suite.scenarios import PLAIN, Scenario, Suite
from coplay.worlds.choices import raw_in

LEAST_HEADROOM = 0.25
FIRST_SEED = 2_000_000
"""Floors are found on seeds from here on, which no bench is likely to play."""
_HEATS = ((1, 8), (2, 4), (4, 2), (8, 1))
"""On how many seeds the players are compared in each heat, and how many go on."""
_TUNED_AFTER = 2


class Admission(NamedTuple):
    """A scenario's floor, with the mean game scores that it and the ceiling had in the race."""

    player: str
    floor: float
    ceiling: float
    admitted: bool


def is_admitted(floor: float, ceiling: float) -> bool:
    """Whether a ceiling's mean game score is far enough above the floor's for a score to mean something."""
    return ceiling > max(floor, 0) and ceiling - floor >= LEAST_HEADROOM * abs(floor)


def judge(scenario: Scenario) -> Admission:
    """Find the floor. The scenario is admitted if the ceiling is clearly above it, and far enough."""
    race = _Race(scenario)
    player, seeds = race.winner(), _HEATS[-1][0]
    floor, ceiling = race.scores(player, seeds), race.scores(ORACLE, seeds)
    clear = paired_difference(ceiling, floor).clear
    return Admission(
        player, fmean(floor), fmean(ceiling), clear and is_admitted(fmean(floor), fmean(ceiling))
    )


def with_floors(suite: Suite, families: Sequence[str] = ()) -> Suite:
    """The suite with a floor for each scenario of these families that names none."""
    floors = {each.name: each.floor or _floor_of(each) for each in suite.scenarios_of(families)}
    scenarios = (
        each.model_copy(update={"floor": floors.get(each.name, each.floor)}) for each in suite.scenarios
    )
    return suite.model_copy(update={"scenarios": tuple(scenarios)})


def play(setup: Setup, seed: int, watcher: Callable[[Frame], None] = lambda frame: None) -> int:
    """The score of a game, of which no recording is kept."""
    with tempfile.TemporaryDirectory() as folder, setup.game(seed, "virtual", Path(folder) / "game") as game:
        game.watchers.append(watcher)
        run_virtual(game)
    return game.match.state.score


def _floor_of(scenario: Scenario) -> str:
    """The race is run once, so that a bench which is resumed has the same floor."""
    if scenario.family == PLAIN:
        return FAST_MIND
    key = fingerprint_of([scenario])
    path = kept_folder() / "floors" / f"{key}.json"
    with suppress(OSError):
        if kept := unsealed(path.read_bytes(), key):
            return str(kept["floor"])
    floor = _Race(scenario).winner()
    with suppress(BadInput, Failure):
        save(path, sealed({"floor": floor}, key))
    return floor


class _Race:
    """Successive halving: all play a few seeds, and only the better ones play more."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._scores: dict[str, list[int]] = {}

    def scores(self, player: str, seeds: int) -> list[int]:
        played, setup = self._scores.setdefault(player, []), self._scenario.with_floor(player)
        played += [play(setup, FIRST_SEED + number) for number in range(len(played), seeds)]
        return played[:seeds]

    def winner(self) -> str:
        players = self._entrants()
        for seeds, go_on in _HEATS:
            players.sort(key=lambda player: -sum(self.scores(player, seeds)))
            if seeds == _TUNED_AFTER:
                players += _variants(players[0])
                players.sort(key=lambda player: -sum(self.scores(player, seeds)))
            players = players[:go_on]
        return players[0]

    def _entrants(self) -> list[str]:
        """The players who have something to go by, as a game with the fast mind shows."""
        setup, seat = self._scenario.with_floor(FAST_MIND), self._scenario.index
        hidden, seen, kitchen = HiddenFacts(setup.world, seat), set[str](), setup.world.kitchen
        raws = [raw_in(kitchen, dish) for dish in kitchen.dishes]
        spare = set(kitchen.ingredients).difference(*raws)
        telling = frozenset.union(*raws) - frozenset.intersection(*raws)

        def watch(frame: Frame) -> None:
            for sender, note in frame.notes:
                hidden.note(frame.tick, sender, note)
            kinds = {"order" if each.kind == "favourite" else each.kind for each in hidden.at(frame.state)}
            seen.update(kinds)
            if "order" in kinds:
                seen.update("talk" for each in frame.messages if each.message.kind in ("chat", "inform"))
                foods = {
                    e.item.name for e in frame.events if e.item and e.kind == "fetched" and e.chef != seat
                }
                seen.update(cue for cue, among in (("fetch", telling), ("sign", spare)) if foods & among)

        self._scores[FAST_MIND] = [play(setup, FIRST_SEED, watch)]
        return [FAST_MIND, *(each for cue, players in _ENTRANTS.items() if cue in seen for each in players)]


def _crossed(name: str, **options: Sequence[object]) -> list[str]:
    levels = product(*([f"{key}={value}".lower() for value in values] for key, values in options.items()))
    return [",".join([name, *each]) for each in levels]


def _variants(player: str) -> list[str]:
    """The same reflex with other constants."""
    tunable = REFERENCE_PLAYERS[player.partition(",")[0]].settings.model_fields
    return [f"{player},{each}" for each in ("most=2", "most=4", "keeps=12s") if "most" in tunable]


_YES_NO = (False, True)
_ENTRANTS = {
    "order": ["every_dish", "every_food", "half_menu", "in_turn", "one_dish"],
    "talk": [*_crossed("last_named", cancels=_YES_NO, foods=_YES_NO), "what_followed,cue=word"],
    "fetch": [
        *_crossed("last_fetched", fetches=(1, 2, 3), skips_shown=(True,)),
        *_crossed("last_fetched", fetches=(2,)),
        *_crossed("most_fetched", counts=("fetched", "loaded")),
        *_crossed("in_play", least=(0.1, 0.55)),
        "what_followed,cue=food",
    ],
    "sign": ["sign_table", *_crossed("what_followed", cue=("counter",))],
    "coming": ["last_fetched,ahead=true", "pattern_bet"],
    "overlooked": [
        *("tell_all", "remind", "round_up"),
        *_crossed("tell_late", waits=("1s", "2s", "3s", "5s"), unless_fetched=(True,)),
        *_crossed("tell_late", waits=("4s", "8s")),
        *_crossed("tell_late", waits=("3s", "6s"), unless_fetched=(True,), if_idle=("1.5s",)),
        *_crossed("tell_missed", likely=(0.5, 0.7)),
    ],
}
"""By what a game has in it: the kinds of hidden fact, and what the partners give to go by."""
