"""Links, codes and payment, a participant's rights, and the practice."""

import csv
import io
import json
from pathlib import Path

import pytest
from study_parts import Visitor, one_game, served
from web_parts import until

CODES = {
    "completion_code": "DONE",
    "declined_code": "NO",
    "screened_out_code": "OUT",
    "withdrawn_code": "BYE",
}
PROLIFIC = {"PROLIFIC_PID": "5f3a", "STUDY_ID": "61b0", "SESSION_ID": "=7c"}
AGE = """
kind = "questionnaire"
title = "You"
[[questions]]
name = "adult"
text = "18 or older?"
type = "choice"
options = ["Yes", "No"]
screens_out = ["No"]
"""
PRACTICE = {"seats": ["keyboard"], "ticks": 10}


async def payments(site):
    got = await site.session.get("api/payments.csv", headers={"Authorization": f"Bearer {site.secret}"})
    return list(csv.DictReader(io.StringIO(await got.text())))


async def front(site, **query):
    return await (await site.session.get("api/study", params=query)).json()


async def test_a_platforms_parameters_are_all_kept_with_no_setting_and_apart_from_the_data():
    async with served(**one_game(practice=PRACTICE, practice_tries=0)) as site:
        seen, visitor = await front(site, **PROLIFIC), Visitor(site.session)
        assert seen["recruit"] == "5f3a"
        await visitor.call("consent", {"token": visitor.token, "parameters": seen["parameters"]})
        await visitor.finish()
        late = Visitor(site.session)
        assert (
            await late.call("consent", {"token": late.token, "parameters": {"prolific_pid": "5f3a"}}) == 409
        )
        (row,) = await payments(site)
    assert (row["recruitment_id"], row["link.STUDY_ID"], row["link.SESSION_ID"]) == ("5f3a", "61b0", "'=7c")
    assert (row["outcome"], row["code"], row["games_finished"]) == ("finished", visitor.page["code"], "1")
    assert b"SESSION_ID" not in Path("data/study.db").read_bytes()


@pytest.mark.parametrize("query", [{}, {"PROLIFIC_PID": "{{%PROLIFIC_PID%}}"}, {"id": " "}])
async def test_a_link_whose_id_is_missing_or_not_filled_in_is_turned_away(query):
    async with served(require_id=True) as site:
        visitor = Visitor(site.session)
        assert "follow its link" in (await front(site, **query))["linkFault"]
        assert await visitor.call("consent", {"token": visitor.token, "parameters": query}) == 409


async def test_each_way_of_ending_has_its_code_and_only_finishing_gives_the_completion_code():
    Path("age.toml").write_text(AGE, "utf-8")
    url = "https://platform.example/done?cc={code}"
    async with served(**one_game(at_start=["age.toml"], completion_url=url, **CODES)) as site:
        decliner, unfit = Visitor(site.session), Visitor(site.session)
        await decliner.call("leave", {"outcome": "declined"})
        await unfit.call("leave", {"outcome": "screened_out"})
        assert await unfit.call("leave", {"outcome": "finished"}) == 400
        minor, leaver, stayer = [await site.join(name) for name in "abc"]
        await minor.submit(adult="No")
        await leaver.call("withdraw", {"erase": False})
        await stayer.submit(adult="Yes")
        await stayer.finish()
        await stayer.call("withdraw", {"erase": False})
        rows = await payments(site)
        assert site.running.store.departures() == {"declined": 1, "screened_out": 1, "erased": 0}
    people = (decliner, unfit, minor, leaver, stayer)
    assert [each.page["code"] for each in people] == ["NO", "OUT", "OUT", "BYE", "DONE"]
    assert {each.page["url"] for each in people} == {url}
    assert [(row["code"], row["completed"]) for row in rows] == [("OUT", "0"), ("BYE", "0"), ("DONE", "1")]
    assert not any("DONE" in text for each in people[:-1] for text in each.received)


async def test_somebody_who_withdraws_without_a_code_for_that_does_not_get_the_one_for_finishing():
    async with served(completion_code="DONE") as site:
        await (visitor := await site.join()).call("withdraw", {"erase": False})
        (row,) = await payments(site)
    assert "DONE" != visitor.page["code"] == row["code"]


async def test_withdrawing_in_a_game_ends_it_and_keeps_the_data_until_they_ask_for_it_to_go():
    async with served(**one_game(set={"ticks": 100_000}, **CODES)) as site:
        visitor = await site.at_game("recruit-1")
        socket = await visitor.playing()
        await visitor.call("withdraw", {"erase": False})
        await visitor.hear(socket, "moved")
        await site.settled()
        assert [(game.status, game.cause) for game in await site.games()] == [
            ("interrupted", "the participant withdrew")
        ]
        await visitor.hear(await visitor.connect(), "moved")
        await visitor.call("withdraw", {"erase": True})
        while visitor.page["outcome"] != "erased":
            await visitor.call("step")
        assert (visitor.page["title"], visitor.page["code"]) == ("Your data has been erased", "BYE")
        assert await visitor.call("consent", {"token": visitor.token}) == 409
        assert not await site.people() and not await payments(site)
    assert not list(Path("data").rglob("*.jsonl"))


async def test_the_consent_text_that_is_read_again_is_the_one_that_was_agreed_to():
    async with served() as site:
        visitor = await site.join()
    async with served(consent="Other words.", contact="lab@example.org") as site:
        visitor.session = site.session
        await visitor.call("consent")
        assert visitor.page["consent"].startswith("May we?")
        assert (await front(site))["contact"] == "lab@example.org"


async def test_the_rating_card_outlives_a_reload_and_a_restart_and_the_first_rating_stands():
    async with served(feedback=["rating"]) as site:
        await (visitor := await site.at_game()).play()
    async with served(feedback=["rating"]) as site:
        visitor.session = site.session
        await visitor.call("step")
        card = visitor.page
        assert (card["kind"], card["title"], card["score"]) == ("rating", "Game 1 of 2", 20)
        await visitor.rate(stars=4)
        assert visitor.page["kind"] == "form"
        await visitor.call("rating", {"step": card["step"], "rating": {"stars": 1}})
        assert "another tab" in visitor.page["notice"]
        assert [json.loads(game.rating)["stars"] for game in await site.games()] == [4]


async def test_the_practice_is_repeated_until_a_dish_is_served_and_then_screens_out():
    async with served(**one_game(practice=PRACTICE, practice_tries=2, **CODES)) as site:
        await (visitor := await site.at_game()).play()
        assert [visitor.page[key] for key in ("title", "again", "triesLeft")] == ["Practice", "unserved", 1]
        await visitor.play()
    assert (visitor.page["outcome"], visitor.page["code"]) == ("screened_out", "OUT")


async def test_serving_a_dish_in_the_practice_leads_on_to_the_scored_games():
    async with served(**one_game(practice={"seats": ["keyboard"], "ticks": 100_000})) as site:
        socket = await (visitor := await site.at_game()).playing()
        live = site.game_of(visitor)
        keyboard, match = live.players[0].keyboard, live.game.match
        for code in (
            "up",
            "space",
            "left",
            "space",
            "space",
            "down",
            "space",
            "left",
            "space",
            "right",
            "space",
        ):
            keyboard.press(code)
            keyboard.release(code)
            await until(lambda tick=match.state.tick: match.state.tick > tick + 2)
        lessons = [json.loads(each).get("scene", {}).get("lesson") for each in visitor.received]
        assert next(filter(None, lessons))["title"] == "Move"
        await visitor.hear(socket, "playing", lambda now: now["scene"]["lesson"]["title"] == "You are ready")
        live.game.finish("finished")
        await visitor.hear(socket, "over")
        await visitor.call("step")
    assert visitor.page["title"] == "Game 1 of 1"
