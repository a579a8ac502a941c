"""What every seat that runs a user's code is held to: it is named if it raises or hangs, and it is timed."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import AfterValidator

from coplay.errors import Failure
from coplay.files.settings import Time, milliseconds
from coplay.files.tracebacks import place_of_error, traceback_of_error
from coplay.match.time_limit import TimeLimit
from coplay.match.view import Note


def _not_zero(text: str) -> str:
    if not milliseconds(text):
        raise ValueError("the time limit must be longer than 0")
    return text


TimeLimitText = Annotated[Time, AfterValidator(_not_zero)]
TIME_LIMIT = "60s"
SEED_RANGE = 2**32
"""A plug-in's seed is below this, since numpy's legacy seeding takes no larger one."""
STARTING = 10
"""How many times the limit a seat has for starting, when it may load a network."""


class Guard:
    """Runs one seat's own code in one game. Close it afterwards.

    Args:
        name: The seat's, for errors.
        limit: How long the code may take over one tick, such as `60s`.
    """

    def __init__(self, name: str, limit: str) -> None:
        self._name, self._limit, self._when = name, TimeLimit(milliseconds(limit) / 1000), ""
        self._cpu_ms = self._elapsed_ms = 0.0

    @contextmanager
    def running(self, when: str, times: float = 1) -> Iterator[None]:
        """Run the code inside, with this many times the limit. `when` is for errors, as in `in tick 3`.

        Raises:
            Failure: It raised or hung. The message has the user's traceback.
        """
        self._when, cpu, began = when, time.thread_time(), time.perf_counter()
        try:
            with self._limit.applied(times):
                yield
        except (Exception, SystemExit) as error:
            if hang := self.hang:
                raise hang from None
            cause = f"{error}{place_of_error(error)}{traceback_of_error(error)}"
            raise Failure(f"Seat {self._name} raised {type(error).__name__} {when}: {cause}") from error
        self._cpu_ms = (time.thread_time() - cpu) * 1000
        self._elapsed_ms = (time.perf_counter() - began) * 1000

    @property
    def hang(self) -> Failure | None:
        """The failure, if the code has run out of time, even where it could not be interrupted."""
        if self._limit.stuck_at is None:
            return None
        return Failure(
            f"Seat {self._name} gave no answer {self._when} within its time_limit of "
            f"{self._limit.seconds:g} s. If it needs longer, add ,time_limit=600s to the seat."
            f"{self._limit.stuck_at}"
        )

    def timing(self, now: int, tick_ms: int) -> tuple[Note, ...]:
        """What to record of the last run. After the first tick, that is nothing for one that was instant."""
        too_slow = self._elapsed_ms > tick_ms
        if now and self._cpu_ms < 1 and not too_slow:
            return ()
        return ({"kind": "cpu", "ms": int(self._cpu_ms), "too_slow": too_slow},)

    def close(self) -> None:
        self._limit.close()
