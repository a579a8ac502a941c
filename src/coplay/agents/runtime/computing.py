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
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from contextvars import ContextVar
from functools import cache
from types import CodeType
from typing import Any

import cloudpickle
from pydantic_core import to_json

from coplay.agents.models.client import ModelClient
from coplay.agents.models.reply import Prompt, Reply, recorded_prompt, with_prompt
from coplay.agents.models.trouble import without_secrets
from coplay.agents.runtime.asking import Conversation, prompt_of, text_form
from coplay.agents.runtime.planners import failed_by, world_from
from coplay.agents.runtime.worker import WorkerError, shared_worker
from coplay.errors import Failure
from coplay.match.delay import CHARACTERS_A_TOKEN
from coplay.match.time_limit import TimeLimit
from coplay.match.view import Thought
from coplay.worlds.world import World

MOST_RECORDED = 16_000
"""The characters of a result's JSON that go into the recording."""
Computed = tuple[Reply, bytes, Prompt | None]
"""The reply, the packed result, and the messages of a model's call that the function reported."""
_RESULT = "result"
_reports: ContextVar[list[tuple[Prompt, Reply]]] = ContextVar("reports")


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
    _reports.get([]).append((prompt_of(messages, None, text_form()), reply))


class Computer:
    """One seat's. `timeout_s` is how long a function may run."""

    def __init__(self, world: World, wall: bool, timeout_s: float) -> None:
        self.world, self._timeout_s = world, timeout_s
        self._worker = shared_worker("compute") if wall else None
        self._kitchen = world.kitchen.model_dump_json() if wall else ""
        self.spends = False
        """Whether a function has reported a call to a model."""

    def start(self, made: type) -> None:
        """Have the worker up, with the agent's module imported, so that the first call is not late."""
        with suppress(Exception):  # A class that cannot be sent matters only to a call that needs it.
            self.submit(_packed((id, (made,)), self.world)).result()

    def work(self, function: Callable[..., Any], args: tuple[Any, ...], client: ModelClient) -> "Work":
        """A snapshot of a call. Raises TypeError if it cannot be copied."""
        try:
            return Work(self, _packed((function, args), self.world), client)
        except Exception as error:
            raise TypeError(
                f"compute copies its function and arguments, and could not: {error}. Keep such a thing in a "
                "variable of your module, and pass a function of that module"
            ) from None

    def submit(self, call: bytes) -> "Future[Computed]":
        """Evaluate a packed function and its arguments."""
        if self._worker:
            return self._worker.submit(_evaluate_aside, call, self._kitchen, self._timeout_s)
        computed: Future[Computed] = Future()
        computed.set_result(_evaluate(call, self.world, self._timeout_s))
        return computed


class Work:
    """One call of a function, under the seat's caps if it calls a model."""

    def __init__(self, computer: Computer, call: bytes, client: ModelClient) -> None:
        self._computer, self._call, self._client = computer, call, client
        self._result = b""
        self._prompt: Prompt | None = None
        self._past: Thought | None = None

    def repeat(self, past: Thought, must: bool) -> None:
        """Take this recorded call's result in place of calling a model, if it has one or `must` do."""
        self._past = past if must or _RESULT in (past.request or {}) else None

    def submit(self) -> "Future[Reply]":
        if past := self._past:
            if _RESULT not in (past.request or {}):
                raise Failure(f"Thought {past.id} needs its model again, as its result is not JSON data.")
            self._result = _packed((past.request or {})[_RESULT], self._computer.world)
            self._prompt = recorded_prompt(past)
            return Reply.of(past)._replace(plan=None).given()
        if self._computer.spends and (cap := self._client.cap()):
            return Reply(error=cap, fault="cap").given()
        replied: Future[Reply] = Future()

        def settle(work: "Future[Computed]") -> None:
            try:
                reply, self._result, self._prompt = work.result()
            except WorkerError as error:
                reply = Reply(error=str(error))
            if self._prompt:
                self._computer.spends = True
                self._client.charge(reply.cost_usd or 0)
            replied.set_result(reply)

        self._computer.submit(self._call).add_done_callback(settle)
        return replied

    def with_what_it_reported(self, thought: Thought) -> Thought:
        if self._prompt is None or thought.status == "failed":
            return thought
        thought, result = with_prompt(thought, self._prompt), self.result()
        with suppress(TypeError, ValueError):
            if (data := json.loads(json.dumps(result, allow_nan=False))) == result:
                return thought._replace(request={"messages": list(self._prompt.messages), _RESULT: data})
        return thought

    def result(self) -> Any:
        return _unpacked(self._result, self._computer.world)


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
                result = asyncio.run_coroutine_threadsafe(_awaited(result, timeout_s), _loop()).result()
        seconds = round(time.perf_counter() - began, 6)
        text = reports[-1][1].answer if reports else _as_json(result)[:MOST_RECORDED]
        reply, packed = Reply(text, seconds), _packed(result, world)
    except (Exception, SystemExit) as error:
        reply, packed = failed_by(error, time.perf_counter() - began), b""
    finally:
        _reports.reset(reporting)
    if not reports:
        return reply, packed, None
    calls = [each for _, each in reports]
    costs = [each.cost_usd for each in calls if each.cost_usd is not None]
    tokens_in, tokens_out = (
        sum(each.tokens_in or 0 for each in calls),
        sum(each.tokens_out or 0 for each in calls),
    )
    spent = reply._replace(
        tokens_in=tokens_in or None, tokens_out=tokens_out, cost_usd=sum(costs) if costs else None
    )
    return spent, packed, reports[-1][0]


async def _awaited(work: Awaitable[object], timeout_s: float) -> object:
    return await asyncio.wait_for(work, timeout_s)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for all async functions, since a client's connections belong to the loop that opened them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


async def _evaluate_aside(call: bytes, kitchen: str, timeout_s: float) -> Computed:
    """In the worker, and in a thread, so that calls overlap and one that blocks holds up no other."""
    work = asyncio.get_running_loop().run_in_executor(
        _threads(), _evaluate, call, world_from(kitchen), timeout_s
    )
    try:
        return await asyncio.wait_for(work, timeout_s + 1)
    except TimeoutError:
        return Reply(error=f"TimeoutError: no answer within {timeout_s:g} s", seconds=timeout_s), b"", None


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(256)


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
