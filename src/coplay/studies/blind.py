"""All that a participant's page learns of a game. It is made from their own views, and names only hats."""

import hashlib
import re
import string
from collections.abc import Callable, Sequence
from typing import Any

from coplay.games.setup import Setup
from coplay.games.window_keys import starting_latency_ms
from coplay.human_input.keyboard.keymap import browser_key
from coplay.match.view import Frame, View
from coplay.studies.schedule import PRACTICE_HAT, Step, hats_of
from coplay.studies.seats import BrowserSeat
from coplay.studies.study import OWN_HAT, PARTNER_HATS, Study, own_seat
from coplay.ui.art.atlas import HATS, atlas, drawings
from coplay.ui.scene.guide import first_keys, how_to_cook
from coplay.ui.scene.minds import Minds
from coplay.ui.scene.scene import Scene, Scenes, stage

_CODES = (
    *(f"Key{letter}" for letter in string.ascii_uppercase),
    *(f"{kind}{digit}" for kind in ("Digit", "Numpad") for digit in range(10)),
    *(f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")),
    *(f"{key}{side}" for key in ("Shift", "Control", "Alt") for side in ("Left", "Right")),
    *(f"F{number}" for number in range(1, 13)),
    *("Space", "Enter", "NumpadEnter", "NumpadAdd", "NumpadSubtract", "Tab", "Escape", "Backspace", "Delete"),
    *("Insert", "Home", "End", "PageUp", "PageDown", "Minus", "Equal", "Comma", "Period", "Slash"),
    *("Semicolon", "Quote", "BracketLeft", "BracketRight", "Backslash", "Backquote"),
)
_SHOWN_OF_A_MIND = ("seat", "doing", "believes", "thinking_s", "plan")


def partner_name(hat: str) -> str:
    return f"{hat.capitalize()} chef"


class Boards:
    """What a page needs to paint each game of a study. Drawing takes seconds, so all is made beforehand."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self.sheets: dict[str, bytes] = {}
        """The sprites, as PNG files named by their content alone."""
        self._atlases: dict[object, dict[str, Any]] = {}
        games: list[tuple[int | None, str]] = [(None, PRACTICE_HAT)] if study.practice else []
        games += [(index, hat) for index in range(len(study.conditions)) for hat in hats_of(study)]
        self._keymaps = {index: study.keymap(study.condition(index).setup) for index in dict(games)}
        self._boards = {(index, hat): self._board(index, hat) for index, hat in games}

    def of(self, step: Step) -> dict[str, Any]:
        return self._boards[step.condition, step.hat]

    def seat(self, condition: int | None, ready: Callable[[], bool]) -> BrowserSeat:
        """Latency keys that are on are offered beside every partner, also one that never thinks."""
        setup = self._study.condition(condition).setup
        return BrowserSeat(self._keymaps[condition], len(setup.seats), starting_latency_ms(setup) or 0, ready)

    def portrait(self, step: Step) -> dict[str, Any]:
        """The partner of a step, for a page that asks about it."""
        board = self.of(step)
        partners = (seat for seat in board["seats"] if seat["partner"] and seat["sprite"])
        partner = next(partners, {"name": f"Round {step.position}", "sprite": None})
        return {"name": partner["name"], "sprite": partner["sprite"], "atlas": board["atlas"]}

    def _board(self, condition: int | None, hat: str) -> dict[str, Any]:
        study, setup = self._study, self._study.condition(condition).setup
        world, own = setup.world, own_seat(setup)
        # Any further chefs wear the hats that mark no condition, for as long as those last.
        spare = iter([hat, *(each for each in reversed(PARTNER_HATS) if each != hat)])
        hats = [OWN_HAT if chef == own else next(spare) for chef in range(world.chefs)]
        seats: list[dict[str, Any]] = [
            {"name": partner_name(each), "color": HATS[each], "sprite": f"chef/{chef}/S/stand"}
            for chef, each in enumerate(hats)
        ]
        seats += [{"name": "Adviser", "color": HATS[hat], "sprite": None} for _ in setup.seats[world.chefs :]]
        seats[own]["name"] = "You"

        keyboard = self.seat(condition, ready=lambda: False)
        keyboard.start(world, own, 0)
        keyboard.see(view := setup.match(0).views[own])
        commands = keyboard.keymap.commands()
        keys = {code: commands[browser_key(code)] for code in _CODES if browser_key(code) in commands}
        return {
            "atlas": self._atlas(setup, hats),
            "stage": stage(world),
            "scene": {**Scenes(world).see(view), "tickets": [], "chat": [], "scores": []},
            "seats": [{**seat, "partner": index != own} for index, seat in enumerate(seats)],
            "howTo": how_to_cook(world),
            "keys": {code: name for code, name in keys.items() if name != "chat" or keyboard.offers("chat")},
            "firstKeys": first_keys(keyboard),
            "taskKeys": keyboard.task_keys() if keyboard.offers("tasks") else [],
            "talkKeys": keyboard.card(),
            "caps": {name: keyboard.keymap.caps(name) for name in ("approve", "disapprove", "read", "mind")},
            "asksBriefing": "briefing" in study.protocol.feedback and keyboard.offers("chat"),
            "asksRating": "rating" in study.protocol.feedback and len(setup.seats) > 1,
        }

    def _atlas(self, setup: Setup, hats: Sequence[str]) -> dict[str, Any]:
        # Every partner is drawn as a robot, so that its looks do not tell a proxy from an agent.
        robots = [chef for chef in range(setup.world.chefs) if chef != own_seat(setup)]
        key = tuple(drawings(setup.world, hats, robots).items())
        if key not in self._atlases:
            sheet, index = atlas(setup.world, hats, robots)
            name = hashlib.sha256(sheet).hexdigest()[:20]
            self.sheets[name] = sheet
            self._atlases[key] = {"url": f"sprites/{name}.png", **index}
        return self._atlases[key]


class Blindfold:
    """Turns one game's views into scenes, and its frames into the mind panel where the study has one."""

    def __init__(self, study: Study, setup: Setup, names: Sequence[str]) -> None:
        self._scenes = Scenes(setup.world, names)
        setups = [spec.setup for spec in setup.seats]
        self._minds = Minds(setups, setup.world.tick_ms) if study.protocol.mind_panel else None
        models = {model for each in setups if (model := each.traits.model)}
        self._models = _naming(models) if models else None

    def scene(self, view: View) -> Scene:
        if view.messages and self._models:
            heard = tuple(message._replace(text=self._masked(message.text)) for message in view.messages)
            view = view._replace(messages=heard)
        return self._scenes.see(view)

    def watch(self, frame: Frame) -> None:
        if self._minds:
            self._minds.add(frame)

    def minds(self) -> list[dict[str, Any]]:
        """Without what does the thinking, its latency, or the text of its errors."""
        cards: list[dict[str, Any]] = [dict(card) for card in self._minds.cards()] if self._minds else []
        return [
            {key: card[key] for key in _SHOWN_OF_A_MIND} | {"plan": self._masked(card["plan"])}
            for card in cards
        ]

    def _masked(self, text: str) -> str:
        return self._models.sub("…", text) if self._models else text


def _naming(models: set[str]) -> re.Pattern[str]:
    """Finds where a model names itself: `openai/gpt-4o-mini` gives any word with `openai` or `gpt` in it."""
    found = (re.search(r"[A-Za-z]{3,}", part) for model in models for part in model.split("/"))
    families = sorted({*map(re.escape, models), *(each[0] for each in found if each)}, key=len, reverse=True)
    return re.compile(rf"[\w/-]*(?:{'|'.join(families)})(?:[\w/:-]|\.(?=\d))*", re.IGNORECASE)
