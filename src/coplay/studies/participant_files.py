"""Keeps all that agents store about a participant inside that participant's folder, so it can be erased."""

import shutil
from dataclasses import replace
from pathlib import Path

from coplay.games.seats import SeatSpec, agent_spec
from coplay.games.setup import Setup
from coplay.worlds.numbering import seat_number


def personal(setup: Setup, folder: Path, partner: str) -> Setup:
    """The setup with its caches and memories in `folder`. Each `partner` has a memory of its own."""
    seats = (
        _moved(spec, folder / "cache", folder / "memory" / f"{partner}-seat{seat_number(seat)}.toml")
        for seat, spec in enumerate(setup.seats)
    )
    return replace(setup, seats=tuple(seats))


def copy_memories(written: Setup, own: Setup) -> None:
    """Start each of a participant's new memories from the file that the study names, if that exists."""
    for named, moved in zip(written.seats, own.seats, strict=True):
        if (start := named.setup.traits.memory) and (copy := moved.setup.traits.memory):
            memory = Path(copy)
            if Path(start).is_file() and not memory.exists():
                memory.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(start, memory)


def _moved(spec: SeatSpec, cache: Path, memory: Path) -> SeatSpec:
    if (profile := spec.profile) is None:
        return spec
    places = {"cache": cache, "memory": memory}
    moved = {key: path.as_posix() for key, path in places.items() if getattr(profile, key)}
    return agent_spec(spec.setup, profile.model_copy(update=moved))
