"""A command's calls pass through here, to be counted, and stopped at the cap or at lasting trouble."""

import threading
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial

from coplay.agents.models.attempts import ModelCall
from coplay.agents.models.client import attempted, call_model
from coplay.agents.models.pacing import Pacing
from coplay.agents.models.probing import is_lost, why_lost
from coplay.agents.models.reply import Attempted, Reply
from coplay.experiments.estimate import in_dollars

LOST_IN_A_ROW = 20
_MARGIN = 1.5
"""A call under way is taken to cost this many times the dearest so far."""


class Spending:
    """What one command has spent, in calls and dollars. Any thread may use it."""

    def __init__(self, cap: float | None) -> None:
        self.cap = cap
        self.calls = 0
        self.dollars = 0.0
        self.stopped: str | None = None
        """Why no more calls are made."""
        self._dearest = 0.0
        self._lock = threading.RLock()
        self._held: deque[tuple[ModelCall, Future[Attempted]]] = deque()
        self._under_way = 0
        self._at_once = 1
        self._lost = 0

    def charge(self, charges: Iterable[float]) -> None:
        """Count calls that were made elsewhere."""
        with self._lock:
            for dollars in charges:
                self.calls += 1
                self.dollars += dollars
                self._dearest = max(self._dearest, dollars)

    def has_room(self, dollars: float) -> bool:
        return self.cap is None or self.dollars + dollars <= self.cap

    def stop(self, why: str | None = None) -> None:
        """Refuse every call from now on. With no reason given, it is the cap."""
        self.stopped = (
            self.stopped
            or why
            or (f"The cap of ${self.cap:g} allows no more calls: {in_dollars(self.dollars)} is spent.")
        )

    def send(self, pacing: Pacing, call: ModelCall) -> "Future[Attempted]":
        """Make a call once there is room for it. Its future never raises."""
        answer: Future[Attempted] = Future()
        with self._lock:
            self._held.append((call._replace(pacing=pacing), answer))
            self._release()
        return answer

    def _release(self) -> None:
        while self._held:
            call, answer = self._held[0]
            # A call that queues in the worker can no longer be refused, so only a few do.
            asked_for = call.pacing.most if call.pacing and call.pacing.asked_for else 0
            unpriced = self.cap is not None and not self.calls
            full = self._under_way >= (1 if unpriced else max(asked_for, 2 * self._at_once + 2))
            if not self.stopped and (
                full or not self.has_room(_MARGIN * self._dearest * (self._under_way + 1))
            ):
                if self._under_way:
                    return
                self.stop()
            self._held.popleft()
            if self.stopped:
                answer.set_result(Attempted(Reply(error=self.stopped, fault="cap")))
            else:
                self._under_way += 1
                call_model(call).add_done_callback(partial(self._settle, call, answer))

    def _settle(self, call: ModelCall, answer: "Future[Attempted]", work: "Future[Attempted]") -> None:
        reply = (done := attempted(work)).reply
        with self._lock:
            self._under_way, self._at_once = self._under_way - 1, done.at_once
            self.charge([reply.cost_usd or 0] * (reply.fault != "cap"))
            self._lost = self._lost + 1 if is_lost(reply) else 0
            if reply.fault == "cap":
                self.stop(reply.error)
            elif self._lost >= LOST_IN_A_ROW:
                self.stop(
                    f"The model {call.settings.model} failed {self._lost} calls in a row: {why_lost(reply)}"
                )
            answer.set_result(done)
            self._release()
