"""How the seats appear on screen."""

from collections.abc import Collection, Sequence

from coplay.match.seat import SeatSetup
from coplay.worlds.numbering import seat_number

PLAYERS_WORDS = {"dual": "Robot", "fast": "Simple robot", "typical": "Steady cook", "novice": "Beginner"}
"""What somebody who plays calls these partners."""


def seat_names(setups: Sequence[SeatSetup], yours: Collection[int] = ()) -> list[str]:
    """What each seat is called on screen. Seats that would share a name get their numbers.

    Args:
        setups: The game's seats.
        yours: The seats of the people at this screen. If there is only one, it is called "You".
    """
    names = []
    for seat, setup in enumerate(setups):
        name = setup.name.split(",")[0].replace("\\", "/").rsplit("/")[-1].removesuffix(".toml")
        name = PLAYERS_WORDS.get(name, name) if yours else name
        player = f"Player {seat_number(seat)}" if yours else "Player"
        names.append(player if setup.kind == "person" else name[:20])
        if list(yours) == [seat]:
            names[-1] = "You"
    return [
        f"{name} {seat_number(seat)}" if names.count(name) > 1 else name for seat, name in enumerate(names)
    ]


def robots_of(setups: Sequence[SeatSetup]) -> list[int]:
    """The seats whose chefs are drawn as robots: agents and plug-ins."""
    return [seat for seat, setup in enumerate(setups) if setup.kind in ("agent", "plugin")]
