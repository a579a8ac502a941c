"""The most stars that this user has earned in each kitchen."""

import os
import warnings
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from coplay.errors import BadInput, Failure, Notice
from coplay.files.saving import save

STARS_VARIABLE = "COPLAY_STARS"
_STARS = TypeAdapter(dict[str, int])


def _path() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get(STARS_VARIABLE) or user_data_path("coplay") / "stars.json")


def best_stars() -> dict[str, int]:
    """By the name of the level. A file that cannot be read holds none."""
    try:
        return _STARS.validate_json(_path().read_bytes())
    except (OSError, ValidationError):
        return {}


def keep_stars(name: str, stars: int) -> None:
    """Keep them if they are the most so far. If they cannot be kept, the game goes on."""
    if stars > (best := best_stars()).get(name, 0):
        try:
            save(_path(), _STARS.dump_json(best | {name: stars}, indent=1).decode())
        except (BadInput, Failure) as error:
            warnings.warn(f"Your stars were not kept. {error}", Notice, stacklevel=2)
