"""What a bench plays: a candidate beside each scenario's floor and ceiling, as the conditions of a sweep."""

import itertools
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PlainSerializer

from coplay.errors import BadInput
from coplay.experiments.conditions import Condition, level_seconds
from coplay.experiments.experiment import MAX_GAMES, Experiment
from coplay.files.settings import Folded, Settings, fold
from coplay.files.sharing import without_paths
from coplay.files.text import named_from, noting_reads
from coplay.games.seats import SeatSpec, split_seat
from coplay.games.setup import Setup
from coplay.reference_players.catalogue import ORACLE
from coplay.suite.scenarios import DEFAULT_SUITE, PLAIN, Scenario, Suite, load_suite, resolve_candidate

CURVE = ("0", "1s", "2s", "4s", "8s", "15s", "30s")
FLOOR, CEILING, CANDIDATE, VARIED = "floor", "ceiling", "candidate", "varied"
"""The teams of a bench's sweep. `varied` is the candidate at each level of `vary`."""

Levels = Annotated[tuple[Annotated[str, BeforeValidator(str)], ...], Field(min_length=1, max_length=64)]


def _loaded(suite: object) -> object:
    return load_suite(suite) if isinstance(suite, str | Path) else suite


class BenchDesign(Settings):
    """The settings of one bench. The command's flags give them, or a file does."""

    kind: Annotated[Literal["bench"], Folded] = Field(
        default="bench", description="Says that the file is a bench."
    )
    about: str = Field(default="", description="A sentence for the report and for `coplay list`.")
    suite: Annotated[Suite, BeforeValidator(_loaded), PlainSerializer(Suite.written)] = Field(
        default_factory=load_suite,
        description=f"A shipped suite or a suite's file. By default {DEFAULT_SUITE}.",
    )
    name: str | None = Field(
        default=None, description="What results call the candidate. By default, its seat and its model."
    )
    seat: str = Field(
        default="dual", description="The candidate: any seat that needs no person. Or a list of them."
    )
    model: str | None = Field(
        default=None,
        description="The language model of a seat that thinks. Or a list, where `default` is none.",
    )
    api_base: str | None = Field(default=None, description="Where that model is served.")
    latency: str | None = Field(default=None, description="How long the candidate's thoughts take.")
    families: tuple[Annotated[str, Folded], ...] = Field(default=(), description="By default all.")
    seed: int = Field(default=0, description="The first seed.")
    seeds: int = Field(
        default_factory=lambda given: given.get("suite", load_suite()).seeds,
        ge=1,
        le=10_000,
        description="How many seeds are played. By default, as the suite says.",
    )
    vary: dict[Annotated[str, Folded], Levels] = Field(
        default_factory=dict,
        max_length=2,
        description="Options of the seat, each with a list of values. Every combination is played too. "
        "A table of named variants, each a table of settings and seat options, gives a candidate for each.",
    )

    @property
    def title(self) -> str:
        """The candidate's one name."""
        return self.name or (f"{self.seat} with {self.model}" if self.model else self.seat)

    @property
    def command(self) -> str:
        """What plays it again, from a folder's source/."""
        if (
            self.name
            or self.vary not in ({}, {"latency": CURVE})
            or not isinstance(self.suite.written(), str)
        ):
            return "coplay sweep bench.toml"
        given = {"suite": self.suite.name, "seat": self.seat, "model": self.model, "api-base": self.api_base}
        options = [*given.items(), ("latency", self.latency), *(("family", each) for each in self.families)]
        options += [("seed", str(self.seed)), ("seeds", str(self.seeds))]
        words = [word for key, value in options if value for word in (f"--{key}", without_paths(value))]
        return shlex.join(["coplay", "bench", *words, *["--curve"] * bool(self.vary)])

    @property
    def scenarios(self) -> tuple[Scenario, ...]:
        return self.suite.scenarios_of(self.families)

    @property
    def points(self) -> list[dict[str, str]]:
        """Each combination of the varied options."""
        levels = itertools.product(*self.vary.values()) if self.vary else ()
        return [dict(zip(self.vary, each, strict=True)) for each in levels]

    def candidate(self, options: Mapping[str, str] | None = None) -> SeatSpec:
        """The candidate's seat, with these options laid over its own. Raises BadInput."""
        seat = ",".join([self.seat, *(f"{key}={value}" for key, value in (options or {}).items())])
        return resolve_candidate(
            seat, {"model": self.model, "api_base": self.api_base, "latency": self.latency}
        )

    def experiment(self) -> Experiment:
        """The sweep that plays it. Raises BadInput if the seat or a setting is wrong."""
        with noting_reads() as read:
            candidate = self.candidate()
        thinks = candidate.setup.traits.latency is not None or fold(split_seat(self.seat)[0]) == ORACLE
        if "latency" in self.vary and not thinks:
            raise BadInput(
                f"The seat {self.seat!r} has no thoughts, and so no latency to vary. Give one that thinks."
            )
        if any(len(set(levels)) < len(levels) for levels in self.vary.values()):
            raise BadInput("vary: a value is given twice. Remove one.")
        with noting_reads(read):
            conditions = list(self._conditions(candidate))
        experiment = Experiment(
            name="bench",
            about=self.about,
            seeds=tuple(range(self.seed, self.seed + self.seeds)),
            control=FLOOR,
            measures=(),
            factors={
                key: {each: level_seconds(each, Path()) for each in self.vary[key]} for key in self.vary
            },
            conditions=conditions,
            table=self.model_dump(mode="json", exclude_none=True),
            command=self.command,
            files=named_from(read, Path()),
        )
        if experiment.games > MAX_GAMES:
            raise BadInput(
                f"{experiment.games:,} games are over the limit of {MAX_GAMES:,}. Play fewer seeds."
            )
        return experiment

    def _conditions(self, candidate: SeatSpec) -> Iterator[Condition]:
        varied = [(point, self.candidate(point)) for point in self.points]
        # The candidate may itself be one of the points, which is then not played a second time.
        base = next((point for point, seat in varied if unnamed(seat) == unnamed(candidate)), {})
        for scenario in self.scenarios:
            teams: list[tuple[str, Mapping[str, str], Setup]] = [
                (CANDIDATE, base, scenario.with_seat(candidate)),
                (FLOOR, {}, scenario.with_floor()),
            ]
            if scenario.family != PLAIN:
                teams.append((CEILING, {}, scenario.with_ceiling()))
                teams += [
                    (VARIED, point, scenario.with_seat(seat)) for point, seat in varied if point != base
                ]
            for number, (team, point, setup) in enumerate(teams):
                words = [scenario.name, team, *([str(number - 2), *point.values()] if team == VARIED else [])]
                levels = {key: point.get(key) for key in self.vary}
                yield Condition(
                    safe_name("-".join(map(without_paths, words)))[:100], scenario.name, team, levels, setup
                )


def safe_name(name: str) -> str:
    """As part of a file's name."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


def unnamed(seat: SeatSpec) -> object:
    """Equal for two ways of writing one seat."""
    return replace(seat.setup, name="")
