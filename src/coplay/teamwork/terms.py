"""What binds a seat, as one tuple of terms: its rules, routines and vetoes, and its partners' claims."""

from collections.abc import Sequence
from typing import NamedTuple

from coplay.teamwork.messages import Binding, Message
from coplay.teamwork.rules import without
from coplay.teamwork.settings import Teamwork
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World


class Term(NamedTuple):
    """One thing that binds a seat, and the message that made it do so."""

    binding: Binding
    task: Task
    source: Message
    until: int | None = None
    """The tick in which it ends. None is when it is taken back."""
    item: int | None = None
    """Of a `leave` task: the id of the item."""


Terms = tuple[Term, ...]


def is_before(message: Message, other: Message) -> bool:
    """Whether a message was said before another. Free text may be read after a later key."""
    return (message.tick, message.id) < (other.tick, other.id)


def tasks_in(terms: Terms, binding: Binding) -> tuple[Task, ...]:
    """The tasks that bind in this way, oldest first."""
    return tuple([term.task for term in terms if term.binding == binding])


def with_term(terms: Terms, new: Term) -> Terms:
    """These terms with one more. It takes the place of its like, and ends no sooner than that would have."""
    for old in terms:
        if old[:2] == new[:2] and (new.binding != Binding.CLAIM or old.source.sender == new.source.sender):
            until = None if old.until is None or new.until is None else max(old.until, new.until)
            return (*(term for term in terms if term != old), new._replace(until=until))
    return (*terms, new)


def still_in_force(terms: Terms, now: int) -> Terms:
    """These terms, less those whose time is up."""
    return tuple([term for term in terms if term.until is None or term.until > now])


def allowed(terms: Terms, task: Task | None, source: Message, teamwork: Teamwork, world: World) -> Terms:
    """These terms without the rules on a task, or with None without any.

    Only a later word from a person, from the lead or from a rule's own author lifts it.
    """
    kept: list[Term] = []
    for term in terms:
        entitled = teamwork.has_authority(source.sender) or term.source.sender == source.sender
        if term.binding != Binding.RULE or not entitled or not is_before(term.source, source):
            kept.append(term)
        elif task:
            kept += [term._replace(task=rest) for rest in without([term.task], [task], world)]
    return tuple(kept)


def announced(terms: Terms, source: Message, task: Task, until: int) -> Terms:
    """These terms once a partner has turned to a task, and so has given up its other claims."""
    kept = (term for term in terms if term.binding != Binding.CLAIM or term.source.sender != source.sender)
    return (*kept, Term(Binding.CLAIM, task, source, until))


def claims_in(terms: Terms, pool: Sequence[Message], seat: int, world: World) -> tuple[tuple[int, Task], ...]:
    """Each of the other seats' claims, as its seat and its task. Those in the pool come last."""
    pooled = (each for each in pool if each.kind == "claim" and each.sender != seat)
    return (
        *((term.source.sender, term.task) for term in terms if term.binding == Binding.CLAIM),
        *((each.sender, task) for each in pooled if (task := find_task(each.task, world))),
    )
