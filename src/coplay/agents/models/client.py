"""One seat's way to a language model."""

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from coplay.agents.models import attempts
from coplay.agents.models.attempts import TEST_PROMPT, ModelCall
from coplay.agents.models.cache import AnswerCache
from coplay.agents.models.reply import Attempted, Prompt, Reply
from coplay.agents.models.settings import ModelSettings
from coplay.agents.runtime.worker import WorkerError, shared_worker, then
from coplay.errors import Failure, Notice

_QUIET_SECONDS = 20
"""How long a test call may take before the user is told what the wait is for."""


class SharedRun(NamedTuple):
    """What a game has from its sweep or bench, whose models are tested once for all its games."""

    charges: list[float]
    """The dollars of each call that does not go through `send` are added to it."""
    send: Callable[[ModelCall], "Future[Attempted]"] | None = None
    """Makes a call, in place of this process's own worker."""
    cache: Path | None = None
    """Keeps the game's answers until it is finished, so that one that is stopped resumes at no cost."""


class ModelClient:
    """Calls a model from a worker process, with the seat's cache, caps, options and retries.

    On the virtual clock a call waits out a busy provider and tries again, and the wait is not in its
    `seconds`. On the wall clock it fails, and later calls are held back for as long as the provider asked.

    Args:
        settings: The seat's model settings.
        seed: The seat's own seed, for the provider's sampling and the cache.
        seat: The seat's index.
        wall: Whether the game is on the wall clock.
        run: What the game shares with the others of its sweep.

    Raises:
        BadInput: The cache's folder cannot be made.
    """

    def __init__(
        self, settings: ModelSettings, seed: int, seat: int, wall: bool, run: SharedRun | None = None
    ) -> None:
        self._settings = settings = settings.with_model()
        self._seed, self._wall, self._run = seed, wall, run
        folder = settings.cache or (run and run.cache)
        self._cache = AnswerCache(folder, settings, seed, seat) if folder else None
        self._lock = threading.Lock()
        self._calls = 0
        self._cost = 0.0
        self._busy_until = 0.0
        self._out_of_patience = False
        """A call has been tried again in vain. No other waits so long until one gets through."""
        self._warned: set[str] = set()

    @property
    def busy(self) -> bool:
        """Whether, on the wall clock, the provider has asked to be left alone for now."""
        return self._wall and time.monotonic() < self._busy_until

    def start(self, like: Prompt | None = None) -> None:
        """Start the worker, and test the model, unless the run has done so or the game is in the cache.

        Args:
            like: A prompt like those to come, so that a server has read their unchanging part and compiled
                their schema before the first call that counts.

        Raises:
            Failure: The model is out of reach, or refuses the key or the request.
        """
        if self._run and self._run.send:
            return
        needless = self._run or (self._cache and self._cache.used()) or self.cap()
        self.test([] if needless else [like or TEST_PROMPT])

    def test(self, prompts: Sequence[Prompt]) -> list[Attempted]:
        """Send these together, at no game's charge. Raises Failure if the model cannot be used."""
        worker, model = shared_worker("model"), self._settings.model
        try:
            worker.submit(attempts.prepare, dict(os.environ)).result()
            calls = (ModelCall(self._settings, each, self._seed, not self._wall) for each in prompts)
            testing = [worker.submit(attempts.test, call) for call in calls]
            if wait(testing, _QUIET_SECONDS).not_done:
                self._warn(None, ["has not answered its test call yet. It may be loading or busy."])
            tested: list[Attempted] = [each.result() for each in testing]
        except WorkerError as error:
            raise Failure(f"The model {model} cannot be called: {error}") from None
        for done in tested:
            if done.reply.fault == "provider":
                raise Failure(f"The model {model} {done.reply.error}")
            self._warn(None, done.notices)
        return tested

    def submit(self, prompt: Prompt, on_text: Callable[[str], None] | None = None) -> "Future[Reply]":
        """Begin a call. This never blocks.

        Args:
            prompt: The provider is asked to hold the answer to its schema, and the caller checks it.
            on_text: If the prompt `streams`, it is given each piece as it really comes, in another thread.

        Returns:
            A future that always ends, and with a reply, never an exception.
        """
        changes = {"model": prompt.model} if prompt.model else {}
        settings = self._settings.model_copy(
            update=changes | ({"max_wait": "0"} if self._out_of_patience else {})
        )
        stored = self._cache.entry(prompt) if self._cache else None
        if stored and (reply := stored.get()):
            return reply.given()
        if cap := self.cap():
            return Reply(error=cap, fault="cap").given()
        with self._lock:
            self._calls += 1
        call = ModelCall(settings, prompt, self._seed, not self._wall)
        began, send = time.perf_counter(), self._run.send if self._run else None

        def settle(work: "Future[Attempted]") -> Reply:
            done = attempted(work, time.perf_counter() - began)
            if stored and done.reply.fault in (None, "model"):
                stored.put(done.reply)
            self._pay(done.reply.cost_usd or 0, known_to_the_run=bool(send))
            self._out_of_patience = done.reply.fault == "provider" and not self._wall
            self._busy_until = time.monotonic() + done.busy_seconds
            with suppress(Warning):  # Where warnings are errors, the call must still end.
                self._warn(prompt.model, done.notices)
            return done.reply

        return then(send(call) if send else call_model(call, on_text if self._wall else None), settle)

    def charge(self, dollars: float) -> None:
        """Count a call that a client of the user's own has made."""
        with self._lock:
            self._calls += 1
        self._pay(dollars, known_to_the_run=False)

    def cap(self) -> str | None:
        """The seat's cap on spending, if it has been hit."""
        settings = self._settings
        if settings.max_calls is not None and self._calls >= settings.max_calls:
            return f"the cap of {settings.max_calls} model calls was hit"
        if settings.max_cost is not None and self._cost >= settings.max_cost:
            return f"the cap of ${settings.max_cost:g} was hit"
        return None

    def _pay(self, dollars: float, known_to_the_run: bool) -> None:
        with self._lock:
            self._cost += dollars
        if self._run and not known_to_the_run:
            self._run.charges.append(dollars)

    def _warn(self, model: str | None, notes: Iterable[str]) -> None:
        for note in notes:
            if (text := f"The model {model or self._settings.model} {note}") not in self._warned:
                self._warned.add(text)
                if not self._run:  # Its test calls have told of the same, once for all its games.
                    warnings.warn(text, Notice, stacklevel=1)


def call_model(call: ModelCall, on_text: Callable[[str], None] | None = None) -> "Future[Attempted]":
    """Have this process's worker make a call. Give the future to `attempted`."""
    return shared_worker("model").submit(attempts.answer, call, on_news=on_text)


def attempted(work: "Future[Attempted]", seconds: float = 0.0) -> Attempted:
    """The result of a call that has ended after so long, also if its worker died."""
    error = work.exception()
    return Attempted(Reply(seconds=seconds, error=str(error), fault="provider")) if error else work.result()
