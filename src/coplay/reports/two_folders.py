"""Compares the games of two folders, condition by condition and pooled."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from coplay.errors import BadInput
from coplay.files.data_frames import pandas
from coplay.measures.statistics import Estimate, Floats, difference
from coplay.reports.blocks import Code, Section, Table, TableCell, Tile, count, estimate_cell
from coplay.reports.comparisons import label
from coplay.reports.notebook import chart_as_html
from coplay.reports.page import PageHead, warnings_of, write_page
from coplay.reports.pooled import pooled_lines, pooled_section
from coplay.reports.pooling import Matchup, pool
from coplay.reports.results import Group, Results
from coplay.reports.style import printable, styled

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_NAMED = 8


class NamedResults(NamedTuple):
    name: str
    results: Results


class ConditionDifference(NamedTuple):
    """One condition's mean score in each folder, and the first minus the second."""

    group: Group
    other: Group
    difference: Estimate


@dataclass(frozen=True)
class Comparison:
    """How one folder's scores differ from another's. In a notebook it shows as its chart."""

    folder: Path
    """It holds the comparison's report.html."""
    findings: Sequence[str]
    """The pooled estimates, in words."""
    warnings: Sequence[str]
    differences: Sequence[ConditionDifference]

    def to_pandas(self) -> "DataFrame":
        """A row for each shared condition: `score`, `other_score`, `difference`, `low`, `high` and `n`."""
        return pandas().DataFrame(
            {"world": group.world, "team": group.team, **group.levels}
            | {"score": group.estimate("score").value, "other_score": other.estimate("score").value}
            | dict(zip(("difference", "low", "high", "n"), estimate, strict=True))
            for group, other, estimate in self.differences
        )

    def __repr__(self) -> str:
        return "\n".join([*map(printable, self.findings), f"Report: {self.folder / 'report.html'}"])

    def _repr_html_(self) -> str:
        chart = self.folder / "charts" / "pooled.svg"
        svg = chart.read_text("utf-8") if chart.is_file() else ""
        return chart_as_html(svg, self.findings, self.warnings, self.folder)


def write_comparison(
    own: NamedResults, other: NamedResults, folder: Path, lead: Sequence[Tile]
) -> Comparison:
    """Write report.html and charts/ for two sets of results, with the second as the control.

    Args:
        own: The results to judge.
        other: Those to judge them by.
        folder: Where to write.
        lead: Figures to put first.

    Raises:
        BadInput: They share no condition, or the folder cannot be written to.
    """
    pairs = list(_shared(own.results, other.results))
    if not pairs:
        raise BadInput(
            f"{own.name} and {other.name} have no played condition in common: one has {_named(own.results)}, "
            f"and the other {_named(other.results)}. Compare folders with the same kitchens and levels."
        )
    matchups, differences = [], []
    for group, theirs in pairs:
        first, second = _aligned(group.sample("score"), theirs.sample("score"), own.results, other.results)
        repeats, estimate = group.distinct == theirs.distinct == 1, difference(first, second)
        matchups.append(Matchup(group, first, second, repeats))
        differences.append(ConditionDifference(group, theirs, estimate.bare() if repeats else estimate))
    pooling = pool(own.results, matchups, other.name)
    warnings = [*_warnings(own, [pair[0] for pair in pairs]), *_warnings(other, [pair[1] for pair in pairs])]
    common = len(set(own.results.seeds) & set(other.results.seeds))
    pairing = f"paired by seed, n = {count(common)}" if common else "unpaired, as they share no seeds"
    about = "The conditions that both folders have, with the second folder as the control."
    facts = [*lead, Tile("Conditions in both", count(len(pairs)), pairing)]
    with styled():
        sections = [
            pooled_section(own.results, pooling),
            Section("Each condition", [_table(own, other, differences)]),
            Section("Settings and versions", [Code(_changes(own, other))]),
        ]
        write_page(PageHead(f"{own.name} against {other.name}", about, facts, warnings), sections, folder)
    findings = [*(f"{tile.label}: {tile.value}, {tile.note}" for tile in facts), *pooled_lines(pooling)]
    return Comparison(folder, findings, warnings, differences)


def _shared(own: Results, other: Results) -> Iterator[tuple[Group, Group]]:
    """Conditions with one kitchen, team and levels. If each has one team that the other lacks, they match."""

    def levels(results: Results, group: Group) -> frozenset[tuple[str, str | None]]:
        """Less the settings that only one folder names and does not vary."""
        told = (key for key in results.factors if key in common or len(results.factors[key]) > 1)
        return frozenset((key, group.levels[key]) for key in told if group.levels[key] is not None)

    common = own.factors.keys() & other.factors.keys()
    ours, theirs = ({group.team for group in results.groups} for results in (own, other))
    only = ours - theirs, theirs - ours
    renamed = dict(zip(*only, strict=True)) if len(only[0]) == len(only[1]) == 1 else {}
    held = {(group.world, group.team, levels(other, group)): group for group in other.played}
    for group in own.played:
        if match := held.get((group.world, renamed.get(group.team, group.team), levels(own, group))):
            yield group, match


def _aligned(first: Floats, second: Floats, own: Results, other: Results) -> tuple[Floats, Floats]:
    """Both samples over one list of units. The same seed is one unit, and participants never are."""
    ours: list[object] = [*own.seeds] or [("own", unit) for unit in range(own.units)]
    theirs: list[object] = [*other.seeds] or [("other", unit) for unit in range(other.units)]
    places = {unit: place for place, unit in enumerate(dict.fromkeys([*ours, *theirs]))}
    both = np.full((2, len(places)), np.nan)
    both[0, [places[unit] for unit in ours]] = first
    both[1, [places[unit] for unit in theirs]] = second
    return both[0], both[1]


def _table(own: NamedResults, other: NamedResults, differences: Sequence[ConditionDifference]) -> Table:
    rows: list[list[str | TableCell]] = [
        [
            label(own.results, group) + f" (against {theirs.team})" * (theirs.team != group.team),
            *(estimate_cell(each.estimate("score")) for each in (group, theirs)),
            *(str(estimate.n), estimate_cell(estimate, difference=True)),
        ]
        for group, theirs, estimate in differences
    ]
    caption = (
        "Mean scores with 95% bootstrap intervals. A difference is taken over the seeds that both have, if "
        "there are any. It is bold where its interval leaves out 0, with no correction for their number."
    )
    return Table(["Condition", own.name, other.name, "n", "Difference"], rows, caption)


def _warnings(named: NamedResults, matched: Sequence[Group]) -> Iterator[str]:
    yield from (f"{named.name}: {warning}" for warning in warnings_of(named.results))
    compared = set(matched)
    if rest := [group for group in named.results.played if group not in compared]:
        yield f"Only {named.name} has {_named(named.results, rest)}."


def _named(results: Results, groups: Sequence[Group] | None = None) -> str:
    names = [
        label(results, group) + f" in {group.world}" * (len(results.worlds) == 1)
        for group in groups or results.played
    ]
    more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
    return "; ".join(names[:_MOST_NAMED]) + more or "no game"


def _changes(own: NamedResults, other: NamedResults) -> str:
    def lines(results: Results) -> list[str]:
        return [
            *(f"# {name} {each}" for name, each in results.versions.items()),
            *results.source.splitlines(),
        ]

    changes = difflib.unified_diff(
        lines(other.results), lines(own.results), other.name, own.name, lineterm=""
    )
    return "\n".join(changes) or "Their settings and versions are the same."
