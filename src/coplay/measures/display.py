"""A game's measures as a person reads them: those that apply, rounded, in a terminal or in a notebook."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from coplay.worlds.numbering import seat_number

Rows = list[list[str]]
"""The first row is the head."""


def shown(value: object) -> str:
    """A value as text. A seat's name comes from a file, and must not reach a terminal as an escape code."""
    if isinstance(value, float):
        return f"{value:.2g}" if 0 < abs(value) < 0.01 else f"{value:.2f}"
    return "-" if value is None else "".join(filter(str.isprintable, str(value)))


def measure_tables(team: Mapping[str, Any], seats: Sequence[Mapping[str, Any]]) -> tuple[Rows, Rows]:
    """The team's measures that apply, and the seats' side by side."""
    of_team = [[name, shown(value)] for name, value in team.items() if value is not None and name != "points"]
    applying = [name for name in seats[0] if any(seat[name] is not None for seat in seats)]
    of_seats = [[name, *(shown(seat[name]) for seat in seats)] for name in applying]
    numbers = [f"seat {seat_number(seat)}" for seat in range(len(seats))]
    return [["team", ""], *of_team], [["", *numbers], *of_seats]


def tables_as_html(headline: str, tables: Sequence[Rows]) -> str:
    """The tables side by side under a headline, in a box that scrolls. A notebook gives them its style."""

    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    drawn = (
        f"<div><table><thead>{row(head, 'th')}</thead><tbody>{''.join(row(each, 'td') for each in body)}"
        "</tbody></table></div>"
        for head, *body in tables
    )
    box = "display:flex;flex-wrap:wrap;gap:0 3em;max-height:28em;overflow:auto"
    return f'<p><b>{escape(headline)}</b></p><div style="{box}">{"".join(drawn)}</div>'
