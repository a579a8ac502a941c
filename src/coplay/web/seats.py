"""The seat of a person in a browser, and a wrapper that keeps an agent's writing off the loop."""

import time

from coplay.human_input.keyboard.keymap import Keymap
from coplay.human_input.keyboard.seat import Keyboard
from coplay.match.seat import Seat
from coplay.match.view import Note, Turn, View
from coplay.worlds.world import World

_PING_EVERY_S = 1.0


class BrowserSeat(Keyboard):
    """A keyboard across a network. Round trips, lost links and lost focus go in the recording as notes."""

    def __init__(self, keymap: Keymap, seats: int, latency_ms: int | None) -> None:
        super().__init__(keymap, seats=seats, latency_ms=latency_ms)
        self.focused = True
        self.rtt_ms: float | None = None
        self._stand_in: Seat | None = None
        self._noted_focus = True
        self._notes: list[Note] = []
        self._ping = 0
        self._pinged_at = 0.0
        self._answered = True

    def hand_over(self, stand_in: Seat, name: str) -> None:
        """From the coming tick on, this seat is played by `stand_in`, which has been started."""
        self._stand_in, self.focused = stand_in, self._noted_focus
        self._notes.append({"kind": "stand_in", "name": name})
        if self.view:
            stand_in.see(self.view.without_news())

    def see(self, view: View) -> None:
        if self._stand_in:
            self._stand_in.see(view)
        else:
            super().see(view)

    def ready(self) -> bool:
        return self._stand_in.ready() if self._stand_in else True

    def collect(self) -> Turn:
        turn = (self._stand_in.collect() or Turn()) if self._stand_in else super().collect()
        if self.focused != self._noted_focus:
            self._noted_focus = self.focused
            self._notes.append({"kind": "focus", "on": self.focused})
        notes, self._notes = tuple(self._notes), []
        return turn._replace(notes=notes + turn.notes) if notes else turn

    def end(self, view: View) -> None:
        if self._stand_in:
            self._stand_in.end(view)
        else:
            super().end(view)

    def close(self) -> None:
        if self._stand_in:
            self._stand_in.close()

    def linked(self, up: bool) -> None:
        """The page has come back, or gone."""
        self.release_all()
        self._answered = True
        if (note := {"kind": "net_link", "up": up}) not in self._notes:
            self._notes.append(note)

    def ping(self) -> int | None:
        """A number for the page to send back, if one is due."""
        now = time.perf_counter()
        if now - self._pinged_at < _PING_EVERY_S * (1 if self._answered else 5):
            return None
        self._ping, self._pinged_at, self._answered = self._ping + 1, now, False
        return self._ping

    def pong(self, ping: int) -> None:
        """The page has sent a number back."""
        if ping == self._ping and not self._answered:
            self._answered = True
            self.rtt_ms = round((time.perf_counter() - self._pinged_at) * 1000, 2)
            self._notes.append({"kind": "net", "rtt_ms": self.rtt_ms})


class EndsOnClose(Seat):
    """`end` may block, as when an agent saves its memory. This puts it off until `close`."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._last_views: list[View] = []

    def start(self, world: World, seat: int, seed: int) -> None:
        self._seat.start(world, seat, seed)

    def see(self, view: View) -> None:
        self._seat.see(view)

    def collect(self) -> Turn | None:
        return self._seat.collect()

    def ready(self) -> bool:
        return self._seat.ready()

    def end(self, view: View) -> None:
        self._last_views.append(view)

    def close(self) -> None:
        try:
            for view in self._last_views:
                self._seat.end(view)
        finally:
            self._seat.close()
