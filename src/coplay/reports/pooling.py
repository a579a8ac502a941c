"""One estimate over several kitchens or partners, from scores as shares of the control's."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from coplay.measures.selectors import side_of
from coplay.measures.statistics import Estimate, Floats, mean_interval, pooled_ratio
from coplay.reports.comparisons import control_of, first_levels, level_words
from coplay.reports.results import Group, Results


class Matchup(NamedTuple):
    """A condition's scores beside its control's, aligned by seed or participant."""

    group: Group
    own: Floats
    control: Floats
    repeats: bool
    """Each of the two is one game over and over."""


class Pooled(NamedTuple):
    """One team under one mix of settings, over all its strata: each kitchen, with each partner."""

    name: str
    first: Group
    """Its games in the first stratum."""
    share: Estimate
    """The mean over the strata of its mean score over the control's. The interval resamples the seeds."""
    across_kitchens: Estimate
    """The mean of the kitchens' shares, with an interval that resamples the kitchens."""
    shares: dict[str, float]
    """By stratum."""
    left_out: list[str]
    """The strata in which the control's score is too near 0 to divide by."""


class Pooling(NamedTuple):
    """All that is pooled in one report."""

    rows: list[Pooled]
    control: str
    """What a share is a share of."""
    over: str
    """The strata in words, as in `3 kitchens and 2 partners`."""
    partner_keys: Sequence[str]


def pooling_of(results: Results) -> Pooling | None:
    """Each team against the control team, or a lone team against its own first levels.

    Returns:
        None if there is only one kitchen and one partner, or nothing to compare.
    """
    keys = partner_keys(results)
    alone = len({group.team for group in results.groups}) == 1
    firsts = {key: level for key, level in first_levels(results).items() if key not in keys}
    matchups = []
    for group in results.played:
        levels = group.levels | firsts
        control = results.find(group.world, group.team, levels) if alone else control_of(results, group)
        if control and control is not group:
            repeats = group.distinct == control.distinct == 1
            matchups.append(Matchup(group, group.sample("score"), control.sample("score"), repeats))
    name = " · ".join([results.control, *(level_words(results, firsts) if alone else ())])
    pooling = pool(results, matchups, name)
    return pooling if any(len(row.shares) + len(row.left_out) > 1 for row in pooling.rows) else None


def pool(results: Results, matchups: Iterable[Matchup], control: str) -> Pooling:
    """Gather conditions of `results` that differ only in their kitchen and partner, and estimate each lot."""
    keys = partner_keys(results)
    lots: dict[str, dict[str, Matchup]] = {}
    partners = set()
    for matchup in matchups:
        group = matchup.group
        partner = level_words(results, {key: group.levels[key] for key in keys})
        others = level_words(results, {key: each for key, each in group.levels.items() if key not in keys})
        lots.setdefault(" · ".join([group.team, *others]), {})[" · ".join([group.world, *partner])] = matchup
        partners.add(tuple(partner))
    kitchens = {matchup.group.world for lot in lots.values() for matchup in lot.values()}
    counts = {"kitchen": len(kitchens), "seating" if "seat_order" in keys else "partner": len(partners)}
    over = " and ".join(f"{count} {noun}s" for noun, count in counts.items() if count > 1)
    return Pooling([_pooled(name, lot) for name, lot in lots.items()], control, over or "1 kitchen", keys)


def partner_keys(results: Results) -> list[str]:
    """The varied settings that choose the partner or its side, and so are pooled over like the kitchens."""
    several_teams = len({group.team for group in results.groups}) > 1

    def chooses_partner(key: str) -> bool:
        whole_seat = bool(re.fullmatch(r"seat\d+", key))
        if key == "seat_order" or (whole_seat and several_teams):
            return True
        people: dict[str | None, set[str]] = {}
        for group in results.played:
            names = (name for name, kind in group.seats if side_of(kind) == "people")
            if (level := group.levels[key]) is not None:
                people.setdefault(level, set()).update(n if whole_seat else n.split(",")[0] for n in names)
        return len(set(map(frozenset, people.values()))) > 1

    return [key for key, levels in results.factors.items() if len(levels) > 1 and chooses_partner(key)]


def _pooled(name: str, lot: Mapping[str, Matchup]) -> Pooled:
    first = next(iter(lot.values())).group
    paired = {stratum: _paired(each) for stratum, each in lot.items()}
    kept = {stratum: each for stratum, each in paired.items() if _can_divide(each.control)}
    left_out = [stratum for stratum in lot if stratum not in kept]
    if not kept:
        return Pooled(name, first, Estimate(None), Estimate(None), {}, left_out)
    shares = {name: float(np.nanmean(each.own) / np.nanmean(each.control)) for name, each in kept.items()}
    share = pooled_ratio([each.own for each in kept.values()], [each.control for each in kept.values()])
    kitchens: dict[str, list[float]] = {}
    for stratum, each in kept.items():
        kitchens.setdefault(each.group.world, []).append(shares[stratum])
    across = mean_interval([np.mean(each) for each in kitchens.values()])
    repeats = all(each.repeats for each in kept.values())
    return Pooled(name, first, share.bare() if repeats else share, across, shares, left_out)


def _paired(matchup: Matchup) -> Matchup:
    """With only the units that both have, unless participants were split so that there is none."""
    unpaired = np.isnan(matchup.own + matchup.control)
    if unpaired.all():
        return matchup
    own, control = np.where(unpaired, np.nan, [matchup.own, matchup.control])
    return matchup._replace(own=own, control=control)


def _can_divide(control: Floats) -> bool:
    """One kitchen in which the control scores by luck alone would outweigh all the others."""
    mean = mean_interval(control)
    return ((mean.value if mean.low is None else mean.low) or 0) > 0
