"""Matches participants into groups, in the order in which they came."""

import math
import time
from contextlib import suppress

from coplay.errors import Failure
from coplay.studies.running import RunningStudy, Visit
from coplay.studies.study_file import seconds

_POLL_S = 0.5
_SAVE_EVERY_S = 10


class Lobby:
    """Only somebody whose page is open can be matched, and only that time counts as waiting."""

    def __init__(self, run: RunningStudy) -> None:
        self._running = run
        self._waited: dict[str, float] = {}
        """The store keeps it too, over a reload and a restart."""

    async def wait(self, visit: Visit) -> None:
        """Until the participant is in a group, or their time is up.

        Raises:
            Interrupted: They have gone, or the server is stopping.
        """
        run, id_ = self._running, visit.participant.id
        self._waited[id_] = visit.participant.waited or 0.0
        try:
            await self._wait(visit)
        finally:
            with suppress(Failure):
                await run.stored(run.store.wait, id_, self._waited[id_])

    async def _wait(self, visit: Visit) -> None:
        run, page, id_ = self._running, visit.page, visit.participant.id
        saved = self._waited[id_]
        study, limit = run.study, seconds(run.study.file.lobby_wait)
        while True:
            run.check_present(visit)
            here = [each for each in run.visits.values() if _is_waiting(each)][: study.group_size]
            if len(here) == study.group_size and visit in here:
                await self._let_in(here)
            elif _is_waiting(visit) and self._waited[id_] >= limit and study.protocol.unmatched == "agent":
                await self._let_in([visit])
            elif _is_waiting(visit) and self._waited[id_] >= limit:
                visit.seated = True
                await run.saved(run.store.end, id_, "not_matched")
                return
            if page.closed:
                return
            waited, then = math.floor(self._waited[id_]), study.protocol.unmatched
            page.show({"phase": "lobby", "waited_s": waited, "limit_s": math.ceil(limit), "then": then})
            since = time.perf_counter()
            await run.server.until(lambda: page.closed, _POLL_S)
            self._waited[id_] += (time.perf_counter() - since) * bool(page.link)
            if self._waited[id_] > saved + _SAVE_EVERY_S:  # The server may be killed.
                await run.saved(run.store.wait, id_, saved := self._waited[id_])

    async def _let_in(self, visits: list[Visit]) -> None:
        run, waited = self._running, {}
        for visit in visits:
            visit.seated = True
            waited[visit.participant.id] = round(self._waited.get(visit.participant.id, 0), 1)
        # If one has just been erased, the others' pages come straight back.
        await run.saved(run.store.match, run.study, waited)
        for visit in visits:
            run.end_visit(visit, {"phase": "moved"})


def _is_waiting(visit: Visit) -> bool:
    return visit.participant.at.kind == "lobby" and not visit.seated and visit.page.link is not None
