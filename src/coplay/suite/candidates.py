"""From a command or a bench's file, which may name several candidates, to one bench for each."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from coplay.errors import BadInput, notify
from coplay.experiments.conditions import as_text, flat_settings, listed
from coplay.files.locations import Source
from coplay.files.settings import Settings, fold, read_toml, validate
from coplay.files.shipped import find
from coplay.files.text import read_text
from coplay.games.seats import split_seat
from coplay.suite.design import BenchDesign, unnamed
from coplay.suite.scenarios import load_suite

MAX_CANDIDATES = 200
_BUILT_IN = "default"
_OF_THE_BENCH = ("seat", "model", "api_base", "latency")
"""Any other key of a variant is an option of its seat."""

_Several = Annotated[tuple[str, ...], BeforeValidator(listed), Field(min_length=1)]


class _Candidates(Settings):
    seat: _Several = ("dual",)
    model: _Several = (_BUILT_IN,)
    vary: dict[str, Annotated[dict[str, dict[str, Any]], Field(min_length=1)]] = Field(default_factory=dict)


def designs_of(settings: Mapping[str, Any], where: Any = "bench") -> list[BenchDesign]:
    """A checked bench for each seat with each model in each named variant.

    Args:
        settings: The keys of a bench's file. One that is None is left out.
        where: What they came from, for errors.

    Raises:
        BadInput: A setting or a seat is wrong.
    """
    table = {fold(key): value for key, value in settings.items() if value is not None}
    several = {key: table.pop(key) for key in ("seat", "model") if key in table}
    if isinstance(vary := table.get("vary"), Mapping):
        several["vary"] = {key: levels for key, levels in vary.items() if isinstance(levels, Mapping)}
        table["vary"] = {key: levels for key, levels in vary.items() if key not in several["vary"]}
    shared, named = validate(BenchDesign, table, where), validate(_Candidates, several, where)
    variants = [list(levels.items()) for levels in named.vary.values()]
    mixes = list(itertools.islice(itertools.product(named.seat, named.model, *variants), MAX_CANDIDATES + 1))
    if len(mixes) > MAX_CANDIDATES:
        raise BadInput(f"A bench takes up to {MAX_CANDIDATES} candidates. Vary less at once.")
    designs: list[BenchDesign] = []
    for seat, model, *levels in mixes:
        design = _design(shared, {"seat": seat, "model": model}, levels)
        words = [shared.name] if shared.name else []
        if words or levels:
            words += [design.seat] * (len(named.seat) > 1) + [design.model] * (len(named.model) > 1)  # type: ignore[list-item]
            design = design.model_copy(update={"name": " · ".join(filter(None, [*words, *dict(levels)]))})
        # A seat that takes no model plays once, however many are named.
        if all(
            unnamed(design.candidate()) != unnamed(each.candidate()) or design.seat != each.seat
            for each in designs
        ):
            designs.append(design)
    for model in named.model:
        if fold(model) != _BUILT_IN and not named.vary and all(each.model != model for each in designs):
            notify(f"The model {model} plays in no game, as no seat takes a model.")
    return designs


def load_benches(path: Path, settings: Mapping[str, Any] | None = None) -> list[BenchDesign]:
    """The benches of a file, with these settings laid over it. Raises BadInput."""
    table = {fold(key): value for key, value in read_toml(path).items()}
    if isinstance(suite := table.get("suite"), str):
        table["suite"] = load_suite(suite, path.parent)
    given = {fold(key): value for key, value in (settings or {}).items() if value is not None}
    designs = designs_of(table | given, Source({path: read_text(path)}))
    for design in designs:
        design.experiment()
    return designs


def benches_in(name: str | Path, settings: Mapping[str, Any]) -> list[BenchDesign]:
    """As `load_benches`, for a shipped name or a file that may hold an experiment instead: then none."""
    path = find(name, "experiments", "experiment")
    return load_benches(path, settings) if fold(read_toml(path).get("kind")) == "bench" else []


def _design(shared: BenchDesign, own: dict[str, Any], levels: list[Any]) -> BenchDesign:
    for _, settings in levels:
        own |= {key: as_text(value) for key, value in flat_settings(settings).items()}
    options = [f"{key}={value}" for key, value in own.items() if key not in _OF_THE_BENCH]
    own = {key: None if fold(own[key]) == _BUILT_IN else own[key] for key in _OF_THE_BENCH if key in own}
    design = shared.model_copy(update=own | {"seat": ",".join([own["seat"] or "dual", *options])})
    if design.model and not design.candidate().takes("model"):
        return design.model_copy(update={"model": None, "api_base": None})
    if "model" in split_seat(design.seat)[1]:  # The seat's own wins, and the name must not say otherwise.
        return design.model_copy(update={"model": None})
    return design
