"""The floor of a generated kitchen: one room or two, with counters that stand in the way."""

from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import TypeVar

from coplay.worlds.rng import derive
from coplay.worlds.state import Pos

T = TypeVar("T")
Room = frozenset[Pos]

_CELLS_FOR_A_CHEF = 3


class Dice:
    """Chance from a hash. The `random` module does not promise the same draws in a later Python."""

    def __init__(self, seed: int, attempt: int) -> None:
        self._draws = (derive(seed, "generated", attempt, number) for number in count())

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + next(self._draws) % (high - low + 1)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def sample(self, options: Sequence[T], count: int) -> list[T]:
        """So many of these, in a drawn order."""
        return sorted(options, key=lambda _: next(self._draws))[:count]

    def shuffled(self, cells: Iterable[Pos]) -> list[Pos]:
        return sorted(sorted(cells), key=lambda _: next(self._draws))


def around(cells: Iterable[Pos]) -> set[Pos]:
    """The cells next to any of these."""
    return {near for x, y in cells for near in ((x, y - 1), (x, y + 1), (x + 1, y), (x - 1, y))}


def steps_from(starts: Iterable[Pos], floor: Collection[Pos]) -> dict[Pos, int]:
    """The steps from the nearest start to each floor cell that can be reached."""
    steps: dict[Pos, int] = {}
    edge = set(starts)
    for distance in count():
        if not (edge := {pos for pos in edge if pos in floor and pos not in steps}):
            break
        steps |= dict.fromkeys(edge, distance)
        edge = around(edge)
    return steps


def draw_rooms(dice: Dice, width: int, height: int, chefs: Sequence[int]) -> list[Room] | None:
    """Draw the floor.

    Args:
        dice: The source of chance.
        width: The width of the map, with its walls.
        height: Its height.
        chefs: How many chefs each room has. There are one or two rooms.

    Returns:
        The floor cells of each room, or None if this draw leaves too little space.
    """
    inside = frozenset((x, y) for x in range(1, width - 1) for y in range(1, height - 1))
    rooms = [inside]
    if len(chefs) == 2:
        axis = int(height > width)
        if (length := max(width, height)) < 5:
            return None
        wall = dice.between(max(2, length // 3), min(length - 3, 2 * length // 3))
        rooms = [frozenset(pos for pos in inside if side * (pos[axis] - wall) > 0) for side in (-1, 1)]
        rooms = rooms[:: dice.pick((1, -1))]
    if not all(map(_is_roomy, rooms, chefs)):
        return None
    return [_cluttered(dice, room, sharing) for room, sharing in zip(rooms, chefs, strict=True)]


def _cluttered(dice: Dice, room: Room, chefs: int) -> Room:
    """Put up short rows of counters, wherever the room stays fit to work in."""
    least = len(room) * dice.between(65, 90) // 100
    for x, y in dice.shuffled(room)[: len(room) // 3]:
        dx, dy = dice.pick(((1, 0), (0, 1)))
        smaller = room.difference((x + dx * step, y + dy * step) for step in range(dice.between(1, 4)))
        if len(smaller) >= least and _is_roomy(smaller, chefs):
            room = smaller
    return room


def _is_roomy(room: Room, chefs: int) -> bool:
    """Whether the floor is one piece, and stays so for the others wherever one chef stands."""
    if len(room) < _CELLS_FOR_A_CHEF * chefs or not _is_one_piece(room):
        return False
    return chefs == 1 or all(_is_one_piece(room - {pos}) for pos in room)


def _is_one_piece(floor: Room) -> bool:
    return len(steps_from([min(floor)], floor)) == len(floor)
