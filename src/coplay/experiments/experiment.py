"""An experiment file, read and checked: its conditions and its seeds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from coplay.agents.profile import Profile
from coplay.errors import BadInput
from coplay.experiments.conditions import Condition, Design, conditions_of
from coplay.experiments.from_python import as_written
from coplay.files.frozen import FrozenDict
from coplay.files.locations import Source
from coplay.files.settings import Folded, fold, fold_key, read_toml, suggest, validate
from coplay.files.shipped import find, is_path
from coplay.files.text import named_from, noting_reads, read_text
from coplay.games.seats import split_seat
from coplay.games.setup import Setup
from coplay.measures.selectors import check_pick
from coplay.worlds.world import World

MAX_GAMES = 1_000_000


def _seeds(written: Any) -> Sequence[int]:
    if type(written) is int and 1 <= written <= MAX_GAMES:
        return range(written)
    whole = isinstance(written, list) and all(type(seed) is int for seed in written)
    if whole and 0 < len(written) == len(set(written)):
        return tuple(written)
    raise ValueError(f"give a number of seeds from 1 to {MAX_GAMES:,}, or a list of different whole numbers")


class ExperimentFile(Design):
    kind: Annotated[Literal["experiment"], Folded] = Field(description="`experiment`.")
    about: str = Field(default="", description="A sentence for the report and for `coplay list`.")
    seeds: Annotated[Any, BeforeValidator(_seeds)] = Field(
        default=range(10), description="A number N for seeds 0 to N - 1, or a list."
    )
    control: str | None = Field(
        default=None, description="The team that the others are paired with. By default, the first."
    )
    measures: tuple[Annotated[str, Folded, AfterValidator(check_pick)], ...] = Field(
        default=(),
        max_length=12,
        description="Up to 12 more measures to chart and pair. A seat's measure can be narrowed: "
        "`agents.idle_share`, `people.feedback_s`, `seat2.score`. Over several seats, counts "
        "are summed and the rest averaged.",
    )


@dataclass(frozen=True)
class Experiment:
    name: str
    about: str
    seeds: Sequence[int]
    control: str
    measures: tuple[str, ...]
    factors: dict[str, dict[str, float | None]]
    """For each varied key, its levels by name, with the mean in seconds of those that are times."""
    conditions: list[Condition]
    table: dict[str, Any]
    """The file's settings with those of the command laid over them: all that it takes to repeat it."""
    from_dict: bool = False
    command: str = ""
    """What plays it again from a folder's source/, if that is not `coplay sweep` with its file."""
    files: Mapping[str, Path] = FrozenDict()
    """The user's kitchens, profiles, prompts and other settings files that it names."""

    @property
    def games(self) -> int:
        return len(self.conditions) * len(self.seeds)


def model_minds(setup: Setup) -> list[Profile]:
    """The profiles of the seats that plan with a language model."""
    return [spec.profile for spec in setup.seats if spec.profile and spec.profile.model]


def load_experiment(
    source: str | Path | Mapping[str, Any],
    settings: Mapping[str, Any] | None = None,
    seeds: int | None = None,
) -> Experiment:
    """Read and check an experiment.

    Args:
        source: A shipped name, a file, or a dict with a file's keys.
        settings: Each is fixed, in place of being varied.
        seeds: How many seeds to play, in place of the experiment's.

    Raises:
        BadInput: It is wrong, or a file that it names is.
    """
    given: dict[str, Any] = {}
    if isinstance(source, Mapping):
        path, table = Path("sweep"), {"kind": "experiment", **as_written(source, given)}
    else:
        table = read_toml(path := find(source, "experiments", "experiment"))
    if fold(table.get("kind")) != "experiment":
        raise BadInput(f'{path}: this is not an experiment. One begins with kind = "experiment".')
    if seeds is not None:
        table["seeds"] = seeds
    where = path if isinstance(source, Mapping) else Source({path: read_text(path)})
    written = validate(ExperimentFile, table, where)
    if fixed := {fold_key(key): value for key, value in (settings or {}).items() if value is not None}:
        table |= written.fixing(fixed).model_dump(include={"set", "vary"})
        written = written.fixing({key: _from_here(key, value) for key, value in fixed.items()})
    control = written.control or next(iter(written.teams))
    if control not in written.teams:
        raise BadInput(f"{path}: control: there is no team {control!r}. {suggest(control, written.teams)}")
    with noting_reads() as read:
        conditions = conditions_of(written, path, {k: v for k, v in given.items() if isinstance(v, World)})
    for condition in conditions:
        _check_unattended(condition, path)
    experiment = Experiment(
        path.stem,
        written.about,
        written.seeds,
        control,
        written.measures,
        written.timed_levels(path),
        conditions,
        table,
        from_dict=isinstance(source, Mapping),
        files=named_from(read, path.parent, Path()),
    )
    if experiment.games > MAX_GAMES:
        raise BadInput(f"{path}: {experiment.games:,} games are over the limit of {MAX_GAMES:,}.")
    return experiment


def _from_here(key: str, value: Any) -> Any:
    """A path in a command is taken from the current folder, and not from the experiment's."""
    text, option = str(value), key.rpartition(".")[2]
    if re.fullmatch(r"seat\d+", key):
        name, options = split_seat(text)
        return ",".join([_from_here("", name), *(f"{k}={_from_here(k, v)}" for k, v in options.items())])
    kind, _, rest = text.partition(":")
    if kind.lower() in ("trace", "keys") and rest:
        return f"{kind}:{Path(rest).absolute()}"
    names_a_file = option in ("", "prompt", "phrases") and is_path(text) and not rest
    return str(Path(text).absolute()) if option == "cache" or names_a_file else value


def _check_unattended(condition: Condition, path: Path) -> None:
    for spec in condition.setup.seats:
        where = f"{path}: team {condition.team!r}"
        if spec.make is None:
            raise BadInput(f"{where}: nobody can take the seat {spec.setup.name!r} in a sweep. Use a proxy.")
        if spec.setup.traits.memory:
            raise BadInput(f"{where}: with memory, each game would depend on those before it. Remove it.")
