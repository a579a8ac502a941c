"""One of the things that a picker offers."""

from typing import NamedTuple


class Choice(NamedTuple):
    """A partner or a speed. A partner that is a `robot` is drawn as one."""

    label: str
    about: str
    robot: bool = False
