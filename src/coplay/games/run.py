"""Play a game with no window, and measure it."""

import operator
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from coplay.errors import BadInput
from coplay.games.seats import SeatLike
from coplay.games.setup import prepare
from coplay.match.clocks import WallClock, no_full_collections, run_virtual
from coplay.match.game import Game
from coplay.measures.result import Result, meter_on
from coplay.worlds.world import World


def run(
    world: str | Path | World,
    seats: Sequence[SeatLike],
    *,
    seed: int = 0,
    ticks: int | None = None,
    tick: str | None = None,
    clock: str = "virtual",
    out: str | Path | None = None,
    latency: str | None = None,
    model: str | None = None,
    api_base: str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Result:
    """Play one game, record it and measure it.

    Args:
        world: A shipped kitchen's name, a kitchen file or a `World`.
        seats: For each seat, text as on the command line, or an object with an `act(view)` method.
        seed: Decides the orders, the delays and the seats' random choices.
        ticks: The game's length, in place of the kitchen's.
        tick: The length of one tick, such as `100ms`, in place of the kitchen's.
        clock: `virtual` to play as fast as possible, or `wall` to play in real time.
        out: The folder for the recording. By default, `recordings`.
        latency: The delay of a thought, for every seat that has a slow mind.
        model: The language model for those seats.
        api_base: The address of that model's server.
        settings: Settings of the kitchen and the team, as `--set` takes them.

    Returns:
        The game's measures, with the path of its recording.

    Raises:
        BadInput: An argument is wrong. No tick has been played.
        Failure: A model is out of reach, or a player raised an error.
    """
    try:
        seed = operator.index(seed)
    except TypeError:
        raise BadInput(f"The seed is a whole number, not {seed!r}.") from None
    setup = prepare(
        world,
        seats,
        {"ticks": ticks, "tick": tick, **(settings or {})},
        {"latency": latency, "model": model, "api_base": api_base},
    )
    return play_out(setup.game(seed, clock, setup.new_path(seed, out)))


def play_out(game: Game, afterwards: Callable[[Game], None] = lambda game: None) -> Result:
    """Play a game to its end on its own clock.

    Args:
        game: A game that has not been entered yet.
        afterwards: Called with it when it is over, while feedback can still be recorded.

    Returns:
        Its measures.

    Raises:
        Failure: A seat failed.
    """
    if game.clock not in ("virtual", "wall"):
        raise BadInput(f"The clock is virtual or wall, not {game.clock!r}.")
    meter = meter_on(game)
    with game:
        if game.clock == "virtual":
            run_virtual(game)
        else:
            with no_full_collections():
                _run_on_wall(game)
        afterwards(game)
    return meter.result(game.path, game.status or "quit")


def _run_on_wall(game: Game) -> None:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        asyncio.run(WallClock(game).run())
        return
    # A notebook already runs a loop in this thread.
    with ThreadPoolExecutor(1) as pool:
        try:
            pool.submit(asyncio.run, WallClock(game).run()).result()
        except KeyboardInterrupt:
            game.finish("quit")
            raise
