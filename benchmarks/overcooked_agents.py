"""Checks a seated GreedyHumanModel and the lossless encoding against Overcooked-AI itself, state by state.

Run it where both coplay and overcooked-ai 1.1.0 are installed: see docs/overcooked-ai.md.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from overcooked_ai_py.agents.agent import GreedyHumanModel
from overcooked_ai_py.mdp.actions import Action
from overcooked_ai_py.mdp.overcooked_mdp import OvercookedGridworld, OvercookedState
from overcooked_ai_py.planning.planners import NO_COUNTERS_PARAMS, MediumLevelActionManager
from overcooked_ai_py.static import LAYOUTS_DIR

import coplay
from coplay.gym import ACTIONS, LosslessObserver
from coplay.overcooked.translation import Translation
from coplay.worlds.rng import derive

GREEDY = "overcooked_ai_py.agents.agent:GreedyHumanModel"
# It makes onion soup only, and cannot pass items over a counter.
GREEDY_LAYOUTS = ("cramped_room", "asymmetric_advantages", "coordination_ring", "counter_circuit_o_1order")
SEEDS = range(3)
TICKS = 400


def path_of(layout: str) -> Path:
    return Path(LAYOUTS_DIR, f"{layout}.layout")


def own_game(mlam: Any, seed: int, options: dict[str, bool]) -> Iterator[tuple[tuple[str, ...], int]]:
    """Each joint action and reward in their engine. Each agent has the chance that its seat would give it."""
    mdp, agents, chance = mlam.mdp, [], []
    for seat in range(2):
        agents.append(agent := GreedyHumanModel(mlam, **options))
        agent.set_agent_index(seat)
        agent.set_mdp(mdp)
        chance.append(np.random.RandomState(derive(seed, "seat", seat) % 2**32).get_state())
    state = mdp.get_standard_start_state()
    for _ in range(TICKS):
        joint = []
        for seat, agent in enumerate(agents):
            np.random.set_state(chance[seat])
            joint.append(agent.action(state)[0])
            chance[seat] = np.random.get_state()
        state, infos = mdp.get_state_transition(state, joint)
        yield (
            tuple(ACTIONS[Action.ACTION_TO_INDEX[each]] for each in joint),
            sum(infos["sparse_reward_by_agent"]),
        )


def check_actions(layout: str, out: str) -> list[int]:
    """The score of each game, which is the same in both engines."""
    scores = []
    mlam = MediumLevelActionManager(OvercookedGridworld.from_layout_name(layout), NO_COUNTERS_PARAMS)
    for seed in SEEDS:
        options = {"hl_boltzmann_rational": True, "ll_boltzmann_rational": True} if seed == SEEDS[-1] else {}
        theirs = list(own_game(mlam, seed, options))
        by_name = ",".join([GREEDY, *(f"{key}=true" for key in options)])
        result = coplay.run(path_of(layout), [by_name, GreedyHumanModel(mlam, **options)], seed=seed, out=out)
        frames = coplay.open_recording(result.recording).frames()
        assert [(each.actions, each.state.score - each.before.score) for each in frames] == theirs, layout
        scores.append(result.score)
    return scores


def check_encoding(layout: str, out: str) -> int:
    """The states compared. `fast` and a random player cook some soups and leave things about."""
    world = coplay.load_world(path_of(layout))
    if world.chefs != 2:
        return 0
    mdp, translation = OvercookedGridworld.from_layout_name(layout), Translation(world)
    observer, theirs = LosslessObserver(world), mdp.get_standard_start_state()
    recording = coplay.open_recording(coplay.run(world, ["fast", "random"], out=out).recording)
    for frame in recording.frames():
        views = [
            coplay.View(frame.before, frame.tick, seat, seat, recording.header.teamwork) for seat in (0, 1)
        ]
        assert np.array_equal(list(map(observer, views)), mdp.lossless_state_encoding(theirs, TICKS)), layout
        translated = OvercookedState.from_dict(translation.state(frame.before))
        assert (translated.players, translated.objects) == (theirs.players, theirs.objects), layout
        numbers = [ACTIONS.index(each) for each in frame.actions]
        theirs, _ = mdp.get_state_transition(theirs, [Action.INDEX_TO_ACTION[each] for each in numbers])
    return TICKS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in GREEDY_LAYOUTS:
            print(
                f"{name}: the same actions and rewards, with scores {check_actions(name, folder)}", flush=True
            )
        counts = [check_encoding(path.stem, folder) for path in sorted(Path(LAYOUTS_DIR).glob("*.layout"))]
    print(f"The same encoding in {sum(counts):,} states of {np.count_nonzero(counts)} layouts")
