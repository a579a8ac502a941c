"""`coplay check`."""

import os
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
        try:
            if play and (folder := _sweep_at(Path(written))):
                _prove(folder, workers)
                continue
            for name in world_names(written):
                print(f"{name}: {describe(name, play)}", flush=True)
        except (BadInput, Failure) as problem:
            problems.append(problem)
    if problems:
        worst = BadInput if any(isinstance(problem, BadInput) for problem in problems) else Failure
        raise worst("\ncoplay: ".join(map(str, problems)))


def _sweep_at(path: Path) -> Path | None:
    folder = path.parent if path.name == "sweep.json" else path
    return folder if os.path.isfile(folder / "sweep.json") else None  # noqa: PTH113 (Path's may raise)


def _prove(folder: Path, workers: int | None) -> None:
    from coplay.analysis.checking import check

    if not (found := check(folder, workers=workers)).holds:
        raise Failure(repr(found))
    print(found, flush=True)
