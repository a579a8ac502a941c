"""A bench's report: the score, the families beside the baselines, the latency curves and the map."""

from statistics import fmean

from coplay.reference_players.catalogue import ORACLE
from coplay.reports.blocks import Block, Chart, Code, Section, Table, TableCell, Tile, count
from coplay.reports.page import PageHead, write_page
from coplay.reports.style import styled
from coplay.suite import charts
from coplay.suite.baselines import Baseline, MapPoint, shipped_baselines
from coplay.suite.design import CANDIDATE, FLOOR
from coplay.suite.scores import BenchGames, BenchResult, FamilyScore
from coplay.suite.wording import between, budget_words, points, share, total_name

_SHOWN_BASELINES = ("fast", "keyword", "dual")
_HIDDEN = {
    "told": "Orders that the partner tells of",
    "watched": "Orders that show in what the partner fetches",
    "booked": "Orders that are told long before they open",
    "preference": "The partner's favourite dish",
    "convention": "Orders that the partner signals in a code",
    "unaware": "The orders that the partner has missed",
}


def write_bench_report(games: BenchGames, result: BenchResult) -> None:
    """Write report.html and charts/ in the bench's folder."""
    latency = (
        "It makes no plans" if result.latency_s is None else f"at a median latency of {result.latency_s:g} s"
    )
    interval = between(result.low, result.high)
    head = PageHead(
        f"{result.name} on bench {result.suite}",
        games.design.about
        or "What this seat adds to a team by thinking, from the best player who does not think, 0, to one "
        "who is handed the hidden fact, 100.",
        [
            Tile("Score", points(result.score), f"95% interval {interval}" if interval else "No interval"),
            Tile("Plain share", share(result.plain_share), "of the fast mind's score, with nothing hidden"),
            Tile("Fact accuracy", share(result.fact_accuracy), latency),
            Tile(
                "Games",
                count(len(games.folder.manifest.conditions) * result.seeds),
                f"on {result.seeds} seeds",
            ),
        ],
        result.warnings,
    )
    with styled():
        sections = [
            Section("For a paper", [Code(result.citation), _COMPARING]),
            Section("Families", _families(games, result)),
            Section("Latency", _latency(games, result)),
            Section("Accuracy against latency", _map(games, result)),
            Section("Scenarios", _scenarios(games)),
            Section("Settings and versions", _settings(games)),
        ]
        write_page(head, sections, games.folder.path)


_COMPARING = (
    "Two scores compare when their fingerprints are equal. The partners are proxies, so this is no result "
    "with people."
)


def _families(games: BenchGames, result: BenchResult) -> list[Block]:
    if not games.scored:
        return []
    scores = {total_name(result): games.score(games.scored), **result.families}
    shipped = shipped_baselines()
    others = {
        name: _by_row(shipped.agents[name], result)
        for name in _SHOWN_BASELINES
        if name in shipped.agents and shipped.covers(result.suite, result.families)
    }
    accuracies = {total_name(result): result.fact_accuracy} | {
        name: games.fact_accuracy(each) for name, each in games.families.items()
    }
    rows = [
        [
            name,
            "The mean of the families" if name == total_name(result) else _HIDDEN.get(name, ""),
            _cell(score),
        ]
        + [points(theirs[name]) for theirs in others.values()]
        + [share(accuracies[name]), points(score.floor), points(score.ceiling)]
        for name, score in scores.items()
    ]
    head = ["Family", "Hidden", "Score", *others, "Fact accuracy", "Floor", "Ceiling"]
    caption = "Floor and ceiling are mean game scores. " + _provenance(result)
    figure = charts.beside_baselines("this run", scores, others)
    return [
        Chart(
            "families", figure, "Bars are scores, and lines are 95% intervals from a bootstrap over seeds."
        ),
        Table(head, rows, caption, words=2),  # type: ignore[arg-type]
    ]


def _by_row(baseline: Baseline, result: BenchResult) -> dict[str, float]:
    """A baseline's scores, with the mean taken over the families that the candidate played."""
    return {
        total_name(result): fmean(baseline.families[name] for name in result.families),
        **baseline.families,
    }


def _provenance(result: BenchResult) -> str:
    shipped = shipped_baselines()
    words = f"The baselines' figures ship with coplay, and are from seeds that begin at {shipped.first_seed}."
    if shipped.fingerprint != result.fingerprint:
        words += f" Their fingerprint is {shipped.fingerprint or 'unknown'}, so they are only a rough guide."
    return words


def _latency(games: BenchGames, result: BenchResult) -> list[Block]:
    if not (curve := games.curve()) or not games.scored:
        thinks = result.latency_s is not None and games.scored and not result.varied
        return (
            ["Add `--curve` for the score at each latency, and each family's latency budget."]
            if thinks
            else []
        )
    rows = {total_name(result): games.scored} | games.families
    curves = {name: [games.score(each, {"latency": level}) for level in curve] for name, each in rows.items()}
    budgets = {
        total_name(result): dict(zip(("seconds", "low", "high"), games.budget(games.scored), strict=False))
    }
    budgets |= result.budgets
    figure = charts.latency_curves(
        list(curve.values()), curves, {name: each["seconds"] for name, each in budgets.items()}
    )
    table: list[list[str | TableCell]] = [
        [name, budget_words(budgets[name]), *map(_cell, scores)] for name, scores in curves.items()
    ]
    return [
        Chart("latency", figure, "The budget is the latency at which half of the first score is gone."),
        Table(["Family", "Latency budget", *curve], table, words=2),
    ]


def map_points(games: BenchGames, result: BenchResult) -> list[MapPoint]:
    """The bench's own map, if it has crossed the oracle's accuracy with its latency."""
    seconds = games.folder.manifest.factors.get("latency", {})
    crossed = (
        set(games.design.vary) == {"accuracy", "latency"} and min(map(len, games.design.vary.values())) > 1
    )
    return [
        MapPoint(
            accuracy=float(each["accuracy"]),
            latency_s=seconds[each["latency"]] or 0,
            score=each["score"],
            families=each["families"],
        )
        for each in result.varied
        if crossed and games.design.seat.startswith(ORACLE)
    ]


def _map(games: BenchGames, result: BenchResult) -> list[Block]:
    words = "The oracle is handed each fact this late, and rightly this often. Lines join equal scores."
    blocks: list[Block] = []
    if own := map_points(games, result):
        blocks.append(Chart("map", charts.accuracy_map(own, {}), words))
    elif (
        games.scored
        and (shipped := shipped_baselines().map)
        and shipped_baselines().covers(result.suite, result.families)
    ):
        over_these = [
            each.model_copy(update={"score": fmean(each.families[name] for name in result.families)})
            for each in shipped
        ]
        marks = {}
        if result.latency_s is not None and result.fact_accuracy is not None:
            marks[f"this run: {points(result.score)}"] = (result.latency_s, result.fact_accuracy)
            words += (
                " The star is the candidate, at its median latency and its `fact_accuracy`. It can score "
                "more than the oracle does there, since naming no fact costs less than a wrong one."
            )
        else:
            words += " The candidate makes no plans, so it has no place on the map."
        blocks.append(Chart("map", charts.accuracy_map(over_these, marks), words))
    if result.varied and not games.curve():
        rows = [
            [
                *(each[key] for key in games.design.vary),
                TableCell(points(each["score"]), between(each["low"], each["high"])),
            ]
            + [points(value) for value in each["families"].values()]
            for each in result.varied
        ]
        blocks.append(
            Table([*games.design.vary, "Score", *result.families], rows, words=len(games.design.vary))
        )
    return blocks


def _scenarios(games: BenchGames) -> list[Block]:
    rows: list[list[str | TableCell]] = []
    for each in games.design.scenarios:
        own, floor = (points(games.points([each], team).mean()) for team in (CANDIDATE, FLOOR))
        score = games.score([each]) if each in games.scored else None
        cells = [points(score.ceiling), _cell(score)] if score else ["", ""]
        rows.append([each.name, ", ".join(each.partner), each.floor or "", floor, own, *cells])
    head = ["Kitchen", "Partner", "Floor's player", "Floor", "Candidate", "Ceiling", "Score"]
    return [Table(head, rows, "Mean game scores. `coplay replay` opens any game under recordings/.", words=3)]


def _settings(games: BenchGames) -> list[Block]:
    manifest = games.folder.manifest
    versions = ", ".join(f"{name} {version}" for name, version in manifest.versions.items())
    return [
        f"Played with: {versions}. To repeat it, save this in a file and give that to `coplay sweep`.",
        Code(manifest.experiment),
    ]


def _cell(score: FamilyScore) -> TableCell:
    return TableCell(points(score.score), between(score.low, score.high), strong=True)
