"""A pen for flat, outlined shapes. It draws large, on a square from 0 to 100, and shrinks the result."""

import functools
import importlib.util
import math
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from coplay.ui.scene.looks import blend

Point = tuple[float, float]
Shape = Sequence[Point]

INK = "#33263a"
WHITE = "#ffffff"
SIDE = 192
"""Pixels in a finished sprite."""
_OVERSAMPLING = 3
_SCALE = SIDE * _OVERSAMPLING / 100


@functools.cache
def font_file(bold: bool) -> Path:
    """DejaVu Sans, which has arrows and most alphabets. It comes with matplotlib, which is not imported."""
    spec = importlib.util.find_spec("matplotlib")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "mpl-data/fonts/ttf" / f"DejaVuSans{'-Bold' * bold}.ttf"


def darker(color: str) -> str:
    return blend(color, color, color, color, "#4a2050")


def lighter(color: str) -> str:
    """A paler shade of a `#rrggbb` colour."""
    return blend(color, color, WHITE)


def legible_on(color: str) -> str:
    """White or ink, whichever is easier to read on this `#rrggbb` colour."""
    red, green, blue = bytes.fromhex(color[1:])
    return WHITE if 0.3 * red + 0.59 * green + 0.11 * blue < 165 else INK


def arc(x: float, y: float, wide: float, high: float, start: float, end: float) -> list[Point]:
    """Part of an ellipse. Degrees run clockwise from the right."""
    steps = max(4, round(abs(end - start) / 360 * min(48, 12 + 2 * max(wide, high))))
    angles = (math.radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [(x + wide * math.cos(angle), y + high * math.sin(angle)) for angle in angles]


def oval(x: float, y: float, wide: float, high: float | None = None) -> list[Point]:
    return arc(x, y, wide, wide if high is None else high, 0, 360)


def box(left: float, top: float, right: float, bottom: float, corner: float = 0) -> list[Point]:
    left, top, right, bottom = left + corner, top + corner, right - corner, bottom - corner
    centres = ((right, bottom), (left, bottom), (left, top), (right, top))
    return [
        at
        for turn, (x, y) in enumerate(centres)
        for at in arc(x, y, corner, corner, 90 * turn, 90 * turn + 90)
    ]


def smooth(*points: Point) -> list[Point]:
    """A closed curve that rounds off the corners of a polygon."""
    curve = list(points)
    for _ in range(3):
        edges = zip(curve, curve[1:] + curve[:1], strict=True)
        curve = [
            (ax + (bx - ax) * t, ay + (by - ay) * t) for (ax, ay), (bx, by) in edges for t in (0.25, 0.75)
        ]
    return curve


def frill(x: float, y: float, wide: float, high: float, waves: int, depth: float = 0.09) -> list[Point]:
    """An ellipse with a wavy edge."""
    angles = [math.tau * step / (waves * 8) for step in range(waves * 8)]
    reaches = [1 + depth * math.sin(angle * waves) for angle in angles]
    return [
        (x + wide * r * math.cos(a), y + high * r * math.sin(a)) for a, r in zip(angles, reaches, strict=True)
    ]


def moved(shape: Shape, right: float = 0, down: float = 0, scale: float = 1, turn: float = 0) -> list[Point]:
    """A shape scaled and turned, in degrees, about the middle of the square, and then shifted."""
    cos, sin = scale * math.cos(math.radians(turn)), scale * math.sin(math.radians(turn))
    return [
        (50 + right + (x - 50) * cos - (y - 50) * sin, 50 + down + (x - 50) * sin + (y - 50) * cos)
        for x, y in shape
    ]


def mirrored(shape: Shape) -> list[Point]:
    return [(100 - x, y) for x, y in shape]


class Pen:
    def __init__(self, outline: float = 3.0) -> None:
        self.outline = outline
        self.image = Image.new("RGBA", (SIDE * _OVERSAMPLING,) * 2)
        self._draw = ImageDraw.Draw(self.image)

    def flat(self, color: str, *shapes: Shape) -> None:
        """Shapes with no outline."""
        for shape in shapes:
            self._draw.polygon([(x * _SCALE, y * _SCALE) for x, y in shape], color)

    def line(self, color: str, width: float, *paths: Shape) -> None:
        radius = width * _SCALE / 2
        for path in paths:
            points = [(x * _SCALE, y * _SCALE) for x, y in path]
            self._draw.line(points, color, round(2 * radius))
            for x, y in points:
                self._draw.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), color)

    def inked(self, color: str, *shapes: Shape) -> None:
        """Shapes with one outline around them all."""
        self.line(INK, 2 * self.outline, *([*shape, shape[0]] for shape in shapes))
        self.flat(color, *shapes)

    def solid(self, color: str, *shapes: Shape) -> None:
        """Outlined shapes that are lit from the upper left."""
        self.inked(darker(color), *shapes)
        for shape in shapes:
            xs, ys = zip(*shape, strict=True)
            x, y = min(xs) + 0.3 * (max(xs) - min(xs)), min(ys) + 0.12 * (max(ys) - min(ys))
            self.flat(color, [(x + (px - x) * 0.9, y + (py - y) * 0.86) for px, py in shape])

    def rod(self, color: str, width: float, path: Shape) -> None:
        """An outlined line."""
        self.line(INK, width + 2 * self.outline, path)
        self.line(color, width, path)

    def text(self, color: str, x: float, y: float, size: float, text: str) -> None:
        font = ImageFont.truetype(font_file(bold=True), round(size * _SCALE))
        self._draw.text((x * _SCALE, y * _SCALE), text, color, font, anchor="mm")

    def stamp(self, sprite: Image.Image, x: float, y: float, size: float) -> None:
        """Another sprite, centred here."""
        side = round(size * _SCALE)
        corner = round(x * _SCALE - side / 2), round(y * _SCALE - side / 2)
        self.image.alpha_composite(sprite.resize((side, side), Image.Resampling.BILINEAR), corner)

    def finish(self) -> Image.Image:
        return self.image.reduce(_OVERSAMPLING)
