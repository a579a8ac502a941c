"""Files as the first release wrote them. Every later version must read them, so they are never edited."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image

import coplay
from coplay.agents.teammate.memory import read_memory, recorded_memory
from coplay.games.fork import fork
from coplay.games.run import play_out
from coplay.ui.window.pictures import export_gif
from coplay.ui.window.replay import Viewer

GAME = Path("game.jsonl")


@pytest.fixture(autouse=True)
def copies(in_scratch_folder):
    shutil.copytree(Path(__file__).with_name("format_1"), Path(), dirs_exist_ok=True)


def test_the_recording_verifies_and_gives_back_all_that_it_holds():
    recording = coplay.open_recording(GAME)
    frames = list(recording.frames(verify=True))
    said = {sent.message.kind: sent.message for frame in frames for sent in frame.messages}
    thoughts = [thought for frame in frames for _, thought in frame.thoughts]
    assert (len(frames), recording.complete, recording.header.seats[0].see.ms) == (70, True, (100,))
    assert said.keys() >= {"brief", "chat", "inform", "request", "ack", "done", "approve", "halt", "resume"}
    assert said["request"].task == "cook toast"
    assert Counter(thought.status for thought in thoughts) == {"asked": 4, "applied": 3, "failed": 1}
    assert [thought.answer for thought in thoughts if thought.error] == ["I like toast."]
    assert any(frame.beliefs[1] for frame in frames) and any(frame.intents[1] for frame in frames)
    assert [(sent.message.kind, sent.message.value) for sent in recording.ending.feedback] == [
        ("rating", 4),
        ("comment", 26),
    ]


def test_the_recording_measures_as_it_did():
    result = coplay.measure(GAME)
    team = {"deliveries": 1, "expired": 2, "tick_late_max_ms": 5.21}
    agent = {"thoughts_applied": 3, "latency_p50_s": 1, "tokens_in": 4000, "requests_done": 1, "halts": 1}
    assert (result.score, result.state_hash) == (7, "039e8977675b4166")
    assert result.team.items() >= team.items()
    assert result.seats[1].items() >= agent.items()


def test_the_recording_can_be_shown_and_played_on():
    viewer = Viewer(coplay.open_recording(GAME))
    viewer.press("end")
    assert viewer.tick == 70
    export_gif(coplay.open_recording(GAME), Path("game.gif"), 26, 29)
    with Image.open("game.gif") as picture:
        assert picture.n_frames > 1
    setup = fork(GAME, 30, ["same", "dual"])
    assert play_out(setup.game(setup.seed, "virtual", Path("fork.jsonl"))).ticks == 70


def test_the_kitchen_is_still_that_of_the_recording():
    assert coplay.load_world("kitchen.toml").kitchen == coplay.open_recording(GAME).world.kitchen


def test_the_memory_is_still_that_of_the_recording_and_an_agent_keeps_its_rule():
    memory = read_memory(Path("memory.toml"))
    assert memory == recorded_memory(GAME)
    assert (memory.leanings, memory.comments[0].text) == ({"serve plain_toast": 2}, "You were in my way.")
    coplay.run("kitchen.toml", ["idle", "dual,memory=memory.toml"])
    assert read_memory(Path("memory.toml")).rules == ("prep slices",)
