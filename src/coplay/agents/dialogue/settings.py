"""The teamwork settings of one agent. Those of the whole team are in `teamwork.settings`."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field, WrapValidator

from coplay.files.settings import Folded, Settings, Time, fold, milliseconds

Says = Literal["nothing", "replies", "reports", "everything"]
NEVER = "never"


def _time_or_never(text: Any, as_time: Callable[[Any], str]) -> str:
    return NEVER if fold(text) == NEVER else as_time(text)


class DialogueSettings(Settings):
    interaction: Annotated[Literal["cooperation", "delegation", "supervision"], Folded] = "cooperation"
    proposal_timeout: Annotated[Time, WrapValidator(_time_or_never)] = "3s"
    """Under supervision, how long a proposal waits before the agent goes ahead."""
    says: Annotated[Says, Folded] = "reports"
    read_every: Time = "3s"
    """Where messages go to an inbox, how often the agent reads it."""
    request_lasts: Time = "60s"
    veto_lasts: Time = "10s"
    selfish: Annotated[float, Field(ge=0, le=1)] = 0.0
    """The weight of its own score against the team's."""
    coach: Annotated[Literal["silent", "asked", "occasional", "every_task"] | None, Folded] = None
    """How readily it advises the people. None for an agent that is no coach."""
    memory: Annotated[str, Field(min_length=1)] | None = None
    """The file that carries what it learns into the next game."""


def ticks_in(time: str, tick_ms: int) -> int:
    """A time such as `3s` in whole ticks, rounded up."""
    return -(-milliseconds(time) // tick_ms)
