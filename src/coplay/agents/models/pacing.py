"""In the worker: how many calls one server is sent at once, and when it is left alone."""

import asyncio
import random
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from coplay.agents.models.reply import Reply
from coplay.measures.token_fit import TimedCall, TokenFit, fit_tokens

_LONGEST_BACKOFF = 60
_KEEPS_UP, _SLOWED = 1.5, 2.5
"""Calls take under the first of these times what they take alone, or over the second."""
_SLACK_SECONDS = 0.25
_TIMED_ALONE = 8


class Pacing(NamedTuple):
    """How many of a run's calls may be under way."""

    run: str
    most: int
    asked_for: bool
    """The user gave that number, so it holds from the first call, and however slow the server gets."""


class Pace:
    """Calls go one by one until a few are timed. The limit then doubles with each round.

    A rate limit halves it, and so does a server that slows for want of slots. After that it creeps up.
    """

    def __init__(self) -> None:
        self.limit = 1.0
        self.answered = 0
        """How many calls have got through."""
        self._pacing = Pacing("", 1, False)
        self._under_way = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._timed: deque[TimedCall] = deque(maxlen=_TIMED_ALONE)
        self._alone: TokenFit | None = None
        self._pushed_back_at = 0.0
        self._slowdown = 1.0
        self._busy_until = 0.0
        self._busy_streak = 0

    @property
    def busy_for(self) -> float:
        """The seconds for which the server is still to be left alone."""
        return max(0.0, self._busy_until - time.monotonic())

    @asynccontextmanager
    async def turn(self, pacing: Pacing | None) -> AsyncIterator[None]:
        """Wait for room, first come first served. A call with no pacing goes at once."""
        if pacing is None:
            yield
            return
        if pacing != self._pacing:
            self._pacing, self._pushed_back_at = pacing, 0.0
            self.limit = pacing.most if pacing.asked_for else 1
        self._waiting.append(admitted := asyncio.get_running_loop().create_future())
        self._admit()
        await admitted
        try:
            yield
        finally:
            self._under_way -= 1
            self._admit()

    def note_answer(self, reply: Reply, warm: bool) -> None:
        """A call got through. One that is not `warm` may have waited for the model to load."""
        self.answered += 1
        self._busy_streak = 0
        seconds, tokens = reply.seconds or 0, reply.tokens_out or 0
        if warm and not reply.overlapped:
            self._timed.append(TimedCall(tokens, seconds, False))
            self._alone = fit_tokens(self._timed)
        if self._pacing.asked_for:
            ratio = 1.0
        elif self._alone:
            ratio = seconds / (self._alone.seconds(tokens) + _SLACK_SECONDS)
        else:
            return
        self._slowdown += (ratio - self._slowdown) / min(self.limit, 20)
        if self._slowdown > _SLOWED:
            self.back_off(time.monotonic() - seconds)
        elif max(ratio, self._slowdown) < _KEEPS_UP and self._waiting:
            self.limit += max(1 / self.limit, 0.1) if self._pushed_back_at else 1

    def note_busy(self, began: float, retry_after: float | None) -> None:
        """A call that began at this `time.monotonic` met a rate limit or an overload."""
        self._busy_streak += not self.backed_off_since(began)
        backoff = min(_LONGEST_BACKOFF, 2 ** min(self._busy_streak - 1, 10)) * random.uniform(0.5, 1)
        self._busy_until = max(self._busy_until, time.monotonic() + (retry_after or backoff))
        self.back_off(began)

    def back_off(self, began: float) -> None:
        """Halve the limit, but only once for all the calls that were under way together."""
        if not self.backed_off_since(began):
            self.limit, self._pushed_back_at = max(1.0, self.limit / 2), time.monotonic()

    def backed_off_since(self, began: float) -> bool:
        return began < self._pushed_back_at

    def _admit(self) -> None:
        self.limit = min(self.limit, self._pacing.most)
        while self._waiting and self._under_way < int(self.limit):
            self._under_way += 1
            self._waiting.popleft().set_result(None)
