"""The routing rule, the gate and the mailbox, each alone and within a match."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coplay.match.gate import Gate
from coplay.match.mailbox import Mailbox
from coplay.match.match import Match
from coplay.match.seat import SeatSetup
from coplay.match.view import Turn
from coplay.teamwork.messages import CONTROL, DIRECTING, FEEDBACK, KINDS, POOL, TALK, Message
from coplay.teamwork.settings import Teamwork
from coplay.worlds.load import load_world
from coplay.worlds.state import Action

BANQUET = load_world("banquet")
SEATS = [SeatSetup(kind, kind) for kind in ("person", "proxy", "agent", "agent")]
SEATS.append(SeatSetup("dispatcher", "agent", cooks=False))
PEOPLE = {0, 1}

teams = st.builds(
    Teamwork,
    structure=st.sampled_from(["decentralised", "centralised", "hierarchical"]),
    lead=st.integers(1, 5),
    talk=st.sampled_from(["two_way", "to_agents", "from_agents", "off"]),
    channel=st.sampled_from(["conversation", "observation", "pool"]),
    control=st.booleans(),
)


def receivers(teamwork, sender, message, seats=SEATS):
    """The seats whose next view holds the message, with the text that each is shown."""
    match = Match(BANQUET, seats, 0, teamwork)
    match.advance([Turn(message=message) if seat == sender else None for seat in range(len(seats))])
    views = [view for view in match.views if view.seat != sender]
    return {view.seat: each.text for view in views for each in view.messages + view.pool}


@given(teams, st.integers(0, 4), st.none() | st.integers(-1, 6))
def test_a_message_reaches_only_the_seats_that_the_settings_allow(teamwork, sender, to):
    lead = teamwork.lead - 1
    for kind in sorted(KINDS):
        for seat, text in receivers(teamwork, sender, Message(kind, "words", to=to)).items():
            assert to in (None, seat)
            between_peers = teamwork.structure != "decentralised" and lead not in (sender, seat)
            if kind in CONTROL:
                assert seat not in PEOPLE and (teamwork.control or kind == "latency")
                assert sender in PEOPLE or (sender == lead and teamwork.structure != "decentralised")
            elif between_peers:
                assert teamwork.structure == "hierarchical" and kind not in DIRECTING | {"chat"}
            if kind in POOL:
                assert teamwork.channel == "pool"
            if kind in TALK or text:
                crosses = (sender in PEOPLE) != (seat in PEOPLE)
                wrong_way = "from_agents" if sender in PEOPLE else "to_agents"
                assert teamwork.channel == "conversation" and teamwork.talk != "off"
                assert not (crosses and teamwork.talk == wrong_way)


@pytest.mark.parametrize(
    ("structure", "kind", "reached"),
    [
        ("decentralised", "request", {1, 2, 3, 4}),
        ("centralised", "request", {4}),
        ("centralised", "inform", {4}),
        ("hierarchical", "request", {4}),
        ("hierarchical", "inform", {1, 2, 3, 4}),
        ("centralised", "halt", {2, 3, 4}),
        ("decentralised", "takeover", {2}),
    ],
)
def test_whom_a_person_reaches_under_each_structure(structure, kind, reached):
    assert set(receivers(Teamwork(structure=structure), 0, Message(kind))) == reached


@pytest.mark.parametrize("kind", sorted(FEEDBACK))
def test_feedback_passes_without_its_words_where_talk_is_off(kind):
    assert receivers(Teamwork(talk="off"), 0, Message(kind, "psst", to=2)) == {2: ""}


def test_latency_keys_work_with_control_off_and_a_remote_agent_can_be_halted():
    assert receivers(Teamwork(control=False), 0, Message("latency", value=0, to=2))
    seats = [SeatSetup("person", "person"), SeatSetup("remote", "remote")]
    assert not receivers(Teamwork(), 0, Message("halt"), seats)
    assert receivers(Teamwork(people=(1,)), 0, Message("halt"), seats)


def test_a_halted_seat_cannot_act_whatever_it_sends():
    match = Match(BANQUET, SEATS, 0, Teamwork(delivery="inbox"))
    going = [Turn(Action.SOUTH)] * 4
    assert match.advance([Turn(message=Message("halt", to=2)), *going]).actions[2] == Action.SOUTH
    assert "".join(match.advance([None, *going]).actions) == ".S.S"


@given(st.lists(st.tuples(st.sampled_from(["takeover", "handback"]), *[st.integers(0, 3)] * 2), max_size=30))
def test_no_takeover_leaves_a_chef_with_two_seats_or_beyond_handing_back(orders):
    gate = Gate(4, 3, Teamwork())
    for kind, sender, seat in [*orders, *[("handback", a, b) for a in range(4) for b in range(4)]]:
        if sender != seat:
            gate.obey(Message(kind, sender=sender), seat)
        steered = [chef for chef in gate.steers if chef is not None]
        assert len(steered) == len(set(steered))
    assert gate.steers == [0, 1, 2, None]


def test_one_at_a_time_passes_the_turn_round_the_chefs():
    gate = Gate(4, 3, Teamwork(turns="one_at_a_time", turn_ticks=2))
    turns = [list(gate.acting(tick)) for tick in range(7)]
    assert turns == [[0], [0], [1], [1], [2], [2], [0]]


def test_the_pool_holds_open_posts_and_one_claim_for_each_seat():
    box = Mailbox(inbox=True)

    def pool_after(message):
        box.receive(message)
        return [each.id for each in box.pool]

    assert pool_after(Message("post", sender=0, id=1)) == [1]
    assert pool_after(Message("post", to=1, sender=0, id=2)) == [1, 2]
    assert pool_after(Message("post", to=1, sender=0, id=3)) == [1, 3]
    assert pool_after(Message("claim", about=1, sender=2, id=4)) == [3, 4]
    assert pool_after(Message("claim", sender=2, id=5)) == [3, 5]
    assert pool_after(Message("release", sender=2, id=6)) == [3]
