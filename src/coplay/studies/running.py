"""What a running study's pages and games share: the store, the boards, the visits and the line."""

import asyncio
import sys
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

from coplay.errors import BadInput, Failure
from coplay.studies.blind import Boards
from coplay.studies.records import Participant
from coplay.studies.store import Store
from coplay.studies.study import Study
from coplay.studies.study_file import seconds
from coplay.web.game_server import GameServer, Interrupted
from coplay.web.page import Page

P = ParamSpec("P")
T = TypeVar("T")

RETRY_S = 2.0
GONE = "the participant's page was gone for too long"


@dataclass(eq=False)
class Visit:
    """A participant's page at one step, from the lobby or from pressing Start until that step is over."""

    participant: Participant
    briefing: str = ""
    page: Page = field(default_factory=Page)
    seated: bool = False
    """A game has taken them on."""


class RunningStudy:
    """A study while it is served. The database has a thread of its own, so that no tick waits for a disk."""

    def __init__(self, study: Study, store: Store) -> None:
        self.study, self.store = study, store
        self.boards = Boards(study)
        self.server = GameServer(study.file.max_games)
        self.hold_s = seconds(study.file.rejoin_wait)
        self.visits: dict[str, Visit] = {}
        """By participant, in the order of coming."""
        self._troubles: dict[str, Callable[[], bool]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._storing = ThreadPoolExecutor(1)

    async def stored(self, work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        """Call one of the store's methods, on the store's own thread."""
        return await asyncio.wrap_future(self._storing.submit(work, *arguments, **named))

    async def saved(self, work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
        """The same, again and again until it works, as when a full disk has been cleared.

        Raises:
            Interrupted: The server was stopped first. Its next start settles what is open.
        """
        while True:
            try:
                return await self.stored(work, *arguments, **named)
            except Failure as error:
                self.complain(str(error), recently())
            await self.server.until(lambda: False, RETRY_S)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something that outlives its request. The server waits for it before it stops."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def end_visit(self, visit: Visit, last: dict[str, Any]) -> None:
        """Show the page this, and forget it. A visit that has ended stays as it is."""
        if self.visits.get(visit.participant.id) is visit:
            del self.visits[visit.participant.id]
            visit.page.close(last)

    def check_present(self, visit: Visit) -> None:
        """Raises Interrupted if the participant has withdrawn, or their page has been gone for too long."""
        if visit.page.closed or visit.page.away_s > self.hold_s:
            raise Interrupted(GONE)

    def complain(self, text: str, holds: Callable[[], bool] | None = None) -> None:
        """Tell the researcher. Their page shows it for as long as it `holds`, or else for an hour."""
        if text not in self.troubles:
            print(f"coplay: {text}", file=sys.stderr, flush=True)
        self._troubles.pop(text, None)
        self._troubles[text] = holds or recently(3600)

    @property
    def troubles(self) -> list[str]:
        """The errors that still hold, oldest first, for the researcher alone."""
        self._troubles = {text: holds for text, holds in self._troubles.items() if holds()}
        return list(self._troubles)

    async def stop(self) -> None:
        """End every game as interrupted, and wait until each is saved."""
        self.server.stop()
        while self._tasks:
            await asyncio.wait(self._tasks)

    def close(self) -> None:
        self.server.close()
        self._storing.shutdown()


def recently(seconds: float = 5 * RETRY_S) -> Callable[[], bool]:
    """True for so long from now. By default that suits an error which each new try reports again."""
    limit = time.monotonic() + seconds
    return lambda: time.monotonic() < limit


def cause_of(error: BaseException) -> str:
    """An error in words for the researcher."""
    return str(error) if isinstance(error, BadInput | Failure) else f"{type(error).__name__}: {error}"
