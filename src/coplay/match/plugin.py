"""Seats for users' own players: their turns are checked, and on the wall clock they cannot hold up a tick."""

import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from coplay.errors import Failure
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
    """Runs a user's player within the tick. An exception from it ends the game as a failure.

    Args:
        player: The user's object.
        name: What to call it in an error.
    """

    def __init__(self, player: Player, name: str) -> None:
        self._player = player
        self._name = name

    def start(self, world: World, seat: int, seed: int) -> None:
        self._world = world
        if start := getattr(self._player, "start", None):
            with self._blamed("in start()"):
                start(world, seat, seed)

    def act(self, view: View) -> Turn:
        with self._blamed(f"in tick {view.now}"):
            given = self._player.act(view)
        try:
            return checked_turn(given, self._world)
        except ValueError as error:
            raise Failure(f"Seat {self._name} gave a bad turn in tick {view.now}: {error}.") from None

    @contextmanager
    def _blamed(self, when: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            # The deepest line in the file that coplay called, and not one in a library.
            theirs = [each for each in traceback.extract_tb(error.__traceback__) if each.filename != __file__]
            lines = [each.lineno for each in theirs if each.filename == theirs[0].filename]
            place = f" ({theirs[0].filename}:{lines[-1]})" if theirs else ""
            raise Failure(
                f"Seat {self._name} raised {type(error).__name__} {when}: {error}{place}"
            ) from error


class BackgroundSeat(Seat):
    """Runs a prompt seat in a thread. If it is slow it acts late, and next gets the newest view.

    It is asked again only once its last turn is collected, so it never repeats a step that it cannot see.
    """

    def __init__(self, inner: PromptSeat) -> None:
        self._inner = inner
        self._changed = threading.Condition()
        self._view: View | None = None
        self._turn: Turn | None = None
        self._failure: Exception | None = None
        self._idle = True
        self._asked = False
        self._thread: threading.Thread | None = None
        self._open = ExitStack()

    def start(self, world: World, seat: int, seed: int) -> None:
        self._inner.start(world, seat, seed)
        self._view = self._turn = self._failure = None
        self._idle, self._asked = True, False
        self._open.enter_context(quick_threads())
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def see(self, view: View) -> None:
        with self._changed:
            self._view = view.after(self._view) if self._view else view
            if self._idle:
                self._idle, self._asked = False, True
                self._changed.notify()

    def collect(self) -> Turn | None:
        with self._changed:
            if self._failure:
                raise self._failure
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
