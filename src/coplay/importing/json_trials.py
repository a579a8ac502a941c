"""Reads games in JSON Lines: one to a line, with one character for each action."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from coplay.errors import BadInput
from coplay.files.locations import SettingError, message
from coplay.files.settings import Folded, validate
from coplay.files.text import read_lines
from coplay.importing.trial import Soups, Trial, TrialStep, soups_of, terrain
from coplay.worlds.kitchen import MAX_CHEFS, MAX_POINTS, Grid, StartingChef, Ticks
from coplay.worlds.layout import Layout, Snapshot
from coplay.worlds.load import build_world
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

    id: str | None = None
    layout: Annotated[str, Folded]
    rules: Annotated[Literal["auto_start", "interact_to_start"], Folded]
    ticks: Ticks
    actions: str
    rewards: tuple[tuple[int, Annotated[int, Field(ge=0, le=MAX_POINTS)]], ...] | None = None
    grid: Grid | None = None
    start: _Start | None = None
    tick_ms: int | None = None
    states_sha256: str | None = None


def read_json_trials(path: Path) -> Iterator[Trial]:
    for line, text in read_lines(path):
        where = f"{path}: line {line}"
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            raise BadInput(f"{where}: not a whole JSON object. If the file was cut off, remove it.") from None
        if isinstance(data, dict) and "coplay" in data:
            raise BadInput(f"{path}: this is a coplay recording already. Give it to `coplay measure`.")
        game = validate(_Game, data, where)
        joint = _joint_actions(game, where)
        rewards = dict(game.rewards or ())
        unpaid = None if game.rewards is None else 0
        yield Trial(
            path,
            game.id or f"game-{line}",
            game.layout,
            terrain(game.grid) if game.grid else None,
            _snapshot(game.start) if game.start else None,
            [TrialStep(line, actions, rewards.get(tick, unpaid)) for tick, actions in enumerate(joint)],
            # A game without a grid of its own is a reference game, which a script played.
            ("person" if game.grid else "script",) * len(joint[0]),
            auto_start=game.rules == "auto_start",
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


def _snapshot(start: _Start) -> Snapshot:
    players = [{"position": player.pos, "orientation": player.facing} for player in start.players]
    return Snapshot.model_validate({"players": players})


def _soups(data: dict[str, Any], where: str) -> Soups:
    layout = validate(
        Layout, {theirs: data[key] for key, theirs in _LAYOUT_KEYS.items() if key in data}, where
    )
    try:
        return soups_of(build_world(layout.table("game"), where))
    except SettingError as mistake:
        raise BadInput(message(where, mistake.keys, str(mistake))) from None
