"""A language model as one seat's planner. All but counting its spending is done in the worker."""

import os
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple

from coplay.agents.planners.llm import provider
from coplay.agents.planners.llm.cache import AnswerCache
from coplay.agents.planners.llm.prompt import ask, prefix, read_prompt
from coplay.agents.planners.llm.reading import MAX_ANSWER_BYTES, read_plan
from coplay.agents.planners.llm.schema import plan_schema
from coplay.agents.planners.llm.settings import ModelSettings
from coplay.agents.planners.plan import Answer
from coplay.agents.planners.question import Question
from coplay.agents.planners.worker import WorkerError, shared_worker
from coplay.errors import Failure
from coplay.files.settings import milliseconds
from coplay.worlds.world import World

# A worker this long past a call's own time-out is stuck. It allows for importing litellm after a restart.
_GRACE_SECONDS = 60


class _Briefing(NamedTuple):
    """What every call of one seat in one game shares."""

    settings: ModelSettings
    world: World
    prefix: str
    seed: int
    cache: AnswerCache | None


async def _think(briefing: _Briefing, question: Question, cap: str | None) -> tuple[Answer, bool]:
    """In the worker: the answer, and whether it was free. Past a `cap`, only the cache is asked."""
    settings, world, system, seed, cache = briefing
    user = ask(question)
    prompt = f"{system}\n\n{user}"
    reply = cache.get(user) if cache else None
    free = reply is not None
    if reply is None:
        if cap:
            return Answer(error=cap, capped=True), True
        began = time.perf_counter()
        try:
            reply = await provider.complete(settings, system, user, plan_schema(world, question), seed)
        except Exception as error:
            return Answer(
                error=provider.cause(error), seconds=time.perf_counter() - began, prompt=prompt
            ), False
        if cache:
            cache.put(user, reply)
    answer = Answer(
        seconds=reply.seconds,
        prompt=prompt,
        raw=reply.text[:MAX_ANSWER_BYTES],
        tokens_in=reply.tokens_in,
        tokens_out=reply.tokens_out,
        cost_usd=reply.cost_usd,
    )
    try:
        return answer._replace(plan=read_plan(reply.text, world)), free
    except ValueError as error:
        cut = (reply.tokens_out or 0) >= settings.max_tokens
        hint = f". It was cut off at max_tokens={settings.max_tokens}" if cut else ""
        return answer._replace(error=provider.cause(error) + hint), free


class ModelPlanner:
    def __init__(self, settings: ModelSettings, world: World, seed: int, seat: int) -> None:
        own = {name: getattr(settings, name) for name in ModelSettings.model_fields}
        self._settings = settings = ModelSettings(**own)
        system = prefix(settings.prompt_text or read_prompt(settings.prompt), world)
        cache = AnswerCache(settings.cache, settings, system, seed, seat) if settings.cache else None
        self._briefing = _Briefing(settings, world, system, seed, cache)
        self._worker = shared_worker("model")
        self._watchdogs: set[threading.Timer] = set()
        self._counting = threading.Lock()
        self._calls = 0
        self._cost = 0.0

    def start(self) -> None:
        """Raises Failure if the model is out of reach. A game that is in the cache needs no model."""
        settings, world, _, _, cache = self._briefing
        schema = plan_schema(world, Question(tick=0, seat=0, chefs=()))
        try:
            self._worker.submit(provider.warm_up, dict(os.environ)).result()
            if (cache and cache.used()) or self._cap():
                return
            why = self._worker.submit(provider.why_unusable, settings, schema).result()
        except WorkerError as error:
            why = f"cannot be called: {error}"
        if why:
            raise Failure(f"The model {settings.model} {why}")

    def submit(self, question: Question) -> "Future[Answer]":
        """Never blocks. The future always ends, and with an answer, never an exception."""
        answered: Future[Answer] = Future()
        began = time.perf_counter()
        watchdog = threading.Timer(
            milliseconds(self._settings.timeout) / 1000 + _GRACE_SECONDS, self._worker.restart
        )
        watchdog.daemon = True

        def settle(call: "Future[tuple[Answer, bool]]") -> None:
            watchdog.cancel()
            self._watchdogs.discard(watchdog)
            try:
                answer, free = call.result()
            except WorkerError as error:
                answer, free = Answer(error=str(error), seconds=time.perf_counter() - began), False
            with self._counting:
                self._calls -= free
                self._cost += 0 if free else answer.cost_usd or 0
            with suppress(Exception):  # The seat may have cancelled it.
                answered.set_result(answer)

        with self._counting:
            cap = self._cap()
            self._calls += 1
        self._watchdogs.add(watchdog)
        watchdog.start()
        self._worker.submit(_think, self._briefing, question, cap).add_done_callback(settle)
        return answered

    def close(self) -> None:
        for watchdog in list(self._watchdogs):
            watchdog.cancel()

    def _cap(self) -> str | None:
        settings = self._settings
        if settings.max_calls is not None and self._calls >= settings.max_calls:
            return f"the cap of {settings.max_calls} model calls was hit"
        if settings.max_cost is not None and self._cost >= settings.max_cost:
            return f"the cap of ${settings.max_cost:g} was hit"
        return None
