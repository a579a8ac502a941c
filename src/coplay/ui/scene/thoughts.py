"""A recording's thoughts as a viewer opens them: the prompt and the answer, beside the truth."""

import json
from bisect import bisect_right
from typing import TypedDict

from coplay.human_input.keyboard.hotkeys import spoken
from coplay.match.recording import Recording
from coplay.measures.verdicts import HORIZON_S, judged_thoughts, truth_in_words
from coplay.ui.scene.names import seat_names
from coplay.ui.scene.talk import duration

_FATES = {"asked": "Never answered", "applied": "Applied", "dropped": "Dropped", "failed": "Failed"}


class ThoughtCard(TypedDict):
    """One thought, which was asked in `tick`. Each of its `facts` has a label."""

    title: str
    tick: int
    facts: list[tuple[str, str]]
    prompt: str
    answer: str


class ThoughtCards:
    """Every thought of a game, in the order of asking.

    Raises:
        BadInput: The recording is damaged.
    """

    def __init__(self, recording: Recording) -> None:
        self._names, self._tick_ms = seat_names(recording.header.seats), recording.world.tick_ms
        self._judged = sorted(judged_thoughts(recording), key=lambda each: each.thought.asked)
        self.ticks = [max(0, each.thought.asked) for each in self._judged]
        """When each was asked."""

    def latest(self, tick: int) -> int:
        """The number of the last that was asked by this tick, or else of the first."""
        return max(0, bisect_right(self.ticks, tick) - 1)

    def card(self, number: int) -> ThoughtCard:
        seat, thought, hidden, verdict, ends, points = self._judged[number]
        fate = _FATES[thought.status]
        if thought.arrived is not None:
            fate += f" after {duration((thought.arrived - thought.asked) * self._tick_ms)}"
        came = [*map(spoken, ends), *[f"{points} points in the next {HORIZON_S} s"] * (points is not None)]
        facts = {
            "The truth": spoken(truth_in_words(hidden)) or "Nothing was hidden",
            "Verdict": verdict.word if verdict else "",
            "Asked": f"at {duration(self.ticks[number] * self._tick_ms)}"
            + (thought.why and f": {thought.why}"),
            "Fate": f"{fate}: {thought.error}" if thought.error else fate,
            "What came of it": "; ".join(came),
        }
        plan = thought.plan and json.dumps(thought.plan, ensure_ascii=False)
        return {
            "title": f"Thought {number + 1} of {len(self.ticks)}, by {self._names[seat]}",
            "tick": self.ticks[number],
            "facts": [(label, text) for label, text in facts.items() if text],
            "prompt": thought.prompt or "None was recorded. Only a model is given a prompt.",
            "answer": thought.answer or plan or "None.",
        }
