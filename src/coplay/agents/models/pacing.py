"""In the worker: how many calls one server is sent at once, and when it is left alone."""

import asyncio
import random
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

FIRST_AT_ONCE = 2
_LONGEST_BACKOFF = 60
_KEEPS_UP, _SLOWED = 1.5, 2.5
"""Calls take under the first of these times what they take alone, or over the second."""
_SLACK_SECONDS = 0.25


class Pace:
    """The limit doubles with each round of calls until the server first pushes back, and then creeps up.

    A rate limit halves it, and so does a server that slows, as one with few slots does.
    """

    def __init__(self) -> None:
        self.limit = float(FIRST_AT_ONCE)
        self.answered = 0
        """How many calls have got through."""
        self._under_way = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._pushed_back_at = 0.0
        self._slowdown = 1.0
        self._busy_until = 0.0
        self._busy_streak = 0

    @property
    def busy_for(self) -> float:
        """The seconds for which the server is still to be left alone."""
        return max(0.0, self._busy_until - time.monotonic())

    @asynccontextmanager
    async def turn(self, most: int | None) -> AsyncIterator[None]:
        """Wait for room, first come first served. The limit never exceeds `most`, and None is no limit."""
        if most is None:
            yield
            return
        self._waiting.append(admitted := asyncio.get_running_loop().create_future())
        self._admit(most)
        await admitted
        try:
            yield
        finally:
            self._under_way -= 1
            self._admit(most)

    def note_answer(self, seconds: float, alone: float | None) -> None:
        """A call took this long, and would take `alone` seconds by itself, if that is known."""
        self.answered += 1
        self._busy_streak = 0
        ratio = seconds / (alone + _SLACK_SECONDS) if alone else 1.0
        self._slowdown += (ratio - self._slowdown) / min(self.limit, 20)
        if self._slowdown > _SLOWED:
            self.back_off(time.monotonic() - seconds)
        elif max(ratio, self._slowdown) < _KEEPS_UP and self._waiting:
            self.limit += max(1 / self.limit, 0.1) if self._pushed_back_at else 1

    def note_busy(self, began: float, retry_after: float | None) -> None:
        """A call that began at this `time.monotonic` met a rate limit or an overload."""
        self._busy_streak += began >= self._pushed_back_at
        backoff = min(_LONGEST_BACKOFF, 2 ** min(self._busy_streak - 1, 10)) * random.uniform(0.5, 1)
        self._busy_until = max(self._busy_until, time.monotonic() + (retry_after or backoff))
        self.back_off(began)

    def back_off(self, began: float) -> None:
        """Halve the limit, but only once for all the calls that were under way together."""
        if began >= self._pushed_back_at:
            self.limit, self._pushed_back_at = max(1.0, self.limit / 2), time.monotonic()

    def _admit(self, most: int) -> None:
        self.limit = min(self.limit, most)
        while self._waiting and self._under_way < int(self.limit):
            self._under_way += 1
            self._waiting.popleft().set_result(None)
