"""`coplay play`."""

import sys
from contextlib import redirect_stdout
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from coplay.cli import options, serving

if TYPE_CHECKING:
    from coplay.match.game import Game


def command(
    world: Annotated[
        str | None,
        typer.Argument(metavar="[WORLD]", help=options.WORLD_HELP, show_default="a picker"),
    ] = None,
    seat: options.Seats = None,
    seed: options.Seed = 0,
    ticks: options.Ticks = None,
    tick: options.Tick = None,
    out: options.Out = None,
    json: options.Json = False,
    latency: options.Latency = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    memory: options.Memory = None,
    sets: options.Sets = None,
    web: serving.Web = False,
    port: serving.Port = None,
    bind: serving.Bind = None,
) -> None:
    """Play in a window or a browser, by default beside `dual`. Each round is recorded, on the next seed."""
    from coplay.cli.results import print_result, warn_of_failed_thoughts
    from coplay.games.menu import GameMenu, beside_a_person
    from coplay.games.setup import Setup, prepare
    from coplay.measures.result import measure
    from coplay.worlds.load import load_world

    results, address = sys.stdout, serving.address(web, bind, port)

    def played(game: "Game") -> None:
        result = measure(game.path)
        with redirect_stdout(results):
            print_result(result, json)
        warn_of_failed_thoughts(result)
        if game.reason:
            print(f"coplay: the game was stopped: {game.reason}", file=sys.stderr)

    settings = options.settings_of(sets, ticks=ticks, tick=tick)
    slow_mind = {"latency": latency, "model": model, "api_base": api_base, "memory": memory}
    # What a plug-in prints must not mix with the results.
    with redirect_stdout(sys.stderr):
        source: Setup | GameMenu
        if world is None:
            source = GameMenu(seat or (), settings, slow_mind)
        else:
            loaded = load_world(world)
            source = prepare(loaded, seat or beside_a_person(loaded), settings, slow_mind)
        if address:
            from coplay.web.play import WebPlay, play_in_browsers

            announce = partial(serving.print_links, file=sys.stderr if json else results)
            play_in_browsers(WebPlay(source, seed, out, played), *address, announce)
        else:
            from coplay.games.window import play

            play(source, seed, out, played)
