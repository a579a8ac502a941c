"""All that an agent has been told and has taken on, in the parts that keep track of it."""

from coplay.agents.dialogue.directing import Director
from coplay.agents.dialogue.hearsay import Hearsay
from coplay.agents.dialogue.history import History
from coplay.agents.dialogue.preferences import Preferences
from coplay.agents.dialogue.proposals import Proposals
from coplay.agents.dialogue.requests import Requests
from coplay.agents.dialogue.rules import Rules
from coplay.agents.dialogue.settings import DialogueSettings
from coplay.agents.dialogue.unread import Unread
from coplay.agents.dialogue.voice import Voice, plain
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.worlds.tasks import Task
from coplay.worlds.world import World


class Commitments:
    view: View
    """The latest."""
    director: Director
    """Made with the first view, which tells how the team is organised."""

    def __init__(
        self, settings: DialogueSettings, world: World, seat: int, cook: FastMind | None, thinks: bool
    ) -> None:
        self.settings, self.world, self.cook, self.thinks = settings, world, cook, thinks
        self.voice = voice = Voice(settings.says)
        self.rules = Rules(world, voice)
        self.requests = Requests(world, seat, settings, voice)
        self.proposals = Proposals(world, settings, voice)
        self.tastes = Preferences(world, voice)
        self.hearsay = Hearsay(world)
        self.unread = Unread()
        self.history = History()
        self.reason = ""
        """That of the plan in force."""
        self.stopped = False
        """It was told in words to stand still."""
        self.halted = False
        """The match holds its chef, so this serves only to explain."""

    def why_not(self, task: Task) -> str | None:
        """Why the agent will not take on a task now, or None if it will."""
        state, kitchen = self.view.state, self.world.kitchen
        if self.settings.coach:
            return "I only give advice"
        if self.rules.rule_out(task):
            return "a standing rule leaves it to others"
        if self.rules.vetoes(task, self.view.now):
            return "it was vetoed"
        if self.cook and (cause := self.cook.why_not(state, task)):
            return cause
        if task.verb == "douse" and not any(item.fire for item in state.items.values()):
            return "nothing is on fire"
        if task.thing and task.verb in ("make", "serve"):
            all_seen = all(s.is_shown_to(self.view.seat) for s in kitchen.orders.values())
            if all_seen and all(order.dish != task.thing for order in state.orders):
                return f"nobody has ordered {plain(task.thing)}"
        return None
