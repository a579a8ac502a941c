from pathlib import Path
from statistics import fmean

import pytest

import coplay
from coplay.games.par import par_of
from coplay.games.setup import prepare
from coplay.ui.scene.ending import stars


def test_par_is_what_typical_scores_beside_the_same_partner():
    par = par_of(prepare("cramped_room", ["keyboard", "lazy"], {"ticks": 150}), [0], 4)
    scores = [
        coplay.run("cramped_room", ["typical", "lazy"], ticks=150, seed=seed).score for seed in (4, 5, 6)
    ]
    assert par == (round(fmean(scores)), "the same partner") and par.score > 0


def test_par_calls_no_model_and_leaves_the_memory_alone():
    seats = ["keyboard", "dual,model=openai/none", "dual,memory=memory.toml"]
    par = par_of(prepare("banquet", seats, {"ticks": 20}), [0], 0)
    assert par.beside == "the built-in partner" and not Path("memory.toml").exists()


def test_par_runs_no_architecture():
    par = par_of(prepare("cramped_room", ["keyboard", "rollout"], {"ticks": 20}), [0], 0)
    assert par.beside == "the built-in partner"


@pytest.mark.parametrize(
    ("score", "par", "earned"), [(49, 100, 0), (50, 100, 1), (80, 100, 2), (100, 100, 3), (0, 0, 0)]
)
def test_stars_go_by_the_share_of_par(score, par, earned):
    assert stars(score, par) == earned
