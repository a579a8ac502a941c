"""What each mind is up to, folded from a game's frames. Live play and replay both show this."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from coplay.human_input.keyboard.hotkeys import spoken
from coplay.language.wording import ing_words
from coplay.match.seat import SeatSetup
from coplay.match.view import STEERED, Belief, Frame, Intent
from coplay.ui.scene.talk import duration
from coplay.worlds.numbering import seat_number
from coplay.worlds.tasks import Task, covers, find_task
from coplay.worlds.world import World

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
    because: str
    """What that work is for."""
    expects: str
    """The orders that it cannot see, and believes in."""
    believes: list[tuple[int, str]]
    """For each other chef, what it is thought to be doing."""
    thinks: bool
    """Whether it has a slow mind. If not, the rest is empty."""
    latency: str
    """The fixed one, or else what the last thought took."""
    thinking_s: float | None
    """How long the oldest thought under way has taken."""
    plan: str
    """What the chef is steered by."""
    plan_age_s: float | None
    """The age of the state that the plan was made for."""
    trouble: str
    """Why the last thought came to nothing, if it did."""


def _if_fixed(latency: str) -> str:
    """A fixed latency, written as one that is set in play. Nothing for one that varies."""
    fixed = re.fullmatch(r"([\d.]+)(m?s)?", latency)
    return f"{fixed[1]} {fixed[2] or 's'}" if fixed else ""


class Minds:
    """Follows a game's frames, and says what each mind is up to.

    Args:
        setups: The game's seats.
        world: Its kitchen.
    """

    def __init__(self, setups: Sequence[SeatSetup], world: World) -> None:
        self._setups, self._world, self._tick_ms = setups, world, world.tick_ms
        self._frame: Frame | None = None
        self._asked: list[dict[int, int]] = [{} for _ in setups]
        self._plans: dict[int, tuple[Mapping[str, Any], int]] = {}
        """The plan in force, and the tick of the state that it was made for."""
        self._promised: list[set[str]] = [set() for _ in setups]
        """The tasks that each seat has taken on for somebody."""
        self._troubles: dict[int, str] = {}
        self._failures: dict[int, int] = {}
        """For each seat, how many of its latest thoughts have failed."""
        self._standing: list[set[str]] = [set() for _ in setups]
        """For each seat, the kinds of message in `_STANDS` that hold."""
        self._latencies = [_if_fixed(setup.traits.latency or "") for setup in setups]
        self._took: dict[int, str] = {}

    def add(self, frame: Frame) -> None:
        """Take in the next frame. Give it every frame once, in order."""
        self._frame = frame
        for seat, thought in frame.thoughts:
            if thought.status == "asked":
                self._asked[seat][thought.id] = thought.asked
                continue
            self._asked[seat].pop(thought.id, None)
            if (
                thought.status == "applied"
                and thought.arrived is not None
                and thought.arrived > thought.asked
            ):
                self._took[seat] = duration((thought.arrived - thought.asked) * self._tick_ms)
            if thought.status != "dropped":
                self._failures[seat] = self._failures.get(seat, 0) + 1 if thought.status == "failed" else 0
            if thought.status == "applied":
                self._troubles[seat] = ""
                if thought.plan is not None:
                    self._plans[seat] = thought.plan, thought.saw
            else:
                fate = "failed" if thought.status == "failed" else "was dropped"
                self._troubles[seat] = f"Its last thought {fate}: {thought.error or 'no cause was given'}"
        for seat, note in frame.notes:
            if note.get("kind") == "proposal":
                self._standing[seat].discard("propose")
            elif note.get("kind") == STEERED and isinstance(plan := note.get("plan"), Mapping):
                self._plans[seat] = plan, frame.tick
        for message, reached, _ in frame.messages:
            if message.task and 0 <= message.sender < len(self._setups):
                if message.kind == "ack":
                    self._promised[message.sender].add(message.task)
                elif message.kind in ("done", "failed", "expired"):
                    self._promised[message.sender].discard(message.task)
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
        (plan, saw), asked = self._plans.get(seat, ({}, None)), self._asked[seat]
        thinks = bool(setup.traits.thinks or saw is not None or asked or seat in self._troubles)
        intent, standing = frame.intents[seat] if frame else None, self._standing[seat]
        doing = intent.task if intent and standing <= {"propose"} else None
        task = find_task(doing, self._world)
        expected = [each.get("dish") for each in _listed(plan, "heard") if isinstance(each, Mapping)]
        return {
            "seat": seat,
            "about": _about(setup),
            "doing": (self._words(doing) if doing else _idle(intent, standing)) * setup.cooks,
            "because": self._because(seat, task, expected) if task else "",
            "expects": ", ".join(map(spoken, expected)),
            "believes": [
                (belief.chef, self._believed(belief)) for belief in (frame.beliefs[seat] if frame else ())
            ],
            "thinks": thinks,
            "latency": (self._latencies[seat] or self._took.get(seat, "")) * thinks,
            "thinking_s": (now - min(asked.values())) * self._tick_ms / 1000 if asked else None,
            "plan": "" if saw is None else _gist(plan, setup),
            "plan_age_s": None if saw is None else (now - saw) * self._tick_ms / 1000,
            "trouble": self._troubles.get(seat, ""),
        }

    def _words(self, name: str) -> str:
        task = find_task(name, self._world)
        return ing_words(task, self._world) if task else spoken(name)

    def _believed(self, belief: Belief) -> str:
        if not belief.task:
            return f"mostly on {belief.role} work" if belief.role else "not clear yet"
        return self._words(belief.task) + (
            "" if belief.confidence is None else f" ({belief.confidence:.0%} sure)"
        )

    def _because(self, seat: int, task: Task, expected: Sequence[object]) -> str:
        """It names no private order, which the viewer may not be meant to see."""
        assert self._frame is not None
        world, state = self._world, self._frame.state
        if any(
            covers(each, task, world) for name in self._promised[seat] if (each := find_task(name, world))
        ):
            return "as it was asked to"
        wanted = {dish for dish in world.kitchen.dishes if covers(Task("make", dish), task, world)}
        for dish in wanted.intersection(map(str, expected)):
            return f"for the {spoken(dish)} that it believes is wanted"
        orders = [each for each in state.orders if each.dish in wanted and seat in (each.shown_to or [seat])]
        for order in sorted(orders, key=lambda order: order.due or math.inf)[:1]:
            if order.shown_to is not None:
                return "for an order that not everybody sees"
            left = f", due in {(order.due - state.tick) * self._tick_ms // 1000} s" if order.due else ""
            return f"for the {spoken(order.dish)} order{left}"
        return "to get ahead of the orders" if wanted else ""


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


def _idle(intent: Intent | None, standing: set[str]) -> str:
    if standing:
        return next(words for kind, words in _STANDS.items() if kind in standing)
    return "waiting" if intent and intent.waiting else "nothing just now"


def _listed(plan: Mapping[str, Any], key: str) -> Sequence[Any]:
    """A remote seat's notes are unchecked."""
    return value if isinstance(value := plan.get(key), list | tuple) else ()


def _gist(plan: Mapping[str, Any], setup: SeatSetup) -> str:
    """What a plan has the chef do, and its reason. The built-in planner's only repeats its other parts."""
    parts = {
        "Next": [plan["next"]] if plan.get("next") else (),
        "First": _listed(plan, "priorities"),
        "Keeps to": [f"{role} work" for role in _listed(plan, "roles")],
        "Will tell of": _listed(plan, "tell"),
    }
    lines = [f"{title}: {', '.join(map(str, each))}." for title, each in parts.items() if each]
    for each in (*_listed(plan, "assignments"), *_listed(plan, "rules"), *_listed(plan, "beliefs")):
        match each:
            case {"chef": int(chef), "task": task}:
                lines.append(f"Chef {seat_number(chef)}: {task}.")
            case {"when": when, "then": then, "task": task}:
                lines.append(f"On {when}: {then if then in ('avoid', 'stock') else 'first'} {task}.")
            case {"chef": int(chef), "goal": goal}:
                lines.append(f"Chef {seat_number(chef)} seems to be making {goal}.")
    is_built_in = setup.traits.planner == "builtin" and not setup.traits.model
    if (reason := plan.get("reason")) and not is_built_in:
        lines.append(str(reason))
    return spoken(" ".join(lines)) or "No change of course."
