"""Thoughts under way. Each answer is held for its latency, counted in ticks, and then recorded.

The slow mind's questions and the calls of a `coplay.Agent` all pass through this queue.
"""

import json
import time
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from coplay.agents.planning.plan import Answer
from coplay.match.delay import Delay, in_ticks, parse_delay
from coplay.match.view import Thought, View
from coplay.worlds.rng import derive


@dataclass(slots=True)
class _Flight:
    thought: Thought
    answer: "Future[Answer]"
    latency: Delay | int
    """Milliseconds, or a delay that depends on the answer until that is there."""
    own_latency: bool
    """It was given a latency, so a change of the seat's leaves it alone."""
    began: float
    recorded_arrival: int | None = None


class Arrival(NamedTuple):
    """An answer, and its thought with all that is known of it but its fate."""

    thought: Thought
    answer: Answer


class ThoughtQueue:
    """One seat's thoughts in one game.

    Args:
        latency: The seat's.
        tick_ms: The length of a tick.
        seed: The seat's own, for drawn latencies.
        wall: On the wall clock an answer that is not there when due comes late, as an overrun. The virtual
            clock waits for it.
    """

    def __init__(self, latency: Delay, tick_ms: int, seed: int, wall: bool) -> None:
        self._latency, self._tick_ms, self._wall = latency, tick_ms, wall
        self._rng = Random(derive(seed, "latency"))
        self._asked = 0
        self._flights: list[_Flight] = []
        self._recorded: dict[int, Thought] = {}
        self._change: tuple[Delay, int] | None = None
        self._world_waits = False

    def __len__(self) -> int:
        return len(self._flights)

    def rehearse(self, thoughts: Iterable[Thought], until: int, latency: Delay | None) -> None:
        """For a fork at tick `until`: offer the thoughts from before it, and there change the latency."""
        self._recorded = {each.id: each for each in thoughts if each.asked < until and each.status != "asked"}
        self._change = (latency, until) if latency else None

    @property
    def recorded(self) -> Thought | None:
        """In a fork, the recorded thought that the next one stands in place of."""
        return self._recorded.get(self._asked)

    def ask(
        self,
        answer: "Future[Answer]",
        view: View,
        why: str,
        planner: str,
        latency: Delay | None = None,
        repeats: bool = False,
    ) -> Thought:
        """Begin a thought in this view's tick, and return it for the recording.

        Args:
            answer: It must always end, and never raise.
            why: What set it off.
            planner: The name of what answers it.
            latency: In place of the seat's.
            repeats: It is the `recorded` thought again, and arrives when that did.
        """
        thought = Thought(self._asked, "asked", view.tick, view.now, why, planner)
        arrival = self.recorded.arrived if repeats and self.recorded else None
        drawn = self._draw(latency or self._latency)
        self._flights.append(_Flight(thought, answer, drawn, bool(latency), time.perf_counter(), arrival))
        self._asked += 1
        return thought

    def receive(self, view: View) -> list[Arrival]:
        """The answers that are first seen in this view's tick, in the order in which they were asked."""
        now, self._world_waits = view.now, view.teamwork.wait_for_thoughts
        if self._change and self._change[1] == now:
            self._set_latency(*self._change)
        for message in view.messages:
            if message.kind == "latency" and message.latency_ms is not None:
                self._set_latency(parse_delay(f"{message.latency_ms}ms"), now)
        if self._world_waits:
            return self.wait_for_all(now)
        landed = []
        for flight in self._flights:
            if (due := self._due(flight, now)) is not None:
                landed.append(_arrival(flight, now, overrun=due < now))
        if landed:
            ids = [arrival.thought.id for arrival in landed]
            self._flights = [flight for flight in self._flights if flight.thought.id not in ids]
        return landed

    def wait_for_all(self, now: int) -> list[Arrival]:
        """Every answer, however long it takes, and with no latency charged."""
        flights, self._flights = self._flights, []
        return [_arrival(flight, now, overrun=False) for flight in flights]

    def answered(self) -> bool:
        """Whether every answer is there, due or not."""
        return all(flight.answer.done() for flight in self._flights)

    def holds_the_world(self) -> bool:
        """Whether the team waits for thoughts, and one has yet to have its latency in real time."""
        if not self._world_waits:
            return False
        now = time.perf_counter()
        return not self.answered() or any(
            now < flight.began + self._latency_ms(flight) / 1000 for flight in self._flights
        )

    def _set_latency(self, latency: Delay, now: int) -> None:
        """From this tick on, also for the thoughts under way."""
        self._latency = latency
        for flight in self._flights:
            if not flight.own_latency:
                drawn, so_far = self._draw(latency), (now - flight.thought.asked) * self._tick_ms
                flight.latency = max(drawn, so_far) if isinstance(drawn, int) else drawn
                flight.recorded_arrival = None

    def _draw(self, latency: Delay) -> Delay | int:
        return latency if latency.of_answer else latency.draw(self._rng)

    def _latency_ms(self, flight: _Flight) -> int:
        if isinstance(flight.latency, Delay):
            answer = flight.answer.result()
            plan = json.dumps(answer.plan.compact(), separators=(",", ":")) if answer.plan else ""
            flight.latency = flight.latency.for_answer(answer.seconds, answer.tokens_out, answer.raw or plan)
        return flight.latency

    def _due(self, flight: _Flight, now: int) -> int | None:
        """The tick in which the answer was due, if it can be taken now."""
        if flight.recorded_arrival is not None:
            return now if now >= flight.recorded_arrival else None
        if now <= flight.thought.asked or (self._wall and not flight.answer.done()):
            return None
        due = flight.thought.asked + in_ticks(self._latency_ms(flight), self._tick_ms, at_least=1)
        return due if due <= now else None


def answered(answer: Answer) -> "Future[Answer]":
    """A future that already has this answer."""
    future: Future[Answer] = Future()
    future.set_result(answer)
    return future


def recorded_answer(thought: Thought) -> Answer:
    """The answer that a recorded thought had, but for its plan."""
    return Answer(
        error=thought.error if thought.status == "failed" else None,
        seconds=thought.seconds or 0.0,
        prompt=thought.prompt,
        raw=thought.answer,
        tokens_in=thought.tokens_in,
        tokens_out=thought.tokens_out,
        cost_usd=thought.cost_usd,
        fault=thought.fault,
        overlapped=thought.overlapped,
        turns=thought.turns,
    )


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
        fault=answer.fault,
        overlapped=answer.overlapped,
        turns=answer.turns,
    )
    return Arrival(thought, answer)
