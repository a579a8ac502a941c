"""Plays a study's games with a proxy in each participant's seat. Nobody answers the questionnaires."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from coplay.errors import BadInput
from coplay.experiments.folder import locked
from coplay.games.seats import resolve_seat
from coplay.match.clocks import run_virtual
from coplay.studies.manifest import manifest_of
from coplay.studies.participant_files import copy_memories, personal
from coplay.studies.records import Participant, Status
from coplay.studies.store import Store
from coplay.studies.study import Study, seating
from coplay.web.game_server import GameServer
from coplay.worlds.rng import derive


def rehearse(study: Study, folder: Path, count: int, progress: Callable[[int], None]) -> None:
    """Play proxies through a study. A rehearsal that was stopped goes on where it was.

    Args:
        study: What to play.
        folder: Where the games go.
        count: How many proxies the folder is to hold in the end.
        progress: Called with the number of proxies that have just finished.

    Raises:
        BadInput: `count` is over the study's limit or makes no whole groups, or the folder holds something
            else.
    """
    size, most = study.group_size, study.file.max_participants
    if count > most:
        raise BadInput(f"--rehearse {count} is over the study's max_participants, {most}.")
    if count % size:
        raise BadInput(f"This study is played in groups of {size}. Give --rehearse {count + -count % size}.")
    with locked(folder), closing(Store(folder, manifest_of(study, rehearsal=True))) as store:
        store.games.recover()
        for first in range(0, count, size):
            tokens = [f"proxy {number}" for number in range(first, first + size)]
            while _take_step(study, store, [store.enrol(study, token, None, "") for token in tokens]):
                pass
            progress(size)


def _take_step(study: Study, store: Store, group: Sequence[Participant]) -> bool:
    """Move on whoever of the group is furthest behind. False once all are done."""
    proxy = min(group, key=lambda each: each.step)
    match proxy.at.kind:
        case "done":
            return False
        case "lobby":
            store.match(study, {each.id: 0 for each in group})
        case "game":
            _play(study, store, group if study.is_shared(proxy.at.condition) else [proxy])
        case _:
            store.submit(proxy, None)
    return True


def _play(study: Study, store: Store, proxies: Sequence[Participant]) -> None:
    first, games = proxies[0], store.games
    step = first.at
    people = {study.game_of(step.condition, each.member)[1]: each for each in proxies}
    attempts = list(games.begin(people, "person" if len(people) > 1 else "agent").values())
    proxy = resolve_seat(study.proxy, beside=study.path.parent)
    written = seating(study.game_of(step.condition, first.member)[0], proxy, list(people))
    path = games.recording(attempts[0])
    setup = personal(written, path.parent, study.condition(step.condition).name)
    copy_memories(written, setup)
    # On the study's few seeds, every proxy would play the same few games, and show no spread.
    seed = derive(step.seed, "rehearsal", first.slot)
    status: Status = "interrupted"
    cause = GameServer.STOPPED
    try:
        with setup.game(seed, "virtual", path, games.labels(attempts[0], step)) as game:
            run_virtual(game)
        status, cause = "finished" if game.status == "finished" else "stopped", game.reason
    finally:
        games.settle([each._replace(status=status, cause=cause) for each in attempts])
        games.release(attempts)
