"""Delays, and the line that holds back views, actions and messages."""

import math
import re
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Generic, Literal, TypeVar

from coplay.errors import BadInput
from coplay.files.settings import milliseconds
from coplay.files.text import read_text

_FORMS = "Write 0, 250ms, 2s, uniform:1s:3s, lognormal:2s:0.5, trace:FILE, tokens:400ms:80 or measured."
_TRACE_FORM = "Write one column of seconds: 1.25, 1,25, 1.25s or 1250ms."
_TRACED = re.compile(r"\+?((?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?)\s*(ms|s|secs?|seconds?)?")
_HEADER = re.compile(r"(?!nan$|inf$)[^\W\d][^,;\t]*")
_WORD_BREAK = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_SAYS_MS = re.compile(r"(?:(?<![a-z])|latency|time|duration|delay|elapsed)(ms|msecs?)(?![a-z])|milli")
_SAYS_ANOTHER_UNIT = re.compile(r"(?<![a-z])(us|µs|μs|ns|usecs?|minutes?)(?![a-z])|micro|nano")
_ERROR_CELL = re.compile(r"#[A-ZÀ-Ü/_\d¡]+[!?]|#N/[AVD]|#NV|#{3,}|Err:\d+")
CHARACTERS_A_TOKEN = 4
"""How the tokens of a text are counted where no model has counted them."""


@dataclass(frozen=True, slots=True)
class Delay:
    """A distribution of times. It is whole, so it can go to a machine without the trace file."""

    text: str = "0"
    kind: Literal["fixed", "uniform", "lognormal", "trace", "tokens", "measured"] = "fixed"
    ms: tuple[int, ...] = (0,)
    """The time, the two bounds, the median, the trace, or the time to the first token."""
    sigma: float = 0.0
    rate: float = 0.0
    """Tokens a second."""

    def __str__(self) -> str:
        return self.text

    @property
    def none(self) -> bool:
        return self.kind == "fixed" and self.ms == (0,)

    @property
    def of_answer(self) -> bool:
        """Whether it is known only once the answer is there: use `for_answer`, and not `draw`."""
        return self.kind in ("tokens", "measured")

    @property
    def mean_ms(self) -> float | None:
        """None if it depends on the answer."""
        return None if self.of_answer else sum(self.ms) / len(self.ms) * math.exp(self.sigma**2 / 2)

    def for_answer(self, seconds: float, tokens_out: int | None, text: str) -> int:
        """Work out a `measured` or a `tokens` delay.

        Args:
            seconds: What the call really took.
            tokens_out: The answer's tokens, reasoning included, if a model counted them.
            text: The answer, or its JSON, for counting them otherwise.

        Returns:
            Milliseconds.
        """
        if self.kind == "measured":
            return round(seconds * 1000)
        tokens = math.ceil(len(text) / CHARACTERS_A_TOKEN) if tokens_out is None else tokens_out
        return self.ms[0] + math.ceil(1000 * tokens / self.rate)

    def draw(self, rng: Random) -> int:
        """One delay in milliseconds. One that depends on the answer is not drawn, and gives 0."""
        match self.kind:
            case "fixed":
                return self.ms[0]
            case "uniform":
                return rng.randint(*self.ms)
            case "lognormal":
                return round(self.ms[0] * rng.lognormvariate(0, self.sigma))
            case "trace":
                return rng.choice(self.ms)
            case "tokens" | "measured":
                return 0


class Unfitted(Delay):
    """`measured`, but only because nobody gave a model a latency. A sweep fits one in its place."""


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
            case "tokens", [first, rate] if 0.001 <= float(rate) <= 1e9:
                return Delay(text, "tokens", (milliseconds(first),), rate=float(rate))
            case _, [""]:
                return Delay(text, "fixed", (milliseconds(form),))
    except BadInput:
        raise
    except ValueError:
        pass
    raise BadInput(f"{text!r} is not a delay. {_FORMS}")


def _read_trace(path: Path) -> tuple[int, ...]:
    """One time a line, perhaps under a header. A bare number is seconds, unless the header says ms."""
    times: list[int] = []
    header = ""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        written = line.strip().strip("\"',;").strip()
        if _ERROR_CELL.fullmatch(written):
            raise BadInput(
                f"{path}: line {number}: {written!r:.40} is a spreadsheet's error. Mend or delete it."
            )
        if not (cell := written.lower()) or cell.startswith("#"):
            continue
        found = _TRACED.fullmatch(cell)
        if not found and not times and not header and _HEADER.fullmatch(cell):
            header = _WORD_BREAK.sub(" ", written).lower()
            if _SAYS_ANOTHER_UNIT.search(header):
                raise BadInput(
                    f"{path}: line {number}: {written!r:.40} is in neither seconds nor ms. {_TRACE_FORM}"
                )
            continue
        if not found or not float(amount := found[1].replace(",", ".")) < 1e9:
            raise BadInput(f"{path}: line {number}: {cell!r:.40} is not a time. {_TRACE_FORM}")
        in_ms = found[2] == "ms" or (not found[2] and _SAYS_MS.search(header))
        if in_ms and re.fullmatch(r"[1-9]\d{0,2},\d{3}", found[1]):
            raise BadInput(f"{path}: line {number}: the comma in {cell!r} may mark thousands. Leave it out.")
        times.append(round(float(amount) * (1 if in_ms else 1000)))
    if not times:
        raise BadInput(f"{path}: the trace is empty. {_TRACE_FORM}")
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
