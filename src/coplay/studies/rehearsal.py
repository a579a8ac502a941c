"""Plays a study's games with a proxy in each participant's seat. Nobody answers the questionnaires."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from coplay.errors import BadInput
from coplay.experiments.folder import locked
from coplay.games.seats import resolve_seat
from coplay.games.setup import Setup
from coplay.match.clocks import run_virtual
from coplay.studies.manifest import manifest_of
from coplay.studies.participant_files import copy_memories, personal
from coplay.studies.store import SERVER_STOPPED, Participant, Store
from coplay.studies.study import Study, own_seat
from coplay.worlds.rng import derive


def rehearse(study: Study, folder: Path, count: int, progress: Callable[[int], None]) -> None:
    """Play proxies through a study. A rehearsal that was stopped goes on where it was.

    Args:
        study: What to play.
        folder: Where the games go.
        count: How many proxies the folder is to hold in the end.
        progress: Called with 1 as each proxy finishes.

    Raises:
        BadInput: `count` is over the study's limit, or the folder holds something else.
    """
    if count > study.file.max_participants:
        raise BadInput(
            f"--rehearse {count} is over the study's max_participants, {study.file.max_participants}."
        )
    with locked(folder), closing(Store(folder, manifest_of(study, rehearsal=True))) as store:
        store.recover()
        for number in range(count):
            token = f"proxy {number}"
            proxy: Participant | None = store.enrol(study, token, None, consent="")
            while proxy and proxy.at.kind != "done":
                if proxy.at.kind == "game":
                    _play(study, store, proxy)
                else:
                    store.submit(proxy, None)
                proxy = store.find(token)
            progress(1)


def _play(study: Study, store: Store, proxy: Participant) -> None:
    step = proxy.at
    condition = study.condition(step.condition)
    setup = personal(condition.setup, store.folder_of(proxy.id), condition.name)
    copy_memories(condition.setup, setup)
    if not (attempt := store.begin(proxy)):
        return
    # On the study's few seeds, every proxy would play the same few games, and show no spread.
    seed = derive(step.seed, "rehearsal", proxy.slot)
    try:
        game = _with_proxy(study, setup).game(
            seed, "virtual", store.recording(attempt), store.labels(attempt, step)
        )
        with game:
            run_virtual(game)
    except BaseException:
        store.settle(attempt, "interrupted", SERVER_STOPPED)
        raise
    else:
        store.settle(attempt, "finished" if game.status == "finished" else "stopped", game.reason)
    finally:
        store.release(attempt)


def _with_proxy(study: Study, setup: Setup) -> Setup:
    """The proxy takes on the delays of the participant's seat."""
    seats, own = list(setup.seats), own_seat(setup)
    person, proxy = seats[own].setup, resolve_seat(study.file.proxy, beside=study.path.parent)
    seats[own] = replace(proxy, setup=replace(proxy.setup, see=person.see, act=person.act, say=person.say))
    return replace(setup, seats=tuple(seats))
