"""The ways in which one need can be met: by whom, from where, and with or without a hand-over.

An errand costs the tick at which it is done, plus its labour. Labour includes the way back to the source,
as the next errand is often the same. That keeps each chef to its short loops, and makes a hand-over pay
where two short loops beat one long one.
"""

from collections.abc import Iterator
from typing import NamedTuple

from coplay.skills.navigation.floor import FAR, Route
from coplay.skills.scheduling.counters import counters_of
from coplay.skills.scheduling.jobs import Load, Need, load_of
from coplay.skills.scheduling.needs import Survey
from coplay.worlds.state import PLATE, Pos

DROP = 4.0
"""What it costs, beyond the ticks, to put down an item only to free the hands."""
DROP_DISH = 40.0
"""The same for a dish that is ready for its order."""
RELAY = 1.0
"""The same for any hand-over."""
STALE = 1.0
"""The same for fetching an item while a like one lies about."""
JAM, WANTED_JAM = 6, 60
"""The ticks reckoned until a full hatch is clear, and until one is whose item should not be moved aside."""
HOP = 12
"""The ticks reckoned for each further room that an item must cross."""
CHOICES = 6
"""The most sources, or hatches, that are compared."""

Groups = tuple[tuple[Pos, ...], ...]
"""The stations of a route. Of each group, the nearest is used."""


class ChefState(NamedTuple):
    """A chef as the schedule sees it: where it will be free, and when."""

    pos: Pos
    faced: Pos
    load: Load
    clock: float = 0
    slowness: float = 1
    steady: bool = True
    """Whether it can be counted on to do what the schedule gives it."""
    bound: Pos | None = None
    """The station that it is on its way to."""
    resolve: float = 0
    """What it costs for it to go anywhere else first."""
    lead: float = 0
    """The head start of the errand that it has begun, over another chef's offer to do the same."""

    def after(self, route: Route, clock: float) -> "ChefState":
        return ChefState(route.end, route.stations[-1], (), clock, self.slowness, self.steady)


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


class Bidding:
    """Prices errands as a schedule fills up. Times count from the state that was surveyed."""

    def __init__(self, survey: Survey) -> None:
        self._reach, self._floor = survey.reach, survey.reach.floor
        self._lying, self._items = survey.lying, survey.state.items
        self._wanted = {need.load for need in survey.needs if not need.waits}
        self._dishes = [need.load for need in survey.needs if need.task.verb == "serve"]
        self.counters = counters_of(survey.reach, frozenset(self._items.keys() & self._floor.counters.keys()))
        self.taken: set[Pos] = set()
        """Where the items lay that earlier errands pick up."""

    def best(self, chef: int, hands: dict[int, ChefState], need: Need, ready: float) -> Bid | None:
        """The cheapest errand by which this chef meets a need whose target is free from tick `ready`."""
        hand, routes = hands[chef], self._floor.routes
        pos, faced, _, clock, slowness, _, bound, resolve, lead = hand
        targets = need.targets or self._shelf(hand, need)
        hops = self._reach.hops[targets].get(self._floor.room[pos])
        if hops is None or (hops and not need.load):
            return None
        best, least = None, float(FAR)
        for start, extra, home in self._starts(hand, need):
            if not hops and len((route := routes[pos, faced, (*start, targets, *need.then)]).used) > len(
                start
            ):
                there, end = route.used[len(start)], route.used[-1]
                arrival = clock + there * slowness
                done = arrival if arrival > ready else ready + 1
                labour = end + self._back(route.end, home)
                cost = done + labour + extra + (-lead if route.stations[0] == bound else resolve)
                if cost < least:
                    free = done + (need.work - 1 + end - there) * slowness
                    best, least = (
                        Bid(cost, done, labour, chef, route, len(start), free, done - arrival),
                        cost,
                    )
            for counter in self._handovers(hands, hand, need, start, hops):
                for relay in self._relays(chef, hands, need, ready, (*start, (counter,)), home):
                    cost = relay.cost + extra + (-lead if relay.route.stations[0] == bound else resolve)
                    if cost < least:
                        best, least = Bid(cost, *relay[1:]), cost
        return best

    def _shelf(self, hand: ChefState, need: Need) -> tuple[Pos, ...]:
        """Where to leave a load, seen from the place where the chef will have it in hand."""
        sources = (need.source,) if need.source else self._floor.dispensers.get(need.load[0], ())
        cell = hand.pos if hand.load == need.load else self._floor.closest[hand.pos, sources][1]
        return self.counters.shelves[cell, need.load == (PLATE,)]

    def _starts(self, hand: ChefState, need: Need) -> list[tuple[Groups, float, tuple[Pos, ...]]]:
        """The ways to get the load in hand: the stations, the cost beyond their ticks, and the source."""
        floor, load = self._floor, need.load
        dispensers = floor.dispensers.get(load[0], ()) if len(load) == 1 else ()
        if hand.load == load and not need.source:
            return [((), 0, dispensers)]
        if (dump := self._freeing(hand)) is None:
            return []
        extra = 0 if not dump else DROP_DISH if hand.load in self._dishes else DROP
        if not load or need.source:
            return [((*dump, (need.source,)) if need.source else dump, extra, ())]
        starts = []
        if need.targets and (lying := self._lying.get(load)):
            near = sorted((floor.trips[hand.pos, pos][0], pos) for pos in lying if pos not in self.taken)
            for ticks, pos in near[:CHOICES]:
                if ticks < FAR:
                    starts.append(((*dump, (pos,)), extra, (pos,) if pos in floor.islands else dispensers))
        extra += STALE if starts else 0
        if len(dispensers) > CHOICES:
            return [*starts, ((*dump, dispensers), extra, dispensers)]
        room = floor.room[hand.pos]
        return starts + [
            ((*dump, (pos,)), extra, (pos,)) for pos in dispensers if room in floor.rooms_at[pos]
        ]

    def _freeing(self, hand: ChefState) -> Groups | None:
        """The start of a route that leaves the hands empty, if there is one."""
        if not hand.load:
            return ()
        place = self.counters.dumps[hand.pos, hand.load]
        return ((place,),) if place else None

    def _back(self, end: Pos, home: tuple[Pos, ...]) -> float:
        ticks = self._floor.closest[end, home][0]
        return ticks if ticks < FAR else 0

    def _is_free(self, counter: Pos) -> bool:
        return counter not in self._items or counter in self.taken

    def _handovers(
        self, hands: dict[int, ChefState], hand: ChefState, need: Need, start: Groups, hops: int
    ) -> list[Pos]:
        """The counters on which this chef might leave the load for another."""
        floor = self._floor
        source = start[-1][0] if start else hand.pos
        if hops:
            exits = self._reach.exits[floor.room[hand.pos], need.targets]
            if source in exits:
                return []
            hatches = list(filter(self._is_free, exits)) or list(exits)
            return sorted(hatches, key=lambda pos: floor.trips[hand.pos, pos][0])[:CHOICES]
        if not (floor.islands and need.targets and need.load and hand.steady) or source in floor.islands:
            return []
        if not any(other.steady and other is not hand for other in hands.values()):
            return []
        return list(filter(self._is_free, floor.shortcuts[source, need.targets]))

    def _relays(
        self,
        chef: int,
        hands: dict[int, ChefState],
        need: Need,
        ready: float,
        way: Groups,
        home: tuple[Pos, ...],
    ) -> Iterator[Bid]:
        """The errands that leave the load on the last station of `way`, one for each chef who could go on."""
        floor, hand = self._floor, hands[chef]
        route = floor.routes[hand.pos, hand.faced, way]
        if len(route.used) < len(way):
            return
        hops = self._reach.hops[need.targets][floor.room[hand.pos]]
        put = hand.clock + route.used[-1] * hand.slowness
        giving = route.used[-1] + self._back(route.end, home) + RELAY
        if not self._is_free(counter := way[-1][0]):
            put += WANTED_JAM if load_of(self._items[counter]) in self._wanted else JAM
        if hops > 1:
            done, labour = max(put + HOP * hops, ready), giving + HOP * hops
            yield Bid(done + labour, done, labour, chef, route, -1, put)
            return
        for other, taker in hands.items():
            if other == chef or not (hops or taker.steady):
                continue
            dump = self._freeing(taker) or ()
            onward = floor.routes[taker.pos, taker.faced, (*dump, way[-1], need.targets, *need.then)]
            if len(used := onward.used[len(dump) :]) < 2:
                continue
            arrival = taker.clock + used[0] * taker.slowness
            wait = max(0, put + 1 - arrival)
            done = max(arrival + wait + (used[1] - used[0]) * taker.slowness, ready + 1)
            free = done + (need.work - 1 + used[-1] - used[1]) * taker.slowness
            labour = giving + used[-1] + wait + DROP * bool(taker.load)
            yield Bid(done + labour, done, labour, chef, route, -1, put, 0, (other, onward, free))
