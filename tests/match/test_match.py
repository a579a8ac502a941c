from random import Random

import pytest

from coplay import Action, BadInput, Message, Turn, load_world
from coplay.match.delay import parse_delay
from coplay.match.match import Match
from coplay.match.seat import SeatSetup

N, S, E, W, STAY, USE = Action


def match_of(world="cramped_room", seed=0, **delays):
    first = SeatSetup("first", "person", **{key: parse_delay(text) for key, text in delays.items()})
    return Match(load_world(world), [first, SeatSetup("second", "agent")], seed)


def play(match, turns):
    """Give the first seat these turns. Returns the views before each tick, and the frames."""
    views, frames = [], []
    for turn in turns:
        views.append(match.views)
        frames.append(match.advance([Turn(turn) if isinstance(turn, Action) else turn, None]))
    return views, frames


def test_a_missing_turn_is_stay():
    _, [frame] = play(match_of(), [None])
    assert frame.actions == (STAY, STAY)


def test_an_action_is_played_after_its_delay():
    views, frames = play(match_of(act="300ms"), [E, N, None, None, None])
    assert [frame.actions[0] for frame in frames] == [STAY, STAY, E, N, STAY]
    assert [each[0].pending for each in views] == [(), (E,), (E, N), (N,), ()]


def test_a_late_view_shows_the_old_state_and_the_actions_that_it_lacks():
    views, frames = play(match_of(see="200ms"), [E, N, USE, W])
    late, prompt = views[3]
    assert (late.now, late.tick, prompt.tick) == (3, 1, 3)
    assert late.state == frames[0].state
    assert late.pending == (N, USE)


def test_jitter_in_views_loses_no_event_and_never_goes_back():
    views, frames = play(match_of(see="uniform:0:1s"), [N, W, USE, N, USE, USE, USE] + [STAY] * 10)
    ticks = [each[0].tick for each in views]
    assert ticks == sorted(ticks)
    events = [event for frame in frames for event in frame.events]
    assert len(events) == 4
    assert [event for each in views for event in each[0].events] == events


def jittered():
    """What a seat sends over a jittery link, what is played, and what is pending in each tick."""
    setup = SeatSetup("x", "script", act=parse_delay("uniform:0:600ms"))
    match = Match(load_world("cramped_room"), [setup], 3)
    sent = [*Random(0).choices([N, E, W, USE, STAY], k=200), *[STAY] * 10]
    played, pending = [], []
    for action in sent:
        played.append(match.advance([Turn(action)]).actions[0])
        pending.append(match.views[0].pending)
    return sent, played, pending


def moves(actions):
    return [action for action in actions if action != STAY]


def test_actions_that_arrive_together_wait_their_turn_and_never_beyond_the_longest_delay():
    sent, played, pending = jittered()
    assert moves(played) == moves(sent)
    for now, waiting in enumerate(pending, 1):
        assert moves([*played[:now], *waiting]) == moves(sent[:now])
        assert len(moves(played[: now + 4])) >= len(moves(sent[:now]))


@pytest.mark.parametrize(("say", "seen"), [("0", 1), ("150ms", 1), ("400ms", 3)])
def test_a_message_is_first_seen_at_least_one_tick_later(say, seen):
    views, _ = play(match_of(say=say), [Turn(message="hello"), None, None, None])
    assert [now for now, each in enumerate(views) if each[1].messages] == [seen]


def test_a_seat_cannot_speak_for_another():
    views, _ = play(match_of(), [Turn(message=Message("chat", "it is I", sender=1, tick=9)), None])
    [message] = views[1][1].messages
    assert (message.sender, message.tick) == (0, 0)


def test_a_view_holds_no_seed_and_steps_to_no_future_order():
    match = match_of("burger_ring", seed=123456789)
    view = match.views[0]
    assert "123456789" not in repr(view)
    state = view.state
    for _ in range(80):
        state, _ = match.world.step(state, (STAY, STAY))
    assert state.orders == view.state.orders


def test_delays_do_not_change_which_orders_come():
    def orders(match):
        _, frames = play(match, [STAY] * 500)
        return [event.order for frame in frames for event in frame.events if event.kind == "ordered"]

    plain = orders(match_of("burger_ring", seed=5))
    assert plain == orders(match_of("burger_ring", seed=5, see="uniform:0:1s"))
    assert plain != orders(match_of("burger_ring", seed=6))


def test_fewer_seats_than_start_cells_is_a_game_with_fewer_chefs():
    match = Match(load_world("cramped_room"), [SeatSetup("alone", "person")], 0)
    assert [chef.pos for chef in match.state.chefs] == [(1, 2)]


def test_more_seats_than_start_cells_are_refused():
    with pytest.raises(BadInput, match="1 to 2 seats"):
        Match(load_world("cramped_room"), [SeatSetup("one", "person")] * 3, 0)
