"""`coplay.watch`: a game as a film in a notebook."""

import base64
from dataclasses import dataclass
from pathlib import Path

from coplay.errors import BadInput
from coplay.files.saving import save
from coplay.match.recording import Recording, open_recording
from coplay.measures.result import Result


@dataclass(frozen=True)
class Film:
    """Part of a game, at its own speed. A notebook plays it."""

    gif: bytes

    def save(self, path: str | Path) -> None:
        """Write it as a GIF file. Raises BadInput if that cannot be done."""
        save(Path(path), self.gif)

    def __repr__(self) -> str:
        return f"<Film of {len(self.gif):,} bytes: a notebook plays it, and save(path) writes it>"

    def _repr_html_(self) -> str:
        source = f"data:image/gif;base64,{base64.b64encode(self.gif).decode()}"
        return f'<img src="{source}" alt="A recorded game" style="max-width:100%">'


def watch(game: Result | Recording | str | Path, first: int = 0, last: int | None = None) -> Film:
    """Film a recorded game, with its chat and its agents' thoughts. It needs no display.

    Args:
        game: What `run` returned, a recording, or its path.
        first: The first tick to show.
        last: The last. By default, the game's.

    Returns:
        The film.

    Raises:
        BadInput: It is no recording, or has no such ticks.
    """
    from coplay.ui.window.pictures import gif_of

    if first < 0 or (last is not None and last < first):
        raise BadInput(f"Give ticks from 0 up, the first before the last, not {first} and {last}.")
    if not isinstance(game, Recording):
        game = open_recording(game.recording if isinstance(game, Result) else game)
    return Film(b"".join(gif_of(game, first, last)))
