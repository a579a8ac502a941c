"""The queue of a seat's calls. Each is one `Thought`, held for its latency in ticks and then recorded."""

import heapq
import json
import sys
import time
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple, NoReturn

from coplay.agents.models.reply import Prompt, Reply, with_prompt
from coplay.agents.planning.plan import Plan
from coplay.agents.runtime.coroutines import Wait
from coplay.errors import Failure
from coplay.match.delay import CHARACTERS_A_TOKEN, Delay, in_ticks, parse_delay
from coplay.match.view import WARM_START, Thought, View
from coplay.teamwork.messages import MAX_TEXT
from coplay.worlds.rng import derive


class Past(NamedTuple):
    """The recorded thoughts that a fork or a replay takes up, by their ids."""

    thoughts: Mapping[int, Thought]
    until: int = 0
    """A fork's tick."""
    latency: Delay | None = None
    """The seat's from that tick."""
    replays: bool = False
    """Each call to a model must have its recorded prompt, and takes its recorded answer."""


NO_PAST = Past({})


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
    received: list[str] = field(default_factory=list)
    """Of a stream on the wall clock, what the provider has sent so far."""

    def accept(self, plan: Plan | None = None) -> None:
        """Record that the reply was taken up, and as which plan."""
        written = plan.compact() if plan else None
        self.thought = self.thought._replace(status="applied", error=None, fault=None, plan=written)

    def fail(self, error: Exception) -> None:
        """Record that the reply could not be read, which is the fault of a model that wrote it."""
        thought = self.thought
        cause = thought.error if thought.status == "failed" else str(error)[:400]
        fault = thought.fault or ("model" if thought.prompt else None)
        self.thought = thought._replace(status="failed", error=cause, fault=fault)

    def result(self, read: Callable[[Reply], Any]) -> Any:
        """What the agent is handed once it has arrived. Raises Failure if it failed or does not fit."""
        thought = self.thought
        try:
            if thought.status == "failed":
                raise ValueError(thought.error)
            value = read(Reply.of(thought))
        except ValueError as error:
            self.fail(error)
            their_traceback = f"\n{thought.answer}" if thought.answer and thought.prompt is None else ""
            raise Failure(f"The call to {thought.planner} failed: {error}{their_traceback}") from None
        self.accept()
        return value


class Calls:
    """One seat's calls in one game. In each tick call `receive`, let the agent `make` some, and call `begin`.

    Args:
        latency: The seat's.
        tick_ms: The length of a tick.
        seed: The seat's own, for drawn latencies.
        wall: On the wall clock a reply that is not there when due comes late, as an overrun. The virtual
            clock waits for it.
        past: What a fork or a replay takes up.
    """

    def __init__(self, latency: Delay, tick_ms: int, seed: int, wall: bool, past: Past = NO_PAST) -> None:
        self._latency, self._tick_ms, self.wall, self.past = latency, tick_ms, wall, past
        self._rng = Random(derive(seed, "latency"))
        self._asked = 0
        self.made: list[Call] = []
        """In this tick, and not yet begun."""
        self.under_way: dict[int, Call] = {}
        self._looks: list[tuple[int, int]] = []
        """A heap of the tick in which to look at a call next, and its id."""
        self.streams: dict[Call, weakref.ref[object]] = {}
        self._warmed_up = False

    @property
    def before_the_game(self) -> bool:
        """Whether a thought that is asked for now may be a warm start, which costs no game time."""
        return self._view.now == 0 and not self._warmed_up

    @property
    def recorded(self) -> Thought | None:
        """In a fork or a replay, the recorded thought that the next call stands in place of."""
        past = self.past.thoughts.get(self._asked)
        settled = past and past.asked < self.past.until and past.status != "asked"
        return past if settled or self.past.replays else None

    def make(
        self,
        why: str,
        answerer: str,
        submit: Callable[[], "Future[Reply]"],
        prompt: Prompt | None = None,
        latency: Delay | None = None,
        plans: bool = False,
    ) -> Call:
        """Make a call in this tick.

        Args:
            why: What set it off.
            answerer: The name of the model, the planner or the function.
            submit: Begins the work.
            prompt: A model's.
            latency: In place of the seat's.
            plans: It is the slow mind's, so in a fork the recorded reply will do whoever gave it.
        """
        view, past = self._view, self.recorded
        thought = Thought(self._asked, "asked", view.tick, view.now, why[:MAX_TEXT], answerer[:MAX_TEXT])
        thought = with_prompt(thought, prompt) if prompt else thought
        call = Call(thought, submit, self._draw(latency or self._latency), bool(latency))
        is_same = past and past.planner == thought.planner and thought.prompt in (None, past.prompt)
        if self.past.replays and prompt:
            _replay(call, past)
        elif past and not self.past.replays and (plans or is_same):
            call.recorded_arrival = past.arrived
            if plans or prompt:  # A function is computed again.
                call.submit = Reply.of(past).given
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
        self._view, now = view, view.now
        if self.past.latency and self.past.until == now:
            self._set_latency(self.past.latency, now)
        for message in view.messages:
            if message.kind == "latency" and message.latency_ms is not None:
                self._set_latency(parse_delay(f"{message.latency_ms}ms"), now)
        for stream in () if self.wall else self.streams:
            if stream.thought.id in self.under_way:
                stream.reply.result()  # Here, so that no agent is timed for the wait.
        ended = []
        while self._looks and self._looks[0][0] <= now:
            if call := self.under_way.get(heapq.heappop(self._looks)[1]):
                due = now if view.teamwork.wait_for_thoughts else self._due(call)
                if due is not None and due <= now:
                    ended.append(self._end(call, call.reply.result(), overrun=due < now))
                else:
                    heapq.heappush(self._looks, (due or now + 1, call.thought.id))
        return ended

    def warming(self) -> list[Call]:
        """The calls under way that cost no game time."""
        return [call for call in self.under_way.values() if call.thought.why == WARM_START]

    def end_warming(self) -> list[Call]:
        self._warmed_up = True
        return [self._end(call, call.reply.result()) for call in self.warming()]

    def end_with(self, call: Call, reader: object) -> None:
        """Have `end_streams` end this call once nothing holds its reader, as when a loop over it is left."""
        self.streams[call] = weakref.ref(reader)

    def end_streams(self) -> list[Call]:
        """End the calls that are no longer read, so that the rest of their time is not charged."""
        streams = self.streams = {call: held for call, held in self.streams.items() if not call.arrival.over}
        left = [call for call in streams if not streams[call]() and call.thought.id in self.under_way]
        for call in left:
            whole = self._due(call) is not None
            self._end(call, call.reply.result() if whole else Reply("".join(call.received)))
            if call.thought.fault in (None, "model"):
                call.accept()
        return left

    def text_so_far(self, call: Call) -> str:
        """Of a stream. Tokens come evenly, from the first token's time if the latency has one."""
        latency, elapsed = call.latency, (self._view.now - call.thought.asked) * self._tick_ms
        by_tokens = latency if isinstance(latency, Delay) and latency.kind == "tokens" else None
        first = by_tokens.ms[0] if by_tokens else 0
        if self._due(call) is not None:
            text = call.reply.result().answer or ""
            return text[: max(0, len(text) * (elapsed - first) // max(1, self._latency_ms(call) - first))]
        text = "".join(call.received)  # On the wall clock, its length is not known yet.
        if by_tokens:
            return text[: max(0, int((elapsed - first) * by_tokens.rate * CHARACTERS_A_TOKEN / 1000))]
        return text

    def holds_the_world(self) -> bool:
        """Whether the team waits for thoughts, and one has yet to have its latency in real time."""
        waits = self.under_way and self._view.teamwork.wait_for_thoughts
        return bool(waits) and any(
            not call.reply.done() or time.perf_counter() < call.began + self._latency_ms(call) / 1000
            for call in self.under_way.values()
        )

    def _end(self, call: Call, reply: Reply, overrun: bool = False) -> Call:
        """Give a call its reply. Unless somebody takes that up, it has failed or is dropped."""
        del self.under_way[call.thought.id]
        thought = call.thought._replace(arrived=self._view.now, overrun=overrun, **reply._asdict())
        unclaimed = thought._replace(status="dropped", error="its coroutine was cancelled")
        call.thought = thought._replace(status="failed") if reply.error else unclaimed
        call.arrival.finish()
        return call

    def _due(self, call: Call) -> int | None:
        """The tick in which a call's reply is due, or None if on the wall clock it is not there yet."""
        if call.recorded_arrival is not None and call.reply.done():
            return call.recorded_arrival
        if self.wall and not call.reply.done():
            return None
        return call.thought.asked + in_ticks(self._latency_ms(call), self._tick_ms, at_least=1)

    def _latency_ms(self, call: Call) -> int:
        """This waits for the reply, if the latency depends on it."""
        if not isinstance(call.latency, Delay):
            return call.latency
        reply = call.reply.result()
        text = reply.answer or (
            json.dumps(reply.plan, separators=(",", ":")) if reply.plan is not None else ""
        )
        return call.latency.for_answer(reply.seconds or 0, reply.tokens_out, text)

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
