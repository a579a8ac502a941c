"""Reads a recording. Ticks are streamed, so a long game needs no more memory than a short one."""

import functools
import importlib
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from coplay.errors import BadInput, Failure
from coplay.files.settings import validate
from coplay.files.text import read_lines
from coplay.match.recorder import FORMAT, Status
from coplay.match.seat import SeatSetup, SeatTraits
from coplay.match.state_hash import Hasher
from coplay.match.tables import event_table, message_table
from coplay.match.view import Belief, Frame, Intent, Thought
from coplay.teamwork.messages import MAX_SEATS, Message, Sent
from coplay.teamwork.settings import Teamwork
from coplay.worlds.load import build_world
from coplay.worlds.state import Action
from coplay.worlds.world import World

if TYPE_CHECKING:
    from pandas import DataFrame

_ACTIONS = {action.value: action for action in Action}


class Header(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    format: Literal[1, 2]
    coplay: str
    started: str
    clock: str
    seed: int
    world: dict[str, Any]
    seats: tuple[SeatSetup, ...] = Field(min_length=1, max_length=MAX_SEATS)
    teamwork: Teamwork
    labels: dict[str, Any]

    @field_validator("seats")
    @classmethod
    def _sound_seats(cls, seats: tuple[SeatSetup, ...]) -> tuple[SeatSetup, ...]:
        for seat in seats:
            SeatTraits.model_validate(seat.settings)
        for delay in (each for seat in seats for each in (seat.see, seat.act, seat.say)):
            count = {"fixed": 1, "lognormal": 1, "uniform": 2}.get(delay.kind, max(1, len(delay.ms)))
            if (
                delay.of_answer
                or len(delay.ms) != count
                or not all(0 <= ms < 1e12 for ms in delay.ms)
                or not 0 <= delay.sigma <= 10
            ):
                raise ValueError(f"the delay {delay.text!r:.40} is damaged. Restore the file from a copy")
        return seats


class Ending(NamedTuple):
    status: Status
    reason: str = ""
    feedback: tuple[Sent, ...] = ()
    """What was said after the last tick."""
    ticks: int | None = None
    score: int | None = None
    hash: str | None = None


@functools.cache
def _checker(kind: Any) -> Any:
    return TypeAdapter(kind).validator.validate_python


def _sent(line: dict[str, Any], seats: int) -> Sent:
    reached, due = line.pop("reached"), line.pop("due")
    sent = Sent(_checker(Message)(line), _checker(tuple[int, ...])(reached), int(due))
    # A briefing in a game with no person comes from the index after the last seat.
    if not 0 <= sent.message.sender <= seats or not all(0 <= seat < seats for seat in sent.reached):
        raise ValueError("a message names a seat that is not there")
    return sent


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a number")
    return number


_decode = json.JSONDecoder(parse_constant=_finite, parse_float=_finite).decode


def _object(line: str) -> dict[str, Any] | None:
    try:
        value = _decode(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


@dataclass(frozen=True)
class Recording:
    """A recorded game: its header, its kitchen and how it ended. `frames` gives the ticks."""

    path: Path
    header: Header
    world: World
    ending: Ending
    _kept: tuple[Frame, ...] | None = field(default=None, compare=False)

    @property
    def complete(self) -> bool:
        """Whether the game was played to its last tick. Any other game has no score to compare."""
        return self.ending.status == "finished"

    def in_memory(self) -> "Recording":
        """This game with its frames read once and kept, for work that makes several passes."""
        return replace(self, _kept=tuple(self.frames()))

    def frames(self, verify: bool = False) -> Iterator[Frame]:
        """Replay the game from its recorded actions.

        Args:
            verify: Check each state against the recorded hash.

        Yields:
            One frame for each tick.

        Raises:
            BadInput: A line of the file is damaged.
            Failure: With `verify`, a state differs.
        """
        if self._kept is not None and not verify:
            yield from self._kept
            return
        world, seats = self.world, len(self.header.seats)
        state = world.start(self.header.seed)
        frame = Frame(state, (), state, (), (None,) * seats, ((),) * seats)
        hasher = Hasher()
        lines = read_lines(self.path)
        next(lines, None)
        for number, text in lines:
            line = _object(text)
            if line is None and next(lines, None) is None:
                break  # The file was cut off in its last line.
            if line is not None and "end" in line:
                continue
            try:
                frame = self._frame(line or {}, frame)
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
                cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else repr(error)
                raise BadInput(
                    f"{self.path}: line {number} is not a sound record of tick {frame.state.tick} "
                    f"({cause:.80}). Cut the file before that line to open the rest."
                ) from None
            if verify and line is not None and line.get("hash") != hasher(frame.state):
                raise Failure(
                    f"{self.path}: does not verify: tick {frame.tick} gives another state than recorded."
                )
            yield frame
        state, ending = frame.state, self.ending
        ended = (ending.ticks, ending.score, ending.hash)
        if verify and ending.hash is not None and ended != (state.tick, state.score, hasher(state)):
            raise Failure(f"{self.path}: does not verify: the last line does not match the ticks before it.")
        if self.complete and ending.ticks != state.tick:
            raise BadInput(
                f"{self.path}: the game ended after {ending.ticks} ticks, and the file has {state.tick}. "
                "Remove its last line to open it as an incomplete game."
            )

    def events(self) -> "DataFrame":
        """A pandas table with a row for each thing that happened in the kitchen. Chefs count from 1."""
        return event_table(self.frames(), self.world.tick_ms)

    def messages(self) -> "DataFrame":
        """A pandas table with a row for each message, feedback included. Seats count from 1."""
        return message_table(self.frames(), self.ending.feedback, self.world.tick_ms)

    def thoughts(self) -> "DataFrame":
        """A pandas table with a row for each thought, beside the hidden truth and what came of it."""
        return importlib.import_module("coplay.measures.verdicts").judged_table(self)  # It is a layer above.

    def __repr__(self) -> str:
        seats = " + ".join(seat.name for seat in self.header.seats)
        return f"<Recording of {seats} in {self.world.name}, {self.ending.status}: {self.path}>"

    def _frame(self, line: dict[str, Any], last: Frame) -> Frame:
        before = last.state
        if line["tick"] != before.tick:
            raise ValueError(f"it says tick {line['tick']}")
        if before.tick >= self.world.ticks:
            raise ValueError("the game is over")
        actions = tuple([_ACTIONS[letter] for letter in line["actions"]])
        state, events = self.world.step(before, actions)
        if len(line) <= 3:
            return Frame(before, actions, state, events, last.intents, last.beliefs)
        intents, beliefs = list(last.intents), list(last.beliefs)
        for seat, intent in line.get("intents", {}).items():
            intents[self._seat(seat)] = None if intent is None else _checker(Intent)(intent)
        for seat, held in line.get("beliefs", {}).items():
            beliefs[self._seat(seat)] = tuple([_checker(Belief)(belief) for belief in held])
        for guess in line.get("guesses", ()):
            seats, new = guess.pop("seats"), _checker(Belief)(guess)
            for index in map(self._seat, seats):
                beliefs[index] = tuple([new if old.chef == new.chef else old for old in beliefs[index]])
        return Frame(
            before,
            actions,
            state,
            events,
            tuple(intents),
            tuple(beliefs),
            tuple([_sent(each, len(intents)) for each in line.get("messages", ())]),
            tuple(
                [(self._seat(each.pop("seat")), _checker(Thought)(each)) for each in line.get("thoughts", ())]
            ),
            tuple([(self._seat(each.pop("seat")), each) for each in line.get("notes", ())]),
            float(line["late_ms"]) if "late_ms" in line else None,
        )

    def _seat(self, written: Any) -> int:
        if not 0 <= (seat := int(written)) < len(self.header.seats):
            raise ValueError(f"there is no seat {seat}")
        return seat


def read_header(path: Path) -> Header:
    """A recording's first line alone. Raises BadInput if the file is not a recording."""
    return _header(next(read_lines(path), (0, ""))[1], path)


def _header(line: str, path: Path) -> Header:
    first = _object(line)
    if first is None or not isinstance(first.get("format"), int):
        raise BadInput(
            f"{path}: this is not a coplay recording: its first line is not a whole header. "
            "Games of Overcooked-AI go through `coplay import` first."
        )
    if first["format"] > FORMAT:
        raise BadInput(
            f"{path}: the recording is in format {first['format']}, "
            f"and this coplay reads up to format {FORMAT}. Upgrade coplay."
        )
    return validate(Header, first, f"{path}: line 1")


def open_recording(path: str | Path) -> Recording:
    """Open a recording. One that was cut off opens as an incomplete game.

    Args:
        path: The file, gzipped or not.

    Returns:
        The recording, with its header and ending read.

    Raises:
        BadInput: The file cannot be read or is not a recording.
    """
    path = Path(path)
    lines = read_lines(path)
    header = _header(next(lines, (0, ""))[1], path)
    world = build_world(header.world, f"{path}: line 1: world")
    if [index for index, seat in enumerate(header.seats) if seat.cooks] != list(range(world.chefs)):
        raise BadInput(f"{path}: line 1: the seats do not match the world's {world.chefs} chefs.")
    ending = Ending("incomplete", "the file was cut off")
    for number, text in lines:
        if '"end"' in text and (line := _object(text)) and "end" in line:
            try:
                feedback = tuple(_sent(each, len(header.seats)) for each in line.pop("feedback", ()))
                ending = _checker(Ending)({"status": line.pop("end"), **line})._replace(feedback=feedback)
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
                raise BadInput(
                    f"{path}: line {number} is not a sound ending. Remove it to open the rest."
                ) from None
    return Recording(path, header, world, ending)
