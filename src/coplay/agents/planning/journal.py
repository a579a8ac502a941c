"""What a seat has noticed in its views, kept short, for the next question."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from coplay.agents.planning.builtin.awareness import IDLE_TICKS, can_make_alone
from coplay.agents.planning.history import HistoryKeeper
from coplay.agents.planning.plan import PartnerBelief
from coplay.agents.planning.question import Fetch, Outcome, SeenChef, SeenItem, SeenOrder
from coplay.match.view import View
from coplay.skills.partners.hypotheses import task_at
from coplay.teamwork.reported_orders import is_unveiled, reported_dish, unseen_dishes
from coplay.worlds.state import PLATE, Event, Item, Pos, State
from coplay.worlds.tasks import ROLE_OF, Task, find_task, foods_in
from coplay.worlds.world import World

WORK = 12
OUTCOMES = 8
FETCHES = 8
PACE_TICKS = 60
"""Roughly how far back a partner's pace is averaged."""
_TELLING = frozenset({"fetched", "loaded", "started", "plated", "served"})
"""The uses of a station that show what a chef is at. Moving an item between counters does not."""
_RESULTS = frozenset({"served", "wrong", "expired", "fire", "binned"})
Sign = Literal["surprise", "failure", "news"]
"""News is an order that comes or goes, a result, or a partner that turns to work which is new for it."""


@dataclass
class Watched:
    """What has been seen of one partner."""

    pace: float = 1.0
    still: int = 0
    work: deque[tuple[int, Task]] = field(default_factory=lambda: deque(maxlen=WORK))
    """Its last uses of stations: the tick and the task."""
    fetched: deque[Fetch] = field(default_factory=lambda: deque(maxlen=FETCHES))


class Journal:
    """Follows one seat's views."""

    def __init__(self, world: World, seat: int, watches_partners: bool) -> None:
        self._world, self._seat = world, seat
        self.partners = {chef: Watched() for chef in range(world.chefs) if watches_partners and chef != seat}
        self.history = HistoryKeeper(world, seat, list(self.partners))
        self.outcomes: deque[Outcome] = deque(maxlen=OUTCOMES)
        self._before: State | None = None
        self._touched: dict[Pos, int] = {}
        self._watched = 0
        self._told: dict[tuple[str, int | None], int] = {}
        """By its dish and its due tick, when the seat first told the team of an order."""
        in_doubt = unseen_dishes(world, seat) if world.book.sources else world.kitchen.dishes
        foods = [foods_in(world, dish) for dish in in_doubt]
        self._telling = frozenset.union(*foods) - frozenset.intersection(*foods) if foods else frozenset()
        """The foods that tell apart the dishes which a partner may be after, unknown to the seat."""
        self._wondered_at = -1
        """When the newest order opened that a partner has been seen to stand by."""

    def watch(self, view: View, beliefs: Mapping[int, PartnerBelief]) -> list[Sign]:
        """Take in a view. Returns what in it may call for thought, given what is believed of the partners."""
        before, self._before = self._before, view.state
        for message in view.sent:
            if dish := reported_dish(message, find_task(message.task, self._world)):
                self._told.setdefault((dish, message.at_tick), message.tick)
        signs = [sign for event in view.events for sign in self._note_result(event, view.tick)]
        for event in view.events:
            if event.chef in self.partners and event.kind in _TELLING:
                signs += self._note_work(event, event.chef, view.tick, before, beliefs.get(event.chef))
        moved_on = before is not None and before.tick < view.tick
        if self.history.watch(view) | bool(before and moved_on and self._note_pace(view, before)):
            signs.append("surprise")
        return signs

    def note_next(self, task: str, done: bool, view: View) -> None:
        """Note how a plan's `next` ended."""
        kind: Literal["finished", "stuck"] = "finished" if done else "stuck"
        self.outcomes.append(Outcome(tick=view.tick, kind=kind, what=task, chef=view.seat))

    def chefs(self, state: State, doing: dict[int, Task]) -> Iterator[SeenChef]:
        for index, chef in enumerate(state.chefs):
            seen = self.partners.get(index) or Watched()
            yield SeenChef(
                pos=chef.pos,
                facing=chef.facing,
                holds=_seen(chef.holds, None) if chef.holds else None,
                doing=str(doing[index]) if index in doing else None,
                work_ticks=tuple(tick for tick, _ in seen.work),
                pace=round(seen.pace, 2) if index in self.partners else None,
                work=tuple(str(task) for _, task in seen.work),
                fetched=tuple(seen.fetched),
                still=seen.still,
            )

    def items(self, state: State) -> Iterator[SeenItem]:
        return (_seen(item, pos, self._touched.get(pos)) for pos, item in sorted(state.items.items()))

    def orders(self, state: State) -> Iterator[SeenOrder]:
        for order in state.orders:
            yield SeenOrder(
                dish=order.dish,
                pays=order.pays,
                due=order.due,
                private=order.shown_to is not None,
                opened=order.opened,
                told=self._told.get((order.dish, order.due)),
            )

    def _note_result(self, event: Event, tick: int) -> Iterator[Sign]:
        if event.pos and event.kind != "blocked":
            self._touched[event.pos] = tick
        if event.order or event.kind in _RESULTS:
            yield "news"
        if event.kind in _RESULTS:
            self.outcomes.append(outcome := self._outcome(event, tick))
            if outcome.kind not in ("served", "binned"):
                yield "surprise" if outcome.kind == "served_unseen" else "failure"
        elif event.order and is_unveiled(event, self._seat, self._world):
            self.outcomes.append(Outcome(tick=tick, kind="shown", what=event.order.dish))

    def _note_work(
        self, event: Event, chef: int, tick: int, before: State | None, belief: PartnerBelief | None
    ) -> Iterator[Sign]:
        partner, item = self.partners[chef], event.item
        if event.kind == "fetched" and item and item.name != PLATE:
            partner.fetched.append(Fetch(tick=tick, food=item.name))
            if item.name in self._telling:
                yield "surprise"
        if event.pos and before and (task := task_at(self._world, before, chef, event.pos)).verb in ROLE_OF:
            if all(task != each for _, each in partner.work):
                yield "news"
            if belief and ROLE_OF[task.verb] in belief.avoids:
                yield "surprise"
            partner.work.append((tick, task))

    def _note_pace(self, view: View, before: State) -> bool:
        """Returns whether a partner now stands idle by a new order that needs its help."""
        state, wondered_at = view.state, self._wondered_at
        self._watched = min(self._watched + 1, PACE_TICKS)
        for chef, partner in self.partners.items():
            kinds = {event.kind for event in view.events if event.chef == chef}
            changed = state.chefs[chef] != before.chefs[chef]
            partner.pace += (bool(changed or kinds - {"blocked"}) - partner.pace) / self._watched
            partner.still = 0 if changed or kinds else partner.still + 1
            if partner.still >= IDLE_TICKS and state.chefs[chef].holds is None and view.chef is not None:
                cell = state.chefs[view.chef].pos
                for order in state.orders:
                    is_new = (
                        order.due is not None and self._wondered_at < order.opened <= state.tick - IDLE_TICKS
                    )
                    if is_new and not can_make_alone(self._world, cell, order.dish):
                        self._wondered_at = order.opened
        return self._wondered_at > wondered_at

    def _outcome(self, event: Event, tick: int) -> Outcome:
        kind, order, item = event.kind, event.order, event.item
        if order is None:
            what = self._world.dish_of.get(item.mix) or " ".join(item.mix) or item.name if item else ""
            return Outcome.model_validate({"tick": tick, "kind": kind, "what": what, "chef": event.chef})
        unseen = order.shown_to is not None and self._seat not in order.shown_to
        name = "served_unseen" if unseen else kind
        return Outcome.model_validate({"tick": tick, "kind": name, "what": order.dish, "chef": event.chef})


def _seen(item: Item, pos: Pos | None, since: int | None = None) -> SeenItem:
    return SeenItem(
        name=item.name, pos=pos, parts=item.mix, work=item.work, due=item.due, fire=item.fire, since=since
    )
