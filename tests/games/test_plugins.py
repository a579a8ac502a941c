"""Users' own players, planners and agents: their options, their time and their errors."""

import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from sweeping import coplay as command
from sweeping import rows_of, write_experiment

import coplay
from coplay.errors import Notice
from coplay.games.fork import fork
from coplay.games.run import play_out

SOURCE = """
import time
from typing import Literal
import coplay

made = []

class Options:
    def __init__(self, depth: int = 1, greedy: bool = False, mode: Literal["a", "b"] = "a", rate=0.5,
                 layers: list[int] = (), name: str | None = "x"):
        made.append((depth, greedy, mode, rate, layers, name))

class Player(Options):
    def act(self, view):
        return coplay.Action.STAY

class Planner(Options):
    def plan(self, world, question):
        return {}

class Agent(Options, coplay.Agent):
    async def run(self):
        self.steer()
        while True:
            await self.compute(abs, -self.view.now)

class Spins(Player):
    def act(self, view):
        while view.now >= 2:
            pass
        return coplay.Action.STAY

class Blocks(Player):
    def act(self, view):
        time.sleep(30 * (view.now >= 2))
        return coplay.Action.STAY

class SpinningAgent(coplay.Agent):
    async def run(self):
        while True:
            pass

class SpinningPlanner:
    def plan(self, world, question):
        while True:
            pass

class Slow(Player):
    def act(self, view):
        time.sleep(0.02)
        return coplay.Action.STAY

class Broken:
    def plan(self, world, question):
        return {}["oops"]
"""
KINDS = ["mine:Player", "dual,planner=mine:Planner", "mine:Agent"]


@pytest.fixture(autouse=True)
def mine(monkeypatch):
    Path("mine.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(Path.cwd())
    yield
    sys.modules.pop("mine", None)


def run(seat, ticks=5, **more):
    return coplay.run("cramped_room", [seat], ticks=ticks, **more)


@pytest.mark.parametrize("seat", KINDS)
def test_options_reach_the_constructor_converted_by_its_annotations(seat):
    run(f"{seat},depth=3,Greedy=true,mode=b,rate=2,layers=8+4,name=none")
    assert sys.modules["mine"].made == [(3, True, "b", 2.0, [8, 4], None)]


@pytest.mark.parametrize("seat", KINDS)
@pytest.mark.parametrize(
    ("option", "cause"), [("depht=3", "Did you mean 'depth'"), ("depth=deep", "integer")]
)
def test_a_wrong_option_is_refused_before_the_game(seat, option, cause):
    with pytest.raises(coplay.BadInput, match=cause):
        run(f"{seat},{option}")


@pytest.mark.parametrize("clock", ["virtual", "wall"])
@pytest.mark.parametrize("seat", ["mine:Spins", "mine:Blocks", "mine:SpinningAgent"])
def test_a_seat_that_hangs_fails_its_game_and_says_where(seat, clock):
    with pytest.raises(coplay.Failure, match=r"(?s)gave no answer in tick.*time_limit.*mine\.py"):
        run(f"{seat},time_limit=300ms", ticks=12, tick="10ms", clock=clock)
    (path,) = Path("recordings").glob("*.jsonl")
    assert coplay.measure(path).score is None


def test_a_planner_that_hangs_fails_its_game_also_outside_the_main_thread():
    causes = []

    def play():
        with pytest.raises(coplay.Failure) as failure:
            run("dual,planner=mine:SpinningPlanner,time_limit=200ms")
        causes.append(str(failure.value))

    (thread := threading.Thread(target=play, daemon=True)).start()
    thread.join(60)
    assert "gave no answer" in causes[0]


def test_the_time_that_a_player_takes_is_measured():
    class Busy:
        def act(self, view):
            began = time.thread_time()
            while time.thread_time() - began < 0.012:
                pass
            return coplay.Action.STAY

    seat = run(Busy(), tick="10ms").seats[0]
    assert seat["cpu_p50_ms"] >= 12
    assert seat["too_slow_share"] == 1
    assert run("fast").seats[0]["cpu_p50_ms"] is None


def test_a_seed_suits_numpy():
    class Seeded:
        def start(self, world, seat, seed):
            self.rng = np.random.RandomState(seed)

        def act(self, view):
            return list(coplay.Action)[self.rng.randint(6)]

    assert run(Seeded()).complete


@pytest.mark.parametrize("setting", ["model=openai/any", "cache=answers", "max_calls=3"])
def test_a_model_setting_beside_a_planner_of_ones_own_is_warned_of(setting):
    with pytest.warns(Notice, match=f"setting {setting.partition('=')[0]} has no effect"):
        run(f"dual,planner=mine:Planner,{setting}")


@pytest.mark.parametrize("seat", ["fast", "mine:Player"])
def test_a_latency_that_reaches_no_seat_is_warned_of(seat):
    with pytest.warns(Notice, match="latency"):
        run(seat, latency="2s")


def test_a_planners_error_is_recorded_with_its_file_and_line():
    recording = coplay.open_recording(run("dual,planner=mine:Broken,latency=0").recording)
    failed = next(each for frame in recording.frames() for _, each in frame.thoughts if each.error)
    assert f"mine.py:{len(SOURCE.splitlines())}" in failed.error
    assert 'return {}["oops"]' in failed.answer


def test_a_fork_runs_an_agents_code_only_if_it_is_named_again():
    result = run("mine:Agent", ticks=60, latency="uniform:0:2s")
    with pytest.raises(coplay.BadInput, match="name it with --seat"):
        fork(result.recording, 30)
    again = fork(result.recording, 30, ["mine:Agent,latency=uniform:0:2s"])
    forked = play_out(again.game(again.seed, "virtual", Path("fork.jsonl")))
    assert forked.state_hash == result.state_hash
    assert (
        coplay.measure(forked.recording).seats[0]["thoughts_applied"] == result.seats[0]["thoughts_applied"]
    )


def sweep(experiment, *more):
    return command("sweep", experiment, "--out", "out", "--workers", "1", *more)


def test_a_sweep_varies_an_option_flags_a_slow_seat_and_refuses_changed_code(capsys):
    teams = '[teams]\nfast = ["fast"]\nmine = ["mine:Agent"]\nslow = ["mine:Slow"]\n'
    path = write_experiment(f'{teams}[set]\nticks = 5\ntick = "10ms"\n[vary]\ndepth = [1, 2]\n', seeds=1)
    assert sweep(path) == 0
    assert [row["depth"] for row in rows_of("out")] == ["", "1", "2", "1", "2"]
    assert "could not have kept up in real time" in capsys.readouterr().err
    Path("mine.py").write_text(f"{SOURCE}\nCHANGED = True\n")
    assert sweep(path, "--seeds", "2") == 2
    assert "mine.py has changed" in capsys.readouterr().err


def test_a_seats_file_in_a_command_is_taken_from_the_current_folder(capsys):
    Path("own.toml").write_text('kind = "agent"\narchitecture = "mine:Agent"\n[arguments]\ndepth = 2\n')
    assert command("sweep", "baselines", "--set", "seat2=own.toml", "--dry-run") == 0, capsys.readouterr().err
