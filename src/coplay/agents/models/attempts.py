"""In the worker: from a prompt to a reply, through the cache, a warm-up, rate limits and refused schemas."""

import asyncio
import json
import os
import random
import re
import time
from collections import Counter
from typing import NamedTuple
from urllib.parse import urlsplit

from coplay.agents.models import provider
from coplay.agents.models.cache import CacheEntry
from coplay.agents.models.reading import choice_schema
from coplay.agents.models.reply import ChatMessage, Prompt, Reply
from coplay.agents.models.settings import ModelSettings
from coplay.agents.models.trouble import advice, cause, retry_after, trouble_of
from coplay.files.settings import milliseconds

TEST_PROMPT = Prompt(
    (ChatMessage("user", 'This is a test of the connection. Answer {"choice": "ok"}'),), choice_schema(["ok"])
)
TEST_TIMEOUTS = 5
"""A test call may take this many times `timeout`, since a local server loads its model then."""
_LONGEST_BACKOFF = 60
_ABOUT_THE_SCHEMA = re.compile("schema|response.format|structured.output|grammar", re.IGNORECASE)

_Server = tuple[str | None, str | None]
_warm: set[_Server] = set()
_busy_until: dict[_Server, float] = {}
"""By `time.monotonic`. All games of a process share it, so that they back off together."""
_busy_streak: Counter[_Server] = Counter()
_schema_refusals: Counter[tuple[_Server, str]] = Counter()


class ModelCall(NamedTuple):
    """One call, as the worker is given it."""

    settings: ModelSettings
    prompt: Prompt
    seed: int
    retries: bool
    """Whether to wait out a busy provider and try again."""
    stored: CacheEntry | None = None
    cap: str | None = None
    """The cap on spending that has been hit, if any. Then only the cache is asked."""


class Attempted(NamedTuple):
    reply: Reply
    free: bool = False
    """No call was made."""
    busy_seconds: float | None = None
    """If it failed on a busy provider, how much longer that is to be left alone."""


async def prepare(environment: dict[str, str]) -> None:
    """Import litellm, and take on the keys that the parent has been given since the worker started."""
    os.environ.update(environment)
    provider.library()


async def test(call: ModelCall) -> tuple[str | None, tuple[str, ...]]:
    """Make a call that no game is charged for, which also warms up the library and the server.

    Returns:
        Why the model cannot be used, or None, and any warnings. One that is there but faulty can be used.
    """
    settings = call.settings
    patient = settings.model_copy(update={"timeout": f"{TEST_TIMEOUTS * milliseconds(settings.timeout)}ms"})
    try:
        reply = await _with_retries(call._replace(settings=patient))
    except Exception as error:
        trouble = trouble_of(error)
        if trouble == "timeout" and not await _listens(settings.api_base):
            trouble = "unreachable"
        if why := (call.retries or trouble != "busy") and advice(trouble, error):
            return why, ()
        reply = None
    _warm.add(_server(settings))
    if settings.max_cost is not None and reply and reply.cost_usd is None:
        return "has no known price, so max_cost cannot stop it. Use max_calls.", ()
    return None, reply.warnings if reply else ()


async def answer(call: ModelCall) -> Attempted:
    """Get the reply to a call. An error becomes a reply too."""
    if call.stored and (reply := call.stored.get()):
        return Attempted(reply, free=True)
    if call.cap:
        return Attempted(Reply(error=call.cap, fault="cap"), free=True)
    server = _server(call.settings)
    if server not in _warm and (why := (await test(call._replace(prompt=TEST_PROMPT)))[0]):
        return Attempted(Reply(error=f"the model {call.settings.model} {why}", fault="provider"))
    began = time.perf_counter()
    try:
        reply = await _with_retries(call)
    except Exception as error:
        if trouble_of(error) == "busy":
            return Attempted(Reply(error=cause(error), fault="provider"), busy_seconds=_busy_for(server))
        return Attempted(Reply("", time.perf_counter() - began, error=cause(error), fault="provider"))
    if call.stored and reply.fault != "provider":
        call.stored.put(reply)
    return Attempted(reply)


async def _with_retries(call: ModelCall) -> Reply:
    """Nothing is sent while the provider is to be left alone, whether or not this call `retries`."""
    server = _server(call.settings)
    patience = milliseconds(call.settings.max_wait) / 1000
    while True:
        while (pause := min(_busy_for(server), patience)) > 0:
            patience -= pause
            await asyncio.sleep(pause)
        try:
            reply = await _with_or_without_schema(call)
        except Exception as error:
            if trouble_of(error) != "busy":
                raise
            backoff = min(_LONGEST_BACKOFF, 2 ** min(_busy_streak[server], 10)) * random.uniform(0.5, 1)
            _busy_streak[server] += 1
            _busy_until[server] = time.monotonic() + (retry_after(error) or backoff)
            if not call.retries or _busy_for(server) > patience:
                raise
        else:
            _busy_streak.pop(server, None)
            return reply


async def _with_or_without_schema(call: ModelCall) -> Reply:
    """Under `auto`, a schema is given up once an error names it, or twice running only it was refused."""
    settings, prompt, seed = call.settings, call.prompt, call.seed
    bare, key = prompt._replace(schema=None), (_server(settings), json.dumps(prompt.schema))
    if prompt.schema is None or settings.json_schema != "auto":
        return await provider.call(settings, prompt if settings.json_schema == "on" else bare, seed)
    refusals = 0
    if _schema_refusals[key] < 2:
        try:
            reply = await provider.call(settings, prompt, seed)
        except Exception as error:
            if trouble_of(error) != "rejected":
                raise
            refusals = 2 if _ABOUT_THE_SCHEMA.search(str(error)) else 1
        else:
            _schema_refusals.pop(key, None)
            return reply
    reply = await provider.call(settings, bare, seed)
    _schema_refusals[key] += refusals
    given_up = ("refuses the JSON schema, so it is asked without one.",) * (_schema_refusals[key] >= 2)
    return reply._replace(warnings=reply.warnings + given_up)


def _server(settings: ModelSettings) -> _Server:
    return settings.model, settings.api_base


def _busy_for(server: _Server) -> float:
    return max(0.0, _busy_until.get(server, 0) - time.monotonic())


async def _listens(api_base: str | None) -> bool:
    """Whether a server that gave no answer is there at all. Only its own address is tried."""
    if api_base is None:
        return False
    url = urlsplit(api_base)
    try:
        async with asyncio.timeout(10):
            _, writer = await asyncio.open_connection(
                url.hostname, url.port or (443 if url.scheme == "https" else 80)
            )
    except OSError:
        return False
    writer.close()
    return True
