"""`coplay export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from coplay.cli.progress import Workers


def command(
    paths: Annotated[
        list[Path],
        Argument(
            metavar="PATH...", help="Recordings, or folders: of recordings, a sweep, a bench or a study."
        ),
    ],
    out: Annotated[Path, Option(metavar="FILE", help="The JSON Lines file to write.")],
    participant_text: Annotated[
        bool, Option("--participant-text", help="Include thoughts that may hold what participants typed.")
    ] = False,
    workers: Workers = None,
) -> None:
    """Write thoughts as chat-format JSON Lines with their outcomes, for fine-tuning."""
    from coplay.analysis.export import EXPORTED, export_thoughts
    from coplay.errors import notify

    counts = export_thoughts(paths, out, participant_text, workers)
    print(f"{counts.pop(EXPORTED)} thoughts are in {out}.", flush=True)
    for why, count in counts.items():
        notify(f"Left out, of thoughts that {why}: {count}.")
