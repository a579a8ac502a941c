"""The delay lines between a match and one seat."""

from collections import deque
from typing import NamedTuple

from coplay.match.delay import DelayLine
from coplay.match.seat import SeatSetup
from coplay.teamwork.messages import Message, Sent
from coplay.worlds.rng import derive
from coplay.worlds.state import Action, Event, State


class Sight(NamedTuple):
    """The part of a view that the `see` delay holds back."""

    state: State
    events: tuple[Event, ...] = ()
    messages: tuple[Message, ...] = ()
    pool: tuple[Message, ...] = ()


class SeatLink:
    """Delays a seat's views, actions and messages. With no delay set, things pass straight through."""

    def __init__(self, setup: SeatSetup, seat: int, tick_ms: int, seed: int, start: State) -> None:
        self.lags = not (setup.see.none and setup.act.none)
        self.says: DelayLine[Sent] = DelayLine(setup.say, tick_ms, derive(seed, "say", seat), at_least=1)
        self._sights: DelayLine[Sight] = DelayLine(setup.see, tick_ms, derive(seed, "see", seat))
        self._actions: DelayLine[Action] = DelayLine(setup.act, tick_ms, derive(seed, "act", seat))
        self._shown = Sight(start)
        self._unseen: deque[tuple[int, Action]] = deque()

    def show(self, now: int, sight: Sight) -> tuple[Sight, tuple[Action, ...]]:
        """Send the present. Returns the newest sight that has arrived, and the actions that it lacks."""
        self._sights.push(now, sight)
        arrived = self._sights.pop(now)
        self._shown = (arrived[-1] if arrived else self._shown)._replace(
            events=tuple(event for each in arrived for event in each.events),
            messages=tuple(message for each in arrived for message in each.messages),
        )
        while self._unseen and self._unseen[0][0] < self._shown.state.tick:
            self._unseen.popleft()
        return self._shown, tuple(action for _, action in self._unseen)

    def carry(self, now: int, action: Action | None) -> Action | None:
        """Send an action. Returns the newest of those that arrive in this tick."""
        if action is not None:
            due = self._actions.push(now, action)
            if self._unseen and self._unseen[-1][0] == due:
                self._unseen.pop()
            self._unseen.append((due, action))
        arrived = self._actions.pop(now)
        return arrived[-1] if arrived else None

    def discard_actions(self, now: int) -> None:
        """Forget the actions that have not been played yet."""
        self._actions.waiting.clear()
        while self._unseen and self._unseen[-1][0] >= now:
            self._unseen.pop()
