"""A limit on a rate."""

import time


class RateLimit:
    """A token bucket: it fills at `rate` a second, up to `burst`."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate = rate
        self._burst = self._left = burst
        self._time = time.monotonic()

    def add(self, amount: float) -> None:
        self._left = min(self._burst, self._left + amount)

    def spend(self, cost: float) -> bool:
        """Take `cost` if there is that much."""
        now = time.monotonic()
        self.add((now - self._time) * self._rate)
        self._time = now
        if cost > self._left:
            return False
        self._left -= cost
        return True
