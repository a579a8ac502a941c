"""Who does what: the open needs are dealt out to the whole team, one errand after another."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from coplay.skills.navigation.floor import FAR
from coplay.skills.scheduling.bids import Bid, Bidding, ChefState
from coplay.skills.scheduling.jobs import Job, Load, Need, Stop, load_of
from coplay.skills.scheduling.needs import TIDY, Survey
from coplay.worlds.state import PLATE, Pos

RANK = 3.0
"""Ticks by which a need gives way to one of the goal before."""
EFFORT = 0.25
"""How much an errand's labour counts in the choice of which need comes next."""
UNSURE = 12.0
"""Ticks for which an unsteady chef is not counted on again after an errand."""
IDLE, TARDY = 6, 10
"""A wait of so many ticks is filled with other work, even if that makes the chef so many ticks late."""


class Offer(NamedTuple):
    turn: float
    """The lowest comes next."""
    need: int
    errand: Bid


def _job(need: Need | None, hand: ChefState, stations: tuple[Pos, ...], target: int = -1) -> Job:
    stops = tuple([Stop(pos, need.work if need and at == target else 1) for at, pos in enumerate(stations)])
    return Job(need.task if need else TIDY, stations[0], hand.load, stops, need)


class Schedule:
    """A list schedule. Each need goes to the chef for whom it is cheapest, the soonest done first."""

    def __init__(
        self, survey: Survey, hands: dict[int, ChefState], bias: Callable[[int, Need], float]
    ) -> None:
        """`bias` says what a need costs a chef beyond its ticks. FAR means never."""
        counts = Counter(survey.needs)
        self._survey, self._errands = survey, Bidding(survey)
        self._needs, self._left = list(counts), list(counts.values())
        self._first, self._hands = hands, dict(hands)
        self._biases = {chef: [bias(chef, need) for need in self._needs] for chef in hands}
        self._emptied: dict[Pos, float] = {}
        self._priced: dict[int, dict[object, Bid | None]] = {chef: {} for chef in hands}
        """Errands that still hold, by chef and by all of a need but its task and rank."""

    def deal(self) -> dict[int, Job]:
        """The first job of each chef that has one. It ends once all the steady chefs have theirs."""
        jobs: dict[int, Job] = {}
        steady = {chef for chef, hand in self._hands.items() if hand.steady}
        while not steady.issubset(jobs) and (offers := self._offers(list(self._hands))):
            _, index, errand = min(offers)
            need, hand = self._needs[index], self._hands[errand.chef]
            if errand.chef not in jobs:
                instead = (
                    self._stocking(need, errand)
                    or self._unjamming(need, errand)
                    or self._meanwhile(need, errand, offers)
                )
                jobs[errand.chef] = instead or _job(need, hand, errand.route.stations, errand.target)
            if errand.taker and (taker := errand.taker[0]) not in jobs:
                jobs[taker] = _job(need, self._hands[taker], errand.taker[1].stations)
            self._accept(index, errand)
        for chef in sorted(steady.difference(jobs)):
            hand = self._first[chef]
            unwanted = hand.load and not self._wanted(chef, hand.load)
            if unwanted and (place := self._errands.counters.dumps[hand.pos, hand.load]):
                jobs[chef] = _job(None, hand, (place,))
        return jobs

    def options(self, chef: int) -> list[Job]:
        """All that a chef could begin, were it alone to choose, the best first."""
        return [
            _job(self._needs[index], self._first[chef], errand.route.stations, errand.target)
            for _, index, errand in sorted(self._offers([chef]))
        ]

    def _offers(self, chefs: list[int]) -> list[Offer]:
        """For each need that can be met now, its cheapest errand."""
        offers, hands = [], self._hands
        held = [hand.load for hand in hands.values() if hand.load and hand.steady]
        for index, need in enumerate(self._needs):
            _, load, targets, rank, _, work, then, source, waits = need
            if not self._left[index] or (waits and targets[0] not in self._emptied):
                continue
            ready = self._emptied[targets[0]] if waits else need.ready
            key = (load, targets, ready, work, then, source)
            carried = load in held and self._carried(load)
            best, least = None, FAR / 2
            for chef in chefs:
                bias, priced = self._biases[chef][index], self._priced[chef]
                if bias >= FAR or (carried and hands[chef].load != load):
                    continue
                if key not in priced:
                    priced[key] = self._errands.best(chef, hands, need, ready)
                if (errand := priced[key]) and errand.cost + bias < least:
                    best, least = errand, errand.cost + bias
            if best:
                turn = least - (1 - EFFORT) * best.labour + RANK * rank
                offers.append(Offer(turn, index, best))
        return offers

    def _accept(self, index: int, errand: Bid) -> None:
        need, hands = self._needs[index], self._hands
        self._left[index] -= 1
        for chef, route, free in ((errand.chef, errand.route, errand.free), *filter(None, [errand.taker])):
            hands[chef] = hands[chef].after(route, free if hands[chef].steady else free + UNSURE)
            self._priced[chef] = {}
        taken = {pos for pos in errand.route.stations if pos in self._survey.state.items}
        self._errands.taken |= taken
        for priced in self._priced.values():
            for key, other in list(priced.items()):
                if other and (other.taker or not taken.isdisjoint(other.route.stations)):
                    del priced[key]
        if need.load[:1] == (PLATE,):
            for stations in (need.targets, *need.then):
                self._emptied |= dict.fromkeys(stations[:1], errand.done)

    def _wanted(self, chef: int, load: Load) -> bool:
        biases = self._biases[chef]
        return any(need.load == load and bias < FAR for need, bias in zip(self._needs, biases, strict=True))

    def _carried(self, load: Load) -> bool:
        """Whether the steady chefs who hold such a load are enough for all that needs one."""
        hands = self._hands.items()
        holders = sum(hand.load == load and hand.steady and self._wanted(chef, load) for chef, hand in hands)
        return holders >= sum(
            left for need, left in zip(self._needs, self._left, strict=True) if need.load == load
        )

    def _stocking(self, waiting: Need, errand: Bid) -> Job | None:
        """In place of a wait, the job of bringing a cooker's next ingredient to a counter beside it."""
        if errand.slack < 3:
            return None
        chef, hand, floor = errand.chef, self._hands[errand.chef], self._survey.reach.floor
        for index, need in enumerate(self._needs):
            if not need.waits or self._biases[chef][index] > 0 or hand.load not in ((), need.load):
                continue
            stocked = len(self._survey.lying.get(need.load, ()))
            stocked += sum(other.load == need.load for other in self._first.values() if other is not hand)
            dispensers = floor.dispensers.get(need.load[0], ())
            counter = self._errands.counters.handy(hand.pos, need.targets[0], dispensers)
            if stocked >= self._left[index] or not counter or not dispensers:
                continue
            way = ((counter,),) if hand.load else (dispensers, (counter,))
            if len((route := floor.routes[hand.pos, hand.faced, way]).used) == len(way):
                later = self._errands.best(chef, {chef: hand.after(route, route.used[-1])}, waiting, 0)
                if later and later.done <= errand.done:
                    return _job(need, hand, route.stations)
        return None

    def _meanwhile(self, waiting: Need, errand: Bid, offers: list[Offer]) -> Job | None:
        """In place of a long wait, the best other job after which the chef is still in time."""
        if errand.slack < IDLE:
            return None
        chef, hand = errand.chef, self._hands[errand.chef]
        for _, index, other in sorted(offers):
            if other.chef == chef and other.free < errand.done and other.target >= 0:
                later = self._errands.best(chef, {chef: hand.after(other.route, other.free)}, waiting, 0)
                if later and later.done <= errand.done + TARDY:
                    return _job(self._needs[index], hand, other.route.stations, other.target)
        return None

    def _unjamming(self, need: Need, errand: Bid) -> Job | None:
        """If the hatches are full and the far side cannot or may not clear one, the job of doing so."""
        reach, items = self._survey.reach, self._survey.state.items
        if errand.target >= 0 or errand.route.stations[-1] not in items or need.waits:
            return None
        hand = self._hands[errand.chef]
        exits = reach.exits[reach.floor.room[hand.pos], need.targets]
        loads = {pos: load_of(items.get(pos)) for pos in exits}
        taker = errand.taker and self._hands[errand.taker[0]]
        has_room = taker and self._errands.counters.dumps[taker.pos, ()] not in (None, *exits)
        if (taker and taker.steady and has_room) or need.load in loads.values():
            return None
        wanted = Counter(other.load for other in self._survey.needs if not other.waits)
        surplus = Counter(loads.values()) - wanted
        spare = [pos for pos, load in loads.items() if load in surplus]
        place = self._errands.counters.dumps[hand.pos, hand.load]
        if not spare or place is None or place in exits:
            return None
        return _job(need, hand, (place,) if hand.load else (spare[0], place))
