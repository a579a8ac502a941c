"""The values that the dialogue takes from the slow mind, and those that it gives to the later stages."""

from typing import NamedTuple

from coplay.agents.planning.plan import Plan
from coplay.agents.planning.question import Said
from coplay.match.view import Note
from coplay.skills.steering import Errand
from coplay.teamwork.messages import Message
from coplay.worlds.state import Order, Pos
from coplay.worlds.tasks import Task


class Conclusion(NamedTuple):
    """A thought that has ended."""

    read: tuple[int, ...]
    """The ids of the messages that it was asked about."""
    plan: Plan | None
    """None if it failed. What a plan made of words holds even if the rest came too late."""
    adopted: Plan | None = None
    """What is in force from now on, if the plan was not dropped."""


class Agreed(NamedTuple):
    """All that has been said and agreed so far, as it bears on the question and on the steering."""

    rules: tuple[Task, ...]
    """Standing rules: tasks that it never does."""
    vetoed: tuple[Task, ...]
    """Tasks that it keeps off for now."""
    requested: tuple[Task, ...]
    """The tasks of the open requests,"""
    insisted: tuple[Task, ...]
    """those of them that are to be done even if no order needs them,"""
    steps: tuple[Task, ...]
    """and all the work that leads to them."""
    errand: Errand | None
    """The errand that comes before all other work."""
    off_limits: frozenset[Pos]
    reserved: frozenset[int]
    """The ids of the items that it leaves alone."""
    away: frozenset[int]
    """The chefs who have said that they are absent."""
    proposed: Task | None
    """Under supervision, the task that waits for leave."""
    routine: tuple[Task, ...]
    """Work that is its own, as it was shown or told."""
    leanings: tuple[tuple[Task, int], ...]
    """For each kind of work that has had feedback: from -3, disliked, to 3, liked."""
    reported: tuple[Order, ...]
    """Orders that it cannot see, and was told of in typed messages."""
    claims: tuple[tuple[int, Task], ...]
    """The work that each other seat has said is its own."""
    unread: tuple[Message, ...]
    """Free text that waits for the slow mind."""
    talk: tuple[Said, ...]
    """The last turns that have been read, and its own."""
    notes: tuple[str, ...]
    """What it remembers from earlier games."""
    directs: bool
    """Whether its plans are to assign tasks to other chefs."""
    calls_for_thought: bool
    """Whether something in this tick needs the slow mind."""


class Commitment(NamedTuple):
    """What the dialogue makes of the task that the fast mind has chosen."""

    works: bool
    """Whether the chef may work at it in this tick."""
    moves: bool
    """Whether the chef may move at all, if only to make way."""
    waiting: bool
    """It does no work until its briefing has been read, since that may hold rules."""
    agreed: Agreed
    messages: tuple[Message, ...]
    notes: tuple[Note, ...]
    reads_inbox: bool
