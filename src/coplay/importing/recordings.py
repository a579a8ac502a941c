"""From files of trials to recordings."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from coplay.errors import BadInput, Failure
from coplay.files.saving import replacing
from coplay.files.text import read_lines
from coplay.importing.csv_trials import read_csv_trials
from coplay.importing.json_trials import read_json_trials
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


def read_trials(path: Path) -> Iterator[Trial]:
    """The trials of a CSV or of JSON Lines, told apart by the first character."""
    first = next(read_lines(path), (0, ""))[1]
    return read_json_trials(path) if first.lstrip().startswith("{") else read_csv_trials(path)


def follow_trials(paths: Sequence[Path], worlds: Sequence[str] = ()) -> tuple[list[Imported], list[BadInput]]:
    """The trials that our engine follows exactly, and why each other one is refused. Nothing is written.

    Each of `worlds` is a world or a folder of `.layout` files, and serves the trials that have its map.
    """
    unused = {name: load_world(name) for name in worlds if not Path(name).is_dir()}
    known = [*unused.values(), *(world for name in worlds if name not in unused for world in _folder(name))]
    games, refusals = [], []
    layouts: dict[str, None] = {}
    for path in paths:
        for trial in read_trials(path):
            layouts[trial.layout] = None
            unused = {name: world for name, world in unused.items() if not world_for(trial, [world])}
            labels = {"source": path.name, "trial": trial.id, "players": trial.players}
            try:
                rebuilt = rebuild(trial, world_for(trial, known))
            except BadInput as refusal:
                refusals.append(refusal)
            else:
                games.append(Imported(rebuilt, [step.actions for step in trial.steps], trial.kinds, labels))
    if unused:
        raise BadInput(
            f"--world {next(iter(unused))}: no trial was played on this map. "
            f"Give the .layout file of {' or '.join(layouts):.300}."
        )
    return games, refusals


def _folder(name: str) -> list[World]:
    if not (paths := sorted(Path(name).glob("*.layout"))):
        raise BadInput(f"--world {name}: the folder has no .layout file. Give one that has, or a file.")
    return [load_world(path) for path in paths]


def write_recording(game: Imported, folder: Path) -> Path:
    """Record the game, whole or not at all. Its name follows from its content, so it is never there twice."""
    world = game.rebuilt.world
    content = f"{world.kitchen.model_dump_json()} {game.labels} {''.join(map(''.join, game.actions))}"
    trial = game.labels["trial"][:60]
    name = re.sub(r"[^\w-]", "_", trial if world.name in trial else f"{trial}-{world.name:.60}")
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
