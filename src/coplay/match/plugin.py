"""Seats for users' own players: their turns are checked, and on the wall clock they cannot hold up a tick."""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from coplay.errors import Failure
from coplay.match.guard import SEED_RANGE, STARTING, Guard
from coplay.match.seat import Player, PromptSeat, Seat
from coplay.match.turns import checked_turn
from coplay.match.view import Turn, View
from coplay.worlds.world import World

_SWITCH_SECONDS = 0.0005


@contextmanager
def quick_threads() -> Iterator[None]:
    """Shortens the 5 ms for which a busy thread may keep the interpreter from the tick or the network."""
    before = sys.getswitchinterval()
    sys.setswitchinterval(min(before, _SWITCH_SECONDS))
    try:
        yield
    finally:
        sys.setswitchinterval(before)


class PluginSeat(PromptSeat):
    """Runs a player in the tick. If it raises, or hangs for the time `limit`, the game fails and names it."""

    def __init__(self, player: Player, name: str, limit: str) -> None:
        self._player, self._name = player, name
        self.guard = Guard(name, limit)

    def start(self, world: World, seat: int, seed: int) -> None:
        self._world = world
        if start := getattr(self._player, "start", None):
            with self.guard.running("in start()", STARTING):
                start(world, seat, seed % SEED_RANGE)

    def act(self, view: View) -> Turn:
        with self.guard.running(f"in tick {view.now}"):
            given = self._player.act(view)
        try:
            turn = checked_turn(given, self._world)
        except ValueError as error:
            raise Failure(f"Seat {self._name} gave a bad turn in tick {view.now}: {error}.") from None
        return turn._replace(notes=turn.notes + self.guard.timing(view.now, self._world.tick_ms))

    def close(self) -> None:
        self.guard.close()


class BackgroundSeat(Seat):
    """Runs a player's seat in a thread. If it is slow it acts late, and next gets the newest view.

    It is asked again only once its last turn is collected, so it never repeats a step that it cannot see.
    """

    def __init__(self, inner: PluginSeat) -> None:
        self._inner = inner
        self._changed = threading.Condition()
        self._view: View | None = None
        self._turn: Turn | None = None
        self._failure: Exception | None = None
        self._idle = True
        self._asked = False
        self._thread: threading.Thread | None = None
        self._open = ExitStack()
        self._last_tick = self._now = self._asked_in = 0

    def start(self, world: World, seat: int, seed: int) -> None:
        self._inner.start(world, seat, seed)
        self._view = self._turn = self._failure = None
        self._idle, self._asked, self._last_tick = True, False, world.ticks - 1
        self._open.callback(self._inner.close)
        self._open.enter_context(quick_threads())
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def see(self, view: View) -> None:
        with self._changed:
            self._view = view.after(self._view) if self._view else view
            self._now = view.now
            if self._idle:
                self._idle, self._asked, self._asked_in = False, True, view.now
                self._changed.notify()

    def ready(self) -> bool:
        """The last tick waits for an answer that is overdue, so that a player who hangs is never scored."""
        with self._changed:
            overdue = not self._idle and self._asked_in < self._now == self._last_tick
            return not overdue or bool(self._turn or self._failure or self._inner.guard.hang)

    def collect(self) -> Turn | None:
        with self._changed:
            if failure := self._failure or self._inner.guard.hang:
                raise failure
            turn, self._turn = self._turn, None
            self._idle = self._idle or turn is not None
            return turn

    def close(self) -> None:
        with self._changed:
            thread, self._thread = self._thread, None
            self._changed.notify()
        if thread:
            thread.join(timeout=1)
        self._open.close()

    def _work(self) -> None:
        me = threading.current_thread()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._asked or self._thread is not me)
                if self._view is None or self._thread is not me:
                    return
                view, self._view, self._asked = self._view, None, False
            try:
                turn = self._inner.act(view)
            except Exception as error:
                self._failure = error
                return
            with self._changed:
                if self._thread is me:
                    self._turn = turn
