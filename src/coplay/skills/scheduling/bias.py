"""What steering does to a schedule: which work is asked for, and what each need costs beyond its ticks."""

from functools import lru_cache
from typing import NamedTuple

from coplay.skills.jobs import Load, Need
from coplay.skills.navigation.floor import FAR, Floor, Memo
from coplay.skills.steering import Partner, Steering
from coplay.skills.weights import WEIGHTS
from coplay.worlds.places import cells_of
from coplay.worlds.state import Pos
from coplay.worlds.tasks import ROLE_OF, Task, covers
from coplay.worlds.world import World

_STRANGER = Partner(-1)


class Wishes(NamedTuple):
    """The part of the steering that changes which needs there are."""

    first: tuple[Task, ...] = ()
    anyway: tuple[Task, ...] = ()
    """Those of `first` that are to be done even with no order."""
    dishes: tuple[str, ...] = ()
    off_limits: frozenset[Pos] = frozenset()
    places: tuple[tuple[Task, frozenset[Pos]], ...] = ()
    """Patterns of work, each with the stations at which the chef must not do it."""
    unserved: frozenset[str] = frozenset()
    """The dishes that the chef leaves to others to serve."""
    asked_for: frozenset[str] = frozenset()
    """The dishes that it has been asked for in this game. They are passed on even with no order."""

    def barred(self, task: Task, world: World) -> frozenset[Pos]:
        """The stations that the chef must not use for a task."""
        if not self.places:
            return self.off_limits
        return self.off_limits.union(*(cells for each, cells in self.places if covers(each, task, world)))


class Bias:
    """One chef's steering, as ticks added to the cost of each need for each chef. FAR means never.

    Args:
        floor: The whole floor.
        rooms: The room of each chef.
        me: The index of the chef who is steered.
        steering: What is asked of it.
        modelled: If not, partners are only expected to deliver what they hold.
        asked_for: The dishes that it has been asked for so far.
    """

    def __init__(
        self,
        floor: Floor,
        rooms: tuple[int, ...],
        me: int,
        steering: Steering,
        modelled: bool,
        asked_for: frozenset[str],
    ) -> None:
        self._floor, self._world, self._rooms = floor, floor.world, rooms
        self._me, self._steering, self._modelled = me, steering, modelled
        self._partners = {partner.chef: partner for partner in steering.partners}
        self._claims = [(each.chef, task) for each in steering.partners for task in each.claims]
        self._forbidden = tuple(task for task in steering.forbid if not task.place)
        self._own: Memo[Task, float] = Memo(self._own_bias)
        serving = (Need(Task("serve", dish), (), (), 0) for dish in self._world.kitchen.dishes)
        unserved = [need.task.thing for need in serving if self._own[need.task] >= FAR or self._claimed(need)]
        anyway = tuple(task for task in steering.first if task not in steering.if_ordered)
        self.wishes = Wishes(
            steering.first,
            anyway,
            steering.dishes,
            steering.off_limits,
            self._places(),
            frozenset(unserved),
            asked_for,
        )

    def of(self, chef: int, load: Load, need: Need) -> float:
        """The bias of a need, for a chef who holds this load."""
        if chef != self._me:
            return self._partner_bias(self._partners.get(chef, _STRANGER), load, need)
        barred = self.wishes.barred(need.task, self._world)
        if barred and (need.source in barred or (need.targets and barred.issuperset(need.targets))):
            return FAR
        return FAR if self._claims and self._claimed(need) else self._own[need.task]

    def forbids(self, task: Task) -> bool:
        """Whether the chef may do this task nowhere."""
        return self._among(self._forbidden, task)

    def _places(self) -> tuple[tuple[Task, frozenset[Pos]], ...]:
        steering, world = self._steering, self._world
        places = [(task, frozenset(cells_of(task.place, world))) for task in steering.forbid if task.place]
        wanted: dict[tuple[Task, str], set[Pos]] = {}
        liked = (task for task, ticks in steering.leanings if ticks < 0)
        for task in (*steering.first, *(steering.only or ()), *liked):
            for pos in cells_of(task.place, world) if task.place else ():
                wanted.setdefault((task._replace(place=""), world.stations[pos].name), set()).add(pos)
        others = (
            (task, frozenset(self._floor.named[name]) - cells) for (task, name), cells in wanted.items()
        )
        return (*places, *others)

    def _claimed(self, need: Need) -> bool:
        """Whether a partner has claimed this work, and could do it without the chef's help."""
        if need.rank <= WEIGHTS.rank_rescue or self._among(self._steering.first, need.task):
            return False
        mine, rooms_at = self._rooms[self._me], self._floor.rooms_at
        return any(
            self._rooms[chef] == mine
            or any({mine, self._rooms[chef]} <= rooms_at[pos] for pos in need.targets)
            for chef, claim in self._claims
            if covers(claim, need.task, self._world)
        )

    def _among(self, patterns: tuple[Task, ...], task: Task) -> bool:
        return bool(patterns) and any(covers(pattern, task, self._world) for pattern in patterns)

    def _rivalry(self, task: Task) -> float:
        """How much a selfish chef wants this task for itself."""
        earns = self._world.own_scores and ROLE_OF.get(task.verb) == "serve"
        return WEIGHTS.rivalry * self._steering.selfish if earns else 0

    def _own_bias(self, task: Task) -> float:
        steering = self._steering
        if self.forbids(task) or (steering.only is not None and not self._among(steering.only, task)):
            return FAR
        if self._among(steering.first, task):
            return WEIGHTS.first
        off_role = steering.roles is not None and ROLE_OF.get(task.verb) not in (None, *steering.roles)
        leaning = sum(ticks for pattern, ticks in steering.leanings if covers(pattern, task, self._world))
        return leaning + WEIGHTS.off_role * off_role - self._rivalry(task) / 2

    def _partner_bias(self, partner: Partner, load: Load, need: Need) -> float:
        if partner.claims and self._among(partner.claims, need.task):
            return WEIGHTS.claimed
        if load and load == need.load:
            return self._rivalry(need.task) if not need.load[1:] else 0
        if partner.roles is not None:
            return WEIGHTS.in_role if ROLE_OF.get(need.task.verb) in partner.roles else 2 * WEIGHTS.off_role
        return self._rivalry(need.task) if self._modelled else 4 * WEIGHTS.off_role


@lru_cache(maxsize=256)
def bias_of(
    floor: Floor,
    rooms: tuple[int, ...],
    me: int,
    steering: Steering,
    modelled: bool,
    asked_for: frozenset[str],
    /,
) -> Bias:
    """The same `Bias` for the same arguments, so that situations with it compare equal."""
    return Bias(floor, rooms, me, steering, modelled, asked_for)
