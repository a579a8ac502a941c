import json
from pathlib import Path

import pytest
from model_server import model_server
from pydantic import BaseModel
from real_parts import ROOT

import coplay
from coplay.games.fork import fork
from coplay.games.run import play_out


class Count(BaseModel):
    onions: int


class Asks(coplay.Agent):
    async def run(self):
        self.answers = []
        for prompt, more in [
            ("text", {}),
            ("choice", {"choices": ["plate", "serve"], "latency": "tokens:0:100"}),
            ("schema", {"schema": Count, "model": "openai/other"}),
            ("nonsense", {"schema": Count}),
        ]:
            try:
                answer = await self.ask(prompt, **more)
            except coplay.Failure:
                answer = "failed"
            self.answers.append((self.view.now, answer))


def known(request):
    answers = {"choice": '{"choice": "serve"}', "schema": '{"onions": 3}'}
    return answers.get(request["messages"][-1]["content"].split()[0], " Hello. ")


def run(seat, server, world="cramped_room", ticks=40, partner=(), **more):
    given = {"model": "openai/test", "api_base": server.url, "latency": "1s", "tick": "100ms", **more}
    return coplay.run(world, [*partner, seat], ticks=ticks, **given)


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")


def test_each_form_of_answer_arrives_after_its_own_latency_from_its_own_model():
    with model_server(known) as server:
        result = run(agent := Asks(), server)
    assert agent.answers == [(10, "Hello."), (15, "serve"), (25, Count(onions=3)), (35, "failed")]
    asked = {request["messages"][-1]["content"].split()[0]: request["model"] for request in server.requests}
    assert (asked["choice"], asked["schema"]) == ("test", "other")
    seat = result.seats[0]
    assert (seat["thoughts_applied"], seat["thoughts_failed"], seat["tokens_out"]) == (3, 1, 200)


def test_the_cache_and_the_caps_are_the_seats():
    with model_server(known) as server:
        run("dpt,cache=answers", server)
        calls = len(server.requests)
        assert run("dpt,cache=answers,max_calls=0", server).complete
        assert len(server.requests) == calls
        assert run("proagent,max_calls=1", server).status == "incomplete"


def by_schema(request):
    """A model that gives the last thing that its schema allows."""
    schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
    if not schema:
        return "My partner likes chopping."
    plain = {"string": "On it.", "boolean": False}
    fields = schema["properties"].items()
    return json.dumps(
        {name: each["enum"][0] if "enum" in each else plain.get(each["type"]) for name, each in fields}
    )


@pytest.mark.parametrize(
    ("seat", "coroutines"),
    [
        ("dpt", {"direct", "theory_of_mind", "reflection"}),
        ("hla", {"slow_mind", "quick_mind"}),
        ("proagent", {"run"}),
    ],
)
def test_each_example_cooks_and_thinks_in_all_its_loops(seat, coroutines):
    with model_server(by_schema) as server:
        result = run(seat, server, "burger_ring", 200, ["typical"], settings={"briefing": "You fry."})
    frames = list(coplay.open_recording(result.recording).frames())
    assert {
        each.why for frame in frames for _, each in frame.thoughts if each.status == "applied"
    } == coroutines
    assert any(event.chef == 1 and event.kind == "loaded" for frame in frames for event in frame.events)


def test_a_fork_does_not_ask_a_model_what_the_recording_has():
    with model_server(by_schema) as server:
        result = run("proagent", server, ticks=100)
        server.requests.clear()
        again = fork(result.recording, 99, slow_mind={"api_base": server.url})
        forked = play_out(again.game(again.seed, "virtual", Path("fork.jsonl")))
    assert forked.state_hash == result.state_hash
    # The call that was under way at the end has no recorded answer, and may reach the server from both games.
    frames = coplay.open_recording(result.recording).frames()
    answered = {each.prompt for frame in frames for _, each in frame.thoughts if each.status == "applied"}
    asked_again = {request["messages"][-1]["content"] for request in server.requests}
    assert len(answered) > 2 and not answered & asked_again


def test_the_search_needs_no_model():
    result = coplay.run("cramped_room", ["rollout"], ticks=100, tick="100ms", latency="2s")
    assert result.score > 0
    assert result.seats[0]["latency_p50_s"] == 2


@pytest.mark.parametrize(
    "path", sorted((ROOT / "src/coplay/architectures").glob("[a-z]*.py")), ids=lambda p: p.stem
)
def test_an_example_is_short_and_imports_nothing_private(path):
    text = path.read_text("utf-8")
    assert len(text.splitlines()) < 100
    assert "coplay." not in "".join(line for line in text.splitlines() if "import " in line)
