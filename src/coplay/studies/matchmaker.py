"""Takes participants from pressing Start to a game: the lobby, the wait for their group, and stand-ins."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress

from coplay.errors import BadInput, Failure
from coplay.studies.erasure import InAGame, erase
from coplay.studies.lobby import Lobby
from coplay.studies.records import Participant
from coplay.studies.running import RETRY_S, RunningStudy, Visit, cause_of, recently
from coplay.studies.study_file import seconds
from coplay.studies.study_game import PARTNER_GONE, StudyGame
from coplay.web import wire
from coplay.web.game_server import Interrupted
from coplay.web.page import Page

_MOST_WAITING = 500
_POLL_S = 0.5


class Matchmaker:
    """Every visit and every game of a running study begins here."""

    def __init__(self, run: RunningStudy) -> None:
        self._running, self._lobby = run, Lobby(run)
        self.games: list[StudyGame] = []
        """In the order of coming, until each is closed."""

    async def page_of(self, hello: wire.PageHello) -> Page | str:
        """The participant's visit to this step, which may be new, or the phase to turn them away with."""
        run = self._running
        participant = await run.stored(run.store.find, hello.token)
        if participant is None or participant.ended or participant.step != hello.step:
            return "moved"
        if visit := run.visits.get(participant.id):
            if visit.participant.step == hello.step:
                return visit.page
            run.end_visit(visit, {"phase": "moved"})
        if hello.rejoins or participant.at.kind not in ("game", "lobby"):
            return "moved"
        room = run.study.file.max_games * run.study.group_size
        if run.server.stopping:
            return "stopped"
        if len(run.visits) >= room + _MOST_WAITING:
            return "crowded"
        run.visits[participant.id] = visit = Visit(participant, hello.briefing)
        run.spawn(self._attend(visit))
        return visit.page

    async def withdraw(self, participant: Participant, erases: bool) -> None:
        """End somebody's part now. A game that they are in goes on without them, or ends."""
        run = self._running
        await run.stored(run.store.end, participant.id, "erasing" if erases else "withdrawn")
        if visit := run.visits.get(participant.id):
            run.end_visit(visit, {"phase": "moved"})
        for game in self.games:
            game.take_rating(participant.id, None)
        if erases and not participant.erasing:
            run.spawn(self.erase(participant.id))

    async def erase(self, participant: str) -> None:
        """Erase somebody who asked for it, once their games have closed, or else at the next start."""
        run = self._running
        with suppress(Interrupted):
            while True:
                try:
                    if (await run.stored(erase, run.store.folder, participant)).had_report:
                        gone = "A participant erased their data, so the report is gone. Make it again."
                        run.complain(gone, lambda: not (run.store.folder / "report.html").exists())
                    return
                except InAGame:
                    await run.server.until(lambda: False, _POLL_S)
                except (BadInput, Failure) as error:
                    people, _ = await run.saved(run.store.everyone)
                    if all(each.id != participant for each in people):
                        return
                    run.complain(f"{participant} asked to be erased, which has to wait: {error}", recently())
                    await run.server.until(lambda: False, RETRY_S)

    async def _attend(self, visit: Visit) -> None:
        run, last = self._running, "moved"
        try:
            if visit.participant.at.kind == "lobby":
                await self._lobby.wait(visit)
            elif await self._gather(visit):
                return
        except Interrupted:
            last = "stopped" if run.server.stopping else "moved"
        except Exception as error:
            last = "failed"
            run.complain(f"The game of {visit.participant.id} failed: {cause_of(error)}")
        run.end_visit(visit, {"phase": last})

    async def _gather(self, visit: Visit) -> bool:
        """Wait for the rest of the group to press Start. True once a game has taken the visit on."""
        run, step = self._running, visit.participant.step
        limit = time.perf_counter() + seconds(run.study.file.partner_wait)
        while True:
            expected = await run.saved(run.store.expected, run.study, visit.participant)
            if visit.seated or not expected:
                return visit.seated
            run.check_present(visit)
            visits = [each for person in expected if (each := run.visits.get(person.id))]
            here = [each for each in visits if each.participant.step == step and each.page.link]
            if visit in here and len(here) == len(expected):
                await self._start([each for each in here if not each.seated])
                return True
            if (left := limit - time.perf_counter()) <= 0 and visit in here:
                absent = {person.id for person in expected} - {each.participant.id for each in here}
                await run.saved(run.store.part, sorted(absent))
                continue
            visit.page.show({"phase": "gathering", "left_s": max(0, math.ceil(left))})
            await run.server.until(lambda: visit.seated or visit.page.closed, _POLL_S)
            if visit.seated:
                return True

    async def _start(self, visits: Sequence[Visit]) -> None:
        run, first = self._running, visits[0].participant
        study, shared = run.study, run.study.is_shared(first.at.condition)
        for visit in visits:
            visit.seated = True
        # Somebody who was never matched is here because the study gives such people an agent.
        if shared and len(visits) < study.group_size and first.group and study.protocol.dropout == "end":
            try:
                for visit in visits:
                    await run.saved(run.store.games.skip, visit.participant, PARTNER_GONE)
            finally:
                for visit in visits:
                    run.end_visit(visit, {"phase": "skipped"})
            return
        for people in [visits] if shared else [[visit] for visit in visits]:
            StudyGame(run, self.games, people)
