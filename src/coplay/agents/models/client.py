"""One seat's way to a language model."""

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress

from coplay.agents.models import attempts
from coplay.agents.models.attempts import TEST_PROMPT, Attempted, ModelCall, SharedRun
from coplay.agents.models.cache import AnswerCache
from coplay.agents.models.ledger import ledger_at
from coplay.agents.models.reply import Prompt, Reply
from coplay.agents.models.settings import ModelSettings
from coplay.agents.runtime.worker import WorkerError, shared_worker
from coplay.errors import Failure, Notice

_QUIET_SECONDS = 20
"""How long a test call may take before the user is told what the wait is for."""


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
        own = {name: getattr(settings, name) for name in ModelSettings.model_fields}
        self._settings = settings = ModelSettings.model_construct(**own | {"prompt_text": None})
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

    def start(self, tests: Sequence[Prompt] = (TEST_PROMPT,)) -> None:
        """Start the worker, and test the model, unless the run has done so or the game is in the cache.

        Args:
            tests: Prompts like those to come, so that a server has read their unchanging part and compiled
                their schemas before the first call that counts.

        Raises:
            Failure: The model is out of reach, or refuses the key or the request.
        """
        needless = self._run or (self._cache and self._cache.used()) or self.cap()
        self.test([] if needless else tests[:1])
        self.test([] if needless else tests[1:])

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
        call = ModelCall(settings, prompt, self._seed, not self._wall, self._run, stored, self.cap())
        with self._lock:
            self._calls += 1
        replied: Future[Reply] = Future()
        began = time.perf_counter()

        def settle(work: "Future[Attempted]") -> None:
            try:
                done = work.result()
            except WorkerError as error:
                done = Attempted(
                    Reply(seconds=time.perf_counter() - began, error=str(error), fault="provider")
                )
            with self._lock:
                self._calls -= done.free
                self._cost += 0 if done.free else done.reply.cost_usd or 0
                self._out_of_patience = done.reply.fault == "provider" and not self._wall
                self._busy_until = time.monotonic() + done.busy_seconds
            with suppress(Warning):  # Where warnings are errors, the call must still end.
                self._warn(prompt.model, done.notices)
            replied.set_result(done.reply)

        listener = on_text if self._wall else None
        shared_worker("model").submit(attempts.answer, call, on_news=listener).add_done_callback(settle)
        return replied

    def charge(self, dollars: float) -> None:
        """Count a call that a client of the user's own has made."""
        with self._lock:
            self._calls += 1
            self._cost += dollars
        if self._run and self._run.ledger:
            ledger_at(self._run.ledger).add(1, dollars)

    def cap(self, of_the_run: bool = False) -> str | None:
        """The cap on spending that has been hit, if any. Mostly the worker sees to that of the run."""
        settings, run = self._settings, self._run
        if settings.max_calls is not None and self._calls >= settings.max_calls:
            return f"the cap of {settings.max_calls} model calls was hit"
        if settings.max_cost is not None and self._cost >= settings.max_cost:
            return f"the cap of ${settings.max_cost:g} was hit"
        if of_the_run and run and run.ledger and run.max_cost is not None:
            total = ledger_at(run.ledger).total()
            return (
                f"the run's cap of ${run.max_cost:g} was hit"
                if total.dollars + total.dearest > run.max_cost
                else None
            )
        return None

    def _warn(self, model: str | None, notes: Iterable[str]) -> None:
        for note in notes:
            if (text := f"The model {model or self._settings.model} {note}") not in self._warned:
                self._warned.add(text)
                if not self._run:  # Its test calls have told of the same, once for all its games.
                    warnings.warn(text, Notice, stacklevel=1)
