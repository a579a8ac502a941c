"""One round of `coplay play --web`: the card before the game, the game, and the card after it."""

import secrets
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from coplay.errors import BadInput
from coplay.games.rounds import Round
from coplay.games.setup import Setup
from coplay.games.window_keys import starting_latency_ms
from coplay.human_input.keyboard.keymap import Keymap, load_keymap
from coplay.match.game import Game
from coplay.ui.scene.ending import WISHES, RoundResult, Wish
from coplay.ui.scene.names import robots_of, seat_names
from coplay.web.boards import SpriteSheets, key_facts, kitchen_facts, seat_looks
from coplay.web.game_server import POLL_S, GameServer, Interrupted
from coplay.web.live_game import LiveGame
from coplay.web.page import Page
from coplay.web.player import Lens, WebPlayer, is_undelayed
from coplay.web.seats import BrowserSeat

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
        round_: What they play.
    """

    def __init__(
        self, server: GameServer, sheets: SpriteSheets, pages: Mapping[str, Page], round_: Round
    ) -> None:
        self._server, self._sheets, self._pages, self._round = server, sheets, pages, round_
        self._host = next(iter(pages.values()))
        self._players: list[WebPlayer] = []

    async def play(self) -> Wish:
        """Returns what the first person wants next.

        Raises:
            Interrupted: The server was stopped before the game began.
        """
        round_ = self._round
        if not await self._get_ready():
            return round_.back
        clicks = {player.seat: player.page.click for player in self._players}
        briefings = {seat: click.briefing for seat, click in clicks.items() if click and seat is not None}
        live = LiveGame(self._server, self._players, may_pause=True)
        # The card began with the briefing so far, so one that was cleared there is gone.
        setup = round_.briefed("") if self._may_brief(self._players[0]) else round_.setup
        async with live.opened(setup, round_.seed, round_.path, briefings) as game:
            round_.begin(game)
            try:
                await live.run()
                return await self._show_result(game, round_.end())
            except Interrupted:
                return "quit"

    def _may_brief(self, player: WebPlayer) -> bool:
        return player.seat is not None and self._round.may_brief(player.keyboard)

    def _seat_people(self) -> list[dict[str, Any]]:
        """Make the players, and give the board of each. Drawing the sprites takes a moment."""
        round_, setup, boards = self._round, self._round.setup, []
        world, setups, people = setup.world, [spec.setup for spec in setup.seats], people_of(setup)
        keymaps: Sequence[tuple[int | None, Keymap]] = [*people.items()] or [(None, load_keymap())]
        sheet = self._sheets.atlas(world, (), robots_of(setups))
        for page, (seat, keymap) in zip(self._pages.values(), keymaps, strict=False):
            keyboard = BrowserSeat(keymap, len(setups), starting_latency_ms(setup))
            view = round_.sit_down({} if seat is None else {seat: keyboard})
            names = seat_names(setups, () if seat is None else [seat])
            lens, walks = (
                Lens(setup, names, True, round_.tutorial),
                seat is not None and is_undelayed(setups[seat]),
            )
            self._players.append(WebPlayer(page, seat, keyboard, lens, walks))
            facts = kitchen_facts(world, view, seat_looks(world, names, seat), sheet)
            boards.append(facts | key_facts(world, seat, keyboard) | {"mayPause": True})
        self._players[0].invites = dict(zip(people, self._pages, strict=False))
        return boards

    async def _get_ready(self) -> bool:
        """Until everybody has pressed Start. False if the first person backs out."""
        round_, boards = self._round, await self._server.aside(self._seat_people)
        for page in islice(self._pages.values(), len(boards), None):
            page.show({"phase": "unseated"})
        round_id = secrets.token_hex(4)
        for player, board in zip(self._players, boards, strict=True):
            player.page.set_up({"board": board, "title": round_.level.label, "round": round_id})
            player.page.click = None
        while True:
            awaited = [each for each in self._players if not (each.page.link and each.page.click)]
            for player in self._players:
                is_host = player.page is self._host
                shown = {
                    "phase": "ready",
                    "about": round_.level.about,
                    "briefing": round_.setup.teamwork.briefing * is_host if self._may_brief(player) else None,
                    "started": player.page.click is not None,
                    "awaited": [player.about(each) for each in awaited if each is not player],
                    "back": round_.back if is_host else None,
                }
                player.page.keep_showing(shown)
            if self._host.click and self._host.click.type != "go":
                return False
            if not awaited:
                return True
            await self._server.until(lambda: False, POLL_S)

    async def _show_result(self, game: Game, outcome: RoundResult) -> Wish:
        """Until everybody has left it. What they said of their partners is passed on."""
        wish: Wish = "quit"
        waiting, coming = list(self._players), self._round.award
        for player in waiting:
            offers = outcome.offers if player.page is self._host else ("again",)
            player.show(
                "over",
                **outcome._replace(offers=offers)._asdict(),
                labels=[WISHES[each] for each in offers],
                tally=player.lens.scenes.points.tally(outcome.score),
                awaitsStars=coming is not None,
                asksRating=player.seat is not None and len(game.seats) > 1,
            )
        while True:
            for player in list(waiting):
                page, click = player.page, player.page.click
                if click and click.rating and player.seat is not None and click.rating.messages():
                    game.debrief(player.seat, click.rating.messages())
                if click and page is self._host:
                    wish = next((each for each in outcome.offers if each == click.type), "quit")
                if click or (page is not self._host and page.away_s > _RELOAD_S):
                    waiting.remove(player)
                elif coming and coming.done() and not coming.exception() and (award := coming.result()):
                    page.keep_showing({**page.shown, "award": award._asdict()})
            for player in (each for each in self._players if each not in waiting):
                player.page.keep_showing({"phase": "others", "awaited": list(map(player.about, waiting))})
            if not waiting:
                return wish
            await self._server.until(lambda: False, POLL_S)
