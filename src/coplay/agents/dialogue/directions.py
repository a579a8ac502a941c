"""What an agent has been told to do and not to do: requests, standing rules, vetoes, and stop and go."""

from coplay.agents.dialogue.directing import Director
from coplay.agents.dialogue.outbox import Outbox, listed, plain, words
from coplay.agents.dialogue.requests import Requests
from coplay.agents.dialogue.settings import DialogueSettings, ticks_in
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.teamwork.messages import Message
from coplay.teamwork.rules import StandingRules, is_within, work_in
from coplay.worlds.tasks import Task, find_task, tasks_of
from coplay.worlds.world import World


class Directions:
    """`fast_mind` is None for a seat with no chef. It is only asked what the chef can do."""

    def __init__(
        self,
        world: World,
        seat: int,
        settings: DialogueSettings,
        fast_mind: FastMind | None,
        director: Director,
        out: Outbox,
    ) -> None:
        self._world, self._coach, self._fast_mind = world, settings.coach, fast_mind
        self._director, self._out = director, out
        self.requests = Requests(world, seat, settings, out)
        self.rules = StandingRules(world)
        self.stopped = False
        """It was told in words to stand still."""
        self._last_stop_or_go = -1
        self._vetoes: dict[Task, tuple[int, int]] = {}
        """By task, the ticks in which its veto was given and wears off."""
        self._posts_seen: set[int] = set()

    def request(self, message: Message, task: Task, view: View) -> bool:
        """Take on a task, ask which is meant, or refuse. Returns whether it was taken on."""
        fits = [each for each in tasks_of(self._world) if each.verb == task.verb and each.thing]
        if task.verb == "make":
            ordered = {order.dish for order in view.state.orders}
            fits = [each for each in fits if each.thing in ordered] or fits
        if not task.thing and len(fits) == 1 and task.verb in ("prep", "cook", "make"):
            task = fits[0]
        if task == Task("make") and message.kind != "post":
            self._out.reply(message, "ask", f"Do you mean {listed(fits, 'or')}?")
            return False
        # An agent's order gives way to a person's veto, request or word to stop.
        is_human = view.teamwork.is_human
        outranks = is_human(message.sender) or message.kind == "replace"
        if outranks:
            self._pardon(task, message.tick)
        cause = self.why_not(task, view)
        if not cause and not outranks and any(is_human(each.source.sender) for each in self.requests.open):
            cause = "I am busy with a person's request"
        if cause:
            self._out.refuse(message, cause, task)
            return False
        if outranks:
            self.stop_or_go(message, stop=False)
        self.requests.take(message, task, view.now)
        return True

    def take_posts(self, view: View) -> bool:
        """Take a post that is meant for this seat, or when free the oldest open one that it can do."""
        self.requests.give_way(view.pool)
        taken = False
        for post in view.pool:
            if post.kind != "post" or post.sender == view.seat or post.id in self._posts_seen:
                continue
            if post.to is None and (self.requests.open or not view.may_act):
                continue
            if (task := find_task(post.task, self._world)) and not self.why_not(task, view):
                self._posts_seen.add(post.id)
                taken |= self.request(post, task, view)
        return taken

    def why_not(self, task: Task, view: View) -> str | None:
        """Why the agent will not take on a task now, or None if it will."""
        state = view.state
        if self._coach:
            return "I only give advice"
        if self.rules.rule_out(task):
            return "a standing rule leaves it to others"
        if is_within(task, self.vetoed(view.now), self._world):
            return "it was vetoed"
        if self._fast_mind and (cause := self._fast_mind.why_not(state, task)):
            return cause
        if task.verb == "douse" and not any(item.fire for item in state.items.values()):
            return "nothing is on fire"
        if task.thing and task.verb in ("make", "serve"):
            all_seen = all(source.is_shown_to(view.seat) for source in self._world.kitchen.orders.values())
            if all_seen and all(order.dish != task.thing for order in state.orders):
                return f"nobody has ordered {plain(task.thing)}"
        return None

    def forbid(self, message: Message, task: Task) -> None:
        """Take on a standing rule, and give up the requests that it rules out."""
        if self.rules.forbid(task, message):
            self._out.reply(message, "answer", f"Understood: I will not {words(task)}.", task)
            self.note_rules()
            self._director.pass_on(Message("forbid", task=str(task)), message.sender)
        for request in [each for each in self.requests.open if self.rules.rule_out(each.task)]:
            text = f"A rule now forbids me to {words(request.task)}."
            self.requests.close(request, "failed", text, reopen=True)

    def allow(self, message: Message, task: Task | None, view: View) -> None:
        """Lift the rules and the vetoes on a task, or with None on all."""
        if view.teamwork.has_authority(message.sender):
            self._pardon(task or Task("make"), message.tick)
        if lifted := self.rules.allow(task, message, view.teamwork):
            self._out.reply(message, "answer", f"I will {listed(lifted)} again.", task)
            self.note_rules()
            self._director.pass_on(Message("allow", task=task and str(task)), message.sender)
        else:
            text = "That rule stands." if self.rules.touching(task) else "I had no such rule."
            self._out.reply(message, "answer", text)

    def note_rules(self) -> None:
        """Record the rules in force, since the measures cannot read those from free text or from memory."""
        self._out.note("rules", tasks=[str(task) for task in self.rules.tasks])

    def veto(self, message: Message, task: Task, lasts: str, now: int) -> None:
        """Keep off a task for a time, such as `10s`, and give up the request that it serves."""
        until = now + max(1, ticks_in(lasts, self._world.tick_ms))
        self._vetoes[task] = (message.tick, max(until, self._vetoes.get(task, (0, 0))[1]))
        if request := self.requests.behind(task):
            text = f"I was stopped before I could {words(request.task)}."
            self.requests.close(request, "failed", text, reopen=True)

    def vetoed(self, now: int) -> tuple[Task, ...]:
        """The tasks whose vetoes have not worn off."""
        if self._vetoes:
            self._vetoes = {task: span for task, span in self._vetoes.items() if span[1] > now}
        return tuple(self._vetoes)

    def stop_or_go(self, message: Message, stop: bool) -> None:
        """Free text may be read late, so of two such words the one that was said last holds."""
        if message.tick >= self._last_stop_or_go:
            self.stopped, self._last_stop_or_go = stop, message.tick

    def _pardon(self, pattern: Task, asked: int) -> None:
        """End the vetoes on work that was asked for after they were given."""
        for task, (given, _) in list(self._vetoes.items()):
            if given <= asked and work_in(task, self._world) & work_in(pattern, self._world):
                del self._vetoes[task]
