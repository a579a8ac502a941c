"""Erases a participant from a study's folder, and from all that was made of it."""

import shutil
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from coplay.errors import BadInput, Failure
from coplay.experiments.folder import locked
from coplay.studies.store import Store

_MADE = ("results.csv", "answers.csv", "report.html")


def erase(folder: Path, name: str) -> tuple[str, bool]:
    """Erase one participant, and the tables and report that held them. It may run while the study is served.

    Args:
        folder: The study's folder.
        name: The participant's id or recruitment id.

    Returns:
        The participant's id, and whether the folder had a report, which is now gone.

    Raises:
        BadInput: Nobody has that id.
        Failure: They are in a game, or a file cannot be removed.
    """
    with closing(Store(folder, recruits=True)) as store, locked(folder / "participants"):
        with ExitStack() as unserved, suppress(BadInput):
            unserved.enter_context(locked(folder))
            store.recover()  # A server that was killed left its games open.
        participant = store.named(name)
        had_report = any((folder / each).exists() for each in _MADE)
        try:
            for path in (*map(folder.joinpath, _MADE), *folder.glob("*.part")):
                path.unlink(missing_ok=True)
            if (folder / "charts").exists():
                shutil.rmtree(folder / "charts")
            store.erase(participant)
        except OSError as error:
            raise Failure(
                f"{error.filename}: cannot be removed: {error.strerror}. Mend that, and run this again."
            ) from None
    return participant, had_report
