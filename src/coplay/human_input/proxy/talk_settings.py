"""How a proxy talks, listens and oversees its partners, as settings."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer

from coplay.files.settings import Folded, Settings, fold
from coplay.human_input.proxy.limits import Share, Time
from coplay.human_input.proxy.phrases import Phrases
from coplay.teamwork.messages import MAX_TEXT, MessageKind
from coplay.teamwork.settings import SeatNumber


def _none_for(word: str) -> BeforeValidator:
    return BeforeValidator(lambda value: None if fold(value) == word else value)


def _written(word: str) -> PlainSerializer:
    def write(seconds: Any) -> str:
        return word if seconds is None else f"{round(seconds * 1000)}ms"

    return PlainSerializer(write)


Every = Annotated[Time | None, _none_for("never"), _written("never")]
"""The mean time between two of a kind, or `never`."""


class Cue(Settings):
    """A message that is sent at a set time, whatever is going on."""

    at: Annotated[Time | None, _none_for("end"), _written("end")]
    """From the start of the game, or `end` for its last tick."""
    kind: Annotated[MessageKind, Folded]
    text: Annotated[str, Field(max_length=MAX_TEXT)] = ""
    task: Annotated[str, Field(max_length=80)] | None = None
    to: SeatNumber | None = None
    value: int | None = None


class TalkSettings(Settings):
    """By default a proxy listens and replies, and starts no talk of its own."""

    follows: Share = Field(
        default=0.8, description="The share of requests, rules, advice and warnings that it goes along with."
    )
    believes: Share = Field(
        default=1, description="The share of the orders that it is told of that it cooks for."
    )
    reading_time: Time = Field(
        default=1, description="The time until it acts on a message. It goes on working meanwhile."
    )
    replies: bool = True
    """Whether it acknowledges and closes requests, and claims its tasks in a pool."""
    read_every: Time = 3
    """With an inbox, the time from a message's arrival until it looks."""
    proposals: Annotated[Literal["judge", "approve", "reject", "ignore"], Folded] = "judge"

    speech: Annotated[Literal["structured", "text", "silent"], Folded] = "structured"
    """How it words its orders and requests."""
    phrases: Phrases = Field(default_factory=Phrases)
    typing_wpm: Annotated[float, Field(ge=1, le=100_000)] = 60
    voice: bool = Field(
        default=False,
        description="Whether it speaks aloud, at `typing_wpm`, and so goes on working while it talks.",
    )
    informs: bool = False
    """Whether it tells of the orders that only it can see, and of their being called off."""
    misspeaks: Share = Field(
        default=0,
        description="The share of orders for which it names the wrong dish, and then corrects itself.",
    )
    chatter_every: Every = Field(
        default=None, description="The mean time between remarks that name a dish and order nothing."
    )
    directs: bool = False
    """Whether it gives each agent a new task as soon as the last is closed."""
    rates: bool = False
    """Whether it rates the game at its end."""

    request_every: Every = None
    ask_pass_every: Every = Field(
        default=None, description="The mean time between requests for a thing that it lacks and cannot reach."
    )
    ask_room_every: Every = Field(
        default=None, description="The mean time between requests that a chef in its way should move."
    )
    thumbs_every: Every = None
    veto_every: Every = None
    replace_every: Every = None
    halt_every: Every = None
    takeover_every: Every = None
    watch_every: Every = None
    ask_why_every: Every = None
    ask_advice_every: Every = None
    control_lasts: Time = 5
    """The length of a halt, a takeover or a demonstration."""
    script: tuple[Cue, ...] = ()
