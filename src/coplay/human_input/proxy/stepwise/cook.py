"""The stepwise policy: take the first step that can be taken for the most pressing dish, and walk to it."""

from random import Random

from coplay.human_input.proxy.stepwise.room import UNREACHABLE, Room
from coplay.human_input.proxy.stepwise.steps import TIDY, CookStep, Stocktaking
from coplay.skills.steering import Steering
from coplay.worlds.state import PLATE, STEPS, Action, Pos, State
from coplay.worlds.tasks import Task, covers
from coplay.worlds.world import World

DISHES_AT_ONCE = 3
STANDING_AT_ONCE = 2
"""With standing orders, it makes the same dish so many times at once."""
LOOK_EVERY = 6
"""While nothing changes hands, it looks round once in so many ticks."""
_NOTHING = CookStep(TIDY, None, (), ())


class StepwiseCook:
    """It weighs no costs and foresees no partner. It takes from them whatever they leave in its reach.

    Of the steering it follows `heard`, `dishes`, `first`, `forbid`, `only` and `off_limits`.
    """

    def __init__(self, world: World, chef: int, rng: Random, misfetches: float = 0) -> None:
        self._world, self._chef, self._rng = world, chef, rng
        self.room = Room(world, world.start().chefs[chef].pos)
        self._misfetches = misfetches
        self._astray: tuple[Pos, ...] | None = None
        """The wrong dispenser that its next fetch goes to, or none. None until that has been drawn."""
        self._scene: object = None
        self._step = _NOTHING

    def act(self, state: State, steering: Steering) -> tuple[Action, Task | None, Pos | None]:
        """The next action, with the task that it is for and the station that the chef is heading to."""
        scene = (
            state.items,
            [body.holds for body in state.chefs],
            state.orders,
            steering,
            state.tick // LOOK_EVERY,
        )
        if scene != self._scene:
            self._scene, self._step = scene, self._next_step(state, steering)
        if not (stations := self._step.sources or self._step.targets):
            return self._make_way(state), None, None
        if self._misfetches:
            stations = self._gone_astray(state, stations) or stations
        station = self.room.nearest(state.chefs[self._chef].pos, stations)
        return self.walk_to(state, station), self._step.task, station

    def _gone_astray(self, state: State, stations: tuple[Pos, ...]) -> tuple[Pos, ...]:
        """A dispenser near these, in their place, if it is about to fetch the wrong ingredient."""
        world, (x, y) = self._world, stations[0]
        stores = [pos for pos in self.room.of_kind("dispenser") if world.stations[pos].item != PLATE]
        if state.chefs[self._chef].holds or stations[0] not in stores:
            self._astray = None
        elif self._astray is None:
            near = sorted(stores, key=lambda pos: abs(pos[0] - x) + abs(pos[1] - y))[1:2]
            self._astray = tuple(near) if self._rng.random() < self._misfetches else ()
        return self._astray or ()

    def _next_step(self, state: State, steering: Steering) -> CookStep:
        look = Stocktaking(self._world, self.room, state, self._chef, steering.off_limits)
        # Every dish lays claim to what is there for it, but only the first few are worked on.
        ways = [look.toward(dish, servable) for dish, servable in self._dishes(state, steering)]
        steps = [step for way in list(filter(None, ways))[:DISHES_AT_ONCE] for step in way]
        steps = [step for step in (*steps, *look.clearing_up()) if self._is_allowed(step.task, steering)]
        steps.sort(key=lambda step: (not step.urgent, not self._among(steering.first, step.task)))
        if holds := state.chefs[self._chef].holds:
            put_down = CookStep(TIDY, holds, (), look.free_counters() or self.room.bins)
            return next((step for step in steps if step.item and not step.sources), put_down)
        return steps[0] if steps else _NOTHING

    def _dishes(self, state: State, steering: Steering) -> list[tuple[str, bool]]:
        """The dishes to work on, the most pressing first, each with whether it can be served now."""
        orders = [*state.orders, *steering.heard]
        if steering.only is not None and steering.dishes:
            orders = [order for order in orders if order.dish in steering.dishes]
        orders.sort(key=lambda order: (order.dish not in steering.dishes, order.due or 0, -order.pays))
        if orders and orders[0].due is None:
            orders = orders[:1] * STANDING_AT_ONCE
        asked = [task.thing for task in steering.first if task.verb in ("make", "serve") and task.thing]
        dishes = [(dish, True) for dish in asked if all(order.dish != dish for order in orders)]
        return [*dishes, *((order.dish, order.opened <= state.tick) for order in orders)]

    def _is_allowed(self, task: Task, steering: Steering) -> bool:
        kept_to = steering.only is None or task == TIDY or self._among(steering.only, task)
        return kept_to and not self._among(steering.forbid, task)

    def _among(self, patterns: tuple[Task, ...], task: Task) -> bool:
        return any(covers(pattern, task, self._world) for pattern in patterns)

    def walk_to(self, state: State, station: Pos) -> Action:
        """The next action on the way to using a station."""
        world, me = self._world, state.chefs[self._chef]
        if me.faced == station:
            return Action.INTERACT
        if turn := next((way for way, ahead in world.faced[me.pos].items() if ahead == station), None):
            return turn
        others = self._others(state)
        steps = self.room.steps_to(station, others)
        # Two who dodge each other in step would do so for ever.
        if me.pos not in steps or (self._is_beside(me.pos, others) and self._rng.random() < 0.2):
            return self._rng.choice([*STEPS, Action.STAY])
        return min(STEPS, key=lambda way: steps.get(world.moves[me.pos][way], UNREACHABLE))

    def _make_way(self, state: State) -> Action:
        """With nothing to do, it steps away from a chef who has come up to it."""
        pos, others = state.chefs[self._chef].pos, self._others(state)
        free = [way for way, cell in self._world.moves[pos].items() if cell != pos and cell not in others]
        return self._rng.choice(free) if free and self._is_beside(pos, others) else Action.STAY

    def _others(self, state: State) -> frozenset[Pos]:
        return self.room.cells.intersection(
            body.pos for index, body in enumerate(state.chefs) if index != self._chef
        )

    def _is_beside(self, pos: Pos, others: frozenset[Pos]) -> bool:
        return not others.isdisjoint(self._world.moves[pos].values())
