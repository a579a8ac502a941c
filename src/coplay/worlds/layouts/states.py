"""Overcooked-AI's states, as its files write them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from coplay.files.settings import Folded, fold
from coplay.worlds.kitchen import MAX_CHEFS, MAX_PARTS, MAX_TICKS
from coplay.worlds.state import STEPS, Action, Pos

INGREDIENTS = ("onion", "tomato")
FACINGS = {step: way for way, step in STEPS.items()}
_MOVES = {**FACINGS, (0, 0): Action.STAY}


def _ingredient(given: Any) -> Any:
    if (name := fold(given.get("name") if isinstance(given, Mapping) else given)) not in INGREDIENTS:
        raise ValueError(f"an ingredient is 'onion' or 'tomato', not {name!r:.40}")
    return name


def _ingredients_of(order: Any) -> Any:
    return order.get("ingredients", order) if isinstance(order, Mapping) else order


def _facing(step: Any) -> Any:
    return next((way for each, way in FACINGS.items() if step in (each, list(each))), step)


_Ingredient = Annotated[str, BeforeValidator(_ingredient)]
_Mix = Annotated[
    tuple[_Ingredient, ...], Field(max_length=MAX_PARTS), AfterValidator(lambda mix: tuple(sorted(mix)))
]
_Order = Annotated[_Mix, BeforeValidator(_ingredients_of)]
Orders = Annotated[tuple[_Order, ...], BeforeValidator(lambda orders: orders or ())]


class _Foreign(BaseModel):
    """Their states carry fields that follow from the others, and those are passed over."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class LayoutObject(_Foreign):
    name: Annotated[Literal["onion", "tomato", "dish", "soup"], Folded]
    position: Pos | None = None
    mix: _Mix = Field((), alias="_ingredients")
    cooked: int = Field(-1, alias="_cooking_tick", le=MAX_TICKS)
    """Negative until the soup starts."""
    cook_time: int | None = Field(None, le=MAX_TICKS)

    @model_validator(mode="before")
    @classmethod
    def _older_forms(cls, data: Any) -> Any:
        match data:
            case {"state": [kind, int(count), int(cooked)]} if count <= MAX_PARTS:
                return {**data, "_ingredients": [kind] * count, "_cooking_tick": cooked or -1}
            case {"cooking_tick": cooked}:
                return {"_cooking_tick": cooked, **data}
        return data


class LayoutPlayer(_Foreign):
    position: Pos
    orientation: Annotated[Action, BeforeValidator(_facing)]
    held_object: LayoutObject | None = None


def _listed(objects: Any) -> Any:
    return list(objects.values()) if isinstance(objects, Mapping) else objects


class Snapshot(_Foreign):
    """A state, in the form of 2019 or of 2020."""

    players: tuple[LayoutPlayer, ...] = Field(min_length=1, max_length=MAX_CHEFS)
    objects: Annotated[tuple[LayoutObject, ...], BeforeValidator(_listed)] = ()
    all_orders: Orders | None = None
    bonus_orders: Orders | None = None


def joint_action(joint: Any, chefs: int) -> tuple[Action, ...]:
    """Read a joint action such as `[[0, -1], "interact"]`, or raise ValueError."""
    try:
        actions = tuple(
            Action.INTERACT if fold(each) == "interact" else _MOVES[tuple(each)] for each in joint
        )
    except (KeyError, TypeError):
        actions = ()
    if len(actions) != chefs:
        raise ValueError(f"not a list of {chefs} actions")
    return actions
