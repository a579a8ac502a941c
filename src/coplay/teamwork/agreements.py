"""What stands between the seats, as one of them knows it: rules, routines, claims and open requests."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from coplay.teamwork.messages import Binding, Message
from coplay.teamwork.rules import work_in
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World

UNANSWERED_SECONDS = 20
"""How long a request is listed if its receiver never says what became of it."""
_MOST = 64
_BINDINGS = {"forbid": Binding.RULE, "routine": Binding.ROUTINE, "request": Binding.REQUEST}
_CLOSINGS = ("refuse", "done", "failed", "expired")

Bond = tuple[Binding, Task]


class Agreement(NamedTuple):
    """One thing that binds a seat. A request to `wait` with no end is a word to stand still."""

    seat: int | None
    """The seat that is bound. None is all but the sender of a message to the whole team."""
    binding: Binding
    task: Task


def status_of(before: Collection[Bond], after: Collection[Bond]) -> list[Message]:
    """The messages by which an agent tells its team of a change in what it holds to."""
    ended = [(-binding, task) for binding, task in before if (binding, task) not in after]
    begun = [(+binding, task) for binding, task in after if (binding, task) not in before]
    return [Message("status", task=str(task), value=value) for value, task in (*ended, *begun)]


def is_about(task: Task, named: Task | None, world: World) -> bool:
    """Whether taking back `named` touches a task: they share some work or a thing. None names all."""
    if named is None or (named.verb == task.verb and named.thing in ("", task.thing)):
        return True
    return bool(named.thing and named.thing == task.thing) or bool(
        work_in(task, world) & work_in(named, world)
    )


class Agreements:
    """For a screen. An agent's own word counts, since it may have read a rule in free text or refused one.

    For other seats, such as people and proxies, it goes by the typed messages.
    """

    def __init__(self, world: World) -> None:
        self._world = world
        self._stated: dict[Agreement, None] = {}
        self._typed: dict[Agreement, Message] = {}

    def follow(self, messages: Iterable[Message], now: int) -> None:
        """Take in the messages that a seat has sent and heard by this tick."""
        for message in messages:
            self._take(message, find_task(message.task, self._world))
        oldest = now - UNANSWERED_SECONDS * 1000 // self._world.tick_ms
        self._strike(
            each for each, source in self._typed.items() if source.kind == "request" and source.tick < oldest
        )

    @property
    def standing(self) -> tuple[Agreement, ...]:
        """All that stands: rules first, and within a kind the oldest first."""
        return tuple(sorted((*self._stated, *self._typed), key=lambda each: each.binding))

    def _take(self, message: Message, task: Task | None) -> None:
        typed = self._typed
        if message.kind == "status" and task and message.binding:
            binding, begins = message.binding
            agreement = Agreement(message.sender, binding, task)
            self._stated.pop(agreement, None)
            if begins and len(self._stated) < _MOST:
                self._stated[agreement] = None
            self._strike(
                each for each in typed if each.binding == binding and each.seat in (None, message.sender)
            )
        elif message.kind in _BINDINGS and task and len(typed) < _MOST:
            agreement = Agreement(message.to, _BINDINGS[message.kind], task)
            if not any(
                each[1:] == agreement[1:] and message.to in (None, each.seat) for each in self._stated
            ):
                typed[agreement] = message
        elif message.kind in _CLOSINGS:
            self._strike(each for each, source in typed.items() if source.id == message.about)
        elif message.kind == "allow":
            self._strike(
                each
                for each in typed
                if each.binding == Binding.RULE and is_about(each.task, task, self._world)
            )
        elif message.kind == "cancel":
            own = [each for each, source in typed.items() if source.sender == message.sender]
            own = [each for each in own if is_about(each.task, task, self._world)]
            self._strike(own if task or message.cancels_all else own[-1:])

    def _strike(self, ended: Iterable[Agreement]) -> None:
        for each in list(ended):
            del self._typed[each]
