"""The thought line: questions go in, and answers come out a latency later, counted in ticks."""

import time
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from coplay.agents.planners.plan import Answer, Plan
from coplay.agents.planners.question import Question
from coplay.agents.planners.runners import PlannerRunner, answered
from coplay.match.delay import Delay, in_ticks
from coplay.match.view import Thought
from coplay.worlds.rng import derive


@dataclass(slots=True)
class _Flight:
    thought: Thought
    answer: "Future[Answer]"
    latency_ms: int | None
    """None is what the call really takes."""
    began: float
    recorded_arrival: int | None = None


class Arrival(NamedTuple):
    thought: Thought
    """With all that is known of it but its fate."""
    answer: Answer


class ThoughtQueue:
    """The virtual clock waits for an answer that is due. On the wall clock it comes late, as an overrun."""

    def __init__(
        self, planner: PlannerRunner, name: str, latency: Delay, tick_ms: int, seed: int, wall: bool
    ) -> None:
        self._name = name
        self._planner, self._latency, self._tick_ms, self._wall = planner, latency, tick_ms, wall
        self._rng = Random(derive(seed, "latency"))
        self._asked = 0
        self.flights: list[_Flight] = []
        self._recorded: dict[int, Thought] = {}

    def ask(self, question: Question, now: int, why: str) -> Thought:
        thought = Thought(self._asked, "asked", question.tick, now, why, self._name)
        self._asked += 1
        recorded = self._recorded.pop(thought.id, None)
        answer = answered(_as_answer(recorded)) if recorded else self._planner.submit(question)
        arrival = recorded.arrived if recorded else None
        self.flights.append(_Flight(thought, answer, self._draw(), time.perf_counter(), arrival))
        return thought

    def arrivals(self, now: int) -> list[Arrival]:
        """The answers that are first seen in this tick, in the order in which they were asked."""
        landed = []
        for flight in self.flights:
            if (due := self._due(flight, now)) is not None:
                landed.append(_arrival(flight, now, overrun=due < now))
        if landed:
            ids = [arrival.thought.id for arrival in landed]
            self.flights = [flight for flight in self.flights if flight.thought.id not in ids]
        return landed

    def wait_for_all(self, now: int) -> list[Arrival]:
        """Every answer, however long it takes, and with no latency charged."""
        flights, self.flights = self.flights, []
        return [_arrival(flight, now, overrun=False) for flight in flights]

    def answered(self) -> bool:
        return all(flight.answer.done() for flight in self.flights)

    def latency_is_over(self) -> bool:
        """Whether every thought has had its latency in real time, for a world that waits."""
        now = time.perf_counter()
        return self.answered() and all(
            now >= flight.began + self._latency_ms(flight) / 1000 for flight in self.flights
        )

    def set_latency(self, latency: Delay, now: int) -> None:
        """From this tick on, also for the thoughts under way."""
        self._latency = latency
        for flight in self.flights:
            drawn, so_far = self._draw(), (now - flight.thought.asked) * self._tick_ms
            flight.latency_ms = None if drawn is None else max(drawn, so_far)
            flight.recorded_arrival = None

    def reuse(self, settled: Iterable[Thought]) -> None:
        """Have these recorded thoughts, by their ids, arrive as they did, in place of the planner's."""
        self._recorded = {thought.id: thought for thought in settled}

    def _draw(self) -> int | None:
        return None if self._latency.kind == "measured" else self._latency.draw(self._rng)

    def _latency_ms(self, flight: _Flight) -> int:
        if flight.latency_ms is None:
            return round(flight.answer.result().seconds * 1000)
        return flight.latency_ms

    def _due(self, flight: _Flight, now: int) -> int | None:
        """The tick in which the answer was due, if it can be taken now."""
        if flight.recorded_arrival is not None:
            return now if now >= flight.recorded_arrival else None
        if now <= flight.thought.asked or (self._wall and not flight.answer.done()):
            return None
        due = flight.thought.asked + in_ticks(self._latency_ms(flight), self._tick_ms, at_least=1)
        return due if due <= now else None


def _arrival(flight: _Flight, now: int, overrun: bool) -> Arrival:
    answer = flight.answer.result()
    thought = flight.thought._replace(
        arrived=now,
        overrun=overrun,
        plan=answer.plan.compact() if answer.plan else None,
        error=answer.error,
        prompt=answer.prompt,
        answer=answer.raw,
        seconds=round(answer.seconds, 6),
        tokens_in=answer.tokens_in,
        tokens_out=answer.tokens_out,
        cost_usd=answer.cost_usd,
    )
    return Arrival(thought, answer)


def _as_answer(thought: Thought) -> Answer:
    failed = thought.status == "failed"
    return Answer(
        None if failed else Plan.model_validate(thought.plan or {}),
        thought.error if failed else None,
        thought.seconds or 0.0,
        thought.prompt,
        thought.answer,
        thought.tokens_in,
        thought.tokens_out,
        thought.cost_usd,
    )
