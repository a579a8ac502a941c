"""Standing rules: what `forbid` and `allow` mean, for agents, proxies, keyboards and measures alike."""

from collections.abc import Iterable
from functools import lru_cache

from coplay.teamwork.messages import Message
from coplay.teamwork.settings import Teamwork
from coplay.worlds.tasks import Task, covers, tasks_of
from coplay.worlds.world import World


@lru_cache(maxsize=1024)
def work_in(pattern: Task, world: World, /) -> frozenset[Task]:
    """The single pieces of work that a task stands for: `plate` is the plating of each dish."""
    return frozenset(task for task in tasks_of(world) if task.verb != "make" and covers(pattern, task, world))


def is_within(pattern: Task, others: Iterable[Task], world: World) -> bool:
    """Whether `others` between them take in all the work that `pattern` stands for."""
    work = work_in(pattern, world)
    return bool(work) and work <= frozenset().union(*(work_in(other, world) for other in others))


def breaks(rules: Iterable[Task], done: Task, world: World) -> bool:
    """Whether a use of a station, as `task_events.task_of` names it, breaks one of these rules."""
    return any(covers(rule, done, world) for rule in rules)


class StandingRules:
    """The tasks that one seat must leave to others, until it is told otherwise."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._set_by: dict[Task, Message] = {}
        self._lifted_in: dict[Task, int] = {}
        self.tasks: tuple[Task, ...] = ()
        """The rules in force, oldest first."""

    def forbid(self, task: Task, source: Message) -> bool:
        """Add a rule, and say whether it stands.

        Free text may be read long after it was said, so a rule that was lifted since then stays lifted.
        """
        lifted_since = (each for each, tick in self._lifted_in.items() if tick > source.tick)
        if any(is_within(task, [each], self._world) for each in lifted_since):
            return False
        self._set_by[task] = source
        self.tasks = tuple(self._set_by)
        return True

    def allow(self, task: Task | None, source: Message, teamwork: Teamwork) -> list[Task]:
        """Lift the rules on a task, or with None all rules. What else a wider rule forbids stays forbidden.

        Only a later word from a person, from the lead or from a rule's own author lifts it.

        Returns:
            The tasks that are newly allowed.
        """
        entitled, lifted = teamwork.has_authority(source.sender), []
        for rule in self.touching(task):
            origin = self._set_by[rule]
            later = (source.tick, source.id) > (origin.tick, origin.id)
            if later and (entitled or origin.sender == source.sender):
                del self._set_by[rule]
                rest = work_in(rule, self._world) - work_in(task or rule, self._world)
                self._set_by |= dict.fromkeys(sorted(rest), origin)
                lifted.append(task or rule)
        if entitled:
            self._lifted_in |= dict.fromkeys(
                [task] if task else [Task("make"), *tasks_of(self._world)], source.tick
            )
        self.tasks = tuple(self._set_by)
        return list(dict.fromkeys(lifted))

    def source_of(self, rule: Task) -> Message:
        """The message that set one of `tasks`."""
        return self._set_by[rule]

    def touching(self, task: Task | None) -> list[Task]:
        """The rules that forbid some of this task, or with None all rules."""
        world = self._world
        return [rule for rule in self.tasks if task is None or work_in(rule, world) & work_in(task, world)]

    def rule_out(self, task: Task) -> bool:
        """Whether the rules leave no part of this task to the seat."""
        return bool(self.tasks) and is_within(task, self.tasks, self._world)
