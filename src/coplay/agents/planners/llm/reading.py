"""Finds the plan in a model's answer."""

import json
from typing import Any

from coplay.agents.planners.plan import Plan, check_plan
from coplay.worlds.world import World

MAX_ANSWER_BYTES = 64 * 1024
_MOST_TRIES = 500


def read_plan(answer: str, world: World) -> Plan:
    """The last JSON object that has a plan's keys, so reasoning and code fences may come before it.

    Raises ValueError with the cause.
    """
    if len(answer.encode(errors="replace")) > MAX_ANSWER_BYTES:
        raise ValueError(f"the answer is over the limit of {MAX_ANSWER_BYTES // 1024} KB")
    plans = [each for each in _objects(answer.rpartition("</think>")[2]) if each.keys() & Plan.model_fields]
    if not plans:
        raise ValueError("the answer holds no JSON plan")
    return check_plan(plans[-1], world)


def _objects(text: str) -> list[dict[str, Any]]:
    decoder, objects, start = json.JSONDecoder(), [], 0
    for _ in range(_MOST_TRIES):
        if (start := text.find("{", start)) < 0:
            break
        try:
            found, start = decoder.raw_decode(text, start)
            objects.append(found)
        except (ValueError, RecursionError):
            start += 1
    return objects
