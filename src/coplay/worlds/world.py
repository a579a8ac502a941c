"""The engine: one pure step function for every kitchen."""

import pkgutil
from collections.abc import Sequence
from functools import partial
from types import MappingProxyType
from typing import Any

from coplay.files.frozen import FrozenDict, Sealed
from coplay.files.settings import merged, milliseconds
from coplay.worlds.checks import checked_kitchen
from coplay.worlds.kitchen import Kitchen, Placed, StationSpec, is_floor
from coplay.worlds.orders import OrderBook
from coplay.worlds.state import (
    BATCH,
    BURNT,
    STEPS,
    Action,
    Chef,
    Draws,
    Event,
    Item,
    Items,
    Pos,
    State,
)
from coplay.worlds.stations import Making, Station, growth, started, use

_INTERACT = Action.INTERACT
_STANDING = (Action.STAY, _INTERACT)
# A NamedTuple's own constructor is a Python function; these skip it on the path that every tick takes.
_chef = partial(tuple.__new__, Chef)
_state = partial(tuple.__new__, State)


class World(Sealed):
    """A kitchen ready to play. It has no clock, I/O or random state. `load_world` makes one.

    Games share it, so neither it nor anything that it holds can be changed: `changed` gives another.

    Args:
        kitchen: The checked contents of a kitchen file.
    """

    def __init__(self, kitchen: Kitchen) -> None:
        self.kitchen = kitchen
        self.name = kitchen.name
        self.ticks = kitchen.ticks
        self.tick_ms = milliseconds(kitchen.tick)
        self.width, self.height = len(kitchen.grid[0]), len(kitchen.grid)
        self.own_scores = kitchen.scores == "separate" or kitchen.tip > 0
        self.dish_of = FrozenDict((tuple(sorted(dish.parts)), name) for name, dish in kitchen.dishes.items())
        self.plate_accepts = growth(self.dish_of)
        self.book = OrderBook(kitchen)

        types = {spec.symbol: self._station(name, spec) for name, spec in kitchen.all_stations().items()}
        cells = kitchen.cells()
        self.floor = frozenset(pos for pos, symbol in cells.items() if is_floor(symbol))
        self.stations = FrozenDict((pos, types[mark]) for pos, mark in cells.items() if pos not in self.floor)
        self.cookers = tuple(pos for pos, station in self.stations.items() if station.kind == "cooker")
        self._starts = kitchen.starts()[: kitchen.chefs]
        self.chefs = len(self._starts)

        self._all_or_none = kitchen.movement == "all_or_none"
        # Every tick reads these two, and a mapping proxy is quicker to read than a FrozenDict.
        self.faced = MappingProxyType(
            {
                (x, y): MappingProxyType({way: (x + dx, y + dy) for way, (dx, dy) in STEPS.items()})
                for x, y in self.floor
            }
        )
        """What lies in each direction from each floor cell."""
        self.moves = MappingProxyType(
            {
                pos: MappingProxyType({way: to if to in self.floor else pos for way, to in ways.items()})
                for pos, ways in self.faced.items()
            }
        )
        """Where each direction leads from each floor cell, if no chef is in the way."""
        self._sealed = True

    def __reduce__(self) -> tuple[type["World"], tuple[Kitchen]]:
        return World, (self.kitchen,)

    def __repr__(self) -> str:
        return f"<World {self.name}: {self.width} x {self.height}, {self.chefs} chefs>"

    def changed(self, **settings: Any) -> "World":
        """Make a variant of this world.

        Args:
            **settings: Top-level keys of a kitchen file, such as `ticks`, `tick`, `order_every` or
                `chefs`.

        Returns:
            The world with those settings.

        Raises:
            BadInput: A setting is unknown or wrong.
        """
        kitchen = checked_kitchen(merged(self.kitchen.model_dump(), settings), self.name)
        return self if kitchen == self.kitchen else World(kitchen)

    def _repr_png_(self) -> bytes:
        """A notebook shows this. The painter lies above the engine, so it is found by name when needed."""
        return bytes(pkgutil.resolve_name("coplay.ui.window.pictures:png_of")(self))

    def start(self, seed: int = 0) -> State:
        """Begin a game.

        Args:
            seed: Decides the orders.

        Returns:
            The state before tick 0.
        """
        ids = iter(range(1 << 30))

        def build(placed: Placed) -> Item:
            item = Item(next(ids), placed.name or BATCH)
            for part in placed.parts:
                recipe = self.kitchen.recipes.get(part)
                cooked = recipe and self.kitchen.stations[recipe.station].kind == "cooker"
                item = item.adding(build(Placed(name=part, parts=recipe.takes if recipe and cooked else ())))
            if placed.pos is not None and placed.cooked is not None:
                return started(self.stations[placed.pos], item, -placed.cooked)
            return item

        chefs = tuple(
            Chef(chef.pos, chef.facing, build(chef.holds) if chef.holds else None) for chef in self._starts
        )
        items = {
            pos: Item(next(ids), station.item)
            for pos, station in self.stations.items()
            if station.kind == "counter" and station.item
        }
        items |= {placed.pos: build(placed) for placed in self.kitchen.start.items if placed.pos}
        draws = Draws(seed, (0,) * len(self.book.sources)) if self.book.sources else None
        orders, draws, _ = self.book.update(0, self.book.standing, draws, [])
        return State(0, 0, (0,) * len(chefs), chefs, Items(items), orders, next(ids), 0, draws)

    def step(self, state: State, actions: Sequence[Action]) -> tuple[State, tuple[Event, ...]]:
        """Play one tick: interactions, then movement, then timers.

        Args:
            state: The state before it, which is not changed.
            actions: One for each chef.

        Returns:
            The next state, and what happened.

        Raises:
            ValueError: An action is missing or is not one.
        """
        if len(actions) != len(state[3]):
            raise ValueError(f"{len(state.chefs)} chefs need as many actions, not {len(actions)}")
        events: list[Event] = []
        if _INTERACT in actions:
            for index, action in enumerate(actions):
                if action == _INTERACT:
                    state = self._interact(state, index, events)
        tick, score, scores, chefs, items, orders, next_id, alarm, draws = state
        state = _state(
            (
                tick + 1,
                score,
                scores,
                self._move(chefs, actions, events),
                items,
                orders,
                next_id,
                alarm,
                draws,
            )
        )
        if tick + 1 >= alarm:
            state = self._timers(state, events)
        return state, tuple(events)

    def seen_by(self, state: State, seat: int) -> State:
        """Hide what a seat may not know: other seats' private orders and all future ones.

        Args:
            state: The whole state.
            seat: The seat's index.

        Returns:
            A state that can be stepped, but in which no new order will come.
        """
        if state.draws is None:
            return state
        orders = state.orders
        if any(order.shown_to is not None for order in orders):
            orders = tuple(order for order in orders if order.shown_to is None or seat in order.shown_to)
        return _state((*state[:5], orders, state.next_id, 0, None))

    def _station(self, name: str, spec: StationSpec) -> Station:
        makes = {
            tuple(sorted(recipe.takes)): Making(food, recipe.ticks)
            for food, recipe in self.kitchen.recipes.items()
            if recipe.station == name
        }
        auto = spec.start == "auto"
        return Station(
            name,
            spec.kind,
            spec.item,
            auto,
            spec.burns_after,
            spec.douse,
            self.kitchen.lifted_from(name),
            FrozenDict(makes),
            growth(makes),
            self.plate_accepts,
            spec.takes_plates,
        )

    def _interact(self, state: State, index: int, events: list[Event]) -> State:
        tick, score, scores, chefs, items, orders, next_id, alarm, draws = state
        pos, facing, held = chefs[index]
        target = self.faced[pos][facing]
        station = self.stations.get(target)
        there = items.get(target)
        if station is None or (effect := use(station, held, there, tick, next_id)) is None:
            return state
        chefs = (*chefs[:index], _chef((pos, facing, effect.held)), *chefs[index + 1 :])
        if effect.kind == "served":
            return self._serve(state._replace(chefs=chefs), index, target, effect.item, events)
        cost = self.kitchen.waste_cost if effect.kind == "binned" and effect.item.parts else 0
        score -= cost
        events.append(Event(effect.kind, index, target, effect.item, effect.into, None, -cost))
        if effect.there is not there:
            items = items.placing(target, effect.there)
        if (effect.into or effect.item).id == next_id:
            next_id += 1
        if station.kind == "cooker":
            alarm = 0
        return _state((tick, score, scores, chefs, items, orders, next_id, alarm, draws))

    def _serve(self, state: State, index: int, window: Pos, plate: Item, events: list[Event]) -> State:
        dish, orders = self.dish_of.get(plate.mix), state.orders
        order = next((order for order in orders if order.dish == dish and order.opened <= state.tick), None)
        points = order.pays if order else -self.kitchen.wrong_dish_cost
        events.append(Event("served" if order else "wrong", index, window, plate, None, order, points))
        if order and order.due is not None:
            orders = tuple(other for other in orders if other is not order)
        scores = list(state.scores)
        scores[index] += (points if self.kitchen.scores == "separate" else 0) + (
            self.kitchen.tip if order else 0
        )
        return state._replace(score=state.score + points, scores=tuple(scores), orders=orders, alarm=0)

    def _move(
        self, chefs: tuple[Chef, ...], actions: Sequence[Action], events: list[Event]
    ) -> tuple[Chef, ...]:
        moves = self.moves
        after = list(chefs)
        stepped = False
        for index, action in enumerate(actions):
            if action in STEPS:
                pos, _, holds = chefs[index]
                end = moves[pos][action]
                after[index] = _chef((end, action, holds))
                if end is not pos and end != pos:
                    stepped = True
            elif action not in _STANDING:
                raise ValueError(f"{action!r} is not an action. Give one of N, S, E, W, . and I")
        if stepped:
            for index, (end, _, _) in enumerate(after):
                for other in range(index):
                    if end == after[other][0] or end == chefs[other][0] or chefs[index][0] == after[other][0]:
                        return self._settle(chefs, after, events)
        return tuple(after)

    def _settle(self, chefs: tuple[Chef, ...], after: list[Chef], events: list[Event]) -> tuple[Chef, ...]:
        """Hold back the chefs who may not step, where two of them touch the same cell."""
        starts = [chef.pos for chef in chefs]
        ends = [chef.pos for chef in after]
        steps = {(start, end) for start, end in zip(starts, ends, strict=True) if start != end}
        frozen = len(set(ends)) < len(ends) or any((end, start) in steps for start, end in steps)
        for index, (start, end) in enumerate(zip(starts, ends, strict=True)):
            if start != end and (frozen if self._all_or_none else end in starts or end in ends[:index]):
                after[index] = _chef((start, *after[index][1:]))
                events.append(Event("blocked", index, end))
        return tuple(after)

    def _timers(self, state: State, events: list[Event]) -> State:
        """Start, finish and burn what is in the cookers, and close and open orders, as the tick ends."""
        tick, score, scores, chefs, items, orders, next_id, _, draws = state
        before = len(events)
        orders, draws, alarm = self.book.update(tick, orders, draws, events)
        score += sum(event.points for event in events[before:])
        for pos in self.cookers:
            if (item := items.get(pos)) is None:
                continue
            station = self.stations[pos]
            if item.name == BATCH and station.auto_start and item.mix not in station.accepts:
                item = started(station, item, tick - 1)
                items = items.placing(pos, item)
                events.append(Event("started", None, pos, item))
            if item.due is None:
                continue
            if tick == item.due:
                events.append(Event("ready", None, pos, item))
            if tick < item.due:
                alarm = min(alarm, item.due)
            elif station.burns_after is not None:
                if tick < item.due + station.burns_after:
                    alarm = min(alarm, item.due + station.burns_after)
                else:
                    item = Item(item.id, BURNT, item.parts, item.mix, fire=station.douse)
                    items = items.placing(pos, item)
                    events.append(Event("fire", None, pos, item))
        return _state((tick, score, scores, chefs, items, orders, next_id, alarm, draws))
