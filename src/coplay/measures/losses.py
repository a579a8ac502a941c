"""Why a seat's team lost each order that was hidden from it, by what the seat's plans said of it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from coplay.match.view import STEERED, Frame, Thought
from coplay.measures.facts import Fact, HiddenFacts, guesses_of
from coplay.worlds.state import State
from coplay.worlds.world import World

MISSED, WRONG, LATE, KNOWN = CAUSES = ("missed", "wrong", "late", "known")

_Key = tuple[bool, int]
"""Whether a fact is an order, and its key."""


class Losses:
    """One seat's. In each tick, the plan in force has a hidden fact in one of four ways.

    It is `late` if the plan was asked for before the fact arose. Otherwise it is `known` if the plan names
    it, `wrong` if the plan names something that does not hold, and else `missed`. A seat that has asked
    nothing is not late.
    """

    def __init__(self, world: World, seat: int) -> None:
        self._seat, self._hidden = seat, HiddenFacts(world, seat)
        self._facts: tuple[Fact, ...] = ()
        self._asked: dict[int, tuple[Fact, ...]] = {}
        self._plan: dict[tuple[_Key, str], str] = {}
        """How the plan in force has each fact that held when it was asked for."""
        self._asked_in = 0
        self._unplanned = MISSED
        self._ticks: dict[_Key, Counter[str]] = {}
        self._last: dict[_Key, str] = {}
        self._moments: dict[tuple[_Key, str], int] = {}
        self._lost: list[tuple[str, str, int, int]] = []
        self._dishes: dict[_Key, str] = {}

    def watch(self, frame: Frame) -> None:
        if not frame.tick:
            self._look(frame.before)
        for seat, thought in frame.thoughts:
            if seat == self._seat:
                self._think(thought)
        for seat, note in frame.notes:
            # A thought that ends in this tick has the same plan, and knows what it was asked about.
            if seat == self._seat and note.get("kind") == STEERED and not self._has_answer(frame):
                self._follow(
                    plan if isinstance(plan := note.get("plan"), Mapping) else {}, self._facts, frame.tick
                )
        for fact in self._facts:
            key = _key(fact)
            told = fact.kind == "overlooked" and self._last.get(key) == KNOWN  # Telling once is enough.
            way = self._last[key] = KNOWN if told else self._plan.get((key, fact.dish), self._unplanned)
            self._ticks[key][way] += 1
            planned = (key, fact.dish) in self._plan
            self._moments.setdefault((key, way), self._asked_in if planned else frame.tick)
        for event in frame.events:
            if event.kind == "expired" and event.order and (key := (True, event.order.id)) in self._last:
                cause = self._cause(key)
                tick = self._moments.get(
                    (key, KNOWN if cause == LATE else cause), self._moments.get((key, LATE), 0)
                )
                self._lost.append((cause, event.order.dish, event.order.pays - event.points, tick))
        for seat, note in frame.notes:
            self._hidden.note(frame.tick, seat, note)
        if frame.notes or frame.state.orders is not frame.before.orders:
            self._look(frame.state)

    def _look(self, state: State) -> None:
        self._facts = tuple(each for each in self._hidden.at(state) if each.kind != "coming")
        for fact in self._facts:
            self._ticks.setdefault(_key(fact), Counter())
            self._dishes[_key(fact)] = fact.dish

    def summary(self) -> dict[str, Any]:
        """As JSON. Each of `orders` and `favourites` has a cause, a dish, an amount and a tick to look at.

        An order's amount is the points that it would have paid and that its expiry cost. A favourite's is the
        ticks for which the plan in force lacked it.
        """
        favourites = [
            (way, self._dishes[key], count, self._moments[key, way])
            for key, ticks in self._ticks.items()
            for way, count in ticks.items()
            if not key[0] and way != KNOWN
        ]
        return {"orders": self._lost, "favourites": favourites}

    def _think(self, thought: Thought) -> None:
        if thought.status == "asked":
            self._asked[thought.id], self._unplanned = self._facts, LATE
            return
        facts = self._asked.pop(thought.id, ())
        if thought.status == "applied":
            self._follow(thought.plan or {}, facts, thought.asked)
        elif thought.status == "failed":  # It had its chance, and gave nothing.
            self._plan = {(_key(each), each.dish): MISSED for each in facts} | self._plan
            self._asked_in = thought.asked

    def _has_answer(self, frame: Frame) -> bool:
        return any(seat == self._seat and each.status == "applied" for seat, each in frame.thoughts)

    def _follow(self, plan: Mapping[str, Any], facts: tuple[Fact, ...], asked: int) -> None:
        guesses, ways = Counter(guesses_of(plan)), dict[Fact, str]()
        for fact in facts:
            if guesses[fact.kind, fact.dish]:
                guesses[fact.kind, fact.dish] -= 1
                ways[fact] = KNOWN
        spare = {kind for kind, _ in +guesses}
        self._plan = {(_key(e), e.dish): ways.get(e, WRONG if e.kind in spare else MISSED) for e in facts}
        self._asked_in = asked

    def _cause(self, key: _Key) -> str:
        ticks = self._ticks[key]
        if 2 * ticks[KNOWN] >= ticks.total():
            return KNOWN
        return LATE if self._last[key] == KNOWN else max((MISSED, WRONG, LATE), key=ticks.__getitem__)


def _key(fact: Fact) -> _Key:
    return fact.order is not None, fact.key
