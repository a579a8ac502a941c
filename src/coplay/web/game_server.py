"""What all the games of one process share: a loop on which they take turns, and threads for the rest."""

import asyncio
import gc
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from typing import TypeVar

T = TypeVar("T")

POLL_S = 0.1
# A thread that starts a game gives the interpreter back to the ticks within this time, and not within 5 ms.
_SWITCH_S = 0.0005
# Games fill caches that live long, and make few cycles. With the usual thresholds, walking those caches
# holds up all games for 10 to 80 ms every few seconds. So the young are collected often, and the rest seldom.
_COLLECT_AFTER = (200, 10_000)


class Interrupted(Exception):
    """A game cannot go on, for this cause."""


class GameServer:
    """Every game ticks on one loop, so all that may block is handed to a thread.

    Args:
        most: How many games may start or close at once.
    """

    STOPPED = "the server stopped"

    def __init__(self, most: int = 2) -> None:
        self.stopping = False
        self.on_stop: set[Callable[[], None]] = set()
        self._threads = ThreadPoolExecutor(most)
        self._offsets: dict[int, list[float]] = defaultdict(list)

    async def aside(self, work: Callable[[], T]) -> T:
        """Do work that may block, such as starting a game's seats, which may wait for a model."""
        return await asyncio.wrap_future(self._threads.submit(work))

    async def until(self, is_so: Callable[[], object], seconds: float = float("inf")) -> bool:
        """Wait until something is so, or for so long, and return whether it is.

        Raises:
            Interrupted: The server is stopping.
        """
        limit = time.perf_counter() + seconds
        while not self.stopping:
            if (done := bool(is_so())) or (left := limit - time.perf_counter()) <= 0:
                return done
            await asyncio.sleep(min(POLL_S, left))
        raise Interrupted(self.STOPPED)

    @contextmanager
    def offset(self, tick_ms: int) -> Iterator[float]:
        """Reserve the seconds into each tick at which a game's deadlines fall.

        It is the middle of the widest gap between the other games', so that none waits for another.
        """
        period, taken = tick_ms / 1000, self._offsets[tick_ms]
        gaps = pairwise([*sorted(taken), min(taken) + period]) if taken else [(0.0, 0.0)]
        offset = sum(max(gaps, key=lambda gap: gap[1] - gap[0])) / 2 % period
        taken.append(offset)
        try:
            yield offset
        finally:
            taken.remove(offset)

    def stop(self) -> None:
        """Interrupt every game and every wait."""
        self.stopping = True
        for callback in list(self.on_stop):
            callback()

    def close(self) -> None:
        self._threads.shutdown()


def tuned() -> None:
    """Set up a process that does nothing but serve, so that its ticks come on time."""
    gc.collect()
    gc.freeze()  # A full collection would walk all that is loaded by now, in the middle of a tick.
    gc.set_threshold(*_COLLECT_AFTER)
    sys.setswitchinterval(_SWITCH_S)
