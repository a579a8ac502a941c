"""Scores the shipped agents on the suite, and makes the tables, charts and baselines that rest on them.

python benchmarks/suite.py [agents] [curve] [map] [latency] [docs]
python benchmarks/suite.py models --model NAME --api-base URL [--family NAME]... [--seat SEAT]...

`agents` and `map` write src/coplay/suite/baselines.json. `curve` prints the oracle's score at each latency.
`latency` draws the chart of `coplay sweep latency`.
`docs` prints the tables of docs/bench.md and draws its charts. `models` prints a row for each agent
that needs a language model. Every part resumes.
"""

import argparse
import shutil
from pathlib import Path

from tables import heading, row

import coplay
from coplay.files.settings import read_toml
from coplay.files.shipped import ROOT, shipped
from coplay.reports.style import as_svg, styled
from coplay.suite import charts
from coplay.suite.baselines import PATH, Baseline, Baselines
from coplay.suite.candidates import load_benches
from coplay.suite.design import BenchDesign
from coplay.suite.fingerprint import fingerprint_of
from coplay.suite.report import map_points
from coplay.suite.run import Bench
from coplay.suite.scenarios import DEFAULT_SUITE, load_suite, resolve_candidate
from coplay.suite.scores import BenchGames, BenchResult, FamilyScore
from coplay.suite.wording import between, points, share

FIRST_SEED = 0
"""The default run's. Agents are built on other draws, and floors are found on other seeds."""
TOO_LATE = "dual,latency=30s"
CURVE = ("0", "1s", "2s", "4s", "8s", "16s")
SCORED = load_suite().scored_families
IMAGES = ROOT / "docs" / "images"


def needs_a_model(seat: str) -> bool:
    try:
        resolve_candidate(seat)
    except coplay.BadInput:
        return True
    return False


def saved(given: argparse.Namespace) -> Baselines:
    """The baselines so far. Those of another fingerprint or first seed are dropped."""
    held = Baselines.model_validate_json(PATH.read_bytes())
    fresh = Baselines(
        suite=DEFAULT_SUITE, fingerprint=fingerprint_of(load_suite().scenarios_of()), first_seed=given.seed
    )
    return held if (held.fingerprint, held.first_seed) == (fresh.fingerprint, fresh.first_seed) else fresh


def baseline_of(result: BenchResult) -> Baseline:
    return Baseline(
        seeds=result.seeds,
        score=result.score,
        low=result.low,
        high=result.high,
        families={name: each.score for name, each in result.families.items()},
        plain_share=result.plain_share,
        fact_accuracy=result.fact_accuracy,
        latency_s=result.latency_s,
    )


def agents(given: argparse.Namespace) -> None:
    for seat in given.seat or [*shipped("agents"), TOO_LATE]:
        if not needs_a_model(seat):
            result = coplay.bench(seat, seed=given.seed, seeds=given.seeds, workers=given.workers)
            print(result.citation, flush=True)
            given.baselines.agents[seat] = baseline_of(result)


def curve(given: argparse.Namespace) -> None:
    settings = {"seat": "oracle", "families": SCORED, "seed": given.seed, "vary": {"latency": CURVE}}
    design = BenchDesign.model_validate(settings | ({"seeds": given.seeds} if given.seeds else {}))
    found = Bench(design).play(given.workers).varied
    heading("`oracle` at", *CURVE)
    row("Score", *(points(each["score"]) for each in found))
    for family in SCORED:
        row(f"`{family}`", *(points(each["families"][family]) for each in found))


def accuracy_map(given: argparse.Namespace) -> None:
    seeds = {"seed": given.seed, "seeds": given.seeds or load_suite().seeds}
    (design,) = load_benches(shipped("experiments")["accuracy_by_latency"], seeds)
    bench = Bench(design)
    result = bench.play(given.workers)
    found = map_points(BenchGames(design, bench.folder), result)
    given.baselines.map, given.baselines.map_seeds = found, design.seeds


def latency(given: argparse.Namespace) -> None:
    results = coplay.sweep("latency", workers=given.workers)
    shutil.copyfile(results.folder / "charts" / "score.svg", IMAGES / "latency.svg")


def models(given: argparse.Namespace) -> None:
    heading("Seat", "Score", "Median latency", "Fact accuracy")
    for seat in given.seat or ["dual", *filter(needs_a_model, shipped("agents"))]:
        result = coplay.bench(
            seat,
            model=given.model,
            api_base=given.api_base,
            families=given.family,
            seed=given.seed,
            seeds=given.seeds or 1,
        )
        row(f"`{seat}`", points(result.score), f"{result.latency_s} s", share(result.fact_accuracy))


def docs(given: argparse.Namespace) -> None:
    baselines = given.baselines
    heading(
        "Seat",
        "Score",
        "95% interval",
        *(f"`{name}`" for name in SCORED),
        "Plain share",
        "Fact accuracy",
    )
    for seat, each in sorted(baselines.agents.items(), key=lambda pair: -pair[1].score):
        interval = between(each.low, each.high)
        families = (points(each.families[name]) for name in SCORED)
        row(
            f"`{seat}`",
            points(each.score),
            interval,
            *families,
            share(each.plain_share),
            share(each.fact_accuracy),
        )
    latencies = sorted({each.latency_s for each in baselines.map})
    heading("Accuracy", *(f"{each:g} s" for each in latencies))
    score = {(each.accuracy, each.latency_s): each.score for each in baselines.map}
    for accuracy in sorted({each.accuracy for each in baselines.map}, reverse=True):
        row(accuracy, *(points(score[accuracy, each]) for each in latencies))

    dual = baselines.agents["dual"]
    rows = {"suite": FamilyScore(dual.score, dual.low, dual.high, 0, 0)}
    rows |= {name: FamilyScore(score, None, None, 0, 0) for name, score in dual.families.items()}
    others = {
        seat: {"suite": baselines.agents[seat].score, **baselines.agents[seat].families}
        for seat in ("fast", "keyword", TOO_LATE)
    }
    about = read_toml(shipped("experiments")["accuracy_by_latency"])["about"].partition("?")[0] + "?"
    with styled():
        draw(
            charts.beside_baselines("dual at 1 s", rows, others, "What thinking adds, on coplay bench"),
            "bench",
        )
        if baselines.map:
            draw(
                charts.accuracy_map(baselines.map, {"dual": (dual.latency_s, dual.fact_accuracy)}, about),
                "map",
            )


def draw(figure: object, name: str) -> None:
    Path(IMAGES / f"{name}.svg").write_text(as_svg(figure), encoding="utf-8")


def main() -> None:
    parts = {
        "agents": agents,
        "curve": curve,
        "map": accuracy_map,
        "latency": latency,
        "docs": docs,
        "models": models,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "parts", nargs="*", default=["agents", "curve", "map", "latency", "docs"], help=", ".join(parts)
    )
    parser.add_argument("--seat", action="append")
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    parser.add_argument("--seeds", type=int, help="In place of each part's own number.")
    parser.add_argument("--family", action="append", default=[])
    parser.add_argument("--model")
    parser.add_argument("--api-base")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    given.baselines = saved(given)
    try:
        for name in given.parts:
            parts[name](given)
    finally:  # No sooner, since the file is a part of the build, which must not change under a bench.
        PATH.write_text(given.baselines.model_dump_json(indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
