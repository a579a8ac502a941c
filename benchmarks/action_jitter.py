"""What jitter in actions costs two `fast` chefs, against a fixed delay that is never shorter."""

import argparse
import tempfile
from statistics import mean

from tables import heading, row

import coplay

CASES = (
    ("forced_coordination", "100ms", "200ms"),
    ("cramped_room", "100ms", "200ms"),
    ("coordination_ring", "0", "500ms"),
    ("burger_ring", "0", "1s"),
)


def score(kitchen: str, link: str, seeds: int) -> float:
    with tempfile.TemporaryDirectory() as out:
        seats = [f"fast,{link}"] * 2
        return mean(coplay.run(kitchen, seats, seed=seed, out=out).score for seed in range(seeds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = parser.parse_args().seeds
    heading("Kitchen", "Jitter", "Fixed at its upper bound", "With jitter")
    for kitchen, low, high in CASES:
        jitter = f"uniform:{low}:{high}"
        links = (f"act={high}", f"act={jitter}")
        row(f"`{kitchen}`", f"`{jitter}`", *(f"{score(kitchen, link, seeds):.0f}" for link in links))


if __name__ == "__main__":
    main()
