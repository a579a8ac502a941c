"""Where a planner in Python runs: in the game's process, or on the wall clock in the shared worker."""

import faulthandler
import itertools
import os
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from coplay.agents.models.reply import Reply
from coplay.agents.planning.builtin import planner as builtin
from coplay.agents.planning.plan import Plan, check_plan
from coplay.agents.planning.question import Question
from coplay.agents.profile import BUILTIN, Profile
from coplay.agents.runtime.worker import shared_worker, then
from coplay.errors import Failure
from coplay.files.classes import instantiate
from coplay.files.settings import milliseconds
from coplay.files.tracebacks import place_of_error, traceback_of_error
from coplay.match.guard import Guard
from coplay.worlds.kitchen import Kitchen
from coplay.worlds.world import World

Planning = Callable[[World, Question], Plan | Mapping[str, Any]]


class Planner(Protocol):
    """A slow mind of your own, seated as `dual,planner=module:Class`. Each seat in each game gets one."""

    def plan(self, world: World, question: Question) -> Plan | Mapping[str, Any]:
        """Think once. The plan takes effect after the seat's latency.

        Args:
            world: The kitchen's rules.
            question: All that the seat knows, with what still stands of the last plan.

        Returns:
            A plan, or a dict with its fields. An invalid one, like an exception, is a failed thought.
        """


class SeatPlanner:
    """One seat's planner of this name. A process has one worker for all, which starts again if it dies."""

    _keys = itertools.count()

    def __init__(self, name: str, profile: Profile, world: World, wall: bool) -> None:
        self._name, self._world, self._timeout_s = name, world, milliseconds(profile.timeout) / 1000
        self._guard = Guard(f"with the planner {name}", profile.time_limit)
        self._worker = shared_worker("planner") if wall else None
        arguments = profile.planner_arguments()
        if self._worker:
            self._which = _Which(next(self._keys), name, arguments, world.kitchen.model_dump_json())
            self._ready = self._worker.submit(_prepare, self._which)
        else:
            self._planning = _planning(name, arguments)
            if name == BUILTIN and str(profile.latency) == "measured":
                builtin.warm_up(world)

    def wait_until_ready(self) -> None:
        try:
            if self._worker:
                self._ready.result(self._timeout_s + 60)
        except Exception as error:
            cause = str(error) or "it gave no answer"
            raise Failure(f"The planner {self._name} could not start in its worker: {cause}") from None

    def submit(self, question: Question) -> "Future[Reply]":
        """On the virtual clock this waits, and raises Failure if a user's planner hangs."""
        if self._worker is None:
            with nullcontext() if self._name == BUILTIN else self._guard.running(f"in tick {question.tick}"):
                return _reply(self._planning, self._world, question).given()
        began, timeout_s = time.perf_counter(), self._timeout_s

        def settle(work: "Future[Reply]") -> Reply:
            seconds, error = time.perf_counter() - began, work.exception()
            if error and seconds >= timeout_s:
                return Reply(seconds=timeout_s, error=f"no answer within {timeout_s:g} s")
            return Reply(seconds=seconds, error=str(error)) if error else work.result()

        return then(self._worker.submit(_think, self._which, question, timeout_s), settle)

    def close(self) -> None:
        self._guard.close()
        if self._worker:
            self._worker.submit(_forget, self._which.key)


def _planning(name: str, arguments: Mapping[str, Any]) -> Planning:
    return builtin.plan if name == BUILTIN else instantiate(name, arguments).plan


def failed_by(error: BaseException, seconds: float) -> Reply:
    """The reply of a user's code that raised. It has the user's traceback in place of a model's text."""
    cause = f"{type(error).__name__}: {error}"[:500] + place_of_error(error)
    return Reply(traceback_of_error(error).strip() or None, round(seconds, 6), error=cause)


def _reply(planning: Planning, world: World, question: Question) -> Reply:
    began = time.perf_counter()
    if planning is builtin.plan:
        plan = builtin.plan(world, question)
    else:
        try:
            plan = check_plan(planning(world, question), world)
        except (Exception, SystemExit) as error:
            return failed_by(error, time.perf_counter() - began)
    return Reply(seconds=round(time.perf_counter() - began, 6), plan=plan.compact())


# The rest runs in the worker.

_plannings: dict[int, Planning] = {}


class _Which(NamedTuple):
    key: int
    name: str
    arguments: Mapping[str, Any]
    kitchen: str


@lru_cache(maxsize=32)
def world_from(kitchen: str) -> World:
    """The world of a kitchen's JSON. It is the same object each time, so its paths stay cached."""
    return World(Kitchen.model_validate_json(kitchen))


def _prepare(which: _Which) -> None:
    if which.key not in _plannings:
        _plannings[which.key] = _planning(which.name, which.arguments)
        builtin.warm_up(world_from(which.kitchen))


def _think(which: _Which, question: Question, timeout_s: float) -> Reply:
    """A planner that hangs ends the process. The built-in one cannot: it is bounded by a count of steps."""
    _prepare(which)
    with Path(os.devnull).open("wb") as unread:
        if which.name != BUILTIN:
            faulthandler.dump_traceback_later(timeout_s, exit=True, file=unread)
        try:
            return _reply(_plannings[which.key], world_from(which.kitchen), question)
        finally:
            faulthandler.cancel_dump_traceback_later()


def _forget(key: int) -> None:
    _plannings.pop(key, None)
