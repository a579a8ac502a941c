"""What a player's last keys say about the next one. Proxies play by it, and fitting counts by it."""

from functools import lru_cache

from coplay.human_input.proxy.limits import Gap, Habit
from coplay.worlds.state import STEPS, Action, Pos, State
from coplay.worlds.stations import use
from coplay.worlds.world import World

LONG_RUN = 3


class Rhythm:
    """Tell it each key, and ask it in the state that follows."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.last = Action.STAY
        self._run = 0
        self._origin: Pos | None = None
        self._walking = False
        """Whether the chef already faced that way when the last key was pressed."""

    def pressed(self, key: Action, state: State, chef: int) -> None:
        body = state.chefs[chef]
        self._run = self._run + 1 if key == self.last else 1
        self.last, self._origin, self._walking = key, body.pos, body.facing == key

    def forget(self) -> None:
        self.last = Action.STAY

    def gap_before(self, key: Action, state: State, chef: int) -> Gap:
        body = state.chefs[chef]
        if self.last in STEPS and body.pos == self._origin and body.faced in self._world.floor:
            return "gap_bumped"
        if key == self.last:
            return "gap_repeat"
        if self.last == Action.INTERACT:
            return "gap_used"
        return "gap_run" if self._run >= LONG_RUN else "gap_switch"

    def temptations(self, state: State, chef: int) -> list[tuple[Habit, Action]]:
        """The keys that would have no effect and that people press all the same, in the order of trying."""
        body = state.chefs[chef]
        station = self._world.stations.get(body.faced)
        if station is None or self.last == Action.STAY:
            return []
        found: list[tuple[Habit, Action]] = []
        stepped = body.pos != self._origin
        if self.last == body.facing and (stepped or self._walking):
            found.append(("press_on_run" if stepped and self._run > 1 else "press_on_step", self.last))
        if station.kind != "counter" and not use(
            station, body.holds, state.items.get(body.faced), state.tick, 0
        ):
            found.append(("fumbles", Action.INTERACT))
        return found

    def crowded(self, state: State, chef: int) -> bool:
        """Whether another chef is within two steps."""
        return not _around(self._world, state.chefs[chef].pos).isdisjoint([body.pos for body in state.chefs])


@lru_cache(maxsize=1024)
def _around(world: World, here: Pos, /) -> frozenset[Pos]:
    beside = world.moves[here].values()
    return frozenset({*beside, *(cell for each in beside for cell in world.moves[each].values())} - {here})
