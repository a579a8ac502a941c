"""The clauses of one message, once read, and how a later one corrects an earlier."""

from typing import NamedTuple

from coplay.language.acts import Reading
from coplay.language.meanings import meanings_of
from coplay.language.slots import Slots
from coplay.worlds.tasks import Task

_REPAIRS = ("repair", "apology", "no", "cancel", "wait", "misread")


class ReadClause(NamedTuple):
    """A clause, and what it was taken to mean."""

    act: str
    slots: Slots
    readings: list[Reading]


def corrected(parts: list[ReadClause]) -> list[ReadClause]:
    """The parts that still stand after the speaker's own corrections: "bacon roll, sorry, fish burger"."""
    kept: list[ReadClause] = []
    repairing = False
    for index, part in enumerate(parts):
        asked = [at for at, each in enumerate(kept) if any(r.task or r.options for r in each.readings)]
        earlier = kept[asked[-1]] if asked else None
        if part.act in _REPAIRS and not part.slots.mentions and not part.slots.verbs:
            repairing = earlier is not None
            if earlier and part.act == "cancel" and _is_asking(earlier) and not part.slots.has("matter"):
                del kept[asked[-1]]
        elif _is_denial(part) and any(_is_asking(each) for each in parts[max(0, index - 1) : index + 3]):
            part = part._replace(readings=[each for each in part.readings if each.meaning == "no_order"])
        elif earlier and (part.act == "instead" or (repairing and _is_asking(part) and _is_asking(earlier))):
            if _is_asking(earlier) and not any(each.task == Task("drop") for each in earlier.readings):
                del kept[asked[-1]]
                new = meanings_of("instead", part.slots) if part.act == "name" else part.readings
                part = part._replace(readings=[r for r in new if r.meaning != "no_order"] or part.readings)
            repairing = False
        elif part.act == "name" and (
            any(map(_is_denial, parts[max(0, index - 1) : index + 2]))
            or any(p.act in ("repair", "no", "misread", "apology") for p in parts[:index])
        ):
            part = part._replace(readings=_in_place_of_denied(part, parts))
        kept.append(part)
    return kept


def _is_denial(part: ReadClause) -> bool:
    """Whether a clause only says what is not wanted: "not the lettuce"."""
    bare = bool(part.slots.mentions) and not part.slots.has("WORK", "WORKing", "BE", "do", "more")
    return (
        bare
        and part.slots.has("not", "instead")
        and part.act in ("veto", "order_over", "cancel", "misread", "complaint")
    )


def _is_asking(part: ReadClause) -> bool:
    return any(
        each.meaning in ("request", "order", "routine", "ambiguous") and each.task != Task("wait")
        for each in part.readings
    )


def _in_place_of_denied(part: ReadClause, parts: list[ReadClause]) -> list[Reading]:
    denied = [each.task for other in parts if _is_denial(other) for each in other.readings if each.task]
    if denied and denied[0].verb == "pass":
        return meanings_of("pass", part.slots) or part.readings
    return meanings_of("instead", part.slots) or part.readings
