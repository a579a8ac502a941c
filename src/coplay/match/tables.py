"""A game's events, messages and thoughts as tidy tables: a row for each, and one plain value in a cell."""

import json
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any

from coplay.files.data_frames import pandas
from coplay.match.view import Frame, Thought
from coplay.teamwork.messages import Sent
from coplay.worlds.numbering import seat_number
from coplay.worlds.state import Event

if TYPE_CHECKING:
    from pandas import DataFrame

# Each column has a type, so that an empty table is like any other, and whole numbers stay whole beside gaps.
_WHOLE, _NUMBER, _TEXT, _FLAG = "Int64", "float64", "string", "bool"
_WHEN = {"tick": _WHOLE, "time_s": _NUMBER}
_EVENT = _WHEN | {"kind": _TEXT, "chef": _WHOLE, "x": _WHOLE, "y": _WHOLE, "item": _TEXT, "item_id": _WHOLE}
_EVENT |= {"parts": _TEXT, "into": _TEXT, "order": _WHOLE, "dish": _TEXT, "points": _WHOLE, "score": _WHOLE}
_MESSAGE = _WHEN | {"id": _WHOLE, "sender": _WHOLE, "to": _WHOLE, "kind": _TEXT, "text": _TEXT, "task": _TEXT}
_MESSAGE |= {"about": _WHOLE, "value": _WHOLE, "seconds": _NUMBER, "reached": _TEXT, "due": _WHOLE}
_THOUGHT = _WHEN | {"seat": _WHOLE, "id": _WHOLE, "status": _TEXT, "why": _TEXT, "planner": _TEXT}
_THOUGHT |= {"saw": _WHOLE, "arrived": _WHOLE, "latency_s": _NUMBER, "overrun": _FLAG, "plan": _TEXT}
_THOUGHT |= {"error": _TEXT, "fault": _TEXT, "prompt": _TEXT, "answer": _TEXT, "seconds": _NUMBER}
_THOUGHT |= {"tokens_in": _WHOLE, "tokens_out": _WHOLE, "cost_usd": _NUMBER}
_THOUGHT |= {
    "truth": _TEXT,
    "verdict": _TEXT,
    "fact_accuracy": _NUMBER,
    "outcome": _TEXT,
    "points_after": _WHOLE,
}


def event_table(frames: Iterable[Frame], tick_ms: int) -> "DataFrame":
    """A row for each event of these frames."""
    rows = (_event_row(event, frame) for frame in frames for event in frame.events)
    return _table(rows, _EVENT, tick_ms)


def message_table(frames: Iterable[Frame], feedback: Iterable[Sent], tick_ms: int) -> "DataFrame":
    """A row for each message of these frames, and of the feedback after the game."""
    sent = chain((each for frame in frames for each in frame.messages), feedback)
    return _table(map(_message_row, sent), _MESSAGE, tick_ms)


def thought_table(thoughts: Iterable[tuple[int, Thought, Mapping[str, Any]]], tick_ms: int) -> "DataFrame":
    """A row for each thought, from its seat, itself and how it was judged."""
    rows = ({**_thought_row(seat, thought, tick_ms), **judged} for seat, thought, judged in thoughts)
    return _table(rows, _THOUGHT, tick_ms)


def _event_row(event: Event, frame: Frame) -> dict[str, Any]:
    row: dict[str, Any] = {"tick": frame.tick, "kind": event.kind, "chef": _number(event.chef)}
    row |= {"points": event.points, "score": frame.state.score, "into": event.into and event.into.name}
    if event.pos:
        row["x"], row["y"] = event.pos
    if item := event.item:
        row |= {"item": item.name, "item_id": item.id, "parts": "+".join(item.mix) or None}
    if order := event.order:
        row |= {"order": order.id, "dish": order.dish}
    return row


def _message_row(sent: Sent) -> dict[str, Any]:
    message, reached = sent.message, "+".join(str(seat_number(seat)) for seat in sent.reached)
    seats = {"sender": _number(message.sender), "to": _number(message.to), "reached": reached}
    return message._asdict() | seats | {"due": sent.due}


def _thought_row(seat: int, thought: Thought, tick_ms: int) -> dict[str, Any]:
    row = thought._asdict() | {"tick": thought.asked, "seat": seat_number(seat)}
    row["plan"] = None if thought.plan is None else json.dumps(thought.plan, ensure_ascii=False)
    if thought.arrived is not None:
        row["latency_s"] = (thought.arrived - thought.asked) * tick_ms / 1000
    return row


def _number(index: int | None) -> int | None:
    return None if index is None else seat_number(index)


def _table(rows: Iterable[Mapping[str, Any]], types: Mapping[str, str], tick_ms: int) -> "DataFrame":
    timed = [{**row, "time_s": row["tick"] * tick_ms / 1000} for row in rows]
    return pandas().DataFrame(timed, columns=list(types), dtype=object).astype(types)
