"""All that a participant's page learns of a game. It is made from their own views, and names only hats."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from coplay.games.setup import Setup
from coplay.games.window_keys import starting_latency_ms
from coplay.human_input.keyboard.keymap import COMMANDS, Keymap
from coplay.match.view import View
from coplay.studies.schedule import PRACTICE_HAT, Step, hats_of
from coplay.studies.study import OWN_HAT, PARTNER_HATS, Study, people_seats
from coplay.ui.scene.scene import Scene
from coplay.ui.scene.tutorial import Tutorial
from coplay.web.boards import SpriteSheets, key_facts, kitchen_facts, seat_looks
from coplay.web.player import Lens
from coplay.web.seats import BrowserSeat
from coplay.worlds.state import State

_SHOWN_OF_A_MIND = ("seat", "doing", "because", "expects", "believes", "thinking_s", "plan")


def partner_name(hat: str) -> str:
    """What participants call the partner who wears this hat."""
    return f"{hat.capitalize()} chef"


class Boards:
    """What a page needs to paint each game of a study. Drawing takes seconds, so all is made beforehand."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self.sheets = SpriteSheets()
        members = range(study.group_size)
        games: list[tuple[int | None, int]] = [(None, member) for member in members if study.practice]
        games += [(index, member) for index in range(len(study.conditions)) for member in members]
        self._keymaps: dict[tuple[int | None, int], Keymap] = {
            game: study.keymap(*study.game_of(*game)) for game in games
        }
        if study.hides_people:
            # Keys that only an agent obeys would give the partner away, so every game has the same.
            keyboards = [self._seated(*game) for game in games if game[0] is not None]
            off = [command for command in COMMANDS if not all(each.offers(command) for each in keyboards)]
            off = [command for command in off if command not in ("tell", "read", "more")]
            self._keymaps = {game: keymap.without(*off) for game, keymap in self._keymaps.items()}
        self._boards = {
            (index, member, hat): self._board(index, member, hat)
            for index, member in games
            for hat in ([PRACTICE_HAT] if index is None else hats_of(study))
        }

    def of(self, step: Step, member: int) -> dict[str, Any]:
        """The board of a step's game, for this member of a group."""
        return self._boards[step.condition, member, step.hat]

    def seat(self, condition: int | None, member: int) -> BrowserSeat:
        """A fresh keyboard. Latency keys that are on are offered also beside a partner that never thinks."""
        setup = self._study.condition(condition).setup
        return BrowserSeat(
            self._keymaps[condition, member], len(setup.seats), starting_latency_ms(setup) or 0
        )

    def portrait(self, step: Step, member: int) -> dict[str, Any]:
        """The partner of a step, for a page that asks about it."""
        board = self.of(step, member)
        name = partner_name(step.hat)
        partners = (seat for seat in board["seats"] if seat["name"] == name)
        partner = next(partners, {"name": f"Round {step.position}", "sprite": None})
        return {"name": partner["name"], "sprite": partner["sprite"], "atlas": board["atlas"]}

    def _seated(self, condition: int | None, member: int) -> BrowserSeat:
        setup, own = self._study.game_of(condition, member)
        keyboard = self.seat(condition, member)
        keyboard.start(setup.world, own, 0)
        keyboard.see(setup.match(0).views[own])
        return keyboard

    def _board(self, condition: int | None, member: int, hat: str) -> dict[str, Any]:
        study, keyboard = self._study, self._seated(condition, member)
        setup, own = study.game_of(condition, member)
        world = setup.world
        # Any further chefs wear the hats that mark no condition, for as long as those last.
        spare = iter([hat, *(each for each in reversed(PARTNER_HATS) if each != hat)])
        hats = [OWN_HAT if chef == own else next(spare) for chef in range(world.chefs)]
        names = [*map(partner_name, hats), *["Adviser"] * (len(setup.seats) - world.chefs)]
        names[own] = "You"
        # All that is not a person is drawn as a robot, so that its looks do not tell a proxy from an agent.
        people = range(world.chefs) if study.hides_people else people_seats(setup)
        sheet = self.sheets.atlas(world, hats, [chef for chef in range(world.chefs) if chef not in people])
        assert keyboard.view is not None
        return {
            **kitchen_facts(world, keyboard.view, seat_looks(world, names, own, hats), sheet),
            **key_facts(world, own, keyboard),
            **({} if study.protocol.sound else {"sounds": []}),
            "asksBriefing": "briefing" in study.protocol.feedback and keyboard.offers("chat"),
            "asksRating": "rating" in study.protocol.feedback and len(setup.seats) > 1,
        }


class Blindfold(Lens):
    """Shows no model's name, and a mind only if the study has the panel."""

    def __init__(self, study: Study, setup: Setup, names: Sequence[str], tutorial: Tutorial | None) -> None:
        super().__init__(setup, names, study.protocol.mind_panel, tutorial)
        self._hides_people = study.hides_people
        models = {model for spec in (*setup.seats, study.stand_in) if (model := spec.setup.traits.model)}
        self._models = _naming(models) if models else None

    def scene(self, view: View, tried: Mapping[int, State]) -> Scene:
        if view.messages:
            # Only an agent says what it holds to, so the tags under the kitchen would give it away.
            heard = tuple(
                message._replace(text=self._masked(message.text))
                for message in view.messages
                if not (self._hides_people and message.kind == "status")
            )
            view = view._replace(messages=heard)
        return super().scene(view, tried)

    def panels(self) -> dict[str, Any]:
        """Minds come without what does the thinking, its latency, or the text of its errors."""
        minds = [
            {key: card[key] for key in _SHOWN_OF_A_MIND} | {"plan": self._masked(card["plan"])}
            for card in super().panels()["minds"]
        ]
        return {"minds": minds}

    def _masked(self, text: str) -> str:
        return self._models.sub("…", text) if self._models else text


def _naming(models: set[str]) -> re.Pattern[str]:
    """Finds where a model names itself: `openai/gpt-4o-mini` gives any word with `openai` or `gpt` in it."""
    found = (re.search(r"[A-Za-z]{3,}", part) for model in models for part in model.split("/"))
    families = sorted({*map(re.escape, models), *(each[0] for each in found if each)}, key=len, reverse=True)
    return re.compile(rf"[\w/-]*(?:{'|'.join(families)})(?:[\w/:-]|\.(?=\d))*", re.IGNORECASE)
