"""The files that ship with coplay, found by name from anywhere."""

from functools import cache
from pathlib import Path

from coplay.errors import BadInput
from coplay.files.frozen import FrozenDict
from coplay.files.settings import fold, read_toml, suggest
from coplay.files.text import ROOT as ROOT

SUITE_FILE = "suite.toml"


@cache
def shipped(folder: str) -> FrozenDict[str, Path]:
    """List the TOML files that ship in a folder.

    Args:
        folder: Such as `worlds` or `worlds/menus`.

    Returns:
        Their paths, by name.
    """
    return FrozenDict((path.stem, path) for path in sorted((ROOT / folder).glob("*.toml")))


def named(folder: str) -> dict[str, Path]:
    """The files that a name can stand for: those of the folder, and those of its like in each suite."""
    return of_suites(folder) | shipped(folder)


def of_suites(folder: str) -> dict[str, Path]:
    """The files that the shipped suites have in a folder such as `worlds`, by name."""
    found = (shipped(f"suites/{suite}/{folder}") for suite in shipped_suites())
    return {name: path for each in found for name, path in each.items()}


@cache
def shipped_suites() -> FrozenDict[str, Path]:
    """The file of each shipped suite, by its name."""
    return FrozenDict((path.parent.name, path) for path in sorted(ROOT.glob(f"suites/*/{SUITE_FILE}")))


def is_path(name: str) -> bool:
    """Whether the user means a file by `name`, and not something shipped: it has a dot or a slash."""
    return any(mark in name for mark in "./\\")


def find(name: str | Path, folder: str, noun: str, beside: Path = Path()) -> Path:
    """Turn a shipped name or a user's path into a path.

    Args:
        name: What the user wrote.
        folder: The shipped folder to look in.
        noun: What to call the thing in an error.
        beside: The folder from which a relative path is taken.

    Returns:
        The path. A user's file need not exist.

    Raises:
        BadInput: Nothing of that name is shipped.
    """
    text = str(name).strip()
    if isinstance(name, Path) or is_path(text):
        return beside / text
    known = named(folder)
    if fold(text) not in known:
        # Experiments and studies share a folder.
        alike = [each for each, path in known.items() if read_toml(path).get("kind") == noun]
        raise BadInput(f"There is no {noun} named {text!r}. {suggest(text, alike or known)}")
    return known[fold(text)]
