"""Estimates of the work in foods and dishes, in the ticks of one chef who never pauses."""

from collections.abc import Sequence
from functools import lru_cache

from coplay.skills.navigation.floor import FAR, Memo
from coplay.skills.scheduling.reach import Reach
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import PLATE, Mix
from coplay.worlds.tasks import ROLE_OF, ROLES, Role


class Workload:
    """The estimates for one team's reach. The schedule and the division of roles both use them."""

    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self.making: Memo[str, int] = Memo(self._making)
        """The work in a food."""
        self.worth: Memo[Mix, int] = Memo(self._worth)
        """The work in all that is on a plate."""
        self.plating: Memo[str, int] = Memo(self._plating)
        """The work in collecting a dish on a plate and serving it."""
        self._steps: Memo[tuple[str, float], tuple[tuple[Role, int], ...]] = Memo(self._steps_of)
        self._rounds: Memo[str, int] = Memo(self._round)

    def by_role(self, dishes: Sequence[str]) -> dict[Role, float]:
        """The work in those of these dishes that the team can make, for each role that has any."""
        total = dict.fromkeys(ROLES, 0.0)
        for dish in filter(self._reach.dishes.__contains__, dishes):
            total["serve"] += self._rounds[dish]
            for part in self._reach.parts[dish]:
                for role, ticks in self._steps[part, WEIGHTS.shared_crossing]:
                    total[role] += ticks
        return {role: ticks for role, ticks in total.items() if ticks}

    def _steps_of(self, key: tuple[str, float]) -> tuple[tuple[Role, int], ...]:
        """The role and the work of each recipe that leads to a food."""
        (food, crossing), reach = key, self._reach
        if reach.dispensers.get(food):
            return ()
        recipe, role = reach.kitchen.recipes[food], ROLE_OF[reach.tasks[food].verb]
        place = reach.makers[food][0]
        trips = sum(2 * reach.way(place, reach.origins(part), crossing) + 2 for part in recipe.takes)
        earlier = (step for part in recipe.takes for step in self._steps[part, crossing])
        return (role, trips + (recipe.ticks if role == "prep" else 0)), *earlier

    def _making(self, food: str) -> int:
        return sum(ticks for _, ticks in self._steps[food, 1]) or 2 * WEIGHTS.serving_ticks

    def _worth(self, mix: Mix) -> int:
        return sum(self.making[food] if self._reach.origins(food) else FAR for food in mix)

    def _plating(self, dish: str) -> int:
        reach = self._reach
        if dish not in reach.dishes:
            return 0
        parts, plates = reach.parts[dish], reach.dispensers.get(PLATE, ())
        last = max(map(reach.origins, parts), key=lambda places: places[0] in reach.floor.world.cookers)[0]
        walk = reach.way(last, plates) + reach.way(last, reach.windows) + reach.way(reach.windows[0], plates)
        return walk + WEIGHTS.serving_ticks * (1 + len(parts))

    def _round(self, dish: str) -> int:
        """One round from a window, by the plates and each part, back to a window."""
        reach = self._reach
        ticks, stop = 0, reach.windows[0]
        for stations in (reach.dispensers.get(PLATE), *map(reach.origins, reach.parts[dish]), reach.windows):
            if stations:
                ticks, stop = ticks + reach.way(stop, stations, WEIGHTS.shared_crossing) + 1, stations[0]
        return ticks


@lru_cache(maxsize=64)
def workload_of(reach: Reach, /) -> Workload:
    """The estimates for a team's reach, shared by all who ask."""
    return Workload(reach)
