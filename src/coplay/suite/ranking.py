"""Several benches on one page."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from coplay.errors import BadInput
from coplay.measures.statistics import Estimate
from coplay.reports.blocks import Section, Table, TableCell, Tile
from coplay.reports.leaderboard import Ranking, write_ranking
from coplay.reports.page import PageHead
from coplay.reports.ranking import Entry
from coplay.suite.glossary import BASELINES, SCALE, TERMS, family_table
from coplay.suite.scores import BenchResult


def rank_benches(results: Sequence[BenchResult], out: Path | None = None) -> Ranking:
    """Write their ranking. Those with another fingerprint than most have are named, and not ranked.

    Args:
        results: The benches.
        out: The folder. By default, one beside the first bench's.

    Raises:
        BadInput: None has a score.
    """
    if not (scored := [each for each in results if each.score is not None]):
        raise BadInput("These benches have no score to rank. Play a family in which something is hidden.")
    fingerprint = Counter(each.fingerprint for each in scored).most_common(1)[0][0]
    ranked = [each for each in scored if each.fingerprint == fingerprint]
    twins = Counter(each.name for each in results)
    names = {each.folder: each.name + f" ({each.folder.name})" * (twins[each.name] > 1) for each in results}
    warnings = [
        f"{names[each.folder]} is not ranked: it played other games, of fingerprint {each.fingerprint}."
        for each in results
        if each.fingerprint != fingerprint
    ]
    for text in dict.fromkeys(text for each in ranked for text in each.warnings):
        whose = [names[each.folder] for each in ranked if text in each.warnings]
        warnings.append(text if len(whose) == len(ranked) else f"{', '.join(whose)}: {text}")
    first = ranked[0]
    played = "all its families" if first.whole else f"{', '.join(first.families)} only"
    facts = [
        Tile("Candidates", str(len(ranked))),
        Tile("Suite", first.suite, played),
        Tile("Fingerprint", fingerprint, "Scores compare when theirs are equal"),
    ]
    folders = Table(
        ["Candidate", "Folder", "For a paper"],
        [
            [TableCell(names[each.folder], BASELINES.get(each.name, "")), each.folder.name, each.citation]
            for each in ranked
        ],
        "`coplay check FOLDER` plays a folder's games again, and works its score out afresh.",
        words=3,
    )
    more = [
        Section("What is scored", [SCALE, family_table(first.families), TERMS]),
        Section("Sources", [folders]),
    ]
    about = "What each candidate adds to a team by thinking, from 0 for no thought to 100 for an oracle."
    head = PageHead(f"Ranking on coplay bench {first.suite}", about, facts, warnings)
    entries = [entry_of(each, names[each.folder]) for each in ranked]
    return write_ranking(entries, head, "seeds", more, out or beside([each.folder for each in results]))


def entry_of(result: BenchResult, name: str) -> Entry:
    remarks = [f"through {result.harness}"] * bool(result.harness)
    remarks += ["could not keep up in real time"] * (not result.kept_up)
    remarks += ["privileged"] * result.privileged
    return Entry(
        name,
        Estimate(result.score, result.low, result.high, result.seeds),
        dict(result.by_seed.items()),
        {
            key: Estimate(each.score, each.low, each.high, result.seeds)
            for key, each in result.families.items()
        },
        result.latency_s,
        result.cost_usd_a_game,
        result.folder,
        ", ".join(remarks),
    )


def beside(folders: Sequence[Path]) -> Path:
    """A place for the ranking of these folders, which is the same whenever they are."""
    names = " ".join(sorted(str(each.resolve()) for each in folders))
    first = folders[0] if folders[0].name not in ("", "..") else folders[0].resolve()
    return first.parent / f"ranking-{hashlib.blake2b(names.encode(), digest_size=3).hexdigest()}"
