"""What `coplay check` says of a kitchen: who can make each dish, and how hard it is."""

import tempfile
import warnings

from coplay.errors import Notice
from coplay.games.run import run
from coplay.worlds.feasibility import Feasibility, Verdict
from coplay.worlds.numbering import seat_number
from coplay.worlds.world import World

_MOST_TICKS = 1000


def summarize(world: World, play: bool) -> str:
    """Describe a kitchen in a few lines. With `play`, the last gives the scores of trial games."""
    verdicts = Feasibility(world.kitchen).verdicts()
    width = max(map(len, verdicts))
    lines = [
        f"a kitchen of {world.width} x {world.height} cells for {world.chefs} chef{'s' * (world.chefs > 1)}"
    ]
    lines += filter(None, [world.kitchen.about])
    lines += [f"  {row}" for row in world.kitchen.grid]
    lines += [f"{dish:{width}}  {_worded(verdict)}" for dish, verdict in verdicts.items()]
    return "\n  ".join([*lines, _hardness(world)] if play else lines)


def _worded(verdict: Verdict) -> str:
    if verdict.lack:
        return f"cannot be made: {verdict.lack}."
    if not verdict.alone:
        return "needs a handover"
    *others, last = (str(seat_number(chef)) for chef in verdict.alone)
    return f"can be made alone by seat {', '.join(others) + ' or ' if others else ''}{last}"


def _hardness(world: World) -> str:
    ticks = min(world.ticks, _MOST_TICKS)
    teams = {world.chefs: f"as a team of {world.chefs}", 2: "in a pair", 1: "alone"}
    with tempfile.TemporaryDirectory() as out, warnings.catch_warnings(action="ignore", category=Notice):
        scores = [
            f"{run(world, ['fast'] * chefs, ticks=ticks, out=out).score} {teams[chefs]}"
            for chefs in sorted(teams)
            if chefs <= world.chefs
        ]
    return f"In {ticks} ticks on seed 0, `fast` scores {', '.join(scores)}"
