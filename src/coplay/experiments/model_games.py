"""Processes that each play many games at once, and hand every call to a model back to the sweep."""

import asyncio
import itertools
from collections import Counter
from concurrent.futures import Future
from functools import partial

from coplay.agents.models.attempts import ModelCall
from coplay.agents.models.reply import Attempted
from coplay.agents.runtime.worker import Worker, WorkerError
from coplay.agents.runtime.worker_main import news_sender
from coplay.errors import Failure
from coplay.experiments.jobs import GameJob, JobResult, Send, playing
from coplay.experiments.workers import Work, Workers


class ModelGames(Workers):
    """A process plays whichever of its games has its answers. `each` takes `play` alone for its work.

    Args:
        count: How many processes.
        send: Makes a call. It is called from other threads.
    """

    def __init__(self, count: int, send: Send) -> None:
        super().__init__(count)
        self._send = send
        self._games: Counter[Worker] = Counter()
        self._whose: dict[Future[JobResult], Worker] = {}

    def close(self) -> None:
        for worker in self._games:
            worker.close()
        self._games = Counter()

    def _submit(self, work: Work, job: GameJob) -> "Future[JobResult]":
        if len(self._games) < self.count:
            self._games[Worker()] = 0
        worker = min(self._games, key=self._games.__getitem__)
        self._games[worker] += 1
        self._whose[future := worker.submit(_play, job, on_news=partial(self._call, worker))] = worker
        return future

    def _call(self, worker: Worker, news: tuple[int, ModelCall]) -> None:
        self._send(news[1]).add_done_callback(lambda done: worker.submit(_hand_back, news[0], done.result()))

    def _outcome(self, future: "Future[JobResult]") -> JobResult | None:
        if (worker := self._whose.pop(future)) in self._games:
            self._games[worker] -= 1
        if isinstance(future.exception(), WorkerError):
            return None
        if isinstance(error := future.result(), OSError | Failure):
            future = Future()
            future.set_exception(error)
        return super()._outcome(future)


# The rest runs in those processes.

_tickets = itertools.count()
_unanswered: dict[int, "Future[Attempted]"] = {}


async def _play(job: GameJob) -> JobResult | OSError | Failure:
    tell = news_sender()
    assert tell

    def send(call: ModelCall) -> "Future[Attempted]":
        answer = _unanswered[ticket := next(_tickets)] = Future()
        tell((ticket, call))
        return answer

    game = playing(job, send)
    try:
        while True:
            await asyncio.wait(map(asyncio.wrap_future, next(game)))
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]
    except (OSError, Failure) as error:
        return error


async def _hand_back(ticket: int, done: Attempted) -> None:
    if answer := _unanswered.pop(ticket, None):
        answer.set_result(done)
