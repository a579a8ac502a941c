"""What measures need to know of a game before its first tick."""

from typing import NamedTuple

from coplay.match.seat import SeatSetup
from coplay.teamwork.settings import Teamwork
from coplay.worlds.world import World


class GameInfo(NamedTuple):
    world: World
    seats: tuple[SeatSetup, ...]
    teamwork: Teamwork
    seed: int
