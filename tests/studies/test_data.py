"""What becomes of a study's data: the report, erasure, a rehearsal, and folders of earlier versions."""

import asyncio
import csv
import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from model_server import model_server
from study_parts import one_game, served, write_study
from sweeping import coplay, rows_of

from coplay import open_recording
from coplay.errors import Failure
from coplay.studies import publish
from coplay.studies.erasure import erase
from coplay.studies.forecast import needed
from coplay.studies.store import Store
from coplay.studies.study import load_study

FORMAT_1 = Path(__file__).with_name("format_1")
MARKUP = '=1+1 <b>"bold"</b>'


@pytest.fixture
def no_page(monkeypatch):
    """Drawing the report's charts takes seconds."""
    monkeypatch.setattr(publish, "write_report", lambda *_: None)


def everything_in(folder):
    return b"".join(bytes(path) + path.read_bytes() for path in Path(folder).rglob("*") if path.is_file())


def answers_in(folder):
    with Path(folder, "answers.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


async def test_answers_and_ranks_are_joined_to_the_condition_that_they_are_about(no_page):
    async with served() as site:
        visitors = [await site.at_game(f"recruit-{number}") for number in range(2)]
        for visitor, fun in zip(visitors, (1, 3), strict=True):
            await visitor.play()
            await visitor.submit(fun=fun, dull=7, remark=MARKUP)
            await visitor.finish(fun=7)
        results, _ = publish.publish(Path("data"))
    one, other = (visitor.page["participant"] for visitor in visitors)
    columns = ("participant", "team", "position", "mood", "ranking.rank", "mood.remark")
    assert [tuple(row[column] for column in columns) for row in rows_of("data")] == [
        (one, "busy", "1", "1", "2", f"'{MARKUP}"),
        (one, "lazy", "2", "6", "1", ""),
        (other, "lazy", "1", "2", "2", f"'{MARKUP}"),
        (other, "busy", "2", "6", "1", ""),
    ]
    assert [list(group.sample("mood")) for group in results.groups] == [[1, 6], [6, 2]]
    assert {row["ranking.experience"] for row in rows_of("data")} == {"Often"}
    assert len(answers_in("data")) == 2 * 10
    assert "recruit-" not in str([rows_of("data"), answers_in("data")])


def test_a_folder_of_format_1_opens_whole_and_reports(capsys):
    shutil.copytree(FORMAT_1, "data")
    assert coplay("report", "data") == 0
    assert "Completed: 1 (of 2 who consented)" in capsys.readouterr().out
    rows = rows_of("data")
    assert [(row["team"], row["status"], row["mood"], row["ranking.rank"]) for row in rows] == [
        ("busy", "finished", "5.5", "2"),
        ("lazy", "finished", "5.5", "1"),
        ("lazy", "interrupted", "", ""),
    ]
    assert all(list(open_recording(Path("data", row["recording"])).frames(verify=True)) for row in rows)
    page = Path("data/report.html").read_text("utf-8")
    assert all(text in page for text in ("Was it fun?", "the server stopped", "&lt;b&gt;"))
    assert MARKUP not in page
    with closing(Store(Path("data"), recruits=True)) as store:
        assert [
            (each["recruitment_id"], each["completed"])
            for each in store.recruits.payments(load_study(write_study()))
        ] == [
            ("recruit-1", 1),
            ("recruit-2", 0),
        ]


def test_a_lost_or_a_cut_recording_is_listed_and_not_scored(no_page):
    shutil.copytree(FORMAT_1, "data")
    publish.publish(Path("data"))
    lost, cut, _ = (Path("data", row["recording"]) for row in rows_of("data"))
    lost.unlink()
    cut.write_bytes(b"".join(cut.read_bytes().splitlines(keepends=True)[:5]))
    publish.publish(Path("data"))
    assert [(row["status"], row["score"], row["mood"]) for row in rows_of("data")[:2]] == [
        ("unreadable", "", "5.5")
    ] * 2


def test_erasing_makes_the_tables_again_without_the_participant(no_page, capsys):
    shutil.copytree(FORMAT_1, "data")
    publish.publish(Path("data"))
    gone, _, kept = (row["participant"] for row in rows_of("data"))
    shutil.copy("data/results.csv", "data/results.csv.0123.part")  # As a report that was killed leaves it.
    assert coplay("study", write_study(), "--out", "data", "--erase", "recruit-3") == 2
    assert coplay("study", "study.toml", "--out", "data", "--erase", gone) == 0
    assert f"Erased {gone}" in capsys.readouterr().out
    assert [row["participant"] for row in rows_of("data")] == [kept]
    assert not any(each.encode() in everything_in("data") for each in (gone, "recruit-1", "bold"))


async def test_nobody_is_erased_in_the_middle_of_a_game():
    async with served(**one_game(set={"ticks": 100_000})) as site:
        visitor = await site.at_game("recruit-1")
        await visitor.hear(await visitor.connect(), "playing")
        with pytest.raises(Failure, match="is in a game"):
            erase(Path("data"), "recruit-1")
    assert erase(Path("data"), "recruit-1")[0] == visitor.page["participant"]


async def test_with_a_model_people_are_told_and_all_that_was_kept_of_their_words_is_erased():
    async with served("offline") as site:
        assert "provider" not in (await (await site.session.get("api/study")).json())["consent"]
    words = 'quince "}] and jam'
    with model_server(lambda _: json.dumps({"say": "I am Zorblax-9 by openai."})) as model:
        seat = f"dual,model=openai/zorblax-9,api_base={model.url},cache=answers,memory=memory.toml,latency=0"
        changes = one_game(["keyboard", seat], feedback=["briefing", "rating"])
        async with served(**changes, set={"wait_for_thoughts": True}) as site:
            assert "provider" in (await (await site.session.get("api/study")).json())["consent"]
            leaver, stayer = await site.at_game("recruit-1"), await site.at_game("recruit-2")
            socket = await leaver.connect(briefing=words)
            await leaver.hear(socket, "over")
            await leaver.rate(stars=1, comment=words)
            await site.settled()
            asked = len(model.requests)
            await stayer.finish()
            await site.settled()

            assert "I am … by …" in str([json.loads(each) for each in leaver.received])
            assert "zorblax" not in "".join(leaver.received).lower()
            prompts = [request["messages"][-1]["content"] for request in model.requests]
            assert any(json.dumps(words) in prompt for prompt in prompts[:asked])
            assert "quince" not in str(prompts[asked:])
            folder = Path("data/participants", leaver.page["participant"])
            assert everything_in(folder / "cache")
            assert b"quince" in everything_in(folder / "memory")

            await asyncio.to_thread(erase, Path("data"), "recruit-1")
            gone = leaver.id
            for visitor in (leaver, stayer):
                await visitor.call("step")
            assert (leaver.page["outcome"], stayer.page["outcome"]) == ("erased", "finished")
    left = everything_in(".")
    assert not any(each.encode() in left for each in ("quince", "recruit-1", gone))
    assert stayer.page["participant"].encode() in left


def test_a_rehearsal_forecasts_from_proxies_and_makes_up_no_answers(no_page, capsys):
    study = write_study(worlds=["cramped_room"], set={"ticks": 100})
    assert coplay("study", study, "--rehearse", 2) == 0
    assert "too few proxies to tell" in capsys.readouterr().out
    folder = Path("results/study-rehearsal")
    first = rows_of(folder)
    assert coplay("study", study, "--rehearse", 6) == 0
    out, rows = capsys.readouterr().out, rows_of(folder)
    assert rows[:4] == first
    assert [row["team"] for row in rows] == ["busy", "lazy", "lazy", "busy"] * 3
    assert all(text in out for text in ("0.5 min of play", "Model cost: $0", "lower bounds, from proxies"))
    assert int(out.split("Participants, at least: ")[1].split()[0]) % 2 == 0
    assert not any(column.startswith(("mood", "ranking")) for column in rows[0])
    assert not (folder / "answers.csv").exists()
    assert coplay("study", study, "--out", folder) == 2
    assert "one is a rehearsal" in capsys.readouterr().err


def test_the_participants_needed_are_those_of_the_usual_power_tables():
    assert [needed(effect, paired=True) for effect in (0.2, 0.5, -0.8)] == [199, 34, 15]
    assert [needed(effect, paired=False) for effect in (0.2, 0.5, 0.8)] == [394, 64, 26]
    assert needed(0.001, paired=True) is None
