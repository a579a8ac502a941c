"""One game of a study, from the wait for a kitchen to the closing of its recording."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from coplay.files.saving import NO_ROOM
from coplay.games.setup import Setup
from coplay.match.game import Game
from coplay.studies.blind import Blindfold
from coplay.studies.game_store import DISK_FULL
from coplay.studies.participant_files import copy_memories, personal
from coplay.studies.records import Attempt, PlayedWith, Status
from coplay.studies.running import GONE, RunningStudy, Visit, cause_of
from coplay.studies.study import people_seats, seating
from coplay.ui.scene.tutorial import Tutorial
from coplay.web import wire
from coplay.web.game_server import GameServer, Interrupted
from coplay.web.live_game import LiveGame
from coplay.web.player import WebPlayer, is_undelayed

PARTNER_GONE = "a partner dropped out"
WITHDREW = "the participant withdrew"
_RATING_S = 180.0
"""For so long after a game, a rating still reaches its agents and its recording."""


class StudyGame:
    """A task of its own, which outlives any one page. A page is told a `phase`, and never a cause.

    Args:
        run: The study.
        games: Its open games, in the order of coming. This one joins them until it is closed.
        visits: Its people, all at one step. Stand-ins take any other `keyboard` seats.
    """

    def __init__(self, run: RunningStudy, games: list["StudyGame"], visits: Sequence[Visit]) -> None:
        self._running, self._games = run, games
        study, first = run.study, visits[0].participant
        self.step = step = first.at
        self.visits = {study.game_of(step.condition, each.participant.member)[1]: each for each in visits}
        """By seat, without those who have dropped out."""
        self.setup = study.game_of(step.condition, first.member)[0]
        self.live: LiveGame | None = None
        self.state = "waiting"
        """Then `playing` from when it has a kitchen, and `over`."""
        self._attempts: dict[int, Attempt] = {}
        self._tutorial: Tutorial | None = None
        self._ratings: dict[int, wire.Rating | None] = {}
        games.append(self)
        self.task = run.spawn(self._run())

    def take_rating(self, participant: str, rating: wire.Rating | None) -> None:
        """The card after this game, if it is over and this participant was in it. None is no card."""
        for seat, visit in self.visits.items():
            if visit.participant.id == participant and self.state == "over":
                self._ratings.setdefault(seat, rating)

    async def _run(self) -> None:
        run, last = self._running, "moved"
        try:
            await self._close_earlier_games()
            await self._wait_for_room()
            self.state = "playing"
            await self._play()
        except Interrupted:
            last = "stopped" if run.server.stopping else "moved"
        except Exception as error:
            last = "failed"
            self._complain(error)
        finally:
            self.state = "over"
            with suppress(Interrupted):
                await run.saved(run.store.games.release, list(self._attempts.values()))
            self._games.remove(self)
            for visit in self.visits.values():
                run.end_visit(visit, {"phase": last})

    async def _close_earlier_games(self) -> None:
        """An agent saves its memory as its game closes, and the next game reads it."""
        people = {visit.participant.id for visit in self.visits.values()}
        earlier = self._games[: self._games.index(self)]
        for game in earlier:
            if game.state == "over" and people >= {visit.participant.id for visit in game.visits.values()}:
                for participant in people:
                    game.take_rating(participant, None)
                await asyncio.wait([game.task])

    def _place(self) -> int:
        """In the line for a kitchen, from 1, or 0 if there is room."""
        line = [game for game in self._games if game.state != "over"]
        return max(0, line.index(self) + 1 - self._running.study.file.max_games)

    async def _wait_for_room(self) -> None:
        run, pages = self._running, [visit.page for visit in self.visits.values()]
        if not self._place():
            return
        while place := self._place():
            for visit in self.visits.values():
                run.check_present(visit)
                if visit.page.shown.get("place") != place:
                    visit.page.show({"phase": "waiting", "place": place})
            await run.server.until(lambda: False, 0.2 * min(place, 5))
        for page in pages:
            page.show({"phase": "free"})
        await run.server.until(lambda: all(page.click or page.closed for page in pages), run.hold_s)
        if not any(page.click for page in pages):
            raise Interrupted("nobody came")

    async def _play(self) -> None:
        run, games, step = self._running, self._running.store.games, self.step
        missing = [seat for seat in people_seats(self.setup) if seat not in self.visits]
        played_with: PlayedWith = "stand_in" if missing else "person" if len(self.visits) > 1 else "agent"
        people = {seat: visit.participant for seat, visit in self.visits.items()}
        self._attempts = await run.stored(games.begin, people, played_with)
        if not (first := next(iter(self._attempts.values()), None)):
            return
        setup = await self._own_files(seating(self.setup, run.study.stand_in, missing))
        players = [self._player(seat, visit, setup) for seat, visit in self.visits.items()]
        self.live = live = LiveGame(run.server, players, hold_s=run.hold_s, on_gone=self._on_gone)
        briefings = {
            seat: visit.briefing
            for seat, visit in self.visits.items()
            if run.boards.of(step, visit.participant.member)["asksBriefing"]
        }
        path, labels = games.recording(first), games.labels(first, step)
        try:
            async with live.opened(setup, step.seed, path, briefings, labels) as game:
                await self._tick(live, game)
                await self._take_ratings(game)
        except Interrupted:
            raise
        except Exception as error:
            if self.state == "over" or not path.exists():
                raise
            self._complain(error)
            no_room = isinstance(reason := error.__context__, OSError) and reason.errno in NO_ROOM
            await self._settle("interrupted", DISK_FULL if no_room else cause_of(error), "interrupted")

    async def _own_files(self, written: Setup) -> Setup:
        """The game with its agents' caches and memories beside its recording, where erasure finds them."""
        run = self._running
        folder = run.store.games.recording(next(iter(self._attempts.values()))).parent
        setup = personal(written, folder, run.study.condition(self.step.condition).name)
        await run.server.aside(lambda: copy_memories(written, setup))
        return setup

    def _player(self, seat: int, visit: Visit, setup: Setup) -> WebPlayer:
        run, member = self._running, visit.participant.member
        names = [each["name"] for each in run.boards.of(self.step, member)["seats"]]
        keyboard = run.boards.seat(self.step.condition, member)
        if self.step.condition is None:
            self._tutorial = Tutorial(setup.world, seat, keyboard)
        lens, walks = (
            Blindfold(run.study, setup, names, self._tutorial),
            is_undelayed(setup.seats[seat].setup),
        )
        return WebPlayer(visit.page, seat, keyboard, lens, walks and run.study.walks)

    async def _tick(self, live: LiveGame, game: Game) -> None:
        if self._tutorial:
            self._tutorial.ends(game)
        try:
            await live.run()
        except Interrupted as error:
            game.finish("incomplete", cause := str(error))
            if cause == PARTNER_GONE:
                return await self._settle("abandoned", cause, "abandoned")
            phase = "stopped" if cause == GameServer.STOPPED else "interrupted"
            return await self._settle("interrupted", cause, phase)
        if game.status != "finished" and not (self._tutorial and self._tutorial.done):
            await self._settle("stopped", game.reason, "over")
        elif self._tutorial and not self._tutorial.passed and self._running.study.file.practice_tries:
            await self._settle("unserved", "the participant served no dish", "over")
        else:
            await self._settle("finished", "", "over")

    async def _on_gone(self, player: WebPlayer) -> None:
        """Somebody has withdrawn, or has been away for too long."""
        run, live, seat = self._running, self.live, player.seat
        assert live is not None and seat is not None
        cause = WITHDREW if player.page.closed else GONE
        others = [each.page for each in live.players if each is not player and not each.page.closed]
        # If all are away it is nobody's doing, and they can all play it again.
        if not any(page.link or player.page.closed for page in others):
            raise Interrupted(cause)
        visit, attempt = self.visits.pop(seat), self._attempts[seat]
        self._attempts[seat] = left = attempt._replace(status="left", cause=cause)
        await run.saved(run.store.games.settle, [left])
        run.end_visit(visit, {"phase": "moved"})
        if run.study.protocol.dropout == "end":
            raise Interrupted(PARTNER_GONE)
        setup = await self._own_files(seating(self.setup, run.study.stand_in, [seat]))
        await live.replace(player, setup.seats[seat])
        for each in self.visits:
            attempt = self._attempts[each]
            if attempt.played_with == "person":
                tick = live.game.match.state.tick
                self._attempts[each] = attempt._replace(
                    played_with="person_then_stand_in", stand_in_tick=tick
                )
        await run.saved(run.store.games.settle, [self._attempts[each] for each in self.visits])

    async def _settle(self, status: Status, cause: str, phase: str) -> None:
        """Save how the game ended, and only then tell its people."""
        run, live = self._running, self.live
        assert live is not None
        players = [player for player in live.players if player.seat in self.visits]
        for seat, visit in self.visits.items():
            visit.page.show({"phase": "saving"})
            asks = run.boards.of(self.step, visit.participant.member)["asksRating"]
            self._attempts[seat] = self._attempts[seat]._replace(
                status=status,
                cause=cause,
                score=live.game.match.state.score if phase == "over" else None,
                rating="" if asks and status in ("finished", "stopped") else None,
            )
        ended = [self._attempts[seat] for seat in self.visits]
        await run.saved(run.store.games.settle, ended, run.study.file.practice_tries)
        self.state = "over"
        for player in players:
            assert player.seat is not None
            asks_rating = self._attempts[player.seat].rating is not None
            last: dict[str, Any] = {"phase": phase}
            if phase == "over":
                score = live.game.match.state.score
                tally = player.lens.scenes.points.tally(score)
                last = player.state(phase) | {"asksRating": asks_rating, "score": score, "tally": tally}
            if player.page.closed or not asks_rating:
                self._ratings[player.seat] = None
            run.end_visit(self.visits[player.seat], last)

    async def _take_ratings(self, game: Game) -> None:
        with suppress(Interrupted):
            await self._running.server.until(lambda: self._ratings.keys() >= self.visits.keys(), _RATING_S)
        for seat, rating in self._ratings.items():
            if rating and rating.messages():
                game.debrief(seat, rating.messages())

    def _complain(self, error: Exception) -> None:
        people = " and ".join(visit.participant.id for visit in self.visits.values())
        self._running.complain(f"The game of {people} failed: {cause_of(error)}")
