"""One seat's way to a language model, for planners and for agents of any other design."""

import os
import threading
import time
import warnings
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress

from coplay.agents.models import attempts
from coplay.agents.models.attempts import TEST_PROMPT, TEST_TIMEOUTS, Attempted, ModelCall
from coplay.agents.models.cache import AnswerCache
from coplay.agents.models.reply import ChatMessage, Prompt, Reply, Schema
from coplay.agents.models.settings import ModelSettings
from coplay.agents.runtime.worker import WorkerError, shared_worker
from coplay.errors import Failure, Notice
from coplay.files.settings import milliseconds

_GRACE_SECONDS = 60
"""A worker this long past all that a call may take is stuck. It allows for importing litellm again."""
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
        test: A prompt like those to come. The test call sends it, so that a server has read its unchanging
            part and compiled its schema before the first call that counts.

    Raises:
        BadInput: The cache's folder cannot be made.
    """

    def __init__(
        self, settings: ModelSettings, seed: int, seat: int, wall: bool, test: Prompt = TEST_PROMPT
    ) -> None:
        own = {name: getattr(settings, name) for name in ModelSettings.model_fields}
        self._settings = settings = ModelSettings.model_validate(own | {"prompt_text": None})
        self._seed, self._wall, self._test = seed, wall, test
        self._cache = AnswerCache(settings.cache, settings, test, seed, seat) if settings.cache else None
        self._worker = shared_worker("model")
        self._watchdogs: set[threading.Timer] = set()
        self._lock = threading.Lock()
        self._calls = 0
        self._cost = 0.0
        self._busy_until = 0.0
        self._out_of_patience = False
        """A call has waited for `max_wait` in vain. No other waits so long until one gets through."""
        self._warned: set[str] = set()

    @property
    def busy(self) -> bool:
        """Whether, on the wall clock, the provider has asked to be left alone for now."""
        return self._wall and time.monotonic() < self._busy_until

    def start(self) -> None:
        """Start the worker, and test the seat's model by one call unless the game is in the cache.

        Raises:
            Failure: The model is out of reach, or refuses the key or the request.
        """
        try:
            self._worker.submit(attempts.prepare, dict(os.environ)).result()
            if not self._settings.model or (self._cache and self._cache.used()) or self._cap():
                return
            call = ModelCall(self._settings, self._test, self._seed, retries=not self._wall)
            testing = self._worker.submit(attempts.test, call)
            if not wait([testing], _QUIET_SECONDS).done:
                self._warn(None, ["has not answered its test call yet. It may be loading or busy."])
            why, notes = testing.result()
        except WorkerError as error:
            why, notes = f"cannot be called: {error}", ()
        if why:
            raise Failure(f"The model {self._settings.model} {why}")
        self._warn(None, notes)

    def submit(
        self, messages: Sequence[ChatMessage], schema: Schema | None = None, model: str | None = None
    ) -> "Future[Reply]":
        """Begin a call. This never blocks.

        Args:
            messages: The conversation, with what never changes first.
            schema: The JSON schema that the provider is asked to hold the answer to. The caller checks it.
            model: Another model than the seat's, called with the seat's other settings.

        Returns:
            A future that always ends, and with a reply, never an exception.
        """
        settings, prompt = self._settings, Prompt(tuple(messages), schema)
        changes = ({"model": model} if model else {}) | ({"max_wait": "0"} if self._out_of_patience else {})
        settings = settings.model_copy(update=changes)
        with self._lock:
            stored = self._cache.entry(settings.model, prompt) if self._cache else None
            call = ModelCall(settings, prompt, self._seed, not self._wall, stored, self._cap())
            self._calls += 1
        # At worst it warms up, waits twice over, and is tried with its schema and without.
        longest_ms = 2 * milliseconds(settings.max_wait) + (TEST_TIMEOUTS + 2) * milliseconds(
            settings.timeout
        )
        watchdog = threading.Timer(longest_ms / 1000 + _GRACE_SECONDS, self._worker.restart)
        watchdog.daemon = True
        replied: Future[Reply] = Future()
        began = time.perf_counter()

        def settle(work: "Future[Attempted]") -> None:
            watchdog.cancel()
            self._watchdogs.discard(watchdog)
            try:
                done = work.result()
            except WorkerError as error:
                done = Attempted(Reply("", time.perf_counter() - began, error=str(error), fault="provider"))
            self._count(done)
            with suppress(Warning):  # Where warnings are errors, the call must still end.
                self._warn(model, done.reply.warnings)
            with suppress(Exception):  # The seat may have cancelled it.
                replied.set_result(done.reply)

        self._watchdogs.add(watchdog)
        watchdog.start()
        self._worker.submit(attempts.answer, call).add_done_callback(settle)
        return replied

    def close(self) -> None:
        """Stop watching the calls that are still under way."""
        for watchdog in list(self._watchdogs):
            watchdog.cancel()

    def _count(self, done: Attempted) -> None:
        with self._lock:
            self._calls -= done.free
            self._cost += 0 if done.free else done.reply.cost_usd or 0
            self._out_of_patience = done.busy_seconds is not None and not self._wall
            if done.busy_seconds is not None:
                self._busy_until = time.monotonic() + done.busy_seconds

    def _warn(self, model: str | None, notes: Iterable[str]) -> None:
        for note in notes:
            if (text := f"The model {model or self._settings.model} {note}") not in self._warned:
                self._warned.add(text)
                warnings.warn(text, Notice, stacklevel=1)

    def _cap(self) -> str | None:
        settings = self._settings
        if settings.max_calls is not None and self._calls >= settings.max_calls:
            return f"the cap of {settings.max_calls} model calls was hit"
        if settings.max_cost is not None and self._cost >= settings.max_cost:
            return f"the cap of ${settings.max_cost:g} was hit"
        return None
