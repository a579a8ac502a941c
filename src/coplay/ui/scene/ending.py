"""What a person is told after a game: the score against par, and what they can do next."""

from typing import Literal, NamedTuple

Wish = Literal["quit", "choose", "again", "next"]
WISHES: dict[Wish, str] = {"quit": "Quit", "choose": "Kitchens", "again": "Play again", "next": "Next step"}
"""The label of each, in the order of the buttons."""
STAR_SHARES = (50, 80, 100)
"""The percentages of par that earn one, two and three stars."""


class Par(NamedTuple):
    """What a proxy of an ordinary player scores in the people's seats."""

    score: int
    beside: str
    """Whom it played with, such as "the same partner". Empty if it played alone."""


class Award(NamedTuple):
    """The stars of a game, and the lines that go under them."""

    stars: int
    lines: list[str]


class RoundResult(NamedTuple):
    """The card after a game. With a `last_score`, people are asked to compare this game with that one."""

    title: str
    score: int
    offers: tuple[Wish, ...] = ("quit",)
    last_score: int | None = None
    footnote: str = ""


def stars(score: int, par: int) -> int:
    """From 0 to 3. Only a score above zero earns any."""
    return sum(score > 0 and 100 * score >= share * par for share in STAR_SHARES)


def against_par(score: int, par: Par) -> Award:
    """The stars for a score, with what par is and what the next star takes."""
    earned, beside = stars(score, par.score), par.beside and f" beside {par.beside}"
    lines = [f"Par {par.score}: what a simulated, ordinary player scores here{beside}"]
    if earned < len(STAR_SHARES):
        lines.append(f"Next star at {max(1, -(-STAR_SHARES[earned] * par.score // 100))}")
    return Award(earned, lines)
