"""`coplay fit`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from coplay.cli import options
from coplay.worlds.numbering import seat_index

if TYPE_CHECKING:
    from rich.table import Table

    from coplay.fitting.tally import PlayTally


def command(
    files: options.Recordings,
    seat: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The seat to fit.", show_default="every person's")
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The persona to write. One that exists gets new limits.")
    ] = Path("me.toml"),
) -> None:
    """Fit a persona to recordings, and show the player and the proxy side by side."""
    from rich.console import Console

    from coplay.files.saving import check_folder, save
    from coplay.fitting.fit import ROUNDS, fit_persona, imitate, read_samples
    from coplay.fitting.summary import kept_settings, persona_text
    from coplay.fitting.tally import total

    check_folder(out.parent)
    kept = kept_settings(out)
    paths = [path for file in files for path in options.recordings_in(file)]
    with Console(stderr=True).status("Reading the games") as status:
        samples = read_samples(paths, None if seat is None else seat_index(seat))
        status.update("Estimating")
        persona = fit_persona(samples, lambda done: status.update(f"Trial {done} of {ROUNDS} played"))
        people = [total(sample.players) for sample in samples]
        games = sum(len(sample.lineups) for sample in samples)
        about = f"Fitted to {total(people).keys:,} key presses in {games} game{'s' * (games != 1)}"
        save(out, persona_text(persona, about, kept))
        status.update("Comparing")
        proxies = imitate(samples, persona, seed=ROUNDS, rounds=2)

    console = Console(markup=False, highlight=False, emoji=False)
    console.print(_side_by_side([sample.world.name for sample in samples], people, proxies))
    console.print("The score is the team's. It and the counts are per 400 ticks.")
    console.print(f"{about}. Play it with --seat {out}", soft_wrap=True)


def _side_by_side(
    kitchens: Sequence[str], people: "Sequence[PlayTally]", proxies: "Sequence[PlayTally]"
) -> "Table":
    from rich import box
    from rich.table import Column, Table

    from coplay.fitting.summary import FIGURES

    columns = [Column(name, justify="right", max_width=max(6, *map(len, name.split()))) for name in FIGURES]
    table = Table(
        Column(no_wrap=True, max_width=28),
        *columns,
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=(0, 0, 0, 1),
    )
    for kitchen, person, proxy in zip(kitchens, people, proxies, strict=True):
        table.add_row("".join(filter(str.isprintable, kitchen)), style="bold")
        for who, tally in (("  player", person), ("  proxy", proxy)):
            table.add_row(who, *(format(figure(tally), form) for figure, form in FIGURES.values()))
    return table
