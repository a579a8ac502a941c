"""Files as coplay 0.2.0 wrote them: a game in format 2, one with its JSON prompt, and a study in schema 2."""

import json
import shutil
from pathlib import Path

import pytest
from sweeping import coplay as command
from sweeping import rows_of

import coplay
from coplay.games.fork import fork
from coplay.games.run import play_out
from coplay.studies import publish


@pytest.fixture(autouse=True)
def copies(in_scratch_folder):
    shutil.unpack_archive(Path(__file__).with_name("format_2.tar.xz"), filter="data")


def test_a_game_of_three_verifies_with_its_guesses_and_can_be_forked():
    frames = list(coplay.open_recording("three_chefs.jsonl").frames(verify=True))
    assert max(len(frame.beliefs[1]) for frame in frames) == 2
    result = coplay.measure("three_chefs.jsonl")
    assert (result.score, result.state_hash) == (15, "059a6f40652e3b36")
    again = fork("three_chefs.jsonl", 30)
    forked = play_out(again.game(again.seed, "virtual", Path("fork.jsonl")))
    played = list(coplay.open_recording(forked.recording).frames(verify=True))
    assert forked.complete and played[29].state == frames[29].state


def test_thoughts_that_were_asked_as_json_are_exported_as_they_were_asked():
    assert command("export", "json_prompt.jsonl", "--out", "thoughts.jsonl") == 0
    lines = Path("thoughts.jsonl").read_text().splitlines()
    assert len(lines) == 9 and json.loads(json.loads(lines[0])["messages"][1]["content"])["tick"] == 0


def test_the_study_gives_its_scores(monkeypatch):
    monkeypatch.setattr(publish, "write_report", lambda *_: None)
    assert command("report", "study") == 0
    assert [row["score"] for row in rows_of("study")][:2] == ["165", "330"]
