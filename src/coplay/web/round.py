"""One round of `coplay play --web`: the card before the game, the game, and the card after it."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from coplay.errors import BadInput
from coplay.games.fork import Fork
from coplay.games.par import par_of
from coplay.games.setup import Setup
from coplay.games.window_keys import starting_latency_ms
from coplay.human_input.keyboard.hotkeys import spoken
from coplay.human_input.keyboard.keymap import Keymap, load_keymap
from coplay.match.game import Game
from coplay.match.view import View
from coplay.ui.scene.ending import par_words, stars, tally
from coplay.ui.scene.names import robots_of, seat_names
from coplay.ui.scene.scene import still
from coplay.web.boards import SpriteSheets, key_facts, kitchen_facts, seat_looks
from coplay.web.game_server import GameServer, Interrupted
from coplay.web.live_game import LiveGame
from coplay.web.page import Page
from coplay.web.player import Lens, WebPlayer
from coplay.web.seats import BrowserSeat
from coplay.worlds.numbering import seat_number

_RELOAD_S = 15.0
"""For so long, the others wait for somebody whose page has gone from the card after the game."""


def people_of(setup: Setup) -> dict[int, Keymap]:
    """The key map of each `keyboard` seat. Each person has a whole keyboard.

    Raises:
        BadInput: A seat is remote, or its key map is unsound.
    """
    open_seats = {seat: spec.setup for seat, spec in enumerate(setup.seats) if spec.make is None}
    if any(each.kind != "person" for each in open_seats.values()):
        raise BadInput("A remote seat needs `coplay host`.")
    return {seat: load_keymap(each.traits.keys or "solo") for seat, each in open_seats.items()}


class WebRound:
    """A round for the people whose pages these are.

    Args:
        server: Where the game ticks.
        sheets: Where its sprites are kept.
        pages: By the secret in each link. They take the game's `keyboard` seats in order.
        setup: The game.
        offers: What may follow it, beside quitting: `again` and `choose`.
        last_score: That of the round before, with which people can compare this one.
    """

    def __init__(
        self,
        server: GameServer,
        sheets: SpriteSheets,
        pages: Mapping[str, Page],
        setup: Setup,
        offers: Sequence[str],
        last_score: int | None,
    ) -> None:
        self.game: Game | None = None
        """The game, if it was begun."""
        self._server, self._sheets, self._setup = server, sheets, setup
        self._offers, self._last_score = offers, last_score
        self._setups = [spec.setup for spec in setup.seats]
        self._tokens = list(pages)
        keymaps: Sequence[tuple[int | None, Keymap]] = [*people_of(setup).items()] or [(None, load_keymap())]
        self._players = [
            WebPlayer(
                page,
                seat,
                BrowserSeat(keymap, len(setup.seats), starting_latency_ms(setup)),
                Lens(setup, self._names(seat)),
            )
            for page, (seat, keymap) in zip(pages.values(), keymaps, strict=False)
        ]
        self._host = self._players[0].page
        for page in islice(pages.values(), len(keymaps), None):
            page.show({"phase": "unseated"})

    async def play(self, seed: int, path: Path) -> str:
        """Returns what the first person wants next: `again`, `choose` or `quit`.

        Raises:
            Interrupted: The server was stopped before the game began.
        """
        if wish := await self._get_ready(seed):
            return wish
        clicks = {player.seat: player.page.click for player in self._players}
        briefings = {seat: click.briefing for seat, click in clicks.items() if click and seat is not None}
        live, counts = LiveGame(self._server, self._players, may_pause=True), Counter[str]()
        # The card began with the briefing so far, so one that was cleared there is gone.
        setup = self._with_briefing("") if self._may_brief(self._players[0]) else self._setup
        async with live.opened(setup, seed, path, briefings) as self.game:
            self.game.watchers.append(lambda frame: counts.update(event.kind for event in frame.events))
            try:
                await live.run()
                self._show_result(self.game, counts)
                par = asyncio.create_task(self._show_par(self.game))
                try:
                    return await self._take_feedback(self.game)
                finally:
                    par.cancel()
            except Interrupted:
                return "quit"

    def briefed(self) -> Setup:
        """The setup with the briefing that was given, for the next round to begin from."""
        return self._with_briefing(self.game.match.teamwork.briefing) if self.game else self._setup

    def _with_briefing(self, briefing: str) -> Setup:
        return replace(self._setup, teamwork=self._setup.teamwork.model_copy(update={"briefing": briefing}))

    def _names(self, seat: int | None) -> list[str]:
        return seat_names(self._setups, () if seat is None else [seat])

    def _may_brief(self, player: WebPlayer) -> bool:
        return (
            player.seat is not None and player.keyboard.offers("chat") and not isinstance(self._setup, Fork)
        )

    async def _get_ready(self, seed: int) -> str | None:
        """Until everybody has pressed Start, or the first person backs out to what is returned."""
        boards = await self._server.aside(lambda: [self._board(player, seed) for player in self._players])
        world, back = self._setup.world, "choose" if "choose" in self._offers else "quit"
        for player, board in zip(self._players, boards, strict=True):
            player.page.set_up({"board": board, "title": spoken(world.name).capitalize()})
            player.page.click = None
        while True:
            for player in self._players:
                shown = self._ready_card(player) | {"back": back if player.page is self._host else None}
                if shown != player.page.shown:
                    player.page.show(shown)
            if self._host.click and self._host.click.type != "go":
                return back
            if all(player.page.link and player.page.click for player in self._players):
                return None
            await self._server.until(lambda: False, 0.1)

    def _ready_card(self, player: WebPlayer) -> dict[str, Any]:
        is_host = player.page is self._host
        awaited = [
            {
                "name": f"Player {seat_number(other.seat or 0)}",
                "token": token if is_host and not other.page.link else None,
            }
            for other, token in zip(self._players, self._tokens, strict=False)
            if other is not player and not (other.page.link and other.page.click)
        ]
        briefing = self._setup.teamwork.briefing if is_host else ""
        return {
            "phase": "ready",
            "about": self._setup.world.kitchen.about,
            "briefing": briefing if self._may_brief(player) else None,
            "started": player.page.click is not None,
            "awaited": awaited,
        }

    def _board(self, player: WebPlayer, seed: int) -> dict[str, Any]:
        setup, seat, keyboard = self._setup, player.seat, player.keyboard
        match = setup.match(seed)
        world, state = match.world, match.state
        for frame in islice(setup.recording.frames(), setup.tick) if isinstance(setup, Fork) else ():
            state = frame.state
        view = still(state)
        if seat is not None:
            keyboard.start(world, seat, seed)
            keyboard.view = view = View(world.seen_by(state, seat), state.tick, seat, seat, match.teamwork)
        sheet = self._sheets.atlas(world, (), robots_of(self._setups))
        facts = kitchen_facts(world, view, seat_looks(world, self._names(seat), seat), sheet)
        return facts | key_facts(world, seat, keyboard) | {"mayPause": True}

    def _show_result(self, game: Game, counts: Counter[str]) -> None:
        title = {"finished": "Time's up!", "quit": "Game ended early"}.get(game.status or "", game.reason)
        facts = tally(counts)
        facts += [f"last round {self._last_score}"] * (self._last_score is not None)
        for player in self._players:
            offers = ["quit", *self._offers] if player.page is self._host else ["again"]
            player.show(
                "over",
                title=title,
                facts=facts,
                awaitsPar=self._has_par(game),
                footnote=f"Recorded in {game.path.name}",
                asksRating=player.seat is not None and len(self._setups) > 1,
                compares=self._last_score is not None,
                offers=offers,
            )

    def _has_par(self, game: Game) -> bool:
        return game.status == "finished" and not isinstance(self._setup, Fork)

    async def _show_par(self, game: Game) -> None:
        """It takes seconds to find, so it is added to the result."""
        if not self._has_par(game):
            return
        people, score = list(people_of(self._setup)), game.match.state.score
        if par := await self._server.aside(lambda: par_of(self._setup, people, game.match.seed)):
            shown = {"stars": stars(score, par.score), "words": par_words(score, par)}
            for page in (player.page for player in self._players if player.page.shown["phase"] == "over"):
                page.show({**page.shown, "par": shown})

    async def _take_feedback(self, game: Game) -> str:
        """Until everybody has left the result. What they said of their partners is passed on."""
        wish, waiting = "quit", list(self._players)

        def has_left(page: Page) -> bool:
            return bool(page.click) or (page is not self._host and page.away_s > _RELOAD_S)

        while waiting:
            await self._server.until(lambda: any(has_left(player.page) for player in waiting))
            for player in [player for player in waiting if has_left(player.page)]:
                waiting.remove(player)
                if (click := player.page.click) and player.page is self._host:
                    wish = click.type if click.type in self._offers else "quit"
                if click and click.rating and player.seat is not None and click.rating.messages():
                    game.debrief(player.seat, click.rating.messages())
                player.page.show({"phase": "others"})
        return wish
