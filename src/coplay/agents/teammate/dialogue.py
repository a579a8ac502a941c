"""The dialogue stage of an agent: messages go in, and what is agreed and what it says come out."""

from collections.abc import Sequence
from pathlib import Path

from coplay.agents.teammate.agreed import Agreed, Commitment, Conclusion
from coplay.agents.teammate.answering import Answerer
from coplay.agents.teammate.bonds import Bonds
from coplay.agents.teammate.directing import Director
from coplay.agents.teammate.directions import Directions
from coplay.agents.teammate.explaining import Explainer
from coplay.agents.teammate.free_text import Interpreter, is_owed_an_answer, may_direct
from coplay.agents.teammate.initiative import Initiative
from coplay.agents.teammate.learning import Learning
from coplay.agents.teammate.outbox import Outbox
from coplay.agents.teammate.oversight import Oversight
from coplay.agents.teammate.settings import DialogueSettings, ticks_in
from coplay.agents.teammate.side_effects import SideEffects
from coplay.agents.teammate.told_orders import ToldOrders
from coplay.agents.teammate.transcript import Transcript
from coplay.agents.teammate.unread import Unread
from coplay.match.view import View
from coplay.skills.errands.running import ErrandState
from coplay.skills.fast_mind import FastMind
from coplay.teamwork.messages import Message, Topic
from coplay.teamwork.reported_orders import reported_dish
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World

ANNOUNCEMENT_LASTS = "10s"


class Dialogue:
    """One agent's side of the talk in one game.

    Args:
        settings: How it behaves toward its team.
        world: The kitchen.
        seat: The agent's index.
        seed: The seat's own, for its wording.
        fast_mind: Its chef's, or None if it has no chef. It is only asked what the chef can do.
        thinks: Whether it has a slow mind to read free text.
        guesses: Whether that may misread words, as a model may.

    Raises:
        BadInput: Its memory file cannot be read or made.
    """

    def __init__(
        self,
        settings: DialogueSettings,
        world: World,
        seat: int,
        seed: int,
        fast_mind: FastMind | None,
        thinks: bool,
        guesses: bool,
    ) -> None:
        self._settings, self._world, self._cooks, self._thinks = settings, world, bool(fast_mind), thinks
        self._out = out = Outbox(settings.says, world, seed)
        self._director = director = Director(world, seat, settings, out)
        self._directions = directions = Directions(world, seat, settings, fast_mind, director, out)
        self._oversight = oversight = Oversight(world, settings, directions, out)
        self._bonds = Bonds(world, directions, out)
        self._orders = ToldOrders(world, directions, out)
        self._explainer = Explainer(world, settings, fast_mind, directions, oversight, director)
        self._answerer = Answerer(world, fast_mind, out)
        parts = directions, oversight, self._bonds, self._orders, self._answerer
        self._interpreter = Interpreter(world, settings, guesses, parts, self._answer, out)
        self._side_effects = SideEffects(world, directions.ownership, out)
        speaks_first = settings.says in ("reports", "everything")
        self._initiative = (
            Initiative(world, fast_mind, directions, out) if fast_mind and speaks_first else None
        )
        self._at_rest: Agreed | None = None
        """What holds, while there is nothing that time or the kitchen could change."""
        self._unread, self._transcript = Unread(), Transcript()
        self._reason = ""
        self._guidelines: tuple[str, ...] = ()
        self._met = self._calls_for_thought = self._said_it_cannot_read = False
        self._read_at = 0
        self._learning = None
        if settings.memory and not settings.coach:
            self._learning = Learning(Path(settings.memory).expanduser(), world, directions, oversight, out)
            self._unread.messages = tuple(self._learning.comments) if thinks else ()

    def listen(self, view: View, conclusions: Sequence[Conclusion] = ()) -> Agreed:
        """Take in a view's events and messages, and the thoughts that have ended. Returns what now holds."""
        if view.events:
            self._directions.ownership.follow(view.events, view.chef)
            self._side_effects.follow(view)
            self._orders.follow(view)
            if self._initiative:
                self._initiative.follow(view)
        if self._at_rest and not (view.messages or conclusions or view.pool):
            return self._at_rest
        self._calls_for_thought = False
        if not self._met:
            self._meet(view)
        self._follow(view)
        for message in view.messages:
            self._hear(message, view)
            if self._thinks and message not in self._unread.messages:
                self._transcript.add_typed(message)
        if view.pool and not self._settings.coach and self._directions.take_posts(view):
            self._calls_for_thought |= not self._cooks
        calls_for_thought = self._calls_for_thought
        for conclusion in conclusions:
            self._conclude(conclusion, view)
        agreed = self._agreed(view, calls_for_thought)
        self._at_rest = agreed if self._is_at_rest(agreed, view) else None
        self._bonds.publish(view)
        return agreed

    def commit(self, view: View, agreed: Agreed, task: Task | None, errand: ErrandState | None) -> Commitment:
        """Decide whether the chef may work at the task that was chosen under `agreed`, and what to say.

        `errand` is how the fast mind says that the agreed errand stands.
        """
        directions, waiting, stands = self._directions, self._unread.briefing, self._directions.stands
        if self._cooks and view.may_act:
            if stands or directions.preferences.teacher is not None or waiting:
                task = None
            elif agreed.requested:
                directions.requests.work(task, errand, view)
                before, agreed = agreed, self._agreed(view, agreed.calls_for_thought)
                if agreed.errand and agreed.errand != before.errand:
                    task = None  # Between two errands it begins nothing else.
            task = self._oversight.permit(task, view)
        if self._initiative and view.now >= self._initiative.next_look:
            self._initiative.look(view)
        reads = view.teamwork.delivery == "inbox"
        if reads := reads and view.now - self._read_at >= self._ticks(self._settings.read_every):
            self._read_at = view.now
        messages, notes = self._out.take()
        if messages and self._thinks:
            self._transcript.add_own(messages, view.seat, view.now)
            agreed, self._at_rest = agreed._replace(talk=self._transcript.turns), None
        return Commitment(task is not None, not stands, waiting, agreed, messages, notes, reads)

    def end(self, view: View) -> None:
        """Save what it has learned. This comes after the last tick, and again for each piece of feedback."""
        if self._learning:
            for message in view.messages:
                self._learning.hear(message)
            self._learning.save(view.now, self._guidelines)

    def _agreed(self, view: View, calls_for_thought: bool) -> Agreed:
        directions, preferences = self._directions, self._directions.preferences
        requests, vetoes = directions.requests.open, directions.vetoes
        return Agreed(
            rules=directions.rules.tasks,
            vetoed=vetoes.work,
            requested=tuple([request.task for request in requests]),
            insisted=tuple([request.task for request in requests if request.insists]),
            steps=tuple([step for request in requests if not request.is_errand for step in request.steps]),
            errand=None if directions.stands else directions.requests.errand,
            off_limits=vetoes.stations,
            reserved=vetoes.items,
            away=frozenset(directions.away),
            proposed=self._oversight.proposals.pending,
            routine=tuple(preferences.routine),
            leanings=tuple(preferences.leanings.items()),
            reported=self._orders.typed,
            claims=directions.claims.standing(view.now, view.pool),
            unread=self._unread.messages,
            talk=self._transcript.turns,
            notes=self._learning.notes if self._learning else (),
            directs=bool(self._director.chefs),
            calls_for_thought=calls_for_thought,
        )

    def _is_at_rest(self, agreed: Agreed, view: View) -> bool:
        passing = agreed.requested, agreed.reported, agreed.claims, agreed.away, self._directions.vetoes
        watching = (
            self._directions.preferences.teacher is not None or self._settings.interaction == "supervision"
        )
        return not (any(passing) or watching or agreed.directs or agreed.calls_for_thought or view.pool)

    def _meet(self, view: View) -> None:
        self._met = True
        self._director.meet(view)
        if self._initiative:
            self._initiative.meet(view)
        for rule in self._directions.rules.tasks:
            self._director.pass_on(Message("forbid", task=str(rule)), source=None)
        for order in view.state.orders:
            self._side_effects.call_out(order)

    def _follow(self, view: View) -> None:
        """Bring all up to date with what has happened in the kitchen."""
        self._oversight.follow(view)
        self._directions.follow(view)
        if self._orders.typed and not view.events:
            self._orders.follow(view)
        if self._director.chefs and self._director.follow(view):
            self._calls_for_thought = True

    def _hear(self, message: Message, view: View) -> None:
        """What each kind of message does."""
        directions, oversight, coach = self._directions, self._oversight, self._settings.coach
        if self._learning:
            self._learning.hear(message)
        task = find_task(message.task, self._world)
        if message.task and task is None:
            if message.kind in ("request", "routine", "replace", "forbid", "allow"):
                self._out.refuse(message, f"there is no task {message.task[:80]!r} in this kitchen")
            if message.kind not in ("replace", "veto"):
                return
        match message.kind:
            case "request" | "answer" if task and self._is_asked_of_it(message, view):
                self._calls_for_thought |= directions.request(message, task, view) and not self._cooks
            case "routine" if task and not coach:
                directions.routine(message, task, view)
            case "cancel" if not coach:
                self._bonds.cancel(
                    message, self._bonds.named_by(message, task, message.cancels_all, view), view
                )
                self._director.pass_on(
                    Message("cancel", task=message.task, value=message.value), message.sender
                )
            case "forbid" if task and not coach:
                directions.forbid(message, task, view)
            case "allow" if not coach:
                directions.allow(message, task, view)
            case "inform" if dish := reported_dish(message, task):
                self._orders.take(message, dish, message.at_tick, view)
                self._director.pass_on(message, message.sender)
            case "announce" if task:
                directions.claims.announce(message.sender, task, view.now + self._ticks(ANNOUNCEMENT_LASTS))
            case "advise" if task:
                directions.preferences.lean(task, 1)
            case "approve" | "disapprove" if self._interpreter.confirm(message, view):
                pass
            case "approve" | "disapprove" if self._cooks:
                oversight.thumb(message, task, view.now)
            case "approve" | "disapprove":
                self._director.pass_on(Message(message.kind, task=message.task), message.sender)
            case "veto" | "replace" if self._cooks:
                oversight.veto(message, task, view)
            case "watch" if self._cooks:
                directions.preferences.watch(message)
            case "halt":
                oversight.halted = True
            case "resume":
                oversight.halted = False
                directions.stop_or_go(message, stop=False)
            case "ask" if message.topic:
                self._answer(message, message.topic, view)
            case "chat" | "brief":
                self._keep(message, view)
            case "ask" | "answer" | "request" if view.teamwork.is_human(message.sender):
                self._keep(message, view)

    def _is_asked_of_it(self, message: Message, view: View) -> bool:
        """A coach stays out of requests to the whole team, and an agent's answer only echoes a task."""
        if message.kind == "answer":
            return view.teamwork.is_human(message.sender) and may_direct(message, view)
        return message.to is not None or not self._settings.coach

    def _answer(self, message: Message, topic: Topic, view: View) -> None:
        coach = self._settings.coach
        if topic == Topic.ADVICE and message.sender in self._director.chefs:
            self._director.ask(message)
            self._calls_for_thought = True
        elif coach == "silent" or (coach and topic == Topic.ADVICE):
            pass
        elif topic == Topic.ADVICE:
            self._answerer.advice(message, view)
        elif topic == Topic.NEEDS:
            self._answerer.needs(message, view)
        elif topic == Topic.WHY:
            text = self._explainer.why(view, self._orders.typed, self._reason, self._unread.briefing)
            self._out.reply_with(message, "answer", text)
        else:
            self._out.reply_with(message, "answer", self._explainer.abilities(view, self._thinks))

    def _keep(self, message: Message, view: View) -> None:
        """Keep free text for the slow mind."""
        if not message.text.strip() or self._settings.coach == "silent":
            return
        if self._thinks:
            self._calls_for_thought = True
            if crowded_out := self._unread.add(message):
                self._cannot_read(crowded_out, "too_much", view)
        elif self._cooks and not self._said_it_cannot_read:
            self._said_it_cannot_read = message.kind != "brief" and is_owed_an_answer(message, view)
            self._cannot_read(message, "cannot_read", view)

    def _conclude(self, conclusion: Conclusion, view: View) -> None:
        """Thoughts that overlap read the same messages, and only the first reading counts."""
        read, plan, adopted = conclusion
        if plan is None:
            self._director.give_up()
            for message in self._unread.failed(read):
                self._cannot_read(message, "thought_failed", view)
            return
        news, messages = self._orders.adopt(adopted) if adopted else [], self._unread.take(read)
        for message in messages:
            readings = [each for each in plan.understood if each.message == message.id]
            self._transcript.add_read(message, readings)
            self._interpreter.act_on(message, readings, news, bool(adopted and adopted.say), view)
            if message.kind == "comment" and self._learning:
                self._learning.read(message)
        if adopted is None:
            return
        self._reason, self._guidelines = adopted.reason, adopted.guidelines or self._guidelines
        self._side_effects.remind(adopted.tell, view)
        if adopted.tell and self._initiative:
            self._initiative.reminded(view.now)
        if adopted.say and self._settings.coach not in ("silent", "asked"):
            if messages:
                self._out.say(Message("chat", adopted.say), "reports")
            else:
                self._out.volunteer(Message("chat", adopted.say), view.now)
        if self._director.chefs and not self._directions.stopped_by:
            self._director.direct(adopted, view.now, self._directions.rules, self._directions.requests)

    def _cannot_read(self, message: Message, line: str, view: View) -> None:
        if is_owed_an_answer(message, view):
            self._out.reply(message, "refuse", line)

    def _ticks(self, time: str) -> int:
        return ticks_in(time, self._world.tick_ms)
