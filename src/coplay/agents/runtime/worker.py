"""A process that does slow work, so that the tick's process never does.

`multiprocessing` would import a user's script again in the child, and its pools stay broken after one death.
The pickles here pass only between a process and its own child.
"""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from coplay.agents.runtime.worker_main import NEWS

T = TypeVar("T")
_Listener = Callable[[Any], None] | None
_Call = tuple["Future[Any]", Callable[..., Any], tuple[Any, ...], _Listener]
_PULSE_SECONDS = 120
"""A worker whose loop has not stirred for this long is stuck. It allows for importing litellm."""
_BOOT = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); "  # Ctrl-C is the parent's to handle.
    "sys.path[:] = sys.argv[1:]; from coplay.agents.runtime.worker_main import serve; serve()"
)


class WorkerError(RuntimeError):
    """The work raised an exception, which this names, or the process died."""


class Worker:
    """Runs module-level functions in a child process, which starts on first use and again after a death.

    Plain functions run one at a time, in order, and coroutine functions all at once. Any thread may submit.
    """

    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[_Call | None] = queue.SimpleQueue()
        self._child: _Child | None = None
        self._closed = False
        threading.Thread(target=self._send_all, daemon=True).start()
        atexit.register(self.restart)

    def submit(
        self, function: Callable[..., Any], *arguments: Any, on_news: _Listener = None
    ) -> "Future[Any]":
        """Never blocks. The future gives the result or raises WorkerError. Cancel one that is not needed.

        `on_news` is called, in another thread, with whatever the function sends by `news_sender`.
        """
        future: Future[Any] = Future()
        self._calls.put((future, function, arguments, on_news))
        return future

    @property
    def pid(self) -> int | None:
        return self._child.process.pid if self._child else None

    def restart(self) -> None:
        """Kill the process, as when it hangs. Its calls fail, and the next one starts a new process."""
        if child := self._child:
            child.alive = False
            child.process.kill()

    def close(self) -> None:
        """Kill the process for good."""
        self._closed = True
        self.restart()
        self._calls.put(None)
        atexit.unregister(self.restart)

    def _send_all(self) -> None:
        pulse: Future[Any] | None = None
        while True:
            try:
                given = self._calls.get(timeout=_PULSE_SECONDS)
            except queue.Empty:
                if pulse and not pulse.done():
                    self.restart()
                pulse = self.submit(_pulse) if self._child and self._child.waiting else None
                continue
            if given is None or self._closed:
                self.restart()
                return
            future, function, arguments, on_news = given
            if future.cancelled():
                continue
            try:
                call = pickle.dumps((function, arguments, bool(on_news)))
                if self._child is None or not self._child.alive:
                    self._child = _Child()
                self._child.send(future, call, on_news)
            except Exception as error:
                _settle(future, None, f"the worker could not be reached: {error}")


async def _pulse() -> None:
    """Returns only if the worker's loop still runs."""


_shared: dict[tuple[int, str], Worker] = {}


def shared_worker(name: str) -> Worker:
    """This process's one worker for a kind of work, such as `planner` or `model`."""
    key = os.getpid(), name  # A fork has none of a worker's threads.
    return _shared.get(key) or _shared.setdefault(key, Worker())


def then(work: "Future[Any]", use: Callable[["Future[Any]"], T]) -> "Future[T]":
    """A future of what `use` makes of the work, once that has ended in any way."""
    used: Future[T] = Future()
    work.add_done_callback(lambda _: used.set_result(use(work)))
    return used


class _Child:
    def __init__(self) -> None:
        paths = [path or os.curdir for path in sys.path]
        self.process = subprocess.Popen(
            [sys.executable, "-c", _BOOT, *paths], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.alive = True
        self.waiting: dict[int, tuple[Future[Any], _Listener]] = {}
        threading.Thread(target=self._receive_all, daemon=True).start()

    def send(self, future: "Future[Any]", call: bytes, on_news: _Listener) -> None:
        assert self.process.stdin
        self.waiting[id(future)] = future, on_news
        pickle.dump((id(future), call), self.process.stdin)
        self.process.stdin.flush()

    def _receive_all(self) -> None:
        assert self.process.stdin and self.process.stdout
        with suppress(Exception), self.process.stdout as answers:
            while True:
                key, result, error = pickle.load(answers)
                if error != NEWS:
                    _settle(self.waiting.pop(key)[0], result, error)
                elif on_news := self.waiting[key][1]:
                    on_news(result)
        self.alive = False
        self.process.kill()
        with suppress(OSError):
            self.process.stdin.close()
        self.process.wait()
        while self.waiting:
            _settle(self.waiting.popitem()[1][0], None, "the worker process died")


def _settle(future: "Future[Any]", result: Any, error: str | None) -> None:
    with suppress(Exception):  # It may have been cancelled, or settled by the other thread.
        if error is None:
            future.set_result(result)
        else:
            future.set_exception(WorkerError(error))
