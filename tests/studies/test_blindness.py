"""What a page is sent, and what it is not."""

import asyncio
import json
import re
from pathlib import Path

from study_parts import BOOTH, one_game, served

from coplay import open_recording

TELLING = re.compile(r"dual|fast|snappy|tardy|latency|7531|7\.531|seed|built.?in|planner|booth", re.I)
TEAMS = {"snappy": ["keyboard", "fast"], "tardy": ["keyboard", "dual,latency=7531ms"]}
ORDERS = """
[dishes]
onion_soup = { deadline = 99 }
tomato_soup = { parts = ["tomato_soup"], pays = 987, deadline = 99 }
[orders.open]
dishes = ["onion_soup"]
[orders.phone]
dishes = ["tomato_soup"]
shown_to = [%d]
"""


async def pressing(visitor, code):
    """Plays a game in which the key is pressed. Returns what was shown in its last tick."""
    socket = await visitor.connect()
    await visitor.hear(socket, "playing")
    await socket.send_json({"type": "down", "code": code})
    await visitor.hear(socket, "over")
    return [each for each in map(json.loads, visitor.received) if each.get("phase") == "playing"][-1]


async def test_nothing_that_a_page_is_sent_names_a_condition():
    async with served(teams=TEAMS, about="snappy and tardy", feedback=["briefing", "rating"]) as site:
        visitors = [await site.at_game() for _ in range(2)]
        pages = [visitor.page | {"participant": ""} for visitor in visitors]
        for visitor in visitors:
            await visitor.finish()
            await visitor.call("study")
        first = [each.steps[1].condition for each in site.running.store.everyone()[0]]
    assert first == [0, 1]
    assert pages[0] == pages[1]
    assert [seat["name"] for seat in pages[0]["board"]["seats"]] == ["You", "Green chef"]
    sent = re.sub(r'"(participant|url|id|code)": "[^"]*"', "", "".join(visitors[0].received))
    assert '"phase":"playing"' in sent
    assert not TELLING.findall(sent)


async def test_the_mind_panel_and_the_latency_keys_are_off_unless_the_study_turns_them_on():
    for on in (False, True):
        aids = {"mind_panel": True, "latency_keys": True} if on else {}
        async with served(str(on), **one_game(TEAMS["tardy"], set={"ticks": 40}, **aids)) as site:
            visitor = await site.at_game()
            keys = set(visitor.page["board"]["keys"].values())
            last = await pressing(visitor, "Equal")
        (path,) = Path(str(on)).glob("participants/*/*.jsonl")
        kinds = [sent.message.kind for frame in open_recording(path).frames() for sent in frame.messages]
        assert ("mind" in keys, "slower" in keys, "latency" in kinds, bool(last["minds"])) == (on,) * 4
        assert not TELLING.findall(json.dumps(last["minds"]))


async def test_a_toolkit_agent_plays_two_games_at_once_and_is_never_named():
    seats = ["keyboard", "rollout,latency=40ms,horizon=5"]
    async with served(**one_game(seats, mind_panel=True, set={"wait_for_thoughts": True})) as site:
        visitors = [await site.at_game() for _ in range(2)]
        await asyncio.gather(*(visitor.finish() for visitor in visitors))
        assert [(game.status, game.score > 0) for game in await site.games()] == [("finished", True)] * 2
    assert not re.findall("rollout|search", "".join(visitors[0].received), re.I)
    for path in Path("data").glob("participants/*/*.jsonl"):
        thoughts = [each for frame in open_recording(path).frames(verify=True) for _, each in frame.thoughts]
        assert {each.status for each in thoughts} == {"asked", "applied"}


async def test_without_hotkeys_a_participant_can_only_cook_and_chat():
    async with served(**one_game(TEAMS["tardy"], set={"ticks": 40}, hotkeys=False)) as site:
        visitor = await site.at_game()
        board = visitor.page["board"]
        assert not (await pressing(visitor, "KeyH"))["scene"]["chat"]
    assert set(board["keys"].values()) == {"north", "south", "west", "east", "interact", "chat", "read"}


async def test_an_order_that_is_private_to_the_partner_is_not_sent():
    for seat in (1, 2):
        Path("phone.toml").write_text(BOOTH.replace("XOXXOX", "XOXTOX") + ORDERS % seat, "utf-8")
        async with served(str(seat), **one_game(worlds=["phone.toml"])) as site:
            await (visitor := await site.at_game()).play()
        assert bool(re.search(r'"pays": ?987', "".join(visitor.received))) == (seat == 1)
