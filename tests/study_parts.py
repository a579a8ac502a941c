"""A small study, a client that takes part as a page does, and a planner by which a test holds the clock."""

import asyncio
import json
import secrets
import time
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import aiohttp
import tomli_w
from web_parts import coplay_process, hear, until

from coplay.studies.server import serving
from coplay.studies.study import load_study

LIMIT_S = 120

# Chef 1 is walled in, so a key that repeats under load only turns it.
BOOTH = '''
menu = "classic"
tick = "20ms"
ticks = 20
grid = """
XOXXOX
P1SP2S
XDXXDX
"""
[stations]
pot = { start = "interact" }
[recipes]
onion_soup = { station = "pot", takes = ["onion"], ticks = 1 }
'''
FORM = """
kind = "questionnaire"
title = "About that"
[[questions]]
name = "fun"
text = "Was it fun?"
[[questions]]
name = "dull"
text = "Was it dull?"
reverse = true
[[questions]]
name = "remark"
type = "text"
text = "Anything else?"
optional = true
"""


def write_study(name="study.toml", **changes):
    """A setting of None is left out."""
    Path("booth.toml").write_text(BOOTH, "utf-8")
    Path("mood.toml").write_text(FORM, "utf-8")
    table = {
        "kind": "study",
        "consent": "May we?",
        "instructions": "Cook.",
        "worlds": ["booth.toml"],
        "feedback": [],
        "after_each": ["mood.toml"],
        "at_end": ["ranking"],
        "teams": {"busy": ["keyboard", "fast"], "lazy": ["keyboard", "idle"]},
    } | changes
    Path(name).write_text(tomli_w.dumps({k: v for k, v in table.items() if v is not None}), "utf-8")
    return Path(name)


def one_game(seats=("keyboard", "idle"), **changes):
    return {"teams": {"only": list(seats)}, "after_each": [], "at_end": [], **changes}


def in_pairs(**changes):
    teams = {"person": ["keyboard", "keyboard"], "agent": ["keyboard", "fast"]}
    return {"teams": teams, "stand_in": "fast", **changes}


@asynccontextmanager
async def served(folder="data", **changes):
    """The study in this process. `join` consents as a new participant."""
    async with (
        asyncio.timeout(LIMIT_S),
        serving(load_study(write_study(**changes)), Path(folder), "127.0.0.1", 0) as server,
        aiohttp.ClientSession(server.url) as session,
    ):
        yield Site(server, session)


class Site:
    def __init__(self, server, session):
        self.running, self.secret, self.session = server.running, server.secret, session
        self.live = server.games

    async def join(self, recruit=None):
        visitor = Visitor(self.session)
        await visitor.call("consent", {"token": visitor.token, "recruit": recruit})
        return visitor

    async def at_game(self, recruit=None):
        visitor = await self.join(recruit)
        await visitor.submit()
        return visitor

    async def pair(self):
        """Two participants who have met in the lobby, the one with the first chef first."""
        people = [await self.at_game() for _ in range(2)]
        await asyncio.gather(*(each.meet() for each in people))
        members = {each.id: each.member for each in await self.people()}
        return sorted(people, key=lambda each: members[each.id])

    async def people(self):
        return (await self.running.stored(self.running.store.everyone))[0]

    def game_of(self, visitor):
        """The LiveGame that they are in."""
        return next(
            game.live
            for game in self.live
            if any(each.participant.id == visitor.id for each in game.visits.values())
        )

    async def games(self):
        return (await self.running.stored(self.running.store.everyone))[1]

    async def settled(self):
        await until(lambda: not self.live)


class Visitor:
    def __init__(self, session, token=None):
        self.session, self.token = session, token or secrets.token_hex(32)
        self.received = []
        """All the text that the server sent."""
        self.page = None

    @property
    def id(self):
        return self.page["participant"]

    async def call(self, path, body=None):
        """The status. A page that comes back is kept."""
        headers = {"Authorization": f"Bearer {self.token}"}
        async with self.session.request(
            "POST" if body else "GET", f"api/{path}", json=body, headers=headers
        ) as got:
            self.received.append(await got.text())
            self.page = json.loads(self.received[-1]) if got.ok else self.page
            return got.status

    async def submit(self, **answers):
        return await self.call("step", {"step": self.page["step"], "answers": answers})

    async def connect(self, **hello):
        socket = await self.session.ws_connect("api/play")
        await socket.send_json({"token": self.token, "step": self.page["step"], **hello})
        return socket

    async def hear(self, socket, phase, where=lambda message: True):
        """Read up to the next message of this phase."""
        return await hear(socket, phase, where, self.received)

    async def playing(self, **hello):
        socket = await self.connect(**hello)
        await self.hear(socket, "playing")
        return socket

    async def meet(self):
        async with await self.connect() as socket:
            await self.hear(socket, "moved")
        await self.call("step")

    async def rate(self, **rating):
        return await self.call("rating", {"step": self.page["step"], "rating": rating})

    async def play(self):
        async with await self.connect() as socket:
            await self.hear(socket, "over")
        await self.call("step")

    async def finish(self, remark="", fun=6):
        while (kind := self.page["kind"]) != "done":
            if kind == "game":
                await self.play()
            elif kind == "lobby":
                await self.meet()
            elif kind == "rating":
                await self.rate(stars=fun % 5 + 1, comment=remark)
            elif kind == "form" and self.page["partner"]:
                await self.submit(fun=fun, dull=3, remark=remark)
            elif kind == "form":
                first = self.page["questions"][0]
                ranks = (
                    {"rank": [each["value"] for each in first["options"]][::-1]}
                    if first["name"] == "rank"
                    else {}
                )
                await self.submit(**ranks, experience="Often")
            else:
                await self.submit()


@contextmanager
def server_process(study, port):
    """`coplay study`, with the links that it printed."""
    with coplay_process(2, "study", study, "--port", port, "--out", "data") as started:
        yield started


class Turnstile:
    """With `wait_for_thoughts`, the game stands at the tick that the file `turnstile` names."""

    SEAT = "dual,planner=study_parts:Turnstile,latency=0,period=20ms,timeout=600s"

    def plan(self, world, question):
        limit = time.monotonic() + LIMIT_S
        while question.tick >= int(Path("turnstile").read_text("utf-8") or 0) and time.monotonic() < limit:
            time.sleep(0.01)
        return {}

    @staticmethod
    def stand_at(tick):
        Path("turnstile").write_text(str(tick), "utf-8")
