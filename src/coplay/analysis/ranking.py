"""`coplay.rank`: any number of folders in one ranked table."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from coplay.analysis.saved import SavedResults, check_free, open_results
from coplay.errors import BadInput
from coplay.measures.statistics import mean_interval
from coplay.reports.blocks import Tile
from coplay.reports.comparisons import level_words
from coplay.reports.leaderboard import Ranking, write_ranking
from coplay.reports.page import PageHead, warnings_of
from coplay.reports.ranking import Entry
from coplay.reports.results import Group
from coplay.suite.candidates import MAX_CANDIDATES
from coplay.suite.ranking import beside, rank_benches
from coplay.suite.scores import BenchResult


def rank(
    results: Iterable[BenchResult | SavedResults | str | Path], out: str | Path | None = None
) -> Ranking:
    """Rank benches, or the teams of sweeps and studies, on one page, as `coplay report` does.

    Args:
        results: What `bench`, `sweep` or `open_results` returned, or the folders. None of them is changed.
        out: Where the page goes. By default, a folder beside the first.

    Returns:
        The ranking, with each pair's difference.

    Raises:
        BadInput: A folder is wrong or unfinished, they have nothing in common, or `out` holds other results.
    """
    given = [results] if isinstance(results, str | Path) else results
    opened = [open_results(each) if isinstance(each, str | Path) else each for each in given]
    if not (opened := list({each.folder.resolve(): each for each in opened}.values())):
        raise BadInput("There is nothing to rank. Give some folders.")
    folder = Path(out).expanduser() if out else beside([each.folder for each in opened])
    check_free(folder)
    others = [each for each in opened if isinstance(each, SavedResults) and each.kind != "bench"]
    if not others:
        return rank_benches(list(map(_scored, opened)), folder)
    if len(others) < len(opened):
        raise BadInput(f"{others[0].folder}: a {others[0].kind} has no bench's score. Rank it apart.")
    return _rank_teams(others, folder)


def _scored(results: BenchResult | SavedResults) -> BenchResult:
    if found := results if isinstance(results, BenchResult) else results.bench:
        return found
    raise BadInput(f"{results.folder}: some of its games are failed or unplayed. Run its bench again first.")


def _rank_teams(folders: Sequence[SavedResults], out: Path) -> Ranking:
    """Each team of each folder under each of its settings, by its mean score in the kitchens of them all."""
    played = [[group.world for group in each.scores.played] for each in folders]
    if not (worlds := [world for world in dict.fromkeys(played[0]) if all(world in each for each in played)]):
        raise BadInput("These folders have no played kitchen in common. Rank folders with the same kitchens.")
    twins = Counter(each.folder.resolve().name for each in folders)
    entries, warnings = [], []
    for number, saved in enumerate(folders, 1):
        name = saved.folder.resolve().name
        name += f" ({number})" * (twins[name] > 1)
        warnings += [f"{name}: {text}" for text in warnings_of(saved.scores)]
        warnings += [
            f"{name}: {world} is left out, as another folder lacks it."
            for world in saved.scores.worlds
            if world not in worlds
        ]
        for team, groups in _teams(saved, worlds):
            words = " · ".join([*([name] if len(folders) > 1 else []), team])
            if entry := _entry(words, saved, groups):
                entries.append(entry)
            else:
                warnings.append(f"{words} is not ranked, as no {saved.scores.unit} has it in every kitchen.")
    if not 0 < len(entries) <= MAX_CANDIDATES:
        raise BadInput(f"A ranking takes 1 to {MAX_CANDIDATES} teams that played in the same kitchens.")
    about = "Each team's mean points in a game, over the kitchens that all the folders have."
    facts = [Tile("Teams", str(len(entries))), Tile("Kitchens", str(len(worlds)), ", ".join(worlds[:6]))]
    unit = " or ".join(dict.fromkeys(f"{each.scores.unit}s" for each in folders))
    return write_ranking(entries, PageHead("Ranking", about, facts, warnings), unit, [], out)


def _teams(saved: SavedResults, worlds: Sequence[str]) -> Iterator[tuple[str, list[Group | None]]]:
    scores = saved.scores
    mixes = {" · ".join([each.team, *level_words(scores, each.levels)]): each for each in scores.played}
    for name, group in mixes.items():
        yield name, [scores.find(world, group.team, group.levels) for world in worlds]


def _entry(name: str, saved: SavedResults, found: Sequence[Group | None]) -> Entry | None:
    if len(groups := [each for each in found if each]) < len(found):
        return None
    sample = np.mean([group.sample("score") for group in groups], axis=0)
    units: Sequence[Hashable] = saved.scores.seeds or [(saved.folder, unit) for unit in range(len(sample))]
    by_unit = {unit: float(score) for unit, score in zip(units, sample, strict=True) if not np.isnan(score)}
    score = mean_interval(sample)
    latencies = [latency for group in groups if (latency := group.mean("latency_p50_s")) is not None]
    costs = [group.totals["cost_usd"] / group.games for group in groups if "cost_usd" in group.totals]
    entry = Entry(
        name,
        score.bare() if all(group.distinct == 1 for group in groups) else score,
        by_unit,
        {group.world: group.estimate("score") for group in groups},
        float(np.mean(latencies)) if latencies else None,
        float(np.mean(costs)) if costs else None,
        saved.folder,
    )
    return entry if by_unit else None
