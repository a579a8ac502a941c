"""Guidelines: the few lessons that the planner draws from results, and reads back in later thoughts."""

import re
from collections.abc import Iterable

from coplay.agents.planning.plan import MAX_GUIDELINES
from coplay.agents.planning.question import Question
from coplay.worlds.world import World

FIRES = "Food has burnt: load no cooker while cooked food waits in another."
TOO_LATE = "A dish filled no order: take unseen orders to run out sooner than I reckon."
_LESSONS = {"fire": FIRES, "wrong": TOO_LATE}
_FOCUS = "Asked to put {} first."


def guidelines(question: Question, focus: Iterable[str]) -> tuple[str, ...]:
    """The last plan's guidelines and those remembered, with what is new. The oldest give way."""
    kept = [line for line in question.remembered if line in _LESSONS.values()]
    kept += question.last.guidelines if question.last else ()
    if asked := [_FOCUS.format(dish) for dish in focus]:
        kept = [line for line in kept if not _focus_in(line)]
    learned = [_LESSONS[outcome.kind] for outcome in question.outcomes if outcome.kind in _LESSONS]
    return tuple(dict.fromkeys((*kept, *learned, *asked)))[-MAX_GUIDELINES:]


def favoured_dishes(lines: Iterable[str], world: World) -> list[str]:
    return [dish for line in lines if (dish := _focus_in(line)) in world.kitchen.dishes]


def _focus_in(line: str) -> str:
    found = re.fullmatch(_FOCUS.format(r"([\w-]+)"), line)
    return found[1] if found else ""
