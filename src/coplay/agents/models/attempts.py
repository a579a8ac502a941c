"""In the worker: from a prompt to a reply, through retries and refused schemas."""

import asyncio
import json
import os
import random
import re
import time
from collections import Counter, defaultdict
from typing import NamedTuple

from coplay.agents.models import provider
from coplay.agents.models.pacing import Pace, Pacing
from coplay.agents.models.reading import after_reasoning, choice_schema
from coplay.agents.models.reply import Attempted, Prompt, Reply, chat
from coplay.agents.models.settings import ModelSettings
from coplay.agents.models.trouble import LASTING, advice, cause, retry_after, trouble_of
from coplay.files.settings import milliseconds

TEST_PROMPT = Prompt(
    (chat("user", 'This is a test of the connection. Answer {"choice": "ok"}'),), choice_schema(["ok"])
)
TEST_TIMEOUTS = 5
"""A test call may take this many times `timeout`, since a local server loads its model then."""
RETRIES = 3
"""Of a call that meets an error which may pass, other than a rate limit."""
_ABOUT_THE_SCHEMA = re.compile("schema|response.format|structured.output|grammar", re.IGNORECASE)

_paces: defaultdict[str, Pace] = defaultdict(Pace)
_tests: dict[str, "asyncio.Future[Attempted]"] = {}
_schema_refusals: Counter[tuple[str, str]] = Counter()


class ModelCall(NamedTuple):
    """One call, as the worker is given it."""

    settings: ModelSettings
    prompt: Prompt
    seed: int
    retries: bool
    """Whether to try again after an error that may pass."""
    pacing: Pacing | None = None
    """For one of the many calls of a sweep or a bench."""

    @property
    def pace(self) -> Pace:
        return _paces[self.settings.server]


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
    _tests.setdefault(call.settings.server, asyncio.ensure_future(asyncio.sleep(0, done)))
    return done


async def answer(call: ModelCall) -> Attempted:
    """Get the reply to a call. An error becomes a reply too."""
    model, server = call.settings.model, call.settings.server
    if server not in _tests:  # A model that no seat or run has tested is tested before a call is timed.
        _tests[server] = asyncio.ensure_future(test(call._replace(prompt=TEST_PROMPT, pacing=None)))
    if (tested := (await _tests[server]).reply).fault == "provider":
        _tests.pop(server, None)
        return Attempted(Reply(error=f"the model {model} {tested.error}", fault="provider"))
    async with call.pace.turn(call.pacing):
        began = time.perf_counter()
        try:
            done = await _with_retries(call)
        except Exception as error:
            trouble = trouble_of(error)
            seconds = 0.0 if trouble == "busy" or call.retries else time.perf_counter() - began
            reply = Reply(seconds=seconds, error=cause(error), fault="provider")
            done = Attempted(reply, busy_seconds=call.pace.busy_for)
            if trouble in LASTING and call.pacing:
                done = Attempted(Reply(error=f"the model {model} {advice(error)}", fault="cap"))
        return done._replace(at_once=int(call.pace.limit))


async def _with_retries(call: ModelCall, testing: bool = False) -> Attempted:
    """Nothing is sent while the provider is to be left alone, whether or not this call `retries`."""
    pace, longest = call.pace, milliseconds(call.settings.max_wait) / 1000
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
            queued = (
                trouble == "timeout"
                and call.pacing is not None
                and (pace.limit >= 2 or pace.backed_off_since(began))
            )
            passing = queued or trouble == "other" or (trouble == "unreachable" and not testing)
            pause = retry_after(error) or 2**failures * random.uniform(0.25, 0.5)
            if not (call.retries and passing and failures < RETRIES and pause <= patience):
                raise
            if queued:
                pace.back_off(began)
            failures += 1
            await asyncio.sleep(pause)
        else:
            pace.note_answer(done.reply, warm=not testing)
            return done


async def _with_or_without_schema(call: ModelCall) -> Attempted:
    """Under `auto`, a schema is given up once an error names it, or twice running only it was refused."""
    settings, prompt = call.settings, call.prompt
    bare, key = prompt._replace(schema=None), (settings.server, json.dumps(prompt.schema))
    if prompt.schema is None or settings.json_schema != "auto":
        return await provider.call(settings, prompt if settings.json_schema == "on" else bare, call.seed)
    refusals = 0
    if _schema_refusals[key] < 2:
        try:
            done = await provider.call(settings, prompt, call.seed)
        except Exception as error:
            if trouble_of(error) != "rejected":
                raise
            refusals = 2 if _ABOUT_THE_SCHEMA.search(str(error)) else 1
        else:
            _schema_refusals.pop(key, None)
            return done
    done = await provider.call(settings, bare, call.seed)
    _schema_refusals[key] += refusals
    given_up = ("refuses the JSON schema, so it is asked without one.",) * (_schema_refusals[key] >= 2)
    return done._replace(notices=done.notices + given_up)
