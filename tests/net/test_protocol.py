import json
from pathlib import Path

import pytest
from net_pipe import Pipe, Table, Talker, note

import coplay
from coplay import Action, Intent, Message, Turn
from coplay.games.setup import prepare
from coplay.match.view import Thought
from coplay.net import guest_link as lines
from coplay.net import wire
from coplay.net.invite import Invite
from coplay.net.remote import RemoteSeat, Terms, Watcher
from coplay.worlds.state import Item, Items


@pytest.mark.parametrize("name", ["burger_ring", "phone_orders", "soup_quick"])
def test_a_view_crosses_the_wire_unchanged_and_without_the_worlds_seed(name):
    pipe, seed = Pipe(), 918273645546372819
    setup = prepare(name, ["typical", "fast"], {"ticks": 150, "channel": "pool"})
    game = setup.game(seed, "virtual", Path("game.jsonl"))
    remote, proxy = RemoteSeat(pipe.line, 1, Terms(), print), game.seats[0]
    remote.match = game.match
    remote.start(setup.world, 0, 5)
    pipe.run()
    assert pipe.guest.next_game().seed == 5

    def see(view):
        remote.see(view)
        pipe.run()
        assert pipe.guest.next_view(0).view == view
        type(proxy).see(proxy, view)

    proxy.see = see
    with game:
        game.show()
        while not game.over:
            game.tick()
    assert len(pipe.down) > 150
    assert not any(str(seed).encode() in payload for payload in pipe.down)


def test_the_fullest_view_of_the_largest_kitchen_comes_in_parts_under_the_limit():
    rows = ["#BLMPCFSX".ljust(64, "#"), "#12" + "." * 60 + "#", *["#" * 64] * 62]
    world = coplay.load_world("burger_ring").changed(grid=rows)
    plate = Item(0, "plate").adding(Item(1, "bread")).adding(Item(2, 'é"\\'))
    with Table(world, [Talker()]) as table:
        table.view()
        match = table.game.match
        match.state = match.state._replace(items=Items(dict.fromkeys(world.stations, plate)))
        table.tick()
        assert table.view().state.items == match.state.items
    assert sum(map(len, table.down)) > 8 * wire.MAX_BYTES
    assert max(map(len, table.down)) <= wire.MAX_BYTES


def test_long_thoughts_are_split_up_and_trimmed_to_reach_the_recording():
    whole = Thought(0, "failed", 0, 0, prompt="p" * 30_000, answer="a" * 30_000)
    vast = Thought(1, "failed", 0, 0, prompt="begin" + "é" * 70_000 + "end", answer="a" * 65_536)
    with Table() as table:
        table.play(Turn(Action.EAST, "hello", thoughts=(whole, vast)))
        frame = table.tick()
    (_, first), (_, second) = frame.thoughts
    assert (frame.actions[0], len(frame.messages), first) == ("E", 1, whole)
    assert second.prompt.startswith("begin") and second.prompt.endswith("end")
    assert "characters cut for the network" in second.prompt
    assert max(map(len, table.up)) <= wire.MAX_BYTES


def test_a_late_action_is_played_once_with_its_age_and_is_pending_until_then():
    with Table() as table:
        table.view()
        table.tick()
        table.tick()
        table.guest.play(Turn(Action.EAST), 0)
        assert table.view().pending == ("E",)
        late = table.tick()
        assert table.view().pending == ()
        assert (late.actions[0], note(late, "net")["age"]) == ("E", 2)
        assert table.tick().actions[0] == "."


def test_actions_that_come_in_a_burst_wait_their_turn_and_stays_are_dropped():
    with Table() as table:
        for _ in range(4):
            table.tick()
        for now, action in enumerate("E.NI"):
            table.guest.play(Turn(Action(action)), now)
        first = table.tick().actions[0]
        assert "".join(table.view().pending) == ".NI"
        assert first + "".join(table.tick().actions[0] for _ in range(3)) == "ENI."


def test_duplicates_and_reordering_do_no_harm():
    with Table() as table:
        table.tick()
        table.raw("turn", 101, game=1, now=1, action="E")
        table.raw("turn", 100, game=1, now=0, action="N", messages=[{"kind": "chat", "text": "early"}])
        frame = table.tick()
        assert (frame.actions[0], frame.messages[0].message.text) == ("N", "early")
        assert table.tick().actions[0] == "E"
        table.raw("turn", 101, game=1, now=1, action="E")
        table.raw("turn", 102, game=1, now=1, action="E")
        frame = table.tick()
        assert (frame.actions[0], note(frame, "net_dropped")["duplicate"]) == (".", 1)


def test_a_replay_of_an_earlier_client_cannot_take_the_seat_back():
    with Table() as table:
        table.play(Turn(Action.EAST))
        table.tick()
        earlier, captured = table.guest, list(table.up)
        table.join()
        assert table.guest.next_game().seat == 0
        assert table.view().now == 1
        for payload in captured:
            table.line._receive(payload)
        frame = table.tick()
        assert (frame.actions[0], note(frame, "net_dropped")["duplicate"]) == (".", len(captured))
        table.play(Turn(Action.NORTH))
        assert table.tick().actions[0] == "N"

        table.guest = earlier
        table.hello()
        with pytest.raises(coplay.Failure, match="Another client has joined"):
            while earlier.next_game():
                pass


def test_a_guest_believes_no_forged_or_replayed_view():
    with Table() as table:
        table.tick()
        table.view()
        body = table.down[-1][64:].replace(b'"seq":', b'"seq":9')
        for payload in (*table.down, Invite(table.invite.broker).signed(body), body, b""):
            table.guest._receive(payload)
        assert table.guest.next_view(0) is None
        table.tick()
        assert table.view().now == 2


def test_a_client_that_answers_slowly_gets_the_newest_view_and_no_backlog():
    with Table(others=[Talker()]) as table:
        table.cut = {"down"}
        table.raw("turn", 49, game=1, now=0)
        table.raw("hello", 50, ack=table.guest._ack)
        table.down.clear()
        for _ in range(20):
            table.tick()
        (first,) = [json.loads(payload[64:]) for payload in table.down]
        table.raw("ack", 51, ack=first["seq"])
        _, second = [json.loads(payload[64:]) for payload in table.down]
    assert (first["now"], second["now"], len(second["messages"])) == (1, 20, 19)


def test_nothing_that_is_said_or_thought_is_lost_in_an_outage():
    with Table(others=[Talker()]) as table:
        table.view()
        table.cut = {"up", "down"}
        table.play(Turn(message="lost?", thoughts=(Thought(0, "asked", 0, 0),)))
        table.tick()
        table.tick()
        table.cut = set()
        table.tick()
        assert [message.text for message in table.view().messages] == ["tick 0", "tick 1", "tick 2"]
        frame = table.tick()
        assert (frame.messages[0].message.text, len(frame.thoughts)) == ("lost?", 1)


@pytest.mark.parametrize("pause", [False, True])
def test_a_dropped_seat_stands_or_holds_the_game(pause, monkeypatch):
    monkeypatch.setattr(lines, "SILENT_SECONDS", 1000)
    with Table(terms=Terms(pause_on_drop=pause)) as table:
        assert not table.seat.ready()
        table.play(Turn(Action.EAST, intent="serve"))
        table.tick()
        assert table.seat.ready()
        table.guest.close()
        table.run()
        assert table.seat.ready() != pause
        frame = table.tick()
        assert (frame.actions[0], frame.intents[0], note(frame, "net_link")["up"]) == (
            ".",
            Intent("serve"),
            False,
        )
        table.join()
        assert table.seat.ready()


@pytest.mark.parametrize("allowed", [False, True])
def test_a_remote_seat_controls_an_agent_only_if_the_host_allows_it(allowed):
    with Table(terms=Terms(allow_control=allowed)) as table:
        table.play(Turn(message=Message("takeover", to=1)))
        frame = table.tick()
        assert table.view().chef == (1 if allowed else 0)
        assert note(frame, "net_dropped").get("refused", 0) == (not allowed)


def test_a_guest_cannot_speak_for_another_seat_or_write_the_hosts_notes():
    with Table() as table:
        forged = {"kind": "net", "rtt_ms": 1e6, "seat": 1}
        table.play(
            Turn(message=Message("chat", "hi", sender=1), notes=(forged, {"kind": "rules", "tasks": []}))
        )
        frame = table.tick()
    assert frame.messages[0].message.sender == 0
    assert [each["kind"] for seat, each in frame.notes if seat == 0] == ["guest", "rules", "net"]
    assert note(frame, "net")["rtt_ms"] < 1e6


def test_forged_messages_do_not_use_up_a_seats_budget():
    with Table() as table:
        for _ in range(1000):
            table.line._receive(b"0" * 64 + b"{}")
        table.play(Turn(Action.EAST))
        frame = table.tick()
    assert (frame.actions[0], note(frame, "net_dropped")["forged"]) == ("E", 1000)


def test_a_watcher_gets_no_private_order_message_or_briefing():
    pipe, ticks = Pipe(), 300
    setup = prepare("phone_orders", [Talker(), "fast"], {"ticks": ticks, "briefing": "between us"})
    game, private = setup.game(1, "virtual", Path("game.jsonl")), 0
    game.watchers.append(Watcher([pipe.line], game.match, 1, "virtual"))
    with game:
        game.show()
        while not game.over:
            private += any(order.shown_to for order in game.tick().state.orders)
            pipe.run()
    sent = b"".join(pipe.down)
    assert private and b'"type":"end"' in sent
    assert b"between us" not in sent and b"tick 1" not in sent
    assert b'"shown_to":[' not in b"".join(pipe.down[2:])


def test_a_view_whose_turn_was_lost_is_sent_again_but_shown_to_a_player_once():
    with Table() as table:
        table.view()
        table.down.clear()
        table.hello()
        assert [json.loads(payload[64:])["type"] for payload in table.down] == ["welcome", "view"]
        assert table.guest.next_view(0) is None
