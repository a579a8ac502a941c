"""A game's world, seats and teamwork, checked and ready to be played with any seed."""

import re
import secrets
import time
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from coplay.errors import BadInput, Notice
from coplay.files.saving import check_folder
from coplay.files.settings import fold, suggest, validate
from coplay.games.seats import SeatLike, SeatSpec, resolve_seat, warn_of_unused
from coplay.match.delay import parse_delay
from coplay.match.game import Game
from coplay.match.match import Match
from coplay.reference_players.oracle import OracleSeat
from coplay.teamwork.settings import Teamwork
from coplay.worlds.feasibility import Feasibility
from coplay.worlds.load import load_world
from coplay.worlds.overrides import WORLD_SETTINGS, dotted, is_world_setting, overridden
from coplay.worlds.world import World

TEAM_SETTINGS = tuple(Teamwork.model_fields)
RECORDINGS = Path("recordings")


@dataclass(frozen=True)
class Setup:
    """A checked kitchen, seats and team settings. All files are read, so it can be sent to another
    machine.
    """

    world: World
    seats: tuple[SeatSpec, ...]
    teamwork: Teamwork

    def match(self, seed: int) -> Match:
        """A new match on this seed, with no seats made."""
        return Match(self.world, [spec.setup for spec in self.seats], seed, self.teamwork)

    def game(self, seed: int, clock: str, path: Path, labels: Mapping[str, Any] | None = None) -> Game:
        """Make a game with fresh seats.

        Args:
            seed: The game's seed.
            clock: `virtual` or `wall`.
            path: Where to record it.
            labels: Extra facts for the recording's header.

        Returns:
            The game, to be entered and then driven by that clock.

        Raises:
            BadInput: The clock is unknown or does not suit the seats.
        """
        seats = []
        for spec in self.seats:
            if spec.make is None:
                command = "play" if spec.setup.kind == "person" else "host"
                raise BadInput(f"The seat {spec.setup.name!r} needs `coplay {command}`.")
            seats.append(spec.make(clock))
        game = Game(self.match(seed), seats, path, clock, labels)
        for seat in seats:
            if isinstance(seat, OracleSeat):
                seat.look_into(game)
        return game

    def new_path(self, seed: int, out: str | Path | None = None) -> Path:
        """Name a new recording, so that names sort by time and never clash.

        Args:
            seed: The game's seed.
            out: The folder. By default, `recordings`.

        Returns:
            The path.

        Raises:
            BadInput: The folder cannot be written to.
        """
        check_folder(folder := Path(out or RECORDINGS))
        world = re.sub(r"[^\w-]", "_", self.world.name)[:60]
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{world}-seed{seed}-{secrets.token_hex(3)}.jsonl"
        return folder / name


def prepare(
    world: str | Path | World,
    seats: Sequence[SeatLike],
    settings: Mapping[str, Any] | None = None,
    slow_mind: Mapping[str, Any] | None = None,
    beside: Path = Path(),
) -> Setup:
    """Read and check all that a game needs. A setting of None keeps its default.

    Args:
        world: A shipped kitchen's name, a kitchen file or a `World`.
        seats: The seats, as `resolve_seat` takes them.
        settings: Settings of the kitchen and the team.
        slow_mind: Options for each seat that has a slow mind.
        beside: The folder from which relative paths are taken.

    Returns:
        The setup, from which any number of games can be made.

    Raises:
        BadInput: A name, a file or a setting is wrong.
    """
    if isinstance(seats, str):
        raise BadInput(f"seats is a list, as in seats=[{seats!r}].")
    given = {fold(key): value for key, value in dotted(settings or {}).items() if value is not None}
    for key in given:
        if not is_world_setting(key) and key not in TEAM_SETTINGS:
            raise BadInput(f"There is no setting {key!r}. {suggest(key, WORLD_SETTINGS + TEAM_SETTINGS)}")
    slow_mind = {key: value for key, value in (slow_mind or {}).items() if value is not None}
    if "latency" in slow_mind:
        parse_delay(slow_mind["latency"], beside)  # A mistake is refused even if no seat has a slow mind.

    loaded = world if isinstance(world, World) else load_world(world)
    loaded = overridden(loaded, {key: value for key, value in given.items() if is_world_setting(key)})
    teamwork = validate(Teamwork, {key: given[key] for key in TEAM_SETTINGS if key in given}, "settings")
    specs = tuple(resolve_seat(seat, slow_mind, beside) for seat in seats)
    if not all(isinstance(seat, SeatSpec) for seat in seats):
        warn_of_unused(slow_mind, specs)
    match = Setup(loaded, specs, teamwork).match(seed=0)
    if match.world.chefs < len(loaded.kitchen.starts()):
        _warn_if_hopeless(match.world)
    for name, source in loaded.kitchen.orders.items():
        if not any(map(source.is_shown_to, range(len(specs)))):
            warnings.warn(f"No seat sees the {name} orders. Check their shown_to.", Notice, stacklevel=3)
    return Setup(match.world, specs, teamwork)


def _warn_if_hopeless(world: World) -> None:
    """A kitchen is only known to be playable with all its start cells filled."""
    feasibility = Feasibility(world.kitchen)
    if feasibility.why_nothing_is_served(world.chefs):
        needed = next(n for n in count(world.chefs) if not feasibility.why_nothing_is_served(n))
        chefs = "one chef" if world.chefs == 1 else f"{world.chefs} chefs"
        warnings.warn(
            f"In {world.name}, {chefs} can serve no dish, as some stations are in another room. "
            f"Seat {needed} chefs.",
            Notice,
            stacklevel=4,
        )
