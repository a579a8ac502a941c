"""Out of a dead end that no order of turns solves, by a search over all the chefs' places at once."""

from collections.abc import Iterator
from heapq import heappop, heappush

from coplay.skills.navigation.floor import Floor
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Pos

Places = tuple[Pos, ...]


def way_out(floor: Floor, start: Places, lead: int, station: Pos) -> list[Places] | None:
    """The fewest single steps, by anybody, that bring the lead beside its station. `start` comes first."""
    goal = floor.sides[station]
    came_from: dict[Places, Places] = {start: start}
    queue = [(0, 0, start)]
    for _ in range(WEIGHTS.deadlock_search // max(1, len(start) - 1)):
        if not queue:
            break
        _, behind, places = heappop(queue)
        if places[lead] in goal:
            way = [places]
            while way[-1] != start:
                way.append(came_from[way[-1]])
            return way[::-1]
        for after in _steps(floor, places):
            if after not in came_from:
                came_from[after] = places
                ahead = floor.trips[after[lead], station][0]
                heappush(queue, (1 - behind + ahead, behind - 1, after))
    return None


def _steps(floor: Floor, places: Places) -> Iterator[Places]:
    for index, pos in enumerate(places):
        for side in floor.sides[pos]:
            if side not in places:
                yield (*places[:index], side, *places[index + 1 :])
