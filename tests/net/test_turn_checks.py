import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from net_pipe import Table, note

import coplay
from coplay import Action, Belief, Intent, Message, Turn
from coplay.match.view import Thought
from coplay.net.remote import Terms
from coplay.teamwork.messages import KINDS


@pytest.mark.parametrize(
    "keys",
    [
        {"action": "Q"},
        {"now": 5},
        {"game": 2},
        {"messages": [{"kind": "chat", "text": "x" * 501}]},
        {"messages": [{"kind": "chat", "text": "\ud800"}]},
        {"messages": [{"kind": "chat", "seconds": float("nan")}]},
        {"messages": [{"kind": "rating", "value": 10**400}]},
        {"beliefs": [{"chef": 2}]},
        {"beliefs": [{"chef": 0, "confidence": float("nan")}]},
        {"intent": {"station": [9, 9]}},
        {"thoughts": [{"id": 0, "status": "applied", "saw": 0, "asked": 0, "plan": {"roles": 3}}]},
        {"notes": [{"kind": "mine", "deep": json.loads("[" * 300 + "]" * 300)}]},
    ],
)
def test_a_turn_past_a_limit_is_dropped_and_counted(keys):
    with Table() as table:
        table.raw("turn", 100, **{"game": 1, "now": 0, "action": "E", **keys})
        frame = table.tick()
    assert (frame.actions[0], note(frame, "net_dropped")["malformed"]) == (".", 1)


_ticks = st.sampled_from([-(10**9), -1, 0, 1, 2, 3, 10**9])
_maybe = st.none() | _ticks
_tasks = st.sampled_from([None, "", "serve", "make beef_burger", "fetch bread", "no such task", "\x1b[2J\0"])
_stations = st.sampled_from([None, (0, 1), (3, 0)])
# JSON has no NaN, so a guest cannot send one as a turn. The test above sends it as raw text.
_confidences = st.none() | st.floats(allow_nan=False, allow_infinity=False)
_turns = st.builds(
    Turn,
    st.sampled_from(Action),
    st.lists(
        st.builds(
            Message,
            st.sampled_from(sorted(KINDS)),
            _tasks.map(str),
            _tasks,
            st.none() | st.integers(0, 3),
            _maybe,
            _maybe,
            st.sampled_from([0.0, 1e9]),
        ),
        max_size=4,
    ).map(tuple),
    st.none() | st.builds(Intent, _tasks, _stations, _tasks, st.booleans()),
    st.lists(st.builds(Belief, st.integers(0, 1), _tasks, _stations, _confidences, _tasks), max_size=2).map(
        tuple
    ),
    st.booleans(),
    st.lists(
        st.builds(
            Thought,
            st.integers(-1, 1),
            st.sampled_from(["asked", "applied", "dropped", "failed"]),
            _ticks,
            _ticks,
            arrived=_maybe,
            until=_maybe,
            seconds=st.none(),
            tokens_in=_maybe.map(lambda n: n and abs(n)),
            tokens_out=st.none(),
            cost_usd=st.sampled_from([None, 0.0, 1e9]),
            plan=st.sampled_from([None, {}, {"reason": "x"}]),
            request=st.sampled_from([None, {"messages": 7}]),
            tool_calls=st.sampled_from([(), ({"id": None},)]),
        ),
        max_size=3,
    ).map(tuple),
    st.lists(
        st.sampled_from([{"kind": "rules", "tasks": ["serve", "?"]}, {"kind": "rules"}, {"kind": "read"}])
        | st.fixed_dictionaries({"kind": st.just("proposal"), "task": _tasks, "outcome": _tasks}),
        max_size=2,
    ).map(tuple),
)


@settings(max_examples=25, phases=[Phase.generate])
@given(st.lists(_turns, min_size=4, max_size=4))
def test_no_turn_that_makes_no_sense_breaks_the_hosts_agent_the_recording_or_a_measure(turns):
    with Table("burger_ring", ["dual,latency=0"], Terms(allow_control=True), ticks=6) as table:
        for turn in [*turns, Turn(), Turn()]:
            table.play(turn)
            table.tick()
    assert len(list(coplay.open_recording(table.game.path).frames(verify=True))) == 6
    json.dumps(vars(coplay.measure(table.game.path)), allow_nan=False)
