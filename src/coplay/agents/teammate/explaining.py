"""An agent's answers to "why?" and "what can you do?"."""

from collections.abc import Sequence

from coplay.agents.teammate.directing import Director
from coplay.agents.teammate.directions import Directions
from coplay.agents.teammate.outbox import listed
from coplay.agents.teammate.oversight import Oversight
from coplay.agents.teammate.settings import DialogueSettings
from coplay.language.wording import ing_words, name_words, words
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.worlds.numbering import seat_number
from coplay.worlds.state import Order
from coplay.worlds.tasks import Task, covers, tasks_of
from coplay.worlds.world import World


class Explainer:
    """It only reads the parts that it is given."""

    def __init__(
        self,
        world: World,
        settings: DialogueSettings,
        fast_mind: FastMind | None,
        directions: Directions,
        oversight: Oversight,
        director: Director,
    ) -> None:
        self._world, self._settings, self._fast_mind = world, settings, fast_mind
        self._directions, self._oversight, self._director = directions, oversight, director

    def why(self, view: View, reported: Sequence[Order], reason: str, briefing_unread: bool) -> str:
        """What the agent is at, and for what. `reason` is that of the plan in force."""
        oversight, requests = self._oversight, self._directions.requests
        plan, orders = f" My plan: {reason}" if reason else "", (*view.state.orders, *reported)
        if self._fast_mind is None:
            assigned = " ".join(
                f"Chef {seat_number(chef)} should {words(task)}, because {self._cause(task, orders)}."
                for chef, task in self._director.planned.items()
            )
            return f"{assigned}{plan}".strip() or "I have no plan yet."
        held_up = {
            "My chef has been taken over.": view.chef is None,
            "I was halted.": oversight.halted,
            "I was told to stand still.": self._directions.stopped_by,
            "You asked me to wait.": self._directions.stands,
            "I am watching you.": self._directions.preferences.teacher is not None,
            "I am still reading the briefing.": briefing_unread,
        }
        if excuse := next((text for text, holds in held_up.items() if holds), None):
            return excuse
        if proposed := oversight.proposals.pending:
            return f"I wait for leave to {words(proposed)}, because {self._cause(proposed, orders)}.{plan}"
        task = oversight.history.task
        if not (task and requests.behind(task)):  # A request of this very tick has yet to turn it.
            task = next((request.task for request in requests.open if not request.idle), task)
        if task:
            return f"I'm {ing_words(task, self._world)}, because {self._cause(task, orders)}.{plan}"
        if self._settings.interaction == "delegation":
            return "I wait to be told what to do."
        return f"No work is open to me just now.{plan}"

    def abilities(self, view: View, reads_text: bool) -> str:
        if self._settings.coach:
            return "I do not cook. I can advise you on your next task."
        if self._fast_mind is None:
            return "I do not cook. I can share out the work, and take your requests and rules to the chefs."
        rules = self._directions.rules
        verbs = dict.fromkeys(task.verb for task in tasks_of(self._world) if task.verb != "make")
        causes = {Task(verb): self._fast_mind.why_not(view.state, Task(verb)) for verb in verbs}
        can = [task for task, cause in causes.items() if not cause and not rules.rule_out(task)]
        lines = [f"I can {listed(can, self._world)}."]
        lines += [f"I cannot {words(task)}: {cause}." for task, cause in causes.items() if cause]
        if rules.tasks:
            lines.append(f"By your rule I do not {listed(rules.tasks, self._world, 'or')}.")
        lines.append("I can also pass you things, make way or wait.")
        lines.append("Just tell me, in your own words." if reads_text else "Ask me by key.")
        return " ".join(lines)

    def _cause(self, task: Task, orders: Sequence[Order]) -> str:
        if request := self._directions.requests.behind(task):
            return f"I was asked to {words(request.task, self._world)}"
        if any(covers(each, task, self._world) for each in self._directions.preferences.routine):
            return "it is part of the routine that I was given"
        for order in orders:
            if covers(Task("make", order.dish), task, self._world):
                return f"the {name_words(order.dish)} order needs it"
        return "it is the most useful work that is open"
