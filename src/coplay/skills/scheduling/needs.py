"""From the goals and what the kitchen holds to the work that is open: what must be brought where."""

from itertools import permutations
from typing import NamedTuple

from coplay.files.frozen import FrozenDict
from coplay.skills.jobs import DOUSE, TIDY, Load, Need, load_of
from coplay.skills.navigation.floor import FAR
from coplay.skills.scheduling.goals import Goal, less
from coplay.skills.scheduling.reach import Reach
from coplay.skills.scheduling.workload import workload_of
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import BATCH, BURNT, EXTINGUISHER, PLATE, Item, Mix, Pos, State
from coplay.worlds.tasks import Task


class OpenWork(NamedTuple):
    """The needs of a state, and what lies ready to be picked up for them."""

    reach: Reach
    state: State
    needs: tuple[Need, ...]
    lying: FrozenDict[Load, tuple[Pos, ...]]


class Survey:
    """Shares out what is in the kitchen among the goals, and lists what each still needs."""

    def __init__(self, reach: Reach, state: State) -> None:
        self.reach, self._floor, self.state = reach, reach.floor, state
        self._stations = reach.floor.world.stations
        self.needs: list[Need] = []
        self.lying: dict[Load, list[Pos]] = {}
        """What can be picked up, by where it lies."""
        self._cookers: dict[Pos, Item] = {}
        self._boards: dict[Pos, Item] = {}
        for pos, item in sorted(state.items.items()):
            station = self._stations[pos]
            if self._floor.rooms_at[pos].isdisjoint(reach.rooms):
                continue
            if station.kind == "cooker":
                self._cookers[pos] = item
            elif station.kind == "board" and (item.name,) in station.makes:
                self._boards[pos] = item
            elif item.name and (not reach.windows or reach.connects((pos,), reach.windows)):
                self.lying.setdefault(load_of(item), []).append(pos)
        self._stock: dict[Load, list[Pos]] = {load: [*places] for load, places in self.lying.items()}
        """What no goal has claimed yet. What a chef holds is at the chef's cell."""
        for chef in state.chefs:
            if chef.holds:
                self._stock.setdefault(load_of(chef.holds), []).append(chef.pos)
        self._promised: set[Pos] = set()
        self._far = False
        """Whether the goal in hand is too far off for its food to be put on."""

    def result(self) -> OpenWork:
        lying = FrozenDict({load: tuple(places) for load, places in self.lying.items()})
        return OpenWork(self.reach, self.state, tuple(self.needs), lying)

    def serve(self, goals: tuple[Goal, ...]) -> None:
        """Add the needs of these goals."""
        plates = self._share_plates(goals)
        for rank, goal in enumerate(goals):
            if goal.ordered:
                self._far = goal.far
                self._dish(
                    goal.dish, *plates.get(rank, ((), None)), rank + WEIGHTS.rank_unasked * goal.lesser
                )
        self._far = False
        self._clear_up(len(goals))
        for goal in goals:
            if (
                not goal.ordered
                and len(self._floor.counters) > len(self.state.items) + WEIGHTS.spare_counters
            ):
                self._ahead(self.reach.parts[goal.dish])

    def extra(self, task: Task) -> None:
        """Add the needs of a task that was asked for, though no order calls for it."""
        if task.verb == "plate":
            plate = self._share_plates((Goal(task.thing),)).get(0, ((), None))
            if plate[0] != self.reach.parts[task.thing]:
                self._dish(task.thing, *plate, 0, serve=False)
        elif task.verb == "cook":
            self._cook(task.thing, 0)
        elif task.verb == "prep":
            self._prep(task.thing, 0)

    def _share_plates(self, goals: tuple[Goal, ...]) -> dict[int, tuple[Mix, Pos | None]]:
        """Give each plate with food, the dearest first, to an early goal, or one that it completes."""
        shared: dict[int, tuple[Mix, Pos | None]] = {}
        loads = [load for load in self._stock if load[0] == PLATE and load[1:]]
        for load in sorted(loads, key=lambda load: (-workload_of(self.reach).worth[load[1:]], load)):
            fits = [
                (goal.lesser, rank + WEIGHTS.rank_unfinished * bool(rest), rank)
                for rank, goal in enumerate(goals)
                if goal.ordered
                and rank not in shared
                and (rest := less(self.reach.parts[goal.dish], load[1:])) is not None
            ]
            for *_, rank in sorted(fits)[: len(self._stock[load])]:
                shared[rank] = (load[1:], self._stock[load].pop())
        return shared

    def _dish(self, dish: str, mix: Mix, place: Pos | None, rank: float, serve: bool = True) -> None:
        reach, load, task = self.reach, (PLATE, *mix), Task("plate", dish)
        missing = less(reach.parts[dish], mix)
        if not missing:
            self.needs.append(Need(Task("serve", dish), load, reach.windows, rank))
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
            then = (*((pos,) for pos, _ in rest), *([reach.windows] if whole and serve else []))
            ready = max(
                [ready, *(due - WEIGHTS.stop_ticks * (index + 1) for index, (_, due) in enumerate(rest))]
            )
            rank = self._hurry(stops, rank if whole else rank + WEIGHTS.rank_partial)
            self.needs.append(Need(task, load, (first,), rank, ready, then=then))

    def _plain_part(
        self, part: str, task: Task, mix: Mix, plate: Pos | None, rank: float
    ) -> list[tuple[Pos, int]]:
        """Where a plate can collect a part from a dispenser. If nowhere, add what brings them together."""
        held = stock.pop(0) if (stock := self._stock.get((part,))) else None
        if held and held in self._stations:
            self.lying[part,].remove(held)
            return [(held, 0)]
        if not mix and (plates := self._stock.get((PLATE,))):
            plates.sort(key=lambda pos: -self._floor.gap(pos, self.reach.dispensers[part]))
            plate = plates.pop()
        if plate and plate in self._stations:
            self.needs.append(Need(task, (part,), (plate,), rank + WEIGHTS.rank_plate_waits))
        elif held or mix:
            self.needs.append(Need(task, (part,), (), rank))
        else:
            self.needs.append(Need(task, (PLATE,), (), rank))
            self.needs.append(Need(task, (part,), (), rank + WEIGHTS.rank_shelve))
        return []

    def _burns_in(self, food: str) -> int:
        """The ticks until the first of this food that no goal has claimed catches fire."""
        fires = (
            (item.due or 0) + burns
            for pos, item in self._cookers.items()
            if item.name == food and (burns := self._stations[pos].burns_after)
        )
        return min(fires, default=FAR)

    def _hurry(self, stops: list[tuple[Pos, int]], rank: float) -> float:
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
        if stock := self._stock.get((part,)):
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
        started = [(item.due or 0, pos) for pos, item in self._cookers.items() if item.name == food]
        if started:
            due, pos = min(started)
            del self._cookers[pos]
            return pos, due
        batches = [
            (len(rest), pos, rest)
            for pos, item in self._cookers.items()
            if item.name == BATCH
            and self._stations[pos].name == recipe.station
            and (rest := less(recipe.takes, item.mix)) is not None
        ]
        if batches:
            _, pos, rest = min(batches)
            del self._cookers[pos]
            self._fill(Need(task, (), (pos,), rank), rest)
            return None
        items = self.state.items
        turns = [
            (max(items[pos].due or 0, 0) if pos in items else -1, index, pos)
            for index, pos in enumerate(self.reach.makers[food])
            if pos not in self._promised and (pos not in items or items[pos].due is not None)
        ]
        if turns and not self._far:
            due, _, pos = min(turns)
            self._promised.add(pos)
            self._fill(Need(task, (), (pos,), rank, due + 1, waits=pos in items), recipe.takes)
        else:
            self._ahead(recipe.takes)
        return None

    def _fill(self, need: Need, foods: tuple[str, ...]) -> None:
        if not foods:
            self.needs.append(need)
        for food in foods:
            self._bring(food, need)

    def _bring(self, food: str, need: Need) -> None:
        """Add the need with this food as its load, or first what makes the food."""
        if stock := self._stock.get((food,)):
            stock.pop()
        elif not self.reach.dispensers.get(food):
            if food in self.reach.tasks:
                self._prep(food, need.rank)
            return
        self.needs.append(Need(need[0], (food,), *need[2:]))

    def _prep(self, food: str, rank: float) -> None:
        task, recipe = self.reach.tasks[food], self.reach.kitchen.recipes[food]
        boards = self.reach.makers[food]
        for pos, item in self._boards.items():
            if item.name == recipe.takes[0] and self._stations[pos].name == recipe.station:
                del self._boards[pos]
                self.needs.append(Need(task, (), (pos,), rank, work=recipe.ticks - item.work))
                return
        items = self.state.items
        if free := tuple(pos for pos in boards if pos not in items):
            self._bring(recipe.takes[0], Need(task, (), free, rank, work=recipe.ticks + 1))
            return
        for pos in boards:
            if pos in self._promised or rank >= WEIGHTS.rank_ahead:
                continue
            if (making := self._stations[pos].makes.get((items[pos].name,))) is None:
                self.needs.append(
                    Need(task, load_of(items[pos]), (), rank + WEIGHTS.rank_clear_board, source=pos)
                )
            elif self._boards.pop(pos, None):
                self.needs.append(Need(task, (), (pos,), rank + 1, work=making.ticks - items[pos].work))
            self._promised.add(pos)
            return

    def _ahead(self, foods: tuple[str, ...]) -> None:
        """Work at the boards for these foods, which keeps until it is wanted."""
        for food in foods:
            if stock := self._stock.get((food,)):
                stock.pop()
            elif (task := self.reach.tasks.get(food)) and task.verb == "prep":
                self._prep(food, WEIGHTS.rank_ahead)
            elif task and self.reach.makers[food]:
                self._ahead(self.reach.kitchen.recipes[food].takes)

    def _clear_up(self, rank: int) -> None:
        """Add the needs of fires, and of whatever fills a cooker or a plate to no purpose."""
        reach, world = self.reach, self._floor.world
        for pos, item in list(self._cookers.items()):
            station = self._stations[pos]
            if item.fire:
                self.needs.append(Need(DOUSE, (EXTINGUISHER,), (pos,), -2, work=item.fire))
            elif item.name == BURNT:
                self.needs.append(Need(TIDY, (PLATE,), (pos,), -1))
            elif item.name != BATCH:
                due = item.due or 0
                self.needs.append(Need(TIDY, (PLATE,), (pos,), self._hurry([(pos, due)], rank), due))
            elif ends := [(len(m), m) for m in station.makes if less(m, item.mix) is not None]:
                task = reach.tasks[station.makes[min(ends)[1]].food]
                self._fill(Need(task, (), (pos,), rank), less(min(ends)[1], item.mix) or ())
        self._make_room(rank)
        outlets = reach.bins or (() if reach.kitchen.wrong_dish_cost else reach.windows)
        for load, places in self._stock.items():
            useless = load[1:] and load[1:] not in world.dish_of and load[1:] not in world.plate_accepts
            held = any(pos not in self._stations for pos in places)
            if useless and outlets and places and (held or not reach.dispensers.get(PLATE)):
                self.needs.append(Need(TIDY, load, outlets, 0))

    def _make_room(self, rank: int) -> None:
        """Where all the counters of a room are full, have the cheapest spare food thrown away."""
        floor, items = self._floor, self.state.items
        for counters in {floor.counters_near[chef.pos]: None for chef in self.state.chefs}:
            if not self.reach.bins or any(pos not in items for pos in counters):
                continue
            foods = [
                (pos not in self._stock.get((name,), ()), name in self.reach.tasks, name, pos)
                for pos in counters
                if (name := items[pos].name) not in (PLATE, EXTINGUISHER, "")
            ]
            if foods:
                *_, name, pos = min(foods)
                self.needs.append(Need(TIDY, (name,), self.reach.bins, rank, source=pos))
