"""The report's account of who took part, and of which hat stood for which condition."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

from coplay.reports.blocks import NOTHING, Block, Section, Table, Tile, Tiles, count, number
from coplay.studies.blind import partner_name
from coplay.studies.manifest import StudyManifest
from coplay.studies.records import Participant
from coplay.studies.schedule import partners_of
from coplay.studies.study_file import Exclusion

_MOST_LISTED = 200
_OUTCOMES = {
    "finished": "Finished",
    "": "Not finished: still at it, or gone with no word",
    "not_matched": "Released from the lobby with no partner",
    "screened_out": "Screened out by a question or the practice",
    "withdrawn": "Withdrew, and left their data",
}
_DEPARTURES = {
    "erased": "Erased, and in no other figure",
    "declined": "Declined, before consent",
    "screened_out": "Left at the checks of device and connection, before consent",
}


class GameQuality(NamedTuple):
    """Of one person in one scored game. The fields are named as their measures."""

    rtt_p50_ms: float | None
    focus_losses: int | None
    disconnects: int | None


def turnout(
    manifest: StudyManifest,
    people: Sequence[Participant],
    departures: Mapping[str, int],
    spent: Mapping[str, float],
    games: Sequence[GameQuality],
) -> Section:
    """Who took part.

    Args:
        manifest: The study.
        people: All who consented.
        departures: As `Store.departures` gives them.
        spent: Each one's minutes.
        games: The scored games.
    """
    minutes = [spent[each.id] for each in people if each.finished is not None]
    round_trips = [game.rtt_p50_ms for game in games if game.rtt_p50_ms]
    scored = f"of {len(games)}, and they are scored"
    tiles = [
        Tile("Completed", count(len(minutes)), f"of {len(people)} who consented"),
        _median("Duration", minutes, "min", "participants"),
        _median("Round trip", round_trips, "ms", "games, each as one person played it"),
        Tile("Games that lost the focus", count(sum(bool(game.focus_losses) for game in games)), scored),
        Tile("Games that lost the connection", count(sum(bool(game.disconnects) for game in games)), scored),
    ]
    note = "Every finished game and the answers about it count, also of those who left early."
    note += " Those who meet a rule of exclusion are left out." * bool(manifest.protocol.exclude)
    if manifest.group_size > 1:
        tiles.append(
            _median("Wait in the lobby", [e.waited for e in people if e.waited is not None], "s", "people")
        )
        note = (
            "A group is one unit: its members' games and answers under a condition are averaged first. "
            "People who were never matched are in no mean. Nor is a game that a stand-in played in or that "
            "a partner left, or any answer about its condition."
        )
    done = Counter((each.group or each.id, each.slot) for each in people if each.finished and not each.apart)
    orders = Counter(slot % manifest.block for (_, slot), size in done.items() if size == manifest.group_size)
    balance = ", ".join(str(orders[row]) for row in range(manifest.block))
    who = "Participants" if manifest.group_size == 1 else "Whole groups"
    outcomes = Counter(each.outcome for each in people)
    rows = [(words, count(outcomes[outcome])) for outcome, words in _OUTCOMES.items() if outcomes[outcome]]
    rows += [
        (words, count(departures[outcome])) for outcome, words in _DEPARTURES.items() if departures[outcome]
    ]
    blocks: list[Block] = [
        Tiles(tiles),
        f"{note} {who} who completed each of the {manifest.block} orders or assignments: {balance}.",
    ]
    return Section("Participants", [*blocks, *[Table(("Outcome", "People"), rows)] * bool(rows)])


def exclusions(rules: Sequence[Exclusion], met: Mapping[str | None, int]) -> Section:
    """How many people meet each rule, by its words, and under None how many are left out in all."""
    rows = [(rule.why, _condition(rule), count(met[rule.why])) for rule in rules]
    caption = (
        "These rules were in the study's file before anybody took part. Those who meet any are in no mean, "
        "and nor is their group. results.csv keeps their rows, with the rule under `excluded`."
    )
    table = Table(
        ("Rule", "Met when", "People"), [*rows, ("Left out in all", "", count(met[None]))], caption, 2
    )
    return Section("Exclusions", [table] if rules else [])


def _condition(rule: Exclusion) -> str:
    bounds = (("above", rule.above), ("below", rule.below))
    ways = [f"{word} {bound:g}" for word, bound in bounds if bound is not None]
    allowed = " or ".join(each if isinstance(each, str) else f"{each:g}" for each in rule.unless)
    return f"{rule.column} is " + ", or ".join([*ways, *[f"not {allowed}"] * bool(allowed)])


def hats(people: Sequence[Participant], names: Sequence[str]) -> Section:
    """What each participant's partner was called under each condition. `names` are the conditions'."""
    placed = [each for each in people if each.slot >= 0]
    rows = []
    for person in placed[:_MOST_LISTED]:
        met = {
            step.condition: f"{step.position}. {partner_name(step.hat)}" for step in partners_of(person.steps)
        }
        group = [person.group or NOTHING] if any(each.group for each in placed) else []
        rows.append([person.id, *group, *(met.get(index, NOTHING) for index in range(len(names)))])
    head = ["Participant", *["Group"] * any(each.group for each in placed), *names]
    caption = (
        "Participants know a partner only by its hat, which stands for another condition from one to the "
        "next. The number is its place in their order."
    ) + " results.csv has them all." * (len(placed) > _MOST_LISTED)
    return Section("Which hat was which", [Table(head, rows, caption, words=len(head))] if rows else [])


def _median(label: str, values: Sequence[float], unit: str, over: str) -> Tile:
    value = f"{number(median(values))} {unit}" if values else NOTHING
    return Tile(label, value, f"the median of n = {len(values)} {over}")
