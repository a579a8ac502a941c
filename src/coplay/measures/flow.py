"""Follows each item through the kitchen: handoffs, contribution and duplicated work."""

from collections import Counter
from dataclasses import dataclass, field

from coplay.match.view import Frame
from coplay.measures.demand import Demand
from coplay.measures.game_info import GameInfo
from coplay.measures.numbers import Measures, ratio, seconds
from coplay.worlds.state import PLATE, Event, Item, State


@dataclass(slots=True)
class _Trail:
    """The story of one item. It is forgotten when the item leaves the kitchen, so memory stays flat."""

    work: dict[int, int] = field(default_factory=dict)
    """Interactions with it, by chef."""
    last: int | None = None
    """The chef that handled it last,"""
    since: int = 0
    """and the tick from which it has waited."""
    holders: set[int] = field(default_factory=set)
    """Those who have handled it as it is now. Chopping it or adding to it makes it another thing."""
    givers: list[int] = field(default_factory=list)
    """One for each handoff that may yet prove to be a loop."""
    passed: int = 0
    """Handoffs that no longer can."""


class Flow:
    def __init__(self, game: GameInfo) -> None:
        self._world = game.world
        self._need = Demand(game.world)
        self._trails: dict[int, _Trail] = {}
        self._unused: dict[int, tuple[str, int, State]] = {}
        """Items that are not yet in a cooker or a dish: what was fetched, by whom, and in what state."""
        self._delivered: Counter[int] = Counter()
        self._handoffs = self._constructive = self._looping = self._duplicated = 0
        self._waits = self._waited = 0

    def watch(self, frame: Frame) -> None:
        for event in frame.events:
            if (item := event.item) is None:
                continue
            if event.chef is not None:
                self._interaction(event, event.chef, item, frame)
            elif event.kind == "ready":
                self._trail(item).since = frame.state.tick

    def team(self) -> Measures:
        measures = {
            "functional_delay_s": seconds(ratio(self._waited, self._waits), self._world.tick_ms),
            "handoffs_constructive": self._constructive,
            "handoffs_looping": self._looping,
            "handoffs_irrelevant": self._handoffs - self._constructive - self._looping,
            "duplicated_work": self._duplicated,
        }
        return measures if self._world.chefs > 1 else dict.fromkeys(measures)

    def seat(self, seat: int) -> Measures:
        total = self._delivered.total() if seat < self._world.chefs else 0
        return {"contribution": ratio(self._delivered[seat], total)}

    def _trail(self, item: Item) -> _Trail:
        if (trail := self._trails.get(item.id)) is None:
            trail = self._trails[item.id] = _Trail()
        return trail

    def _interaction(self, event: Event, chef: int, item: Item, frame: Frame) -> None:
        kind, into, tick = event.kind, event.into, frame.before.tick
        trail = self._trail(item)
        trail.work[chef] = trail.work.get(chef, 0) + 1
        if kind in ("started", "doused") or (kind == "plated" and event.pos in self._world.cookers):
            # Nobody hands over what a cooker holds, but a ready dish can be kept waiting.
            if kind == "plated" and trail.last not in (None, chef):
                self._wait(tick - trail.since)
            trail.last = chef
        else:
            self._handle(trail, chef, tick)

        if kind == "fetched":
            self._unused[item.id] = (item.name, chef, frame.state)
        elif kind == "made":
            self._change(trail, chef)
        elif into is not None:
            self._use(item, frame.state)
            self._add_to(into, chef, frame)
        elif kind in ("served", "wrong", "binned"):
            emptied = kind == "binned" and item.name == PLATE
            for gone in item.parts if emptied else (item,):
                self._leave(gone, delivered=kind == "served")

    def _add_to(self, whole: Item, chef: int, frame: Frame) -> None:
        trail = self._trail(whole)
        if whole.name == PLATE:
            self._handle(trail, chef, frame.before.tick)
            self._change(trail, chef)
            self._use(whole, frame.state)
        trail.last = chef

    def _handle(self, trail: _Trail, chef: int, tick: int) -> None:
        if trail.last is not None and trail.last != chef:
            self._handoffs += 1
            self._wait(tick - trail.since)
            if chef in trail.holders:
                # It has come round: this handoff is a loop, and so is each since this chef gave it away.
                first = trail.givers.index(chef) if chef in trail.givers else len(trail.givers)
                self._looping += 1 + len(trail.givers) - first
                del trail.givers[first:]
            else:
                trail.givers.append(trail.last)
        trail.holders.add(chef)
        trail.last, trail.since = chef, tick

    def _wait(self, ticks: int) -> None:
        self._waits += 1
        self._waited += ticks

    def _change(self, trail: _Trail, chef: int) -> None:
        trail.passed += len(trail.givers)
        trail.givers, trail.holders = [], {chef}

    def _use(self, item: Item, state: State) -> None:
        """The item has met a need. If that was the last, what partners had fetched for it was duplicated."""
        if (used := self._unused.pop(item.id, None)) is None:
            return
        raw, fetcher, _ = used
        rivals = [key for key, (name, chef, _) in self._unused.items() if name == raw and chef != fetcher]
        if rivals and not self._need.remains(state, raw):
            for key in rivals:
                # One that was fetched ahead of any need is stock.
                self._duplicated += self._need.remains(self._unused.pop(key)[2], raw)

    def _leave(self, item: Item, delivered: bool) -> None:
        self._unused.pop(item.id, None)
        if (trail := self._trails.pop(item.id, None)) and delivered:
            self._constructive += trail.passed + len(trail.givers)
            for chef, interactions in trail.work.items():
                self._delivered[chef] += interactions
        for part in item.parts:
            self._leave(part, delivered)
