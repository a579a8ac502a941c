"""What an agent takes from its memory file as a game starts, and what it learns into it at the end."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from coplay.agents.teammate.agreed import Agreed, clamped
from coplay.agents.teammate.history import History
from coplay.agents.teammate.memory import Comment, Memory, read_memory, write_memory
from coplay.agents.teammate.voice import Draft, listed
from coplay.teamwork.messages import MAX_TEXT, VERDICTS, Binding, Message
from coplay.teamwork.terms import Term
from coplay.worlds.tasks import VERBS, Task, find_task
from coplay.worlds.world import World

MAIN_WORK = 0.25
"""The share of a round from which a rating counts for a kind of work."""
CLEAR_CHANGE = 0.1
"""The change in a share between two rounds from which a preference counts for it."""


class Learning:
    def __init__(self, path: Path, world: World) -> None:
        """A new file is made now, so that it fails before the game."""
        if not path.exists():
            write_memory(path, Memory())
        self._path, self._world = path, world
        self.start = self._saved = read_memory(path)
        unread = enumerate(self.start.comments)
        self._comments = [Message("comment", each.text, each.task, id=-2 - n) for n, each in unread]
        """Those of earlier games that the slow mind has yet to read."""
        self._feedback: list[Message] = []
        self.guidelines: tuple[str, ...] = ()
        """Those of the last plan that had any."""

    def recalled(self, reads_text: bool) -> Agreed:
        """What is agreed as the game starts."""
        start, world, source = self.start, self._world, Message("comment")
        kinds = (Binding.RULE, start.rules), (Binding.ROUTINE, start.routine)
        terms = tuple(Term(binding, task, source) for binding, texts in kinds for task in self._known(texts))
        leanings = tuple((task, n) for text, n in start.leanings.items() for task in self._known((text,)))
        unread = tuple(self._comments) * reads_text
        agreed = Agreed(world, terms, leanings=leanings, notes=start.guidelines, unread=unread)
        agreed = agreed.say({"kind": "memory", "memory": start.model_dump(mode="json")})
        what = [f"to {listed(agreed.routine, world)}"] * bool(agreed.routine)
        what += [f"not to {listed(agreed.rules, world, 'or')}"] * bool(agreed.rules)
        remembers = Draft(Message("inform"), "remembers", {"what": ", and ".join(what)}, "reports")
        return agreed.say(remembers) if what else agreed

    def hear(self, message: Message) -> None:
        if message.kind in VERDICTS:
            self._feedback.append(message)

    def read(self, agreed: Agreed, comment: Message) -> Agreed:
        """A comment is acted on once, and stays as a note."""
        self._comments.remove(comment)
        when = f' about "{comment.task}"' if comment.task else ""
        return replace(agreed, notes=(*agreed.notes, f'My partner said{when}: "{comment.text}"'[:MAX_TEXT]))

    def save(self, agreed: Agreed, history: History, now: int) -> None:
        """Write what has been learned so far over whatever the file holds by now."""
        start, shares = self.start, history.shares(now)
        leanings = start.leanings | {
            str(task): steps for task, steps in agreed.leanings if task.verb in VERBS
        }
        for task, steps in self._verdicts(shares).items():
            leanings[task] = clamped(leanings.get(task, 0) + steps)
        comments = [(each.text, each.task) for each in self._comments]
        for each in (each for each in self._feedback if each.kind == "comment"):
            then = None if each.at_tick is None else history.task_at(each.at_tick)
            comments.append((each.text, str(then) if then and then.verb in VERBS else None))
        routine = [term for term in agreed.terms if term.binding == Binding.ROUTINE and term.until is None]
        learned = Memory(
            rules=(*self._foreign(start.rules), *(str(term.task) for term in agreed.standing_rules)),
            routine=(*self._foreign(start.routine), *(str(term.task) for term in routine)),
            guidelines=tuple(dict.fromkeys((*agreed.notes, *self.guidelines))),
            comments=tuple(Comment(text=text, task=task) for text, task in comments if text.strip()),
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
            steps.update({task: 1 if rating > 3 else -1 for task in shares if shares[task] >= MAIN_WORK})
        last = self.start.last_round
        if (better := latest.get("preference", 0)) and last:
            for task in shares | last:
                change = shares.get(task, 0) - last.get(task, 0)
                if abs(change) >= CLEAR_CHANGE:
                    steps[task] += 1 if (change > 0) == (better > 0) else -1
        return steps

    def _known(self, texts: tuple[str, ...]) -> tuple[Task, ...]:
        return tuple(task for text in texts if (task := find_task(text, self._world)))

    def _foreign(self, texts: tuple[str, ...]) -> list[str]:
        """Those that belong to other kitchens, and are kept for them."""
        return [text for text in texts if find_task(text, self._world) is None]
