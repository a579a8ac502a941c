"""What each kind of message means to an agent. Free text comes here too, once the slow mind has typed it."""

from coplay.agents.dialogue.commitments import Commitments
from coplay.agents.dialogue.explaining import abilities, noted, why
from coplay.agents.dialogue.hearsay import task_in
from coplay.agents.dialogue.preferences import kind_of_work
from coplay.agents.dialogue.settings import DialogueSettings, ticks_in
from coplay.agents.dialogue.unread import BEFORE_THE_GAME
from coplay.agents.dialogue.voice import listed, words
from coplay.agents.planners.plan import Plan
from coplay.skills.fast_mind import FastMind
from coplay.teamwork.messages import ASK_ABILITIES, ASK_ADVICE, ASK_WHY, Message
from coplay.worlds.tasks import Task, covers, tasks_of
from coplay.worlds.world import World

DISAPPROVAL_LASTS = "3s"
ANNOUNCEMENT_LASTS = "10s"
CLAIM_LASTS = "30s"
CONFIRMATION_LASTS = "10s"


class Listener(Commitments):
    """With `guesses`, the slow mind may misread words, so its reading alone never lifts a rule."""

    def __init__(
        self,
        settings: DialogueSettings,
        world: World,
        seat: int,
        cook: FastMind | None,
        thinks: bool,
        guesses: bool,
    ) -> None:
        super().__init__(settings, world, seat, cook, thinks)
        self.calls_for_thought = False
        self._guesses = guesses
        self._to_lift: tuple[Message, Task | None, int] | None = None
        """A rule that words seemed to lift, and the tick until which a thumb confirms that."""
        self._last_stop_or_go = -1
        self._told_it_cannot_read = False

    def hear(self, message: Message) -> None:
        task = task_in(message.task, self.world)
        if message.task and task is None:
            if message.kind in ("request", "replace", "forbid", "allow"):
                self._refuse(message, f"there is no task {message.task[:80]!r} in this kitchen")
            if message.kind not in ("replace", "veto"):
                return
        match message.kind:
            case "request" | "answer" if task and self._is_for_me(message):
                self.request(message, task)
            case "forbid" if task:
                self._forbid(message, task)
            case "allow":
                self._allow(message, task)
            case "inform" if task and task.verb == "make" and task.thing:
                self.hearsay.order(task.thing, message.value, self.view)
                self.director.pass_on(message, message.sender)
            case "announce" if task:
                self.hearsay.claim(message.sender, task, self._in(ANNOUNCEMENT_LASTS), alone=True)
            case "advise" if task:
                self.tastes.lean(task, 1)
            case "approve" | "disapprove":
                self._thumb(message, task)
            case "veto" | "replace":
                self._veto(message, task)
            case "watch" if self.cook:
                self.tastes.watch(message)
            case "halt":
                self.halted = True
            case "resume":
                self.halted = False
                self._stop_or_go(message, stop=False)
            case "ask" if message.value in (ASK_WHY, ASK_ABILITIES, ASK_ADVICE):
                self._answer(message, message.value)
            case "chat" | "brief":
                self._keep(message)
            case "ask" | "answer" | "request" if self.view.teamwork.is_human(message.sender):
                self._keep(message)

    def understand(self, message: Message, plan: Plan) -> None:
        """Act on what a plan says that some free text means."""
        lasting = message.kind in BEFORE_THE_GAME
        readings = [each for each in plan.understood if each.message == message.id]
        for reading in readings:
            task = task_in(reading.task or message.task, self.world)
            match reading.meaning:
                case "why" | "abilities":
                    self._answer(message, ASK_WHY if reading.meaning == "why" else ASK_ABILITIES)
                case "inform" | "social":
                    pass
                case _ if self.settings.coach:
                    if not lasting:
                        self._answer(message, ASK_ADVICE)
                case "request" | "forbid" | "allow" | "stop" | "go" if not self._may_direct(message):
                    self._refuse(message, "I take direction only from the lead")
                case "request" if task and lasting:
                    self.tastes.routine = tuple(dict.fromkeys((*self.tastes.routine, task)))
                    self.voice.reply(message, "answer", f"From now on I will {words(task)}.", task)
                case "request" if task:
                    self.request(message._replace(value=reading.count), task)
                case "forbid" | "stop" if task:
                    self._forbid(message, task)
                case "forbid" if not lasting and (then := self.history.task_at(message.tick)):
                    self._veto(message, kind_of_work(then))
                case "allow" if self._guesses and self.rules.standing:
                    self._to_lift = (message, task, self._in(CONFIRMATION_LASTS))
                    rule = f"the rule not to {words(task)}" if task else "every rule"
                    self.voice.reply(message, "ask", f"Shall I drop {rule}? Thumbs up for yes.")
                case "allow":
                    self._allow(message, task)
                case "claim" if task:
                    until = self.world.ticks if lasting else self._in(CLAIM_LASTS)
                    self.hearsay.claim(message.sender, task, until, alone=False)
                    self.voice.reply(message, "answer", f"You {words(task)}, then.", task)
                case "stop" | "go" if not lasting:
                    self._stop_or_go(message, stop=reading.meaning == "stop")
                    self.voice.reply(message, "answer", "Standing still." if self.stopped else "Carrying on.")
                case "ambiguous" if reading.options:
                    options = (task_in(option, self.world) for option in reading.options)
                    self._ask_which(message, [option for option in options if option])
                case _:
                    self.cannot_read(message, "I did not understand that.")
        if any(each.meaning == "inform" for each in readings) and self._is_owed_an_answer(message):
            self.voice.reply(message, "answer", noted(plan))
        if not readings:
            self.cannot_read(message, "I did not understand that.")

    def cannot_read(self, message: Message, text: str) -> None:
        if self._is_owed_an_answer(message):
            self.voice.reply(message, "refuse", text)

    def request(self, message: Message, task: Task) -> None:
        fits = [each for each in tasks_of(self.world) if each.verb == task.verb and each.thing]
        if task.verb == "make":
            ordered = {order.dish for order in self.view.state.orders}
            fits = [each for each in fits if each.thing in ordered] or fits
        if not task.thing and len(fits) == 1 and task.verb in ("prep", "cook", "make"):
            task = fits[0]
        if task == Task("make") and message.kind != "post":
            self._ask_which(message, fits)
            return
        # An agent's order gives way to a person's veto, request or word to stop.
        is_human = self.view.teamwork.is_human
        outranks = is_human(message.sender) or message.kind == "replace"
        if outranks:
            self.rules.pardon(task, message.tick)
        if cause := self.why_not(task):
            self._refuse(message, cause, task)
        elif not outranks and any(is_human(each.source.sender) for each in self.requests.open):
            self._refuse(message, "I am busy with a person's request", task)
        else:
            if outranks:
                self._stop_or_go(message, stop=False)
            self.requests.take(message, task, self.view.now)
            self.calls_for_thought |= self.cook is None

    def _is_owed_an_answer(self, message: Message) -> bool:
        """An agent's remark to the whole team needs none from each of the others."""
        return message.kind in BEFORE_THE_GAME or self.view.teamwork.is_human(message.sender)

    def _is_for_me(self, message: Message) -> bool:
        """A coach stays out of requests to the whole team, and an agent's answer only echoes a task."""
        if message.kind == "answer":
            return self.view.teamwork.is_human(message.sender) and self._may_direct(message)
        return message.to is not None or not self.settings.coach

    def _may_direct(self, message: Message) -> bool:
        """The routing rule cannot see a request that is put as a question or an answer."""
        view = self.view
        return message.kind in BEFORE_THE_GAME or view.teamwork.may_direct(message.sender, view.seat)

    def _refuse(self, message: Message, cause: str, task: Task | None = None) -> None:
        work = words(task) if task else "do that"
        self.voice.reply(message, "refuse", f"I will not {work}: {cause}.", task)

    def _ask_which(self, message: Message, options: list[Task]) -> None:
        self.voice.reply(message, "ask", f"Do you mean {listed(options, 'or')}?")

    def _forbid(self, message: Message, task: Task) -> None:
        if self.settings.coach:
            return
        self.rules.forbid(task, message)
        if task in self.rules.standing:
            self.director.pass_on(Message("forbid", task=str(task)), message.sender)
        for request in [each for each in self.requests.open if self.rules.rule_out(each.task)]:
            text = f"A rule now forbids me to {words(request.task)}."
            self.requests.close(request, "failed", text, reopen=True)

    def _allow(self, message: Message, task: Task | None) -> None:
        if self.settings.coach:
            return
        before = set(self.rules.standing)
        self.rules.allow(task, message, self.view.teamwork)
        if set(self.rules.standing) != before:
            self.director.pass_on(Message("allow", task=task and str(task)), message.sender)

    def _stop_or_go(self, message: Message, stop: bool) -> None:
        if message.tick >= self._last_stop_or_go:
            self.stopped, self._last_stop_or_go = stop, message.tick

    def _thumb(self, message: Message, task: Task | None) -> None:
        up = message.kind == "approve"
        if self._to_lift and self.view.teamwork.is_human(message.sender) and message.task is None:
            (said, rule, until), self._to_lift = self._to_lift, None
            if self.view.now <= until:
                if up:
                    self._allow(said._replace(sender=message.sender, tick=message.tick), rule)
                return
        if self.cook is None:
            self.director.pass_on(Message(message.kind, task=message.task), message.sender)
            return
        proposed = self.proposals.pending if self.proposals.concerns(message) else None
        if proposed:
            self.proposals.settle("approved" if up else "rejected")
        task = proposed or task or self.history.task_at(message.tick)
        if task is None or (proposed and up):
            return
        self.tastes.lean(task, 1 if up else -1)
        if not up:
            lasts = self.settings.veto_lasts if proposed else DISAPPROVAL_LASTS
            self._drop(message, kind_of_work(task), lasts)

    def _veto(self, message: Message, named: Task | None) -> None:
        if self.cook is None:
            return
        replaces = message.kind == "replace"
        present = self.proposals.pending or self.history.task
        task = named if named and not replaces else present and kind_of_work(present)
        if task and present and covers(task, present, self.world):
            self.proposals.settle("rejected")
        if task:
            self._drop(message, task, self.settings.veto_lasts)
        if not replaces:
            text = f"I will not {words(task)} for now." if task else "I was doing nothing."
            self.voice.reply(message, "answer", text, task)
        elif named:
            self.request(message, named)

    def _drop(self, message: Message, task: Task, lasts: str) -> None:
        self.rules.veto(task, message.tick, max(self._in(lasts), self.view.now + 1))
        if request := self.requests.behind(task):
            text = f"I was stopped before I could {words(request.task)}."
            self.requests.close(request, "failed", text, reopen=True)

    def _keep(self, message: Message) -> None:
        if not message.text.strip() or self.settings.coach == "silent":
            return
        if self.thinks:
            self.calls_for_thought = True
            if crowded_out := self.unread.add(message):
                self.cannot_read(crowded_out, "Too much was said for me to read that.")
        elif not self._told_it_cannot_read and self.cook:
            self._told_it_cannot_read = message.kind != "brief" and self._is_owed_an_answer(message)
            self.cannot_read(message, "I have no slow mind to read free text. Send me a request or a rule.")

    def _answer(self, message: Message, question: int | None) -> None:
        coach = self.settings.coach
        if question == ASK_ADVICE:
            if message.sender in self.director.chefs:
                self.director.ask(message)
                self.calls_for_thought = True
            elif not coach and message.to is not None:
                self.voice.reply(message, "answer", "I am not a coach.")
        elif coach != "silent":
            self.voice.reply(message, "answer", why(self) if question == ASK_WHY else abilities(self))

    def _in(self, time: str) -> int:
        """The tick that is this long from now."""
        return self.view.now + ticks_in(time, self.world.tick_ms)
