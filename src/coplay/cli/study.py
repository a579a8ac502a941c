"""`coplay study`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from coplay.cli.serving import LOOPBACK, warn_if_exposed
from coplay.errors import BadInput

if TYPE_CHECKING:
    from coplay.studies.server import Served

_INTERRUPTED = 130


def command(
    study: Annotated[
        str, Argument(metavar="STUDY", help="A shipped name, such as latency_study, or a TOML file.")
    ],
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8400,
    bind: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = LOOPBACK,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where the data goes.", show_default="results/STUDY, or STUDY-rehearsal"),
    ] = None,
    rehearse: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Serve nothing: play N proxies through the games, and forecast."),
    ] = None,
    erase: Annotated[
        str | None,
        Option(metavar="ID", help="Serve nothing: erase the participant with this id or recruitment id."),
    ] = None,
) -> None:
    """Serve a study to participants' browsers. Run it again to resume."""
    from coplay.files.shipped import find

    if rehearse and erase is not None:
        raise BadInput("Give only one of --rehearse and --erase.")
    name = find(study, "experiments", "study").stem
    folder = out or Path("results") / (f"{name}-rehearsal" if rehearse else name)
    if erase is not None:
        _erase(folder, erase.strip())
    elif rehearse:
        _rehearse(study, folder, rehearse)
    else:
        from coplay.studies.server import serve
        from coplay.studies.study import load_study

        serve(load_study(study), folder, bind.strip() or LOOPBACK, port, _announce)
        print(f"Stopped, with everything saved. Run it again to resume, or `coplay report {folder}`.")


def report_study(folder: Path) -> None:
    """Write a study's tables and report, and print the gist."""
    from coplay.cli.progress import print_summary
    from coplay.reports.blocks import Table, Tiles
    from coplay.studies.publish import publish

    results, lead = publish(folder)
    print_summary(results, folder)
    for block in lead.blocks:
        if isinstance(block, Tiles):
            print("", *(f"{tile.label}: {tile.value} ({tile.note})" for tile in block.tiles), sep="\n")
        elif isinstance(block, Table) and len(block.head) == 2:
            print(*(f"{outcome}: {people}" for outcome, people in block.rows), sep="\n")
        elif isinstance(block, Table):
            rows = (f"  {name}: {change}. {block.head[2]}: {fewest}" for name, change, fewest in block.rows)
            print(f"{block.head[0]}:", *rows, block.caption, sep="\n")


def _announce(served: "Served") -> None:
    print(f"Participants: {served.url}")
    print(f"Researcher:   {served.url}researcher#{served.secret}")
    print(f"Data:         {served.running.store.folder}\nCtrl-C stops it.", flush=True)
    warn_if_exposed(served.url)
    if not served.running.study.file.contact:
        print("coplay: The study has no `contact`, so participants cannot see whom to ask.", file=sys.stderr)


def _rehearse(study: str, folder: Path, count: int) -> None:
    from coplay.experiments.progress import progress_bar
    from coplay.studies.rehearsal import rehearse
    from coplay.studies.study import load_study

    loaded = load_study(study)
    try:
        with progress_bar("Rehearsing", count) as progress:
            rehearse(loaded, folder, count, progress)
    except KeyboardInterrupt:
        print(f"coplay: Stopped. The games are kept in {folder}: run it again for the rest.", file=sys.stderr)
        raise Exit(_INTERRUPTED) from None
    report_study(folder)


def _erase(folder: Path, name: str) -> None:
    from coplay.studies.erasure import erase

    participant, had_report, shared_games = erase(folder, name)
    print(
        f"Erased {participant}, with their answers, recordings, cache, memory and recruitment id.", flush=True
    )
    if shared_games:
        print(f"Recordings of games that they shared went too: {shared_games}. Their partners' answers stay.")
    if had_report:
        from coplay.studies.publish import publish

        publish(folder)
        print("The tables and the report were made again without them.")
