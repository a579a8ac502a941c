"""From what a user writes for a seat, such as `dual,latency=2s`, to a seat that can play."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from coplay.agents.profile import Profile, load_profile
from coplay.agents.seat import AgentSeat
from coplay.errors import BadInput
from coplay.files.classes import instantiate, load_class
from coplay.files.settings import fold, fold_key, read_toml, suggest
from coplay.files.shipped import is_path, named, shipped
from coplay.games.script import ScriptSeat, read_keys
from coplay.human_input.proxy.persona import Persona, load_persona
from coplay.human_input.proxy.seat import Proxy
from coplay.match.delay import Delay, parse_delay
from coplay.match.plugin import BackgroundSeat, PluginSeat
from coplay.match.seat import LateActions, Player, Seat, SeatKind, SeatSetup

LINK_DELAYS = ("see", "act", "say")
LINK_KEYS = (*LINK_DELAYS, "late_actions")
"""The options that any seat takes, for its link to the match."""


@dataclass(frozen=True)
class SeatSpec:
    """A seat with every file read and every setting checked. One made from text can be pickled."""

    setup: SeatSetup
    make: Callable[[str], Seat] | None
    """Builds the seat for a game on the clock of this name. None for `keyboard` and `remote`: the window or
    the host brings the seat, with `seated`."""
    profile: Profile | None = None
    """An agent's settings."""

    def seated(self, seat: Seat) -> "SeatSpec":
        """This spec with a ready-made seat in it."""
        return replace(self, make=lambda clock: seat)


SeatLike = str | Path | SeatSpec | Player


def agent_spec(setup: SeatSetup, profile: Profile) -> SeatSpec:
    """Put an agent in a seat.

    Args:
        setup: The seat's name and delays.
        profile: The agent's settings.

    Returns:
        The seat.
    """
    setup = replace(setup, kind="agent", cooks=profile.cooks, settings=profile.model_dump(mode="json"))
    return SeatSpec(setup, partial(_agent, profile), profile)


def proxy_spec(setup: SeatSetup, persona: Persona) -> SeatSpec:
    """Put a proxy in a seat.

    Args:
        setup: The seat's name and delays.
        persona: The proxy's settings.

    Returns:
        The seat.
    """
    setup = replace(setup, kind="proxy", settings=persona.model_dump(mode="json"))
    return SeatSpec(setup, partial(_proxy, persona))


def script_spec(setup: SeatSetup, keys: str) -> SeatSpec:
    """The seat of `setup`, taken by a script that plays these keys, one a tick."""
    return SeatSpec(setup, partial(_script, keys))


def split_seat(text: str) -> tuple[str, dict[str, str]]:
    """Split a seat's text.

    Args:
        text: `NAME[,key=value]...`

    Returns:
        The name and the options.

    Raises:
        BadInput: An option is malformed.
    """
    name, *pairs = (part.strip() for part in text.split(","))
    options = {}
    for pair in filter(None, pairs):
        key, equals, value = pair.partition("=")
        if not equals:
            raise BadInput(
                f"Seat {text!r}: {pair!r} is not key=value. Write a seat as in dual,latency=2s,see=200ms."
            )
        options[fold_key(key)] = value.strip()
    return name, options


def resolve_seat(
    seat: SeatLike, slow_mind: Mapping[str, Any] | None = None, beside: Path = Path()
) -> SeatSpec:
    """Check a seat and read its files.

    Args:
        seat: Text as on the command line, a player object or a `SeatSpec`.
        slow_mind: Options, such as `latency` and `model`, for a seat with a slow mind that does not set
            them.
        beside: The folder from which relative paths are taken.

    Returns:
        The seat, ready to be made.

    Raises:
        BadInput: Its name, an option or one of its files is wrong.
    """
    if isinstance(seat, SeatSpec):
        return seat
    if isinstance(seat, Path):
        seat = str(seat)
    if not isinstance(seat, str):
        name = f"{type(seat).__module__}:{type(seat).__qualname__}"
        return SeatSpec(SeatSetup(name, "plugin"), partial(_plugin, _player(seat, name), name))

    name, options = split_seat(seat)
    link: dict[str, Any] = {key: _link_delay(seat, options.pop(key, "0"), beside) for key in LINK_DELAYS}
    link["late_actions"] = _late_actions(seat, options.pop("late_actions", "queue"))

    def setup(kind: SeatKind) -> SeatSetup:
        return SeatSetup(seat, kind, **link)

    if path := _seat_file(name, beside):
        if kind_of(path) == "agent":
            return agent_spec(setup("agent"), load_profile(path, options, slow_mind or {}, beside))
        return proxy_spec(setup("proxy"), load_persona(path, options))
    if fold(name) == "keyboard":
        _only(seat, options, "keys")
        return SeatSpec(replace(setup("person"), settings=options), None)
    _only(seat, options)
    if fold(name) == "remote":
        return SeatSpec(setup("remote"), None)
    if name.lower().startswith("keys:"):
        return script_spec(setup("script"), read_keys(beside / name[len("keys:") :]))
    if ":" in name:
        load_class(name)
        return SeatSpec(setup("plugin"), partial(_named_plugin, name))
    known = ["keyboard", "remote", *shipped("agents"), *shipped("human_input")]
    raise BadInput(f"There is no seat named {name!r}. {suggest(name, known)}")


def kind_of(path: Path) -> str:
    """Whether a seat's file is an `agent` or a `persona`, by its `kind` key."""
    kind = fold(read_toml(path).get("kind"))
    if kind not in ("agent", "persona"):
        raise BadInput(
            f'{path}: this is not a seat\'s file. One begins with kind = "agent" or kind = "persona".'
        )
    return str(kind)


def _seat_file(name: str, beside: Path) -> Path | None:
    if name.lower().startswith("keys:"):
        return None
    if name.lower().endswith(".py"):
        raise BadInput(
            f"Seat {name!r}: name a player by its module and class, as in {Path(name).stem}:Player."
        )
    if name.lower().endswith(".toml") or (is_path(name) and ":" not in name):
        return beside / name
    return (shipped("agents") | named("human_input")).get(fold(name))


def _link_delay(seat: str, text: str, beside: Path) -> Delay:
    delay = parse_delay(text, beside)
    if delay.of_answer:
        raise BadInput(
            f"Seat {seat!r}: only latency can be {delay.kind}. Give see, act and say a time, such as 200ms."
        )
    return delay


def _late_actions(seat: str, text: str) -> str:
    if fold(text) not in get_args(LateActions):
        raise BadInput(f"Seat {seat!r}: late_actions is queue or newest, not {text!r}.")
    return str(fold(text))


def _only(seat: str, options: Mapping[str, str], *allowed: str) -> None:
    for key in options:
        if key not in allowed:
            raise BadInput(f"Seat {seat!r}: unknown key {key!r}. {suggest(key, (*LINK_KEYS, *allowed))}")


def _player(player: Any, name: str) -> Player:
    if hasattr(player, "plan") and not hasattr(player, "act"):
        raise BadInput(f"Seat {name} is a planner. Seat it as dual,planner={name}.")
    if isinstance(player, type) or not callable(getattr(player, "act", None)):
        raise BadInput(f"Seat {name} is not a player. Give an instance of a class with an act(view) method.")
    return player  # type: ignore[no-any-return]


def _agent(profile: Profile, clock: str) -> Seat:
    return AgentSeat(profile, wall=clock == "wall")


def _proxy(persona: Persona, clock: str) -> Seat:
    return Proxy(persona)


def _script(keys: str, clock: str) -> Seat:
    return ScriptSeat(keys)


def _plugin(player: Player, name: str, clock: str) -> Seat:
    seat = PluginSeat(player, name)
    return BackgroundSeat(seat) if clock == "wall" else seat


def _named_plugin(name: str, clock: str) -> Seat:
    return _plugin(_player(instantiate(name), name), name, clock)
