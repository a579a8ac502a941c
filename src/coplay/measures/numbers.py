"""The arithmetic that measures share. Each gives None where there is nothing to measure."""

from collections.abc import Mapping
from typing import Any, TypeVar

Measures = dict[str, Any]
Number = TypeVar("Number", int, float)


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def quantile(counts: Mapping[Number, int], share: float) -> Number | None:
    """Find a quantile of counted values.

    Args:
        counts: How often each value occurred.
        share: From 0 to 1.

    Returns:
        The least value that at least this share does not exceed, or None if nothing was counted.
    """
    total, reached = sum(counts.values()), 0
    for value in sorted(counts):
        reached += counts[value]
        if reached / total >= share:
            return value
    return None


def seconds(ticks: float | None, tick_ms: int) -> float | None:
    return None if ticks is None else ticks * tick_ms / 1000
