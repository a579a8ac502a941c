"""Which games and answers are in a study's means, its tests, and what it tells platforms and payers."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from study_parts import Visitor, one_game, served, write_study
from sweeping import coplay, rows_of

from coplay.errors import BadInput
from coplay.studies import publish
from coplay.studies.effects import PlacedValue, order
from coplay.studies.manifest import manifest_of
from coplay.studies.store import Store
from coplay.studies.study import load_study

PRACTICE = {"seats": ["keyboard"], "ticks": 100_000}


@pytest.fixture
def sections(monkeypatch):
    """The study's own sections by title, with no charts drawn."""
    found = {}
    monkeypatch.setattr(publish, "write_report", lambda *given: found.update(given[2]()))
    return found


def texts(table):
    return [[getattr(cell, "text", cell) for cell in row] for row in table.rows]


async def lose_the_game(site, visitor, times=3):
    for _ in range(times):
        await (await visitor.playing()).close()
        await site.settled()
    await visitor.call("step")


def payments(site):
    return site.running.stored(site.running.store.recruits.payments, site.running.study)


async def test_the_rating_card_is_no_message(sections):
    async with served(**one_game(feedback=["rating"])) as site:
        await (await site.at_game()).finish(remark="Good")
        await site.settled()
    publish.publish(Path("data"))
    assert [(row["seat1_messages"], row["end_comment"]) for row in rows_of("data")] == [("0", "Good")]


async def test_a_game_that_was_passed_over_is_told_of_and_not_asked_about():
    async with served(set={"ticks": 100_000}, rejoin_wait="1ms") as site:
        await lose_the_game(site, visitor := await site.at_game())
    assert visitor.page["title"] == "Game 2 of 2" and not visitor.page["compares"]
    assert visitor.page["notice"].startswith("Game 1 of 2 was interrupted too often")


def test_stored_answers_about_a_game_that_was_passed_over_are_in_no_mean_and_no_row(sections):
    shutil.copytree(Path(__file__).with_name("format_1"), "data")
    with closing(Store(Path("data"), recruits=True)) as store, store.database.writing():
        store.database.execute("UPDATE games SET status = 'interrupted' WHERE step = 1")
    results, _ = publish.publish(Path("data"))
    assert [row["mood"] for row in rows_of("data")] == ["", "5.5", ""]
    assert [group.estimate("mood").n for group in results.groups] == [0, 1]
    assert (results.units, results.scored_units) == (2, 1)


async def test_interrupted_practices_do_not_pass_for_a_finished_one():
    async with served(practice=PRACTICE, rejoin_wait="1ms") as site:
        await lose_the_game(site, visitor := await site.at_game())
    assert visitor.page["outcome"] == "screened_out"


async def test_only_those_who_finish_are_paid_and_sent_back_as_finished():
    async with served(**one_game(completion_code="DONE", completion_url="https://example.org/done")) as site:
        await (decliner := Visitor(site.session)).call("leave", {"outcome": "declined"})
        _, unfit, leaver, stayer = [await site.join(name) for name in "abcd"]
        await site.running.stored(site.running.store.end, unfit.id, "screened_out")
        await leaver.call("withdraw", {"erase": False})
        await stayer.finish()
        idle, *others = [row["code"] for row in await payments(site)]
        await unfit.call("step")
    assert (idle, others) == ("", [unfit.page["code"], leaver.page["code"], "DONE"]) and len({*others}) == 3
    assert [each.page["url"] for each in (decliner, unfit, leaver)] == [None] * 3 and stayer.page["url"]


async def test_minutes_leave_out_the_time_before_a_late_withdrawal_and_any_break():
    async with served() as site:
        late, back = await site.join("a"), await site.join("b")
        with site.running.store.database.writing():
            query = "UPDATE participants SET joined = joined - ?, active = active - ? WHERE id = ?"
            site.running.store.database.execute(query, (20 * 60, 15 * 60, late.id))
            site.running.store.database.execute(query, (86_400, 86_400, back.id))
        await late.call("withdraw", {"erase": False})
        await back.finish()
        assert [row["minutes"] for row in await payments(site)] == [5, 0]


async def test_erasing_after_the_end_sends_nobody_back_a_second_time():
    url = "https://example.org/?cc={code}"
    async with served(**one_game(withdrawn_code="BYE", completion_url=url)) as site:
        await (visitor := await site.join()).finish()
        await visitor.call("withdraw", {"erase": True})
        while visitor.page["outcome"] != "erased":
            await visitor.call("step")
    assert "BYE" not in "".join(visitor.received) and visitor.page["url"] is None


async def test_declining_takes_back_a_bare_consent_and_hides_nothing_that_was_saved():
    async with served() as site:
        fresh, busy = await site.join("a"), await site.at_game("b")
        for visitor in (fresh, busy):
            await visitor.call("leave", {"outcome": "declined"})
        assert [each.id for each in await site.people()] == [busy.id]
        faults = [(await (await site.session.get(f"api/study?id={id_}")).json())["linkFault"] for id_ in "ab"]
    assert "Nothing about you has been saved" in fresh.page["text"]
    assert busy.page["kind"] == "game" and "is saved" in busy.page["notice"]
    assert faults[0] is None and "has been used" in faults[1]


async def test_withdrawing_works_on_the_last_rating_card():
    async with served(**one_game(feedback=["rating"])) as site:
        await (visitor := await site.at_game()).play()
        await visitor.call("withdraw", {"erase": False})
    assert visitor.page["outcome"] == "withdrawn"


def answered(funs, **changes):
    """A folder in which each participant gave these answers to `fun`, one a page, and played no game."""
    study = load_study(write_study(**changes))
    Path("data").mkdir()
    with closing(Store(Path("data"), manifest_of(study))) as store:
        for number, own in enumerate(map(iter, funs)):
            while (person := store.enrol(study, f"{number}", None, "")).at.kind != "done":
                store.submit(person, {"fun": next(own)} if person.at.form else None)
    return publish.publish(Path("data")).results


def test_a_between_study_splits_its_last_page_and_tests_what_its_rules_leave(sections):
    rules = [{"why": "Answered at random", "column": "mood.fun", "unless": [1, 2, 3, 4, 5, 6]}]
    funs = [[each] for each in (1, 4, 2, 5, 3, 6, 2, 5, 2, 5, 7)]
    results = answered(funs, assignment="between", after_each=[], at_end=["mood.toml"], exclude=rules)
    assert not results.paired
    assert list(sections["Answers"][0].head) == ["About that", "busy", "lazy"]
    assert texts(sections["Answers"][0])[0][1:] == ["2.00", "5.00"]
    assert texts(sections["Exclusions"][0])[0] == [
        "Answered at random",
        "mood.fun is not 1 or 2 or 3 or 4 or 5 or 6",
        "1",
    ]
    assert texts(sections["Effect sizes"][0])[1][1:] == ["lazy minus busy", "+3.83", "< 0.001", "< 0.001"]


def test_the_rules_cannot_be_changed_once_a_study_has_begun(sections):
    rules = [{"why": "Stood still", "column": "idle_share", "above": 0.9}]
    assert coplay("study", write_study(exclude=rules), "--rehearse", 1, "--out", "data") == 0
    assert coplay("study", write_study(), "--rehearse", 1, "--out", "data") == 2


async def test_somebody_who_meets_a_rule_keeps_their_rows_and_is_in_no_mean(sections):
    async with served(exclude=[{"why": "Stood still", "column": "idle_share", "above": 0.9}]) as site:
        await (await site.join()).finish()
    results, _ = publish.publish(Path("data"))
    assert [(row["excluded"], row["mood"]) for row in rows_of("data")] == [("Stood still", "5.5")] * 2
    assert not results.played and not sections["Answers"]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"column": "focus_lost", "above": 5}, "focus_lost_s"),
        ({"column": "score"}, "above, below or unless"),
        ({"column": "ranking.experience", "unless": ["often"]}, "'Often'"),
    ],
)
def test_a_rule_that_could_not_work_is_refused(rule, cause):
    with pytest.raises(BadInput, match=cause):
        load_study(write_study(exclude=[{"why": "Careless", **rule}]))


def test_an_uneven_design_is_not_taken_for_an_effect_of_order(sections):
    results = answered([[1, 1]] * 8, at_end=[])
    noise = [1, -1, 2, -2, 3, -3, 1, -1]
    values = [
        PlacedValue(
            "score", unit, condition, 1 + (condition ^ (unit > 5)), 100 * condition + each * condition
        )
        for unit, each in enumerate(noise)
        for condition in (0, 1)
    ]
    (row,) = texts(order(results, values).blocks[0])
    assert row[:3] == ["Score", "50.0", "50.0"] and json.loads(row[-1]) > 0.5


@pytest.mark.parametrize(
    ("proxy", "forecast"), [(None, "Model cost: $0"), ("typical", "never set the agent")]
)
def test_a_rehearsal_talks_to_an_agent_that_waits_for_that_or_says_that_it_cannot_tell(
    proxy, forecast, sections, capsys
):
    teams = {"told": ["keyboard", "commanded"], "alone": ["keyboard", "fast"]}
    study = write_study(worlds=["phone_orders"], set={"ticks": 200}, teams=teams, proxy=proxy)
    assert coplay("study", study, "--rehearse", 1) == 0
    assert forecast in capsys.readouterr().out
