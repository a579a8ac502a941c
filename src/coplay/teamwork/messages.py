"""Typed messages: all talk, feedback and control between seats."""

from enum import IntEnum
from typing import Literal, NamedTuple, get_args

MAX_TEXT = 500
MAX_SEATS = 16

TalkKind = Literal[
    "chat",  # free text, which only a slow mind reads
    "brief",  # free text from before the game
    "request",  # do `task`, `value` times; 0 is once, if an order needs it. On top of request `about`
    "routine",  # do `task` until told, or until tick `value`. `wait` is a word to stand still
    "cancel",  # takes back the last thing asked, message `about`, all about `task`, or with `value` -1 all
    "forbid",  # a standing rule: leave `task` to me
    "allow",  # lifts that rule
    "inform",  # a fact; with `task` "make DISH", that there is such an order, due in tick `value`
    "ask",  # a question: free text, or a `Topic` in `value` with the item that it is about in `text`
    "answer",  # the answer to message `about`
    "ack",  # request `about` is taken on
    "refuse",  # request `about` is not, and `text` says why
    "done",  # request `about` is closed: done,
    "failed",  # given up,
    "expired",  # or out of time or replaced
    "announce",  # the sender is about to do `task`
    "advise",  # the receiver would do well to do `task`
    "status",  # the sender holds to `task` as the `Binding` in `value`, or below 0 no longer does
]
PoolKind = Literal[
    "post",  # `task` is open for anyone
    "claim",  # the sender takes `task`, or the post `about`, in place of its last claim
    "release",  # the sender's claim is over
]
FeedbackKind = Literal[
    "propose",  # the sender waits for leave to do `task`
    "approve",  # thumbs up, on the receiver's proposal or present task
    "disapprove",  # thumbs down
    "watch",  # `value` 1 begins showing a routine, and 0 ends it
    "rating",  # after the game: `value` from 1 to 5
    "preference",  # after the game: `value` 1 if it was better than the last, -1 if worse
    "comment",  # after the game: `text`, on the whole or on tick `value`
]
ControlKind = Literal[
    "halt",
    "resume",
    "veto",  # drop the present task
    "replace",  # drop it and do `task`
    "takeover",  # the sender steers the receiver's chef, while its own stands
    "handback",
    "latency",  # thoughts take `value` milliseconds from now on
]
MessageKind = Literal[TalkKind, PoolKind, FeedbackKind, ControlKind]

TALK = frozenset(get_args(TalkKind))
POOL = frozenset(get_args(PoolKind))
FEEDBACK = frozenset(get_args(FeedbackKind))
CONTROL = frozenset(get_args(ControlKind))
KINDS = TALK | POOL | FEEDBACK | CONTROL
VERDICTS = frozenset({"rating", "preference", "comment"})
DIRECTING = frozenset({"request", "routine", "cancel", "forbid", "allow", "post"})
BEFORE_THE_GAME = frozenset({"brief", "comment"})
"""Words that an agent reads before its first tick, and that hold for the whole game."""


class Topic(IntEnum):
    """What an `ask` is about, where a key sent it. An agent answers these without reading any text."""

    WHY = 1
    ABILITIES = 2
    ADVICE = 3
    NEEDS = 4
    WHERE = 5
    HOW_LONG = 6
    HOW = 7
    SCORE = 8


class Binding(IntEnum):
    """The ways in which something that was said binds a seat."""

    RULE = 1
    """It never does the task."""
    ROUTINE = 2
    """The task is its own until it is told otherwise."""
    CLAIM = 3
    """A partner has said that the task is theirs."""
    REQUEST = 4
    """It has taken the task on."""
    VETO = 5
    """It keeps off the task for a few seconds."""


EVERYTHING = -1
"""The `value` of a `cancel` that takes back all that stands."""


class Message(NamedTuple):
    """One thing that a seat says. The match fills in `sender`, `tick` and `id`, so none speaks for another.

    The comments on `MessageKind` say which fields each kind uses. Each meaning of `value` has a property.
    """

    kind: MessageKind
    text: str = ""
    task: str | None = None
    """A task as text, such as `cook fried_beef`."""
    to: int | None = None
    """A seat's index. None is every seat that it may reach."""
    about: int | None = None
    """The id of the earlier message that this one answers or ends."""
    value: int | None = None
    seconds: float = 0.0
    """How long a person spent typing or rating."""
    sender: int = -1
    tick: int = -1
    id: int = -1

    @property
    def times(self) -> int:
        """Of a request or a post: how often to do the task. 0 is once, and only if an order needs it."""
        return 1 if self.value is None else max(self.value, 0)

    @property
    def at_tick(self) -> int | None:
        """When an order is due, a proposal goes ahead or a routine ends, or the moment of a comment."""
        return self.value

    @property
    def topic(self) -> Topic | None:
        """Of a question: what it asks, if a key sent it."""
        return Topic(self.value) if self.kind == "ask" and self.value in tuple(Topic) else None

    @property
    def begins(self) -> bool:
        """Of `watch`: whether it begins a demonstration, or ends one."""
        return bool(self.value)

    @property
    def cancels_all(self) -> bool:
        """Of `cancel`: whether it takes back all that stands, and not only the last thing."""
        return self.value == EVERYTHING

    @property
    def binding(self) -> tuple[Binding, bool] | None:
        """Of `status`: how the task binds the sender, and whether that begins or ends."""
        code = self.value or 0
        return (Binding(abs(code)), code > 0) if abs(code) in tuple(Binding) else None

    @property
    def grade(self) -> int | None:
        """Of a rating: from 1 to 5. Of a preference: 1 for better than the last round, and -1 for worse."""
        return self.value

    @property
    def latency_ms(self) -> int | None:
        """Of `latency`: how long thoughts are to take."""
        return None if self.value is None else min(max(self.value, 0), 10**8)


class Sent(NamedTuple):
    """A message as recorded: the seats that it was let through to, and the tick in which it got there."""

    message: Message
    reached: tuple[int, ...]
    due: int
