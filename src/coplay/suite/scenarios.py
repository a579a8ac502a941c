"""A suite and its scenarios, as a file gives them, and the game that each makes with a candidate."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from coplay.errors import BadInput
from coplay.files.locations import SettingError, Source, message
from coplay.files.settings import Folded, Name, Settings, fold, parse_toml, suggest, validate
from coplay.files.shipped import SUITE_FILE, is_path, shipped_suites
from coplay.files.text import read_text
from coplay.games.seats import SeatLike, SeatSpec, resolve_seat
from coplay.games.setup import Setup, prepare
from coplay.reference_players.catalogue import FAST_MIND, ORACLE
from coplay.worlds.kitchen import MAX_CHEFS
from coplay.worlds.load import load_world
from coplay.worlds.numbering import seat_index

DEFAULT_SUITE = "v2"
PLAIN = "plain"
"""The family in which nothing is hidden. It gives `plain_share`, and is outside the score."""
MAX_SCENARIOS = 500
_DIRECTED = "fast"
"""The chef of a candidate that has none."""


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


class Scenario(Settings):
    """A kitchen, and the partners beside whom a candidate plays in it."""

    family: Name = Field(description="Any name. Each family weighs the same. `plain` gives `plain_share`.")
    world: str = Field(description="A shipped kitchen, or a file from the suite's folder.")
    partner: Annotated[tuple[str, ...], BeforeValidator(_listed)] = Field(
        min_length=1,
        max_length=MAX_CHEFS - 1,
        description="Any seat that needs no person, or a list of them in the order of their seats.",
    )
    seat: Annotated[int, Field(ge=1, le=MAX_CHEFS)] | None = Field(
        default=None, description="The candidate's seat, from 1. By default, the one after the partners."
    )
    floor: str | None = Field(
        default=None, description="The best seat that does not think. By default it is found, on other seeds."
    )
    scored: bool = Field(default=True, description="With `false`, it is played only by `--family`.")
    label: Name | None = Field(
        default=None, description="Its name in results, if not its kitchen's. No two may be the same."
    )
    folder: Path = Field(default=Path(), description="Where its files are, if not in the suite's folder.")

    @model_validator(mode="after")
    def _has_a_seat(self) -> Self:
        if self.index > len(self.partner):
            raise SettingError(f"the team has only {len(self.partner) + 1} seats", "seat")
        return self

    @property
    def name(self) -> str:
        return self.label or (Path(self.world).stem if is_path(self.world) else self.world)

    @property
    def index(self) -> int:
        """The index of the candidate's chef."""
        return len(self.partner) if self.seat is None else seat_index(self.seat)

    def candidate_among(self, seats: int) -> int:
        """The index of the candidate's seat in a game of so many. One with no chef comes last."""
        return seats - 1 if seats > len(self.partner) + 1 else self.index

    def with_seat(self, seat: SeatSpec) -> Setup:
        """The game of a candidate. One that has no chef, such as a coach, is given `fast` to direct."""
        seats: list[SeatLike] = [resolve_candidate(each, beside=self.folder) for each in self.partner]
        seats.insert(self.index, seat if seat.setup.cooks else _DIRECTED)
        return prepare(load_world(self.world, self.folder), seats if seat.setup.cooks else [*seats, seat])

    def with_floor(self, floor: str | None = None) -> Setup:
        """The game of its floor, or of another seat. Until a floor is found, the fast mind stands in."""
        return self.with_seat(resolve_candidate(floor or self.floor or FAST_MIND, beside=self.folder))

    def with_ceiling(self) -> Setup:
        return self.with_seat(resolve_candidate(ORACLE))


class Suite(Settings):
    """The scenarios on which a bench scores a seat."""

    kind: Annotated[Literal["suite"], Folded] = Field(description="Says that the file is a suite.")
    name: Annotated[str, Field(min_length=1, max_length=200)] = Field(
        description="What results call it. A file may leave it out, and then gives its own name."
    )
    about: str = Field(default="", description="A line on it.")
    seeds: int = Field(default=16, ge=1, le=10_000, description="How many seeds a bench plays by default.")
    folder: Path = Field(default=Path(), description="Where its files are. By default, beside this one.")
    scenarios: tuple[Scenario, ...] = Field(
        min_length=1, max_length=MAX_SCENARIOS, description="A list of scenarios."
    )

    @model_validator(mode="after")
    def _has_no_twins(self) -> Self:
        names = [each.name for each in self.scenarios]
        for number, name in enumerate(names):
            if name in names[:number]:
                cause = f"another scenario is called {name}. Give one of them a label"
                raise SettingError(cause, "scenarios", number)
        return self

    @property
    def families(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.family for each in self.scenarios))

    @property
    def scored_families(self) -> tuple[str, ...]:
        """Those whose mean is the suite's score."""
        return tuple(dict.fromkeys(each.family for each in self.scenarios_of() if each.family != PLAIN))

    def scenarios_of(self, families: Sequence[str] = ()) -> tuple[Scenario, ...]:
        """The scenarios of these families, or else those of a default run.

        A family is played without its unscored scenarios, unless it has no others.

        Raises:
            BadInput: A name is no family's.
        """
        chosen = {fold(name) for name in ([families] if isinstance(families, str) else families)}
        for name in sorted(chosen.difference(self.families)):
            raise BadInput(f"There is no family named {name!r}. {suggest(name, self.families)}")
        scored = {each.family for each in self.scenarios if each.scored}
        return tuple(
            each.model_copy(update={"folder": self.folder / each.folder})
            for each in self.scenarios
            if each.family in (chosen or scored) and (each.scored or each.family not in scored)
        )

    def written(self) -> str | dict[str, Any]:
        """What a bench's folder keeps of it: a shipped suite's name, or else all that its file said."""
        if self.name in shipped_suites() and self == load_suite(self.name):
            return self.name
        return self.model_dump(mode="json", exclude_defaults=True)


def load_suite(source: str | Path = DEFAULT_SUITE, beside: Path = Path()) -> Suite:
    """Load a suite, and check the kitchen and the seats of each scenario.

    Args:
        source: A shipped name, a suite's file, or the folder of a drawn one.
        beside: The folder from which a relative path is taken.

    Raises:
        BadInput: The name is unknown, or a file is wrong.
    """
    name, path = fold(str(source)), beside / source
    if isinstance(source, str) and name in shipped_suites():
        return _shipped(name)
    if isinstance(source, str) and not is_path(source) and not path.exists():
        raise BadInput(f"There is no suite named {source!r}. {suggest(source, shipped_suites())}")
    suite, where = _read(path / SUITE_FILE if path.is_dir() else path)
    for number, each in enumerate(suite.scenarios):
        try:
            each.model_copy(update={"folder": suite.folder / each.folder}).with_floor()
        except BadInput as error:
            raise BadInput(message(where, ["scenarios", number], str(error), [each.world])) from None
    if not suite.scenarios_of():
        raise BadInput(f"{path}: no scenario is scored. Remove a `scored = false`.")
    return suite


def resolve_candidate(
    seat: SeatLike, slow_mind: Mapping[str, Any] | None = None, beside: Path = Path()
) -> SeatSpec:
    """Check a seat for a bench.

    Args:
        seat: As for any game.
        slow_mind: Options such as `latency` and `model`, for a seat that does not set them itself.
        beside: The folder from which relative paths are taken.

    Raises:
        BadInput: The seat is mistaken, needs a person or keeps a memory between games.
    """
    given = {key: value for key, value in (slow_mind or {}).items() if value is not None}
    spec = resolve_seat(seat, given, beside)
    if spec.make is None:
        raise BadInput(f"Nobody can take the seat {spec.setup.name!r} in a bench. Give an agent or a proxy.")
    if spec.setup.traits.memory:
        raise BadInput("With memory, each game of a bench would depend on those before it. Remove it.")
    return spec


@lru_cache(maxsize=8)
def _shipped(name: str) -> Suite:
    return _read(shipped_suites()[name])[0]


def _read(path: Path) -> tuple[Suite, Source]:
    text = read_text(path)
    table, where, folder = parse_toml(text, path), Source({path: text}), path.absolute().parent
    if fold(table.get("kind")) != "suite":
        raise BadInput(f'{path}: this is not a suite. One begins with kind = "suite".')
    suite = validate(Suite, {"name": folder.name if path.name == SUITE_FILE else path.stem} | table, where)
    return suite.model_copy(update={"folder": folder / suite.folder}), where
