"""Runs a user's function on copies of its arguments: in this process, or on the wall clock in the worker.

The pickles here pass only between a process and itself or its own child.
"""

import asyncio
import inspect
import io
import json
import marshal
import math
import pickle
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from contextvars import ContextVar
from functools import cache, partial
from types import CodeType
from typing import Any, NamedTuple

import cloudpickle
from pydantic_core import to_json

from coplay.agents.models.client import ModelClient
from coplay.agents.models.reply import Prompt, Reply, recorded_prompt, with_prompt
from coplay.agents.models.trouble import without_secrets
from coplay.agents.runtime.calls import Calls
from coplay.agents.runtime.forms import Conversation, prompt_of
from coplay.agents.runtime.planners import failed_by, world_from
from coplay.agents.runtime.worker import shared_worker, then
from coplay.errors import Failure
from coplay.match.delay import CHARACTERS_A_TOKEN, Delay
from coplay.match.time_limit import TimeLimit
from coplay.match.view import Thought
from coplay.worlds.world import World

MOST_RECORDED = 16_000
"""The characters of a result's JSON that go into the recording."""
_RESULT = "result"
_reports: ContextVar[list[tuple[Prompt, Reply]]] = ContextVar("reports")
_threads = ThreadPoolExecutor(256)


def report_call(
    messages: Conversation,
    answer: str,
    *,
    tokens_in: int | None = None,
    tokens_out: int | None = None,
    cost_usd: float | None = None,
) -> None:
    """Under `Agent.compute`, tell coplay of a call that a client of your own has made to a model.

    The thought is then charged, measured, capped and exported as one from `ask` is. Several calls add up, and
    the last one's messages are recorded. Anywhere else this does nothing.

    Args:
        messages: The prompt, as text or as chat messages in OpenAI's form.
        answer: The model's text.
        tokens_in: Those of the prompt.
        tokens_out: Those of the answer, reasoning included. By default they are counted from its text.
        cost_usd: What the call cost.
    """
    counted = math.ceil(len(answer) / CHARACTERS_A_TOKEN) if tokens_out is None else int(tokens_out)
    reply = Reply(
        without_secrets(answer), 0, tokens_in and int(tokens_in), counted, cost_usd and float(cost_usd)
    )
    _reports.get([]).append((prompt_of(messages), reply))


class Computed(NamedTuple):
    reply: Reply
    result: bytes = b""
    """Packed."""
    prompt: Prompt | None = None
    """Of the last call to a model that the function reported."""


class Computer:
    """One seat's. A function may run for `timeout_s`, and comes under the client's caps if it reports."""

    def __init__(self, world: World, calls: Calls, client: ModelClient, timeout_s: float, runs: bool) -> None:
        self._world, self._calls, self._client = world, calls, client
        self._timeout_s, self._runs = timeout_s, runs
        self._kitchen = world.kitchen.model_dump_json() if calls.wall else ""
        self._spends = False

    def start(self, made: type) -> None:
        """Have the worker up, with the agent's module imported, so that the first call is not late."""
        with suppress(Exception):  # A class that cannot be sent matters only to a call that needs it.
            self._submit(_packed((id, (made,)), self._world), []).result()

    async def compute(
        self, function: Callable[..., Any], args: tuple[Any, ...], why: str, latency: Delay | None
    ) -> Any:
        """Make the call, and wait for its result. Raises TypeError if it cannot be copied."""
        try:
            packed = _packed((function, args), self._world)
        except Exception as error:
            raise TypeError(
                f"compute copies its function and arguments, and could not: {error}. Keep such a thing in a "
                "variable of your module, and pass a function of that module"
            ) from None
        name, past = getattr(function, "__name__", type(function).__name__), self._calls.recorded
        done: list[Computed] = []
        submit = partial(self._submit, packed, done)
        called_a_model = past and past.planner == name and past.prompt
        if past and called_a_model and (self._calls.past.replays or _RESULT in (past.request or {})):
            submit = partial(self._repeat, past, done)
        call = self._calls.make(why, name, submit, latency=latency)
        await call.arrival
        result = call.result(lambda reply: _unpacked(done[0].result, self._world))
        if prompt := done[0].prompt:
            call.thought = with_prompt(call.thought, prompt)
            with suppress(TypeError, ValueError):
                if (data := json.loads(json.dumps(result, allow_nan=False))) == result:
                    request = {"messages": list(prompt.messages), _RESULT: data}
                    call.thought = call.thought._replace(request=request)
        return result

    def _repeat(self, past: Thought, done: list[Computed]) -> "Future[Reply]":
        """Take a recorded result, in place of calling a model again."""
        if _RESULT not in (request := past.request or {}):
            raise Failure(f"Thought {past.id} needs its model again, as its result is not JSON data.")
        reply = Reply.of(past)._replace(plan=None)
        done.append(Computed(reply, _packed(request[_RESULT], self._world), recorded_prompt(past)))
        return reply.given()

    def _submit(self, call: bytes, done: list[Computed]) -> "Future[Reply]":
        """Evaluate a packed function and its arguments, and put what it comes to in `done`."""
        if not self._runs:
            return Reply(error="nothing is computed for an estimate").given()
        if self._spends and (cap := self._client.cap()):
            return Reply(error=cap, fault="cap").given()

        def take(work: "Future[Computed]") -> Reply:
            if error := work.exception():
                return Reply(error=str(error))
            done.append(computed := work.result())
            if computed.prompt:
                self._spends = True
                self._client.charge(computed.reply.cost_usd or 0)
            return computed.reply

        if self._calls.wall:
            work = shared_worker("compute").submit(_evaluate_aside, call, self._kitchen, self._timeout_s)
        else:
            work = Future()
            work.set_result(_evaluate(call, self._world, self._timeout_s))
        return then(work, take)


def _evaluate(call: bytes, world: World, timeout_s: float) -> Computed:
    began, reports = time.perf_counter(), list[tuple[Prompt, Reply]]()
    reporting = _reports.set(reports)
    try:
        with closing(TimeLimit(timeout_s)) as limit, limit.applied():
            function: Callable[..., object]
            function, arguments = _unpacked(call, world)
            began = time.perf_counter()
            result = function(*arguments)
            if inspect.isawaitable(result):
                limited = asyncio.wait_for(result, timeout_s)
                result = asyncio.run_coroutine_threadsafe(limited, _loop()).result()
        seconds = round(time.perf_counter() - began, 6)
        text = reports[-1][1].answer if reports else _as_json(result)[:MOST_RECORDED]
        reply, packed = Reply(text, seconds), _packed(result, world)
    except (Exception, SystemExit) as error:
        reply, packed = failed_by(error, time.perf_counter() - began), b""
    finally:
        _reports.reset(reporting)
    if not reports:
        return Computed(reply, packed)
    costs = [each.cost_usd for _, each in reports if each.cost_usd is not None]
    spent = reply._replace(
        tokens_in=sum(each.tokens_in or 0 for _, each in reports) or None,
        tokens_out=sum(each.tokens_out or 0 for _, each in reports),
        cost_usd=sum(costs) if costs else None,
    )
    return Computed(spent, packed, reports[-1][0])


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for all async functions, since a client's connections belong to the loop that opened them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


async def _evaluate_aside(call: bytes, kitchen: str, timeout_s: float) -> Computed:
    """In the worker, and in a thread, so that calls overlap and one that blocks holds up no other."""
    work = asyncio.wrap_future(_threads.submit(_evaluate, call, world_from(kitchen), timeout_s))
    try:
        return await asyncio.wait_for(work, timeout_s + 1)
    except TimeoutError:
        return Computed(Reply(error=f"TimeoutError: no answer within {timeout_s:g} s", seconds=timeout_s))


def _as_json(result: object) -> str:
    def plain(unknown: Any) -> object:
        return unknown.tolist() if hasattr(unknown, "tolist") else type(unknown).__name__

    try:
        return to_json(result, fallback=plain).decode()
    except ValueError:
        return type(result).__name__


def _packed(value: object, world: World) -> bytes:
    """The world is immutable, so it is not copied. Each side has its own."""

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, each: object) -> str | None:
            return "world" if each is world else None

        def reducer_override(self, each: object) -> Any:
            if isinstance(each, CodeType):  # cloudpickle would drop its file's name, which a traceback needs.
                return marshal.loads, (marshal.dumps(each),)
            return super().reducer_override(each)

    file = io.BytesIO()
    Packer(file).dump(value)
    return file.getvalue()


def _unpacked(data: bytes, world: World) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, name: str) -> World:
            return world

    return Unpacker(io.BytesIO(data)).load()
