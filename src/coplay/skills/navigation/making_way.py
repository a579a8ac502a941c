"""Who is in whose way, and the steps by which a chef gets out of it."""

from collections.abc import Collection

from coplay.skills.navigation.floor import FACING, FAR, Floor
from coplay.worlds.state import Action, Pos, State


def way_to(floor: Floor, start: Pos, station: Pos) -> list[Pos]:
    """The cells of a shortest walk to a station, without the first. Empty if there is none."""
    cells, trips = [start], floor.trips
    while trips[start, station][0] < FAR and cells[-1] not in floor.sides[station]:
        cells.append(
            min(
                floor.sides[cells[-1]],
                key=lambda cell: (trips[cell, station][0], cell not in floor.sides[station]),
            )
        )
    return cells[1:]


def step_aside(floor: Floor, state: State, chef: int, clear: Collection[Pos]) -> Action | None:
    """The next step to a nearby cell outside `clear`, or else as far into a dead end as the chef can get.

    Returns:
        The step, STAY once the chef is there, or None if it cannot move at all.
    """
    here = state.chefs[chef].pos
    if here not in clear:
        return Action.STAY
    seen, found = {body.pos for body in state.chefs}, [(here, here, 0)]
    for cell, first, steps in found:
        fresh = [side for side in floor.sides[cell] if side not in seen]
        seen.update(fresh)
        found += [(side, first if steps else side, steps + 1) for side in fresh]
    outside = [
        (steps + 1.5 * bool(floor.bit(cell) & floor.workplaces), first)
        for cell, first, steps in found
        if cell not in clear
    ]
    x, y = min(outside)[1] if outside else found[-1][1]
    return FACING.get((x - here[0], y - here[1]))
