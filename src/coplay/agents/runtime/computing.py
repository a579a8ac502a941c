"""Runs a user's function on copies of its arguments: in this process, or on the wall clock in the worker.

The pickles here pass only between a process and itself or its own child.
"""

import asyncio
import io
import marshal
import pickle
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cache
from types import CodeType
from typing import Any

import cloudpickle
from pydantic_core import to_json

from coplay.agents.planning.plan import Answer
from coplay.agents.planning.runners import failed_by, world_from
from coplay.agents.runtime.worker import WorkerError, shared_worker
from coplay.match.time_limit import TimeLimit
from coplay.worlds.world import World

MOST_RECORDED = 16_000
"""The characters of a result's JSON that go into the recording."""
Computed = tuple[Answer, bytes]


class Computer:
    """One seat's. `timeout_s` is how long a function may run."""

    def __init__(self, world: World, wall: bool, timeout_s: float) -> None:
        self._world, self._timeout_s = world, timeout_s
        self._worker = shared_worker("compute") if wall else None
        self._kitchen = world.kitchen.model_dump_json() if wall else ""

    def start(self, made: type) -> None:
        """Have the worker up, with the agent's module imported, so that the first call is not late."""
        if self._worker:
            with suppress(Exception):  # A class that cannot be sent matters only to a call that needs it.
                self.submit(self.packed((id, (made,)))).result()

    def packed(self, value: object) -> bytes:
        """A snapshot of a value. Raises TypeError if it cannot be copied."""
        try:
            return _packed(value, self._world)
        except Exception as error:
            raise TypeError(
                f"compute copies its function and arguments, and could not: {error}. Keep such a thing in a "
                "variable of your module, and pass a function of that module"
            ) from None

    def unpacked(self, data: bytes) -> Any:
        return _unpacked(data, self._world)

    def submit(self, call: bytes) -> "Future[Computed]":
        """Evaluate a packed function and its arguments. The future always ends, and never raises."""
        computed: Future[Computed] = Future()
        if self._worker is None:
            computed.set_result(_evaluate(call, self._world, self._timeout_s))
            return computed

        def settle(work: "Future[Computed]") -> None:
            try:
                computed.set_result(work.result())
            except WorkerError as error:
                computed.set_result((Answer(error=str(error)), b""))

        self._worker.submit(_evaluate_aside, call, self._kitchen, self._timeout_s).add_done_callback(settle)
        return computed


def _evaluate(call: bytes, world: World, timeout_s: float) -> Computed:
    began = time.perf_counter()
    try:
        with closing(TimeLimit(timeout_s)) as limit, limit.applied():
            function: Callable[..., object]
            function, arguments = _unpacked(call, world)
            began = time.perf_counter()
            result = function(*arguments)
        seconds = time.perf_counter() - began
        return Answer(seconds=seconds, raw=_as_json(result)[:MOST_RECORDED]), _packed(result, world)
    except (Exception, SystemExit) as error:
        return failed_by(error, time.perf_counter() - began), b""


async def _evaluate_aside(call: bytes, kitchen: str, timeout_s: float) -> Computed:
    """In the worker, and in a thread, so that calls overlap and one that blocks holds up no other."""
    work = asyncio.get_running_loop().run_in_executor(
        _threads(), _evaluate, call, world_from(kitchen), timeout_s
    )
    try:
        return await asyncio.wait_for(work, timeout_s + 1)
    except TimeoutError:
        return Answer(error=f"TimeoutError: no answer within {timeout_s:g} s", seconds=timeout_s), b""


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
