"""The steering stage of an agent: what has been agreed is laid over the plan, and outranks it."""

from coplay.agents.teammate.agreed import STRONGEST, WAIT, Agreed
from coplay.agents.teammate.settings import TeammateSettings
from coplay.skills.steering import Errand, Partner, Steering
from coplay.teamwork.rules import breaks
from coplay.teamwork.terms import claims_in
from coplay.worlds.state import BURNT, Event, State
from coplay.worlds.stations import use
from coplay.worlds.task_events import task_of
from coplay.worlds.tasks import ERRANDS, Task, covers
from coplay.worlds.world import World

ASKED_FOR = -150.0
"""In ticks, how much a task that was asked for is preferred."""
TICKS_A_STEP = 20.0
"""How much further the agent will walk for a task, for each step of its leaning."""


def steer(
    planned: Steering, agreed: Agreed, settings: TeammateSettings, world: World, state: State, chef: int
) -> Steering:
    """What the fast mind of this chef is to go by in this state.

    Args:
        planned: What the plan in force asks for.
        agreed: What the team has said.
    """
    if not (agreed.steers or settings.selfish or settings.interaction == "delegation"):
        return planned
    steering = _tasked(planned, agreed, settings.interaction == "delegation", world)
    running, asker = agreed.running, agreed.running.source.sender if agreed.running else -1
    errand = running and Errand(running.task, asker if 0 <= asker < world.chefs else None, running.run)
    return steering._replace(
        forbid=steering.forbid + _barred(agreed, state, chef),
        leanings=steering.leanings + _leanings(agreed),
        heard=steering.heard + agreed.reported,
        partners=_claiming(steering.partners, agreed, world, chef),
        selfish=settings.selfish or steering.selfish,
        errand=errand if errand and not agreed.stands else steering.errand,
        off_limits=steering.off_limits | agreed.avoided,
        reserved=steering.reserved.union(term.item for term in agreed.terms if term.item is not None),
        away=steering.away | agreed.away,
    )


def would_break_a_rule(agreed: Agreed, world: World, state: State, chef: int) -> bool:
    """The last check, on an interaction itself, whatever task it was meant for."""
    body = state.chefs[chef]
    station = world.stations.get(body.faced)
    effect = use(station, body.holds, state.items.get(body.faced), state.tick, 0) if station else None
    task = effect and task_of(Event(effect.kind, chef, body.faced, effect.item, effect.into), world)
    return task is not None and breaks(agreed.rules, task, world)


def _tasked(steering: Steering, agreed: Agreed, delegated: bool, world: World) -> Steering:
    """Put requests before the plan's wishes, and hold the agent to what it was told or has proposed."""
    steps = tuple(step for each in agreed.requests if each.task.verb not in ERRANDS for step in each.steps)
    insisted, only = [each.task for each in agreed.requests if each.insists], steering.only
    if delegated:
        only, steering = agreed.routine, steering._replace(first=())
    elif agreed.proposed:
        only = (agreed.proposed,)
    if steps:
        steering = steering._replace(
            forbid=tuple(
                task
                for task in steering.forbid
                if not any(covers(task, step, world) or covers(step, task, world) for step in steps)
            ),
            if_ordered=(),
            first=(*insisted, *(task for task in steering.first if task.verb == "douse")),
            leanings=(*steering.leanings, *((step, ASKED_FOR) for step in steps)),
        )
    dishes = (
        *(task.thing for task in agreed.requested if task.verb == "hurry"),
        *(task.thing for task in agreed.routine if task.verb == "make" and task.thing),
        *steering.dishes,
    )
    return steering._replace(only=None if only is None else only + steps, dishes=dishes)


def _barred(agreed: Agreed, state: State, chef: int) -> tuple[Task, ...]:
    barred = (*agreed.rules, *agreed.vetoed)
    if Task("plate") in agreed.rules and state.chefs[chef].holds is None:
        # With nothing burnt, tidying would only be plating food that no order needs.
        barred += () if any(item.name == BURNT for item in state.items.values()) else (Task("tidy"),)
    return barred


def _leanings(agreed: Agreed) -> tuple[tuple[Task, float], ...]:
    liked = dict.fromkeys(agreed.routine, STRONGEST)
    for task, steps in agreed.leanings:
        liked[task] = liked.get(task, 0) + steps
    return tuple((task, -TICKS_A_STEP * steps) for task, steps in liked.items() if steps)


def _claiming(partners: tuple[Partner, ...], agreed: Agreed, world: World, seat: int) -> tuple[Partner, ...]:
    known = {partner.chef: partner for partner in partners}
    for chef, task in claims_in(agreed.terms, agreed.pool, seat, world):
        if 0 <= chef < world.chefs and task != WAIT:
            partner = known.get(chef, Partner(chef))
            known[chef] = partner._replace(claims=(*partner.claims, task))
    return tuple(known.values())
