"""Times each feature through the command line and from Python, on an input and on one ten times as large.

python benchmarks/commands.py [--only FEATURE]... [--trials CSV] [--workers N]
python benchmarks/commands.py [--ratios] [--python PATH]

Each row is a process of its own, with its start-up. CPU time counts its workers too, and memory is that of
the largest process, so this needs Linux or macOS. Later features read what earlier ones wrote. `import` needs
a trial CSV of Overcooked-AI. `--ratios` sets a first bench, its export and its check beside playing their
games. `--python` sets whole games on that Python beside this one.
"""

import argparse
import csv
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tables import heading, row

from coplay.files.text import read_lines

KITCHEN = "generated:77,menu=burgers"
SWEEP = f"""kind = "experiment"
worlds = ["{KITCHEN}"]
teams = {{ fast = ["typical", "fast"], dual = ["typical", "dual"] }}
set = {{ ticks = 200 }}
"""
TEXT_ENV = """
env = coplay.text_env("told_diner", seats=["caller", "dual"], latency="1s")
for seed in range({n}):
    env.reset(seed=seed)
    while not any(env.step("{{}}")[2:4]):
        pass
"""
RL_ENV = """
env = coplay.gym.gymnasium_env("{kitchen}", seats=["learner", "typical"], ticks={n})
env.reset(seed=0)
while not env.step(env.action_space.sample())[3]:
    pass
"""
PLAY_SOME = """
from dataclasses import replace
from pathlib import Path
from coplay.experiments.folder import Folder, manifest_of
from coplay.experiments.sweep import play_missing
from coplay.suite.design import BenchDesign
whole = BenchDesign().experiment()
some = replace(whole, conditions=[each for each in whole.conditions if each.team in {teams}])
play_missing(some, Folder(Path("{teams[0]}"), manifest_of(some)), {workers})
"""
WHOLE_GAMES = """
import time
from tables import CLASSIC
coplay.run("cramped_room", ["typical", "dual"], ticks=20)
began = time.process_time()
for seed in range(4):
    for world in CLASSIC:
        coplay.run(world, ["typical", "dual"], seed=seed)
open("seconds", "w").write(str(time.process_time() - began))
"""


class Feature(NamedTuple):
    size: int
    unit: str
    command: str = ""
    python: str = ""
    needs: str = ""


FEATURES = {
    "run": Feature(
        600,
        "ticks",
        "run {kitchen} --seat typical --seat dual --set ticks={n} --out game",
        "coplay.run('{kitchen}', ['typical', 'dual'], ticks={n})",
    ),
    "measure": Feature(600, "ticks", "measure {game}", "coplay.measure('{game}')", "run"),
    "replay": Feature(
        600, "ticks", "replay {game} --verify", "coplay.open_recording('{game}').thoughts()", "run"
    ),
    "fork": Feature(500, "ticks", "replay {game} --fork {n}", needs="run"),
    "gif": Feature(
        100,
        "ticks",
        "replay {game} --gif a.gif --to {n}",
        "coplay.watch('{game}', 0, {n}).save('b.gif')",
        "run",
    ),
    "fit": Feature(600, "ticks", "fit {game} --seat 1", needs="run"),
    "sweep": Feature(
        15,
        "seeds",
        "sweep two.toml --seeds {n} --out sweep --workers {workers}",
        "coplay.sweep('two.toml', seeds={n}, workers={workers})",
    ),
    "report": Feature(
        15, "seeds", "report sweep --workers {workers}", "coplay.open_results('sweep').to_pandas()", "sweep"
    ),
    "export": Feature(15, "seeds", "export sweep --out thoughts.jsonl --workers {workers}", needs="sweep"),
    "check": Feature(
        15,
        "seeds",
        "check sweep --workers {workers}",
        "assert coplay.check('sweep', workers={workers}).holds",
        "sweep",
    ),
    "bench": Feature(
        1,
        "seeds",
        "bench --family booked --seed 7000 --seeds {n} --workers {workers}",
        "coplay.bench(families='booked', seed=8000, seeds={n}, workers={workers})",
    ),
    "import": Feature(1, "copies", "import trials.csv --out imported"),
    "text_env": Feature(2, "games", python=TEXT_ENV),
    "rl_env": Feature(2000, "steps", python=RL_ENV),
    "rehearsal": Feature(4, "participants", "study latency_study --rehearse {n} --out study"),
    "study_report": Feature(4, "participants", "report study", "coplay.open_results('study')", "rehearsal"),
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def cost_of(folder: Path, *arguments: str, python: str = sys.executable) -> Cost:
    """Run Python in a folder that is also its cache, and stop if it fails."""
    environment = os.environ | {"COPLAY_CACHE": str(folder / "cache"), "SDL_VIDEODRIVER": "dummy"}
    began = time.perf_counter()
    with (folder / "log").open("w") as log:
        child = subprocess.Popen([python, *arguments], cwd=folder, env=environment, stdout=log, stderr=log)
        _, child.returncode, used = os.wait4(child.pid, 0)
    if child.returncode:
        sys.exit(f"{shlex.join(arguments)} failed:\n{(folder / 'log').read_text()}")
    peak = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - began, used.ru_utime + used.ru_stime, peak)


def command(text: str) -> tuple[str, ...]:
    return "-m", "coplay", *shlex.split(text)


def program(text: str) -> tuple[str, ...]:
    return (
        "-c",
        f"import sys; sys.path.append({str(Path(__file__).resolve().parent)!r}); import coplay\n{text}",
    )


def write_trials(source: Path, copies: int, path: Path) -> None:
    trials = list(csv.DictReader(text for _, text in read_lines(source)))
    with path.open("w", encoding="utf-8", newline="") as file:
        (writer := csv.DictWriter(file, trials[0])).writeheader()
        for copy in range(copies):
            writer.writerows(each | {"trial_id": f"{each['trial_id']}-{copy}"} for each in trials)


def features(given: argparse.Namespace, scratch: Path) -> None:
    folders = {times: scratch / str(times) for times in (1, 10)}
    for times, folder in folders.items():
        folder.mkdir()
        (folder / "two.toml").write_text(SWEEP, encoding="utf-8")
        if given.trials:
            write_trials(given.trials, times, folder / "trials.csv")
    chosen = set(given.only or FEATURES) - ({"import"} if not given.trials else set())
    needed = {FEATURES[name].needs for name in chosen}
    heading("Feature", "From", "Size", "Seconds", "CPU seconds", "MB", "At 10x: seconds", "CPU seconds", "MB")
    for name, feature in FEATURES.items():
        ways = {"command": (command, feature.command), "Python": (program, feature.python)}
        for way, (arguments, text) in ways.items():
            if text and (name in chosen or (name in needed and way == "command")):
                cells = []
                for times, folder in folders.items():
                    game = next((f"game/{each.name}" for each in folder.glob("game/*.jsonl")), "")
                    blanks = {
                        "n": feature.size * times,
                        "kitchen": KITCHEN,
                        "game": game,
                        "workers": given.workers,
                    }
                    cost = cost_of(folder, *arguments(text.format(**blanks)))
                    cells += [f"{cost.seconds:.1f}", f"{cost.cpu_seconds:.1f}", f"{cost.megabytes:.0f}"]
                row(name, way, f"{feature.size} {feature.unit}", *cells)


def ratios(given: argparse.Namespace, scratch: Path) -> None:
    own, others = (
        cost_of(scratch, *program(PLAY_SOME.format(teams=teams, workers=given.workers)))
        for teams in (("candidate",), ("floor", "ceiling"))
    )
    every = Cost(*(first + second for first, second in zip(own, others, strict=True)))
    heading("Command", "Seconds", "CPU seconds", "Over playing", "Ratio of seconds", "Ratio of CPU")
    for text, games, playing in (
        ("bench --out first", "the candidate's games", own),
        ("export first --out thoughts.jsonl", "the candidate's games", own),
        ("check first", "those and the floors and ceilings", every),
    ):
        cost = cost_of(scratch, *command(f"{text} --workers {given.workers}"))
        shares = f"{cost.seconds / playing.seconds:.2f}x", f"{cost.cpu_seconds / playing.cpu_seconds:.2f}x"
        games += f", {playing.cpu_seconds:.0f} CPU seconds"
        row(f"coplay {text.split()[0]}", f"{cost.seconds:.0f}", f"{cost.cpu_seconds:.0f}", games, *shares)


def pythons(given: argparse.Namespace, scratch: Path) -> None:
    seconds = {sys.executable: list[float](), given.python: list[float]()}
    for python in list(seconds) * 3:
        cost_of(scratch, *program(WHOLE_GAMES), python=python)
        seconds[python].append(float((scratch / "seconds").read_text()))
    speed = min(seconds[sys.executable]) / min(seconds[given.python])
    print(f"\nWhole games of `typical` with `dual` are {speed:.2f} times as fast on {given.python}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=FEATURES)
    parser.add_argument("--trials", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--ratios", action="store_true")
    parser.add_argument("--python")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in [ratios] * given.ratios + [pythons] * bool(given.python) or [features]:
            part(given, Path(scratch))


if __name__ == "__main__":
    main()
