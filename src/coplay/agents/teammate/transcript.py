"""The last turns of the talk with what each was taken to mean, so that "one more" can be understood."""

from collections.abc import Iterable
from dataclasses import replace

from coplay.agents.planning.plan import Understood
from coplay.agents.planning.question import Said
from coplay.agents.teammate.agreed import Agreed
from coplay.language.acts import MEANINGS, Meaning
from coplay.teamwork.messages import Message

TURNS = 16


def with_typed(agreed: Agreed, message: Message, own: bool = False) -> Agreed:
    """Add a message that needs no reading."""
    kind = {"replace": "request", "inform": "order" if message.task else ""}.get(message.kind, message.kind)
    meaning = None if own else next((each for each in MEANINGS if each == kind), None)
    if not meaning and (not message.text or message.kind == "announce"):
        return agreed
    text, count = message.text or f"({message.kind} {message.task or ''})", max(message.times, 1)
    return _with(agreed, message, [(text, meaning, message.task, count if meaning == "request" else 1)])


def with_read(agreed: Agreed, message: Message, readings: Iterable[Understood]) -> Agreed:
    """Free text is one turn for each thing that it says. Only the first has the words."""
    own = (each for each in readings if each.message == message.id)
    turns = [("" if n else message.text, each.meaning, each.task, each.count) for n, each in enumerate(own)]
    return _with(agreed, message, turns or [(message.text, "not_understood", None, 1)])


def _with(
    agreed: Agreed, message: Message, turns: Iterable[tuple[str, Meaning | None, str | None, int]]
) -> Agreed:
    said = Said(id=message.id, sender=message.sender, tick=message.tick, text="")
    new = (
        said.model_copy(update=dict(zip(("text", "meaning", "task", "count"), each, strict=True)))
        for each in turns
    )
    return replace(agreed, talk=tuple(sorted((*agreed.talk, *new), key=lambda turn: turn.tick))[-TURNS:])
