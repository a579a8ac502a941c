"""The side panel: the minds, the pool of tasks and what has been said."""

from collections.abc import Mapping, Sequence

from pygame import FRect

from coplay.ui.art.atlas import Drawing, hat_colors
from coplay.ui.art.pen import lighter
from coplay.ui.scene.minds import Mind
from coplay.ui.scene.scene import ChatLine, Scene
from coplay.ui.window.canvas import BAD, GOLD, MUTED, PANEL, RAISED, TEXT, Canvas
from coplay.worlds.numbering import seat_number

_PAD, _GAP = 14, 10
_FULL, _BRIEF, _LEAST = 300, 120, 52
"""The heights of a mind's card, from all of it to its task alone."""
_LEAST_TALK = 110


class SidePanel:
    def __init__(self, drawings: Mapping[str, Drawing], names: Sequence[str]) -> None:
        self._drawings, self._names = drawings, names
        self._colors = [lighter(color) for color in hat_colors()]

    def draw(self, canvas: Canvas, area: FRect, scene: Scene, minds: Sequence[Mind]) -> None:
        if lesson := scene["lesson"]:
            canvas.box(card := area.move_to(height=190), GOLD, 14)
            canvas.box(card.inflate(-5, -5), RAISED)
            x, width = card.left + _PAD + 2, card.width - 2 * _PAD - 4
            canvas.text(lesson["title"].upper(), x, card.top + 24, 13, GOLD, bold=True)
            y = canvas.paragraph(lesson["text"], x, card.top + 54, width, 4, 18)
            canvas.caps(lesson["keys"], x, y + 12, 15)
            return
        room = area.height - _LEAST_TALK - 20 * len(scene["pool"][:6])
        heights = _heights(minds, room)
        top = area.top
        for mind, height in zip(minds, heights, strict=False):
            self._mind(canvas, FRect(area.left, top, area.width, height), mind)
            top += height + _GAP
        self._talk(canvas, FRect(area.left, top, area.width, area.bottom - top), scene)

    def _name(self, seat: int) -> str:
        return self._names[seat] if 0 <= seat < len(self._names) else f"Seat {seat_number(seat)}"

    def _mind(self, canvas: Canvas, rect: FRect, mind: Mind) -> None:
        canvas.box(rect, PANEL)
        seat, left, right = mind["seat"], rect.left + _PAD, rect.right - _PAD
        portrait = self._drawings.get(f"chef/{seat}/S/stand")
        if portrait:
            canvas.sprite(portrait, left + 15, rect.top + 27, 44)
        x = left + (42 if portrait else 0)
        canvas.text(
            self._name(seat), x, rect.top + 17, 15, self._color(seat), bold=True, within=right - x - 104
        )
        if mind["thinks"]:
            self._thinking(canvas, right, rect.top + 17, mind)
        if rect.height <= _LEAST:
            canvas.text(mind["doing"] or mind["about"], x, rect.top + 37, 13, within=right - x)
            return
        canvas.text(mind["about"], x, rect.top + 37, 12, MUTED, within=right - x)
        inside = FRect(left, rect.top + 64, right - left, rect.height - 64)
        (self._in_full if rect.height > _BRIEF else self._in_brief)(canvas, inside, mind)

    def _thinking(self, canvas: Canvas, right: float, y: float, mind: Mind) -> None:
        if (seconds := mind["thinking_s"]) is not None:
            canvas.text(f"thinking {seconds:.1f} s", right, y, 12, GOLD, bold=True, align="right")
        elif mind["trouble"]:
            canvas.text("✕ no new plan", right, y, 12, BAD, bold=True, align="right")
        else:
            canvas.text("not thinking", right, y, 12, MUTED, align="right")

    def _in_full(self, canvas: Canvas, rect: FRect, mind: Mind) -> None:
        x, y, width = rect.left, rect.top + 2, rect.width
        if mind["doing"]:
            canvas.text("IS DOING", x, y, 10.5, MUTED, bold=True)
            canvas.text(mind["doing"], x, y + 18, 16, bold=True, within=width)
            y = canvas.paragraph(mind["because"], x, y + 38, width, 2, 13) + 7
        if mind["expects"]:
            canvas.text("BELIEVES THESE ARE ORDERED", x, y, 10.5, MUTED, bold=True)
            canvas.text(mind["expects"], x, y + 18, 14, within=width)
            y += 43
        if believes := mind["believes"][:3]:
            who = self._name(believes[0][0]).upper() if len(believes) == 1 else "THE OTHERS"
            canvas.text(
                f"THINKS {who} {'ARE' if who in ('YOU', 'THE OTHERS') else 'IS'} DOING",
                x,
                y,
                10.5,
                MUTED,
                bold=True,
                within=width,
            )
            for chef, task in believes:
                y += 18
                canvas.text(
                    task if len(believes) == 1 else f"{self._name(chef)}: {task}", x, y, 14, within=width
                )
            y += 25
        if mind["thinks"]:
            canvas.text(_plan_age(mind).upper(), x, y, 10.5, MUTED, bold=True)
            if mind["latency"]:
                canvas.text(
                    f"thinks in {mind['latency']}", rect.right, y, 12, GOLD, align="right", within=130
                )
            y += 19
            if mind["trouble"]:
                y = canvas.paragraph(mind["trouble"], x, y, width, 3, 13, BAD)
            canvas.paragraph(mind["plan"], x, y, width, int((rect.bottom - y) // 17), 13)

    def _in_brief(self, canvas: Canvas, rect: FRect, mind: Mind) -> None:
        believed = "; ".join(f"{self._name(chef)}: {task}" for chef, task in mind["believes"])
        plan = f"{_plan_age(mind)}. {mind['plan']}" if mind["thinks"] else ""
        color = BAD if mind["trouble"] else MUTED
        if not (mind["doing"] or believed):
            canvas.paragraph(mind["trouble"] or plan, rect.left, rect.top, rect.width, 3, 12.5, color)
            return
        canvas.text(
            f"{mind['doing']} {mind['because']}", rect.left, rect.top - 1, 13, bold=True, within=rect.width
        )
        canvas.text(believed and f"Guess · {believed}", rect.left, rect.top + 18, 12.5, within=rect.width)
        canvas.text(mind["trouble"] or plan, rect.left, rect.top + 37, 12.5, color, within=rect.width)

    def _talk(self, canvas: Canvas, rect: FRect, scene: Scene) -> None:
        canvas.box(rect, PANEL)
        x, y, width = rect.left + _PAD, rect.top + 18, rect.width - 2 * _PAD
        if scene["pool"]:
            canvas.text("POOL OF TASKS", x, y, 10.5, MUTED, bold=True)
            for line in scene["pool"][-min(6, max(1, int(rect.height - 90) // 19)) :]:
                y += 19
                self._said(canvas, line, x, y, width, 1)
            canvas.box(FRect(x, y + 14, width, 1.5), RAISED, 0)
            y += 30
        canvas.text("TALK", x, y, 10.5, MUTED, bold=True)
        if scene["unread"]:
            canvas.text(f"✉ {scene['unread']} unread", x + width, y, 12, GOLD, bold=True, align="right")
        if not scene["chat"]:
            canvas.text("Nothing has been said yet.", x, y + 22, 13, MUTED)
        bottom = rect.bottom - 4
        for line in reversed(scene["chat"]):
            most = min(10, int(bottom - y - 14) // 17)
            rows = len(canvas.lines(f"{line.who}: {line.text}", 13, width, 10))
            if most < (1 if line is scene["chat"][-1] else rows):
                break
            bottom -= 17 * min(rows, most) + 5
            self._said(canvas, line, x, bottom + 7, width, most)

    def _said(self, canvas: Canvas, line: ChatLine, x: float, y: float, width: float, most: int) -> None:
        who = f"{line.who}:"
        for row, text in enumerate(canvas.lines(f"{who} {line.text}", 13, width, most)):
            start = x
            if row == 0 and text.startswith(who):
                start, text = canvas.text(who, x, y, 13, self._color(line.seat)), text[len(who) :]
            canvas.text(text, start, y + 17 * row, 13, TEXT)

    def _color(self, seat: int) -> str:
        return self._colors[seat] if f"chef/{seat}/S/stand" in self._drawings else GOLD


def _plan_age(mind: Mind) -> str:
    return "No plan yet" if mind["plan_age_s"] is None else f"Plan, {mind['plan_age_s']:.1f} s old"


def _wanted(mind: Mind) -> float:
    if mind["thinks"]:
        return _FULL
    return 150 + 18 * len(mind["believes"][:3]) if mind["believes"] else _LEAST


def _heights(minds: Sequence[Mind], room: float) -> list[float]:
    """The most detail that fits. Cards that do not fit at all are left out."""
    for most in (_FULL, _BRIEF):
        heights = [min(most, _wanted(mind)) for mind in minds]
        if sum(heights) + _GAP * len(minds) <= room:
            return heights
    return [_LEAST] * min(len(minds), int(room // (_LEAST + _GAP)))
