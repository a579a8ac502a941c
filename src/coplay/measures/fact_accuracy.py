"""`fact_accuracy`: how much of what is hidden from a seat it holds to be true, over a whole game."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any

from coplay.match.view import STEERED, Frame
from coplay.measures.facts import Fact, HiddenFacts, guesses_of
from coplay.measures.numbers import Measures, ratio
from coplay.teamwork.reported_orders import reported_dish, served_unseen, takes_turns
from coplay.worlds.state import Order
from coplay.worlds.tasks import find_task
from coplay.worlds.world import World

_Claim = tuple[str, str]
"""A kind of fact, and its dish."""


class FactAccuracy:
    """One seat's. A plan counts from the tick in which it was asked for, so latency is left out."""

    def __init__(self, world: World, seat: int) -> None:
        self._world, self._seat, self._hidden = world, seat, HiddenFacts(world, seat)
        self._mind = _Mind(world)
        self._changes: list[tuple[int, Callable[[], None]]] = []
        self._kinds: set[str] = set()
        self._plans = False
        """Whether it ever made a plan. An architecture may think in other terms."""

    def watch(self, frame: Frame) -> None:
        mind, changes, tick = self._mind, self._changes, frame.tick
        for seat, thought in frame.thoughts:
            if seat == self._seat and thought.status == "applied" and thought.plan is not None:
                self._plan(thought.asked, thought.plan)
        for seat, note in frame.notes:
            self._hidden.note(tick, seat, note)
            if seat == self._seat and note.get("kind") == STEERED and isinstance(note.get("plan"), Mapping):
                self._plan(tick, note["plan"])
        for message, reached, due in frame.messages:
            if message.kind == "inform" and (
                dish := reported_dish(message, find_task(message.task, self._world))
            ):
                if message.sender == self._seat:
                    changes.append((tick, partial(mind.tell, dish)))
                elif self._seat in reached:
                    changes.append((due, partial(mind.be_told, dish, message.at_tick)))
        if frame.notes or frame.state.orders is not frame.before.orders or not tick:
            facts = self._hidden.at(frame.state)
            self._kinds.update(fact.kind for fact in facts)
            changes.append((tick + 1, partial(mind.face, facts, frame.state.orders)))
        if frame.events and self._kinds:
            served = any(each.kind == "served" for each in frame.events)
            for dish in served_unseen(frame.events, self._seat, self._world):
                changes.append((tick + 1, partial(mind.settle, dish, served)))

    def seat(self, ticks: int) -> Measures:
        """Once, after the last frame. Ticks with nothing hidden and nothing claimed are left out."""
        right, judged = 0.0, 0
        changes = sorted(self._changes, key=lambda each: each[0]) if self._plans and self._kinds else []
        for (tick, change), (until, _) in pairwise([*changes, (ticks, lambda: None)]):
            change()
            truth = self._mind.truth()
            held = Counter(each for each in self._mind.held(tick) if each[0] in self._kinds)
            if until > tick and (most := max(truth.total(), held.total())):
                right += (until - tick) * (truth & held).total() / most
                judged += until - tick
        return {"fact_accuracy": ratio(right, judged)}

    def _plan(self, tick: int, plan: Mapping[str, Any]) -> None:
        self._plans = True
        self._changes.append((tick, partial(self._mind.adopt, plan)))


class _Mind:
    """What holds, and what the seat takes to hold. A missed order stays a fact, and told, until it ends."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._facts: tuple[Fact, ...] = ()
        self._open: dict[int, str] = {}
        self._missed: set[int] = set()
        self._told: set[int] = set()
        self._planned: list[_Claim] = []
        self._reported: list[tuple[str, int | None]] = []
        """The orders that came as typed messages, which no plan repeats, each with when it runs out."""

    def face(self, facts: tuple[Fact, ...], orders: tuple[Order, ...]) -> None:
        self._facts = tuple(each for each in facts if each.kind != "overlooked")
        self._missed.update(each.key for each in facts if each.kind == "overlooked")
        self._open = {order.id: order.dish for order in orders}

    def adopt(self, plan: Mapping[str, Any]) -> None:
        guesses = guesses_of(plan)
        self._planned = [each for each in guesses if each[0] != "overlooked"]
        for dish in (dish for kind, dish in guesses if kind == "overlooked"):
            self.tell(dish)

    def tell(self, dish: str) -> None:
        self._told.update(order for order, each in self._open.items() if each == dish)

    def be_told(self, dish: str, due: int | None) -> None:
        self._reported += [] if (dish, due) in self._reported else [(dish, due)]

    def settle(self, dish: str, served: bool) -> None:
        """An unseen order is over. If it was served, the one that was expected is taken to be open."""
        if reported := next((each for each in self._reported if each[0] == dish), None):
            self._reported.remove(reported)
        elif ("order", dish) in self._planned:
            self._planned.remove(("order", dish))
        if served:
            self._planned = [
                ("order" if kind == "coming" else kind, each)
                for kind, each in self._planned
                if kind != "order" or not takes_turns(self._world, each, dish)
            ]

    def truth(self) -> Counter[_Claim]:
        return Counter([*((fact.kind, fact.dish) for fact in self._facts), *self._of_open(self._missed)])

    def held(self, tick: int) -> list[_Claim]:
        self._reported = [each for each in self._reported if each[1] is None or each[1] > tick]
        return [*self._planned, *(("order", dish) for dish, _ in self._reported), *self._of_open(self._told)]

    def _of_open(self, orders: set[int]) -> set[_Claim]:
        return {("overlooked", dish) for order, dish in self._open.items() if order in orders}
