import sys
import threading
import time
from pathlib import Path

import pytest

import coplay
from coplay import Action, Belief, Message, Turn
from coplay.games.setup import prepare


class Player:
    def __init__(self, act):
        self.act = act


def recording():
    (path,) = Path("recordings").glob("*.jsonl")
    return coplay.open_recording(path)


def test_a_plug_in_that_is_stuck_holds_up_no_tick_but_the_last():
    released, before = threading.Event(), sys.getswitchinterval()
    stuck = Player(lambda view: released.wait(60) and Action.EAST)
    with prepare("cramped_room", [stuck], {"ticks": 10}).game(0, "wall", Path("recordings/a.jsonl")) as game:
        game.show()
        for _ in range(9):
            assert game.seats[0].ready()
            game.tick()
        assert not game.seats[0].ready()
        released.set()
    assert {frame.actions for frame in recording().frames(verify=True)} == {(".",)}
    assert sys.getswitchinterval() == pytest.approx(before)


def test_a_slow_plug_in_acts_late_and_then_sees_its_own_step_and_all_the_news():
    released, views = threading.Event(), []

    def slow(view):
        views.append(view)
        released.wait(60)
        return Action.EAST if len(views) == 1 else Action.STAY

    def wait_for(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.001)

    setup = prepare("cramped_room", [Player(slow), "fast"])
    with setup.game(0, "wall", Path("game.jsonl")) as game:
        game.show()
        wait_for(lambda: views)
        frames = [game.tick() for _ in range(5)]
        released.set()
        wait_for(lambda: game.seats[0]._turn)
        frames.append(game.tick())
        wait_for(lambda: len(views) == 2)
    assert [frame.actions[0] for frame in frames] == list(".....E")
    assert views[1].state == frames[-1].state
    assert views[1].events == tuple(event for frame in frames for event in frame.events) != ()


@pytest.mark.parametrize("clock", ["virtual", "wall"])
@pytest.mark.parametrize("fault", [ZeroDivisionError, SystemExit])
def test_a_plug_in_that_raises_is_named_and_the_recording_is_kept(clock, fault):
    def act(view):
        if view.now >= 3:
            raise fault("oops")
        return Action.NORTH

    with pytest.raises(
        coplay.Failure, match=rf":Player raised {fault.__name__} in tick \d+: oops .*test_plugin"
    ):
        coplay.run("cramped_room", [Player(act)], ticks=10_000, tick="5ms", clock=clock)
    assert recording().ending.status == "failed"
    assert len(list(recording().frames(verify=True))) >= 3


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (None, "neither a coplay.Action nor"),
        (3, "neither a coplay.Action nor"),
        ("north", "Use one of N S E W . I"),
        (Turn("up"), "action is not sound"),
        (Turn(message="x" * 501), "limit of 500"),
        (Turn(message=Message("chat", to=-1)), "no seat -1"),
        (Turn(belief=Belief(1)), "the chefs are 0 to 0"),
        (Turn(belief=Belief(0, confidence=2)), "from 0 to 1"),
        (Turn(notes=({"kind": "mine", "what": object()},)), "cannot be written as JSON"),
        (Turn(notes=({},)), "no kind"),
    ],
)
def test_a_bad_turn_is_refused_with_its_cause(given, cause):
    with pytest.raises(coplay.Failure, match=f"gave a bad turn in tick 0: .*{cause}"):
        coplay.run("cramped_room", [Player(lambda view: given)])


def test_a_turn_may_be_written_loosely():
    turn = Turn("E", "hello", "serve", [Belief(0, station=[2, 0])], thoughts=None)
    coplay.run("cramped_room", [Player(lambda view: turn)], ticks=1)
    (frame,) = recording().frames(verify=True)
    assert (frame.actions, frame.intents[0].task, frame.beliefs[0][0].station) == (("E",), "serve", (2, 0))
