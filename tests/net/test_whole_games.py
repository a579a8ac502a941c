"""Whole games between separate processes, on the embedded broker and on a real mosquitto."""

import json
import signal
import socket
from dataclasses import replace
from pathlib import Path

import paho.mqtt.client as mqtt
import psutil
import pytest
from net_parts import PASSWORD, until
from real_parts import ROOT

import coplay as api
from coplay.match.view import Turn
from coplay.net import guest as guests
from coplay.net.connection import Network
from coplay.net.guest import Guest
from coplay.net.invite import Invite, parse_invite


@pytest.fixture(params=["embedded", "mosquitto"])
def broker(request):
    """None for the embedded one."""
    return request.getfixturevalue("guarded") if request.param == "mosquitto" else None


def option(broker):
    return f"--broker {broker.url}" if broker else ""


def verified(host):
    assert host.wait() == 0, host.err
    result = json.loads(host.out.splitlines()[-1])
    return result, list(api.open_recording(result["recording"]).frames(verify=True))


def notes(frames, seat, kind):
    return [note for frame in frames for who, note in frame.notes if who == seat and note["kind"] == kind]


def played():
    return sum(path.read_bytes().count(b"\n") - 1 for path in Path("recordings").glob("*.jsonl"))


def play_on(ticks):
    goal = played() + ticks
    until(lambda: played() >= goal)


def paho(invite, will=None):
    """A client of the invite's own broker with the guest's id, and the payloads that reach it."""
    client, heard = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2, client_id=invite.address("guest")), []
    client.on_message = lambda _, __, message: heard.append(message.payload)
    if invite.broker.tls:
        client.tls_set()
        client.username_pw_set(invite.broker.username, invite.broker.password)
    if will:
        client.will_set(*will)
    client.connect(invite.broker.host, invite.broker.port)
    until(lambda: client.loop(0.05) == 0 and client.is_connected())
    return client, heard


def leave_a_will(invite, topic, payload):
    client, _ = paho(invite, (topic, payload))
    client.socket().shutdown(socket.SHUT_RDWR)
    client.socket().close()


def test_a_joined_architecture_plays_the_game_that_it_plays_in_process(coplay):
    host = coplay("host burger_ring --seat typical --seat remote --ticks 60 --clock virtual --json")
    coplay(f"join {host.invites()[0]} --seat rollout --latency 2s")
    result, frames = verified(host)
    local = api.run("burger_ring", ["typical", "rollout"], seed=result["seed"], ticks=60, latency="2s")
    assert result["state_hash"] == local.state_hash and any(frame.thoughts for frame in frames)


def test_a_joined_agent_plays_the_game_that_it_plays_in_process(coplay, broker):
    options = "--seed 987654321987 --ticks 120 --clock virtual --games 2 --json"
    host = coplay(f"host phone_orders --seat typical --seat remote,act=300ms {options} {option(broker)}")
    guest = coplay(f"join {host.invites()[0]} --seat dual --latency 2s")
    result, frames = verified(host)

    seats = ["typical", "dual,act=300ms"]
    local = api.run("phone_orders", seats, seed=987654321988, ticks=120, latency="2s")
    assert result["state_hash"] == local.state_hash
    assert guest.wait() == 0
    assert guest.out.splitlines()[-1] == f"Score {local.score} after 120 ticks"
    here = list(api.open_recording(local.recording).frames())

    def minds(frames):
        return [
            (f.intents, f.beliefs, f.messages, [t._replace(seconds=0) for _, t in f.thoughts]) for f in frames
        ]

    assert minds(frames) == minds(here)
    assert any(frame.thoughts for frame in frames)
    assert [note["age"] for note in notes(frames, 1, "net")] == [0] * 120
    assert "Warning" not in host.err
    text = Path(result["recording"]).read_text()
    assert parse_invite(host.invites()[0]).secret not in text
    assert "w0rd" not in text


def test_a_game_outlasts_a_wrong_secret_a_will_a_flood_a_killed_client_and_a_restart(
    coplay, broker, monkeypatch
):
    options = "--ticks 240 --tick 50ms --pause-on-drop --json"
    host = coplay(f"host cramped_room --seat remote --seat remote {options} {option(broker)}")
    first, second = map(parse_invite, host.invites(2))
    player = coplay(f"join {first.url()} --seat fast")
    host.says("Seat 1 has joined as fast")

    with Network() as network, monkeypatch.context() as patch:
        patch.setattr(guests, "_FIRST_ANSWER_SECONDS", 0.5)
        with pytest.raises(api.Failure, match="invite is from this run") as refusal:
            Guest(Invite(first.broker), network).open()
        assert PASSWORD not in str(refusal.value)

    # Seat 2 has learnt seat 1's topics, but not its secret.
    order = {"type": "hello", "session": "impostor", "seq": 1, "name": "impostor"}
    for side in ("guest", "host"):
        leave_a_will(second, first.topic(side), second.signed(json.dumps(order).encode()))

    with Network() as network:
        other = Guest(second, network)
        other.open()
        other.next_game()
        other.play(Turn(), until(lambda: other.next_view(1)).view.now)
        play_on(5)

        for body in [b"{", b"x" * 70_000] * 5 + [b"[]"] * 800:
            network.call(other._connection.send, body)
        play_on(20)

        player.kill()
        host.says("Seat 1 has dropped")
        player = coplay(f"join {first.url()} --seat fast")
        host.says("Seat 1 is back")
        play_on(5)

        if broker:
            broker.restart()
        else:
            (embedded,) = psutil.Process(host.process.pid).children()
            embedded.kill()
        restarted = played()
        result, frames = verified(host)

    assert player.wait() == 0, player.err
    assert (result["status"], result["ticks"]) == ("finished", 240)
    assert notes(frames[restarted + 1 :], 0, "net")
    assert {frame.actions[0] for frame in frames[-40:]} != {"."}
    assert [note["up"] for note in notes(frames, 0, "net_link")][:2] == [False, True]
    assert not any("forged" in note for note in notes(frames, 0, "net_dropped"))
    dropped = notes(frames, 1, "net_dropped")
    assert sum(note.get("oversized", 0) for note in dropped) == 5
    assert all(any(fault in note for note in dropped) for fault in ("malformed", "flood"))
    assert "Seat 2: messages dropped:" in host.err


def test_a_guest_that_knows_another_seats_topics_can_neither_read_nor_write_them(coplay, broker):
    host = coplay(
        f"host phone_orders --seat remote --seat remote --ticks 30 --tick 20ms {option(broker)} --json"
    )
    first, second = map(parse_invite, host.invites(2))
    client, heard = paho(second)
    for topic in ("#", "coplay/1/+/+", first.topic("host"), first.topic("guest"), second.topic("host")):
        client.subscribe(topic)
    client.publish(first.topic("guest"), b"not mine to write")
    coplay(f"join {first.url()} --seat fast")
    numbers = iter(range(1, 10_000))

    def answered_to_the_end():
        head = {"session": "neighbour", "seq": next(numbers), "window": 64}
        started = any(b'"type":"view"' in payload for payload in heard)
        keys = {"type": "turn", "game": 1, "now": 0} if started else {"type": "hello"}
        client.publish(second.topic("guest"), second.signed(json.dumps(head | keys).encode()))
        for _ in range(10):
            client.loop(0.03)
        return any(b'"type":"end"' in payload for payload in heard)

    until(answered_to_the_end)
    client.publish(
        second.topic("guest"), second.signed(b'{"type":"leave","session":"neighbour","seq":10000}')
    )
    _, frames = verified(host)
    assert all(second.verified(payload) for payload in heard)
    assert not any("forged" in note for note in notes(frames, 0, "net_dropped"))


def test_on_a_broker_with_no_rules_the_host_warns_and_counts_a_forged_will(coplay, python, unguarded):
    host = coplay(f"host cramped_room --seat remote --ticks 100 --clock virtual --json {option(unguarded)}")
    invite = parse_invite(host.invites()[0])
    stranger = replace(invite, secret="0" * 32)
    hello = b'{"type": "hello", "session": "impostor", "seq": 1, "name": "impostor"}'
    leave_a_will(stranger, invite.topic("guest"), stranger.signed(hello))
    example = python(ROOT / "examples/paho_agent.py", invite.url())
    result, frames = verified(host)

    assert "lets any of its clients read every seat's view" in host.err
    assert sum(note.get("forged", 0) for note in notes(frames, 0, "net_dropped")) == 1
    assert "joined as paho_agent" in host.err
    assert result["score"] >= 20
    assert (example.wait(), example.out) == (0, f"Score {result['score']}\n")


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_keeps_the_recording_tells_the_guest_and_ends_the_broker(coplay):
    host = coplay("host cramped_room --seat remote --seat fast --ticks 100000 --tick 20ms")
    guest = coplay(f"join {host.invites()[0]} --seat typical")
    (embedded,) = psutil.Process(host.process.pid).children()
    play_on(5)
    host.process.send_signal(signal.SIGINT)
    assert host.wait() != 0
    assert "Traceback" not in host.err
    assert guest.wait() == 1
    assert "The host stopped" in guest.err
    assert not embedded.is_running()
    recording = api.open_recording(next(Path("recordings").glob("*.jsonl")))
    assert recording.ending.status == "quit"
    assert len(list(recording.frames(verify=True))) >= 5


def test_a_second_client_with_the_same_invite_takes_the_seat_from_the_first(coplay):
    host = coplay("host cramped_room --seat fast --seat remote,cooks=false --ticks 30 --clock virtual --json")
    invite = parse_invite(host.invites()[0])
    with Network() as network:
        first = Guest(invite, network)
        first.open()
        assert not first.next_game().cooks
        coach = coplay(f"join {invite.url()} --seat coach")
        with pytest.raises(api.Failure, match="Another client has joined"):
            first.next_game()
    result, frames = verified(host)
    assert (coach.wait(), result["ticks"]) == (0, 30)
    assert len(notes(frames, 1, "net")) == 30
