"""How many of a run's games it played, and how many it took as they were."""

from typing import NamedTuple


class Tally(NamedTuple):
    played: int
    reused: int
    """Those that the folder already had."""
    referred: int = 0
    """Floors and ceilings whose scores ship with coplay, or were kept from an earlier bench."""

    def __str__(self) -> str:
        referred = f" The scores of {self.referred:,} games of floors and ceilings were already known."
        return f"Played {self.played:,} games and reused {self.reused:,}.{referred if self.referred else ''}"
