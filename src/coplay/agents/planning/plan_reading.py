"""Finds the plan in a model's answer, and checks it."""

from typing import Any

from coplay.agents.models.reading import fitted, json_objects
from coplay.agents.planning.plan import Plan, check_plan
from coplay.agents.planning.question import Question
from coplay.worlds.world import World

_LEFT_TO_THE_MODEL = ("remark", "not_understood")
"""The meanings to which the agent's own reply says little, so that the model's may add something."""


def plan_data(answer: str) -> dict[str, Any]:
    """The last JSON object that has a plan's keys. Raises ValueError if there is none."""
    plans = [each for each in json_objects(answer) if each.keys() & Plan.model_fields]
    if not plans:
        raise ValueError("the answer holds no JSON plan")
    return plans[-1]


def checked_plan(data: dict[str, Any], question: Question, world: World) -> Plan:
    """The data as a plan in this world's names. Raises ValueError about the first thing wrong.

    The agent itself replies to each message that it acts on, so a model's own reply to one is left out.
    """
    plan = check_plan(fitted(data, Plan), world)
    meanings = {each.meaning for each in plan.understood}
    replied = meanings.difference(_LEFT_TO_THE_MODEL)
    return plan.model_copy(update={"say": ""}) if replied else plan
