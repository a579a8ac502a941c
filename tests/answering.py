"""A stand-in for a model, whose answer depends on its prompt alone, and a small suite to score it on."""

import json
import re
from pathlib import Path

import tomli_w

import coplay

DISHES = list(coplay.load_world("told_diner").kitchen.dishes)


def answer_to(text):
    """Takes the dish that was named last for an order."""
    now = text.rpartition("# Now")[2]
    named = [(found.end(), dish) for dish in DISHES for found in re.finditer(dish.replace("_", "[_ ]"), now)]
    return json.dumps(
        {"reason": "So I heard.", "heard": [{"dish": max(named)[1], "left": None}] if named else []}
    )


def answer_of(messages):
    return answer_to(messages[-1]["content"])


def write_suite():
    kitchen = coplay.load_world("told_diner").kitchen.model_dump(mode="json", exclude_none=True)
    Path("short.toml").write_text(tomli_w.dumps(kitchen | {"name": "short", "ticks": 240}))
    scenario = {"family": "told", "world": "short.toml", "partner": "caller", "floor": "fast"}
    Path("mine.toml").write_text(tomli_w.dumps({"kind": "suite", "scenarios": [scenario]}))
    return "mine.toml"
