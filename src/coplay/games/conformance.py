"""A check that the author of a plug-in can run, before an experiment finds the fault."""

import tempfile
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from coplay.errors import Failure, Notice
from coplay.files.shipped import shipped
from coplay.games.run import run
from coplay.worlds.load import load_world
from coplay.worlds.world import World


def check_player(seat: str, worlds: Sequence[str | Path | World] = (), ticks: int = 100) -> list[str]:
    """Test a player of one's own in either seat, alone, and with delays and a briefing.

    It must not raise, must give valid turns, and must play the same game twice on one seed.

    Args:
        seat: The player, written `module:Class`.
        worlds: The kitchens to try. By default, all that ship.
        ticks: The length of each game.

    Returns:
        A sentence for each fault found. Empty if there is none.
    """
    # It plays alone even where one chef can serve nothing.
    with tempfile.TemporaryDirectory() as out, warnings.catch_warnings(action="ignore", category=Notice):
        loaded = [
            each if isinstance(each, World) else load_world(each) for each in worlds or shipped("worlds")
        ]
        return [fault for world in loaded for fault in _faults(seat, world, ticks, out)]


def _faults(seat: str, world: World, ticks: int, out: str) -> Iterator[str]:
    def state_hash(seats: list[str]) -> str:
        return run(world, seats, ticks=ticks, out=out, settings={"briefing": "Let us cook."}).state_hash

    for seats in ([seat], [seat, "fast"], ["typical", f"{seat},see=500ms,act=500ms"]):
        where = f"{world.name} with {' and '.join(seats)}"
        try:
            if len(seats) <= world.chefs and state_hash(seats) != state_hash(seats):
                yield f"{where}: one seed gave two games. Draw all chance from the seed given to start()."
                return
        except Failure as error:
            yield f"{where}: {error}"
            return
