"""Cards that lie over the game: every key, the pause, and the menu of tasks."""

from collections.abc import Sequence

from pygame import FRect

from coplay.human_input.keyboard.seat import KeyPrompt, Row
from coplay.ui.scene.guide import main_keys
from coplay.ui.window.canvas import GOLD, MUTED, PANEL, RAISED, Canvas
from coplay.ui.window.local_game import LocalGame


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


def next_help(game: LocalGame, page: int | None, key: str) -> int | None:
    """The page of keys that this key leads to, if any. Each player has one of main keys, and one of all."""
    is_help = any(key in each.keymap.keys.get("help", ()) for each in game.keyboards.values())
    page = 0 if page is None else page + 1
    return page if is_help and page < 2 * len(game.keyboards) else None


def draw_help(canvas: Canvas, game: LocalGame, page: int) -> None:
    """One player's few main keys, or every key that does something in this game."""
    shows_all, place = divmod(page, len(game.keyboards))
    seat, keyboard = list(game.keyboards.items())[place]
    whose = "Your" if len(game.keyboards) == 1 else f"{game.board.names[seat]}'s"
    caps, rows = keyboard.keymap.caps, main_keys(keyboard)
    card = canvas.card(1000, 660) if shows_all else canvas.card(520, 170 + 38 * len(rows))
    canvas.text(f"{whose} keys", card.left, card.top + 14, 26, GOLD, bold=True)
    help_key = next(iter(game.keyboards.values())).keymap.caps("help")
    more = "All the keys" if page + 1 == len(game.keyboards) else "The next player's"
    hints = [*[(help_key, more)] * (page + 1 < 2 * len(game.keyboards)), (["Esc"], "Back")]
    if not shows_all:
        draw_rows(canvas, rows, card.left, card.top + 70, card.width, 38)
        canvas.hints(hints, FRect(card.left, card.bottom - 24, card.width, 30))
        return
    canvas.hints(hints, FRect(card.right - 130 * len(hints), card.top, 130 * len(hints), 30))
    basics: list[Row] = [
        (caps("north", "west", "south", "east"), "Move"),
        (caps("interact"), "Pick up, put down, use"),
        (caps("interact"), "Hold to chop or douse"),
        (caps("pause"), "Pause"),
        (caps("mind"), "Hide or show the panel"),
        (caps("mute"), "Sound on or off"),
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
        draw_rows(canvas, rows, card.left + x, card.top + 88, width, min(32, 540 / len(rows)))


def draw_pause(canvas: Canvas, may_pause: bool, asks_again: bool) -> None:
    card = canvas.card(440, 230)
    title, leave = ("Paused", "End this game") if may_pause else ("The game goes on", "Leave it")
    canvas.text(title, card.centerx, card.top + 18, 30, GOLD, bold=True, align="center")
    canvas.button(FRect(card.left, card.top + 62, card.width, 52), "Space", "Play on", "space", main=True)
    canvas.button(
        FRect(card.left, card.top + 126, card.width, 52),
        "Q",
        "End it for everybody?" if asks_again else leave,
        "q",
    )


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
