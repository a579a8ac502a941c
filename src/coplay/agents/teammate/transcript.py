"""The last turns of the talk with what each was taken to mean, so that "one more" can be understood."""

from collections.abc import Iterable
from dataclasses import replace

from coplay.agents.planning.plan import Understood
from coplay.agents.planning.question import Said
from coplay.agents.teammate.agreed import Agreed, Standpoint
from coplay.language.acts import MEANINGS, Meaning
from coplay.teamwork.messages import Message

TURNS = 16


def with_typed(agreed: Agreed, message: Message, here: Standpoint, own: bool = False) -> Agreed:
    """Add a message that needs no reading. Only a slow mind has a use for it."""
    kind = {"replace": "request", "inform": "order" if message.task else ""}.get(message.kind, message.kind)
    meaning = None if own else next((each for each in MEANINGS if each == kind), None)
    if not here.reads_text or (not meaning and (not message.text or message.kind == "announce")):
        return agreed
    text, count = message.text or f"({message.kind} {message.task or ''})", max(message.times, 1)
    return _with(agreed, message, text, meaning, message.task, count if meaning == "request" else 1)


def with_own(agreed: Agreed, message: Message, here: Standpoint) -> Agreed:
    """Add what the agent says. After a newer question, a "sure" no longer answers the older."""
    now, asked = here.view.now, agreed.confirmation
    if asked and message.kind in ("advise", "propose"):
        agreed = replace(agreed, confirmation=asked._replace(until=min(asked.until, now)))
    return with_typed(agreed, message._replace(sender=here.view.seat, tick=now), here, own=True)


def with_read(agreed: Agreed, message: Message, readings: Iterable[Understood]) -> Agreed:
    """Free text is one turn for each thing that it says. Only the first has the words."""
    for n, each in enumerate(readings):
        agreed = _with(agreed, message, "" if n else message.text, each.meaning, each.task, each.count)
    return agreed


def _with(
    agreed: Agreed, of: Message, text: str, meaning: Meaning | None, task: str | None, count: int
) -> Agreed:
    new = Said(id=of.id, sender=of.sender, tick=of.tick, text=text, meaning=meaning, task=task, count=count)
    return replace(agreed, talk=tuple(sorted((*agreed.talk, new), key=lambda turn: turn.tick))[-TURNS:])
