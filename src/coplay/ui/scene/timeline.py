"""A recording as moments that can be visited in any order, in bounded memory."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from coplay.match.recording import Recording
from coplay.ui.scene.minds import Mind, Minds
from coplay.ui.scene.names import seat_names
from coplay.ui.scene.scene import ChatLine, Scene, Scenes, overview, still

_KEPT = 3000
_MOST_MARKS = 400
_MINDED = ("agent", "plugin", "remote", "proxy")


class Moment(NamedTuple):
    """The scene and the mind panel after one tick."""

    scene: Scene
    minds: list[Mind]


def moments(recording: Recording) -> Iterator[Moment]:
    """The start of a recording, and then the moment after each tick, as a watcher sees them.

    Raises:
        BadInput: The recording is damaged.
    """
    header, world = recording.header, recording.world
    scenes, minds = Scenes(world, seat_names(header.seats)), Minds(header.seats, world)
    yield Moment(scenes.see(still(world.start(header.seed))), minds.cards(_MINDED))
    for frame in recording.frames():
        minds.add(frame)
        yield Moment(scenes.see(overview(frame, header.teamwork)), minds.cards(_MINDED))


def talk_of(recording: Recording) -> list[tuple[int, ChatLine]]:
    """All that was said, each line with its tick. A scene holds only the latest lines."""
    scenes, lines = Scenes(recording.world, seat_names(recording.header.seats)), []
    for frame in recording.frames():
        if frame.messages:
            scenes.see(overview(frame, recording.header.teamwork))
            lines += [(frame.state.tick, line) for line in scenes.fresh]
    return lines


class Timeline:
    """A recording's moments by tick. It keeps the latest, and reads the file again to go back further.

    Raises:
        BadInput: The recording is damaged.
    """

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.ticks = 0
        self.marks: list[tuple[int, bool]] = []
        """The ticks in which points were won (True) or lost."""
        for frame in recording.frames():
            self.ticks = frame.state.tick
            if frame.state.score != frame.before.score:
                self.marks.append((self.ticks, frame.state.score > frame.before.score))
        self.marks = self.marks[:: len(self.marks) // _MOST_MARKS + 1]
        self._rewind()

    def at(self, tick: int) -> Moment:
        """The moment after this many ticks. A tick outside the game gives its first or its last moment."""
        tick = max(0, min(tick, self.ticks))
        if tick < self._kept[0].scene["tick"]:
            self._rewind()
        while self._kept[-1].scene["tick"] < tick:
            self._kept.append(next(self._coming))
        return self._kept[tick - self._kept[0].scene["tick"]]

    def _rewind(self) -> None:
        self._coming = moments(self.recording)
        self._kept = deque([next(self._coming)], _KEPT)
