"""The host's end of one invite: who is there, what to believe, and what still has to be sent."""

import math
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from pydantic import ValidationError

from coplay.match.view import View
from coplay.net import wire
from coplay.net.connection import MqttConnection, Network
from coplay.net.invite import Invite
from coplay.net.rate_limit import RateLimit

SILENT_SECONDS = 2.0
"""A guest that is not heard for this long has dropped."""

Fault = Literal["oversized", "forged", "flood", "malformed", "duplicate", "refused"]

# A message costs 1, and 1 more for each 4 KB. Each tick pays for its answers. A hello makes more work.
_RATE, _BURST, _PER_VIEW, _PER_HELLO = 50, 250, 4, 10
_REMEMBERED = 1024
_MOST_SESSIONS = 10_000
_MOST_NEWS = 200


class Letter(NamedTuple):
    """A message for the guest, kept until it is acknowledged."""

    type: Literal["start", "view", "end", "bye"]
    keys: dict[str, Any]
    view: View | None = None


class GuestLink:
    """`send` and the properties are for any thread. The two callbacks are called on the network's."""

    def __init__(self, invite: Invite, network: Network) -> None:
        self.on_turn: Callable[[wire.Played, int], Fault | None] = lambda played, size: "refused"
        self.on_malformed: Callable[[str], None] = lambda cause: None
        self.hello: wire.Hello | None = None
        """The latest, from the guest that holds the invite now."""
        self._invite = invite
        self._network = network
        self._connection = MqttConnection(invite, "host", self._receive)
        self._budget = RateLimit(_RATE, _BURST)
        self._heard_at = -math.inf
        self._retired: set[str] = set()
        self._had: set[int] = set()
        self._highest = 0
        self._turns: deque[int] = deque(maxlen=64)
        self._answered = (0, 0)
        """The game and the tick of the last view that got a turn."""

        self._seq = 0
        self._waiting: list[Letter] = []
        self._flying: deque[tuple[int, float, Letter]] = deque()
        self._game: list[Letter] = []
        """The start and the newest view: all that a new guest needs."""

        self._lock = threading.Lock()
        self._dropped: Counter[Fault] = Counter()
        self._rtt_ms: float | None = None

    def open(self) -> None:
        self._connection.open(self._network)

    @property
    def present(self) -> bool:
        return time.monotonic() - self._heard_at < SILENT_SECONDS

    def send(self, letter: Letter) -> None:
        self._network.call(self._post, letter)

    def take_counts(self) -> tuple[float | None, Counter[Fault]]:
        """The longest round trip and the dropped messages since the last call."""
        with self._lock:
            counts = self._rtt_ms, self._dropped
            self._rtt_ms, self._dropped = None, Counter()
        return counts

    def _receive(self, payload: bytes) -> None:
        if fault := self._take(payload):
            with self._lock:
                self._dropped[fault] += 1

    def _take(self, payload: bytes) -> Fault | None:
        if len(payload) > wire.MAX_BYTES:
            return "oversized"
        # The signature comes first, so that nobody else can use up the guest's budget.
        if (body := self._invite.verified(payload)) is None:
            return "forged"
        if not self._budget.spend(1 + len(body) / 4096):
            return "flood"
        try:
            message = wire.FROM_GUEST.validate_json(body)
        except ValidationError as error:
            first = error.errors()[0]
            self.on_malformed(f"{'.'.join(map(str, first['loc'])) or 'the body'}: {first['msg']}")
            return "malformed"
        if isinstance(message, wire.Hello) and not self._budget.spend(_PER_HELLO):
            return "flood"
        if fault := self._admit(message):
            return fault

        self._heard_at = -math.inf if isinstance(message, wire.Leave) else time.monotonic()
        self._acknowledge(message.ack)
        if isinstance(message, wire.Hello):
            self._greet(message)
        elif isinstance(message, wire.Played):
            fault = self.on_turn(message, len(body))
            if fault != "flood":
                self._turns.append(message.seq)
                self._answered = (message.game, message.now)
        self._flush()
        return fault

    def _admit(self, message: wire.Envelope) -> Fault | None:
        """Let each message in once. Secrets last for one run, so this is all the guard that replay needs."""
        if message.session in self._retired:
            if isinstance(message, wire.Hello):
                self._write({"type": "bye", "why": "replaced"}, message.session)
            return "duplicate"
        if self.hello is None or message.session != self.hello.session:
            if not isinstance(message, wire.Hello) or len(self._retired) >= _MOST_SESSIONS:
                return "refused"
            self._begin(message)
        if message.seq in self._had or message.seq <= self._highest - _REMEMBERED:
            return "duplicate"
        self._had.add(message.seq)
        self._highest = max(self._highest, message.seq)
        if len(self._had) > 2 * _REMEMBERED:
            self._had = {seq for seq in self._had if seq > self._highest - _REMEMBERED}
        return None

    def _begin(self, hello: wire.Hello) -> None:
        """A guest has been started, perhaps in place of another."""
        if self.hello:
            self._retired.add(self.hello.session)
        self.hello = hello
        self._had, self._highest = set(), 0
        self._turns.clear()
        self._recall()
        unsent, self._waiting = self._waiting, []
        game = self._game[0].keys["game"] if self._game else None
        news = [each for each in unsent if each.view and each.keys["game"] == game]
        for letter in (*self._game[:1], *(news or self._game[1:])):
            self._queue(letter._replace(keys={**letter.keys, "played": 0}) if letter.view else letter)

    def _greet(self, hello: wire.Hello) -> None:
        """A hello says that the guest hears nothing, so all that it has not acknowledged is sent again."""
        self.hello = hello
        self._recall()
        for newest in self._game[1:]:
            unanswered = newest.view and (newest.keys["game"], newest.view.now) != self._answered
            if newest.type == "view" and unanswered and not self._waiting:
                self._queue(newest)  # The turn may have been lost, and the game may be waiting for it.
        self._write({"type": "welcome", "ack": hello.seq, "turns": list(self._turns)}, hello.session)

    def _recall(self) -> None:
        letters = [*(letter for _, _, letter in self._flying), *self._waiting]
        self._flying.clear()
        self._waiting = []
        for letter in letters:
            self._queue(letter)

    def _acknowledge(self, ack: int) -> None:
        while self._flying and self._flying[0][0] <= ack:
            seq, sent_at, letter = self._flying.popleft()
            if seq == ack and letter.type == "view":
                rtt_ms = (time.perf_counter() - sent_at) * 1000
                with self._lock:
                    self._rtt_ms = max(rtt_ms, self._rtt_ms or 0)

    def _post(self, letter: Letter) -> None:
        if letter.type == "start":
            self._game = [letter]
            if not self.present:
                self._flying.clear()
                self._waiting.clear()
        elif letter.view:
            self._budget.add(_PER_VIEW)
            self._game[1:] = [letter._replace(view=letter.view._replace(events=(), messages=(), sent=()))]
        self._queue(letter)
        self._flush()

    def _queue(self, letter: Letter) -> None:
        """A view that is still waiting gives way to whatever follows it, and passes on its news."""
        if self._waiting and self._waiting[-1].type == "view":
            skipped = self._waiting.pop().view
            if letter.view and skipped:
                view = letter.view.after(skipped)
                news = {name: getattr(view, name)[-_MOST_NEWS:] for name in ("events", "messages", "sent")}
                letter = letter._replace(view=view._replace(**news))
        self._waiting.append(letter)

    def _flush(self) -> None:
        while self.hello and self._waiting:
            letter = self._waiting[0]
            views = sum(each.type == "view" for _, _, each in self._flying)
            if letter.type == "view" and views >= self.hello.window:
                return
            del self._waiting[0]
            sent_at = time.perf_counter()
            seen = wire.view_fields(letter.view) if letter.view else {}
            self._write({"type": letter.type, **letter.keys, **seen}, self.hello.session)
            self._flying.append((self._seq, sent_at, letter))

    def _write(self, message: dict[str, Any], session: str) -> None:
        self._seq += 1
        for body in wire.in_parts({"session": session, "seq": self._seq, **message}):
            self._connection.send(body)
