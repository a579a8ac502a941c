"""The reference players by name, each with its settings."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from coplay.files.settings import Settings
from coplay.match.seat import Seat
from coplay.reference_players.hedges import CookingHedgeSeat, StockingHedgeSeat, TellingHedgeSeat
from coplay.reference_players.oracle import OracleSeat, OracleSettings
from coplay.reference_players.reflexes import (
    GuessSettings,
    LastFetched,
    LastFetchedSettings,
    LastNamed,
    LastNamedSettings,
    WhatFollowed,
    WhatFollowedSettings,
)
from coplay.reference_players.steered import SteeredSeat
from coplay.reference_players.tallies import (
    InPlay,
    InPlaySettings,
    MostFetched,
    MostFetchedSettings,
    PatternBet,
    SignTable,
)
from coplay.reference_players.tellers import TellLate, TellLateSettings, TellMissed, TellMissedSettings

ORACLE = "oracle"
FAST_MIND = "fast_mind"


class ReferencePlayer(NamedTuple):
    about: str
    make: Callable[[Any], Seat]
    """Builds the seat from its settings."""
    settings: type[Settings] = Settings


REFERENCE_PLAYERS = {
    ORACLE: ReferencePlayer("Privileged: it is handed the hidden fact", OracleSeat, OracleSettings),
    FAST_MIND: ReferencePlayer("Says nothing, and cooks for what it sees", SteeredSeat),
    "last_named": ReferencePlayer("Cooks the last dish that was named", LastNamed, LastNamedSettings),
    "last_fetched": ReferencePlayer(
        "Cooks the dish that the last fetches fit", LastFetched, LastFetchedSettings
    ),
    "what_followed": ReferencePlayer(
        "Cooks the dish that most often followed a cue", WhatFollowed, WhatFollowedSettings
    ),
    "most_fetched": ReferencePlayer(
        "Cooks the dish whose foods were fetched most", MostFetched, MostFetchedSettings
    ),
    "in_play": ReferencePlayer("Cooks the dish whose foods are being worked on", InPlay, InPlaySettings),
    "pattern_bet": ReferencePlayer("Cooks ahead by the kitchen's patterns", PatternBet, GuessSettings),
    "sign_table": ReferencePlayer(
        "Looks up each half of a sign in those that it has seen", SignTable, GuessSettings
    ),
    "every_food": ReferencePlayer("Keeps one of each chopped food at hand", StockingHedgeSeat),
    "tell_late": ReferencePlayer("Tells of each order after a fixed wait", TellLate, TellLateSettings),
    "tell_missed": ReferencePlayer(
        "Tells of the orders that open in poses in which the partner has missed some",
        TellMissed,
        TellMissedSettings,
    ),
    **{
        name: ReferencePlayer(about, partial(CookingHedgeSeat, name))
        for name, about in {
            "every_dish": "Keeps ready one of each dish that might be wanted",
            "half_menu": "Keeps ready one of each of half the dishes that might be wanted",
            "in_turn": "Bets on each dish that might be wanted in turn",
            "one_dish": "Bets on one dish all game",
        }.items()
    },
    **{
        name: ReferencePlayer(about, partial(TellingHedgeSeat, name))
        for name, about in {
            "tell_all": "Tells of each order as it opens",
            "remind": "Tells of each order that is still open when half of its time is gone",
            "round_up": "Names the open orders in one message, whenever two are untold",
        }.items()
    },
}
