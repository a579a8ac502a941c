"""One game as the people at this window have seen it so far."""

import time
from collections import deque
from collections.abc import Mapping, Sequence

from pygame import FRect

from coplay.human_input.keyboard.seat import Keyboard
from coplay.match.view import Frame, View
from coplay.teamwork.settings import Teamwork
from coplay.ui.scene.minds import Mind, Minds
from coplay.ui.scene.scene import Scene, Scenes, overview
from coplay.ui.scene.sounds import Sound
from coplay.ui.scene.tutorial import Tutorial
from coplay.ui.window.board import Board
from coplay.ui.window.canvas import Canvas
from coplay.ui.window.speaker import Loudspeaker

_MOST_MOMENTS = 600
_RATE_TICKS = 20


class LocalGame:
    """`keyboards` are by seat, and none for somebody who looks on. `first` is shown until a view comes."""

    def __init__(
        self,
        board: Board,
        keyboards: Mapping[int, Keyboard],
        first: View,
        minds: Minds | None = None,
        tutorial: Tutorial | None = None,
    ) -> None:
        self.board, self.keyboards, self.minds = board, keyboards, minds
        self.view = first
        self.scene = Scenes(board.world, board.names).see(first)
        self.sounds: list[Sound] = []
        """Those that have yet to be played."""
        self.moments: list[Scene] = []
        """A scene for about each second, to comment on afterwards."""
        self._scenes = Scenes(board.world, board.names, tutorial)
        self.points = self._scenes.points
        self._shown_at = 0.0
        self._stride = max(1, 1000 // board.world.tick_ms, board.world.ticks // _MOST_MOMENTS)
        self._ticks_seen: deque[tuple[float, int]] = deque(maxlen=_RATE_TICKS)
        self._gathered: list[View] = []
        for keyboard in keyboards.values():
            keyboard.watchers.append(self._gather)

    def see(self, view: View) -> None:
        chefs = [keyboard.view.chef for keyboard in self.keyboards.values() if keyboard.view]
        tried = {chef: state for each in self.keyboards.values() for chef, state in each.tried().items()}
        self.view, self.scene, self._shown_at = (
            view,
            self._scenes.see(view, chefs, tried),
            time.perf_counter(),
        )
        self._ticks_seen.append((self._shown_at, view.now))
        self.sounds += self.scene["sounds"]
        if not self.moments or view.tick >= self.moments[-1]["tick"] + self._stride:
            self.moments.append(self.scene)

    def watch(self, frame: Frame, teamwork: Teamwork) -> None:
        """Follow the minds. With nobody at the keys, follow the whole game."""
        if self.minds:
            self.minds.add(frame)
        if not self.keyboards:
            self.see(overview(frame, teamwork))

    def play_sounds(self, speaker: Loudspeaker | None) -> None:
        sounds, self.sounds = self.sounds, []
        if speaker:
            speaker.play(dict.fromkeys(sounds))

    def tick_rate(self) -> float | None:
        """The ticks a second that have really been played of late. None until there have been two."""
        if not self._ticks_seen:
            return None
        (began, first), (ended, last) = self._ticks_seen[0], self._ticks_seen[-1]
        return (last - first) / (ended - began) if ended > began and last > first else None

    def forget_tick_rate(self) -> None:
        """A pause is no slowness."""
        self._ticks_seen.clear()

    def draw(self, canvas: Canvas) -> FRect:
        """Returns the strip at the foot, which is left free."""
        minds: Sequence[Mind] = self.minds.cards() if self.minds else ()
        addressed = [keyboard.hotkeys.to for keyboard in self.keyboards.values()]
        minds = [mind for mind in minds if mind["seat"] in addressed] or minds
        lift = [
            cap for each in self.keyboards.values() if each.offers("lift") for cap in each.keymap.caps("lift")
        ]
        age_ms = 1000 * (time.perf_counter() - self._shown_at)
        return self.board.draw(canvas, self.scene, minds, age_ms, lift=lift[:1])

    def _gather(self, view: View) -> None:
        self._gathered.append(view)
        if len(self._gathered) == len(self.keyboards):
            views, self._gathered = self._gathered, []
            self.see(views[0] if len(views) == 1 else _shared(views))


def _shared(views: Sequence[View]) -> View:
    """People at one screen see what any of them may see."""
    seats = {view.seat for view in views}
    orders = {order.id: order for view in views for order in view.state.orders}
    heard = {m.id: m for view in views for m in view.messages if m.sender not in seats or m.kind == "brief"}
    return views[0]._replace(
        state=views[0].state._replace(orders=tuple(sorted(orders.values(), key=lambda order: order.opened))),
        messages=tuple(heard.values()),
        sent=tuple(message for view in views for message in view.sent),
        unread=sum(view.unread for view in views),
    )
