"""The server in a process of its own, driven by the official client."""

import json
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import pytest
from answering import answer_of, answer_to, write_suite
from mcp import Client, StdioServerParameters
from model_server import model_server
from sweeping import coplay

from coplay import bench, open_recording


@asynccontextmanager
async def served(*options):
    arguments = ["-m", "coplay", "mcp", "--out", "runs", *options]
    async with Client(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    ) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            return (
                {"error": result.content[0].text} if result.is_error else json.loads(result.content[0].text)
            )

        yield call


def answers(reply):
    return [{"id": each["id"], "answer": json.loads(answer_to(each["text"]))} for each in reply["prompts"]]


async def test_an_assistant_gets_the_benchs_own_score_across_a_restart():
    suite, seen = write_suite(), []
    async with served("--suite", suite) as call:
        seen.append(reply := await call("start_bench", model="assistant", latency="2s", seeds=2))
        run = reply["run"]
        assert len(reply["prompts"]) == 2 and set(reply["prompts"][0]["after"].split()) == set(
            reply["standing"]
        )
        for _ in range(3):
            seen.append(reply := await call("answer", run=run, answers=answers(reply)))
        assert "not waiting" not in str(reply) and "# Answer" not in str(reply["standing"])
        stale = [{"id": "1.1", "answer": "{}"}]
        assert "No prompt 1.1 is waiting" in (await call("answer", run=run, answers=stale))["error"]
        reply = await call("answer", run=run, answers=stale + answers(reply)[:1])
        assert list(reply["refused"]) == ["1.1"]
    async with served("--suite", suite) as call:
        assert (await call("runs"))["runs"] == [run]
        resumed = await call("prompts", run=run)
        assert resumed["prompts"] == reply["prompts"] and resumed["standing"]
        while not reply["done"]:
            seen.append(reply := await call("answer", run=run, answers=answers(reply)))
    assert all(key not in each for each in seen[:-1] for key in ("correct", "score", "recording"))
    assert "assumed latency of 2s" in reply["citation"] and "through MCP" in reply["citation"]
    assert any("may remember" in each for each in reply["warnings"]) and Path(reply["report"]).exists()
    with model_server(lambda request: answer_of(request["messages"])) as server:
        direct = bench(suite=suite, model="openai/x", api_base=server.url, latency="2s", seeds=2)
    assert (reply["score"], reply["fact_accuracy"]) == (direct.score, direct.fact_accuracy)
    assert coplay("check", reply["folder"]) == 0


async def test_one_game_a_game_with_a_person_and_bad_input():
    async with served() as call:
        for tool, arguments, cause in [
            ("start_game", {"partner": "os:system"}, "no partner"),
            ("start_game", {"kitchen": "../mine.toml"}, "no kitchen"),
            ("start_game", {"latency": "trace:times.txt"}, "latency"),
            ("start_bench", {"families": ["tolt"]}, "told"),
        ]:
            assert cause in (await call(tool, model="assistant", **arguments))["error"]
        assert "no run" in (await call("prompts", run="../elsewhere"))["error"]
        assert (await call("runs"))["runs"] == []

        reply = await call("start_game", model="assistant", kitchen="cramped_room", latency="20s")
        while not reply["done"]:
            reply = await call("answer", run=reply["run"], answers=answers(reply))
        assert open_recording(reply["recording"]).ending.score == reply["score"] > 0

        live = await call("cook_together", model="assistant")
        async with aiohttp.ClientSession() as session, session.get(live["link"]) as page:
            assert page.status == 200
        assert (await call("stop", run=live["run"]))["done"]
        with pytest.raises(aiohttp.ClientError):
            async with aiohttp.ClientSession() as session:
                await session.get(live["link"])


def test_a_seat_that_asks_no_model_is_refused(capsys):
    assert coplay("mcp", "--seat", "fast") == 2
    assert "asks no model" in capsys.readouterr().err
