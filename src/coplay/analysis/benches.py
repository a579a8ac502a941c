"""The scores of two benches side by side, and their difference."""

from collections.abc import Sequence

from coplay.measures.statistics import Estimate
from coplay.reports.blocks import Tile, interval, number
from coplay.suite.design import CANDIDATE, CEILING, FLOOR
from coplay.suite.scores import BenchGames, scaled_score
from coplay.suite.wording import between, points


def bench_tiles(own: BenchGames, other: BenchGames, names: Sequence[str]) -> list[Tile]:
    """Each one's score on the suite's scale, and the first minus the second where the two compare."""
    if not own.scored or not other.scored:
        return []
    tiles = []
    for name, games in zip(names, (own, other), strict=True):
        score = games.score(games.scored)
        bounds = between(score.low, score.high)
        note = f"95% interval {bounds}" if bounds else "no interval"
        tiles.append(Tile(f"Bench score of {name}", points(score.score), note))
    fingerprints = {games.folder.manifest.versions["suite"] for games in (own, other)}
    if len(fingerprints) > 1 or own.scored != other.scored:
        return [*tiles, Tile("Difference", "none", "their fingerprints or families differ")]
    if (gain := _gain(own, other)) is None:
        return tiles
    bounds = interval(gain, sign=True)
    note = f"95% interval {bounds}" if bounds else "no interval"
    return [
        *tiles,
        Tile("Difference", number(gain.value, sign=True), f"{note}, paired by seed, n = {gain.n}"),
    ]


def _gain(own: BenchGames, other: BenchGames) -> Estimate | None:
    """On the seeds that both have, where they share their floors and ceilings."""
    ours, theirs = (list(games.folder.manifest.seed_list) for games in (own, other))
    if not (common := [seed for seed in ours if seed in theirs]):
        return None
    rows = list(map(ours.index, common))
    first, floor, ceiling = (own.points(own.scored, team)[rows] for team in (CANDIDATE, FLOOR, CEILING))
    second = other.points(own.scored, CANDIDATE)[list(map(theirs.index, common))]
    return scaled_score(floor + first - second, floor, ceiling, [each.family for each in own.scored])
