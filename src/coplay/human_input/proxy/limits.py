"""The limits of a person at a keyboard, as settings. Times are in seconds, so they suit any tick rate."""

from math import exp
from random import Random
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, PlainSerializer

from coplay.files.settings import Folded, Settings, milliseconds


def _seconds(text: Any) -> float:
    return milliseconds(text) / 1000


Time = Annotated[
    float,
    Field(le=3600),
    BeforeValidator(_seconds),
    PlainSerializer(lambda seconds: f"{round(seconds * 1000)}ms"),
]
"""Written as `250ms` or `2s`, and held in seconds."""

Share = Annotated[float, Field(ge=0, le=1)]

Gap = Literal["gap_repeat", "gap_switch", "gap_run", "gap_used", "gap_bumped"]
GAPS: tuple[Gap, ...] = get_args(Gap)
Habit = Literal["press_on_run", "press_on_step", "fumbles"]
HABITS: tuple[Habit, ...] = get_args(Habit)
Varying = Literal["slowness", "lapses", "slips", "whims", Habit]


class Limits(Settings):
    """The defaults are no limit at all."""

    gap_repeat: Time = Field(default=0, description="The median time from a key to the same key again.")
    gap_switch: Time = Field(default=0, description="The median time from a key to another.")
    gap_run: Time = Field(
        default=0,
        description="The median time to another key after three or more of the same, which leave time to "
        "plan.",
    )
    gap_used: Time = Field(default=0, description="The median time from an interaction to the next key.")
    gap_bumped: Time = Field(default=0, description="The median time from a collision to the next key.")
    caution: Annotated[float, Field(gt=0, le=100)] = Field(
        default=1, description="A factor on a gap that begins within two steps of another chef."
    )
    jitter: Annotated[float, Field(ge=0, le=3)] = Field(
        default=0, description="The standard deviation of the logarithm of a gap."
    )
    lapses: Share = Field(
        default=0, description="The share of gaps in which attention wanders, but for those between repeats."
    )
    lapse: Time = Field(default=0, description="The mean time that a lapse adds.")
    reaction: Time = Field(
        default=0,
        description="The median time from when a wait can end to the next key. A feedback key takes as long.",
    )
    slowness: Annotated[float, Field(gt=0, le=100)] = Field(
        default=1, description="A factor on all of its times but `foresight`."
    )
    slips: Share = Field(default=0, description="The share of keys that come out as a wrong direction.")
    press_on_run: Share = Field(
        default=0, description="How often it presses on into a wall that it has walked up to."
    )
    press_on_step: Share = Field(
        default=0, description="How often it does so after a single step, or after it has pressed on already."
    )
    fumbles: Share = Field(
        default=0, description="How often it interacts with a station that it faces and cannot use."
    )
    whims: Share = Field(
        default=0,
        description="How often, with its hands newly free, it takes up other open work than the best.",
    )
    foresight: Time = Field(
        default=3600,
        description="It sets out for food that is cooking no sooner than this before the food is ready.",
    )
    hands_over: bool = Field(
        default=True, description="Whether it passes items over a counter where it could also walk round."
    )
    vary: bool = Field(
        default=False,
        description="Whether each seed is another player, drawn from `spread`. A `player` note in tick 0 "
        "has the values.",
    )
    spread: dict[Annotated[Varying, Folded], Annotated[float, Field(ge=0, le=3)]] = Field(
        default_factory=dict,
        description="Between players, the standard deviation of the logarithm of `slowness`, `lapses`, "
        "`slips`, `whims`, `press_on_run`, `press_on_step` and `fumbles`.",
    )

    def drawn(self, rng: Random) -> Self:
        """One player from the spread around these limits."""
        values: dict[str, float] = {}
        for name, sigma in sorted(self.spread.items()):
            value = getattr(self, name) * exp(rng.gauss(0, sigma))
            values[name] = value if name == "slowness" else min(value, max(0.9, getattr(self, name)))
        return self.model_copy(update=values)
