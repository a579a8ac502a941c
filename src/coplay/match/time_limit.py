"""A limit on how long a user's code may run before it answers, so that a hang ends its game."""

import ctypes
import itertools
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from coplay.files.tracebacks import is_ours, printed_frames

_WAKE = getattr(signal, "SIGURG", None)
"""A signal that is otherwise ignored. Unlike an exception from another thread, it ends a blocking call."""


class Overdue(BaseException):
    """Raised inside code that has run out of time. An `except Exception` there does not catch it."""


class TimeLimit:
    """Watches the code under `with limit.applied():`, which stays in the caller's thread. Close it after use.

    A loop is interrupted in any thread, and a blocking call only in the main thread of a POSIX system. Code
    that stands in a debugger is left alone.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.stuck_at: str | None = None
        """Once the limit is passed, the traceback of where the code was."""
        self._running: tuple[threading.Thread, float] | None = None
        self._closed = threading.Event()
        self._watchdog: threading.Thread | None = None

    @contextmanager
    def applied(self, times: float = 1) -> Iterator[None]:
        """Allow the code inside this many times the limit. Raises TimeoutError if it takes longer."""
        thread = threading.current_thread()
        if self._watchdog is None:
            if _WAKE and thread is threading.main_thread():
                signal.signal(_WAKE, _raise_if_overdue)
            self._watchdog = threading.Thread(target=self._watch, daemon=True)
            self._watchdog.start()
        self.stuck_at, self._running = None, (thread, time.monotonic() + self.seconds * times)
        try:
            yield
        except Overdue:
            raise TimeoutError(f"no answer within {self.seconds * times:g} s") from None
        finally:
            self._running = None

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        while not self._closed.wait(min(1.0, self.seconds / 4)):
            if (running := self._running) is None or time.monotonic() < running[1]:
                continue
            thread = running[0]
            stack = traceback.extract_stack(sys._current_frames().get(thread.ident or 0))
            if any(frame.filename.endswith(("bdb.py", "pydevd.py")) for frame in stack):
                self._running = self._running and (thread, time.monotonic() + self.seconds)
            elif self._running is running:
                inner = itertools.dropwhile(is_ours, reversed(stack))
                theirs = list(itertools.takewhile(lambda frame: not is_ours(frame), inner))
                self.stuck_at = printed_frames(reversed(theirs))
                _interrupt(thread)


_main_is_overdue = threading.Event()


def _interrupt(thread: threading.Thread) -> None:
    if _WAKE and thread is threading.main_thread() and signal.getsignal(_WAKE) is _raise_if_overdue:
        _main_is_overdue.set()
        signal.pthread_kill(thread.ident or 0, _WAKE)
    else:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Overdue)
        )


def _raise_if_overdue(number: int, frame: FrameType | None) -> None:
    if _main_is_overdue.is_set():
        _main_is_overdue.clear()
        raise Overdue
