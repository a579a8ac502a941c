"""The sections that account for the games: time, beliefs, thoughts and their cost, talk, and one game."""

from collections import Counter

from coplay.errors import BadInput
from coplay.measures.statistics import Floats
from coplay.measures.token_fit import fit_tokens
from coplay.reports import charts
from coplay.reports.blocks import (
    NOTHING,
    Block,
    Chart,
    Section,
    Table,
    TableCell,
    count,
    heading,
    number,
    span,
    without_empty_columns,
)
from coplay.reports.comparisons import axis_of, label
from coplay.reports.outcomes import planners_of
from coplay.reports.results import Group, Results
from coplay.reports.timeline import timeline

_MOST_BARS = 44
_MOST_COLUMNS = 10
_TALK = ("messages", "initiative_entropy", "requests", "requests_done", "request_ack_s", "request_done_s")
_CONTROL = (
    *("announcements_kept", "rule_violations", "questions_answered", "halts", "proposals_accepted"),
    *("feedback_s", "interventions"),
)


def time_use(results: Results) -> Section:
    axis, pooled = axis_of(results), len(results.played) > _MOST_BARS
    rows: dict[str, dict[str, Counter[str]]] = {}
    games: Counter[str] = Counter()
    for group in results.played:
        level = f" · {axis.key} {level}" if axis.key and (level := axis.level_of(group)) else ""
        row = rows.setdefault(name := group.team + level if pooled else label(results, group), {})
        games[name] += group.games
        for side, time in group.time.items():
            row.setdefault(side, Counter()).update(time)
    caption = (
        f"Shares of all the ticks of n = {span(list(games.values()))} games a bar, with no interval. "
        "Working is using a station with effect, and blocked is a step that was prevented. "
        "All but working and walking count as idle."
    )
    caption += " Kitchens and the other settings are pooled." * pooled
    return Section(
        "Where the time went", [Chart("time", charts.time_shares(list(rows.items())[:200]), caption)]
    )


def beliefs(results: Results) -> Section:
    teams: dict[str, Floats] = {}
    for group in results.played:
        if group.horizons.any():
            teams[group.team] = teams.get(group.team, 0) + group.horizons
    if not teams:
        return Section("Belief accuracy", ["No agent declared a belief about where its partner was going."])
    rows: list[list[str | TableCell]] = []
    for team, tallies in teams.items():
        ticks, right, nearest = tallies.sum(axis=0)
        role = _mean_cell("role_accuracy", *(group for group in results.played if group.team == team))
        rows.append([team, count(ticks), number(right / ticks), number(nearest / ticks), role])
    games = [sum(group.games for group in results.played if group.team == team) for team in teams]
    caption = (
        "How often an agent's best guess named the station that its partner used next, over all the guesses "
        f"of n = {span(games)} games a team, with no interval."
    )
    if any(kind == "proxy" for group in results.played for _, kind in group.seats):
        caption += " On proxies this is optimistic, since they share the agent's skills."
    head = ("Team", "Guesses", "Goal accuracy", "Nearest suitable station", "Role accuracy")
    chart = Chart(
        "beliefs", charts.guesses(teams, list(dict.fromkeys(group.team for group in results.played))), caption
    )
    return Section("Belief accuracy", [chart, without_empty_columns(Table(head, rows))])


def thoughts(results: Results) -> Section:
    groups = [group for group in results.played if group.totals]
    title = "Thoughts, tokens and cost"
    if not groups:
        return Section(title, ["No seat had a slow mind, so there were no thoughts, tokens or cost."])
    head = ["Condition", "Planner", "Asked", "Applied", "Dropped", "Failed"]
    head += ["Effective latency (s)", "Plan age (s)", "Tokens in", "Tokens out", "Cost (USD)"]
    caption = (
        "Totals over each condition's games. Effective latency runs from question to answer in whole ticks: "
        "each game's median, averaged."
    )
    table = Table(head, [_thought_row(results, group) for group in groups], caption, words=2)
    blocks: list[Block] = [without_empty_columns(table)]
    if not any("tokens_in" in group.totals for group in groups):
        blocks.append("No tokens were reported and nothing was charged: only a language model uses tokens.")
    elif not any("cost_usd" in group.totals for group in groups):
        blocks.append("The model has no known price, so there is no cost to give.")
    blocks += _fitted_latencies(groups)
    errors: Counter[str] = sum((group.errors for group in groups), Counter())
    if errors:
        rows = [[cause, count(times)] for cause, times in errors.most_common(10)]
        blocks.append(Table(("Why thoughts failed", "Thoughts"), rows))
    return Section(title, blocks)


def delays(results: Results) -> Section:
    caption = "The mean delay of the seats that have one, once it is rounded up to whole ticks."
    return Section(
        "Effective delays", _means(results, ("see_delay_s", "act_delay_s", "say_delay_s"), caption)
    )


def talk(results: Results) -> Section:
    spoke = any(
        group.mean(name) for group in results.played for name in ("messages", "interventions", "halts")
    )
    caption = (
        "Each is a mean over the n games in which that measure applies. "
        "Within a game, counts are summed over the seats, and times and shares averaged."
    )
    tables = _means(results, _TALK + _CONTROL, caption) if spoke else []
    if tables and len(tables[0].head) > _MOST_COLUMNS:
        tables = [*_means(results, _TALK, ""), *_means(results, _CONTROL, caption)]
    return Section("Talk and workload", tables)


def one_game(results: Results) -> Section:
    """The middle condition of the first team that thinks and talks: chosen by place, never by result."""
    groups = [group for group in results.played if group.totals] or results.played
    groups = [group for group in groups if group.mean("messages")] or groups
    groups = [group for group in groups if (group.world, group.team) == (groups[0].world, groups[0].team)]
    group = groups[len(groups) // 2]
    try:
        blocks = timeline(group.example) if group.example else []
    except BadInput as error:
        blocks = [str(error)]
    # A study keeps each recording in the folder of its participant or group.
    whose = f", played by `{group.example.parent.name}`" if group.example and not results.seeds else ""
    return Section("One game", [f"The first game of {label(results, group)}{whose}.", *blocks])


def _fitted_latencies(groups: list[Group]) -> list[Table]:
    rows = []
    for model in dict.fromkeys(model for group in groups for model in group.calls):
        calls = [call for group in groups for call in group.calls.get(model, ())]
        if fit := fit_tokens(calls):
            overlapped = sum(call[2] for call in calls)
            rows.append([model, str(fit), count(len(calls)), count(overlapped), count(fit.calls)])
    caption = (
        "The time to the first token and the tokens a second that fit what the calls really took. As the "
        "setting latency, it gives the same game on any machine. Calls that overlapped may have slowed each "
        "other, and are left out if enough others remain."
    )
    head = ("Model", "Fitted latency", "Calls", "Overlapped", "Used in the fit")
    return [Table(head, rows, caption, words=2)] if rows else []


def _thought_row(results: Results, group: Group) -> list[str | TableCell]:
    totals = group.totals
    failed, cost = totals.get("thoughts_failed"), totals.get("cost_usd")
    median, highest = _mean_cell("latency_p50_s", group), number(group.mean("latency_p95_s"))
    return [
        label(results, group),
        planners_of([group]).removesuffix(" (not a language model)"),
        *(count(totals.get(f"thoughts_{fate}")) for fate in ("asked", "applied", "dropped")),
        TableCell(count(failed), strong=bool(failed)),
        median if highest == median.text else median._replace(small=f"p95 {highest}, {median.small}"),
        _mean_cell("plan_age_s", group),
        count(totals.get("tokens_in")),
        count(totals.get("tokens_out")),
        NOTHING if cost is None else f"{cost:,.4f}",
    ]


def _mean_cell(name: str, *groups: Group) -> TableCell:
    """A mean over these conditions' games, with the number of games in which the measure applies."""
    if not (games := sum(group.games_with(name) for group in groups)):
        return TableCell(NOTHING)
    total = sum((group.mean(name) or 0) * group.games_with(name) for group in groups)
    return TableCell(number(total / games), f"n = {games}")


def _means(results: Results, names: tuple[str, ...], caption: str) -> list[Table]:
    """A table of those measures that are not nothing in every condition."""
    shown = [name for name in names if any(group.mean(name) for group in results.played)]
    shown += [name for name in ("rule_violations",) if name in names and name not in shown]
    rows: list[list[str | TableCell]] = [
        [label(results, group), *(_mean_cell(name, group) for name in shown)] for group in results.played
    ]
    table = without_empty_columns(Table(["Condition", *map(heading, shown)], rows, caption))
    return [table] if len(table.head) > 1 else []
