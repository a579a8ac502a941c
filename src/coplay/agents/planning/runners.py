"""Where a planner written in Python runs: in the game's process, or in the shared worker."""

import itertools
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import lru_cache
from typing import Any, Protocol

from coplay.agents.planning.builtin import planner as builtin
from coplay.agents.planning.plan import Answer, Plan, check_plan
from coplay.agents.planning.question import Question
from coplay.agents.profile import BUILTIN, MODEL, Profile
from coplay.agents.runtime.thoughts import answered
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


class PlannerRunner(Protocol):
    """Runs a planner of any kind for one seat."""

    most_messages: int | None
    """How many messages it reads in one thought, if fewer than the slow mind would give it."""

    @property
    def busy(self) -> bool:
        """Whether its provider has asked to be left alone for now."""

    def start(self) -> None:
        """Get ready before the first tick, or raise Failure."""

    def submit(self, question: Question) -> "Future[Answer]":
        """The future always ends, and never raises."""

    def close(self) -> None: ...


def planner_for(profile: Profile, world: World, seat: int, seed: int, wall: bool) -> PlannerRunner:
    if profile.planner == MODEL:
        from coplay.agents.planning.model_planner import ModelPlanner

        return ModelPlanner(profile, world, seed, seat, wall)
    if wall:
        return WorkerPlanner(profile, world)
    return InlinePlanner(profile, world)


class InlinePlanner:
    """For the virtual clock, which can wait."""

    busy = False
    most_messages: int | None = None

    def __init__(self, profile: Profile, world: World) -> None:
        self._profile, self._world = profile, world
        self._guard = Guard(f"with the planner {profile.planner}", profile.time_limit)

    def start(self) -> None:
        self._planning = _planning(self._profile.planner, self._profile.arguments)
        if self._profile.planner == BUILTIN and str(self._profile.latency) == "measured":
            builtin.warm_up(self._world)

    def submit(self, question: Question) -> "Future[Answer]":
        """Raises Failure if a user's planner hangs."""
        if self._profile.planner == BUILTIN:
            return answered(_answer(self._planning, self._world, question))
        with self._guard.running(f"in tick {question.tick}"):
            return answered(_answer(self._planning, self._world, question))

    def close(self) -> None:
        self._guard.close()


class WorkerPlanner:
    """For the wall clock. All games of a process share one worker, which starts again if it dies."""

    busy = False
    most_messages: int | None = None
    _keys = itertools.count()

    def __init__(self, profile: Profile, world: World) -> None:
        from coplay.agents.runtime.worker import (
            shared_worker,  # Only here, so that a headless game starts sooner.
        )

        self._name, self._timeout_s = profile.planner, milliseconds(profile.timeout) / 1000
        self._key = next(self._keys)
        self._which = (self._key, profile.planner, profile.arguments, world.kitchen.model_dump_json())
        self._worker = shared_worker("planner")

    def start(self) -> None:
        try:
            self._worker.submit(_prepare, *self._which).result(self._timeout_s + 60)
        except Exception as error:
            cause = str(error) or "it gave no answer"
            raise Failure(f"The planner {self._name} could not start in its worker: {cause}") from None

    def submit(self, question: Question) -> "Future[Answer]":
        answer: Future[Answer] = Future()
        began = time.perf_counter()

        def settle(work: "Future[Answer]") -> None:
            error = work.exception()
            with suppress(InvalidStateError):
                answer.set_result(
                    Answer(None, str(error), time.perf_counter() - began) if error else work.result()
                )

        def give_up() -> None:
            with suppress(InvalidStateError):
                answer.set_result(Answer(None, f"no answer within {self._timeout_s:g} s", self._timeout_s))
                self._worker.restart()

        if self._name != BUILTIN:  # The built-in planner cannot hang: it is bounded by a count of steps.
            timer = threading.Timer(self._timeout_s, give_up)
            timer.daemon = True
            answer.add_done_callback(lambda _: timer.cancel())
            # The time-out runs from when the worker is up and has come to this thought.
            ready = self._worker.submit(_prepare, *self._which)
            ready.add_done_callback(lambda _: timer.start())
        self._worker.submit(_think, *self._which, question).add_done_callback(settle)
        return answer

    def close(self) -> None:
        self._worker.submit(_forget, self._key)


def _planning(name: str, arguments: Mapping[str, Any]) -> Planning:
    return builtin.plan if name == BUILTIN else instantiate(name, arguments).plan


def failed_by(error: BaseException, seconds: float) -> Answer:
    """The answer of a user's code that raised. It has the user's traceback in place of a model's text."""
    cause = f"{type(error).__name__}: {error}"[:500] + place_of_error(error)
    return Answer(None, cause, seconds, raw=traceback_of_error(error).strip() or None)


def _answer(planning: Planning, world: World, question: Question) -> Answer:
    began = time.perf_counter()
    if planning is builtin.plan:
        return Answer(builtin.plan(world, question), None, time.perf_counter() - began)
    try:
        return Answer(check_plan(planning(world, question), world), None, time.perf_counter() - began)
    except (Exception, SystemExit) as error:
        return failed_by(error, time.perf_counter() - began)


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


def _think(key: int, name: str, arguments: Mapping[str, Any], kitchen: str, question: Question) -> Answer:
    _prepare(key, name, arguments, kitchen)
    return _answer(_plannings[key], world_from(kitchen), question)


def _forget(key: int) -> None:
    _plannings.pop(key, None)
