"""Whole games through litellm and its worker process."""

import itertools
import json
import os
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
from model_server import completion, model_server
from real_parts import SHARED, free_port, need

import coplay
from coplay.agents.runtime.worker import shared_worker

GOOD = '{"reason": "Carry on.", "roles": ["serve"]}'


def game(url, seat="dual", world="cramped_room", partner="typical", **options):
    options = {"ticks": 120, "seed": 1, "latency": "1s", "model": "openai/test", **options}
    return coplay.run(world, [partner, seat], api_base=url, **options)


def thoughts(result, status):
    frames = coplay.open_recording(result.recording).frames(verify=True)
    return [thought for frame in frames for _, thought in frame.thoughts if thought.status == status]


def after_the_test_call(answer):
    """A server that passes the test call, and then gives this."""
    asked = itertools.count()
    return model_server(
        lambda request: (answer(request) if callable(answer) else answer) if next(asked) else GOOD
    )


@pytest.mark.parametrize(
    ("content", "finish", "status"),
    [
        ("{}", "stop", "applied"),
        (GOOD + "\n" * 40, "length", "applied"),
        (f"<think>A first idea is {GOOD}, but that is wrong, because", "length", "failed"),
        (f"A first idea is {GOOD}, but", "length", "failed"),
        (f"<think>A first idea is {GOOD}", "stop", "failed"),
    ],
    ids=["empty", "cut after the plan", "cut in reasoning", "cut in bare reasoning", "reasoning alone"],
)
def test_an_empty_plan_is_a_plan_and_a_draft_is_none(content, finish, status):
    with after_the_test_call((200, completion(content, finish))) as server:
        result = game(server.url, ticks=8)
    assert result.seats[1][f"thoughts_{status}"] == result.seats[1]["thoughts_asked"] == 1


@pytest.mark.parametrize(
    "given",
    ["I like soup.", '{"next": "fly"}', "x" * 70_000, (500, "{}"), (200, "<html>"), None],
    ids=["junk", "invalid", "huge", "error", "garbled", "hang"],
)
def test_with_a_faulty_model_dual_plays_exactly_as_fast_does(given):
    with after_the_test_call(given) as server:
        seat = "dual,timeout=1s" if given is None else "dual,max_wait=0"
        result = game(server.url, seat, world="phone_orders", partner="informative")
    fast = coplay.run("phone_orders", ["informative", "fast"], seed=1, ticks=120)
    assert result.state_hash == fast.state_hash
    assert result.seats[1]["thoughts_applied"] == 0
    assert thoughts(result, "failed") and all(each.error for each in thoughts(result, "failed"))


def test_a_dead_worker_fails_one_thought_and_is_replaced():
    def answer(request):
        if len(server.requests) == 2:
            shared_worker("model").restart()
        return GOOD

    with model_server(answer) as server:
        result = game(server.url)
    assert [each.error for each in thoughts(result, "failed")] == ["the worker process died"]
    assert result.seats[1]["thoughts_applied"] > 0


def test_a_model_out_of_reach_stops_the_run_before_the_first_tick():
    with model_server(lambda request: GOOD) as server:
        pass
    with pytest.raises(coplay.Failure, match="cannot be reached"):
        game(server.url)
    assert not list(Path().rglob("*.jsonl"))


def test_a_refused_key_stops_the_run_and_is_never_repeated(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up-for-this-test")

    def refuse(status):
        return lambda request: (
            status,
            json.dumps({"error": {"message": f"Bad: {request['authorization']}"}}),
        )

    with (
        model_server(refuse(401)) as server,
        pytest.raises(coplay.Failure, match="refuses the key") as raised,
    ):
        game(server.url)
    assert server.requests[0]["authorization"] == "Bearer sk-made-up-for-this-test"
    with after_the_test_call(refuse(500)) as server:
        result = game(server.url, "dual,max_wait=0")
    assert "Bad: Bearer" in thoughts(result, "failed")[0].error
    assert "made-up" not in str(raised.value) + Path(result.recording).read_text()


@pytest.mark.parametrize(("status", "words"), [(402, "Pay up"), (429, "You exceeded your current quota")])
def test_an_account_with_no_credit_stops_the_run(status, words):
    body = json.dumps({"error": {"message": words}})
    with (
        model_server(lambda request: (status, body)) as server,
        pytest.raises(coplay.Failure, match="credit"),
    ):
        game(server.url)


def test_an_answer_that_ran_out_of_tokens_says_so():
    with after_the_test_call((200, completion(GOOD[:20], completion_tokens=60))) as server:
        result = game(server.url, "dual,max_tokens=60", ticks=20)
    assert "cut off at max_tokens=60" in thoughts(result, "failed")[0].error


def test_a_provider_without_schemas_is_asked_without_one():
    def answer(request):
        return (
            (400, '{"error": {"message": "No JSON schema"}}')
            if "response_format" in request
            else f"```json\n{GOOD}\n```"
        )

    with model_server(answer) as server, pytest.warns(UserWarning, match="refuses the JSON schema"):
        result = game(server.url)
    assert result.seats[1]["thoughts_applied"] > 0 and result.seats[1]["thoughts_failed"] == 0
    assert sum("response_format" in request for request in server.requests) == 1


def test_a_cached_game_repeats_with_its_measured_latency_and_no_model():
    def slowly(request):
        time.sleep(0.05 * (len(server.requests) % 5))
        return GOOD

    with model_server(slowly) as server:
        first = game(server.url, "dual,cache=answers", latency="measured")
        calls = len(server.requests)
        game(server.url, "dual,cache=answers", latency="measured", seed=2, ticks=5)
        assert len(server.requests) > calls
    again = game(server.url, "dual,cache=answers", latency="measured")
    assert again.state_hash == first.state_hash
    assert thoughts(again, "applied") == thoughts(first, "applied") != []


@pytest.mark.parametrize(
    ("seat", "model"), [("dual,max_calls=2", "openai/test"), ("dual,max_cost=0.01", "openai/gpt-4o")]
)
def test_a_cap_stops_spending_and_leaves_the_game_unscored(seat, model):
    with model_server(lambda request: GOOD) as server:
        result = game(server.url, seat, model=model, ticks=400)
    ending = coplay.open_recording(result.recording).ending
    assert len(server.requests) == 1 + 2  # The test of the connection comes first.
    assert (ending.status, result.score) == ("incomplete", None)
    assert "cap" in ending.reason


def test_tokens_are_counted_and_cost_only_where_a_price_is_known():
    with model_server(lambda request: GOOD) as server:
        unknown, priced = game(server.url).seats[1], game(server.url, model="openai/gpt-4o").seats[1]
        with pytest.raises(coplay.Failure, match="no known price"):
            game(server.url, "dual,max_cost=1")
    assert unknown["tokens_in"] == 40 * unknown["tokens_out"] > 0
    assert unknown["cost_usd"] is None and priced["cost_usd"] > 0


@pytest.mark.parametrize("profile", ["react", "reflexion"])
def test_the_published_baselines_do_the_tasks_that_the_model_names(profile):
    def score(answer):
        with model_server(answer) as server:
            options = {"ticks": 90, "latency": "0", "model": "openai/test", "api_base": server.url}
            return coplay.run("cramped_room", [profile], **options).score

    assert (
        score(lambda request: '{"next": "make onion_soup"}') > score(lambda request: '{"next": "tidy"}') == 0
    )


def test_a_real_small_model_gets_a_plan_applied():
    serve = SHARED / "small-model" / "serve"
    need(serve.exists(), "the small model's server is not in ../shared")
    need(os.environ.get("COPLAY_NO_SKIPS"), "it downloads a model: set COPLAY_NO_SKIPS=1 to run it")
    url = f"http://127.0.0.1:{(port := free_port())}"
    # llama.cpp's threads spin for each other, which is many times slower while other tests hold a core.
    environment = {**os.environ, "LLAMA_ARG_THREADS": "1", "MKL_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    # A build for any CPU is slow at half-precision attention.
    environment |= {
        "LLAMA_ARG_FLASH_ATTN": "off",
        "LLAMA_ARG_CACHE_TYPE_K": "f32",
        "LLAMA_ARG_CACHE_TYPE_V": "f32",
    }
    with (
        Path("server.log").open("wb") as log,
        subprocess.Popen([serve, str(port)], stdout=log, stderr=log, env=environment) as server,
    ):
        try:
            while True:
                assert server.poll() is None, Path("server.log").read_text()
                with suppress(OSError), urllib.request.urlopen(f"{url}/health", timeout=5):
                    break
                time.sleep(0.5)
            seat = "dual,temperature=0,max_tokens=1000,timeout=300s,think_on=period"
            result = game(f"{url}/v1", seat, model="openai/smol", ticks=12)
        finally:
            server.terminate()
    assert result.seats[1]["thoughts_applied"] >= 1, thoughts(result, "failed")
    assert result.seats[1]["tokens_in"] > 500
