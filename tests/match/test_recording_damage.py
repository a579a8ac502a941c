"""The reader of recordings, given files that were saved again, cut or damaged."""

import gzip
import json
from contextlib import suppress
from pathlib import Path

import pytest
from bench import refusal
from damage import damaged_data, damaged_text, saved_as
from hypothesis import given, settings
from hypothesis import strategies as st

from coplay import (
    Action,
    BadInput,
    Belief,
    Failure,
    Intent,
    Message,
    Turn,
    load_world,
    measure,
    open_recording,
)
from coplay.match.match import Match
from coplay.match.recorder import Recorder
from coplay.match.seat import SeatSetup
from coplay.match.view import Thought

FILE = Path("game.jsonl")


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    """A short game with a little of all that a recording can hold."""
    path = tmp_path_factory.mktemp("whole") / FILE
    seats = [SeatSetup("keyboard", "person"), SeatSetup("dual", "agent")]
    match = Match(load_world("cramped_room").changed(ticks=12), seats, 0)
    recorder = Recorder(path, match, "wall")
    for tick, key in enumerate("NWIENIWIENI."):
        thought = Thought(
            tick // 2, "applied" if tick % 2 else "asked", tick, tick, arrived=tick % 2 and tick
        )
        mine = Turn(Action(key), Message("request", "soup, please", "cook onion_soup"))
        theirs = Turn(
            intent=Intent("cook onion_soup", (2, tick % 2)),
            belief=Belief(0, "cook onion_soup", (0, tick % 2), 0.5),
            thoughts=(thought,),
            notes=({"kind": "rules", "tasks": ["serve"]},),
        )
        recorder.frame(match.advance([mine, theirs], late_ms=0.25))
    recorder.end(match.state, "finished", feedback=match.debrief(0, [Message("rating", value=4)]))
    recorder.close()
    return path.read_text(encoding="utf-8")


def frames_of(data):
    FILE.write_bytes(data)
    return list(open_recording(FILE).frames(verify=True))


@pytest.mark.parametrize("way", [*saved_as, "gzip"])
def test_a_recording_saved_again_is_the_same_game(text, way):
    data = gzip.compress(text.encode()) if way == "gzip" else saved_as[way](text)
    assert frames_of(text.encode()) == frames_of(data)
    assert open_recording(FILE).complete


def test_a_recording_cut_anywhere_after_its_header_opens_as_incomplete(text):
    for length in range(text.index("\n") + 1, len(text) - 2, 97):
        whole_lines = text[: length + 1].count("\n")
        assert len(frames_of(text[:length].encode())) == whole_lines - 1
        assert not open_recording(FILE).complete


def test_a_finished_game_that_lost_its_last_ticks_is_refused(text):
    lines = text.splitlines()
    FILE.write_text("\n".join(lines[:5] + lines[-1:]), encoding="utf-8")
    assert "ended after 12 ticks, and the file has 4" in refusal(measure, FILE)


def is_measured_or_refused(data):
    with suppress(BadInput, Failure):
        frames_of(data)
    try:
        result = measure(FILE)
    except BadInput as error:
        assert str(error).startswith(f"{FILE}: ")
    else:
        assert result.ticks <= 12


@settings(max_examples=200)
@given(data=st.data())
def test_damaged_text_is_measured_or_refused(text, data):
    is_measured_or_refused(data.draw(damaged_text(text)))


@settings(max_examples=400)
@given(data=st.data())
def test_damaged_values_are_measured_or_refused(text, data):
    lines = data.draw(damaged_data([json.loads(line) for line in text.splitlines()]))
    is_measured_or_refused("\n".join(map(json.dumps, lines)).encode())
