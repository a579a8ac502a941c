"""Working across a hatch with a partner who has habits of its own.

The schedule fills every hatch, and counts on a partner to take whatever is needed from wherever it lies. One
who does not is given one supply at a time, for one dish, where it has taken such things before, until it has
taken several in a row. A supply is a thing from a dispenser, so nothing is lost in taking it back.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import permutations

from coplay.skills.jobs import TIDY, Job, Load, Need, Stop, load_of
from coplay.skills.navigation.floor import FAR, Floor, apart
from coplay.skills.scheduling.needs import OpenWork
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Event, Pos, State


class Habits:
    """What one chef has seen taken from the hatches of its room and left there, and the jobs that follow."""

    def __init__(self, floor: Floor, chef: int) -> None:
        self._floor, self._chef = floor, chef
        self._room = floor.room[floor.world.start().chefs[chef].pos]
        self.hatches = tuple(pos for pos in floor.hatches if self._room in floor.rooms_at[pos])
        self._offers: dict[Pos, Load] = {}
        """The chef's supplies that lie on hatches."""
        self._withdrawn: set[Pos] = set()
        """Those of them that it is to take back."""
        self._unused: set[int] = set()
        """The ids of the supplies that a partner has taken and put down again."""
        self._taken: Counter[tuple[Load, Pos]] = Counter()
        self._ignored: Counter[tuple[Load, Pos]] = Counter()
        self._given: Counter[Pos] = Counter()
        """How often partners have left something on each hatch."""
        self._loaded: Counter[Pos] = Counter()
        self._stalled: Counter[Pos] = Counter()
        """For each cooker, the ticks of long waits for a partner while the chef had it in use."""
        self._quiet_since = 0
        """The last tick in which the far side did anything, or was first offered something."""
        self._patience = 1
        self._one_at_a_time = False
        self._run = 0
        """How many supplies have been taken since one was ignored."""
        self._run_to_trust = WEIGHTS.run_to_trust

    @property
    def found(self) -> bool:
        """Whether a partner has shown habits of its own."""
        return self._one_at_a_time or bool(self._stalled)

    def watch(self, state: State, events: Sequence[Event]) -> None:
        """Take in what happened."""
        for kind, chef, pos, item, *_ in events:
            if chef is None or pos is None or kind == "blocked":
                continue
            far = self._floor.room[state.chefs[chef].pos] != self._room
            if kind == "loaded":
                self._loaded[pos] += 1
            # To pick up again what was put down unused is to get nowhere.
            idles = far and item is not None and item.id in self._unused and kind in ("put", "took")
            if offer := self._offers.pop(pos, None):
                self._withdrawn.discard(pos)
                if far and not idles:
                    self._note_taken(offer, pos)
            if item and kind == "put" and self._is_supply(load := load_of(item)):
                if pos in self.hatches:
                    self._quiet_since = self._quiet_since if self._offers or far else state.tick
                    self._offers[pos] = load
                (self._unused.add if far else self._unused.discard)(item.id)
            elif far and not idles:
                self._quiet_since = state.tick
                if kind == "put" and pos in self.hatches:
                    self._given[pos] += 1

    def amend(self, state: State, job: Job | None, work: Callable[[], OpenWork], away: bool) -> Job | None:
        """The job to do in place of the schedule's. Work that the chef can do by itself is always kept.

        Partners who are `away` stand idle, which shows no habit: a person may be typing.
        """
        if not (self._offers or self._one_at_a_time):
            return self._waiting(state, job) or job
        if away and not self._ignored:
            self._quiet_since = state.tick
            return job
        if job and job.need and not (job.hands_over and self._is_supply(job.need.load)):
            return job
        wait = WEIGHTS.offer_again_ticks if self._one_at_a_time else WEIGHTS.offer_ticks
        if state.tick >= self._quiet_since + wait * self._patience:
            self._quiet_since = state.tick
            self._judge(work())
        if self._one_at_a_time:
            return self._supplying(state, work())
        if job and job.need and job.load == job.need.load:
            # The next supply is held ready until the first is taken, or its like if the partner has balked.
            balked = self._unused or self._ignored
            before = [
                pos for pos, load in self._offers.items() if not self._taken or (balked and load == job.load)
            ]
            if before:
                return job._replace(station=before[0], stops=(Stop(before[0], 0),))
        return job

    def shunned(self, state: State) -> frozenset[Pos]:
        """The empty cookers for which supplies have come more slowly than for another empty one alike."""
        if not self._stalled:
            return frozenset()
        world = self._floor.world
        delays = {
            pos: self._stalled[pos] // (self._loaded[pos] + 1)
            for pos in world.cookers
            if pos not in state.items and self._room in self._floor.rooms_at[pos]
        }
        return frozenset(
            pos
            for pos, other in permutations(delays, 2)
            if world.stations[pos] is world.stations[other] and delays[pos] > delays[other]
        )

    def _note_taken(self, load: Load, pos: Pos) -> None:
        """A partner who takes all that comes may only have been finding its feet, and is trusted again."""
        self._taken[load, pos] += 1
        self._run += 1
        if not self._ignored.total():
            self._patience = WEIGHTS.proven_patience
        elif self._one_at_a_time and self._run >= self._run_to_trust:
            self._one_at_a_time = False
            self._run_to_trust *= WEIGHTS.run_to_trust

    def _is_supply(self, load: Load) -> bool:
        dispensers = self._floor.dispensers.get(load[0], ()) if len(load) == 1 else ()
        return any(self._room in self._floor.rooms_at[pos] for pos in dispensers)

    def _waiting(self, state: State, job: Job | None) -> Job | None:
        """Take in any long wait for a supply. In its place, the job of freeing the partner's usual hatch."""
        if state.tick < self._quiet_since + WEIGHTS.offer_again_ticks or not self._given:
            return None
        waits = job and job.station in self.hatches and job.station not in state.items
        self._stalled.update(pos for pos in self._floor.world.cookers if waits and pos in state.items)
        there = state.items.get(hatch := self._given.most_common(1)[0][0])
        if not (waits and there) or there.mix or state.chefs[self._chef].holds or not self._shelf(state):
            return None
        return Job(TIDY, hatch)

    def _judge(self, work: OpenWork) -> None:
        """Take in that the far side has long done nothing. It may wait for a cooker, or have no work."""
        cooking = any((item.due or 0) > 0 for item in work.state.items.values())
        needs = self._needs(work)
        passed_over = not cooking and any(need.load in self._offers.values() for need in needs)
        if needs and (self._one_at_a_time or passed_over):
            self._one_at_a_time, self._run = True, 0
            self._ignored.update((load, pos) for pos, load in self._offers.items())
            self._withdrawn = set(self._offers)

    def _needs(self, work: OpenWork) -> list[Need]:
        """A need for each supply that the far side lacks, the most pressing first, as far as one batch."""
        needs = [
            need
            for need, count in zip(work.needs, work.counts, strict=True)
            if self._is_supply(need.load) and work.reach.hops[need.targets].get(self._room)
            for _ in range(count)
        ]
        needs.sort(key=lambda need: need.rank)
        if needs and needs[0].task.verb == "cook":
            needs = [need for need in needs if need.rank == needs[0].rank]
        for other in work.state.chefs:
            if self._floor.room[other.pos] != self._room:
                needs = _without(needs, load_of(other.holds))
        return needs

    def _supplying(self, state: State, work: OpenWork) -> Job | None:
        """Take back what is in the way, or else fetch the next supply, and pass it once the last is gone."""
        floor, me, needs = self._floor, state.chefs[self._chef], self._needs(work)
        first, shelf = needs[0].load if needs else None, self._shelf(state)
        unwanted = tuple(
            pos
            for pos, load in self._offers.items()
            if (pos in self._withdrawn or first not in (None, load)) and (shelf or load == first)
        )
        pending = [] if unwanted else [pos for pos, load in self._offers.items() if load == first]
        for pos in pending:
            needs = _without(needs, self._offers[pos])
        need, held = next(iter(needs), None), load_of(me.holds)
        usable = [pos for pos in self.hatches if pos not in state.items or pos in (*pending, *unwanted)]
        if need and held == need.load and usable:
            hatch = self._hatch_for(state, held, usable)
            if hatch not in unwanted:
                return Job(need.task, hatch, held, (Stop(hatch, int(not pending)),), need, hands_over=True)
        if held:
            free = (pos for pos in self.hatches if need and pos not in state.items)
            place = shelf or next(free, None)
            return Job(TIDY, place, held) if place and (unwanted or need) else None
        if unwanted:
            return Job(TIDY, floor.closest[me.pos, unwanted][2])
        if need is None:
            return None
        lying = tuple(pos for pos in work.lying.get(need.load, ()) if pos not in floor.hatches)
        for sources in (lying, work.dispensers[need.load[0]]):
            ticks, _, source = floor.closest[me.pos, sources]
            if ticks < FAR:
                return Job(need.task, source, (), (Stop(source),), need)
        return None

    def _shelf(self, state: State) -> Pos | None:
        """The nearest free counter that is no hatch."""
        near = self._floor.counters_near[state.chefs[self._chef].pos]
        return next((pos for pos in near if pos not in state.items and pos not in self.hatches), None)

    def _hatch_for(self, state: State, load: Load, hatches: list[Pos]) -> Pos:
        """Where such a load is likeliest to be taken. Of hatches alike in that, the nearest to a partner."""
        partners = [body.pos for body in state.chefs if self._floor.room[body.pos] != self._room]

        def promise(pos: Pos) -> tuple[float, int]:
            taken, ignored = self._taken[load, pos], self._ignored[load, pos]
            return (taken + 1) / (taken + ignored + 2), -min(apart(pos, each) for each in partners)

        return max(hatches, key=promise)


def _without(needs: list[Need], load: Load) -> list[Need]:
    first = next((index for index, need in enumerate(needs) if need.load == load), len(needs))
    return needs[:first] + needs[first + 1 :]
