"""How late the ticks ran, the delays that were added on purpose, and those of a real network."""

import math
from collections import Counter
from random import Random

from coplay.match.delay import Delay, in_ticks
from coplay.match.seat import SeatSetup
from coplay.match.view import Note
from coplay.measures.numbers import Measures, quantile, ratio

_DRAWS = 2000


def effective_s(delay: Delay, tick_ms: int, at_least: int = 0) -> float | None:
    """The mean of a delay once it is rounded up to whole ticks. None if it depends on the answer."""
    if delay.of_answer:
        return None
    rng = Random(0)
    times = delay.ms if delay.kind in ("fixed", "trace") else [delay.draw(rng) for _ in range(_DRAWS)]
    return sum(in_ticks(ms, tick_ms, at_least) for ms in times) / len(times) * tick_ms / 1000


def lateness(late_ms: Counter[float]) -> Measures:
    shares = {"p50": 0.5, "p99": 0.99, "max": 1.0}
    return {f"tick_late_{name}_ms": quantile(late_ms, share) for name, share in shares.items()}


class LinkTiming:
    """One seat's way to the match."""

    def __init__(self, setup: SeatSetup, tick_ms: int) -> None:
        delays = {"see": (setup.see, 0), "act": (setup.act, 0), "say": (setup.say, 1)}
        self._added = {
            f"{name}_delay_s": None if delay.none else effective_s(delay, tick_ms, at_least)
            for name, (delay, at_least) in delays.items()
        }
        self._remote = False
        self._round_trips: Counter[float] = Counter()
        self._ages: Counter[float] = Counter()
        self._dropped = self._disconnects = 0

    def note(self, note: Note) -> None:
        kind = note.get("kind")
        if kind not in ("net", "net_dropped", "net_link"):
            return
        self._remote = True
        amounts = {key: value for key, value in note.items() if _is_amount(value)}
        if kind == "net_dropped":
            self._dropped += sum(amounts.values())
        elif kind == "net_link":
            self._disconnects += note.get("up") is False
        else:
            if "rtt_ms" in amounts:
                self._round_trips[round(amounts["rtt_ms"], 2)] += 1
            if "age" in amounts:
                self._ages[amounts["age"]] += 1

    def seat(self) -> Measures:
        actions = self._ages.total()
        network = {
            "rtt_p50_ms": quantile(self._round_trips, 0.5),
            "rtt_p99_ms": quantile(self._round_trips, 0.99),
            "action_age_ticks": ratio(sum(age * count for age, count in self._ages.items()), actions),
            "on_time_share": ratio(self._ages[0], actions),
            "net_dropped": self._dropped,
            "disconnects": self._disconnects,
        }
        return self._added | (network if self._remote else dict.fromkeys(network))


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value < math.inf
