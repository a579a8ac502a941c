"""How right each seat's beliefs about its partners were."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from coplay.match.view import Belief, Frame
from coplay.measures.game_info import GameInfo
from coplay.measures.numbers import Measures, ratio
from coplay.worlds.state import Pos

_chef_and_station = attrgetter("chef", "station")


def best_guess(beliefs: Sequence[Belief], chef: int) -> Pos | None:
    """The station in the most confident of the beliefs about this chef."""
    station, most = None, -1.0
    for belief in beliefs:
        if belief.chef == chef and belief.station is not None and (belief.confidence or 0) > most:
            station, most = belief.station, belief.confidence or 0
    return station


@dataclass(slots=True)
class _Guesses:
    """One seat's guesses at one chef's next station, kept as spans of ticks until the chef uses one."""

    seat: int
    chef: int
    station: Pos | None = None
    since: int = 0
    ticks: dict[Pos | None, int] = field(default_factory=dict)

    def move(self, tick: int, station: Pos | None) -> None:
        self.ticks[self.station] = self.ticks.get(self.station, 0) + tick - self.since
        self.station, self.since = station, tick


class Beliefs:
    def __init__(self, game: GameInfo) -> None:
        setups, chefs = game.seats, range(game.world.chefs)
        pairs = [_Guesses(seat, chef) for seat in range(len(setups)) for chef in chefs if chef != seat]
        self._of_seat = [[pair for pair in pairs if pair.seat == seat] for seat in range(len(setups))]
        self._of_chef = [[pair for pair in pairs if pair.chef == chef] for chef in chefs]
        self._held: list[dict[int, Pos | None]] = [{} for _ in setups]
        """Each seat's best guess at each chef's next station."""
        self._proxies = {chef for chef in chefs if setups[chef].kind == "proxy"}
        self._guessers: set[int] = set()
        self._right, self._judged = [0] * len(setups), [0] * len(setups)
        self._role_right, self._role_judged = [0] * len(setups), [0] * len(setups)
        self._role_guessers: set[int] = set()
        self._roles: list[tuple[int, bool]] = []
        """For each seat and each proxy that has a role now: the seat, and whether it has it right."""
        self._roles_since = 0

    def believe(self, frame: Frame) -> None:
        """For a frame in which a belief or an intent changes, before its events."""
        tick = frame.before.tick
        if self._proxies:
            self._settle_roles(tick)
        for seat, beliefs in enumerate(frame.beliefs):
            stations = dict(map(_chef_and_station, beliefs))
            if len(stations) < len(beliefs):
                stations = {chef: best_guess(beliefs, chef) for chef in stations}
            if stations == self._held[seat]:
                continue
            self._held[seat] = stations
            for pair in self._of_seat[seat]:
                if (station := stations.get(pair.chef)) != pair.station:
                    pair.move(tick, station)
                    self._guessers.add(seat)
        for chef in self._proxies:
            intent = frame.intents[chef]
            for pair in self._of_chef[chef] if intent and intent.role else ():
                role = next(
                    (each.role for each in frame.beliefs[pair.seat] if each.chef == chef and each.role), None
                )
                self._roles.append((pair.seat, intent is not None and role == intent.role))
                if role:
                    self._role_guessers.add(pair.seat)

    def watch(self, frame: Frame) -> None:
        for event in frame.events:
            for pair in (
                self._of_chef[event.chef] if event.chef is not None and event.kind != "blocked" else ()
            ):
                pair.move(frame.state.tick, pair.station)
                self._right[pair.seat] += pair.ticks.get(event.pos, 0)
                self._judged[pair.seat] += sum(pair.ticks.values())
                pair.ticks.clear()

    def seat(self, seat: int, ticks: int) -> Measures:
        self._settle_roles(ticks)
        goal = ratio(self._right[seat], self._judged[seat])
        role = ratio(self._role_right[seat], self._role_judged[seat])
        return {
            "goal_accuracy": goal if seat in self._guessers else None,
            "role_accuracy": role if seat in self._role_guessers else None,
        }

    def _settle_roles(self, tick: int) -> None:
        for seat, right in self._roles:
            self._role_judged[seat] += tick - self._roles_since
            self._role_right[seat] += right * (tick - self._roles_since)
        self._roles, self._roles_since = [], tick
