"""The replay viewer: pause, step, seek and speed, with the minds of each moment."""

import asyncio
import math
import time

from pygame import FRect

from coplay.match.recording import Recording
from coplay.ui.scene.names import robots_of, seat_names
from coplay.ui.scene.thoughts import ThoughtCards
from coplay.ui.scene.timeline import Timeline
from coplay.ui.window.board import Board
from coplay.ui.window.canvas import BAD, GOLD, GOOD, PAPER, RAISED, Canvas
from coplay.ui.window.display import Screen, Window, require_display
from coplay.ui.window.thought import draw_thought

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)
_JUMP_SECONDS = 5
_SEEK_PLACES = 200
_SCROLLS = {"up": -3, "down": 3, "page up": -25, "page down": 25}
_HINTS = (
    (["Space"], "Pause"),
    (["←", "→"], "Step"),
    (["PgUp", "PgDn"], "5 s"),
    (["0–9"], "Seek"),
    (["↑", "↓"], "Speed"),
    (["T"], "Thought"),
    (["Tab"], "Minds"),
    (["M"], "Panel"),
)


def board_of(recording: Recording) -> Board:
    seats = recording.header.seats
    return Board(recording.world, seat_names(seats), robots_of(seats))


def watch(recording: Recording, first: int = 0) -> None:
    """Show a recording in the window until it is closed."""
    require_display("Use --verify or --gif, which need none.")
    viewer = Viewer(recording)
    viewer.seek(first)
    with Window() as window:
        asyncio.run(window.show(viewer))


class Viewer(Screen):
    def __init__(self, recording: Recording) -> None:
        self.timeline = Timeline(recording)
        self.position = 0.0
        """In ticks. Between two, the chefs glide to the later."""
        self.playing, self.speed = True, 1.0
        self._board = board_of(recording)
        self._tick_ms = recording.world.tick_ms
        self._updated: float | None = None
        self._only = 0
        self._thoughts = ThoughtCards(recording)
        self.thought: int | None = None
        """The number of the one that is open."""
        self._scrolled = 0

    @property
    def tick(self) -> int:
        return math.ceil(self.position)

    @property
    def moving(self) -> bool:
        return self.playing

    def update(self) -> None:
        now = time.perf_counter()
        if self.playing and self._updated is not None:
            self.seek(self.position + min(now - self._updated, 0.25) * 1000 * self.speed / self._tick_ms)
            self.playing = self.position < self.timeline.ticks
        self._updated = now

    def press(self, key: str) -> None:
        ticks, jump = self.timeline.ticks, _JUMP_SECONDS * 1000 // self._tick_ms or 1
        places = {"page up": self.tick - jump, "page down": self.tick + jump, "home": 0, "end": ticks}
        places |= {str(tenth): ticks * tenth // 10 for tenth in range(10)}
        if self.thought is not None:
            self._press_on_thought(key, self.thought)
        elif key == "t" and self._thoughts.ticks:
            self._open(self._thoughts.latest(self.tick))
        elif key == "space":
            self.playing = not self.playing
            self.seek(0 if self.playing and self.tick == ticks else self.tick)
        elif key in ("left", "right"):
            self.playing = False
            self.seek(self.tick + (1 if key == "right" else -1))
        elif key in places:
            self.seek(places[key])
        elif key.startswith("seek:"):
            self.seek(int(key.removeprefix("seek:")))
        elif key in ("up", "down"):
            place = SPEEDS.index(self.speed) + (1 if key == "up" else -1)
            self.speed = SPEEDS[max(0, min(place, len(SPEEDS) - 1))]
        elif key == "tab":
            self._only = (self._only + 1) % (len(self.timeline.at(self.tick).minds) + 1)
        elif key == "m":
            self._board.shows_panel = not self._board.shows_panel
        elif key in ("escape", "q"):
            self.done = True

    def repeat(self, key: str) -> None:
        if key in ("left", "right", "page up", "page down") or (self.thought is not None and key in _SCROLLS):
            self.press(key)

    def scroll(self, down: int) -> None:
        self._scrolled += 3 * down

    def _press_on_thought(self, key: str, number: int) -> None:
        self._scrolled += _SCROLLS.get(key, 0)
        if key in ("left", "right"):
            self._open(max(0, min(number + (1 if key == "right" else -1), len(self._thoughts.ticks) - 1)))
        elif key in ("t", "escape"):
            self.thought = None

    def _open(self, number: int) -> None:
        self.thought, self.playing, self._scrolled = number, False, 0
        self.seek(self._thoughts.ticks[number])

    def draw(self, canvas: Canvas) -> None:
        scene, minds = self.timeline.at(self.tick)
        minds = minds[self._only - 1 : self._only] if self._only else minds
        foot = self._board.draw(
            canvas, scene, minds, (1 - self.tick + self.position) * self._tick_ms, foot=62
        )
        self._draw_track(canvas, FRect(foot.left, foot.top + 9, foot.width, 8))
        row = FRect(foot.left, foot.top + 28, foot.width - 220, 34)
        canvas.hints(_HINTS, row)
        status = self.timeline.recording.ending.status
        state = f"{self.speed:g}×" if self.playing else "paused"
        if self.tick == self.timeline.ticks and status != "finished":
            state = status
        line = f"tick {self.tick} of {self.timeline.ticks}  ·  {state}"
        canvas.text(line, foot.right, row.centery, 14, GOLD, bold=True, align="right")
        if self.thought is not None:
            self._scrolled = draw_thought(canvas, self._thoughts.card(self.thought), self._scrolled)

    def seek(self, position: float) -> None:
        self.position = max(0, min(position, self.timeline.ticks))

    def _draw_track(self, canvas: Canvas, track: FRect) -> None:
        ticks = max(1, self.timeline.ticks)
        canvas.bar(track, self.position / ticks, GOLD, RAISED)
        for tick, won in self.timeline.marks:
            x = track.left + track.width * tick / ticks
            canvas.text(
                "▲" if won else "▼",
                x,
                track.centery + (-10 if won else 9),
                10,
                GOOD if won else BAD,
                align="center",
            )
        knob = FRect(0, 0, 16, 16).move_to(
            center=(track.left + track.width * self.position / ticks, track.centery)
        )
        canvas.box(knob, PAPER, 8)
        width = track.width / _SEEK_PLACES
        for place in range(_SEEK_PLACES):
            tick = round(self.timeline.ticks * place / (_SEEK_PLACES - 1))
            canvas.hot(FRect(track.left + place * width, track.top - 10, width, 28), f"seek:{tick}")
