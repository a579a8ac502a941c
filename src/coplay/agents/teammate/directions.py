"""What an agent has been told to do and not to do: requests, routines, rules, vetoes, claims, stop and go."""

from coplay.agents.teammate.directing import Director
from coplay.agents.teammate.outbox import Outbox, listed
from coplay.agents.teammate.ownership import Ownership
from coplay.agents.teammate.preferences import Preferences
from coplay.agents.teammate.requests import Requests
from coplay.agents.teammate.settings import DialogueSettings, ticks_in
from coplay.agents.teammate.vetoes import WAIT, Vetoes, has_alternatives, work_behind
from coplay.language.wording import item_words
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.teamwork.claims import Claims
from coplay.teamwork.messages import BEFORE_THE_GAME, Message
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.teamwork.requests import WAIT_SECONDS
from coplay.teamwork.rules import StandingRules, is_within, work_in
from coplay.worlds.tasks import ERRANDS, Task, find_task, tasks_of
from coplay.worlds.world import World

LEAVES_ALONE = "20s"
KEEPS_OFF = "10s"
"""How long it keeps off a station for which it has no other. It keeps off one of several until told."""
CLAIM_LASTS = "12s"
"""How long a claim holds while its maker is not seen at it."""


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
        self._world, self._settings, self._fast_mind = world, settings, fast_mind
        self._director, self._out = director, out
        self.requests = Requests(world, seat, settings, out)
        self.rules = StandingRules(world)
        self.vetoes = Vetoes(world)
        self.claims = Claims(world, seat)
        self.preferences = Preferences(world, out)
        self.ownership = Ownership()
        self.stopped_by: Message | None = None
        """The words that told it to stand still, until it is told to go on."""
        self.away: dict[int, int] = {}
        """The chefs who have said that they will be absent, each with the tick in which it did."""
        self._last_stop_or_go = -1
        self._posts_seen: set[int] = set()

    @property
    def stands(self) -> bool:
        """Whether it is to stand still just now."""
        return self.stopped_by is not None or WAIT in self.vetoes

    def follow(self, view: View) -> None:
        """Bring all up to date with the time and with what has happened in the kitchen."""
        self.vetoes.wear_off(view.now)
        self.claims.follow(view.events, view.now)
        self.requests.follow(view)
        if self.away:
            back = [event.chef for event in view.events if event.kind == "fetched"]
            self.away = {
                chef: tick for chef, tick in self.away.items() if chef not in back or tick == view.now
            }

    def request(self, message: Message, task: Task, view: View, adds: bool = False) -> bool:
        """Take on a task, ask which is meant, or refuse. Returns whether it was taken on."""
        if task.verb in ERRANDS and self._fast_mind is None:
            return self._pass_on(message._replace(kind="request"), task)
        if task.verb in ("wait", "leave", "avoid"):
            return self._keep_off(message, task, view)
        if task.place and not task.thing and task.verb in ("prep", "cook"):
            return self.routine(message, task, view)
        fits = [each for each in tasks_of(self._world) if each.verb == task.verb and each.thing]
        if task.verb == "make":
            ordered = {order.dish for order in view.state.orders}
            fits = [each for each in fits if each.thing in ordered] or fits
        if not task.thing and len(fits) == 1 and task.verb in ("prep", "cook", "make"):
            task = fits[0]
        if task == Task("make") and message.kind != "post":
            self._out.reply(message, "ask", "which", options=listed(fits, self._world, "or"))
            return False
        if taken := self._accepts(message, task, view):
            self.requests.take(message, task, view.now, adds)
        return taken

    def routine(self, message: Message, task: Task, view: View) -> bool:
        """Take a task as its own until it is told otherwise, or refuse. Returns whether it took it."""
        if self._fast_mind is None:
            return self._pass_on(message._replace(kind="routine"), task)
        if task.verb in ERRANDS and task.verb not in ("pass", "stock"):
            return self.request(message, task, view)
        if not self._accepts(message, task, view, now=False):
            return False
        if task.verb in ERRANDS:
            self.requests.take(message, task, view.now, adds=True, endless=True)
        else:
            self.preferences.take_on(task, message)
            self._out.reply(message, "answer", "will_keep_doing", task)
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
            if (task := find_task(post.task, self._world)) and not self.why_not(task, view, post.sender):
                self._posts_seen.add(post.id)
                taken |= self.request(post, task, view)
        return taken

    def why_not(self, task: Task, view: View, asker: int, now: bool = True) -> str | None:
        """Why the agent will not take on a task from this seat, or None if it will.

        Without `now`, the task need not be called for in the present state.
        """
        state, world = view.state, self._world
        if self._settings.coach:
            return "I only give advice"
        needed = work_behind(task, world) if task.thing in world.kitchen.recipes else [task]
        made = any(item.name == task.thing for item in state.items.values()) and task.verb == "pass"
        if not made and any(self.rules.rule_out(each) for each in needed):
            return "you told me to leave that to you"
        if is_within(task, self.vetoes.work, world):
            return "I was told to keep off that for now"
        chef = asker if 0 <= asker < world.chefs else None
        if self._fast_mind and (cause := self._fast_mind.why_not(state, task, chef)):
            return cause
        if now and task.verb == "douse" and not any(item.fire for item in state.items.values()):
            return "nothing is on fire"
        if now and task.thing and task.verb in ("make", "serve", "hurry"):
            ordered = (*unseen_dishes(world, view.seat), *(order.dish for order in state.orders))
            if task.thing not in ordered:
                return f"nobody has ordered {item_words(task.thing, world)}"
        return None

    def forbid(self, message: Message, task: Task, view: View) -> None:
        """Take on a standing rule, and give up what it rules out. Only a kind of work can be a rule."""
        if task.verb in ERRANDS or task.place:
            self.hold_off(message, task, view)
            return
        if self.rules.forbid(task, message):
            self._out.reply(message, "answer", "rule_taken", task)
            self.note_rules()
            self._director.pass_on(Message("forbid", task=str(task)), message.sender)
        for request in [each for each in self.requests.open if self.rules.rule_out(each.task)]:
            self.requests.close(request, "failed", "could_not", reopen=True, cause="a rule now forbids it")

    def allow(self, message: Message, task: Task | None, view: View) -> None:
        """Lift the rules, vetoes and claims on a task, or with None on all."""
        held = len(self.vetoes.sources) + len(self.claims.spoken)
        if view.teamwork.has_authority(message.sender):
            self._free(task or Task("make"), message)
        if lifted := self.rules.allow(task, message, view.teamwork):
            self._out.reply(message, "answer", "rule_lifted", task, do=listed(lifted, self._world))
            self.note_rules()
            self._director.pass_on(Message("allow", task=task and str(task)), message.sender)
        elif len(self.vetoes.sources) + len(self.claims.spoken) < held:
            self._out.reply(message, "answer", "rule_lifted" if task else "all_cancelled", task)
        else:
            self._out.reply(message, "answer", "rule_stands" if self.rules.touching(task) else "no_such_rule")

    def note_rules(self) -> None:
        """Record the rules in force, since the measures cannot read those from free text or from memory."""
        self._out.note("rules", tasks=[str(task) for task in self.rules.tasks])

    def veto(self, message: Message, task: Task, lasts: str, now: int) -> None:
        """Keep off a task for a time, such as `10s`, and give up the request that it serves."""
        if work_behind(task, self._world):
            self.vetoes.add(message, task, lasts, now)
        alike = (each for each in self.requests.open if each.task.verb == task.verb)
        like = next((each for each in alike if task.thing in ("", each.task.thing)), None)
        if request := self.requests.behind(task) or like:
            self.requests.close(request, "failed", "could_not", reopen=True, cause="I was stopped")

    def hold_off(self, message: Message, task: Task, view: View) -> None:
        """Stop a task for now, as a "don't" or a "stop" in passing asks. With a place, keep off that."""
        if task.place and task.verb not in ("pass", "drop", "stock"):
            self._keep_off(message, Task("avoid", place=task.place), view)
        else:
            self.veto(message, task, self._settings.veto_lasts, view.now)
            self._out.reply(message, "answer", "vetoed", task)

    def claim(self, message: Message, task: Task, view: View) -> None:
        """Leave a task to the sender while it keeps at it, or if it was briefed for the whole game."""
        lasting = message.kind in BEFORE_THE_GAME
        if task.place and has_alternatives(task.place, self._world):
            self.vetoes.add(message, Task("avoid", place=task.place), None if lasting else "60s", view.now)
        elif task.verb not in ERRANDS:
            lasts = self._world.ticks if lasting else ticks_in(CLAIM_LASTS, self._world.tick_ms)
            self.claims.add(message, task._replace(place=""), view.now, lasts)
            if (request := self.requests.behind(task)) and request.source.id != message.id:
                self.requests.close(request, "expired", "replaced")
        self._out.reply(message, "answer", "claim_taken" if task.verb not in ERRANDS else "yes", task)

    def stop_or_go(self, message: Message, stop: bool) -> None:
        """Free text may be read late, so of two such words the one that was said last holds."""
        if message.tick >= self._last_stop_or_go:
            self.stopped_by, self._last_stop_or_go = message if stop else None, message.tick
            if not stop and self.vetoes.sources.get(WAIT, message).id != message.id:
                self.vetoes.drop(WAIT)

    def _accepts(self, message: Message, task: Task, view: View, now: bool = True) -> bool:
        """Refuse with a reason, or make ready for the task. A person's word outranks an agent's."""
        is_human = view.teamwork.is_human
        outranks = is_human(message.sender) or message.kind == "replace"
        if outranks:
            self._free(task, message)
        cause = self.why_not(task, view, message.sender, now)
        if not cause and not outranks and any(is_human(each.source.sender) for each in self.requests.open):
            cause = "I am busy with a person's request"
        if cause:
            self._out.refuse(message, cause, task)
        elif outranks:
            self.stop_or_go(message, stop=False)
        return not cause

    def _free(self, task: Task, message: Message) -> None:
        """End the earlier vetoes and claims that stand in the way of a task."""
        self.vetoes.pardon(task, message)
        for claimed, source in self.claims.spoken.items():
            if source.id != message.id and work_in(claimed, self._world) & work_in(task, self._world):
                self.claims.drop(claimed)

    def _keep_off(self, message: Message, task: Task, view: View) -> bool:
        """Wait, leave an item alone or keep off a station. Such a request is done as soon as it is taken."""
        if task.verb == "leave" and self._fast_mind:
            in_mind = self._fast_mind.item_in_mind(view.state)
            item = self.ownership.meant(task, message.sender, in_mind, view.state, self._world)
            if item:
                self.vetoes.add(message, task, LEAVES_ALONE, view.now, item.id)
        elif task.verb == "avoid":
            lasts = None if has_alternatives(task.place, self._world) else KEEPS_OFF
            self.vetoes.add(message, task, lasts, view.now)
        else:
            self.vetoes.add(message, task, f"{WAIT_SECONDS}s", view.now)
        self._out.reply(message, "done", "will_wait" if task == WAIT else "will_keep_off", task)
        return True

    def _pass_on(self, message: Message, task: Task) -> bool:
        """A seat with no chef hands errands and routines to the chefs as they are."""
        if self._settings.coach:
            self._out.refuse(message, "I only give advice", task)
        else:
            self._director.pass_on(Message(message.kind, task=str(task), value=message.value), message.sender)
            self._out.reply(message, "answer", "will_pass_on", task)
        return False
