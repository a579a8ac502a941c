"""The ways in which one need can be met: by whom, from where, and with or without a hand-over.

A bid costs the tick at which it is done, plus its labour. Labour includes the way back to the source,
as the next job is often the same. That keeps each chef to its short loops, and makes a hand-over pay
where two short loops beat one long one.
"""

from functools import partial
from typing import NamedTuple

from coplay.skills.jobs import TIDY, Load, Need, load_of
from coplay.skills.navigation.floor import FAR, Route
from coplay.skills.scheduling.chefs import ChefState, Congestion
from coplay.skills.scheduling.counters import counters_of
from coplay.skills.scheduling.needs import OpenWork
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import PLATE, Pos

Groups = tuple[tuple[Pos, ...], ...]
"""The stations of a route. Of each group, the nearest is used."""


class Bid(NamedTuple):
    cost: float
    done: float
    """When the need's target is used."""
    labour: float
    chef: int
    route: Route
    target: int
    """The index in the route of the need's target, or -1 if the load is handed over."""
    free: float
    """When the chef is through."""
    slack: float = 0
    """Ticks that it waits at the target."""
    taker: tuple[int, Route, float] | None = None
    """After a hand-over: who goes on, by what route, and when it is through."""


_bid = partial(tuple.__new__, Bid)


class Bidding:
    """Prices bids as a schedule fills up. Times count from the state of the open work."""

    def __init__(self, open_work: OpenWork, team: dict[int, ChefState]) -> None:
        self._reach, self._floor = open_work.reach, open_work.reach.floor
        self._lying, self._items = open_work.lying, open_work.state.items
        self._dispensers, self._spare = open_work.dispensers, open_work.spare
        self._wanted, self._needs, self._with_load = open_work.wanted, open_work.needs, open_work.with_load
        self._dishes = [need.load for need in open_work.needs if need.task.verb == "serve"]
        self.counters = counters_of(
            open_work.reach, frozenset(self._items.keys() & self._floor.counters.keys())
        )
        slow = [worker for worker in team.values() if worker.led]
        self._congestion = Congestion(self._floor, slow) if slow else None
        self.taken: set[Pos] = set()
        """Where the items lay that earlier bids pick up."""
        self.no_shortcuts: set[int] = set()
        """The chefs who have a job already, and so are priced to hand over only where they must."""

    def best(self, chef: int, team: dict[int, ChefState], need: Need, ready: float) -> Bid | None:
        """The cheapest bid by which this chef meets a need whose target is free from tick `ready`."""
        worker, routes = team[chef], self._floor.routes
        pos, faced, _, clock, slowness, _, heading, switch_cost, head_start = worker[:9]
        targets = need.targets or self._shelf(worker, need)
        hops = self._reach.hops[targets].get(self._floor.room[pos])
        if hops is None or (hops and not need.load):
            return None
        best, least = None, float(FAR)
        may_pass = worker.steady and len(team) > 1 and chef not in self.no_shortcuts
        relays = hops or (may_pass and need.targets and need.load and self._floor.islands)
        for start, extra, home in self._starts(worker, need):
            stations, used, end = route = routes[pos, faced, (*start, targets, *need.then)]
            if not hops and len(used) > (target := len(start)):
                arrival = clock + used[target] * slowness
                done = arrival if arrival > ready else ready + 1
                if worker.led and ready > 0:
                    done = max(done, ready + 1 + WEIGHTS.lead_reaction)
                labour = used[-1] + self._back(end, home)
                cost = done + labour + extra + (-head_start if stations[0] == heading else switch_cost)
                if cost < least and worker.steady and self._congestion:
                    cost += self._congestion.cost(worker, route)
                if cost < least:
                    free = done + (need.work - 1 + used[-1] - used[target]) * slowness
                    best, least = (
                        _bid((cost, done, labour, chef, route, target, free, done - arrival, None)),
                        cost,
                    )
            for counter in self._handovers(team, worker, need, start, hops) if relays else ():
                route = routes[pos, faced, (*start, (counter,))]
                if len(route.used) > len(start):
                    more = extra + (-head_start if route.stations[0] == heading else switch_cost)
                    if relay := self._relay(chef, team, need, ready, route, home, least - more):
                        best, least = _bid((relay.cost + more, *relay[1:])), relay.cost + more
        return best

    def _shelf(self, worker: ChefState, need: Need) -> tuple[Pos, ...]:
        """Where to leave a load, seen from the place where the chef will have it in hand."""
        sources = (need.source,) if need.source else self._dispensers.get(need.load[0], ())
        cell = worker.pos if worker.load == need.load else self._floor.closest[worker.pos, sources][1]
        return self.counters.shelves[cell, need.load == (PLATE,)]

    def _starts(self, worker: ChefState, need: Need) -> list[tuple[Groups, float, tuple[Pos, ...]]]:
        """The ways to get the load in hand: the stations, the cost beyond their ticks, and the source."""
        floor, load = self._floor, need.load
        dispensers = self._dispensers.get(load[0], ()) if len(load) == 1 else ()
        if worker.load == load and not need.source:
            return [((), 0, dispensers)]
        if (drop := self._freeing(worker)) is None:
            return []
        if drop and need.rank > -1 and self.would_waste(worker.load, drop[0][0]):
            return []
        extra = 0 if not drop else WEIGHTS.drop_dish if worker.load in self._dishes else WEIGHTS.drop
        if not load or need.source:
            return [((*drop, (need.source,)) if need.source else drop, extra, ())]
        starts = []
        if need.targets and (lying := self._lying.get(load)):
            near = sorted(
                (floor.trips[worker.pos, pos][0], pos)
                for pos in lying
                if pos not in self.taken and pos not in worker.passed
            )
            for ticks, pos in near[: WEIGHTS.most_sources]:
                if ticks < FAR and not (worker.stages and self._is_staged(worker.pos, pos, need, dispensers)):
                    starts.append(((*drop, (pos,)), extra, (pos,) if pos in floor.islands else dispensers))
        if starts and (not dispensers or self.is_cramped(worker.pos, load)):
            return starts
        extra += WEIGHTS.fetch_anew if starts else 0
        if len(dispensers) > WEIGHTS.most_sources:
            return [*starts, ((*drop, dispensers), extra, dispensers)]
        room = floor.room[worker.pos]
        return starts + [
            ((*drop, (pos,)), extra, (pos,)) for pos in dispensers if room in floor.rooms_at[pos]
        ]

    def _is_staged(self, cell: Pos, counter: Pos, need: Need, dispensers: tuple[Pos, ...]) -> bool:
        """Whether an item lies ready on the far side of an island, so a chef on this side fetches another."""
        floor = self._floor
        if not dispensers or counter not in floor.islands or counter in floor.hatches:
            return False
        side = floor.trips[cell, counter][1]
        onward = floor.closest[side, need.targets][0]
        return floor.closest[side, dispensers][0] + floor.gap(counter, need.targets) < onward < FAR

    def _freeing(self, worker: ChefState) -> Groups | None:
        """The start of a route that leaves the hands empty, if there is one."""
        if not worker.load:
            return ()
        place = self.hatch_for(worker) or self.drop(worker.pos, worker.load)
        return ((place,),) if place else None

    def drop(self, cell: Pos, load: Load) -> Pos | None:
        """Where a chef on this cell gets rid of a load."""
        return self.counters.drops[cell, load, load in self._spare and load not in self._wanted]

    def hatch_for(self, worker: ChefState) -> Pos | None:
        """The nearest free hatch towards where the chef's load is wanted, if that is only in other rooms."""
        floor, reach, room = self._floor, self._reach, self._floor.room[worker.pos]
        exits: list[Pos] = []
        for index in self._with_load.get(worker.load, ()) if floor.hatches else ():
            need = self._needs[index]
            if need.waits or need.source or need.task == TIDY or not need.targets:
                continue
            if reach.hops[need.targets].get(room):
                exits += reach.exits[room, need.targets]
            elif need.targets[0] in floor.hatches and need.targets[0] not in self._items:
                exits += need.targets
            else:
                return None
        free = tuple(pos for pos in exits if pos not in self._items)
        ticks, _, hatch = floor.closest[worker.pos, free]
        return hatch if ticks < FAR else None

    def _back(self, end: Pos, home: tuple[Pos, ...]) -> float:
        ticks = self._floor.closest[end, home][0]
        return WEIGHTS.way_back * ticks if ticks < FAR else 0

    def would_waste(self, load: Load, place: Pos) -> bool:
        """Whether leaving this load here throws away a plate of food that a goal wants."""
        return len(load) > 1 and place in self._reach.bins and load not in self._spare

    def is_cramped(self, cell: Pos, load: Load) -> bool:
        """Whether a chef has neither a bin nor a counter of its room's own for this load."""
        place = self.drop(cell, load)
        return place is None or place in self._floor.hatches

    def _is_free(self, counter: Pos) -> bool:
        return counter not in self._items or counter in self.taken

    def _handovers(
        self, team: dict[int, ChefState], worker: ChefState, need: Need, start: Groups, hops: int
    ) -> list[Pos]:
        """The counters on which this chef might leave the load for another."""
        floor = self._floor
        source = start[-1][0] if start else worker.pos
        if hops:
            exits = self._reach.exits[floor.room[worker.pos], need.targets]
            if source in exits:
                return []
            hatches = list(filter(self._is_free, exits))
            if not all(other.steady for other in team.values()):
                hatches = [pos for pos in hatches if pos not in self._items] or hatches
            if start and all(map(self._items.__contains__, exits)) and self.is_cramped(worker.pos, need.load):
                return []  # Its hands would stay full for as long as the hatch is.
            hatches = hatches or list(exits)
            return sorted(hatches, key=lambda pos: floor.trips[worker.pos, pos][0])[: WEIGHTS.most_sources]
        if source in floor.islands or not (shortcuts := floor.shortcuts[source, need.targets]):
            return []
        steady = any((other.steady or other.led) and other is not worker for other in team.values())
        return list(filter(self._is_free, shortcuts)) if steady else []

    def _relay(
        self,
        chef: int,
        team: dict[int, ChefState],
        need: Need,
        ready: float,
        route: Route,
        home: tuple[Pos, ...],
        limit: float,
    ) -> Bid | None:
        """The cheapest bid that leaves the load at the end of a route for another chef, if under `limit`."""
        floor, worker, counter = self._floor, team[chef], route.stations[-1]
        hops = self._reach.hops[need.targets][floor.room[worker.pos]]
        put = worker.clock + route.used[-1] * worker.slowness
        giving = route.used[-1] + self._back(route.end, home) + WEIGHTS.hand_over
        if not self._is_free(counter):
            wanted = load_of(self._items[counter]) in self._wanted
            put += WEIGHTS.full_hatch_wanted if wanted else WEIGHTS.full_hatch
        if hops > 1:
            crossing = WEIGHTS.room_crossing * hops
            done, labour = max(put + crossing, ready), giving + crossing
            return Bid(done + labour, done, labour, chef, route, -1, put) if done + labour < limit else None
        best, gap = None, floor.gap(counter, need.targets) + 1
        if put + giving + 2 * (gap + 1) >= limit:
            return None  # Not even a taker who stood ready would do.
        for other, taker in team.items():
            if other == chef or not (hops or taker.steady or taker.led):
                continue
            taken = max(put + 1, taker.clock + 1)
            if taken + gap + giving + gap + taken - taker.clock >= limit and taker.slowness == 1:
                continue
            drop = self._freeing(taker)
            if taker.load and counter not in self._items and drop in (None, ((counter,),)):
                continue  # It needs this very counter to free its hands.
            drop = drop or ()
            if taker.steady and not (hops or taker.load):
                # A taker on the giver's side of the island first walks round, as if to the target.
                side = floor.trips[taker.pos, counter][1]
                drop = (need.targets,) if floor.closest[side, need.targets][0] > gap else ()
            onward = floor.routes[taker.pos, taker.faced, (*drop, (counter,), need.targets, *need.then)]
            if len(used := onward.used[len(drop) :]) < 2:
                continue
            arrival = taker.clock + used[0] * taker.slowness
            wait = max(0, put + 1 - arrival)
            done = max(arrival + wait + (used[1] - used[0]) * taker.slowness, ready + 1)
            labour = giving + used[-1] + wait + WEIGHTS.drop * bool(taker.load)
            labour += WEIGHTS.lead_hand_over if taker.led and not hops else 0
            if done + labour < limit:
                free = done + (need.work - 1 + used[-1] - used[1]) * taker.slowness
                best = _bid(
                    (limit := done + labour, done, labour, chef, route, -1, put, 0, (other, onward, free))
                )
        return best
