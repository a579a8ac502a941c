"""The delay `tokens:FIRST:RATE` that fits a model's measured calls, so that one real run can be repeated."""

from collections.abc import Iterable, Sequence
from statistics import StatisticsError, fmean, linear_regression
from typing import NamedTuple

from coplay.match.view import Thought

LEAST_CALLS = 3


class TimedCall(NamedTuple):
    """One answer of a model."""

    tokens: int
    seconds: float
    overlapped: bool


class TokenFit(NamedTuple):
    """A line through calls' times by their output tokens. As text it is a value for `latency`."""

    first_s: float
    rate: float | None
    """Tokens a second. None if longer answers took no longer, and then `first_s` is the mean time."""
    calls: int
    overlapped: bool
    """Too few calls ran alone, so it is fitted to some that overlapped."""

    def seconds(self, tokens: float) -> float:
        """How long an answer of this length takes."""
        return self.first_s + (tokens / self.rate if self.rate else 0)

    def __str__(self) -> str:
        first = f"{round(self.first_s * 1000)}ms"
        return first if self.rate is None else f"tokens:{first}:{float(f'{self.rate:.3g}'):g}"


def timed_call(thought: Thought) -> TimedCall | None:
    """The thought as a call to fit, or None if no model's answer with a count of tokens ended it."""
    if thought.tokens_out and thought.seconds and thought.fault != "provider":
        return TimedCall(thought.tokens_out, thought.seconds, thought.overlapped)
    return None


def fit_tokens(calls: Iterable[Sequence[float]]) -> TokenFit | None:
    """Fit by least squares, so that the fitted delay has the calls' mean.

    Args:
        calls: One model's, each with the fields of a `TimedCall`. Those that overlapped are left out if
            enough others remain.

    Returns:
        The fit, or None for fewer than `LEAST_CALLS`.
    """
    every = list(calls)
    alone = [call for call in every if not call[2]]
    used = alone if len(alone) >= LEAST_CALLS else every
    if len(used) < LEAST_CALLS:
        return None
    tokens, seconds = [call[0] for call in used], [call[1] for call in used]
    try:
        slope, first = linear_regression(tokens, seconds)
    except StatisticsError:  # The answers were all of one length.
        slope, first = 0, 0
    if first < 0:
        slope, first = sum(seconds) / sum(tokens), 0
    if slope < 1e-6:
        return TokenFit(fmean(seconds), None, len(used), used is every)
    return TokenFit(first, 1 / slope, len(used), used is every)
