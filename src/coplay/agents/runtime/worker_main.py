"""The inside of a worker process."""

import asyncio
import inspect
import os
import pickle
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from typing import Any

NEWS = "news"
"""Stands in place of an error in a message that is not yet a call's result."""
_sender: ContextVar[Callable[[Any], None] | None] = ContextVar("sender", default=None)


def news_sender() -> Callable[[Any], None] | None:
    """In a coroutine function: what sends its caller news before its result, if the caller listens."""
    return _sender.get()


def serve() -> None:
    """Answer calls from standard input until it closes, which it does however the parent ends."""
    if hasattr(os, "nice"):
        os.nice(5)  # On a busy machine the tick comes first.
    # On Windows, loading numpy hangs for as long as another thread reads from standard input.
    calls = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever the work prints stays out of the answers.
    writing = threading.Lock()

    def answer(key: int, done: "Future[Any]") -> None:
        try:
            data = pickle.dumps((key, done.result(), None))
        except BaseException as error:
            data = pickle.dumps((key, None, f"{type(error).__name__}: {error}"))
        write(data)

    def tell(key: int, news: object) -> None:
        write(pickle.dumps((key, news, NEWS)))

    def write(data: bytes) -> None:
        with writing:
            try:
                answers.write(data)
                answers.flush()
            except OSError:
                os._exit(0)

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    in_order = ThreadPoolExecutor(1)
    while True:
        try:
            key, call = pickle.load(calls)
        except (EOFError, pickle.UnpicklingError):
            os._exit(0)
        work: Future[Any] = Future()
        try:
            function, arguments, listens = pickle.loads(call)
            if inspect.iscoroutinefunction(function):
                _sender.set(partial(tell, key) if listens else None)  # Its task takes a copy of the context.
                work = asyncio.run_coroutine_threadsafe(function(*arguments), loop)
            else:
                work = in_order.submit(function, *arguments)
        except Exception as error:
            work.set_exception(error)
        work.add_done_callback(partial(answer, key))
