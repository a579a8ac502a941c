"""`coplay bench`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from coplay.cli import options
from coplay.cli.progress import Workers, dry_run_of, estimate_all, warn
from coplay.errors import BadInput
from coplay.experiments.progress import progress_bar

if TYPE_CHECKING:
    from coplay.experiments.model_run import ModelRun
    from coplay.suite.design import BenchDesign
    from coplay.suite.scores import BenchResult

_INTERRUPTED = 130


def command(
    seats: Annotated[
        list[str] | None,
        Option(
            "--seat",
            metavar="SEAT",
            help="Any seat that needs no person. Several are each scored with each model, and ranked.",
            show_default="dual",
        ),
    ] = None,
    suite: Annotated[
        str | None,
        Option(metavar="FILE", help="A shipped suite, or a suite's file.", show_default="the newest"),
    ] = None,
    models: Annotated[
        list[str] | None,
        Option(
            "--model",
            metavar="NAME",
            help="A litellm model to plan with, or several. `default` is the built-in planner.",
            show_default="the built-in planner",
        ),
    ] = None,
    api_base: options.ApiBase = None,
    latency: options.Latency = None,
    families: Annotated[
        list[str] | None,
        Option(
            "--family",
            metavar="NAME",
            help="A family of the suite, such as told or plain.",
            show_default="all",
        ),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The first seed.")] = 0,
    seeds: Annotated[
        int | None, Option(min=1, metavar="N", help="How many seeds to play.", show_default="the suite's")
    ] = None,
    curve: Annotated[bool, Option("--curve", help="Repeat the seat at latencies from 0 to 30 s.")] = False,
    json: Annotated[
        bool, Option("--json", help="Print one line of JSON for each candidate, and nothing else.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where the results go.", show_default="under results/bench")
    ] = None,
    workers: Workers = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    calls: options.CallsAtOnce = None,
    max_cost: options.MaxCost = None,
    dry_run: options.DryRun = False,
    questions: Annotated[
        Path | None, Option(metavar="FILE", help="Write prompts in OpenAI's batch format, and play no bench.")
    ] = None,
    answers: Annotated[
        Path | None, Option(metavar="FILE", help="Score the replies to those prompts for fact_accuracy.")
    ] = None,
) -> None:
    """Score what a seat adds to a team by thinking: from 0, no thought, to 100, an oracle. It resumes."""
    from coplay.experiments.model_run import ModelRun
    from coplay.suite.candidates import designs_of
    from coplay.suite.design import CURVE

    designs = designs_of(
        {
            "suite": suite,
            "seat": seats,
            "model": models,
            "api_base": api_base,
            "latency": latency,
            "families": families,
            "seed": seed,
            "seeds": seeds,
            "vary": {"latency": CURVE} if curve else None,
        }
    )
    if (questions or answers) and len(designs) > 1:
        raise BadInput("--questions and --answers take one --seat and one --model.")
    if questions and answers:
        raise BadInput("Give --questions first, and --answers once a model has replied.")
    if (questions or answers) and (curve or dry_run):
        raise BadInput("--questions and --answers play no bench, so leave out --curve and --dry-run.")
    if questions:
        _write_questions(designs[0], questions, json)
    elif answers:
        _score_answers(designs[0], answers, json)
    else:
        play_bench(designs, out, workers, scheduler, ModelRun(calls, max_cost), dry_run, json)


def play_bench(
    designs: "list[BenchDesign]",
    out: Path | None,
    workers: int | None,
    scheduler: str | None,
    models: "ModelRun",
    dry_run: bool,
    json: bool = False,
) -> None:
    """Play a bench for each candidate, or count their games, and print the outcome."""
    from contextlib import redirect_stdout

    from coplay.suite.run import benches_of

    with redirect_stdout(sys.stderr):  # What a plug-in prints must not mix with the result.
        benches = benches_of(designs, out, dry_run)
        if not dry_run:
            estimate_all(benches, models, workers, scheduler)
    several, results = len(benches) > 1, []
    for bench in benches if dry_run else []:
        print(f"{bench.design.title}: " * (several and not json), end="")
        dry_run_of(bench, models, workers, json)
    for bench in [] if dry_run else benches:
        title = f"Playing {benches.index(bench) + 1} of {len(benches)}" if several else "Playing"
        try:
            with progress_bar(title, bench.experiment.games) as progress, redirect_stdout(sys.stderr):
                results.append(result := bench.play(workers, scheduler, models, progress, warn))
        except KeyboardInterrupt:
            warn(f"Stopped. The finished games are kept in {bench.folder.path}: run it again for the rest.")
            raise typer.Exit(_INTERRUPTED) from None
        for line in (str(result.tally), *result.warnings):
            warn(line)
        if json:
            print(result.to_json(), flush=True)
        elif several:
            print(f"{result.citation}\nReport: {result.folder / 'report.html'}", flush=True)
        else:
            print_bench(result)
    if several and any(each.score is not None for each in results):
        from coplay.suite.ranking import rank_benches

        print(rank_benches(results, out and out.expanduser()), file=sys.stderr if json else sys.stdout)


def print_bench(result: "BenchResult") -> None:
    """The families, any varied options, the line for a paper, and where the report is."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from coplay.suite.wording import between, budget_words, points, share, total_name

    def table(words: list[str], numbers: list[str]) -> Table:
        return Table(*words, *(Column(name, justify="right") for name in numbers), box=box.SIMPLE_HEAD)

    console = Console(markup=False, highlight=False, emoji=False)
    families = table(
        ["family"], ["score", "95% interval", "floor", "ceiling", *["latency budget"] * bool(result.budgets)]
    )
    for name, each in result.families.items():
        budget = [budget_words(result.budgets[name])] if result.budgets else []
        cells = points(each.score), between(each.low, each.high), points(each.floor), points(each.ceiling)
        families.add_row(name, *cells, *budget)
    if result.families:
        families.add_row(
            total_name(result), points(result.score), between(result.low, result.high), style="bold"
        )
        console.print(families)
    if result.varied:
        keys = [key for key in result.varied[0] if key not in ("score", "low", "high", "families")]
        varied = table(keys, ["score", "95% interval"])
        for point in result.varied:
            varied.add_row(
                *(point[key] for key in keys), points(point["score"]), between(point["low"], point["high"])
            )
        console.print(varied)
    print(f"plain_share {share(result.plain_share)}, fact_accuracy {share(result.fact_accuracy)}")
    print(f"{result.citation}\nReport: {result.folder / 'report.html'}")


def _write_questions(design: "BenchDesign", path: Path, json: bool) -> None:
    from json import dumps

    from coplay.suite.questions import UNNAMED_MODEL, write_questions

    count = write_questions(design, path)
    print(dumps({"questions": count, "file": str(path)}) if json else f"{count} questions are in {path}.")
    if not design.model:
        warn(f"Their model is the placeholder {UNNAMED_MODEL}. Give --model to fill it in.")


def _score_answers(design: "BenchDesign", path: Path, json: bool) -> None:
    from coplay.suite.questions import score_answers

    score = score_answers(design, path)
    if score.answered < score.questions:
        warn(f"Only {score.answered} of {score.questions} questions are answered. The rest are left out.")
    if json:
        print(score.to_json())
        return
    print(*(f"{family:12}{accuracy:.2f}" for family, accuracy in score.families.items()), sep="\n")
    print(
        f"fact_accuracy {score.fact_accuracy:.2f} on {score.answered} questions of bench {score.suite} "
        f"(fingerprint {score.fingerprint}). {score.unusable} replies held no valid plan."
    )
