"""Games in the window: the picker, the card before a game, the game, its result, and again."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from coplay.games.fork import Fork
from coplay.games.menu import GameMenu
from coplay.games.par import par_of
from coplay.games.setup import Setup
from coplay.games.window_keys import keyboards_for
from coplay.human_input.keyboard.seat import Keyboard
from coplay.match.clocks import WallClock
from coplay.match.game import Game
from coplay.match.view import View
from coplay.ui.scene.ending import Par
from coplay.ui.scene.minds import Minds
from coplay.ui.scene.names import robots_of, seat_names
from coplay.ui.scene.scene import still
from coplay.ui.window.board import Board
from coplay.ui.window.display import Window
from coplay.ui.window.end_screen import EndScreen, Next
from coplay.ui.window.local_game import LocalGame
from coplay.ui.window.picker import Picker
from coplay.ui.window.play import Play
from coplay.ui.window.ready import Ready


class Round(NamedTuple):
    """`game` is None if the person left before it began."""

    game: Game | None
    next: Next


class WindowMenu:
    """A menu in the picker, which remembers the last choice."""

    def __init__(self, menu: GameMenu) -> None:
        self._menu = menu
        self.picker = Picker(menu.worlds, menu.partners, menu.speeds, menu.usual_speed)

    async def choose(self, window: Window) -> Setup | None:
        """Show the picker. None if the person quits."""
        picker = self.picker
        picker.done = picker.started = False
        await window.show(picker)
        return self._menu.setup(picker.kitchen, picker.partner, picker.speed) if picker.started else None


def play(source: Setup | GameMenu, seed: int, out: Path | None, played: Callable[[Game], None]) -> None:
    """Play games in the window, each on the next seed, until the person quits.

    Args:
        source: The setup to play, or a menu from which the person chooses one.
        seed: The first game's seed.
        out: The folder for the recordings.
        played: Called with each game when it is over.
    """
    # A bad key map is refused before a window opens.
    keyboards_for(source if isinstance(source, Setup) else source.first)
    with Window() as window:
        asyncio.run(_rounds(window, source, seed, out, played))


def play_once(
    setup: Setup,
    seed: int,
    path: Path,
    prepared: Callable[[Game], None] = lambda game: None,
    afterwards: Callable[[Game], None] = lambda game: None,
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
    with Window() as window:
        return asyncio.run(_round(window, setup, seed, path, (), None, prepared, afterwards)).game


async def _rounds(
    window: Window, source: Setup | GameMenu, seed: int, out: Path | None, played: Callable[[Game], None]
) -> None:
    menu = WindowMenu(source) if isinstance(source, GameMenu) else None
    offers: tuple[Next, ...] = ("again", "choose") if menu else ("again",)
    setup = source if isinstance(source, Setup) else None
    setup = await menu.choose(window) if menu else setup
    last_score = None
    while setup is not None:
        game, wish = await _round(window, setup, seed, setup.new_path(seed, out), offers, last_score)
        if game is not None:
            played(game)
            seed, last_score = seed + 1, game.match.state.score
            setup = _briefed(setup, game.match.teamwork.briefing)
        if wish == "quit" or window.closed:
            return
        if wish == "choose":
            setup = await menu.choose(window) if menu else None


async def _round(
    window: Window,
    setup: Setup,
    seed: int,
    path: Path,
    offers: Sequence[Next],
    last_score: int | None,
    prepared: Callable[[Game], None] = lambda game: None,
    afterwards: Callable[[Game], None] = lambda game: None,
) -> Round:
    keyboards = keyboards_for(setup)
    sitting = sitting_for(setup, seed, keyboards)
    may_brief = any(keyboard.offers("chat") for keyboard in keyboards.values()) and not isinstance(
        setup, Fork
    )
    ready = Ready(sitting, setup.teamwork.briefing if may_brief else None)
    await window.show(ready)
    if not ready.started:
        return Round(None, "choose")
    window.draw(ready)

    seats = tuple(
        spec.seated(keyboards[seat]) if seat in keyboards else spec for seat, spec in enumerate(setup.seats)
    )
    game = replace(_briefed(setup, ready.briefing), seats=seats).game(seed, "wall", path)
    prepared(game)
    game.watchers.append(lambda frame: sitting.watch(frame, game.match.teamwork))
    with game:
        await _run(window, game, sitting)
        title = {"finished": "Time's up!", "quit": "Game ended early"}.get(game.status or "", game.reason)
        debrief = partial(game.debrief, min(keyboards)) if keyboards and len(seats) > 1 else None
        has_par = game.status == "finished" and keyboards and not isinstance(setup, Fork)
        par = _in_background(partial(par_of, setup, list(keyboards), seed)) if has_par else None
        ending = EndScreen(sitting, title, f"Recorded in {game.path}", offers, debrief, last_score, par)
        try:
            await window.show(ending)
        finally:
            ending.submit()
            if par is not None:
                wait([par])  # It must not slow the next game's ticks.
        afterwards(game)
    return Round(game, ending.next)


def _in_background(work: Callable[[], Par | None]) -> Future[Par | None]:
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future


async def _run(window: Window, game: Game, sitting: LocalGame) -> None:
    """The ticks and the frames take turns on one thread, and the ticks go first."""
    clock = WallClock(game)
    screen = Play(
        sitting, lambda: "The kitchen waits for another seat…" if clock.held else "", may_pause=True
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
        await window.show(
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


def sitting_for(setup: Setup, seed: int, keyboards: Mapping[int, Keyboard]) -> LocalGame:
    """The kitchen as it stands before the clock starts, which for a fork is in the middle of a game."""
    match = setup.match(seed)
    world, state, minds = match.world, match.state, Minds(match.setups, match.world.tick_ms)
    for frame in islice(setup.recording.frames(), setup.tick) if isinstance(setup, Fork) else ():
        state = frame.state
        minds.add(frame)
    for seat, keyboard in keyboards.items():
        keyboard.start(world, seat, seed)
        keyboard.view = View(world.seen_by(state, seat), state.tick, seat, seat, match.teamwork)
    first = next((keyboard.view for keyboard in keyboards.values() if keyboard.view), still(state))
    return LocalGame(
        Board(world, seat_names(match.setups, keyboards), robots_of(match.setups)), keyboards, first, minds
    )


def _briefed(setup: Setup, briefing: str | None) -> Setup:
    if briefing is None:
        return setup
    return replace(setup, teamwork=setup.teamwork.model_copy(update={"briefing": briefing}))
