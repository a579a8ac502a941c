"""What each mind is up to, folded from a game's frames. Live play and replay both show this."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from coplay.human_input.keyboard.hotkeys import spoken
from coplay.match.seat import SeatSetup
from coplay.match.view import Belief, Frame, Intent, Thought
from coplay.ui.scene.talk import duration
from coplay.worlds.numbering import seat_number

FAILURES_TO_WARN = 2
_STANDS = {"takeover": "nothing: taken over", "halt": "nothing: halted", "propose": "waiting for a yes"}
"""The messages after which a seat does no work, and what it is then said to be doing."""
_ENDS = {"handback": "takeover", "resume": "halt"}


class Mind(TypedDict):
    """One card of the mind panel: what a seat does, believes and plans, in words."""

    seat: int
    about: str
    """What does its thinking."""
    doing: str
    believes: list[tuple[int, str]]
    """For each other chef, what it is thought to be doing."""
    thinks: bool
    """Whether it has a slow mind. If not, the rest is empty."""
    latency: str
    thinking_s: float | None
    """How long the oldest thought under way has taken."""
    plan: str
    plan_age_s: float | None
    """The age of the state that the plan was made for."""
    trouble: str
    """Why the last thought came to nothing, if it did."""


def _spaced(latency: str) -> str:
    """A fixed latency is written as one that is set in play."""
    return re.sub(r"^([\d.]+)(m?s)$", r"\1 \2", latency)


class Minds:
    """Follows a game's frames, and says what each mind is up to.

    Args:
        setups: The game's seats.
        tick_ms: The length of a tick, by which ages become seconds.
    """

    def __init__(self, setups: Sequence[SeatSetup], tick_ms: int) -> None:
        self._setups, self._tick_ms = setups, tick_ms
        self._frame: Frame | None = None
        self._asked: list[dict[int, int]] = [{} for _ in setups]
        self._plans: dict[int, Thought] = {}
        self._troubles: dict[int, str] = {}
        self._failures: dict[int, int] = {}
        """For each seat, how many of its latest thoughts have failed."""
        self._standing: list[set[str]] = [set() for _ in setups]
        """For each seat, the kinds of message in `_STANDS` that hold."""
        self._latencies = [_spaced(setup.traits.latency or "") for setup in setups]

    def add(self, frame: Frame) -> None:
        """Take in the next frame. Give it every frame once, in order."""
        self._frame = frame
        for seat, thought in frame.thoughts:
            if thought.status == "asked":
                self._asked[seat][thought.id] = thought.asked
                continue
            self._asked[seat].pop(thought.id, None)
            if thought.status != "dropped":
                self._failures[seat] = self._failures.get(seat, 0) + 1 if thought.status == "failed" else 0
            if thought.status == "applied":
                self._plans[seat], self._troubles[seat] = thought, ""
            else:
                fate = "failed" if thought.status == "failed" else "was dropped"
                self._troubles[seat] = f"Its last thought {fate}: {thought.error or 'no cause was given'}"
        for seat, note in frame.notes:
            if note.get("kind") == "proposal":
                self._standing[seat].discard("propose")
        for message, reached, _ in frame.messages:
            seats = [message.sender] if message.kind == "propose" else reached
            for seat in set(seats) & set(range(len(self._setups))):
                if message.kind == "latency":
                    self._latencies[seat] = duration(message.latency_ms or 0)
                elif message.kind in _STANDS:
                    self._standing[seat].add(message.kind)
                else:
                    self._standing[seat].discard(_ENDS.get(message.kind))

    def warning(self) -> str:
        """A line for the player while some seat's thoughts keep failing, and otherwise nothing."""
        seat = next((seat for seat, count in self._failures.items() if count >= FAILURES_TO_WARN), None)
        if seat is None:
            return ""
        cause = self._troubles[seat].partition(": ")[2]
        return f"Seat {seat_number(seat)}'s thoughts are failing, so it makes no new plan: {cause}"

    def cards(self, kinds: Sequence[str] = ("agent", "plugin", "remote")) -> list[Mind]:
        """The minds of the seats of these kinds, as plain data. A seat that declares nothing has none."""
        return [
            self._card(seat)
            for seat, setup in enumerate(self._setups)
            if setup.kind in kinds and (setup.kind == "agent" or (self._frame and self._frame.intents[seat]))
        ]

    def _card(self, seat: int) -> Mind:
        frame, setup = self._frame, self._setups[seat]
        now = frame.state.tick if frame else 0
        plan, asked = self._plans.get(seat), self._asked[seat]
        thinks = bool(setup.traits.thinks or plan or asked or seat in self._troubles)
        return {
            "seat": seat,
            "about": _about(setup),
            "doing": _doing(frame.intents[seat] if frame else None, self._standing[seat])
            if setup.cooks
            else "",
            "believes": [
                (belief.chef, _believed(belief)) for belief in (frame.beliefs[seat] if frame else ())
            ],
            "thinks": thinks,
            "latency": self._latencies[seat] if thinks else "",
            "thinking_s": (now - min(asked.values())) * self._tick_ms / 1000 if asked else None,
            "plan": _gist(plan.plan or {}, setup.cooks) if plan else "",
            "plan_age_s": (now - plan.saw) * self._tick_ms / 1000 if plan else None,
            "trouble": self._troubles.get(seat, ""),
        }


def _about(setup: SeatSetup) -> str:
    if setup.kind != "agent":
        return {"proxy": "A proxy for a person", "remote": "A remote seat"}.get(setup.kind, "A plug-in")
    if architecture := setup.traits.own_design:
        return ", with ".join(filter(None, (architecture.rpartition(":")[2], setup.traits.model)))
    if not setup.traits.thinks:
        return "A fast mind alone"
    if model := setup.traits.model:
        return f"Model: {model}"
    planner = setup.traits.planner
    return "Built-in planner, not a model" if planner == "builtin" else f"Planner: {planner}"


def _doing(intent: Intent | None, standing: set[str]) -> str:
    if intent and intent.task and standing <= {"propose"}:
        return spoken(intent.task)
    if standing:
        return next(words for kind, words in _STANDS.items() if kind in standing)
    return "waiting" if intent and intent.waiting else "nothing just now"


def _believed(belief: Belief) -> str:
    if not belief.task:
        return f"mostly on {belief.role} work" if belief.role else "not clear yet"
    return spoken(belief.task) + ("" if belief.confidence is None else f" ({belief.confidence:.0%})")


def _gist(plan: Mapping[str, Any], cooks: bool) -> str:
    """A plan's reason, or for one that gives none, its parts. A seat with no chef plans for the others."""
    if not cooks and isinstance(tasks := plan.get("assignments"), list | tuple):
        known = [each for each in tasks if isinstance(each, Mapping) and isinstance(each.get("chef"), int)]
        if known:
            return " ".join(
                f"Chef {seat_number(each['chef'])}: {spoken(each.get('task'))}." for each in known
            )
    return spoken(
        plan.get("reason") or "; ".join(f"{key}: {value}" for key, value in plan.items()) or "Carry on."
    )
