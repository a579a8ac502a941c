"""In the worker: from a prompt to a reply, through the cache, caps, retries and refused schemas."""

import asyncio
import json
import os
import random
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from coplay.agents.models import provider
from coplay.agents.models.cache import CacheEntry
from coplay.agents.models.ledger import Ledger, ledger_at
from coplay.agents.models.pacing import Pace
from coplay.agents.models.reading import after_reasoning, choice_schema
from coplay.agents.models.reply import Prompt, Reply, chat
from coplay.agents.models.settings import ModelSettings
from coplay.agents.models.trouble import LASTING, advice, cause, retry_after, trouble_of
from coplay.files.settings import milliseconds
from coplay.measures.token_fit import TokenFit

TEST_PROMPT = Prompt(
    (chat("user", 'This is a test of the connection. Answer {"choice": "ok"}'),), choice_schema(["ok"])
)
TEST_TIMEOUTS = 5
"""A test call may take this many times `timeout`, since a local server loads its model then."""
RETRIES = 3
"""Of a call that meets an error which may pass, other than a rate limit."""
_ABOUT_THE_SCHEMA = re.compile("schema|response.format|structured.output|grammar", re.IGNORECASE)

_Server = tuple[str | None, str | None]
_paces: defaultdict[tuple[_Server, Path | None], Pace] = defaultdict(Pace)
_tests: dict[_Server, "asyncio.Future[Attempted]"] = {}
_schema_refusals: Counter[tuple[_Server, str]] = Counter()


class SharedRun(NamedTuple):
    """What the games of one sweep or bench share, whose models have been tested once for them all."""

    most_at_once: int
    """For the calls of one process."""
    processes: int = 1
    alone: dict[str, TokenFit] | None = None
    """By model, how long a call takes by itself."""
    ledger: Path | None = None
    max_cost: float | None = None
    cache: Path | None = None
    """Keeps this game's answers until it is finished, so that one that is stopped resumes at no cost."""


class ModelCall(NamedTuple):
    """One call, as the worker is given it."""

    settings: ModelSettings
    prompt: Prompt
    seed: int
    retries: bool
    """Whether to try again after an error that may pass."""
    run: SharedRun | None = None
    stored: CacheEntry | None = None
    cap: str | None = None
    """The seat's cap on spending, if it has been hit. Then only the cache is asked."""

    @property
    def server(self) -> _Server:
        return self.settings.model, self.settings.api_base

    @property
    def pace(self) -> Pace:
        return _paces[self.server, self.run and self.run.ledger]


class Attempted(NamedTuple):
    """A reply, with what the seat should know of how it came."""

    reply: Reply
    notices: tuple[str, ...] = ()
    """Each ends a sentence that begins with the model's name."""
    free: bool = False
    """No call was made."""
    busy_seconds: float = 0.0
    """How much longer the provider is to be left alone."""
    limits: tuple[int | None, int | None] = (None, None)
    """The requests and the tokens that the provider says it allows in a minute."""


async def prepare(environment: dict[str, str]) -> None:
    """Import litellm, and take on the keys that the parent has been given since the worker started."""
    os.environ.update(environment)
    provider.library()


async def test(call: ModelCall) -> Attempted:
    """Make a call that no game is charged for, which also warms up the library and the server.

    Returns:
        A reply whose fault is the provider's if the model cannot be used. Its error then says why.
    """
    settings = call.settings
    patient = settings.model_copy(update={"timeout": f"{TEST_TIMEOUTS * milliseconds(settings.timeout)}ms"})
    try:
        done = await _with_retries(call._replace(settings=patient), testing=True)
    except Exception as error:
        if not call.retries and trouble_of(error) == "busy":
            return Attempted(Reply())
        return Attempted(Reply(error=advice(error), fault="provider"))
    reply, why = done.reply, None
    begun = call.prompt == TEST_PROMPT and after_reasoning(reply.answer or "").strip()
    if reply.fault == "provider":
        why = f"fails its test call: {reply.error}."
    elif (reply.error or "").startswith(provider.CUT_OFF) and not begun:
        why = f"fails its test call: {reply.error}. Raise max_tokens, or have it reason less."
    elif settings.max_cost is not None and reply.cost_usd is None:
        why = "has no known price, so max_cost cannot stop it. Use max_calls."
    if why:
        return done._replace(reply=reply._replace(error=why, fault="provider"))
    _tests.setdefault(call.server, asyncio.ensure_future(asyncio.sleep(0, done)))
    return done


async def answer(call: ModelCall) -> Attempted:
    """Get the reply to a call. An error becomes a reply too."""
    if call.stored and (reply := call.stored.get()):
        return Attempted(reply, free=True)
    if call.cap:
        return Attempted(Reply(error=call.cap, fault="cap"), free=True)
    if why := await _why_unusable(call):
        return Attempted(Reply(error=f"the model {call.settings.model} {why}", fault="provider"))
    async with call.pace.turn(call.run and call.run.most_at_once):
        done = await _on_the_ledger(call)
    if call.stored and done.reply.fault in (None, "model"):
        call.stored.put(done.reply)
    return done


async def _why_unusable(call: ModelCall) -> str | None:
    """A model that no seat or run has tested is tested once, before its first call is timed."""
    if call.run and call.settings.model in (call.run.alone or ()):
        return None
    if call.server not in _tests:
        _tests[call.server] = asyncio.ensure_future(test(call._replace(prompt=TEST_PROMPT)))
    reply = (await _tests[call.server]).reply
    if reply.fault != "provider":
        return None
    _tests.pop(call.server, None)
    return reply.error


async def _on_the_ledger(call: ModelCall) -> Attempted:
    run = call.run
    if run is None or run.ledger is None:
        return await _replied(call)
    ledger = ledger_at(run.ledger)
    reserved = 0.0 if run.max_cost is None else await _reserve(ledger, run.max_cost, call.settings)
    if reserved is None:
        return Attempted(Reply(error=f"the run's cap of ${run.max_cost:g} was hit", fault="cap"), free=True)
    done = await _replied(call)
    ledger.add(1, done.reply.cost_usd or 0.0, -reserved)
    return done


async def _reserve(ledger: Ledger, cap: float, settings: ModelSettings) -> float | None:
    """Set aside what the dearest call so far has cost. Returns that, or None if the cap leaves no room."""
    patience = time.monotonic() + 2 * milliseconds(settings.timeout) / 1000
    while (total := ledger.total()).dollars + total.dearest <= cap and time.monotonic() < patience:
        if total.dollars + total.reserved + total.dearest <= cap:
            ledger.add(reserved=total.dearest)
            if (now := ledger.total()).dollars + now.reserved <= cap:
                return total.dearest
            ledger.add(reserved=-total.dearest)  # Another process took the room meanwhile.
        await asyncio.sleep(random.uniform(0.05, 0.25))
    return None


async def _replied(call: ModelCall) -> Attempted:
    began = time.perf_counter()
    try:
        return await _with_retries(call)
    except Exception as error:
        trouble = trouble_of(error)
        if trouble in LASTING and call.run:
            return Attempted(Reply(error=f"the model {call.settings.model} {advice(error)}", fault="cap"))
        seconds = 0.0 if trouble == "busy" or call.retries else time.perf_counter() - began
        reply = Reply(seconds=seconds, error=cause(error), fault="provider")
        return Attempted(reply, busy_seconds=call.pace.busy_for)


async def _with_retries(call: ModelCall, testing: bool = False) -> Attempted:
    """Nothing is sent while the provider is to be left alone, whether or not this call `retries`."""
    pace, run, longest = call.pace, call.run, milliseconds(call.settings.max_wait) / 1000
    fit = (run.alone or {}).get(str(call.settings.model)) if run else None
    patience, answered, failures = longest, pace.answered, 0
    while True:
        while (pause := min(pace.busy_for, patience)) > 0:
            patience -= pause
            await asyncio.sleep(pause)
        began = time.monotonic()
        try:
            done = await _with_or_without_schema(call)
        except Exception as error:
            trouble = trouble_of(error)
            if answered != pace.answered:  # Others get through, so its turn will come.
                patience, answered = longest, pace.answered
            if trouble == "busy":
                pace.note_busy(began, retry_after(error))
                if not call.retries or pace.busy_for > patience:
                    raise
                continue
            queued = trouble == "timeout" and run is not None and pace.limit >= 2
            passing = queued or trouble == "other" or (trouble == "unreachable" and not testing)
            pause = retry_after(error) or 2**failures * random.uniform(0.25, 0.5)
            if not (call.retries and passing and failures < RETRIES and pause <= patience):
                raise
            if queued:
                pace.back_off(began)
            failures += 1
            await asyncio.sleep(pause)
        else:
            pace.note_answer(done.reply.seconds or 0, fit and fit.seconds(done.reply.tokens_out or 0))
            return done


async def _with_or_without_schema(call: ModelCall) -> Attempted:
    """Under `auto`, a schema is given up once an error names it, or twice running only it was refused."""
    settings, prompt = call.settings, call.prompt
    bare, key = prompt._replace(schema=None), (call.server, json.dumps(prompt.schema))

    async def attempt(asked: Prompt) -> Attempted:
        # Each process has a call under way, so at a server with one slot a call may wait for all the others.
        reply, notices, limits = await provider.call(
            settings, asked, call.seed, call.run.processes if call.run else 1
        )
        return Attempted(reply, notices, limits=limits)

    if prompt.schema is None or settings.json_schema != "auto":
        return await attempt(prompt if settings.json_schema == "on" else bare)
    refusals = 0
    if _schema_refusals[key] < 2:
        try:
            done = await attempt(prompt)
        except Exception as error:
            if trouble_of(error) != "rejected":
                raise
            refusals = 2 if _ABOUT_THE_SCHEMA.search(str(error)) else 1
        else:
            _schema_refusals.pop(key, None)
            return done
    done = await attempt(bare)
    _schema_refusals[key] += refusals
    given_up = ("refuses the JSON schema, so it is asked without one.",) * (_schema_refusals[key] >= 2)
    return done._replace(notices=done.notices + given_up)
