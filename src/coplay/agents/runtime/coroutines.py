"""Runs an agent's coroutines in game time. It ends waits for time and for messages, and others the rest."""

import asyncio
import heapq
import inspect
import sys
import traceback
import weakref
from collections.abc import Callable, Coroutine, Generator
from itertools import count, takewhile
from typing import Any, Generic, NoReturn, TypeVar, cast

from coplay.errors import Failure
from coplay.files.settings import milliseconds
from coplay.match.delay import in_ticks
from coplay.match.view import View
from coplay.teamwork.messages import Message

Value = TypeVar("Value")

_NOT_IN_GAME_TIME = (
    "this is not in game time, as nothing of asyncio's is. Wait with `await self.sleep('1s')`, run alongside "
    "with `self.spawn(...)`, call a model with `await self.ask(...)`, and anything else with "
    "`await self.compute(...)`"
)


class Wait(Generic[Value]):
    """Something that coroutines await, until `finish` is called."""

    def __init__(self) -> None:
        self.over = self.claimed = False
        self.value: Value | None = None
        self.error: BaseException | None = None
        self.wakers: list[Callable[[], None]] = []

    def finish(self, value: Value | None = None, error: BaseException | None = None) -> None:
        self.over, self.value, self.error = True, value, error
        while self.wakers:
            self.wakers.pop()()

    def result(self) -> Value:
        self.claimed = True
        if self.error:
            raise self.error
        return cast(Value, self.value)

    def __await__(self) -> Generator["Wait[Value]", None, Value]:
        if not self.over:
            yield self
        return self.result()


class Running:
    """One coroutine, and when it began to wait."""

    def __init__(self, coroutine: Coroutine[Any, Any, Any], name: str, heard: int) -> None:
        self.coroutine, self.name = coroutine, name
        self.heard = heard
        """How many of the seat's messages it has heard."""
        self.turn = -1
        self.end: Wait[Any] = Wait()
        self.cancelled = self.interrupt = False
        self.handle: weakref.ref[Spawned[Any]] | None = None


class Spawned(Generic[Value]):
    """A coroutine that runs alongside. Await it for its result."""

    def __init__(self, running: Running, wake: Callable[[int], None]) -> None:
        self._running, self._wake = running, wake

    def cancel(self) -> None:
        """Raise `asyncio.CancelledError` in it, in this tick. A call that it has made is still paid for."""
        self._running.cancelled = self._running.interrupt = not self.done()
        self._wake(self._running.turn)

    def done(self) -> bool:
        """Whether it has returned, raised or been cancelled."""
        return self._running.end.over

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        return type(None), ()  # In a copy of its agent, as `compute` makes, it is None.

    def __await__(self) -> Generator[Any, None, Value]:
        result: Value = yield from self._running.end.__await__()
        return result


class Coroutines:
    """All of one agent's. Those that are due resume in the order in which they began to wait."""

    def __init__(self, tick_ms: int) -> None:
        self._tick_ms, self._now, self._turns = tick_ms, 0, count()
        self._waiting: dict[int, Running] = {}
        self.due: list[int] = []
        """A heap of turns, so that a coroutine costs nothing while it waits."""
        self.failed: list[Running] = []
        """Those that have raised, and that nobody has awaited yet."""
        self._current: Running | None = None
        self._sleepers: list[tuple[int, int, Wait[None]]] = []
        self._messages: list[Message] = []
        self._next_message: Wait[None] = Wait()
        self._heard = 0
        """The most messages that any has heard, which is where a new one begins."""

    def see(self, view: View) -> None:
        self._now = view.now
        while self._sleepers and self._sleepers[0][0] <= view.now:
            heapq.heappop(self._sleepers)[2].finish()
        if view.messages and (messages := [each for each in view.messages if each.kind != "status"]):
            self._messages += messages
            self._next_message.finish()
            self._next_message = Wait()

    async def sleep(self, time: str | float) -> None:
        ms = milliseconds(time if isinstance(time, str) else f"{time:.3f}s")
        due = self._now + in_ticks(ms, self._tick_ms, at_least=1)
        heapq.heappush(self._sleepers, (due, next(self._turns), wait := Wait[None]()))
        await wait

    async def hear(self) -> Message:
        listener = self._current
        assert listener
        if listener.heard == len(self._messages):
            await self._next_message
        listener.heard += 1
        self._heard = max(self._heard, listener.heard)
        return self._messages[listener.heard - 1]

    def spawn(self, coroutine: Coroutine[Any, Any, Value]) -> Spawned[Value]:
        if not inspect.iscoroutine(coroutine):
            raise TypeError(
                f"spawn takes a coroutine, as in self.spawn(self.listen()), not {coroutine!r:.60}"
            )
        borrows = _is_call(coroutine) and self._current
        running = Running(coroutine, borrows.name if borrows else coroutine.__name__, self._heard)
        self._queue(running, None)
        spawned: Spawned[Value] = Spawned(running, self._wake)
        running.handle = weakref.ref(spawned)
        return spawned

    def caller(self) -> str:
        """The name of the agent's innermost coroutine that is running now."""
        frames = (frame for frame, _ in traceback.walk_stack(sys._getframe(1)))
        ours = (frame for frame in takewhile(lambda frame: frame.f_code is not _STEP, frames))
        own = (
            frame.f_code.co_name
            for frame in ours
            if frame.f_code.co_flags & inspect.CO_COROUTINE
            and frame.f_globals.get("__package__") != __package__
        )
        return next(own, self._current.name if self._current else "")

    def resume(self, last_tick: bool) -> None:
        """Run every coroutine that is due until it waits again.

        Raises:
            BaseException: What a coroutine raised, once nobody is left who could await it.
        """
        loop = asyncio._get_running_loop()
        asyncio._set_running_loop(cast(asyncio.AbstractEventLoop, _NoLoop()))
        try:
            while self.due:
                if running := self._waiting.pop(heapq.heappop(self.due), None):
                    self._step(running)
        finally:
            asyncio._set_running_loop(loop)
        self.failed = [each for each in self.failed if not each.end.claimed]
        for failed in self.failed:
            if last_tick or failed.handle is None or failed.handle() is None:
                failed.end.result()

    def close(self) -> None:
        """End them all, so that their `finally` blocks run."""
        while self._waiting:
            self._waiting.pop(next(iter(self._waiting))).coroutine.close()

    def _wake(self, turn: int) -> None:
        heapq.heappush(self.due, turn)

    def _queue(self, running: Running, wait: Wait[Any] | None) -> None:
        running.turn = turn = next(self._turns)
        self._waiting[turn] = running
        if wait is None or running.interrupt:
            self._wake(turn)
        else:
            wait.wakers.append(lambda: self._wake(turn))

    def _step(self, running: Running) -> None:
        coroutine, self._current = running.coroutine, running
        interrupt, running.interrupt = running.interrupt, False
        try:
            wait = coroutine.throw(asyncio.CancelledError()) if interrupt else coroutine.send(None)
            while not isinstance(wait, Wait):
                wait = coroutine.throw(TypeError(_NOT_IN_GAME_TIME))
        except StopIteration as stop:
            running.end.finish(stop.value)
        except asyncio.CancelledError as error:
            if not running.cancelled:
                unexpected = RuntimeError("it awaited a coroutine that was cancelled")
                raise unexpected.with_traceback(error.__traceback__) from None
            running.end.finish(error=error)
        except Exception as error:
            running.end.finish(error=error)
            if not (_is_call(coroutine) and isinstance(error, Failure)):
                self.failed.append(running)
        else:
            self._queue(running, wait)


_STEP = Coroutines._step.__code__


def _is_call(coroutine: Any) -> bool:
    """A spawned call goes by its spawner's name, and its failure may be left unawaited."""
    return coroutine.__qualname__ in ("Agent.ask", "Agent.compute", "Agent.think")


class _NoLoop:
    """Stands in for asyncio's loop while an agent runs, so that using it is the same error on both clocks."""

    def __getattr__(self, name: str) -> NoReturn:
        raise TypeError(_NOT_IN_GAME_TIME)
