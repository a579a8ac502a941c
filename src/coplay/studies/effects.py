"""The report's tests: the size of each condition's effect, and that of the order in which they came."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

import numpy as np

from coplay.measures.significance import Effect, effect, holm
from coplay.measures.statistics import LEAST_FOR_INTERVAL, Floats, mean_interval
from coplay.reports.blocks import NOTHING, Section, Table, TableCell, estimate_cell, heading, number
from coplay.reports.comparisons import label
from coplay.reports.results import Results

ALPHA = 0.05
_MOST_FOR_ALL_PAIRS = 4


class PlacedValue(NamedTuple):
    """A value that is in a mean, and where in its unit's order it came, from 1."""

    measure: str
    unit: int
    condition: int
    place: int
    value: float


def effects(results: Results) -> Section:
    """Every pair of conditions, or where there are many, each against the first of the control team."""
    groups = sorted(results.groups, key=lambda group: group.team != results.control)
    pairs = list(combinations(groups, 2))[: len(groups) - 1 if len(groups) > _MOST_FOR_ALL_PAIRS else None]
    compared = [(name, base, group) for name in ("score", *results.measures) for base, group in pairs]
    found = [effect(group.sample(name), base.sample(name)) for name, base, group in compared]
    rows = [
        [_title(results, name), f"{label(results, group)} minus {label(results, base)}", *cells]
        for (name, base, group), cells in zip(compared, _tested(found), strict=True)
    ]
    how = (
        "Each is the mean difference over the standard deviation of the differences, with a paired t test."
        if results.paired
        else "Each is the difference of the means over the groups' standard deviation, with Welch's t test."
    )
    table = Table(("Measure", "Conditions", *_TESTS), rows, f"{how} {_method(results, found)}", words=2)
    return Section("Effect sizes", [table] if rows else [])


def order(results: Results, values: Sequence[PlacedValue]) -> Section:
    """Each measure by its place in the order, with the differences between the conditions taken out."""
    by_measure: dict[str, list[PlacedValue]] = defaultdict(list)
    for each in values:
        by_measure[each.measure].append(each)
    if (places := max((each.place for each in values), default=0)) < 2:
        return Section("Order", [])
    samples = {name: _by_place(own, places, results.units) for name, own in by_measure.items()}
    found = [
        effect(each[-1], each[0]) if not np.isnan(each[-1] - each[0]).all() else None
        for each in samples.values()
    ]
    rows = [
        [_title(results, name), *map(_mean, sample), *cells]
        for (name, sample), cells in zip(samples.items(), _tested(found), strict=True)
    ]
    head = ("Measure", *(f"Place {place + 1}" for place in range(places)), *_TESTS)
    what = "condition" if results.paired and len(results.groups) > 1 else "round"
    caption = (
        f"A place is which {what} it was for the participant. Each value is taken from the mean of its "
        "condition and added to the mean of all, so that an uneven design does not look like learning or "
        "tiring. Under each mean is its 95% interval. The effect is of the last place minus the first. "
        f"{_method(results, found)}"
    )
    return Section("Order", [Table(head, rows, caption)])


_TESTS = ("Effect size", "p", "p, corrected")


def _by_place(values: Sequence[PlacedValue], places: int, units: int) -> Floats:
    totals, counts = np.zeros((2, places, units))
    overall = fmean(each.value for each in values)
    for condition in {each.condition for each in values}:
        own = [each for each in values if each.condition == condition]
        shift = overall - fmean(each.value for each in own)
        for each in own:
            totals[each.place - 1, each.unit] += each.value + shift
            counts[each.place - 1, each.unit] += 1
    means: Floats = np.divide(totals, counts, out=np.full_like(totals, math.nan), where=counts > 0)
    return means


def _tested(found: Sequence[Effect | None]) -> list[list[str | TableCell]]:
    """The cells under _TESTS, for one family of tests."""
    corrected = iter(holm([each.p for each in found if each]))
    rows: list[list[str | TableCell]] = []
    for each in found:
        if each is None:
            rows.append([NOTHING] * len(_TESTS))
            continue
        size, low, high = (number(value, sign=True, beside=0.01) for value in each[:3])
        p = next(corrected)
        rows.append(
            [TableCell(size, f"{low} to {high}, n = {each.n}"), _p(each.p), TableCell(_p(p), "", p < ALPHA)]
        )
    return rows


def _method(results: Results, found: Sequence[Effect | None]) -> str:
    return (
        "Effect sizes are Hedges' g, with 95% intervals. The corrected p is by Holm's method over this "
        f"table's {sum(map(bool, found))} tests, and is bold below {ALPHA}. A test takes "
        f"{LEAST_FOR_INTERVAL} or more {results.unit}s whose values vary."
    )


def _mean(sample: Floats) -> TableCell:
    estimate = mean_interval(sample)
    cell = estimate_cell(estimate)
    return cell._replace(small=", ".join(filter(None, [cell.small, f"n = {estimate.n}"])))


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _title(results: Results, name: str) -> str:
    return results.titles.get(name) or heading(name)
