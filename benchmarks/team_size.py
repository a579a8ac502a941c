"""What a tick costs with six `fast` chefs, over two in the same kitchens: CPU, and bytes of recording."""

import argparse
import tempfile
import time
from pathlib import Path

from caches import forget
from tables import heading, row

import coplay

TICKS = 300


def cost(world: coplay.World, chefs: int, out: str) -> tuple[float, int]:
    """The CPU seconds of one game that gains nothing from any other, and its bytes without the header."""
    world = world.changed(chefs=chefs, ticks=TICKS)
    forget()
    began = time.process_time()
    result = coplay.run(world, ["fast"] * chefs, out=out)
    return time.process_time() - began, len(Path(result.recording).read_bytes().partition(b"\n")[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kitchens", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    heading(
        "Menu", "CPU a tick with two, ms", "With six", "Ratio", "Bytes a tick with two", "With six", "Ratio"
    )
    with tempfile.TemporaryDirectory() as out:
        coplay.run("cramped_room", ["fast"] * 2, ticks=20, out=out)  # Imports what a game needs.
        for menu in ("classic", "burgers"):
            worlds = [
                coplay.load_world(f"generated:{seed},menu={menu},size=13x9,chefs=6")
                for seed in range(options.kitchens)
            ]
            games = [(*cost(world, 2, out), *cost(world, 6, out)) for world in worlds * options.rounds]
            cpu, size, cpu6, size6 = (sum(column) / len(games) / TICKS for column in zip(*games, strict=True))
            times = (f"{1000 * cpu:.2f}", f"{1000 * cpu6:.2f}", f"{cpu6 / cpu:.1f}x")
            row(menu, *times, f"{size:.0f}", f"{size6:.0f}", f"{size6 / size:.1f}x")


if __name__ == "__main__":
    main()
