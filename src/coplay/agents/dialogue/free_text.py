"""Free text: it waits for the slow mind, and what a plan reads in it is then acted on."""

from collections.abc import Callable

from coplay.agents.dialogue.directions import Directions
from coplay.agents.dialogue.outbox import Outbox, listed, plain, words
from coplay.agents.dialogue.oversight import Oversight
from coplay.agents.dialogue.preferences import kind_of_work
from coplay.agents.dialogue.settings import DialogueSettings, ticks_in
from coplay.agents.planners.plan import Plan, Understood
from coplay.match.view import View
from coplay.teamwork.claims import Claims
from coplay.teamwork.messages import BEFORE_THE_GAME, Message, Topic
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World

CLAIM_LASTS = "30s"
CONFIRMATION_LASTS = "10s"


def may_direct(message: Message, view: View) -> bool:
    """Whether the sender may direct this seat. Routing cannot see a request that is put as a question."""
    return message.kind in BEFORE_THE_GAME or view.teamwork.may_direct(message.sender, view.seat)


def is_owed_an_answer(message: Message, view: View) -> bool:
    """An agent's remark to the whole team needs none from each of the others."""
    return message.kind in BEFORE_THE_GAME or view.teamwork.is_human(message.sender)


class Interpreter:
    """With `guesses`, the planner may misread words, so its reading alone never lifts a rule."""

    def __init__(
        self,
        world: World,
        settings: DialogueSettings,
        guesses: bool,
        directions: Directions,
        oversight: Oversight,
        claims: Claims,
        answer: Callable[[Message, Topic, View], object],
        out: Outbox,
    ) -> None:
        self._world, self._coach, self._guesses = world, settings.coach, guesses
        self._directions, self._oversight, self._claims = directions, oversight, claims
        self._answer, self._out = answer, out
        self._to_lift: tuple[Message, Task | None, int] | None = None
        """A rule that words seemed to lift, and the tick until which a thumb confirms that."""

    def act_on(self, message: Message, plan: Plan, view: View) -> None:
        """Act on all that a plan says that this message means."""
        readings = [each for each in plan.understood if each.message == message.id]
        for reading in readings or [Understood(message=message.id, meaning="not_understood")]:
            self._act(message, reading, view)
        if any(each.meaning == "inform" for each in readings) and is_owed_an_answer(message, view):
            self._out.reply(message, "answer", _noted(plan))

    def confirm(self, thumb: Message, view: View) -> bool:
        """Take a thumb as the answer to an open question, if there is one. Returns whether it was that."""
        if not (self._to_lift and view.teamwork.is_human(thumb.sender) and thumb.task is None):
            return False
        (said, rule, until), self._to_lift = self._to_lift, None
        if view.now <= until and thumb.kind == "approve":
            self._directions.allow(said._replace(sender=thumb.sender, tick=thumb.tick), rule, view)
        return view.now <= until

    def _act(self, message: Message, reading: Understood, view: View) -> None:
        directions, preferences, out = self._directions, self._oversight.preferences, self._out
        task = find_task(reading.task or message.task, self._world)
        lasting = message.kind in BEFORE_THE_GAME
        match reading.meaning:
            case "why" | "abilities":
                self._answer(message, Topic[reading.meaning.upper()], view)
            case "inform" | "social":
                pass
            case _ if self._coach:
                if not lasting:
                    self._answer(message, Topic.ADVICE, view)
            case "request" | "forbid" | "allow" | "stop" | "go" if not may_direct(message, view):
                out.refuse(message, "I take direction only from the lead")
            case "request" if task and lasting:
                preferences.routine = tuple(dict.fromkeys((*preferences.routine, task)))
                out.reply(message, "answer", f"From now on I will {words(task)}.", task)
            case "request" if task:
                directions.request(message._replace(value=reading.count), task, view)
            case "forbid" | "stop" if task:
                directions.forbid(message, task)
            case "forbid" if not lasting and (then := self._oversight.history.task_at(message.tick)):
                self._oversight.veto(message, kind_of_work(then), view)
            case "allow" if self._guesses and directions.rules.tasks:
                self._to_lift = (message, task, view.now + ticks_in(CONFIRMATION_LASTS, self._world.tick_ms))
                rule = f"the rule not to {words(task)}" if task else "every rule"
                out.reply(message, "ask", f"Shall I drop {rule}? Thumbs up for yes.")
            case "allow":
                directions.allow(message, task, view)
            case "claim" if task:
                until = (
                    self._world.ticks if lasting else view.now + ticks_in(CLAIM_LASTS, self._world.tick_ms)
                )
                self._claims.add(message.sender, task, until)
                out.reply(message, "answer", f"You {words(task)}, then.", task)
            case "stop" | "go" if not lasting:
                directions.stop_or_go(message, stop=reading.meaning == "stop")
                out.reply(message, "answer", "Standing still." if directions.stopped else "Carrying on.")
            case "ambiguous" if reading.options:
                options = filter(None, (find_task(option, self._world) for option in reading.options))
                out.reply(message, "ask", f"Do you mean {listed(options, 'or')}?")
            case _ if is_owed_an_answer(message, view):
                out.reply(message, "refuse", "I did not understand that.")


def _noted(plan: Plan) -> str:
    """The echo of a fact or a goal: what the plan has made of it."""
    orders = " and ".join(plain(order.dish) for order in plan.heard)
    first = " and ".join(map(plain, plan.priorities))
    echo = f"Got it: an order for {orders}." if orders else "Got it."
    return f"{echo} I will put {'it' if first == orders else first} first." if first else echo
