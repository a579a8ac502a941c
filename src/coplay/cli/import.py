"""`coplay import`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from coplay.cli import options
from coplay.errors import BadInput
from coplay.worlds.numbering import seat_index


def _seats(text: str) -> list[int]:
    if not re.fullmatch(r"(?i)none|[1-8]([ ,]+[1-8])*", text.strip()):
        raise BadInput(f"--people {text}: give seat numbers from 1, as in 1,2, or none.")
    return [seat_index(int(number)) for number in re.findall(r"\d", text)]


def command(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Trial CSVs, trajectory JSON or games in JSON Lines, gzipped or not."
        ),
    ],
    world: Annotated[
        list[str] | None,
        typer.Option(
            "--world",
            metavar="WORLD",
            help="Gives pay and cook times to the trials on its map. Repeat it, or give a folder of layouts.",
            show_default="what the rows show",
        ),
    ] = None,
    people: Annotated[
        str | None,
        typer.Option(
            metavar="SEATS",
            help="The seats that people played, as in 1,2 or none. The others are agents.",
            show_default="what the file says",
        ),
    ] = None,
    out: options.Out = None,
    json: options.Json = False,
) -> None:
    """Turn Overcooked-AI trials into recordings, checking every state on the way."""
    from coplay.files.saving import check_folder
    from coplay.games.setup import RECORDINGS
    from coplay.importing.recordings import follow_trials, write_recording

    check_folder(out or RECORDINGS)
    games, refusals = follow_trials(files, world or (), None if people is None else _seats(people))
    for game in games:
        path = write_recording(game, out or RECORDINGS)
        played, score, note = game.rebuilt
        if json:
            from coplay.cli.results import print_result
            from coplay.measures.result import measure

            print_result(measure(path), as_json=True)
        else:
            print(f"{path}: {played.name}, {played.ticks} ticks, score {score}", flush=True)
        if note:
            print(f"  Note on {game.labels['trial']}: {note}.", file=sys.stderr)
    if refusals:
        tally = f"Imported {len(games)} of {len(games) + len(refusals)} trials."
        raise BadInput("\n".join([*map(str, refusals[:5]), *([tally] if games or refusals[1:] else [])]))
