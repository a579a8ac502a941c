"""A folder that release 2ff035a made, in schema 1. `schema_1/make.py` says how."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest
from study_parts import Visitor
from sweeping import coplay, rows_of

from coplay.errors import BadInput
from coplay.studies import publish, schema
from coplay.studies.server import serving
from coplay.studies.store import Store
from coplay.studies.study import load_study


@pytest.fixture(autouse=True)
def old_folder(in_scratch_folder, monkeypatch):
    shutil.copytree(Path(__file__).with_name("schema_1"), ".", dirs_exist_ok=True)
    monkeypatch.setattr(publish, "write_report", lambda *_: None)


def contents(name):
    """The schema, and each table's rows."""
    with closing(sqlite3.connect(f"data/{name}")) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        rows = {table: database.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
        return database.execute("PRAGMA user_version").fetchone()[0], rows


def test_a_report_reads_it_whole_with_the_ratings_in_its_recordings_and_changes_no_database():
    before = Path("data/study.db").read_bytes()
    assert coplay("report", "data") == 0
    columns = ("team", "status", "trust.again", "end_rating", "end_comment")
    assert [tuple(row[column] for column in columns) for row in rows_of("data")] == [
        ("thinking", "finished", "6", "4", "Quick on its feet"),
        ("plain", "finished", "6", "4", "Quick on its feet"),
        ("plain", "interrupted", "", "", ""),
    ]
    assert Path("data/study.db").read_bytes() == before


@pytest.mark.parametrize("name", ["study.db", "recruitment.db"])
def test_the_upgrade_keeps_every_value(name):
    was, old = contents(name)
    Store(Path("data"), recruits=True).close()
    now, new = contents(name)
    assert (was, now) == (1, schema.SCHEMA)
    for table, rows in old.items():
        assert [row[: len(rows[0])] for row in new[table]] == rows


def test_an_upgrade_that_fails_changes_nothing(monkeypatch):
    before = [contents(name) for name in ("study.db", "recruitment.db")]
    monkeypatch.setattr("coplay.studies.database.RECRUITMENT_STEPS", [[], ["no such statement"]])
    assert coplay("study", "study.toml", "--out", "data", "--erase", "recruit-a") == 1
    assert [contents(name) for name in ("study.db", "recruitment.db")] == before


async def test_its_study_is_served_again_and_people_go_on_where_they_were():
    (code,) = (row[2] for row in contents("recruitment.db")[1]["recruits"] if row[1] == "recruit-a")
    async with (
        serving(load_study("study.toml"), Path("data"), "127.0.0.1", 0) as server,
        aiohttp.ClientSession(server.url) as session,
    ):
        finisher, halfway = Visitor(session, "a" * 64), Visitor(session, "b" * 64)
        for visitor in (finisher, halfway):
            await visitor.call("step")
        assert finisher.page["code"] == code
        assert (halfway.page["title"], halfway.page["again"]) == ("Game 1 of 2", "server")
        await halfway.play()
        await halfway.rate(stars=2)
        assert halfway.page["title"] == "Relying on your partner"
        paid = server.running.store.recruits.payments(server.running.study)
    assert [(row["recruitment_id"], row["games_finished"]) for row in paid] == [
        ("recruit-a", 2),
        ("recruit-b", 1),
    ]


async def test_another_study_is_still_refused_and_upgrades_nothing():
    study = Path("study.toml")
    study.write_text(study.read_text("utf-8").replace('"dual"', '"dual,latency=9s"'), "utf-8")
    with pytest.raises(BadInput, match="a different study"):
        async with serving(load_study(study), Path("data"), "127.0.0.1", 0):
            pass
    assert contents("study.db")[0] == 1
