"""Par: the score that an ordinary player would get in a person's seat."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from coplay.games.seats import SeatSpec, agent_spec, resolve_seat
from coplay.games.setup import Setup
from coplay.match.clocks import run_virtual
from coplay.ui.scene.ending import Par

GAMES = 3
MOST_TICKS = 5000
"""A longer game has no par, which would take too long to find."""


def ordinary_player(setups: Sequence[Setup]) -> str:
    """The proxy for the people's seats of these games: `typical`, or one who talks if any game needs talk.

    It does where a person sees orders that others do not, or where an agent waits to be spoken to. The proxy
    types if some partner can read, and otherwise uses the keys.
    """
    seats = [spec.setup for setup in setups for spec in setup.seats]
    readers = [seat.traits for seat in seats if seat.traits.thinks or seat.traits.model]
    directs = any(seat.settings.get("interaction") == "delegation" for seat in seats)
    listens = any(traits.model or "period" not in traits.think_on for traits in readers)
    if not (directs or listens or any(map(_has_secrets, setups))):
        return "typical"
    return "informative" + ",speech=structured" * (not readers) + ",directs=true" * directs


def _has_secrets(setup: Setup) -> bool:
    seats = range(len(setup.seats))
    people = [seat for seat in seats if setup.seats[seat].setup.kind == "person"]
    return any(
        any(map(source.is_shown_to, people)) and not all(map(source.is_shown_to, seats))
        for source in setup.world.kitchen.orders.values()
    )


def par_of(setup: Setup, people: Collection[int], seed: int) -> Par | None:
    """Play the kitchen with an `ordinary_player` in each person's seat. It takes seconds, and leaves no file.

    Args:
        setup: The game that was played.
        people: The seats that people took.
        seed: The game's seed. Par is the mean over it and the next ones.

    Returns:
        The par, or None if no person cooked or the game is very long. No model, plug-in or remote seat is
        called: `dual` stands in for it. No memory file is read or written.
    """
    cooks = [seat for seat in people if setup.seats[seat].setup.cooks]
    if not cooks or setup.world.ticks > MOST_TICKS:
        return None
    seats, replaced, player = [], False, ordinary_player([setup])
    for seat, spec in enumerate(setup.seats):
        if seat in people or spec.setup.kind == "person":
            seats.append(_standing_in(player, spec))
        elif spec.profile and spec.profile.planner == "builtin" and not spec.setup.traits.own_design:
            seats.append(agent_spec(spec.setup, spec.profile.model_copy(update={"memory": None})))
        elif spec.setup.kind in ("proxy", "script") and spec.make:
            seats.append(spec)
        elif spec.setup.cooks:
            seats.append(_standing_in("dual", spec))
            replaced = True
    teamwork = setup.teamwork.model_copy(update={"briefing": ""})
    if len(seats) < len(setup.seats):
        teamwork = type(teamwork)()  # It may name a seat that is left out.
    rerun, scores = Setup(setup.world, tuple(seats), teamwork), []
    with TemporaryDirectory() as folder:
        for each in range(seed, seed + GAMES):
            with rerun.game(each, "virtual", Path(folder) / f"{each}.jsonl") as game:
                run_virtual(game)
            scores.append(game.match.state.score)
    beside = "the built-in partner" if replaced else "the same partner" if len(seats) > len(cooks) else ""
    return Par(round(fmean(scores)), beside)


def _standing_in(name: str, spec: SeatSpec) -> SeatSpec:
    """A shipped seat with another's delays."""
    new, old = resolve_seat(name), spec.setup
    return replace(new, setup=replace(new.setup, see=old.see, act=old.act, say=old.say))
