"""Whole sweeps, with real worker processes, a real Dask cluster and real signals."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import chdir, contextmanager
from pathlib import Path

import pytest
from model_server import completion, model_server
from real_parts import ROOT, free_port
from sweeping import TEAMS, coplay, rows_of, wait_for, write_experiment

from coplay import Agent, open_recording, run, sweep
from coplay.experiments import publish, workers

# 16 games, with chance in the orders, the proxy and the latency. The fourth of each seed can be held.
SAME = (
    TEAMS
    + 'held = ["typical", "troubled_players:Waits"]\n[set]\nticks = 120\n'
    + '[vary]\nlatency = ["0", "uniform:1s:3s"]\n'
)
SHORT = "[set]\nticks = 20\n"


@pytest.fixture(autouse=True)
def without_the_page(monkeypatch):
    """Drawing takes longer than these games do, and test_report.py has it."""
    monkeypatch.setattr(publish, "write_report", lambda results, folder: None)


@pytest.fixture(scope="module")
def by_one_worker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one")
    path = write_experiment(SAME, '["burger_ring"]', 4, folder / "mine.toml")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(publish, "write_report", lambda results, folder: None)
        assert coplay("sweep", path, "--out", folder / "out", "--workers", 1) == 0
    return path, folder / "out"


def same_results(one, other):
    return (Path(one) / "results.csv").read_bytes() == (Path(other) / "results.csv").read_bytes()


def finished(folder="out"):
    return {path: path.stat().st_mtime_ns for path in Path(folder).glob("recordings/*.jsonl")}


def alive(pid):
    import psutil  # Dask brings it.

    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def held_in_mid_sweep(path):
    """A sweep in a process of its own, with some games finished and both workers in the middle of one."""
    Path("hold").touch()
    command = [sys.executable, "-m", "coplay", "sweep", path, "--out", "out", "--workers", "2"]
    environment = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as sweep:
        try:
            wait_for(lambda: len(list(Path().glob("held-*"))) == 2 and len(finished()) == 6)
            yield sweep
            wait_for(lambda: not any(alive(int(held.name[5:])) for held in Path().glob("held-*")))
        finally:
            sweep.kill()
            Path("hold").unlink()


def test_the_table_has_a_row_for_each_game_and_its_recording_verifies(by_one_worker):
    _, out = by_one_worker
    rows = rows_of(out)
    assert list(rows[0])[:5] == ["world", "team", "seed", "latency", "score"]
    assert [(row["team"], row["latency"]) for row in rows[::4]] == [
        *(("fast", ""), ("dual", "0"), ("dual", "uniform:1s:3s"), ("held", "")),
    ]
    assert len({row["state_hash"] for row in rows}) > 8
    assert (rows[0]["seat2_latency_p50_s"], rows[4]["seat2_latency_p50_s"]) == ("", "0.25")
    recording = open_recording(out / rows[5]["recording"])
    assert [*recording.frames(verify=True)][-1].state.score == int(rows[5]["score"])
    labels = {"experiment": "mine", "team": "dual", "levels": {"latency": "0"}}
    assert recording.header.labels.items() >= (labels | {"condition": "002-burger_ring-dual-0"}).items()


def test_two_workers_give_the_same_results(by_one_worker):
    path, out = by_one_worker
    assert coplay("sweep", path, "--workers", 2) == 0
    assert same_results("results/mine", out)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its address, and the folder that it runs in, which is not the sweep's."""
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with chdir(elsewhere := tmp_path_factory.mktemp("elsewhere")):
        started = LocalCluster(n_workers=2, threads_per_worker=1, **options)
    with started:
        yield started.scheduler_address, elsewhere


def test_a_dask_cluster_gives_the_same_results(by_one_worker, cluster):
    (path, out), (address, elsewhere) = by_one_worker, cluster
    assert coplay("sweep", path, "--out", "out", "--scheduler", address) == 0
    assert same_results("out", out)
    assert not any(elsewhere.iterdir())


def test_a_dask_cluster_plays_agents_of_any_architecture_as_a_run_does(cluster):
    class Unimportable(Agent):
        async def run(self):
            while True:
                await self.do(await self.compute(lambda tasks: tasks[0], self.tasks()))

    teams = {"rollout": ["typical", "rollout"], "own": ["typical", Unimportable]}
    experiment = {"worlds": "burger_ring", "teams": teams, "set": {"ticks": 80, "latency": "1s"}}
    games = sweep(experiment, seeds=1, scheduler=cluster[0]).to_pandas()
    here = [run("burger_ring", seats, ticks=80, latency="1s").state_hash for seats in teams.values()]
    assert list(games.state_hash) == here
    assert games.seat2_thoughts_applied.min() > 0


def test_a_dask_cluster_times_a_model_and_is_capped_between_games(cluster, capsys):
    path = write_experiment('[teams]\ndual = ["dual"]\n' + SHORT, seeds=12)
    with model_server(lambda request: (200, completion("{}", cost=0.01))) as server:
        model = ["--model", "openai/test", "--api-base", server.url, "--calls-at-once", 2]
        assert (
            coplay("sweep", path, "--out", "out", "--scheduler", cluster[0], *model, "--max-cost", 0.12) == 1
        )
    said = capsys.readouterr().err
    assert "fitted" in said and "The cap of $0.12" in said
    assert finished() and sum("of the connection" not in str(each) for each in server.requests) <= 12


def test_a_sweep_that_was_killed_keeps_its_games_and_resumes_to_the_same_results(by_one_worker, capsys):
    path, out = by_one_worker
    with held_in_mid_sweep(path) as sweep:
        assert coplay("sweep", path, "--out", "out") == 2
        assert "is using this folder" in capsys.readouterr().err
        sweep.kill()
    kept = finished()
    Path("out/recordings/torn.1234.part").touch()
    shutil.rmtree("out/measures")  # As if it had died between a recording and its measures.
    assert coplay("sweep", path, "--out", "out") == 0
    assert same_results("out", out)
    assert kept.items() < finished().items() and not list(Path("out").rglob("*.part"))


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one process there")
def test_ctrl_c_stops_the_workers_and_says_how_to_go_on(by_one_worker):
    with held_in_mid_sweep(by_one_worker[0]) as sweep:
        os.killpg(sweep.pid, signal.SIGINT)
        _, err = sweep.communicate(timeout=60)
    assert sweep.returncode == 130 and "run the command again" in err and "Traceback" not in err
    assert len(finished()) == 6


def test_a_full_disk_loses_no_finished_game(by_one_worker, monkeypatch, capsys):
    path, out = by_one_worker
    write = Path.write_bytes

    def until_full(file, data):
        if len(finished()) < 5:
            return write(file, data)
        write(file, data[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", until_full)
        assert coplay("sweep", path, "--out", "out", "--workers", 1) == 1
    assert "No space left" in capsys.readouterr().err
    assert len(kept := finished()) == 5
    assert coplay("sweep", path, "--out", "out", "--workers", 1) == 0
    assert same_results("out", out) and kept.items() < finished().items()


@pytest.mark.skipif(os.name == "nt", reason="A file's size cannot be limited there")
def test_a_disk_that_fills_under_a_worker_stops_the_sweep_and_fails_no_game(capsys):
    path = write_experiment('[teams]\nodd = ["troubled_players:FillsTheDisk"]\n' + SHORT)
    assert coplay("sweep", path, "--out", "out", "--workers", 1) == 1
    assert "cannot be recorded" in capsys.readouterr().err and not Path("out/failed").exists()


def test_the_report_command_rebuilds_from_the_recordings_alone(by_one_worker, capsys):
    path, out = by_one_worker
    shutil.copytree(out, "out", ignore=shutil.ignore_patterns("measures", "results.csv"))
    assert coplay("report", "out", "--workers", 1) == 0
    assert same_results("out", out)

    cut = min(finished())
    cut.write_bytes(cut.read_bytes()[:-500])
    assert coplay("report", "out", "--workers", 1) == 1
    assert [rows_of("out")[0][key] for key in ("score", "status")] == ["", "failed"]
    assert "cut off" in capsys.readouterr().err
    assert coplay("sweep", path, "--out", "out", "--workers", 1) == 0
    assert same_results("out", out)


def test_a_failed_game_is_listed_never_scored_and_tried_again(capsys):
    path = write_experiment('[teams]\nsound = ["fast"]\nbroken = ["troubled_players:Raises"]\n' + SHORT)
    assert coplay("sweep", path, "--out", "out", "--workers", 1) == 1
    assert "my fingers" in capsys.readouterr().err
    assert [(row["score"], "my fingers" in row["cause"]) for row in rows_of("out")[1:3]] == [
        ("0", False),
        ("", True),
    ]
    assert len(list(Path("out/failed").glob("*.jsonl"))) == 2
    Path("mended").touch()
    assert coplay("sweep", path, "--out", "out", "--workers", 1) == 0
    assert {row["status"] for row in rows_of("out")} == {"finished"} and not any(Path("out/failed").iterdir())


@pytest.mark.parametrize(("player", "status"), [("DiesOnce", "finished"), ("Dies", "failed")])
def test_a_dead_worker_fails_only_a_game_that_kills_it_again(player, status):
    Path("die_once").touch()
    path = write_experiment(
        f'[teams]\nodd = ["troubled_players:{player}"]\nsound = ["fast"]\n' + SHORT, seeds=1
    )
    assert coplay("sweep", path, "--out", "out", "--workers", 1) == (status == "failed")
    assert [row["status"] for row in rows_of("out")] == [status, "finished"]


def test_a_folder_that_holds_something_else_is_refused_untouched(by_one_worker, capsys):
    path, out = by_one_worker
    shutil.copytree(out, "out")
    for other in (["--set", "ticks=121"], ["--seeds", "3"], ["--set", "seat1=novice", "--dry-run"]):
        assert coplay("sweep", path, "--out", "out", *other) == 2
        assert "holds a different experiment" in capsys.readouterr().err
    assert coplay("sweep", path, "--out", "out", "--seeds", 5, "--dry-run") == 0
    assert "16 of the games are already in out" in capsys.readouterr().out

    manifest = Path("out/sweep.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | {"format": 2}), encoding="utf-8")
    assert coplay("report", "out") == 2 and "format 2" in capsys.readouterr().err
    manifest.write_bytes(manifest.read_bytes()[:50])
    assert coplay("report", "out") == 2 and "not valid JSON" in capsys.readouterr().err
    manifest.unlink()
    assert coplay("report", "out") == coplay("sweep", path, "--out", "out") == 2
    assert coplay("sweep", path, "--out", "out/results.csv/below") == 2
    assert same_results("out", out)


def test_a_scheduler_that_is_not_there_is_named(monkeypatch, capsys):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.3)
    address = f"tcp://127.0.0.1:{free_port()}"
    assert coplay("sweep", write_experiment(), "--scheduler", address) == 1
    assert address in capsys.readouterr().err
