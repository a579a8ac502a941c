"""The bench as a task of Inspect: `inspect eval coplay/bench --model NAME`."""

import json
import math
import secrets
import threading
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import anyio
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessage,
    GenerateConfig,
    ModelOutput,
    ResponseSchema,
    get_model,
    messages_from_openai,
)
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolInfo
from inspect_ai.util import JSONSchema

from coplay.agents.models.probing import REAL_CALLS, fitted, speed_tests
from coplay.agents.models.provider import CUT_OFF
from coplay.agents.models.reply import Prompt, Reply
from coplay.errors import Failure
from coplay.files.saving import save
from coplay.harness.answered_bench import AnsweredBench, GameKey
from coplay.harness.prompts import DEFAULT_LATENCY, Waiting
from coplay.suite.design import safe_name
from coplay.suite.scenarios import DEFAULT_SUITE

HARNESS = "Inspect"
_FIGURES = ("score", "low", "high", "plain_share", "fact_accuracy")
_one_at_a_time = threading.Lock()


@task
def bench(
    seat: str | list[str] = "dual",
    suite: str = DEFAULT_SUITE,
    latency: str | float | None = None,
    families: str | Sequence[str] = (),
    seed: int = 0,
    seeds: int | None = None,
    out: str = "results/inspect",
) -> Task:
    """What a model adds to a team by thinking: from 0 for the best reflex to 100 for an oracle.

    The arguments are those of `coplay bench`. `out` gets a bench's folder for each run, and each model's fit.
    """
    settings = {
        "seat": seat if isinstance(seat, str) else ",".join(seat),  # Inspect cuts an argument at its commas.
        "suite": suite,
        "latency": None if latency is None else str(latency),
        "families": [families] if isinstance(families, str) else list(families),
        "seed": seed,
        "seeds": seeds,
    }
    places = AnsweredBench(settings | {"model": HARNESS}, HARNESS, None).places
    samples = [
        Sample(f"{name}, seed {n}", id=f"{name}-seed{n}", metadata=GameKey(name, n)._asdict())
        for name, n in places
    ]
    run = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"
    return Task(samples, solver=cook(settings, out, run), scorer=points(), version=suite)


@solver
def cook(settings: dict[str, Any], out: str, run: str) -> Solver:
    """Plays a sample's game, and puts each of its prompts to the model."""
    fitting = anyio.Lock()

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        name, place = safe_name(str(state.model)), GameKey(**state.metadata)
        folder, own = Path(out, f"{name}-{run}").absolute(), settings | {"model": str(state.model)}
        if own["latency"] is None:
            async with fitting:
                own["latency"] = await _latency(own, Path(out, f"{name}.latency"), place)
        written, path = json.dumps(own), folder / "games" / f"{state.sample_id}-{secrets.token_hex(3)}.jsonl"
        with closing(await _aside(lambda: _bench(written, folder).begin(place, path))) as game:
            while game.asked:
                number, asked = next(iter(game.asked.items()))
                state.messages, state.output, reply = await _ask(asked.waiting, asked.waiting.prompt)
                await _aside(partial(game.answer, number, reply))
        await _aside(lambda: _bench(written, folder).hand_in(place, path))
        kept = {"settings": written, "folder": str(folder), "recording": str(path), "points": game.score}
        state.store.set("coplay", kept)
        return state

    return solve


@metric
def bench_score() -> Metric:
    """The bench's score with its 95% interval. Until every game is in there is none."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        games = [(GameKey(**each.sample_metadata or {}), each.score.metadata or {}) for each in scores]
        games = [(place, kept) for place, kept in games if kept]
        figures: dict[str, Any] = {}
        if games:
            written, folder = games[-1][1]["settings"], games[-1][1]["folder"]
            recordings = {place: kept["recording"] for place, kept in games if kept["settings"] == written}
            if len(recordings) == len(_bench(written, Path(folder)).places):
                figures = _figures(written, Path(folder), frozenset(recordings.items()))
        return {name: math.nan if figures.get(name) is None else figures[name] for name in _FIGURES}

    return compute


@scorer(metrics=[bench_score()])
def points() -> Scorer:
    """A game's own points."""

    async def score(state: TaskState, target: Target) -> Score:
        if not (kept := state.store.get("coplay")):
            return Score(value=0, explanation="A limit ended the game early, so the bench has no score.")
        report = Path(kept["folder"], "bench", "report.html")
        latency = json.loads(kept["settings"])["latency"]
        return Score(
            value=kept["points"], metadata=kept, explanation=f"At a latency of {latency}. See {report}."
        )

    return score


@cache
def _bench(settings: str, folder: Path) -> AnsweredBench:
    return AnsweredBench(json.loads(settings), HARNESS, folder / "bench")


@cache
def _figures(settings: str, folder: Path, recordings: frozenset[tuple[GameKey, str]]) -> dict[str, Any]:
    with _one_at_a_time:
        played, paths = _bench(settings, folder), dict(recordings)
        for place in played.lacking():  # After a retry, the first try's games are in its own folder.
            played.hand_in(place, Path(paths[place]))
        return vars(played.result())


def _aside(work: Callable[[], Any]) -> Awaitable[Any]:
    """Off Inspect's loop, whose calls and display go on."""

    def in_turn() -> Any:
        with _one_at_a_time:
            return work()

    return anyio.to_thread.run_sync(in_turn)


async def _latency(settings: dict[str, Any], kept: Path, place: GameKey) -> str:
    """Fitted as `coplay bench` does, and kept, so that a retry plays with the same."""
    if not kept.exists():
        any_game = AnsweredBench(settings | {"latency": DEFAULT_LATENCY}, HARNESS, None)
        with closing(any_game.begin(place, scratch := kept.with_suffix(f".{secrets.token_hex(3)}"))) as game:
            waiting = [each.waiting for each in game.asked.values()]
        scratch.unlink()
        if not waiting:
            raise Failure(f"The seat {settings['seat']} asks no model.")
        prompts = [*[waiting[0].prompt] * (REAL_CALLS + 1), *speed_tests(waiting[0].prompt)]
        replies = [(await _ask(waiting[0], each, timed=True))[2] for each in prompts]
        save(kept, fitted(settings["model"], replies[1:]))  # The first may have waited for the model to load.
    return kept.read_text("utf-8").strip()


async def _ask(
    waiting: Waiting, prompt: Prompt, timed: bool = False
) -> tuple[list[ChatMessage], ModelOutput, Reply]:
    profile, config = waiting.seat.profile, GenerateConfig()
    config.temperature, config.max_tokens = profile.temperature, profile.max_tokens
    if prompt.schema and profile.json_schema != "off":
        schema = JSONSchema.model_validate(prompt.schema)
        config.response_schema = ResponseSchema(name="answer", json_schema=schema, strict=True)
    tools = [ToolInfo.model_validate({"description": ""} | each["function"]) for each in prompt.tools]
    messages, began = await messages_from_openai(cast(Any, list(prompt.messages))), time.perf_counter()
    output = await get_model(prompt.model).generate(messages, tools, config=config)
    calls = [
        {
            "id": each.id,
            "type": "function",
            "function": {"name": each.function, "arguments": json.dumps(each.arguments)},
        }
        for each in output.message.tool_calls or ()
    ]
    usage, tokens = output.usage, None
    if usage:  # Some providers count reasoning only in the total.
        read = (
            usage.input_tokens + (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
        )
        tokens = max(usage.output_tokens, usage.total_tokens - read)
    reply = waiting.reply_of({"content": output.completion, "tool_calls": calls}, tokens)
    if usage:
        reply = reply._replace(tokens_in=read, cost_usd=usage.total_cost)
    if timed or reply.seconds is not None:
        reply = reply._replace(seconds=output.time or time.perf_counter() - began)
    if output.stop_reason in ("max_tokens", "model_length"):
        reply = reply._replace(error=f"{CUT_OFF} at max_tokens", fault="model")
    return [*messages, output.message], output, reply
