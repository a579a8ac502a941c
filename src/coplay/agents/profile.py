"""An agent's profile: the settings that make every variant from the same parts."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from coplay.agents.models.settings import EXAMPLE_MODEL, ModelSettings
from coplay.agents.planning.question import Want
from coplay.agents.teammate.settings import DialogueSettings
from coplay.errors import BadInput
from coplay.files.classes import converted_arguments, load_class, options_of
from coplay.files.locations import Source
from coplay.files.settings import Folded, Time, fold, fold_key, parse_toml, validate
from coplay.files.text import read_text
from coplay.match.delay import Delay, parse_delay
from coplay.match.guard import TIME_LIMIT, TimeLimitText

BUILTIN = "builtin"
MODEL = "model"


def _words(value: Any) -> Any:
    """A list, or on the command line words joined by `+`."""
    words = re.findall(r"[^+\s]+", value) if isinstance(value, str) else value
    return [fold(word) for word in words] if isinstance(words, list | tuple) else words


Latency = Annotated[Delay, PlainValidator(lambda written: parse_delay(written)), PlainSerializer(str)]
Occasion = Literal["period", "message", "surprise", "failure", "idle"]


class Profile(ModelSettings, DialogueSettings):
    kind: Annotated[Literal["agent"], Folded] = Field(
        default="agent", description="Says that the file is an agent's profile."
    )
    about: str = Field(default="", description="A line on it, for `coplay list` and reports.")
    cooks: bool = Field(default=True, description="`false` is a seat with no chef.")
    think_on: Annotated[tuple[Occasion, ...], BeforeValidator(_words)] = Field(
        default=(
            "period",
            "message",
            "surprise",
            "failure",
        ),
        description="What sets off a thought, joined with `+` on the command line. With none there is no "
        "slow mind. With `idle`, the chef does only the task that a thought gives it.",
    )
    period: Time = Field(default="4s", description="The time from one question to the next.")
    planner: str = Field(
        default=BUILTIN, description="`builtin`, `model` or `module:Class`. Naming a model selects `model`."
    )
    latency: Latency | None = Field(
        default=None,
        description="How long a thought takes: any delay. By default `1s`, or `measured` for a model.",
    )
    thoughts_in_flight: Annotated[int, Field(ge=1, le=256)] = Field(
        default=1,
        description="How many thoughts may be under way. Raise it to make plans older without making them "
        "rarer.",
    )
    warm_start: bool = Field(
        default=False,
        description="Makes a plan before tick 0, at no cost in game time. A briefing is always read so.",
    )
    late_plans: Annotated[Literal["check", "apply", "drop"], Folded] = Field(
        default="check",
        description="A plan that arrives loses what events have overtaken (`check`), is used whole "
        "(`apply`), or is dropped if it is old (`drop`).",
    )
    max_plan_age: Time = Field(
        default="5s",
        description="Under `drop`, a plan whose state is older than this when it arrives is not used.",
    )
    tom: Annotated[Literal["both", "fast", "none"], Folded] = Field(
        default="both", description="Theory of mind: at `both` speeds, `fast` only, or `none`."
    )
    reflects: bool = Field(default=True, description="Keeps up to five guidelines from plan to plan.")
    architecture: str | None = Field(
        default=None,
        description="The `module:Class` of a `coplay.Agent`, which plays in place of the two minds.",
    )
    arguments: dict[str, Any] = Field(
        default_factory=dict,
        description="For the constructor of the architecture, or of a planner of your own.",
    )
    time_limit: TimeLimitText = Field(
        default=TIME_LIMIT,
        description="How long an architecture may take over a tick, or on the virtual clock your planner "
        "over a thought.",
    )

    def takes(self, key: str) -> bool:
        """Whether a setting of this name has any effect on this agent."""
        name = key.partition(".")[0]
        if key in self.arguments:
            return True
        if self.architecture:
            return name in ARCHITECTURE_KEYS
        if name in _MODEL_KEYS:
            return bool(self.think_on) and (
                self.planner == MODEL or (name == "timeout" and ":" in self.planner)
            )
        return name in Profile.model_fields and (bool(self.think_on) or name not in _THINKING_KEYS)

    def wants(self, directs: bool) -> tuple[Want, ...]:
        """The parts of a plan that this agent uses. `directs` is whether it gives other chefs their tasks."""
        asks_for_tasks = self.cooks and "idle" in self.think_on
        wanted: dict[Want, bool] = {
            "beliefs": self.tom == "both",
            "steering": self.cooks and not asks_for_tasks,
            "next": asks_for_tasks,
            "assignments": directs,
            "guidelines": self.reflects,
        }
        return tuple(part for part in wanted if wanted[part])


_MODEL_KEYS = tuple(ModelSettings.model_fields)
_THINKING_KEYS = ("latency", "period", "planner", "thoughts_in_flight", "warm_start", "late_plans")
ARCHITECTURE_KEYS = (
    *(key for key in _MODEL_KEYS if not key.startswith("prompt")),
    *("latency", "cooks", "time_limit"),
)
"""The settings that the seat of a `coplay.Agent` takes. All others are for its constructor."""


def load_profile(
    path: Path, options: Mapping[str, Any], slow_mind: Mapping[str, Any], beside: Path = Path()
) -> Profile:
    """Read an agent's file, and lay other settings over it.

    Args:
        path: The file.
        options: The seat's own, which outrank all.
        slow_mind: Those for every seat that thinks, such as `--latency`. They outrank the file.
        beside: The folder from which files named in either are taken.

    Raises:
        BadInput: A setting is wrong, or a file or class that one names cannot be read.
    """
    source = read_text(path)
    written = _anchored(parse_toml(source, path), path.parent)
    where = f"Seat {path.stem!r}"
    if architecture := validate(Profile, written, Source({path: source})).architecture:
        return architecture_profile(load_class(architecture), written, options, slow_mind, beside, where)
    shared, own = _anchored(slow_mind, beside), _anchored(options, beside)
    planner = str((written | shared | own).get("planner", BUILTIN))
    if ":" in planner:
        written["arguments"] = _arguments(_planner_class(planner, where), written, own, shared, where)
        own = _settings_in(own)
    shared = _settings_in(shared)
    if not validate(Profile, written | own, where).think_on:
        shared = {key: value for key, value in shared.items() if key == "memory"}
    profile = validate(Profile, written | shared | own, where)
    if not profile.think_on:
        return profile
    if profile.model and profile.planner in (BUILTIN, MODEL) and own.get("planner") != BUILTIN:
        from coplay.agents.planning.prompt import read_prompt

        text = profile.prompt_text or read_prompt(
            profile.prompt, beside if "prompt" in shared | own else path.parent
        )
        return _completed(profile.model_copy(update={"prompt_text": text}), where)
    if profile.planner not in (BUILTIN, MODEL) and ":" not in profile.planner:
        raise BadInput(f"{where}: planner: write builtin, model or module:Class, not {profile.planner!r}.")
    return _completed(profile.model_copy(update={"model": None, "api_base": None}), where)


def architecture_profile(
    made: type,
    written: Mapping[str, Any],
    options: Mapping[str, Any],
    slow_mind: Mapping[str, Any],
    beside: Path,
    where: str,
) -> Profile:
    """The profile of a `coplay.Agent` of this class. `written` is its file's table, and the rest as above."""
    shared, own = _anchored(slow_mind, beside), _anchored(options, beside)
    arguments = _arguments(made, written, own, shared, where, ARCHITECTURE_KEYS)
    settings = {**written, **_settings_in(shared | own, ARCHITECTURE_KEYS), "arguments": arguments}
    return _completed(validate(Profile, settings, where), where)


def _completed(profile: Profile, where: str) -> Profile:
    """With the planner and the latency that follow from whether it has a model."""
    if profile.model:
        return profile.model_copy(
            update={"planner": MODEL, "latency": profile.latency or parse_delay("measured")}
        )
    if profile.planner == MODEL:
        raise BadInput(f"{where} needs a language model. Name one, as in --model {EXAMPLE_MODEL}.")
    return profile.model_copy(update={"latency": profile.latency or parse_delay("1s")})


def _settings_in(table: Mapping[str, Any], keys: Collection[str] = ()) -> dict[str, Any]:
    return {k: v for k, v in table.items() if k.partition(".")[0] in (keys or Profile.model_fields)}


def _arguments(
    made: type,
    written: Mapping[str, Any],
    own: Mapping[str, Any],
    shared: Mapping[str, Any],
    where: str,
    keys: Collection[str] = (),
) -> dict[str, Any]:
    """For a constructor: every setting that it names, and the seat's options that are no settings."""
    named, settings = options_of(made), _settings_in(own, keys)
    arguments = {fold(key): value for key, value in written.get("arguments", {}).items()}
    arguments |= {key: value for key, value in shared.items() if key in named}
    arguments |= {key: value for key, value in own.items() if key in named or key not in settings}
    arguments = {key: str(value) if isinstance(value, Delay) else value for key, value in arguments.items()}
    converted_arguments(made, arguments, where, keys or Profile.model_fields)
    return arguments


def _anchored(settings: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The settings, with the files that they name taken from `folder`."""
    result = {fold_key(key): value for key, value in settings.items() if value is not None}
    if "latency" in result:
        result["latency"] = parse_delay(result["latency"], folder)
    for key in ("cache", "memory"):
        if isinstance(result.get(key), str | Path):
            result[key] = str(folder / os.path.expanduser(result[key]))  # noqa: PTH111 (Path's raises)
    if fold(result.get("planner")) in (BUILTIN, MODEL):
        result["planner"] = fold(result["planner"])
    return result


def _planner_class(name: str, where: str) -> Any:
    if not callable(getattr(made := load_class(name), "plan", None)):
        raise BadInput(f"{where}: planner: {name} has no method plan(self, world, question). Add one.")
    return made
