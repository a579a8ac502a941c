"""From a plan's assignments to messages: a dispatcher's or a lead's requests, and a coach's advice."""

from dataclasses import replace

from coplay.agents.teammate.agreed import Agreed, Standpoint
from coplay.agents.teammate.requests import close
from coplay.agents.teammate.voice import Draft
from coplay.teamwork.messages import Message, MessageKind
from coplay.teamwork.reported_orders import report_of
from coplay.teamwork.requests import Request
from coplay.teamwork.rules import is_within
from coplay.teamwork.terms import Terms
from coplay.worlds.task_events import finishes
from coplay.worlds.tasks import ROLE_OF, Task

OCCASIONALLY = "20s"
LEFT_AT_IT = "15s"
"""How long a chef is left at a task that it has neither finished nor given up."""


def directed_chefs(here: Standpoint) -> list[int]:
    """The chefs that a seat gives tasks to: a coach the people, and a lead or a seat with no chef all."""
    view, level = here.view, here.settings.coach
    others = [chef for chef in range(here.world.chefs) if chef != view.seat]
    if level:
        return [chef for chef in others if here.is_partner(chef) and level != "silent"]
    return others if here.fast_mind is None or view.teamwork.is_lead(view.seat) else []


def relayed(agreed: Agreed, message: Message, here: Standpoint) -> Agreed:
    """The hub of a centralised team tells the agents what only it has heard."""
    teamwork, copy = here.view.teamwork, Message(message.kind, task=message.task, value=message.value)
    if teamwork.structure != "centralised" or here.settings.coach:
        return agreed
    spokes = (chef for chef in agreed.assigned if chef != message.sender and not teamwork.is_human(chef))
    return agreed.say(*(Draft(copy._replace(to=chef)) for chef in spokes))


class Coordinator:
    """Keeps track of what each directed chef has been given."""

    def __init__(self) -> None:
        self._given: dict[int, tuple[Task, int, int]] = {}
        """By chef, its unfinished task, when it was given, and until when the chef is left at it."""
        self._handed: dict[int, Message] = {}
        """By chef, the request to this seat that it was given to carry out."""
        self._tried: set[tuple[Message, int]] = set()
        self._quiet_until: dict[int, int] = {}
        self._rules_told: Terms = ()
        self._orders_told: set[Message] = set()

    def follow(self, agreed: Agreed, here: Standpoint) -> Agreed:
        """Call for a thought when a chef has come to the end of its task."""
        for chef in [chef for chef in self._given if self._has_ended(chef, here)]:
            del self._given[chef]
            self._handed.pop(chef, None)
            agreed = replace(agreed, calls_for_thought=True)
        return agreed

    def relay(self, agreed: Agreed, here: Standpoint) -> Agreed:
        """As a hub, tell the agents of each change in the rules and of each new order."""
        rules, told = agreed.standing_rules, self._rules_told
        orders = [report_of(order.dish, order.due) for order in agreed.unseen]
        news = [Message("allow", task=str(term.task)) for term in told if term not in rules]
        news += [Message("forbid", task=str(term.task)) for term in rules if term not in told]
        news += [each for each in dict.fromkeys(orders) if each not in self._orders_told]
        self._rules_told, self._orders_told = rules, self._orders_told.union(orders)
        for message in news:
            agreed = relayed(agreed, message, here)
        return agreed

    def direct(self, agreed: Agreed, here: Standpoint) -> Agreed:
        """Hand on the open requests, answer the calls for advice, and give out a new plan's assignments."""
        tasks, level, now = agreed.assigned, here.settings.coach, here.view.now
        sources = [request.source for request in agreed.requests]
        self._handed = {chef: source for chef, source in self._handed.items() if source in sources}
        for request in () if here.fast_mind else agreed.requests:
            if request.source not in self._handed.values():
                agreed = self._hand_on(agreed, request, here)
        asks, agreed = {ask.sender: ask for ask in agreed.asks}, replace(agreed, asks=())
        for chef, task in tasks.items():
            at, _, until = self._given.get(chef, (None, 0, 0))
            is_for_a_new_fire = task and task.verb == "douse" != (at and at.verb)
            if chef in asks:
                agreed = agreed.reply(asks[chef], "advice" if task else "no_advice", task)
            elif task and level:
                if level != "asked" and now >= self._quiet_until.get(chef, until):
                    self._given[chef] = task, now, here.after(LEFT_AT_IT)
                    self._quiet_until |= {chef: here.after(OCCASIONALLY)} if level == "occasional" else {}
                    agreed = agreed.say(Draft(Message("advise", task=str(task), to=chef), "advice"))
            # Plans differ from one to the next, and a chef turned round by each finishes nothing.
            elif task and chef not in self._handed and (now >= until or is_for_a_new_fire):
                is_agent = not here.is_partner(chef)
                if is_agent and not here.fast_mind and is_within(task, agreed.rules, here.world):
                    continue
                # A whole plate need not wait for the next thought. A stale task holds only if still needed.
                task = Task("serve") if is_agent and task.verb in ("plate", "serve") else task
                agreed = self._give(agreed, chef, task, 0, here)
        return agreed

    def _hand_on(self, agreed: Agreed, request: Request, here: Standpoint) -> Agreed:
        """Give a request to an agent that has not had it, at best one that the plan has at such work."""
        source, tasks = request.source, agreed.assigned
        agents = [chef for chef in tasks if not here.is_partner(chef)] or list(tasks)
        untried = [chef for chef in agents if (source, chef) not in self._tried and chef != source.sender]
        if not untried:
            return close(agreed, request, "failed", "no_chef_could")
        suited = [chef for chef, task in tasks.items() if task and request.includes(task, here.world)]
        chef = min(untried, key=lambda chef: (chef in self._handed, chef not in suited))
        self._tried.add((source, chef))
        self._handed[chef] = source
        return self._give(agreed, chef, request.task, request.left, here)

    def _give(self, agreed: Agreed, chef: int, task: Task, times: int, here: Standpoint) -> Agreed:
        self._given[chef] = task, here.view.now, here.after(LEFT_AT_IT)
        kind: MessageKind = "post" if here.view.teamwork.channel == "pool" else "request"
        return agreed.say(Draft(Message(kind, "", str(task), chef, value=times), "direct"))

    def _has_ended(self, chef: int, here: Standpoint) -> bool:
        """A person need not follow advice, so for a coach the end of any task counts."""
        view, (task, since, _) = here.view, self._given[chef]
        ends = [Task(verb) for verb in ROLE_OF] if here.settings.coach else [task]
        events = [event for event in view.events if event.chef in (chef, None) and chef not in self._handed]
        if any(finishes(event, end, here.world) for event in events for end in ends):
            return True
        if view.teamwork.channel == "pool" and view.now > since + 1:
            return not any(m.to == chef or (m.sender == chef and m.about is not None) for m in view.pool)
        endings = (each for each in view.messages if each.kind in ("done", "failed", "refuse"))
        return any(each.sender == chef and each.task == str(task) for each in endings)
