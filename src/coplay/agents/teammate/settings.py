"""The teamwork settings of one agent. Those of the whole team are in `teamwork.settings`."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field, WrapValidator

from coplay.files.settings import Folded, Settings, Time, fold, milliseconds

Says = Literal["nothing", "replies", "reports", "everything"]
NEVER = "never"


def _time_or_never(text: Any, as_time: Callable[[Any], str]) -> str:
    return NEVER if fold(text) == NEVER else as_time(text)


class TeammateSettings(Settings):
    interaction: Annotated[Literal["cooperation", "delegation", "supervision"], Folded] = Field(
        default="cooperation",
        description="`cooperation`: it chooses its own work. `delegation`: it does only what it is asked. "
        "`supervision`: it proposes each task first.",
    )
    proposal_timeout: Annotated[Time, WrapValidator(_time_or_never)] = Field(
        default="3s",
        description="Under supervision, how long a proposal waits before the agent goes ahead, or `never`.",
    )
    says: Annotated[Says, Folded] = Field(
        default="reports",
        description="`nothing`. `replies`: echoes, refusals, closings and answers. `reports`: also what it "
        "says by itself, and its plan's remarks. `everything`: also each task that it begins "
        "and each order that only it sees.",
    )
    read_every: Time = Field(
        default="3s", description="Where messages go to an inbox, how often the agent reads it."
    )
    request_lasts: Time = Field(
        default="60s", description="How long it keeps at a request before that expires."
    )
    veto_lasts: Time = Field(default="10s", description="How long it keeps off a task that was vetoed.")
    selfish: Annotated[float, Field(ge=0, le=1)] = Field(
        default=0.0,
        description="The weight of its own score against the team's, up to 1. It matters only where chefs "
        "have scores of their own.",
    )
    coach: Annotated[Literal["silent", "asked", "occasional", "every_task"] | None, Folded] = Field(
        default=None,
        description="Makes it a coach, who advises the people this readily: `silent`, `asked`, `occasional` "
        "or `every_task`.",
    )
    memory: Annotated[str, Field(min_length=1)] | None = Field(
        default=None,
        description="The file that carries what it learns into the next game. `--memory` sets it for every "
        "agent but a coach.",
    )


@lru_cache(maxsize=256)
def ticks_in(time: str, tick_ms: int) -> int:
    """A time such as `3s` in whole ticks, rounded up."""
    return -(-milliseconds(time) // tick_ms)
