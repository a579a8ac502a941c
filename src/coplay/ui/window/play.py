"""The screen of a running game: the countdown, the keys, the chat line, the pause and the help."""

import math
import time
from collections.abc import Callable, Iterator

from pygame import FRect

from coplay.human_input.keyboard.keymap import Command, load_keymap
from coplay.human_input.keyboard.seat import Keyboard, Row
from coplay.ui.window.canvas import BAD, GOLD, GOOD, Canvas
from coplay.ui.window.cards import draw_banner, draw_choices, draw_help, draw_pause, next_help
from coplay.ui.window.display import Screen
from coplay.ui.window.local_game import LocalGame
from coplay.ui.window.text_field import TextField

BEAT_SECONDS = 0.7
_BEATS = 3
_NEWS_MS = 5000
_ARROWS = ("up", "down", "left", "right")


class Play(Screen):
    """Whoever drives the game begins once `counting` is over, holds it while `paused`, and sets `done`.

    `status` gives a line to show, such as what the game is waiting for. A game that is `shared` with other
    people is ended only when that is asked for twice.
    """

    def __init__(
        self,
        sitting: LocalGame,
        status: Callable[[], str],
        may_pause: bool,
        counts_down: bool = True,
        shared: bool = False,
    ) -> None:
        self._sitting, self._status, self._may_pause = sitting, status, may_pause
        self._keyboards = list(sitting.keyboards.values())
        self._keymaps = [keyboard.keymap for keyboard in self._keyboards] or [load_keymap()]
        self._screen_keys = {
            key: command for keymap in self._keymaps for key, command in keymap.commands().items()
        }
        self._go = time.perf_counter() + _BEATS * BEAT_SECONDS if counts_down else 0.0
        self._pause_card = self._shows_rate = self._asks_again = False
        self._shared = shared
        self._helping: int | None = None
        self.counting = counts_down
        self.each_update: Callable[[], None] = lambda: None

    @property
    def paused(self) -> bool:
        return self._may_pause and (self._pause_card or self._helping is not None)

    @property
    def moving(self) -> bool:
        return not self.paused

    def update(self) -> None:
        if self.counting and not self.paused and time.perf_counter() >= self._go:
            self.counting = False
            for keyboard in self._keyboards:
                keyboard.forget_taps()
        if self.paused:
            self._sitting.forget_tick_rate()
        self.each_update()
        self._sitting.play_sounds(self.speaker)

    def press(self, key: str) -> None:
        if self.entry and key not in _ARROWS:
            self.entry.press(key)
            self.entry = self.entry if self.entry.open else None
        elif self._pause_card or self._helping is not None:
            self._press_on_card(key, self._screen_keys.get(key))
        elif not self._keyboards:
            self._obey(self._screen_keys.get(key), key, None)
        else:
            commands = {keyboard.press(key): keyboard for keyboard in self._keyboards}
            for command, keyboard in commands.items():
                self._obey(command, key, keyboard)

    def repeat(self, key: str) -> None:
        if self.entry:
            self.entry.repeat(key)

    def release(self, key: str) -> None:
        for keyboard in self._keyboards:
            keyboard.release(key)

    def blur(self) -> None:
        for keyboard in self._keyboards:
            keyboard.release_all()

    def draw(self, canvas: Canvas) -> None:
        self._draw_foot(canvas, self._sitting.draw(canvas))
        if self._shows_rate:
            self._draw_rate(canvas)
        left = self._go - time.perf_counter()
        if self._helping is not None:
            draw_help(canvas, self._sitting, self._helping)
        elif self._pause_card:
            draw_pause(canvas, self._may_pause, self._asks_again)
        elif left > -BEAT_SECONDS * 0.7:
            word = str(math.ceil(left / BEAT_SECONDS)) if left > 0 else "Go!"
            x = canvas.rect.centerx - (157 if self._sitting.board.shows_panel else 0)
            canvas.text(
                word,
                x,
                canvas.rect.centery + 20,
                130,
                GOLD if left > 0 else GOOD,
                bold=True,
                align="center",
                rim=8,
            )

    def _obey(self, command: Command | None, key: str, keyboard: Keyboard | None) -> None:
        if command == "mind":
            self._sitting.board.shows_panel = not self._sitting.board.shows_panel
        elif command == "rate":
            self._shows_rate = not self._shows_rate
        elif command == "mute" and self.speaker:
            self.speaker.muted = not self.speaker.muted
        elif command == "chat" and keyboard:
            self.entry = TextField(f"To {self._addressee(keyboard)}", keyboard.say)
        elif command == "pause" or (command == "help" and keyboard):
            self._pause_card, self._helping = command == "pause", 0 if command == "help" else None
            self.blur()

    def _press_on_card(self, key: str, command: Command | None) -> None:
        if self._helping is not None:
            self._helping = next_help(self._sitting, self._helping, key)
        elif key == "q":
            self.done = self._asks_again or not self._shared
        elif command == "pause" or key in ("space", "return", "escape"):
            self._pause_card = False
        self._asks_again = key == "q" and self._pause_card
        if self.counting:
            self._go = time.perf_counter() + _BEATS * BEAT_SECONDS

    def _draw_rate(self, canvas: Canvas) -> None:
        rate, meant = self._sitting.tick_rate(), 1000 / self._sitting.board.world.tick_ms
        text = f"{'–' if rate is None else f'{rate:.1f}'} of {meant:.1f} ticks a second"
        color = BAD if rate is not None and rate < 0.95 * meant else GOOD
        canvas.text(text, canvas.rect.right - 26, 103, 11, color, align="right")

    def _addressee(self, keyboard: Keyboard) -> str:
        to = keyboard.hotkeys.to
        return "all" if to is None else self._sitting.board.names[to]

    def _draw_foot(self, canvas: Canvas, foot: FRect) -> None:
        scene = self._sitting.scene
        prompt = next(filter(None, (keyboard.prompt() for keyboard in self._keyboards)), None)
        caps = self._keymaps[0].caps
        if self.entry:
            self.entry.draw(canvas, foot)
        elif prompt and prompt["choices"]:
            draw_choices(canvas, foot, prompt)
        elif scene["proposal"]:
            draw_banner(
                canvas, foot, scene["proposal"], [(caps("approve"), "Yes"), (caps("disapprove"), "No")]
            )
        elif line := (prompt["text"] if prompt else self._status() or scene["notice"]):
            steering = self._sitting.view.chef not in (None, self._sitting.view.seat)
            draw_banner(canvas, foot, line, [(caps("takeover"), "Hand back")] if steering else [])
        elif self._has_news():
            keys = [(caps("chat"), "Type it"), (caps("tell"), "Call it out")]
            draw_banner(canvas, foot, "Only you can see the order with the phone. Tell your partner.", keys)
        elif warning := self._sitting.minds.warning() if self._sitting.minds else "":
            draw_banner(canvas, foot, warning)
        else:
            canvas.hints(self._hints(), foot)

    def _has_news(self) -> bool:
        """Whether a private order has just come in."""
        view, tick_ms = self._sitting.view, self._sitting.board.world.tick_ms
        book = self._sitting.board.world.book
        ages = (view.tick - book.placed(order) for order in view.state.orders if order.shown_to is not None)
        fresh = any(age * tick_ms < _NEWS_MS for age in ages)
        return fresh and bool(self._keyboards) and self._keyboards[0].offers("tell")

    def _hints(self) -> list[Row]:
        """What matters now comes first, since what does not fit is left out."""
        caps = self._keymaps[0].caps
        if not self._keyboards:
            return [(caps("pause"), "Pause" if self._may_pause else "Leave"), (caps("mind"), "Panel")]
        keyboard = self._keyboards[0]
        rows = [row for each in self._keyboards for row in self._reminders(each)]
        for place, keymap in enumerate(self._keymaps[:2]):
            who = f"P{list(self._sitting.keyboards)[place] + 1} " if len(self._keymaps) > 1 else ""
            rows.append((keymap.caps("north", "west", "south", "east"), f"{who}Move"))
            rows.append((keymap.caps("interact"), f"{who}Use"))
        rows.append((caps("help"), "More keys"))
        offered: tuple[tuple[tuple[Command, ...], str], ...] = (
            (("chat",), "Chat"),
            (("errands",), "Pass me…"),
            (("tell",), "Call out orders"),
            (("mute",), "Sound is off" if self.speaker and self.speaker.muted else "Sound"),
            (("pause",), "Pause" if self._may_pause else "Leave"),
        )
        return rows + [
            (caps(*commands), label) for commands, label in offered if keyboard.offers(commands[0])
        ]

    def _reminders(self, keyboard: Keyboard) -> Iterator[Row]:
        """The keys for what this person has left standing."""
        caps, hotkeys = keyboard.keymap.caps, keyboard.hotkeys
        if keyboard.view and keyboard.view.unread:
            yield caps("read"), f"Read {keyboard.view.unread} waiting"
        if hotkeys.halted:
            yield caps("halt"), "End the halt"
        if hotkeys.showing:
            yield caps("watch"), "Stop showing"
        if hotkeys.to is not None:
            yield caps("address"), f"Speaking to {self._addressee(keyboard)}"
