"""What a teammate has heard and agreed to, as one value, and the standpoint from which that is changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from coplay.agents.planning.plan import Plan
from coplay.agents.planning.question import Said
from coplay.agents.teammate.history import History, kind_of_work
from coplay.agents.teammate.settings import TeammateSettings, ticks_in
from coplay.agents.teammate.voice import Draft, reply_to
from coplay.match.view import Note, View
from coplay.skills.errands.running import CARRIED_OUT
from coplay.skills.fast_mind import FastMind
from coplay.teamwork.messages import BEFORE_THE_GAME, Binding, Message, MessageKind
from coplay.teamwork.requests import Request
from coplay.teamwork.rules import without, work_behind
from coplay.teamwork.terms import Term, Terms, tasks_in, with_term
from coplay.worlds.places import cells_of
from coplay.worlds.state import Order, Pos
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World

WAIT = Task("wait")
"""As a rule, it is a word to stand still. As a veto, to wait a moment. As a claim, its maker is away."""
STOPPED, AWAY = (Binding.RULE, WAIT), (Binding.CLAIM, WAIT)
STRONGEST = 3


class Conclusion(NamedTuple):
    """A thought that has ended."""

    read: tuple[int, ...]
    """The ids of the messages that it was asked about."""
    plan: Plan | None
    """None if it failed. What a plan made of words holds even if the rest came too late."""
    adopted: Plan | None = None
    """What is in force from now on, if the plan was not dropped."""


class Confirmation(NamedTuple):
    """Typed messages that are acted on only if their sender says yes."""

    messages: tuple[Message, ...]
    since: int
    until: int
    """An answer counts if it was said within these ticks, however late it is read."""
    needs_thumb: bool = False


@dataclass(frozen=True)
class Agreed:
    """All that has been said and agreed so far. A change returns a new value, with replies in `out`."""

    world: World
    terms: Terms = ()
    requests: tuple[Request, ...] = ()
    runs: int = 0
    """How many doings of a request there have been."""
    leanings: tuple[tuple[Task, int], ...] = ()
    """For each kind of work that has had feedback: from -3, disliked, to 3, liked."""
    teacher: int | None = None
    shown: tuple[Task, ...] = ()
    """The work that the teacher has shown so far."""
    proposal: Message | None = None
    """Under supervision, the agent's own message that waits for leave."""
    approved: Task | None = None
    confirmation: Confirmation | None = None
    reported: tuple[Order, ...] = ()
    """Orders that it cannot see and was told of, other than those in `planned`."""
    planned: tuple[Order, ...] = ()
    """The unseen orders in the plan that is in force."""
    unread: tuple[Message, ...] = ()
    """Free text that waits for the slow mind."""
    failed: frozenset[int] = frozenset()
    """The ids of the messages that a thought has once failed to read."""
    heard: tuple[Message, ...] = ()
    """The posts that it took, and the last typed messages that may overtake text which is still unread."""
    talk: tuple[Said, ...] = ()
    """The last turns that have been read, and its own."""
    asks: tuple[Message, ...] = ()
    """Calls for advice, which the next plan answers."""
    pool: tuple[Message, ...] = ()
    notes: tuple[str, ...] = ()
    """What it remembers from earlier games."""
    reason: str = ""
    """That of the plan in force."""
    assigned: Mapping[int, Task | None] = field(default_factory=dict)
    """The chefs that it directs, each with its task in that plan."""
    calls_for_thought: bool = False
    """Whether something in this tick needs the slow mind."""
    out: tuple[Draft | Note, ...] = ()

    @property
    def directs(self) -> bool:
        """Whether its plans are to assign tasks to other chefs."""
        return bool(self.assigned)

    @cached_property
    def standing_rules(self) -> Terms:
        return tuple(term for term in self.terms if term.binding == Binding.RULE and term.task != WAIT)

    @cached_property
    def rules(self) -> tuple[Task, ...]:
        """The tasks that it must not do now: its standing rules, less what their makers have asked for."""
        asked = (work for request in self.requests for work in request.outranks)
        return without((term.task for term in self.standing_rules), asked, self.world)

    @cached_property
    def routine(self) -> tuple[Task, ...]:
        """Work that is its own, as it was shown or told."""
        return tasks_in(self.terms, Binding.ROUTINE)

    @cached_property
    def requested(self) -> tuple[Task, ...]:
        return tuple(request.task for request in self.requests)

    @cached_property
    def running(self) -> Request | None:
        """The errand that comes before all other work."""
        errands = (each for each in self.requests if each.task.verb in CARRIED_OUT)
        return next((each for each in errands if not each.left_at), None)

    @cached_property
    def vetoed(self) -> tuple[Task, ...]:
        """The work that it keeps off for now."""
        tasks = tasks_in(self.terms, Binding.VETO)
        return tuple(work for task in tasks for work in work_behind(task, self.world))

    @cached_property
    def avoided(self) -> frozenset[Pos]:
        """The stations that it keeps off."""
        places = (task.place for task in tasks_in(self.terms, Binding.VETO) if task.verb == "avoid")
        return frozenset(pos for place in places for pos in cells_of(place, self.world))

    @cached_property
    def unseen(self) -> tuple[Order, ...]:
        """All the orders that it cannot see and cooks for."""
        return (*self.planned, *self.reported)

    @cached_property
    def proposed(self) -> Task | None:
        return self.proposal and find_task(self.proposal.task, self.world)

    @cached_property
    def spoken(self) -> Terms:
        """All that can be shown on screen and taken back, the open requests too."""
        asked = (
            Term(Binding.ROUTINE if each.is_routine else Binding.REQUEST, each.task, each.source)
            for each in self.requests
        )
        said = (term for term in self.terms if term.source.kind != "announce" and term[:2] != AWAY)
        return (*said, *asked)

    @cached_property
    def stands(self) -> bool:
        """Whether it is to stand still just now."""
        return any(term.task == WAIT and term.binding != Binding.CLAIM for term in self.terms)

    @cached_property
    def stopped_by(self) -> Message | None:
        """The words that told it to stand until it is told to go on."""
        return next((term.source for term in self.terms if term[:2] == STOPPED), None)

    @cached_property
    def away(self) -> frozenset[int]:
        return frozenset(term.source.sender for term in self.terms if term[:2] == AWAY)

    @cached_property
    def awaits_briefing(self) -> bool:
        """Whether words from before the game, which may hold rules, are still unread."""
        return any(message.kind in BEFORE_THE_GAME for message in self.unread)

    @cached_property
    def is_at_rest(self) -> bool:
        """Whether only a message can change it, and neither time nor the kitchen."""
        passing = self.away or any(term.until is not None for term in self.terms) or self.teacher is not None
        busy = self.requests or self.reported or self.proposal or self.approved or self.assigned or self.pool
        return not (passing or busy or self.calls_for_thought)

    @cached_property
    def is_held(self) -> bool:
        """Whether it is to do no work just now."""
        return self.stands or self.awaits_briefing or self.teacher is not None

    @cached_property
    def steers(self) -> bool:
        """Whether any of it bears on the fast mind."""
        return any((self.terms, self.requests, self.leanings, self.reported, self.proposal, self.pool))

    def told_of(self, dish: str) -> list[Order]:
        return [order for order in self.unseen if order.dish == dish]

    def awaiting(self, answer: Message) -> Confirmation | None:
        """The confirmation that this message could give: it comes from whoever was asked, and in time."""
        asked = self.confirmation
        is_theirs = asked and asked.messages[0].sender in (answer.sender, -1)
        return asked if asked and is_theirs and asked.since <= answer.tick <= asked.until else None

    def behind(self, task: Task) -> Request | None:
        """The request that this task serves, if any."""
        return next((request for request in self.requests if request.includes(task, self.world)), None)

    def bound_by(self, term: Term) -> "Agreed":
        return replace(self, terms=with_term(self.terms, term))

    def freed_from(self, ends: Callable[[Term], object]) -> "Agreed":
        return replace(self, terms=tuple(term for term in self.terms if not ends(term)))

    def leaning(self, task: Task, steps: int) -> "Agreed":
        """This value with a kind of work liked more, or less."""
        leanings, work = dict(self.leanings), kind_of_work(task)
        leanings[work] = clamped(leanings.get(work, 0) + steps)
        return replace(self, leanings=tuple(leanings.items()))

    def say(self, *said: Draft | Note) -> "Agreed":
        return replace(self, out=self.out + said)

    def reply(
        self, to: Message, line: str, task: Task | None = None, kind: MessageKind = "answer", **fields: object
    ) -> "Agreed":
        """This value with a reply in `out`. `line` is its name in lines.toml."""
        return self.say(reply_to(to, line, task, kind, **fields))

    def refuse(self, to: Message, cause: str, task: Task | None = None) -> "Agreed":
        return self.reply(to, "will_not", task, "refuse", cause=cause)


class Standpoint(NamedTuple):
    """The moment in which a message is heard, and the seat that hears it. It is only read."""

    world: World
    settings: TeammateSettings
    fast_mind: FastMind | None
    """None for a seat with no chef."""
    history: History
    reads_text: bool
    guesses: bool
    """Whether its planner may misread words, as a model may."""
    view: View

    def after(self, time: str, since: int | None = None) -> int:
        """The tick that is a time such as `10s` after another, by default after this one."""
        return (self.view.now if since is None else since) + max(1, ticks_in(time, self.world.tick_ms))

    def may_direct(self, message: Message) -> bool:
        """Whether the sender may direct this seat. Routing cannot see a request that is put as a question."""
        return self.view.teamwork.may_direct(message.sender, self.view.seat)

    def is_partner(self, seat: int) -> bool:
        """Whether anything but another of coplay's agents plays this seat: a person, a proxy or a plug-in."""
        return seat not in self.view.agents


def clamped(leaning: int) -> int:
    return max(-STRONGEST, min(STRONGEST, leaning))
