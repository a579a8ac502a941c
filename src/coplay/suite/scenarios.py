"""The suite's scenarios, and the game that each makes with a player in the candidate's seat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Final, Literal, get_args

from pydantic import Field

from coplay.errors import BadInput
from coplay.files.settings import Name, Settings, fold, read_toml, suggest, validate
from coplay.games.seats import SeatLike, SeatSpec, resolve_seat, split_seat
from coplay.games.setup import Setup, prepare
from coplay.match.game import Game
from coplay.match.seat import Seat, SeatSetup
from coplay.suite.hedges import COOKING_HEDGES, TELLING_HEDGES, Hedge, hedge_seat
from coplay.suite.oracle import OracleSeat, OracleSettings
from coplay.worlds.load import load_world

SUITE = "v1"
FOLDER = Path(__file__).parent
CANDIDATE = 1
"""The index of the candidate's seat. The partner has the one before it."""
ORACLE = "oracle"
FAST: Final = "fast"
FloorPlayer = Literal["fast", Hedge]

Family = Literal["told", "watched", "booked", "preference", "unaware", "plain"]
FAMILIES: tuple[Family, ...] = get_args(Family)
PLAIN: Family = "plain"


class Scenario(Settings):
    """A kitchen and a partner. The family says which fact is hidden from the candidate."""

    world: Name = Field(description="The kitchen, which gives the scenario its name.")
    family: Family
    partner: str = Field(description="The proxy in seat 1.")
    floor: FloorPlayer = Field(
        default="fast", description="The best of the players who do not think, as measured for admission."
    )

    @property
    def floors(self) -> tuple[FloorPlayer, ...]:
        """All the players who do not think, of which `floor` must be the best."""
        if self.family == PLAIN:
            return (FAST,)
        return (FAST, *(TELLING_HEDGES if self.family == "unaware" else COOKING_HEDGES))

    def with_floor(self, floor: FloorPlayer | None = None) -> "ScenarioSetup":
        """The game of its floor, or of another of its `floors`."""
        floor = floor or self.floor
        if floor == FAST:
            return self.with_seat(resolve_seat("fast,says=nothing"))
        return self.with_seat(SeatSpec(SeatSetup(f"fast ({floor})", "plugin"), partial(hedge_seat, floor)))

    def with_ceiling(self) -> "ScenarioSetup":
        return self.with_seat(resolve_candidate(ORACLE))

    def with_seat(self, seat: SeatSpec) -> "ScenarioSetup":
        """The game of a candidate. One that has no chef, such as a coach, is given `fast` to direct."""
        seats: list[SeatLike] = [_partner(self.partner), *([] if seat.setup.cooks else [FAST]), seat]
        setup = prepare(_world(self.world), seats)
        return ScenarioSetup(setup.world, setup.seats, setup.teamwork)


class SuiteFile(Settings):
    about: str
    scenarios: tuple[Scenario, ...]


@dataclass(frozen=True)
class ScenarioSetup(Setup):
    """The only setup that lets an oracle look into its game."""

    def game(self, seed: int, clock: str, path: Path, labels: Mapping[str, Any] | None = None) -> Game:
        game = super().game(seed, clock, path, labels)
        for seat in game.seats:
            if isinstance(seat, OracleSeat):
                seat.look_into(game)
        return game


def scenarios_of(families: Sequence[str] = ()) -> tuple[Scenario, ...]:
    """The scenarios of these families, or of all. Raises BadInput for a name that is no family's."""
    chosen = {fold(name) for name in ([families] if isinstance(families, str) else families)}
    for name in sorted(chosen.difference(FAMILIES)):
        raise BadInput(f"There is no family named {name!r}. {suggest(name, FAMILIES)}")
    return tuple(each for each in _suite().scenarios if each.family in (chosen or FAMILIES))


def resolve_candidate(seat: SeatLike, slow_mind: Mapping[str, Any] | None = None) -> SeatSpec:
    """Check a seat for the suite, which alone knows `oracle`.

    Args:
        seat: As for any game, or `oracle` with its options.
        slow_mind: Options such as `latency` and `model`, for a seat that does not set them itself.

    Raises:
        BadInput: The seat is mistaken, needs a person or keeps a memory between games.
    """
    given = {key: value for key, value in (slow_mind or {}).items() if value is not None}
    if isinstance(seat, str) and fold(split_seat(seat)[0]) == ORACLE:
        options = {key: given[key] for key in given if key == "latency"} | split_seat(seat)[1]
        settings = validate(OracleSettings, options, f"Seat {seat!r}")
        recorded = {"about": "Privileged: it is handed the hidden fact", "privileged": True}
        return SeatSpec(
            SeatSetup(seat, "plugin", settings=recorded | settings.model_dump()), partial(_oracle, settings)
        )
    spec = resolve_seat(seat, given)
    if spec.make is None:
        raise BadInput(f"Nobody can take the seat {spec.setup.name!r} in a bench. Give an agent or a proxy.")
    if spec.setup.traits.memory:
        raise BadInput("With memory, each game of a bench would depend on those before it. Remove it.")
    return spec


@cache
def _suite() -> SuiteFile:
    path = FOLDER / f"{SUITE}.toml"
    return validate(SuiteFile, read_toml(path), path)


_world = cache(load_world)
_partner = cache(resolve_seat)


def _oracle(settings: OracleSettings, clock: str) -> Seat:
    return OracleSeat(settings)
