"""Holds many games of `dual` at once in `coplay study`, with clients in another process, on loopback.

It prints how late the ticks ran, by the recordings, and what the server and its workers took.
"""

import argparse
import asyncio
import json
import math
import multiprocessing
import random
import secrets
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import aiohttp

from coplay import load_world
from coplay.agents.planners.worker import shared_worker
from coplay.match.recording import open_recording
from coplay.measures.numbers import quantile
from coplay.measures.result import measure
from coplay.studies.server import serving, tuned
from coplay.studies.study import load_study

STUDY = """
kind = "study"
consent = "A benchmark."
instructions = "A benchmark."
worlds = [{world}]
feedback = []
max_games = {games}
seeds = {seeds}
teams.dual = ["keyboard", "dual"]
[set]
"""
KEYS = ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Space")
PRESSES_A_SECOND = 4


async def participant(session: aiohttp.ClientSession, url: str, number: int) -> None:
    """Consents, and plays one game with random keys, answering every ping as a page does."""
    token, rng = secrets.token_hex(32), random.Random(number)
    await session.post(f"{url}api/consent", json={"token": token})
    await session.post(f"{url}api/step", json={"step": 0}, headers={"Authorization": f"Bearer {token}"})
    async with session.ws_connect(f"{url}api/play") as socket:
        await socket.send_json({"token": token, "step": 1})
        pressed = time.perf_counter()
        async for received in socket:
            message = json.loads(received.data)
            if message.get("ping"):
                await socket.send_json({"type": "pong", "ping": message["ping"]})
            if message.get("phase") == "playing" and time.perf_counter() > pressed:
                pressed += 1 / PRESSES_A_SECOND
                code = rng.choice(KEYS)
                await socket.send_json({"type": "down", "code": code})
                await socket.send_json({"type": "up", "code": code})


def clients(url: str, games: int, limit_s: float) -> None:
    async def all_at_once() -> None:
        connector = aiohttp.TCPConnector(limit=0)
        async with asyncio.timeout(limit_s), aiohttp.ClientSession(connector=connector) as session:
            await asyncio.gather(*(participant(session, url, number) for number in range(games)))

    asyncio.run(all_at_once())


async def hold(path: Path, games: int, seconds: int) -> tuple[float, int, set[int]]:
    """The server's CPU ms a tick while the most games ticked, how many that was, and the model workers."""
    async with serving(load_study(path), path.parent / "data", "127.0.0.1", 0) as served:
        tuned()
        context = multiprocessing.get_context("spawn")
        process = context.Process(target=clients, args=(served.url, games, seconds + 120), daemon=True)
        process.start()
        samples, workers = defaultdict(list), set()
        while process.is_alive():
            await asyncio.sleep(0.25)
            live = [each.game for each in served.games.values() if each.shown["phase"] == "playing"]
            samples[len(live)].append((time.process_time(), sum(game.match.state.tick for game in live)))
            workers |= {pid} if (pid := shared_worker("model").pid) else set()
    most = max(samples)
    (began, first), (ended, last) = samples[most][0], samples[most][-1]
    return 1000 * (ended - began) / (last - first or math.nan), most, workers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50, choices=range(1, 201), metavar="1..200")
    parser.add_argument("--seconds", type=int, default=30, choices=range(1, 301), metavar="1..300")
    parser.add_argument("--world", action="append", help="By default phone_orders, then soup_ring.")
    parser.add_argument("--model")
    parser.add_argument("--api-base")
    options = parser.parse_args()
    print("world          tick  at once  finished  late p50  p99  worst game's p99", end="")
    print("  CPU a tick  load  model workers")
    for world in options.world or ("phone_orders", "soup_ring"):
        run(world, options)


def run(name: str, options: argparse.Namespace) -> None:
    tick_ms = load_world(name).tick_ms
    settings = {
        "ticks": options.seconds * 1000 // tick_ms,
        "model": options.model,
        "api_base": options.api_base,
    }
    text = STUDY.format(world=json.dumps(name), games=options.games, seeds=list(range(options.games)))
    text += "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items() if value)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "load.toml")
        path.write_text(text, "utf-8")
        tick_cpu_ms, most, workers = asyncio.run(hold(path, options.games, options.seconds))
        recordings = list(Path(scratch).glob("data/participants/*/*.jsonl"))
        results = [measure(each) for each in recordings]
        late = Counter(frame.late_ms or 0 for each in recordings for frame in open_recording(each).frames())
    worst = max(result.team["tick_late_p99_ms"] for result in results)
    print(
        f"{name:13} {tick_ms:3}ms {most:8} {sum(result.complete for result in results):9} "
        f"{quantile(late, 0.5):7.1f}ms {quantile(late, 0.99):4.1f} {worst:15.1f}ms {tick_cpu_ms:9.2f}ms "
        f"{tick_cpu_ms * options.games / tick_ms:5.0%} {len(workers):14}"
    )


if __name__ == "__main__":
    main()
