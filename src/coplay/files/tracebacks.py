"""Where a user's own code went wrong, without coplay's part of the traceback."""

import traceback
from collections.abc import Iterable
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def is_ours(frame: traceback.FrameSummary) -> bool:
    """Whether a frame is coplay's machinery, or Python's for running it. The example agents are not."""
    path = Path(frame.filename)
    if path.is_relative_to(_PACKAGE):
        return path.parent.name != "architectures"
    return path.name == "contextlib.py" or "importlib" in frame.filename


def place_of_error(error: BaseException) -> str:
    """` (FILE:LINE)`: the deepest line in the file that coplay called, and not one in a library. Or empty."""
    theirs = _theirs(error)
    lines = [frame.lineno for frame in theirs if frame.filename == theirs[0].filename]
    return f" ({theirs[0].filename}:{lines[-1]})" if theirs else ""


def traceback_of_error(error: BaseException) -> str:
    """The user's frames as Python prints them, after a line break. Empty if there are none."""
    return printed_frames(_theirs(error))


def printed_frames(frames: Iterable[traceback.FrameSummary]) -> str:
    """Frames as Python prints them, after a line break. Empty if there are none."""
    text = "".join(traceback.StackSummary.from_list(list(frames)[-30:]).format()).rstrip()
    return text and f"\nTraceback (most recent call last):\n{text}"


def _theirs(error: BaseException) -> list[traceback.FrameSummary]:
    return [frame for frame in traceback.extract_tb(error.__traceback__) if not is_ours(frame)]
