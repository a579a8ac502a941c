"""What one clause of a message lends to another: a place, a time, or that it is to last."""

from coplay.language.acts import Reading
from coplay.language.discourse import ReadClause
from coplay.language.surroundings import Surroundings
from coplay.teamwork.reported_orders import is_booked
from coplay.worlds.tasks import Task

_AT_A_COOKER = ("cook", "plate", "tidy", "rescue")
_WORK = ("prep", "cook", "plate", "serve", "make")


def linked(parts: list[ReadClause]) -> list[ReadClause]:
    """The parts, each with what the others add to it."""
    return [
        part._replace(readings=[_lasting(_placed(each, part, parts), part, parts) for each in part.readings])
        for part in parts
    ]


def _placed(reading: Reading, part: ReadClause, parts: list[ReadClause]) -> Reading:
    """Work is at the place that another clause gives it: "the left pot is spoiled, dump it"."""
    task = reading.task
    if task is None or task.place or reading.meaning != "request":
        return reading
    for other in (other for each in parts for other in each.readings if other.meaning == "request"):
        if other.task and other.task.place and other.task == Task(task.verb, place=other.task.place):
            return reading._replace(task=task._replace(place=other.task.place))
    earlier = [each.slots for each in parts[: parts.index(part)] if each.slots.has("<cooker>")]
    if earlier and task.verb in _AT_A_COOKER and part.slots.has("IT", "that") and not part.slots.station:
        return reading._replace(task=task._replace(place=earlier[-1].place))
    return reading


def _lasting(reading: Reading, part: ReadClause, parts: list[ReadClause]) -> Reading:
    """A request is a routine, and a veto a rule, with "from now on". So is one half of "you X, I'll Y"."""
    slots, task = part.slots, reading.task
    if task is None or task.verb not in (*_WORK, "pass", "rescue", "tidy", "stock"):
        return reading
    lasts = slots.is_lasting() or any(each.act == "lasting" for each in parts)
    if reading.meaning == "veto" and lasts and not slots.has("MOMENT", "yet"):
        plain = slots.words[0] in ("stop", "quit", "no", "do", "please") and slots.has("STOP", "no", "NOT")
        return reading._replace(meaning="forbid", sure=reading.sure and plain)
    shared_out = (
        any(each.act == "claim" and not each.slots.has("got", "GET") for each in parts)
        and not any(each.definite for each in slots.foods)
        and slots.words[0] == "you"
        and task.verb in ("prep", "cook", "plate", "serve")
        and not slots.has("SOME", "COUNT", "IT", "that", "this", "<dish>")
    )
    if reading.meaning == "request" and (lasts or shared_out):
        return reading._replace(meaning="routine", count=1)
    return reading


def with_time(reading: Reading, parts: list[ReadClause], around: Surroundings) -> Reading:
    """An order with the time that any clause gives it: the time that it has left, or until it opens."""
    own = [part for part in parts if reading in part.readings]
    loose = [part for part in parts if not any(each.meaning == "order" for each in part.readings)]
    timed = next(
        (part.slots for part in own + loose if part.slots.time and not part.slots.has("wait", "hold")), None
    )
    if reading.meaning != "order" or reading.task is None or timed is None or timed.time is None:
        return reading
    if timed.has("at", "mark", "tick") and not timed.has("in", "left", "from"):
        return reading._replace(opens=max(0, timed.time - around.state.tick))
    deadline = around.world.kitchen.dishes[reading.task.thing].deadline
    later = any(part.slots.has("BOOK", "BOOKed", "BOOKing", "later", "from", "advance") for part in parts)
    foretold = any(
        (part.act == "booking" and len(part.slots.words) > 4 and not part.slots.has("need"))
        or (part.act == "booking" and part.slots.has("will", "going"))
        for part in parts
    )
    counted_down = timed.has("left", "within", "remaining", "expires")
    later |= not counted_down and is_booked(around.world, reading.task.thing)
    too_far = deadline is not None and timed.time > deadline and timed.has("in")
    if later or (not counted_down and (foretold or too_far)):
        return reading._replace(opens=timed.time)
    return reading._replace(ticks=timed.time)
