"""`coplay run`."""

from typing import Annotated

import typer

from coplay.cli import options
from coplay.errors import BadInput, Failure


def command(
    world: options.WorldName,
    seat: options.Seats = None,
    seed: options.Seed = 0,
    games: options.Games = 1,
    ticks: options.Ticks = None,
    tick: options.Tick = None,
    clock: Annotated[
        str, typer.Option(metavar="virtual|wall", help="As fast as it can, or in real time.")
    ] = "virtual",
    out: options.Out = None,
    json: options.Json = False,
    latency: options.Latency = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    memory: options.Memory = None,
    sets: options.Sets = None,
) -> None:
    """Play games with no window, record them and print their measures."""
    from coplay.cli.results import print_result, printing_aside, warn_of_failed_thoughts
    from coplay.games.run import play_out
    from coplay.games.setup import prepare

    if not seat:
        raise BadInput("Name the seats, as in --seat typical --seat dual. `coplay list` shows them.")
    settings = options.settings_of(sets, ticks=ticks, tick=tick)
    with printing_aside():
        setup = prepare(
            world,
            seat,
            settings,
            {"latency": latency, "model": model, "api_base": api_base, "memory": memory},
        )
    for each in range(seed, seed + games):
        with printing_aside():
            game = setup.game(each, clock.lower(), setup.new_path(each, out))
            result = play_out(game)
        print_result(result, json)
        warn_of_failed_thoughts(result)
        if game.status != "finished":
            raise Failure(f"The game was stopped and is not scored: {game.reason}")
