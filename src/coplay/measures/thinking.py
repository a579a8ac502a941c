"""One seat's thoughts: their fates, their latency, the age of its plans and what they cost."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from coplay.match.view import WARM_START, Thought
from coplay.measures.numbers import Measures, quantile, ratio, seconds
from coplay.measures.token_fit import TimedCall, fit_tokens, timed_call
from coplay.worlds.numbering import seat_number

MOST_PROVIDER_FAILURES = 0.1
"""The share of a seat's thoughts that its model's provider may fail before the game is spoiled."""


def why_spoiled(seats: Sequence[Mapping[str, Any]]) -> str | None:
    """Say whether a game measures a provider's outage more than its players.

    Args:
        seats: The measures of each seat.

    Returns:
        The reason, or None for a game that counts. A model's own invalid answers never spoil one.
    """
    for seat, measures in enumerate(seats):
        failed, asked = measures.get("thoughts_provider_failed"), measures["thoughts_asked"]
        if failed and failed > MOST_PROVIDER_FAILURES * asked:
            return (
                f"the provider failed {failed} of the {asked} thoughts of seat {seat_number(seat)}, "
                f"which is over {MOST_PROVIDER_FAILURES:.0%}"
            )
    return None


class Thinking:
    def __init__(self, tick_ms: int) -> None:
        self._tick_ms = tick_ms
        self._fates: Counter[str] = Counter()
        self._open: set[int] = set()
        self._latencies: Counter[int] = Counter()
        self._plan: tuple[int, Thought] | None = None
        """The last plan that was applied, with its first tick."""
        self._planned = self._age = 0
        self._spent: dict[str, float] = {}
        self._calls: dict[str, list[TimedCall]] = {}

    @property
    def thinks(self) -> bool:
        return bool(self._fates)

    def record(self, tick: int, thought: Thought) -> None:
        if thought.id not in self._open:
            self._fates["asked"] += 1
            self._open.add(thought.id)
        if thought.status == "asked":
            return
        self._open.discard(thought.id)
        self._fates[thought.status] += 1
        self._fates["overrun"] += thought.overrun
        self._fates["provider_failed"] += thought.fault == "provider"
        self._fates["overlapped"] += thought.overlapped
        if call := timed_call(thought):
            self._calls.setdefault(thought.planner, []).append(call)
        if thought.arrived is not None and thought.arrived >= thought.asked and thought.why != WARM_START:
            self._latencies[thought.arrived - thought.asked] += 1
        if thought.status == "applied":
            self._close_plan(tick)
            self._plan = tick, thought
        for name in ("tokens_in", "tokens_out", "cost_usd"):
            if (amount := getattr(thought, name)) is not None:
                self._spent[name] = self._spent.get(name, 0) + amount

    def seat(self, ticks: int) -> Measures:
        self._close_plan(ticks)
        fates = ("asked", "applied", "dropped", "failed", "overrun", "provider_failed", "overlapped")
        most_used: list[TimedCall] = max(self._calls.values(), key=len, default=[])
        fit = fit_tokens(most_used)
        measures = {
            **{f"thoughts_{fate}": self._fates[fate] for fate in fates},
            "latency_p50_s": seconds(quantile(self._latencies, 0.5), self._tick_ms),
            "latency_p95_s": seconds(quantile(self._latencies, 0.95), self._tick_ms),
            "first_token_s": fit and fit.first_s,
            "tokens_per_s": fit and fit.rate,
            "planned_share": ratio(self._planned, ticks),
            "plan_age_s": seconds(ratio(self._age, self._planned), self._tick_ms),
            **{name: self._spent.get(name) for name in ("tokens_in", "tokens_out", "cost_usd")},
        }
        return measures if self.thinks else dict.fromkeys(measures)

    def _close_plan(self, now: int) -> None:
        if self._plan is None:
            return
        (first, thought), self._plan = self._plan, None
        ticks = max(0, (now if thought.until is None else min(now, thought.until)) - first)
        self._planned += ticks
        self._age += ticks * (first - thought.saw) + ticks * (ticks - 1) // 2
