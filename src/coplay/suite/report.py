"""A bench's report: the score, the families beside the baselines, the latency curves and the map."""

from collections.abc import Sequence
from statistics import fmean

from coplay.reference_players.catalogue import ORACLE, REFERENCE_PLAYERS
from coplay.reports.blocks import Block, Chart, Code, Section, Table, TableCell, Tile, count
from coplay.reports.page import PageHead, ReportPage
from coplay.reports.style import printable, styled
from coplay.suite import charts
from coplay.suite.baselines import Baseline, MapPoint, shipped_baselines
from coplay.suite.design import CANDIDATE, FLOOR
from coplay.suite.glossary import BASELINES, HIDDEN, SCALE, TERMS
from coplay.suite.lost_points import lost_points
from coplay.suite.scores import BenchGames, BenchResult, FamilyScore
from coplay.suite.wording import NOTHING, between, budget_words, over_seeds, points, share, total_name

_SHOWN_BASELINES = ("fast", "keyword", "dual")


def bench_page(games: BenchGames, result: BenchResult) -> ReportPage:
    latency = (
        "It makes no plans" if result.latency_s is None else f"at a median latency of {result.latency_s:g} s"
    )
    interval = between(result.low, result.high)
    score = f"95% interval {interval}" if interval else "No interval"
    played = len(games.folder.manifest.conditions) * result.seeds
    facts = [
        Tile("Score", points(result.score), f"{score}, n = {result.seeds} seeds"),
        Tile("Plain share", share(result.plain_share), "of the fast mind's points, with nothing hidden"),
        Tile("Fact accuracy", share(result.fact_accuracy), latency),
        Tile("Games", count(played), "with those of the floors and the ceilings"),
    ]
    head = PageHead(
        f"{result.name} on bench {result.suite}",
        games.design.about
        or f"What the candidate, {result.name}, adds to a team of cooks by thinking: from 0, the best player "
        "who does not think, to 100, one who is handed every hidden fact.",
        [tile for tile in facts if tile.label != "Plain share" or games.plain],
        result.warnings,
    )
    with styled():
        sections = [
            Section("For a paper", [Code(result.citation), _COMPARING]),
            Section("Families", _families(games, result)),
            Section("Where it lost its points", lost_points(games, result)),
            Section("Latency", _latency(games, result)),
            Section("Accuracy against latency", _map(games, result)),
            Section("Scenarios", _scenarios(games, result)),
            Section("Terms", [TERMS]),
            Section("Settings and versions", _settings(games)),
        ]
    return ReportPage(head, sections)


_COMPARING = (
    "Two scores compare when their fingerprints are equal. `coplay check FOLDER` plays these games again, "
    "with no key, and works the score out afresh."
)


def _families(games: BenchGames, result: BenchResult) -> list[Block]:
    if not games.scored:
        return []
    total = total_name(result)
    scores = {total: games.score(games.scored), **result.families}
    shipped = shipped_baselines()
    shown = [name for name in _SHOWN_BASELINES if name in shipped.agents]
    shown *= shipped.covers(result.suite, result.families)
    others = {f"{name} (baseline)": _by_row(shipped.agents[name], result) for name in shown}
    accuracies = {total: result.fact_accuracy} | {
        name: games.fact_accuracy(each) for name, each in games.families.items()
    }
    rows: list[list[str | TableCell]] = [
        [
            name,
            "The mean of the families" if name == total else HIDDEN.get(name, ""),
            _cell(score),
            *(points(theirs[name]) for theirs in others.values()),
            *(share(accuracies[name]), points(score.floor), points(score.ceiling)),
        ]
        for name, score in scores.items()
    ]
    head = ["Family", "What is hidden", "Score", *others, "Fact accuracy", "Floor", "Ceiling"]
    bands = _bands(result, "Lines")
    caption = f"The score and the fact accuracy are those of `{result.name}`, over n = {result.seeds} seeds. "
    return [
        SCALE,
        Chart("families", charts.beside_baselines(result.name, scores, others), bands),
        Table(head, rows, caption + "Floor and ceiling are mean points in a game.", words=2),
        _baselines(shown, result),
    ]


def _bands(result: BenchResult, drawn_as: str) -> str:
    if result.low is None:
        return f"{over_seeds(result.seeds)}, too few for intervals."
    return f"{over_seeds(result.seeds)}. {drawn_as} are 95% intervals, from a bootstrap over the seeds."


def _by_row(baseline: Baseline, result: BenchResult) -> dict[str, float]:
    """A baseline's scores, with the mean taken over the families that the candidate played."""
    return {
        total_name(result): fmean(baseline.families[name] for name in result.families),
        **baseline.families,
    }


def _baselines(names: Sequence[str], result: BenchResult) -> Table | str:
    shipped, rows = shipped_baselines(), []
    for name in names:
        each = shipped.agents[name]
        latency = NOTHING if each.latency_s is None else f"{each.latency_s:g} s"
        rows.append([name, BASELINES[name], latency, str(each.seeds)])
    caption = (
        f"These were not played in this run. Their scores ship with coplay, from seeds that begin at "
        f"{shipped.first_seed}. A baseline that does not think can be below 0, since in each scenario the "
        "floor is whichever such player does best there, often a reflex that was tuned for it."
    )
    if shipped.fingerprint != result.fingerprint:
        caption += f" Their run's fingerprint is {shipped.fingerprint}, so they are only a rough guide."
    return Table(["Baseline", "What it is", "Latency", "Seeds"], rows, caption, words=2) if rows else ""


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
    budget = "The budget is the latency at which half of the first score is gone."
    return [
        Chart("latency", figure, f"{_bands(result, 'Bands')} {budget}"),
        Table(["Family", "Latency budget", *curve], table, _bands(result, "Small figures"), words=2),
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
        words += f" {over_seeds(result.seeds)} at each dot, with no interval."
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
        words += (
            " This map was not played in this run: it ships with coplay. "
            f"{over_seeds(shipped_baselines().map_seeds)} at each dot, with no interval."
        )
        if result.latency_s is not None and result.fact_accuracy is not None:
            marks[result.name] = (result.latency_s, result.fact_accuracy)
            words += (
                f" The star is `{result.name}`, at its median latency and its fact accuracy. It scores "
                f"{points(result.score)}, which can be more than the oracle does there, since naming no fact "
                "costs less than a wrong one."
            )
        else:
            words += f" `{result.name}` makes no plans, so it has no place on the map."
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
        head = [*games.design.vary, "Score", *result.families]
        blocks.append(Table(head, rows, _bands(result, "Small figures"), words=len(games.design.vary)))
    return blocks


def _scenarios(games: BenchGames, result: BenchResult) -> list[Block]:
    rows: list[list[str | TableCell]] = []
    for each in games.design.scenarios:
        own, floor = (points(games.points([each], team).mean()) for team in (CANDIDATE, FLOOR))
        score = games.score([each]) if each in games.scored else None
        cells: list[str | TableCell] = [points(score.ceiling), _cell(score)] if score else ["", ""]
        player = REFERENCE_PLAYERS.get(name := (each.floor or "").partition(",")[0])
        who = TableCell(name, player.about if player else "")
        rows.append([each.name, who, str(len(each.partner) + 1), floor, own, *cells])
    head = ["Scenario", "Floor's player", "Chefs", "Floor", printable(result.name, 40), "Ceiling", "Score"]
    caption = f"Points in a game, and the score that they make. {_bands(result, 'Small figures')}"
    return [Table(head, rows, caption, words=2)]


def _settings(games: BenchGames) -> list[Block]:
    manifest = games.folder.manifest
    versions = ", ".join(f"{name} {version}" for name, version in manifest.versions.items())
    if manifest.harness:
        return [f"Played through {manifest.harness}, with: {versions}.", Code(manifest.experiment)]
    return [
        f"Played with: {versions}. To run it again, give this command in the folder's `source/`, which has "
        "the code of any agent that is not coplay's, and these settings as `bench.toml`.",
        Code(games.design.command),
        Code(manifest.experiment),
    ]


def _cell(score: FamilyScore) -> TableCell:
    return TableCell(points(score.score), between(score.low, score.high), strong=True)
