"""Typed messages: all talk, feedback and control between seats."""

from typing import Literal, NamedTuple, get_args

MAX_TEXT = 500
MAX_SEATS = 16

TalkKind = Literal[
    "chat",  # free text, which only a slow mind reads
    "brief",  # free text from before the game
    "request",  # do `task`, `value` times; 0 is once, and only if an order needs it
    "forbid",  # a standing rule: leave `task` to me
    "allow",  # lifts that rule
    "inform",  # a fact; with `task` "make DISH", that there is such an order, due in tick `value`
    "ask",  # a question: free text, or one of the ASK values below
    "answer",  # the answer to message `about`
    "ack",  # request `about` is taken on
    "refuse",  # request `about` is not, and `text` says why
    "done",  # request `about` is closed: done,
    "failed",  # given up,
    "expired",  # or out of time or replaced
    "announce",  # the sender is about to do `task`
    "advise",  # the receiver would do well to do `task`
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
DIRECTING = frozenset({"request", "forbid", "allow", "post"})

# The `value` of a question that an agent answers without reading its text.
ASK_WHY, ASK_ABILITIES, ASK_ADVICE = 1, 2, 3


class Message(NamedTuple):
    """The match fills in `sender`, `tick` and `id`, so a seat cannot speak for another."""

    kind: MessageKind
    text: str = ""
    task: str | None = None
    to: int | None = None
    """A seat's index. None is every seat that it may reach."""
    about: int | None = None
    value: int | None = None
    seconds: float = 0.0
    """How long a person spent typing or rating."""
    sender: int = -1
    tick: int = -1
    id: int = -1


class Sent(NamedTuple):
    """A message as recorded: the seats that it was let through to, and the tick in which it got there."""

    message: Message
    reached: tuple[int, ...]
    due: int
