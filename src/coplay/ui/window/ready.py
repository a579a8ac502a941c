"""The card before a game: the controls, how to cook here, and the briefing."""

from pygame import FRect

from coplay.ui.scene.choice import Level
from coplay.ui.scene.guide import first_keys, how_to_cook
from coplay.ui.window.canvas import GOLD, MUTED, NIGHT, Canvas
from coplay.ui.window.cards import draw_banner, draw_help, draw_rows, next_help
from coplay.ui.window.display import Screen
from coplay.ui.window.local_game import LocalGame
from coplay.ui.window.text_field import TextField
from coplay.worlds.numbering import seat_number


class Ready(Screen):
    """It ends with `started`, unless the person backs out. `briefing` is None if none can be given."""

    def __init__(self, sitting: LocalGame, level: Level, briefing: str | None) -> None:
        self.briefing, self._level = briefing, level
        self.started = False
        self._sitting = sitting
        self._keyboards = list(sitting.keyboards.values())
        self._helping: int | None = None
        world, seats = sitting.board.world, list(sitting.keyboards)
        alone = len(seats) == 1 and seats[0] < world.chefs
        self._steps = how_to_cook(world, seats[0], self._keyboards[0]) if alone else how_to_cook(world)

    def press(self, key: str) -> None:
        if self.entry and self.entry.open:
            self.entry.press(key)
        elif (page := next_help(self._sitting, self._helping, key)) != self._helping:
            self._helping = page
        elif key == "b" and self.briefing is not None:
            self.entry = TextField("To your partner", self._brief, self.briefing)
        elif key in ("space", "return", "enter", "escape"):
            self.done, self.started = True, key != "escape"

    def repeat(self, key: str) -> None:
        if self.entry and self.entry.open:
            self.entry.repeat(key)

    def draw(self, canvas: Canvas) -> None:
        foot = self._sitting.draw(canvas)
        if self.started:
            draw_banner(canvas, foot, "Getting the other seats ready…")
            return
        if self._helping is not None:
            draw_help(canvas, self._sitting, self._helping)
            return
        board = self._sitting.board
        card = canvas.card(900, 610)
        canvas.text(
            self._level.label,
            card.left,
            card.top + 14,
            30,
            GOLD,
            bold=True,
            within=card.width,
        )
        canvas.text(self._level.about, card.left, card.top + 48, 15, MUTED, within=card.width)
        left = FRect(card.left, card.top + 76, 372, 362)
        right = FRect(left.right + 14, left.top, card.right - left.right - 14, left.height)
        self._draw_controls(canvas, left)
        canvas.box(right, NIGHT)
        canvas.text("HOW TO COOK HERE", right.left + 18, right.top + 22, 12, MUTED, bold=True)
        for row, (sprites, text) in enumerate(self._steps):
            y = right.top + 60 + row * min(56, 318 / len(self._steps))
            for column, name in enumerate(sprites):
                size = 32 if name.startswith("counter/") else 42
                canvas.sprite(board.drawings[name], right.left + 38 + 48 * column, y, size)
            lines = canvas.lines(text, 14, right.width - 140, 2)
            canvas.paragraph(text, right.left + 124, y - 9 * (len(lines) - 1), right.width - 140, 2)

        line = FRect(card.left, left.bottom + 12, card.width, 40)
        if self.entry and self.entry.open:
            self.entry.draw(canvas, line)
        elif self.briefing is not None:
            text = (
                f"You say first: {self.briefing}"
                if self.briefing
                else "Tell your partner something first, if you like: “leave the plating to me”"
            )
            draw_rows(canvas, [(["B"], text)], line.left, line.centery, line.width)
            canvas.hot(line, "b")
        canvas.button(
            FRect(card.right - 240, card.bottom - 52, 240, 54), "Space", "Start", "space", main=True
        )
        canvas.button(FRect(card.left, card.bottom - 52, 150, 54), "Esc", "Back", "escape")

    def _brief(self, text: str, seconds: float) -> None:
        self.briefing = text

    def _draw_controls(self, canvas: Canvas, rect: FRect) -> None:
        board, keyboards = self._sitting.board, self._sitting.keyboards
        canvas.box(rect, NIGHT)
        if not keyboards:
            canvas.text("You are looking on.", rect.centerx, rect.centery, 17, align="center")
        height = rect.height / max(1, len(keyboards))
        for place, (seat, keyboard) in enumerate(keyboards.items()):
            top, alone = rect.top + place * height, len(keyboards) == 1
            x = rect.left + 18
            canvas.sprite(board.drawings[f"chef/{seat}/S/stand"], x + 26, top + 46, min(72, height))
            title = f"You are chef {seat_number(seat)}" if alone else board.names[seat]
            canvas.text(title, x + 70, top + (46 if alone else 22), 19 if alone else 15, bold=True)
            rows = first_keys(keyboard)
            if alone:
                draw_rows(canvas, rows, x, top + 106, rect.width - 30, 36)
            else:
                draw_rows(
                    canvas,
                    rows[: 3 if height > 140 else 2],
                    x + 70,
                    top + 52,
                    rect.width - 96,
                    min(32, height / 4),
                )
