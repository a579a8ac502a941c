"""From files of trials to recordings."""

import re
import warnings
from collections.abc import Collection, Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from coplay.errors import BadInput, Failure, Notice
from coplay.files.saving import replacing
from coplay.importing.forms import read_trials
from coplay.importing.rebuild import Rebuilt, rebuild, world_for
from coplay.importing.trial import Trial
from coplay.match.match import Match
from coplay.match.recorder import Recorder
from coplay.match.seat import SeatKind, SeatSetup
from coplay.match.view import Turn
from coplay.worlds.load import load_world
from coplay.worlds.state import Action
from coplay.worlds.world import World


class Imported(NamedTuple):
    """A trial that our engine has followed from its first row to its last."""

    rebuilt: Rebuilt
    actions: list[tuple[Action, ...]]
    kinds: tuple[SeatKind, ...]
    labels: dict[str, Any]


def follow_trials(
    paths: Sequence[Path], worlds: Sequence[str] = (), people: Collection[int] | None = None
) -> tuple[list[Imported], list[BadInput]]:
    """Step every trial of some files in our engine. Nothing is written.

    Args:
        paths: The files.
        worlds: Each is a world or a folder of `.layout` files, and serves the trials that have its map.
        people: The indexes of the seats that people played, in place of what the files say.

    Returns:
        The trials that our engine follows exactly, and why each other one is refused.

    Raises:
        BadInput: A file cannot be read, or a world serves no trial.
    """
    unused = {name: load_world(name) for name in worlds if not Path(name).is_dir()}
    known = [*unused.values(), *(world for name in worlds if name not in unused for world in _folder(name))]
    outcomes, mapless = [], []
    layouts: dict[str, None] = {}
    for trial in (trial for path in paths for trial in read_trials(path)):
        layouts[trial.layout] = None
        unused = {name: world for name, world in unused.items() if not world_for(trial, [world])}
        if (world := world_for(trial, known)) is None and trial.grid is None:
            mapless.append(trial)
        else:
            outcomes.append(_followed(trial, world, people))
    # A lone world needs no matching name if all the trials that lack a map were played on one.
    lone = unused.popitem()[1] if len(unused) == len({trial.layout for trial in mapless}) == 1 else None
    if unused:
        raise BadInput(
            f"--world {next(iter(unused))}: no trial was played on this map. "
            f"Give the .layout file of {' or '.join(layouts):.300}."
        )
    outcomes += [_followed(trial, lone, people) for trial in mapless]
    refusals = [each for each in outcomes if isinstance(each, BadInput)]
    return [each for each in outcomes if isinstance(each, Imported)], refusals


def _followed(trial: Trial, world: World | None, people: Collection[int] | None) -> Imported | BadInput:
    try:
        rebuilt = rebuild(trial, world)
    except BadInput as refusal:
        return refusal
    kinds = trial.kinds
    if people is not None:
        kinds = tuple("person" if seat in people else "agent" for seat in range(len(kinds)))
    labels = {"source": trial.path.name, "trial": trial.id, "players": trial.players}
    return Imported(rebuilt, [step.actions for step in trial.steps], kinds, labels)


def _folder(name: str) -> list[World]:
    """A project's folder holds many layouts that no trial needs, so a fault in one does not stop the work."""
    if not (paths := sorted(Path(name).glob("*.layout"))):
        raise BadInput(f"--world {name}: the folder has no .layout file. Give one that has, or a file.")
    worlds, faulty = [], []
    with warnings.catch_warnings(action="ignore", category=Notice):
        for path in paths:
            try:
                worlds.append(load_world(path))
            except BadInput:
                faulty.append(path.name)
    if faulty:
        warnings.warn(
            f"--world {name}: passed over {', '.join(faulty):.300}. `coplay check` says why.",
            Notice,
            stacklevel=2,
        )
    return worlds


def write_recording(game: Imported, folder: Path) -> Path:
    """Record the game, whole or not at all. Its name follows from its content, so it is never there twice."""
    world = game.rebuilt.world
    content = f"{world.kitchen.model_dump_json()} {game.labels} {''.join(map(''.join, game.actions))}"
    name = re.sub(r"[^\w-]", "_", f"{game.labels['trial']}-{world.name:.60}")
    path = folder / f"{name}-{blake2b(content.encode(errors='replace'), digest_size=4).hexdigest()}.jsonl"
    match = Match(world, [SeatSetup(kind, kind) for kind in game.kinds], seed=0)
    with replacing(path) as draft:
        try:
            with closing(Recorder(draft, match, "imported", game.labels)) as recorder:
                for actions in game.actions:
                    recorder.frame(match.advance([Turn(action) for action in actions]))
                recorder.end(match.state, "finished")
        except (BadInput, Failure) as error:
            # The recorder's own words would name the draft, and say that it is kept.
            raise error.__context__ or error from None
    return path
