"""What a person is told after a game: what became of the orders, and the score against par."""

from collections.abc import Mapping
from typing import NamedTuple

STAR_SHARES = (50, 80, 100)
"""The percentages of par that earn one, two and three stars."""
_TALLY = (("served", "served"), ("expired", "ran out"), ("wrong", "not ordered"), ("fire", "caught fire"))


class Par(NamedTuple):
    """What the `typical` proxy scores in the people's seats."""

    score: int
    beside: str
    """Whom it played with, such as "the same partner". Empty if it played alone."""


def stars(score: int, par: int) -> int:
    """From 0 to 3. Only a score above zero earns any."""
    return sum(score > 0 and 100 * score >= share * par for share in STAR_SHARES)


def par_words(score: int, par: Par) -> str:
    """A line to go under the stars: what par is, and what the next star takes."""
    line = f"Par {par.score}: what the typical proxy scores here" + (par.beside and f" beside {par.beside}")
    earned = stars(score, par.score)
    if earned == len(STAR_SHARES):
        return line
    return f"{line}  ·  next star at {max(1, -(-STAR_SHARES[earned] * par.score // 100))}"


def tally(counts: Mapping[str, int]) -> list[str]:
    """Facts such as "3 served", from the numbers of a game's events by kind."""
    return [
        f"{counts.get(kind, 0)} {label}" for kind, label in _TALLY if counts.get(kind) or kind == "served"
    ]
