"""The window: one screen at a time, on the main thread, and never in the way of a tick."""

import asyncio
import os
import time
from collections.abc import Callable
from typing import Self

import pygame

from coplay.errors import Failure
from coplay.ui.art.atlas import HATS, Drawing
from coplay.ui.art.chefs import chef
from coplay.ui.window.canvas import LEAST, Canvas, sprite
from coplay.ui.window.layout_keys import key_name, printed_keys
from coplay.ui.window.speaker import Loudspeaker
from coplay.ui.window.text_field import TextField

_FRAME_SECONDS = 1 / 60
_STILL_SECONDS = 0.1
_SPARE_SECONDS = 0.002
_HIDDEN_DRIVERS = ("dummy", "offscreen", "evdev")


class Screen:
    """What the window shows. Keys come by name, and a click comes as the key of what it hit."""

    done = False
    entry: TextField | None = None
    """The line that was last opened for typing. While it is open, it gets the text."""
    speaker: Loudspeaker | None = None
    """The window's, while the screen is shown."""

    @property
    def moving(self) -> bool:
        """If not, it is drawn after each event and otherwise seldom."""
        return False

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def update(self) -> None:
        """Called often, also between frames."""

    def press(self, key: str) -> None: ...

    def repeat(self, key: str) -> None:
        """A key has stayed down."""

    def release(self, key: str) -> None: ...

    def scroll(self, down: int) -> None:
        """The mouse's wheel has turned."""

    def blur(self) -> None:
        """The window has lost the keyboard."""


def require_display(instead: str = "Use `coplay run` to play with no window.") -> None:
    """Raise Failure if no window can be seen. A driver that SDL_VIDEODRIVER names is taken as meant."""
    try:
        pygame.display.init()
        driver = pygame.display.get_driver()
    except pygame.error:
        driver = None
    if driver is None or (driver in _HIDDEN_DRIVERS and not os.environ.get("SDL_VIDEODRIVER")):
        pygame.display.quit()
        raise Failure(f"There is no display to open a window on. {instead}")


class Window:
    """A context that opens the window and closes it."""

    def __enter__(self) -> Self:
        require_display()
        if pygame.display.get_driver() == "x11":
            # SDL would pass each frame through OpenGL, which with no graphics card is many times slower.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        desktop = pygame.display.get_desktop_sizes()[0]
        scale = min(1.15, 0.94 * desktop[0] / LEAST[0], 0.88 * desktop[1] / LEAST[1])
        pygame.display.set_caption("coplay")
        pygame.display.set_icon(sprite(Drawing(chef, (0, HATS["blue"], False, "S", False)), 64))
        pygame.display.set_mode((round(LEAST[0] * scale), round(LEAST[1] * scale)), pygame.RESIZABLE)
        pygame.key.set_repeat(350, 40)
        pygame.key.stop_text_input()  # Or an input method would take the keys that move the chef.
        self._typing: TextField | None = None
        self._opener: str | None = None
        """The key that opened the line, while it is still down. It arrives as text too."""
        self._printed = printed_keys()
        self._speaker = Loudspeaker()
        self.closed = False
        """True once the person has closed the window."""
        self._canvas: Canvas | None = None
        self._down: set[str] = set()
        self._cost = self._fresh_until = 0.0
        return self

    def __exit__(self, *error: object) -> None:
        self._speaker.close()
        pygame.display.quit()

    def draw(self, screen: Screen) -> None:
        began = time.perf_counter()
        surface = pygame.display.get_surface()
        assert surface is not None
        self._canvas, self._fresh_until = Canvas(surface, self._printed), began + _STILL_SECONDS
        screen.draw(self._canvas)
        if self._typing:
            pygame.key.set_text_input_rect(self._typing.caret)
        pygame.display.flip()
        # A slow frame makes the loop wary at once, and it takes some quick ones to forget it.
        self._cost = max(time.perf_counter() - began, 0.9 * self._cost)

    async def show(self, screen: Screen, deadline: Callable[[], float | None] = lambda: None) -> None:
        """Until the screen is done or the window closed. No frame is begun that could run past `deadline`."""
        next_frame, screen.speaker = time.perf_counter(), self._speaker
        self._follow_typing(screen)
        while self._poll(screen):
            due = deadline()
            if due is not None and due < max(next_frame, time.perf_counter()) + self._cost + _SPARE_SECONDS:
                while deadline() == due and self._poll(screen):
                    await asyncio.sleep(0.001)
            else:
                await asyncio.sleep(max(0.0, next_frame - time.perf_counter()))
            # A new tick may bring its frame forward a little. Very short ticks do not each get one.
            now = time.perf_counter()
            if now > next_frame - _FRAME_SECONDS / 2 and self._poll(screen):
                on_time = abs(now - next_frame) < _SPARE_SECONDS
                next_frame = (next_frame if on_time else now) + _FRAME_SECONDS
                if screen.moving or now > self._fresh_until:
                    self.draw(screen)

    def _poll(self, screen: Screen) -> bool:
        """Pass on the events. False when there is no more to show."""
        while not (self.closed or screen.done) and (event := pygame.event.poll()).type != pygame.NOEVENT:
            self._handle(event, screen)
            self._fresh_until = 0.0
        if not (self.closed or screen.done):
            screen.update()
        return not (self.closed or screen.done)

    def _handle(self, event: pygame.Event, screen: Screen) -> None:
        match event.type:
            case pygame.QUIT:
                self.closed = True
            case pygame.KEYDOWN:
                key = key_name(event)
                if self._typing and self._typing.composing:
                    return  # The input method has the keys, Enter and Backspace among them.
                self._opener = self._opener if key == self._opener else None
                (screen.repeat if key in self._down else screen.press)(key)
                self._down.add(key)
                self._opener = key if self._follow_typing(screen) else self._opener
            case pygame.KEYUP:
                self._down.discard(key := key_name(event))
                self._opener = None if key == self._opener else self._opener
                screen.release(key)
            case pygame.TEXTINPUT if self._typing and self._opener in (None, "return", "enter"):
                self._typing.type(event.text)
            case pygame.TEXTEDITING if self._typing:
                self._typing.composing = event.text
            case pygame.KEYMAPCHANGED:
                self._printed = printed_keys()
            case pygame.WINDOWFOCUSLOST:
                self._down.clear()
                self._opener = None
                screen.blur()
            case pygame.MOUSEWHEEL if event.y:
                screen.scroll(-event.y)
            case pygame.MOUSEBUTTONDOWN if event.button == 1 and self._canvas:
                if clicked := self._canvas.key_at(event.pos):
                    screen.press(clicked)
                    screen.release(clicked)
                    self._follow_typing(screen)

    def _follow_typing(self, screen: Screen) -> bool:
        """Take text only while a line is open. Returns whether one has just been opened."""
        before, self._typing = self._typing, screen.entry if screen.entry and screen.entry.open else None
        if self._typing is not before:
            (pygame.key.start_text_input if self._typing else pygame.key.stop_text_input)()
        return self._typing is not None and self._typing is not before
