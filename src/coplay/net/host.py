"""Runs the authoritative match for seats on other machines."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from coplay.errors import BadInput
from coplay.files.settings import fold
from coplay.games.run import play_out
from coplay.games.seats import SeatLike, SeatSpec, resolve_seat, split_seat
from coplay.games.setup import Setup
from coplay.match.game import Game
from coplay.match.view import Frame
from coplay.measures.result import Result, measure
from coplay.net.connection import Network, lets_strangers_read
from coplay.net.embedded import EmbeddedBroker
from coplay.net.guest_link import GuestLink, Letter
from coplay.net.invite import Broker, Invite
from coplay.net.remote import RemoteSeat, Terms, Watcher
from coplay.ui.scene.minds import Minds
from coplay.worlds.numbering import seat_number

_GOODBYE_SECONDS = 2.0
FEEDBACK_SECONDS = 180.0


def remote_seats(seats: Sequence[str]) -> list[SeatLike]:
    """Resolve the seats written `remote`, which may have `cooks=false` for a coach or a dispatcher.

    Args:
        seats: The seats as text.

    Returns:
        The same seats, ready for `prepare`.
    """
    return [_remote(seat) if fold(split_seat(seat)[0]) == "remote" else seat for seat in seats]


def _remote(text: str) -> SeatSpec:
    name, options = split_seat(text)
    cooks = fold(options.pop("cooks", "true"))
    if cooks not in ("true", "false"):
        raise BadInput(f"Seat {text!r}: cooks is true or false.")
    spec = resolve_seat(",".join([name, *(f"{key}={value}" for key, value in options.items())]))
    return replace(spec, setup=replace(spec.setup, name=text, cooks=cooks == "true"))


def places(setup: Setup) -> list[int]:
    """The indexes of the remote seats."""
    return [index for index, spec in enumerate(setup.seats) if spec.setup.kind == "remote"]


class Host:
    """Plays games with the guests on its lines: one for each remote seat, in order, and then the watchers."""

    def __init__(
        self, setup: Setup, lines: Sequence[GuestLink], terms: Terms, tell: Callable[[str], None]
    ) -> None:
        self._setup = setup
        self._players = dict(zip(places(setup), lines, strict=False))
        self._watchers = list(lines[len(self._players) :])
        self._terms = terms
        self._tell = tell
        self._games = 0
        self.stopped: str | None = None
        """Why the last game was not played to its end."""

    def wait_for_guests(self) -> None:
        """Wait for every remote seat or, in a game that has none, for every watcher."""
        waiting = {f"Seat {seat_number(index)}": line for index, line in self._players.items()} or {
            f"Watcher {number}": line for number, line in enumerate(self._watchers, 1)
        }
        while waiting:
            time.sleep(0.02)
            for name, line in list(waiting.items()):
                if line.hello and line.present:
                    self._tell(f"{name} has joined{line.hello.name and ' as ' + line.hello.name}.")
                    del waiting[name]

    def play(self, seed: int, out: Path | None = None) -> Result | None:
        """One game, which begins when every guest has answered its first view. None if it never began."""
        self._games += 1
        specs = list(self._setup.seats)
        seats = {
            i: RemoteSeat(line, self._games, self._terms, self._tell) for i, line in self._players.items()
        }
        for index, seat in seats.items():
            if hello := self._players[index].hello:
                declared = replace(specs[index].setup, kind=hello.kind, settings={"joined": hello.name})
                specs[index] = SeatSpec(declared, None)
            specs[index] = specs[index].seated(seat)
        setup = replace(self._setup, seats=tuple(specs))

        def prepared(game: Game) -> None:
            for seat in seats.values():
                seat.match = game.match
            game.watchers.append(_failure_alarm(game, self._tell))
            if self._watchers:
                game.watchers.append(Watcher(self._watchers, game.match, self._games, game.clock))

        rated = []

        def afterwards(game: Game) -> None:
            for index, seat in seats.items():
                if (hello := self._players[index].hello) and hello.rates and len(specs) > 1:
                    self._tell(f"Waiting for seat {seat_number(index)} to leave the end screen.")
                    if feedback := seat.feedback(FEEDBACK_SECONDS):
                        game.debrief(index, feedback)
                        rated.append(index)

        self.stopped = "it did not begin"
        game: Game | None
        if any(spec.make is None for spec in specs):
            from coplay.games.window import play_once

            if (game := play_once(setup, seed, setup.new_path(seed, out), prepared, afterwards)) is None:
                return None
            result = measure(game.path)
        else:
            game = setup.game(seed, self._terms.clock, setup.new_path(seed, out))
            prepared(game)
            result = play_out(game, afterwards)
            result = measure(game.path) if rated else result
        self.stopped = None if game.status == "finished" else game.reason or "the window was closed"
        for index, seat in seats.items():
            if seat.dropped:
                counts = ", ".join(f"{count} {fault}" for fault, count in seat.dropped.most_common())
                self._tell(f"Seat {seat_number(index)}: messages dropped: {counts}.")
        return result


def _failure_alarm(game: Game, tell: Callable[[str], None]) -> Callable[[Frame], None]:
    """A watcher that tells once if a seat's thoughts keep failing."""
    minds, told = Minds(game.match.setups, game.match.world), False

    def watch(frame: Frame) -> None:
        nonlocal told
        if frame.thoughts and not told:
            minds.add(frame)
            if told := bool(warning := minds.warning()):
                tell("Warning: " + "".join(filter(str.isprintable, warning[:400])))

    return watch


@contextmanager
def hosting(
    setup: Setup,
    broker: Broker | EmbeddedBroker,
    terms: Terms,
    watchers: int = 0,
    tell: Callable[[str], None] = lambda text: None,
) -> Iterator[tuple[Host, list[Invite]]]:
    """Host games for the length of a block. Leaving says goodbye to the guests, whatever happened.

    Args:
        setup: What is played.
        broker: An outside broker, or one to start.
        terms: What holds for all remote seats.
        watchers: How many spectators to invite.
        tell: Called with each line of news for the user.

    Yields:
        The connected host and its invites.

    Raises:
        Failure: The broker is out of reach.
    """
    invites = [Invite(Broker("", 0)) for _ in range(len(places(setup)) + watchers)]
    with ExitStack() as stack:
        if isinstance(broker, EmbeddedBroker):
            local, public = stack.enter_context(broker.serving(invites))
        else:
            local = public = broker
        network = stack.enter_context(Network())
        lines = [GuestLink(replace(invite, broker=local), network) for invite in invites]
        for line in lines:
            line.open()
        if isinstance(broker, Broker) and network.start(lets_strangers_read(broker)).result():
            tell(
                f"Warning: the broker at {broker} lets any of its clients read every seat's view. "
                "docs/network.md has the access rules that prevent it."
            )
        host = Host(setup, lines, terms, tell)
        why = "stopped"
        try:
            yield host, [replace(invite, broker=public) for invite in invites]
            why = "stopped" if host.stopped else "done"
        finally:
            _say_goodbye(lines, why)


def _say_goodbye(lines: Sequence[GuestLink], why: str) -> None:
    for line in lines:
        line.send(Letter("bye", {"why": why}))
    deadline = time.monotonic() + _GOODBYE_SECONDS
    while any(line.present for line in lines) and time.monotonic() < deadline:
        time.sleep(0.01)
