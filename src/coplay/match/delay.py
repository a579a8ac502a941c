"""Delays, and the line that holds back views, actions and messages."""

import math
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Generic, Literal, TypeVar

from coplay.errors import BadInput
from coplay.files.settings import milliseconds
from coplay.files.text import read_text

_FORMS = "Write 0, 250ms, 2s, uniform:1s:3s, lognormal:2s:0.5, trace:FILE or measured."


@dataclass(frozen=True, slots=True)
class Delay:
    """A distribution of times. It is whole, so it can go to a machine without the trace file."""

    text: str = "0"
    kind: Literal["fixed", "uniform", "lognormal", "trace", "measured"] = "fixed"
    ms: tuple[int, ...] = (0,)
    """The time, the two bounds, the median, or the trace."""
    sigma: float = 0.0

    def __str__(self) -> str:
        return self.text

    @property
    def none(self) -> bool:
        return self.kind == "fixed" and self.ms == (0,)

    @property
    def mean_ms(self) -> float | None:
        return sum(self.ms) / len(self.ms) * math.exp(self.sigma**2 / 2) if self.ms else None

    def draw(self, rng: Random) -> int:
        """One delay in milliseconds. A measured one is not drawn, and gives 0."""
        match self.kind:
            case "fixed":
                return self.ms[0]
            case "uniform":
                return rng.randint(*self.ms)
            case "lognormal":
                return round(self.ms[0] * rng.lognormvariate(0, self.sigma))
            case "trace":
                return rng.choice(self.ms)
            case "measured":
                return 0


def parse_delay(written: object, beside: Path = Path()) -> Delay:
    """Read any form of delay.

    Args:
        written: Such as `2s`, `uniform:1s:3s` or `trace:calls.txt`.
        beside: The folder from which a relative trace file is taken.

    Returns:
        The delay, with any trace read in.

    Raises:
        ValueError: The text or the trace is wrong.
    """
    if isinstance(written, Delay):
        return written
    text = str(written).strip()
    form, _, rest = text.partition(":")
    try:
        match form.lower(), rest.split(":"):
            case "measured", [""]:
                return Delay("measured", "measured", ())
            case "trace", _ if rest:
                return Delay(text, "trace", _read_trace(beside / rest))
            case "uniform", [low, high] if milliseconds(low) <= milliseconds(high):
                return Delay(text, "uniform", (milliseconds(low), milliseconds(high)))
            case "lognormal", [median, sigma] if 0 <= float(sigma) <= 10:
                return Delay(text, "lognormal", (milliseconds(median),), float(sigma))
            case _, [""]:
                return Delay(text, "fixed", (milliseconds(form),))
    except BadInput:
        raise
    except ValueError:
        pass
    raise BadInput(f"{text!r} is not a delay. {_FORMS}")


def _read_trace(path: Path) -> tuple[int, ...]:
    times = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not (cell := line.strip().strip('",;').strip()):
            continue
        try:
            seconds = float(cell)
        except ValueError:
            seconds = math.nan
        if not 0 <= seconds < 1e9:
            raise BadInput(
                f"{path}: line {number}: {cell!r:.40} is not a time. Write seconds, one a line: 1.25"
            )
        times.append(round(seconds * 1000))
    if not times:
        raise BadInput(f"{path}: the trace is empty. Write seconds, one a line: 1.25")
    return tuple(times)


def in_ticks(ms: int, tick_ms: int, at_least: int = 0) -> int:
    """Turn a delay into ticks.

    Args:
        ms: The delay in milliseconds.
        tick_ms: The length of a tick.
        at_least: The least result: 1 for thoughts and messages.

    Returns:
        Whole ticks, rounded up.
    """
    return max(at_least, -(-ms // tick_ms))


T = TypeVar("T")


class DelayLine(Generic[T]):
    """Holds things back for a drawn number of ticks, and keeps their order."""

    def __init__(self, delay: Delay, tick_ms: int, seed: int, at_least: int = 0) -> None:
        self.delay = delay
        self._tick_ms = tick_ms
        self._at_least = at_least
        self._rng = Random(seed)
        self.waiting: deque[tuple[int, T]] = deque()

    def push(self, now: int, thing: T) -> int:
        """Send `thing` in tick `now`, and return the tick in which it comes out."""
        due = now + in_ticks(self.delay.draw(self._rng), self._tick_ms, self._at_least)
        if self.waiting:
            due = max(due, self.waiting[-1][0])
        self.waiting.append((due, thing))
        return due

    def pop(self, now: int) -> list[T]:
        """All that is due by tick `now`, oldest first."""
        arrived = []
        while self.waiting and self.waiting[0][0] <= now:
            arrived.append(self.waiting.popleft()[1])
        return arrived
