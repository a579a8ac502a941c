"""Stalls of the whole kitchen, and subtasks that a seat drops unfinished."""

from collections import deque

from coplay.match.delay import in_ticks
from coplay.match.view import Frame
from coplay.measures.game_info import GameInfo
from coplay.measures.numbers import Measures
from coplay.worlds.state import Event, State

_NEW_STAGES = frozenset({"fetched", "worked", "made", "started", "plated", "served"})
_FINISHING = frozenset({"put", "loaded", "made", "started", "plated", "served", "wrong", "binned", "doused"})


class Stalls:
    """Watches the frames that have events, since no other can begin or end a stall."""

    def __init__(self, start: State) -> None:
        self._longest = 0
        self._from = max([0, *(item.due or 0 for item in start.items.values())])
        """The first tick of the present stall. It lies ahead while something cooks."""
        self._boarded: set[int] = set()

    def watch(self, frame: Frame) -> None:
        tick = frame.before.tick
        if not frame.before.orders:
            self._from = max(self._from, tick + 1)
        for event in frame.events:
            if event.kind in _NEW_STAGES or (event.kind == "loaded" and self._is_new_load(event)):
                self._longest = max(self._longest, tick - self._from)
                self._from = max(self._from, tick + 1, event.item.due or 0 if event.item else 0)
            if event.kind in ("made", "binned") and event.item:
                self._boarded.discard(event.item.id)
        if not frame.state.orders:
            self._longest = max(self._longest, tick + 1 - self._from)

    def team(self, last: State) -> Measures:
        return {"longest_stall_ticks": max(self._longest, last.tick - self._from if last.orders else 0)}

    def _is_new_load(self, event: Event) -> bool:
        if event.into is not None or event.item is None:
            return True
        new = event.item.id not in self._boarded
        self._boarded.add(event.item.id)
        return new


class Reversals:
    """A subtask is finished if the last thing that the chef did for it left a result somewhere."""

    def __init__(self, game: GameInfo) -> None:
        seats, world = game.seats, game.world
        self._applies = [seat.cooks and seat.kind != "person" for seat in seats]
        self._lag = [in_ticks(round(seat.act.mean_ms or 0), world.tick_ms) for seat in seats]
        self._task: list[str | None] = [None] * len(seats)
        self._finished = [False] * len(seats)
        self._dropped = [0] * len(seats)
        self._recent = [deque[int](maxlen=1) for _ in seats]

    def intend(self, frame: Frame) -> None:
        """For a frame in which an intent changes, before its events."""
        for seat, intent in enumerate(frame.intents):
            if intent and intent.task and intent.task != self._task[seat]:
                if self._task[seat] and not self._finished[seat]:
                    self._dropped[seat] += 1
                    self._recent[seat].append(frame.before.tick)
                self._task[seat], self._finished[seat] = intent.task, False

    def watch(self, frame: Frame) -> None:
        for event in frame.events:
            if (chef := event.chef) is None or event.kind == "blocked":
                continue
            finishing, recent = event.kind in _FINISHING, self._recent[chef]
            if finishing and recent and frame.before.tick < recent.pop() + self._lag[chef]:
                # The seat had moved on while the action that finished its last subtask was on its way.
                self._dropped[chef] -= 1
            else:
                self._finished[chef] = finishing

    def seat(self, seat: int) -> Measures:
        return {"reversals": self._dropped[seat] if self._applies[seat] and self._task[seat] else None}
