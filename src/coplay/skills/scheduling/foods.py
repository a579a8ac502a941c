"""From a food that is wanted to the needs of making it, given what the kitchen already holds."""

from functools import partial

from coplay.skills.jobs import Load, Need, load_of
from coplay.skills.scheduling.bias import Wishes
from coplay.skills.scheduling.reach import Reach, less
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import BATCH, Item, Pos, State

_need = partial(tuple.__new__, Need)


class FoodSurvey:
    """Shares out the foods, boards and cookers among those who ask first, and lists what is still needed."""

    def __init__(self, reach: Reach, state: State, wishes: Wishes) -> None:
        self._wishes = wishes
        self.reach, self._floor, self.state = reach, reach.floor, state
        self._stations = reach.floor.world.stations
        self.needs: list[Need] = []
        self.lying: dict[Load, list[Pos]] = {}
        """What can be picked up, by where it lies."""
        self.cookers: dict[Pos, Item] = {}
        """The cookers with something in them that no goal has claimed yet."""
        self._boards: dict[Pos, Item] = {}
        for pos, item in sorted(state.items.items()):
            station = self._stations[pos]
            if self._floor.rooms_at[pos].isdisjoint(reach.rooms):
                continue
            if station.kind == "cooker":
                self.cookers[pos] = item
            elif station.kind == "board" and (item.name,) in station.makes:
                self._boards[pos] = item
            elif item.name and (not reach.windows or reach.connects((pos,), reach.windows)):
                self.lying.setdefault(load_of(item), []).append(pos)
        self.stock: dict[Load, list[Pos]] = {load: [*places] for load, places in self.lying.items()}
        """What no goal has claimed yet. What a chef holds is at the chef's cell."""
        for chef in state.chefs:
            if chef.holds:
                self.stock.setdefault(load_of(chef.holds), []).append(chef.pos)
        self._queued = 0
        """How many foods are to be brought to free boards."""
        self.promised: set[Pos] = set()
        """The boards and cookers that a goal is to have next."""
        self.short_of: set[str] = set()
        """The kinds of cooker that a goal needs, and of which none is free or coming free."""
        self._far = False
        """Whether the goal in hand is too far off for its food to be put on."""
        self._closing = False
        """Whether its food is among the last that can be served."""

    def hurried(self, stops: list[tuple[Pos, int]], rank: float) -> float:
        """A better rank if one of these stops will soon catch fire."""
        for pos, due in stops:
            burns = self._stations[pos].burns_after
            if burns and due + burns < WEIGHTS.rescue_ticks:
                return min(rank, 0) + WEIGHTS.rank_rescue
        return rank

    def _cook(self, food: str, rank: float) -> tuple[Pos, int] | None:
        """The cooker that has this food under way, with its due tick. If none has, add what fills one."""
        task, recipe = self.reach.tasks[food], self.reach.kitchen.recipes[food]
        rank += WEIGHTS.rank_closing * self._closing
        started, batches = [], []
        for pos, item in self.cookers.items():
            if item.name == food:
                started.append((item.due or 0, pos))
            elif (
                item.name == BATCH
                and self._stations[pos].name == recipe.station
                and (rest := less(recipe.takes, item.mix)) is not None
            ):
                batches.append((len(rest), pos, rest))
        if started:
            due, pos = min(started)
            del self.cookers[pos]
            return pos, due
        if batches:
            _, pos, rest = min(batches)
            del self.cookers[pos]
            self.fill(Need(task, (), (pos,), rank), rest)
            return None
        items, barred = self.state.items, self._wishes.barred(task, self._floor.world)
        turns = [
            (pos in barred, max(items[pos].due or 0, 0) if pos in items else -1, index, pos)
            for index, pos in enumerate(self.reach.makers[food])
            if pos not in self.promised and (pos not in items or items[pos].due is not None)
        ]
        if turns and not self._far:
            _, due, _, pos = min(turns)
            self.promised.add(pos)
            self.fill(Need(task, (), (pos,), rank, due + 1, waits=pos in items), recipe.takes)
        else:
            self.short_of.update([] if turns else [recipe.station])
            self._ahead(recipe.takes)
        return None

    def fill(self, need: Need, foods: tuple[str, ...]) -> None:
        """Add the needs of bringing these foods to a cooker, or with none, that of starting it."""
        if not foods:
            self.needs.append(need)
        for food in foods:
            self._bring(food, need)

    def _bring(self, food: str, need: Need) -> None:
        """Add the need with this food as its load, or first what makes the food."""
        if stock := self.stock.get((food,)):
            stock.pop()
        elif not self.reach.dispensers.get(food):
            if (task := self.reach.tasks.get(food)) and task.verb == "prep":
                self._prep(food, need.rank)
            elif task and (found := self._cook(food, need.rank)):
                self.lift(food, *found, need._replace(targets=(), waits=False) if need.waits else need)
            return
        self.needs.append(_need((need.task, (food,), *need[2:])))

    def lift(self, food: str, cooker: Pos, due: int, need: Need) -> None:
        """Add the need with a food as its load that is to be lifted out of a cooker by hand."""
        ready = due + (self.reach.way(cooker, need.targets) if need.targets else 0)
        rank = self.hurried([(cooker, due)], need.rank)
        self.needs.append(need._replace(load=(food,), rank=rank, ready=max(ready, 0), source=cooker))

    def _prep(self, food: str, rank: float) -> None:
        task, recipe = self.reach.tasks[food], self.reach.kitchen.recipes[food]
        boards = self.reach.makers[food]
        if barred := self._wishes.barred(task, self._floor.world):
            boards = tuple(pos for pos in boards if pos not in barred) or boards
        for pos, item in self._boards.items():
            if item.name == recipe.takes[0] and self._stations[pos].name == recipe.station:
                del self._boards[pos]
                self.needs.append(Need(task, (), (pos,), rank, work=recipe.ticks - item.work))
                return
        items = self.state.items
        if free := tuple(pos for pos in boards if pos not in items):
            self._queued += 1
            if self._queued > WEIGHTS.board_queue * len(free) and not self.stock.get(recipe.takes):
                return
            self._bring(recipe.takes[0], Need(task, (), free, rank, work=recipe.ticks + 1))
            return
        for pos in sorted(boards, key=lambda pos: pos not in self.stock.get(load_of(items[pos]), ())):
            if pos in self.promised or rank >= WEIGHTS.rank_ahead or not items[pos].name:
                continue
            if (making := self._stations[pos].makes.get((items[pos].name,))) is None:
                self._clear_board(
                    Need(task, load_of(items[pos]), (), rank + WEIGHTS.rank_clear_board, source=pos)
                )
            elif self._boards.pop(pos, None):
                self.needs.append(Need(task, (), (pos,), rank + 1, work=making.ticks - items[pos].work))
            self.promised.add(pos)
            return

    def _clear_board(self, need: Need) -> None:
        """Add the need of emptying a board. With no counter to spare, what is unwanted goes to a bin."""
        floor, items = self._floor, self.state.items
        counters = floor.counters_in[min(floor.rooms_at[need.source])] if need.source else ()
        free = sum(pos not in items and pos not in floor.hatches for pos in counters[: WEIGHTS.near_counters])
        if free > WEIGHTS.free_shelves or not self.reach.bins:
            self.needs.append(need)
        elif need.source in self.stock.get(need.load, ()):
            self.needs.append(need._replace(targets=self.reach.bins))
        elif free:
            self.needs.append(need)

    def _ahead(self, foods: tuple[str, ...]) -> None:
        """Work at the boards for these foods, which keeps until it is wanted."""
        for food in foods:
            if stock := self.stock.get((food,)):
                stock.pop()
            elif (task := self.reach.tasks.get(food)) and task.verb == "prep":
                self._prep(food, WEIGHTS.rank_ahead)
            elif task and self.reach.makers[food]:
                self._ahead(self.reach.kitchen.recipes[food].takes)
