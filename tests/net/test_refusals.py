"""What `host` and `join` say when they cannot start. No message may quote a password or a secret."""

import asyncio
import socket
import ssl

import aiomqtt
import pytest
from net_parts import Mosquitto
from real_parts import ROOT, free_port

from coplay.cli.app import main
from coplay.net.connection import mqtt_client
from coplay.net.invite import Broker, Invite, parse_broker, parse_invite

SECRET = "ab" * 16
HOST = "host cramped_room --seat remote"


@pytest.fixture
def refusal(capsys):
    def run(line):
        with pytest.raises(SystemExit) as ending:
            main(line.split())
        said = capsys.readouterr().err
        assert "hunter2" not in said and "w0rd" not in said and SECRET[:16] not in said
        return ending.value.code, said

    return run


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("host cramped_room", "Name the seats"),
        ("host cramped_room --seat fast", "nobody to invite"),
        (f"{HOST},cooks=maybe", "true or false"),
        (f"{HOST},latency=1s", "unknown key 'latency'"),
        (f"{HOST} --clock sundial", "wall or virtual"),
        (f"{HOST} --broker mqtt://127.0.0.1 --port 1", "for the embedded broker"),
        (f"{HOST} --broker http://cook:hunter2@127.0.0.1", "not a broker's address"),
        (f"{HOST} --broker mqtt://cook:hunter2/x@127.0.0.1", "Percent-encode"),
        (f"join mqtt://cook:hunter2@127.0.0.1/{SECRET[:-1]} --seat fast", "not a whole invite"),
        (f"join mqtt://127.0.0.1:1/{SECRET} --seat fast,see=1s", "--seat remote,see=1s"),
        (f"join mqtt://127.0.0.1:1/{SECRET} --seat remote", "who plays here"),
    ],
)
def test_bad_input_is_refused_with_its_cause(refusal, line, cause):
    code, said = refusal(line)
    assert code == 2
    assert cause in said


def test_a_broker_that_is_not_there_is_named(refusal):
    address = f"127.0.0.1:{free_port()}"
    code, said = refusal(f"join mqtt://cook:hunter2@{address}/{SECRET} --seat fast")
    assert code == 1
    assert f"{address} cannot be used" in said


def test_a_port_in_use_is_named(refusal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, said = refusal(f"{HOST} --port {taken.getsockname()[1]}")
    assert code == 1
    assert "Choose another --port" in said


def test_a_wrong_password_and_an_unknown_certificate_are_told_apart(refusal, guarded, monkeypatch):
    code, said = refusal(f"{HOST} --broker mqtts://cook:hunter2@127.0.0.1:{guarded.port}")
    assert code == 1
    assert "refused the connection" in said
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "set SSL_CERT_FILE" in refusal(f"{HOST} --broker {guarded.url}")[1]


def test_a_password_from_the_environment_stays_out_of_the_invite(monkeypatch):
    monkeypatch.setenv("COPLAY_BROKER_PASSWORD", "hunter2")
    invite = Invite(Broker("::1", 8883, True, "a@b"), SECRET)
    assert invite.url() == f"mqtts://a%40b@[::1]:8883/{SECRET}"
    assert parse_invite(invite.url()) == invite
    assert invite.broker.login_password() == "hunter2"


@pytest.mark.parametrize("name", ["mosquitto.conf", "mosquitto.acl"])
def test_the_docs_give_the_mosquitto_settings_that_are_tested(name):
    assert (ROOT / "examples" / name).read_text() in (ROOT / "docs/network.md").read_text(encoding="utf-8")


def test_a_private_authority_is_trusted_under_the_strict_default_of_later_pythons(tmp_path, monkeypatch):
    def strict(usual=ssl.create_default_context):
        context = usual()
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    async def connect():
        async with mqtt_client(parse_broker(broker.url), "test"):
            pass

    broker = Mosquitto(tmp_path / "broker", guarded=True)
    monkeypatch.setenv("SSL_CERT_FILE", broker.sign_by_an_authority())
    monkeypatch.setattr(ssl, "create_default_context", strict)
    with broker:
        asyncio.run(connect())
        monkeypatch.delenv("SSL_CERT_FILE")
        with pytest.raises(aiomqtt.MqttError, match="CERTIFICATE_VERIFY_FAILED"):
            asyncio.run(connect())
