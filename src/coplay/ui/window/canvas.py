"""Text, boxes, sprites and key caps on a surface of any size, placed in units that grow with it."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal
from unicodedata import east_asian_width

import pygame
from PIL import Image
from pygame import FRect, Rect, Surface

from coplay.ui.art.atlas import Drawing, picture
from coplay.ui.art.pen import INK, font_file

NIGHT, PANEL, RAISED = "#1f2438", "#2b324b", "#3b4465"
PAPER, TEXT, MUTED = "#fff8e8", "#f4f1ea", "#a7b0cc"
GOLD, GOOD, BAD = "#ffc94d", "#5fd081", "#ff7a6b"
LEAST = (1100, 700)
"""A canvas has at least this many units each way."""

_EAST_ASIAN_FONTS = "notosanscjksc,notosanscjkjp,pingfangsc,hiraginosansgb,microsoftyahei,wenquanyimicrohei"

Align = Literal["left", "center", "right"]
_SHARE = {"left": 0.0, "center": 0.5, "right": 1.0}


@functools.lru_cache(maxsize=64)
def _font(pixels: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(font_file(bold), max(5, pixels))


@functools.lru_cache(maxsize=16)
def _system_font(pixels: int) -> pygame.font.Font | None:
    path = pygame.font.match_font(_EAST_ASIAN_FONTS)
    return pygame.font.Font(path, max(5, pixels)) if path else None


def _font_for(text: str, pixels: int, bold: bool) -> pygame.font.Font:
    """Our font has no Chinese, Japanese or Korean, so a line with any is set in one of the system's."""
    font = _font(pixels, bold)
    wide = not text.isascii() and any(east_asian_width(c) == "W" and c.isalpha() for c in text)
    return (wide and _system_font(pixels)) or font


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


@functools.lru_cache(maxsize=1024)
def lettering(text: str, pixels: int, color: str, bold: bool = False, rim: int = 0) -> Surface:
    """One line of text, with a dark rim of so many pixels."""
    font = _font_for(text, pixels, bold)
    if font.size(text := _printable(text))[0] == 0:
        return Surface((0, 0))
    letters = font.render(text, True, color)
    if not rim:
        return letters
    rimmed = Surface((letters.width + 2 * rim, letters.height + 2 * rim), pygame.SRCALPHA)
    dark = font.render(text, True, INK)
    for degrees in range(0, 360, 30):
        rimmed.blit(dark, pygame.Vector2(rim, 0).rotate(degrees) + pygame.Vector2(rim + 0.5))
    rimmed.blit(letters, (rim, rim))
    return rimmed


@functools.lru_cache(maxsize=1024)
def wrapped(text: str, pixels: int, bold: bool, width: int, most: int) -> tuple[str, ...]:
    """Text broken into at most so many lines. It ends in an ellipsis if it is cut."""
    font, rest = _font_for(text, pixels, bold), _printable(text).strip()
    lines: list[str] = []
    while rest and len(lines) < most:
        if font.size(rest)[0] <= width:
            return (*lines, rest)
        last = len(lines) == most - 1
        low, high = 1, len(rest)
        while low < high:
            middle = (low + high + 1) // 2
            fits = font.size(rest[:middle] + "…" * last)[0] <= width
            low, high = (middle, high) if fits else (low, middle - 1)
        end = low if last or " " not in rest[1 : low + 1] else rest.rindex(" ", 1, low + 1)
        lines.append(rest[:end].rstrip() + "…" * last)
        rest = rest[end:].lstrip()
    return tuple(lines)


@functools.lru_cache(maxsize=768)
def sprite(drawing: Drawing, pixels: int) -> Surface:
    image = picture(drawing).resize((max(1, pixels),) * 2, Image.Resampling.BICUBIC)
    return pygame.image.frombytes(image.tobytes("raw", "BGRA"), image.size, "BGRA")


@functools.lru_cache(maxsize=256)
def _disc(radius: int, color: str) -> Surface:
    large = Surface((8 * radius,) * 2, pygame.SRCALPHA)
    large.fill((*pygame.Color(color).rgb, 0))
    pygame.draw.circle(large, color, (4 * radius,) * 2, 4 * radius)
    return pygame.transform.smoothscale(large, (2 * radius,) * 2)


def rounded(surface: Surface, rect: Rect, color: str, radius: int) -> None:
    """A box with smooth corners, which pygame's own lack."""
    radius = max(0, min(radius, rect.width // 2, rect.height // 2))
    bounds = surface.get_rect()
    if radius:
        disc = _disc(radius, color)
        for x, from_x in ((rect.left, 0), (rect.right - radius, radius)):
            surface.fill(color, bounds.clip(x, rect.top + radius, radius, rect.height - 2 * radius))
            for y, from_y in ((rect.top, 0), (rect.bottom - radius, radius)):
                surface.blit(disc, (x, y), (from_x, from_y, radius, radius))
    surface.fill(
        color, bounds.clip(rect.left + radius, rect.top, max(0, rect.width - 2 * radius), rect.height)
    )


class Canvas:
    """Text is placed by the middle of its height. A click on a `hot` area counts as a press of its key.

    `printed` has what the person's keyboard shows on a key, where that is not the key's name.
    """

    def __init__(self, surface: Surface, printed: Mapping[str, str] | None = None) -> None:
        self.printed = printed or {}
        self.surface = surface
        self.scale = min(surface.width / LEAST[0], surface.height / LEAST[1])
        self.rect = FRect(0, 0, surface.width / self.scale, surface.height / self.scale)
        self._hot: list[tuple[Rect, str]] = []

    def px(self, units: float) -> int:
        return round(units * self.scale)

    def pixels(self, rect: FRect) -> Rect:
        left, top = self.px(rect.left), self.px(rect.top)
        return Rect(left, top, self.px(rect.right) - left, self.px(rect.bottom) - top)

    def hot(self, rect: FRect, key: str) -> None:
        self._hot.append((self.pixels(rect), key))

    def key_at(self, pixel: tuple[int, int]) -> str | None:
        return next((key for rect, key in reversed(self._hot) if rect.collidepoint(pixel)), None)

    def box(self, rect: FRect, color: str, radius: float = 12) -> None:
        rounded(self.surface, self.pixels(rect), color, self.px(radius))

    def bar(self, rect: FRect, fill: float, color: str, track: str) -> None:
        self.box(rect, track, rect.height)
        self.box(FRect(rect.topleft, (rect.width * max(0, min(1, fill)), rect.height)), color, rect.height)

    def veil(self) -> None:
        """Dim all that is drawn so far, and put it out of the mouse's reach."""
        self.surface.blit(_veil(self.surface.size))
        self._hot.clear()

    def sprite(self, drawing: Drawing, x: float, y: float, size: float) -> None:
        image = sprite(drawing, self.px(size))
        self.surface.blit(image, image.get_rect(center=(self.px(x), self.px(y))))

    def width(self, text: str, size: float, bold: bool = False) -> float:
        return _font_for(text, self.px(size), bold).size(_printable(text))[0] / self.scale

    def lines(self, text: str, size: float, width: float, most: int, bold: bool = False) -> tuple[str, ...]:
        return wrapped(text, self.px(size), bold, self.px(width), most)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = 15,
        color: str = TEXT,
        *,
        bold: bool = False,
        align: Align = "left",
        within: float | None = None,
        rim: float = 0,
    ) -> float:
        """Draw one line, cut to fit `within` a width. Returns where it ends."""
        if within is not None:
            text = "".join(self.lines(text, size, within, 1, bold))
        image = lettering(text, self.px(size), color, bold, self.px(rim))
        left = self.px(x) - round(image.width * _SHARE[align])
        self.surface.blit(image, (left, self.px(y) - image.height // 2))
        return (left + image.width) / self.scale

    def paragraph(
        self, text: str, x: float, y: float, width: float, most: int, size: float = 14, color: str = TEXT
    ) -> float:
        """Draw wrapped text. Returns the height of the line after it."""
        for line in self.lines(text, size, width, most):
            self.text(line, x, y, size, color)
            y += size * 1.3
        return y

    def caps(self, caps: Iterable[str], x: float, y: float, size: float = 13) -> float:
        """Draw keys in a row. Returns where it ends."""
        for cap in caps:
            rect = FRect(x, y - size * 0.95, self.caps_width([cap], size) - 3, size * 1.9)
            self.box(rect, "#9aa0b8", size * 0.4)
            self.box(FRect(rect.topleft, (rect.width, rect.height - size * 0.2)), PAPER, size * 0.4)
            self.text(
                self.printed.get(cap, cap), rect.centerx, y - size * 0.1, size, INK, bold=True, align="center"
            )
            x = rect.right + 3
        return x

    def caps_width(self, caps: Iterable[str], size: float = 13) -> float:
        return sum(max(size * 1.9, self.width(cap, size, True) + size) + 3 for cap in caps)

    def hints(self, rows: Iterable[tuple[Sequence[str], str]], area: FRect, color: str = MUTED) -> None:
        """Keys with their labels, in one row, as many as fit."""
        x = area.left
        for caps, label in rows:
            if caps and x + self.caps_width(caps, 12) + self.width(label, 13) + 4 <= area.right:
                x = self.text(label, self.caps(caps, x, area.centery, 12) + 4, area.centery, 13, color) + 16

    def button(self, rect: FRect, cap: str, label: str, key: str, main: bool = False) -> None:
        self.box(rect, "#c98a1f" if main else NIGHT)
        self.box(FRect(rect.topleft, (rect.width, rect.height - 4)), GOLD if main else RAISED)
        x = rect.centerx - (self.caps_width([cap]) + 6 + self.width(label, 16, True)) / 2
        y = rect.centery - 2
        self.text(label, self.caps([cap], x, y) + 6, y, 16, INK if main else TEXT, bold=True)
        self.hot(rect, key)

    def card(self, width: float, height: float) -> FRect:
        """Veil the canvas and lay a card on its middle. Returns the room inside the card's margin."""
        self.veil()
        rect = FRect(0, 0, width, height).move_to(center=self.rect.center)
        self.box(rect.inflate(4, 4), RAISED, 24)
        self.box(rect, PANEL, 22)
        return rect.inflate(-64, -52)


@functools.lru_cache(maxsize=1)
def _veil(size: tuple[int, int]) -> Surface:
    veil = Surface(size, pygame.SRCALPHA)
    veil.fill((20, 22, 38, 150))
    return veil
