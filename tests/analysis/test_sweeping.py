"""`coplay.sweep` and `coplay.open_results`."""

import shutil
from pathlib import Path

import numpy as np
import pandas
import pytest
from real_parts import ROOT
from sweeping import coplay as command
from sweeping import rows_of, write_experiment

import coplay

SHORT = {"worlds": "cramped_room", "seeds": 2, "set": {"ticks": 60}}


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def talker_of(words):
    class Talker(coplay.Agent):
        def __init__(self, times: int = 1):
            self.times = times

        async def run(self):
            for _ in range(self.times):
                self.say(words)
                await self.sleep("1s")

    return Talker


def said_in(results):
    games = results.to_pandas().query("seed == 0")
    return {
        team: list(coplay.open_recording(results.folder / path).messages().query("sender == 2").text)
        for team, path in zip(games.team, games.recording, strict=True)
    }


def test_a_dict_plays_the_games_of_the_same_file_and_prints_nothing(capfd):
    teams = {"None": ("typical", "fast"), "=dual": ["typical", "dual"]}
    vary = {"latency": ["0", "2s"], "ticks": np.array([40, 60])}
    results = coplay.sweep({"worlds": ["cramped_room"], "teams": teams, "vary": vary}, seeds=2, workers=1)
    assert capfd.readouterr() == ("", "")
    body = '[teams]\nNone = ["typical", "fast"]\n"=dual" = ["typical", "dual"]\n'
    write_experiment(body + '[vary]\nlatency = ["0", "2s"]\nticks = [40, 60]')
    assert command("sweep", "mine.toml", "--workers", 1) == 0
    games, rows = results.to_pandas(), rows_of("results/mine")
    assert list(games.columns) == list(rows[0])
    assert list(games.state_hash) == [row["state_hash"] for row in rows]
    assert list(games.team.unique()) == ["None", "=dual"]
    assert list(games.latency.fillna("-").unique()) == ["-", "0", "2s"]
    assert list(games.ticks.unique()) == [40, 60]
    assert "=dual · latency 2s · ticks 60" in repr(results)


def test_classes_instances_and_worlds_are_taken_as_objects():
    hello, world = talker_of("hello"), coplay.load_world("cramped_room").changed(name="brief", ticks=30)
    teams = {"class": ["typical", hello], "other": ["typical", talker_of("bye")]}
    teams |= {"twice": ["typical", hello(times=2)], "thrice": ["typical", hello(times=3)]}
    results = coplay.sweep({"worlds": [world], "teams": teams}, seeds=2, workers=1)
    wanted = {"class": ["hello"], "other": ["bye"], "twice": ["hello"] * 2, "thrice": ["hello"] * 3}
    assert said_in(results) == wanted
    assert set(zip(results.to_pandas().world, results.to_pandas().ticks, strict=True)) == {("brief", 30)}


def test_a_game_that_fails_is_a_row_and_a_notice():
    class Broken:
        def act(self, view):
            raise KeyError("spoon")

    teams = {"fast": ["typical", "fast"], "broken": ["typical", Broken]}
    with pytest.warns(coplay.Notice, match="games failed.*spoon"):
        results = coplay.sweep(SHORT | {"teams": teams}, workers=1)
    assert list(results.to_pandas().status) == ["finished"] * 2 + ["failed"] * 2
    assert "Games that failed" in results._repr_html_()


@pytest.mark.parametrize(
    ("changes", "options", "cause"),
    [
        ({"seed": 3}, {}, "Did you mean 'seeds'"),
        ({"vary": {"latency": {"0", "2s"}}}, {}, "vary.latency: a set"),
        ({"teams": {"mine": ["typical", print]}}, {}, "teams.mine: a builtin"),
        ({}, {"workers": 0}, "workers is a whole number"),
        ({}, {"seeds": 0}, "number of seeds"),
        ({}, {"settings": {"tiks": 5}}, "Did you mean 'ticks'"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_played(changes, options, cause):
    with pytest.raises(coplay.BadInput, match=cause):
        coplay.sweep(SHORT | {"teams": {"fast": ["typical", "fast"]}} | changes, **options)
    assert not Path("results").exists()


def test_a_folder_opens_unchanged_when_it_is_unfinished_or_has_no_recordings():
    whole = coplay.sweep(SHORT | {"teams": {"fast": ["typical", "fast"]}}, out="out", workers=1).to_pandas()
    shutil.copytree("out", "shared", ignore=shutil.ignore_patterns("recordings"))
    pandas.testing.assert_frame_equal(coplay.open_results("shared/results.csv").to_pandas(), whole)
    Path("out/results.csv").unlink()
    Path("out", whole.recording[1]).unlink()
    before = files_in("out")
    results = coplay.open_results("out")
    assert list(results.to_pandas().state_hash) == [whole.state_hash[0]]
    assert "not yet played: 1" in results._repr_html_()
    assert files_in("out") == before


def test_a_bench_opens_with_its_score():
    played = coplay.bench(talker_of("hello"), families="told", seeds=1, workers=1)
    opened = coplay.open_results(played.folder)
    assert (opened.kind, opened.bench) == ("bench", played)
    pandas.testing.assert_frame_equal(opened.to_pandas(), played.to_pandas())
    assert "<img" in opened._repr_html_()
    other = coplay.bench("fast", families="told", seeds=1, workers=1)
    difference = next(line for line in opened.compare(other.folder).findings if line.startswith("Difference"))
    assert float(difference.split()[1].replace("−", "-")[:-1]) == pytest.approx(
        played.score - other.score, abs=0.6
    )


def test_a_study_opens_with_the_rows_of_its_report():
    shutil.copytree(next((ROOT / "tests/studies/schema_1").rglob("study.db")).parent, "study")
    before = files_in("study")
    results = coplay.open_results("study")
    games = results.to_pandas()
    assert (results.kind, files_in("study")) == ("study", before)
    assert "<img" in results._repr_html_()
    assert command("report", "study") == 0
    rows = rows_of("study")
    assert list(games.columns) == list(rows[0])
    assert list(games.participant) == [row["participant"] for row in rows] != []


def test_a_folder_of_something_else_is_refused():
    with pytest.raises(coplay.BadInput, match="no such folder"):
        coplay.open_results("nowhere")
    with pytest.raises(coplay.BadInput, match="no sweep, bench or study"):
        coplay.open_results(".")
