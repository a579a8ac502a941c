"""What a seat has noticed in its views, kept short, for the next question."""

from collections import deque
from collections.abc import Iterable

from coplay.agents.planning.cues import Cues
from coplay.agents.planning.history import HistoryKeeper
from coplay.agents.planning.question import Outcome, Said, SeenChef, SeenItem, SeenOrder
from coplay.match.view import View
from coplay.skills.partners.hypotheses import task_at
from coplay.teamwork.messages import BEFORE_THE_GAME, Message
from coplay.teamwork.reported_orders import is_unveiled
from coplay.worlds.state import Event, Item, Pos, State
from coplay.worlds.tasks import ROLE_OF, Task
from coplay.worlds.world import World

WORK = 12
OUTCOMES = 8
TURNS = 16
PACE_TICKS = 60
"""Roughly how far back a partner's pace is averaged."""
_TELLING = frozenset({"fetched", "loaded", "started", "plated", "served"})
"""The uses of a station that show what a chef is at. Moving an item between counters does not."""
_RESULTS = frozenset({"served", "wrong", "expired", "fire", "binned"})


class Journal:
    def __init__(self, world: World, seat: int, watches_partners: bool) -> None:
        self._world, self._seat = world, seat
        self._partners = [chef for chef in range(world.chefs) if watches_partners and chef != seat]
        self._before: State | None = None
        self._touched: dict[Pos, int] = {}
        self._pace = dict.fromkeys(self._partners, 1.0)
        self._watched = 0
        self.cues = Cues(world, seat, self._partners)
        self.history = HistoryKeeper(world, seat, self._partners)
        self.intrigued = False
        """Whether a partner has just given a sign of something that the seat cannot see."""
        self.work: dict[int, deque[tuple[int, Task]]] = {chef: deque(maxlen=WORK) for chef in self._partners}
        """Each partner's last uses of stations: the tick and the task."""
        self.outcomes: deque[Outcome] = deque(maxlen=OUTCOMES)
        self.has_news = False
        """Whether an order has just come or gone, or a partner has turned to work that is new for it."""
        self.talk: deque[Message] = deque(maxlen=TURNS)
        self.unread: deque[Message] = deque(maxlen=TURNS)
        """The free text among that talk which no plan has read."""

    def watch(self, view: View) -> tuple[list[Outcome], list[tuple[int, Task]]]:
        """Take in a view. Returns its results, and the work that partners did in it."""
        state, before = view.state, self._before
        self._before = state
        self.intrigued = self.cues.watch(view, before) | self.history.watch(view)
        outcomes, work, users, self.has_news = [], [], [], False
        if view.messages or view.sent:
            self._note_talk(view)
        for event in view.events:
            self.has_news |= event.order is not None or event.kind in _RESULTS
            if event.kind in _RESULTS:
                outcomes.append(self._outcome(event, state.tick))
            elif event.order and is_unveiled(event, self._seat, self._world):
                outcomes.append(Outcome(tick=state.tick, kind="shown", what=event.order.dish))
            if event.kind != "blocked":
                users.append(event.chef)
                if event.pos:
                    self._touched[event.pos] = state.tick
            if event.kind in _TELLING and event.chef in self.work and event.pos and before:
                task = task_at(self._world, before, event.chef, event.pos)
                if task.verb in ROLE_OF:
                    self.has_news |= all(task != each for _, each in self.work[event.chef])
                    self.work[event.chef].append((state.tick, task))
                    work.append((event.chef, task))
        self.outcomes.extend(outcomes)
        if before and before.tick < state.tick:
            self._watched = min(self._watched + 1, PACE_TICKS)
            for chef in self._partners:
                active = chef in users or state.chefs[chef] != before.chefs[chef]
                self._pace[chef] += (active - self._pace[chef]) / self._watched
        return outcomes, work

    def chefs(self, state: State, doing: dict[int, Task]) -> tuple[SeenChef, ...]:
        return tuple(
            SeenChef(
                pos=chef.pos,
                facing=chef.facing,
                holds=_seen(chef.holds, None) if chef.holds else None,
                doing=str(doing[index]) if index in doing else None,
                work_ticks=tuple(tick for tick, _ in self.work.get(index, ())),
                pace=round(self._pace[index], 2) if index in self._pace else None,
                work=tuple(str(task) for _, task in self.work.get(index, ())),
                fetched=tuple(self.cues.fetched.get(index, ())),
                still=self.cues.still.get(index, 0),
            )
            for index, chef in enumerate(state.chefs)
        )

    def items(self, state: State) -> tuple[SeenItem, ...]:
        return tuple(_seen(item, pos, self._touched.get(pos)) for pos, item in sorted(state.items.items()))

    def _note_talk(self, view: View) -> None:
        for each in sorted((*view.sent, *view.messages), key=lambda message: message.tick):
            if each.kind != "status":
                self.talk.append(each._replace(text=each.text or f"({each.kind} {each.task or ''})"))
            if each.kind in ("chat", "brief") and each.text.strip() and each.sender != self._seat:
                self.unread.append(each)

    def _outcome(self, event: Event, tick: int) -> Outcome:
        kind, order, item = event.kind, event.order, event.item
        if order is None:
            what = self._world.dish_of.get(item.mix) or " ".join(item.mix) or item.name if item else ""
            return Outcome.model_validate({"tick": tick, "kind": kind, "what": what, "chef": event.chef})
        unseen = order.shown_to is not None and self._seat not in order.shown_to
        name = "served_unseen" if unseen else kind
        return Outcome.model_validate({"tick": tick, "kind": name, "what": order.dish, "chef": event.chef})


def said(messages: Iterable[Message]) -> tuple[Said, ...]:
    return tuple(
        Said(
            id=each.id,
            sender=each.sender,
            tick=each.tick,
            text=each.text,
            briefing=each.kind in BEFORE_THE_GAME,
        )
        for each in messages
    )


def seen_orders(state: State, cues: Cues | None = None) -> tuple[SeenOrder, ...]:
    return tuple(
        SeenOrder(
            dish=order.dish,
            pays=order.pays,
            due=order.due,
            private=order.shown_to is not None,
            opened=order.opened,
            told=cues.told_at(order) if cues else None,
        )
        for order in state.orders
    )


def _seen(item: Item, pos: Pos | None, since: int | None = None) -> SeenItem:
    return SeenItem(
        name=item.name, pos=pos, parts=item.mix, work=item.work, due=item.due, fire=item.fire, since=since
    )
