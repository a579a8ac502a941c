"""Studies in which people play together: the lobby, dropping out, blindness, statistics and erasure."""

import asyncio
import json
from collections import Counter
from pathlib import Path

import pytest
from study_parts import in_pairs, one_game, served, write_study
from sweeping import coplay, rows_of
from web_parts import until

from coplay import open_recording
from coplay.errors import Failure
from coplay.studies import publish
from coplay.studies.erasure import erase
from coplay.studies.study import load_study

TOGETHER = one_game(["keyboard", "keyboard"], stand_in="fast")
LONG = {"ticks": 100_000}


@pytest.fixture(autouse=True)
def no_page(monkeypatch):
    monkeypatch.setattr(publish, "write_report", lambda *_: None)


async def all_of(work):
    return await asyncio.gather(*work)


def report(*columns):
    results = publish.publish(Path("data")).results
    return results, [tuple(row[column] for column in columns) for row in rows_of("data")]


async def test_two_people_move_their_own_chefs_and_talk_in_one_recorded_game():
    async with served(**TOGETHER, set=LONG) as site:
        one, other = await site.pair()
        first, second = await all_of(each.playing() for each in (one, other))
        await first.send_json({"type": "down", "code": "ArrowLeft"})
        await second.send_json({"type": "down", "code": "ArrowRight"})
        await second.send_json({"type": "chat", "text": "plates are mine"})
        shown = await one.hear(first, "playing", lambda now: now["scene"]["chat"])
        assert shown["scene"]["chat"] == [[1, "Green chef", "plates are mine"]]
        await other.hear(second, "playing", lambda now: now["scene"]["tick"] > shown["scene"]["tick"] + 2)
    (path,) = Path("data").glob("*/*/*.jsonl")
    actions = [frame.actions for frame in open_recording(path).frames(verify=True)]
    assert [set(each) - {"."} for each in zip(*actions, strict=True)] == [{"W"}, {"E"}]
    assert path.parts[1] == "groups"


async def test_the_lobby_shows_the_wait_and_then_releases_with_a_code_of_its_own():
    codes = {"completion_code": "DONE", "not_matched_code": "ALONE"}
    async with served(**TOGETHER, lobby_wait="1s", **codes) as site:
        visitor = await site.at_game("recruit-1")
        socket = await visitor.connect()
        shown = await visitor.hear(socket, "lobby")
        assert (shown["waited_s"], shown["limit_s"], shown["then"]) == (0, 1, "release")
        await visitor.hear(socket, "moved")
        await visitor.call("step")
        (paid,) = await site.running.stored(site.running.store.recruits.payments, site.running.study)
    assert (visitor.page["outcome"], visitor.page["code"]) == ("not_matched", "ALONE")
    assert (paid["outcome"], paid["code"], paid["completed"]) == ("not_matched", "ALONE", 0)


async def test_nobody_is_matched_with_a_page_that_has_closed():
    async with served(**TOGETHER) as site:
        gone = await site.at_game()
        async with await gone.connect() as socket:
            await gone.hear(socket, "lobby")
        await until(lambda: not site.running.visits[gone.id].page.link)
        await site.pair()
        assert [bool(each.group) for each in await site.people()] == [False, True, True]


async def test_somebody_who_is_not_matched_can_be_given_an_agent_and_is_in_no_mean():
    async with served(**in_pairs(lobby_wait="0", unmatched="agent")) as site:
        await (visitor := await site.at_game()).finish()
    results, rows = report("team", "status", "played_with")
    assert rows == [("person", "finished", "stand_in"), ("agent", "finished", "agent")]
    assert not results.played
    assert all("computer program" in line for line in visitor.page["debrief"])


async def test_a_game_pauses_for_all_while_one_is_away_and_goes_on_when_they_are_back():
    async with served(**TOGETHER, set=LONG) as site:
        one, other = await site.pair()
        first, second = await all_of(each.playing() for each in (one, other))
        await second.send_json({"type": "chat", "text": "back soon"})
        await other.hear(second, "playing", lambda now: now["said"])
        await second.close()
        paused = await one.hear(first, "paused")
        assert 0 < paused["pause"]["left_s"] <= 60
        await asyncio.sleep(0.1)
        assert site.game_of(one).game.match.state.tick == paused["scene"]["tick"]
        await other.playing(rejoins=True)
        await one.hear(first, "playing")
    assert {"log": [[1, "You", "back soon"]], "said": 1} in map(json.loads, other.received)


async def test_an_agent_takes_over_from_somebody_who_drops_out_and_the_data_says_when():
    changes = in_pairs(dropout="agent", rejoin_wait="0", rounds=2, set={"ticks": 60})
    async with served(**changes) as site:
        one, other = await site.pair()
        first, second = await all_of(each.playing() for each in (one, other))
        await second.close()
        await one.hear(first, "over")
        await one.call("step")
        await one.finish()
    results, rows = report("participant", "team", "status", "played_with")
    assert [row for row in rows if row[0] == one.id][:2] == [
        (one.id, "person", "finished", "person_then_stand_in"),
        (one.id, "person", "finished", "stand_in"),
    ]
    assert (other.id, "person", "left", "person") in rows
    row = next(row for row in rows_of("data") if row["stand_in_tick"])
    frames = list(open_recording(Path("data", row["recording"])).frames(verify=True))
    tick = int(row["stand_in_tick"])
    assert (1, {"kind": "stand_in", "name": "fast"}) in frames[tick].notes
    assert not any(frame.intents[1] for frame in frames[:tick])
    assert all(frame.intents[1] for frame in frames[tick:])
    assert [(group.games, group.estimate("mood").n) for group in results.groups] == [(0, 0), (2, 1)]
    assert one.page["outcome"] == "finished"


async def test_a_study_may_end_the_shared_games_instead_and_both_can_still_finish():
    async with served(**in_pairs(rejoin_wait="0", rounds=2, set={"ticks": 60})) as site:
        one, other = await site.pair()
        first, second = await all_of(each.playing() for each in (one, other))
        await second.close()
        await one.hear(first, "abandoned")
        await one.call("step")
        await one.hear(await one.connect(), "skipped")
        await all_of(each.call("step") for each in (one, other))
        assert "could not wait for you" in other.page["notice"] and other.page["title"] == "Game 3 of 4"
        for each in (one, other):
            await each.finish()
    _, rows = report("participant", "status", "score")
    assert [row[1:] for row in rows if row[0] == one.id][:2] == [("abandoned", ""), ("skipped", "")]
    assert Counter(row[1] for row in rows) == {"abandoned": 1, "left": 1, "skipped": 1, "finished": 4}


async def test_nobody_waits_for_ever_for_a_partner_who_never_presses_start():
    async with served(**in_pairs(partner_wait="300ms")) as site:
        one, _ = await site.pair()
        socket = await one.connect()
        await one.hear(socket, "gathering")
        await one.hear(socket, "skipped")
        await one.call("step")
        assert one.page["title"] == "Game 2 of 2"
        await one.finish()
        await site.pair()
        assert [each.slot for each in await site.people()] == [0] * 4  # The broken pair's place was free.
    assert sorted(report("team", "status", "ranking.rank")[1]) == [
        ("agent", "finished", ""),
        ("person", "skipped", ""),
    ]


async def test_if_both_lose_their_connection_they_play_it_again_together():
    async with served(**TOGETHER, rejoin_wait="300ms", dropout="agent", set={"ticks": 100}) as site:
        pair = await site.pair()
        await all_of(each.close() for each in await all_of(each.playing() for each in pair))
        await site.settled()
        await all_of(each.finish() for each in pair)
    assert report("status", "played_with")[1] == [("interrupted", "person"), ("finished", "person")] * 2


async def test_a_page_cannot_tell_a_person_from_an_agent_until_the_end():
    async with served(**in_pairs(teams={"person": ["keyboard"] * 2, "agent": ["keyboard", "dual"]})) as site:
        pairs = [await site.pair() for _ in range(2)]
        assert [each.steps[2].condition for each in await site.people()] == [0, 0, 1, 1]
        for beside_person, beside_agent in zip(*pairs, strict=True):
            assert beside_person.page | {"participant": ""} == beside_agent.page | {"participant": ""}
        assert "halt" not in pairs[0][0].page["board"]["keys"].values()
        for pair in pairs:
            socket = await pair[0].connect()
            await pair[0].hear(socket, "gathering")
            await all_of([pair[1].finish(), pair[0].finish()])
    assert "agent" not in "".join(pairs[0][0].received[:-1])
    assert [line.split("was ")[1] for line in pairs[1][0].page["debrief"]] == [
        "a computer program.",
        "another participant.",
    ]


async def test_the_standing_rules_look_the_same_beside_a_person_and_beside_an_agent():
    async with served(**in_pairs(set=LONG)) as site:
        shown = []
        for pair in [await site.pair() for _ in range(2)]:
            sockets = await all_of(each.playing() for each in pair)
            for code in ("KeyF", "Digit1"):
                await sockets[0].send_json({"type": "down", "code": code})
            said = await pair[0].hear(sockets[0], "playing", lambda now: now["scene"]["standing"])
            later = said["scene"]["tick"] + 5
            for each, socket in zip(pair, sockets, strict=True):
                now = await each.hear(socket, "playing", lambda now: now["scene"]["tick"] > later)  # noqa: B023
                shown.append(now["scene"]["standing"])
    rule = [[None, "Rule", "no cooking"]]
    assert shown == [rule, [[1, "Rule", "You: no cooking"]], rule, []]


async def test_the_pair_is_the_unit_and_orders_are_balanced_over_pairs():
    async with served(**in_pairs(feedback=["rating"])) as site:
        for funs in ((1, 3), (5, 7)):
            await all_of(each.finish(fun=fun) for each, fun in zip(await site.pair(), funs, strict=True))
    results, rows = report("group_id", "team", "position", "own_seat", "recording")
    assert (results.unit, results.units) == ("pair", 2)
    assert [group.games for group in results.groups] == [2, 4]
    assert [list(group.sample("mood")) for group in results.groups] == [[3.5, 5.5]] * 2
    assert [list(group.sample("end_rating")) for group in results.groups] == [[3, 2]] * 2
    assert len({row[1:4] for row in rows}) == len(rows) == 8
    assert len({row[4] for row in rows}) == 6


async def test_erasing_one_takes_the_shared_recording_and_leaves_the_partner_the_rest(capsys):
    async with served(**in_pairs(feedback=["briefing", "rating"])) as site:
        one, other = await site.pair()
        sockets = await all_of([one.connect(), other.connect(briefing="quince")])
        await one.hear(sockets[0], "over")
        with pytest.raises(Failure, match="is in a game"):
            await asyncio.to_thread(erase, Path("data"), other.id)
        await all_of(each.call("step") for each in (one, other))
        await all_of([one.finish(), other.finish(remark="quince")])
    assert b"quince" in next(Path("data/groups").glob("*/*.jsonl")).read_bytes()
    assert coplay("study", "study.toml", "--out", "data", "--erase", other.id) == 0
    assert "shared went too: 1" in capsys.readouterr().out
    _, rows = report("participant", "team", "status", "mood", "end_rating")
    assert rows == [(one.id, "person", "erased", "5.5", "2"), (one.id, "agent", "finished", "5.5", "2")]
    left = b"".join(path.read_bytes() for path in Path("data").rglob("*") if path.is_file())
    assert not any(each.encode() in left for each in ("quince", other.id))


async def test_withdrawing_in_a_shared_game_strands_nobody_and_is_erased_when_it_ends():
    async with served(**TOGETHER, dropout="agent", set=LONG) as site:
        one, other = await site.pair()
        first, _ = await all_of(each.playing() for each in (one, other))
        await other.call("withdraw", {"erase": True})
        live = site.game_of(one)
        await until(lambda: len(live.players) == 1)
        tick = live.game.match.state.tick
        await one.hear(first, "playing", lambda now: now["scene"]["tick"] > tick)
        await other.call("step")
        assert other.page["outcome"] == "erasing"
    async with served(**TOGETHER, dropout="agent", set=LONG) as site:  # It survives a restart.
        other.session = site.session
        while other.page["outcome"] != "erased":
            await other.call("step")
    assert not list(Path("data").rglob("*.jsonl"))


def test_a_rehearsal_plays_proxies_in_pairs_and_counts_people(capsys):
    study = write_study(**in_pairs(worlds=["cramped_room"], set={"ticks": 80}))
    assert coplay("study", study, "--rehearse", 3) == 2
    assert "--rehearse 4" in capsys.readouterr().err
    assert coplay("study", study, "--rehearse", 4) == 0
    assert "whole blocks of 4" in capsys.readouterr().out
    rows = rows_of("results/study-rehearsal")
    assert Counter((row["team"], row["position"]) for row in rows).most_common()[0][1] == 2
    seats = {(row["team"], row["seat1_name"], row["seat2_name"]) for row in rows}
    assert seats == {
        ("person", "typical", "typical"),
        ("agent", "typical", "fast"),
        ("agent", "fast", "typical"),
    }


def test_the_shipped_study_is_blind_and_needs_no_model():
    study = load_study("pair_study")
    assert (study.group_size, study.hides_people, study.uses_model) == (2, True, False)
