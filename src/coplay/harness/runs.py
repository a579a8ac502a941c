"""What an assistant has under way: benches and games that outlast a restart, and games with a person."""

import json
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Protocol

from coplay.agents.models.reply import Reply, prompt_text
from coplay.agents.runtime.seat import AgentSeat
from coplay.errors import BadInput, Failure
from coplay.experiments.folder import locked
from coplay.games.setup import Setup, prepare
from coplay.harness.answered_bench import AnsweredBench, GameKey
from coplay.harness.answered_game import AnsweredGame
from coplay.harness.prompts import Waiting, keep_prompts
from coplay.match.game import Game
from coplay.match.seat import Seat

HARNESS = "MCP"
GAMES_AT_ONCE = 24
_PATIENCE_SECONDS = 20


class Run(Protocol):
    def waiting(self) -> dict[str, Waiting]:
        """The prompts that wait, by their ids."""

    def answer(self, id: str, reply: Reply) -> None:
        """Give one of them its reply."""

    def status(self) -> dict[str, Any]:
        """How far it is, and at its end the result. It shows no hidden fact."""

    def close(self) -> None: ...


class StoredRun:
    """A bench, or one game. Each answer is logged first, so a game can be played again up to where it was.

    Args:
        folder: Its own.
        settings: The keys of a bench's file, or for one game `world`, `seats`, `seed`, `model` and `latency`.

    Raises:
        BadInput: A setting is wrong, or another server has the folder.
    """

    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        self._folder, self._log = folder, folder / "answers.jsonl"
        self._bench = None if "world" in settings else AnsweredBench(settings, HARNESS, folder / "bench")
        if self._bench:
            self._places, lacking = self._bench.places, set(self._bench.lacking())
        else:
            slow_mind = {key: settings[key] for key in ("model", "latency")}
            self._setup = prepare(settings["world"], settings["seats"], {}, slow_mind)
            if not self._setup.seats[-1].takes("model"):
                raise BadInput(
                    f"The seat {settings['seats'][-1]} asks no model, so there would be no prompt."
                )
            self._places = [GameKey(self._setup.world.name, settings["seed"])]
            lacking = set(self._places)
        self._open = ExitStack()
        self._open.enter_context(locked(folder))
        self._to_begin = [number for number, place in enumerate(self._places, 1) if place in lacking]
        self._games: dict[int, AnsweredGame] = {}
        self._logged = self._read_log()
        self._result: dict[str, Any] | None = None

    def waiting(self) -> dict[str, Waiting]:
        while self._to_begin and len(self._games) < GAMES_AT_ONCE:
            self._resume(self._to_begin[0])
            del self._to_begin[0]
        games = self._games.items()
        return {f"{game}.{n}": asked.waiting for game, each in games for n, asked in each.asked.items()}

    def answer(self, id: str, reply: Reply) -> None:
        game, number = map(int, id.split("."))
        entry = {
            "id": id,
            "prompt": _digest(self._games[game].asked[number].waiting),
            "reply": reply._asdict(),
        }
        with self._log.open("a", encoding="utf-8") as log:
            log.write(f"\n{json.dumps(entry)}")  # It begins a line even after one that a kill cut short.
        self._logged[game][number] = entry
        try:
            self._games[game].answer(number, reply)
            self._settle(game)
        except Failure:
            self._games.pop(game, None)
            self._to_begin.append(game)
            raise

    def status(self) -> dict[str, Any]:
        self.waiting()
        if left := len(self._to_begin) + len(self._games):
            return {"done": False, "games": len(self._places), "games_left": left}
        if self._bench and not self._result:
            result = self._bench.result()
            self._result = json.loads(result.to_json()) | {"citation": result.citation}
            self._result["report"] = str((result.folder / "report.html").absolute())
        return {"done": True, **(self._result or {})}

    def close(self) -> None:
        for game in self._games.values():
            game.close()
        self._open.close()

    def _resume(self, number: int) -> None:
        place, path = self._places[number - 1], self._folder / f"game-{number}.jsonl"
        path.unlink(missing_ok=True)
        if self._bench:
            game = self._bench.begin(place, path)
        else:
            game = AnsweredGame(self._setup, place.seed, path, [len(self._setup.seats) - 1])
        logged = self._logged[number]
        while (n := next((n for n in game.asked if n in logged), None)) is not None:
            if logged[n]["prompt"] != _digest(game.asked[n].waiting):
                game.close()
                raise Failure("coplay or the agent has changed since this run began. Start another.")
            reply = Reply(**logged[n]["reply"])
            game.answer(n, reply._replace(tool_calls=tuple(reply.tool_calls)))
        self._games[number] = game
        self._settle(number)

    def _settle(self, number: int) -> None:
        if not (game := self._games[number]).over:
            return
        del self._games[number]
        if self._bench:
            self._bench.hand_in(self._places[number - 1], game.path)
            game.path.unlink()
        else:
            self._result = {"score": game.score, "recording": str(game.path.absolute())}

    def _read_log(self) -> defaultdict[int, dict[int, Any]]:
        logged = defaultdict[int, dict[int, Any]](dict)
        for line in self._log.read_bytes().splitlines() if self._log.exists() else ():
            with suppress(ValueError):
                game, number = map(int, (entry := json.loads(line))["id"].split("."))
                logged[game][number] = entry
        return logged


def _digest(waiting: Waiting) -> str:
    return sha256(prompt_text(waiting.prompt.messages).encode(errors="replace")).hexdigest()[:16]


class LiveRun:
    """Games in real time, for a person in a browser. The last seat's thoughts take as long as they take."""

    def __init__(self, folder: Path, setup: Setup, seed: int) -> None:
        from coplay.web.play import serve_game  # Only here, as aiohttp is slow to load.

        self._asked: list[Waiting] = []
        self._first = 0
        """Prompts before this one are of games that are over."""
        self._played: list[dict[str, Any]] = []
        self._make = setup.seats[-1].make
        seats = (*setup.seats[:-1], replace(setup.seats[-1], make=self._seat))
        self._open = ExitStack()
        self.link = self._open.enter_context(
            serve_game(replace(setup, seats=seats), seed, folder, self._note)
        )[0]

    def waiting(self) -> dict[str, Waiting]:
        return dict(self._unanswered())

    def wait(self) -> None:
        """Until there is a prompt, or for as long as a client can be kept waiting."""
        until = time.monotonic() + _PATIENCE_SECONDS
        while not self.waiting() and time.monotonic() < until:
            time.sleep(0.05)

    def answer(self, id: str, reply: Reply) -> None:
        self._asked[int(id) - 1].reply.set_result(reply)

    def status(self) -> dict[str, Any]:
        return {"done": False, "link": self.link, "games_played": list(self._played)}

    def close(self) -> None:
        self._open.close()

    def _unanswered(self) -> Iterator[tuple[str, Waiting]]:
        for index in range(self._first, len(self._asked)):
            if not self._asked[index].reply.done():
                yield str(index + 1), self._asked[index]

    def _seat(self, clock: str) -> Seat:
        assert self._make
        seat = self._make(clock)
        return keep_prompts(seat, self._asked) if isinstance(seat, AgentSeat) else seat

    def _note(self, game: Game) -> None:
        self._first = len(self._asked)
        score, path = game.match.state.score, str(game.path.absolute())
        self._played.append({"status": game.status, "score": score, "recording": path})
