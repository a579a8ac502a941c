"""Writes a file whole or not at all: a crash, Ctrl-C or a full disk leaves the old one as it was."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coplay.errors import BadInput, Failure

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def save(path: Path, content: str | bytes) -> None:
    """Write a file whole or not at all.

    Args:
        path: The file. Its folder is made if need be.
        content: Bytes, or text to write as UTF-8 with the same line ends on every system.

    Raises:
        BadInput: The place cannot be written to.
        Failure: The disk is full.
    """
    with replacing(path) as draft:
        draft.write_bytes(content if isinstance(content, bytes) else content.encode(errors="replace"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Let a block write a temporary file, which takes the place of `path` if the block succeeds.

    Args:
        path: The file to replace. Its folder is made if need be.

    Yields:
        The path to write and close, `NAME.*.part`.

    Raises:
        BadInput: The place cannot be written to.
        Failure: The disk is full.
    """
    target = Path(os.path.realpath(path))  # A link stays a link.
    draft = target.parent / f"{target.name:.40}.{secrets.token_hex(4)}.part"
    try:
        if (exists := target.exists()) and not target.is_file():
            raise OSError("it is a folder or a device")
        if exists and not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with draft.open("r+b") as file:  # Windows syncs only a file that is open for writing.
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def check_folder(folder: Path) -> None:
    """Check that a folder could be written to, before any work is spent. Nothing is made.

    Args:
        folder: It need not exist yet.

    Raises:
        BadInput: It could not.
    """
    try:
        nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
        if not nearest.is_dir():
            raise NotADirectoryError
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise OSError("the folder is read-only")
    except StopIteration:
        raise unwritable(folder, OSError("there is no such drive")) from None
    except OSError as error:
        raise unwritable(folder, error) from None


def unwritable(path: Path, error: OSError) -> BadInput | Failure:
    """Word a failed write.

    Args:
        path: What was being written.
        error: The system's error.

    Returns:
        The error to raise: `Failure` for a full disk, and `BadInput` for any other cause.
    """
    if error.errno in NO_ROOM:
        return Failure(f"{path}: cannot be written: {error.strerror}. Make room, and run the command again.")
    cause = error.strerror or str(error)
    if isinstance(error, FileExistsError | NotADirectoryError):
        cause = "a file is in the way"
    # Windows will not replace a file that a spreadsheet or a viewer has open.
    held = isinstance(error, PermissionError) and os.name == "nt"
    fix = "Close the program that has it open, or choose" if held else "Choose"
    return BadInput(f"{path}: cannot be written: {cause}. {fix} another place.")
