"""One game on the wall clock, with its people in browsers. It stands still while one of them is away."""

import asyncio
import math
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from coplay.games.seats import SeatSpec
from coplay.games.setup import Setup
from coplay.match.clocks import WallClock
from coplay.match.game import Game
from coplay.match.view import Frame
from coplay.ui.scene.scene import overview, still
from coplay.web.game_server import POLL_S, GameServer, Interrupted
from coplay.web.player import WebPlayer
from coplay.web.seats import EndsOnClose
from coplay.worlds.rng import derive

COUNTDOWN_S = 3.0


class LiveGame:
    """Enter `opened`, then `run` it.

    Args:
        server: The server that it ticks on.
        players: Its people, and any who look on.
        may_pause: Whether any of them may pause the game, and end it from the pause.
        hold_s: How long it waits for a page that has gone.
        on_gone: Called for a player who has been away for longer, or whose page was closed. It must
            `replace` them, or raise Interrupted.
    """

    def __init__(
        self,
        server: GameServer,
        players: Sequence[WebPlayer],
        may_pause: bool = False,
        hold_s: float = math.inf,
        on_gone: Callable[[WebPlayer], Awaitable[None]] | None = None,
    ) -> None:
        self.players = list(players)
        self.late_ms: deque[float] = deque(maxlen=200)
        self.thoughts_failed = 0
        self.game: Game
        self._server, self._may_pause, self._hold_s, self._on_gone = server, may_pause, hold_s, on_gone
        self._paused = self._disturbed = False
        self._ticking: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def opened(
        self,
        setup: Setup,
        seed: int,
        path: Path,
        briefings: Mapping[int, str],
        labels: Mapping[str, Any] | None = None,
    ) -> AsyncIterator[Game]:
        """Start the seats and the recording, and end both on leaving.

        Args:
            setup: The game. Each of its `keyboard` seats needs a player.
            seed: The game's seed.
            path: Where to record it.
            briefings: What the people said beforehand, by seat.
            labels: For the recording's header.
        """
        for player in self.players:
            player.page.show({"phase": "starting"})
        self.game = game = await self._server.aside(
            partial(self._enter, setup, seed, path, briefings, labels)
        )
        try:
            yield game
        except BaseException as error:
            await self._server.aside(partial(game.__exit__, type(error), error, None))
            raise
        await self._server.aside(partial(game.__exit__, None, None, None))

    async def run(self) -> None:
        """Play until the game is over.

        Raises:
            Interrupted: The server is stopping, or `on_gone` raised it. The game has not been finished.
        """
        game, tick_ms = self.game, self.game.match.world.tick_ms
        self._server.on_stop.add(self._disturb)
        for player in self.players:
            player.page.listener, player.on_link, player.on_command = player, self._disturb, self._obey
            if player.seat is None:
                player.see(still(game.match.state))
        try:
            game.show()
            with self._server.offset(tick_ms) as offset:
                while not game.over:
                    await self._hold()
                    if await self._count_down(offset, tick_ms / 1000):
                        self._ticking = asyncio.create_task(WallClock(game).run())
                        await asyncio.wait([self._ticking])
                        if not self._ticking.cancelled():
                            self._ticking.result()
        finally:
            self._disturb()
            self._server.on_stop.discard(self._disturb)
            for player in self.players:
                player.page.listener = None

    async def replace(self, player: WebPlayer, spec: SeatSpec) -> None:
        """Give a player's seat to an agent for the rest of the game."""
        assert spec.make is not None and player.seat is not None
        match, stand_in = self.game.match, EndsOnClose(spec.make("wall"))
        seed = derive(match.seed, "seat", player.seat)
        await self._server.aside(partial(stand_in.start, match.world, player.seat, seed))
        player.keyboard.hand_over(stand_in, spec.setup.name)
        player.page.listener = None
        self.players.remove(player)

    def _enter(
        self,
        setup: Setup,
        seed: int,
        path: Path,
        briefings: Mapping[int, str],
        labels: Mapping[str, Any] | None,
    ) -> Game:
        keyboards = {player.seat: player.keyboard for player in self.players if player.seat is not None}
        seats = tuple(
            spec.seated(EndsOnClose(spec.make("wall")) if spec.make else keyboards[seat])
            for seat, spec in enumerate(setup.seats)
        )
        # A game has one briefing, which is its first person's. The others' go out with the first tick.
        said = {seat: text.strip() for seat, text in briefings.items() if text.strip()}
        briefing = said.pop(min(keyboards, default=0), setup.teamwork.briefing)
        teamwork = setup.teamwork.model_copy(update={"briefing": briefing})
        game = replace(setup, seats=seats, teamwork=teamwork).game(seed, "wall", path, labels).__enter__()
        for seat, text in said.items():
            keyboards[seat].say(text)
        game.watchers.append(self._watch)
        return game

    def _disturb(self) -> None:
        """Stop the clock, which is between two ticks whenever anything else runs."""
        self._disturbed = True
        if self._ticking:
            self._ticking.cancel()

    def _obey(self, command: str) -> None:
        if self._may_pause:
            self._paused = command == "pause"
            if command == "quit":
                self.game.finish("quit")
            self._disturb()

    async def _hold(self) -> None:
        """Until nobody is away and nobody has paused."""
        while not self.game.over:
            if self._server.stopping:
                raise Interrupted(GameServer.STOPPED)
            away = [player for player in self.players if not player.page.link]
            gone = [player for player in away if player.page.closed or player.page.away_s > self._hold_s]
            if gone and self._on_gone:
                await self._on_gone(gone[0])
                continue
            if not away and not self._paused:
                return
            left = self._hold_s - max((player.page.away_s for player in away), default=0)
            for player in self.players:
                pause = {
                    "away": [player.about(each) for each in away if each is not player],
                    "left_s": math.ceil(left) if left < math.inf else None,
                }
                if player.page.shown.get("pause") != pause:
                    player.keyboard.release_all()
                    player.show("paused", pause=pause, mayPause=self._may_pause, shared=len(self.players) > 1)
            await asyncio.sleep(POLL_S)

    async def _count_down(self, offset: float, period: float) -> bool:
        """Whether it ran out undisturbed. It ends at the game's own offset into a tick."""
        if self.game.over:
            return False
        self._disturbed = False
        for player in self.players:
            player.show("countdown", seconds=COUNTDOWN_S)
        await self._server.until(lambda: self._disturbed, COUNTDOWN_S - period)
        await self._server.until(lambda: self._disturbed or all(seat.ready() for seat in self.game.seats))
        await asyncio.sleep((offset - time.perf_counter()) % period)
        for player in self.players:
            player.keyboard.forget_taps()
        return not self._disturbed

    def _watch(self, frame: Frame) -> None:
        self.late_ms.append(frame.late_ms or 0)
        if frame.thoughts:
            self.thoughts_failed += sum(thought.status == "failed" for _, thought in frame.thoughts)
        for player in self.players:
            player.lens.watch(frame)
            if player.seat is None:
                player.see(overview(frame, self.game.match.teamwork))
            player.show("playing", ping=player.keyboard.ping())
