"""Writes a recording: JSON Lines, one line a tick, handed to the system as soon as the tick is played."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import lru_cache
from itertools import compress
from operator import attrgetter, ne
from pathlib import Path
from typing import Any, Literal, TypeVar

from coplay.errors import Failure
from coplay.files.saving import unwritable
from coplay.match.match import Match
from coplay.match.state_hash import Hasher
from coplay.match.view import Belief, Frame, Intent
from coplay.teamwork.messages import Sent
from coplay.version import VERSION
from coplay.worlds.state import State

FORMAT = 2
Status = Literal["finished", "quit", "incomplete", "failed"]
Said = TypeVar("Said")

_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
_chef = attrgetter("chef")


def fields(record: Any) -> dict[str, Any]:
    """A NamedTuple as a JSON object, without the fields that have their default."""
    defaults = record._field_defaults
    return {
        name: value
        for name, value in zip(record._fields, record, strict=True)
        if value != defaults.get(name, ...)
    }


def _messages(messages: Sequence[Sent]) -> list[dict[str, Any]]:
    return [{**fields(sent.message), "reached": sent.reached, "due": sent.due} for sent in messages]


@lru_cache(maxsize=4096, typed=True)
def _member(name: str, value: object, /) -> str:
    return "" if value is None or value is False else f'"{name}":{_encode(value)}'


@lru_cache(maxsize=4096)
def _members(said: Intent | Belief, /) -> str:
    """The JSON of its `fields`, without the braces. Seats say the same things again and again."""
    return ",".join(filter(None, map(_member, said._fields, said)))


def _intent(intent: Intent | None) -> str:
    return "null" if intent is None else "{" + _members(intent) + "}"


def _beliefs(beliefs: tuple[Belief, ...]) -> str:
    return "[{" + "},{".join(map(_members, beliefs)) + "}]" if beliefs else "[]"


def _changes(old: Sequence[Said], new: Sequence[Said], written: Callable[[Said], str]) -> str:
    """A JSON object of what each seat says that it did not say before."""
    members = []
    for seat, said in enumerate(new):
        if said != old[seat]:
            members.append(f'"{seat}":{written(said)}')
    return "{" + ",".join(members) + "}"


def _shared(old: Sequence[tuple[Belief, ...]], new: Sequence[tuple[Belief, ...]]) -> str:
    """The changed beliefs. Many seats may come to one belief at once, so it is written once."""
    holders: dict[Belief, str] = {}
    whole = []
    for seat, now in enumerate(new):
        if now == (was := old[seat]):
            continue
        if len(now) > 1 and _are_of_the_same_chefs(was, now):
            for belief in compress(now, map(ne, was, now)):
                holders[belief] = f"{holders[belief]},{seat}" if belief in holders else str(seat)
        else:
            whole.append(f'"{seat}":{_beliefs(now)}')
    text = f',"beliefs":{{{",".join(whole)}}}' if whole else ""
    return f'{text},"guesses":[{",".join(map(_guess, holders, holders.values()))}]' if holders else text


def _are_of_the_same_chefs(old: tuple[Belief, ...], new: tuple[Belief, ...]) -> bool:
    """Whether both have one belief about each of the same chefs, in the same order."""
    chefs = list(map(_chef, new))
    return chefs == list(map(_chef, old)) and len(set(chefs)) == len(chefs)


@lru_cache(maxsize=4096)
def _guess(belief: Belief, seats: str, /) -> str:
    return f'{{{_members(belief)},"seats":[{seats}]}}'


class Recorder:
    """Writes a game to a new file as it is played.

    Args:
        path: The file.
        match: The game, before its first tick.
        clock: The name of the clock that drives it.
        labels: Extra facts for the header, from a sweep or a study.

    Raises:
        BadInput: The file exists or cannot be written.
    """

    def __init__(self, path: Path, match: Match, clock: str, labels: Mapping[str, Any] | None = None) -> None:
        self.path = path
        self._hash = Hasher()
        self._intents: tuple[Intent | None, ...] = (None,) * len(match.setups)
        self._beliefs: tuple[tuple[Belief, ...], ...] = ((),) * len(match.setups)
        header = {
            "format": FORMAT,
            "coplay": VERSION,
            "started": datetime.now(UTC).isoformat(timespec="seconds"),
            "clock": clock,
            "seed": match.seed,
            "world": match.world.kitchen.model_dump(mode="json"),
            "seats": [
                asdict(replace(setup, settings={})) | {"settings": setup.settings} for setup in match.setups
            ],
            "teamwork": match.teamwork.model_dump(mode="json"),
            "labels": dict(labels or {}),
        }
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("xb", buffering=0)
        except OSError as error:
            raise unwritable(path, error) from None
        self._write(_encode(header))

    def frame(self, frame: Frame) -> None:
        before, actions, state, _, intents, beliefs, messages, thoughts, notes, late_ms = frame
        line = f'{{"tick":{before.tick},"actions":"{"".join(actions)}","hash":"{self._hash(state)}"'
        if intents != self._intents:
            line += f',"intents":{_changes(self._intents, intents, _intent)}'
        if beliefs != self._beliefs:
            line += _shared(self._beliefs, beliefs)
        self._intents, self._beliefs = intents, beliefs
        if messages:
            line += f',"messages":{_encode(_messages(messages))}'
        if thoughts:
            line += f',"thoughts":{_encode([{"seat": seat, **fields(each)} for seat, each in thoughts])}'
        if notes:
            line += f',"notes":{_encode([{**note, "seat": seat} for seat, note in notes])}'
        if late_ms is not None:
            line += f',"late_ms":{round(late_ms, 2)}'
        self._write(line + "}")

    def end(
        self, state: State | None, status: Status, reason: str = "", feedback: Sequence[Sent] = ()
    ) -> None:
        """The last line. Feedback that comes later is added by writing it again, with all the feedback."""
        reached = {"ticks": state.tick, "score": state.score, "hash": self._hash(state)} if state else {}
        self._write(_encode({"end": status, "reason": reason, **reached, "feedback": _messages(feedback)}))

    def close(self) -> None:
        self._file.close()

    def _write(self, line: str) -> None:
        data = (line + "\n").encode()
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            self.close()
            raise Failure(
                f"{self.path}: cannot be written: {error.strerror}. The ticks so far are kept."
            ) from None

    @property
    def closed(self) -> bool:
        return self._file.closed
