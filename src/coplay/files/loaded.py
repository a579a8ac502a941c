"""What code and data a process has really loaded, as hashes: coplay's own, and the user's files."""

import hashlib
import os
import sys
import sysconfig
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).resolve().parents[1]
_NOT_THE_USERS = (sysconfig.get_path("stdlib"), str(_PACKAGE), "/dev", "/proc", "/sys")
_INSTALLED = ("site-packages", "dist-packages")
_DIGITS = 16

_Stamp = tuple[int, int] | None
_playing: list[int] = []
_read: dict[str, _Stamp] = {}
"""Each file as it stood when it was last opened. A module is opened once, and counts in every later game."""
_written: set[str] = set()
_unwatched: set[str] = set()
_hashes: dict[tuple[str, _Stamp], str] = {}


@cache
def build_hash(but: tuple[str, ...] = ()) -> str:
    """A hash of every file of this coplay, which changes with any edit under the same version number.

    Args:
        but: Packages to leave out.
    """
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*")):
        parts = path.relative_to(_PACKAGE).parts
        # Shipped kitchens and seats are in the settings of a game, as the user's own are.
        if parts[0] not in ("shipped", *but) and "__pycache__" not in parts and path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()[:_DIGITS]


@contextmanager
def watching_files() -> Iterator[None]:
    """Note each file that is opened or imported meanwhile, by this thread or by any but the main one."""
    _listen()
    _playing.append(thread := threading.get_ident())
    try:
        yield
    finally:
        _playing.remove(thread)


def never_watch(folder: Path) -> None:
    """The files of this folder are coplay's own, though a game reads them."""
    _unwatched.add(os.path.abspath(folder))  # noqa: PTH100 (as in `_note`)


def loaded_files(packages: Collection[str]) -> dict[Path, str]:
    """The hash of each of the user's files that this process has read while it watched, and never written.

    Args:
        packages: The installed packages that count as the user's. No others do.
    """
    own = ((Path(name), stamp) for name, stamp in list(_read.items()) if name not in _written)
    return {path: _hash(str(path), stamp) for path, stamp in own if _is_own(path, frozenset(packages))}


@cache
def _listen() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not _playing or isinstance(arguments[0], int):
        return
    if threading.get_ident() not in _playing and threading.current_thread() is threading.main_thread():
        return
    path, mode, flags = arguments
    with suppress(OSError, ValueError):  # The call that was meant must go on, and raise its own error.
        name = os.path.abspath(os.fsdecode(path))  # noqa: PTH100 (Path.absolute keeps each `..`)
        if os.path.dirname(name) in _unwatched:  # noqa: PTH120
            return
        if flags & (os.O_WRONLY | os.O_RDWR):
            _written.add(name)
        elif mode is not None:  # Without one, it is a folder that is being walked.
            name = source_from_cache(name) if (sys.pycache_prefix or "__pycache__") in name else name
            _read[name] = _stamp(name)


def _stamp(name: str) -> _Stamp:
    try:
        found = Path(name).stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


@cache
def _is_own(path: Path, packages: frozenset[str]) -> bool:
    for folder, inside in zip(path.parts, path.parts[1:], strict=False):
        if folder in _INSTALLED:
            return inside.removesuffix(".py") in packages
    return not any(map(path.is_relative_to, _NOT_THE_USERS))


def _hash(name: str, stamp: _Stamp) -> str:
    if (name, stamp) not in _hashes:
        found = "absent"
        if stamp and Path(name).is_file():
            with suppress(OSError), Path(name).open("rb") as file:
                found = hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS]
        _hashes[name, stamp] = found if _stamp(name) == stamp else "edited in mid-game"
    return _hashes[name, stamp]
