"""Users' own classes, named as `module:Class`."""

import importlib
import sys
from pathlib import Path
from typing import Any

from coplay.errors import BadInput, Failure
from coplay.files.settings import suggest


def load_class(name: str) -> Any:
    """Import a user's class. A module in the current folder is found too, as with `python -m`.

    Args:
        name: The class, written `module:Class`.

    Returns:
        The class.

    Raises:
        BadInput: It cannot be imported.
    """
    module_name, _, class_name = name.partition(":")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(module_name.removesuffix(".py"))
    except Exception as error:
        raise BadInput(
            f"{name}: importing {module_name!r} raised {type(error).__name__}: {error}. "
            "The module must be installed or in the current folder."
        ) from error
    if not callable(found := getattr(module, class_name, None)):
        classes = [key for key, value in vars(module).items() if isinstance(value, type)]
        raise BadInput(f"{name}: the module has no class {class_name!r}. {suggest(class_name, classes)}")
    return found


def instantiate(name: str) -> Any:
    """Make an instance of a user's class, with no arguments.

    Args:
        name: The class, written `module:Class`.

    Returns:
        The instance.

    Raises:
        BadInput: It cannot be imported or made.
    """
    made = load_class(name)
    try:
        return made()
    except Exception as error:
        raise Failure(f"{name} raised {type(error).__name__} when it was created: {error}") from error
