"""Supplying a partner across a hatch who has habits of its own, or who only seems to."""

from statistics import mean

import pytest
from cooking import kitchen, play

import coplay
from coplay.worlds.state import Action

FORCED = kitchen("forced_coordination")


@pytest.mark.parametrize("training", ["ppo_sp", "ppo_bc", "pbt"])
def test_it_supplies_a_trained_network(trained_partner, training):
    games = (coplay.run(FORCED, [trained_partner(training), "fast"], seed=seed) for seed in range(3))
    assert mean(game.score for game in games) >= 60


@pytest.mark.parametrize("begins", [0, 100])
def test_a_partner_who_pauses_loses_little_more_than_the_pause(begins):
    def pauses(state, action):
        return Action.STAY if begins <= state.tick < begins + 60 else action

    assert play(FORCED, scripts={0: pauses}).state.score >= 260


def test_a_newcomer_who_first_looks_around_is_trusted_again():
    def looks_around(state, action):
        return action if state.tick >= 40 else Action.NORTH if state.tick % 4 < 2 else Action.SOUTH

    served = play(FORCED, scripts={0: looks_around}).ticks_of("served")
    assert sum(tick >= 250 for tick in served) >= 6
