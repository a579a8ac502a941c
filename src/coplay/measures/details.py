"""What reports show beyond the measures. It costs more than they do, so `measure` leaves it out."""

from collections import Counter
from hashlib import blake2b
from typing import Any

from coplay.match.recording import Recording
from coplay.match.view import Frame
from coplay.measures.activity import was_active
from coplay.measures.beliefs import best_guess
from coplay.measures.losses import Losses
from coplay.measures.token_fit import TimedCall, timed_call
from coplay.skills.partners.inference import nearest_suitable
from coplay.worlds.state import Pos

Digest = dict[str, Any]
"""All that tables and reports need of one game, as JSON: its `result` and its `details`."""

HORIZON = 10
"""Guesses are told apart up to this many ticks before the use. The last class holds all earlier ones."""
_MOST_CAUSES = 5

_Guess = tuple[int, Pos | None, Pos | None]
"""A seat, its guess at a chef's next station, and the nearest suitable one."""


def use_of_time(frame: Frame, chef: int) -> str:
    """Say what a chef did with a tick.

    Args:
        frame: The tick.
        chef: The chef's index.

    Returns:
        Working, walking, blocked, waiting on a thought, or idle.
    """
    for event in frame.events:
        if event.chef == chef:
            return "blocked" if event.kind == "blocked" else "working"
    if was_active(frame, chef):
        return "walking"
    intent = frame.intents[chef]
    return "waiting on a thought" if intent and intent.waiting else "idle"


class Details:
    """Gathers what a report shows of one recording beyond its measures. Show it each frame with `watch`."""

    def __init__(self, recording: Recording) -> None:
        self._world, self._setups = recording.world, recording.header.seats
        self._chefs = range(self._world.chefs)
        self._time: list[Counter[str]] = [Counter() for _ in self._setups]
        self._play = blake2b(digest_size=8)
        self._planners: list[set[str]] = [set() for _ in self._setups]
        self._errors: list[Counter[str]] = [Counter() for _ in self._setups]
        self._calls: dict[str, list[TimedCall]] = {}
        self._losses = {
            seat: Losses(self._world, seat) for seat, each in enumerate(self._setups) if each.kind == "agent"
        }
        self._guessers: set[int] = set()
        self._recent: list[list[list[_Guess]]] = [[] for _ in self._chefs]
        """For each chef, the guesses of the last ticks since it used a station."""
        self._earlier: list[Counter[_Guess]] = [Counter() for _ in self._chefs]
        self._scenes: list[object] = [None for _ in self._chefs]
        self._nearest: list[Pos | None] = [None for _ in self._chefs]
        """The baseline's guess, which is made again only when its chef or an item has changed."""
        self._horizons = [[[0, 0, 0] for _ in range(HORIZON + 1)] for _ in self._setups]

    def watch(self, frame: Frame) -> None:
        self._play.update("".join(frame.actions).encode())
        for losses in self._losses.values():
            losses.watch(frame)
        for seat, beliefs in enumerate(frame.beliefs):
            if beliefs and seat not in self._guessers and any(belief.station for belief in beliefs):
                self._guessers.add(seat)
        for chef in self._chefs:
            self._time[chef][use_of_time(frame, chef)] += 1
            if self._guessers - {chef}:
                self._keep_guesses(frame, chef)
        for event in frame.events:
            if event.chef is not None and event.kind != "blocked":
                self._judge_guesses(event.chef, event.pos)
        for seat, thought in frame.thoughts:
            if thought.planner:
                self._planners[seat].add(thought.planner)
            if call := timed_call(thought):
                self._calls.setdefault(thought.planner, []).append(call)
            if thought.status == "failed":
                errors, cause = self._errors[seat], (thought.error or "no cause was recorded")[:200]
                errors[cause if cause in errors or len(errors) < _MOST_CAUSES else "other causes"] += 1

    def summary(self) -> dict[str, Any]:
        """As JSON. `horizons` has, for each number of ticks before a use: guesses, right ones, and how many
        of the nearest suitable stations were right."""
        seats = [
            {
                "kind": setup.kind,
                "time": dict(self._time[seat]),
                "planners": sorted(self._planners[seat]),
                "latency": setup.traits.latency,
                "errors": dict(self._errors[seat]),
                "losses": self._losses[seat].summary() if seat in self._losses else None,
                "horizons": self._horizons[seat] if seat in self._guessers else None,
            }
            for seat, setup in enumerate(self._setups)
        ]
        return {"play": self._play.hexdigest(), "seats": seats, "calls": self._calls}

    def _keep_guesses(self, frame: Frame, chef: int) -> None:
        state = frame.before
        if (scene := (state.chefs[chef], state.items)) != self._scenes[chef]:
            self._scenes[chef], self._nearest[chef] = scene, nearest_suitable(self._world, state, chef)
        nearest = self._nearest[chef]
        recent = self._recent[chef]
        recent.append(
            [
                (seat, best_guess(frame.beliefs[seat], chef), nearest)
                for seat in self._guessers
                if seat != chef
            ]
        )
        if len(recent) > HORIZON:
            for guess in recent.pop(0):
                self._earlier[chef][guess] += 1

    def _judge_guesses(self, chef: int, used: Pos | None) -> None:
        recent, earlier = self._recent[chef], self._earlier[chef]
        guesses = [(ahead, guess, 1) for ahead, tick in enumerate(reversed(recent)) for guess in tick]
        guesses += [(HORIZON, guess, ticks) for guess, ticks in earlier.items()]
        for ahead, (seat, station, nearest), ticks in guesses:
            tally = self._horizons[seat][ahead]
            tally[0] += ticks
            tally[1] += ticks * (station == used)
            tally[2] += ticks * (nearest == used)
        recent.clear()
        earlier.clear()
