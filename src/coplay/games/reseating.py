"""The seats of a recording, built again from its header, as they were or changed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from coplay.agents.profile import BUILTIN, MODEL, Profile
from coplay.errors import BadInput
from coplay.files.settings import fold, is_option, validate
from coplay.games.seats import (
    LINK_DELAYS,
    SeatSpec,
    agent_spec,
    proxy_spec,
    resolve_seat,
    script_spec,
    split_seat,
)
from coplay.human_input.proxy.persona import persona_from
from coplay.match.delay import Delay
from coplay.match.recording import Recording
from coplay.match.seat import SeatSetup
from coplay.worlds.numbering import seat_number

SAME = "same"
STAND_IN = "typical"


def reseated(recording: Recording, seat: int, text: str, slow_mind: Mapping[str, Any]) -> SeatSpec:
    """Choose who takes a recorded seat in a fork.

    Args:
        recording: The game.
        seat: The seat's index.
        text: Any seat, or `same[,key=value]...` for the recorded one. A person is replaced by a proxy.
        slow_mind: Options for a seat that has a slow mind.

    Returns:
        The seat.

    Raises:
        BadInput: It is unknown, or the recorded one cannot be made again.
    """
    name, options = split_seat(text)
    if fold(name) != SAME:
        return resolve_seat(text, slow_mind)
    old, where = recording.header.seats[seat], f"{recording.path}: seat {seat_number(seat)}"
    changes = text[len(name) :].strip()
    links = {key: options.pop(key) for key in LINK_DELAYS if key in options}
    if old.kind in ("person", "remote"):
        spec = resolve_seat(STAND_IN + changes)
    elif old.kind == "proxy":
        spec = proxy_spec(old, persona_from(old.settings, options, where))
    elif old.kind == "agent":
        spec = _agent(old, {**slow_mind, **options} if old.traits.thinks else options, where)
    elif old.kind == "script" and not options:
        # The recording has the keys as they were played, with the delay already in them.
        keys = "".join(frame.actions[seat] for frame in recording.frames()) if old.cooks else ""
        old = replace(old, act=Delay())
        spec = script_spec(old, keys)
    elif old.kind == "script":
        raise BadInput(f"{where} is a script, which takes no options but {', '.join(LINK_DELAYS)}.")
    else:
        raise BadInput(f"{where} was the plug-in {old.name!r}. To run its code again, name it with --seat.")
    given = resolve_seat(",".join(["remote", *(f"{key}={value}" for key, value in links.items())])).setup
    delays = {key: getattr(given if key in links else old, key) for key in LINK_DELAYS}
    name = spec.setup.name if old.kind in ("person", "remote") else old.name + changes
    return replace(spec, setup=replace(spec.setup, name=name, **delays))


def _agent(old: SeatSetup, options: Mapping[str, Any], where: str) -> SeatSpec:
    """A recording may come from anyone, so it chooses no server to send a key to, no code and no folder."""
    planner, architecture = old.traits.planner, old.traits.architecture
    if architecture and not architecture.startswith("coplay.architectures."):
        raise BadInput(f"{where} was the agent {old.name!r}. To run its code again, name it with --seat.")
    if planner == MODEL and old.traits.api_base and "api_base" not in options:
        raise BadInput(f"{where} used a model at {old.traits.api_base!r}. Give --api-base to call it again.")
    if planner not in (BUILTIN, MODEL) or "planner" in options or (planner != MODEL and "model" in options):
        raise BadInput(
            f"{where}: `{SAME}` keeps only the built-in planner or a model, and cannot change between them. "
            f"Write the seat out, as in --seat {old.name!r}."
        )
    if planner == MODEL and (used := old.settings.get("options")) and not any(map(is_option, options)):
        raise BadInput(
            f"{where} sent its model the options {used!r:.200}. Give them again, as options.KEY=VALUE."
        )
    if planner == MODEL and "$question" in str(old.settings.get("prompt_text")):
        raise BadInput(f"{where} used the JSON prompt, which is gone. Write the seat out, as in --seat dual.")
    return agent_spec(
        old,
        validate(
            Profile, {**old.settings, "cache": None, "options": {}, "api_key_env": None, **options}, where
        ),
    )
