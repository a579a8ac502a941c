"""The report's account of who took part, and of which hat stood for which condition."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median

from coplay.reports.blocks import NOTHING, Block, Section, Table, Tile, Tiles, count, number
from coplay.studies.blind import partner_name
from coplay.studies.manifest import StudyManifest
from coplay.studies.records import Participant
from coplay.studies.schedule import partners_of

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


def turnout(
    manifest: StudyManifest,
    people: Sequence[Participant],
    departures: Mapping[str, int],
    round_trips: Sequence[float],
    unfocused: int,
) -> Section:
    """Who took part.

    Args:
        manifest: The study.
        people: All who consented.
        departures: As `Store.departures` gives them.
        round_trips: The median of each person in each scored game, in milliseconds.
        unfocused: In how many of those a page lost the focus.
    """
    minutes = [(each.finished - each.joined) / 60 for each in people if each.finished is not None]
    tiles = [
        Tile("Completed", count(len(minutes)), f"of {len(people)} who consented"),
        _median("Duration", minutes, "min", "participants"),
        _median("Round trip", round_trips, "ms", "games, each as one person played it"),
        Tile("Games that lost the focus", count(unfocused), "they are scored"),
    ]
    note = "Every finished game and every answer counts, also of those who left early."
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
