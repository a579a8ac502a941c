"""From what a user writes for a seat, such as `dual,latency=2s`, to a seat that can play."""

import inspect
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from coplay.agents.models.secrets import check_no_secret_among
from coplay.agents.models.settings import ModelSettings
from coplay.agents.profile import Profile, class_profile, load_profile
from coplay.agents.runtime.agent import Agent, is_architecture
from coplay.agents.runtime.seat import AgentSeat
from coplay.errors import BadInput, Notice
from coplay.files.classes import (
    converted_arguments,
    instantiate,
    load_class,
    name_of,
    options_of,
    own_class,
    portable,
)
from coplay.files.settings import Settings, fold, fold_key, read_toml, suggest, validate
from coplay.files.shipped import is_path, named, shipped
from coplay.games.hands import HandsSeat, limits_in
from coplay.games.script import ScriptSeat, read_keys
from coplay.human_input.proxy.persona import Persona, load_persona
from coplay.human_input.proxy.seat import Proxy
from coplay.match.delay import Delay, parse_delay
from coplay.match.guard import TIME_LIMIT, TimeLimitText
from coplay.match.plugin import BackgroundSeat, PluginSeat
from coplay.match.seat import Player, Seat, SeatKind, SeatSetup
from coplay.reference_players.catalogue import ORACLE, REFERENCE_PLAYERS

LINK_DELAYS = ("see", "act", "say")
"""The options that any seat takes, for its link to the match."""
_FROM_THE_KITCHEN = ("mdp", "mlam")
"""The arguments of an Overcooked-AI agent that are made when its game starts."""


class _PlayerSettings(Settings):
    time_limit: TimeLimitText


@dataclass(frozen=True)
class SeatSpec:
    """A seat with every file read and every setting checked. One made from text can be pickled."""

    setup: SeatSetup
    make: Callable[[str], Seat] | None
    """Builds the seat for a game on the clock of this name. None for `keyboard` and `remote`: the window or
    the host brings the seat, with `seated`."""
    profile: Profile | None = None
    """An agent's settings."""
    source: str = ""
    """The user's own class in this seat, as `module:Class`, if it has one."""
    keys: str = ""
    """What a script plays."""

    def takes(self, key: str) -> bool:
        """Whether a setting of this name has any effect on this seat."""
        return self.profile.takes(key) if self.profile else key in self.setup.settings.get("arguments", ())

    def fitted(self, fits: Mapping[str, str]) -> "SeatSpec":
        """This spec with the latencies that were fitted for these servers, if it needs them."""
        profile = self.profile
        if not (
            profile and profile.needs_a_fit and profile.server in fits and isinstance(self.make, partial)
        ):
            return self
        named = {key.partition(" ")[0]: None for key in fits}
        own = {model: fits[key] for model in named if (key := profile.with_model(model).server) in fits}
        profile = profile.model_copy(update={"fitted": own, "latency": parse_delay(fits[profile.server])})
        made, _, name = self.make.args
        setup = replace(self.setup, settings=profile.model_dump(mode="json"))
        return replace(self, setup=setup, profile=profile, make=partial(_agent, made, profile, name))

    def seated(self, seat: Seat) -> "SeatSpec":
        """This spec with a ready-made seat in it."""
        return replace(self, make=lambda clock: seat)


SeatLike = str | Path | SeatSpec | Player | Agent | type[Agent]


def agent_spec(
    setup: SeatSetup, profile: Profile, own: Agent | type[Agent] | None = None, beside: Path = Path()
) -> SeatSpec:
    """Put an agent in a seat.

    Args:
        setup: The seat's name and delays.
        profile: The agent's settings.
        own: Its architecture, where that is given as an object and not by name.
        beside: The folder from which the path of its `hands` is taken.

    Returns:
        The seat.

    Raises:
        BadInput: Its architecture is no `coplay.Agent`.
    """
    name = profile.architecture
    made = type(own) if isinstance(own, Agent) else own or load_class(name)
    if not is_architecture(made):
        raise BadInput(f"Seat {setup.name!r}: architecture: {name} is not a subclass of coplay.Agent.")
    if not inspect.iscoroutinefunction(made.run) or made.run is Agent.run:
        raise BadInput(f"Seat {setup.name!r}: {name} needs the method `async def run(self)`. Add it.")
    if profile.teammate is None:
        profile = profile.model_copy(update={"teammate": made.teammate is True})
    if profile.hands:
        profile = profile.model_copy(update={"hands": limits_in(profile.hands, beside)})
    setup = replace(setup, kind="agent", cooks=profile.cooks, settings=profile.model_dump(mode="json"))
    classes = [made, *([load_class(profile.planner)] if ":" in profile.planner else [])]
    make = partial(_agent, own or portable(made, name), profile, setup.name)
    return SeatSpec(setup, make, profile, " ".join(filter(None, map(own_class, classes))))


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
    return SeatSpec(setup, partial(_script, keys), keys=keys)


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
    shared = slow_mind or {}
    if not isinstance(seat, str | Path):
        return _object_spec(seat, shared, beside)
    seat = str(seat)
    name, options = split_seat(seat)
    link: dict[str, Any] = {key: _link_delay(seat, options.pop(key, "0"), beside) for key in LINK_DELAYS}

    def setup(kind: SeatKind) -> SeatSetup:
        return SeatSetup(seat, kind, **link)

    if path := _seat_file(name, beside):
        if kind_of(path) == "agent":
            return _checked(
                agent_spec(setup("agent"), load_profile(path, options, shared, beside), None, beside), options
            )
        return proxy_spec(setup("proxy"), load_persona(path, options))
    if fold(name) in REFERENCE_PLAYERS:
        return _reference_spec(setup("plugin"), fold(name), options, shared)
    if fold(name) == "keyboard":
        _only(seat, options, "keys")
        return SeatSpec(replace(setup("person"), settings=options), None)
    if ":" in name and not name.lower().startswith("keys:"):
        if not is_architecture(made := load_class(name)):
            return _player_spec(setup("plugin"), made, name, options, shared)
        profile = class_profile(made, {"architecture": name}, options, shared, beside, f"Seat {name!r}")
        return _checked(agent_spec(setup("agent"), profile, None, beside), options)
    _only(seat, options)
    if fold(name) == "remote":
        return SeatSpec(setup("remote"), None)
    if name.lower().startswith("keys:"):
        return script_spec(setup("script"), read_keys(beside / name[len("keys:") :]))
    known = ["keyboard", "remote", *shipped("agents"), *shipped("human_input"), *REFERENCE_PLAYERS]
    raise BadInput(f"There is no seat named {name!r}. {suggest(name, known)}")


def warn_of_unused(slow_mind: Mapping[str, Any], specs: Collection[SeatSpec]) -> None:
    """Warn of each of the settings for every seat that thinks, such as `model`, that none of these takes."""
    for key, value in slow_mind.items():
        if value is not None and not any(spec.takes(fold_key(key)) for spec in specs):
            cause = "No language model plays" if key in ModelSettings.model_fields else "No seat takes it"
            if key == "api_base" and not slow_mind.get("model"):
                cause += ": --api-base needs --model"
            warnings.warn(f"The setting {key} has no effect. {cause}.", Notice, stacklevel=2)


def kind_of(path: Path) -> str:
    """Whether a seat's file is an `agent` or a `persona`, by its `kind` key."""
    kind = fold(read_toml(path).get("kind"))
    if kind not in ("agent", "persona"):
        raise BadInput(
            f'{path}: this is not a seat\'s file. One begins with kind = "agent" or kind = "persona".'
        )
    return str(kind)


def _checked(spec: SeatSpec, options: Mapping[str, str]) -> SeatSpec:
    for key in options:
        if not spec.takes(key):
            text = f"Seat {spec.setup.name!r}: the setting {key} has no effect on this agent."
            warnings.warn(text, Notice, stacklevel=2)
    return spec


def _object_spec(seat: Any, slow_mind: Mapping[str, Any], beside: Path) -> SeatSpec:
    """A player, an agent or an agent's class that is given from Python."""
    made = seat if is_architecture(seat) else type(seat)
    name = name_of(made)
    if not is_architecture(made):
        make = partial(_plugin, _player(seat, name), name, TIME_LIMIT)
        return SeatSpec(SeatSetup(name, "plugin"), make, source=own_class(made))
    profile = class_profile(seat, {"architecture": name}, {}, slow_mind, beside, f"Seat {name}")
    return agent_spec(SeatSetup(name, "agent"), profile, seat)


def _player_spec(
    setup: SeatSetup, made: Any, name: str, options: Mapping[str, str], shared: Mapping[str, Any]
) -> SeatSpec:
    where, named = f"Seat {setup.name!r}", options_of(made)
    limit = validate(
        _PlayerSettings, {"time_limit": {**shared, **options}.get("time_limit", TIME_LIMIT)}, where
    )
    arguments = {key: value for key, value in shared.items() if key in named and value is not None}
    arguments |= {key: value for key, value in options.items() if key != "time_limit"}
    supplied = [] if hasattr(made, "act") else [key for key in _FROM_THE_KITCHEN if key in named]
    check_no_secret_among(arguments, where)
    converted_arguments(made, arguments, where, (*LINK_DELAYS, "time_limit"), supplied)
    make = partial(_named_plugin, portable(made, name), arguments, supplied, name, limit.time_limit)
    settings = {"arguments": arguments} if arguments else {}
    return SeatSpec(replace(setup, settings=settings), make, source=own_class(made))


def _reference_spec(
    setup: SeatSetup, name: str, options: Mapping[str, str], shared: Mapping[str, Any]
) -> SeatSpec:
    player = REFERENCE_PLAYERS[name]
    given = {key: shared[key] for key in player.settings.model_fields if shared.get(key) is not None}
    settings = validate(player.settings, given | dict(options), f"Seat {setup.name!r}")
    recorded = {"about": player.about, **({"privileged": True} if name == ORACLE else {})}
    arguments = settings.model_dump(mode="json")
    setup = replace(setup, settings=recorded | arguments | {"arguments": arguments})
    return SeatSpec(setup, partial(_reference, name, settings))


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


def _only(seat: str, options: Mapping[str, str], *allowed: str) -> None:
    for key in options:
        if key not in allowed:
            raise BadInput(f"Seat {seat!r}: unknown key {key!r}. {suggest(key, (*LINK_DELAYS, *allowed))}")


def _player(player: Any, name: str) -> Player:
    if hasattr(player, "set_agent_index") and not hasattr(player, "act") and not isinstance(player, type):
        return _overcooked(lambda: player, ())
    if hasattr(player, "plan") and not hasattr(player, "act"):
        raise BadInput(f"Seat {name} is a planner. Seat it as dual,planner={name}.")
    if isinstance(player, type) or not callable(getattr(player, "act", None)):
        raise BadInput(f"Seat {name} is not a player. Give an instance of a class with an act(view) method.")
    return player  # type: ignore[no-any-return]


def _overcooked(make: Callable[..., Any], supplied: Sequence[str]) -> Player:
    from coplay.overcooked.player import OvercookedPlayer  # Only here, since it imports numpy.

    return OvercookedPlayer(make, supplied)


def _proxy(persona: Persona, clock: str) -> Seat:
    return Proxy(persona)


def _reference(name: str, settings: Settings, clock: str) -> Seat:
    return REFERENCE_PLAYERS[name].make(settings)


def _script(keys: str, clock: str) -> Seat:
    return ScriptSeat(keys)


def _agent(made: Any, profile: Profile, name: str, clock: str) -> Seat:
    made = load_class(made) if isinstance(made, str) else made
    agent = made if isinstance(made, Agent) else instantiate(made, profile.class_arguments(made))
    return (HandsSeat if profile.hands else AgentSeat)(agent, profile, name, wall=clock == "wall")


def _plugin(player: Player, name: str, limit: str, clock: str) -> Seat:
    seat = PluginSeat(player, name, limit)
    return BackgroundSeat(seat) if clock == "wall" else seat


def _named_plugin(
    made: Any, arguments: Mapping[str, Any], supplied: Sequence[str], name: str, limit: str, clock: str
) -> Seat:
    if supplied:
        made = load_class(made) if isinstance(made, str) else made
        player = _overcooked(
            partial(made, **converted_arguments(made, arguments, name, (), supplied)), supplied
        )
    else:
        player = _player(instantiate(made, arguments), name)
    return _plugin(player, name, limit, clock)
