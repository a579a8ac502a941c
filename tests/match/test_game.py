"""Games, their clocks and their recordings."""

import asyncio
import gc
import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

import coplay
from coplay import Action, Belief, Intent, Message, Turn
from coplay.games.run import play_out
from coplay.games.setup import prepare
from coplay.match.clocks import WallClock, run_virtual


class Chatty:
    def act(self, view):
        message = f"tick {view.now} \N{ONION}" if view.now % 7 == 0 else ""
        intent = Intent("cook", (2, 0)) if view.now % 10 < 5 else None
        return Turn(
            list(Action)[view.now**2 % 11 % 6], message, intent, Belief(1, station=(0, view.now // 9))
        )


def game_of(clock="virtual", **settings):
    setup = prepare("burger_ring", [Chatty(), Chatty()], {"ticks": 60, **settings})
    return setup.game(4, clock, Path("game.jsonl"))


def recorded():
    with game_of() as game:
        run_virtual(game)
    return game.path


def test_a_recording_gives_back_the_frames_that_were_played():
    frames = []
    with game_of() as game:
        game.watchers.append(frames.append)
        run_virtual(game)
    recording = coplay.open_recording(game.path)
    assert list(recording.frames(verify=True)) == frames
    assert recording.complete and len(frames) == 60


def test_feedback_after_the_game_is_in_the_last_line():
    with game_of() as game:
        run_virtual(game)
        game.debrief(0, [Message("rating", value=4)])
        game.debrief(0, [Message("comment", "good")])
    recording = coplay.open_recording(game.path)
    assert [sent.message.kind for sent in recording.ending.feedback] == ["rating", "comment"]
    assert recording.complete and len(list(recording.frames(verify=True))) == 60


def test_a_file_cut_anywhere_opens_up_to_its_last_whole_line():
    data = recorded().read_bytes()
    for cut in range(data.index(b"\n") + 1, len(data) - 2, 197):
        Path("cut.jsonl").write_bytes(data[:cut])
        recording = coplay.open_recording("cut.jsonl")
        assert not recording.complete
        assert len(list(recording.frames(verify=True))) == data[: cut + 1].count(b"\n") - 1


def test_a_changed_action_does_not_verify():
    lines = recorded().read_text().splitlines()
    line = json.loads(lines[1])
    lines[1] = json.dumps({**line, "actions": "WW"})
    Path("changed.jsonl").write_text("\n".join(lines))
    with pytest.raises(coplay.Failure, match="tick 0"):
        list(coplay.open_recording("changed.jsonl").frames(verify=True))


def test_a_newer_format_is_refused_by_name():
    Path("newer.jsonl").write_text(recorded().read_text().replace('"format":2', '"format":3'))
    with pytest.raises(coplay.BadInput, match="format 3"):
        coplay.open_recording("newer.jsonl")


def test_a_recording_is_never_overwritten():
    before = recorded().read_bytes()
    with pytest.raises(coplay.BadInput, match="cannot be written"):
        recorded()
    assert Path("game.jsonl").read_bytes() == before


def test_an_interrupt_keeps_the_ticks_so_far():
    def interrupt(frame):
        if frame.tick == 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), game_of() as game:
        game.watchers.append(interrupt)
        run_virtual(game)
    recording = coplay.open_recording(game.path)
    assert recording.ending.status == "quit" and len(list(recording.frames(verify=True))) == 21


async def test_a_paused_wall_clock_plays_no_tick_and_then_goes_on():
    with game_of("wall", tick="2ms") as game:
        clock = WallClock(game)
        clock.paused = True
        running = asyncio.create_task(clock.run())
        await asyncio.sleep(0.05)
        assert game.match.state.tick == 0
        clock.paused = False
        await running
    frames = list(coplay.open_recording(game.path).frames(verify=True))
    assert len(frames) == 60 and all(frame.late_ms >= 0 for frame in frames)


def test_after_kill_9_the_recording_verifies_up_to_the_last_tick_played():
    arguments = (
        "run cramped_room --seat typical --seat fast --clock wall --tick 10ms --ticks 100000 --out games"
    )
    with subprocess.Popen([sys.executable, "-m", "coplay", *arguments.split()]) as process:
        while not any(path.read_bytes().count(b"\n") > 30 for path in Path("games").glob("*.jsonl")):
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    [path] = Path("games").iterdir()
    recording = coplay.open_recording(path)
    assert not recording.complete
    assert len(list(recording.frames(verify=True))) == path.read_bytes().count(b"\n") - 1 >= 30


def test_a_large_teams_beliefs_are_written_once_and_read_back_whole():
    game = prepare("banquet", ["fast", "dual", "typical", "fast"], {"ticks": 60}).game(
        0, "virtual", Path("a.jsonl")
    )
    played = []
    game.watchers.append(played.append)
    play_out(game)
    assert [frame.beliefs for frame in coplay.open_recording("a.jsonl").frames()] == [
        each.beliefs for each in played
    ]
    assert '"seats":[0,3]' in Path("a.jsonl").read_text() or '"seats":[0,1,3]' in Path("a.jsonl").read_text()


def test_a_game_on_the_wall_clock_leaves_garbage_collection_as_it_found_it(tmp_path):
    before = gc.get_threshold()
    coplay.run("cramped_room", ["fast"], ticks=2, tick="10ms", clock="wall", out=tmp_path)
    assert gc.get_threshold() == before
