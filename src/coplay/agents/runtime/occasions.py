"""When there is cause for a thought: a period, a message, a surprise, a failure or an idle chef."""

from collections import deque
from typing import Literal

from coplay.agents.planning.question import Trigger
from coplay.agents.profile import Profile
from coplay.agents.runtime.calls import Past
from coplay.agents.runtime.coroutines import Wait
from coplay.files.settings import milliseconds
from coplay.match.delay import in_ticks
from coplay.match.view import WARM_START

PERIOD = "4s"
QUIET_PERIODS = 4
"""With no `period` set, so many may pass without a thought while nothing new happens."""


class Occasions:
    """Keeps each cause for thought until a coroutine that waits for one is woken by it."""

    def __init__(self, profile: Profile, tick_ms: int, past: Past) -> None:
        self._think_on = profile.think_on
        self._period = in_ticks(milliseconds(profile.period or PERIOD), tick_ms, at_least=1)
        self._longest = self._period * (1 if profile.period else QUIET_PERIODS)
        self._waiting: deque[Wait[None]] = deque()
        self.pending: list[Trigger] = ["start"] if "period" in profile.think_on else []
        self._woke_for: list[Trigger] = []
        self._news = False
        """Whether anything has happened since the last thought that could change its plan."""
        self._last = 0
        self._rehearsal_ends = past.until
        self._rehearsed = {each.asked for each in past.thoughts.values() if each.why != WARM_START}
        """Until a fork's tick, it wakes in exactly these."""

    @property
    def why(self) -> tuple[Trigger, ...]:
        return tuple(dict.fromkeys((*self._woke_for, *self.pending)))

    async def wait(self) -> None:
        self._waiting.append(wait := Wait[None]())
        try:
            await wait
        finally:
            if not wait.over:
                self._waiting.remove(wait)

    def note(self, occasion: Trigger | Literal["news"]) -> None:
        if occasion == "news":
            self._news = True
        elif occasion in self._think_on and occasion not in self.pending:
            self.pending.append(occasion)

    def wake(self, now: int, has_room: bool) -> None:
        """Wake the coroutine that has waited longest, if there is cause and room for a thought."""
        if now - self._last >= (self._period if self._news else self._longest):
            self.note("period")
        rehearsing = now < self._rehearsal_ends and self.pending[:1] != ["start"]
        if self._waiting and (now in self._rehearsed if rehearsing else self.pending and has_room):
            why = self.pending
            self.clear(now)
            self._woke_for = why
            self._waiting.popleft().finish()

    def clear(self, now: int) -> None:
        """A thought has been asked about all that has happened."""
        self.pending, self._woke_for, self._last, self._news = [], [], now, False
