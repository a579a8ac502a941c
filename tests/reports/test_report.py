"""The report: its comparisons, and the page in a real browser."""

import shutil
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from real_parts import program
from scripted_games import GIVER, TAKER, played
from sweeping import coplay, rows_of, write_experiment

from coplay.experiments.jobs import digest_of
from coplay.experiments.table import write_csv
from coplay.measures.selectors import pick
from coplay.measures.statistics import Estimate
from coplay.reports.blocks import estimate_cell
from coplay.reports.comparisons import axis_of, budgets_of, control_of, first_of, panels_of
from coplay.reports.outcomes import Outcomes
from coplay.reports.page import warnings_of, write_report
from coplay.reports.results import Results
from coplay.reports.style import as_svg

LATENCIES = {"8s": 8.0, "0": 0.0, "2s": 2.0}
ODD_NAME = "=<img src=x onerror=alert(1)> $\\oops$"


def results_of(factors, control="fast", units=8):
    return Results("test", "", units, factors, control)


def scored(results, team, levels, scores, world="kitchen"):
    group = results.group(world, team, levels)
    group.games = len(scores)
    for unit, score in enumerate(scores):
        group.put("score", unit, score)
    return group


def test_each_line_is_paired_with_the_control_under_the_same_settings():
    results = results_of({"talk": {"on": None, "off": None}, "latency": LATENCIES})
    luck = np.arange(8) * 100
    for talk, base in (("on", 0), ("off", 1000)):
        scored(results, "fast", {"talk": talk, "latency": None}, luck + base)
        for latency, gain in (("8s", 0), ("0", 40), ("2s", 30 if talk == "on" else 20)):
            last = scored(results, "dual", {"talk": talk, "latency": latency}, luck + base + gain)
    axis = axis_of(results)
    assert (axis.key, axis.levels, axis.is_latency) == ("latency", ["0", "2s", "8s"], True)
    assert last.minus(control_of(results, last), "score") == (20, 20, 20, 8)
    assert last.minus(first_of(results, last, "latency"), "score").value == -20
    budgets = budgets_of(results, axis, panels_of(results, axis))
    assert [(each.line, each.seconds.value) for each in budgets] == [
        ("dual · talk on", 4),
        ("dual · talk off", 2),
    ]


def test_levels_with_an_equal_mean_are_not_put_on_a_scale():
    assert axis_of(results_of({"latency": {"6s": 6.0, "lognormal:5.295s:0.5": 6.0001}})).places is None
    assert axis_of(results_of({"order_every": {"60": None, "20": None}})).places == [20, 60]


def test_too_many_lines_are_split_into_panels_that_each_have_the_control():
    results = results_of({"latency": LATENCIES, "period": {f"{n}s": None for n in range(9)}})
    scored(results, "fast", {"latency": None, "period": None}, [1])
    for period in results.factors["period"]:
        scored(results, "dual", {"latency": "0", "period": period}, [1])
    panels = panels_of(results, axis_of(results))
    assert [[line.name for line in panel.lines] for panel in panels] == [["fast", "dual"]] * 9


def test_groups_with_no_unit_in_common_are_compared_unpaired():
    results = results_of({}, units=12)
    one = scored(results, "fast", {}, [1, 2, 3, 4, 5, 6])
    other = scored(results, "dual", {}, [None] * 6 + [11, 12, 13, 14, 15, 16])
    difference = other.minus(one, "score")
    assert difference.value == 10 and 5 < difference.low < 10 < difference.high < 15


def test_one_game_over_and_over_has_no_interval():
    results, path = results_of({}), Path(played(GIVER, TAKER).recording)
    group = results.group("kitchen", "fast", {})
    for unit in range(7):
        group.add(unit, digest_of(path), path)
    assert (group.distinct, group.estimate("score")) == (1, (20, None, None, 7))
    group.add(7, digest_of(played(GIVER + "N", TAKER).recording), path)
    assert (group.distinct, group.estimate("score")) == (2, (20, 20, 20, 8))


def test_a_broken_planner_cannot_pass_for_a_slow_one():
    results = results_of({})
    scored(results, "fast", {}, [1]).totals = {"thoughts_asked": 90, "thoughts_failed": 0}
    scored(results, "dual", {}, [1]).totals = {"thoughts_asked": 10, "thoughts_failed": 8}
    assert warnings_of(results)[0].startswith("8 of 100 thoughts failed, and 80% in dual")


def test_counts_are_summed_over_seats_and_shares_are_averaged():
    seats = [{"messages": 3, "idle_share": 0.5}, {"messages": 4, "idle_share": 0.25}, {"messages": 1}]
    result, kinds = {"score": 9, "team": {"fires": 2}, "seats": seats}, ["proxy", "agent", "agent"]
    names = (
        "score",
        "fires",
        "messages",
        "agents.messages",
        "idle_share",
        "seat2.idle_share",
        "people.halts",
    )
    assert [pick(name, result, kinds) for name in names] == [9, 2, 8, 5, 0.375, 0.25, None]


def test_an_estimate_and_its_interval_have_the_same_decimals():
    assert estimate_cell(Estimate(17.75, 6.5, 29.2, 20), difference=True)[:3] == (
        "+17.8",
        "+6.5 to +29.2",
        True,
    )


def test_a_latency_chart_gives_each_budget_with_its_interval():
    results = results_of({"latency": LATENCIES})
    luck = np.arange(8) * 100
    scored(results, "fast", {"latency": None}, luck)
    for latency, gain in (("0", 40), ("2s", 30), ("8s", 0)):
        scored(results, "dual", {"latency": latency}, luck + gain)
    chart = as_svg(Outcomes(results).score().blocks[0].figure)
    assert "budget 4.0 s (4.0 to 4.0)" in chart and "fast (no slow mind)" in chart


def test_text_in_a_table_is_never_a_formula():
    write_csv(
        Path("results.csv"), ["a", "b", "c", "d"], [{"a": "=1+1", "b": -10, "c": " @x", "d": 'x,"y"\nz'}]
    )
    assert rows_of(".") == [{"a": "'=1+1", "b": "-10", "c": "' @x", "d": 'x,"y"\nz'}]


def test_a_sweep_with_no_finished_game_still_has_a_page():
    results = results_of({})
    results.group("kitchen", "fast", {})
    results.fail("game-1", "the oven blew up")
    assert "the oven blew up" in write_report(results, Path()).read_text(encoding="utf-8")


def test_a_sweep_folder_of_format_1_still_opens():
    shutil.copytree(Path(__file__).parents[1] / "experiments" / "format_1", "old")
    assert coplay("report", "old", "--workers", 1) == 0
    assert [(row["team"], row["latency"], row["status"]) for row in rows_of("old")] == [
        ("fast", "", "finished"),
        ("dual", "0", "finished"),
        ("dual", "2s", "finished"),
    ]


CUT_OFF = """[...document.querySelectorAll("table, td, svg text")].filter((each) => {
    const box = each.getBoundingClientRect();
    return box.width && (box.left < 0 || box.right > innerWidth || box.height < 7);
}).map((each) => each.textContent)"""


def test_the_page_in_a_real_browser():
    from playwright.sync_api import sync_playwright

    body = f"""control = "fast"
        measures = ["people.idle_share"]
        [teams]
        '{ODD_NAME}' = ["troubled_players:Shouts", "dual"]
        fast = ["typical", "fast"]
        slow = ["typical", "slow"]
        [set]
        ticks = 60
        [vary]
        latency = ["0", "2s"]
    """
    assert coplay("sweep", write_experiment(body, seeds=5), "--out", "out", "--workers", 1) == 0
    assert rows_of("out")[0]["team"] == f"'{ODD_NAME}"
    for name in ("score", "differences", "fluency", "time", "beliefs", "timeline"):
        assert ElementTree.parse(f"out/charts/{name}.svg").getroot().tag.endswith("svg")
        assert Path(f"out/charts/{name}.pdf").read_bytes().startswith(b"%PDF")

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        loaded, complaints = [], []
        page.on("request", lambda request: loaded.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(address := Path("out/report.html").absolute().as_uri())
        assert (loaded, complaints, page.locator("script, img").count()) == ([address], [], 0)
        text = page.locator("main").inner_text()
        chart = page.locator("figure svg").first.text_content()
        titles = " ".join(page.locator("h2").all_inner_texts())
        settings = tomllib.loads(page.locator("pre").inner_text())
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.set_viewport_size({"width": 390, "height": 800})
        assert page.evaluate(CUT_OFF) == []
        assert page.locator("figure svg:visible").count() == page.locator("figure").count()

    assert ODD_NAME in text and ODD_NAME in chart and "<script>document.title" in text
    for words in (
        "cramped_room",
        "typical (a proxy",
        "built-in (not a language model)",
        "latency is imposed",
    ):
        assert words in chart
    for title in (
        "Paired differences",
        "Fluency",
        "Where the time went",
        "Belief",
        "tokens and cost",
        "One game",
    ):
        assert title in titles
    assert "waits for the answer" in text  # What slow's own file says of it.
    assert "Latency budget of slow" in text and "Thoughts failed" in text
    assert settings == tomllib.loads(Path("mine.toml").read_text(encoding="utf-8"))
