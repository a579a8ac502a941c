"""The last turns of the talk with what each was taken to mean, so that "one more" can be understood."""

from collections.abc import Iterable, Sequence

from coplay.agents.planning.plan import Understood
from coplay.agents.planning.question import Said
from coplay.language.acts import Meaning
from coplay.teamwork.messages import Message

TURNS = 16
_MEANINGS: dict[str, Meaning] = {
    "request": "request",
    "replace": "request",
    "routine": "routine",
    "forbid": "forbid",
    "allow": "allow",
    "cancel": "cancel",
    "veto": "veto",
}


class Transcript:
    def __init__(self) -> None:
        self.turns: tuple[Said, ...] = ()

    def add_typed(self, message: Message) -> None:
        """A partner's message that needs no reading."""
        meaning = "order" if message.kind == "inform" and message.task else _MEANINGS.get(message.kind)
        if meaning or (message.text and message.kind != "announce"):
            text = message.text or f"({message.kind} {message.task or ''})"
            count = max(message.times, 1) if meaning == "request" else 1
            self._add([_turn(message, text, meaning, message.task, count)])

    def add_read(self, message: Message, readings: Sequence[Understood]) -> None:
        """Free text is one turn for each thing that it says. Only the first has the words."""
        turns = [
            _turn(message, "" if n else message.text, each.meaning, each.task, each.count)
            for n, each in enumerate(readings)
        ]
        self._add(turns or [_turn(message, message.text, "not_understood", None, 1)])

    def add_own(self, messages: Iterable[Message], seat: int, now: int) -> None:
        own = (
            each._replace(sender=seat, tick=now) for each in messages if each.text and each.kind != "announce"
        )
        self._add([_turn(each, each.text, None, each.task, 1) for each in own])

    def _add(self, turns: list[Said]) -> None:
        self.turns = tuple(sorted((*self.turns, *turns), key=lambda turn: turn.tick))[-TURNS:]


def _turn(message: Message, text: str, meaning: Meaning | None, task: str | None, count: int) -> Said:
    return Said(
        id=message.id,
        sender=message.sender,
        tick=message.tick,
        text=text,
        meaning=meaning,
        task=task,
        count=count,
    )
