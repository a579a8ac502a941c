"""The queue of a seat's calls. Each is one `Thought`, held for its latency in ticks and then recorded."""

import heapq
import json
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from random import Random
from typing import NoReturn

from coplay.agents.models.reply import Prompt, Reply, with_prompt
from coplay.agents.planning.plan import Plan
from coplay.agents.runtime.coroutines import Wait
from coplay.errors import Failure
from coplay.match.delay import Delay, in_ticks, parse_delay
from coplay.match.view import WARM_START, Thought, View
from coplay.teamwork.messages import MAX_TEXT
from coplay.worlds.rng import derive


@dataclass(eq=False)
class Call:
    """A call to a model, a planner or a function. Whoever awaits `arrival` settles its thought's fate."""

    thought: Thought
    submit: Callable[[], "Future[Reply]"]
    """It is called at the end of the tick. The future must always end, and never raise."""
    latency: Delay | int
    """Milliseconds, or a delay that depends on the reply until that is there."""
    own_latency: bool
    """It was given a latency, so a change of the seat's leaves it alone."""
    reply: "Future[Reply]" = field(default_factory=Future)
    arrival: Wait[None] = field(default_factory=Wait)
    began: float = 0.0
    recorded_arrival: int | None = None
    plan_in: Callable[[Reply], Plan] | None = None
    """Reads a reply, if a plan was asked for. It changes nothing."""


class Calls:
    """One seat's calls in one game.

    Args:
        latency: The seat's.
        tick_ms: The length of a tick.
        seed: The seat's own, for drawn latencies.
        wall: On the wall clock a reply that is not there when due comes late, as an overrun. The virtual
            clock waits for it.
    """

    def __init__(self, latency: Delay, tick_ms: int, seed: int, wall: bool) -> None:
        self._latency, self._tick_ms, self._wall = latency, tick_ms, wall
        self._rng = Random(derive(seed, "latency"))
        self._asked = 0
        self.made: list[Call] = []
        """In this tick, and not yet begun."""
        self.under_way: dict[int, Call] = {}
        self._looks: list[tuple[int, int]] = []
        """A heap of the tick in which to look at a call next, and its id."""
        self._recorded: dict[int, Thought] = {}
        self.replaying = False
        self._change: tuple[Delay, int] | None = None
        self._world_waits = False

    def rehearse(self, thoughts: Iterable[Thought], until: int, latency: Delay | None) -> None:
        """For a fork at tick `until`: offer the thoughts from before it, and there change the latency."""
        self._recorded = {each.id: each for each in thoughts if each.asked < until and each.status != "asked"}
        self._change = (latency, until) if latency else None

    def replay(self, thoughts: Iterable[Thought]) -> None:
        """Answer each call to a model from these recorded thoughts, or fail where the prompts differ."""
        self._recorded, self.replaying = {each.id: each for each in thoughts}, True

    @property
    def recorded(self) -> Thought | None:
        """In a fork or a replay, the recorded thought that the next call stands in place of."""
        return self._recorded.get(self._asked)

    def make(
        self,
        view: View,
        why: str,
        answerer: str,
        submit: Callable[[], "Future[Reply]"],
        prompt: Prompt | None = None,
        latency: Delay | None = None,
        replays: Callable[[Thought, Thought], bool] | None = None,
    ) -> Call:
        """Make a call in this view's tick.

        Args:
            why: What set it off.
            answerer: The name of the model, the planner or the function.
            submit: Begins the work.
            prompt: A model's.
            latency: In place of the seat's.
            replays: In a fork, whether the recorded thought's reply will do for this thought.
        """
        thought = Thought(self._asked, "asked", view.tick, view.now, why[:MAX_TEXT], answerer[:MAX_TEXT])
        thought = with_prompt(thought, prompt) if prompt else thought
        call = Call(thought, submit, self._draw(latency or self._latency), bool(latency))
        past = self.recorded
        if self.replaying and prompt:
            _replay(call, past)
        elif past and not self.replaying:
            if replays and replays(past, thought):
                call.submit, call.recorded_arrival = Reply.of(past).given, past.arrived
            elif prompt is None and past.planner == thought.planner:
                call.recorded_arrival = past.arrived
        self._asked += 1
        self.made.append(call)
        return call

    def begin(self) -> list[Thought]:
        """Start the calls that were made in this tick. Returns their thoughts, for the recording."""
        made, self.made = self.made, []
        for call in made:
            call.began, call.reply = time.perf_counter(), call.submit()
            self.under_way[call.thought.id] = call
            heapq.heappush(self._looks, (call.thought.asked + 1, call.thought.id))
        return [call.thought._replace(prompt=None, turns=(), request=None) for call in made]

    def receive(self, view: View) -> list[Call]:
        """End the calls whose replies are first seen in this view's tick, in the order of their making."""
        now, self._world_waits = view.now, view.teamwork.wait_for_thoughts
        if self._change and self._change[1] == now:
            self._set_latency(*self._change)
        for message in view.messages:
            if message.kind == "latency" and message.latency_ms is not None:
                self._set_latency(parse_delay(f"{message.latency_ms}ms"), now)
        ended = []
        while self._looks and self._looks[0][0] <= now:
            if call := self.under_way.get(heapq.heappop(self._looks)[1]):
                due = now if self._world_waits else self.due(call)
                if due is not None and due <= now:
                    ended.append(self.end(call, now, call.reply.result(), overrun=due < now))
                else:
                    heapq.heappush(self._looks, (due or now + 1, call.thought.id))
        return ended

    def before_the_game(self) -> list[Call]:
        """The calls under way that cost no game time."""
        return [call for call in self.under_way.values() if call.thought.why == WARM_START]

    def end(self, call: Call, now: int, reply: Reply, overrun: bool = False) -> Call:
        """Give a call its reply. Unless somebody takes that up, it has failed or is dropped."""
        del self.under_way[call.thought.id]
        thought = call.thought._replace(arrived=now, overrun=overrun, **reply._asdict())
        unclaimed = thought._replace(status="dropped", error="its coroutine was cancelled")
        call.thought = thought._replace(status="failed") if reply.error else unclaimed
        call.arrival.finish(None)
        return call

    def due(self, call: Call) -> int | None:
        """The tick in which a call's reply is due, or None if on the wall clock it is not there yet."""
        if call.recorded_arrival is not None and call.reply.done():
            return call.recorded_arrival
        if self._wall and not call.reply.done():
            return None
        return call.thought.asked + in_ticks(self.latency_ms(call), self._tick_ms, at_least=1)

    def latency_ms(self, call: Call) -> int:
        """This waits for the reply, if the latency depends on it."""
        if not isinstance(call.latency, Delay):
            return call.latency
        reply = call.reply.result()
        text = reply.answer or (
            json.dumps(reply.plan, separators=(",", ":")) if reply.plan is not None else ""
        )
        return call.latency.for_answer(reply.seconds or 0, reply.tokens_out, text)

    def holds_the_world(self) -> bool:
        """Whether the team waits for thoughts, and one has yet to have its latency in real time."""
        return self._world_waits and any(
            not call.reply.done() or time.perf_counter() < call.began + self.latency_ms(call) / 1000
            for call in self.under_way.values()
        )

    def _set_latency(self, latency: Delay, now: int) -> None:
        """From this tick on, also for the calls under way."""
        self._latency = latency
        for number, call in self.under_way.items():
            if not call.own_latency:
                drawn, so_far = self._draw(latency), (now - call.thought.asked) * self._tick_ms
                call.latency = max(drawn, so_far) if isinstance(drawn, int) else drawn
                call.recorded_arrival = None
                heapq.heappush(self._looks, (now, number))

    def _draw(self, latency: Delay) -> Delay | int:
        return latency if latency.of_answer else latency.draw(self._rng)


def _replay(call: Call, past: Thought | None) -> None:
    thought = call.thought
    if past is None or (past.status != "asked" and past.prompt != thought.prompt):

        def differs() -> NoReturn:  # Raised as the call begins, where the agent cannot catch it.
            raise Failure(
                f"Thought {thought.id}, in tick {thought.asked}, has another prompt than was recorded."
            )

        call.submit = differs
        return
    call.submit = Reply.of(past)._replace(plan=None).given
    if past.status == "asked":  # The game ended before it arrived.
        call.recorded_arrival = sys.maxsize


def applied(call: Call, plan: dict[str, object] | None = None) -> None:
    """Record that a call's reply was taken up."""
    call.thought = call.thought._replace(status="applied", error=None, fault=None, plan=plan)


def failed(call: Call, error: Exception) -> None:
    """Record that a call's reply could not be read, which is the fault of a model that wrote it."""
    thought = call.thought
    cause = thought.error if thought.status == "failed" else str(error)[:400]
    fault = thought.fault or ("model" if thought.prompt else None)
    call.thought = thought._replace(status="failed", error=cause, fault=fault)
