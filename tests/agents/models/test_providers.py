"""The client, through litellm, against loopback servers that answer in each provider's own form."""

import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from importlib.util import find_spec
from pathlib import Path

import pytest
from model_server import completion, model_server

import coplay
from coplay.agents.models.client import ModelClient
from coplay.agents.models.provider import _key
from coplay.agents.models.reading import choice_schema
from coplay.agents.models.reply import Prompt, chat
from coplay.agents.models.settings import EXAMPLE_MODEL, ModelSettings
from coplay.agents.runtime import worker
from coplay.errors import Notice

ROOT = Path(__file__).parents[3]
RECIPES = dict(re.findall(r"^\| (\w+) \| `(dual,model=.+?)` \|", (ROOT / "docs/models.md").read_text(), re.M))
PLAN = '{"reason": "Carry on.", "roles": ["serve"]}'
ASK = Prompt((chat("user", "Hello"),))


@pytest.fixture(autouse=True)
def made_up_keys(monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI", "OPENROUTER"):
        monkeypatch.setenv(f"{provider}_API_KEY", "made-up-for-this-test")


def native(request, tokens_in=2000):
    """A good answer of 50 tokens, in the form of the provider whose route was called."""
    if request["path"].endswith("/messages"):
        usage = {"input_tokens": tokens_in, "output_tokens": 50}
        content = [{"type": "text", "text": PLAN}]
        body = {"id": "1", "role": "assistant", "model": "m", "content": content, "stop_reason": "end_turn"}
        body |= {"type": "message", "usage": usage}
    elif ":generateContent" in request["path"]:
        candidate = {"content": {"role": "model", "parts": [{"text": PLAN}]}, "finishReason": "STOP"}
        usage = {"promptTokenCount": tokens_in, "candidatesTokenCount": 20, "thoughtsTokenCount": 30}
        body = {"candidates": [candidate], "usageMetadata": usage | {"totalTokenCount": tokens_in + 50}}
    elif "/api/" in request["path"]:
        body = {"model": "m", "message": {"role": "assistant", "content": PLAN}, "done": True}
        body |= {"done_reason": "stop", "prompt_eval_count": tokens_in, "eval_count": 50}
    else:
        return 200, completion(PLAN, **({"cost": 0.25} if "provider" in request else {}))
    return 200, json.dumps(body)


def error(status, message, headers=None, /, **keys):
    return status, json.dumps({"error": {"message": message, **keys}}), headers or {}


def gemini_limit(quota):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.3s"},
    ]
    return error(
        429, "You exceeded your current quota.", code=429, status="RESOURCE_EXHAUSTED", details=details
    )


def in_turn(*answers):
    """These answers one after another, and then good ones."""
    left = list(answers)
    return lambda request: (left.pop(0) if left else None) or native(request)


def client(server, model="openai/test", wall=False, **settings):
    made = ModelClient(ModelSettings(model=model, api_base=server.url, **settings), 1, 0, wall)
    made.start()
    return made


def recipe(provider, monkeypatch):
    """Play a short game with the docs' seat for this provider. Returns its measures and its last request."""
    with model_server(native) as server:
        base = server.url.removesuffix("/v1") if provider in ("Anthropic", "Ollama") else server.url
        monkeypatch.setenv("OLLAMA_API_BASE", base)  # litellm looks up an Ollama model's details there.
        result = coplay.run("burger_ring", [f"{RECIPES[provider]},api_base={base}"], ticks=6, latency="0")
    seat = result.seats[0]
    assert (seat["thoughts_applied"], seat["tokens_out"]) == (1, 50)
    return seat, [each for each in server.requests if not each["path"].endswith("/show")][-1]


def test_the_docs_have_a_recipe_for_each_provider_and_name_no_other_example_model():
    assert list(RECIPES) == ["OpenAI", "Anthropic", "Gemini", "OpenRouter", "Ollama", "vLLM"]
    pages = "".join(path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    assert set(re.findall(r"openai/gpt[\w.-]*\w", pages)) == {EXAMPLE_MODEL}


def test_no_model_in_a_recipe_has_a_date_for_its_shutdown_in_litellms_list():
    listed = Path(find_spec("litellm").origin).with_name("model_prices_and_context_window_backup.json")
    models = json.loads(listed.read_text(encoding="utf-8"))
    for provider in ("OpenAI", "Anthropic", "Gemini"):
        name = re.search("model=([^,]+)", RECIPES[provider])[1]
        assert "deprecation_date" not in (models.get(name) or models[name.partition("/")[2]])


def test_openai_is_sent_a_strict_schema(monkeypatch):
    seat, request = recipe("OpenAI", monkeypatch)
    form = request["response_format"]["json_schema"]
    assert form["strict"] and request["reasoning_effort"] == "low" and seat["cost_usd"] > 0

    def check(table):
        if "properties" in table:
            assert table["required"] == list(table["properties"]) and table["additionalProperties"] is False
        return table

    json.loads(json.dumps(form), object_hook=check)


def test_anthropic_is_asked_to_cache_the_system_message(monkeypatch):
    seat, request = recipe("Anthropic", monkeypatch)
    assert request["system"][0]["cache_control"] and seat["cost_usd"] > 0
    assert "roles" in json.dumps([request.get(key) for key in ("output_config", "output_format", "tools")])


def test_gemini_is_sent_its_own_form_of_the_options_and_its_reasoning_is_counted(monkeypatch):
    config = recipe("Gemini", monkeypatch)[1]["generationConfig"]
    assert config["thinkingConfig"] and "roles" in json.dumps(config)


def test_the_cost_that_openrouter_reports_is_kept(monkeypatch):
    seat, request = recipe("OpenRouter", monkeypatch)
    assert (seat["cost_usd"], request["provider"]) == (0.25, {"sort": "latency"})


def test_ollama_is_called_by_its_chat_route_with_a_context_that_fits(monkeypatch):
    _, request = recipe("Ollama", monkeypatch)
    assert (request["path"], request["options"]["num_ctx"]) == ("/api/chat", 8192)
    assert "roles" in request["format"]["properties"] and request["think"] is False


def test_vllm_gets_its_extra_body(monkeypatch):
    _, request = recipe("vLLM", monkeypatch)
    assert request["chat_template_kwargs"] == {"enable_thinking": False}


def test_a_prompt_that_ollama_would_cut_stops_the_run(monkeypatch):
    with model_server(lambda request: native(request, tokens_in=2048)) as server:
        monkeypatch.setenv("OLLAMA_API_BASE", server.url)
        with pytest.raises(coplay.Failure, match=r"no room for the prompt.*num_ctx is 2048"):
            client(server, "ollama/any", options={"num_ctx": 2048})
    assert any(each["path"].endswith("/api/chat") for each in server.requests)


def test_a_server_that_counts_too_few_tokens_is_suspected_of_cutting_the_prompt():
    with model_server(lambda request: PLAN) as server, pytest.warns(Notice, match="may have cut it"):
        client(server).submit(Prompt((chat("user", "word " * 5000),))).result()


def test_options_are_sent_recorded_and_part_of_the_cache_key():
    def play(effort):
        seat = f"dual,cache=answers,options.reasoning_effort={effort},options.extra_body.topK=5"
        return coplay.run("cramped_room", [seat], ticks=3, model="openai/test", api_base=server.url)

    with model_server(native) as server:
        result, _, _ = play("low"), play("low"), play("high")
    sent = [(each["reasoning_effort"], each["topK"]) for each in server.requests]
    assert sent == [("low", 5)] * 2 + [("high", 5)] * 2
    recorded = coplay.open_recording(result.recording).header.seats[0].settings["options"]
    assert recorded == {"reasoning_effort": "low", "extra_body": {"topK": 5}}


@pytest.mark.parametrize(
    "option",
    [
        "api_key=sk-1",
        "extra_body.api_key=1",
        'extra_body={"a":{"Authorization":"x"}}',
        "base_url=http://x",
        "extra_headers.x=1",
        "stream=true",
        "a=1,options.a.b=2",
    ],
)
def test_an_option_that_is_secret_or_ours_or_malformed_is_refused(option):
    with pytest.raises(coplay.BadInput, match="option"):
        coplay.run("cramped_room", [f"dual,options.{option}"], model="openai/test")


def test_a_temperature_that_the_model_does_not_take_is_reported():
    with model_server(native) as server:
        with pytest.warns(Notice, match="does not take temperature=0.3"):
            client(server, "openai/o3", temperature=0.3)
        client(server, temperature=0.3)
    assert [each.get("temperature") for each in server.requests] == [None, 0.3]


@pytest.mark.parametrize(
    ("model", "busy"),
    [
        ("openai/test", error(429, "Rate limit reached", {"Retry-After": "0.3"}, code="rate_limit_exceeded")),
        ("anthropic/test", error(529, "Overloaded", {"retry-after": "0.3"}, type="overloaded_error")),
        ("gemini/test", gemini_limit("GenerateRequestsPerMinutePerProjectPerModel-FreeTier")),
        ("openrouter/test", error(503, "No provider is available")),
    ],
)
def test_the_virtual_clock_waits_out_a_busy_provider_and_is_not_charged_for_it(model, busy):
    with model_server(in_turn(busy, None, busy)) as server:
        made = client(server, model, max_wait="2s" if busy[0] == 503 else "0.45s")
        began = time.monotonic()
        reply = made.submit(ASK).result()
        took = time.monotonic() - began
    assert (reply.answer, reply.error, len(server.requests)) == (PLAN, None, 4)
    assert server.requests[3]["at"] - server.requests[2]["at"] >= 0.3
    assert reply.seconds <= took - 0.3


def test_a_wait_longer_than_max_wait_fails_the_call_at_once_and_blames_the_provider():
    later = {"Retry-After": formatdate(time.time() + 3600, usegmt=True)}
    with model_server(in_turn(None, error(429, "Slow down", later))) as server:
        reply = client(server).submit(ASK).result()
    assert (reply.fault, len(server.requests)) == ("provider", 2)


def test_the_wall_clock_asks_nothing_more_until_the_provider_allows_it():
    with model_server(in_turn(None, error(429, "Slow down", {"Retry-After": "1"}))) as server:
        seat = "dual,period=50ms,latency=0"
        options = {"model": "openai/test", "api_base": server.url, "clock": "wall", "tick": "50ms"}
        measures = coplay.run("cramped_room", [seat], ticks=80, **options).seats[0]
    assert server.requests[2]["at"] - server.requests[1]["at"] >= 1
    assert (measures["thoughts_failed"], measures["thoughts_provider_failed"]) == (1, 1)


@pytest.mark.parametrize(
    ("model", "answer", "words"),
    [
        ("openai/test", error(429, "No funds.", code="insufficient_quota"), "not paid for"),
        ("gemini/test", gemini_limit("GenerateRequestsPerDayPerProjectPerModel"), "daily quota"),
        ("anthropic/test", error(400, "Your credit balance is too low to access the API."), "not paid for"),
        ("openai/test", error(429, "Limit reached.", code="project_spend_limit_exceeded"), "not paid for"),
        (
            "anthropic/test",
            error(429, "Paused.", details={"error_code": "enforced_spend_limit_reached"}),
            "paid",
        ),
        ("anthropic/test", error(400, "You have reached your specified API usage limits."), "not paid for"),
        ("openrouter/test", error(402, "Insufficient credits", code=402), "not paid for"),
        ("gemini/test", error(400, "API key not valid.", status="INVALID_ARGUMENT"), "refuses the key"),
        ("openai/test", error(400, "Unsupported value: 'top_q'"), "refuses the request.*top_q"),
        ("hosted_vllm/test", error(400, "This model's maximum context length is 1024 tokens."), "no room"),
        ("openai/test", error(429, "Slow down", {"Retry-After": "900"}), "stays busy"),
        ("openrouter/test", error(429, "Rate limit exceeded: free-models-per-day."), "daily quota"),
        ("openai/test", error(500, "Out of memory"), "keeps failing.*Out of memory"),
        ("openai/test", (200, completion("<think>Hm", "length")), "cut off.*reason less"),
    ],
)
def test_a_lasting_error_stops_the_run_at_the_test_call(model, answer, words):
    with model_server(lambda request: answer) as server, pytest.raises(coplay.Failure, match=words):
        client(server, model, max_wait="1s")


def test_a_test_call_may_outlast_the_time_out_while_a_model_loads():
    def loading(request):
        time.sleep(1.2 * (len(server.requests) == 1))
        return error(401, "This is what the test call was waiting for")

    with model_server(loading) as server, pytest.raises(coplay.Failure, match="waiting for"):
        client(server, timeout="1s")


def test_one_unrelated_400_does_not_turn_the_schema_off():
    with model_server(in_turn(None, error(400, "Try again"))) as server:
        made = client(server)
        replies = [made.submit(ASK._replace(schema=choice_schema(["a"]))).result() for _ in range(2)]
    assert [reply.error for reply in replies] == [None, None]
    assert ["response_format" in each for each in server.requests[1:]] == [True, False, True]


@pytest.mark.parametrize(
    ("body", "fault", "words"),
    [
        (completion('{"reason": "Car', "length"), "model", "cut off at the server's limit"),
        (completion(None, message={"refusal": "I cannot help."}), "model", "refused: I cannot help."),
        (completion(None, "content_filter"), "model", "content filter"),
        (completion(""), "model", "empty"),
        (completion("x" * 70_000), "model", "64 KB"),
        (completion("{", "error"), "provider", "middle of the answer"),
        (json.dumps(json.loads(completion("")) | {"choices": []}), "provider", "choices"),
    ],
    ids=["cut off", "refusal", "filter", "empty", "huge", "upstream", "no choices"],
)
def test_an_answer_that_is_not_one_says_why_and_whose_fault_it_is(body, fault, words):
    with model_server(in_turn(None, (200, body))) as server:
        reply = client(server).submit(ASK).result()
    assert reply.fault == fault and words in reply.error


@pytest.mark.parametrize(
    ("model", "ending", "words"),
    [
        ("anthropic/test", {"stop_reason": "max_tokens"}, "cut off"),
        ("anthropic/test", {"stop_reason": "refusal", "content": []}, "refused"),
        ("gemini/test", {"candidates": [{"finishReason": "MAX_TOKENS", "content": {}}]}, "cut off"),
        ("gemini/test", {"candidates": [{"finishReason": "SAFETY"}]}, "refused"),
        ("gemini/test", {"candidates": [], "promptFeedback": {"blockReason": "SAFETY"}}, "refused"),
        ("ollama_chat/test", {"done_reason": "length"}, "cut off"),
    ],
)
def test_each_providers_own_words_for_a_cut_or_a_refusal_are_understood(model, ending, words, monkeypatch):
    def answer(request):
        return 200, json.dumps(json.loads(native(request)[1]) | (ending if "Hello" in str(request) else {}))

    with model_server(answer) as server:
        monkeypatch.setenv("OLLAMA_API_BASE", server.url)
        reply = client(server, model).submit(ASK).result()
    assert reply.fault == "model" and words in reply.error


def test_anthropics_thinking_is_passed_on_and_kept_out_of_the_answer():
    thinking = {"type": "enabled", "budget_tokens": 1024}

    def answer(request):
        body = json.loads(native(request)[1])
        body["content"].insert(0, {"type": "thinking", "thinking": "Hm.", "signature": "x"})
        return 200, json.dumps(body)

    with model_server(answer) as server:
        made = client(server, "anthropic/claude-haiku-4-5", options={"thinking": thinking})
        reply = made.submit(ASK._replace(schema=choice_schema(["a"]))).result()
    assert (reply.answer, server.requests[-1]["thinking"]) == (PLAN, thinking)


def test_calls_that_overlap_are_marked():
    both = threading.Barrier(2)

    def answer(request):
        if len(server.requests) in (2, 3):
            both.wait(30)
        return PLAN

    with model_server(answer) as server:
        made = client(server)
        together = [call.result() for call in [made.submit(ASK), made.submit(ASK)]]
        alone = made.submit(ASK).result()
    assert [reply.overlapped for reply in (*together, alone)] == [True, True, False]


def test_another_model_is_warmed_up_before_its_first_call_is_timed():
    with model_server(native) as server:
        made = client(server)
        for _ in range(2):
            made.submit(ASK._replace(model="openai/quick")).result()
    asked = [(each["model"], each["messages"][0]["content"] == "Hello") for each in server.requests]
    assert asked == [("test", False), ("quick", False), ("quick", True), ("quick", True)]


def test_threads_that_ask_at_once_share_one_worker(monkeypatch):
    monkeypatch.setattr(worker, "_shared", {})
    monkeypatch.setattr(worker, "Worker", lambda: time.sleep(0.05) or object())
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(worker.shared_worker, ["model"] * 4))) == 1


@pytest.mark.parametrize("status", [408, 409, 500, 502, 504])
def test_an_error_that_may_pass_is_tried_again_on_the_virtual_clock_alone(status):
    for wall in (False, True):
        with model_server(in_turn(None, error(status, "Oops"))) as server:
            reply = client(server, wall=wall).submit(ASK).result()
        assert (reply.fault, len(server.requests)) == (("provider", 2) if wall else (None, 3))


@pytest.mark.parametrize(
    ("usage", "reasoning", "tokens"),
    [
        ({"completion_tokens": 20, "total_tokens": 2820}, "", 820),
        (
            {
                "completion_tokens": 20,
                "total_tokens": 2020,
                "completion_tokens_details": {"reasoning_tokens": 800},
            },
            "",
            820,
        ),
        (
            {
                "completion_tokens": 820,
                "total_tokens": 2820,
                "completion_tokens_details": {"reasoning_tokens": 800},
            },
            "",
            820,
        ),
        (
            {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0},
            "hmm " * 800,
            800 + -(-len(PLAN) // 4),
        ),
        ({"completion_tokens": 12, "total_tokens": 2012}, "hmm " * 800, 800 + -(-len(PLAN) // 4)),
    ],
    ids=["only in the total", "only in the details", "included", "no usage", "counted nowhere"],
)
def test_reasoning_is_counted_once_wherever_a_server_puts_it(usage, reasoning, tokens, recwarn):
    body = completion(PLAN, message={"reasoning_content": reasoning or None}, **usage)
    with model_server(lambda request: (200, body)) as server:
        assert client(server).submit(ASK).result().tokens_out == tokens
    assert any("counted from its text" in str(each.message) for each in recwarn) == bool(reasoning)


def test_a_model_has_room_to_reason_by_default():
    with model_server(native) as server:
        client(server), client(server, EXAMPLE_MODEL)
    limits = [each.get("max_tokens") or each.get("max_completion_tokens") for each in server.requests]
    assert limits == [None, 16_000]


def test_two_servers_under_one_name_share_no_answers():
    with model_server(lambda request: "one") as one, model_server(lambda request: "two") as two:
        answers = [client(each, cache="answers").submit(ASK).result().answer for each in (one, two)]
    assert answers == ["one", "two"]


@pytest.mark.parametrize("provider", ["openai", "anthropic", "hosted_vllm"])
def test_a_key_goes_in_the_clear_to_another_machine_only_if_it_is_named(provider, monkeypatch):
    def key(url, **more):
        return _key(ModelSettings(api_base=url, **more), provider).get("api_key", "the environment's")

    monkeypatch.setenv("LAB", "the lab's own")
    assert key("http://gpu.example/v1") == key("http://127.0.0.1.example/v1") == "none"
    assert key("http://gpu.example/v1", api_key_env="LAB") == "the lab's own"
    assert {key(url) for url in ("https://gpu.example", "http://localhost:1", "http://[::1]:1")} == {
        "the environment's"
    }


def test_a_named_key_is_sent_and_never_recorded(monkeypatch):
    monkeypatch.setenv("LAB", "made-up-for-the-lab")
    with model_server(lambda request: json.dumps({"reason": request["authorization"]})) as server:
        result = coplay.run(
            "cramped_room", ["dual,api_key_env=LAB"], ticks=9, model="openai/test", api_base=server.url
        )
    assert server.requests[-1]["authorization"] == "Bearer made-up-for-the-lab"
    assert (
        "Bearer [LAB]" in Path(result.recording).read_text()
        and "made-up" not in Path(result.recording).read_text()
    )
