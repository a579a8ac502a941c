import runpy
from collections import Counter

from cooking import item, kitchen, staged
from real_parts import ROOT

import coplay
from coplay.importing.recordings import follow_trials
from coplay.skills.fast_mind import FastMind
from coplay.skills.partners.inference import GoalInference, nearest_suitable
from coplay.worlds.state import Action
from coplay.worlds.tasks import Task

WORLD = kitchen("burger_ring")


def watched(state, keys):
    inference = GoalInference(WORLD)
    inference.watch(state)
    for key in keys:
        state, events = WORLD.step(state, (Action(key), Action.STAY))
        inference.watch(state, events)
    return inference, state


def test_walking_past_a_station_moves_the_guess_to_the_next():
    inference, state = watched(staged(WORLD, at={0: (1, 5)}, holds={0: item("lettuce")}), "E")
    assert inference.guess(0)[1:3] == (Task("prep", "chopped_lettuce"), (3, 6))
    assert nearest_suitable(WORLD, state, 0) == (1, 6)
    assert 0 < inference.guess(0).probability < 1


def test_standing_still_is_no_evidence():
    start = staged(WORLD, holds={0: item("beef")})
    assert watched(start, "W")[0].guess(0) == watched(start, "W.....")[0].guess(0)


def test_a_chef_who_is_chopping_is_expected_to_go_on():
    inference, _ = watched(staged(WORLD, at={0: (1, 4)}, holds={0: item("lettuce")}), "SIII")
    assert inference.guess(0).station == (1, 6)
    assert inference.guess(0).probability > 0.9


def test_a_mind_without_inference_has_no_guesses():
    for infer, chefs in ((True, [1]), (False, [])):
        cook = FastMind(WORLD, 0, 0, infer)
        cook.watch(WORLD.start())
        assert [guess.chef for guess in cook.guesses] == chefs


def test_it_beats_the_nearest_suitable_station_on_human_games(overcooked, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    guesses_right = runpy.run_path(str(ROOT / "benchmarks" / "fast_mind.py"))["guesses_right"]
    games, _ = follow_trials([overcooked / "human_2019.jsonl.gz"])
    total = sum(map(guesses_right, games[1::3]), Counter())
    assert total["inferred"] > 1.05 * total["nearest"]


def test_a_chef_with_a_late_view_does_not_overshoot():
    prompt, late = (coplay.run("cramped_room", [seat]).score for seat in ("fast", "fast,see=450ms,act=300ms"))
    assert late >= 0.9 * prompt > 0
