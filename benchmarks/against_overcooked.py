"""coplay beside Overcooked-AI 1.1.0 on the classic five kitchens, as ratios of CPU time in one run.

The two take turns, round by round. A first round, in which Overcooked-AI prepares its map, is not counted.
Every cache of coplay's is emptied before each game but a repeated one, the tables of distances included.
Overcooked-AI is installed in a temporary environment, unless --peer names a Python that has it.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import venv
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean

from caches import forget
from tables import CLASSIC

import coplay
from coplay.games.run import play_out
from coplay.games.setup import prepare
from coplay.match.game import Game
from coplay.match.seat import PromptSeat
from coplay.match.view import Frame, Turn, View

TEAMS = {"fast+fast": ["fast", "fast"], "typical+dual": ["typical", "dual"]}
GREEDY = {"their greedy pair's games": True, "their greedy pair in a bare loop": False}
"""Whether it plays by `OvercookedEnv.run_agents`, which keeps the trajectory and the game's statistics."""
CEILING = "no minds"
"""A recorded and measured game whose seats only replay their turns. No mind can be quicker."""
AGAIN = {name: f"{name} again" for name in TEAMS}
"""The same game a second time, when each schedule and path is looked up. No cheaper planning is quicker."""
STEPS = 4000


def install_peer(folder: Path) -> str:
    venv.create(folder, with_pip=True)
    python = str(folder / ("Scripts" if sys.platform == "win32" else "bin") / "python")
    subprocess.run(
        [python, "-m", "pip", "install", "-q", "overcooked-ai==1.1.0", "numpy<2", "scipy"], check=True
    )
    return python


def ask(peer: "subprocess.Popen[str]", **job: object) -> float:
    assert peer.stdin and peer.stdout
    print(json.dumps(job), file=peer.stdin, flush=True)
    return float(peer.stdout.readline())


class Replayer(PromptSeat):
    """A seat that does and declares what it did in a recorded game, and so costs next to nothing."""

    def __init__(self, frames: list[Frame], seat: int) -> None:
        self._turns = [
            Turn(each.actions[seat], (), each.intents[seat], each.beliefs[seat]) for each in frames
        ]

    def act(self, view: View) -> Turn:
        return self._turns[view.now]


def one_round(world: coplay.World, seed: int, peer: "subprocess.Popen[str]", out: str) -> dict[str, float]:
    """CPU seconds a tick, for each kind of work."""
    chance = Random(seed)
    script = [tuple(chance.choices(list(coplay.Action), k=2)) for _ in range(STEPS)]
    took = {
        "their step": ask(peer, grid=world.kitchen.grid, actions=script) / STEPS,
    }
    for name, whole in GREEDY.items():
        took[name] = (
            ask(peer, grid=world.kitchen.grid, ticks=world.ticks, seed=seed, whole=whole) / world.ticks
        )
    began = time.process_time()
    state = world.start(seed)
    for actions in script:
        state, _ = world.step(state, actions)
    took["step"] = (time.process_time() - began) / STEPS
    recordings = {}
    for name, seats in TEAMS.items():
        forget()
        for work in (name, AGAIN[name]):
            began = time.process_time()
            recordings[name] = coplay.run(world, seats, seed=seed, out=out).recording
            took[work] = (time.process_time() - began) / world.ticks
    frames = list(coplay.open_recording(recordings["fast+fast"]).frames())
    replayers = [Replayer(frames, seat) for seat in range(2)]
    forget()
    began = time.process_time()
    setup = prepare(world, TEAMS["fast+fast"], {})
    play_out(Game(setup.match(seed), replayers, setup.new_path(seed, out), "virtual"))
    took[CEILING] = (time.process_time() - began) / world.ticks
    return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="a Python with overcooked-ai 1.1.0")
    parser.add_argument("--rounds", type=int, default=30)
    options = parser.parse_args()
    against = [("step", "their step"), *product((*TEAMS, *AGAIN.values(), CEILING), GREEDY)]
    ratios: dict[tuple[str, str], list[float]] = {pair: [] for pair in against}
    with tempfile.TemporaryDirectory() as scratch:
        command = [
            options.peer or install_peer(Path(scratch, "peer")),
            Path(__file__).with_name("overcooked_side.py"),
        ]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
            for name in CLASSIC:
                world = coplay.load_world(name)
                one_round(world, 0, peer, scratch)
                total: Counter[str] = Counter()
                for seed in range(1, options.rounds + 1):
                    total.update(one_round(world, seed, peer, scratch))
                rates = ", ".join(f"{work} {options.rounds / took:,.0f}" for work, took in total.items())
                print(f"{name}, in ticks a second: {rates}", flush=True)
                for work, theirs in against:
                    ratios[work, theirs].append(total[theirs] / total[work])
    print()
    for (work, theirs), each in ratios.items():
        print(f"{work:18} {mean(each):5.2f}x {theirs} ({min(each):.1f}x to {max(each):.1f}x)")


if __name__ == "__main__":
    main()
