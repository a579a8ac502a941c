"""Where games are played: in this process, in local processes, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any, TypeVar

from coplay.errors import BadInput, Failure
from coplay.experiments.jobs import JobResult

Work = Callable[[Any], JobResult]
Key = TypeVar("Key")

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.5
_MOST_ON_WINDOWS = 61


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Threads of this process, for work that is done sooner than a process starts."""

    def __init__(self, count: int) -> None:
        self.count = count

    def each(
        self,
        work: Work,
        jobs: Iterable[tuple[Key, Any]],
        at_once: int | None = None,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> Iterator[tuple[Key, JobResult]]:
        """The outcome of each job, as they finish. Only a few jobs are held at a time.

        `meanwhile` is called before each wait, and so at least twice a second.

        When a worker dies, the jobs that were under way are run again one by one, and only one that takes
        a worker down by itself has failed.
        """
        waiting = iter(jobs)
        suspects: deque[tuple[Key, Any]] = deque()
        running: dict[Future[JobResult], tuple[Key, Any]] = {}
        alone = False
        while True:
            if not running and (alone := bool(suspects)):
                self.close()
                job = suspects.popleft()
                running[self._submit(work, job[1])] = job
            while not alone and not suspects and len(running) < (at_once or self._window()):
                if (more := next(waiting, None)) is None:
                    break
                running[self._submit(work, more[1])] = more
            if not running:
                return
            meanwhile()
            # The time-out lets Ctrl-C through on Windows, and lets a cluster that has grown be filled.
            for future in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                job = running.pop(future)
                if (outcome := self._outcome(future)) is not None:
                    yield job[0], outcome
                elif alone:
                    self.close()
                    yield job[0], JobResult(cause="its worker died, and died again when it was played alone")
                else:
                    suspects.append(job)

    def close(self) -> None:
        """Stop at once, whatever is under way. More jobs may follow."""

    def _window(self) -> int:
        return self.count

    def _submit(self, work: Work, job: Any) -> "Future[JobResult]":
        future: Future[JobResult] = Future()

        def run() -> None:
            try:
                future.set_result(work(job))
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return future

    def _outcome(self, future: "Future[JobResult]") -> JobResult | None:
        """None if the job's worker died."""
        try:
            return future.result()
        except BrokenProcessPool:
            return None
        except OSError as error:
            raise Failure(
                f"A game cannot be recorded: {error}. Mend that and run the command again."
            ) from None


class Processes(Workers):
    def __init__(self, count: int) -> None:
        super().__init__(min(count, _MOST_ON_WINDOWS) if os.name == "nt" else count)
        self._pool: ProcessPoolExecutor | None = None

    def close(self) -> None:
        if self._pool:
            for end in self._lifeline:
                end.close()
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def _window(self) -> int:
        return 2 * self.count  # So that a worker finds its next game waiting.

    def _submit(self, work: Work, job: Any) -> "Future[JobResult]":
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._lifeline = context.Pipe(duplex=False)
            self._pool = ProcessPoolExecutor(self.count, context, _live_while, (self._lifeline[0],))
        try:
            with _ctrl_c_held(), _main_hidden():
                return self._pool.submit(work, job)
        except BrokenProcessPool as error:
            broken: Future[JobResult] = Future()
            broken.set_exception(error)
            return broken


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker that starts in here is deaf to Ctrl-C while it loads, and so prints no traceback."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _main_hidden() -> Iterator[None]:
    """A worker that starts in here does not run the caller's script again, so that needs no main guard."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _live_while(lifeline: Any) -> None:
    """In a worker: end with the sweep, even one that was killed, and leave Ctrl-C to it."""
    sys.stdout = sys.stderr  # What a plug-in prints must not mix with the command's result.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


class Cluster(Workers):
    """Dask itself plays a game again when its worker dies."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise BadInput("--scheduler needs Dask. Install coplay with its `cluster` extra.") from None
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except ValueError as error:
            raise BadInput(f"--scheduler {address}: {error}. Write it as tcp://HOST:PORT.") from None
        except (OSError, RuntimeError):
            raise Failure(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`."
            ) from None
        self._executor = self._client.get_executor(pure=False)
        super().__init__(sum(self._client.nthreads().values()))
        self._counted = time.monotonic()

    def leave(self) -> None:
        if self._client.status != "running":
            # Dask would log the end of its attempts to reconnect with a traceback.
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._client.close()

    def _window(self) -> int:
        if self._client.status != "running":
            raise self._lost()
        if time.monotonic() > self._counted + _CONNECT_SECONDS:
            with suppress(OSError):
                self.count, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return 2 * self.count + 4  # Work that waits is what makes an adaptive cluster grow.

    def _submit(self, work: Work, job: Any) -> "Future[JobResult]":
        if self._client.status != "running":
            raise self._lost()
        future: Future[JobResult] = self._executor.submit(work, job)
        return future

    def _outcome(self, future: "Future[JobResult]") -> JobResult | None:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            return JobResult(cause="every worker that took it died")
        except CancelledError:
            raise self._lost() from None
        except Exception as error:
            raise Failure(
                f"The cluster cannot play a game: {error}. "
                "Its scheduler and workers need this version of coplay."
            ) from None

    def _lost(self) -> Failure:
        return Failure("The Dask scheduler was lost. No finished game is lost: run the command again.")
