"""How an agent accounts for itself, as to "why?" and "what can you do?". None of it takes a thought."""

from coplay.agents.dialogue.commitments import Commitments
from coplay.agents.dialogue.voice import listed, plain, words
from coplay.agents.planners.plan import Plan
from coplay.worlds.numbering import seat_number
from coplay.worlds.tasks import Task, covers, tasks_of


def why(agent: Commitments) -> str:
    plan = f" My plan: {agent.reason}" if agent.reason else ""
    if agent.cook is None:
        return f"{_assignments(agent)}{plan}".strip() or "I have no plan yet."
    if agent.view.chef is None:
        return "My chef has been taken over."
    if agent.halted:
        return "I was halted."
    if agent.stopped:
        return "I was told to stand still."
    if agent.tastes.teacher is not None:
        return "I am watching you."
    if agent.unread.briefing:
        return "I am still reading the briefing."
    if proposed := agent.proposals.pending:
        return f"I wait for leave to {words(proposed)}, because {_cause(agent, proposed)}.{plan}"
    task = agent.history.task
    if not (task and agent.requests.behind(task)):  # A request of this very tick has yet to turn it.
        task = next((request.task for request in agent.requests.open if not request.idle), task)
    if task:
        return f"I chose to {words(task)} because {_cause(agent, task)}.{plan}"
    if agent.settings.interaction == "delegation":
        return "I wait to be told what to do."
    return f"No work is open to me just now.{plan}"


def abilities(agent: Commitments) -> str:
    if agent.settings.coach:
        return "I do not cook. I can advise you on your next task."
    if agent.cook is None:
        return "I do not cook. I can share out the work, and take your requests and rules to the chefs."
    verbs = dict.fromkeys(task.verb for task in tasks_of(agent.world) if task.verb != "make")
    causes = {Task(verb): agent.cook.why_not(agent.view.state, Task(verb)) for verb in verbs}
    can = [task for task, cause in causes.items() if not cause and not agent.rules.rule_out(task)]
    lines = [f"I can {listed(can)}."]
    lines += [f"I cannot {words(task)}: {cause}." for task, cause in causes.items() if cause]
    if agent.rules.standing:
        lines.append(f"By your rule I do not {listed(agent.rules.standing, 'or')}.")
    lines.append("I take requests and rules" + (", also in free text." if agent.thinks else " by key."))
    return " ".join(lines)


def noted(plan: Plan) -> str:
    """The echo of a fact or a goal: what the plan has made of it."""
    orders = " and ".join(plain(order.dish) for order in plan.heard)
    first = " and ".join(map(plain, plan.priorities))
    echo = f"Got it: an order for {orders}." if orders else "Got it."
    return f"{echo} I will put {'it' if first == orders else first} first." if first else echo


def remembering(agent: Commitments) -> str:
    """What binds the agent from earlier games, so that it surprises nobody. Empty if nothing does."""
    rules, routine = agent.rules.standing, agent.tastes.routine
    parts = [f"to {listed(routine)}"] * bool(routine) + [f"not to {listed(rules, 'or')}"] * bool(rules)
    return f"From earlier games I remember {', and '.join(parts)}." if parts else ""


def _assignments(agent: Commitments) -> str:
    return " ".join(
        f"Chef {seat_number(chef)} should {words(task)}, because {_cause(agent, task)}."
        for chef, task in agent.director.planned.items()
    )


def _cause(agent: Commitments, task: Task) -> str:
    if request := agent.requests.behind(task):
        return f"seat {seat_number(request.source.sender)} asked me to {words(request.task)}"
    if any(covers(each, task, agent.world) for each in agent.tastes.routine):
        return "it is part of the routine that I was given"
    for order in (*agent.view.state.orders, *agent.hearsay.orders):
        if covers(Task("make", order.dish), task, agent.world):
            return f"the {plain(order.dish)} order needs it"
    return "it is the most useful work that is open"
