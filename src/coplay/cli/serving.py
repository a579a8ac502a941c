"""What the commands that serve browsers share: where they listen, and how they say so."""

import sys
from typing import TYPE_CHECKING, Annotated, TextIO

from typer import Option

from coplay.errors import BadInput
from coplay.worlds.numbering import seat_number

if TYPE_CHECKING:
    from coplay.web.play import WebPlay

LOOPBACK = "127.0.0.1"

Web = Annotated[bool, Option("--web", help="Show it in a browser, and open no window.")]
Port = Annotated[
    int | None,
    Option(min=0, max=65535, metavar="N", help="With --web: the port.", show_default="any free one"),
]
Bind = Annotated[
    str | None, Option(metavar="ADDRESS", help="With --web: where to listen.", show_default=LOOPBACK)
]


def address(web: bool, bind: str | None, port: int | None) -> tuple[str, int] | None:
    """Where to listen, or None without --web. Raises BadInput for an address that nothing would use."""
    if not web and (bind is not None or port is not None):
        raise BadInput("--port and --bind need --web.")
    return ((bind or "").strip() or LOOPBACK, port or 0) if web else None


def print_links(session: "WebPlay", file: TextIO) -> None:
    """A line with the link of each `keyboard` seat, or one to watch by."""
    labels = [f"Seat {seat_number(seat)}" for seat in session.seats] or ["Watch"]
    labels[-1] += ", if you pick a friend" * session.offers_friend
    for label, link in zip(labels, session.links, strict=True):
        print(f"{label}: {link}", file=file)
    print("Ctrl-C stops it.", file=file, flush=True)
    warn_if_exposed(session.links[0])


def warn_if_exposed(url: str) -> None:
    """Say so if other machines can reach a server that listens at this address."""
    if not url.startswith(("http://127.", "http://localhost:", "http://[::1]")):
        print("coplay: Other machines can reach this unencrypted. Put it behind HTTPS.", file=sys.stderr)
