"""What one passing remark costs a team: the figures in docs/talking.md."""

import argparse
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import tomli_w
from tables import heading, row

import coplay
from coplay.measures.statistics import mean_interval

KITCHENS = ("cramped_room", "burger_ring", "phone_orders")
REMARKS = (
    "don't touch my plate",
    "wait a sec",
    "no no no",
    "stop!",
    "not that one",
    "don't let it burn",
    "i'm not good at this",
    "don't serve that yet",
    "don't cook, there's already one in the pan",
    "don't plate raw beef",
    "stay right there, I'm coming",
)

world_named = cache(coplay.load_world)


def scores(remark: str | None, seeds: range) -> np.ndarray:
    """By kitchen and seed. The proxy says the remark aloud after 15 s, and works on meanwhile."""
    script = [{"at": "15s", "kind": "chat", "text": remark}] if remark else []
    persona = {"kind": "persona", "format": 1, "like": "typical", "voice": True, "script": script}
    with tempfile.TemporaryDirectory() as out:
        Path(path := f"{out}/speaker.toml").write_text(tomli_w.dumps(persona), "utf-8")
        seats = [path, "dual"]
        games = [[coplay.run(world_named(name), seats, seed=n, out=out) for n in seeds] for name in KITCHENS]
    return np.array([[game.score for game in each] for each in games], dtype=float)


def show(label: str, changes: np.ndarray) -> None:
    change = mean_interval(changes)
    row(label, f"{change.value:+.1%} [{change.low:+.1%}, {change.high:+.1%}]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = range(parser.parse_args().seeds)
    silent, changes = scores(None, seeds), []
    heading("Remark", "Change in score")
    for remark in REMARKS:
        changes.append(((scores(remark, seeds) - silent) / silent.mean(axis=1, keepdims=True)).mean(axis=0))
        show(f'"{remark}"', changes[-1])
    show("Their mean", np.mean(changes, axis=0))


if __name__ == "__main__":
    main()
