"""Foods, the plate and the extinguisher: one drawing for each shape, in any colour."""

import math
from collections.abc import Callable

from PIL import Image

from coplay.ui.art import groceries
from coplay.ui.art.groceries import CREAM, PILE, STALK
from coplay.ui.art.pen import INK, WHITE, Pen, arc, box, darker, frill, lighter, moved, oval, smooth
from coplay.ui.scene.looks import Appearance, blend

_SCATTER = ((-0.5, -0.1), (0.45, -0.25), (0.05, 0.45), (-0.05, -0.55), (0.6, 0.35), (-0.55, 0.5))


def food(pen: Pen, look: Appearance) -> None:
    pen.outline = 4
    _DRAWINGS[look.shape](pen, look)
    if look.steams:
        pen.outline = 1.8
        for x in (32, 50, 68):
            pen.rod(WHITE, 4.5, [(x + 3.5 * math.sin(y / 3.5), y) for y in range(7, 32, 2)])
    if look.tag:
        pen.outline = 2.5
        pen.inked(WHITE, box(46, 64, 96, 94, 10))
        pen.text(INK, 71, 79, 26, look.tag)


def bun_base(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, box(17, 42, 83, 70, 14))


def bun_lid(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, [*arc(50, 50, 35, 29, 180, 360), *arc(50, 50, 35, 9, 0, 180)])
    pen.flat(CREAM, *(oval(x, y, 3.2, 2) for x, y in ((36, 37), (50, 31), (63, 38), (48, 44))))


def layer(pen: Pen, look: Appearance) -> None:
    """A food as it shows between the halves of a bun."""
    if look.shape in ("leaf", "shreds"):
        pen.inked(look.color, frill(50, 54, 40, 14, 11, 0.12))
    elif look.shape == "strip":
        wave = [(x, 57 + 4 * math.sin(x / 4)) for x in range(14, 87, 2)]
        pen.rod(look.color, 15, wave)
        pen.line("#fbe3d6", 3, wave)
    elif look.shape in ("patty", "steak", "bits", "slices", "rings"):
        pen.solid(look.color, box(13, 42, 87, 68, 13))
    else:
        pen.image.alpha_composite(
            picture_of(look).resize((pen.image.width, pen.image.height * 5 // 8)),
            (0, pen.image.height * 2 // 7),
        )


def broth(pen: Pen, look: Appearance) -> None:
    """What shows of a food in a pot."""
    _liquid(pen, look, 50, 33, 25, 13)


def _liquid(pen: Pen, look: Appearance, x: float, y: float, wide: float, high: float) -> None:
    pen.flat(darker(look.color), oval(x, y, wide, high))
    pen.flat(look.color, oval(x, y + high * 0.1, wide * 0.94, high * 0.86))
    _strew(pen, look, x, y, wide)


def _strew(pen: Pen, look: Appearance, x: float, y: float, wide: float) -> None:
    """Small pictures of what went into a food, so that it points to their crates."""
    bits = look.bits * 2 if len(look.bits) == 1 else look.bits
    for index, bit in enumerate(bits):
        right = (2 * index + 1) / len(bits) - 1
        pen.stamp(
            picture_of(Appearance(*bit)), x + 0.85 * wide * right, y - 1, wide * min(1, 2.5 / len(bits))
        )


def picture_of(look: Appearance) -> Image.Image:
    pen = Pen()
    food(pen, look._replace(tag=""))
    return pen.finish()


def _gleam(pen: Pen, look: Appearance, x: float = 50, y: float = 55, reach: float = 23) -> None:
    pen.line(lighter(lighter(look.color)), 5, arc(x, y, reach, reach * 0.9, 195, 230))


def _onion(pen: Pen, look: Appearance) -> None:
    pen.inked(STALK, [(46, 28), (38, 9), (50, 17), (61, 7), (55, 28)])
    pen.solid(
        look.color, smooth((50, 12), (58, 32), (88, 44), (84, 84), (50, 88), (16, 84), (12, 44), (42, 32))
    )
    pen.line(darker(look.color), 3, arc(50, 58, 15, 27, 115, 245), arc(50, 58, 15, 27, -65, 65))


def _tomato(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, oval(50, 55, 35, 31))
    _gleam(pen, look, y=59, reach=26)
    pen.outline = 2.5
    pen.inked(STALK, frill(50, 28, 15, 8, 5, 0.42))
    pen.rod(STALK, 4, [(50, 27), (54, 14)])


def _leaf(pen: Pen, look: Appearance) -> None:
    pen.solid(darker(look.color), frill(50, 53, 36, 32, 8))
    pen.flat(look.color, frill(49, 51, 29, 26, 7))
    pen.flat(lighter(look.color), frill(49, 50, 17, 17, 5))
    pen.line("#e6f7c8", 3, [(50, 78), (49, 42)], [(50, 68), (33, 54)], [(50, 64), (66, 50)])


def _steak(pen: Pen, look: Appearance) -> None:
    cut = smooth((8, 40), (36, 16), (88, 22), (96, 62), (66, 86), (46, 68), (12, 74))
    pen.inked("#fbe3d6", cut)
    pen.flat(look.color, moved(cut, 1, -1, 0.82))
    pen.line(lighter(look.color), 3, [(30, 46), (44, 40), (52, 52)], [(62, 66), (74, 58)])
    pen.flat(CREAM, oval(66, 42, 8, 7))


def _patty(pen: Pen, look: Appearance) -> None:
    pen.inked(darker(look.color), oval(50, 57, 37, 24), oval(50, 48, 37, 24))
    pen.flat(look.color, oval(50, 47, 35, 22))
    pen.line(blend(look.color, INK), 4.5, *([(x - 8, 57), (x + 8, 37)] for x in (34, 50, 66)))


def _bun(pen: Pen, look: Appearance) -> None:
    pen.solid(lighter(look.color), box(17, 52, 83, 78, 13))
    bun_lid(pen, look)


def _wedge(pen: Pen, look: Appearance) -> None:
    pen.inked(lighter(look.color), [(12, 50), (62, 20), (88, 44), (88, 76), (12, 80)])
    pen.flat(look.color, [(12, 51), (88, 45), (88, 76), (12, 80)])
    pen.flat(darker(look.color), oval(30, 66, 7), oval(54, 60, 5), oval(73, 66, 6), oval(60, 36, 7, 4))


def _mushroom(pen: Pen, look: Appearance) -> None:
    pen.solid(CREAM, box(37, 46, 63, 86, 10))
    pen.solid(look.color, [*arc(50, 52, 38, 35, 180, 360), *arc(50, 52, 38, 8, 0, 180)])
    pen.flat(CREAM, oval(35, 38, 6, 5), oval(56, 29, 5, 4), oval(68, 45, 5))


def _fish(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, [(62, 52), (92, 32), (86, 52), (92, 72)], oval(42, 52, 33, 21))
    pen.line(darker(look.color), 3, arc(24, 52, 14, 16, -55, 55))
    pen.flat(INK, oval(23, 48, 3.5))


def _root(pen: Pen, look: Appearance) -> None:
    pen.inked(STALK, [(62, 32), (66, 10), (76, 22), (92, 18), (86, 34), (72, 42)])
    pen.solid(look.color, smooth((56, 16), (88, 48), (18, 92), (8, 84)))
    pen.line(darker(look.color), 3, [(44, 42), (52, 50)], [(34, 60), (41, 66)])


def _egg(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, [*arc(50, 58, 28, 42, 180, 360), *arc(50, 58, 28, 28, 0, 180)])


def _ball(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, smooth((20, 24), (78, 20), (96, 80), (4, 82)))
    pen.line(darker(look.color), 3.5, [(38, 46), (45, 38)], [(52, 50), (60, 40)])


def _round(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, oval(50, 56, 32))
    _gleam(pen, look)
    pen.inked(STALK, smooth((48, 28), (54, 8), (78, 10), (68, 28)))


def _cube(pen: Pen, look: Appearance) -> None:
    pen.inked(look.color, [(50, 16), (84, 32), (84, 70), (50, 87), (16, 70), (16, 32)])
    pen.flat(lighter(look.color), [(50, 16), (84, 32), (50, 48), (16, 32)])
    pen.flat(darker(look.color), [(50, 48), (84, 32), (84, 70), (50, 87)])


def _long(pen: Pen, look: Appearance) -> None:
    pen.rod(look.color, 26, arc(30, 24, 46, 46, 5, 100))
    pen.line(lighter(look.color), 5, arc(30, 24, 41, 41, 25, 75))


def _strip(pen: Pen, look: Appearance) -> None:
    pen.outline = 3.5
    for down in (-13, 15):
        wave = moved([(x, 50 + 4 * math.sin(x / 6)) for x in range(20, 81, 3)], 0, down, turn=-18)
        pen.rod(look.color, 17, wave)
        pen.line("#fbe3d6", 4, wave)


def _grains(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, frill(50, 56, 35, 26, 10, 0.06))
    pen.line(
        darker(look.color),
        3,
        *([(50 + 26 * x, 55 + 24 * y), (55 + 26 * x, 53 + 24 * y)] for x, y in _SCATTER),
    )


def _rings(pen: Pen, look: Appearance) -> None:
    pen.outline = 3
    for right, down in PILE:
        pen.rod(lighter(look.color), 7, oval(50 + right, 52 + down, 18, 14))


def _slices(pen: Pen, look: Appearance) -> None:
    pen.outline = 3
    for right, down in PILE:
        x, y = 50 + right, 52 + down
        pen.inked(look.color, oval(x, y, 22, 18))
        pen.flat(
            lighter(look.color),
            *([(x, y), *arc(x, y, 16, 13, turn, turn + 65)] for turn in range(10, 360, 90)),
        )


def _shreds(pen: Pen, look: Appearance) -> None:
    pen.outline = 3
    for turn, (right, down) in zip((-30, 35, -8), PILE, strict=True):
        pen.inked(look.color, moved(frill(50, 50, 24, 12, 6, 0.16), right, down + 2, turn=turn))
        pen.line("#e6f7c8", 3, moved([(35, 50), (65, 50)], right, down + 2, turn=turn))


def _bits(pen: Pen, look: Appearance) -> None:
    pen.outline = 3
    for index, (right, down) in enumerate(((0, -20), (-22, -6), (22, -6), (-12, 16), (13, 15))):
        pen.solid(look.color, moved(box(39, 39, 61, 61, 4), right, down, turn=25 * index))
    for bit in look.bits[:1]:  # Dice look alike, so a small whole one lies on them.
        pen.stamp(picture_of(Appearance(*bit)), 66, 32, 60)


def _disc(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, oval(50, 52, 40, 30))
    pen.flat(lighter(look.color), oval(50, 50, 31, 21))


def _roll(pen: Pen, look: Appearance) -> None:
    pen.outline = 3
    for right, down in PILE:
        x, y = 50 + right, 50 + down
        pen.solid("#2f4a38", box(x - 19, y - 8, x + 19, y + 21, 11))
        pen.inked("#2f4a38", oval(x, y, 19, 13))
        pen.flat(look.color, oval(x, y, 15, 9.5))
        pen.flat(look.bits[-1][1] if look.bits else STALK, oval(x, y, 7, 4.5))


def _pizza(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, oval(50, 52, 42, 33))
    pen.flat("#d9472f", oval(50, 51, 35, 26))
    pen.flat("#fbd65e", frill(50, 51, 30, 22, 7))
    _strew(pen, look, 50, 50, 34)


def _pie(pen: Pen, look: Appearance) -> None:
    pen.solid(darker(look.color), [(12, 54), (88, 54), (78, 84), (22, 84)])
    pen.solid(look.color, frill(50, 52, 41, 21, 12, 0.06))
    pen.flat(blend(*(color for _, color in look.bits), lighter(look.color)), oval(50, 51, 31, 13))
    for bit in look.bits[:1]:
        pen.stamp(picture_of(Appearance(*bit)), 50, 36, 58)


def _soup(pen: Pen, look: Appearance) -> None:
    pen.outline = 3.5
    pen.inked("#dfe6f2", [*arc(50, 42, 39, 36, 0, 180)], oval(50, 42, 39, 22))
    pen.line("#4d82d6", 4, arc(50, 46, 34, 25, 35, 145))
    pen.flat(WHITE, oval(50, 42, 39, 22))
    _liquid(pen, look, 50, 42, 34, 18)


def _plate(pen: Pen, look: Appearance) -> None:
    pen.outline = 3.2
    pen.inked("#c3cddf", oval(50, 57, 45, 32))
    pen.flat(WHITE, oval(50, 54, 45, 29))
    pen.flat("#e4eaf5", oval(50, 55, 30, 18))


def _extinguisher(pen: Pen, look: Appearance) -> None:
    pen.line(INK, 7, [(50, 20), *arc(44, 40, 22, 19, 270, 170), (21, 58)])
    pen.rod("#c9d1dc", 6, [(54, 30), (54, 15), (74, 10)])
    pen.solid(look.color, box(36, 28, 72, 92, 15))
    pen.flat(WHITE, box(41, 52, 67, 70, 3))


def _burnt(pen: Pen, look: Appearance) -> None:
    pen.solid("#4b4149", frill(50, 55, 33, 24, 6, 0.13))
    pen.line("#8d8189", 3, [(33, 50), (44, 56), (52, 45), (66, 54)])


_DRAWINGS: dict[str, Callable[[Pen, Appearance], None]] = {
    drawing.__name__.lstrip("_"): drawing
    for drawing in (
        *(_onion, _tomato, _leaf, _steak, _patty, _bun, _wedge, _mushroom, _fish, _root, _egg, _ball, _round),
        *(_cube, _long, _strip, _grains, _rings, _slices, _shreds, _bits, _disc, _pizza, _soup),
        *(_pie, *groceries.DRAWINGS),
        *(_roll, _plate, _extinguisher, _burnt),
    )
}
