"""The way to pandas, which is optional and slow to import."""

from types import ModuleType


def pandas() -> ModuleType:
    """The pandas module. Raises ImportError, with the fix, if it is not installed."""
    try:
        import pandas as module
    except ModuleNotFoundError:
        raise ImportError(
            "Tables need pandas. Install coplay with its notebook extra, as in `pip install '.[notebook]'` "
            "in a checkout, or run `pip install pandas`."
        ) from None
    return module  # type: ignore[no-any-return]
