"""Cards that lie over the game: every key, the pause, and the menu of tasks."""

from collections.abc import Sequence

from pygame import FRect

from coplay.human_input.keyboard.seat import Keyboard, KeyPrompt, Row
from coplay.ui.window.canvas import GOLD, MUTED, PANEL, RAISED, Canvas


def draw_rows(
    canvas: Canvas, rows: Sequence[Row], x: float, y: float, width: float, step: float = 28
) -> float:
    """Keys and their labels, one under another. Returns the height of the row after them."""
    indent = max((canvas.caps_width(caps) for caps, _ in rows if len(caps) == 1), default=0)
    for caps, label in rows:
        start = max(canvas.caps(caps, x, y), x + indent) + 8
        canvas.text(label, start, y, 14, within=x + width - start)
        y += step
    return y


def draw_help(canvas: Canvas, keyboard: Keyboard, whose: str, closing: str) -> None:
    """Every key that does something in this game."""
    card = canvas.card(1000, 640)
    caps = keyboard.keymap.caps
    canvas.text(f"{whose} keys", card.left, card.top + 14, 26, GOLD, bold=True)
    canvas.text(closing, card.right, card.top + 14, 14, MUTED, align="right")
    basics: list[Row] = [
        (caps("north", "west", "south", "east"), "Move"),
        (caps("interact"), "Pick up, put down, use"),
        (caps("interact"), "Hold to chop or douse"),
        (caps("pause"), "Pause"),
        (caps("mind"), "Hide or show the panel"),
        (caps("rate"), "Show the real tick rate"),
    ]
    tasks = keyboard.task_keys() if keyboard.offers("tasks") else []
    columns = (
        ("COOK", basics, 0, 260),
        ("ASK FOR A TASK", tasks, 280, 290),
        ("TALK AND CONTROL", keyboard.card(), 590, 346),
    )
    for title, rows, x, width in columns:
        canvas.text(title, card.left + x, card.top + 58, 12, MUTED, bold=True)
        rows = [row for row in rows if row[0]] or [([], "None in this game.")]
        draw_rows(canvas, rows, card.left + x, card.top + 88, width, min(32, 520 / len(rows)))


def draw_pause(canvas: Canvas, may_pause: bool) -> None:
    card = canvas.card(380, 230)
    title, leave = ("Paused", "End this game") if may_pause else ("The game goes on", "Leave it")
    canvas.text(title, card.centerx, card.top + 18, 30, GOLD, bold=True, align="center")
    canvas.button(FRect(card.left, card.top + 62, card.width, 52), "Space", "Play on", "space", main=True)
    canvas.button(FRect(card.left, card.top + 126, card.width, 52), "Q", leave, "q")


def draw_choices(canvas: Canvas, foot: FRect, prompt: KeyPrompt) -> None:
    """The tasks to choose from. They lie over the panel, since the game goes on."""
    rect = FRect(0, 0, 300, 44 + 27 * len(prompt["choices"])).move_to(bottomright=(foot.right, foot.top - 7))
    canvas.box(rect.inflate(4, 4), GOLD, 14)
    canvas.box(rect, PANEL)
    draw_rows(canvas, prompt["choices"], rect.left + 14, rect.top + 50, rect.width - 24, 27)
    canvas.text(prompt["text"], rect.left + 14, rect.top + 20, 15, GOLD, bold=True)
    canvas.hints([(["Esc"], "Cancel")], foot.move_to(left=rect.left))


def draw_banner(canvas: Canvas, foot: FRect, text: str, keys: Sequence[Row] = ()) -> None:
    """One line that takes the place of the hints."""
    canvas.box(foot, GOLD)
    canvas.box(foot.inflate(-4, -4), RAISED, 10)
    x = canvas.text(
        text, foot.left + 16, foot.centery, 15, GOLD, bold=True, within=foot.width - 32 - 130 * len(keys)
    )
    canvas.hints(keys, FRect(x + 20, foot.top, foot.right - x - 20, foot.height), "#ffffff")
