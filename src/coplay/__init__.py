"""A real-time testbed for people and AI agents who cook together. The public names are those in `__all__`."""

import importlib
from typing import TYPE_CHECKING, Any

from coplay.errors import BadInput, Failure, Notice
from coplay.version import VERSION as __version__

if TYPE_CHECKING:
    from coplay.agents.planning.plan import Plan
    from coplay.agents.planning.question import Question
    from coplay.agents.runtime.agent import Agent
    from coplay.agents.runtime.computing import report_call
    from coplay.agents.runtime.planners import Planner
    from coplay.agents.runtime.rollout import rollout
    from coplay.analysis.checking import check
    from coplay.analysis.ranking import rank
    from coplay.analysis.saved import open_results
    from coplay.analysis.sweeping import sweep
    from coplay.analysis.watching import watch
    from coplay.games.conformance import check_player
    from coplay.games.run import run
    from coplay.harness.text_env import text_env
    from coplay.match.recording import open_recording
    from coplay.match.seat import Player
    from coplay.match.view import Belief, Intent, Turn, View
    from coplay.measures.result import Result, measure
    from coplay.suite.run import bench
    from coplay.teamwork.messages import Message
    from coplay.worlds.load import load_world
    from coplay.worlds.state import Action, State
    from coplay.worlds.world import World

__all__ = [
    "Action",
    "Agent",
    "BadInput",
    "Belief",
    "Failure",
    "Intent",
    "Message",
    "Notice",
    "Plan",
    "Planner",
    "Player",
    "Question",
    "Result",
    "State",
    "Turn",
    "View",
    "World",
    "__version__",
    "bench",
    "check",
    "check_player",
    "load_world",
    "measure",
    "open_recording",
    "open_results",
    "rank",
    "report_call",
    "rollout",
    "run",
    "sweep",
    "text_env",
    "watch",
]

# Imported on first use, so that `coplay --help` and worker processes start at once.
_HOMES = {
    "agents.planning.plan": ("Plan",),
    "agents.planning.question": ("Question",),
    "agents.runtime.planners": ("Planner",),
    "agents.runtime.agent": ("Agent",),
    "agents.runtime.computing": ("report_call",),
    "agents.runtime.rollout": ("rollout",),
    "analysis.checking": ("check",),
    "analysis.ranking": ("rank",),
    "analysis.saved": ("open_results",),
    "analysis.sweeping": ("sweep",),
    "analysis.watching": ("watch",),
    "games.conformance": ("check_player",),
    "games.run": ("run",),
    "harness.text_env": ("text_env",),
    "suite.run": ("bench",),
    "teamwork.messages": ("Message",),
    "match.recording": ("open_recording",),
    "match.seat": ("Player",),
    "match.view": ("Belief", "Intent", "Turn", "View"),
    "measures.result": ("Result", "measure"),
    "worlds.load": ("load_world",),
    "worlds.state": ("Action", "State"),
    "worlds.world": ("World",),
}


def __getattr__(name: str) -> Any:
    if name == "gym":
        return importlib.import_module("coplay.gym")
    for home, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(importlib.import_module(f"coplay.{home}"), name)
            return globals()[name]
    raise AttributeError(f"module 'coplay' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
