"""Whether each seat did what it announced, and kept to its standing rules."""

from collections import deque
from collections.abc import Iterable

from coplay.match.view import Frame
from coplay.measures.game_info import GameInfo
from coplay.measures.numbers import Measures, ratio
from coplay.teamwork.messages import Binding, Message, Sent
from coplay.teamwork.rules import breaks
from coplay.teamwork.terms import Term, Terms, allowed, tasks_in, with_term
from coplay.worlds.state import Event
from coplay.worlds.task_events import finishes, task_of
from coplay.worlds.tasks import Task, covers, find_task


class Compliance:
    def __init__(self, game: GameInfo) -> None:
        self._world, self._teamwork = game.world, game.teamwork
        self._chefs = chefs = range(game.world.chefs)
        self._own_rules = [seat.kind == "agent" and seat.traits.is_teammate for seat in game.seats]
        """A teammate notes its rules itself, since they also come from free text and from memory."""
        self._rules: list[Terms] = [() for _ in chefs]
        self._coming = [deque[tuple[int, Message]]() for _ in chefs]
        self._violations: list[int | None] = [None for _ in chefs]
        self._promised: list[Task | None] = [None for _ in chefs]
        self._announced = [0 for _ in chefs]
        self._kept = [0 for _ in chefs]

    def hear(self, messages: Iterable[Sent]) -> None:
        for message, reached, due in messages:
            if message.kind == "announce" and message.sender in self._chefs and reached:
                if task := find_task(message.task, self._world):
                    self._promised[message.sender] = task
                    self._announced[message.sender] += 1
            elif message.kind in ("forbid", "allow"):
                for seat in reached:
                    if seat in self._chefs and not self._own_rules[seat]:
                        self._coming[seat].append((due, message))
                        if message.kind == "forbid":
                            self._violations[seat] = self._violations[seat] or 0

    def rules(self, seat: int, tasks: object) -> None:
        """The seat has noted that these are its rules from now on."""
        if seat in self._chefs and isinstance(tasks, list):
            self._own_rules[seat] = True
            self._coming[seat].clear()
            self._rules[seat] = ()
            for task in filter(None, (find_task(text, self._world) for text in tasks)):
                self._rules[seat] += (Term(Binding.RULE, task, Message("forbid")),)
                self._violations[seat] = self._violations[seat] or 0

    def watch(self, frame: Frame) -> None:
        for event in frame.events:
            chef = event.chef
            if chef is None or (self._promised[chef] is None and self._violations[chef] is None):
                continue
            task = task_of(event, self._world)
            promised = self._promised[chef]
            if promised and self._fulfils(event, task, promised):
                self._promised[chef] = None
                self._kept[chef] += 1
            self._take_in_rules(chef, frame.before.tick)
            # The chops at a board are one breach, not one each.
            rules = tasks_in(self._rules[chef], Binding.RULE)
            if task and event.kind != "worked" and breaks(rules, task, self._world):
                self._violations[chef] = (self._violations[chef] or 0) + 1

    def seat(self, seat: int) -> Measures:
        if seat not in self._chefs:
            return dict.fromkeys(("announcements_kept", "rule_violations"))
        # One that was still open when the game ended was neither kept nor broken.
        judged = self._announced[seat] - (self._promised[seat] is not None)
        return {
            "announcements_kept": ratio(self._kept[seat], judged),
            "rule_violations": self._violations[seat],
        }

    def _fulfils(self, event: Event, task: Task | None, promised: Task) -> bool:
        """A chef's part is done when it finishes the task, or adds to the cooker or the plate for it."""
        if finishes(event, promised, self._world):
            return True
        if task is None or event.into is None:
            return False
        return covers(promised, task, self._world) or task == Task(promised.verb)

    def _take_in_rules(self, chef: int, tick: int) -> None:
        coming, rules = self._coming[chef], self._rules
        while coming and coming[0][0] <= tick:
            message = coming.popleft()[1]
            task = find_task(message.task, self._world)
            if message.kind == "forbid" and task:
                rules[chef] = with_term(rules[chef], Term(Binding.RULE, task, message))
            elif message.kind == "allow" and (task or not message.task):
                rules[chef] = allowed(rules[chef], task, message, self._teamwork, self._world)
