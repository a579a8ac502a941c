import asyncio
import json
import threading
from pathlib import Path

import pytest
from model_server import completion, model_server
from pydantic import BaseModel
from real_parts import ROOT

import coplay
from coplay.analysis.export import export_thoughts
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
    if "roles" in schema["properties"]:
        return "{}"
    plain = {"string": "On it.", "boolean": False, "array": []}
    fields = schema["properties"].items()
    return json.dumps(
        {
            name: each["enum"][0] if "enum" in each else plain.get(str(each.get("type")))
            for name, each in fields
        }
    )


@pytest.mark.parametrize(
    ("seat", "coroutines"),
    [
        ("dpt", {"direct", "theory_of_mind", "reflection"}),
        ("hla", {"read_intent", "slow_mind", "quick_mind"}),
        ("agile", {"slow_loop", "quick_loop"}),
        ("proagent", {"run"}),
    ],
)
def test_each_example_cooks_and_thinks_in_all_its_loops(seat, coroutines):
    with model_server(by_schema) as server:
        result = run(seat, server, "burger_ring", 220, ["typical"], settings={"briefing": "You fry."})
    frames = list(coplay.open_recording(result.recording).frames())
    assert {each.why for frame in frames for _, each in frame.thoughts if each.status == "applied"} - {
        "warm start"
    } == coroutines
    assert any(event.chef == 1 and event.kind == "loaded" for frame in frames for event in frame.events)


@pytest.mark.parametrize("unseen", [[], ["egg_burger"]])
def test_dpt_cooks_for_an_order_that_it_cannot_see(unseen):
    with model_server(lambda _: json.dumps({"work": "any", "dish": "any", "unseen": unseen})) as server:
        result = run("dpt", server, "told_diner", 60, ["idle"])
    events = (event for frame in coplay.open_recording(result.recording).frames() for event in frame.events)
    assert any(event.kind == "loaded" and event.item.name == "egg" for event in events) == bool(unseen)


def test_the_agile_thinkers_quick_loop_reads_reasoning_that_is_unfinished():
    reasoning = " ".join(f"step{n}" for n in range(100))

    def answer(request):
        return "{}" if "response_format" in request else reasoning

    with model_server(answer) as server:
        run("agile,quick_latency=1s", server, ticks=45, latency="10s")
    read = [each["messages"][-1]["content"] for each in server.requests if "Decide at once" in str(each)]
    assert "step0 " not in read[0] and "step25 " in read[-1] and "step60" not in read[-1]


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


def asking(run_body, answer, **more):
    """Play an agent whose `run` logs what this returns. Gives the log, the requests and the result."""

    class Mine(coplay.Agent):
        async def run(self):
            self.log = await run_body(self)

    with model_server(answer) as server:
        result = run(mine := Mine(), server, **more)
    return mine.log, server.requests[1:], result


def exported(result):
    export_thoughts([Path(result.recording)], Path("out.jsonl"))
    return [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]


def test_a_conversation_with_tools_and_a_picture_is_sent_and_exported_whole():
    tool = {"type": "function", "function": {"name": "cook", "parameters": {"type": "object"}}}
    call = {"id": "c1", "type": "function", "function": {"name": "cook", "arguments": '{"food": "onion"}'}}

    async def body(self):
        talk = [{"role": "user", "content": ["What now?", self.image()]}]
        reply = await self.ask(talk, system="Be brief.", tools=[tool])
        talk += [reply.message, {"role": "tool", "tool_call_id": reply.tool_calls[0].id, "content": "done"}]
        return reply.tool_calls[0].arguments, (await self.ask(talk, tools=[tool])).text

    def answer(request):
        calls = len(request["messages"]) == 2
        return (200, completion(None, "tool_calls", {"tool_calls": [call]})) if calls else "Good."

    log, (first, second), result = asking(body, answer)
    assert log == ({"food": "onion"}, "Good.") and first["tools"] == [tool]
    assert first["messages"][1]["content"][1]["image_url"]["url"].startswith("data:image/png;base64,")
    assert [each["role"] for each in second["messages"]] == ["user", "assistant", "tool"]
    line = exported(result)[0]
    assert line["messages"][:2] == first["messages"] and line["messages"][2]["tool_calls"] == [call]


@pytest.mark.parametrize("prompt", [["Hello"], [], [{"content": "Hi"}], {"role": "user", "content": "Hi"}])
def test_a_prompt_that_is_no_conversation_is_refused(prompt):
    with pytest.raises(coplay.Failure, match="a prompt is text, or a list of messages"):
        asking(lambda self: self.ask(prompt), known)


def test_a_picture_has_no_other_seats_private_order():
    class Looks(coplay.Agent):
        async def run(self):
            await self.sleep("24s")
            self.seen = self.image().tobytes()

    def pictures(dish):
        world = coplay.load_world("phone_orders").changed(orders={"phone": {"dishes": [dish], "slots": [1]}})
        coplay.run(world, seats := [Looks(), Looks()], ticks=100)
        return [seat.seen for seat in seats]

    (knows, blind), (knows_another, blind_again) = pictures("fish_burger"), pictures("bacon_roll")
    assert knows != knows_another and blind == blind_again


def test_a_plan_is_asked_for_in_the_terms_of_describe():
    async def body(self):
        await self.hear()
        self.steer(await self.ask(self.describe(), schema=coplay.Plan))
        return self.question().last.heard, self.describe()

    answer = '{"heard": [{"dish": "fish_burger", "left": 20}]}'
    ((order,), text), (request,), _ = asking(
        body, lambda request: answer, world="phone_orders", partner=["informative"], ticks=150
    )
    prompt = request["messages"][0]["content"]
    assert "New messages:\n#" in prompt and "tick" not in prompt and "due" not in prompt
    assert order.dish == "fish_burger" and "fish_burger, 19s left" in text


@pytest.mark.parametrize(("leaves", "ends"), [(False, 25), (True, 10)])
def test_a_stream_arrives_token_by_token_and_what_is_left_is_not_charged(leaves, ends):
    async def body(self):
        pieces = []
        async for text in self.stream("Think.", latency="tokens:500ms:25"):
            pieces.append((self.view.now, text))
            if leaves and len(pieces) == 5:
                break
        return pieces

    reply = completion("b" * 45, message={"reasoning_content": "a" * 40})
    pieces, _, result = asking(body, lambda request: (200, reply))
    assert [now for now, _ in pieces] == list(range(6, ends + 1))
    assert f"<think>{'a' * 40}</think>{'b' * 45}".startswith("".join(text for _, text in pieces))
    assert sum(len(text) for _, text in pieces) == 5 * len(pieces)
    assert (result.seats[0]["latency_p50_s"], result.seats[0]["thoughts_applied"]) == (ends / 10, 1)


def test_on_the_wall_clock_a_stream_is_read_before_its_end():
    read = threading.Event()

    def events():
        for text, finish in (("one ", None), ("two", "stop")):
            chunk = {
                "id": "1",
                "object": "chat.completion.chunk",
                "choices": [{"index": 0, "delta": {"content": text}, "finish_reason": finish}],
            }
            yield f"data: {json.dumps(chunk)}\n\n"
            read.wait(30)
        yield "data: [DONE]\n\n"

    async def body(self):
        self.log = []
        async for text in self.stream("Count.", latency="measured"):
            self.log.append(text)
            read.set()
        raise EOFError

    class Mine(coplay.Agent):
        run = body

    with (
        model_server(lambda request: events() if request.get("stream") else "ok") as server,
        pytest.raises(coplay.Failure, match="EOFError"),
    ):
        run(mine := Mine(), server, clock="wall", ticks=3000, tick="20ms")
    assert mine.log == ["one ", "two"]


async def own_client(text):
    await asyncio.sleep(0)
    coplay.report_call(
        [{"role": "user", "content": text}], "Onions.", tokens_in=9, tokens_out=40, cost_usd=0.5
    )
    return {"food": "onion"}


def test_a_client_of_ones_own_is_charged_capped_and_exported_as_ask_is():
    class Own(coplay.Agent, max_cost=1):
        async def run(self):
            self.log = []
            while True:
                self.log.append((await self.compute(own_client, "What?"), self.view.now))

    result = coplay.run("cramped_room", [own := Own()], tick="100ms", latency="tokens:0:80")
    assert own.log == [({"food": "onion"}, 5), ({"food": "onion"}, 10)] and result.status == "incomplete"
    assert (result.seats[0]["tokens_out"], result.seats[0]["cost_usd"]) == (80, 1)
    assert [each["content"] for each in exported(result)[0]["messages"]] == ["What?", "Onions."]
