"""What runs without Overcooked-AI. benchmarks/overcooked_agents.py compares with the package itself."""

import gzip
import json
from hashlib import sha256

import numpy as np
import pytest
from cooking import CLASSIC

from coplay import BadInput, load_world, run
from coplay.gym import ACTIONS, Policy, parallel_env
from coplay.importing.trial import our_text, their_text
from coplay.overcooked.translation import Translation
from coplay.worlds.layouts.states import Snapshot

TICKS = 300


def reference(overcooked, layout):
    with gzip.open(overcooked / "reference_games.jsonl.gz", "rt", encoding="utf-8") as lines:
        game = next(game for line in lines if (game := json.loads(line))["layout"] == layout)
    world = load_world(overcooked / "layouts" / f"{layout}.layout").changed(ticks=TICKS)
    return world, [game["actions"][at : at + 2] for at in range(0, 2 * TICKS, 2)]


@pytest.mark.parametrize(
    ("layout", "digest"),
    [
        ("cramped_room", "2c418adce2dfa8a4"),
        ("counter_circuit", "43d413a7da733155"),
        ("soup_coordination", "5cef944b7119856a"),
    ],
)
def test_the_encoding_is_the_one_that_overcooked_ai_gave(overcooked, layout, digest):
    """The digests are of what `lossless_state_encoding` of 1.1.0 returned in the same games."""
    world, actions = reference(overcooked, layout)
    env, seen = parallel_env(world, observation="lossless"), []
    env.reset(seed=0)
    for joint in actions:
        seen += env.step(dict(zip(env.agents, map(ACTIONS.index, joint), strict=True)))[0].values()
    assert all(map(env.observation_space("chef_0").contains, seen))
    assert sha256(np.array(seen).astype("<i8").tobytes()).hexdigest()[:16] == digest


def test_a_translated_state_reads_back_as_the_same_state(overcooked):
    world, actions = reference(overcooked, "counter_circuit")
    state, translation = world.start(), Translation(world)
    for joint in actions:
        state, _ = world.step(state, joint)
        assert their_text(Snapshot.model_validate(translation.state(state)), {}) == our_text(world, state)


def test_the_encoding_of_2019_counts_a_soups_time_up():
    env = parallel_env("cramped_room", observation="lossless_2019")
    env.reset(seed=0)
    for letter in "N" + "WIENI" * 3 + "....":
        seen = env.step({"chef_0": ACTIONS.index(letter)})[0]["chef_1"]
    assert seen.shape == (5, 4, 20)
    assert {plane: value for plane, value in enumerate(seen[2, 0]) if value} == {10: 1, 15: 3, 16: 5}
    assert np.flatnonzero(seen[2, 1]).tolist() == [1, 6], "the other chef, facing north"


def test_a_policy_in_a_seat_gets_the_encoding_that_it_names():
    class Partner(Policy):
        observation = "lossless"

        def choose(self, observation):
            self.seen = observation
            return 4

    run("cramped_room", ["fast", partner := Partner()], ticks=1)
    assert np.array_equal(
        partner.seen, parallel_env("cramped_room", ticks=1, observation="lossless").reset()[0]["chef_1"]
    )


@pytest.mark.parametrize(
    ("world", "observation", "words"),
    [
        ("burger_ring", "lossless", "cannot describe burger_ring"),
        ("generated:0,menu=classic,chefs=3", "lossless", "for two chefs"),
        ("cramped_room", "losless", "Did you mean 'lossless'?"),
    ],
)
def test_an_encoding_that_does_not_fit_is_refused(world, observation, words):
    with pytest.raises(BadInput, match=words):
        parallel_env(world, observation=observation)


@pytest.mark.parametrize("name", CLASSIC)
def test_networks_that_were_trained_on_the_2019_encoding_play_well_with_ours(trained_partner, name):
    # The networks sample their actions, and now and then jam each other for a whole game.
    games = (run(name, [trained_partner("ppo_sp") for _ in range(2)], seed=seed) for seed in range(3))
    assert any(game.score >= 100 for game in games)
