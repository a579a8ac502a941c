"""How an agent is made and called, with a stand-in for the package, which needs an older numpy.

benchmarks/overcooked_agents.py seats the real GreedyHumanModel.
"""

import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import coplay

AGENTS = """
import numpy as np

made = []

class Wanderer:
    def __init__(self, mlam, pace=1):
        self.mlam, self.pace = mlam, pace
        made.append(self)

    def reset(self):
        self.states = []

    def set_agent_index(self, index):
        self.index = index

    def set_mdp(self, mdp):
        self.mdp = mdp

    def action(self, state):
        self.states.append(state)
        return [(0, -1), (0, 1), (1, 0), (-1, 0), (0, 0), "interact"][np.random.randint(6)], {}
"""


@pytest.fixture
def agents(monkeypatch):
    def gridworld(terrain, **parameters):
        return SimpleNamespace(terrain_mtx=terrain, recipe_config={}, **parameters)

    mdp = SimpleNamespace(
        Recipe=SimpleNamespace(configuration=None, configure=lambda config: None),
        OvercookedState=SimpleNamespace(from_dict=dict),
        OvercookedGridworld=gridworld,
    )
    planners = SimpleNamespace(
        NO_COUNTERS_PARAMS={}, MediumLevelActionManager=lambda mdp, _: SimpleNamespace(mdp=mdp)
    )
    modules = {
        "": mdp,
        ".mdp": SimpleNamespace(overcooked_mdp=mdp),
        ".mdp.overcooked_mdp": mdp,
        ".planning.planners": planners,
    }
    for name, module in modules.items():
        monkeypatch.setitem(sys.modules, f"overcooked_ai_py{name}", module)
    Path("their_agents.py").write_text(AGENTS, "utf-8")
    monkeypatch.syspath_prepend(Path.cwd())
    yield __import__("their_agents")
    del sys.modules["their_agents"]


def test_it_is_made_with_the_kitchens_planner_and_the_seats_options(agents):
    result = coplay.run("cramped_room", ["fast", "their_agents:Wanderer,pace=3"], ticks=30)
    (agent,) = agents.made
    assert (agent.pace, agent.index, agent.mlam.mdp, agent.mdp.old_dynamics) == (3, 1, agent.mdp, True)
    assert ["".join(row) for row in agent.mdp.terrain_mtx] == ["XXPXX", "O   O", "X   X", "XDXSX"]
    frames = list(coplay.open_recording(result.recording).frames())
    assert [each["players"][1]["position"] for each in agent.states] == [
        each.before.chefs[1].pos for each in frames
    ]
    assert {frame.actions[1] for frame in frames} == set(coplay.Action)


def test_a_seed_repeats_its_game_and_leaves_the_users_random_numbers_alone(agents):
    np.random.seed(5)
    agent = agents.Wanderer(None)
    hashes = [coplay.run("cramped_room", [agent], seed=seed, ticks=40).state_hash for seed in (1, 1, 2)]
    assert hashes[0] == hashes[1] != hashes[2]
    assert np.random.random() == np.random.RandomState(5).random()


def test_a_kitchen_that_it_cannot_play_is_named(agents):
    with pytest.raises(coplay.Failure, match="cannot describe burger_ring"):
        coplay.run("burger_ring", ["their_agents:Wanderer"])
    elsewhere = SimpleNamespace(mdp=SimpleNamespace(terrain_mtx=["XXX"], layout_name="corridor"))
    with pytest.raises(coplay.Failure, match="its planner is for corridor"):
        coplay.run("cramped_room", [agents.Wanderer(elsewhere)])
