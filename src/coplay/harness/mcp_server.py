"""The tools of `coplay mcp`. An assistant chooses among shipped names, so it loads no file or code."""

import json
import re
import secrets
import sys
import threading
import time
from collections.abc import Callable, Collection
from contextlib import redirect_stdout
from functools import wraps
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from coplay.agents.models.reply import prompt_text
from coplay.errors import BadInput, Failure
from coplay.files.saving import save
from coplay.files.settings import fold, suggest
from coplay.files.shipped import named
from coplay.games.setup import prepare
from coplay.harness.prompts import DEFAULT_LATENCY, Waiting
from coplay.harness.runs import LiveRun, Run, StoredRun
from coplay.version import VERSION

MOST_CHARACTERS = 40_000
"""Of the prompts in one reply. Assistants cut a tool's reply that is much longer."""
_RUN_FILE = "run.json"
_INSTRUCTIONS = (
    "coplay is a cooking game in which you are a chef's slow mind. Begin with start_bench, start_game or "
    "cook_together. Each reply lists the prompts that wait. Read a prompt `after` the `standing` texts that "
    "it names, which are sent once, and answer it as it says, from its own words alone. Send many answers in "
    "one call of `answer`, until `done` is true. Do not read coplay's files or recordings meanwhile: they "
    "hold what you are to work out."
)

Model = Annotated[
    str, Field(pattern=r"^[\w.:/ -]{1,80}$", description="Your own model's name, for the results.")
]
Latency = Annotated[
    str,
    Field(
        pattern=r"^([\d.]+ ?m?s?|tokens:[\d.]+m?s?:[\d.]+)$",
        description="The game time that each answer is charged, as in 2s or tokens:400ms:80.",
    ),
]


class Given(BaseModel):
    id: str = Field(description="The prompt's.")
    answer: str | dict[str, Any] | list[Any] = Field(
        description="Its answer: text, or the JSON that it asks for."
    )


class Tools:
    """The runs under one folder. `seat` is the agent whose prompts are handed out."""

    def __init__(self, out: Path, seat: str, suite: str | None) -> None:
        self._out, self._seat, self._suite = out, seat, suite
        self._runs: dict[str, Run] = {}
        self._sent: set[tuple[str, str]] = set()

    def start_bench(
        self,
        model: Model,
        latency: Latency = DEFAULT_LATENCY,
        seeds: Annotated[int, Field(ge=1, le=100)] = 1,
        seed: int = 0,
        families: Annotated[list[str], Field(description="By default all.")] = [],  # noqa: B006 (pydantic copies it)
    ) -> dict[str, Any]:
        """Score yourself on the bench, from 0 for a reflex to 100 for an oracle.

        One seed is about 20 games of 50 prompts, and an interval needs five seeds.
        """
        settings = {"seat": self._seat, "suite": self._suite, "families": families, "seeds": seeds}
        return self._start("bench", settings | {"model": model, "latency": latency, "seed": seed})

    def start_game(
        self,
        model: Model,
        kitchen: str = "phone_orders",
        partner: str = "typical",
        latency: Latency = DEFAULT_LATENCY,
        seed: int = 0,
    ) -> dict[str, Any]:
        """Play one game beside a simulated person. The game waits for each of your answers."""
        seats = [_shipped(partner, named("human_input"), "partner"), self._seat]
        settings = {"world": _shipped(kitchen, named("worlds"), "kitchen"), "seats": seats}
        return self._start("game", settings | {"model": model, "latency": latency, "seed": seed})

    def cook_together(self, model: Model, kitchen: str = "phone_orders", seed: int = 0) -> dict[str, Any]:
        """Cook in real time with your user. Give them the link, and then answer each prompt quickly.

        The game does not wait for you. They can play round after round, until you call `stop`.
        """
        world = _shipped(kitchen, named("worlds"), "kitchen")
        setup = prepare(world, ["keyboard", self._seat], {}, {"model": model, "latency": "measured"})
        name = _new_name("together")
        self._runs[name] = LiveRun(self._out / name, setup, seed)
        return {"run": name, **self._runs[name].status()}

    def prompts(
        self,
        run: str,
        repeat: Annotated[bool, Field(description="Send the standing texts again.")] = False,
    ) -> dict[str, Any]:
        """The prompts that wait, or the result if the run is done. It also resumes a run after a restart."""
        found = self._run(run)
        if repeat:
            self._sent = {each for each in self._sent if each[0] != run}
        if isinstance(found, LiveRun):
            found.wait()
        standing: dict[str, str] = {}
        listed: list[dict[str, Any]] = []
        for id, waiting in (every := found.waiting()).items():
            if listed and len(json.dumps([standing, listed])) > MOST_CHARACTERS:
                break
            listed.append({"id": id, **self._shown(run, waiting, standing)})
        shown = {"standing": standing, "prompts": listed, "more_waiting": len(every) - len(listed)}
        return {"run": run, **found.status(), **(shown if listed else {})}

    def answer(self, run: str, answers: list[Given]) -> dict[str, Any]:
        """Answer any of the prompts that wait, and get the next. `refused` lists any answer not taken."""
        found, refused = self._run(run), {}
        waiting = found.waiting()
        for given in answers:
            text = (
                given.answer
                if isinstance(given.answer, str)
                else json.dumps(given.answer, ensure_ascii=False)
            )
            if (asked := waiting.pop(given.id, None)) is None:
                refused[given.id] = "This prompt is not waiting. It is answered already, or was never asked."
            else:
                found.answer(given.id, asked.reply_of(text))
        if refused and len(refused) == len(answers):
            raise BadInput(
                f"No prompt {', '.join(refused):.200} is waiting in {run}. Call `prompts` for those that are."
            )
        return self.prompts(run) | ({"refused": refused} if refused else {})

    def runs(self) -> dict[str, Any]:
        """The benches and games begun here, oldest first. `prompts` resumes one, or gives its result."""
        files = sorted(self._out.glob(f"*/{_RUN_FILE}"), key=lambda file: file.stat().st_mtime)
        return {"runs": [file.parent.name for file in files]}

    def stop(self, run: str) -> dict[str, Any]:
        """Put a run aside. Its answers and its finished games are kept."""
        found = self._run(run)
        del self._runs[run]
        found.close()
        return {"run": run, **(found.status() | {"done": True} if isinstance(found, LiveRun) else {})}

    def close(self) -> None:
        for run in self._runs.values():
            run.close()

    def _start(self, kind: str, settings: dict[str, Any]) -> dict[str, Any]:
        name = _new_name(kind)
        self._runs[name] = StoredRun(self._out / name, settings)
        save(self._out / name / _RUN_FILE, json.dumps(settings))
        return self.prompts(name)

    def _run(self, name: str) -> Run:
        if name not in self._runs:
            if name not in (known := self.runs()["runs"]):
                raise BadInput(f"There is no run named {name!r:.60}. {suggest(name, known) if known else ''}")
            settings = json.loads((self._out / name / _RUN_FILE).read_bytes())
            # A folder may come from anyone, so it chooses no code.
            seats, suite = settings.get("seats") or [settings.get("seat")], settings.get("suite", self._suite)
            if (seats[-1], suite) != (self._seat, self._suite) or set(seats[:-1]) - named(
                "human_input"
            ).keys():
                raise BadInput(
                    f"{name} was begun with another --seat or --suite. Start the server with those."
                )
            self._runs[name] = StoredRun(self._out / name, settings)
        return self._runs[name]

    def _shown(self, run: str, waiting: Waiting, standing: dict[str, str]) -> dict[str, Any]:
        """A paragraph that recurs from prompt to prompt is sent once, and then named."""
        *before, last = (prompt_text([each]) for each in waiting.prompt.messages)
        guide, _, now = last.rpartition("# Now\n")
        keys = []
        for text in filter(str.strip, re.split(r"(?m)^(?=# )", "\n".join([*before, guide]))):
            keys.append(key := sha256(text.encode(errors="replace")).hexdigest()[:6])
            if (run, key) not in self._sent:
                self._sent.add((run, key))
                standing[key] = text.strip()
        return {"after": " ".join(keys), "text": now}


def _shipped(name: str, known: Collection[str], what: str) -> str:
    if fold(name) not in known:
        raise BadInput(f"There is no {what} named {name!r:.60}. {suggest(name, known)}")
    return str(fold(name))


def _new_name(kind: str) -> str:
    return f"{kind}-{time.strftime('%Y%m%d-%H%M')}-{secrets.token_hex(2)}"


def server_of(tools: Tools) -> MCPServer:
    """The server, whose tools run one at a time."""
    server, turn = (
        MCPServer("coplay", instructions=_INSTRUCTIONS, version=VERSION, log_level="WARNING"),
        threading.Lock(),
    )

    def offer(tool: Callable[..., dict[str, Any]]) -> None:
        @wraps(tool)
        def guarded(*given: Any, **named: Any) -> str:
            try:
                with turn, redirect_stdout(sys.stderr):  # Standard output is the protocol's.
                    return json.dumps(tool(*given, **named), ensure_ascii=False)
            except (BadInput, Failure, OSError) as error:
                raise ToolError(str(error)) from None

        server.tool(structured_output=False)(guarded)

    for name in ("start_bench", "start_game", "cook_together", "prompts", "answer", "runs", "stop"):
        offer(getattr(tools, name))
    return server
