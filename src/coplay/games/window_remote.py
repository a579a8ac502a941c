"""The window for one seat, or for a watcher, of a game that runs elsewhere. It knows only the views."""

import asyncio
from collections.abc import Callable, Sequence

from coplay.human_input.keyboard.keymap import load_keymap
from coplay.human_input.keyboard.seat import Keyboard
from coplay.match.view import Turn, View
from coplay.teamwork.messages import Message
from coplay.teamwork.settings import Teamwork
from coplay.ui.scene.ending import RoundResult
from coplay.ui.scene.scene import WATCHER
from coplay.ui.window.board import Board
from coplay.ui.window.display import Window
from coplay.ui.window.end_screen import EndScreen
from coplay.ui.window.local_game import LocalGame
from coplay.ui.window.play import Play
from coplay.worlds.numbering import seat_number
from coplay.worlds.world import World


def play_remote(
    world: World,
    seat: int | None,
    next_view: Callable[[], View | None],
    send: Callable[[Turn], None],
    ended: Callable[[], str | None],
    status: Callable[[], str] = lambda: "",
    *,
    keys: str | None = None,
    seats: int = 0,
    pause: Callable[[bool], None] | None = None,
    debrief: Callable[[Sequence[Message]], None] | None = None,
) -> bool:
    """Show a game that runs elsewhere until the person leaves. No callback may block.

    Args:
        world: The kitchen.
        seat: The person's seat index, or None to watch.
        next_view: Gives the views in order, and None when there is no new one.
        send: Gets at most one turn a view, as soon as a key is down, and always one after the countdown.
        ended: Gives None while the game runs, then a line for the last screen, or "" if time ran out.
        status: Gives a line to show meanwhile.
        keys: The key map.
        seats: How many seats the game has.
        pause: Called when the person pauses the game, and when they go on. Without it, it cannot be paused.
        debrief: Gets the person's feedback after the game. Without it, none is asked for.

    Returns:
        Whether the game had ended when the person left.
    """
    seats = max(seats, world.chefs, (seat or 0) + 1)
    keyboard = None if seat is None else Keyboard(load_keymap(keys or "solo"), seats=seats)
    names = [
        "You" if each == seat else f"{'Chef' if each < world.chefs else 'Seat'} {seat_number(each)}"
        for each in range(seats)
    ]
    chef = seat if seat is not None and seat < world.chefs else None
    # The seed is not known here, so the kitchen has no orders until the first view comes.
    first = View(world.start()._replace(orders=()), 0, WATCHER if seat is None else seat, chef, Teamwork())
    with Window() as window:
        sitting = LocalGame(
            Board(world, names), {seat: keyboard} if keyboard and seat is not None else {}, first
        )
        if keyboard and seat is not None:
            keyboard.start(world, seat, 0)
        screen = Play(sitting, status, may_pause=pause is not None, counts_down=keyboard is not None)
        relay = _Relay(keyboard, send)

        paused = False

        def follow() -> None:
            nonlocal paused
            if pause and screen.paused != paused:
                pause(paused := screen.paused)
            over = ended() is not None
            while (view := next_view()) is not None:
                (relay.see if keyboard else sitting.see)(view)
            if not screen.counting:
                relay.answer()
            screen.done = over

        screen.each_update = follow
        asyncio.run(window.show(screen))
        if (line := ended()) is not None:
            outcome = RoundResult(line or "Time's up!", sitting.scene["score"])
            ending = EndScreen(sitting, outcome, debrief if seats > 1 else None, typing=screen.entry)
            try:
                asyncio.run(window.show(ending))
            finally:
                ending.submit()
    return line is not None


class _Relay:
    """Answers each view with one turn at most, and keeps an idle tick open for a key that may yet come."""

    def __init__(self, keyboard: Keyboard | None, send: Callable[[Turn], None]) -> None:
        self._keyboard, self._send = keyboard, send
        self._owed = self._begun = False

    def see(self, view: View) -> None:
        if self._keyboard:
            self._keyboard.see(view)
            self._owed = True

    def answer(self) -> None:
        if (
            self._keyboard
            and self._owed
            and ((turn := self._keyboard.collect()) != Turn() or not self._begun)
        ):
            self._send(turn)
            self._owed, self._begun = False, True
