"""The section of a bench's report that says where the candidate lost its points against the ceiling."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from coplay.experiments.folder import Slot
from coplay.match.recording import open_recording
from coplay.measures.facts import guesses_of
from coplay.measures.losses import CAUSES, KNOWN, LATE, MISSED, WRONG
from coplay.reports.blocks import Block, Chart, Table, TableCell
from coplay.reports.style import printable
from coplay.suite import charts
from coplay.suite.design import CANDIDATE, CEILING, FLOOR
from coplay.suite.scenarios import Scenario
from coplay.suite.scores import BenchGames, BenchResult, scale_of
from coplay.suite.wording import NOTHING, over_seeds, points, total_name

ELSEWHERE = "elsewhere"
_TITLES = {
    MISSED: "Missed",
    WRONG: "Wrong",
    LATE: "Too late",
    KNOWN: "Known, not cooked",
    ELSEWHERE: "Elsewhere",
}
_MEANINGS = (
    "Each hidden order that ran out is put down to what the candidate's plans said of it. Missed: they named "
    "nothing in its place. Wrong: they named another dish. Too late: the plan that had it, or could have had "
    "it, arrived after most of its time was gone. Known, not cooked: they had it for most of its time. "
    "Elsewhere is the rest of the gap, such as waste, orders that were in plain sight, and those that a "
    "quicker team would have been given besides."
)
_METHOD = (
    "An order counts for what it would have paid and what its expiry cost. A favourite dish counts for the "
    "ceiling's lead over the floor, times the share of the game in which the plan lacked it. Where these "
    "exceed the gap, since the ceiling loses orders too, they are scaled down to it. A scenario in which the "
    "candidate is ahead of the ceiling counts as 0."
)
_LEAD_IN_TICKS = 20
_LINES_SHOWN = 2


class _Loss(NamedTuple):
    cause: str
    dish: str
    points: float
    tick: int
    slot: Slot
    seat: int
    is_order: bool


def lost_points(games: BenchGames, result: BenchResult) -> list[Block]:
    """The gap to the ceiling by cause, in each family, and the costliest moment of each cause."""
    if not games.scored:
        return []
    if games.losses(games.scored[0])[0][1] is None:
        return [f"`{result.name}` is no `coplay.Agent`, so its games do not show what it believed."]
    losses = {each.name: list(_losses(games, each)) for each in games.scored}
    rows = {
        family: _mean([_gap(games, each, losses[each.name]) for each in scenarios])
        for family, scenarios in games.families.items()
    }
    rows = {total_name(result): _mean(list(rows.values())), **rows}
    orders = {
        family: Counter(loss.cause for each in scenarios for loss in losses[each.name] if loss.is_order)
        for family, scenarios in {total_name(result): games.scored, **games.families}.items()
    }
    cells: list[list[str | TableCell]] = [
        [
            name,
            TableCell(points(sum(row.values())), strong=True),
            *(TableCell(points(row[cause]), _orders(orders[name][cause])) for cause in _TITLES),
        ]
        for name, row in rows.items()
    ]
    titled = {name: {_TITLES[cause]: lost for cause, lost in row.items()} for name, row in rows.items()}
    caption = f"The score that `{result.name}` lacks of 100. {over_seeds(result.seeds)}, with no interval."
    return [
        _MEANINGS,
        Chart("losses", charts.lost_by_cause(titled), caption),
        Table(["Family", "Short of 100", *_TITLES.values()], cells, f"{caption} {_METHOD}"),
        _moments(games, [loss for each in losses.values() for loss in each]),
    ]


def _losses(games: BenchGames, scenario: Scenario) -> Iterator[_Loss]:
    lead = max(_lead(games, scenario, FLOOR), 0)
    for slot, found in games.losses(scenario):
        seat = scenario.candidate_among(slot.cell.seats)
        for cause, dish, lost, tick in (found or {}).get("orders", ()):
            yield _Loss(cause, dish, lost, tick, slot, seat, is_order=True)
        for cause, dish, ticks, tick in (found or {}).get("favourites", ()):
            length = (games.folder.digest(slot) or {})["result"]["ticks"]
            yield _Loss(cause, dish, lead * ticks / length, tick, slot, seat, is_order=False)


def _lead(games: BenchGames, scenario: Scenario, team: str) -> float:
    """The ceiling's mean points less a team's."""
    return float((games.points([scenario], CEILING) - games.points([scenario], team)).mean())


def _gap(games: BenchGames, scenario: Scenario, losses: Sequence[_Loss]) -> dict[str, float]:
    """On the suite's scale."""
    gap = max(_lead(games, scenario, CANDIDATE), 0)
    lost = {cause: sum(e.points for e in losses if e.cause == cause) / games.design.seeds for cause in CAUSES}
    kept = min(1, gap / (sum(lost.values()) or 1))
    lost = {cause: each * kept for cause, each in lost.items()}
    lost[ELSEWHERE] = max(gap - sum(lost.values()), 0)
    headroom = float(scale_of(*(games.points([scenario], team).mean() for team in (FLOOR, CEILING))))
    return {cause: 100 * each / headroom for cause, each in lost.items()}


def _mean(rows: Sequence[dict[str, float]]) -> dict[str, float]:
    return {cause: fmean(row[cause] for row in rows) for cause in _TITLES}


def _orders(count: int) -> str:
    return f"{count:,} order{'s' * (count > 1)}" if count else ""


def _moments(games: BenchGames, losses: Sequence[_Loss]) -> Table | str:
    # A game's first plan is asked for before anything has been said, so its moment shows little.
    ranked = sorted(losses, key=lambda each: (-each.points, not each.tick))
    worst = (next((each for each in ranked if each.cause == cause), None) for cause in CAUSES)
    rows = [_moment(games, loss) for loss in worst if loss]
    caption = (
        "The costliest loss of each kind. In this folder, its command opens the game just before that "
        "moment, where each thought can be read beside the truth."
    )
    head = ["Cause", "Hidden", "Last said to it", "Its next plan named", "Watch it"]
    return Table(head, rows, caption, words=len(head)) if rows else ""


def _moment(games: BenchGames, loss: _Loss) -> list[str | TableCell]:
    path = games.folder.recording(loss.slot)
    recording, said, named = open_recording(path), list[str](), None
    for frame in recording.frames():
        heard = (each.message.text for each in frame.messages if loss.seat in each.reached)
        said += filter(None, heard) if frame.tick < loss.tick else ()
        own = (each for seat, each in frame.thoughts if seat == loss.seat and each.status != "asked")
        if thought := next((each for each in own if each.asked >= loss.tick), None):
            named = ", ".join(dish for _, dish in guesses_of(thought.plan or {})) or "no dish"
            break
    place = path.relative_to(games.folder.path).as_posix()
    seconds = loss.tick * recording.world.tick_ms / 1000
    at = f"{loss.slot.cell.world}, seed {loss.slot.seed}, at {seconds:.0f}\N{NO-BREAK SPACE}s"
    return [
        TableCell(_TITLES[loss.cause], f"{points(loss.points)} points", strong=True),
        f"{'An order of' if loss.is_order else 'The favourite,'} {loss.dish}",
        " ".join(f"“{printable(line, 160)}”" for line in said[-_LINES_SHOWN:]) or NOTHING,
        named or NOTHING,
        TableCell(at, f"coplay replay {place} --from {max(0, loss.tick - _LEAD_IN_TICKS)}", link=place),
    ]
