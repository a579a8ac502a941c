"""The `keys:FILE` seat: one character a tick."""

from pathlib import Path

from coplay.errors import BadInput
from coplay.files.text import read_text
from coplay.match.seat import PromptSeat
from coplay.match.view import Turn, View
from coplay.worlds.kitchen import MAX_TICKS
from coplay.worlds.state import Action

_LETTERS = "".join(Action)


def read_keys(path: Path) -> str:
    """Read a file of actions, in either letter case, ignoring white space.

    Args:
        path: The file.

    Returns:
        One character for each action.

    Raises:
        BadInput: The file cannot be read or holds another character.
    """
    text = read_text(path, limit=8 << 20).upper()
    for number, line in enumerate(text.split("\n"), 1):
        for column, letter in enumerate(line, 1):
            if letter not in _LETTERS and not letter.isspace():
                raise BadInput(
                    f"{path}: line {number}, column {column}: {letter!r} is not an action. Use N S E W . I"
                )
    keys = "".join(text.split())
    if len(keys) > MAX_TICKS:
        raise BadInput(f"{path}: {len(keys):,} actions are over the limit of {MAX_TICKS:,} ticks.")
    return keys


class ScriptSeat(PromptSeat):
    """Plays its keys, then stands still."""

    def __init__(self, keys: str) -> None:
        self._keys = keys

    def act(self, view: View) -> Turn:
        return Turn(Action(self._keys[view.now : view.now + 1] or "."))
