"""Plays the floors and ceilings of a shipped suite on its default seeds, and writes the scores that ship.

python benchmarks/references.py [--workers N] [--fingerprints] [SUITE]...

It also writes the fingerprints of their scenarios, which are all that it writes with --fingerprints. Run it
before a release: where the code that plays has changed since, a user's first bench plays those games itself.
"""

import argparse
import json
import tempfile
from dataclasses import replace
from pathlib import Path

from coplay.experiments.folder import Folder, manifest_of
from coplay.experiments.sweep import play_missing
from coplay.files.shipped import shipped_suites
from coplay.suite import fingerprint, references
from coplay.suite.design import CANDIDATE, BenchDesign
from coplay.suite.fingerprint import fingerprint_of, probe_key, probed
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
    parser.add_argument("--fingerprints", action="store_true")
    given = parser.parse_args()
    scenarios = (each for name in shipped_suites() for each in load_suite(name).scenarios_of())
    prints = {probe_key(each): probed(each) for each in scenarios}
    fingerprint.SHIPPED.write_text(json.dumps(prints, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    if given.fingerprints:
        return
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
