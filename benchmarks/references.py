"""Plays the floors and ceilings of the shipped suites on their default seeds, and writes the scores that ship.

python benchmarks/references.py [--workers N] [SUITE]...

Run it whenever a suite's fingerprint changes. Until then, each user's first bench plays those games itself.
"""

import argparse
import json
import tempfile
from dataclasses import replace
from pathlib import Path

from coplay.experiments.folder import Folder, manifest_of
from coplay.experiments.sweep import play_missing
from coplay.files.shipped import shipped_suites
from coplay.suite import references
from coplay.suite.design import CANDIDATE, BenchDesign
from coplay.suite.fingerprint import fingerprint_of
from coplay.suite.scenarios import DEFAULT_SUITE, load_suite


def played(suite: str, workers: int | None) -> dict[str, references.Known]:
    design = BenchDesign.model_validate({"suite": suite})
    whole = design.experiment()
    experiment = replace(whole, conditions=[each for each in whole.conditions if each.team != CANDIDATE])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(Path(scratch), manifest_of(experiment))
        print(f"{suite}: {play_missing(experiment, folder, workers)}", flush=True)
        return references.played(design, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suites", nargs="*", default=[DEFAULT_SUITE])
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    known = json.loads(references.SHIPPED.read_bytes())
    others = (load_suite(name) for name in shipped_suites() if known and name not in given.suites)
    current = {fingerprint_of([each]) for suite in others for each in suite.scenarios_of()}
    known = {name: games for name, games in known.items() if name in current}
    for suite in given.suites:
        known |= played(suite, given.workers)
    lines = (
        f"{json.dumps(name)}: {json.dumps(games, sort_keys=True)}" for name, games in sorted(known.items())
    )
    references.SHIPPED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
