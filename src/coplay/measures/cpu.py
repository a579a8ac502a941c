"""The time that a plug-in's own code takes in a tick, which the virtual clock does not charge it for."""

from collections import Counter

from coplay.match.view import Note
from coplay.measures.numbers import Measures, quantile, ratio

TOO_SLOW = 0.01
"""The share of ticks that a busy machine alone may make a quick plug-in miss."""


class CpuTime:
    """One seat's. A tick with no note took under a millisecond."""

    def __init__(self) -> None:
        self._ms: Counter[int] = Counter()
        self._too_slow = 0

    def note(self, note: Note) -> None:
        if note.get("kind") == "cpu" and type(ms := note.get("ms")) is int:
            self._ms[ms] += 1
            self._too_slow += note.get("too_slow") is True

    def seat(self, ticks: int) -> Measures:
        every_tick = self._ms + Counter({0: ticks - self._ms.total()})
        measures = {
            "cpu_p50_ms": quantile(every_tick, 0.5),
            "cpu_p95_ms": quantile(every_tick, 0.95),
            "too_slow_share": ratio(self._too_slow, ticks),
        }
        return measures if self._ms else dict.fromkeys(measures)
