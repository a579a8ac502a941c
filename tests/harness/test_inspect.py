"""The task, run by Inspect's own command with one of its own providers."""

import json
import math
import os
import subprocess
import sys
from pathlib import Path

from answering import answer_of, write_suite
from inspect_ai.log import list_eval_logs, read_eval_log
from model_server import model_server

from coplay import bench


def evaluated(server, *options):
    command = [sys.executable, "-m", "inspect_ai._cli.main", "eval", "coplay/bench", "--display", "plain"]
    command += [
        "--model",
        "openai-api/mine/x",
        "--model-base-url",
        server.url,
        "-T",
        f"suite={write_suite()}",
    ]
    subprocess.run([*command, *options], check=True, env=os.environ | {"MINE_API_KEY": "none"})
    log = read_eval_log(list_eval_logs("logs")[0])
    assert log.status == "success", log.error
    return log, {name: each.value for name, each in log.results.scores[0].metrics.items()}


def provider(request):
    return answer_of(request["messages"])


def test_with_the_same_answers_inspect_gives_the_benchs_score_and_interval():
    with model_server(provider) as server:
        log, figures = evaluated(server, "-T", "latency=tokens:400ms:80", "-T", "seeds=5")
        calls = len(server.requests)
        direct = bench(
            suite="mine.toml", model="openai/x", api_base=server.url, latency="tokens:400ms:80", seeds=5
        )
    assert [figures[name] for name in ("score", "low", "high")] == [direct.score, direct.low, direct.high]
    events = [event for sample in log.samples for event in sample.events if event.event == "model"]
    assert len(log.samples) == 5 and len(events) == calls
    assert server.requests[0]["response_format"]["json_schema"]["schema"]["required"]


def test_by_default_the_latency_is_fitted_and_a_part_of_the_games_has_no_score():
    with model_server(provider) as server:
        log, figures = evaluated(server, "-T", "seeds=2", "--limit", "1")
    fit = next(Path("results/inspect").glob("*.latency")).read_text()
    assert json.loads(log.samples[0].scores["points"].metadata["settings"])["latency"] == fit
    assert math.isnan(figures["score"])
