"""Plays a recorded game again with no call to a model, and says where two recordings first differ."""

import json
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import Any

from coplay.agents.runtime.seat import AgentSeat
from coplay.files.sharing import without_paths
from coplay.files.text import read_lines
from coplay.games.setup import Setup
from coplay.match.game import Game
from coplay.match.match import Match
from coplay.match.recording import Recording
from coplay.match.view import Thought
from coplay.measures.facts import FAVOURITE, OVERLOOKED
from coplay.worlds.numbering import seat_number

_OF_A_THOUGHT = ("seat", "id", "status", "asked", "arrived", "plan", "prompt")
"""What must repeat. The rest is timing, or the words of an error."""


def give_answers(game: Game, recording: Recording) -> None:
    """Before a game is entered: its agents take a model's answers from the recording, and call none."""
    thoughts: list[list[Thought]] = [[] for _ in game.seats]
    for frame in recording.frames():
        for seat, thought in frame.thoughts:
            thoughts[seat].append(thought)
    for agent, own in zip(game.seats, thoughts, strict=True):
        if isinstance(agent, AgentSeat):
            agent.replay(own)


def misfit(recording: Recording, setup: Setup, free: Container[int] = ()) -> str | None:
    """What shows that a recording is not of this setup, if anything does. The `free` seats may be anyone."""
    header = recording.header
    if _written(header.world) != _written(setup.world.kitchen.model_dump(mode="json")):
        return f"its kitchen is not {setup.world.name}"
    if len(header.seats) != len(setup.seats):
        return f"it has {len(header.seats)} seats, not {len(setup.seats)}"
    for seat, (found, spec) in enumerate(zip(header.seats, setup.seats, strict=True)):
        if seat not in free and _written(asdict(found)) != _written(asdict(spec.setup)):
            return f"seat {seat_number(seat)} is not {spec.setup.name} as it should be"
    if header.teamwork != Match(setup.world, header.seats, 0, setup.teamwork).teamwork:
        return "its team's settings were changed"
    return None


def first_difference(recorded: Path, again: Path) -> str | None:
    """Where two recordings of a game part, as in `in tick 12 the moves differ`. None if they never do."""
    for tick, (old, new) in enumerate(zip_longest(_ticks(recorded), _ticks(again))):
        if old == new:
            continue
        if old is None or new is None:
            return f"it ends in tick {tick}"
        before, after = _essence(old), _essence(new)
        if part := next((name for name in before if before[name] != after[name]), None):
            return f"in tick {tick} {part} differ"
    return None


def _written(settings: object) -> str:
    return without_paths(json.dumps(settings, sort_keys=True, ensure_ascii=False))


def _ticks(path: Path) -> Iterator[str]:
    return (text for _, text in read_lines(path) if text.startswith('{"tick"'))


def _essence(text: str) -> dict[str, Any]:
    line: dict[str, Any] = {}
    with suppress(ValueError):  # A line that was cut off says nothing.
        line = json.loads(text)
    thoughts = [[each.get(name) for name in _OF_A_THOUGHT] for each in line.get("thoughts", ())]
    facts = [each for each in line.get("notes", ()) if each.get("kind") in (FAVOURITE, OVERLOOKED)]
    return {
        "the hidden facts": facts,
        "the thoughts": thoughts,
        "the messages": line.get("messages"),
        "the moves": line.get("actions"),
        "the states": line.get("hash"),
    }
