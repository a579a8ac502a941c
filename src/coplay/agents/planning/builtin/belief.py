"""The longer belief about a partner, from its last uses of stations.

A partner is taken to be a specialist in one role or an all-rounder, who now and then changes. Its work is
filtered through that hidden Markov model, so a change of role shows after a few uses.
"""

from collections import Counter

from coplay.agents.planning.plan import PartnerBelief
from coplay.agents.planning.question import SeenChef
from coplay.worlds.tasks import ROLE_OF, ROLES, Role, parse_task
from coplay.worlds.world import World

CHANGE = 0.04
"""The chance, at each use of a station, that the partner has changed its way of working."""
STRAY = 0.04
"""The share of a specialist's work that falls in each other role."""
RUN = 0.55
"""An all-rounder's lean towards the role of its last use, since a task takes several."""
SURE = 0.6


def believe(
    world: World, chef: int, seen: SeenChef, roles: tuple[Role, ...], knows: tuple[str, ...]
) -> PartnerBelief:
    """`roles` are those that the kitchen has work for."""
    tasks = [parse_task(name, world) for name in seen.work]
    odds = role_odds([ROLE_OF[task.verb] for task in tasks if ROLE_OF.get(task.verb) in roles], roles)
    role = max(odds, key=odds.__getitem__)
    sure = role is not None and odds[role] >= SURE
    counts = Counter(seen.work)
    return PartnerBelief(
        chef=chef,
        role=role,
        avoids=tuple(other for other in ROLES if other != role) if sure else (),
        pace=round(min(1.0, (1.0 if seen.pace is None else seen.pace) / 0.8), 1),
        prefers=tuple(name for name, count in counts.most_common(2) if count >= 4),
        knows=knows,
    )


def role_odds(work: list[Role], roles: tuple[Role, ...]) -> dict[Role | None, float]:
    """The probability of each way of working. None is the all-rounder."""
    prior: dict[Role | None, float] = {None: 0.5, **dict.fromkeys(roles, 0.5 / max(len(roles), 1))}
    odds, last = dict(prior), None
    for did in work:
        for role in odds:
            if role is None:
                likely = RUN * (did == last) + (1 - RUN * (last is not None)) / len(roles)
            else:
                likely = 1 - STRAY * (len(roles) - 1) if did == role else STRAY
            odds[role] = likely * ((1 - CHANGE) * odds[role] + CHANGE * prior[role])
        total = sum(odds.values())
        odds, last = {role: weight / total for role, weight in odds.items()}, did
    return odds
