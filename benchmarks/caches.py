"""Empties coplay's caches, so that a game gains nothing from the games before it."""

import sys


def forget() -> None:
    """Empty every cache in coplay's modules, the tables of distances included."""
    for name, module in list(sys.modules.items()):
        if name.startswith("coplay."):
            for function in vars(module).values():
                if hasattr(function, "cache_clear") and function.__module__ == name:
                    function.cache_clear()
