"""From the games in a sweep's folder to results.csv and report.html."""

from collections.abc import Iterator
from typing import Any

from coplay.experiments.folder import Folder, Slot, SweepManifest
from coplay.experiments.table import RESULTS_CSV, GameRows, flat_measures, measure_columns, write_csv
from coplay.reports.page import write_report
from coplay.reports.results import Results


def publish(folder: Folder) -> Results:
    """Write both."""
    results = write_results(folder)
    write_report(results, folder.path)
    return results


def write_results(folder: Folder) -> Results:
    """Write results.csv, reading one game at a time, and return what a report needs of the games."""
    results = _no_results(folder.manifest)
    write_csv(folder.path / RESULTS_CSV, _columns(folder.manifest), _rows(folder, results))
    return results


def read_results(folder: Folder) -> tuple[Results, GameRows]:
    """What a report needs of the games, and the rows of results.csv. Nothing is written."""
    results = _no_results(folder.manifest)
    return results, GameRows(_columns(folder.manifest), list(_rows(folder, results)))


def _no_results(manifest: SweepManifest) -> Results:
    return Results(
        title=manifest.name,
        about=manifest.about,
        units=len(manifest.seed_list),
        factors=manifest.factors,
        control=manifest.control,
        measures=manifest.measures,
        versions=manifest.versions,
        source=manifest.experiment,
        command=f"coplay sweep {manifest.name}.toml",
        seeds=manifest.seed_list,
    )


def _columns(manifest: SweepManifest) -> list[str]:
    columns = ["world", "team", "seed", *manifest.factors]
    measures = measure_columns(max(cell.seats for cell in manifest.conditions))
    # A varied `ticks` is already a column, and holds the same number.
    return columns + [
        name for name in (*measures, "status", "cause", "state_hash", "recording") if name not in columns
    ]


def _rows(folder: Folder, results: Results) -> Iterator[dict[str, Any]]:
    """The rows, with each game added to `results` on the way."""
    for cell in folder.manifest.conditions:
        group = results.group(cell.world, cell.team, cell.levels)
        for unit, seed in enumerate(folder.manifest.seed_list):
            slot = Slot(cell, seed)
            row = {"world": cell.world, "team": cell.team, "seed": seed, **cell.levels}
            if digest := folder.digest(slot):
                path, result = folder.recording(slot), digest["result"]
                group.add(unit, digest, path)
                recording = path.relative_to(folder.path).as_posix()
                ending = {"status": "finished", "state_hash": result["state_hash"], "recording": recording}
                yield flat_measures(result) | ending | row
            elif known := folder.references.get(slot.name):
                yield row | known._asdict() | {"status": "finished"}
            elif (cause := folder.cause(slot)) is not None:
                results.fail(slot.name, cause)
                yield row | {"status": "failed", "cause": cause}
            else:
                results.unplayed += 1
