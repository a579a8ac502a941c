"""Takes a seat in a host's games, with any agent, proxy or plug-in, or with the window."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

from coplay.errors import BadInput, Failure
from coplay.games.seats import LINK_DELAYS, SeatSpec, split_seat
from coplay.match.seat import Abandoned, Seat
from coplay.match.view import Turn, View
from coplay.net.connection import Network
from coplay.net.guest import Guest
from coplay.net.invite import Invite
from coplay.net.wire import GameStart
from coplay.teamwork.messages import Message
from coplay.worlds.load import build_world
from coplay.worlds.numbering import seat_number
from coplay.worlds.world import World


@contextmanager
def joined(invite: Invite, spec: SeatSpec) -> Iterator[Guest]:
    """Join a host for the length of a block. Leaving tells the host.

    Args:
        invite: The host's invite.
        spec: The seat that will play.

    Yields:
        The guest, once the host has welcomed it.

    Raises:
        Failure: The broker or the host is out of reach, or refuses.
    """
    setup = spec.setup
    if setup.kind == "remote":
        raise BadInput(
            "--seat names who plays here: keyboard, an agent, a persona, keys:FILE or module:Class."
        )
    for name in LINK_DELAYS:
        if not (delay := getattr(setup, name)).none:
            raise BadInput(f"The host sets a seat's delays. Give it --seat remote,{name}={delay} instead.")
    # The seat's options and folder stay here: they can hold a model's address or a person's name.
    name = re.sub(r"[^A-Za-z0-9_ .:-]", "_", PurePath(split_seat(setup.name)[0]).name)[:100]
    with Network() as network:
        guest = Guest(invite, network, name, setup.kind)
        try:
            guest.open()
            yield guest
        finally:
            guest.close()


def play_games(guest: Guest, spec: SeatSpec) -> Iterator[View]:
    """Play until the host has finished.

    Args:
        guest: A guest from `joined`.
        spec: The seat that plays.

    Yields:
        Each game's last view.

    Raises:
        Failure: The host is lost, or the seat fails.
    """
    while start := guest.next_game():
        world = build_world(start.world, "the host's world")
        if spec.make is None:
            last = _play_in_window(guest, start, world, spec)
        else:
            _check_place(start, spec)
            # A plug-in needs no thread of its own here: the tick is on another machine.
            seat = spec.make("virtual" if spec.setup.kind == "plugin" else start.clock)
            try:
                last = _play(guest, start, world, seat)
            except Abandoned as cause:
                raise Failure(f"The seat has left the game: {cause}") from None
            finally:
                seat.close()
        if last:
            yield last


def _check_place(start: GameStart, spec: SeatSpec) -> None:
    if start.seat is None:
        raise BadInput("This invite is a watcher's. Leave out --seat.")
    if start.cooks != spec.setup.cooks:
        has, option = ("a", "remote,cooks=false") if start.cooks else ("no", "remote")
        raise BadInput(
            f"Seat {seat_number(start.seat)} has {has} chef, which does not suit {spec.setup.name!r}. "
            f"Choose another --seat, or host with --seat {option}."
        )


def _play(guest: Guest, start: GameStart, world: World, seat: Seat) -> View | None:
    seat.start(world, start.seat or 0, start.seed)
    while not guest.abandoned:
        if (shown := guest.next_view(timeout=0.2)) is None:
            continue
        if shown.last:
            seat.end(shown.view)
            return shown.view
        seat.see(shown.view)
        while start.clock == "wall" and not seat.ready():
            time.sleep(0.002)
        guest.play(seat.collect() or Turn(), shown.view.now)
    return None


def _play_in_window(guest: Guest, start: GameStart, world: World, spec: SeatSpec) -> View | None:
    from coplay.games.window_remote import play_remote

    newest: View | None = None
    ending: str | None = None

    def next_view() -> View | None:
        nonlocal newest, ending
        if ending is not None:
            return None
        if guest.abandoned:
            ending = guest.failure or "The game has ended."
        elif shown := guest.next_view(timeout=0):
            newest = shown.view._replace(pending=())  # People get no prediction.
            if shown.last:
                ending = "" if newest.now >= world.ticks else "The host has stopped the game."
            return newest
        return None

    def now() -> int:
        return newest.now if newest else 0

    feedback: list[Message] = []
    plays = start.seat is not None
    stayed = play_remote(
        world,
        start.seat,
        next_view,
        lambda turn: guest.play(turn, now()),
        lambda: ending,
        lambda: "" if guest.in_touch or ending is not None else "Reconnecting",
        keys=spec.setup.traits.keys,
        pause=(lambda paused: guest.pause(paused, now())) if plays and start.clock == "wall" else None,
        debrief=feedback.extend if plays else None,
    )
    if stayed and plays:
        guest.debrief(feedback, now())
    if not stayed:
        guest.close()
    return newest if ending == "" else None
