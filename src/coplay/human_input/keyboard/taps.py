"""From keys that go down and up at any moment to one action a tick."""

from collections import deque

from coplay.worlds.state import Action

REPEAT_AFTER = 0.2
_MOST_QUEUED = 2


class Taps:
    """A press is queued, so one shorter than a tick is never lost. A key that stays down then repeats."""

    def __init__(self) -> None:
        self.queue: deque[Action] = deque()
        self._most = _MOST_QUEUED
        self._held: dict[str, tuple[Action, float]] = {}

    def press(self, key: str, action: Action, now: float) -> None:
        if key not in self._held:
            self._held[key] = action, now
            if len(self.queue) < self._most:
                self.queue.append(action)

    def step(self, action: Action) -> None:
        """A step from a page that repeats held keys itself. The network may bring two together."""
        self._most = _MOST_QUEUED + 2  # A press that follows the steps must still find room.
        if len(self.queue) <= _MOST_QUEUED:
            self.queue.append(action)

    def release(self, key: str) -> None:
        self._held.pop(key, None)

    def clear(self) -> None:
        self.queue.clear()
        self._held.clear()

    def take(self, now: float, working: bool) -> Action:
        """The action for this tick. Held interact repeats only while the chef is `working`."""
        if self.queue:
            return self.queue.popleft()
        for action, since in reversed(self._held.values()):
            if action != Action.INTERACT:
                return action if now - since >= REPEAT_AFTER else Action.STAY
            if working:
                return action
        return Action.STAY
