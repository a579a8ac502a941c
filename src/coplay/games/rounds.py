"""Round after round, in the window or in browsers: the choice, the game, its result, and again."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Protocol

from coplay.errors import BadInput
from coplay.games.fork import Fork
from coplay.games.menu import GameMenu
from coplay.games.par import par_of
from coplay.games.setup import Setup
from coplay.games.stars import keep_stars
from coplay.human_input.keyboard.hotkeys import spoken
from coplay.human_input.keyboard.seat import Keyboard
from coplay.match.game import Game
from coplay.match.view import Frame, View
from coplay.ui.scene.choice import Chosen, Level
from coplay.ui.scene.ending import STAR_SHARES, Award, RoundResult, Wish, against_par
from coplay.ui.scene.scene import still
from coplay.ui.scene.tutorial import Tutorial


@dataclass
class Round:
    """One game for people at screens. Whoever shows it calls `begin` with the game, and then `end`."""

    setup: Setup
    seed: int
    path: Path
    level: Level
    offers: tuple[Wish, ...] = ("quit",)
    last_score: int | None = None
    """That of the round before, if it was in this kitchen."""
    game: Game | None = None
    tutorial: Tutorial | None = None
    award: Future[Award | None] | None = None
    """From the end on, if the game can earn stars. Finding par takes seconds."""

    @classmethod
    def of(cls, setup: Setup, seed: int, path: Path) -> "Round":
        """A round in a kitchen that was given, and not picked."""
        world = setup.world
        return cls(setup, seed, path, Level(spoken(world.name).capitalize(), world.kitchen.about, "", world))

    @property
    def back(self) -> Wish:
        """Where backing out before the game leads."""
        return "choose" if "choose" in self.offers else "quit"

    def earlier(self) -> Iterator[Frame]:
        """The ticks that were played before this round, if it is a fork."""
        setup = self.setup
        return islice(setup.recording.frames(), setup.tick) if isinstance(setup, Fork) else iter(())

    def sit_down(self, keyboards: dict[int, Keyboard]) -> View:
        """Show each keyboard the kitchen as it stands before the clock starts. Returns the first's view."""
        match = self.setup.match(self.seed)
        world, state = match.world, match.state
        for frame in self.earlier():
            state = frame.state
        for seat, keyboard in keyboards.items():
            keyboard.start(world, seat, self.seed)
            keyboard.view = View(world.seen_by(state, seat), state.tick, seat, seat, match.teamwork)
            self.tutorial = Tutorial(world, seat, keyboard) if self.level.guided else None
        return next((each.view for each in keyboards.values() if each.view), still(state))

    def may_brief(self, keyboard: Keyboard) -> bool:
        return keyboard.offers("chat") and not isinstance(self.setup, Fork)

    def briefed(self, briefing: str) -> Setup:
        """The setup with this briefing."""
        return replace(self.setup, teamwork=self.setup.teamwork.model_copy(update={"briefing": briefing}))

    def begin(self, game: Game) -> None:
        self.game = game
        if self.tutorial:
            self.tutorial.ends(game)

    def end(self) -> RoundResult:
        """The card after the game. It also sets off the search for its stars."""
        assert self.game is not None
        game, offers = self.game, self.offers
        title = {"finished": "Time's up!", "quit": "Game ended early"}.get(game.status or "", game.reason)
        people = [seat for seat, spec in enumerate(self.setup.seats) if spec.setup.kind == "person"]
        if self.tutorial and self.tutorial.passed:
            title, offers = "You can cook!", tuple(each for each in offers if each != "again")
        if self.tutorial or (game.status == "finished" and people and not isinstance(self.setup, Fork)):
            pool = ThreadPoolExecutor(1)
            self.award = pool.submit(self._award, people, game.match.state.score)
            pool.shutdown(wait=False)
        return RoundResult(
            title, game.match.state.score, offers, self.last_score, f"Recorded in {game.path.name}"
        )

    def _award(self, people: list[int], score: int) -> Award | None:
        if self.tutorial:
            award = Award(len(STAR_SHARES) * self.tutorial.passed, [])
        elif par := par_of(self.setup, people, self.seed):
            award = against_par(score, par)
        else:
            return None
        keep_stars(self.level.name, award.stars)
        return award


class Screens(Protocol):
    """The window, or some people's browsers."""

    async def choose(self, menu: GameMenu, fault: str) -> Chosen | None:
        """Show the picker, with what was wrong with the last choice. None is to quit."""

    async def play(self, round_: Round) -> Wish:
        """Show the card before the game, the game and its result. Returns what is wanted next."""


async def play_rounds(
    screens: Screens, source: Setup | GameMenu, seed: int, out: Path | None, played: Callable[[Game], None]
) -> None:
    """Play games, each on the next seed, until somebody quits.

    Args:
        screens: Where they are shown.
        source: The game, or the menu to choose from. A fork is played once.
        seed: The first game's seed.
        out: The folder for the recordings.
        played: Called with each game, once it is recorded.
    """
    menu = source if isinstance(source, GameMenu) else None
    setup = await _chosen(screens, source) if isinstance(source, GameMenu) else source
    last: tuple[Level, int] | None = None
    while setup:
        round_ = Round.of(setup, seed, setup.new_path(seed, out))
        round_.offers = ("quit",) if isinstance(setup, Fork) else ("quit", "again")
        step = menu.next_step() if menu else None
        if menu:
            round_.level = menu.levels[menu.chosen.level]
            round_.offers = ("quit", "choose", "again", "next") if step else ("quit", "choose", "again")
        round_.last_score = last[1] if last and last[0] == round_.level else None
        wish = await screens.play(round_)
        if game := round_.game:
            played(game)
            seed, last = seed + 1, (round_.level, game.match.state.score)
            setup = round_.briefed(game.match.teamwork.briefing)
        if round_.award and wish != "quit":
            await asyncio.wait([asyncio.wrap_future(round_.award)])  # It must not slow the next game's ticks.
        if wish != "again":
            setup = (
                await _chosen(screens, menu, step if wish == "next" else None)
                if menu and wish != "quit"
                else None
            )


async def _chosen(screens: Screens, menu: GameMenu, chosen: Chosen | None = None) -> Setup | None:
    """The game of this choice, or else of the next sound one that is made in the picker."""
    fault = ""
    while chosen := chosen or await screens.choose(menu, fault):
        try:
            setup = menu.setup(chosen)
        except (BadInput, IndexError) as error:
            chosen, fault = None, str(error) if isinstance(error, BadInput) else "That is not on offer."
        else:
            menu.chosen = chosen
            return setup
    return None
