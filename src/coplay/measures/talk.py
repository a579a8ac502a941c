"""Talk, control and a person's workload, from the messages of a game."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

from coplay.measures.game_info import GameInfo
from coplay.measures.numbers import Measures, ratio, seconds
from coplay.teamwork.messages import CONTROL, DIRECTING, VERDICTS, Message, Sent

_INITIATIVE = DIRECTING | {
    "chat",
    "brief",
    "ask",
    "inform",
    "announce",
    "advise",
    "claim",
    "propose",
    "replace",
}
_INTERVENTIONS = frozenset({"veto", "replace", "takeover"})
_FREE_TEXT = ("chat", "brief")
# A reply to a message older than this many is not timed, so that memory stays flat.
_REMEMBERED = 4096


def _remember(table: dict[Any, Any], key: Any, value: Any) -> None:
    table[key] = value
    if len(table) > _REMEMBERED:
        del table[next(iter(table))]


class Talk:
    def __init__(self, game: GameInfo) -> None:
        self._teamwork, self._tick_ms = game.teamwork, game.world.tick_ms
        self._counts: list[Counter[str]] = [Counter() for _ in game.seats]
        self._typing = [0.0] * len(self._counts)
        self._asked: dict[int, Message] = {}
        """Requests and free text, by id."""
        self._replies: dict[tuple[int, int, str | None, str], None] = {}
        """Those already counted: the seat, the request's id, its task and the kind of reply."""
        self._questions: dict[int, Sent] = {}
        """Each seat's questions that wait for an answer, by id."""

    def hear(self, messages: Iterable[Sent]) -> None:
        for sent in messages:
            message = sent.message
            if 0 <= message.sender < len(self._counts):
                self._sent(sent, self._counts[message.sender])
            for seat in sent.reached:
                if 0 <= seat < len(self._counts):
                    self._counts[seat]["requests"] += message.kind in ("request", "replace")
                    self._counts[seat]["halts"] += message.kind == "halt"
            if sent.reached and message.kind in ("request", "replace", *_FREE_TEXT):
                _remember(self._asked, message.id, message)

    def proposal(self, seat: int, outcome: object) -> None:
        self._counts[seat]["accepted"] += outcome in ("approved", "timed_out")
        self._counts[seat]["rejected"] += outcome == "rejected"

    def team(self) -> Measures:
        leads = [count["initiative"] for count in self._counts]
        entropy = None
        if len(leads) > 1 and any(leads):
            shares = [each / sum(leads) for each in leads]
            entropy = -sum(p * math.log(p, len(leads)) for p in shares) if all(leads) else 0.0
        return {"initiative_entropy": entropy}

    def seat(self, seat: int) -> Measures:
        count = self._counts[seat]
        human = self._teamwork.is_human(seat)
        return {
            "requests": count["requests"],
            "requests_done": count["done"] if count["requests"] else None,
            "request_ack_s": seconds(ratio(count["ack_ticks"], count["ack"]), self._tick_ms),
            "request_done_s": seconds(ratio(count["done_ticks"], count["done"]), self._tick_ms),
            "messages": count["messages"],
            "questions_answered": count["answered"] if count["questions"] else None,
            "halts": None if human else count["halts"],
            "proposals_accepted": ratio(count["accepted"], count["accepted"] + count["rejected"]),
            "feedback_s": self._typing[seat] if human else None,
            "interventions": count["interventions"] if human else None,
        }

    def _sent(self, sent: Sent, count: Counter[str]) -> None:
        message = sent.message
        if 0 < message.seconds < math.inf:
            self._typing[message.sender] += message.seconds
        # A request is done whether or not word of that gets through.
        if message.kind in ("ack", "done"):
            self._reply(message, count)
        if not sent.reached or message.kind == "status" or message.kind in VERDICTS:
            return
        count["messages"] += message.kind not in CONTROL
        count["initiative"] += message.kind in _INITIATIVE
        count["interventions"] += message.kind in _INTERVENTIONS
        if message.kind == "ask":
            count["questions"] += 1
            _remember(self._questions, message.id, sent)
        elif message.kind == "answer" or (message.kind in ("request", "chat") and self._questions):
            self._answer(sent)

    def _reply(self, reply: Message, count: Counter[str]) -> None:
        if reply.about is None or (request := self._asked.get(reply.about)) is None:
            return
        free = request.kind in _FREE_TEXT
        key = (reply.sender, request.id, reply.task if free else None)
        if (*key, reply.kind) in self._replies:
            return
        if free and not any((*key, kind) in self._replies for kind in ("ack", "done")):
            count["requests"] += 1  # Only its reader's reply shows that free text was a request.
        _remember(self._replies, (*key, reply.kind), None)
        count[reply.kind] += 1
        count[f"{reply.kind}_ticks"] += max(0, reply.tick - request.tick)

    def _answer(self, sent: Sent) -> None:
        """An answer names its question. A request or free text answers the last that asked to clarify one."""
        answer = sent.message
        for question, reached, due in reversed(self._questions.values()):
            clarifies = answer.kind != "answer" and question.about is not None and due <= answer.tick
            if (answer.about == question.id or clarifies) and (
                answer.sender in reached and question.sender in sent.reached
            ):
                del self._questions[question.id]
                self._counts[question.sender]["answered"] += 1
                return
