"""`coplay mcp`."""

from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from coplay.errors import BadInput


def command(
    seat: Annotated[
        str, Option("--seat", metavar="SEAT", help="The agent whose prompts the assistant answers.")
    ] = "dual",
    suite: Annotated[
        str | None,
        Option(metavar="FILE", help="A shipped suite, or a suite's file.", show_default="the newest"),
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where its runs are kept.", show_default="coplay's folder of user data"),
    ] = None,
) -> None:
    """Let an assistant score itself, play a game or cook beside you: an MCP server on standard input."""
    if not find_spec("mcp"):
        raise BadInput("coplay mcp needs the package mcp. Install coplay with its `mcp` extra.")
    from platformdirs import user_data_path

    from coplay.harness.mcp_server import Tools, server_of
    from coplay.suite.scenarios import load_suite, resolve_candidate

    if not resolve_candidate(seat, {"model": "assistant"}).takes("model"):
        raise BadInput(
            f"The seat {seat!r} asks no model, so an assistant would get no prompt. Give one such as dual."
        )
    if suite:
        load_suite(suite)
    # An assistant starts its servers in a folder of its own choice, which may not be writable.
    with closing(Tools((out or user_data_path("coplay") / "mcp").expanduser(), seat, suite)) as tools:
        server_of(tools).run("stdio")
