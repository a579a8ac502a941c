"""What is left of a message without its small talk, its lead-ups and its repeats."""

from coplay.language.acts import Context, Reading
from coplay.language.discourse import ReadClause
from coplay.language.meanings import NOT_UNDERSTOOD
from coplay.language.surroundings import Surroundings
from coplay.worlds.tasks import Task, covers, foods_in

_HINTS = ("lack", "ready", "name", "rescue", "fire")
_NO_MERE_ANSWER = ("claim", "away", "move", "stop", "wait", "allow", "needs", "advice", "how_long")
"""After a yes or a no, these say something more, though they name no food or work."""


def essential(parts: list[ReadClause], around: Surroundings) -> list[Reading]:
    """The readings without repeats, and without those that only lead up to another."""
    context = around.context
    answers = [each for part in parts for each in part.readings if each.meaning in ("yes", "no")]
    elaborated = any(part.slots.mentions or part.slots.verbs or part.act in _NO_MERE_ANSWER for part in parts)
    if answers and around.was_asked() and parts[0].act in ("yes", "no") and not elaborated:
        return answers[:1]
    plain = [each for part in parts if part.act not in _HINTS for each in part.readings]
    fires = [each for part in parts if part.act == "fire" for each in part.readings]
    readings = [
        each
        for part in parts
        for each in part.readings
        if part.act != "doubt" or not any(other.sure and _weight(other) >= 0 for other in plain)
        if part.act != "rescue" or not fires or part.slots.has("other", "save")
        if part.act not in _HINTS or not any(_settles(other, each, context) for other in plain)
    ]
    readings = [each for each in readings if not _is_lead_up(each, parts)]
    if any(part.act == "unclear" for part in parts) and all(_weight(each) <= 0 for each in readings):
        return [NOT_UNDERSTOOD]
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
    if weight < 3:
        return kept[-1:]
    return answers[:1] + kept if around.was_asked() and parts[0].act in ("yes", "no") else kept


def _is_lead_up(reading: Reading, parts: list[ReadClause]) -> bool:
    """Whether this only goes with something else: "excuse me", "as you like", "what are you waiting for?"."""
    slots = next(part.slots for part in parts if reading in part.readings)
    if reading.task == Task("move") and slots.has("excuse", "pardon"):
        return any(
            part.act in ("away", "apology", "advice", "needs") or part.slots.mentions for part in parts
        )
    others = [each for part in parts if part.slots is not slots for each in part.readings if each.sure]
    if reading == Reading("how_long"):
        return any(each.meaning == "how_long" and each.item for each in others)
    if reading.task == Task("plate") and any(
        each.task and each.task.thing.startswith("plate+") for each in others
    ):
        return True
    if reading.meaning == "why":
        return any(each.meaning == "request" and each.task != Task("wait") for each in others)
    if reading.task and reading.task.verb == "avoid" and slots.words[0] == "not":
        return any(each.task and each.task.place for each in others)
    if reading == Reading("allow"):
        return any(each.meaning == "allow" and each.task for each in others) or (
            len(parts) > 1 and not slots.around.context.rules
        )
    return False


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
    if meaning == "remark":
        return -2 if reading.item == "social" else 0
    if meaning == "not_understood" and not reading.item:
        return -3
    if meaning in ("yes", "no"):
        return -1
    bare = (
        reading.task is None
        and not (meaning == "how" and reading.item)
        and meaning
        in (
            "stop",
            "go",
            "reminder",
            "abilities",
            "how",
            "misread",
            "veto",
            "cancel",
        )
    )
    return 2 if bare or reading.task in (Task("wait"), Task("leave")) else 3


def _settles(plain: Reading, hint: Reading, context: Context) -> bool:
    """Whether a clause says outright what is to be done about what another only hints at."""
    if (
        plain.task is None
        or hint.task is None
        or plain.meaning not in ("request", "claim", "routine", "veto")
    ):
        return False
    if plain.meaning == "veto":
        return plain.task == hint.task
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
