"""The built-in planner: a pure function of the world and the question, bounded by the question's size."""

from collections.abc import Sequence

from coplay.agents.planning.builtin import reflection
from coplay.agents.planning.builtin.awareness import can_make_alone, unnoticed_dishes
from coplay.agents.planning.builtin.belief import believe
from coplay.agents.planning.builtin.dispatch import assignments
from coplay.agents.planning.builtin.goals import infer_goal, raw_foods
from coplay.agents.planning.builtin.labour import best_division, team_reach, workload
from coplay.agents.planning.builtin.messages import read_messages, understood
from coplay.agents.planning.builtin.open_order import OpenOrder
from coplay.agents.planning.builtin.unseen_orders import UnseenOrders
from coplay.agents.planning.effects import steering_of
from coplay.agents.planning.plan import (
    MAX_LIST,
    MAX_UNDERSTOOD,
    HeardOrder,
    PartnerBelief,
    Plan,
    Rule,
)
from coplay.agents.planning.question import Question
from coplay.language.acts import Context
from coplay.skills.fast_mind import FastMind
from coplay.skills.scheduling.reach import Reach
from coplay.teamwork.messages import MAX_TEXT
from coplay.teamwork.reported_orders import is_booked, unseen_dishes
from coplay.worlds.numbering import seat_number
from coplay.worlds.tasks import Role, parse_task, tasks_of
from coplay.worlds.world import World

_WORK: dict[Role, str] = {"prep": "chopping", "cook": "cooking", "serve": "plating and serving"}
_TO_BEGIN_MS = 8000
"""How long partners are given to show that they chop. A stock of their foods would hide what they work on."""
_AS_USUAL = (
    "I share out the work so that orders are done soonest.",
    "I take whatever work I can finish soonest.",
)


def warm_up(world: World) -> None:
    """Work out what every thought about this world needs, so that the first is as quick as the rest."""
    from coplay.language.reader import read

    reach = team_reach(world, [chef.pos for chef in world.start().chefs])
    workload(reach, reach.dishes)
    read("hello", Context(world))


def plan(world: World, question: Question) -> Plan:
    reach = team_reach(world, [chef.pos for chef in question.chefs])
    readings = read_messages(world, question)
    asked = [each.task for _, each in readings if each.meaning == "request" and each.sure]
    focus = [task.thing for task in asked if task and task.verb == "hurry"]
    lessons = reflection.guidelines(question, focus) if "guidelines" in question.wants else ()
    orders = UnseenOrders(world, question)
    orders.hear(readings, wary=reflection.TOO_LATE in lessons)
    expected = _follow_silent_partners(world, question, orders) if "beliefs" in question.wants else None
    beliefs = _beliefs(reach, question, orders)
    heard = orders.heard
    tell = unnoticed_dishes(world, question)[:MAX_LIST] if "beliefs" in question.wants else ()

    steers = "steering" in question.wants
    unseen_first = [order.dish for order in (*question.told, *heard) if not is_booked(world, order.dish)]
    dishes = [order.dish for order in question.orders] + unseen_first
    roles = (
        best_division(workload(reach, dishes), beliefs) if steers and any(b.avoids for b in beliefs) else ()
    )
    favoured = focus or reflection.favoured_dishes(lessons, world)
    supplied = _to_supply(world, question, beliefs)
    priorities = [*favoured, *unseen_first, *supplied]
    rules = [Rule(when="food_ready", then="avoid", task="cook")] if reflection.FIRES in lessons else []
    if _should_stock(world, question):
        rules.append(Rule(when="always", then="stock", task="prep"))
    draft = Plan(
        reason=_reason(beliefs, roles, heard, supplied, cooks=question.chef is not None),
        understood=tuple(understood(said, each) for said, each in readings)[:MAX_UNDERSTOOD],
        beliefs=beliefs,
        heard=heard,
        expected=expected,
        tell=tell,
        roles=roles,
        priorities=tuple(dict.fromkeys(priorities))[:MAX_LIST],
        rules=tuple(rules) if steers else (),
        guidelines=lessons,
    )
    if "assignments" in question.wants:
        informed = question.model_copy(update={"last": draft})
        draft = draft.model_copy(update={"assignments": assignments(world, informed)})
    if "next" in question.wants:
        return draft.model_copy(update={"next": _next_task(world, question, draft)})
    return draft


def _follow_silent_partners(world: World, question: Question, orders: UnseenOrders) -> str | None:
    """Add the open orders that a partner's work points to, and return the dish that is foreseen next."""
    expected = None
    for source in world.book.sources.values():
        if source.is_serial and not source.is_shown_to(question.seat):
            belief = OpenOrder(world, question, source)
            if guess := belief.guess():
                orders.take(guess)
            expected = expected or belief.expected()
    return expected


def _beliefs(reach: Reach, question: Question, orders: UnseenOrders) -> tuple[PartnerBelief, ...]:
    """What it believes of each partner. An unseen order that explains a new goal is added to `orders`."""
    if "beliefs" not in question.wants:
        return ()
    world, roles = reach.floor.world, tuple(workload(reach, reach.dishes))
    before = {each.chef: (each.goal, each.since) for each in question.last.beliefs} if question.last else {}
    unseen, beliefs = unseen_dishes(world, question.seat), []
    for chef, seen in enumerate(question.chefs):
        if chef == question.chef:
            continue
        known = [each.dish for each in question.orders] + [
            each.dish for each in (*question.told, *orders.heard)
        ]
        dish, since = before.get(chef, (None, None))
        if (goal := infer_goal(world, question, chef, known)) and goal[:2] != (dish, since):
            dish, since = goal[:2]
            orders.infer(goal)
        knows = tuple({each.dish for each in orders.heard if each.dish == dish and dish in unseen})
        beliefs.append(
            believe(world, chef, seen, roles, knows).model_copy(update={"goal": dish, "since": since})
        )
    return tuple(beliefs)


def _should_stock(world: World, question: Question) -> bool:
    """Whether an unseen order is always open, and there is food to chop, which no partner has done."""
    if question.tick * world.tick_ms < _TO_BEGIN_MS:
        return False
    sources = world.book.sources.values()
    if not any(each.is_serial and not each.is_shown_to(question.seat) for each in sources):
        return False
    chopped = raw_foods(world, tuple(task.thing for task in tasks_of(world) if task.verb == "prep"))
    loaded = {each.what for each in question.history if each.kind == "loaded" and each.chef != question.chef}
    return bool(chopped) and loaded.isdisjoint(chopped)


def _to_supply(world: World, question: Question, beliefs: Sequence[PartnerBelief]) -> list[str]:
    """With standing orders, those of the partners' goals that take both them and this chef."""
    if world.book.sources or question.chef is None:
        return []
    cells = [chef.pos for chef in question.chefs]
    return [
        each.goal
        for each in beliefs
        if each.goal
        and not all(can_make_alone(world, cells[chef], each.goal) for chef in (each.chef, question.chef))
    ]


def _next_task(world: World, question: Question, draft: Plan) -> str | None:
    """What a fast mind that is steered by this plan would take up."""
    if question.chef is None:
        return None
    state = question.state()
    informed = draft.model_copy(update={"heard": draft.heard + question.told})
    steering = steering_of(informed, state.tick, question.chef, world)._replace(
        forbid=tuple(parse_task(name, world) for name in question.forbidden),
        first=tuple(parse_task(name, world) for name in question.requested),
    )
    cook = FastMind(world, question.chef, seed=0)
    cook.watch(state)
    job = cook.choose(state, steering)
    return job and str(job.task)


def _reason(
    beliefs: Sequence[PartnerBelief],
    roles: Sequence[Role],
    heard: Sequence[HeardOrder],
    supplied: Sequence[str],
    cooks: bool,
) -> str:
    sentences = [f"There is an order for {order.dish} that I cannot see." for order in heard]
    for belief in beliefs:
        who = "My partner" if len(beliefs) == 1 else f"Chef {seat_number(belief.chef)}"
        if belief.goal in supplied:
            sentences.append(f"{who} seems to be making {belief.goal}.")
        if belief.role and belief.avoids:
            sentences.append(f"{who} keeps to the {_WORK[belief.role]}.")
    if roles:
        sentences.append(f"I take the {', and the '.join(_WORK[role] for role in roles)}.")
    reason = " ".join(dict.fromkeys(sentences)) or _AS_USUAL[cooks]
    return reason.replace("_", " ")[:MAX_TEXT]
