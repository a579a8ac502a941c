"""Games of the suite's scenarios, and candidates that note what they are shown."""

import tempfile
from pathlib import Path

from coplay import Action, Plan
from coplay.suite.scenarios import load_suite

ASKED = []


class Spy:
    def __init__(self):
        self.views = []

    def act(self, view):
        self.views.append(view)
        return Action.STAY


class Noting:
    def plan(self, world, question):
        ASKED.append(question)
        return Plan()


def first_of(family):
    return load_suite("v1").scenarios_of(family)[0]


def frames_of(setup, seed=0, ticks=None):
    with tempfile.TemporaryDirectory() as folder, setup.game(seed, "virtual", Path(folder) / "game") as game:
        game.show()
        return [game.tick() for _ in range(ticks or setup.world.ticks)]


def score_of(setup, seed=0):
    return frames_of(setup, seed)[-1].state.score
