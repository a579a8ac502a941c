"""Somebody who does only what the lessons say serves a dish, in any kitchen."""

from pathlib import Path

import pytest

from coplay.games.setup import prepare
from coplay.human_input.keyboard.seat import Keyboard
from coplay.match.clocks import run_virtual
from coplay.match.view import Turn
from coplay.studies.study import load_study
from coplay.ui.scene.tutorial import Tutorial
from coplay.worlds.state import STEPS, Action


class Pupil(Keyboard):
    """It knows nothing of cooking. It walks to the mark, and presses the key when a lesson shows it."""

    def start(self, world, seat, seed):
        super().start(world, seat, seed)
        self.tutorial, self.lessons = Tutorial(world, seat, self), []
        self.watchers.append(self.tutorial.see)

    def collect(self):
        lesson = self.tutorial.lesson
        self.lessons += [lesson] * (lesson not in self.lessons[-1:])
        return Turn(self._action(lesson), super().collect().messages)

    def _action(self, lesson):
        if lesson["title"] == "Move":
            return Action.WEST
        if lesson["keys"] == ["Space"]:
            return Action.INTERACT
        chefs = self.view.state.chefs
        ways, others = {chefs[self.view.chef].pos: None}, {chef.pos for chef in chefs}
        for cell in (queue := list(ways)):
            for action, (dx, dy) in STEPS.items():
                if (near := (cell[0] + dx, cell[1] + dy)) == lesson["at"]:
                    return ways[cell] or action
                if near in self.world.floor and near not in ways and near not in others:
                    ways[near] = ways[cell] or action
                    queue.append(near)
        return Action.STAY


class Beginner(Pupil):
    """It takes two seconds to read each lesson, and presses two keys a second."""

    text, idle_ms = "", 0

    def _action(self, lesson):
        if lesson["text"] != self.text:
            self.text, self.idle_ms = lesson["text"], 2000
        self.idle_ms -= self.world.tick_ms
        if self.idle_ms > 0:
            return Action.STAY
        self.idle_ms = 0 if lesson["keys"] and "holding" in self.text else 500
        return super()._action(lesson)


def practise(world, seats, ticks):
    return taught(Pupil(), prepare(world, seats, {"ticks": ticks}))


def taught(pupil, setup):
    specs = tuple(spec if spec.make else spec.seated(pupil) for spec in setup.seats)
    with type(setup)(setup.world, specs, setup.teamwork).game(1, "virtual", Path("game.jsonl")) as game:
        run_virtual(game)
    return pupil


@pytest.mark.parametrize(
    ("world", "seats"),
    [
        ("cramped_room", ["keyboard"]),
        ("cramped_room", ["keyboard", "dual"]),
        ("soup_ring", ["keyboard"]),
        ("burger_ring", ["keyboard", "fast"]),
        ("phone_orders", ["keyboard", "dual"]),
        ("forced_coordination", ["keyboard", "dual"]),
        ("forced_coordination", ["dual", "keyboard"]),
    ],
)
def test_following_the_lessons_passes_the_practice(world, seats):
    pupil = practise(world, seats, 300)
    assert pupil.tutorial.passed, pupil.lessons[-3:]


@pytest.mark.parametrize("study", ["latency_study", "pair_study"])
def test_a_slow_beginner_passes_a_shipped_practice_at_the_first_try(study):
    pupil = taught(Beginner(), load_study(study).practice.setup)
    assert pupil.tutorial.passed, pupil.lessons[-3:]


def test_somebody_who_practises_alone_is_led_through_one_dish_and_no_more():
    texts = [lesson["text"] for lesson in practise("soup_ring", ["keyboard"], 400).lessons]
    assert sum(text.startswith("Now take") for text in texts) == 3  # Two vegetables and a plate.


def test_the_lessons_come_one_at_a_time_in_plain_words():
    texts = [lesson["text"] for lesson in practise("cramped_room", ["keyboard"], 100).lessons]
    steps = [text for text in texts if text.startswith("Now")]
    assert list(dict.fromkeys(steps)) == [
        "Now take the onion.",
        "Now put the onion in the pot.",
        "Now take the plate.",
        "Now get the onion soup onto the plate.",
        "Now serve the dish.",
    ]
