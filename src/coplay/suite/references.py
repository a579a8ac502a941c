"""The scores of floors and ceilings, which need not be played again for each candidate.

Those of a shipped suite's default seeds ship with coplay, and benchmarks/references.py makes them. Any
others are kept once they have been played, for this build of coplay alone. `coplay check` plays them again.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from coplay.errors import BadInput, Failure
from coplay.experiments.folder import Folder, Reference, Slot
from coplay.files.saving import save
from coplay.files.sealing import sealed, unsealed
from coplay.files.user_cache import kept_folder
from coplay.suite.design import CEILING, FLOOR, BenchDesign
from coplay.suite.fingerprint import fingerprint_of

SHIPPED = Path(__file__).with_name("references.json")

Known = dict[str, tuple[int, str]]
"""The games of one scenario by team and seed, as in `floor 3`."""


def refer(design: BenchDesign, folder: Folder) -> None:
    """Give a bench's folder the scores that are known of the floors and ceilings that it has not played."""
    prints, shipped = _fingerprints(design), json.loads(SHIPPED.read_bytes())
    if not shipped.keys() >= set(prints.values()):
        shipped = {}  # Code that plays one scenario's seed 0 otherwise may play any other game otherwise.
    known = {name: _kept(each) | shipped.get(each, {}) for name, each in prints.items()}
    folder.refer(
        {
            slot.name: Reference(*found)
            for slot, key in _slots(folder)
            if (found := known.get(slot.cell.world, {}).get(key)) and not folder.recording(slot).exists()
        }
    )


def keep(design: BenchDesign, folder: Folder) -> None:
    """Keep the scores that a bench has played. With nowhere to keep them, they are played again."""
    for fingerprint, games in played(design, folder).items():
        with suppress(BadInput, Failure):
            save(_path(fingerprint), sealed(_kept(fingerprint) | games, fingerprint))


def played(design: BenchDesign, folder: Folder) -> dict[str, Known]:
    """The floors and ceilings of which the folder has recordings, by their scenarios' fingerprints."""
    prints, found = _fingerprints(design), dict[str, Known]()
    for slot, key in _slots(folder):
        if slot.cell.world in prints and (digest := folder.digest(slot)):
            result = digest["result"]
            found.setdefault(prints[slot.cell.world], {})[key] = result["score"], result["state_hash"]
    return found


def _fingerprints(design: BenchDesign) -> dict[str, str]:
    """Of the scenarios whose games are settled by coplay's code: no model and no user's code is in them."""
    return {
        each.name: fingerprint_of([each])
        for each in design.scenarios
        if not any(spec.source or spec.setup.traits.model for spec in each.with_floor().seats)
    }


def _slots(folder: Folder) -> Iterator[tuple[Slot, str]]:
    return (
        (slot, f"{slot.cell.team} {slot.seed}")
        for slot in folder.slots()
        if slot.cell.team in (FLOOR, CEILING)
    )


def _kept(fingerprint: str) -> Known:
    with suppress(OSError):
        return unsealed(_path(fingerprint).read_bytes(), fingerprint) or {}
    return {}


def _path(fingerprint: str) -> Path:
    return kept_folder() / "references" / f"{fingerprint}.json"
