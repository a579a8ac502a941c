"""The games of the floors and ceilings, which are played once and kept for every later bench."""

import os
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

from coplay.errors import BadInput, Failure
from coplay.experiments.folder import Folder
from coplay.experiments.jobs import JobResult
from coplay.files.shipped import ROOT
from coplay.suite.design import CEILING, FLOOR

CACHE_VARIABLE = "COPLAY_CACHE"


def kept_folder() -> Path:
    """Where this installation keeps them: under $COPLAY_CACHE, or else in the user's cache folder."""
    from platformdirs import user_cache_path

    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("coplay")) / "bench" / _installation()


def fetch_kept(folder: Folder) -> None:
    """Copy into a bench's folder the kept games that it lacks."""
    _copy(Folder(kept_folder(), folder.manifest), folder)


def keep(folder: Folder) -> None:
    """Keep a bench's games of floors and ceilings. With nowhere to keep them, they are played again."""
    with suppress(BadInput, Failure):
        _copy(folder, Folder(kept_folder(), folder.manifest))


def _copy(source: Folder, target: Folder) -> None:
    for slot in source.slots():
        if slot.cell.team in (FLOOR, CEILING) and not target.digest(slot) and (digest := source.digest(slot)):
            target.store(slot, JobResult(digest, recording=source.recording(slot).read_bytes()))


@cache
def _installation() -> str:
    """A hash of coplay's code and shipped files, so that no game is ever reused after one has changed."""
    code = Path(__file__).resolve().parents[1]
    files = [*code.rglob("*.py")]
    files += [
        path
        for folder in ("worlds", "human_input", "agents", "suites")
        for path in (ROOT / folder).rglob("*.toml")
    ]
    digest = blake2b(digest_size=8)
    for path in sorted(files):
        digest.update(path.read_bytes())
    return digest.hexdigest()
