"""How the clauses of one message bear on each other: corrections, lead-ups and repeats."""

from typing import NamedTuple

from coplay.language.acts import SMALL_TALK, Context, Reading
from coplay.language.meanings import meanings_of
from coplay.language.slots import Slots
from coplay.language.surroundings import Surroundings
from coplay.worlds.tasks import Task, covers, foods_in

_REPAIRS = ("repair", "apology", "no", "cancel", "wait", "misread")
_HINTS = ("lack", "ready", "name", "rescue", "fire")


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
            if earlier and part.act == "cancel" and _is_asking(earlier):
                del kept[asked[-1]]
        elif _is_denial(part) and any(_is_asking(each) for each in parts[max(0, index - 1) : index + 2]):
            part = part._replace(readings=[each for each in part.readings if each.meaning == "no_order"])
        elif earlier and (part.act == "instead" or (repairing and _is_asking(part) and _is_asking(earlier))):
            if _is_asking(earlier):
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


def essential(parts: list[ReadClause], around: Surroundings) -> list[Reading]:
    """The readings without repeats, and without those that only lead up to another."""
    context = around.context
    answers = [each for part in parts for each in part.readings if each.meaning in ("yes", "no")]
    elaborated = any(
        part.slots.mentions or part.slots.verbs or part.act in ("claim", "away") for part in parts
    )
    if answers and around.was_asked() and parts[0].act in ("yes", "no") and not elaborated:
        return answers[:1]
    plain = [each for part in parts if part.act not in _HINTS for each in part.readings]
    fires = [each for part in parts if part.act == "fire" for each in part.readings]
    readings = [
        each
        for part in parts
        for each in part.readings
        if part.act != "doubt" or not any(other.sure and _weight(other) > 0 for other in plain)
        if part.act != "rescue" or not fires or part.slots.has("other", "save")
        if part.act not in _HINTS or not any(_settles(other, each, context) for other in plain)
    ]
    readings = [each for each in readings if not _is_courtesy(each, parts)]
    certain = [each for each in readings if each.sure and _weight(each) >= 3]
    readings = [each for each in readings if each.sure or not certain or each.task]
    weight = min(max(map(_weight, readings), default=0), 3)
    readings = [each for each in readings if _weight(each) >= weight]
    kept: list[Reading] = []
    for reading in sorted(readings, key=_precedence):
        if not any(_repeats(reading, other, context) for other in kept):
            kept.append(reading)
    kept.sort(key=readings.index)
    if answers and weight <= 0 and (around.was_asked() or (len(parts) == 2 and parts[1].act == "thanks")):
        return answers[:1]
    return kept if weight >= 3 else kept[-1:]


def _is_courtesy(reading: Reading, parts: list[ReadClause]) -> bool:
    """Whether this is "excuse me" or "as you like" said beside something else, which asks for nothing."""
    slots = next(part.slots for part in parts if reading in part.readings)
    if reading.task == Task("move") and slots.has("excuse", "pardon"):
        return any(part.act in ("away", "apology") or part.slots.mentions for part in parts)
    return reading == Reading("allow") and len(parts) > 1 and not slots.around.context.rules


def _precedence(reading: Reading) -> tuple[bool | int, ...]:
    """Of two readings that say the same, the sure one stands, and then the one that says the most."""
    task = reading.task or Task("wait")
    return (
        not reading.sure,
        reading.meaning in ("ambiguous", "reminder"),
        reading.meaning not in ("routine", "forbid"),
        task.verb in ("make", "drop"),
        task.verb not in ("hurry", "stock"),
        not task.thing,
        not task.place,
        -reading.count,
    )


def _weight(reading: Reading) -> int:
    """How much a reading matters beside others in its message. From 3 up, none hides another."""
    meaning = reading.meaning
    if meaning in (*SMALL_TALK, "not_understood") and not reading.item:
        return {"social": -2, "not_understood": -3}.get(meaning, 0)
    if meaning in ("yes", "no"):
        return -1
    bare = reading.task is None and meaning in (
        "stop",
        "go",
        "reminder",
        "abilities",
        "misread",
        "veto",
        "cancel",
    )
    return 2 if bare or reading.task in (Task("wait"), Task("leave")) else 3


def _settles(plain: Reading, hint: Reading, context: Context) -> bool:
    """Whether a clause says outright what is to be done about what another only hints at."""
    if plain.task is None or hint.task is None or plain.meaning not in ("request", "claim", "routine"):
        return False
    if hint.task.verb == "douse" and plain.task.verb != "douse":
        return plain.task.verb == "rescue" or plain.task.thing == "extinguisher"
    saving = {"plate", "rescue", "douse", "serve"}
    if {plain.task.verb, hint.task.verb} <= saving or (
        plain.task.verb == hint.task.verb and not (plain.task.thing and hint.task.thing)
    ):
        return True
    recipe = context.world.kitchen.recipes.get(hint.task.thing)
    passed = plain.task.verb == "pass" and (
        plain.task.thing in (recipe.takes if recipe else ()) or hint.task.verb == "plate"
    )
    return passed or plain.task.thing == hint.task.thing


def _repeats(reading: Reading, other: Reading, context: Context) -> bool:
    if reading.task == Task("drop") and other.task and other.task.verb == "pass" and not other.task.thing:
        return True
    if reading.meaning == "ambiguous":
        return other.task in reading.options or other.options == reading.options
    if (
        reading.meaning == "reminder"
        and reading.task
        and other.task
        and other.meaning in ("order", "request")
    ):
        parts = foods_in(context.world, other.task.thing) if other.task.verb == "make" else ()
        return reading.task.thing in (other.task.thing, *parts)
    if (reading.meaning, other.meaning) in (("request", "routine"), ("veto", "forbid")):
        reading = reading._replace(meaning=other.meaning)
    if reading.task and other.task and other.task.verb == "stock" and reading.meaning == other.meaning:
        return reading.task.thing == other.task.thing
    if reading.task and other.task and reading.meaning == other.meaning and reading.task.verb == "make":
        ready = other.task.verb in ("plate", "serve", "hurry") and other.task.thing in (
            "",
            reading.task.thing,
        )
        return ready or reading.task == other.task
    if reading.task is None or other.task is None or reading.meaning != other.meaning:
        return reading[:2] == other[:2] and reading.item == other.item
    return reading.task == other.task or (
        reading.task.verb != "make" and covers(reading.task, other.task, context.world)
    )
