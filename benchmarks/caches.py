"""Empties coplay's caches, so that a game gains nothing from the games before it."""

import sys
from inspect import signature


def forget() -> None:
    """Empty every cache in coplay's modules, the tables of distances included.

    A function with no arguments only loads something once for the process, as an import does, and keeps it.
    """
    for name, module in list(sys.modules.items()):
        if name.startswith("coplay."):
            for function in vars(module).values():
                cached = hasattr(function, "cache_clear") and function.__module__ == name
                if cached and signature(function).parameters:
                    function.cache_clear()
