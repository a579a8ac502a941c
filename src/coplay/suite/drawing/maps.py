"""Draws a small map with its stations along the walls: one shared floor, or two rooms and a hatch."""

from collections.abc import Sequence

from coplay.suite.drawing.menus import COUNTER
from coplay.worlds.generated.floor_plan import Dice
from coplay.worlds.state import Pos

_DEPTH = 3


def shared_floor(dice: Dice, groups: Sequence[Sequence[str]], chefs: int) -> list[str]:
    """One room. Each group of stations is shuffled along a stretch of its wall."""
    count = sum(map(len, groups))
    depth = _DEPTH + (count > 18 or chefs > 2)
    width = max(4, (count + 1) // 2 - depth)
    wall = _wall(width, depth, open_end=False)
    turn = dice.between(0, len(wall) - 1)
    symbols = [each for group in groups for each in dice.sample(group, len(group))]
    cells = dict(zip(wall[turn:] + wall[:turn], symbols, strict=False)) | _floor(width, depth)
    cells |= {pos: str(seat + 1) for seat, pos in enumerate(dice.shuffled(_floor(width, depth))[:chefs])}
    return _rows(dice, cells)


def two_rooms(dice: Dice, rooms: Sequence[Sequence[str]], seats: Sequence[int]) -> list[str]:
    """Two rooms with these stations, and a row of counters between them. `seats` has each one's chef."""
    cells: dict[Pos, str] = {}
    for side, symbols, seat in zip((-1, 1), rooms, seats, strict=True):
        width = max(2, (len(symbols) - _DEPTH + 1) // 2)
        room = dict(zip(dice.shuffled(_wall(width, _DEPTH, open_end=True)), symbols, strict=False))
        room |= _floor(width, _DEPTH) | {dice.pick(sorted(_floor(width, _DEPTH))): str(seat + 1)}
        cells |= {(side * x, y): symbol for (x, y), symbol in room.items()}
    return _rows(dice, cells)


def _floor(width: int, depth: int) -> dict[Pos, str]:
    return {(x, y): "." for x in range(1, width + 1) for y in range(1, depth + 1)}


def _wall(width: int, depth: int, open_end: bool) -> list[Pos]:
    """The cells round a floor, in order."""
    across, down = range(1, width + 1), range(1, depth + 1)
    wall = (
        [(x, 0) for x in across] + [(width + 1, y) for y in down] + [(x, depth + 1) for x in reversed(across)]
    )
    return wall if open_end else wall + [(0, y) for y in reversed(down)]


def _rows(dice: Dice, cells: dict[Pos, str]) -> list[str]:
    floor = [pos for pos, symbol in cells.items() if symbol == "." or symbol.isdigit()]
    xs, ys = (range(min(axis) - 1, max(axis) + 2) for axis in zip(*floor, strict=True))
    xs = xs[:: dice.pick((1, -1))]
    return ["".join(cells.get((x, y), COUNTER) for x in xs) for y in ys]
