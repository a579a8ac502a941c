"""From a plan's assignments to messages: a dispatcher's or a lead's requests, and a coach's advice."""

from coplay.agents.planning.plan import Plan
from coplay.agents.teammate.outbox import Outbox
from coplay.agents.teammate.requests import OpenRequest, Requests
from coplay.agents.teammate.settings import DialogueSettings, ticks_in
from coplay.match.view import View
from coplay.teamwork.messages import Message, MessageKind
from coplay.teamwork.reported_orders import report_of
from coplay.teamwork.rules import StandingRules
from coplay.teamwork.settings import Teamwork
from coplay.worlds.task_events import finishes
from coplay.worlds.tasks import ROLE_OF, Task, find_task
from coplay.worlds.world import World

OCCASIONALLY = "20s"
LEFT_AT_IT = "15s"
"""How long a chef is left at a task that it has neither finished nor given up."""
_ENDINGS = ("done", "failed", "refuse")


class Director:
    """It directs nobody until `meet` has shown it how the team is organised."""

    def __init__(self, world: World, seat: int, settings: DialogueSettings, out: Outbox) -> None:
        self._world, self._out, self._level = world, out, settings.coach
        self._cooks = seat < world.chefs
        self._teamwork = Teamwork()
        self.chefs: tuple[int, ...] = ()
        """Those that it gives tasks to."""
        self.planned: dict[int, Task] = {}
        """By chef, its task in the last plan."""
        self._given: dict[int, tuple[Task, int]] = {}
        """By chef, its unfinished task and when it was given."""
        self._handed: dict[int, OpenRequest] = {}
        """By chef, the request to this seat that it was given to carry out."""
        self._advised: dict[int, int] = {}
        self._asks: dict[int, Message] = {}
        self._passed_on: set[tuple[str, int | None]] = set()

    def meet(self, view: View) -> None:
        """Take in the first view."""
        self._teamwork = teamwork = view.teamwork
        others = [chef for chef in range(self._world.chefs) if chef != view.seat]
        if self._level:
            others = [chef for chef in others if teamwork.is_human(chef) and self._level != "silent"]
        elif self._cooks and not teamwork.is_lead(view.seat):
            others = []
        self.chefs = tuple(others)

    def follow(self, view: View) -> bool:
        """Whether a chef has come to the end of the task that it was given."""
        ended = [chef for chef, (task, _) in self._given.items() if self._has_ended(chef, task, view)]
        for chef in ended:
            del self._given[chef]
            self._handed.pop(chef, None)
        return bool(ended)

    def ask(self, message: Message) -> None:
        """Answer this question with the next plan."""
        self._asks[message.sender] = message

    def give_up(self) -> None:
        """A thought has failed, so whoever waits for it is told."""
        for ask in self._asks.values():
            self._out.reply(ask, "answer", "ask_again")
        self._asks.clear()

    def direct(self, plan: Plan, now: int, rules: StandingRules, requests: Requests) -> None:
        """Pass on the orders that a new plan has heard of, and give out its assignments."""
        for order in plan.heard:
            self.pass_on(report_of(order.dish, order.due), source=None)
        tasks = {each.chef: find_task(each.task, self._world) for each in plan.assignments}
        self.planned = {chef: task for chef in self.chefs if (task := tasks.get(chef))}
        self._handed = {chef: each for chef, each in self._handed.items() if each in requests.open}
        for request in [] if self._cooks else list(requests.open):
            if not self._hand_on(request, tasks, now):
                requests.close(request, "failed", "no_chef_could")
        for chef in self.chefs:
            task = tasks.get(chef)
            advice = "advice" if task else "no_advice"
            if ask := self._asks.pop(chef, None):
                self._out.reply(ask, "answer", advice, task)
            elif task and not self._level:
                self._order(chef, task, now, rules)
            elif task and self._advice_is_due(chef, now):
                self._advised[chef], self._given[chef] = now, (task, now)
                self._out.say(Message("advise", self._out.line(advice, task), str(task), chef))

    def pass_on(self, message: Message, source: int | None) -> None:
        """Tell the agents what only the hub of a centralised team has heard."""
        if self._teamwork.structure != "centralised" or self._level:
            return
        if message.kind == "inform":
            if (key := (message.task or "", message.at_tick)) in self._passed_on:
                return
            self._passed_on.add(key)
        for chef in self.chefs:
            if chef != source and not self._teamwork.is_human(chef):
                self._out.say(message._replace(to=chef))

    def _hand_on(self, request: OpenRequest, tasks: dict[int, Task | None], now: int) -> bool:
        """Give a request to an agent, at best one that the plan has at such work. False if none is left."""
        if any(each is request for each in self._handed.values()):
            return True
        agents = [chef for chef in self.chefs if not self._teamwork.is_human(chef)] or list(self.chefs)
        untried = [chef for chef in agents if chef not in request.tried and chef != request.source.sender]

        def unsuited(chef: int) -> tuple[bool, bool]:
            task = tasks.get(chef)
            return chef in self._handed, not (task and request.includes(task))

        if untried:
            chef = min(untried, key=unsuited)
            request.tried.add(chef)
            self._handed[chef] = request
            self._give(chef, request.task, request.left, now)
        return bool(untried)

    def _order(self, chef: int, task: Task, now: int, rules: StandingRules) -> None:
        agent = not self._teamwork.is_human(chef)
        if chef in self._handed or (agent and not self._cooks and rules.rule_out(task)):
            return
        if self._is_busy(chef, now) and (task.verb != "douse" or self._given[chef][0] == task):
            return  # Plans differ from one to the next, and a chef turned round by each finishes nothing.
        if agent and task.verb in ("plate", "serve"):
            task = Task("serve")  # So that a whole plate need not wait for the next thought.
        # The plan may be stale, so its task holds only if an order still needs it.
        self._give(chef, task, 0, now)

    def _give(self, chef: int, task: Task, times: int, now: int) -> None:
        self._given[chef] = (task, now)
        kind: MessageKind = "post" if self._teamwork.channel == "pool" else "request"
        self._out.say(Message(kind, self._out.line("direct", task), str(task), chef, value=times))

    def _advice_is_due(self, chef: int, now: int) -> bool:
        if self._level == "occasional" and chef in self._advised:
            return now - self._advised[chef] >= ticks_in(OCCASIONALLY, self._world.tick_ms)
        return self._level != "asked" and not self._is_busy(chef, now)

    def _is_busy(self, chef: int, now: int) -> bool:
        return chef in self._given and now - self._given[chef][1] < ticks_in(LEFT_AT_IT, self._world.tick_ms)

    def _has_ended(self, chef: int, task: Task, view: View) -> bool:
        """A person need not follow advice, so for a coach the end of any task counts."""
        ends = [Task(verb) for verb in ROLE_OF] if self._level else [task]
        events = [event for event in view.events if event.chef in (chef, None)]
        if chef not in self._handed and any(
            finishes(event, end, self._world) for event in events for end in ends
        ):
            return True
        if self._teamwork.channel == "pool" and view.now > self._given[chef][1] + 1:
            return not any(m.to == chef or (m.sender == chef and m.about is not None) for m in view.pool)
        return any(m.sender == chef and m.kind in _ENDINGS and m.task == str(task) for m in view.messages)
