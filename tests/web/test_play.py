"""`play --web` and `replay --web`, as a page speaks to them."""

import asyncio
import json
from contextlib import asynccontextmanager
from itertools import pairwise
from pathlib import Path

import aiohttp
import pytest
from sweeping import coplay
from web_parts import hear

from coplay import open_recording, run
from coplay.games.fork import fork
from coplay.games.menu import GameMenu
from coplay.games.setup import prepare
from coplay.games.stars import keep_stars
from coplay.web.game_server import GameServer
from coplay.web.play import WebPlay, serve_game
from coplay.web.replay import replaying

SHORT, LONG = {"ticks": 15, "tick": "20ms"}, {"ticks": 100_000, "tick": "20ms"}


@asynccontextmanager
async def playing(source):
    """Gives a function that opens a link by its number, the finished games, and the session."""
    games = []
    session = WebPlay(source, 7, None, games.append)
    async with asyncio.timeout(120), session.serving("127.0.0.1", 0), aiohttp.ClientSession() as client:

        async def open_link(number, token=None):
            url, _, own = session.links[number].partition("#")
            socket = await client.ws_connect(f"{url}api/play")
            await socket.send_json({"token": token or own})
            return socket

        rounds = asyncio.create_task(session.run())
        try:
            yield open_link, games, rounds
        finally:
            session.server.stop()
            await rounds


async def click(socket, phase, kind, **more):
    shown = await hear(socket, phase)
    await socket.send_json({"type": kind, **more})
    return shown


async def test_two_friends_and_an_agent_cook_together_rate_and_play_again():
    async with playing(prepare("banquet", ["keyboard", "keyboard", "dual"], SHORT)) as (
        open_link,
        games,
        rounds,
    ):
        host = await open_link(0)
        ready = await click(host, "ready", "go", briefing="never serve")
        friend = await open_link(1, ready["awaited"][0]["token"])
        assert not any(each["token"] for each in (await click(friend, "ready", "go"))["awaited"])
        shown = await hear(friend, "playing")
        assert [(mind["seat"], mind["about"]) for mind in shown["minds"]] == [
            (2, "Built-in planner, not a model")
        ]
        await click(host, "over", "again", rating={"stars": 5})
        await hear(host, "others")
        assert (await click(friend, "over", "again", rating={"stars": 2}))["offers"] == ["again"]
        assert (await click(host, "ready", "go"))["briefing"] == "never serve"
        await click(friend, "ready", "go")
        assert (await click(host, "over", "quit"))["last_score"] == 0
        await click(friend, "over", "again")
        await rounds
    first, second = (open_recording(game.path) for game in games)
    assert [(each.header.seed, each.complete) for each in (first, second)] == [(7, True), (8, True)]
    assert [(sent.message.sender, sent.message.value) for sent in first.ending.feedback] == [(0, 5), (1, 2)]
    assert [each.header.teamwork.briefing for each in (first, second)] == ["never serve", ""]


async def test_the_picker_gives_the_chosen_game_and_a_friend_a_seat_only_when_picked():
    menu = GameMenu((), {"ticks": 3}, {})
    async with playing(menu) as (open_link, games, _):
        host, friend = await open_link(0), await open_link(1)
        await hear(friend, "choosing")
        await click(host, "picker", "go", choice=[99, 0, 0])
        assert (await click(host, "picker", "go", choice=[1, 1, 2]))["fault"]
        await hear(friend, "unseated")
        await click(host, "ready", "go")
        await click(host, "over", "choose")
        assert (await click(host, "picker", "go", choice=[1, 4, 1]))["chosen"] == [1, 1, 2]
        await hear(friend, "ready")
    recording = open_recording(games[0].path)
    assert (recording.world.name, recording.world.tick_ms) == ("cramped_room", 105)
    assert [seat.name for seat in recording.header.seats] == ["keyboard", "fast"]


async def test_a_game_can_be_paused_and_ended_early_and_waits_for_a_page_that_has_gone():
    async with playing(prepare("cramped_room", ["keyboard", "fast"], LONG)) as (open_link, games, rounds):
        await click(socket := await open_link(0), "ready", "go")
        await hear(socket, "playing")
        await socket.close()
        log = []
        await hear(socket := await open_link(0), "playing", log=log)
        assert "board" in next(each for each in map(json.loads, log) if "beat" not in each)
        for wish in ("go", "quit"):
            await hear(socket, "playing")
            await socket.send_json({"type": "down", "code": "Escape"})
            paused = await click(socket, "paused", wish)
        assert (await click(socket, "over", "quit"))["title"] == "Game ended early"
        await rounds
    ending = open_recording(games[0].path).ending
    assert (ending.status, ending.ticks) == ("quit", paused["scene"]["tick"])


async def test_a_page_gets_hints_standing_rules_the_key_that_lifts_them_and_par():
    setup = prepare("cramped_room", ["keyboard", "fast"], {"ticks": 150, "tick": "20ms"})
    async with playing(setup) as (open_link, _, _):
        await click(socket := await open_link(0), "ready", "go")
        await hear(socket, "playing")
        for code in ("ArrowDown", "KeyF", "Digit1"):
            await socket.send_json({"type": "down", "code": code})
            await socket.send_json({"type": "up", "code": code})
        shown = await hear(socket, "playing", lambda now: now["scene"]["standing"])
        assert shown["scene"]["standing"][0][1] == "Rule"
        await socket.send_json({"type": "down", "code": "Backspace"})
        await hear(socket, "playing", lambda now: not now["scene"]["standing"])
        while not shown["scene"]["hints"]:
            await socket.send_json({"type": "down", "code": "Space"})
            await socket.send_json({"type": "up", "code": "Space"})
            shown = await hear(socket, "playing")
        over = await hear(socket, "over", lambda now: "award" in now)
    assert over["award"]["lines"][0].startswith("Par ")
    assert sum(points for _, points in over["tally"]) == over["score"]


async def test_a_toolkit_agent_thinks_cooks_and_has_a_card_in_round_after_round():
    seats = ["keyboard", "rollout,latency=40ms,horizon=5"]
    setup = prepare("cramped_room", seats, {"ticks": 60, "tick": "20ms", "wait_for_thoughts": True})
    async with playing(setup) as (open_link, games, rounds):
        socket = await open_link(0)
        for wish in ("again", "quit"):
            await click(socket, "ready", "go")
            (mind,) = (await click(socket, "over", wish))["minds"]
            assert (mind["about"], mind["latency"], mind["trouble"]) == ("RolloutSearch", "40 ms", "")
            assert mind["plan"]
        await rounds
    for game in games:
        frames = open_recording(game.path).frames(verify=True)
        assert any(event.chef == 1 and event.kind == "loaded" for frame in frames for event in frame.events)
    assert len(games) == 2


async def test_stopping_the_server_ends_the_game_as_quit_and_a_wrong_link_gets_no_seat():
    async with playing(prepare("cramped_room", ["keyboard", "fast"], LONG)) as (open_link, games, _):
        await hear(await open_link(0, "guess"), "unknown")
        await click(socket := await open_link(0), "ready", "go")
        await hear(socket, "playing")
    assert open_recording(games[0].path).ending.status == "quit"


async def test_a_game_with_nobody_at_the_keys_is_watched():
    async with playing(prepare("phone_orders", ["typical", "fast"], {**SHORT, "ticks": 40})) as (
        open_link,
        _,
        _,
    ):
        await click(socket := await open_link(0), "ready", "go")
        over = await hear(socket, "over")
    assert not over["asksRating"]
    assert any(ticket["private"] for ticket in over["scene"]["tickets"])


async def test_a_fork_goes_on_in_the_browser_from_its_tick():
    path = run("cramped_room", ["typical", "fast"], **SHORT).recording
    async with playing(fork(path, 10, ["keyboard"])) as (open_link, games, rounds):
        await click(socket := await open_link(0), "ready", "go")
        assert (await hear(socket, "countdown"))["scene"]["tick"] == 10
        assert (await click(socket, "over", "quit"))["offers"] == ["quit"]
        await rounds
    assert open_recording(games[0].path).complete


async def test_a_replay_gives_every_moment_to_whoever_has_the_link():
    result = run("cramped_room", ["typical", "dual"], ticks=130)
    async with replaying(open_recording(result.recording), 500, "127.0.0.1", 0) as link:
        url, _, secret = link.partition("#")
        async with aiohttp.ClientSession(url, headers={"Authorization": f"Bearer {secret}"}) as client:
            about, late, early, none = [
                await (await client.get(f"api/replay{path}")).json() for path in ("", "/1", "/0", "/2")
            ]
            assert (await client.get("api/replay/0", headers={"Authorization": "no"})).status == 401
    assert (about["first"], none) == (130, [])
    assert [scene["tick"] for scene, _ in early + late] == list(range(131))
    assert late[-1][0]["score"] == result.score


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "--port", 8000], "need --web"),
        (["play", "cramped_room", "--web", "--seat", "remote"], "coplay host"),
        (["play", "cramped_room", "--web", "--seat", "keyboard,keys=lefty"], "lefty"),
        (["replay", "game.jsonl", "--web", "--verify"], "Give one of them"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_served(arguments, cause, capsys):
    assert coplay(*arguments) == 2
    assert cause in capsys.readouterr().err
    assert not list(Path().rglob("*.jsonl"))


def test_the_deadlines_of_games_that_come_and_go_stay_spread_over_the_tick():
    server = GameServer()
    held = [server.offset(100) for _ in range(60)]
    offsets = [each.__enter__() for each in held[:50]]
    for each in held[:10]:
        each.__exit__(None, None, None)
    offsets = sorted(offsets[10:] + [each.__enter__() for each in held[50:]])
    assert min(after - before for before, after in pairwise(offsets)) > 0.1 / 50 / 2


async def test_a_silent_page_holds_the_game_is_named_with_its_link_and_is_recorded():
    async with playing(prepare("cramped_room", ["keyboard", "keyboard"], LONG)) as (open_link, games, _):
        token = (await click(host := await open_link(0), "ready", "go"))["awaited"][0]["token"]
        await click(friend := await open_link(1, token), "ready", "go")
        await friend.send_json({"type": "beat"})
        paused = await hear(host, "paused")
        assert paused["pause"]["away"] == [{"name": "Player 2", "away": True, "token": token}]
        assert paused["scene"]["tick"] <= 2000 / 20
        await hear(await open_link(1), "playing")
    notes = [note for frame in open_recording(games[0].path).frames() for note in frame.notes]
    assert (1, {"kind": "net_link", "up": False}) in notes


@pytest.mark.parametrize(("seat", "walks"), [("keyboard", True), ("keyboard,act=100ms", False)])
async def test_a_page_may_walk_ahead_unless_a_delay_is_set_on_purpose(seat, walks):
    async with playing(prepare("cramped_room", [seat, "idle"], LONG)) as (open_link, _, _):
        await click(socket := await open_link(0), "ready", "go")
        walk = (await hear(socket, "playing"))["walk"]
        assert bool(walk) == walks
        if walks:
            await socket.send_json({"type": "walk", "way": "E", "number": 1})
            shown = await hear(
                socket, "playing", lambda now: now["walk"]["heard"] and not now["walk"]["queued"]
            )
            assert shown["walk"]["pos"] == [walk["pos"][0] + 1, walk["pos"][1]]


async def test_the_ladder_keeps_stars_and_compares_only_rounds_in_one_kitchen():
    keep_stars("guided practice", 3)
    keep_stars("guided practice", 1)
    async with playing(GameMenu((), {"ticks": 2}, {})) as (open_link, _, _):
        picker = await click(host := await open_link(0), "picker", "go")
        assert (picker["chosen"][0], picker["levels"][0]["stars"]) == (1, 3)
        assert "Told diner" in [level["label"] for level in picker["levels"]]
        lasts = []
        for wish in ("again", "next", "quit"):
            await click(host, "ready", "go")
            lasts.append((await click(host, "over", wish))["last_score"])
    assert lasts == [None, 0, None]


async def test_a_game_is_served_from_code_and_handed_back():
    games = []
    with serve_game(prepare("cramped_room", ["keyboard", "fast"], SHORT), played=games.append) as (link,):
        url, _, token = link.partition("#")
        async with aiohttp.ClientSession() as client, client.ws_connect(f"{url}api/play") as socket:
            await socket.send_json({"token": token})
            await click(socket, "ready", "go")
            await hear(socket, "over")
    assert [game.status for game in games] == ["finished"]
