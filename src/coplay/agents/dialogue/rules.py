"""What an agent must not do: standing rules, and vetoes, which wear off."""

from coplay.agents.dialogue.voice import Voice, listed, words
from coplay.teamwork.messages import Message
from coplay.teamwork.settings import Teamwork
from coplay.worlds.state import BURNT, Event, State
from coplay.worlds.stations import use
from coplay.worlds.task_events import task_of
from coplay.worlds.tasks import Task, covers, tasks_of
from coplay.worlds.world import World

_PLATING, _TIDY = Task("plate"), Task("tidy")


class Rules:
    def __init__(self, world: World, voice: Voice) -> None:
        self._world, self._voice = world, voice
        self._work = [task for task in tasks_of(world) if task.verb != "make"]
        self.standing: dict[Task, Message] = {}
        """Each rule, with the message that set it."""
        self._lifted: dict[Task, int] = {}
        self._vetoed: dict[Task, tuple[int, int]] = {}
        """By task, when its veto was given and when that wears off."""

    def forbid(self, task: Task, source: Message) -> None:
        """Words may be read long after they were said, so a rule that was lifted since then stays lifted."""
        if any(tick > source.tick and self._all_under(task, [each]) for each, tick in self._lifted.items()):
            return
        self.standing[task] = source
        self._voice.reply(source, "answer", f"Understood: I will not {words(task)}.", task)
        self._record()

    def allow(self, task: Task | None, source: Message, teamwork: Teamwork) -> None:
        """Lift the rules on a task, or all, on a later word from a person, the lead or their author."""
        entitled = teamwork.is_human(source.sender) or teamwork.is_lead(source.sender)
        touched = [rule for rule in self.standing if task is None or self._parts(rule) & self._parts(task)]
        lifted = []
        for rule in touched:
            origin = self.standing[rule]
            if (source.tick, source.id) > (origin.tick, origin.id) and (
                entitled or origin.sender == source.sender
            ):
                del self.standing[rule]
                rest = self._parts(rule) - self._parts(task or rule)
                self.standing |= dict.fromkeys(sorted(rest), origin)
                lifted.append(task or rule)
        if entitled:
            self._lifted |= dict.fromkeys([task] if task else [Task("make"), *self._work], source.tick)
            self.pardon(task or Task("make"), source.tick)
        if lifted:
            self._voice.reply(source, "answer", f"I will {listed(dict.fromkeys(lifted))} again.", task)
            self._record()
        else:
            self._voice.reply(source, "answer", "That rule stands." if touched else "I had no such rule.")

    def veto(self, task: Task, given: int, until: int) -> None:
        self._vetoed[task] = (given, max(until, self._vetoed.get(task, (0, 0))[1]))

    def pardon(self, pattern: Task, asked: int) -> None:
        """End the vetoes on work that was asked for after they were given."""
        for task, (given, _) in list(self._vetoed.items()):
            if given <= asked and self._parts(task) & self._parts(pattern):
                del self._vetoed[task]

    def vetoes(self, pattern: Task, now: int) -> bool:
        live = [task for task, (_, until) in self._vetoed.items() if until > now]
        return bool(live) and self._all_under(pattern, live)

    def rule_out(self, pattern: Task) -> bool:
        """Whether the standing rules leave no part of this task to the agent."""
        return bool(self.standing) and self._all_under(pattern, list(self.standing))

    def barred(self, now: int, state: State, chef: int) -> tuple[Task, ...]:
        if not self.standing and not self._vetoed:
            return ()
        self._vetoed = {task: span for task, span in self._vetoed.items() if span[1] > now}
        barred = (*self.standing, *self._vetoed)
        if _PLATING in self.standing and state.chefs[chef].holds is None:
            # With nothing burnt, tidying would only be plating food that no order needs.
            barred += () if any(item.name == BURNT for item in state.items.values()) else (_TIDY,)
        return barred

    def broken_by_interacting(self, state: State, chef: int) -> bool:
        """The last check, on the action itself, whatever task it was meant for."""
        body = state.chefs[chef]
        station = self._world.stations.get(body.faced)
        effect = use(station, body.holds, state.items.get(body.faced), state.tick, 0) if station else None
        task = effect and task_of(Event(effect.kind, chef, body.faced, effect.item, effect.into), self._world)
        return task is not None and any(covers(rule, task, self._world) for rule in self.standing)

    def _parts(self, pattern: Task) -> set[Task]:
        return {task for task in self._work if covers(pattern, task, self._world)}

    def _all_under(self, pattern: Task, rules: list[Task]) -> bool:
        return all(any(covers(rule, task, self._world) for rule in rules) for task in self._parts(pattern))

    def _record(self) -> None:
        self._voice.notes.append({"kind": "rules", "tasks": [str(task) for task in self.standing]})
