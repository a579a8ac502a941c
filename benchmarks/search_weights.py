"""Estimates what each of the fast mind's weights is worth, on generated kitchens only.

Each trial moves every named weight a step up or down at random, and plays one new kitchen with those moves
and with their opposites. So every game informs every weight. A weight is worth moving if its gain is more
than about twice its standard error. Set it in `skills/weights.py`, and search again from another `--first`.
"""

import argparse
from random import Random
from statistics import fmean, stdev

from caches import forget
from tables import heading, row

import coplay
from coplay.fitting.fit import unrecorded
from coplay.games.setup import prepare
from coplay.skills.weights import WEIGHTS

GAMES = {
    "team": [
        ("burgers", ["fast"]),
        ("classic", ["fast"] * 2),
        ("burgers", ["fast"]),
        ("burgers", ["fast"] * 2),
    ],
    "soup": [("classic", ["fast"] * 2)],
    "alone": [("burgers", ["fast"])],
    "partner": [
        ("classic", ["typical", "fast"]),
        ("classic", ["fast", "typical"]),
        ("burgers", ["typical", "fast"]),
    ],
}


def score(world: coplay.World, seats: list[str], seed: int, weights: dict[str, float]) -> int:
    for name, value in weights.items():
        object.__setattr__(WEIGHTS, name, value)
    forget()
    *_, last = unrecorded(prepare(world, seats, {}), seed)
    return last.state.score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", choices=GAMES)
    parser.add_argument("steps", nargs="+", metavar="WEIGHT=STEP")
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first kitchen")
    options = parser.parse_args()
    base = {each.partition("=")[0]: each.partition("=")[2] for each in options.steps}
    steps = {
        name: (getattr(WEIGHTS, name), float(step) if "." in step else int(step))
        for name, step in base.items()
    }
    gains: dict[str, list[float]] = {name: [] for name in steps}
    for seed in range(options.first, options.first + options.trials):
        menu, seats = GAMES[options.games][seed % len(GAMES[options.games])]
        handover = "some" if len(seats) > 1 and seed % 5 == 0 else "none"
        world = coplay.load_world(f"generated:{seed},menu={menu},chefs={len(seats)},handover={handover}")
        signs = dict(zip(steps, Random(seed).choices((1, -1), k=len(steps)), strict=True))
        one, other = (
            score(
                world,
                seats,
                seed,
                {name: value + way * signs[name] * step for name, (value, step) in steps.items()},
            )
            for way in (1, -1)
        )
        for name, sign in signs.items():
            gains[name].append(sign * (one - other) / 2)
    heading("Weight", "Value", "Step", "Points gained by a step up", "Standard error")
    for name, each in gains.items():
        row(name, *steps[name], f"{fmean(each):+.2f}", f"{stdev(each) / len(each) ** 0.5:.2f}")


if __name__ == "__main__":
    main()
