"""An agent's profile: the settings that make every variant from the same parts."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from coplay.agents.dialogue.settings import DialogueSettings
from coplay.agents.planners.llm.settings import EXAMPLE_MODEL, ModelSettings
from coplay.agents.planners.question import Want
from coplay.errors import BadInput
from coplay.files.classes import load_class
from coplay.files.locations import Source
from coplay.files.settings import Folded, Time, fold, fold_key, read_toml, validate
from coplay.files.text import read_text
from coplay.match.delay import Delay, parse_delay

BUILTIN = "builtin"
MODEL = "model"


def _words(value: Any) -> Any:
    """A list, or on the command line words joined by `+`."""
    words = re.findall(r"[^+\s]+", value) if isinstance(value, str) else value
    return [fold(word) for word in words] if isinstance(words, list | tuple) else words


Latency = Annotated[Delay, PlainValidator(lambda written: parse_delay(written)), PlainSerializer(str)]
Occasion = Literal["period", "message", "surprise", "failure", "idle"]


class Profile(ModelSettings, DialogueSettings):
    kind: Annotated[Literal["agent"], Folded] = "agent"
    about: str = ""
    cooks: bool = True
    think_on: Annotated[tuple[Occasion, ...], BeforeValidator(_words)] = (
        "period",
        "message",
        "surprise",
        "failure",
    )
    """With none, there is no slow mind. With `idle`, the chef does only the task that a thought gives it."""
    period: Time = "4s"
    planner: str = BUILTIN
    """`builtin`, `model` or `module:Class`. Giving a `model` turns `builtin` into `model`."""
    latency: Latency | None = None
    """`load_profile` fills it in: `measured` for a model, and otherwise 1s."""
    thoughts_in_flight: Annotated[int, Field(ge=1, le=256)] = 1
    warm_start: bool = False
    late_plans: Annotated[Literal["check", "apply", "drop"], Folded] = "check"
    max_plan_age: Time = "5s"
    """Under `drop`, a plan whose state is older than this when it arrives is not used."""
    tom: Annotated[Literal["both", "fast", "none"], Folded] = "both"
    """The speeds at which it models its partners."""
    reflects: bool = True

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


def load_profile(
    path: Path, options: Mapping[str, Any], slow_mind: Mapping[str, Any], beside: Path = Path()
) -> Profile:
    """The file's profile, under `slow_mind` if it has one, under the seat's own `options`."""
    written = _anchored(read_toml(path), path.parent)
    validate(Profile, written, Source({path: read_text(path)}))
    where = f"Seat {path.stem!r}"
    shared, own = _anchored(slow_mind, beside), _anchored(options, beside)
    if not validate(Profile, written | own, where).think_on:
        shared = {key: value for key, value in shared.items() if key == "memory"}
    if own.get("planner", MODEL) != MODEL:
        written, shared = (_without_model(each) for each in (written, shared))
    profile = validate(Profile, written | shared | own, where)
    if not profile.think_on:
        return profile
    if profile.model and profile.planner in (BUILTIN, MODEL):
        from coplay.agents.planners.llm.prompt import read_prompt

        text = profile.prompt_text or read_prompt(
            profile.prompt, beside if "prompt" in shared | own else path.parent
        )
        latency = profile.latency or parse_delay("measured")
        return profile.model_copy(update={"planner": MODEL, "prompt_text": text, "latency": latency})
    _check_planner(profile.planner, where)
    return profile.model_copy(update={"model": None, "latency": profile.latency or parse_delay("1s")})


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


def _without_model(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if key not in ("model", "api_base")}


def _check_planner(planner: str, where: str) -> None:
    if planner == MODEL:
        raise BadInput(
            f"{where} needs a language model. Name one with --model, as in --model {EXAMPLE_MODEL}."
        )
    if planner == BUILTIN:
        return
    if ":" not in planner:
        raise BadInput(f"{where}: planner: write builtin, model or module:Class, not {planner!r}.")
    if not callable(getattr(load_class(planner), "plan", None)):
        raise BadInput(f"{where}: planner: {planner} has no method plan(self, world, question). Add one.")
