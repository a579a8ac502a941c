"""A private code, drawn for each game, in which a proxy signals the orders that it sees."""

from collections import deque
from collections.abc import Sequence
from math import ceil, isqrt
from random import Random
from typing import TypeVar

from coplay.errors import BadInput
from coplay.human_input.proxy.persona import Persona
from coplay.human_input.proxy.phrases import filled
from coplay.human_input.proxy.stepwise.cook import StepwiseCook
from coplay.match.view import View
from coplay.worlds.choices import choices_among, raw_in
from coplay.worlds.state import Action, Pos, State
from coplay.worlds.world import World

T = TypeVar("T")


class Signs:
    """A sign has two halves. Where dishes are made of two choices, each half stands for one of them."""

    def __init__(self, persona: Persona, world: World, seat: int, rng: Random) -> None:
        self._persona, self._world, self._chef, self._rng = persona, world, seat, rng
        self._walker = StepwiseCook(world, seat, rng)
        self._sources = {
            name: each for name, each in world.book.sources.items() if seat in (each.seats or ())
        }
        dishes = tuple(dict.fromkeys(dish for each in self._sources.values() for dish in each.dishes))
        self._halves = _halves(world, dishes, rng)
        firsts, seconds = (
            1 + max((each[half] for each in self._halves.values()), default=0) for half in (0, 1)
        )
        self._signed: set[int] = set()
        self._to_sign: deque[str] = deque(maxlen=1)
        self._route: list[tuple[Pos, bool]] = []
        """The stations that are still to be used for a sign, each with whether the hands are then full."""
        self.counters: tuple[Pos, ...] = ()
        """Those that it keeps free for signs."""
        if persona.signs == "words":
            groups = self._enough(persona.phrases.code_words, firsts + seconds, "groups of code_words")
            self._words = groups[:firsts], groups[firsts:]
            return
        room, kitchen = self._walker.room, world.kitchen
        used = {food for dish in kitchen.dishes for food in raw_in(kitchen, dish)}
        spare = [pos for food in kitchen.ingredients if food not in used for pos in room.dispensers(food)[:1]]
        by_food = persona.signs == "food_and_counter"
        self._stores = self._enough(spare, firsts if by_food else 1, "ingredients that no dish takes")
        self._bin = self._enough(room.bins, 1, "bin")[0]
        count = seconds if by_food else max(firsts, seconds)
        (x, y), counters = self._stores[0], room.counters
        near = sorted(counters, key=lambda pos: abs(pos[0] - x) + abs(pos[1] - y))[:count]
        self.counters = tuple(self._enough(near, count, "counters of its own"))
        self._first_counters = rng.sample(self.counters, count)

    def watch(self, view: View) -> None:
        orders = [order for order in view.state.orders if order.source in self._sources]
        self._to_sign += [order.dish for order in orders if order.id not in self._signed]
        self._signed = {order.id for order in orders}

    def words(self) -> str:
        """What to say now. Each half is any word of its group, so a sign is seldom the same twice."""
        if self._persona.signs != "words" or not self._to_sign:
            return ""
        halves = self._halves[self._to_sign.popleft()]
        words = [self._rng.choice(groups[half]) for groups, half in zip(self._words, halves, strict=True)]
        self._rng.shuffle(words)
        return filled(
            self._persona.phrases.sign or ("$first $second",), self._rng, first=words[0], second=words[1]
        )

    def action(self, state: State) -> Action | None:
        """The next step of making a sign, or None if the chef is free to cook."""
        holds, room = state.chefs[self._chef].holds, self._walker.room
        if self._route and bool(holds) == self._route[0][1]:
            del self._route[0]
        if not self._route and self._to_sign and self.counters:
            free = tuple(pos for pos in room.counters if pos not in state.items and pos not in self.counters)
            if holds:
                return self._walker.walk_to(
                    state, room.nearest(state.chefs[self._chef].pos, free or room.bins)
                )
            if taken := [pos for pos in self.counters if pos in state.items]:
                return self._walker.walk_to(state, taken[0])
            self._route = self._route_for(self._to_sign.popleft())
        if self._route and self._route[0][0] in self.counters:
            pos, takes = self._route[0]
            if takes != (pos in state.items):  # Another chef has been at the counter.
                self._route = [(self._bin, False)] if holds else []
        return self._walker.walk_to(state, self._route[0][0]) if self._route else None

    def _route_for(self, dish: str) -> list[tuple[Pos, bool]]:
        first, second = self._halves[dish]
        by_food = self._persona.signs == "food_and_counter"
        counters = (
            [self.counters[second]] if by_food else [self._first_counters[first], self.counters[second]]
        )
        shown = [(counter, takes) for counter in counters for takes in (False, True)]
        return [(self._stores[first if by_food else 0], True), *shown, (self._bin, False)]

    def _enough(self, options: Sequence[T], count: int, what: str) -> list[T]:
        if len(options) < count:
            raise BadInput(
                f"In {self._world.name}, a proxy with signs = {self._persona.signs!r} needs {count} {what}, "
                f"and has {len(options)}. Add some, or choose other signs."
            )
        return self._rng.sample(options, count)


def _halves(world: World, dishes: tuple[str, ...], rng: Random) -> dict[str, tuple[int, int]]:
    """Each dish's place in a table of signs. Which choice gives the rows is drawn."""
    chosen = choices_among(world.kitchen, dishes) if dishes else {}
    if any(len(each) != 2 for each in chosen.values()):
        width = ceil(len(dishes) / isqrt(len(dishes)))
        return {dish: divmod(number, width) for number, dish in enumerate(dishes)}
    row, column = rng.sample((0, 1), 2)
    groups = [sorted({each[half] for each in chosen.values()}) for half in (0, 1)]
    return {
        dish: (groups[row].index(each[row]), groups[column].index(each[column]))
        for dish, each in chosen.items()
    }
