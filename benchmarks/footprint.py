"""Start-up time, and the largest kitchen in real time.

Each game runs in a process of its own. Peak memory is read with `resource`, so this needs Linux or macOS.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

GAME = """
import json, resource, sys, time, coplay
world, ticks, clock, *seats = sys.argv[1:]
world = coplay.load_world(world)
began = time.process_time()
result = coplay.run(world, seats, ticks=int(ticks), clock=clock)
cost = (time.process_time() - began) / int(ticks)
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps({"cost": cost, "peak": peak, **result.team}))
"""


def game(folder: Path, world: str, ticks: int, clock: str, *seats: str) -> dict[str, float]:
    command = [sys.executable, "-c", GAME, world, str(ticks), clock, *seats]
    return dict(json.loads(subprocess.check_output(command, cwd=folder)))


def seconds_to_first_tick(out: Path) -> float:
    """From starting the command until its recording holds a tick."""
    command = [sys.executable, "-m", "coplay", "run", "cramped_room", "--seat", "typical", "--seat", "dual"]
    began = time.perf_counter()
    with subprocess.Popen([*command, "--out", out], stdout=subprocess.DEVNULL) as process:
        while not any(path.read_bytes().count(b"\n") > 1 for path in out.glob("*.jsonl")):
            if process.poll():
                sys.exit("coplay run failed")
            time.sleep(0.002)
        return time.perf_counter() - began


def largest_kitchen() -> str:
    """64 x 64 burgers for 8 chefs, with stations all round the wall and rows of counters inside."""
    wall = ("BLMPCCFFSX#E####" * 4)[:62]
    rows = [f"#{wall}#"]
    for y in range(62):
        inside = "..######" * 7 + "......" if y % 6 == 5 else "." * 62
        rows.append(wall[y] + inside + wall[-y])
    rows[2] = rows[2][0] + "".join(f"...{seat}..." for seat in range(1, 9)) + rows[2][57:]
    grid = "\n".join([*rows, rows[0]])
    return f'menu = "burgers"\ntick = "100ms"\ngrid = """\n{grid}\n"""\n[orders.tables]\nslots = {[0] * 8}\n'


def start_up(folder: Path) -> None:
    starts = [seconds_to_first_tick(folder / f"start{number}") for number in range(9)]
    print(f"`coplay run` to its first tick: {median(starts):.2f} s (median of {len(starts)})")


def largest(folder: Path) -> None:
    (folder / "largest.toml").write_text(largest_kitchen(), encoding="utf-8")
    large = game(folder, "largest.toml", 600, "wall", *["dual"] * 8)
    print(
        f"64 x 64 with 8 `dual` at 10 ticks a second: {large['cost'] * 1000:.1f} ms of CPU a tick, "
        f"ticks late by {large['tick_late_p99_ms']:.1f} ms (p99) "
        f"and {large['tick_late_max_ms']:.0f} ms (most), "
        f"{large['deliveries']} deliveries, {large['peak']:.0f} MB"
    )


PARTS = {part.__name__: part for part in (start_up, largest)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    names = parser.parse_args().only
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            PARTS[name](Path(scratch))


if __name__ == "__main__":
    main()
