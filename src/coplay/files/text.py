"""Text files as people save them: any usual encoding and line ending."""

import gzip
import io
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from coplay.errors import BadInput

MAX_SETTINGS_BYTES = 1 << 20
_LONGEST_LINE = 32 << 20
_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the top-level folders under shipped/; a checkout has them beside src/.
ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]
_SHIPPED = tuple(
    str(ROOT / name) + os.sep for name in ("worlds", "agents", "human_input", "experiments", "suites")
)

_noted: ContextVar[list[Path] | None] = ContextVar("noted", default=None)


@contextmanager
def noting_reads(read: list[Path] | None = None) -> Iterator[list[Path]]:
    """Gathers the user's files that `read_text` reads meanwhile, in this list or in a new one."""
    token = _noted.set(read := [] if read is None else read)
    try:
        yield read
    finally:
        _noted.reset(token)


def named_from(paths: Iterable[Path], *folders: Path) -> dict[str, Path]:
    """These files by their paths from the first of the folders that holds them. Any others are left out."""
    named = {}
    for path in map(Path.resolve, dict.fromkeys(paths)):
        if folder := next((each for each in map(Path.resolve, folders) if path.is_relative_to(each)), None):
            named[path.relative_to(folder).as_posix()] = path
    return named


def _users_encoding(data: bytes) -> str | None:
    import chardet  # Only here, since a game of shipped files starts sooner without it.

    return chardet.detect(data, max_bytes=len(data) + 1)["encoding"]


def read_text(path: Path, limit: int = MAX_SETTINGS_BYTES) -> str:
    """Read a small text file in any encoding.

    Args:
        path: The file.
        limit: The most bytes that it may have.

    Returns:
        Its text, with newlines as line ends.

    Raises:
        BadInput: It cannot be read, is too large or is not text.
    """
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise _unreadable(path, error) from None
    if len(data) > limit:
        raise BadInput(
            f"{path}: the file is over the limit of {limit / (1 << 20):g} MB. Is it the right file?"
        )
    is_shipped = str(path).startswith(_SHIPPED)
    if not is_shipped and (noted := _noted.get()) is not None:
        noted.append(path)
    encoding = "utf-8" if is_shipped else _users_encoding(data)
    text = data.decode(encoding, errors="replace") if encoding else "\0"
    if "\0" in text:
        raise BadInput(f"{path}: this is not a text file. Save it as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Stream a file of JSON Lines of any size, gzipped or not.

    Args:
        path: The file.

    Yields:
        Each line that is not blank, after its number from 1.

    Raises:
        BadInput: It cannot be read, or its gzip data is damaged.
    """
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            with io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="replace") as text:
                for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
                    if not line.isspace():
                        yield number, line
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise BadInput(f"{path}: the gzip data is cut off or damaged. Copy the file again.") from None
    except (OSError, ValueError) as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> BadInput:
    return BadInput(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}. Check the path.")
