import copy
import json
import pickle
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import SyncVectorEnv
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec

import coplay
from coplay.files.shipped import shipped
from coplay.gym import ACTIONS, EVENT_KINDS, Observer, Policy, gymnasium_env, parallel_env
from coplay.match.state_hash import state_hash


def plane(env, observation, name):
    return observation[:, :, env.observer.planes.index(name)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("world", shipped("worlds"))
def test_pettingzoos_own_tests_pass(world):
    parallel_api_test(parallel_env(world, ticks=40), num_cycles=50)
    parallel_seed_test(lambda: parallel_env(world), num_cycles=20)


def test_pettingzoos_own_tests_pass_beside_a_proxy_with_delays():
    def make():
        return parallel_env("burger_ring", ["typical,see=500ms", "learner,act=uniform:0:1s"], ticks=40)

    parallel_api_test(make(), num_cycles=50)
    parallel_seed_test(make, num_cycles=40)


def test_a_policy_in_a_seat_sees_and_plays_what_it_did_in_training():
    Path("trained.py").write_text(
        "import zlib\nimport coplay.gym\nseen = []\n"
        "class Mine(coplay.gym.Policy):\n"
        "    def choose(self, observation):\n"
        "        seen.append(observation)\n"
        "        return zlib.crc32(observation.tobytes()) % 6\n"
    )
    result = coplay.run("phone_orders", ["dual", "trained:Mine,see=300ms"], seed=4, ticks=80)
    trained = sys.modules.pop("trained")
    in_seat, policy = list(trained.seen), trained.Mine()

    env = parallel_env("phone_orders", ["dual", "learner,see=300ms"], ticks=80)
    observations, _ = env.reset(seed=4)
    for expected in in_seat:
        assert np.array_equal(observations["chef_1"], expected)
        observations, _, terminated, truncated, _ = env.step(
            {"chef_1": policy.choose(observations["chef_1"])}
        )
    assert (terminated, truncated, env.agents) == ({"chef_1": True}, {"chef_1": True}, [])
    assert state_hash(env._match.state) == result.state_hash


@pytest.mark.parametrize("world", ["cramped_room", "rivals", "tips"])
def test_rewards_add_up_to_each_chefs_points(world):
    result = coplay.run(world, ["fast", "fast"], ticks=250)
    env, totals, kinds = parallel_env(world, ticks=250), np.zeros(2), set()
    env.reset(seed=0)
    for frame in coplay.open_recording(result.recording).frames():
        seen, rewards, _, _, infos = env.step(
            dict(zip(env.agents, map(ACTIONS.index, frame.actions), strict=True))
        )
        assert env.observation_space("chef_0").contains(seen["chef_0"])
        totals += list(rewards.values())
        kinds.update(infos["chef_0"]["events"], infos["chef_1"]["events"])
    own, team = np.array(frame.state.scores), frame.state.score
    assert "served" in kinds
    assert list(totals) == list(own if world == "rivals" else own + team)


def test_the_planes_show_a_soup_being_cooked():
    env = parallel_env("cramped_room", ["learner"])
    env.reset(seed=0)
    for letter in "N" + "WIENI" * 3 + "....":
        seen = env.step({"chef_0": ACTIONS.index(letter)})[0]["chef_0"]
    assert np.argwhere(plane(env, seen, "self:N")).tolist() == [[1, 2]]
    assert plane(env, seen, "part:onion")[0, 2] == 1
    assert plane(env, seen, "progress")[0, 2] == pytest.approx(5 / 20)
    assert plane(env, seen, "time_left")[0, 0] == pytest.approx(1 - 20 / 400)
    assert not plane(env, seen, "ready").any() and not plane(env, seen, "other").any()


def test_a_private_order_is_in_its_own_seats_observation_alone():
    env = parallel_env("phone_orders")
    seen, _ = env.reset(seed=0)
    while not any(order.shown_to for order in env._match.state.orders):
        seen = env.step({})[0]
    orders = [index for index, name in enumerate(env.observer.planes) if name.startswith("orders:")]
    first, second, whole = (each[0, 0, orders].sum() for each in (*seen.values(), env.state()))
    assert whole == first > second


def test_it_renders_pickles_and_converts_to_a_turn_based_environment():
    env = pickle.loads(
        pickle.dumps(parallel_env("cramped_room", ["learner", "fast"], render_mode="rgb_array"))
    )
    turns = parallel_to_aec(env)
    turns.reset(seed=0)
    before = turns.render()
    turns.step(np.int64(2))
    assert (before.dtype, before.ndim, before.shape[2]) == (np.uint8, 3, 3)
    assert not np.array_equal(before, turns.render())


def test_copies_that_are_seeded_in_a_row_play_different_games_and_a_seed_repeats_them():
    def seeds(first):
        env = parallel_env("burger_ring")
        return [env.reset(seed=None if episode else first) and env.game_seed for episode in range(10)]

    assert seeds(3) == seeds(3) and seeds(3)[0] == 3
    assert len({seed for first in (0, 1, 2, None, None) for seed in seeds(first)}) == 50


def test_events_are_words_to_python_and_counts_to_a_tensor_library():
    env = parallel_env("cramped_room", ["learner"])
    env.reset(seed=0)
    infos = [env.step({"chef_0": ACTIONS.index(letter)})[4]["chef_0"] for letter in "NWI"]
    assert json.loads(json.dumps(infos[2])) == {"score": 0, "events": ["fetched"]}
    assert (infos[1]["events"], infos[2]["events"]) == ((), ("fetched",))

    class Asked:
        """Calls the method, as PyTorch does. numpy 1.26 would take the tuple for a list of arguments."""

        def __init__(self, events):
            self.events = events

        def __dlpack__(self, **options):
            return self.events.__dlpack__(**options)

    before, after = (np.from_dlpack(Asked(copy.deepcopy(info)["events"])) for info in infos[1:])
    assert (before.tolist(), after.tolist()) == (
        [0] * len(EVENT_KINDS),
        [kind == "fetched" for kind in EVENT_KINDS],
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", ["planes", "lossless"])
def test_gymnasiums_own_check_passes_for_one_learner(observation):
    options = {"seats": ["dual", "learner,see=300ms"], "observation": observation, "ticks": 20}
    check_env(gymnasium.make("coplay.gym.single:Coplay-v0", world="cramped_room", **options).unwrapped)
    with pytest.raises(coplay.BadInput, match="one learner"):
        gymnasium_env("cramped_room", ["learner", "learner"])


def test_a_vector_of_learners_records_every_other_episode_as_it_was_played():
    envs = SyncVectorEnv([lambda: gymnasium_env("burger_ring", ticks=5, out="games", record_every=2)] * 2)
    envs.reset(seed=0)
    for _ in range(14):  # Two episodes, each with a step that resets, and two ticks of a third.
        envs.step([ACTIONS.index("E"), ACTIONS.index("W")])
    envs.close()
    recordings = [coplay.open_recording(path) for path in Path("games").iterdir()]
    played = [
        (
            each.header.labels["episode"],
            each.ending.status,
            "".join(f.actions[0] for f in each.frames(verify=True)),
        )
        for each in recordings
    ]
    assert sorted(played) == [
        (1, "finished", "EEEEE"),
        (1, "finished", "WWWWW"),
        (3, "quit", "EE"),
        (3, "quit", "WW"),
    ]
    assert len({each.header.seed for each in recordings}) == 4


def test_an_agent_of_any_architecture_is_the_same_partner_as_in_a_run():
    options = {"ticks": 80, "latency": "1s"}
    game = coplay.run("burger_ring", ["idle", "rollout"], seed=2, **options)
    assert game.seats[1]["thoughts_applied"] > 0
    env = pickle.loads(
        pickle.dumps(gymnasium_env("burger_ring", ["learner", "rollout"], out="out", **options))
    )
    for seed in (1, 2):  # An episode that is cut short leaves nothing behind.
        env.reset(seed=seed)
        for _ in range(40 * seed):
            env.step(ACTIONS.index(coplay.Action.STAY))
    played = coplay.measure(env.parallel.recording)
    assert (played.state_hash, played.complete) == (game.state_hash, True)
    assert played.seats[1]["thoughts_applied"] == game.seats[1]["thoughts_applied"]


def test_mistakes_are_named():
    for seats, cause in [
        (["fast"], "needs a seat"),
        (["learner", "remote"], "no keyboard"),
        (["learner,x=1"], "'learner,x=1'"),
    ]:
        with pytest.raises(coplay.BadInput, match=cause):
            parallel_env("cramped_room", seats)
    env = parallel_env("cramped_room")
    with pytest.raises(RuntimeError, match="reset"):
        env.step({})
    env.reset()
    for actions, cause in [
        ({"chef_0": 6}, "0 to 5"),
        ({"chef_0": -1}, "0 to 5"),
        ({"cook": 0}, "no agent 'cook'"),
    ]:
        with pytest.raises(ValueError, match=cause):
            env.step(actions)
    with pytest.raises(coplay.Failure, match="needs a method choose"):
        coplay.run("cramped_room", [Policy()])


def test_without_the_extra_the_error_names_it_and_an_observer_still_works(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "coplay.gym.env", raising=False)
    with pytest.raises(ImportError, match="gym extra"):
        parallel_env("cramped_room")
    assert Observer(coplay.load_world("cramped_room")).shape[:2] == (4, 5)
