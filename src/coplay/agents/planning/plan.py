"""What a planner answers. A plan is data in a closed vocabulary, never code."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from coplay.files.settings import fold, suggest
from coplay.language.acts import MAX_OPTIONS, MEANINGS, TONES, Meaning
from coplay.teamwork.messages import MAX_TEXT
from coplay.teamwork.reported_orders import assumed_order
from coplay.worlds.kitchen import MAX_CHEFS
from coplay.worlds.state import Order
from coplay.worlds.tasks import Role, parse_task
from coplay.worlds.world import World

MAX_LIST = MAX_OPTIONS
MAX_GUIDELINES = 5
MAX_UNDERSTOOD = 16
MAX_LINE = 160

T = TypeVar("T")
Few = Annotated[tuple[T, ...], Field(max_length=MAX_LIST)]
Roles = Annotated[tuple[Role, ...], Field(max_length=3)]
TaskName = Annotated[str, Field(max_length=80)]
DishName = Annotated[str, Field(max_length=64)]
Line = Annotated[str, Field(max_length=MAX_LINE)]
ChefIndex = Annotated[int, Field(ge=0, lt=MAX_CHEFS)]
Condition = Literal["always", "fire", "food_ready", "cooker_empty", "order_urgent"]


class PlannerData(BaseModel):
    """A frozen part of a question or a plan. A null stands for the default, and unknown keys are skipped."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            return {key: value for key, value in data.items() if value is not None}
        return data

    def compact(self) -> dict[str, Any]:
        """As JSON data, without the fields that have their defaults. `model_validate` reads it back."""
        return self.model_dump(mode="json", exclude_defaults=True)


class PartnerBelief(PlannerData):
    chef: ChefIndex = Field(description="The partner's index in the question's chefs.")
    role: Role | None = Field(default=None, description="The kind of work that it mostly does, if any.")
    avoids: Roles = Field(default=(), description="Kinds of work that it cannot be counted on for.")
    pace: float = Field(default=1.0, ge=0, le=1, description="Its speed: 1 never pauses, 0 stands still.")
    prefers: Few[TaskName] = Field(default=(), description="Tasks that it likes to do.")
    knows: Few[DishName] = Field(
        default=(), description="Dishes for which it seems to see orders that you cannot."
    )
    goal: DishName | None = Field(default=None, description="The dish that it seems to be making now.")
    since: int | None = Field(default=None, ge=0, description="The tick in which it began on that dish.")


class HeardOrder(PlannerData):
    dish: DishName
    due: int | None = Field(
        default=None,
        ge=0,
        description="The tick in which it runs out, if known. A booking is made ready by then, and is served "
        "once it is shown.",
    )


def heard_in(heard: Iterable[HeardOrder], since: int, world: World) -> tuple[Order, ...]:
    """Orders that were heard of by tick `since`, as the fast mind takes them."""
    return tuple(assumed_order(world, n, order.dish, order.due, since) for n, order in enumerate(heard))


class Rule(PlannerData):
    when: Condition = Field(
        description="fire: something burns. food_ready: cooked food waits in a cooker. cooker_empty: "
        "a cooker is free. order_urgent: an order has under a quarter of its time left."
    )
    then: Literal["do_first", "avoid", "stock"] = Field(
        description="stock: while no order is known, keep at hand one of each food that a prep task makes."
    )
    task: TaskName


class Understood(PlannerData):
    message: int = Field(description="The message's id. One message may have several entries.")
    meaning: Meaning = Field(description=" ".join(f"{name}: {line}." for name, line in MEANINGS.items()))
    task: TaskName | None = Field(default=None, description="The task that it is about, if any.")
    count: int = Field(default=1, ge=1, le=MAX_LIST, description="How many a request asks for.")
    options: Few[TaskName] = ()
    item: Line = Field(default="", description="The item or the station that a question is about.")
    sure: bool = Field(default=True, description="False for a guess, which is offered for a yes or a no.")
    adds: bool = Field(
        default=False, description="The request goes on top of earlier ones, as 'one more' does."
    )

    @model_validator(mode="before")
    @classmethod
    def _with_remarks_merged(cls, data: Any) -> Any:
        """Plans in older recordings have a meaning for each kind of remark."""
        if isinstance(data, dict) and (meaning := data.get("meaning")) in ("inform", *TONES):
            return data | {"meaning": "remark", "item": meaning if meaning in TONES else ""}
        return data


class Assignment(PlannerData):
    chef: ChefIndex
    task: TaskName


class Plan(PlannerData):
    """Advice to the fast mind. Every field may be left out. A plan replaces the one before it."""

    reason: str = Field(default="", max_length=MAX_TEXT, description="Why this plan, in a sentence or two.")
    understood: tuple[Understood, ...] = Field(
        default=(), max_length=MAX_UNDERSTOOD, description="What each of the question's messages means."
    )
    beliefs: tuple[PartnerBelief, ...] = Field(
        default=(), max_length=MAX_CHEFS, description="What you believe of each partner over the longer run."
    )
    heard: Few[HeardOrder] = Field(
        default=(),
        description="All open orders that you cannot see but were told of or infer. Repeat those of the last "
        "plan that still stand.",
    )
    expected: DishName | None = Field(
        default=None,
        description="The unseen order that will come next. It is made ready and held, and counts as heard "
        "once an unseen order has been served.",
    )
    roles: Roles = Field(
        default=(), description="Your side of the division of labour: the kinds of work to prefer, if any."
    )
    priorities: Few[DishName] = Field(
        default=(),
        description="Dishes whose orders come first. Empty goes by deadlines. With standing orders, put "
        "first the dish that your partner is making.",
    )
    tell: Few[DishName] = Field(
        default=(),
        description="Dishes on order that a partner must help with and seems not to know of. It is told of "
        "each once. Reading costs it time, so name no others.",
    )
    rules: Few[Rule] = Field(
        default=(), description="Conditional rules, which the fast mind tests in every tick."
    )
    next: TaskName | None = Field(
        default=None, description="The one task to do next, if the question wants it."
    )
    assignments: tuple[Assignment, ...] = Field(
        default=(),
        max_length=MAX_CHEFS,
        description="A task for each other chef, if the question wants them.",
    )
    guidelines: tuple[Line, ...] = Field(
        default=(),
        max_length=MAX_GUIDELINES,
        description="Short lessons from the results so far. Repeat those of the last plan that still hold.",
    )
    say: str = Field(default="", max_length=MAX_TEXT, description="Something to tell the team. Mostly empty.")


def check_plan(answer: Plan | Mapping[str, Any], world: World) -> Plan:
    """The answer as a plan in this world's own names. Raises ValueError about the first thing wrong."""
    try:
        data = Plan.model_validate(answer).compact()
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc'])) or 'the plan'}: {first['msg']}") from None
    return Plan.model_validate(_in_own_names(data, "", world))


def _in_own_names(value: Any, key: str, world: World) -> Any:
    if isinstance(value, dict):
        return {inner: _in_own_names(each, inner, world) for inner, each in value.items()}
    if isinstance(value, list):
        return [_in_own_names(each, key, world) for each in value]
    if key in ("task", "next", "goal", "expected") and not value.strip():
        return None
    if key in ("task", "next", "options", "prefers"):
        return str(parse_task(value, world))
    if key in ("dish", "priorities", "knows", "goal", "tell", "expected"):
        if fold(value) not in world.kitchen.dishes:
            raise ValueError(
                f"{value!r} is not a dish in {world.name}. {suggest(value, world.kitchen.dishes)}"
            )
        return fold(value)
    if key == "chef" and value >= world.chefs:
        raise ValueError(f"there is no chef {value}: they run from 0 to {world.chefs - 1}")
    return value
