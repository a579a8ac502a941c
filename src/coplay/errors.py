"""The two ways in which coplay stops with a message instead of a traceback, and the one in which it warns."""

import warnings


class BadInput(ValueError):
    """A file, name or option is wrong. The message gives the place, the cause and a likely fix. Exit 2."""


class Failure(RuntimeError):
    """The input was fine but the work could not be done, such as a model out of reach. Exit 1."""


class Notice(UserWarning):
    """The work goes on, but perhaps not as the user expects. A command prints each one once, as a line."""


def notify(text: str) -> None:
    """Give a `Notice`, as from the caller's caller."""
    warnings.warn(text, Notice, stacklevel=3)
