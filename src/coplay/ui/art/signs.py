"""Fire, steam and the small signs that tell the state of things. Each has a shape of its own."""

from collections.abc import Callable

from coplay.ui.art.pen import INK, WHITE, Pen, arc, box, mirrored, moved, oval, smooth

_GOLD = "#ffc94d"


def _fire(pen: Pen) -> None:
    flame = smooth(
        *((50, 94), (12, 88), (12, 56), (24, 26), (24, 26), (36, 50), (42, 24), (56, 2), (56, 2)),
        *((62, 30), (68, 44), (80, 28), (80, 28), (90, 60), (86, 88)),
    )
    pen.outline = 2.2
    pen.inked("#ee4b2b", flame)
    pen.flat("#ff9a2e", moved(flame, 0, 12, 0.68))
    pen.flat("#ffe66b", moved(flame, 0, 24, 0.38))


def _steam(pen: Pen) -> None:
    for x, y in ((26, 56), (50, 42), (74, 56)):
        pen.line("#ffffffd0", 7, [*arc(x, y - 11, 6, 11, 270, 90), *arc(x, y + 11, 6, 11, -90, 90)])


def _chop(pen: Pen) -> None:
    pen.outline = 2
    pen.inked(
        "#eef2f8", moved([(22, 40), (66, 40), (66, 56), *arc(44, 40, 22, 16, 90, 180)], 0, -16, turn=-24)
    )
    pen.rod("#7a4130", 6, moved([(68, 43), (86, 43)], 0, -16, turn=-24))
    pen.line(
        WHITE, 3.5, [(10, 52), (18, 56)], [(14, 70), (22, 67)], [(82, 56), (90, 52)], [(78, 67), (86, 70)]
    )


def _foam(pen: Pen) -> None:
    pen.outline = 1.8
    pen.solid("#eef7ff", oval(30, 62, 15), oval(70, 62, 15), oval(50, 52, 18), oval(50, 70, 14))
    pen.inked(WHITE, oval(16, 38, 5), oval(82, 34, 6), oval(60, 22, 4))


def _sparkle(pen: Pen) -> None:
    pen.outline = 1.6
    glint = [moved([(50, 36 if point % 2 else 0)], turn=45 * point)[0] for point in range(8)]
    for right, down, scale in ((-33, -24, 0.26), (34, -8, 0.22), (12, -35, 0.17), (-24, 24, 0.15)):
        pen.inked("#fff3a6", moved(glint, right, down, scale))


def _ready(pen: Pen) -> None:
    pen.outline = 6
    pen.inked("#3fb55b", oval(50, 50, 41))
    pen.line(WHITE, 13, [(30, 52), (45, 66), (70, 36)])


def _warning(pen: Pen) -> None:
    pen.outline = 6
    pen.inked(_GOLD, [(50, 9), (92, 86), (8, 86)])
    pen.line(INK, 11, [(50, 38), (50, 58)], [(50, 74), (50, 75)])


def _halt(pen: Pen) -> None:
    pen.outline = 6
    pen.inked("#e8483c", [(33, 9), (67, 9), (91, 33), (91, 67), (67, 91), (33, 91), (9, 67), (9, 33)])
    pen.flat(WHITE, box(32, 30, 45, 70, 3), box(55, 30, 68, 70, 3))


def _slot(pen: Pen) -> None:
    pen.outline = 6
    pen.inked(WHITE, oval(50, 50, 43))


def _gap(pen: Pen) -> None:
    pen.outline = 6
    pen.inked("#767d96", oval(50, 50, 36))
    pen.line("#dfe3ee", 9, [(34, 50), (66, 50)], [(50, 34), (50, 66)])


def _focus(pen: Pen) -> None:
    corner = [(4, 20), *arc(10, 10, 6, 6, 180, 270), (20, 4)]
    pen.line(WHITE, 4, *(moved(corner, turn=turn) for turn in range(0, 360, 90)))


def _shadow(pen: Pen) -> None:
    pen.flat("#4a205038", oval(50, 86, 30, 10))


def _you(pen: Pen) -> None:
    pen.flat("#ffc94d90", oval(50, 84, 39, 13))
    pen.line("#e8892b", 3.5, oval(50, 84, 39, 13))


def _coin(pen: Pen) -> None:
    pen.outline = 5
    pen.solid(_GOLD, oval(50, 50, 42))
    pen.flat("#d98b25", moved(_star_shape(), 0, -1, 0.6))


def _clock(pen: Pen) -> None:
    pen.outline = 5
    pen.inked("#e8483c", box(40, 6, 60, 20, 4))
    pen.solid(WHITE, oval(50, 56, 37))
    pen.line(INK, 7, [(50, 34), (50, 56), (65, 64)])


def _phone(pen: Pen) -> None:
    pen.outline = 5
    pen.inked("#8a5cd6", oval(50, 50, 43))
    pen.line(WHITE, 11, arc(50, 62, 24, 24, 200, 340))
    cup = box(20, 48, 40, 63, 5)
    pen.flat(WHITE, cup, mirrored(cup))


def _speech(pen: Pen) -> None:
    pen.outline = 5
    pen.inked("#fff8e8", box(8, 14, 92, 70, 22), [(24, 60), (14, 92), (50, 66)])
    pen.flat(INK, *(oval(x, 42, 6) for x in (30, 50, 70)))


def _mark(pen: Pen) -> None:
    pen.outline = 2
    pen.rod(_GOLD, 5.5, oval(50, 50, 44))


def _star_shape() -> list[tuple[float, float]]:
    return [moved([(50, 28 if point % 2 else 6)], 0, 4, turn=36 * point)[0] for point in range(10)]


def _star(pen: Pen) -> None:
    pen.solid(_GOLD, _star_shape())


def _no_star(pen: Pen) -> None:
    pen.inked("#4b5573", _star_shape())


SIGNS: dict[str, Callable[[Pen], None]] = {
    drawing.__name__.lstrip("_"): drawing
    for drawing in (
        *(_fire, _steam, _chop, _foam, _sparkle, _ready, _warning, _halt, _slot, _gap, _focus, _shadow, _you),
        *(_coin, _clock, _phone, _star, _no_star, _speech, _mark),
    )
}
