"""Where a planner in Python runs: in the game's process, or on the wall clock in the shared worker."""

import itertools
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import lru_cache
from typing import Any, Protocol

from coplay.agents.models.reply import Reply
from coplay.agents.planning.builtin import planner as builtin
from coplay.agents.planning.plan import Plan, check_plan
from coplay.agents.planning.question import Question
from coplay.agents.profile import BUILTIN, Profile
from coplay.agents.runtime.worker import shared_worker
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


class InlinePlanner:
    """The planner of this name, for the virtual clock, which can wait."""

    def __init__(self, name: str, profile: Profile, world: World) -> None:
        self._name, self._world = name, world
        self._guard = Guard(f"with the planner {name}", profile.time_limit)
        self._planning = _planning(name, profile.planner_arguments())
        if name == BUILTIN and str(profile.latency) == "measured":
            builtin.warm_up(world)

    def submit(self, question: Question) -> "Future[Reply]":
        """Raises Failure if a user's planner hangs."""
        if self._name == BUILTIN:
            return _reply(self._planning, self._world, question).given()
        with self._guard.running(f"in tick {question.tick}"):
            return _reply(self._planning, self._world, question).given()

    def close(self) -> None:
        self._guard.close()


class WorkerPlanner:
    """The same for the wall clock. All games of a process share one worker, which starts again if it dies."""

    _keys = itertools.count()

    def __init__(self, name: str, profile: Profile, world: World) -> None:
        self._name, self._timeout_s = name, milliseconds(profile.timeout) / 1000
        self._which = (next(self._keys), name, profile.planner_arguments(), world.kitchen.model_dump_json())
        self._worker = shared_worker("planner")
        self._ready = self._worker.submit(_prepare, *self._which)

    def wait_until_ready(self) -> None:
        try:
            self._ready.result(self._timeout_s + 60)
        except Exception as error:
            cause = str(error) or "it gave no answer"
            raise Failure(f"The planner {self._name} could not start in its worker: {cause}") from None

    def submit(self, question: Question) -> "Future[Reply]":
        reply: Future[Reply] = Future()
        began = time.perf_counter()

        def settle(work: "Future[Reply]") -> None:
            error, seconds = work.exception(), time.perf_counter() - began
            with suppress(InvalidStateError):
                reply.set_result(Reply(seconds=seconds, error=str(error)) if error else work.result())

        def give_up() -> None:
            with suppress(InvalidStateError):
                reply.set_result(
                    Reply(seconds=self._timeout_s, error=f"no answer within {self._timeout_s:g} s")
                )
                self._worker.restart()

        if self._name != BUILTIN:  # The built-in planner cannot hang: it is bounded by a count of steps.
            timer = threading.Timer(self._timeout_s, give_up)
            timer.daemon = True
            reply.add_done_callback(lambda _: timer.cancel())
            # The time-out runs from when the worker is up and has come to this thought.
            self._worker.submit(_prepare, *self._which).add_done_callback(lambda _: timer.start())
        self._worker.submit(_think, *self._which, question).add_done_callback(settle)
        return reply

    def close(self) -> None:
        self._worker.submit(_forget, self._which[0])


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


@lru_cache(maxsize=32)
def world_from(kitchen: str) -> World:
    """The world of a kitchen's JSON. It is the same object each time, so its paths stay cached."""
    return World(Kitchen.model_validate_json(kitchen))


def _prepare(key: int, name: str, arguments: Mapping[str, Any], kitchen: str) -> None:
    if key not in _plannings:
        _plannings[key] = _planning(name, arguments)
        builtin.warm_up(world_from(kitchen))


def _think(key: int, name: str, arguments: Mapping[str, Any], kitchen: str, question: Question) -> Reply:
    _prepare(key, name, arguments, kitchen)
    return _reply(_plannings[key], world_from(kitchen), question)


def _forget(key: int) -> None:
    _plannings.pop(key, None)
