"""Prints a game's result, for every command that has one."""

import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING

from coplay.measures.display import measure_tables, shown
from coplay.worlds.numbering import seat_number

if TYPE_CHECKING:
    from coplay.measures.result import Result
    from coplay.measures.token_fit import TimedCall


@contextmanager
def printing_aside() -> Iterator[None]:
    """What a plug-in prints, also from C, goes to standard error and so stays out of the results."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def warn_of_failed_thoughts(result: "Result") -> None:
    """So that a broken planner cannot pass for a poor one."""
    from coplay.match.recording import open_recording

    for seat, measures in enumerate(result.seats):
        if failed := measures["thoughts_failed"]:
            thoughts = (
                each for frame in open_recording(result.recording).frames() for each in frame.thoughts
            )
            first = next(each for mind, each in thoughts if mind == seat and each.status == "failed")
            count = f"{failed} of {measures['thoughts_asked']} thoughts failed"
            print(
                f"coplay: Seat {seat_number(seat)}: {count}. The first: {shown(first.error):.700}",
                file=sys.stderr,
            )
            if first.answer and first.prompt is None:  # A user's code raised, and this is its traceback.
                print(*map(shown, first.answer.splitlines()), sep="\n", file=sys.stderr)
    if result.spoiled:
        print(f"coplay: The game is spoiled: {result.spoiled}. Do not use its score.", file=sys.stderr)


def print_fitted_latencies(calls: "Mapping[str, Sequence[TimedCall]]") -> None:
    """For each model, the setting that repeats the time that its calls took."""
    from coplay.measures.token_fit import fit_tokens

    for model, timed in calls.items():
        if fit := fit_tokens(timed):
            overlapped = sum(call.overlapped for call in timed)
            fate = "so it may be too slow" if fit.overlapped else "and are left out"
            note = f" {overlapped} calls overlapped with others, {fate}." if overlapped else ""
            print(f"Fitted to {fit.calls} calls of {shown(model)}: --latency {fit}{note and '.'}{note}")


def print_result(result: "Result", as_json: bool) -> None:
    """One line of JSON, or tables of the measures that apply."""
    if as_json:
        print(json.dumps(vars(result)), flush=True)
    else:
        _print_tables(result)


def _print_tables(result: "Result") -> None:
    from rich import box
    from rich.columns import Columns
    from rich.console import Console
    from rich.table import Table

    tables = []
    for head, *rows in measure_tables(result.team, result.seats):
        tables.append(table := Table(*head, box=box.SIMPLE_HEAD, show_edge=False))
        for row in rows:
            table.add_row(*row)
        for column in table.columns[1:]:
            column.justify, column.overflow = "right", "fold"
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(result.headline, style="bold")
    console.print(f"Recording: {result.recording}\n", soft_wrap=True)
    console.print(Columns(tables, padding=(1, 3)))
    console.print()
