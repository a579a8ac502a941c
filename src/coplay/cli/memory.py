"""`coplay memory`."""

from pathlib import Path
from typing import Annotated

import typer

from coplay.errors import BadInput


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A memory file, or a recording of a game played with one.")
    ],
    clear: Annotated[bool, typer.Option("--clear", help="Make the agent forget all of it.")] = False,
) -> None:
    """Show or clear what an agent remembers. For a recording, show what it remembered as that game began."""
    from coplay.agents.teammate.memory import Memory, read_memory, recorded_memory, write_memory

    if file.suffix.lower() == ".jsonl":
        if clear:
            raise BadInput(f"{file}: a recording cannot be cleared. Name the memory file itself.")
        print(recorded_memory(file).text(), end="")
        return
    memory = read_memory(file)  # Even to clear it, so that no other kind of file is ever overwritten.
    if clear:
        write_memory(file, Memory())
        print(f"{file}: cleared.")
    else:
        print(memory.text(), end="")
