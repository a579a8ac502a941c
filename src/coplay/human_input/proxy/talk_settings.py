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

    at: Annotated[Time | None, _none_for("end"), _written("end")] = Field(
        description="The time from the start of the game, or `end` for its last tick."
    )
    kind: Annotated[MessageKind, Folded] = Field(
        description="The kind of message, such as `chat` or `request`."
    )
    text: Annotated[str, Field(max_length=MAX_TEXT)] = Field(default="", description="Its words.")
    task: Annotated[str, Field(max_length=80)] | None = Field(
        default=None, description="Its task, such as `cook fried_beef`."
    )
    to: SeatNumber | None = Field(default=None, description="A seat, from 1. By default, all.")
    value: int | None = Field(default=None, description="The number that its kind takes, if any.")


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
    replies: bool = Field(
        default=True,
        description="Whether it acknowledges, refuses and closes requests, and claims its tasks in a pool.",
    )
    read_every: Time = Field(
        default=3, description="With an inbox, the time from a message's arrival until it looks."
    )
    proposals: Annotated[Literal["judge", "approve", "reject", "ignore"], Folded] = Field(
        default="judge",
        description="`judge` approves open work that is not its own. Or `approve`, `reject` or `ignore`.",
    )

    speech: Annotated[Literal["structured", "text", "silent"], Folded] = Field(
        default="structured",
        description="How it sends orders and requests: `structured`, `text` or `silent`. In a pool it posts "
        "them.",
    )
    phrases: Phrases = Field(
        default_factory=Phrases, description="For `text`: `everyday`, `held_out` or a phrase file."
    )
    typing_wpm: Annotated[float, Field(ge=1, le=100_000)] = Field(
        default=60, description="Words of five letters a minute."
    )
    voice: bool = Field(
        default=False,
        description="Whether it speaks aloud, at `typing_wpm`, and so goes on working while it talks.",
    )
    informs: bool = Field(
        default=False,
        description="Whether it tells of the orders that only it can see, and of their being called off.",
    )
    misspeaks: Share = Field(
        default=0,
        description="The share of orders for which it names the wrong dish, and then corrects itself.",
    )
    refers: Share = Field(
        default=0,
        description="The share of dishes and times that it gives by reference to others, by its phrases.",
    )
    rewords: Share = Field(
        default=0,
        description="The share of foods and guests that it calls by the other `words` of its phrases. "
        "Above 0, it gives a dish by its foods.",
    )
    signs: Annotated[Literal["none", "words", "food_and_counter", "two_counters"], Folded] = Field(
        default="none",
        description="It signals each private order in a code that is drawn for each game: by two `words`, by "
        "the food that it sets down and the counter, or by two counters in turn.",
    )
    chatter_every: Every = Field(
        default=None, description="The mean time between remarks that name a dish and order nothing."
    )
    directs: bool = Field(
        default=False,
        description="Whether it gives each agent a new task as soon as the last is closed, for delegation "
        "or as the lead.",
    )
    rates: bool = Field(
        default=False,
        description="Whether it rates the game from 1 to 5 in the last tick, by the share of orders that "
        "went well.",
    )

    request_every: Every = Field(
        default=None, description="The mean time between requests, as in `20s`, or `never`."
    )
    ask_pass_every: Every = Field(
        default=None, description="The mean time between requests for a thing that it lacks and cannot reach."
    )
    ask_room_every: Every = Field(
        default=None, description="The mean time between requests that a chef in its way should move."
    )
    thumbs_every: Every = Field(default=None, description="The mean time between thumbs up or down.")
    veto_every: Every = Field(
        default=None,
        description="The mean time between vetoes. It waits until the agent seems to be at another task "
        "than it would choose.",
    )
    replace_every: Every = Field(
        default=None,
        description="The mean time between replacements of the agent's task, for which it waits likewise.",
    )
    halt_every: Every = Field(default=None, description="The mean time between halts.")
    takeover_every: Every = Field(default=None, description="The mean time between takeovers.")
    watch_every: Every = Field(default=None, description="The mean time between demonstrations.")
    ask_why_every: Every = Field(default=None, description='The mean time between two of "why?".')
    ask_advice_every: Every = Field(
        default=None, description='The mean time between two of "what should I do?".'
    )
    control_lasts: Time = Field(default=5, description="The length of a halt, a takeover or a demonstration.")
    script: tuple[Cue, ...] = Field(default=(), description="A list of messages to send at set times.")
