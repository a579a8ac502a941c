"""The screen after a game: the result, the person's feedback, and what to do next."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Literal

from pygame import FRect

from coplay.teamwork.messages import Message
from coplay.ui.scene.ending import STAR_SHARES, Par, par_words, stars, tally
from coplay.ui.scene.scene import stage
from coplay.ui.window.canvas import GOLD, GOOD, MUTED, NIGHT, PANEL, RAISED, TEXT, Canvas
from coplay.ui.window.cards import draw_rows
from coplay.ui.window.display import Screen
from coplay.ui.window.hud import clock_face
from coplay.ui.window.kitchen import KitchenPainter
from coplay.ui.window.local_game import LocalGame
from coplay.ui.window.text_field import TextField

Next = Literal["again", "choose", "quit"]
DEAF_SECONDS = 0.8
"""Keys that were still meant for the game must not dismiss its result."""

_BUTTONS: dict[Next, tuple[str, str, str]] = {
    "quit": ("Esc", "Quit", "escape"),
    "choose": ("K", "Kitchens", "k"),
    "again": ("Enter", "Play again", "return"),
}


class EndScreen(Screen):
    """`debrief` takes the feedback, and without it none is asked for. Call `submit` when the screen is left.

    `last_score` is that of the round before, with which the person can then compare this one. `par`
    is still being worked out when the screen opens.
    """

    def __init__(
        self,
        sitting: LocalGame,
        title: str,
        footnote: str = "",
        offers: Sequence[Next] = (),
        debrief: Callable[[Sequence[Message]], None] | None = None,
        last_score: int | None = None,
        par: Future[Par | None] | None = None,
    ) -> None:
        self.next: Next = "quit"
        self._sitting, self._title, self._footnote = sitting, title, footnote
        self._offers: Sequence[Next] = ("quit", *offers)
        self._debrief, self._last_score, self._par = debrief, last_score, par
        self._since = self._opened = time.perf_counter()
        self._verdicts: dict[str, Message] = {}
        self._comments = 0
        self._moment: int | None = None
        self._painter = KitchenPainter(stage(sitting.board.world), sitting.board.drawings, PANEL)

    def submit(self) -> None:
        """Hand in the rating and the preference, which can be changed until now, and a half-typed comment."""
        if self.entry and self.entry.open:
            self.entry.press("return")
        if self._debrief and self._verdicts:
            self._debrief(list(self._verdicts.values()))

    def press(self, key: str) -> None:
        if time.perf_counter() - self._opened < DEAF_SECONDS:
            return
        if self.entry and self.entry.open:
            self.entry.press(key)
            return
        for choice in self._offers:
            if key == _BUTTONS[choice][2]:
                self.next, self.done = choice, True
        if self._debrief is None:
            return
        if key in ("1", "2", "3", "4", "5"):
            self._judge(Message("rating", value=int(key)))
        elif key in ("b", "w") and self._last_score is not None:
            self._judge(Message("preference", value=1 if key == "b" else -1))
        elif key == "c":
            self.entry = TextField(f"On {self._subject()}", self._comment)
        elif key in ("left", "right"):
            self._step(-1 if key == "left" else 1)

    def repeat(self, key: str) -> None:
        if self.entry and self.entry.open:
            self.entry.repeat(key)
        elif key in ("left", "right") and self._moment is not None:
            self.press(key)

    def draw(self, canvas: Canvas) -> None:
        self._sitting.draw(canvas)
        more = 84 if self._par else 0
        card = canvas.card(760, (590 if self._debrief else 330) + more)
        self._draw_result(canvas, card)
        if self._par:
            self._draw_par(canvas, card.centerx, card.top + 214, self._par)
        if self._debrief:
            self._draw_feedback(canvas, FRect(card.left, card.top + 196 + more, card.width, 240))
        width = min(220, (card.width - 24) / 3)
        for place, choice in enumerate(offer for offer in _BUTTONS if offer in self._offers):
            x = card.centerx + (place - len(self._offers) / 2) * (width + 18) + 9
            canvas.button(FRect(x, card.bottom - 74, width, 54), *_BUTTONS[choice], main=choice == "again")
        canvas.text(
            self._footnote, card.centerx, card.bottom + 1, 12, MUTED, align="center", within=card.width
        )

    def _draw_result(self, canvas: Canvas, card: FRect) -> None:
        board, scene, counts = self._sitting.board, self._sitting.scene, self._sitting.counts
        size = 28 if canvas.width(self._title, 28, bold=True) < card.width else 15
        canvas.text(
            self._title, card.centerx, card.top + 12, size, bold=True, align="center", within=card.width
        )
        score = str(scene["score"])
        x = card.centerx - (canvas.width(score, 64, True) + 66) / 2
        canvas.sprite(board.drawings["sign/coin"], x + 28, card.top + 80, 58)
        canvas.text(score, x + 66, card.top + 80, 64, GOLD, bold=True)
        for chef in range(board.world.chefs):
            side, rank = (-1, 1)[chef % 2], chef // 2
            size = 104 if board.world.chefs < 5 else 60
            at = card.centerx + side * (130 + size * (0.5 + 0.85 * rank))
            canvas.sprite(board.drawings[f"chef/{chef}/S/stand"], at, card.top + 76, size)
        facts = tally(counts)
        if self._last_score is not None:
            facts.append(f"last round {self._last_score}")
        canvas.text("  ·  ".join(facts), card.centerx, card.top + 146, 16, MUTED, align="center")
        own = "  ·  ".join(f"{line.who}: {line.text}" for line in scene["scores"])
        if board.world.kitchen.scores == "separate":
            best = max(int(line.text) for line in scene["scores"])
            winners = [line.who for line in scene["scores"] if int(line.text) == best]
            own += f"  ·  {winners[0]} won" if len(winners) == 1 else "  ·  a draw"
        canvas.text(own, card.centerx, card.top + 172, 16, GOLD, bold=True, align="center", within=card.width)

    def _draw_par(self, canvas: Canvas, x: float, y: float, coming: Future[Par | None]) -> None:
        par = coming.result() if coming.done() and not coming.exception() else None
        score = self._sitting.scene["score"]
        y -= 0 if self._sitting.scene["scores"] else 16
        earned = stars(score, par.score) if par else 0
        for place in range(len(STAR_SHARES)):
            sprite = self._sitting.board.drawings["sign/star" if place < earned else "sign/no_star"]
            canvas.sprite(sprite, x + 64 * (place - 1), y, 62)
        line = par_words(score, par) if par else "This game has no par." if coming.done() else "Finding par…"
        canvas.text(line, x, y + 46, 14, TEXT if par else MUTED, align="center", within=700)

    def _draw_feedback(self, canvas: Canvas, rect: FRect) -> None:
        drawings, moments = self._sitting.board.drawings, self._sitting.moments
        canvas.box(FRect(rect.topleft, (rect.width, 1.5)), RAISED, 0)
        canvas.text("How was your partner?", rect.left, rect.top + 28, 16, bold=True)
        rating = self._verdicts.get("rating")
        for grade in range(1, 6):
            star = FRect(rect.left + 48 * (grade - 1), rect.top + 46, 44, 44)
            lit = rating is not None and grade <= (rating.grade or 0)
            canvas.sprite(drawings["sign/star" if lit else "sign/no_star"], *star.center, 44)
            canvas.text(
                str(grade),
                star.centerx,
                star.centery + 3,
                13,
                NIGHT if lit else TEXT,
                bold=True,
                align="center",
            )
            canvas.hot(star, str(grade))
        y = rect.top + 116
        if self._last_score is not None:
            x, chosen = rect.left, self._verdicts.get("preference")
            for key, label, value in (("b", "Better", 1), ("w", "Worse than last round", -1)):
                mine = chosen is not None and chosen.grade == value
                start, x = x, canvas.caps([key.upper()], x, y)
                x = canvas.text("✓ " * mine + label, x + 8, y, 14, GOOD if mine else TEXT) + 16
                canvas.hot(FRect(start, y - 14, x - start, 28), key)
            y += 32
        saved = f"  ({self._comments} saved)" if self._comments else ""
        rows = [(["C"], f"Comment on {self._subject()}{saved}"), (["←", "→"], "Choose a moment")]
        draw_rows(canvas, rows, rect.left, y, 390, 32)
        canvas.hot(FRect(rect.left, y - 14, 300, 28), "c")
        scene = self._sitting.scene if self._moment is None else moments[self._moment]
        area = canvas.pixels(FRect(rect.right - 300, rect.top + 12, 300, 190))
        self._painter.paint(canvas.surface, area, {**scene, "bubbles": []})
        if self.entry and self.entry.open:
            self.entry.draw(canvas, FRect(rect.left, rect.bottom - 26, rect.width, 38))

    def _subject(self) -> str:
        if self._moment is None:
            return "the whole game"
        tick = self._sitting.moments[self._moment]["tick"]
        return f"the moment at {clock_face(tick * self._sitting.board.world.tick_ms // 1000)}"

    def _step(self, by: int) -> None:
        """The whole game lies between the last moment and the first."""
        count = len(self._sitting.moments)
        place = ((count if self._moment is None else self._moment) + by) % (count + 1)
        self._moment = None if place == count else place

    def _judge(self, message: Message) -> None:
        now, earlier = time.perf_counter(), self._verdicts.get(message.kind)
        seconds = now - self._since + (earlier.seconds if earlier else 0)
        self._verdicts[message.kind], self._since = message._replace(seconds=round(seconds, 2)), now

    def _comment(self, text: str, seconds: float) -> None:
        self._since = time.perf_counter()
        if text and self._debrief:
            tick = None if self._moment is None else self._sitting.moments[self._moment]["tick"]
            self._debrief([Message("comment", text, value=tick, seconds=seconds)])
            self._comments += 1
