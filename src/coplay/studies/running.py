"""What a running study's pages and games share: the store, the boards, and the line for a kitchen."""

import asyncio
import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from coplay.studies.blind import Boards
from coplay.studies.store import Store
from coplay.studies.study import Study

P = ParamSpec("P")
T = TypeVar("T")

_MOST_WAITING = 500
_GOLDEN = 0.6180339887


class RunningStudy:
    """Every game ticks on one loop, so all that may block is handed to a thread."""

    def __init__(self, study: Study, store: Store) -> None:
        self.study, self.store = study, store
        self.boards = Boards(study)
        self.line: dict[str, asyncio.Task[None]] = {}
        """Each participant's game, in the order of coming. The first `max_games` play."""
        self.troubles: deque[str] = deque(maxlen=20)
        """The latest errors, for the researcher alone."""
        self.stopping = False
        self._storing = ThreadPoolExecutor(1)
        self._seating = ThreadPoolExecutor(study.file.max_games)
        self._phase = 0.0

    async def stored(self, work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        """Call one of the store's methods, on the store's own thread."""
        return await asyncio.wrap_future(self._storing.submit(work, *arguments, **named))

    async def aside(self, work: Callable[[], T]) -> T:
        """Start or close a game's seats, which may wait for a model."""
        return await asyncio.wrap_future(self._seating.submit(work))

    @property
    def is_crowded(self) -> bool:
        return len(self.line) >= self.study.file.max_games + _MOST_WAITING

    def place_in_line(self, participant: str) -> int:
        """From 1, or 0 if there is room for their game."""
        return max(0, list(self.line).index(participant) + 1 - self.study.file.max_games)

    def next_phase(self) -> float:
        """Where in a tick, from 0 to 1, the next game's deadlines fall. Any run of these is evenly spread."""
        self._phase = (self._phase + _GOLDEN) % 1
        return self._phase

    def complain(self, text: str) -> None:
        self.troubles.append(text)
        print(f"coplay: {text}", file=sys.stderr, flush=True)

    async def stop(self) -> None:
        """End every game as interrupted, and wait until each is saved."""
        self.stopping = True
        await asyncio.gather(*self.line.values())

    def close(self) -> None:
        self._seating.shutdown()
        self._storing.shutdown()
