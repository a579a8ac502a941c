"""What a proxy has in mind that its partners cannot see: a favourite dish, and orders that it has missed.

Both go to the recording as notes, which no other seat is shown.
"""

from math import ceil
from random import Random

from coplay.human_input.proxy.persona import Persona
from coplay.match.view import Note, View
from coplay.measures.facts import FAVOURITE, OVERLOOKED
from coplay.skills.steering import Steering
from coplay.teamwork.messages import Message
from coplay.worlds.poses import poses_of
from coplay.worlds.rng import derive
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

_RUN = 5


class Attention:
    """Stands between a proxy and its views."""

    def __init__(self, persona: Persona, world: World, seed: int) -> None:
        self._persona, self._world, self._seed = persona, world, seed
        self._rng = Random(derive(seed, "favourite", world.name))
        self._blind_when = set(self._rng.sample(persona.blind_when, min(2, len(persona.blind_when))))
        self._leaves = tuple(Task(verb) for verb in persona.leaves)
        self._favourite = ""
        self._to_come: list[str] = []
        self._changes_at = 0
        self._judged: set[int] = set()
        """The open orders that it has either noticed or overlooked."""
        self._overlooked: list[int] = []
        self._unread: list[tuple[int, Message]] = []
        """Each with the tick in which it has been read."""
        self.reading_until = 0

    def notice(self, view: View) -> tuple[View, tuple[Note, ...]]:
        """The view as the proxy takes it in, and the notes of what has changed.

        A message comes when it has been read, and an order that it has overlooked is left out.
        """
        persona = self._persona
        notes: tuple[Note, ...] = ()
        if persona.favourite_lasts and view.now >= self._changes_at:
            self._favourite = self._next_favourite()
            self._changes_at = view.now + self._ticks(persona.favourite_lasts * self._rng.uniform(0.5, 1.5))
            notes += ({"kind": FAVOURITE, "dish": self._favourite},)
        if persona.read_pause and (view.messages or self._unread):
            view = view._replace(messages=self._read(view))
        if not persona.overlooks and not self._blind_when:
            return view, notes
        before, orders = self._overlooked, view.state.orders
        self._overlooked = self._still_overlooked(view)
        if self._overlooked != before:
            notes += ({"kind": OVERLOOKED, "orders": list(self._overlooked)},)
        if self._overlooked:
            noticed = tuple(order for order in orders if order.id not in self._overlooked)
            view = view._replace(state=view.state._replace(orders=noticed))
        return view, notes

    def narrowed(self, steering: Steering) -> Steering:
        """The steering, kept to the favourite dish if there is one, and off the work that it leaves."""
        if self._leaves:
            steering = steering._replace(forbid=(*steering.forbid, *self._leaves))
        if not self._favourite:
            return steering
        only = (Task("make", self._favourite), Task("douse"), Task("tidy"), *steering.first)
        return steering._replace(dishes=(self._favourite,), only=steering.only or only)

    def _next_favourite(self) -> str:
        """Each dish has a turn before any has another, so that no game is lucky for a bet on one."""
        self._to_come = self._to_come or list(self._world.kitchen.dishes)
        dish = self._rng.choice([each for each in self._to_come if each != self._favourite] or self._to_come)
        self._to_come.remove(dish)
        return dish

    def _read(self, view: View) -> tuple[Message, ...]:
        """The messages that it has finished reading by this tick."""
        for message in view.messages:
            pause = self._ticks(self._persona.read_pause) * max(1, len(self._dishes_in(message)))
            self.reading_until = max(self.reading_until, view.now) + pause
            self._unread.append((self.reading_until, message))
        read = tuple(message for tick, message in self._unread if tick <= view.now)
        del self._unread[: len(read)]
        return read

    def _still_overlooked(self, view: View) -> list[int]:
        orders = view.state.orders
        blind = view.chef is not None and not self._blind_when.isdisjoint(
            poses_of(view.state.chefs[view.chef], self._world)
        )
        missed = [
            order
            for order in orders
            if order.id in self._overlooked
            or (order.id not in self._judged and (blind or self._misses(order.id)))
        ]
        self._judged = {order.id for order in orders}
        named = {dish for message in view.messages for dish in self._dishes_in(message)}
        return [order.id for order in missed if order.dish not in named]

    def _dishes_in(self, message: Message) -> list[str]:
        words = _spaced(f"{message.text} {message.task or ''}")
        return [dish for dish in self._world.kitchen.dishes if _spaced(dish) in words]

    def _misses(self, order: int) -> bool:
        """It depends on the seed and the order alone, so that every partner meets the same lapses.

        Each run of orders has its fair share of them, which keeps games alike in how hard they are.
        """
        run, place = divmod(order, _RUN)
        rng = Random(derive(self._seed, "overlooks", self._world.name, run))
        return rng.sample(range(_RUN), _RUN)[place] + rng.random() < self._persona.overlooks * _RUN

    def _ticks(self, seconds: float) -> int:
        return ceil(round(seconds * 1000) / self._world.tick_ms)


def _spaced(text: str) -> str:
    return text.lower().replace("_", " ")
