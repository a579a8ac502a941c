"""The card of one thought in the replay viewer."""

from pygame import FRect

from coplay.ui.scene.thoughts import ThoughtCard
from coplay.ui.window.canvas import GOLD, MUTED, NIGHT, Canvas

_SIZE, _LINE = 12.5, 17


def draw_thought(canvas: Canvas, thought: ThoughtCard, scrolled: int) -> int:
    """Its texts are `scrolled` by so many lines. Returns how far they could be."""
    card = canvas.card(1060, 670)
    canvas.text(thought["title"], card.left, card.top + 10, 22, GOLD, bold=True, within=600)
    hints = [(["←", "→"], "Earlier, later"), (["↑", "↓"], "Scroll"), (["Esc"], "Close")]
    canvas.hints(hints, FRect(card.right - 390, card.top - 4, 400, 30))
    left, y = card.left + 600, card.top + 48
    for label, text in thought["facts"]:
        canvas.text(label.upper(), left, y, 10.5, MUTED, bold=True)
        y = canvas.paragraph(text, left, y + 18, card.right - left, 3) + 6
    prompt = FRect(card.left, card.top + 48, 584, card.height - 48)
    answer = FRect(left, y, card.right - left, card.bottom - y)
    return max(
        _draw_text(canvas, prompt, "PROMPT", thought["prompt"], scrolled),
        _draw_text(canvas, answer, "ANSWER", thought["answer"], scrolled),
    )


def _draw_text(canvas: Canvas, area: FRect, label: str, text: str, scrolled: int) -> int:
    lines = [
        line
        for part in text.splitlines()
        for line in canvas.lines(part, _SIZE, area.width - 24, len(part) + 1) or ("",)
    ]
    room = int(area.height - 24) // _LINE
    first = max(0, min(scrolled, len(lines) - room))
    place = f", LINES {first + 1} TO {first + room} OF {len(lines)}" * (len(lines) > room)
    canvas.text(label + place, area.left, area.top, 10.5, MUTED, bold=True)
    canvas.box(FRect(area.left, area.top + 12, area.width, area.height - 12), NIGHT)
    for row, line in enumerate(lines[first : first + room]):
        canvas.text(line, area.left + 12, area.top + 27 + _LINE * row, _SIZE)
    return first
