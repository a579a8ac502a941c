"""`coplay check`."""

from typing import Annotated

import typer

from coplay.errors import BadInput, Failure


def command(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="Files of any kind, a sweep's or a study's folder, or shipped names."
        ),
    ],
    play: Annotated[bool, typer.Option(help="Play trial games in a kitchen, to say how hard it is.")] = True,
) -> None:
    """Check files, and say of a kitchen which dishes can be made, by whom, and what `fast` scores."""
    from coplay.cli.file_kinds import describe
    from coplay.worlds.load import world_names

    problems: list[Exception] = []
    for written in files:
        try:
            for name in world_names(written):
                print(f"{name}: {describe(name, play)}", flush=True)
        except (BadInput, Failure) as problem:
            problems.append(problem)
    if problems:
        worst = BadInput if any(isinstance(problem, BadInput) for problem in problems) else Failure
        raise worst("\ncoplay: ".join(map(str, problems)))
