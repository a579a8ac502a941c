"""`coplay check`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from coplay.cli.progress import Workers
from coplay.errors import BadInput, Failure


def command(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Folders of results, files of any kind, or shipped names."),
    ],
    play: Annotated[
        bool,
        typer.Option(help="Play a folder's games again, and trial games in a kitchen to say how hard it is."),
    ] = True,
    workers: Workers = None,
) -> None:
    """Play a sweep's or a bench's games again to prove its numbers, or check any file that coplay reads."""
    from coplay.cli.file_kinds import describe
    from coplay.worlds.load import world_names

    problems: list[Exception] = []
    for written in files:
        for folder in (folders := _sweeps_at(Path(written)) if play else []):
            with _noted(problems):
                _prove(folder, workers)
        with _noted(problems):
            for name in [] if folders else world_names(written):
                print(f"{name}: {describe(name, play)}", flush=True)
    if problems:
        worst = BadInput if any(isinstance(problem, BadInput) for problem in problems) else Failure
        raise worst("\ncoplay: ".join(map(str, problems)))


@contextmanager
def _noted(problems: list[Exception]) -> Iterator[None]:
    try:
        yield
    except (BadInput, Failure) as problem:
        problems.append(problem)


def _sweeps_at(path: Path) -> list[Path]:
    """The folder of a sweep or a bench, or else those in the folder of a ranking."""
    folder = path.parent if path.name == "sweep.json" else path
    with suppress(OSError, ValueError):  # What is no folder is reported as a file.
        found = list(folder.glob("sweep.json"))
        if not found and (folder / "report.html").is_file():
            found = sorted(folder.glob("*/sweep.json"))
        return [each.parent for each in found]
    return []


def _prove(folder: Path, workers: int | None) -> None:
    from coplay.analysis.checking import check

    if not (found := check(folder, workers=workers)).holds:
        raise Failure(repr(found))
    print(found, flush=True)
