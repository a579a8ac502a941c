"""Puts the sections together into report.html, and saves each chart beside it."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from coplay.files.saving import save
from coplay.measures.cpu import TOO_SLOW
from coplay.reports import diagnostics
from coplay.reports.blocks import Block, Chart, Code, Section, Table, Tile, count
from coplay.reports.comparisons import label
from coplay.reports.narrowing import narrow
from coplay.reports.outcomes import Outcomes, planners_of
from coplay.reports.pooled import pooled_section
from coplay.reports.pooling import pooling_of
from coplay.reports.results import Group, Results
from coplay.reports.style import as_pdf, as_svg, styled
from coplay.reports.table_text import as_latex, as_markdown
from coplay.reports.terms import terms_in
from coplay.version import VERSION

REPORT = "report.html"


class PageHead(NamedTuple):
    """What stands above a report's first section."""

    title: str
    about: str
    facts: Sequence[Tile]
    warnings: Sequence[str]


class ReportPage(NamedTuple):
    head: PageHead
    sections: Sequence[Section]
    """Their charts were made inside `styled`."""


def report_page(results: Results, more: Callable[[], Sequence[Section]] = tuple) -> ReportPage:
    """The report of a sweep or a study. `more` makes further sections, which follow the differences."""
    head = PageHead(results.title, results.about, _facts(results), warnings_of(results))
    with styled():
        return ReportPage(head, _sections(results, more()))


def write_report(results: Results, folder: Path, more: Callable[[], Sequence[Section]] = tuple) -> Path:
    """Write `report_page` in a folder."""
    return write_page(*report_page(results, more), folder)


def write_page(head: PageHead, sections: Sequence[Section], folder: Path) -> Path:
    """Write these sections as report.html, less the empty ones, with charts/ and tables/."""
    _save_tables(sections, folder / "tables")
    svgs = {}
    with styled():
        for chart in (block for section in sections for block in section.blocks if isinstance(block, Chart)):
            svgs[chart.name] = as_svg(chart.figure)
            save(folder / "charts" / f"{chart.name}.svg", svgs[chart.name])
            save(folder / "charts" / f"{chart.name}.pdf", as_pdf(chart.figure))
            svgs[f"{chart.name} narrow"] = as_svg(narrow(chart.figure))
    save(folder / REPORT, _as_html(head, sections, svgs))
    return folder / REPORT


def first_misstatement(page: ReportPage, folder: Path) -> str | None:
    """The first text in a folder's report, outside its charts, that is not this page's, and what is right."""
    if not (folder / REPORT).is_file():
        return None
    texts = (folder / REPORT).read_text("utf-8", errors="replace"), _as_html(*page, {})
    stated, true = (
        re.findall(r">\s*([^<\s][^<]*)", re.sub(r"(?s)<svg.*?</svg>", "", each)) for each in texts
    )
    for pair in zip_longest(stated, true, fillvalue=""):
        if pair[0].split() != pair[1].split():
            start = max(0, next(at for at, (a, b) in enumerate(zip_longest(*pair)) if a != b) - 30)
            return ", not ".join(repr(Markup(each[start : start + 70].strip()).unescape()) for each in pair)
    return None


def _as_html(head: PageHead, sections: Sequence[Section], svgs: Mapping[str, str]) -> str:
    sections = [section._replace(blocks=[*filter(None, section.blocks)]) for section in sections]
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"prose": _prose, "kind": lambda block: type(block).__name__}
    return environment.get_template("page.html").render(
        **head._asdict(),
        sections=[section for section in sections if section.blocks],
        svgs={name: Markup(_with_own_ids(svg, name)) for name, svg in svgs.items()},
    )


def _save_tables(sections: Sequence[Section], folder: Path) -> None:
    """Each is named after its section. Those of an earlier report go, since they may hold erased data."""
    for stale in (*folder.glob("*.md"), *folder.glob("*.tex")):
        stale.unlink()
    for section in sections:
        for number, table in enumerate((each for each in section.blocks if isinstance(each, Table)), 1):
            name = "-".join([*re.findall(r"\w+", section.title.lower()), *[str(number)] * (number > 1)])
            save(folder / f"{name}.md", as_markdown(table))
            save(folder / f"{name}.tex", as_latex(table))


def _sections(results: Results, more: Sequence[Section]) -> list[Section]:
    if not results.played:
        return [*more, _failures(results), _repeating(results)]
    outcomes = Outcomes(results)
    sections = [
        pooled_section(results, pooling_of(results)),
        outcomes.score(),
        outcomes.differences(),
        *more,
        outcomes.chosen(),
        outcomes.fluency(),
        diagnostics.time_use(results),
        diagnostics.beliefs(results),
        diagnostics.thoughts(results),
        diagnostics.delays(results),
        diagnostics.talk(results),
        diagnostics.one_game(results),
        _failures(results),
    ]
    return [*sections, terms_in(sections), _repeating(results)]


def _facts(results: Results) -> list[Tile]:
    games = sum(group.games for group in results.groups)
    distinct = sum(group.distinct for group in results.groups)
    planner, _, remark = planners_of(results.groups).partition(" (") if results.played else ("none", "", "")
    if "," in remark:
        planner, remark = planners_of(results.groups), ""
    asked, units = f"of {count(results.total('thoughts_asked'))} asked", results.scored_units
    return [
        Tile("Games scored", count(games), f"{count(distinct)} distinct, {count(results.failed)} failed"),
        Tile(
            "Conditions",
            count(len(results.groups)),
            f"on {count(units)} {results.unit}{'s' * (units != 1)} with a scored game",
        ),
        Tile("Planner", planner, remark.removesuffix(")")),
        Tile("Thoughts failed", count(results.total("thoughts_failed")), asked),
    ]


def warnings_of(results: Results) -> list[str]:
    """What a reader must know before believing any number."""
    warnings = []
    if failed := results.total("thoughts_failed"):
        worst = max(results.groups, key=_failed_share)
        warnings.append(
            f"{count(failed)} of {count(results.total('thoughts_asked'))} thoughts failed, and "
            f"{_failed_share(worst):.0%} in {label(results, worst)}. A failed thought gives no plan, "
            "so these scores show failure as well as latency."
        )
    if inflated := sum(group.inflated for group in results.groups):
        warnings.append(
            f"{count(inflated)} model calls overlapped with others while their latency was measured, and may "
            "have been charged more for it."
        )
    if slow := [group for group in results.played if (group.mean("too_slow_share") or 0) > TOO_SLOW]:
        worst = max(slow, key=lambda group: group.mean("too_slow_share") or 0)
        warnings.append(
            f"A plug-in could not have kept up in real time in {count(len(slow))} of the conditions. In "
            f"{label(results, worst)} it took longer than the tick in {worst.mean('too_slow_share'):.0%} of "
            "ticks, and the virtual clock charged nothing for that."
        )
    if results.failed:
        warnings.append(f"Games that failed, and are in no mean: {count(results.failed)}.")
    if results.unplayed:
        warnings.append(f"Games not yet played: {count(results.unplayed)}. Run the sweep again to finish it.")
    return warnings


def _failed_share(group: Group) -> float:
    return group.totals.get("thoughts_failed", 0) / (group.totals.get("thoughts_asked") or 1)


def _failures(results: Results) -> Section:
    caption = "results.csv lists them all." if results.failed > len(results.failures) else ""
    table = Table(("Game", "Cause"), results.failures, caption, words=2)
    return Section("Failed games", [table] if results.failed else [])


def _repeating(results: Results) -> Section:
    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    blocks: list[Block] = [
        f"Played with: {versions}. Measured by coplay {VERSION}. "
        "The first line of each recording holds its whole kitchen and every setting of its seats."
    ]
    if results.source:
        blocks += [f"Save these settings in a file, and run `{results.command}`.", Code(results.source)]
    return Section("Settings and versions", blocks)


def _prose(text: str) -> Markup:
    """Escaped, with `names` set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _with_own_ids(svg: str, name: str) -> str:
    """Several charts on one page must not share an id. Only tags are changed, never a chart's text."""
    prefix = re.sub(r"\W", "-", name)
    return re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{prefix}-", tag[0]), svg)
