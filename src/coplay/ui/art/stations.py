"""The floor, the counters and what stands on them, seen from above and a little in front."""

from coplay.ui.art.foods import picture_of
from coplay.ui.art.pen import INK, WHITE, Pen, arc, box, darker, lighter, mirrored, oval
from coplay.ui.scene.looks import Appearance

_TILES = ("#f7e8cd", "#eed7b0")
_TOP, _FRONT = "#7cb7b3", "#3e7580"
_WOOD, _STEEL, _IRON = "#c4874f", "#c5cedb", "#4a4e63"


def floor(pen: Pen, parity: int) -> None:
    pen.flat("#e2c79c", box(0, 0, 100, 100))
    pen.flat(_TILES[parity], box(1, 1, 99, 99, 5))


def shade(pen: Pen) -> None:
    """The shadow that a counter throws on the floor in front of it."""
    pen.flat("#4a20502e", box(0, 0, 100, 9))


def counter(pen: Pen, front: bool) -> None:
    edge = 82 if front else 100
    pen.flat(_FRONT, box(0, 0, 100, 100))
    pen.flat("#67a3a3", box(0, 0, 100, edge))
    pen.flat(lighter(_TOP), box(1.5, 1.5, 98.5, edge - 4, 6))
    pen.flat(_TOP, box(1.5, 3.5, 98.5, edge - 1.5, 6))
    if front:
        pen.flat(darker(_FRONT), box(0, 82, 100, 85), box(0, 82, 1, 100), box(99, 82, 100, 100))
        pen.line("#9cc7c6", 2.6, [(41, 92), (59, 92)])


def crate(pen: Pen, look: Appearance) -> None:
    pen.outline = 2.2
    pen.inked(_WOOD, box(10, 9, 90, 76, 5))
    pen.flat("#6e4430", box(15, 14, 85, 60, 3))
    plain = picture_of(look)
    for x, y, size in ((32, 30, 40), (68, 30, 40), (50, 42, 50)):
        pen.stamp(plain, x, y, size)
    pen.inked(_WOOD, box(10, 59, 90, 76, 3))
    pen.line(lighter(_WOOD), 2, [(15, 62), (85, 62)])
    pen.flat(darker(darker(_WOOD)), oval(16, 69, 1.7), oval(84, 69, 1.7))
    if look.tag:
        pen.inked(WHITE, box(34, 59, 66, 77, 5))
        pen.text(INK, 50, 68, 16, look.tag)


def plates(pen: Pen, look: Appearance) -> None:
    plate = picture_of(look)
    for y in (50, 43, 36, 29):
        pen.stamp(plate, 50, y, 66)


def board(pen: Pen) -> None:
    pen.outline = 2.2
    pen.inked(_WOOD, box(9, 15, 91, 73, 8))
    pen.flat("#efc88f", box(9, 15, 91, 68, 8))
    pen.line("#ddb075", 1.6, [(18, 28), (48, 28)], [(26, 42), (62, 42)], [(17, 56), (42, 56)])
    pen.outline = 1.8
    pen.inked("#eef2f8", [(84, 48), (84, 17), *arc(84, 40, 11, 23, 265, 180), (73, 48)])
    pen.rod("#7a4130", 5, [(81, 51), (81, 66)])


def cooker(pen: Pen, vessel: str) -> None:
    pen.outline = 2.2
    if vessel == "oven":
        _oven(pen)
        return
    pen.inked(_IRON, box(6, 7, 94, 77, 8))
    pen.flat(lighter(_IRON), oval(14, 69, 3), oval(86, 69, 3))
    pen.flat("#f0713a", oval(50, 55, 31, 19))
    if vessel == "pan":
        pen.rod("#a8633c", 7, [(72, 54), (90, 66)])
        pen.inked("#7c8398", oval(50, 43, 32, 26))
        pen.flat("#2f3143", oval(50, 43, 27, 21))
        pen.line("#565b73", 2.5, arc(50, 43, 21, 15, 195, 250))
        return
    handle = box(10, 37, 26, 46, 4)
    pen.inked(darker(_STEEL), handle, mirrored(handle))
    pen.inked(darker(_STEEL), [(21, 33), (79, 33), *arc(50, 55, 29, 15, 0, 180)])
    pen.flat(_STEEL, [(21, 33), (66, 33), *arc(50, 55, 29, 15, 58, 180)])
    pen.line(WHITE, 3, [(29, 50), (29, 59)])
    pen.inked("#eef2f8", oval(50, 33, 29, 16.5))
    pen.flat("#596079", oval(50, 33, 25, 13))


def window(pen: Pen) -> None:
    pen.outline = 2.2
    pen.inked("#ffe9a8", box(9, 12, 91, 76, 5))
    pen.flat("#f7cd6b", box(9, 58, 91, 76, 5))
    pen.inked(_STEEL, oval(50, 42, 2.5), arc(50, 62, 17, 17, 180, 360), box(29, 62, 71, 66, 2))
    pen.line(WHITE, 2.5, arc(50, 62, 11, 12, 205, 250))
    flaps = [[(x, 6), (x + 18, 6), *arc(x + 9, 22, 9, 8, 0, 180)] for x in range(5, 95, 18)]
    pen.inked(WHITE, *flaps)
    pen.flat("#e8483c", *flaps[::2])


def waste_bin(pen: Pen) -> None:
    pen.outline = 2.2
    pen.solid("#8790a6", [(23, 28), (77, 28), *arc(50, 65, 22, 10, 0, 180)])
    pen.line("#5b6279", 2.5, [(37, 46), (39, 66)], [(50, 48), (50, 69)], [(63, 46), (61, 66)])
    pen.inked("#aab3c6", oval(50, 27, 29, 14))
    pen.flat("#25222f", oval(50, 27, 23, 9.5))
    pen.flat("#8fbf5a", [(38, 34), (43, 22), (50, 36)])
    pen.flat("#e9e4d8", [(50, 36), (55, 25), (63, 27), (64, 33)])


def _oven(pen: Pen) -> None:
    pen.solid("#c9694a", [*arc(50, 48, 43, 42, 180, 360), (93, 76), (7, 76)])
    pen.line(
        "#9b4a3a", 2, [(22, 20), (30, 29)], [(50, 7), (50, 18)], [(78, 20), (70, 29)], [(8, 48), (92, 48)]
    )
    pen.inked("#38222c", [*arc(50, 48, 29, 28, 180, 360), (79, 66), (21, 66)])
    pen.flat("#f0713a", arc(50, 66, 24, 13, 180, 360))
    pen.flat("#ffc94d", arc(50, 66, 14, 6, 180, 360))
    pen.inked("#d8d2c8", box(12, 66, 88, 76, 2))
