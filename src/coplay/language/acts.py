"""What a message can mean, and what a reader may know besides its words."""

from typing import Literal, NamedTuple

from coplay.worlds.state import State
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

MAX_OPTIONS = 8
EVERYTHING_SAID = "everything"
"""The `item` of a `cancel` that takes back all that stands."""

Meaning = Literal[
    "request",  # do `task`, `count` times. Errands are requests too, and a correction is just the new one
    "routine",  # do `task` until told
    "forbid",  # a lasting rule, from words that plainly forbid a kind of work. No task: what it is doing
    "allow",  # lifts the rule on `task`, or with none every rule
    "veto",  # drop `task`, or what it is doing, for now
    "cancel",  # never mind the last request, rule or claim, or the one about `task`. See `EVERYTHING_SAID`
    "misread",  # that is not what the speaker meant
    "claim",  # the speaker does `task`
    "away",  # expect no work from the speaker for now
    "order",  # an unseen order for the dish of `make DISH`, with `count`, and `ticks` left if that was said
    "no_order",  # its end
    "reminder",  # hurries what is already asked for or ordered: `task`, if it can tell
    "inform",  # a fact or a remark that calls for no change of work
    "stop",  # stand until told
    "go",  # carry on
    "yes",
    "no",
    "why",  # what are you doing, and why?
    "abilities",  # what can you do?
    "needs",  # what do you need?
    "advice",  # what should I do?
    "where",  # where is `item`?
    "how_long",  # how long will `item` take, or how far is that dish? With no item, the game
    "praise",
    "thanks",
    "greeting",
    "apology",
    "complaint",
    "social",  # any other small talk
    "ambiguous",  # it fits each of `options`
    "not_understood",
]

SMALL_TALK = ("inform", "praise", "thanks", "greeting", "apology", "complaint", "social")
"""The meanings that call for no change of work."""


class Reading(NamedTuple):
    """One thing that a message says."""

    meaning: Meaning
    task: Task | None = None
    count: int = 1  # type: ignore[assignment]  # It hides `tuple.count`, which nobody needs here.
    options: tuple[Task, ...] = ()
    ticks: int | None = None
    """How long an order has left, if that was said."""
    item: str = ""
    """What a question is about: an item as in a `pass` task, or a station's name.

    With `not_understood`, a food that the message asks for and this kitchen does not have.
    """
    sure: bool = True
    """If not, this is a best guess, to be offered for a yes or a no before anything is done about it."""
    opens: int | None = None
    """For an order that is booked for later, the ticks until it is wanted."""
    adds: bool = False
    """It goes on top of what was asked before, as in "one more" or "a plate too", and does not replace it."""


class Utterance(NamedTuple):
    """An earlier turn of the conversation, with what it was taken to mean. One message may make several."""

    sender: int | None
    """The sender's chef, as in `Context.listener` and `Context.speaker`."""
    tick: int
    text: str = ""
    meaning: Meaning = "inform"
    task: Task | None = None
    count: int = 1  # type: ignore[assignment]


class Context(NamedTuple):
    """What a message is read against. Only the world is needed: the rest settles what words leave open."""

    world: World
    state: State | None = None
    listener: int | None = None
    """The index of the listener's chef."""
    speaker: int | None = None
    """The index of the speaker's chef."""
    unseen: tuple[str, ...] = ()
    """The dishes for which the speaker may see orders that the listener cannot."""
    rules: tuple[Task, ...] = ()
    """What the listener is forbidden."""
    doing: Task | None = None
    """The listener's present task."""
    turns: tuple[Utterance, ...] = ()
    """The last few, oldest first, the listener's own among them."""
