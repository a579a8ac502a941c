"""The screens of a round, in the window."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from coplay.games.menu import GameMenu
from coplay.games.rounds import Round, play_rounds
from coplay.games.setup import Setup
from coplay.games.window_keys import keyboards_for
from coplay.match.clocks import WallClock
from coplay.match.game import Game
from coplay.ui.scene.choice import Chosen
from coplay.ui.scene.ending import Wish
from coplay.ui.scene.minds import Minds
from coplay.ui.scene.names import robots_of, seat_names
from coplay.ui.window.board import Board
from coplay.ui.window.display import Window
from coplay.ui.window.end_screen import EndScreen
from coplay.ui.window.local_game import LocalGame
from coplay.ui.window.picker import Picker
from coplay.ui.window.play import Play
from coplay.ui.window.ready import Ready

Hook = Callable[[Game], None]


def play(source: Setup | GameMenu, seed: int, out: Path | None, played: Hook) -> None:
    """Play in the window until the person quits. The arguments are those of `play_rounds`."""
    # A bad key map is refused before a window opens.
    keyboards_for(source if isinstance(source, Setup) else source.first)
    with Window() as window:
        asyncio.run(play_rounds(_InWindow(window), source, seed, out, played))


def play_once(
    setup: Setup, seed: int, path: Path, prepared: Hook | None = None, afterwards: Hook | None = None
) -> Game | None:
    """Play one game in the window.

    Args:
        setup: What to play.
        seed: The game's seed.
        path: Where to record it.
        prepared: Called with the game before it starts.
        afterwards: Called with it when it is over, while feedback can still be recorded.

    Returns:
        The game, or None if the person left before it started.
    """
    keyboards_for(setup)
    round_ = Round.of(setup, seed, path)
    with Window() as window:
        asyncio.run(_InWindow(window, prepared, afterwards).play(round_))
    return round_.game


def local_game(round_: Round) -> LocalGame:
    """The round with fresh keyboards, as it stands before the clock starts."""
    setups, world = [spec.setup for spec in round_.setup.seats], round_.setup.world
    keyboards, minds = keyboards_for(round_.setup), Minds(setups, world)
    for frame in round_.earlier():
        minds.add(frame)
    first = round_.sit_down(keyboards)
    board = Board(world, seat_names(setups, keyboards), robots_of(setups))
    return LocalGame(board, keyboards, first, minds, round_.tutorial)


class _InWindow:
    def __init__(self, window: Window, prepared: Hook | None = None, afterwards: Hook | None = None) -> None:
        self._window, self._prepared, self._afterwards = window, prepared, afterwards

    async def choose(self, menu: GameMenu, fault: str) -> Chosen | None:
        picker = Picker(menu.levels, menu.stars(), menu.partners, menu.speeds, menu.chosen, fault)
        await self._window.show(picker)
        return picker.chosen if picker.started else None

    async def play(self, round_: Round) -> Wish:
        window, setup, local = self._window, round_.setup, local_game(round_)
        keyboards = local.keyboards
        may_brief = any(map(round_.may_brief, keyboards.values()))
        ready = Ready(local, round_.level, setup.teamwork.briefing if may_brief else None)
        await window.show(ready)
        if not ready.started:
            return "quit" if window.closed else round_.back
        window.draw(ready)

        seats = tuple(
            spec.seated(keyboards[seat]) if seat in keyboards else spec
            for seat, spec in enumerate(setup.seats)
        )
        setup = setup if ready.briefing is None else round_.briefed(ready.briefing)
        game = replace(setup, seats=seats).game(round_.seed, "wall", round_.path)
        if self._prepared:
            self._prepared(game)
        game.watchers.append(lambda frame: local.watch(frame, game.match.teamwork))
        round_.begin(game)
        with game:
            screen = await self._run(game, local)
            debrief = partial(game.debrief, min(keyboards)) if keyboards and len(seats) > 1 else None
            outcome = round_.end()
            ending = EndScreen(local, outcome, debrief, round_.award, screen.entry)
            try:
                await window.show(ending)
            finally:
                ending.submit()
            if self._afterwards:
                self._afterwards(game)
        return ending.wish

    async def _run(self, game: Game, local: LocalGame) -> Play:
        """The ticks and the frames take turns on one thread, and the ticks go first."""
        clock = WallClock(game)
        people = sum(setup.kind in ("person", "remote") for setup in game.match.setups)
        screen = Play(
            local, lambda: "The kitchen waits for another seat…" * clock.held, True, shared=people > 1
        )
        ticking: asyncio.Task[None] | None = None

        def follow() -> None:
            nonlocal ticking
            if ticking is None and not screen.counting:
                ticking = asyncio.create_task(clock.run())
            clock.paused = screen.paused
            screen.done = game.over or (ticking is not None and ticking.done())

        screen.each_update = follow
        try:
            await self._window.show(
                screen, lambda: None if ticking is None or clock.paused or clock.held else clock.deadline
            )
        except asyncio.CancelledError:
            game.finish("quit")  # Ctrl-C comes between two ticks, so the recording can end as any other.
            raise
        finally:
            if ticking is not None:
                ticking.cancel()
        if ticking is not None and ticking.done():
            ticking.result()
        game.finish("quit")
        return screen
