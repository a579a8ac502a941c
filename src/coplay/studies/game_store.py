"""The games of a study in its database, and where their files are."""

import re
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from coplay.errors import BadInput
from coplay.match.recording import open_recording
from coplay.studies.database import DATA, Database
from coplay.studies.records import (
    Attempt,
    Participant,
    PlayedWith,
    advance,
    attempts_where,
    participants_where,
    steps_json,
)
from coplay.studies.schedule import Step, without_game
from coplay.web.game_server import GameServer

MAX_ATTEMPTS = 3
DISK_FULL = "the server's disk was full"
SERVER_FAULTS = (GameServer.STOPPED, DISK_FULL)
"""A game that these interrupt counts as no try."""

_THIS_GAME = "participant = ? AND step = ? AND attempt = ?"
_COLUMNS = (
    f"({', '.join(Attempt._fields)}, started, closed) VALUES ({', '.join('?' * (len(Attempt._fields) + 2))})"
)


class GameStore:
    """Every method commits at once, or raises Failure and changes nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def folder_of(self, participant: str, shared: str | None = None) -> Path:
        """Where a participant's own files are, or with a group's id, those of its shared games."""
        folder, name = self._database.folder, shared or participant
        if not re.fullmatch(r"[0-9a-z]+", name):
            raise BadInput(f"{folder / DATA}: {name!r:.40} is no participant's id. Restore a copy.")
        return folder / ("groups" if shared else "participants") / name

    def recording(self, game: Attempt) -> Path:
        """The path of a game's recording."""
        name = f"step{game.step + 1:02}-attempt{game.attempt}.jsonl"
        return self.folder_of(game.participant, game.shared) / name

    def labels(self, game: Attempt, step: Step) -> dict[str, Any]:
        """For the header of the game's recording."""
        manifest = self._database.manifest
        condition = "practice" if step.condition is None else manifest.conditions[step.condition].name
        whose = {"group": game.shared} if game.shared else {"participant": game.participant}
        return {"study": manifest.name, **whose, "condition": condition}

    def attempts(self, participant: Participant) -> list[Attempt]:
        """The tries at the participant's present step."""
        with self._database.reading():
            return self._attempts(participant.id, participant.step)

    def begin(self, people: Mapping[int, Participant], played_with: PlayedWith) -> dict[int, Attempt]:
        """A new try at a game, for the people in these seats. Empty if any has moved on, or left."""
        database, now = self._database, time.time()
        with database.writing():
            query = "UPDATE participants SET active = ? WHERE id = ? AND step = ? AND ended = ''"
            if not all(
                database.execute(query, (now, each.id, each.step)).rowcount for each in people.values()
            ):
                return {}
            tries = [game.attempt for each in people.values() for game in self._attempts(each.id, each.step)]
            games = {}
            for seat, each in people.items():
                game = Attempt(
                    each.id, each.step, max(tries, default=0) + 1, seat=seat, played_with=played_with
                )
                games[seat] = game._replace(shared=each.group if len(people) > 1 else None)
                database.execute(f"INSERT INTO games {_COLUMNS}", (*games[seat], now, None))
            return games

    def skip(self, participant: Participant, cause: str) -> None:
        """Pass over a game that cannot take place, and over all that depends on it."""
        database, now, step = self._database, time.time(), participant.step
        with database.writing():
            if self._pass_over(participant.id, step):
                number = len(self._attempts(participant.id, step)) + 1
                game = Attempt(participant.id, step, number, "skipped", cause, played_with="person")
                database.execute(f"INSERT INTO games {_COLUMNS}", (*game, now, now))

    def settle(self, games: Sequence[Attempt], practice_tries: int = 0) -> None:
        """Save how these games stand. Each participant moves on, unless theirs is to be played again."""
        database = self._database
        with database.writing():
            for game in games:
                database.execute(
                    """UPDATE games SET status = :status, cause = :cause, played_with = :played_with,
                       stand_in_tick = :stand_in_tick, score = :score, rating = :rating
                       WHERE participant = :participant AND step = :step AND attempt = :attempt""",
                    game._asdict(),
                )
                self._go_on(game, practice_tries)

    def _go_on(self, game: Attempt, practice_tries: int) -> None:
        database, (id_, step) = self._database, game[:2]
        alike = [each for each in self._attempts(id_, step) if each.status == game.status]
        tries = sum(each.cause not in SERVER_FAULTS for each in alike)
        is_lost = game.status == "interrupted" and tries >= MAX_ATTEMPTS
        people = participants_where(database, "id = ?", id_)
        is_test = practice_tries and any(each.steps[step].condition is None for each in people)
        if game.status == "left":
            database.execute("UPDATE participants SET apart = 1 WHERE id = ?", (id_,))
        if (game.status == "unserved" and tries >= practice_tries) or (is_lost and is_test):
            database.execute(
                "UPDATE participants SET ended = 'screened_out' WHERE id = ? AND ended = ''", (id_,)
            )
        elif is_lost or game.status == "left":
            self._pass_over(id_, step)
        elif game.status not in ("playing", "unserved", "interrupted"):
            advance(database, id_, step)

    def _pass_over(self, participant: str, step: int) -> bool:
        """Move somebody on without the game of this step. False if they are no longer at it."""
        for person in participants_where(
            self._database, "id = ? AND step = ? AND ended = ''", participant, step
        ):
            row = steps_json(without_game(person.steps, step)), participant
            self._database.execute("UPDATE participants SET steps = ? WHERE id = ?", row)
        return advance(self._database, participant, step)

    def release(self, games: Sequence[Attempt]) -> None:
        """Nothing more will be written for these games. One that never began is forgotten."""
        with self._database.writing():
            for game in games:
                if self.recording(game).exists():
                    query = f"UPDATE games SET closed = ? WHERE {_THIS_GAME}"
                    self._database.execute(query, (time.time(), *game[:3]))
                else:
                    self._database.execute(f"DELETE FROM games WHERE {_THIS_GAME}", game[:3])

    def recover(self) -> None:
        """Settle the games that were under way when a server died, by what their recordings say."""
        with self._database.reading():
            games = attempts_where(self._database, "closed IS NULL")
        for game in games:
            if game.status == "playing" and _played_out(self.recording(game)):
                self.settle([game._replace(status="finished")])
            elif game.status == "playing":
                self.settle([game._replace(status="interrupted", cause=GameServer.STOPPED)])
            self.release([game])

    def unrated(self, participant: str) -> Attempt | None:
        """The game whose card the participant has yet to fill in."""
        with self._database.reading():
            return next(
                iter(attempts_where(self._database, "participant = ? AND rating = ''", participant)), None
            )

    def rate(self, participant: str, step: int, rating: str) -> bool:
        """Save the card after the game of this step. False if it had been filled in: the first stands."""
        with self._database.writing():
            query = "UPDATE games SET rating = ? WHERE participant = ? AND step = ? AND rating = ''"
            return bool(self._database.execute(query, (rating, participant, step)).rowcount)

    def of(self, participant: str) -> list[Attempt]:
        """All of a participant's tries."""
        with self._database.reading():
            return attempts_where(self._database, "participant = ?", participant)

    def _attempts(self, participant: str, step: int) -> list[Attempt]:
        return attempts_where(self._database, "participant = ? AND step = ?", participant, step)


def _played_out(path: Path) -> bool:
    try:
        return open_recording(path).complete
    except BadInput:
        return False
