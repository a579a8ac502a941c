"""Sweeps and benches whose seats call a model, against a provider on loopback."""

import json
import re
import sys
import threading
import time
from pathlib import Path

import pytest
from model_server import completion, model_server
from real_parts import free_port
from sweeping import coplay, rows_of, write_experiment

from coplay import Failure, Notice, bench, open_recording, sweep
from coplay.agents.models.settings import EXAMPLE_MODEL
from coplay.experiments import publish

DUAL = '[teams]\ndual = ["dual"]\n[set]\nticks = 100\nperiod = "4s"\n'


@pytest.fixture(autouse=True)
def without_the_page(monkeypatch):
    monkeypatch.setattr(publish, "write_report", lambda *_: None)


def swept(server, *more, body=DUAL, seeds=4, model="openai/test", out="out"):
    path = write_experiment(body, seeds=seeds)
    return coplay("sweep", path, "--out", out, "--model", model, "--api-base", server.url, *more)


def of_a_game(request):
    return "# Now" in str(request["messages"])


def latencies(folder="out"):
    seats = (open_recording(each).header.seats[0] for each in Path(folder, "recordings").iterdir())
    return {seat.traits.latency for seat in seats}


def thoughts(folder="out"):
    return sum(int(row["seat1_thoughts_asked"]) for row in rows_of(folder))


class Overlap:
    """Answers after a pause, and keeps the most calls that were under way together."""

    def __init__(self, pause=0.05, one_slot=False):
        self.now, self.most, self.pause = [], 0, pause
        self.slot = threading.Semaphore(1 if one_slot else 1000)

    def __call__(self, request):
        self.now.append(request)
        self.most = max(self.most, len(self.now))
        with self.slot:
            time.sleep(self.pause)
        self.now.pop()
        return "{}"


def by_length(request):
    """Takes 50 ms and then 1 ms a token."""
    tokens = 400 if "Count" in str(request["messages"]) else 20
    time.sleep(0.05 + tokens / 1000)
    return 200, completion("{}", completion_tokens=tokens, total_tokens=2000 + tokens)


def test_a_model_with_no_latency_plays_with_a_fit_that_a_resumed_run_keeps(capsys):
    with model_server(by_length) as server:
        assert swept(server, seeds=2) == 0
        (fit,) = latencies()
        assert fit.startswith("tokens:") and f"The latency of openai/test is {fit}" in capsys.readouterr().err
        assert len(server.requests) == thoughts() + 6
        assert swept(server, seeds=3) == 0
        assert latencies() == {fit} and len(server.requests) == thoughts() + 7
        assert swept(server, "--latency", "measured", seeds=3) == 2
    assert coplay("check", "out") == 0


def test_one_test_call_serves_a_run_and_every_schema_of_its_games_is_tried_first():
    path = write_experiment(DUAL, worlds='["cramped_room", "burger_ring"]', seeds=3)
    with model_server(lambda request: "{}") as server:
        model = ["--model", "openai/test", "--api-base", server.url, "--latency", "1s"]
        assert coplay("sweep", path, "--out", "out", *model) == 0
    tests, games = server.requests[:2], server.requests[2:]
    assert all(map(of_a_game, games)) and len(games) == thoughts()
    assert {str(each["response_format"]) for each in games} == {
        str(each["response_format"]) for each in tests
    }


@pytest.mark.parametrize(
    ("options", "least", "most"),
    [
        (["--latency", "1s"], 5, 12),
        (["--latency", "1s", "--calls-at-once", 3], 3, 3),
        (["--latency", "measured"], 1, 1),
    ],
)
def test_calls_overlap_as_far_as_they_may(options, least, most, capsys):
    with model_server(overlap := Overlap(0.02 if most == 1 else 0.3)) as server:
        assert swept(server, *options, seeds=12 if most > 3 else 4) == 0
    assert least <= overlap.most <= most
    assert "overlapped" not in capsys.readouterr().err


def test_overlap_is_warned_of_where_it_can_change_a_game(capsys):
    with model_server(Overlap(0.2)) as server:
        assert swept(server, "--latency", "measured", "--calls-at-once", 4) == 0
    assert "overlapped" in capsys.readouterr().err


def test_a_rate_limit_is_waited_out_and_changes_no_game():
    allowed = []

    def limited(request):
        if sum(at > time.monotonic() - 0.5 for at in allowed) >= 8:
            return 429, '{"error": {"message": "Rate limit reached"}}', {"Retry-After": "0.2"}
        allowed.append(time.monotonic())
        return "{}"

    with model_server(limited) as server:
        assert swept(server, "--latency", "1s", "--calls-at-once", 12, seeds=12) == 0
    assert len(server.requests) > len(allowed) == thoughts() + 1
    assert {row["seat1_thoughts_failed"] for row in rows_of("out")} == {"0"}


def test_with_a_cache_a_run_repeats_with_no_call_and_the_same_fit():
    with model_server(by_length) as server:
        assert swept(server, "--set", "cache=answers", seeds=2) == 0
        asked = len(server.requests)
        assert swept(server, "--set", "cache=answers", seeds=2, out="again") == 0
    assert len(server.requests) == asked and latencies() == latencies("again")
    assert [row["state_hash"] for row in rows_of("out")] == [row["state_hash"] for row in rows_of("again")]


def costing(dollars):
    return lambda request: (200, completion("{}", cost=dollars))


def test_a_cap_stops_the_whole_run_which_resumes_without_paying_twice(capsys):
    with model_server(costing(0.01)) as server:
        assert swept(server, "--latency", "1s", "--max-cost", 0.1) == 1
        assert 6 <= len(server.requests) <= 10
        assert "The cap of $0.1 allows no more calls" in capsys.readouterr().err
        assert not list(Path("out").glob("failed/*"))
        assert swept(server, "--latency", "1s", "--max-cost", 5) == 0
    assert sum(map(of_a_game, server.requests)) == thoughts() + 2  # Each run priced one prompt.
    assert re.search(r"model calls.* and \$0\.\d+", capsys.readouterr().err)
    assert not Path("out/.answers").exists()


def test_a_cap_is_refused_for_a_model_with_no_price(capsys):
    with model_server(lambda request: "{}") as server:
        assert swept(server, "--latency", "1s", "--max-cost", 1) == 1
    assert "no known price" in capsys.readouterr().err and len(server.requests) == 1


def test_a_dry_run_gives_the_calls_the_time_and_the_dollars_and_makes_no_call(capsys):
    body = DUAL.replace("100", "400") + '[vary]\nlatency = ["0", "10s"]\n'
    with model_server(lambda request: "{}") as server:
        assert swept(server, "--dry-run", body=body, seeds=10, model=EXAMPLE_MODEL) == 0
    out = capsys.readouterr().out
    assert "20 games" in out and f"About {10 * (60 // 4 + 60 // 10)} model calls" in out
    assert re.search(r": \d+ s and \$0\.\d+", out)
    assert not server.requests and [each.name for each in Path().iterdir()] == ["mine.toml"]


def test_the_estimate_names_a_rate_limit_and_a_terminal_is_asked_before_much_is_spent(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("coplay.cli.progress.confirm", lambda text, err: print(text, file=sys.stderr))
    with model_server(lambda _: (*costing(1.0)(_), {"x-ratelimit-limit-requests": "2"})) as server:
        assert swept(server) == 1
    said = capsys.readouterr().err
    assert "rate limit of 2 calls a minute" in said and re.search(r"8 min and \$1[56]\.", said)
    assert "Spend about $1" in said and len(server.requests) == 6


CUT_OFF = 200, completion("<think>So", "length")
QUOTA = 429, '{"error": {"message": "Rate limit exceeded: free-models-per-day"}}'


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (CUT_OFF, "Raise max_tokens"),
        (QUOTA, "daily quota"),
        ((400, '{"error": {"message": "No"}}'), "in a row"),
    ],
)
def test_lasting_trouble_stops_a_run_early(trouble, cause, capsys):
    with model_server(lambda request: trouble if of_a_game(request) else "{}") as server:
        assert swept(server, "--latency", "1s", seeds=40) == 1
    assert cause in capsys.readouterr().err
    assert len(server.requests) < 80 and not list(Path("out").glob("recordings/*"))


def test_a_model_that_is_always_cut_off_gets_no_score_from_a_short_run_either(capsys):
    with model_server(lambda request: CUT_OFF if of_a_game(request) else "{}") as server:
        assert swept(server, seeds=1) == 1
        assert "fails each prompt of a game" in capsys.readouterr().err
        assert swept(server, "--latency", "1s", seeds=1) == 1
    assert "spoiled" in rows_of("out")[0]["cause"]


def test_a_model_out_of_reach_stops_the_sweep_and_a_game_over_its_own_cap_is_not_scored(capsys):
    path = write_experiment(DUAL + "max_calls = 1\n", seeds=1)
    nowhere = f"http://127.0.0.1:{free_port()}/v1"
    assert coplay("sweep", path, "--out", "none", "--model", "openai/test", "--api-base", nowhere) == 1
    assert "openai/test" in capsys.readouterr().err and not list(Path("none").glob("recordings/*"))
    with model_server(lambda request: "{}") as server:
        assert coplay("sweep", path, "--out", "out", "--model", "openai/test", "--api-base", server.url) == 1
    (capped,) = rows_of("out")
    assert capped["score"] == "" and "cap of 1" in capped["cause"]


OWN = """
import coplay

def by_myself():
    coplay.report_call("Hello", "Hi", cost_usd=0.5)

class Two(coplay.Agent):
    async def run(self):
        await self.ask("Quick?", model="openai/quick")
        await self.ask("Slow?")
        await self.compute(len, "abc")

class Own(coplay.Agent):
    async def run(self):
        await self.compute(by_myself)
"""


def test_each_model_of_an_agent_has_a_fit_of_its_own_and_a_function_has_none(monkeypatch):
    Path("own_calls.py").write_text(OWN)
    monkeypatch.syspath_prepend(".")
    with model_server(lambda request: time.sleep(0.7 * (request["model"] == "test")) or "{}") as server:
        assert swept(server, body='[teams]\nown = ["own_calls:Two"]\n[set]\nticks = 40\n', seeds=1) == 0
    recording = open_recording(next(Path("out/recordings").iterdir()))
    ended = [each for frame in recording.frames() for _, each in frame.thoughts if each.arrived]
    quick, slow, computed = (each.arrived - each.asked for each in ended)
    assert computed == 1 and quick < slow and slow >= 5
    assert json.loads(Path("out/sweep.json").read_text())["files"].keys() == {"own_calls.py"}


def test_the_cap_also_holds_for_a_client_of_ones_own(monkeypatch):
    Path("own_calls.py").write_text(OWN)
    monkeypatch.syspath_prepend(".")
    experiment = {"worlds": "cramped_room", "teams": {"own": ["own_calls:Own"]}, "set": {"ticks": 20}}
    with pytest.raises(Failure, match=r"cap of \$2 allows no more calls"):
        sweep(experiment, seeds=20, out="out", workers=1, max_cost=2)
    assert 3 <= len(list(Path("out/recordings").iterdir())) <= 4


def test_the_bench_in_python_fits_and_says_so():
    with model_server(by_length) as server, pytest.warns(Notice) as told:
        result = bench(model="openai/test", api_base=server.url, families="plain", seeds=1, calls_at_once=4)
    said = " ".join(str(each.message) for each in told)
    assert "is tokens:" in said and "model calls" in said and result.plain_share
