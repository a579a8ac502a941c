"""The sections that compare conditions: score, latency budgets, paired differences and fluency."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from coplay.measures.selectors import side_of
from coplay.measures.statistics import LEAST_FOR_INTERVAL, Estimate
from coplay.reports import charts
from coplay.reports.blocks import (
    Block,
    Chart,
    Section,
    Table,
    TableCell,
    Tile,
    Tiles,
    estimate_cell,
    heading,
    interval,
    means_over,
    number,
    without_empty_columns,
)
from coplay.reports.charts import Plot
from coplay.reports.comparisons import (
    Facet,
    LatencyBudget,
    axis_of,
    budgets_of,
    control_of,
    first_of,
    label,
    panels_of,
)
from coplay.reports.results import FLUENCY, Group, Results

_MOST_PANELS = 12
_MOST_NAMED = 6
_MOST_FLUENCY_CHARTS = 5


def planners_of(groups: Iterable[Group]) -> str:
    names = sorted({planner for group in groups for planner in group.planners})
    return (
        ", ".join("built-in (not a language model)" if name == "builtin" else name for name in names)
        or "none"
    )


class Outcomes:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._axis = axis_of(results)
        self._versus = f"{'against' if self._axis.places else 'by'} {self._axis.words}"
        panels = panels_of(results, self._axis)
        self.budgets = budgets_of(results, self._axis, panels)
        self._panels = panels[:_MOST_PANELS]
        self._left_out = f" {len(panels) - _MOST_PANELS} more panels are only in the tables." * (
            len(panels) > _MOST_PANELS
        )
        self._names = list(dict.fromkeys(line.name for panel in panels for line in panel.lines))

    def score(self) -> Section:
        results, axis = self._results, self._axis
        plots = [
            self._plot(panel, partial(Group.estimate, name="score"), "Score")._replace(
                budgets=[budget for budget in self.budgets if budget.panel == panel.title]
            )
            for panel in self._panels
        ]
        figure = charts.along(
            axis, plots, self._names, f"Score {self._versus}", provenance(results, results.played)
        )
        blocks: list[Block] = [Chart("score", figure, self._left_out)]
        if self.budgets:
            blocks.append(Tiles([self._budget_tile(budget) for budget in self.budgets]))
            blocks.append(
                "The latency budget is the latency at which half of a team's gain over "
                f"`{results.control}` is gone, interpolated between the levels. "
                "It is undefined where there is no clear gain."
            )
        return Section("Score", [*blocks, _seats(results)])

    def differences(self) -> Section:
        results = self._results
        unit = results.unit
        how = (
            f"Where conditions share {unit}s, each difference is taken {unit} by {unit}."
            if results.paired
            else f"Each {unit} met one condition, so differences are between the means of separate {unit}s."
        )
        blocks: list[Block] = [
            f"{how} Under each mean is its 95% bootstrap interval. A difference is bold where "
            "that leaves out 0, with no correction for the number of comparisons. There is no interval for "
            f"fewer than {LEAST_FOR_INTERVAL} {results.unit}s, or where all games were the same game."
        ]
        plots = [
            self._plot(panel, self._over_control, f"Score minus that of {results.control}")._replace(
                zero=True
            )
            for panel in self._panels
        ]
        if plots := _filled(plots):
            figure = charts.along(self._axis, plots, self._names)
            blocks.append(Chart("differences", figure, self._bands(plots) + self._left_out))
        return Section(
            "Paired differences" if results.paired else "Differences", [*blocks, self._table("score")]
        )

    def fluency(self) -> Section:
        blocks: list[Block] = []
        for index, panel in enumerate(self._panels[:_MOST_FLUENCY_CHARTS]):
            plots = [
                Plot(title, panel.lines, partial(Group.estimate, name=name))
                for name, title in FLUENCY.items()
            ]
            if plots := [_with_own_n(plot) for plot in plots if _ever_happens(plot)][:6]:
                name = f"fluency-{index + 1}" if index else "fluency"
                title = f"Fluency {self._versus}" + f": {panel.title}" * (len(self._panels) > 1)
                groups = [group for line in panel.lines for group in line.groups.values()]
                figure = charts.along(
                    self._axis, plots, self._names, title, provenance(self._results, groups)
                )
                blocks.append(Chart(name, figure, "A game in which a measure does not apply is left out."))
        if len(self._panels) > _MOST_FLUENCY_CHARTS:
            blocks.append("The fluency of the other conditions is in results.csv.")
        return Section("Fluency", blocks)

    def chosen(self) -> Section:
        """The measures that the experiment asks for by name."""
        blocks: list[Block] = []
        for index, name in enumerate(self._results.measures, 1):
            words = self._results.titles.get(name) or heading(name)
            plots = [self._plot(panel, partial(Group.estimate, name=name), words) for panel in self._panels]
            if plots := _filled(plots):
                figure = charts.along(self._axis, plots, self._names, words)
                chart = Chart(f"measure-{index}", figure, self._bands(plots) + self._left_out)
                blocks += [chart, self._table(name)]
            else:
                blocks.append(f"`{name}` applied to no game.")
        return Section("Chosen measures", blocks)

    def _bands(self, plots: Sequence[Plot]) -> str:
        sizes = [each.n for plot in plots for line in plot.lines for each in plot.estimates(line).values()]
        return means_over(sizes, self._results.unit)

    def _plot(self, panel: Facet, estimate: Callable[[Group], Estimate | None], name: str) -> Plot:
        return Plot(panel.title if len(self._panels) > 1 else "", panel.lines, estimate, name)

    def _over_control(self, group: Group) -> Estimate | None:
        control = control_of(self._results, group)
        return group.minus(control, "score") if control else None

    def _table(self, name: str) -> Table:
        results = self._results
        varied = [key for key, levels in results.factors.items() if len(levels) > 1]
        head = ["Condition", "n", "Distinct games", results.titles.get(name) or heading(name)]
        head.append(f"Minus {results.control}")
        firsts = {key: key for key in varied}
        rows: list[list[str | TableCell]] = []
        for group in results.played:
            estimate = group.estimate(name)
            others = [control_of(results, group), *(first_of(results, group, key) for key in varied)]
            for key, other in zip(varied, others[1:], strict=True):
                firsts[key] = f"{key} {other.levels[key]}" if other else firsts[key]
            cells = [
                _difference(group.minus(other, name), estimate.n) if other else TableCell("")
                for other in others
            ]
            rows.append(
                [label(results, group), str(estimate.n), str(group.distinct), estimate_cell(estimate), *cells]
            )
        return without_empty_columns(Table([*head, *(f"Minus {first}" for first in firsts.values())], rows))

    def _budget_tile(self, budget: LatencyBudget) -> Tile:
        where = f"{budget.panel} · " if len(self._panels) > 1 else ""
        gain = f"Gain over {self._results.control} at latency {budget.least}: "
        gain += number(budget.gain.value, sign=True)
        gain += f" ({bounds})" if (bounds := interval(budget.gain, sign=True)) else ""
        return Tile(f"Latency budget of {where}{budget.line}", *budget_words(budget, gain))


def provenance(results: Results, groups: Sequence[Group]) -> str:
    """All that a reader needs if the chart is printed alone."""
    worlds = dict.fromkeys(group.world for group in groups)
    seats = [seat for group in groups for seat in group.seats if side_of(seat[1]) == "people"]
    proxies = list(dict.fromkeys(name.split(",")[0] for name, kind in seats if kind == "proxy"))
    partners = ["people"] if any(kind != "proxy" for _, kind in seats) else []
    if proxies:
        what = "proxies, not people" if len(proxies) > 1 else "a proxy, not a person"
        partners.append(f"{', '.join(proxies)} ({what})")
    named = ", ".join(list(worlds)[:_MOST_NAMED])
    named += f" and {len(worlds) - _MOST_NAMED} more" * (len(worlds) > _MOST_NAMED)
    first = f"Kitchen: {named}. Partner: {' and '.join(partners) or 'agents only'}. "
    first += f"Planner: {planners_of(groups)}."
    latencies = results.factors.get("latency", {"": None}).values()
    imposed = axis_of(results).is_latency or None not in latencies
    second = "The latency is imposed, not measured. " if imposed else ""
    second += means_over([group.estimate("score").n for group in groups], results.unit)
    if failed := results.total("thoughts_failed"):
        second += f" {failed:,.0f} of {results.total('thoughts_asked'):,.0f} thoughts failed."
    return f"{first}\n{second}"


def budget_words(budget: LatencyBudget, gain: str = "") -> tuple[str, str]:
    """Its value, and a note with its interval."""
    value, _, _, n = budget.seconds
    if value is None:
        why = f"Too few games (n = {n})" if n < LEAST_FOR_INTERVAL else "No clear gain"
        return "undefined", f"{why}. {gain}".strip()
    bounds = f"95% interval {budget.bounds}, " if budget.bounds else ""
    return budget.time(value), f"{bounds}n = {n}. {gain}".strip()


def _seats(results: Results) -> Table:
    """Who played, in the words of their own files."""
    teams: dict[tuple[str, str], dict[str, None]] = {}
    for group in results.played:
        for seat in group.abouts.items():
            teams.setdefault(seat, {})[group.team] = None
    everyone = {group.team for group in results.played}
    rows = [(*seat, "all" if set(own) == everyone else ", ".join(own)) for seat, own in teams.items()]
    return Table(("Seat", "What it is", "Teams"), rows, words=3)


def _difference(estimate: Estimate, n: int) -> TableCell:
    cell = estimate_cell(estimate, difference=True)
    return cell if estimate.n in (0, n) else cell._replace(small=f"{cell.small} (n = {estimate.n})")


def _ever_happens(plot: Plot) -> bool:
    return any(estimate.value for line in plot.lines for estimate in plot.estimates(line).values())


def _with_own_n(plot: Plot) -> Plot:
    """A measure that applies to fewer games than the score does has a smaller n."""
    sizes = sorted({estimate.n for line in plot.lines for estimate in plot.estimates(line).values()})
    n = f"n = {sizes[0]}" + f" to {sizes[-1]}" * (len(sizes) > 1)
    return plot._replace(note=n)


def _filled(plots: list[Plot]) -> list[Plot]:
    return [plot for plot in plots if any(plot.estimates(line) for line in plot.lines)]
