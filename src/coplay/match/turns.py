"""The check on a turn from a plug-in or from the network, so that no recording or measure meets a bad one."""

import functools
import json
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from coplay.match.view import Belief, Intent, Turn
from coplay.teamwork.messages import MAX_SEATS, MAX_TEXT
from coplay.worlds.state import Action
from coplay.worlds.world import World

MAX_NUMBER = 10**9


@functools.cache
def _turns() -> TypeAdapter[Turn]:
    return TypeAdapter(Turn)


def checked_turn(given: object, world: World) -> Turn:
    """Check what a plug-in or a guest returned.

    Args:
        given: An action or a `Turn`.
        world: The kitchen that it is for.

    Returns:
        A `Turn` that is safe to record and measure.

    Raises:
        ValueError: It is neither, or a field is invalid or past its limit.
    """
    if isinstance(given, str):
        if given not in tuple(Action):
            raise ValueError(f"{given!r:.60} is not an action. Use one of {' '.join(Action)}")
        return Turn(Action(given))
    if not isinstance(given, Turn):
        raise ValueError(f"{given!r:.60} is neither a coplay.Action nor a coplay.Turn")
    try:
        turn = _turns().validate_python({k: v for k, v in given._asdict().items() if v is not None})
        json.dumps(turn, allow_nan=False, ensure_ascii=False).encode()
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"the turn's {first['loc'][0]} is not sound: {first['msg']}") from None
    except (TypeError, ValueError, RecursionError) as error:
        raise ValueError(f"the turn cannot be written as JSON: {error}") from None
    if fault := next(_faults(turn, world), None):
        raise ValueError(fault)
    return turn


def _faults(turn: Turn, world: World) -> Iterator[str]:
    intent = Intent(turn.intent) if isinstance(turn.intent, str) else turn.intent or Intent()
    beliefs = (turn.belief,) if isinstance(turn.belief, Belief) else turn.belief
    records: list[NamedTuple] = [intent, *beliefs, *turn.messages, *turn.thoughts]
    for record in records:
        for name, value in record._asdict().items():
            if isinstance(value, str) and len(value) > MAX_TEXT and name not in ("prompt", "answer", "error"):
                yield f"a {name} is over the limit of {MAX_TEXT} characters"
            if isinstance(value, int | float) and abs(value) > MAX_NUMBER:
                yield f"a {name} is over the limit of {MAX_NUMBER:,}"
            if name in ("seconds", "tokens_in", "tokens_out", "cost_usd") and (value or 0) < 0:
                yield f"{name} is negative"
            if name == "station" and value is not None and value not in world.stations:
                yield f"there is no station at {value}"
    if len(beliefs) > world.chefs:
        yield "there are more beliefs than chefs"
    for belief in beliefs:
        if not 0 <= belief.chef < world.chefs:
            yield f"a belief is about chef {belief.chef}, and the chefs are 0 to {world.chefs - 1}"
        if not 0 <= (belief.confidence or 0) <= 1:
            yield f"a confidence runs from 0 to 1, not {belief.confidence}"
    for message in turn.messages:
        if not 0 <= (message.to or 0) < MAX_SEATS:
            yield f"there is no seat {message.to} to send a message to"
    if not all(isinstance(note.get("kind"), str) for note in turn.notes):
        yield "a note has no kind"
