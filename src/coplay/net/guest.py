"""A guest's end of an invite: it keeps in touch with the host, and holds the newest view for the player."""

import asyncio
import secrets
import threading
import time
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import ValidationError

from coplay.errors import Failure
from coplay.match.seat import SeatKind
from coplay.match.view import Turn, View
from coplay.net import wire
from coplay.net.connection import MqttConnection, Network
from coplay.net.invite import Invite
from coplay.teamwork.messages import Message
from coplay.worlds.state import Action

_HELLO_SECONDS = 0.5
_FIRST_ANSWER_SECONDS = 10.0
_GIVE_UP_SECONDS = 60.0
_WINDOW = 16


class Shown(NamedTuple):
    view: View
    played: int
    last: bool


class Guest:
    """The methods without an underscore are for the player's thread."""

    def __init__(self, invite: Invite, network: Network, name: str = "", kind: SeatKind = "remote") -> None:
        self._invite = invite
        self._network = network
        self._connection = MqttConnection(invite, "guest", self._receive, self._hello)
        self._about = {"name": name, "kind": kind, "window": _WINDOW, "rates": kind == "person"}
        self._session = secrets.token_hex(8)
        self._changed = threading.Condition()
        self._seq = self._ack = 0
        self._greeting: int | None = None
        """The number of a hello that has not been answered. Until it is, the host may send things twice."""
        self._heard_at = self._asked_at = time.monotonic()
        self._parts: list[wire.Chunk] = []
        self._start: wire.GameStart | None = None
        self._now = -1
        self._news: deque[wire.GameStart | Shown] = deque()
        self._over = False
        self.failure: str | None = None
        self._recent: deque[tuple[int, bytes]] = deque(maxlen=32)
        self._unplayed: deque[tuple[int, Action]] = deque(maxlen=wire.MAX_WINDOW)

    def open(self) -> None:
        """Connect, and wait for the host's welcome."""
        self._connection.open(self._network)
        self._watching = self._network.start(self._keep_in_touch())
        with self._changed:
            if not self._changed.wait_for(lambda: self._ack, _FIRST_ANSWER_SECONDS):
                raise Failure(
                    f"The broker at {self._invite.broker} answers, but no host does. Check that the host is "
                    "running, and that the invite is from this run of it."
                )

    def close(self) -> None:
        with self._changed:
            self._over = True
            self._news.clear()
            self._send("leave")

    @property
    def in_touch(self) -> bool:
        return time.monotonic() - self._heard_at < 3 * _HELLO_SECONDS

    def next_game(self) -> wire.GameStart | None:
        """Wait for a game to start. None if the host has finished, and Failure if it is lost."""
        with self._changed:
            while True:
                while self._news:
                    if isinstance(start := self._news.popleft(), wire.GameStart):
                        self._game = start.game
                        self._unplayed.clear()
                        return start
                if self.failure:
                    raise Failure(self.failure)
                if self._over:
                    return None
                self._changed.wait(0.2)

    def next_view(self, timeout: float) -> Shown | None:
        """The newest view, with the news of those skipped and the actions not yet played."""
        with self._changed:
            self._changed.wait_for(lambda: self._news or self._over, timeout)
            if not self._news or isinstance(shown := self._news[0], wire.GameStart):
                return None
            self._news.popleft()
            while self._unplayed and self._unplayed[0][0] <= shown.played:
                self._unplayed.popleft()
            pending = shown.view.pending + tuple(action for _, action in self._unplayed)
            return shown._replace(view=shown.view._replace(pending=pending))

    @property
    def abandoned(self) -> bool:
        """Whether the game in hand will bring no more views, though its end never came."""
        with self._changed:
            return isinstance(self._news[0], wire.GameStart) if self._news else self._over

    def play(self, turn: Turn, now: int) -> None:
        """Send a turn for the view of tick `now`."""
        pieces = wire.turn_pieces(turn)
        with self._changed:
            self._unplayed.append((self._seq + 1, turn.action))
            for piece in pieces:
                self._send("turn", game=self._game, now=now, **piece)

    def pause(self, paused: bool, now: int) -> None:
        """Ask the host to hold the game, or to go on with it. Only a person may."""
        self._send("turn", game=self._game, now=now, paused=paused)

    def debrief(self, feedback: Sequence[Message], now: int) -> None:
        """Send a person's feedback on the game that has ended. The host waits for it, even if it is empty."""
        self._send(
            "turn", game=self._game, now=now, feedback=wire.plain(tuple(feedback[-wire.MAX_FEEDBACK :]))
        )

    def _send(self, type: str, **keys: Any) -> None:
        with self._changed:
            self._seq += 1
            head = {"type": type, "session": self._session, "seq": self._seq, "ack": self._ack}
            body = wire.encode({**head, **keys})
            if type == "turn":
                self._recent.append((self._seq, body))
            self._network.call(self._connection.send, body)

    def _hello(self) -> None:
        with self._changed:
            if not self._over:
                self._send("hello", **self._about)
                self._greeting, self._asked_at = self._seq, time.monotonic()

    async def _keep_in_touch(self) -> None:
        while not self._over:
            await asyncio.sleep(0.1)
            now = time.monotonic()
            if now - self._heard_at > _GIVE_UP_SECONDS:
                self._finish(f"The host has not been heard for {_GIVE_UP_SECONDS:g} s.")
            elif now - max(self._heard_at, self._asked_at) > _HELLO_SECONDS * (2 if self._greeting else 1):
                self._hello()

    def _finish(self, failure: str | None) -> None:
        with self._changed:
            self._over, self.failure = True, failure
            self._changed.notify_all()

    def _receive(self, payload: bytes) -> None:
        body = self._invite.verified(payload) if len(payload) <= wire.MAX_BYTES else None
        if body is not None:
            with self._changed:
                self._take(body)
                self._changed.notify_all()

    def _take(self, body: bytes | str) -> None:
        try:
            message = wire.FROM_HOST.validate_json(body)
        except ValidationError:
            return
        if self._over or message.session != self._session or message.seq <= self._ack:
            return
        if self._greeting and message.type != "welcome" and getattr(message, "why", "") != "replaced":
            return
        if isinstance(message, wire.Bye):
            self._finish(_GOODBYES[message.why])
            self._send("leave")
        elif isinstance(message, wire.Welcome):
            if message.ack != self._greeting:
                return
            self._greeting = None
            for seq, turn in self._recent:
                if seq not in message.turns:
                    self._connection.send(turn)
        elif message.seq != self._ack + 1:
            return self._hello()  # Something was lost.
        elif isinstance(message, wire.Chunk):
            return self._join(message)
        elif isinstance(message, wire.GameStart):
            self._start, self._now = message, -1
            self._news.append(message)
        elif self._start and (message.now > self._now or message.type == "end"):
            self._now = message.now
            self._show(Shown(message.view(self._start), message.played, message.type == "end"))
        self._ack, self._heard_at = message.seq, time.monotonic()
        if message.type == "view":
            self._send("ack")

    def _join(self, part: wire.Chunk) -> None:
        self._heard_at = time.monotonic()
        self._parts = [each for each in self._parts if each.seq == part.seq]
        if part.index == len(self._parts):
            self._parts.append(part)
        if len(self._parts) == part.count:
            text, self._parts = "".join(each.text for each in self._parts), []
            self._take(text)

    def _show(self, shown: Shown) -> None:
        if self._news and isinstance(skipped := self._news[-1], Shown):
            self._news.pop()
            shown = shown._replace(view=shown.view.after(skipped.view))
        self._news.append(shown)


_GOODBYES = {
    "done": None,
    "stopped": "The host stopped before the game's end.",
    "replaced": "Another client has joined with this invite, and has taken its place.",
}
