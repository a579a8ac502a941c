"""Weighing the work: how much there is in each role, and how it is best divided."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import combinations

from coplay.agents.planners.plan import PartnerBelief
from coplay.skills.navigation.floor import FAR, floor_of
from coplay.skills.scheduling.reach import Reach, reach_of
from coplay.worlds.state import PLATE, Pos
from coplay.worlds.tasks import ROLE_OF, ROLES, Role
from coplay.worlds.world import World

Work = dict[Role, float]
"""Roughly the ticks of work in each role, for a chef who never pauses."""

SHARING = 1.15
"""What work costs, beside 1, when two chefs share a role and so its stations."""


def team_reach(world: World, cells: Sequence[Pos]) -> Reach:
    return reach_of(floor_of(world, ()), cells)


def workload(reach: Reach, dishes: Sequence[str]) -> Work:
    """The work in these dishes, for each role that has any."""
    possible = [dish for dish in dishes if dish in reach.dishes]
    load = _total(_food_work(reach, part) for dish in possible for part in reach.parts[dish])
    load["serve"] = sum(_plating_work(reach, dish) for dish in possible)
    return {role: ticks for role, ticks in load.items() if ticks}


def _total(loads: Iterable[Work]) -> Work:
    total = dict.fromkeys(ROLES, 0.0)
    for load in loads:
        for role, ticks in load.items():
            total[role] += ticks
    return total


def _walk(reach: Reach, start: Pos, stations: tuple[Pos, ...]) -> int:
    """The ticks between stations, with a guess where the way leads over a counter."""
    ticks, world = reach.floor.gap(start, stations), reach.floor.world
    return ticks if ticks < FAR else (world.width + world.height) // 2


@lru_cache(maxsize=1024)
def _food_work(reach: Reach, food: str) -> Work:
    if reach.dispensers.get(food):
        return {}
    recipe, role = reach.kitchen.recipes[food], ROLE_OF[reach.tasks[food].verb]
    trips = sum(2 * _walk(reach, reach.makers[food][0], reach.origins(part)) + 2 for part in recipe.takes)
    own: Work = {role: trips + (recipe.ticks if role == "prep" else 0)}
    return _total([own, *(_food_work(reach, part) for part in recipe.takes)])


@lru_cache(maxsize=1024)
def _plating_work(reach: Reach, dish: str) -> float:
    """One round from a window, by the plates and each part, back to a window."""
    ticks, stop = 0, reach.windows[0]
    for stations in (reach.dispensers.get(PLATE), *map(reach.origins, reach.parts[dish]), reach.windows):
        if stations:
            ticks, stop = ticks + _walk(reach, stop, stations) + 1, stations[0]
    return ticks


def best_division(load: Work, partners: Sequence[PartnerBelief]) -> tuple[Role, ...]:
    """The roles to take, of all sets of them, with which the team ends soonest. Empty is all of them.

    Serving is always among them: cooked food burns while it waits for a slower partner.
    """
    sets = (mine for size in range(len(load), 0, -1) for mine in combinations(load, size))
    best = min((mine for mine in sets if "serve" in mine), key=partial(ticks_for, load, partners), default=())
    return () if len(best) == len(load) else best


def ticks_for(load: Work, partners: Sequence[PartnerBelief], mine: Sequence[Role] = ROLES) -> float:
    """How long the work takes, if each chef's time is spread over its roles in the best way.

    A set of roles lasts at least its work over the pace of all who take any of them. The slowest decides.
    """
    chefs = [(set(mine), 1.0), *((set(ROLES).difference(each.avoids), each.pace) for each in partners)]
    work = {
        role: load[role] * (SHARING if sum(role in roles for roles, _ in chefs) > 1 else 1) for role in load
    }
    slowest = 0.0
    for size in range(1, len(work) + 1):
        for group in combinations(work, size):
            hands = sum(pace for roles, pace in chefs if not roles.isdisjoint(group))
            slowest = max(slowest, sum(work[role] for role in group) / hands if hands else FAR)
    return slowest
