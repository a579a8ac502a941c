"""Which speech acts the conversation and the kitchen make likelier than their words alone would."""

from coplay.language.surroundings import Surroundings
from coplay.worlds.tasks import Task

LIKELY, VERY_LIKELY = 20, 45
"""What is added to an act's score."""


def expected_acts(around: Surroundings) -> dict[str, int]:
    """What to add to the score of each act: "fine" is a yes after a question, and a go after a halt."""
    context = around.context
    last = next((turn for turn in reversed(context.turns) if turn.sender == context.speaker), None)
    asked = around.said_before("request", "routine", "order") is not None
    halted = last is not None and (last.meaning == "stop" or last.task == Task("wait"))
    return {
        **dict.fromkeys(("yes", "no"), VERY_LIKELY if around.was_asked() else -LIKELY),
        **dict.fromkeys(("reminder", "instead", "again", "cancel", "misread"), LIKELY // 2 * (2 * asked - 1)),
        "go": VERY_LIKELY * halted,
        "allow": VERY_LIKELY if context.rules else -LIKELY // 2,
        "fire": VERY_LIKELY * around.has_fire(),
        "put": LIKELY // 2 * (around.held_by(context.listener) is not None),
        **dict.fromkeys(() if around.unseen else ("order", "booking", "order_over"), -LIKELY),
    }
