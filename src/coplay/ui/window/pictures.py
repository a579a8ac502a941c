"""Pictures and GIFs, made with no display."""

import functools
import io
import math
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import pygame
from PIL import GifImagePlugin, Image, ImageChops

from coplay.errors import BadInput
from coplay.files.saving import replacing
from coplay.match.recording import Recording
from coplay.match.view import View
from coplay.ui.art.atlas import drawings, picture
from coplay.ui.scene.scene import Scenes, stage, still
from coplay.ui.scene.timeline import moments
from coplay.ui.window.board import Board
from coplay.ui.window.canvas import LEAST, MUTED, NIGHT, Canvas
from coplay.ui.window.display import Screen
from coplay.ui.window.kitchen import MARGIN, KitchenPainter
from coplay.ui.window.replay import board_of
from coplay.worlds.state import State
from coplay.worlds.world import World

GIF_SIZE = (880, 560)
_FRAME_MS = 70
"""About how long a GIF shows each picture."""
_CLEAR = 255
"""The palette's last place, for pixels that have not changed."""
_UNCHANGED = [255, *[0] * 255]


def image_of(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def screenshot(screen: Screen, size: tuple[int, int] = LEAST) -> Image.Image:
    """A screen as a window of this size would show it."""
    surface = pygame.Surface(size)
    screen.draw(Canvas(surface))
    return image_of(surface)


@functools.lru_cache(maxsize=4)
def _painter(world: World) -> KitchenPainter:
    return KitchenPainter(stage(world), drawings(world))


def render(world: World, state: State, cell: int = 48) -> Image.Image:
    """The kitchen alone in RGB, with `cell` pixels to a cell and a thin frame around it."""
    surface = pygame.Surface(
        [math.ceil((cells + 2 * MARGIN) * cell + 0.01) for cells in (world.width, world.height)]
    )
    surface.fill(NIGHT)
    _painter(world).paint(surface, surface.get_rect(), Scenes(world).see(still(state)))
    return image_of(surface)


def picture_of(world: World, view: View) -> Image.Image:
    """What one seat sees: its tickets, the score and the kitchen, with no panel."""
    surface, board = pygame.Surface(GIF_SIZE), Board(world)
    board.shows_panel = False
    board.draw(Canvas(surface), Scenes(world).see(view.without_news()), foot=0)
    return image_of(surface)


def png_of(world: World) -> bytes:
    """The kitchen at its start, as a PNG file."""
    file = io.BytesIO()
    render(world, world.start()).save(file, "PNG")
    return file.getvalue()


def export_gif(recording: Recording, path: Path, first: int = 0, last: int | None = None) -> None:
    """Write the ticks from `first` to `last` at the game's own speed, with the panel."""
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(gif_of(recording, first, last))


def gif_of(recording: Recording, first: int = 0, last: int | None = None) -> Iterator[bytes]:
    """That GIF, a piece at a time. Raises BadInput if the recording ends before `first`."""
    return _encoded(_film(recording, first, last), _palette(recording, first, last))


def _film(recording: Recording, first: int, last: int | None) -> Iterator[tuple[Image.Image, float]]:
    """Each picture, with the milliseconds for which it stands."""
    board, surface = board_of(recording), pygame.Surface(GIF_SIZE, depth=32)
    tick_ms = recording.world.tick_ms
    parts, stride = min(4, max(1, round(tick_ms / _FRAME_MS))), max(1, _FRAME_MS // tick_ms)
    caption = f"{recording.world.name}:  " + "  +  ".join(seat.name for seat in recording.header.seats)
    for scene, minds in islice(moments(recording), first, None if last is None else last + 1, stride):
        for part in range(1, parts + 1):
            canvas = Canvas(surface)
            foot = board.draw(canvas, scene, minds, tick_ms * part / parts, foot=22)
            canvas.text(caption, foot.left, foot.centery, 14, MUTED, within=foot.width)
            pixels = surface.get_buffer().raw  # As they lie: `image_of` takes as long as the drawing.
            yield Image.frombytes("RGB", GIF_SIZE, pixels, "raw", "BGRX"), tick_ms * stride / parts


def _palette(recording: Recording, first: int, last: int | None) -> Image.Image:
    """One palette for the whole film, from its first picture and every sprite."""
    opening = next(_film(recording, first, last), None)
    if opening is None:
        raise BadInput(f"{recording.path}: the recording ends before tick {first}. Choose an earlier one.")
    sprites = list(board_of(recording).drawings.values())
    sample = Image.new("RGB", (GIF_SIZE[0], GIF_SIZE[1] + 80 * (len(sprites) // 11 + 1)), NIGHT)
    sample.paste(opening[0])
    for place, drawing in enumerate(sprites):
        small = picture(drawing).resize((80, 80))
        sample.paste(small, (place % 11 * 80, GIF_SIZE[1] + place // 11 * 80), small)
    return sample.quantize(_CLEAR, Image.Quantize.MAXCOVERAGE, kmeans=2)


def _encoded(film: Iterable[tuple[Image.Image, float]], palette: Image.Image) -> Iterator[bytes]:
    """A GIF, a picture at a time, since Pillow's own writer holds them all. Each has only what changed."""
    before, owed_ms = None, 0.0
    for image, ms in film:
        indexed = image.quantize(palette=palette, dither=Image.Dither.NONE)
        indexes = Image.frombytes("L", indexed.size, indexed.tobytes())
        box = (0, 0, *indexed.size)
        if before is None:
            indexed.putpalette([*(palette.getpalette() or []), *[0] * 768][:768])
            yield from GifImagePlugin.getheader(indexed, info={"loop": 0, "optimize": False})[0]
        else:
            changes = ImageChops.difference(indexes, before)
            box = changes.getbbox() or (0, 0, 1, 1)
            indexed.paste(_CLEAR, box, changes.crop(box).point(_UNCHANGED, "1"))
        before = indexes
        shown_ms = int((owed_ms + ms) // 10 * 10)  # A GIF counts in hundredths of a second.
        owed_ms += ms - shown_ms
        yield from GifImagePlugin.getdata(
            indexed.crop(box), box[:2], duration=shown_ms, transparency=_CLEAR, disposal=1
        )
    yield b";"
