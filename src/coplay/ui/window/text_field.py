"""A line of text that a person is typing."""

import time
from collections.abc import Callable

from pygame import FRect, Rect

from coplay.teamwork.messages import MAX_TEXT
from coplay.ui.art.pen import INK
from coplay.ui.window.canvas import GOLD, PAPER, Canvas


class TextField:
    """`accept` gets the text and the seconds that it took, on Enter. Escape gives up."""

    def __init__(self, label: str, accept: Callable[[str, float], None], text: str = "") -> None:
        self.label, self.text = label, text
        self.open = True
        self._accept = accept
        self._began = time.perf_counter()
        self.composing = ""
        """What an input method shows, and has not yet made into text."""
        self.caret = Rect()
        """In pixels. An input method lists its candidates beside it."""

    def type(self, text: str) -> None:
        shown = "".join(
            " " if each.isspace() else each for each in text if each.isprintable() or each.isspace()
        )
        self.text, self.composing = (self.text + shown)[:MAX_TEXT], ""

    def press(self, key: str) -> None:
        if key == "backspace":
            self.text = self.text[:-1]
        elif key in ("return", "enter", "escape"):
            self.open = False
            if key != "escape":
                self._accept(self.text.strip(), round(time.perf_counter() - self._began, 2))

    def repeat(self, key: str) -> None:
        if key == "backspace":
            self.press(key)

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        canvas.box(rect, GOLD, 11)
        canvas.box(rect.inflate(-5, -5), PAPER, 9)
        x = canvas.text(self.label, rect.left + 14, rect.centery, 14, "#8a6414", bold=True) + 10
        hint = "Enter sends, Esc cancels"
        room = max(40, rect.right - x - 20 - canvas.width(self.composing, 15))
        text = self.text[-int(room / 4) :]
        while text and canvas.width(text, 15) > room:
            text = text[max(1, len(text) // 20) :]
        x = canvas.text(text, x, rect.centery, 15, INK)
        self.caret = canvas.pixels(FRect(x, rect.top, 2, rect.height))
        start, x = x, canvas.text(self.composing, x, rect.centery, 15, INK)
        canvas.box(FRect(start, rect.centery + 9, x - start, 1.5), INK, 0)
        if time.perf_counter() % 1 < 0.6:
            canvas.box(FRect(x + 1, rect.centery - 10, 2, 20), INK, 0)
        if x < rect.right - 190:
            canvas.text(hint, rect.right - 14, rect.centery, 12, "#7c6f78", align="right")
