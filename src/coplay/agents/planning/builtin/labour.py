"""Weighing the work: how much there is in each role, and how it is best divided."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations

from coplay.agents.planning.plan import PartnerBelief
from coplay.skills.navigation.floor import FAR, floor_of
from coplay.skills.scheduling.reach import Reach, reach_of
from coplay.skills.scheduling.workload import workload_of
from coplay.worlds.state import Pos
from coplay.worlds.tasks import ROLES, Role
from coplay.worlds.world import World

Work = dict[Role, float]
"""Roughly the ticks of work in each role, for a chef who never pauses."""

SHARING = 1.15
"""What work costs, beside 1, when two chefs share a role and so its stations."""


def team_reach(world: World, cells: Sequence[Pos]) -> Reach:
    return reach_of(floor_of(world, ()), cells)


def workload(reach: Reach, dishes: Sequence[str]) -> Work:
    """The work in these dishes, for each role that has any."""
    return workload_of(reach).by_role(dishes)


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
