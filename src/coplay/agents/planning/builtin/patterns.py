"""Foresees the next of a sequence of dishes from those before it."""

from collections.abc import Sequence

LONGEST = 6
"""How far back two places in the sequence are compared."""
ALIKE = 4.0
"""How many times more an earlier place counts for each step back that it agrees with the present."""
UNFORESEEN = 4.0


def next_after(past: Sequence[str], dishes: Sequence[str]) -> dict[str, float]:
    """The chance of each dish: what followed those earlier places that are most like the present."""
    votes = dict.fromkeys(dishes, UNFORESEEN / len(dishes))
    for place, dish in enumerate(past):
        steps = range(1, min(place, LONGEST) + 1)
        alike = next((back - 1 for back in steps if past[place - back] != past[-back]), len(steps))
        votes[dish] += ALIKE**alike if alike else 0.5
    return {dish: vote / sum(votes.values()) for dish, vote in votes.items()}
