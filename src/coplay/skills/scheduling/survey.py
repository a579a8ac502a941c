"""From the goals and what the kitchen holds to what each goal still needs."""

from itertools import permutations
from typing import NamedTuple

from coplay.skills.jobs import Load, Need, load_of
from coplay.skills.navigation.floor import FAR
from coplay.skills.scheduling.bias import Wishes
from coplay.skills.scheduling.goals import Goal, less
from coplay.skills.scheduling.reach import Reach
from coplay.skills.scheduling.workload import workload_of
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import BATCH, PLATE, Item, Mix, Pos, State
from coplay.worlds.tasks import Task


class Outgoing(NamedTuple):
    """A plate on which the chef, or its room, has no more to do for now."""

    task: Task
    load: Load
    place: Pos
    rank: float
    pressing: bool
    """Whether it may take the last free hatch."""


class Survey:
    """Shares out what is in the kitchen among the goals, and lists what each still needs."""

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
        self.outgoing: list[Outgoing] = []
        self._shelves = len(reach.shelves - state.items.keys()) - WEIGHTS.free_shelves
        """How many more plates may be set out."""
        self._queued = 0
        """How many foods are to be brought to free boards."""
        self._promised: set[Pos] = set()
        self._far = False
        """Whether the goal in hand is too far off for its food to be put on."""

    def add_orders(self, goals: tuple[Goal, ...]) -> None:
        """Add the needs of the goals that are ordered."""
        plates = self._share_plates(goals)
        for rank, (dish, ordered, lesser, self._far, opens) in enumerate(goals):
            if ordered:
                self._dish(dish, *plates.get(rank, ((), None)), rank + WEIGHTS.rank_unasked * lesser, opens)
        self._far = False

    def add_work_ahead(self, goals: tuple[Goal, ...]) -> None:
        """Add the needs of the other goals, while there are counters to spare."""
        if len(self._floor.counters) > len(self.state.items) + WEIGHTS.spare_counters:
            for goal in goals:
                if not goal.ordered:
                    self._ahead(self.reach.parts[goal.dish])

    def add_task(self, task: Task) -> None:
        """Add the needs of a task that was asked for, though no order calls for it."""
        if task.verb == "plate":
            plate = self._share_plates((Goal(task.thing),)).get(0, ((), None))
            if plate[0] != self.reach.parts[task.thing]:
                self._dish(task.thing, *plate, 0, FAR)
        elif task.verb == "cook":
            self._cook(task.thing, 0)
        elif task.verb == "prep":
            self._prep(task.thing, 0)

    def _share_plates(self, goals: tuple[Goal, ...]) -> dict[int, tuple[Mix, Pos | None]]:
        """Give each plate with food, the dearest first, to an early goal, or one that it completes."""
        shared: dict[int, tuple[Mix, Pos | None]] = {}
        loads = [load for load in self.stock if load[0] == PLATE and load[1:]]
        for load in sorted(loads, key=lambda load: (-workload_of(self.reach).worth[load[1:]], load)):
            fits = [
                (goal.lesser, rank + WEIGHTS.rank_unfinished * bool(rest), rank)
                for rank, goal in enumerate(goals)
                if goal.ordered
                and rank not in shared
                and (rest := less(self.reach.parts[goal.dish], load[1:])) is not None
            ]
            for *_, rank in sorted(fits)[: len(self.stock[load])]:
                shared[rank] = (load[1:], self.stock[load].pop())
        return shared

    def _dish(self, dish: str, mix: Mix, place: Pos | None, rank: float, opens: int) -> None:
        """Add the needs of a dish whose plate has this mix so far, and whose order opens in so many ticks."""
        reach, load, task = self.reach, (PLATE, *mix), Task("plate", dish)
        missing = less(reach.parts[dish], mix)
        if not missing:
            if opens <= WEIGHTS.booking_ticks:
                self.needs.append(Need(Task("serve", dish), load, reach.windows, rank, opens))
            if place and (opens > WEIGHTS.booking_ticks or dish in self._wishes.unserved):
                self.outgoing.append(Outgoing(task, load, place, rank, opens <= WEIGHTS.booking_ticks))
            return
        rank = min(
            [
                rank,
                *((self._burns_in(part) - WEIGHTS.fire_soon) / WEIGHTS.fire_ticks_a_rank for part in missing),
            ]
        )
        plain = [part for part in missing if reach.dispensers.get(part)]
        stops = [stop for part in missing if part not in plain and (stop := self._part(part, task, rank))]
        underway = len(stops) + len(plain) == len(missing)
        for part in plain:
            stops += self._plain_part(part, task, mix, place, rank + WEIGHTS.rank_unready * (not underway))
        whole = len(stops) == len(missing)
        if not whole:
            # A plate sets out early only to save food from burning, or to free a cooker.
            stops = [(pos, ready) for pos, ready in stops if pos in self._floor.world.cookers]
        if stops:
            (first, ready), *rest = self._tour(place, stops)
            serve = not opens and dish not in self._wishes.unserved
            then = (*((pos,) for pos, _ in rest), *([reach.windows] if whole and serve else []))
            ready = max(
                [ready, *(due - WEIGHTS.stop_ticks * (index + 1) for index, (_, due) in enumerate(rest))]
            )
            rank = self.hurried(stops, rank if whole else rank + WEIGHTS.rank_partial)
            self.needs.append(Need(task, load, (first,), rank, ready, then=then))
        elif place and self._floor.hatches and not any(self._is_beside(place, part) for part in missing):
            self.outgoing.append(Outgoing(task, load, place, rank, False))

    def _is_beside(self, place: Pos, food: str) -> bool:
        """Whether a food comes from the room of a station or a cell."""
        rooms_at = self._floor.rooms_at
        rooms = rooms_at.get(place) or {self._floor.room[place]}
        return any(not rooms.isdisjoint(rooms_at[pos]) for pos in self.reach.origins(food))

    def _plain_part(
        self, part: str, task: Task, mix: Mix, plate: Pos | None, rank: float
    ) -> list[tuple[Pos, int]]:
        """Where a plate can collect a part from a dispenser. If nowhere, add what brings them together."""
        held = stock.pop(0) if (stock := self.stock.get((part,))) else None
        if held and held in self._stations:
            self.lying[part,].remove(held)
            return [(held, 0)]
        if not mix and (plates := self.stock.get((PLATE,))):
            plates.sort(key=lambda pos: -self._floor.gap(pos, self.reach.dispensers[part]))
            plate = plates.pop()
        if plate and plate in self._stations:
            self.needs.append(Need(task, (part,), (plate,), rank + WEIGHTS.rank_plate_waits))
        elif held or mix:
            self.needs.append(Need(task, (part,), (), rank))
        elif self._shelves > 0 or not self.needs:
            self._shelves -= 1
            self.needs.append(Need(task, (PLATE,), (), rank))
            self.needs.append(Need(task, (part,), (), rank + WEIGHTS.rank_shelve))
        return []

    def _burns_in(self, food: str) -> int:
        """The ticks until the first of this food that no goal has claimed catches fire."""
        fires = (
            (item.due or 0) + burns
            for pos, item in self.cookers.items()
            if item.name == food and (burns := self._stations[pos].burns_after)
        )
        return min(fires, default=FAR)

    def hurried(self, stops: list[tuple[Pos, int]], rank: float) -> float:
        """A better rank if one of these stops will soon catch fire."""
        for pos, due in stops:
            burns = self._stations[pos].burns_after
            if burns and due + burns < WEIGHTS.rescue_ticks:
                return min(rank, WEIGHTS.rank_rescue)
        return rank

    def _tour(self, start: Pos | None, stops: list[tuple[Pos, int]]) -> list[tuple[Pos, int]]:
        """The order in which a plate best collects its parts."""
        if len(stops) == 1 or len(stops) > 4:
            return sorted(stops, key=lambda stop: stop[1])
        first = start or (self.reach.dispensers.get(PLATE) or stops[0])[0]

        def ticks(tour: tuple[tuple[Pos, int], ...]) -> int:
            clock, last = 0, first
            for pos, ready in tour:
                clock, last = max(clock + self._floor.gap(last, (pos,)), ready) + 1, pos
            return clock + self._floor.gap(last, self.reach.windows)

        return list(min(permutations(stops), key=ticks))

    def _part(self, part: str, task: Task, rank: float) -> tuple[Pos, int] | None:
        """Where and when a plate can collect this part. If nowhere yet, add what would bring that about."""
        reach = self.reach
        if stock := self.stock.get((part,)):
            if (place := stock.pop(0)) in self._stations:
                self.lying[part,].remove(place)
                return place, 0
            self.needs.append(Need(task, (part,), (), rank))
        elif part in reach.tasks and reach.tasks[part].verb == "prep":
            self._prep(part, rank)
        elif part in reach.tasks:
            return self._cook(part, rank + WEIGHTS.rank_cook_early * (len(reach.parts[task.thing]) > 1))
        return None

    def _cook(self, food: str, rank: float) -> tuple[Pos, int] | None:
        """The cooker that has this food under way, with its due tick. If none has, add what fills one."""
        task, recipe = self.reach.tasks[food], self.reach.kitchen.recipes[food]
        started = [(item.due or 0, pos) for pos, item in self.cookers.items() if item.name == food]
        if started:
            due, pos = min(started)
            del self.cookers[pos]
            return pos, due
        batches = [
            (len(rest), pos, rest)
            for pos, item in self.cookers.items()
            if item.name == BATCH
            and self._stations[pos].name == recipe.station
            and (rest := less(recipe.takes, item.mix)) is not None
        ]
        if batches:
            _, pos, rest = min(batches)
            del self.cookers[pos]
            self.fill(Need(task, (), (pos,), rank), rest)
            return None
        items, barred = self.state.items, self._wishes.barred(task, self._floor.world)
        turns = [
            (pos in barred, max(items[pos].due or 0, 0) if pos in items else -1, index, pos)
            for index, pos in enumerate(self.reach.makers[food])
            if pos not in self._promised and (pos not in items or items[pos].due is not None)
        ]
        if turns and not self._far:
            _, due, _, pos = min(turns)
            self._promised.add(pos)
            self.fill(Need(task, (), (pos,), rank, due + 1, waits=pos in items), recipe.takes)
        else:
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
        self.needs.append(Need(need[0], (food,), *need[2:]))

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
            if pos in self._promised or rank >= WEIGHTS.rank_ahead or not items[pos].name:
                continue
            if (making := self._stations[pos].makes.get((items[pos].name,))) is None:
                self._clear_board(
                    Need(task, load_of(items[pos]), (), rank + WEIGHTS.rank_clear_board, source=pos)
                )
            elif self._boards.pop(pos, None):
                self.needs.append(Need(task, (), (pos,), rank + 1, work=making.ticks - items[pos].work))
            self._promised.add(pos)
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
