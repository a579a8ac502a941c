"""One chef's fast mind: it watches its partners, chooses a job and walks to it."""

from collections.abc import Sequence
from functools import lru_cache

from coplay.files.frozen import FrozenDict
from coplay.skills.jobs import TIDY, Job, Stop, load_of
from coplay.skills.navigation.floor import floor_of
from coplay.skills.navigation.paths import next_actions
from coplay.skills.navigation.walking import StandOff, may_follow_on, walker_of
from coplay.skills.partners.inference import Guess
from coplay.skills.partners.tracking import Partners
from coplay.skills.scheduling.agenda import Agenda
from coplay.skills.scheduling.bids import ChefState
from coplay.skills.scheduling.reach import reach_of
from coplay.skills.scheduling.situation import Situation, jobs_in, schedule_of, situation_of
from coplay.skills.steering import Steering
from coplay.skills.weights import WEIGHTS
from coplay.worlds.rng import derive
from coplay.worlds.state import Action, Event, State
from coplay.worlds.tasks import Task, covers
from coplay.worlds.world import World

__all__ = ["FastMind", "Guess", "Job"]

UNSTEERED = Steering()


class FastMind:
    """The policy that picks one chef's action in every tick.

    In each tick, call `watch`, then `choose`, then `walk` with the job. The states may be late or predicted,
    and the caller is free to play another action than the one returned.

    Args:
        world: The kitchen.
        chef: The index of the chef to steer.
        seed: Seeds the random steps that break a stand-off.
        infer: Whether to infer what partners are doing. If not, they only block cells and carry items.
    """

    def __init__(self, world: World, chef: int, seed: int, infer: bool = True) -> None:
        self.world, self.chef, self._infer = world, chef, infer
        self._floor = self._open_floor = floor_of(world, ())
        """The whole floor, and the one on which the jobs were assigned."""
        self._partners = Partners(world, chef, infer)
        self._agenda = Agenda(chef)
        self._stand_off = StandOff(derive(seed, "stand-off", chef))
        self._steering = UNSTEERED
        self._doubts: list[object] = []
        self._rivals = False
        self._rests_until = 0

    def watch(self, state: State, events: Sequence[Event] = ()) -> None:
        """Take in what happened. Call it every tick, with the events that led to the state."""
        self._partners.watch(state, events, self._agenda.jobs)
        bumped = False
        for event in events:
            if event.chef == self.chef and not (bumped := event.kind == "blocked"):
                self._agenda.note_use(state.tick, event)
        self._stand_off.bumps = self._stand_off.bumps + 1 if bumped else 0

    @property
    def guesses(self) -> tuple[Guess, ...]:
        """The best guess at each partner's next station."""
        return tuple(filter(None, map(self._partners.guess, self._partners.records)))

    def why_not(self, state: State, task: Task) -> str | None:
        """Say why this chef can never take part in a task.

        Args:
            state: Any state of the game. Only the rooms in which the chefs stand matter.
            task: The task, or a pattern of tasks.

        Returns:
            The reason in plain words, or None if the chef can take part.
        """
        cells = [body.pos for body in state.chefs]
        return reach_of(self._floor, cells).why_not(self._floor.room[cells[self.chef]], task)

    def choose(self, state: State, steering: Steering = UNSTEERED) -> Job | None:
        """Choose the chef's job. The last one is kept until something bears on it.

        Args:
            state: The present, as the seat knows or predicts it.
            steering: What plans, partners and preferences ask for.

        Returns:
            The job, or None if there is nothing useful to do.
        """
        if self._stand_off.hopeless and self._can_leave_load(state):
            self._rests_until = state.tick + WEIGHTS.blocked_rest
        if state.tick < self._rests_until:
            return self._putting_down(state)
        doubts = self._doubts_in(state)
        holds = self._agenda.advance(state, alone=bool(doubts) or steering != UNSTEERED or not self._infer)
        if not holds or doubts != self._doubts or steering != self._steering:
            self._steering, self._doubts = steering, doubts
            self._assign(state)
            self._doubts = doubts and self._doubts_in(state)
        return self._agenda.jobs.get(self.chef)

    def options(self, state: State, steering: Steering = UNSTEERED) -> list[Job]:
        """The useful jobs that the chef could begin now. The first is the one that `choose` gives, if any."""
        chosen = self.choose(state, steering)
        jobs = [chosen] if chosen else []
        for job in schedule_of(self._situation(state, wary=False)).options(self.chef):
            if all(job[:2] != other[:2] for other in jobs):
                jobs.append(job.dated(state.tick))
        return jobs

    def walk(self, state: State, job: Job | None) -> Action:
        """Take one step of a job, around the other chefs.

        Args:
            state: The state that was given to `choose`.
            job: The job to work on. With None, the chef only keeps out of the way.

        Returns:
            The action for this tick.
        """
        chef, partners = self.chef, self._partners
        pos, _, holds = me = state.chefs[chef]
        floor = self._open_floor if pos in self._open_floor.cells else self._floor
        stops: tuple[Stop, ...] = ()
        if job and (not job.stops or job.load == load_of(holds)):
            stops = job.stops or (Stop(job.station),)
        walkers = partners.near(floor, state, self._agenda.jobs, self._rivals)
        # Where a doubtful partner will be after the next station is anybody's guess.
        mine = walkers[chef] = walker_of(floor, state, me, stops[:1] if self._doubts else stops)
        partners.expected = next_actions(floor, tuple(sorted(walkers.items())))
        action = partners.expected[chef]
        if mine.defers and action == Action.STAY and may_follow_on(state, self.chef, stops[0].station):
            return Action.INTERACT
        return self._stand_off.amend(floor, state, mine, action) if len(state.chefs) > 1 else action

    def _can_leave_load(self, state: State) -> bool:
        """Whether it has a load that a partner, who is no idler, could take further."""
        busy = any(record.idle < WEIGHTS.absent_ticks for record in self._partners.records.values())
        return busy and state.chefs[self.chef].holds is not None

    def _putting_down(self, state: State) -> Job | None:
        pos, _, holds = state.chefs[self.chef]
        free = (counter for counter in self._floor.counters_near[pos] if counter not in state.items)
        return Job(TIDY, counter, load_of(holds)) if holds and (counter := next(free, None)) else None

    def _doubts_in(self, state: State) -> list[object]:
        """What matters of the partners who do not keep to the schedule. A change calls for a new schedule."""
        doubts: list[object] = []
        for chef, record in self._partners.records.items():
            if record.doubtful:
                job, heading = self._agenda.jobs.get(self.chef), self._partners.heading(chef)
                waiting = job is None or state.chefs[self.chef].faced == job.station
                clash = job is not None and heading == job.station
                doubts.append(
                    (chef, record.idle >= WEIGHTS.absent_ticks, clash, waiting and record.wasted // 6)
                )
        return doubts

    def _assign(self, state: State) -> None:
        steering = self._steering
        self._rivals = self.world.kitchen.scores == "separate" and steering.selfish >= 0.5
        situation = self._situation(state, wary=True)
        jobs = jobs_in(situation)
        busy = self.chef in jobs and jobs[self.chef].need
        if len(situation.team) < len(state.chefs) and not (busy and situation.reach.windows):
            # Nothing can be done, or served, without the missing partners, so make ready for them.
            situation = self._situation(state, wary=False)
            jobs = jobs_in(situation)
        assigned = dict(jobs)
        job = assigned.pop(self.chef, None)
        if job and not (
            steering.forbid and any(covers(rule, job.task, self.world) for rule in steering.forbid)
        ):
            assigned[self.chef] = job.dated(state.tick)
        self._open_floor = situation.floor
        self._agenda.assign(state, assigned)

    def _situation(self, state: State, wary: bool) -> Situation:
        """If `wary`, partners who have long been idle are walls, and rivals and idlers are left out."""
        steering, jobs = self._steering, self._agenda.jobs
        paces, rest = _split(steering)
        team, walls = {}, []
        for chef, body in enumerate(state.chefs):
            if (record := self._partners.records.get(chef)) is None:
                job = jobs.get(chef)
                switch_cost = (
                    (WEIGHTS.switch_cost_in_doubt if self._doubts else WEIGHTS.switch_cost)
                    + WEIGHTS.switch_cost_undone * self._agenda.repeats
                    if job
                    else 0
                )
                team[chef] = ChefState(
                    body.pos, body.faced, load_of(body.holds), 0, 1, True, job and job.station, switch_cost
                )
            elif wary and record.idle >= WEIGHTS.absent_ticks and body.pos != state.chefs[self.chef].pos:
                walls.append(body.pos)
            elif not wary or not (record.wasted >= WEIGHTS.lost_ticks or self._rivals):
                team[chef] = self._partners.chef_state(chef, body, jobs.get(chef), paces.get(chef, 1))
        floor = floor_of(self.world, tuple(walls))
        situation = situation_of(floor, self._agenda.without_loops(state), team, steering.heard)
        if rest == UNSTEERED and self._infer:
            return situation
        return Situation(*situation[:5], self.chef, rest, self._infer)


@lru_cache(maxsize=64)
def _split(steering: Steering, /) -> tuple[FrozenDict[int, float], Steering]:
    """The partners' paces, and the steering without what a situation's team and orders show."""
    partners = (each._replace(pace=1) for each in steering.partners if each.roles is not None or each.claims)
    paces = FrozenDict({partner.chef: partner.pace for partner in steering.partners})
    return paces, steering._replace(heard=(), partners=tuple(partners))
