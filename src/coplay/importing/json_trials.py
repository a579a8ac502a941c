"""Reads games in JSON Lines: one to a line, with one character for each action."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from coplay.errors import BadInput
from coplay.files.locations import SettingError, message
from coplay.files.settings import Folded, validate
from coplay.importing.trial import Trial, TrialStep, terrain
from coplay.worlds.kitchen import MAX_CHEFS, MAX_POINTS, Grid, Points, StartingChef, Ticks
from coplay.worlds.layouts.layout import Layout
from coplay.worlds.layouts.soups import Soups
from coplay.worlds.layouts.states import Orders, Snapshot
from coplay.worlds.state import Action

_LAYOUT_KEYS = {
    "orders": "start_all_orders",
    "bonus_orders": "start_bonus_orders",
    "soup_value": "delivery_reward",
    "cook_ticks": "cook_time",
    **{
        key: key
        for key in ("grid", "order_bonus", "onion_value", "tomato_value", "onion_time", "tomato_time")
    },
}


class _Player(StartingChef):
    held: None = None


class _Start(BaseModel):
    players: tuple[_Player, ...] = Field(min_length=1, max_length=MAX_CHEFS)
    objects: tuple[Any, ...] = Field((), max_length=0)


class _Game(BaseModel):
    model_config = ConfigDict(defer_build=True)

    layout: Annotated[str, Folded]
    rules: Annotated[Literal["auto_start", "interact_to_start"], Folded]
    ticks: Ticks
    actions: str
    rewards: tuple[tuple[int, Annotated[int, Field(ge=0, le=MAX_POINTS)]], ...] | None = None
    seats: tuple[Annotated[Literal["person", "agent", "script"], Folded], ...] = ()
    grid: Grid | None = None
    # These go on to a layout, and are checked here so that an error names them as the file does.
    orders: Orders = ()
    bonus_orders: Orders = ()
    soup_value: Points | None = None
    cook_ticks: Ticks | None = None
    start: _Start | None = None
    tick_ms: int | None = None
    states_sha256: str | None = None


def json_trial(data: Any, path: Path, place: str) -> Trial:
    """The game of one line's JSON, or BadInput."""
    where = f"{path}: {place}"
    game = validate(_Game, data, where)
    joint = _joint_actions(game, where)
    rewards = dict(game.rewards or ())
    unpaid = None if game.rewards is None else 0
    # A game without a grid of its own is a reference game, which a script played.
    kinds = game.seats or ("person" if game.grid else "script",) * len(joint[0])
    if len(kinds) != len(joint[0]):
        raise BadInput(f"{where}: seats: give one for each of the {len(joint[0])} chefs that have actions.")
    return Trial(
        path,
        game.layout,
        terrain(game.grid) if game.grid else None,
        _start(game),
        [TrialStep(place, actions, rewards.get(tick, unpaid)) for tick, actions in enumerate(joint)],
        kinds,
        rules=game.rules,
        soups=_soups(data, where) if game.grid else None,
        tick_ms=game.tick_ms,
        states_sha256=game.states_sha256,
    )


def _joint_actions(game: _Game, where: str) -> list[tuple[Action, ...]]:
    letters = game.actions.upper()
    chefs, over = divmod(len(letters), game.ticks)
    if over or not 1 <= chefs <= MAX_CHEFS or not set(letters) <= set(Action):
        raise BadInput(f"{where}: actions: give one of N S E W . I for each chef in {game.ticks} ticks.")
    return [tuple(map(Action, letters[at : at + chefs])) for at in range(0, len(letters), chefs)]


def _start(game: _Game) -> Snapshot | None:
    """The game's own start, or else that of its grid's digits."""
    cells = ((symbol, (x, y)) for y, row in enumerate(game.grid or ()) for x, symbol in enumerate(row))
    on_digits = [StartingChef(pos=pos) for symbol, pos in sorted(cells) if symbol.isdigit()][:MAX_CHEFS]
    chefs = game.start.players if game.start else on_digits
    players = [{"position": chef.pos, "orientation": chef.facing} for chef in chefs]
    return Snapshot.model_validate({"players": players}) if players else None


def _soups(data: dict[str, Any], where: str) -> Soups:
    layout = validate(
        Layout, {theirs: data[key] for key, theirs in _LAYOUT_KEYS.items() if key in data}, where
    )
    try:
        return layout.soups()
    except SettingError as mistake:
        raise BadInput(message(where, mistake.keys, str(mistake))) from None
