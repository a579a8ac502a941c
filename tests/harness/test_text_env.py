import asyncio
import gc
import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from answering import answer_of, write_suite
from model_server import completion, model_server
from real_parts import ROOT

import coplay
from coplay.measures.verdicts import judged_thoughts
from coplay.suite.scenarios import load_suite

LATENCY = "tokens:400ms:80"


def played(env, model=answer_of, seed=0, **more):
    """The steps of one game, as (reward, info)."""
    messages, info = env.reset(seed=seed)
    steps = []
    while True:
        messages, reward, terminated, truncated, info = env.step(model(messages), **more)
        steps.append((reward, info))
        if terminated or truncated:
            assert terminated and not truncated and not messages
            return steps


def diner(seat="dual", ticks=240, **more):
    return coplay.text_env("told_diner", ["caller", seat], ticks=ticks, **{"latency": LATENCY} | more)


@pytest.mark.parametrize("seat", ["dual", "dual,thoughts_in_flight=3,latency=5s,period=2s,warm_start=true"])
def test_the_same_answers_give_the_same_game_as_from_a_provider(seat):
    steps = played(diner(seat), tokens=70)
    last = steps[-1][1]

    def provider(request):
        return 200, completion(answer_of(request["messages"]), completion_tokens=70, total_tokens=2070)

    with model_server(provider) as server:
        result = coplay.run(
            "told_diner", ["caller", seat], ticks=240, latency=LATENCY, model="openai/x", api_base=server.url
        )
    assert (last["score"], coplay.measure(last["recording"]).state_hash) == (result.score, result.state_hash)
    assert sum(reward for reward, _ in steps) == last["score"] != 0

    judged = judged_thoughts(coplay.open_recording(last["recording"]))
    arrived = [(each, info) for each, (_, info) in zip(judged, steps, strict=False) if each.thought.arrived]
    assert [info["correct"] for _, info in arrived] == [e.verdict and e.verdict.accuracy for e, _ in arrived]
    assert {None, 1} <= {info["correct"] for _, info in steps}
    assert last["all_correct"] == [info["correct"] for _, info in steps]


class Busy(coplay.Agent):
    async def run(self):
        self.spawn(self.chat())
        tool = {"name": "cook", "parameters": {"type": "object", "properties": {}}}
        self.say((await self.ask("Which tool?", tools=[tool], system="Cook.")).tool_calls[0].name)

    async def chat(self):
        self.say("".join([piece async for piece in self.stream("Say something.")]))


def test_any_agent_is_handed_each_of_its_calls_under_way():
    env = diner(Busy, ticks=30)
    messages, info = env.reset(seed=0)
    assert [each["role"] for each in messages] == ["system", "user"] and info["seat"] == 2
    call = {
        "id": "1",
        "type": "function",
        "function": {"name": info["tools"][0]["function"]["name"], "arguments": "{}"},
    }
    messages, *_, info = env.step({"content": None, "tool_calls": [call]})
    assert (messages[0]["content"], info["tick"]) == ("Say something.", 0)
    *_, terminated, _, info = env.step("Hello there")
    said = [
        sent.message.text
        for frame in coplay.open_recording(info["recording"]).frames()
        for sent in frame.messages
    ]
    assert terminated and {"cook", "Hello there"} <= set(said)


def test_a_scenario_of_any_suite_is_played_beside_its_own_partner():
    assert (
        played(coplay.text_env("short", suite=write_suite()))[-1][1]["score"]
        == (played(diner(latency="1s"))[-1][1]["score"])
    )
    with coplay.text_env(load_suite().scenarios[0].name) as env:
        assert env.reset(seed=1)[1]["schema"]["type"] == "object"


def test_bad_input_is_refused_and_the_game_goes_on():
    env = diner(ticks=20)
    with pytest.raises(coplay.BadInput, match="reset"):
        env.step("{}")
    env.reset(seed=0)
    for answer, tokens in [(None, None), (["{}"], None), ({"heard": []}, None), ("{}", -1), ("{}", "3")]:
        with pytest.raises(coplay.BadInput):
            env.step(answer, tokens=tokens)
    while not (step := env.step("no plan at all"))[2]:
        pass
    assert coplay.measure(step[4]["recording"]).seats[1]["thoughts_failed"]
    with pytest.raises(coplay.BadInput, match="reset"):
        env.step("{}")
    with pytest.raises(coplay.BadInput, match="No seat would send"), pytest.warns(coplay.Notice):
        diner("fast")
    with pytest.raises(coplay.BadInput, match="no scenario 'cramped_room'"):
        coplay.text_env("cramped_room")


class Breaks(coplay.Agent):
    async def run(self):
        int(await self.ask("A number?"))


def test_an_agent_that_raises_ends_its_game_as_failed(tmp_path):
    env = diner(Breaks, out=tmp_path)
    env.reset(seed=0)
    with pytest.raises(coplay.Failure, match="ValueError"):
        env.step("seven")
    assert coplay.open_recording(next(tmp_path.glob("*.jsonl"))).ending.status == "failed"
    with pytest.raises(coplay.BadInput, match="reset"):
        env.step("7")


def test_games_in_threads_and_under_asyncio_are_those_played_alone():
    def game(seed):
        return coplay.measure(played(diner(ticks=60), seed=seed % 2)[-1][1]["recording"]).state_hash

    async def under_asyncio():
        return game(0)

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(game, range(8))) == [asyncio.run(under_asyncio()), game(1)] * 4


def test_hundreds_can_be_open_and_those_that_are_dropped_leave_nothing_running(tmp_path):
    psutil = pytest.importorskip("psutil")
    before = set(threading.enumerate()), psutil.Process().num_fds()
    envs = [coplay.text_env("cramped_room", [Breaks], out=tmp_path) for _ in range(200)]
    assert all(env.reset(seed=0)[0] for env in envs)
    del envs
    gc.collect()
    for _ in range(100):
        if set(threading.enumerate()) <= before[0]:
            break
        time.sleep(0.1)
    assert set(threading.enumerate()) <= before[0] and psutil.Process().num_fds() <= before[1]
    assert {coplay.open_recording(each).ending.status for each in list(tmp_path.glob("*.jsonl"))[:5]} == {
        "quit"
    }


def test_the_example_gathers_rollouts_with_rewards():
    with model_server(lambda request: answer_of(request["messages"])) as server:
        command = [sys.executable, ROOT / "examples/rollouts.py", "any", "--api-base", server.url]
        printed = subprocess.check_output([*command, "--games", "2", "--ticks", "240"], text=True)
    steps = list(map(json.loads, printed.splitlines()))
    first = [each for each in steps if each["seed"] == 0]
    assert first[0]["points_to_go"] == played(diner(), tokens=50)[-1][1]["score"]
    assert len(first) < len(steps) and any(each["correct"] for each in steps)
