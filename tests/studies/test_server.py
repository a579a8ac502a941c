"""Who may do what, the limits, the line for a kitchen, and resuming."""

import asyncio
import errno
import io
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from study_parts import Visitor, one_game, served, write_study
from sweeping import coplay
from web_parts import until

from coplay import open_recording
from coplay.errors import BadInput
from coplay.studies import matchmaker, running, store
from coplay.studies.game_store import DISK_FULL, MAX_ATTEMPTS
from coplay.studies.server import SECRET_VARIABLE
from coplay.web import wire

ENDLESS = one_game(set={"ticks": 100_000})


def recording(site, game):
    return open_recording(site.running.store.games.recording(game))


async def test_a_participant_reads_and_writes_only_their_own_data():
    async with served() as site:
        one, other = await site.at_game(), await site.join("recruit-2")
        await one.play()
        before = dict(one.page)
        for token in (one.page["participant"], "0" * 64, site.secret, ""):
            stranger = Visitor(site.session)
            stranger.token, stranger.page = token, one.page
            assert await stranger.call("step") == await stranger.submit(fun=1, dull=1) == 401
        answers = {"step": one.page["step"], "answers": {"fun": 1, "dull": 1}}
        assert await other.call("step", answers | {"participant": one.page["participant"]}) == 400
        assert await other.call("step", answers) == 200
        assert other.page["kind"] == "instructions"
        await other.hear(await other.connect(step=1), "moved")
        # The id in a recruitment link is no key to whoever used it.
        late = Visitor(site.session)
        assert await late.call("consent", {"token": late.token, "recruit": "recruit-2"}) == 409
        assert other.page["participant"] not in "".join(late.received + one.received)
        await one.call("step")
        assert one.page == before
        for path in ("study.db", "web/study.db", "web/..%2Fstore.py", "sprites/none.png"):
            assert (await site.session.get(path)).status == 404


async def test_the_researchers_page_needs_the_secret_and_shows_progress_and_health():
    async with served(**ENDLESS) as site:
        visitor, researcher = await site.at_game("=recruit"), Visitor(site.session, site.secret)
        socket = await visitor.connect()
        ping = (await visitor.hear(socket, "playing", lambda message: message["ping"]))["ping"]
        await socket.send_json({"type": "focus", "on": False})
        await socket.send_json({"type": "pong", "ping": ping})
        await until(lambda: site.game_of(visitor).players[0].keyboard.rtt_ms)
        for caller in (visitor, Visitor(site.session, site.secret[:-1])):
            assert await caller.call("overview") == await caller.call("payments.csv") == 401
        await researcher.call("overview")
        (game,) = researcher.page["games"]
        assert (researcher.page["joined"], researcher.page["completed"]) == (1, 0)
        assert (game["condition"], game["phase"], game["focused"]) == ("only", "playing", False)
        assert min(game["rtt_ms"], game["late_p99_ms"]) >= 0
        got = await site.session.get("api/payments.csv", headers={"Authorization": f"Bearer {site.secret}"})
        assert "'=recruit," in await got.text()
        assert visitor.page["participant"] not in await got.text()
    assert b"=recruit" not in Path("data/study.db").read_bytes()
    assert visitor.token.encode() not in Path("data/study.db").read_bytes()


async def test_a_short_secret_is_refused(monkeypatch):
    monkeypatch.setenv(SECRET_VARIABLE, "password")
    with pytest.raises(BadInput, match="16 or more"):
        async with served():
            pass


async def test_requests_past_the_limits_are_refused_and_change_nothing():
    async with served(max_participants=1, at_start=["trust"]) as site:
        visitor, late = await site.join(), Visitor(site.session)
        assert await visitor.call("consent", {"token": visitor.token}) == 200
        assert await late.call("consent", {"token": late.token}) == 409
        assert await late.call("consent", {"token": late.token, "recruit": "x" * 201}) == 400
        assert await visitor.submit(count_on=1, checking=1, again=8) == 400
        assert await visitor.submit(again="x" * wire.MAX_BYTES) == 413
        await visitor.call("step")
        assert visitor.page["step"] == 0


async def test_a_page_that_sends_what_it_may_not_is_cut_off_and_its_game_is_held():
    async with served(**ENDLESS) as site:
        visitor = await site.at_game()
        for messages in (
            [{"type": "chat", "text": "x" * 501}],
            [{"type": "score", "value": 100}],
            [{"type": "up", "code": "Space"}] * 3 * wire.MAX_A_SECOND,
        ):
            socket = await visitor.playing()
            for message in messages:
                await socket.send_json(message)
            await visitor.hear(socket, "refused")
        await (socket := await visitor.playing()).send_str("x" * 2 * wire.MAX_BYTES)
        while not socket.closed:
            await socket.receive()
        await visitor.playing()
        (game,) = await site.games()
    assert not any(frame.messages for frame in recording(site, game).frames())


async def test_a_full_server_asks_people_to_wait_in_order(monkeypatch):
    monkeypatch.setattr(matchmaker, "_MOST_WAITING", 2)
    async with served(**ENDLESS, max_games=1) as site:
        first, second, third, fourth = [await site.at_game() for _ in range(4)]
        await first.playing()
        next_up = await second.connect()
        assert (await second.hear(next_up, "waiting"))["place"] == 1
        behind = await third.connect()
        assert (await third.hear(behind, "waiting"))["place"] == 2
        await fourth.hear(await fourth.connect(), "crowded")
        site.game_of(first).game.finish("finished")
        await second.hear(next_up, "free")
        await third.hear(behind, "waiting", lambda message: message["place"] == 1)
        assert len(await site.games()) == 1
        await next_up.send_json({"type": "go"})
        await second.hear(next_up, "playing")


async def test_a_game_stands_still_without_its_page_and_goes_on_in_the_next():
    async with served(**ENDLESS) as site:
        visitor = await site.at_game()
        first, second = await visitor.playing(), await visitor.playing()
        await visitor.hear(first, "elsewhere")
        await visitor.call("step")
        assert visitor.page["resumes"] == "elsewhere"
        await second.close()
        held = site.game_of(visitor)
        await until(lambda: not held.players[0].page.link)
        tick = held.game.match.state.tick
        await asyncio.sleep(0.1)
        await visitor.call("step")
        assert visitor.page["resumes"] == "held"
        assert held.game.match.state.tick == tick
        await visitor.hear(await visitor.connect(), "playing", lambda now: now["scene"]["tick"] > tick)
        assert len(await site.games()) == 1


async def test_a_game_that_is_left_is_kept_and_marked_and_given_up_after_three_tries():
    async with served(**ENDLESS, rejoin_wait="0") as site:
        visitor = await site.at_game()
        for _ in range(MAX_ATTEMPTS):
            assert visitor.page["kind"] == "game"
            await (await visitor.playing()).close()
            await site.settled()
            await visitor.call("step")
        games = await site.games()
    assert visitor.page["kind"] == "done"
    assert [(game.status, recording(site, game).ending.status) for game in games] == [
        ("interrupted", "incomplete")
    ] * 3


async def test_a_restart_resumes_at_the_same_step_and_the_first_answers_stand():
    async with served() as site:
        visitor = await site.at_game()
        await visitor.play()
        form = visitor.page["step"]
        await visitor.submit(fun=7, dull=1)
    async with served(instructions="Its texts may change.") as site:
        visitor.session = site.session
        await visitor.call("step", {"step": form, "answers": {"fun": 2, "dull": 2}})
        assert (visitor.page["title"], visitor.page["again"]) == ("Game 2 of 2", None)
        assert "first answers were kept" in visitor.page["notice"]
        await visitor.call("step", {"step": form, "answers": {"fun": 7, "dull": 1, "remark": " "}})
        assert "notice" not in visitor.page
        assert site.running.store.answers(visitor.page["participant"]) == {form: {"fun": 7, "dull": 1}}


async def test_a_game_that_a_restart_cuts_off_is_kept_and_played_again_however_often():
    visitor = None
    for _ in range(MAX_ATTEMPTS + 1):
        async with served(**ENDLESS) as site:
            visitor = visitor or await site.at_game()
            visitor.session = site.session
            await visitor.call("step")
            games = await site.games()
            assert visitor.page["again"] == ("server" if games else None)
            await visitor.playing()
    assert [(game.status, game.cause) for game in games] == [("interrupted", "the server stopped")] * 3
    assert all(list(recording(site, game).frames(verify=True)) for game in games)


async def test_the_place_of_somebody_who_left_goes_to_the_next_to_come(monkeypatch):
    async with served(**one_game()) as site:
        await (await site.join()).finish()
        await site.join()
        monkeypatch.setattr(store, "SLOT_KEPT_S", -1)
        await site.join()
        assert [each.slot for each in site.running.store.everyone()[0]] == [0, 1, 1]


async def test_a_folder_takes_one_server_of_one_study():
    async with served():
        with pytest.raises(BadInput, match="is using this folder"):
            async with served():
                pass
    for changes in ({"rounds": 2}, {"set": {"ticks": 30}}, {"at_end": []}):
        with pytest.raises(BadInput, match="a different study"):
            async with served(**changes):
                pass


def test_a_newer_or_a_damaged_database_is_refused_and_left_alone(capsys):
    Path("data").mkdir()
    with closing(sqlite3.connect("data/study.db")) as database:
        database.execute("PRAGMA user_version = 3")
    for held, cause in ((Path("data/study.db").read_bytes(), "schema 3"), (b"junk" * 99, "cannot be opened")):
        Path("data/study.db").write_bytes(held)
        assert coplay("study", write_study(), "--out", "data") == coplay("report", "data") == 2
        assert capsys.readouterr().err.count(cause) == 2
        assert Path("data/study.db").read_bytes() == held


async def test_a_link_with_a_trailing_slash_leads_to_the_same_page():
    async with served() as site:
        got = await site.session.get("researcher/")
        assert (got.status, got.url.path) == (200, "/researcher")


async def test_a_game_that_a_full_disk_ends_is_settled_once_there_is_room_and_counts_as_no_try(monkeypatch):
    monkeypatch.setattr(running, "RETRY_S", 0.05)
    async with served(**ENDLESS) as site:
        visitor, database = await site.at_game(), site.running.store.database
        for _ in range(MAX_ATTEMPTS):
            socket = await visitor.playing()
            await site.running.stored(database.execute, "PRAGMA query_only = ON")
            recorder = site.game_of(visitor).game._recorder
            recorder._file.close()
            recorder._file = FullFile()
            await visitor.hear(socket, "saving")
            await until(lambda: "study.db" in site.running.troubles[-1])
            assert (await site.games())[-1].status == "playing"
            await site.running.stored(database.execute, "PRAGMA query_only = OFF")
            await visitor.hear(socket, "interrupted")
            await site.settled()
        await visitor.call("step")
        assert {(game.status, game.cause) for game in await site.games()} == {("interrupted", DISK_FULL)}
    assert (visitor.page["kind"], visitor.page["again"]) == ("game", "server")


class FullFile(io.RawIOBase):
    def write(self, data):
        raise OSError(errno.ENOSPC, "No space left on device")
