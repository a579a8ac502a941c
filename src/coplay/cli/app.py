"""The `coplay` command: its subcommands, and how errors become exit statuses."""

import importlib
import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NoReturn

from coplay.errors import BadInput, Failure, Notice

if TYPE_CHECKING:
    import typer

COMMANDS = (
    *("play", "run", "replay", "measure", "bench", "draw", "sweep", "report", "export", "mcp"),
    *("list", "check", "import", "fit", "memory", "host", "join", "study"),
)


def build_app(arguments: list[str]) -> "typer.Typer":
    """The application. Where the arguments name a command, only that one is imported."""
    import typer  # Only here, so that Ctrl-C during this slow import gets its one line too.

    from coplay.cli.options import before_any_command

    app = typer.Typer(
        callback=before_any_command,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        command = importlib.import_module(f"coplay.cli.{name}").command
        app.command(name)(_reporting()(command))
    return app


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A name or a chat line may not fit the terminal's encoding.
    with _reporting():
        app = build_app(sys.argv[1:] if arguments is None else arguments)
    # Given None, typer reads them itself, and expands the wildcards that Windows' shells leave.
    with _printing_notices():
        app(arguments, prog_name="coplay")


@contextmanager
def _printing_notices() -> Iterator[None]:
    printed = set()
    show_other = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any, **more: Any) -> None:
        if not issubclass(category, Notice):
            show_other(message, category, *place, **more)
        elif str(message) not in printed:
            printed.add(str(message))
            print(f"coplay: {message}", file=sys.stderr)

    with warnings.catch_warnings(action="always", category=Notice):
        warnings.showwarning = show
        yield


@contextmanager
def _reporting() -> Iterator[None]:
    """Whatever is not a bug ends in one line and an exit status."""
    try:
        yield
        print(end="", flush=True)
    except (BadInput, Failure) as error:
        _stop(str(error), 2 if isinstance(error, BadInput) else 1)
    except KeyboardInterrupt:
        _stop("Stopped. All that was recorded or saved so far is kept.", 130)
    except MemoryError:
        _stop("Out of memory. All that was recorded or saved so far is kept.", 1)
    except BrokenPipeError:
        raise  # As under `head`. typer ends quietly.
    except OSError as error:
        if error.filename is not None:  # Even asking whether a path is a folder can fail.
            _stop(f"{error.filename}: {error.strerror}. Check the path.", 2)
        _stop(f"The system refused: {error.strerror or error}.", 1)


def _stop(message: str, status: int) -> NoReturn:
    try:
        print(end="", flush=True)
    except OSError:
        with suppress(OSError):
            sys.stdout.close()  # Or Python would try again as it ends, and change the status.
    print(f"coplay: {message}", file=sys.stderr)
    sys.exit(status)
