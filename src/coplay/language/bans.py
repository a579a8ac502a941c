"""The words that a lasting rule must have, whatever the classifier makes of a clause."""

from itertools import takewhile

from coplay.language.acts import Reading
from coplay.language.slots import Slots

_PROHIBITIONS = (
    "NOT", "no", "BANNED", "leave", "off", "away", "avoid", "only", "STOP", "mine", "my", "out", "clear",
    "refrain", "free",
)  # fmt: skip
_CONDITIONS = ("if", "unless", "when", "while", "than", "without", "before", "too", "?")
"""With one of these, a prohibition may be narrower than any rule can say."""
_OBSERVATIONS = ("why", "how", "we", "nobody")
"""A clause that opens with one of these tells how things are, or asks."""
_BINDING = ("MODAL", "MUST", "ALLOWED", "BANNED", "to", "more", "again", "ever", "please", "stay", "keep")
"""Without one of these, "you never chop" may be a complaint."""


def bans(readings: list[Reading]) -> bool:
    """Whether any of these would forbid a kind of work or a station."""
    return any(each.meaning == "forbid" or (each.task and each.task.verb == "avoid") for each in readings)


def plainly_forbids(slots: Slots) -> bool:
    """Whether a clause prohibits, with no condition, and cannot as well be a remark."""
    first = slots.words[0]
    if first in _OBSERVATIONS or slots.says("no one") or slots.words[-2:] in (["do", "you"], ["can", "you"]):
        return False
    if first == "i" and not _is_about_the_listener(slots):
        return False
    if first == "you" and slots.has("NOT") and not (slots.has(*_BINDING) or slots.is_lasting()):
        return False
    if (
        any(each.token.food and each.token.food.made is False for each in slots.foods)
        and "cook" not in slots.verbs
        and "prep" not in slots.verbs
    ):
        return False  # No rule can say "raw".
    return slots.has(*_PROHIBITIONS) and (not slots.has(*_CONDITIONS) or slots.says("unless i"))


def _is_about_the_listener(slots: Slots) -> bool:
    """Whether "you" comes before the work: "I don't want you to chop", but not "I won't chop, can you?"."""
    before = takewhile(lambda token: not token.verb and token.group != "THING", slots.tokens)
    return slots.has("only") or any(token.word == "you" for token in before)
