"""The delay lines between a match and one seat."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from coplay.match.delay import DelayLine
from coplay.match.seat import SeatSetup
from coplay.teamwork.messages import Message, Sent
from coplay.worlds.rng import derive
from coplay.worlds.state import Action, Event, State


def next_to_play(arrived: Sequence[Action]) -> int:
    """Choose which of a seat's waiting actions is played in this tick. Stays are dropped, to catch up.

    Args:
        arrived: At least one action, oldest first.

    Returns:
        Its index. Those before it are dropped, and those after it wait.
    """
    return next((index for index, action in enumerate(arrived) if action != Action.STAY), len(arrived) - 1)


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
        self._arrived: list[Action] = []
        self._unseen: deque[tuple[int, Action]] = deque()
        """The actions that were played, with their ticks, and that no sight has shown yet."""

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
        played, coming = (
            (action for _, action in self._unseen),
            (action for _, action in self._actions.waiting),
        )
        return self._shown, (*played, *self._arrived, *coming)

    def carry(self, now: int, action: Action | None) -> Action | None:
        """Send an action. Returns the one that is played in this tick, if any has arrived."""
        if action is not None:
            self._actions.push(now, action)
        arrived = self._arrived + self._actions.pop(now)
        if not arrived:
            return None
        index = next_to_play(arrived)
        self._arrived = arrived[index + 1 :]
        self._unseen.append((now, arrived[index]))
        return arrived[index]

    def discard_actions(self) -> None:
        """Forget the actions that have not been played yet."""
        self._actions.waiting.clear()
        self._arrived = []
