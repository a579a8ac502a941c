"""What a rehearsal tells of the real study: its length, its cost and the fewest participants it needs."""

import math
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from scipy import stats

from coplay.measures.statistics import LEAST_FOR_INTERVAL
from coplay.reports.blocks import Section, Table, Tile, Tiles, count, number
from coplay.reports.comparisons import label
from coplay.reports.results import Group, Results
from coplay.studies.effects import ALPHA
from coplay.studies.manifest import StudyManifest

POWER = 0.8
MOST = 10_000
_WORDS_A_MINUTE = 200
_SECONDS_A_QUESTION = 8
LOWER_BOUND = (
    "These are lower bounds, from proxies and not from people. People differ more, learn and drop out, and "
    "the questionnaires may need more of them than the score does."
)


def needed(effect: float, paired: bool) -> int | None:
    """The fewest pairs, or people in each of two groups, for a two-sided t test to find this effect.

    `effect` is the mean difference in standard deviations. None if it takes more than MOST.
    """

    def is_enough(n: int) -> bool:
        freedom, shift = (
            (n - 1, abs(effect) * math.sqrt(n)) if paired else (2 * n - 2, abs(effect) * math.sqrt(n / 2))
        )
        return bool(stats.nct.sf(stats.t.isf(ALPHA / 2, freedom), freedom, min(shift, 30)) >= POWER)

    fewest = bisect_left(range(MOST + 1), True, lo=2, key=is_enough)
    return fewest if fewest <= MOST else None


def forecast(
    manifest: StudyManifest, results: Results, spent: dict[str, float], unspoken: Sequence[str]
) -> Section:
    """The report's first section.

    Args:
        manifest: The study.
        results: Its proxies' games.
        spent: The tokens and the cost of all games, the practice included, where any were reported.
        unspoken: The conditions in which an agent that can think never did.
    """
    reading_s = manifest.words / _WORDS_A_MINUTE * 60 + manifest.questions * _SECONDS_A_QUESTION
    duration = Tile(
        "Duration",
        f"{(manifest.playing_s + reading_s) / 60:.0f} min",
        f"for each participant: {manifest.playing_s / 60:.1f} min of play, and the rest at an assumed "
        f"{_WORDS_A_MINUTE} words a minute and {_SECONDS_A_QUESTION} s a question"
        + ", with no time for waiting"
        * (manifest.group_size > 1),
    )
    size, (first, *others) = manifest.group_size, results.groups
    head = (f"Score against {label(results, first)}", "Difference", "Participants, at least")
    caption = (
        f"For a two-sided t test at {ALPHA} with {POWER:.0%} power, "
        f"in whole blocks of {manifest.block * size}. "
        + f"Each group of {size} is one unit. " * (size > 1)
        + LOWER_BOUND
    )
    table = Table(head, [_row(manifest, results, group, first) for group in others], caption)
    cost = _cost(spent, results.units * size)
    if not unspoken:
        return Section("Rehearsal", [Tiles([duration, cost]), *[table] * bool(others)])
    why = (
        f"the proxy {manifest.rehearsal} never set the agent thinking under {', '.join(unspoken)}, as people "
        'who talk to it would. Write proxy = "informative" in the study, and rehearse into another --out'
    )
    return Section("Rehearsal", [Tiles([duration, Tile("Model cost and participants", "unknown", why)])])


def _cost(spent: dict[str, float], participants: int) -> Tile:
    if not spent:
        return Tile("Model cost", "$0", "no tokens were reported")
    each = {name: total / participants for name, total in spent.items()}
    tokens = f"{count(each.get('tokens_in'))} tokens in and {count(each.get('tokens_out'))} out"
    cost = f"${each['cost_usd']:.4f}" if "cost_usd" in each else "no known price"
    return Tile("Model cost", cost, f"for each participant, with {tokens}")


def _row(manifest: StudyManifest, results: Results, group: Group, first: Group) -> list[str]:
    paired = manifest.protocol.assignment == "within"
    one, other = group.sample("score"), first.sample("score")
    samples = [each[~np.isnan(each)] for each in ([one - other] if paired else [one, other])]
    difference = group.minus(first, "score")
    if min(map(len, samples)) < LEAST_FOR_INTERVAL:
        fewest = "too few proxies to tell"
    elif not difference.value:
        fewest = f"over {count(MOST)}"
    else:
        spread = math.sqrt(np.mean([each.var(ddof=1) for each in samples]))
        n = needed(difference.value / spread if spread else math.inf, paired)
        blocks = n and (math.ceil(n / manifest.block) if paired else n)
        fewest = count(blocks * manifest.block * manifest.group_size) if blocks else f"over {count(MOST)}"
        fewest += "" if difference.clear else " (the difference is not clear)"
    return [label(results, group), number(difference.value, sign=True), fewest]
