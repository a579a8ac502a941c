"""An agent's profile: its class, with the settings of its seat and the arguments of its constructor."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, PlainValidator

from coplay.agents.models.secrets import check_no_secret_among
from coplay.agents.models.settings import EXAMPLE_MODEL, ModelSettings
from coplay.agents.planning.question import Want
from coplay.agents.teammate.settings import TeammateSettings
from coplay.errors import BadInput
from coplay.files.classes import converted_arguments, load_class, options_of
from coplay.files.locations import Source
from coplay.files.settings import Folded, Time, fold, fold_key, parse_toml, validate
from coplay.files.text import read_text
from coplay.match.delay import Delay, Unfitted, parse_delay
from coplay.match.guard import TIME_LIMIT, TimeLimitText
from coplay.match.seat import only_plans

BUILTIN = "builtin"
MODEL = "model"
DUAL = "coplay.architectures.dual:Dual"
_UNTIL_FITTED = Unfitted("measured", "measured", ())


def _words(value: Any) -> Any:
    """A list, or on the command line words joined by `+`."""
    words = re.findall(r"[^+\s]+", value) if isinstance(value, str) else value
    return [fold(word) for word in words] if isinstance(words, list | tuple) else words


Latency = Annotated[Delay, PlainValidator(lambda written: parse_delay(written)), PlainSerializer(str)]
Occasion = Literal["period", "message", "surprise", "failure", "idle"]


class Profile(ModelSettings, TeammateSettings):
    kind: Annotated[Literal["agent"], Folded] = Field(
        default="agent", description="Says that the file is an agent's profile."
    )
    about: str = Field(default="", description="A line on it, for `coplay list` and reports.")
    architecture: Annotated[str, BeforeValidator(lambda name: name or DUAL)] = Field(
        default=DUAL, description="The `module:Class` of the `coplay.Agent` that plays."
    )
    teammate: bool | None = Field(
        default=None,
        description="Whether it keeps standing rules, carries out requests and answers. By default, as its "
        "class says.",
    )
    cooks: bool = Field(default=True, description="`false` is a seat with no chef.")
    think_on: Annotated[tuple[Occasion, ...], BeforeValidator(_words)] = Field(
        default=("period", "message", "surprise", "failure"),
        description="What sets off a thought, joined with `+` on the command line. With none there is no "
        "slow mind. With `idle`, the chef does only the task that a thought gives it.",
    )
    period: Time | None = Field(
        default=None,
        description="The time from one question to the next. By default 4 s, and up to 16 s while no order "
        "comes or goes and no partner turns to new work.",
    )
    planner: str = Field(
        default=BUILTIN, description="`builtin`, `model` or `module:Class`. Naming a model selects `model`."
    )
    latency: Latency | None = Field(
        default=None,
        description="How long a thought takes: any delay. By default `1s`. For a model it is `measured` in "
        "one game, and fitted to a few timed calls in a sweep or a bench.",
    )
    fitted: dict[str, Annotated[str, AfterValidator(lambda text: str(parse_delay(text)))]] = Field(
        default_factory=dict,
        description="A sweep fills it in with the latency that it fitted for each model that the seat asks. "
        "Any other call of the seat is then `measured`.",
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
    hands: str | dict[str, Any] = Field(
        default="", description="A persona, at whose pace and with whose slips the agent's keys are pressed."
    )
    arguments: dict[str, Any] = Field(
        default_factory=dict,
        description="For the constructor of the architecture, or of a planner of your own.",
    )
    time_limit: TimeLimitText = Field(
        default=TIME_LIMIT,
        description="How long your own agent may take over a tick, or on the virtual clock your planner "
        "over a thought.",
    )

    @property
    def is_shipped(self) -> bool:
        """Whether its class is one of coplay's own."""
        return self.architecture.startswith("coplay.architectures.")

    @property
    def needs_a_fit(self) -> bool:
        return isinstance(self.latency, Unfitted)

    def takes(self, key: str) -> bool:
        """Whether a setting of this name has any effect on this agent."""
        name = key.partition(".")[0]
        if key in self.arguments:
            return True
        if name in _MODEL_KEYS and self.is_shipped:
            return bool(
                self.model
                or (name == "timeout" and (":" in self.planner or not only_plans(self.architecture)))
            )
        if name in TeammateSettings.model_fields:
            return bool(self.teammate)
        return name in Profile.model_fields and (bool(self.think_on) or name not in _THINKING_KEYS)

    def class_arguments(self, made: type) -> dict[str, Any]:
        """For the agent's constructor. Beside a planner of one's own, only those that it names."""
        named = options_of(made)
        return {
            key: value for key, value in self.arguments.items() if ":" not in self.planner or key in named
        }

    def planner_arguments(self) -> dict[str, Any]:
        if ":" not in self.planner:
            return {}
        named = options_of(load_class(self.planner))
        return {key: value for key, value in self.arguments.items() if key in named or "**" in named}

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
_ALWAYS_THE_SEATS = (
    *(key for key in _MODEL_KEYS if not key.startswith("prompt")),
    *("latency", "cooks", "time_limit"),
)
"""Any other setting that an agent's constructor names is the constructor's alone."""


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
    name = options.get("architecture") or validate(Profile, written, Source({path: source})).architecture
    written["architecture"] = name
    return class_profile(
        load_class(name), written, options, slow_mind, beside, f"Seat {path.stem!r}", path.parent
    )


def class_profile(
    made: Any,
    written: Mapping[str, Any],
    options: Mapping[str, Any],
    slow_mind: Mapping[str, Any],
    beside: Path,
    where: str,
    home: Path | None = None,
) -> Profile:
    """The profile of a `coplay.Agent`, or of one that is made already.

    `written` is its file's table, and `home` that file's folder. The rest is as for `load_profile`.
    """
    named = options_of(made) if isinstance(made, type) else {}
    theirs = {key for key in Profile.model_fields if key in named or "**" in named}.difference(
        _ALWAYS_THE_SEATS
    )
    defaults = {"teammate": getattr(made, "teammate", False) is True, **getattr(made, "_coplay_settings", {})}
    written = _anchored(defaults, beside) | dict(written)
    shared, own = (_anchored(_settings_in(each, theirs), beside) for each in (slow_mind, options))
    if not validate(Profile, written | own, where).think_on:
        shared = {key: value for key, value in shared.items() if key == "memory"}
    profile = validate(Profile, written | shared | own, where)

    takers = [made] * isinstance(made, type) + (
        [_planner_class(profile.planner, where)] if ":" in profile.planner else []
    )
    names = {name for taker in takers for name in options_of(taker)}
    arguments = {fold(key): value for key, value in profile.arguments.items()}
    arguments |= {
        fold_key(key): value
        for key, value in slow_mind.items()
        if fold_key(key) in names and value is not None
    }
    arguments |= {key: value for key, value in options.items() if key in names or key not in own}
    arguments = {key: str(value) if isinstance(value, Delay) else value for key, value in arguments.items()}
    profile = profile.model_copy(update={"arguments": arguments})
    _check_arguments(profile, takers, where)

    if (
        profile.model
        and profile.planner in (BUILTIN, MODEL)
        and own.get("planner") != BUILTIN
        and profile.think_on
    ):
        from coplay.agents.planning.prompt import read_prompt

        text = profile.prompt_text or read_prompt(
            profile.prompt, beside if "prompt" in shared | own else home or beside
        )
        profile = profile.model_copy(update={"planner": MODEL, "prompt_text": text})
    elif profile.planner == MODEL and profile.think_on:
        raise BadInput(f"{where} needs a language model. Name one, as in --model {EXAMPLE_MODEL}.")
    elif profile.planner not in (BUILTIN, MODEL) and ":" not in profile.planner:
        raise BadInput(f"{where}: planner: write builtin, model or module:Class, not {profile.planner!r}.")
    elif only_plans(profile.architecture):
        profile = profile.model_copy(update={"model": None, "api_base": None})
    if profile.api_key_env and not os.environ.get(profile.api_key_env):
        raise BadInput(
            f"{where}: api_key_env is the name of an environment variable, and that one is not set."
        )
    latency = profile.latency or (_UNTIL_FITTED if profile.model else parse_delay("1s"))
    return profile.model_copy(update={"latency": latency}) if profile.think_on else profile


def _settings_in(table: Mapping[str, Any], but: Collection[str]) -> dict[str, Any]:
    keys = Profile.model_fields.keys() - set(but)
    return {key: value for key, value in table.items() if fold_key(key).partition(".")[0] in keys}


def _check_arguments(profile: Profile, takers: list[Any], where: str) -> None:
    """An argument goes to the constructors that name it. One that none names is for the last to refuse."""
    check_no_secret_among(profile.arguments, where)
    for taker in takers:
        others = {name for each in takers if each is not taker for name in options_of(each)}
        named, last = options_of(taker), taker is takers[-1]
        given = {k: v for k, v in profile.arguments.items() if k in named or (last and k not in others)}
        converted_arguments(taker, given, where, Profile.model_fields)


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
