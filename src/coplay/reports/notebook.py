"""Parts of a report, as a notebook shows them under a cell."""

import base64
from collections.abc import Sequence
from html import escape
from pathlib import Path

from coplay.reports.blocks import Chart
from coplay.reports.outcomes import Outcomes
from coplay.reports.page import warnings_of
from coplay.reports.pooled import pooled_section
from coplay.reports.pooling import pooling_of
from coplay.reports.results import Results
from coplay.reports.style import as_svg, styled
from coplay.reports.summary import findings


def results_as_html(results: Results, folder: Path) -> str:
    """The report's first chart, with its findings and warnings."""
    with styled():
        blocks = pooled_section(results, pooling_of(results)).blocks
        if results.played and not any(isinstance(block, Chart) for block in blocks):
            blocks = Outcomes(results).score().blocks
        svg = next((as_svg(block.figure) for block in blocks if isinstance(block, Chart)), "")
    lines = findings(results) if results.played else ["No game has been scored."]
    return chart_as_html(svg, lines, warnings_of(results), folder)


def chart_as_html(svg: str, lines: Sequence[str], warnings: Sequence[str], folder: Path) -> str:
    """A chart, if there is one, above some plain text and the place of the whole report."""
    # As an image it keeps its styles and ids to itself, and shows in a notebook that is not trusted.
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    image = f'<img src="{source}" alt="The main chart of the report" style="max-width:100%">' if svg else ""
    text = [*map(escape, lines), *(f"<b>Warning.</b> {escape(each)}" for each in warnings)]
    text.append(f"The whole report: <code>{escape(str(folder / 'report.html'))}</code>")
    return f"{image}<p>{'<br>'.join(text)}</p>"
