"""A participant and a try at a game, as a study's database holds them."""

import json
import time
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from coplay.errors import BadInput
from coplay.studies.database import DATA, Database
from coplay.studies.schedule import Step

UNPLACED = -1
"""The slot of somebody who has not left the lobby. A group takes its place in the design when it forms."""

Ended = Literal["", "not_matched", "screened_out", "withdrawn", "erasing", "erasing_afterwards"]
"""Why somebody stopped before the end. With `erasing` they withdrew, and a game of theirs is still open.
With `erasing_afterwards` their part had ended in another way, and they have had the code for that."""
BREAK_S = 30 * 60
"""Somebody who takes no step for so long, beside a game or the lobby, is not at the study."""

Status = Literal[
    "playing",
    "finished",
    "interrupted",  # it is played again
    "stopped",  # by a cap on spending
    "unserved",  # a practice in which the participant served nothing, which is played again
    "left",  # this participant dropped out of a shared game
    "abandoned",  # it ended since a partner dropped out
    "skipped",  # it never began, since a partner had dropped out
    "erased",  # its recording went when a partner was erased
]
PlayedWith = Literal["agent", "person", "stand_in", "person_then_stand_in"]


class Participant(NamedTuple):
    """Somebody who consented, and how far they are."""

    id: str
    slot: int
    steps: list[Step]
    step: int
    joined: float
    active: float
    finished: float | None
    group: str | None = None
    member: int = 0
    """Their place in the group, which decides their seat."""
    apart: bool = False
    """They dropped out of their group. If they are back, they go on alone."""
    ended: Ended = ""
    waited: float | None = None
    """Seconds in the lobby."""

    @property
    def at(self) -> Step:
        return self.steps[self.step]

    @property
    def erasing(self) -> bool:
        return self.ended.startswith("erasing")

    @property
    def outcome(self) -> str:
        """How taking part ended for them. Empty while it goes on."""
        if self.ended:
            return "withdrawn" if self.erasing else self.ended
        return "" if self.finished is None else "finished"


class Attempt(NamedTuple):
    """One participant's try at the game of one step. A shared game has one for each of its people."""

    participant: str
    step: int
    attempt: int
    status: Status = "playing"
    cause: str = ""
    seat: int | None = None
    """None in a game of schema 1."""
    shared: str | None = None
    """The group in whose folder it is recorded, if several people began it."""
    played_with: PlayedWith = "agent"
    stand_in_tick: int | None = None
    score: int | None = None
    rating: str | None = None
    """The card after the game, as JSON. It is empty while the card is still to be filled in."""


_PARTICIPANTS = """SELECT id, slot, steps, step, joined, active, finished, group_id, member, apart, ended,
                   waited FROM participants"""
_ATTEMPTS = f"SELECT {', '.join(Attempt._fields)} FROM games"


def participants_where(database: Database, condition: str, *values: Any) -> list[Participant]:
    """Those who meet a condition in SQL, in the order of their consent. Call it inside a transaction."""
    people = []
    for row in database.execute(f"{_PARTICIPANTS} WHERE {condition} ORDER BY rowid", values):
        try:
            steps = [Step(**step) for step in json.loads(row[2])]
        except (ValueError, TypeError):
            raise BadInput(
                f"{database.folder / DATA}: the steps of {row[0]} are damaged. Restore a copy."
            ) from None
        people.append(Participant(row[0], row[1], steps, *row[3:]))
    return people


def attempts_where(database: Database, condition: str, *values: Any) -> list[Attempt]:
    """Those that meet a condition in SQL, in order. Call it inside a transaction."""
    return [
        Attempt(*row) for row in database.execute(f"{_ATTEMPTS} WHERE {condition} ORDER BY 1, 2, 3", values)
    ]


def minutes_spent(database: Database, person: Participant) -> float:
    """From consent to their last step, without breaks. Call it inside a transaction."""
    query = """SELECT given FROM answers WHERE participant = :id
               UNION SELECT started FROM games WHERE participant = :id
               UNION SELECT closed FROM games WHERE participant = :id AND closed <= :end"""
    taken = database.execute(query, {"id": person.id, "end": person.finished or time.time()})
    moments = sorted([person.joined, person.active, *(moment for (moment,) in taken)])
    longest = BREAK_S + database.manifest.playing_s + (person.waited or 0)
    return float(sum(gap for before, after in pairwise(moments) if (gap := after - before) <= longest)) / 60


def steps_json(steps: Sequence[Step]) -> str:
    """Steps as they are stored."""
    return json.dumps([step._asdict() for step in steps])


def advance(database: Database, participant: str, step: int) -> bool:
    """Move somebody on from this step, unless they have left it or the study. Call it in a transaction."""
    found = participants_where(database, "id = ? AND step = ? AND ended = ''", participant, step)
    if not found or found[0].at.kind == "done":
        return False
    steps, now = found[0].steps, time.time()
    after = next(at for at in range(step + 1, len(steps)) if not steps[at].skipped)
    row = after, now, now if steps[after].kind == "done" else None, participant
    database.execute("UPDATE participants SET step = ?, active = ?, finished = ? WHERE id = ?", row)
    return True
