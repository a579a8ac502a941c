"""The items that a chef leaves alone of its own accord: those it has passed, and those it keeps moving."""

from collections.abc import Iterable

from coplay.skills.navigation.floor import Floor
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Event, Item, Items, Pos, State

_NAMELESS = Item(-1, "")


class LeftAlone:
    """Remembers them for one chef, by their ids."""

    def __init__(self, floor: Floor, chef: int) -> None:
        self._floor = floor
        self._chef = chef
        self.repeats = [0] * floor.world.chefs
        """How often in a row each chef has undone its own use of a counter."""
        self._last_uses: list[Pos | None] = [None] * floor.world.chefs
        self._passed: dict[int, int] = {}
        """The tick in which each was passed."""
        self.asked_for: set[int] = set()
        """Those of them that a partner asked for, which stay even if no order needs them."""
        self._hidden: dict[int, int] = {}
        """The items that the schedule is not shown, each until a tick."""

    def note_use(self, tick: int, chef: int, event: Event) -> None:
        """Take in an interaction of any chef's."""
        again = event.kind in ("put", "took") and event.pos == self._last_uses[chef]
        self._last_uses[chef] = event.pos
        repeats = self.repeats[chef] = self.repeats[chef] + 1 if again else 0
        if repeats >= WEIGHTS.loop_uses and chef == self._chef and event.kind == "put" and event.item:
            self._hidden[event.item.id] = tick + WEIGHTS.loop_ticks

    def note_pass(self, tick: int, item: Item, asked_for: bool = False) -> None:
        """Take in that the chef has left this item for a partner."""
        if asked_for:
            self.asked_for.add(item.id)
        self._passed[item.id] = tick

    def passed(self, state: State) -> dict[Pos, int]:
        """Where the passed items lie that still wait for a partner, with their ids."""
        if not self._passed:
            return {}
        floor, items, waiting = self._floor, state.items, {}
        for pos, item in items.items():
            if (tick := self._passed.get(item.id)) is None:
                continue
            alike = [hatch for hatch in floor.hatches if floor.rooms_at[hatch] == floor.rooms_at[pos]]
            full = alike and all(hatch in items for hatch in alike)
            if state.tick < tick + (WEIGHTS.passed_ticks_full if full else WEIGHTS.passed_ticks):
                waiting[pos] = item.id
        for gone in self._passed.keys() - waiting.values():
            del self._passed[gone]
            self._hidden.pop(gone, None)
            self.asked_for.discard(gone)
        return waiting

    def hide(self, state: State, ids: Iterable[int]) -> bool:
        """Keep these passed items out of the schedule while they wait. Say whether any was not yet hidden."""
        new = set(ids).difference(self._hidden)
        self._hidden |= dict.fromkeys(new, state.tick + WEIGHTS.passed_ticks)
        return bool(new)

    def shown(self, state: State, closed: frozenset[Pos]) -> State:
        """The state for the schedule: a nameless item is on each closed counter and for each hidden item."""
        if not (closed or self._hidden):
            return state
        hidden = self._hidden = {item: until for item, until in self._hidden.items() if state.tick < until}
        stations = self._floor.world.stations
        places = [pos for pos, item in state.items.items() if item.id in hidden or pos in closed]
        places += [pos for pos in closed if pos in self._floor.counters]
        blanks = {pos: _NAMELESS for pos in places if stations[pos].kind != "cooker"}
        return state._replace(items=Items(state.items | blanks))
