"""`coplay replay`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from coplay.cli import options, serving
from coplay.errors import BadInput

Fork = Annotated[
    int | None, Option(metavar="TICK", help="Play on from this tick, with other seats or latencies.")
]
ForkSeats = Annotated[
    list[str] | None,
    Option(
        "--seat",
        metavar="SEAT",
        help="With --fork: one for each seat, in order. `same` keeps the recorded one.",
    ),
]


def command(
    files: Annotated[list[Path], Argument(metavar="FILE", help="A recording, or several to --verify.")],
    verify: Annotated[bool, Option("--verify", help="Step it again, and check every state.")] = False,
    gif: Annotated[
        Path | None, Option(metavar="OUT", help="Write it as a GIF, at the game's own speed.")
    ] = None,
    first: Annotated[
        int, Option("--from", metavar="TICK", min=0, help="Begin the GIF or the viewer here.")
    ] = 0,
    last: Annotated[int | None, Option("--to", metavar="TICK", min=0, help="End the GIF here.")] = None,
    fork: Fork = None,
    seat: ForkSeats = None,
    latency: options.Latency = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    out: options.Out = None,
    json: options.Json = False,
    web: serving.Web = False,
    port: serving.Port = None,
    bind: serving.Bind = None,
) -> None:
    """Watch a recording, check it, export it, or go on from one of its ticks."""
    from coplay.match.recording import open_recording

    address = serving.address(web, bind, port)
    if web and fork is None and (verify or gif):
        raise BadInput("--web shows a recording, and --verify and --gif show nothing. Give one of them.")
    if last is not None and (gif is None or last < first):
        raise BadInput(
            "--to ends a GIF, at or after --from. Write it as in --gif out.gif --from 100 --to 200."
        )
    if len(files) > 1 and (not verify or gif or fork is not None):
        raise BadInput(f"{len(files)} recordings were given, and only --verify takes several. Give one.")
    if fork is not None:
        slow_mind = {"latency": latency, "model": model, "api_base": api_base}
        if (forked := _fork(files[0], fork, seat or [], slow_mind, out, json, address)) is None:
            return
        files = [forked]
    elif seat or latency or model or api_base or out or json:
        raise BadInput("--seat, --latency, --model, --api-base, --out and --json need --fork TICK.")
    for file in files:
        recording = open_recording(file)
        if verify:
            ticks = sum(1 for _ in recording.frames(verify=True))
            note = f" The game was not played to its end ({recording.ending.status})." * (
                not recording.complete
            )
            print(f"{file} verifies: {ticks} ticks.{note}", file=sys.stderr if json else sys.stdout)
    if gif is not None:
        from coplay.ui.window.pictures import export_gif

        if gif.exists() and gif.samefile(file):
            raise BadInput(f"{gif}: that is the recording itself. Give --gif another path, such as game.gif.")
        export_gif(recording, gif, first, last)
        print(f"Wrote {gif}", file=sys.stderr if json else sys.stdout)
    if address and fork is None:
        from coplay.web.replay import watch_in_browser

        watch_in_browser(recording, first, *address, _announce)
    elif not verify and gif is None and fork is None:
        from coplay.ui.window.replay import watch

        watch(recording, first)


def _announce(link: str) -> None:
    print(f"Watch: {link}\nCtrl-C stops it.", flush=True)
    serving.warn_if_exposed(link)


def _fork(
    file: Path,
    tick: int,
    seats: list[str],
    slow_mind: dict[str, Any],
    out: Path | None,
    json: bool,
    address: tuple[str, int] | None,
) -> Path | None:
    """Play the fork, on screen if a person is in it. Returns its recording, unless it was never begun."""
    from coplay.cli.results import print_result, printing_aside
    from coplay.games.fork import fork
    from coplay.games.run import play_out
    from coplay.measures.result import measure

    with printing_aside():
        setup = fork(file, tick, seats, slow_mind)
        path = setup.new_path(setup.seed, out)
        if address:
            from coplay.web.play import WebPlay, play_in_browsers

            paths: list[Path] = []
            session = WebPlay(setup, setup.seed, out, lambda game: paths.append(game.path))
            play_in_browsers(session, *address, partial(serving.print_links, file=sys.stderr))
            if not paths:
                return None
            (path,) = paths
        elif any(spec.setup.kind == "person" for spec in setup.seats):
            from coplay.games.window import play_once

            if not play_once(setup, setup.seed, path):
                return None
        else:
            play_out(setup.game(setup.seed, "virtual", path))
    print_result(measure(path), json)  # No watcher saw the ticks before the fork.
    return path
