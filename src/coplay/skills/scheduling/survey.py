"""From the goals and what the kitchen holds to what each goal still needs."""

from itertools import permutations
from typing import NamedTuple

from coplay.skills.jobs import Load, Need
from coplay.skills.navigation.floor import FAR
from coplay.skills.scheduling.bias import Wishes
from coplay.skills.scheduling.foods import FoodSurvey
from coplay.skills.scheduling.goals import Goal
from coplay.skills.scheduling.reach import Reach, less
from coplay.skills.scheduling.rounds import DishRound, rounds_of
from coplay.skills.scheduling.workload import workload_of
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import PLATE, Mix, Pos, State
from coplay.worlds.tasks import Task

Stops = list[tuple[Pos, int]]
"""Stations from which a plate can collect parts, each with the tick in which it is ready."""


class Outgoing(NamedTuple):
    """A plate on which the chef, or its room, has no more to do for now."""

    task: Task
    load: Load
    place: Pos
    rank: float
    pressing: bool
    """Whether it may take the last free hatch."""


class Survey(FoodSurvey):
    """Shares out the plates as well, among the goals, and lists what each still needs."""

    def __init__(self, reach: Reach, state: State, wishes: Wishes) -> None:
        super().__init__(reach, state, wishes)
        self.outgoing: list[Outgoing] = []
        self._shelves = len(reach.shelves - state.items.keys()) - WEIGHTS.free_shelves
        """How many more plates may be set out."""
        self.rounds = rounds_of(reach) if len(state.chefs) == 1 else {}
        """A lone chef makes one dish at a time, and each by its round."""
        self._burns = any(self._stations[pos].burns_after for pos in self.cookers)

    def add_orders(self, goals: tuple[Goal, ...]) -> None:
        """Add the needs of the goals that are ordered."""
        plates = self._share_plates(goals)
        step = WEIGHTS.rank_in_turn if self.rounds else 1
        for index, (dish, ordered, lesser, self._far, opens, self._closing, pressed) in enumerate(goals):
            if ordered:
                rank = step * (index + WEIGHTS.rank_unasked * lesser)
                rank += WEIGHTS.rank_pressed * (pressed and not lesser and not self.rounds)
                self._dish(dish, *plates.get(index, ((), None)), rank, opens)
        self._far = self._closing = False

    def keep_for(self, dish: str) -> None:
        """Take what there is of a dish out of the spare stock, though no order calls for it yet."""
        parts = self.reach.parts[dish]
        for load, places in self.stock.items():
            if (foods := load[1:] if load[0] == PLATE else load) and less(parts, foods) is not None:
                del places[:1]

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
                (goal.lesser, rank + WEIGHTS.rank_unfinished * bool(rest and not self.rounds), rank)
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
        for part in missing if self._burns else ():
            rank = min(rank, (self._burns_in(part) - WEIGHTS.fire_soon) / WEIGHTS.fire_ticks_a_rank)
        if plan := self.rounds.get(dish):
            stops = self._parts_in_turn(plan, task, missing, mix, place, rank)
        else:
            stops = self._parts_at_once(task, missing, mix, place, rank)
        whole = len(stops) == len(missing)
        if stops and not whole:
            # A plate sets out early only to save food from burning, or to free a cooker.
            stops = [(pos, ready) for pos, ready in stops if pos in self._floor.world.cookers]
        if stops:
            (first, ready), *rest = self._tour(place, stops)
            serve = not opens and dish not in self._wishes.unserved
            then: tuple[tuple[Pos, ...], ...] = ()
            for pos, due in rest:
                then += ((pos,),)
                ready = max(ready, due - WEIGHTS.stop_ticks * len(then))
            then += (reach.windows,) if whole and serve else ()
            rank = self.hurried(stops, rank if whole else rank + WEIGHTS.rank_partial)
            self.needs.append(Need(task, load, (first,), rank, ready, then=then))
        elif place and self._floor.hatches and not any(self._is_beside(place, part) for part in missing):
            self.outgoing.append(Outgoing(task, load, place, rank, False))

    def _parts_at_once(self, task: Task, missing: Mix, mix: Mix, plate: Pos | None, rank: float) -> Stops:
        """Where a plate can collect the missing parts. For the rest, add needs that any chef can take up."""
        plain, stops = [], []
        for part in missing:
            if self.reach.dispensers.get(part):
                plain.append(part)
            elif stop := self._part(part, task, rank):
                stops.append(stop)
        underway = len(stops) + len(plain) == len(missing)
        for part in plain:
            stops += self._plain_part(part, task, mix, plate, rank + WEIGHTS.rank_unready * (not underway))
        return stops

    def _parts_in_turn(
        self, plan: DishRound, task: Task, missing: Mix, mix: Mix, plate: Pos | None, rank: float
    ) -> Stops:
        """The same for a lone chef, whose needs are ranked in the order of its round."""
        plain, stops = [part for part in missing if self.reach.dispensers.get(part)], []
        if not mix and (plates := self.stock.get((PLATE,))):
            plate = plates.pop(0)
        shelf = plate if plate in self._stations else None
        if shelf and not mix:
            self.lying[PLATE,].remove(shelf)
        collects = plan.plate_last and not (mix or shelf)
        for thing in plan.order:
            before, stock = len(self.needs), self.stock.get((thing,), [])
            if thing == PLATE and plain and not (shelf or collects):
                self._set_out(Need(task, (PLATE, *mix), (plan.shelf,), rank))
            elif thing not in missing:
                continue
            elif shelf and (thing in plain or (plan.brings and stock)):
                self.needs.append(Need(task, (thing,), (shelf,), rank))
                del stock[:1]
            elif collects and thing in plain and not (stock and stock[0] in self._stations):
                self._set_out(Need(task, (thing,), (plan.shelf,), rank))
                del stock[:1]
            elif (collects or thing not in plain) and (stop := self._part(thing, task, rank)):
                stops.append(stop)
            rank += WEIGHTS.rank_in_turn * (len(self.needs) > before)
        return stops

    def _set_out(self, need: Need) -> None:
        """Add the need of leaving a load on a counter, or on any other if that one is not to be had."""
        if self._shelves > 0 or not self.needs:
            self._shelves -= 1
            (shelf,) = need.targets
            taken = shelf in self.state.items or shelf in self._wishes.barred(need.task, self._floor.world)
            self.needs.append(need._replace(targets=()) if taken else need)

    def _is_beside(self, place: Pos, food: str) -> bool:
        """Whether a food comes from the room of a station or a cell."""
        rooms_at = self._floor.rooms_at
        rooms = rooms_at.get(place) or {self._floor.room[place]}
        return any(not rooms.isdisjoint(rooms_at[pos]) for pos in self.reach.origins(food))

    def _plain_part(self, part: str, task: Task, mix: Mix, plate: Pos | None, rank: float) -> Stops:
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

    def _tour(self, start: Pos | None, stops: Stops) -> Stops:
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
