"""Free text: it waits for the slow mind, and what a plan reads in it is then acted on."""

from collections.abc import Callable
from typing import NamedTuple

from coplay.agents.planning.plan import Understood
from coplay.agents.teammate.answering import Answerer
from coplay.agents.teammate.bonds import Bonds
from coplay.agents.teammate.directions import Directions
from coplay.agents.teammate.outbox import Outbox, listed
from coplay.agents.teammate.oversight import Oversight
from coplay.agents.teammate.preferences import kind_of_work
from coplay.agents.teammate.settings import DialogueSettings, ticks_in
from coplay.agents.teammate.told_orders import ToldOrders
from coplay.language.acts import EVERYTHING_SAID, TONES
from coplay.language.wording import guess_words, name_words, words
from coplay.match.view import View
from coplay.teamwork.messages import BEFORE_THE_GAME, Binding, Message, Topic
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World

CONFIRMATION_LASTS = "15s"
_SMALL_TALK = ("remark", "yes", "no")
_TOPICS = ("why", "abilities", "needs", "advice")
_DIRECTING = ("request", "routine", "forbid", "allow", "veto", "cancel", "misread", "stop", "go")


def may_direct(message: Message, view: View) -> bool:
    """Whether the sender may direct this seat. Routing cannot see a request that is put as a question."""
    return message.kind in BEFORE_THE_GAME or view.teamwork.may_direct(message.sender, view.seat)


def is_owed_an_answer(message: Message, view: View) -> bool:
    """An agent's remark to the whole team needs none from each of the others."""
    return message.kind in BEFORE_THE_GAME or view.teamwork.is_human(message.sender)


class _Doubt(NamedTuple):
    """A reading that waits for a yes or a no."""

    message: Message
    reading: Understood
    until: int
    needs_thumb: bool


class Interpreter:
    """With `guesses`, the planner may misread words, so its reading alone never lifts a rule."""

    def __init__(
        self,
        world: World,
        settings: DialogueSettings,
        guesses: bool,
        parts: tuple[Directions, Oversight, Bonds, ToldOrders, Answerer],
        answer: Callable[[Message, Topic, View], object],
        out: Outbox,
    ) -> None:
        self._world, self._coach, self._guesses = world, settings.coach, guesses
        self._directions, self._oversight, self._bonds, self._orders, self._answerer = parts
        self._answer, self._out = answer, out
        self._doubt: _Doubt | None = None
        self._last_read = -1
        """The tick of the last message that it acted on, which is what "not what I meant" is about."""

    def act_on(
        self, message: Message, readings: list[Understood], news: list[str], answered: bool, view: View
    ) -> None:
        """Act on all that a plan says that a message means.

        Args:
            news: The dishes for which the plan has newly heard of an order.
            answered: Whether the plan has words of its own, which do for an answer to small talk.
        """
        weighty = [each for each in readings if each.meaning not in (*_SMALL_TALK, "not_understood")]
        first = readings[0] if readings else Understood(message=message.id, meaning="not_understood")
        answer = next((each.meaning for each in readings if each.meaning in ("yes", "no")), None)
        if answer and self._take_answer(message, answer == "yes", bool(weighty), view):
            weighty = [each for each in weighty if each.task]
        elif not weighty and not answered:
            self._chat(message, first, view)
        for reading in weighty:
            self._take(message, reading, view)
        self._last_read = message.tick if weighty else self._last_read

    def confirm(self, thumb: Message, view: View) -> bool:
        """Take a thumb as the answer to an open question, if there is one. Returns whether it was that."""
        if not (self._is_in_doubt(view) and view.teamwork.is_human(thumb.sender) and thumb.task is None):
            return False
        self._settle(thumb, thumb.kind == "approve", view, quietly=False)
        return True

    def _is_in_doubt(self, view: View) -> bool:
        return self._doubt is not None and view.now <= self._doubt.until

    def _settle(self, answer: Message, yes: bool, view: View, quietly: bool) -> None:
        doubt, self._doubt = self._doubt, None
        if doubt and yes:
            said = doubt.message._replace(sender=answer.sender, tick=answer.tick)
            task = find_task(doubt.reading.task, self._world)
            if doubt.reading.meaning == "order" and task:
                self._orders.take(said, task.thing, None, view)
            else:
                self._act(said, doubt.reading, view)
        elif not quietly:
            self._out.reply(answer, "answer", "misread")

    def _take_answer(self, message: Message, yes: bool, quietly: bool, view: View) -> bool:
        """Take a yes or a no as the answer to an open question or proposal. Returns whether it was that."""
        if self._doubt and self._is_in_doubt(view) and not self._doubt.needs_thumb:
            self._settle(message, yes, view, quietly)
        elif self._oversight.proposals.pending and may_direct(message, view):
            self._oversight.thumb(message._replace(kind="approve" if yes else "disapprove"), None, view.now)
        else:
            return False
        return True

    def _chat(self, message: Message, reading: Understood, view: View) -> None:
        """Answer words that call for no change of work."""
        if reading.meaning == "not_understood":
            self._act(message, reading, view)
        elif is_owed_an_answer(message, view) and message.kind not in BEFORE_THE_GAME:
            self._out.reply(message, "answer", reading.item if reading.item in TONES else "inform")

    def _take(self, message: Message, reading: Understood, view: View) -> None:
        """Act on a reading, unless its sender may not ask that, or it is too doubtful to act on unasked."""
        out, meaning, task = self._out, reading.meaning, find_task(reading.task, self._world)
        if meaning in _DIRECTING and not self._coach and not may_direct(message, view):
            out.refuse(message, "I take direction only from the lead")
        elif not reading.sure and (guess := guess_words(meaning, task, self._world)) and not self._coach:
            if is_owed_an_answer(message, view):
                line = "did_you_mean" if meaning == "request" else "did_you_mean_that"
                self._ask(message, reading, out.line(line, task, reading.count, guess=guess), view)
        elif self._guesses and self._lifts_a_rule(message, reading, task, view):
            rule = f"the rule not to {words(task, self._world)}" if task else "that rule"
            rule = "every rule" if meaning == "allow" and not task else rule
            self._ask(message, reading, out.line("lift_rule", rule=rule), view, needs_thumb=True)
        else:
            self._act(message, reading, view)

    def _ask(
        self, message: Message, reading: Understood, text: str, view: View, needs_thumb: bool = False
    ) -> None:
        until = view.now + ticks_in(CONFIRMATION_LASTS, self._world.tick_ms)
        self._doubt = _Doubt(message, reading, until, needs_thumb)
        self._out.reply_with(message, "ask", text)

    def _lifts_a_rule(self, message: Message, reading: Understood, task: Task | None, view: View) -> bool:
        if reading.meaning in ("cancel", "misread"):
            named = self._bonds.named_by(message, task, reading.item == EVERYTHING_SAID, view)
            return any(binding == Binding.RULE and each.verb != "wait" for binding, each in named)
        return reading.meaning == "allow" and bool(self._directions.rules.tasks)

    def _act(self, message: Message, reading: Understood, view: View) -> None:
        """What each meaning does."""
        directions, out = self._directions, self._out
        task = find_task(reading.task or message.task, self._world)
        lasting = message.kind in BEFORE_THE_GAME
        match reading.meaning:
            case topic if topic in _TOPICS:
                self._answer(message, Topic[topic.upper()], view)
            case "where":
                self._answerer.where(message, reading.item or (task.thing if task else ""), view)
            case "how_long":
                self._answerer.how_long(message, reading.item or (task.thing if task else ""), view)
            case _ if self._coach:
                if not lasting:
                    self._answer(message, Topic.ADVICE, view)
            case "request" | "routine" if task and (lasting or reading.meaning == "routine"):
                directions.routine(message, task, view)
            case "request" if task:
                directions.request(message._replace(value=reading.count), task, view, reading.adds)
            case "forbid" | "stop" if task:
                directions.forbid(message, task, view)
            case "veto" if task and message.kind == "comment":
                directions.forbid(message, task, view)
            case "veto" if task:
                directions.hold_off(message, task, view)
            case "forbid" | "veto" if not lasting:
                then = self._oversight.history.task_at(message.tick)
                self._oversight.veto(message, then and kind_of_work(then), view)
            case "allow":
                directions.allow(message, task, view)
            case "cancel" | "misread":
                misread = reading.meaning == "misread"
                everything, since = reading.item == EVERYTHING_SAID, self._last_read if misread else -1
                named = self._bonds.named_by(message, task, everything, view, since)
                self._bonds.cancel(message, named, view, "misread" if misread else "")
            case "claim" if task:
                directions.claim(message, task, view)
            case "away":
                directions.away[message.sender] = view.now
                out.reply(message, "answer", "covering")
            case "order" if task:
                if is_owed_an_answer(message, view):
                    self._orders.confirm(message, task.thing, reading.count, view)
            case "no_order" if task:
                self._orders.drop(message, task.thing, view)
            case "reminder":
                self._hurry(message, task, view)
            case "stop" | "go" if not lasting:
                directions.stop_or_go(message, stop=reading.meaning == "stop")
                out.reply(message, "answer", "standing_still" if directions.stopped_by else "carrying_on")
            case "ambiguous" if reading.options:
                options = filter(None, (find_task(option, self._world) for option in reading.options))
                out.reply(message, "ask", "which", options=listed(options, self._world, "or"))
            case _ if is_owed_an_answer(message, view):
                line = "no_such_food" if reading.item else "not_understood"
                out.reply(message, "refuse", line, name=name_words(reading.item))

    def _hurry(self, message: Message, task: Task | None, view: View) -> None:
        """A reminder is no new order. It puts the order that it is about first, if there is one."""
        directions = self._directions
        asked = (each for each in directions.requests.open if task is None or task.thing == each.task.thing)
        if request := next(asked, None):
            self._out.reply(message, "answer", "will_hurry", request.task)
        elif task is None or not may_direct(message, view):
            self._out.reply(message, "answer", "hurrying")
        elif (dish := self._orders.needing(task, view)) and len(self._world.kitchen.dishes) > 1:
            directions.request(message._replace(value=1), Task("hurry", dish), view)
        elif dish or task.verb not in ("make", "hurry"):
            directions.request(message._replace(value=0), task, view)
        else:
            self._orders.unknown(message, task.thing)
