"""Holds many games at once in `coplay study`, with clients in another process, on loopback.

It prints how late the ticks ran, by the recordings, and what the server and its workers took. With --pairs
each game has two people, whose connections drop again and again, and it checks that nothing was lost.
"""

import argparse
import asyncio
import json
import math
import multiprocessing
import random
import secrets
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

import aiohttp

from coplay import load_world
from coplay.agents.runtime.worker import shared_worker
from coplay.match.recording import open_recording
from coplay.measures.numbers import quantile
from coplay.measures.result import measure
from coplay.studies.server import serving
from coplay.studies.store import Store
from coplay.studies.study import load_study
from coplay.web.game_server import tuned

STUDY = """
kind = "study"
consent = "A benchmark."
instructions = "A benchmark."
worlds = [{world}]
feedback = ["rating"]
after_each = ["trust"]
max_games = {games}
seeds = {seeds}
teams.team = ["keyboard", "{partner}"]
[set]
"""
KEYS = ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Space")
PRESSES_A_SECOND = 4
DROP_EVERY_S = 15
"""The mean time of play between two of one person's dropped connections, with --pairs."""


def answers_of(token: str) -> dict[str, int]:
    """They follow from the token, so that the database can be checked against them."""
    rng = random.Random(token)
    return {name: rng.randint(1, 7) for name in ("count_on", "checking", "again")}


class Client:
    """Goes through the study as a page does, and plays with random keys."""

    def __init__(self, session: aiohttp.ClientSession, token: str, drops: bool) -> None:
        self._session, self._token, self._drops = session, token, drops
        self._rng = random.Random(token)

    async def take_part(self) -> None:
        page = await self._post("consent", {"token": self._token})
        while (kind := page["kind"]) != "done":
            step = {"step": page["step"]}
            if kind in ("lobby", "game"):
                await self._follow(step)
                page = await self._post("step", step)
            elif kind == "rating":
                page = await self._post("rating", step | {"rating": {"comment": self._token}})
            else:
                page = await self._post("step", step | {"answers": answers_of(self._token)})

    async def _post(self, path: str, body: dict[str, Any]) -> Any:
        """With drops, every post goes twice, as when its reply was lost."""
        for _ in range(1 + self._drops):
            headers = {"Authorization": f"Bearer {self._token}"}
            page = await (await self._session.post(f"api/{path}", json=body, headers=headers)).json()
        return page

    async def _follow(self, hello: dict[str, Any]) -> None:
        while True:
            socket = await self._session.ws_connect("api/play")
            await socket.send_json({"token": self._token, **hello})
            if await self._play(socket):
                await socket.close()
                return
            socket._conn.transport.abort()  # With no goodbye, as when a network fails.
            hello = {**hello, "rejoins": True}
            await asyncio.sleep(self._rng.uniform(0, 3))

    async def _play(self, socket: aiohttp.ClientWebSocketResponse) -> bool:
        """False when it is time to drop the connection."""
        pressed = 0.0
        async for received in socket:
            message, now = json.loads(received.data), time.perf_counter()
            if message.get("last"):
                return True
            if message.get("ping"):
                await socket.send_json({"type": "pong", "ping": message["ping"]})
            if message.get("phase") == "playing" and now > pressed:
                pressed = max(pressed, now - 1 / PRESSES_A_SECOND) + 1 / PRESSES_A_SECOND
                code = self._rng.choice(KEYS)
                await socket.send_json({"type": "down", "code": code})
                if self._drops and self._rng.random() < 1 / (PRESSES_A_SECOND * DROP_EVERY_S):
                    return False
                await socket.send_json({"type": "up", "code": code})
        return False


def clients(url: str, tokens: list[str], drops: bool, limit_s: float) -> None:
    async def all_at_once() -> None:
        connector = aiohttp.TCPConnector(limit=0)
        async with asyncio.timeout(limit_s), aiohttp.ClientSession(url, connector=connector) as session:
            await asyncio.gather(*(Client(session, token, drops).take_part() for token in tokens))

    asyncio.run(all_at_once())


async def hold(path: Path, tokens: list[str], options: argparse.Namespace) -> tuple[float, int, set[int]]:
    """The server's CPU ms a tick while the most games ran, how many that was, and the model workers."""
    async with serving(load_study(path), path.parent / "data", "127.0.0.1", 0) as served:
        tuned()
        arguments = served.url, tokens, options.pairs, 5 * options.seconds + 120
        process = multiprocessing.get_context("spawn").Process(target=clients, args=arguments, daemon=True)
        process.start()
        samples, workers = defaultdict(list), set()
        while process.is_alive():
            await asyncio.sleep(0.25)
            live = [each.live for each in served.games if each.state == "playing" and each.live]
            ticks = [each.game.match.state.tick for each in live if each.late_ms]
            samples[len(ticks)].append((time.process_time(), sum(ticks)))
            workers |= {pid} if (pid := shared_worker("model").pid) else set()
    most = max(samples)
    (began, first), (ended, last) = samples[most][0], samples[most][-1]
    return 1000 * (ended - began) / (last - first or math.nan), most, workers


def losses(folder: Path, tokens: list[str]) -> int:
    """How many people lack their one finished game, their rating, their answers or their last page."""
    lost = 0
    with closing(Store(folder)) as store:
        for token in tokens:
            person = store.find(token)
            games = store.games.of(person.id) if person else []
            lost += not (
                person
                and person.outcome == "finished"
                and list(store.answers(person.id).values()) == [answers_of(token)]
                and [game.status for game in games] == ["finished"]
                and token in (games[0].rating or "")
            )
    return lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50, choices=range(1, 201), metavar="1..200")
    parser.add_argument("--seconds", type=int, default=30, choices=range(1, 301), metavar="1..300")
    parser.add_argument("--world", action="append", help="By default phone_orders, then soup_ring.")
    parser.add_argument("--pairs", action="store_true", help="Two people a game, in place of one with dual.")
    parser.add_argument("--model")
    parser.add_argument("--api-base")
    options = parser.parse_args()
    print("world          tick  at once  finished  late p50  p99  worst game's p99", end="")
    print("  CPU a tick  load  model workers  drops  people with a loss")
    lost = [run(world, options) for world in options.world or ("phone_orders", "soup_ring")]
    sys.exit(any(lost))


def run(name: str, options: argparse.Namespace) -> int:
    tick_ms, games = load_world(name).tick_ms, options.games
    settings = {
        "ticks": options.seconds * 1000 // tick_ms,
        "model": options.model,
        "api_base": options.api_base,
    }
    partner = "keyboard" if options.pairs else "dual"
    text = STUDY.format(world=json.dumps(name), games=games, seeds=list(range(games)), partner=partner)
    text += "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items() if value)
    tokens = [secrets.token_hex(32) for _ in range(games * (1 + options.pairs))]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "load.toml")
        path.write_text(text, "utf-8")
        tick_cpu_ms, most, workers = asyncio.run(hold(path, tokens, options))
        recordings = list(Path(scratch).glob("data/*/*/*.jsonl"))
        results = [measure(each) for each in recordings]
        frames = (frame for each in recordings for frame in open_recording(each).frames(verify=True))
        late = Counter(frame.late_ms or 0 for frame in frames)
        lost = losses(Path(scratch, "data"), tokens)
    worst = max(result.team["tick_late_p99_ms"] for result in results)
    drops = sum(seat["disconnects"] or 0 for result in results for seat in result.seats)
    print(
        f"{name:13} {tick_ms:3}ms {most:8} {sum(result.complete for result in results):9} "
        f"{quantile(late, 0.5):7.1f}ms {quantile(late, 0.99):4.1f} {worst:15.1f}ms {tick_cpu_ms:9.2f}ms "
        f"{tick_cpu_ms * games / tick_ms:5.0%} {len(workers):14} {drops:6} {lost:19}"
    )
    return lost


if __name__ == "__main__":
    main()
