"""The chefs. Each seat is another animal, or a robot, and wears its number on its hat."""

from typing import NamedTuple

from PIL import Image

from coplay.ui.art.pen import (
    INK,
    WHITE,
    Pen,
    Shape,
    arc,
    box,
    darker,
    legible_on,
    lighter,
    mirrored,
    moved,
    oval,
    smooth,
)
from coplay.worlds.numbering import seat_number

_PINK, _CREAM, _METAL, _GLOW = "#f59fae", "#fff3de", "#b9c6d8", "#6ff0e0"


class Species(NamedTuple):
    fur: str
    ear: Shape
    """The left one."""
    inner: str
    snout: str
    nose: str = INK


_ANIMALS = (
    Species("#f29445", [(24, 44), (17, 19), (40, 32)], _CREAM, _CREAM),  # fox
    Species("#b07a52", oval(25, 34, 8.5), "#e8c39a", "#f0d5b2"),  # bear
    Species("#f4eee8", moved(oval(50, 50, 6.5, 17), -29, -25, turn=-24), _PINK, WHITE, "#e8768d"),  # rabbit
    Species(
        "#f7b3b8", smooth((34, 30), (10, 24), (12, 46), (30, 46)), "#e8808f", "#ee8f9c", "#a8485c"
    ),  # pig
    Species("#9aa0b4", [(24, 46), (21, 22), (40, 33)], _PINK, "#e9ebf2", "#e8768d"),  # cat
    Species("#e6c187", moved(oval(50, 50, 7, 15), -29, -2, turn=18), "#8d5b3a", _CREAM),  # dog
    Species("#b9b0c9", oval(20, 35, 12.5), _PINK, "#e9e4f2", "#e8768d"),  # mouse
    Species("#8a5f4a", oval(21, 51, 8), "#f3cfa8", "#f3cfa8"),  # monkey
)
_ROBOT_EARS = (box(18, 43, 30, 59, 3), oval(23, 51, 7), [(28, 42), (14, 51), (28, 60)])


def chef(pen: Pen, index: int, hat: str, robot: bool, facing: str, carrying: bool) -> None:
    """Draw one chef with this pen.

    Its index picks the animal and the number on its hat, whose colour is `#rrggbb`. It faces N, S, E or W.
    """
    pen.outline = 1.9
    species = _ANIMALS[index % len(_ANIMALS)]
    side = facing in "EW"
    _body(pen, hat, _METAL if robot else species.fur, facing, carrying)
    if robot:
        _robot_head(pen, index, hat, facing)
    else:
        _animal_head(pen, species, facing)
    _hat(pen, hat, -2 if side else 0)
    if facing == "W":
        pen.image.paste(pen.image.transpose(Image.Transpose.FLIP_LEFT_RIGHT))
    pen.text(legible_on(hat), 50 + {"E": -2, "W": 2}.get(facing, 0), 19, 16, str(seat_number(index)))


def _body(pen: Pen, hat: str, hands: str, facing: str, carrying: bool) -> None:
    side = facing in "EW"
    half = 15 if side else 18
    pen.inked("#5a4660", *(oval(x, 90, 7, 4) for x in ((46, 58) if side else (41, 59))))
    if not side and not carrying:
        pen.inked(hands, oval(29, 77, 5), oval(71, 77, 5))
    pen.solid(WHITE, box(50 - half, 60, 50 + half, 89, 11))
    if facing == "N":
        pen.line(hat, 3.5, [(33.5, 79), (66.5, 79)])
        pen.flat(darker(hat), [(50, 79), (42, 74), (42, 85)], [(50, 79), (58, 74), (58, 85)])
    elif side:
        pen.flat(hat, box(54, 70, 65, 87, 5))
        pen.inked(hands, oval(66, 76, 5) if carrying else oval(47, 78, 5))
    else:
        pen.flat(hat, box(39, 70, 61, 88, 5))
        pen.flat(lighter(hat), box(45, 78, 55, 84, 2.5))
        if carrying:
            pen.inked(hands, oval(31, 79, 5), oval(69, 79, 5))


def _animal_head(pen: Pen, species: Species, facing: str) -> None:
    side = facing in "EW"
    ears = (
        [moved(species.ear, 3), moved(mirrored(species.ear), -6)]
        if side
        else [species.ear, mirrored(species.ear)]
    )
    pen.inked(species.fur, *ears)
    if facing != "N":
        pen.flat(species.inner, *(_shrunk(ear, 0.58) for ear in ears))
    pen.solid(species.fur, oval(50, 51, 26, 20))
    if facing == "N":
        return
    x = 65 if side else 50
    if side:
        pen.inked(species.snout, oval(x + 4, 58, 10, 7))
    pen.flat(species.snout, oval(x, 59, 11, 8))
    eyes = (52, 67) if side else (38, 62)
    pen.flat(INK, *(oval(eye, 48.5, 3, 3.8) for eye in eyes), oval(x + 9 * side, 55.5, 3.4, 2.4))
    pen.flat(species.nose, oval(x + 9 * side, 55.5, 3.4, 2.4))
    pen.flat(WHITE, *(oval(eye - 0.8, 47, 1.1) for eye in eyes))
    pen.flat("#f2808c", *(oval(cheek, 57, 3.8, 2.4) for cheek in ((45,) if side else (32, 68))))
    pen.line(INK, 1.4, arc(x + 3 * side, 59.5, 4.5, 3.2, 25, 155))


def _robot_head(pen: Pen, index: int, hat: str, facing: str) -> None:
    side = facing in "EW"
    ear = _ROBOT_EARS[index % len(_ROBOT_EARS)]
    pen.rod(_METAL, 1.6, [(28, 44), (21, 27)])
    pen.inked(_GLOW, oval(20, 24, 3.4))
    if not side:
        pen.inked(darker(hat), ear, mirrored(ear))
    pen.solid(_METAL, box(26, 33, 74, 70, 9 + 4 * (index % 2)))
    if facing == "N":
        pen.line(darker(darker(_METAL)), 2, *([(40, y), (60, y)] for y in (48, 54, 60)))
        return
    if side:
        pen.inked(darker(hat), oval(35, 53, 4.5))
    x = 60 if side else 50
    pen.flat("#27304a", box(45 if side else 31, 42, 74 if side else 69, 64, 7))
    pen.flat(_GLOW, *(box(eye - 2.6, 46, eye + 2.6, 55, 2.5) for eye in (x - 9 + 2 * side, x + 9 - 2 * side)))
    pen.line(_GLOW, 1.6, arc(x, 57, 4.5, 3, 25, 155))


def _hat(pen: Pen, color: str, lean: float) -> None:
    puffs = (oval(37, 19, 10), oval(63, 19, 10), oval(50, 14.5, 12, 11.5), box(35, 18, 65, 33))
    pen.inked(darker(color), *(moved(puff, lean) for puff in puffs))
    pen.flat(color, *(moved(_shrunk(puff, 0.9), lean - 0.6, -1) for puff in puffs))
    pen.inked(WHITE, moved(box(34, 30, 66, 36.5, 2.5), lean))


def _shrunk(shape: Shape, scale: float) -> Shape:
    x, y = (sum(axis) / len(shape) for axis in zip(*shape, strict=True))
    return [(x + (px - x) * scale, y + (py - y) * scale) for px, py in shape]
