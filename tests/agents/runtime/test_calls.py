from concurrent.futures import Future

import pytest

from coplay.agents.models.reply import Reply
from coplay.agents.runtime.calls import Calls
from coplay.match.delay import parse_delay
from coplay.match.view import View
from coplay.teamwork.settings import Teamwork
from coplay.worlds.load import load_world


def arrival(latency, answered_in, seconds=0.0):
    """The tick and overrun of a thought that is asked in tick 0, on the wall clock with ticks of 100 ms."""
    reply, view = Future(), View(load_world("cramped_room").start(), 0, 0, 0, Teamwork())
    calls = Calls(parse_delay(latency), 100, seed=0, wall=True)
    calls.receive(view)
    calls.make("start", "by hand", lambda: reply)
    calls.begin()
    for now in range(100):
        if now == answered_in:
            reply.set_result(Reply(seconds=seconds))
        for call in calls.receive(view._replace(now=now)):
            return call.thought.arrived, call.thought.overrun


@pytest.mark.parametrize(("answered_in", "expected"), [(0, (5, False)), (5, (5, False)), (9, (9, True))])
def test_an_early_answer_is_held_and_a_late_one_is_an_overrun(answered_in, expected):
    assert arrival("500ms", answered_in) == expected


def test_a_cached_answer_takes_as_long_as_it_did_when_it_was_measured():
    assert arrival("measured", answered_in=0, seconds=1.25) == (13, False)
