"""Crosses worlds, teams and settings into conditions. Experiments and studies both write them this way."""

import hashlib
import itertools
import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field

from coplay.agents.profile import Profile
from coplay.errors import BadInput
from coplay.files.settings import Settings, fold, fold_key, suggest
from coplay.files.sharing import without_paths
from coplay.games.seats import LINK_DELAYS, SeatSpec, resolve_seat, warn_of_unused
from coplay.games.setup import TEAM_SETTINGS, Setup, prepare
from coplay.match.delay import parse_delay
from coplay.worlds.load import load_world, world_names
from coplay.worlds.overrides import WORLD_SETTINGS, dotted, is_world_setting
from coplay.worlds.world import World

MAX_CONDITIONS = 10_000
_SEAT_KEY = re.compile(r"seat(\d{1,2})(?:\.(.+))?")
_GAME_KEYS = (*WORLD_SETTINGS, *TEAM_SETTINGS, *LINK_DELAYS, "seat_order")
_UNCHANGED = "default"

Table = dict[str, Any]


def listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


class Design(Settings):
    """The part of a file that says which conditions there are."""

    worlds: Annotated[tuple[str, ...], BeforeValidator(listed), Field(min_length=1)] = Field(
        description="Shipped names, files, globs of either, or ranges such as `generated:0..19`."
    )
    teams: Annotated[dict[str, Any], Field(min_length=1)] = Field(
        description="For each name, its seats as for `--seat`. A team with settings of its own is a table, "
        "with those and `seats`."
    )
    set: Table = Field(default_factory=dict, description="Settings for every game.")
    vary: Table = Field(
        default_factory=dict,
        description="Settings to cross with the worlds, the teams and each other. Each is a list of values, "
        "or a table of named levels that are each a table of settings.",
    )

    def fixing(self, settings: Table) -> Self:
        """This design with these settings the same in every game, whether it set or varied them."""
        vary = {key: levels for key, levels in flat_settings(self.vary).items() if key not in settings}
        return self.model_copy(update={"set": flat_settings(self.set) | settings, "vary": vary})

    def timed_levels(self, path: Path) -> dict[str, dict[str, float | None]]:
        """For each varied key, its levels by name, with the mean in seconds of those that are times."""
        return {
            key: {name: level_seconds(name, path.parent) for name in levels}
            for key, levels in _factors(self).items()
        }


@dataclass(frozen=True)
class Condition:
    name: str
    """Unique in its design, and safe in a file name."""
    world: str
    team: str
    levels: dict[str, str | None]
    """The level of each varied setting. None where it changes nothing for this team in this world."""
    setup: Setup
    fingerprint: str = ""
    """Of the setup as it was asked for. A copy with a fitted latency keeps it."""

    def __post_init__(self) -> None:
        if not self.fingerprint:
            object.__setattr__(self, "fingerprint", fingerprint(self.setup))


def _factors(design: Design) -> dict[str, dict[str, Table]]:
    """For each varied key, the settings of each of its levels by name."""
    factors = {}
    for key, levels in flat_settings(design.vary).items():
        if key in ("world", "team", "seed", "score"):
            raise BadInput(f"vary.{key}: this name is taken. List worlds, teams and seeds above [vary].")
        if isinstance(levels, list) and levels:
            factors[key] = {as_text(level): {key: level} for level in levels}
        elif isinstance(levels, dict) and levels and all(isinstance(each, dict) for each in levels.values()):
            factors[key] = {name: flat_settings(settings) for name, settings in levels.items()}
        else:
            raise BadInput(
                f'vary.{key}: give a list, as in latency = ["0", "2s"], or a table of named levels, '
                'as in quiet = { talk = "off" }.'
            )
        if len(factors[key]) < len(levels):
            raise BadInput(f"vary.{key}: a value is given twice. Remove one.")
    return factors


def conditions_of(design: Design, path: Path, loaded: Mapping[str, World] | None = None) -> list[Condition]:
    """Every condition, checked and with its files read.

    Args:
        design: The worlds, teams and settings.
        path: The design's own file.
        loaded: Worlds to take for their names, which then need no file.

    Raises:
        BadInput: The design is wrong, or a file that it names is.
    """
    try:
        return _conditions(design, path.parent, loaded or {})
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def level_seconds(name: str, beside: Path) -> float | None:
    """The mean of a level that is written as a delay."""
    try:
        mean = parse_delay(name, beside).mean_ms
    except BadInput:
        return None
    return None if mean is None else mean / 1000


def fingerprint(setup: Setup) -> str:
    """Equal for two setups that play the same games."""
    seats = [asdict(spec.setup) for spec in setup.seats]
    for seat, spec in zip(seats, setup.seats, strict=True):
        seat["settings"].pop("cache", None)  # Its path depends on the folder that the command is run from.
        # A seat's settings name these files, and do not hold what is in them.
        if spec.profile and spec.profile.latency and spec.profile.latency.kind == "trace":
            seat["trace"] = spec.profile.latency.ms
        if spec.profile and spec.profile.needs_a_fit:
            seat["fitted"] = True
        if spec.keys:
            seat["keys"] = spec.keys
    whole = [setup.world.kitchen.model_dump(mode="json"), seats, setup.teamwork.model_dump(mode="json")]
    return hashlib.blake2b(json.dumps(whole).encode(), digest_size=12).hexdigest()


def _conditions(design: Design, beside: Path, loaded: Mapping[str, World]) -> list[Condition]:
    factors = _factors(design)
    _check_seat_numbers(design, factors)
    spelled = ([written] if written in loaded else world_names(written, beside) for written in design.worlds)
    names = list(dict.fromkeys(itertools.chain.from_iterable(spelled)))  # Two globs may overlap.
    count = len(names) * len(design.teams) * math.prod(map(len, factors.values()))
    if count > MAX_CONDITIONS:
        raise BadInput(f"{count:,} conditions are over the limit of {MAX_CONDITIONS:,}. Vary less at once.")
    worlds = [loaded.get(name) or load_world(name, beside) for name in names]
    sources: dict[str, str] = {}
    for name, world in zip(names, worlds, strict=True):
        if (first := sources.setdefault(world.name, name)) != name:
            raise BadInput(f"worlds: {first} and {name} have the same name. Remove or rename one.")
    conditions: list[Condition] = []
    for world, team in itertools.product(worlds, design.teams):
        for levels, setup in _crossed(design, factors, world, team, beside):
            words = "-".join([world.name, team, *map(without_paths, filter(None, levels.values()))])
            name = f"{len(conditions) + 1:03}-{re.sub(r'[^A-Za-z0-9_-]', '_', words)[:80]}"
            conditions.append(Condition(name, world.name, team, levels, setup))
    _check_keys(design, factors, [spec for condition in conditions for spec in condition.setup.seats])
    for key in factors:
        if all(condition.levels[key] is None for condition in conditions):
            raise BadInput(
                f"vary.{key}: it changes nothing for any team. Remove it, or add a seat that has it."
            )
    return conditions


def _check_seat_numbers(design: Design, factors: Mapping[str, Mapping[str, Table]]) -> None:
    """A team is left alone by a key for a seat that it lacks, but some team must have that seat."""
    teams = [_team(design, team) for team in design.teams]
    most = max(len(seats) for seats, _ in teams)
    levels = (settings for factor in factors.values() for settings in factor.values())
    for key in itertools.chain(flat_settings(design.set), *(own for _, own in teams), *levels):
        if (found := _SEAT_KEY.fullmatch(key)) and not 1 <= int(found[1]) <= most:
            raise BadInput(f"{key}: no team has that seat. Seats are numbered from 1 to {most}.")


def _team(design: Design, team: str) -> tuple[list[str], Table]:
    """Its seats and its own settings."""
    written = design.teams[team]
    own = flat_settings(written) if isinstance(written, dict) else {"seats": written}
    seats = own.pop("seats", None)
    if not isinstance(seats, list) or not seats or not all(isinstance(seat, str) for seat in seats):
        raise BadInput(f'teams.{team}: give a list of seats, as in ["typical", "dual"].')
    return seats, own


def _crossed(
    design: Design, factors: Mapping[str, Mapping[str, Table]], world: World, team: str, beside: Path
) -> Iterator[tuple[dict[str, str | None], Setup]]:
    """One team's conditions in one world. A setting that never changes its games is not crossed."""
    seats, own = _team(design, team)
    setups = {}
    for names in itertools.product(*factors.values()):
        settings = flat_settings(design.set) | own
        for levels, name in zip(factors.values(), names, strict=True):
            settings |= levels[name]
        try:
            setups[names] = _setup(world, seats, settings, beside)
        except BadInput as error:
            raise BadInput(f"team {team!r} in {world.name}: {error}") from None

    prints = {names: fingerprint(setup) for names, setup in setups.items()}
    idle = set()
    for index, (key, levels) in enumerate(factors.items()):
        first = next(iter(levels))
        as_first = (prints[names] == prints[(*names[:index], first, *names[index + 1 :])] for names in prints)
        if len(levels) > 1 and all(as_first):
            idle.add(key)
    seen = set()
    for names, setup in setups.items():
        shown = {key: None if key in idle else name for key, name in zip(factors, names, strict=True)}
        if (point := tuple(shown.values())) not in seen:
            seen.add(point)
            yield shown, setup


def _setup(world: World, seats: list[str], settings: Table, beside: Path) -> Setup:
    settings = {key: value for key, value in settings.items() if fold(value) != _UNCHANGED}
    written = (str(settings.get(f"seat{number}", seat)) for number, seat in enumerate(seats, 1))
    seats = [_with_options(seat, number, settings) for number, seat in enumerate(written, 1)]
    game = {key: value for key, value in settings.items() if is_world_setting(key) or key in TEAM_SETTINGS}
    slow_mind = _for_minds(settings)
    specs = [resolve_seat(seat, slow_mind, beside) for seat in seats]
    order = fold(settings.get("seat_order", "given"))
    if order not in ("given", "reversed"):
        raise BadInput(f"seat_order is given or reversed, not {order!r}.")
    if order == "reversed":
        chefs = sum(spec.setup.cooks for spec in specs)
        specs[:chefs] = reversed(specs[:chefs])
    return prepare(world, specs, game, slow_mind, beside)


def _for_minds(settings: Table) -> Table:
    """The settings that go to every seat that takes them."""
    return {
        k: v
        for k, v in settings.items()
        if not (k in _GAME_KEYS or is_world_setting(k) or _SEAT_KEY.fullmatch(k))
    }


def _check_keys(design: Design, factors: Mapping[str, Mapping[str, Table]], specs: list[SeatSpec]) -> None:
    """Refuse a key that is no setting and no constructor's option, and warn of one that reaches nothing."""
    fixed = [flat_settings(design.set), *(_team(design, team)[1] for team in design.teams)]
    varied = [settings for factor in factors.values() for settings in factor.values()]
    known = (*_GAME_KEYS, *Profile.model_fields)
    for key in itertools.chain.from_iterable(map(_for_minds, fixed + varied)):
        if key.partition(".")[0] not in known and not any(spec.takes(key) for spec in specs):
            raise BadInput(f"there is no setting {key!r}. {suggest(key, known)}")
    for settings in fixed:
        warn_of_unused({k: v for k, v in _for_minds(settings).items() if fold(v) != _UNCHANGED}, specs)


def _with_options(seat: str, number: int, settings: Table) -> str:
    """The seat's own options win over a delay for every seat, and `seatN.KEY` wins over both."""
    name, *own = seat.split(",")
    for_all = [f"{key}={as_text(settings[key])}" for key in LINK_DELAYS if key in settings]
    prefix = f"seat{number}."
    for_it = [
        f"{key[len(prefix) :]}={as_text(value)}" for key, value in settings.items() if key.startswith(prefix)
    ]
    return ",".join([name, *for_all, *own, *for_it])


def flat_settings(table: Mapping[str, Any]) -> Table:
    """TOML reads `seat2.see = ...` as a table in a table. This undoes that, and folds the keys."""
    flat: Table = {}
    for written, value in dotted(table).items():
        key = fold_key(written)
        if key == "options" and isinstance(value, dict):
            flat |= {f"options.{option}": each for option, each in value.items()}
        elif isinstance(value, dict) and (found := _SEAT_KEY.fullmatch(key)) and not found[2]:
            flat |= {f"{key}.{option}": each for option, each in flat_settings(value).items()}
        else:
            flat[key] = value
    return flat


def as_text(value: Any) -> str:
    """A value of a file, as a seat's option is written."""
    if isinstance(value, list):
        return " ".join(map(as_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
