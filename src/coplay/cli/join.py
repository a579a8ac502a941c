"""`coplay join`."""

import sys
from typing import Annotated

from typer import Argument, Option

from coplay.cli import options


def command(
    invite: Annotated[str, Argument(metavar="INVITE", help="As `coplay host` prints it.")],
    seat: Annotated[
        str,
        Option("--seat", metavar="SEAT", help="Who plays here, as in dual,latency=2s. See `coplay list`."),
    ] = "keyboard",
    latency: options.Latency = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    memory: options.Memory = None,
) -> None:
    """Take a seat in a host's games, or watch them."""
    from coplay.games.seats import resolve_seat
    from coplay.net.invite import parse_invite
    from coplay.net.join import joined, play_games

    way_in = parse_invite(invite)
    slow_mind = {"latency": latency, "model": model, "api_base": api_base, "memory": memory}
    spec = resolve_seat(seat, {key: value for key, value in slow_mind.items() if value is not None})
    if spec.setup.kind == "person":
        from coplay.ui.window.display import require_display

        require_display("Give --seat, as in --seat dual, to join with no window.")
    with joined(way_in, spec) as guest:
        print("Joined. The game starts when every seat has.", file=sys.stderr, flush=True)
        for view in play_games(guest, spec):
            print(f"Score {view.state.score} after {view.tick} ticks", flush=True)
