"""The dialogue stage of an agent: messages go in, and what is agreed and what it says come out."""

from collections.abc import Sequence
from pathlib import Path

from coplay.agents.dialogue.agreed import Agreed, Commitment, Conclusion
from coplay.agents.dialogue.directing import Director
from coplay.agents.dialogue.directions import Directions
from coplay.agents.dialogue.explaining import Explainer
from coplay.agents.dialogue.free_text import Interpreter, is_owed_an_answer, may_direct
from coplay.agents.dialogue.learning import Learning
from coplay.agents.dialogue.outbox import Outbox
from coplay.agents.dialogue.oversight import Oversight
from coplay.agents.dialogue.settings import DialogueSettings, ticks_in
from coplay.agents.dialogue.side_effects import SideEffects
from coplay.agents.dialogue.unread import Unread
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.teamwork.claims import Claims
from coplay.teamwork.messages import Message, Topic
from coplay.teamwork.reported_orders import reported_dish, served_unseen, still_wanted, with_report
from coplay.worlds.state import Order
from coplay.worlds.tasks import Task, find_task
from coplay.worlds.world import World

ANNOUNCEMENT_LASTS = "10s"


class Dialogue:
    """One agent's side of the talk in one game.

    Args:
        settings: How it behaves toward its team.
        world: The kitchen.
        seat: The agent's index.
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
        fast_mind: FastMind | None,
        thinks: bool,
        guesses: bool,
    ) -> None:
        self._settings, self._world, self._cooks, self._thinks = settings, world, bool(fast_mind), thinks
        self._out = out = Outbox(settings.says)
        self._director = director = Director(world, seat, settings, out)
        self._directions = directions = Directions(world, seat, settings, fast_mind, director, out)
        self._oversight = oversight = Oversight(world, settings, directions, out)
        self._explainer = Explainer(world, settings, fast_mind, directions, oversight, director)
        self._claims = claims = Claims(world, seat)
        self._interpreter = Interpreter(
            world, settings, guesses, directions, oversight, claims, self._answer, out
        )
        self._side_effects = SideEffects(out)
        self._unread = Unread()
        self._reported: tuple[Order, ...] = ()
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
        self._calls_for_thought = False
        if not self._met:
            self._meet(view)
        self._follow(view)
        for message in view.messages:
            self._hear(message, view)
        if view.pool and not self._settings.coach and self._directions.take_posts(view):
            self._calls_for_thought |= not self._cooks
        calls_for_thought = self._calls_for_thought
        for conclusion in conclusions:
            self._conclude(conclusion, view)
        return self._agreed(view, calls_for_thought)

    def commit(self, view: View, agreed: Agreed, task: Task | None) -> Commitment:
        """Decide whether the chef may work at the task that was chosen under `agreed`, and what to say."""
        directions, oversight, waiting = self._directions, self._oversight, self._unread.briefing
        if self._cooks and view.may_act:
            if directions.stopped or oversight.preferences.teacher is not None or waiting:
                task = None
            elif agreed.requested:
                directions.requests.work(task, view)
                agreed = self._agreed(view, agreed.calls_for_thought)
            task = oversight.permit(task, view)
        reads = view.teamwork.delivery == "inbox"
        if reads := reads and view.now - self._read_at >= self._ticks(self._settings.read_every):
            self._read_at = view.now
        return Commitment(task is not None, not directions.stopped, waiting, agreed, *self._out.take(), reads)

    def end(self, view: View) -> None:
        """Save what it has learned. This comes after the last tick, and again for each piece of feedback."""
        if self._learning:
            for message in view.messages:
                self._learning.hear(message)
            self._learning.save(view.now, self._guidelines)

    def _agreed(self, view: View, calls_for_thought: bool) -> Agreed:
        directions, preferences = self._directions, self._oversight.preferences
        requests = directions.requests.open
        return Agreed(
            rules=directions.rules.tasks,
            vetoed=directions.vetoed(view.now),
            requested=tuple([request.task for request in requests]),
            insisted=tuple([request.task for request in requests if request.insists]),
            steps=tuple([step for request in requests for step in request.steps]),
            proposed=self._oversight.proposals.pending,
            routine=preferences.routine,
            leanings=tuple(preferences.leanings.items()),
            reported=self._reported,
            claims=self._claims.standing(view.now, view.pool),
            unread=self._unread.messages,
            notes=self._learning.notes if self._learning else (),
            directs=bool(self._director.chefs),
            calls_for_thought=calls_for_thought,
        )

    def _meet(self, view: View) -> None:
        self._met = True
        self._director.meet(view)
        for rule in self._directions.rules.tasks:
            self._director.pass_on(Message("forbid", task=str(rule)), source=None)
        for order in view.state.orders:
            self._side_effects.call_out(order)

    def _follow(self, view: View) -> None:
        """Bring all up to date with what has happened in the kitchen."""
        self._side_effects.follow(view)
        self._oversight.follow(view)
        self._directions.requests.follow(view)
        if self._reported:
            served = served_unseen(view.events, view.seat, self._world)
            self._reported = still_wanted(self._reported, served, view.tick)
        if self._director.chefs and self._director.follow(view):
            self._calls_for_thought = True

    def _hear(self, message: Message, view: View) -> None:
        """What each kind of message does."""
        directions, oversight, coach = self._directions, self._oversight, self._settings.coach
        if self._learning:
            self._learning.hear(message)
        task = find_task(message.task, self._world)
        if message.task and task is None:
            if message.kind in ("request", "replace", "forbid", "allow"):
                self._out.refuse(message, f"there is no task {message.task[:80]!r} in this kitchen")
            if message.kind not in ("replace", "veto"):
                return
        match message.kind:
            case "request" | "answer" if task and self._is_asked_of_it(message, view):
                self._calls_for_thought |= directions.request(message, task, view) and not self._cooks
            case "forbid" if task and not coach:
                directions.forbid(message, task)
            case "allow" if not coach:
                directions.allow(message, task, view)
            case "inform" if dish := reported_dish(message, task):
                self._reported = with_report(
                    self._reported, dish, message.at_tick, view.now, view.state, self._world
                )
                self._director.pass_on(message, message.sender)
            case "announce" if task:
                self._claims.announce(message.sender, task, view.now + self._ticks(ANNOUNCEMENT_LASTS))
            case "advise" if task:
                oversight.preferences.lean(task, 1)
            case "approve" | "disapprove" if self._interpreter.confirm(message, view):
                pass
            case "approve" | "disapprove" if self._cooks:
                oversight.thumb(message, task, view.now)
            case "approve" | "disapprove":
                self._director.pass_on(Message(message.kind, task=message.task), message.sender)
            case "veto" | "replace" if self._cooks:
                oversight.veto(message, task, view)
            case "watch" if self._cooks:
                oversight.preferences.watch(message)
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
        if topic == Topic.ADVICE:
            if message.sender in self._director.chefs:
                self._director.ask(message)
                self._calls_for_thought = True
            elif not coach and message.to is not None:
                self._out.reply(message, "answer", "I am not a coach.")
        elif coach != "silent" and topic == Topic.WHY:
            text = self._explainer.why(view, self._reported, self._reason, self._unread.briefing)
            self._out.reply(message, "answer", text)
        elif coach != "silent":
            self._out.reply(message, "answer", self._explainer.abilities(view, self._thinks))

    def _keep(self, message: Message, view: View) -> None:
        """Keep free text for the slow mind."""
        if not message.text.strip() or self._settings.coach == "silent":
            return
        if self._thinks:
            self._calls_for_thought = True
            if crowded_out := self._unread.add(message):
                self._cannot_read(crowded_out, "Too much was said for me to read that.", view)
        elif self._cooks and not self._said_it_cannot_read:
            self._said_it_cannot_read = message.kind != "brief" and is_owed_an_answer(message, view)
            self._cannot_read(
                message, "I have no slow mind to read free text. Send me a request or a rule.", view
            )

    def _conclude(self, conclusion: Conclusion, view: View) -> None:
        """Thoughts that overlap read the same messages, and only the first reading counts."""
        read, plan, adopted = conclusion
        if plan is None:
            self._director.give_up()
            for message in self._unread.failed(read):
                self._cannot_read(message, "My slow mind failed, so I could not read that.", view)
            return
        for message in self._unread.take(read):
            self._interpreter.act_on(message, plan, view)
            if message.kind == "comment" and self._learning:
                self._learning.read(message)
        if adopted is None:
            return
        self._reason, self._guidelines = adopted.reason, adopted.guidelines or self._guidelines
        self._side_effects.remind(adopted.tell, view)
        if adopted.say and self._settings.coach not in ("silent", "asked"):
            self._out.say(Message("chat", adopted.say), "reports")
        if self._director.chefs and not self._directions.stopped:
            self._director.direct(adopted, view.now, self._directions.rules, self._directions.requests)

    def _cannot_read(self, message: Message, text: str, view: View) -> None:
        if is_owed_an_answer(message, view):
            self._out.reply(message, "refuse", text)

    def _ticks(self, time: str) -> int:
        return ticks_in(time, self._world.tick_ms)
