"""One game along time: what each chef did, each seat's thoughts and messages, and the orders."""

import math
from collections import defaultdict
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from coplay.match.recording import open_recording
from coplay.match.view import Frame, Thought
from coplay.measures.details import use_of_time
from coplay.reports.blocks import Block, Chart, Table
from coplay.reports.charts import time_legend
from coplay.reports.style import INK, MUTED, TIME_STYLES, WIDE_ONLY, new_figure, printable
from coplay.teamwork.messages import Sent
from coplay.worlds.numbering import seat_number

_ROW_TICKS = 240
"""With more in a row, the names of tasks would not fit."""
_MOST_ROWS = 3
_MOST_MESSAGES = 12
_FATES = {"applied": "#009e73", "dropped": "#9aa4b1", "failed": "#b3261e", "asked": "#cfd5dd"}
_ORDERS = {"ordered": ("|", MUTED), "served": ("*", "#009e73"), "expired": ("x", "#b3261e")}


def timeline(path: Path) -> list[Block]:
    """The chart of the game's first ticks, and a table of its first messages."""
    recording = open_recording(path)
    seats, tick_s = recording.header.seats, recording.world.tick_ms / 1000
    frames = list(islice(recording.frames(), _ROW_TICKS * max(1, min(_MOST_ROWS, 8 // len(seats)))))
    if not frames:
        return []
    messages = [sent for frame in frames for sent in frame.messages if sent.reached]
    messages = [sent for sent in messages if sent.message.kind != "status"]
    thoughts: dict[int, dict[int, Thought]] = defaultdict(dict)
    for frame in frames:
        for seat, thought in frame.thoughts:
            thoughts[seat][thought.id] = thought

    figure, legend, height = new_figure(1), time_legend(), 0.6
    count = math.ceil(len(frames) / _ROW_TICKS)
    width = math.ceil(len(frames) / count)
    for row in range(count):
        lanes = _Lanes(figure.add_subplot(count, 1, row + 1), tick_s, range(row * width, (row + 1) * width))
        shown = frames[row * width : (row + 1) * width]
        lanes.orders(shown)
        for seat, setup in enumerate(seats):
            lanes.heading(f"Seat {seat_number(seat)}: {setup.name}")
            if setup.cooks and any(frame.intents[seat] for frame in frames):
                lanes.tasks(shown, seat)
            if setup.cooks:
                lanes.work(shown, seat)
            lanes.thoughts(list(thoughts[seat].values()))
            lanes.messages([sent for sent in messages if sent.message.sender == seat])
        height += 0.2 * lanes.finish() + 0.55
        legend |= lanes.legend
    figure.axes[-1].set_xlabel("Game time (s)")
    figure.set_figheight(height)
    figure.legend(list(legend.values()), list(legend), loc="outside lower center", ncols=6, fontsize=8)

    part = f"The first {len(frames)} ticks" if len(frames) < recording.world.ticks else "All"
    caption = f"{part} of {path.name}, so n = 1. A thought runs from its question to its answer."
    blocks: list[Block] = [Chart("timeline", figure, caption)]
    if messages:
        rows = [_message_row(sent, tick_s) for sent in messages[:_MOST_MESSAGES]]
        caption = f"The first {len(rows)} of {len(messages)} messages." if len(rows) < len(messages) else ""
        blocks.append(Table(("Sent", "From", "Kind", "Message"), rows, caption, words=4))
    return blocks


def _message_row(sent: Sent, tick_s: float) -> list[str]:
    message = sent.message
    text = message.text or message.task or ""
    return [f"{message.tick * tick_s:.1f} s", f"seat {seat_number(message.sender)}", message.kind, text]


class _Lanes:
    """Draws lanes from the top down, over some of the game's ticks."""

    def __init__(self, axes: Axes, tick_s: float, ticks: range) -> None:
        self._axes, self._tick_s, self._ticks = axes, tick_s, ticks
        self._labels: dict[float, str] = {}
        self._y = 0.0
        self.legend: dict[str, Any] = {}

    def heading(self, text: str) -> None:
        self._y += 1.3
        self._axes.text(
            self._ticks.start * self._tick_s, self._y + 0.25, printable(text, 90), weight="bold", size=8.5
        )

    def orders(self, frames: list[Frame]) -> None:
        y = self._lane("orders")
        for kind, (marker, colour) in _ORDERS.items():
            times = [
                frame.tick * self._tick_s for frame in frames for event in frame.events if event.kind == kind
            ]
            if times:
                (self.legend[kind],) = self._axes.plot(
                    times, [y] * len(times), marker, color=colour, markersize=9 if marker == "*" else 6
                )

    def tasks(self, frames: list[Frame], seat: int) -> None:
        intents = [frame.intents[seat] for frame in frames]
        spans = [span for span in self._spans([intent and intent.task for intent in intents]) if span[0]]
        y = self._lane("task")
        self._bars(
            [(start, ticks) for _, start, ticks in spans], y, facecolor="#eef1f5", edgecolor="#b9c1cc", lw=0.4
        )
        for task, start, ticks in spans:
            room = ticks / len(self._ticks) * 160
            if text := next(
                (text for text in (task.replace("_", " "), task.split(" ")[0]) if len(text) < room), None
            ):
                middle = (start + ticks / 2) * self._tick_s
                gid = WIDE_ONLY if 2.2 * len(text) > room else None
                self._axes.text(
                    middle, y, printable(text), size=6.5, ha="center", va="center", in_layout=False, gid=gid
                )

    def work(self, frames: list[Frame], chef: int) -> None:
        y, spans = self._lane("work"), self._spans([use_of_time(frame, chef) for frame in frames])
        for use, (colour, hatch) in TIME_STYLES.items():
            own = [(start, ticks) for each, start, ticks in spans if each == use]
            self._bars(own, y, facecolor=colour, hatch=hatch, linewidth=0)

    def thoughts(self, thoughts: list[Thought]) -> None:
        y = self._lane("thoughts") if thoughts else 0
        for fate, colour in _FATES.items():
            spans = [
                (
                    each.asked,
                    max(1, (self._ticks.stop if each.arrived is None else each.arrived) - each.asked),
                )
                for each in thoughts
                if each.status == fate and each.asked < self._ticks.stop
            ]
            if spans:
                hatch = "xxxx" if fate == "failed" else ""
                self._bars(spans, y, facecolor=colour, edgecolor="white", linewidth=0.5, hatch=hatch)
                name = "thought under way" if fate == "asked" else f"thought {fate}"
                self.legend[name] = Patch(facecolor=colour, hatch=hatch, linewidth=0)

    def messages(self, messages: list[Sent]) -> None:
        if messages:
            y = self._lane("messages")
            times = [
                sent.message.tick * self._tick_s for sent in messages if sent.message.tick in self._ticks
            ]
            self._axes.plot(times, [y] * len(times), "v", color=INK, markersize=4.5, clip_on=False)
            self.legend["message"] = Line2D([], [], marker="v", color=INK, linestyle="none", markersize=4.5)

    def finish(self) -> float:
        """Returns the height, in lanes."""
        axes = self._axes
        axes.set_yticks(list(self._labels), list(self._labels.values()))
        axes.set(
            xlim=(self._ticks.start * self._tick_s, self._ticks.stop * self._tick_s),
            ylim=(self._y + 0.7, -0.4),
        )
        axes.tick_params(axis="y", length=0, labelsize=8)
        axes.spines["left"].set_visible(False)
        return self._y

    def _lane(self, label: str) -> float:
        self._y += 1
        self._labels[self._y] = label
        return self._y

    def _bars(self, spans: list[tuple[int, int]], y: float, **style: Any) -> None:
        seconds = [(start * self._tick_s, ticks * self._tick_s) for start, ticks in spans]
        self._axes.broken_barh(seconds, (y - 0.4, 0.8), **style)

    def _spans(self, values: list[Any]) -> list[tuple[Any, int, int]]:
        """Each run of equal values, with its first tick and its length."""
        spans, start = [], self._ticks.start
        for value, run in groupby(values):
            spans.append((value, start, ticks := len(list(run))))
            start += ticks
        return spans
