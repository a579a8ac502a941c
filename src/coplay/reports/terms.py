"""Defines the terms that a report uses, for a reader who has only the report."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.text import Text

from coplay.reports.blocks import Chart, Section, Table, Tiles


def terms_in(sections: Sequence[Section]) -> Section:
    """The definitions of the terms that occur in these sections' headings, captions and charts."""
    text = "\n".join(_words(sections)).lower()
    terms = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    rows = [(name, term["means"]) for name, term in terms.items() if re.search(term["seen"], text)]
    return Section("Terms", [Table(("Term", "Meaning"), rows, words=2)])


def _words(sections: Sequence[Section]) -> Iterator[str]:
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, Chart):
            yield from (block.caption, *(each.get_text() for each in block.figure.findobj(Text)))
        elif isinstance(block, Table):
            yield from (block.caption, *block.head)
        elif isinstance(block, Tiles):
            yield from (f"{tile.label} {tile.note}" for tile in block.tiles)
        elif isinstance(block, str):
            yield block
