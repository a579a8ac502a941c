"""Who does what: the open needs are shared out to the whole team, one job after another."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from coplay.skills.jobs import TIDY, Job, Load, Need, Stop, load_of
from coplay.skills.navigation.floor import FAR
from coplay.skills.scheduling.bias import Bias
from coplay.skills.scheduling.bids import Bid, Bidding
from coplay.skills.scheduling.chefs import ChefState
from coplay.skills.scheduling.needs import OpenWork
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import PLATE, Pos


class Offer(NamedTuple):
    turn: float
    """The lowest comes next."""
    need: int
    bid: Bid


def _job(need: Need | None, worker: ChefState, stations: tuple[Pos, ...], target: int | None = None) -> Job:
    stops = tuple([Stop(pos, need.work if need and at == target else 1) for at, pos in enumerate(stations)])
    return Job(need.task if need else TIDY, stations[0], worker.load, stops, need, target == -1)


class Schedule:
    """A list schedule. Each need goes to the chef for whom it is cheapest, the soonest done first."""

    def __init__(self, open_work: OpenWork, team: dict[int, ChefState], bias: Bias | None) -> None:
        self._open_work, self._bidding = open_work, Bidding(open_work, team)
        self._needs, self._left, self._with_load = (
            open_work.needs,
            list(open_work.counts),
            open_work.with_load,
        )
        self._first, self._team = team, dict(team)
        self._biases = {
            chef: [bias.of(chef, worker.load, need) for need in self._needs]
            if bias
            else [0] * len(self._needs)
            for chef, worker in team.items()
        }
        self._free_hatches = set(open_work.reach.floor.hatches).difference(open_work.state.items)
        self._jobs: dict[int, Job] = {}
        self._emptied: dict[Pos, float] = {}
        self._priced: dict[int, dict[object, Bid | None]] = {chef: {} for chef in team}
        """Bids that still hold, by chef and by all of a need but its task and rank."""
        held = {worker.load for worker in team.values() if worker.load and worker.steady}
        self._carried = set(filter(self._is_carried, held))

    def assign(self) -> dict[int, Job]:
        """The first job of each chef that has one. It ends once all the steady chefs have theirs."""
        team, jobs = self._team, self._jobs
        steady = {chef for chef, worker in team.items() if worker.steady}
        every = range(len(self._needs))
        while not steady.issubset(jobs):
            # Only chefs with no job bid for everything. The others may still outbid them for the best need.
            offers = self._offers([chef for chef in team if chef not in jobs], every)
            if offers:
                self._give(self._offers(list(team), [min(offers).need])[0] if jobs else min(offers), offers)
            elif jobs and (offers := self._offers(list(team), every)):
                self._give(min(offers), offers)
            else:
                break
        for chef in sorted(steady.difference(jobs)):
            worker = self._first[chef]
            if not worker.load or self._wanted(chef, worker.load):
                continue
            # Kept from its work, a chef still leaves a plate of food within reach of its taker.
            hatch = self._bidding.hatch_for(worker) if worker.load[1:] else None
            place = hatch or self._bidding.drop(worker.pos, worker.load)
            if place and not self._bidding.would_waste(worker.load, place):
                jobs[chef] = _job(None, worker, (place,))
        return jobs

    def options(self, chef: int) -> list[Job]:
        """All that a chef could begin, were it alone to choose, the best first."""
        return [
            _job(self._needs[index], self._first[chef], bid.route.stations, bid.target)
            for _, index, bid in sorted(self._offers([chef], range(len(self._needs))))
        ]

    def _give(self, offer: Offer, offers: list[Offer]) -> None:
        """Accept an offer, and make it the job of those of its chefs who have none yet."""
        (_, index, bid), jobs = offer, self._jobs
        need = self._needs[index]
        if bid.chef not in jobs:
            instead = (
                self._stocking(need, bid)
                or self._staging(need, bid)
                or self._clearing_hatch(need, bid)
                or self._filling_wait(need, bid, offers)
            )
            jobs[bid.chef] = instead or _job(need, self._team[bid.chef], bid.route.stations, bid.target)
        if bid.taker and (taker := bid.taker[0]) not in jobs:
            # The taker clears the counter of whatever is on it now, if it has anywhere to put that.
            there = load_of(self._open_work.state.items.get(bid.route.stations[-1]))
            if (first := bid.taker[1].stations[0]) in need.targets:  # It first walks round an island.
                jobs[taker] = Job(need.task, first, (), (Stop(first, 0),), need)
            elif there in ((), need.load) or not self._bidding.is_cramped(self._team[taker].pos, there):
                jobs[taker] = _job(need, self._team[taker], bid.taker[1].stations)
        self._accept(index, bid)

    def _offers(self, chefs: list[int], needs: Iterable[int]) -> list[Offer]:
        """For each of these needs that can be met now, the cheapest bid of these chefs."""
        offers, team, biases = [], self._team, self._biases
        for index in needs:
            _, load, targets, rank, _, work, then, source, waits = need = self._needs[index]
            if not self._left[index] or (waits and targets[0] not in self._emptied):
                continue
            ready = self._emptied[targets[0]] if waits else need.ready
            key, carried = (load, targets, ready, work, then, source), load in self._carried
            best, least = None, FAR / 2
            for chef in chefs:
                bias, priced = biases[chef][index], self._priced[chef]
                if bias >= FAR or (carried and (team[chef].load != load or team[chef].led)):
                    continue
                if key not in priced:
                    priced[key] = self._bidding.best(chef, team, need, ready)
                if (bid := priced[key]) and bid.cost + bias < least:
                    best, least = bid, bid.cost + bias
            if best:
                turn = least - (1 - WEIGHTS.effort) * best.labour + WEIGHTS.ticks_a_rank * rank
                if best.target < 0 and load[1:] and best.route.stations[-1] in self._free_hatches:
                    turn -= best.done - best.free  # However slow its taker, a plate is passed in its turn.
                offers.append(Offer(turn, index, best))
        return offers

    def _accept(self, index: int, bid: Bid) -> None:
        need, team, bidding = self._needs[index], self._team, self._bidding
        self._left[index] -= 1
        loads = {need.load}
        for chef, route, free in (bid.chef, bid.route, bid.free), *filter(None, [bid.taker]):
            loads.add(team[chef].load)
            team[chef] = team[chef].after(route, free if team[chef].steady else free + WEIGHTS.unsteady_rest)
            self._priced[chef] = {}
            bidding.no_shortcuts.add(chef)
        self._carried = (self._carried - loads).union(filter(self._is_carried, loads))
        taken = self._open_work.state.items.keys() & bid.route.stations
        bidding.taken |= taken
        for priced in filter(None, self._priced.values()):
            for key, other in list(priced.items()):
                if other and (other.taker or not taken.isdisjoint(other.route.stations)):
                    del priced[key]
        if need.source:
            self._emptied[need.source] = bid.done
        if need.load[:1] == (PLATE,):
            for stations in (need.targets, *need.then):
                self._emptied |= dict.fromkeys(stations[:1], bid.done)

    def _wanted(self, chef: int, load: Load) -> bool:
        biases = self._biases[chef]
        return any(biases[index] < FAR for index in self._with_load.get(load, ()))

    def _is_carried(self, load: Load) -> bool:
        """Whether steady chefs hold such a load, and are enough for all that needs one."""
        holders = [chef for chef, worker in self._team.items() if worker.load == load and worker.steady]
        if not (load and holders):
            return False
        needed = sum(map(self._left.__getitem__, self._with_load.get(load, ())))
        return needed <= len(holders) and needed <= sum(self._wanted(chef, load) for chef in holders)

    def _stocking(self, waiting: Need, bid: Bid) -> Job | None:
        """In place of a wait, the job of bringing a cooker's next ingredient to a counter beside it."""
        if bid.slack < WEIGHTS.short_wait:
            return None
        chef, worker, floor = bid.chef, self._team[bid.chef], self._open_work.reach.floor
        for index, need in enumerate(self._needs):
            if not need.waits or self._biases[chef][index] > 0 or worker.load not in ((), need.load):
                continue
            stocked = len(self._open_work.lying.get(need.load, ()))
            stocked += sum(other.load == need.load for other in self._first.values() if other is not worker)
            dispensers = self._open_work.dispensers.get(need.load[0], ())
            counter = self._bidding.counters.handy(worker.pos, need.targets[0], dispensers)
            if stocked >= self._left[index] or not counter or not dispensers:
                continue
            way = ((counter,),) if worker.load else (dispensers, (counter,))
            if len((route := floor.routes[worker.pos, worker.faced, way]).used) == len(way):
                later = self._bidding.best(chef, {chef: worker.after(route, route.used[-1])}, waiting, 0)
                if later and later.done <= bid.done + WEIGHTS.stocking_delay:
                    return _job(need, worker, route.stations)
        return None

    def _staging(self, need: Need, bid: Bid) -> Job | None:
        """In place of one of several walks round an island, the job of leaving the ingredient on it."""
        worker, floor = self._team[bid.chef], self._open_work.reach.floor
        if not (worker.stages and need.task.verb == "cook" and need.load and need.targets) or bid.target < 0:
            return None
        dispensers, start = self._open_work.dispensers.get(need.load[0], ()), bid.route.stations[: bid.target]
        if not dispensers or not set(start).issubset(dispensers) or self._lacking(need.load, worker) < 2:
            return None
        source = start[0] if start else floor.closest[worker.pos, dispensers][2]
        for counter in floor.shortcuts[source, need.targets]:
            route = floor.routes[worker.pos, worker.faced, tuple([(pos,) for pos in (*start, counter)])]
            across = route.used[-1] + floor.gap(counter, need.targets) + 1
            if across < bid.route.used[bid.target] and counter not in self._open_work.state.items:
                return _job(need, worker, route.stations, -1)
        return None

    def _lacking(self, load: Load, worker: ChefState) -> int:
        """How many more of a load are needed than lie about, or are held by the others."""
        needed = sum(self._open_work.counts[index] for index in self._with_load[load])
        held = sum(other.load == load for other in self._first.values() if other is not worker)
        return needed - held - len(self._open_work.lying.get(load, ()))

    def _filling_wait(self, waiting: Need, bid: Bid, offers: list[Offer]) -> Job | None:
        """In place of a long wait, the best other job after which the chef is still in time."""
        if bid.slack < WEIGHTS.long_wait:
            return None
        chef, worker = bid.chef, self._team[bid.chef]
        for _, index, other in sorted(offers):
            if other.chef == chef and other.free < bid.done and other.target >= 0:
                later = self._bidding.best(chef, {chef: worker.after(other.route, other.free)}, waiting, 0)
                if later and later.done <= bid.done + WEIGHTS.tardiness:
                    return _job(self._needs[index], worker, other.route.stations, other.target)
        return None

    def _clearing_hatch(self, need: Need, bid: Bid) -> Job | None:
        """If the hatches are full and the far side cannot or may not clear one, the job of doing so."""
        reach, items = self._open_work.reach, self._open_work.state.items
        if bid.target >= 0 or bid.route.stations[-1] not in items or need.waits:
            return None
        worker = self._team[bid.chef]
        exits = reach.exits[reach.floor.room[worker.pos], need.targets]
        loads = {pos: load_of(items.get(pos)) for pos in exits}
        taker = bid.taker and self._team[bid.taker[0]]
        has_room = taker and self._bidding.drop(taker.pos, ()) not in (None, *exits)
        if (taker and taker.steady and has_room) or need.load in loads.values():
            return None
        surplus = Counter(loads.values()) - Counter(self._open_work.wanted)
        spare = [pos for pos, load in loads.items() if load in surplus and load[:1] not in ((), ("",))]
        place = self._bidding.drop(worker.pos, worker.load or loads[spare[0]]) if spare else None
        if place is None or place in exits or self._bidding.would_waste(worker.load, place):
            return None
        return _job(need, worker, (place,) if worker.load else (spare[0], place))
