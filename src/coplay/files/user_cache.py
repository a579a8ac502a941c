"""Where coplay keeps what it has worked out and could work out again."""

import os
from pathlib import Path

from coplay.files.loaded import build_hash

CACHE_VARIABLE = "COPLAY_CACHE"


def kept_folder() -> Path:
    """This build's own folder: under $COPLAY_CACHE, or else in the user's cache folder."""
    from platformdirs import user_cache_path

    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("coplay")) / "bench" / build_hash()
