"""The game so far, for a seat that must work out what its partners know: orders, talk and their handiwork."""

import json
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from coplay.agents.planning.builtin.awareness import can_make_alone
from coplay.agents.planning.question import HANDLING, Happening
from coplay.match.view import View
from coplay.teamwork.reported_orders import reported_dish, unseen_dishes
from coplay.worlds.choices import raw_in, worked_alike
from coplay.worlds.poses import poses_of
from coplay.worlds.state import Event
from coplay.worlds.tasks import find_task
from coplay.worlds.world import World

HAPPENINGS = 200


class HistoryKeeper:
    """Follows one seat's views. It stays empty where the seat sees all orders and can fill them alone."""

    def __init__(self, world: World, seat: int, partners: Sequence[int]) -> None:
        self._world, self._seat, self._partners = world, seat, partners
        self.happenings: deque[Happening] = deque(maxlen=HAPPENINGS)
        kitchen, unseen = world.kitchen, unseen_dishes(world, seat)
        ordered = {dish for source in world.book.sources.values() for dish in source.dishes}
        cell = world.start().chefs[seat].pos if seat < world.chefs else None
        self._shared = {
            dish for dish in ordered - set(unseen) if cell and not can_make_alone(world, cell, dish)
        }
        """The dishes of which it matters whether a partner has noticed an order."""
        self._kept = bool(unseen or self._shared)
        common = frozenset.intersection(*(raw_in(kitchen, dish) for dish in kitchen.dishes))
        self._telling = set(kitchen.ingredients) - common
        self._orders: set[int] = set()
        self._watched: set[str] = set()
        """The foods of the work that partners do. What the seat loads of them, they need not."""

    def watch(self, view: View) -> bool:
        """Take in a view. Returns whether it has something that may show what a partner knows."""
        if not self._kept:
            return False
        news = [*self._talk(view), *filter(None, (self._of_event(each, view.tick) for each in view.events))]
        for order in view.state.orders:
            if order.id not in self._orders and order.opened <= view.tick:
                self._orders.add(order.id)
                news.append(Happening(tick=view.tick, kind="opened", what=order.dish))
                for chef in self._partners if order.dish in self._shared else ():
                    poses = " ".join(poses_of(view.state.chefs[chef], self._world))
                    news.append(Happening(tick=view.tick, kind="stood", what=poses, chef=chef))
        self.happenings += news
        return any(each.kind in ("stood", "put", "loaded") and each.chef != self._seat for each in news)

    def _talk(self, view: View) -> Iterator[Happening]:
        for each in view.sent:
            if dish := reported_dish(each, find_task(each.task, self._world)):
                yield Happening(tick=each.tick, kind="told", what=dish)
        for each in view.messages:
            if each.kind in ("chat", "inform") and each.text and each.sender != self._seat:
                yield Happening(tick=each.tick, kind="said", what=each.text, chef=each.sender)

    def _of_event(self, event: Event, tick: int) -> Happening | None:
        kind, chef, item = event.kind, event.chef, event.item
        if event.order and (kind == "served" or kind == "expired"):
            return Happening(tick=tick, kind=kind, what=event.order.dish)
        if kind not in HANDLING or not item or item.name not in self._telling:
            return None
        if chef in self._partners:
            self._watched.update(worked_alike(self._world.kitchen, item.name) if kind == "loaded" else ())
        elif kind != "loaded" or item.name not in self._watched:
            return None
        pos = event.pos if kind == "put" else None
        return Happening.model_validate(
            {"tick": tick, "kind": kind, "what": item.name, "chef": chef, "pos": pos}
        )


def history_lines(history: Sequence[Happening], tick_ms: int, name: Callable[[int], str]) -> Iterator[str]:
    """A line for each happening, or for a run of one partner's handiwork. `name` words a seat."""

    def at(each: Happening) -> str:
        return f"{each.tick * tick_ms / 1000:.0f}s"

    for chef, run in groupby(history, lambda each: each.chef if each.kind in HANDLING else None):
        if chef is not None:
            steps, food = [], ""
            for each in run:
                where = f" on counter {each.pos[0]},{each.pos[1]}" if each.pos else ""
                if each.kind == "fetched" or each.what != food:
                    steps.append(f"{at(each)} {each.kind} {each.what}{where}")
                else:
                    steps[-1] += f", {each.kind} it{where}"
                food = each.what
            yield f"- {name(chef)}: {'; '.join(steps)}"
            continue
        for each in run:
            who = "" if each.chef is None else name(each.chef)
            facing, _, working = each.what.partition(" ")
            yield {
                "opened": f"- {at(each)} order for {each.what} opened",
                "stood": f"  as {who} faced {facing}{', at a board or cooker' * bool(working)}",
                "served": f"- {at(each)} SERVED {each.what}",
                "expired": f"- {at(each)} order for {each.what} ran out",
                "said": f"- {at(each)} {who}: {in_quotes(each.what)}",
                "told": f"- {at(each)} you told of {each.what}",
            }[each.kind]


def in_quotes(text: str) -> str:
    """As JSON, a partner's words cannot leave their quotes."""
    return json.dumps(text, ensure_ascii=False).replace("\u2028", " ").replace("\u2029", " ")
