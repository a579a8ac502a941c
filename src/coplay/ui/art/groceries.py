"""Foods that are known by a shape of their own, whole, cut and fried."""

import math

from coplay.ui.art.pen import INK, WHITE, Pen, arc, box, darker, frill, lighter, moved, oval, smooth
from coplay.ui.scene.looks import Appearance, blend

STALK = "#4f9d45"
CREAM = "#fff6df"
PILE = ((-17, -9), (16, -11), (0, 11))
_YOLK = "#ffb81f"


def _split_bun(pen: Pen, look: Appearance) -> None:
    pen.outline = 3.5
    pen.solid(look.color, oval(42, 70, 33, 18), box(9, 60, 75, 72, 4))
    pen.inked(CREAM, oval(42, 62, 32, 14))
    lid = [*arc(50, 50, 31, 27, 180, 360), *arc(50, 50, 31, 7, 0, 180)]
    pen.solid(look.color, moved(lid, 11, -7, turn=18))
    pen.flat(CREAM, *(oval(x, y, 3, 2) for x, y in ((53, 28), (67, 27), (75, 38), (61, 37))))


def _fried_egg(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, frill(50, 54, 39, 29, 5, 0.11))
    pen.outline = 2.5
    pen.solid(_YOLK, oval(50, 51, 16, 14))
    pen.flat(CREAM, oval(44, 46, 4, 3))


def _half_egg(pen: Pen, look: Appearance) -> None:
    for x, y in ((33, 45), (65, 57)):
        pen.inked(look.color, [*arc(x, y + 4, 20, 30, 180, 360), *arc(x, y + 4, 20, 20, 0, 180)])
        pen.flat(_YOLK, oval(x, y + 5, 11))


def _potato(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, smooth((6, 52), (34, 26), (74, 14), (98, 46), (70, 80), (22, 88)))
    pen.flat(
        darker(darker(look.color)),
        *(oval(x, y, 3.2, 2.2) for x, y in ((32, 54), (56, 38), (72, 52), (48, 66))),
    )


def _chips(pen: Pen, look: Appearance) -> None:
    pen.outline = 2.6
    for turn, top in ((-22, 18), (22, 18), (-9, 8), (10, 12), (0, 22)):
        pen.inked(look.color, moved(box(44, top, 56, 66, 2), turn / 2, 0, turn=turn))
    pen.outline = 3.5
    pen.solid("#e0443e", [(20, 46), (36, 56), (64, 56), (80, 46), (72, 90), (28, 90)])


def _sausage(pen: Pen, look: Appearance) -> None:
    pen.inked(look.color, [(18, 50), (4, 44), (10, 34)], [(82, 50), (96, 44), (90, 34)])
    pen.rod(look.color, 24, arc(50, 28, 36, 36, 40, 140))
    pen.line(
        darker(darker(look.color)),
        3,
        *([(x - 3, 67 - abs(x - 50) / 4), (x + 3, 57 - abs(x - 50) / 4)] for x in (35, 50, 65)),
    )


def _cucumber(pen: Pen, look: Appearance) -> None:
    pen.rod(STALK, 5, [(76, 28), (87, 17)])
    pen.rod(look.color, 27, [(24, 74), (50, 56), (72, 32)])
    pen.line(lighter(lighter(look.color)), 3, [(22, 69), (46, 52), (66, 30)], [(34, 74), (55, 59), (72, 41)])


def _coins(pen: Pen, look: Appearance) -> None:
    pen.outline = 3
    for right, down in PILE:
        pen.inked(look.color, oval(50 + right, 52 + down, 21, 18))
        pen.flat(blend(look.color, CREAM), oval(50 + right, 52 + down, 15, 12))
        pen.flat(look.color, oval(50 + right, 52 + down, 4, 3))


def _caps(pen: Pen, look: Appearance) -> None:
    pen.outline = 3
    for right, down in PILE:
        x, y = 50 + right * 1.1, 52 + down
        pen.inked(CREAM, arc(x, y, 21, 20, 180, 360), box(x - 6, y - 4, x + 6, y + 18, 3))
        pen.line(look.color, 6, arc(x, y - 2, 17, 15, 180, 360))


def _gratings(pen: Pen, look: Appearance) -> None:
    pen.outline = 2.4
    for index, (right, down) in enumerate(
        ((0, -18), (-14, -6), (14, -4), (-20, 14), (20, 14), (0, 4), (0, 20))
    ):
        pen.rod(
            look.color, 8, moved([(36, 52), (50, 49), (64, 52)], right, down, turn=50 * math.sin(2.3 * index))
        )


def _crescents(pen: Pen, look: Appearance) -> None:
    pen.outline = 3
    for right, down in PILE:
        skin = moved(arc(50, 42, 24, 22, 5, 175), right, down, turn=-20)
        pen.inked(CREAM, skin)
        pen.line(look.color, 6, skin[1:-1])


def _sprig(pen: Pen, look: Appearance) -> None:
    pen.outline = 3.2
    pen.rod(darker(look.color), 4, [(50, 40), (50, 90)])
    leaf = smooth((50, 56), (50, 56), (28, 34), (50, 6), (50, 6), (72, 34))
    for turn, right, down in ((-68, -2, 20), (68, 2, 20), (0, 0, 0)):
        pen.solid(look.color, moved(leaf, right, down, turn=turn))
        pen.line(lighter(look.color), 2.5, moved([(50, 48), (50, 22)], right, down, turn=turn))


def _cherries(pen: Pen, look: Appearance) -> None:
    pen.outline = 3
    pen.rod(STALK, 3.5, [(30, 54), (42, 28), (58, 12), (66, 32), (70, 58)])
    for x, y in ((29, 66), (70, 70)):
        pen.solid(look.color, oval(x, y, 19))
        pen.flat(lighter(lighter(look.color)), oval(x - 7, y - 7, 4))


def _lemon(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, *(moved(each, turn=-20) for each in (oval(50, 50, 34, 26), oval(50, 50, 44, 8))))
    pen.flat(darker(look.color), oval(58, 60, 2), oval(67, 52, 2), oval(48, 64, 2))


def _banana(pen: Pen, look: Appearance) -> None:
    pen.rod("#7a5a30", 6, [(79, 26), (81, 11)])
    pen.solid(look.color, [*arc(34, 30, 52, 54, -8, 118), *arc(24, 20, 50, 44, 105, 4)])
    pen.line(darker(look.color), 2.5, arc(30, 26, 50, 48, 15, 95))


def _jug(pen: Pen, look: Appearance) -> None:
    pen.rod("#6fa3e0", 6, arc(68, 54, 19, 18, -90, 90))
    pen.solid(look.color, [(14, 16), (68, 18), (66, 38), (74, 86), (24, 86), (30, 38)])
    pen.flat("#6fa3e0", [(28, 54), (69, 54), (71, 68), (26, 68)])


def _swirl(pen: Pen, look: Appearance) -> None:
    pen.outline = 3.2
    pen.solid(look.color, box(14, 58, 86, 84, 13))
    pen.solid(look.color, box(24, 40, 76, 63, 11))
    pen.solid(look.color, smooth((30, 48), (38, 26), (56, 8), (56, 8), (58, 26), (70, 48)))


def _ham(pen: Pen, look: Appearance) -> None:
    pen.solid(darker(darker(look.color)), smooth((40, 10), (96, 28), (94, 66), (40, 92)))
    pen.inked("#fbe3d6", oval(38, 52, 27, 32))
    pen.flat(look.color, oval(38, 52, 22, 27))
    pen.flat(CREAM, oval(38, 52, 6, 7))


def _pepper(pen: Pen, look: Appearance) -> None:
    pen.rod(STALK, 6, [(50, 28), (52, 14), (62, 10)])
    pen.solid(look.color, oval(34, 56, 18, 30), oval(66, 56, 18, 30), oval(50, 59, 17, 31))
    pen.line(lighter(lighter(look.color)), 4, [(27, 44), (26, 56)])


def _cob(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, oval(50, 44, 18, 37))
    pen.line(
        darker(look.color),
        2,
        *([(36, y), (64, y)] for y in range(24, 64, 10)),
        [(44, 14), (44, 70)],
        [(56, 14), (56, 70)],
    )
    pen.solid(
        STALK, smooth((54, 96), (24, 80), (18, 40), (18, 40)), smooth((46, 96), (76, 80), (82, 40), (82, 40))
    )


def _noodles(pen: Pen, look: Appearance) -> None:
    pen.outline = 2.4
    for y in range(30, 80, 11):
        pen.rod(look.color, 7, [(x, y + 4 * math.sin(x / 5 + y)) for x in range(16, 86, 2)])


def _drumstick(pen: Pen, look: Appearance) -> None:
    pen.inked(CREAM, moved(box(45, 50, 55, 94), turn=45), oval(14, 78, 7), oval(23, 87, 7))
    pen.solid(look.color, moved(smooth((50, 80), (16, 36), (32, -2), (68, -2), (84, 36)), turn=45))


def _prawn(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, [(46, 76), (22, 66), (28, 78), (24, 92)])
    pen.rod(look.color, 22, arc(52, 52, 22, 24, -140, 95))
    pen.line(WHITE, 2.5, *(moved([(64, 52), (84, 52)], turn=turn) for turn in (-50, -10, 30, 65)))
    pen.flat(INK, oval(38, 33, 3))


def _berry(pen: Pen, look: Appearance) -> None:
    pen.solid(look.color, smooth((10, 20), (90, 20), (72, 76), (50, 100), (28, 76)))
    pen.flat(
        CREAM,
        *(oval(x, y, 1.8, 2.8) for x, y in ((34, 46), (52, 48), (68, 44), (42, 62), (60, 62), (50, 76))),
    )
    pen.outline = 2.5
    pen.inked(STALK, frill(50, 23, 21, 9, 6, 0.35))


DRAWINGS = (
    *(_split_bun, _fried_egg, _half_egg, _potato, _chips, _sausage, _cucumber, _coins, _caps, _gratings),
    *(_crescents, _sprig, _cherries, _lemon, _banana, _jug, _swirl, _ham, _pepper, _cob, _noodles),
    *(_drumstick, _prawn, _berry),
)
