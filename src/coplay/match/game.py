"""A match joined to its seats and its recording. Both clocks drive this, and nothing else."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from coplay.match.match import Match
from coplay.match.recorder import Recorder, Status
from coplay.match.seat import Abandoned, Seat
from coplay.match.view import Frame, View
from coplay.teamwork.messages import Message, Sent
from coplay.worlds.rng import derive


class Game:
    """A match with its seats and recording. Entering starts them, and leaving ends them whatever happened.

    Args:
        match: The rules and the state.
        seats: Who plays, in the match's order.
        path: Where to record it.
        clock: The name of the clock that will drive it.
        labels: Extra facts for the recording's header.
    """

    def __init__(
        self,
        match: Match,
        seats: Sequence[Seat],
        path: Path,
        clock: str,
        labels: Mapping[str, Any] | None = None,
    ) -> None:
        self.match = match
        self.seats = seats
        self.path = path
        self.clock = clock
        self.watchers: list[Callable[[Frame], None]] = []
        """Called with each frame, after the seats have their views. A frame holds every seat's secrets."""
        self.status: Status | None = None
        self.reason = ""
        self._labels = labels
        self._feedback: list[Sent] = []
        self._shown: Sequence[View] = ()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            for index, seat in enumerate(self.seats):
                stack.callback(seat.close)
                seat.start(self.match.world, index, derive(self.match.seed, "seat", index))
            self._recorder = Recorder(self.path, self.match, self.clock, self._labels)
            stack.callback(self._recorder.close)
            self._open = stack.pop_all()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        with self._open:
            if error is None:
                self.finish("quit")
            elif self.status is None and not self._recorder.closed:
                # An interrupt may have come between a step and its line, so the ending claims no state.
                self.status = "failed" if isinstance(error, Exception) else "quit"
                self._recorder.end(None, self.status, str(error) or type(error).__name__)

    @property
    def over(self) -> bool:
        return self.status is not None

    def show(self) -> None:
        """Give out the views, unless the seats have them. A clock calls this before the first tick."""
        if self._shown is self.match.views:
            return
        self._shown = self.match.views
        try:
            for seat, view in zip(self.seats, self._shown, strict=True):
                seat.see(view)
        except Abandoned as cause:
            self.finish("incomplete", str(cause))

    def tick(self, late_ms: float | None = None) -> Frame:
        """Collect the turns, step, record, and give out the next views.

        Args:
            late_ms: On the wall clock, how long after its deadline the tick runs.

        Returns:
            All that happened in the tick.
        """
        frame = self.match.advance([seat.collect() for seat in self.seats], late_ms)
        self._recorder.frame(frame)
        if self.match.over:
            self.finish("finished")
        else:
            self.show()
        for watcher in self.watchers:
            watcher(frame)
        return frame

    def finish(self, status: Status, reason: str = "") -> None:
        """End the game now, unless it is over.

        Args:
            status: How it ended.
            reason: Why, for the recording.
        """
        if self.status is None:
            self.status, self.reason = status, reason
            self._end()

    def debrief(self, seat: int, messages: Sequence[Message]) -> None:
        """Record feedback that is given after the last tick, and pass it to the other seats.

        Args:
            seat: The sender's index.
            messages: The feedback.
        """
        self._feedback += self.match.debrief(seat, messages)
        self._end()

    def _end(self) -> None:
        self._recorder.end(self.match.state, self.status or "quit", self.reason, self._feedback)
        seen, self._shown = self._shown is self.match.views, self.match.views
        for seat, view in zip(self.seats, self._shown, strict=True):
            seat.end(view.without_news() if seen else view)
