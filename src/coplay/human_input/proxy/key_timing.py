"""From the key that a proxy means to the keys that a person presses: later, and not always the right one."""

from collections.abc import Callable
from random import Random

from coplay.human_input.proxy.limits import Limits
from coplay.human_input.proxy.rhythm import Rhythm
from coplay.worlds.state import STEPS, Action, State
from coplay.worlds.world import World

_STAY = Action.STAY


class KeyTiming:
    """Each key comes a drawn gap after the last. What is meant is decided again when that gap is over."""

    def __init__(self, limits: Limits, world: World, rng: Random) -> None:
        self._limits, self._rng = limits, rng
        self._ticks_a_second = 1000 * limits.slowness / world.tick_ms
        self._rhythm = Rhythm(world)
        self._due: int | None = None
        """The tick of the next key, once its gap is drawn."""
        self._stray: Action | None = None
        """The next key, if it comes from a habit or a slip."""

    def resting(self, now: int) -> bool:
        """Whether no key can come in this tick, so that there is no need to think."""
        return self._due is not None and now < self._due

    def rest(self, until: int) -> None:
        """Take the hands off the keys, as for typing."""
        self._due, self._stray = until, None
        self._rhythm.forget()

    def press(self, now: int, state: State, chef: int, meant: Callable[[], Action]) -> Action:
        """The action for a tick in which the fingers are not resting."""
        if self._due is not None:
            key, self._due = self._stray or meant(), None
        else:
            self._stray = self._habit(state, chef)
            key = self._stray or meant()
            if key != _STAY:
                if not self._stray and self._rng.random() < self._limits.slips:
                    key = self._stray = self._rng.choice([way for way in STEPS if way != key])
                if (ticks := self._gap(key, state, chef)) > 1:
                    self._due = now + ticks - 1
                    return _STAY
        self._rhythm.pressed(key, state, chef)
        return key

    def _habit(self, state: State, chef: int) -> Action | None:
        for habit, key in self._rhythm.temptations(state, chef):
            if self._rng.random() < getattr(self._limits, habit):
                return key
        return None

    def _gap(self, key: Action, state: State, chef: int) -> int:
        """The ticks from the last key to this one. Rounding by chance keeps the mean at any tick rate."""
        limits, rng = self._limits, self._rng
        seconds = rng.lognormvariate(0, limits.jitter)
        if self._rhythm.last == _STAY:
            seconds *= limits.reaction
        else:
            gap = self._rhythm.gap_before(key, state, chef)
            seconds *= getattr(limits, gap) * (limits.caution if self._rhythm.crowded(state, chef) else 1)
            if gap != "gap_repeat" and rng.random() < limits.lapses:
                seconds += limits.lapse * rng.expovariate(1)
        return int(seconds * self._ticks_a_second + rng.random())
