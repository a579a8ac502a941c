"""The two thin drivers of a game."""

import gc
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from coplay.match.game import Game

_HOLD_SECONDS = 0.005
# After a longer stall, such as a closed laptop, the game goes on from there instead of racing to catch up.
_STALL_SECONDS = 2.0
_YOUNG_OBJECTS = 20_000
"""Between garbage collections. At Python's own number they take a twentieth of a game."""


def run_virtual(game: Game) -> None:
    """Play an entered game to its end, without sleeping between ticks."""
    game.show()
    with _collecting_after(_YOUNG_OBJECTS, generation=0):
        while not game.over:
            game.tick()


def run_until_waiting(game: Game) -> "list[Future[Any]]":
    """Play on as `run_virtual` does, but return the answers that it would wait for, or none at the end."""
    game.show()
    with _collecting_after(_YOUNG_OBJECTS, generation=0):
        while not game.over:
            if awaited := [each for seat in game.seats for each in seat.awaited()]:
                return awaited
            game.tick()
    return []


def no_full_collections() -> AbstractContextManager[None]:
    """Put off Python's full garbage collections, which walk every cache and can outlast a tick."""
    return _collecting_after(1_000_000, generation=2)


@contextmanager
def _collecting_after(count: int, generation: int) -> Iterator[None]:
    def put(threshold: int) -> None:
        gc.set_threshold(
            *(threshold if at == generation else old for at, old in enumerate(gc.get_threshold()))
        )

    before = gc.get_threshold()[generation]
    put(count)
    try:
        yield
    finally:
        put(before)


class WallClock:
    """Plays in real time against absolute deadlines, so a late tick does not make the next one late."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.period = game.match.world.tick_ms / 1000
        self.paused = False
        self.held = False
        """True while a seat that is not ready holds the game."""
        self.deadline = time.perf_counter() + self.period
        """When the next tick is due, by `time.perf_counter`."""

    async def run(self) -> None:
        """Play until the game is over. `game.finish` ends it early."""
        from asyncio import sleep  # Only here, since a headless game starts sooner without asyncio.

        game = self.game
        game.show()
        self.deadline = time.perf_counter() + self.period
        while not game.over:
            await sleep(max(0.0, self.deadline - time.perf_counter()))
            late = time.perf_counter() - self.deadline
            if game.over or late < 0:
                continue
            self.held = not all(seat.ready() for seat in game.seats)
            if self.paused or self.held:
                self.deadline = time.perf_counter() + _HOLD_SECONDS
                continue
            self.deadline += self.period + (late if late > _STALL_SECONDS else 0)
            game.tick(late * 1000)
