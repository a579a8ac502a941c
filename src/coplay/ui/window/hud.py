"""The strip above the kitchen: the order tickets, the time and the score."""

from collections.abc import Mapping, Sequence

from pygame import FRect

from coplay.ui.art.atlas import Drawing
from coplay.ui.art.pen import INK
from coplay.ui.scene.scene import ChatLine, Scene
from coplay.ui.scene.sounds import HURRY_SECONDS
from coplay.ui.scene.talk import Standing
from coplay.ui.scene.tickets import Picture, Ticket
from coplay.ui.window.canvas import BAD, GOLD, GOOD, MUTED, PANEL, PAPER, RAISED, TEXT, Canvas

_WIDEST, _NARROWEST, _GAP = 164, 74, 8
_LABEL_COLORS = {"Rule": BAD, "Not now": BAD, "Claim": GOOD}


def clock_face(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def draw_tickets(
    canvas: Canvas, area: FRect, tickets: Sequence[Ticket], drawings: Mapping[str, Drawing]
) -> None:
    canvas.box(FRect(area.left, area.top - 4, area.width, 9), RAISED)
    if not tickets:
        canvas.text("No order is open.", area.left + 8, area.centery, 15, MUTED)
        return
    area = area.inflate(-16, 0)
    fitting = int((area.width + _GAP) // (_NARROWEST + _GAP))
    shown = tickets if len(tickets) <= fitting else tickets[: fitting - 1]
    width = min(_WIDEST, (area.width + _GAP) / min(len(tickets), fitting) - _GAP)
    for index, ticket in enumerate(shown):
        _ticket(
            canvas, FRect(area.left + index * (width + _GAP), area.top, width, area.height), ticket, drawings
        )
    if more := len(tickets) - len(shown):
        canvas.text(f"+{more} more", area.right, area.centery, 14, MUTED, bold=True, align="right")


def draw_score(canvas: Canvas, area: FRect, scene: Scene, drawings: Mapping[str, Drawing]) -> None:
    canvas.box(area, PANEL)
    own = scene["scores"]
    y = area.top + 30 if own else area.centery
    hurry = scene["seconds_left"] <= HURRY_SECONDS
    canvas.sprite(
        drawings["sign/clock"], area.left + 32, y, 40 if hurry and scene["seconds_left"] % 2 else 34
    )
    time, score = clock_face(scene["seconds_left"]), str(scene["score"])
    canvas.text(time, area.left + 56, y, 30 * min(1, 4 / len(time)), BAD if hurry else TEXT, bold=True)
    swell = 1 + 0.3 * any(pop.good and pop.age_ms < 600 for pop in scene["pops"])
    canvas.text(score, area.left + 198, y, 30 * min(swell, 4 / len(score)), GOLD, bold=True)
    canvas.sprite(drawings["sign/coin"], area.left + 174, y, 34 * swell)
    width = (area.width - 20) / max(1, len(own))
    for index, line in enumerate(own):
        x = area.left + 10 + width * index
        if len(own) <= 4:
            x += width / 2 - 32
            canvas.sprite(drawings[f"chef/{line.seat}/S/stand"], x + 14, area.bottom - 25, 36)
            canvas.text(line.text, x + 32, area.bottom - 23, 20 if len(own) < 3 else 14, bold=True)
        else:
            canvas.sprite(drawings[f"chef/{line.seat}/S/stand"], x + width / 2, area.bottom - 34, 26)
            canvas.text(line.text, x + width / 2, area.bottom - 12, 11, bold=True, align="center")


def draw_bubbles(
    canvas: Canvas, area: FRect, said: Sequence[ChatLine], drawings: Mapping[str, Drawing]
) -> None:
    """What has just been said, side by side, each beside its speaker's face."""
    said = said[:3]
    room = area.width / max(1, len(said)) - 66
    size = 15 if all(canvas.width(line.text, 15, True) <= room for line in said) else 12
    texts = [canvas.lines(line.text, size, room, 1 if size == 15 else 2, True) for line in said]
    widths = [max((canvas.width(each, size, True) for each in lines), default=0) + 22 for lines in texts]
    x = area.centerx - (sum(widths) + 44 * len(said)) / 2
    for line, lines, width in zip(said, texts, widths, strict=True):
        canvas.sprite(
            drawings.get(f"chef/{line.seat}/S/stand", drawings["sign/speech"]), x + 20, area.centery, 38
        )
        canvas.box(FRect(x + 38, area.centery + 2, 16, area.height / 2 - 2), PAPER, 2)
        canvas.box(FRect(x + 38, area.top, width, area.height), PAPER, 14)
        for row, text in enumerate(lines):
            canvas.text(text, x + 49, area.centery + 14 * (row - (len(lines) - 1) / 2), size, INK, bold=True)
        x += width + 44


def draw_standing(canvas: Canvas, area: FRect, standing: Sequence[Standing], lift: Sequence[str]) -> None:
    """The rules, routines, claims and requests in a row, or small in two, with the key that lifts them."""
    if not standing:
        return
    right = area.right
    if lift:
        right -= canvas.caps_width(lift, 12) + canvas.width("Lift", 13) + 8
        canvas.hints([(lift, "Lift")], FRect(right + 2, area.top, area.right - right + 2, area.height))
    room = right - area.left - 4

    def width(each: Standing, size: float) -> float:
        return canvas.width(each.label, size, True) + canvas.width(each.text, size) + 2 * size

    rows, size = (1, 13.0) if sum(width(each, 13) + 5 for each in standing) <= room else (2, 10.0)
    x, row, height = area.left, 0, (area.height + 6) / rows - 6 / rows**2
    for index, each in enumerate(standing):
        wanted = min(width(each, size), room - 60)
        if x + wanted > area.left + room - 56 * (row == rows - 1 and rows > 1 and each is not standing[-1]):
            if row == rows - 1:
                canvas.text(f"+{len(standing) - index} more", x, area.bottom - 4, size, MUTED)
                return
            x, row = area.left, row + 1
        chip = FRect(x, area.top + row * (height + 1) - 2 * (rows - 1), wanted, height)
        canvas.box(chip, RAISED, 8)
        start = canvas.text(
            each.label, x + size * 0.6, chip.centery, size, _LABEL_COLORS.get(each.label, GOLD), bold=True
        )
        canvas.text(each.text, start + size * 0.5, chip.centery, size, within=chip.right - start - size * 0.5)
        x = chip.right + 5


def _picture(
    canvas: Canvas, picture: Picture, x: float, y: float, side: float, drawings: Mapping[str, Drawing]
) -> None:
    for each in picture:
        canvas.sprite(
            drawings[each.sprite], x + (each.x - 0.5) * side, y + (each.y - 0.5) * side, each.size * side
        )


def _ticket(canvas: Canvas, rect: FRect, ticket: Ticket, drawings: Mapping[str, Drawing]) -> None:
    canvas.box(rect, "#8a5cd6" if ticket["private"] else "#c9b78f", 8)
    canvas.box(rect.move_to(height=rect.height - 3), "#eee2ff" if ticket["private"] else PAPER, 8)
    inside = rect.inflate(-14, 0)
    label_room = inside.width - (12 if ticket["private"] else 0)
    size = max(9.5, 13 * min(1, label_room / (canvas.width(ticket["label"], 13, True) + 6)))
    canvas.text(ticket["label"], inside.left, rect.top + 13, size, INK, bold=True, within=label_room)
    if ticket["private"]:
        canvas.sprite(drawings["sign/phone"], rect.right - 7, rect.top + 7, 27)

    side = 56 if rect.width >= 110 else 0
    if side:
        _picture(canvas, ticket["dish"], inside.left - 2 + side / 2, rect.top + 21 + side / 2, side, drawings)
    needs, room = ticket["needs"], inside.width - side
    columns = len(needs) if room / len(needs) >= 24 else -(-len(needs) // 2)
    step = min(42 if columns == len(needs) else 25, room / columns)
    for index, need in enumerate(needs):
        row, column = divmod(index, columns)
        y = rect.top + (48 if columns == len(needs) else 37 + 23 * row)
        x = inside.left + side + room / 2 + (column - (columns - 1) / 2) * step
        _picture(canvas, need, x, y, step + 2, drawings)

    y = rect.bottom - 15
    canvas.sprite(drawings["sign/coin"], inside.left + 7, y, 16)
    x = canvas.text(str(ticket["pays"]), inside.left + 17, y, 13, INK, bold=True) + 6
    if (left := ticket["left"]) is None:
        if side:
            canvas.text("any time", inside.right, y, 11.5, "#6a5c66", align="right")
        return
    end = inside.right
    if side:
        ink = "#c22f25" if ticket["urgent"] else INK
        canvas.text(f"{ticket['seconds']}s", end, y, 12, ink, bold=ticket["urgent"], align="right")
        end -= 30
    color = "#e8483c" if ticket["urgent"] else "#f0a52e" if left < 0.5 else "#3fb55b"
    canvas.bar(FRect(x, y - 4, max(4, end - x), 8), left, color, "#d5cbbd")
