"""Text files as people save them: any usual encoding and line ending."""

import gzip
import io
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from coplay.errors import BadInput

MAX_SETTINGS_BYTES = 1 << 20
_LONGEST_LINE = 32 << 20
_SAMPLE = 1 << 16


@lru_cache(maxsize=16)
def _encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    # `data` may be only a file's beginning, and what begins as ASCII most often goes on as UTF-8.
    return "utf-8" if found in (None, "ascii") else str(found)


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
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise BadInput(f"{path}: this is not a text file. Save it as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Stream a text file of any size, gzipped or not.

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
            encoding = _encoding(file.read(_SAMPLE))
            file.seek(0)
            with io.TextIOWrapper(file, encoding, errors="replace") as text:
                for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
                    if not line.isspace():
                        yield number, line
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise BadInput(f"{path}: the gzip data is cut off or damaged. Copy the file again.") from None
    except (OSError, ValueError) as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> BadInput:
    return BadInput(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}. Check the path.")
