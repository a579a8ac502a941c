"""Checks each scenario of the suite for headroom, and that its floor is the best player who does not think.

python benchmarks/admission.py [--seed N] [--seeds N] [--family NAME]...

A scenario is admitted if its ceiling is at least 25% above the best of those players, with an interval clear
of zero. It exits with 1 if one is not, or if another player clearly beats the floor that the suite names.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean

from tables import heading, row

from coplay.experiments.workers import cores
from coplay.match.clocks import run_virtual
from coplay.measures.statistics import LEAST_FOR_INTERVAL, paired_difference
from coplay.suite.scenarios import ORACLE, PLAIN, Scenario, scenarios_of

LEAST_HEADROOM = 0.25


def scores(scenario: Scenario, seeds: range) -> dict[str, list[int]]:
    """The game scores of each player who does not think, and of the oracle."""
    setups = {name: scenario.with_floor(name) for name in scenario.floors} | {ORACLE: scenario.with_ceiling()}
    found: dict[str, list[int]] = {name: [] for name in setups}
    with tempfile.TemporaryDirectory() as folder:
        for name, setup in setups.items():
            for seed in seeds:
                with setup.game(seed, "virtual", Path(folder) / f"{name}{seed}") as game:
                    run_virtual(game)
                found[name].append(game.match.state.score)
    return found


def judge(scenario: Scenario, played: dict[str, list[int]]) -> bool:
    """Print the scenario's row, and return whether it stands."""
    mean = {name: fmean(each) for name, each in played.items()}
    best = max(scenario.floors, key=mean.__getitem__)
    headroom = paired_difference(played[ORACLE], played[best])
    admitted = headroom.clear and mean[ORACLE] >= (1 + LEAST_HEADROOM) * mean[best] > 0
    beaten = best != scenario.floor and paired_difference(played[best], played[scenario.floor]).clear
    rival = max((name for name in scenario.floors if name != scenario.floor), key=mean.__getitem__)
    interval = f" ({headroom.low:.0f} to {headroom.high:.0f})" if headroom.low is not None else ""
    row(
        f"`{scenario.world}`",
        f"`{scenario.partner}`",
        f"{mean[scenario.floor]:.0f} `{scenario.floor}`",
        f"{mean[rival]:.0f} `{rival}`" + " **beats the floor**" * beaten,
        f"{mean[ORACLE]:.0f}",
        f"{headroom.value:+.0f}{interval}",
        f"{mean[ORACLE] / max(mean[best], 1) - 1:+.0%}" + " **too little**" * (not admitted),
    )
    return admitted and not beaten


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=2000)
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--family", action="append", default=[])
    parser.add_argument("--workers", type=int, default=cores())
    given = parser.parse_args()
    if given.seeds < LEAST_FOR_INTERVAL:
        parser.error(f"an interval takes {LEAST_FOR_INTERVAL} seeds or more")
    scenarios = [each for each in scenarios_of(given.family) if each.family != PLAIN]
    seeds = range(given.seed, given.seed + given.seeds)
    heading("Kitchen", "Partner", "Floor", "Best other", "Ceiling", "Over the better of the two", "Headroom")
    with ProcessPoolExecutor(given.workers) as pool:
        verdicts = list(map(judge, scenarios, pool.map(scores, scenarios, [seeds] * len(scenarios))))
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
