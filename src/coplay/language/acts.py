"""What a message can mean, and what a reader may know besides its words."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from coplay.files.frozen import FrozenDict
from coplay.worlds.state import State
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

MAX_OPTIONS = 8
EVERYTHING_SAID = "everything"
"""The `item` of a `cancel` that takes back all that stands."""

Meaning = Literal[
    "request", "routine", "forbid", "veto", "allow", "cancel", "misread", "claim", "away", "stop", "go",
    "order", "no_order", "reminder", "yes", "no",
    "why", "abilities", "needs", "advice", "where", "how_long", "how", "score",
    "remark", "ambiguous", "not_understood",
]  # fmt: skip

MEANINGS: Mapping[Meaning, str] = FrozenDict(
    {
        "request": "do the task, count times. adds:true if it goes on top of an earlier request",
        "routine": "keep doing the task",
        "forbid": "do not do the task. It lasts only if the words say so, or the speaker confirms it",
        "veto": "stop the task, or what you are at, just for now",
        "allow": "lifts the rule on the task, or with no task all rules",
        "cancel": f'never mind the last thing asked, or the task. item:"{EVERYTHING_SAID}" for all of it',
        "misread": "that is not what the speaker meant",
        "claim": "the speaker does the task",
        "away": "expect no work from the speaker for now",
        "stop": "stand still",
        "go": "carry on",
        "order": 'a new order that you cannot see, as the task "make DISH". A bare food may call its dish',
        "no_order": "such an order is off. Among several for the dish, left picks the one nearest that time",
        "reminder": "hurries what is already asked for or ordered",
        "yes": "to your question",
        "no": "to your question",
        "why": "what are you doing, and why?",
        "abilities": "what can you do?",
        "needs": "what do you need?",
        "advice": "what should I do?",
        "where": "where is the item?",
        "how_long": "how long will the item take? With no item, the game",
        "how": "what goes in the item, or how is the task done? With neither, a call for help",
        "score": "what is the score, or on order?",
        "remark": "small talk, a fact or any other question. No work changes",
        "ambiguous": "it fits several tasks, listed in options",
        "not_understood": "none of these",
    }
)
"""Each meaning in a line, as a model is told of it."""

TONES = ("praise", "thanks", "greeting", "apology", "complaint", "social")
"""The kinds of small talk that the built-in reader tells apart, in the `item` of a `remark`."""


class Reading(NamedTuple):
    """One thing that a message says."""

    meaning: Meaning
    task: Task | None = None
    count: int = 1  # type: ignore[assignment]  # It hides `tuple.count`, which nobody needs here.
    options: tuple[Task, ...] = ()
    ticks: int | None = None
    """How long an order has left, if that was said. In a `no_order`, 0 is the first of several."""
    item: str = ""
    """What a question is about: an item as in a `pass` task, or a station's name.

    With `not_understood`, a food that the message asks for and this kitchen does not have. With
    `remark`, one of `TONES` or nothing.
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
    meaning: Meaning = "remark"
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
