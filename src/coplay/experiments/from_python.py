"""An experiment that is given as a dict. Its classes, players and worlds become names, as a file has them."""

import numbers
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from typing import Any

from coplay.errors import BadInput
from coplay.files.classes import given_name
from coplay.worlds.world import World

_SEAT_METHODS = ("run", "act", "plan", "set_agent_index")


def as_written(value: Any, given: dict[str, Any], key: str = "") -> Any:
    """Turn a value into what a TOML file could hold. A key that is set to None is left out.

    Args:
        value: An experiment's keys, or any part of them.
        given: Each world and class that is found is put here, by the name that takes its place.
        key: Where the value stands, for errors.

    Raises:
        BadInput: It is nothing that an experiment can hold.
    """
    if isinstance(value, bool):
        return value
    if isinstance(value, str | PurePath):
        return str(value)
    if isinstance(value, numbers.Real):
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    if isinstance(value, World):
        if given.setdefault(value.name, value) is not value:
            raise BadInput(f"{key}: two worlds are named {value.name}. Rename one with changed(name=...).")
        return value.name
    if isinstance(value, Mapping):
        return {
            str(name): as_written(each, given, f"{key}.{name}".lstrip("."))
            for name, each in value.items()
            if each is not None
        }
    if isinstance(value, type) or any(hasattr(value, method) for method in _SEAT_METHODS):
        return given_name(value, given)
    if value is None:
        return "default"
    if isinstance(value, Iterable) and not isinstance(value, set | frozenset):
        return [as_written(each, given, key) for each in value]
    raise BadInput(
        f"{key}: a {type(value).__name__} cannot be part of an experiment. Give text, a number, a list, "
        "a world, or an agent or a player or its class."
    )
