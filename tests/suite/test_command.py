import json
from pathlib import Path

import pytest
from sweeping import coplay as command
from sweeping import rows_of

import coplay
from coplay.suite.scenarios import load_suite

SMALL = ("--suite", "v1", "--family", "watched", "--seeds", 2, "--workers", 1)


def test_a_bench_prints_one_line_of_json_resumes_and_keeps_its_floors_and_ceilings(capfd):
    assert command("bench", *SMALL, "--json", "--out", "first") == 0
    (line,) = capfd.readouterr().out.splitlines()
    found = json.loads(line)
    assert {"suite", "fingerprint", "seat", "score", "low", "high", "plain_share", "families"} <= set(found)
    assert (found["suite"], found["seat"], list(found["families"])) == ("v1", "dual", ["watched"])
    assert (found["low"], found["high"], found["whole"], found["kept_up"]) == (None, None, False, True)
    assert 0.4 < found["fact_accuracy"] <= 1

    def mean(world, team):
        rows = [row for row in rows_of("first") if (row["world"], row["team"]) == (world, team)]
        return sum(float(row["score"]) for row in rows) / len(rows)

    worlds = {row["world"] for row in rows_of("first")}
    shares = [
        (mean(each, "candidate") - mean(each, "floor")) / (mean(each, "ceiling") - mean(each, "floor"))
        for each in worlds
    ]
    assert found["score"] == pytest.approx(100 * sum(shares) / 3)
    page = Path("first/report.html").read_text("utf-8")
    assert found["fingerprint"] in page and "keyword" not in page  # The baselines that ship are v2's.

    written = {path: path.stat().st_mtime_ns for path in Path("first").rglob("*.jsonl*")}
    again = coplay.bench(suite="v1", families=["watched"], seeds=2, out="first")
    assert again.score == found["score"] and found["fingerprint"] in again.citation
    assert written and written == {path: path.stat().st_mtime_ns for path in written}
    assert len(coplay.open_results("first").to_pandas()) == 18

    oracle = coplay.bench("oracle", suite="v1", families="watched", seeds=2, workers=1)
    assert (oracle.score, oracle.tally, again.tally.played) == (pytest.approx(100), (6, 0, 12), 0)

    assert command("bench", *SMALL, "--seat", "fast", "--out", "first") == 2


def test_a_curve_gives_the_score_at_each_latency_and_a_budget(monkeypatch):
    monkeypatch.setattr("coplay.suite.run.CURVE", ("1s", "30s"))
    result = coplay.bench(suite="v1", families="watched", seeds=2, curve=True, workers=1)
    quick, slow = (each["score"] for each in result.varied)
    assert quick == result.score > 2 * slow
    assert list(result.to_pandas().query("latency == '1s'").team) == ["candidate"] * 6
    assert "Latency budget" in (result.folder / "report.html").read_text("utf-8")


def test_a_report_of_v2_sets_the_candidate_beside_what_ships():
    result = coplay.bench("fast_mind", families="watched", seeds=1, workers=1)
    page = (result.folder / "report.html").read_text("utf-8")
    assert "Accuracy against latency" in page and "keyword" in page


def test_plain_alone_has_a_share_and_no_score():
    result = coplay.bench("fast_mind", families="plain", seeds=1, workers=1)
    assert (result.score, result.plain_share) == (None, 1)


def test_a_dry_run_counts_the_games_and_plays_none(capsys):
    assert command("bench", "--dry-run", "--json", "--seeds", 2) == 0
    scored = len(load_suite().scenarios_of()) - 2
    assert json.loads(capsys.readouterr().out) == {"games": 2 * (scored * 3 + 2 * 2), "model_calls": 0}
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--family", "tolled"], "told"),
        (["--seat", "keyboard"], "Nobody can take"),
        (["--seat", "dual,memory=notes.json"], "depend on those before"),
        (["--seat", "fast", "--curve"], "no latency to vary"),
        (["--seat", "oracle,accuracy=70"], "accuracy"),
        (["--seat", "react"], "needs a language model"),
        (["--questions", "q", "--answers", "a"], "--questions first"),
        (["--questions", "q", "--family", "plain"], "Nothing is hidden"),
    ],
)
def test_a_mistake_is_named_before_any_game(words, cause, capsys):
    assert command("bench", *words) == 2
    assert cause in " ".join(capsys.readouterr().err.split()) and not Path("results").exists()


OWN = """
import coplay

class Listener(coplay.Agent):
    async def run(self):
        print("starting")
        self.steer()
        while True:
            text = (await self.hear()).text
            words = await self.compute(str.replace, text, " ", "_")
            named = [dish for dish in self.world.kitchen.dishes if dish in words]
            self.steer({"heard": [{"dish": dish} for dish in named]})

class Doer(coplay.Agent):
    async def run(self):
        while True:
            await self.compute(int, latency="20s")
"""


def test_an_architecture_is_judged_by_how_it_steers_and_what_it_prints_stays_out_of_the_json(capfd):
    Path("own_for_bench.py").write_text(OWN, encoding="utf-8")
    small = ("--suite", "v1", "--family", "told", "--seeds", 1, "--workers", 1, "--json")
    assert command("bench", "--seat", "own_for_bench:Listener", *small) == 0
    printed = capfd.readouterr()
    assert json.loads(printed.out)["fact_accuracy"] > 0.2 and "starting" in printed.err
    assert command("bench", "--seat", "own_for_bench:Doer", *small) == 0
    assert json.loads(capfd.readouterr().out)["fact_accuracy"] is None
