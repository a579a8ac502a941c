"""`coplay host`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

from typer import Option

from coplay.cli import options
from coplay.errors import BadInput, Failure
from coplay.worlds.numbering import seat_number

_NETWORK = "Network"


def command(
    world: options.WorldName,
    seat: options.Seats = None,
    seed: options.Seed = 0,
    games: options.Games = 1,
    ticks: options.Ticks = None,
    tick: options.Tick = None,
    clock: Annotated[
        str, Option(metavar="wall|virtual", help="In real time, or waiting for every remote seat's answer.")
    ] = "wall",
    out: options.Out = None,
    json: options.Json = False,
    latency: options.Latency = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    memory: options.Memory = None,
    sets: options.Sets = None,
    port: Annotated[
        int | None,
        Option(
            min=0,
            max=65535,
            metavar="N",
            help="The embedded broker's port.",
            show_default="a free one",
            rich_help_panel=_NETWORK,
        ),
    ] = None,
    bind: Annotated[
        str | None,
        Option(
            metavar="ADDRESS",
            help="Where the embedded broker listens. 0.0.0.0 lets other machines in.",
            show_default="127.0.0.1",
            rich_help_panel=_NETWORK,
        ),
    ] = None,
    broker: Annotated[
        str | None,
        Option(
            metavar="URL",
            help="Use this broker instead: mqtt://HOST:PORT or mqtts://USER:PASSWORD@HOST:PORT.",
            rich_help_panel=_NETWORK,
        ),
    ] = None,
    watchers: Annotated[
        int,
        Option(min=0, max=32, metavar="N", help="Invite this many watchers too.", rich_help_panel=_NETWORK),
    ] = 0,
    pause_on_drop: Annotated[
        bool,
        Option(
            "--pause-on-drop", help="Hold the game while a remote seat is away.", rich_help_panel=_NETWORK
        ),
    ] = False,
    allow_control: Annotated[
        bool,
        Option(
            "--allow-control",
            help="Let remote seats halt, veto and take over agents.",
            rich_help_panel=_NETWORK,
        ),
    ] = False,
) -> None:
    """Run games for people and agents on other machines. Each `--seat remote` gets an invite."""
    from coplay.cli.results import print_result, warn_of_failed_thoughts
    from coplay.files.saving import check_folder
    from coplay.games.setup import RECORDINGS, prepare
    from coplay.net.embedded import LOOPBACK, EmbeddedBroker
    from coplay.net.host import hosting, places, remote_seats
    from coplay.net.invite import parse_broker
    from coplay.net.remote import Terms

    if broker and (port is not None or bind):
        raise BadInput(
            "--port and --bind are for the embedded broker. With --broker, put the port in its URL."
        )
    where = parse_broker(broker) if broker else EmbeddedBroker(bind or LOOPBACK, port or 0)
    if (clock := clock.lower()) not in ("wall", "virtual"):
        raise BadInput(f"The clock is wall or virtual, not {clock!r}.")
    slow_mind = {"latency": latency, "model": model, "api_base": api_base, "memory": memory}
    if not seat:
        raise BadInput("Name the seats, as in --seat remote --seat dual.")
    # What a plug-in prints must not mix with the results.
    with redirect_stdout(sys.stderr):
        setup = prepare(
            world, remote_seats(seat), options.settings_of(sets, ticks=ticks, tick=tick), slow_mind
        )
    if not places(setup) and not watchers:
        raise BadInput("There is nobody to invite. Give --seat remote, or --watchers 1.")
    if any(spec.setup.kind == "person" for spec in setup.seats):
        from coplay.ui.window.display import require_display

        if clock != "wall":
            raise BadInput("A keyboard seat needs the wall clock. Leave out --clock.")
        require_display("Give no keyboard seat to host with no window.")

    check_folder(out or RECORDINGS)
    terms = Terms(clock, pause_on_drop, allow_control)
    with hosting(setup, where, terms, watchers, _tell) as (host, invites):
        names = [f"Seat {seat_number(index)}" for index in places(setup)] + [
            f"Watcher {n + 1}" for n in range(watchers)
        ]
        for name, invite in zip(names, invites, strict=True):
            print(f"{name}: coplay join {invite.url()}", file=sys.stderr if json else sys.stdout, flush=True)
        host.wait_for_guests()
        for each in range(seed, seed + games):
            with redirect_stdout(sys.stderr):
                result = host.play(each, out)
            if result:
                print_result(result, json)
                warn_of_failed_thoughts(result)
            if host.stopped:
                raise Failure(f"The game was stopped and is not scored: {host.stopped}")


def _tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
