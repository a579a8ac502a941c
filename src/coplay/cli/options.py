"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from coplay.errors import BadInput
from coplay.version import VERSION

WORLD_HELP = "A shipped name, a TOML file, a .layout file or generated:SEED."
WorldName = Annotated[str, Argument(metavar="WORLD", help=WORLD_HELP)]
Recordings = Annotated[list[Path], Argument(metavar="FILE...", help="Recordings, or folders of them.")]
Seats = Annotated[
    list[str] | None,
    Option(
        "--seat",
        metavar="SEAT",
        help="One for each seat, in order, as in dual,latency=2s. See `coplay list`.",
    ),
]
Seed = Annotated[int, Option(metavar="N", help="Decides the orders, the delays and every seat's chance.")]
Games = Annotated[int, Option(min=1, metavar="N", help="Play this many seeds, counting up from --seed.")]
Ticks = Annotated[int | None, Option(metavar="N", help="The length of the game.", show_default="the world's")]
Tick = Annotated[
    str | None, Option(metavar="TIME", help="The length of a tick, as in 100ms.", show_default="the world's")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="Where recordings go.", show_default="recordings")]
Json = Annotated[bool, Option("--json", help="Print one line of JSON for each game, and nothing else.")]
Latency = Annotated[
    str | None, Option(metavar="DELAY", help="How long a thought takes, as in 2s or uniform:1s:3s.")
]
Model = Annotated[
    str | None,
    Option(metavar="NAME", help="A litellm model to plan with.", show_default="the built-in planner"),
]
ApiBase = Annotated[str | None, Option(metavar="URL", help="Where the model is served.")]
CallsAtOnce = Annotated[
    int | None,
    Option(
        "--calls-at-once",
        min=1,
        max=256,
        metavar="N",
        help="How many calls to a model may overlap.",
        show_default="as many as the provider keeps up with, or 1 under measured latency",
    ),
]
MaxCost = Annotated[
    float | None,
    Option(min=0, metavar="USD", help="Stop before this command spends more. Run it again to go on."),
]
DryRun = Annotated[
    bool,
    Option("--dry-run", help="Give the games, the model calls, the time and the dollars, and call none."),
]
Memory = Annotated[
    str | None, Option(metavar="FILE", help="Where the agent keeps what it learns between games.")
]
Sets = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="A setting of the world or the team, as in order_every=60, deadline=150 or talk=off.",
    ),
]


def _version(asked: bool) -> None:
    if asked:
        print(VERSION)
        raise Exit


def before_any_command(
    version: Annotated[bool, Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """A real-time kitchen for people and AI agents who work together. Begin with `coplay play`."""


def settings_of(pairs: list[str] | None, **named: Any) -> dict[str, Any]:
    """The `--set` options, laid over those that have a flag of their own."""
    for pair in pairs or ():
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise BadInput(f"--set {pair}: write KEY=VALUE, as in --set talk=off.")
        named[key] = value
    return named


def recordings_in(path: Path) -> list[Path]:
    """The recordings of a folder, or the one file."""
    if not path.is_dir():
        return [path]
    if not (found := sorted([*path.glob("*.jsonl"), *path.glob("*.jsonl.gz")])):
        raise BadInput(
            f"{path}: the folder has no .jsonl file. Give a recording, or the folder that holds it."
        )
    return found
