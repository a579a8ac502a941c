"""Who was active in each tick, and what the team got done."""

from collections import Counter

from coplay.match.view import Frame
from coplay.measures.game_info import GameInfo
from coplay.measures.numbers import Measures, ratio
from coplay.worlds.state import Action

_STAY = Action.STAY


def was_active(frame: Frame, chef: int) -> bool:
    """Whether the chef moved, turned or interacted with effect."""
    if frame.state.chefs[chef] != frame.before.chefs[chef]:
        return True
    return any(event.chef == chef and event.kind != "blocked" for event in frame.events)


class Activity:
    """The only part of measuring that has work to do in every tick."""

    def __init__(self, game: GameInfo) -> None:
        self._world = game.world
        self._chefs = range(game.world.chefs)
        self._ticks = self._together = 0
        self._stays = [0] * len(self._chefs)
        self._active = [0] * len(self._chefs)
        self._waiting = [0] * len(self._chefs)
        self._events: Counter[str] = Counter()

    def watch(self, frame: Frame) -> None:
        before, after, actions = frame.before.chefs, frame.state.chefs, frame.actions
        self._ticks += 1
        active = 0
        for chef in self._chefs:
            if actions[chef] is _STAY:
                self._stays[chef] += 1
            elif before[chef] != after[chef] or (frame.events and was_active(frame, chef)):
                self._active[chef] += 1
                active += 1
                continue
            if (intent := frame.intents[chef]) and intent.waiting:
                self._waiting[chef] += 1
        if active > 1:
            self._together += 1
        for event in frame.events:
            self._events[event.kind] += 1

    def team(self) -> Measures:
        count, paired = self._events, len(self._chefs) > 1
        closed = count["served"] + count["expired"] if self._world.book.sources else 0
        return {
            "deliveries": count["served"],
            "expired": count["expired"],
            "wrong_dishes": count["wrong"],
            "fires": count["fire"],
            "completion_rate": ratio(count["served"], closed),
            "concurrent_activity": ratio(self._together, self._ticks) if paired else None,
            "blocked_moves": count["blocked"] if paired else None,
        }

    def seat(self, seat: int, thinks: bool) -> Measures:
        if seat not in self._chefs:
            return {}
        waiting = self._waiting[seat]
        return {
            "noop_share": ratio(self._stays[seat], self._ticks),
            "idle_share": ratio(self._ticks - self._active[seat], self._ticks),
            "thinking_idle_share": ratio(waiting, self._ticks) if thinks or waiting else None,
        }
