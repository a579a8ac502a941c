"""The screen after a game: the result, the person's feedback, and what to do next."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from pygame import FRect

from coplay.teamwork.messages import Message
from coplay.ui.scene.ending import STAR_SHARES, WISHES, Award, RoundResult, Wish
from coplay.ui.scene.scene import stage
from coplay.ui.window.canvas import BAD, GOLD, GOOD, MUTED, NIGHT, PANEL, RAISED, TEXT, Canvas
from coplay.ui.window.cards import draw_rows
from coplay.ui.window.display import Screen
from coplay.ui.window.hud import clock_face
from coplay.ui.window.kitchen import KitchenPainter
from coplay.ui.window.local_game import LocalGame
from coplay.ui.window.text_field import TextField

DEAF_SECONDS = 0.8
"""Keys that were meant for the game or the chat must not dismiss the result. It waits for so long a gap."""
_STAR_SECONDS = 0.4

_KEYS: dict[Wish, tuple[str, str]] = {"quit": ("Esc", "escape"), "choose": ("K", "k"), "next": ("N", "n")}


class EndScreen(Screen):
    """It ends with the person's `wish`. Call `submit` when the screen is left.

    Args:
        sitting: The game.
        outcome: What to say of it.
        debrief: Takes the feedback. Without it, none is asked for.
        award: The stars, which are still being worked out.
        typing: A line of chat that was open as the game ended. It goes on as a comment.
    """

    def __init__(
        self,
        sitting: LocalGame,
        outcome: RoundResult,
        debrief: Callable[[Sequence[Message]], None] | None = None,
        award: Future[Award | None] | None = None,
        typing: TextField | None = None,
    ) -> None:
        self.wish: Wish = "quit"
        self._sitting, self._outcome, self._debrief, self._award = sitting, outcome, debrief, award
        self._last_score = outcome.last_score
        self._keys = {wish: _KEYS.get(wish, ("Enter", "return")) for wish in outcome.offers}
        if "again" not in self._keys and "next" in self._keys:
            self._keys["next"] = "Enter", "return"
        self._since = time.perf_counter()
        self._deaf_until = self._since + DEAF_SECONDS
        self._stars_shown, self._star_at = 0, self._since
        self._verdicts: dict[str, Message] = {}
        self._comments = 0
        self._moment: int | None = None
        self._painter = KitchenPainter(stage(sitting.board.world), sitting.board.drawings, PANEL)
        if typing and typing.open:
            self.entry = TextField("The game is over", self._comment, typing.text)

    @property
    def moving(self) -> bool:
        return time.perf_counter() < self._star_at + _STAR_SECONDS

    def update(self) -> None:
        self._sitting.play_sounds(self.speaker)
        if not self.moving and (award := self._awarded()) and self._stars_shown < award.stars:
            self._stars_shown, self._star_at = self._stars_shown + 1, time.perf_counter()
            self._sitting.sounds.append("star")

    def _awarded(self) -> Award | None:
        coming = self._award
        return coming.result() if coming and coming.done() and not coming.exception() else None

    def submit(self) -> None:
        """Hand in the rating and the preference, which can be changed until now, and a half-typed comment."""
        if self.entry and self.entry.open:
            self.entry.press("return")
        if self._debrief and self._verdicts:
            self._debrief(list(self._verdicts.values()))

    def press(self, key: str) -> None:
        if self.entry and self.entry.open:
            self.entry.press(key)
            return
        if (now := time.perf_counter()) < self._deaf_until:
            if key not in ("return", "escape"):  # Or somebody who is impatient would never get through.
                self._deaf_until = now + DEAF_SECONDS
            return
        for wish, (_, own) in self._keys.items():
            if key == own:
                self.wish, self.done = wish, True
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
        more = 90 if self._award else 0
        card = canvas.card(780, (590 if self._debrief else 340) + more)
        self._draw_result(canvas, card)
        if self._award:
            self._draw_stars(canvas, card.centerx, card.top + 202)
        if self._debrief:
            self._draw_feedback(canvas, FRect(card.left, card.top + 186 + more, card.width, 240))
        if self.entry and self.entry.open:
            self.entry.draw(canvas, FRect(card.left, card.bottom - 122, card.width, 38))
        width = min(220, (card.width + 12) / len(self._keys) - 12)
        for place, (wish, (cap, key)) in enumerate(self._keys.items()):
            x = card.centerx + (place - len(self._keys) / 2) * (width + 12) + 6
            canvas.button(FRect(x, card.bottom - 74, width, 54), cap, WISHES[wish], key, main=key == "return")
        footnote = self._outcome.footnote
        canvas.text(footnote, card.centerx, card.bottom + 1, 12, MUTED, align="center", within=card.width)

    def _draw_result(self, canvas: Canvas, card: FRect) -> None:
        board, scene, (title, score, *_) = self._sitting.board, self._sitting.scene, self._outcome
        size = 28 if canvas.width(title, 28, bold=True) < card.width else 15
        canvas.text(title, card.centerx, card.top + 12, size, bold=True, align="center", within=card.width)
        x = card.centerx - 170 - (canvas.width(str(score), 64, True) + 66) / 2
        canvas.sprite(board.drawings["sign/coin"], x + 28, card.top + 86, 58)
        canvas.text(str(score), x + 66, card.top + 86, 64, GOLD, bold=True)
        if self._last_score is not None:
            last = f"Last round here: {self._last_score}"
            canvas.text(last, card.centerx - 170, card.top + 132, 14, MUTED, align="center")
        tally = self._sitting.points.tally(score)
        for row, (words, points) in enumerate(tally):
            y = card.top + 92 + min(24, 100 / len(tally)) * (row - (len(tally) - 1) / 2)
            canvas.text(words, card.centerx + 10, y, 15)
            color = GOOD if points > 0 else BAD if points else MUTED
            canvas.text(
                f"{points:+}" if points else "0", card.centerx + 290, y, 15, color, bold=True, align="right"
            )
        own = "  ·  ".join(f"{line.who}: {line.text}" for line in scene["scores"])
        if board.world.kitchen.scores == "separate":
            best = max(int(line.text) for line in scene["scores"])
            winners = [line.who for line in scene["scores"] if int(line.text) == best]
            own += f"  ·  {winners[0]} won" if len(winners) == 1 else "  ·  a draw"
        canvas.text(own, card.centerx, card.top + 156, 16, GOLD, bold=True, align="center", within=card.width)

    def _draw_stars(self, canvas: Canvas, x: float, y: float) -> None:
        drawings, landed = self._sitting.board.drawings, (time.perf_counter() - self._star_at) / _STAR_SECONDS
        for place in range(len(STAR_SHARES)):
            name = "sign/star" if place < self._stars_shown else "sign/no_star"
            swell = max(0, 1 - landed) * (place + 1 == self._stars_shown)
            canvas.sprite(drawings[name], x + 68 * (place - 1), y, 62 + 6 * round(10 * swell**2))
            if swell:
                canvas.sprite(drawings["sign/sparkle"], x + 68 * (place - 1), y, 140)
        award, is_done = self._awarded(), self._award and self._award.done()
        line = "  ·  ".join(award.lines) if award else "This game has no par." if is_done else "Finding par…"
        canvas.text(line, x, y + 48, 13, TEXT if award else MUTED, align="center", within=730)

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
        self._painter.paint(canvas.surface, area, scene)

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
