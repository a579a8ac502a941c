"""A line of text that a person is typing."""

import time
from collections.abc import Callable

from pygame import FRect

from coplay.teamwork.messages import MAX_TEXT
from coplay.ui.art.pen import INK
from coplay.ui.window.canvas import GOLD, PAPER, Canvas


class TextField:
    """`accept` gets the text and the seconds that it took, on Enter. Escape gives up."""

    def __init__(
        self, label: str, accept: Callable[[str, float], None], opened_by: str, text: str = ""
    ) -> None:
        self.label, self.text = label, text
        self.open = True
        self._accept = accept
        self._began = time.perf_counter()
        self._echo = {"space": " "}.get(opened_by, opened_by)

    def type(self, text: str) -> None:
        # The key that opened the line also arrives as text, and goes on doing so while it is held.
        if text.lower() != self._echo:
            self.text = (self.text + "".join(filter(str.isprintable, text)))[:MAX_TEXT]

    def press(self, key: str) -> None:
        self._echo = ""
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
        room = rect.right - x - 20
        text = self.text[-int(room / 4) :]
        while text and canvas.width(text, 15) > room:
            text = text[max(1, len(text) // 20) :]
        x = canvas.text(text, x, rect.centery, 15, INK)
        if time.perf_counter() % 1 < 0.6:
            canvas.box(FRect(x + 1, rect.centery - 10, 2, 20), INK, 0)
        if x < rect.right - 190:
            canvas.text(hint, rect.right - 14, rect.centery, 12, "#7c6f78", align="right")
