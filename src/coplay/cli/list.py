"""`coplay list`."""

from typing import Annotated

import typer

from coplay.errors import BadInput

# Each heading's folder, and the `kind` of its files there.
_GROUPS = {
    "worlds": ("worlds", None),
    "menus": ("worlds/menus", None),
    "agents": ("agents", "agent"),
    "personas": ("human_input", "persona"),
    "phrases": ("human_input/phrases", None),
    "keymaps": ("human_input/keys", "keymap"),
    "experiments": ("experiments", "experiment"),
    "benches": ("experiments", "bench"),
    "suite": ("suites/v2/worlds", None),
    "partners": ("suites/v2/human_input", "persona"),
    "studies": ("experiments", "study"),
    "questionnaires": ("experiments/questionnaires", "questionnaire"),
}


def command(
    only: Annotated[
        str | None,
        typer.Argument(metavar="[GROUP]", help=f"One of: {', '.join(_GROUPS)}.", show_default="all"),
    ] = None,
) -> None:
    """Show the shipped worlds, agents, personas, experiments and studies, with a line on each."""
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Column, Table

    from coplay.files.settings import fold, read_toml, suggest
    from coplay.files.shipped import shipped

    if only and fold(only) not in _GROUPS:
        raise BadInput(f"There is no group named {only!r}. {suggest(only, _GROUPS)}")
    console = Console(markup=False, highlight=False, emoji=False)
    for group in [fold(only)] if only else _GROUPS:
        folder, kind = _GROUPS[group]
        tables = {name: read_toml(path) for name, path in shipped(folder).items()}
        abouts = {name: table.get("about", "") for name, table in tables.items() if table.get("kind") == kind}
        if group == "worlds":
            abouts["generated:SEED"] = "A new kitchen for each seed. Options: menu, size, chefs, handover"
        console.print(group.capitalize(), style="bold")
        if console.is_terminal:
            grid = Table.grid(Column(style="cyan", min_width=22, no_wrap=True), Column(), padding=(0, 1))
            for name, about in abouts.items():
                grid.add_row(name, about)
            console.print(Padding(grid, (0, 0, 1, 2)))
        else:
            # Unwrapped, so that grep finds a whole entry.
            print(*(f"  {name:22} {about}" for name, about in abouts.items()), "", sep="\n")
