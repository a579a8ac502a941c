"""What an agent takes from its memory file as a game starts, and what it learns into it at the end."""

from collections import Counter
from pathlib import Path

from coplay.agents.teammate.directions import Directions
from coplay.agents.teammate.memory import Comment, Memory, read_memory, write_memory
from coplay.agents.teammate.outbox import Outbox, listed
from coplay.agents.teammate.oversight import Oversight
from coplay.agents.teammate.preferences import clamped
from coplay.teamwork.messages import MAX_TEXT, VERDICTS, Message
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World

MAIN_WORK = 0.25
"""The share of a round from which a rating counts for a kind of work."""
CLEAR_CHANGE = 0.1
"""The change in a share between two rounds from which a preference counts for it."""


class Learning:
    def __init__(
        self, path: Path, world: World, directions: Directions, oversight: Oversight, out: Outbox
    ) -> None:
        """Load the memory into rules and preferences. A new file is made now, to fail before the game."""
        rules, preferences = directions.rules, directions.preferences
        self._path, self._world, self._rules, self._preferences = path, world, rules, preferences
        if not path.exists():
            write_memory(path, Memory())
        self.start = self._saved = start = read_memory(path)
        for task in self._known(start.rules):
            rules.forbid(task, Message("comment"))
        preferences.routine = dict.fromkeys(self._known(start.routine), Message("comment"))
        preferences.leanings = {t: n for text, n in start.leanings.items() if (t := find_task(text, world))}
        self.comments = [
            Message("comment", comment.text, comment.task, id=-2 - number)
            for number, comment in enumerate(start.comments)
        ]
        """Those of earlier games that the slow mind has yet to read."""
        self._notes: list[str] = []
        self._history = oversight.history
        self._feedback: list[Message] = []
        out.note("memory", memory=start.model_dump(mode="json"))
        directions.note_rules()
        binding = [f"to {listed(preferences.routine, world)}"] * bool(preferences.routine)
        if binding := binding + [f"not to {listed(rules.tasks, world, 'or')}"] * bool(rules.tasks):
            out.say(Message("inform", out.line("remembers", what=", and ".join(binding))), "reports")

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.start.guidelines, *self._notes)

    def hear(self, message: Message) -> None:
        if message.kind in VERDICTS:
            self._feedback.append(message)

    def read(self, comment: Message) -> None:
        """A comment is acted on once, and stays as a note."""
        self.comments.remove(comment)
        when = f' about "{comment.task}"' if comment.task else ""
        self._notes.append(f'My partner said{when}: "{comment.text}"'[:MAX_TEXT])

    def save(self, now: int, guidelines: tuple[str, ...]) -> None:
        """Write what has been learned so far over whatever the file holds by now."""
        start, shares = self.start, self._history.shares(now)
        leanings = start.leanings | {str(task): steps for task, steps in self._preferences.leanings.items()}
        for task, steps in self._verdicts(shares).items():
            leanings[task] = clamped(leanings.get(task, 0) + steps)
        said = [
            each._replace(task=self._task_at(each.at_tick))
            for each in self._feedback
            if each.kind == "comment"
        ]
        learned = Memory(
            rules=(*self._foreign(start.rules), *map(str, self._rules.tasks)),
            routine=(*self._foreign(start.routine), *map(str, self._preferences.routine)),
            guidelines=tuple(dict.fromkeys((*self.notes, *guidelines))),
            comments=tuple(
                Comment(text=c.text, task=c.task) for c in (*self.comments, *said) if c.text.strip()
            ),
            leanings=leanings,
            last_round=shares or start.last_round,
        )
        present = read_memory(self._path) if self._path.exists() else Memory()
        write_memory(self._path, present.changed(self._saved, learned))
        self._saved = learned

    def _verdicts(self, shares: dict[str, float]) -> Counter[str]:
        """A rating counts for the round's main work, and a preference for what changed since the last."""
        latest = {message.kind: message.grade for message in self._feedback if message.grade is not None}
        steps: Counter[str] = Counter()
        if (rating := latest.get("rating", 3)) != 3:
            steps.update(
                {task: 1 if rating > 3 else -1 for task, share in shares.items() if share >= MAIN_WORK}
            )
        last = self.start.last_round
        if (better := latest.get("preference", 0)) and last:
            for task in shares | last:
                change = shares.get(task, 0) - last.get(task, 0)
                if abs(change) >= CLEAR_CHANGE:
                    steps[task] += 1 if (change > 0) == (better > 0) else -1
        return steps

    def _task_at(self, tick: int | None) -> str | None:
        task = None if tick is None else self._history.task_at(tick)
        return task and str(task)

    def _known(self, texts: tuple[str, ...]) -> tuple[Task, ...]:
        return tuple(task for text in texts if (task := find_task(text, self._world)))

    def _foreign(self, texts: tuple[str, ...]) -> list[str]:
        """Those that belong to other kitchens, and are kept for them."""
        return [text for text in texts if find_task(text, self._world) is None]
