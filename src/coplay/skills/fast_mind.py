"""One chef's fast mind: it watches its partners, chooses a job and walks to it."""

from collections.abc import Sequence

from coplay.skills.advice import advice_for, lacks_of
from coplay.skills.assigning import Assigner
from coplay.skills.errands.running import CARRIED_OUT, ErrandProgress, ErrandRun, ErrandState
from coplay.skills.errands.steps import spoken
from coplay.skills.errands.stocking import Stocking
from coplay.skills.habits import Habits
from coplay.skills.jobs import TIDY, Job, Stop, load_of
from coplay.skills.navigation.floor import floor_of
from coplay.skills.navigation.making_way import way_to
from coplay.skills.navigation.paths import Detours
from coplay.skills.navigation.walking import StandOff, may_follow_on, new_course, step_of
from coplay.skills.partners.inference import Guess
from coplay.skills.partners.tracking import Partners
from coplay.skills.scheduling.needs import OpenWork
from coplay.skills.scheduling.reach import reach_of
from coplay.skills.scheduling.situation import schedule_of, work_in
from coplay.skills.steering import UNSTEERED, Errand, Steering
from coplay.skills.weights import WEIGHTS
from coplay.worlds.places import cells_of
from coplay.worlds.rng import derive
from coplay.worlds.state import Action, Event, Item, Pos, State
from coplay.worlds.tasks import ERRANDS, Task
from coplay.worlds.world import World

__all__ = ["UNSTEERED", "ErrandState", "FastMind", "Guess", "Job"]

_IDLE = ErrandProgress()
_STAY, _INTERACT = Action.STAY, Action.INTERACT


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
        self.world, self.chef = world, chef
        self._floor = floor_of(world, ())
        self._partners = Partners(world, chef, infer)
        self._assigner = Assigner(world, chef, self._partners, infer)
        self._habits = Habits(self._floor, chef)
        self._stand_off = StandOff(derive(seed, "stand-off", chef))
        self._steering = UNSTEERED
        self._errand: ErrandRun | None = None
        self._stocking = Stocking(world)
        self._progress = _IDLE
        self._job: Job | None = None
        self._barred: frozenset[Pos] = frozenset()
        self._detours: Detours | None = None
        self._rests_until = 0

    def watch(self, state: State, events: Sequence[Event] = ()) -> None:
        """Take in what happened. Call it every tick, with the events that led to the state."""
        self._partners.watch(state, events, self._assigner.agenda.jobs)
        if events and self._habits.hatches:
            self._habits.watch(state, events)
        bumped = False
        for event in events:
            if event.kind == "blocked":
                bumped = bumped or event.chef == self.chef
            elif event.chef is not None:
                self._assigner.note_use(state.tick, event.chef, event)
        self._stand_off.bumps = self._stand_off.bumps + 1 if bumped else 0
        if self._errand:
            self._errand.watch(state, events)
            self._note_pass(state, self._errand)

    def choose(self, state: State, steering: Steering = UNSTEERED) -> Job | None:
        """Choose the chef's job. The last one is kept until something bears on it.

        Args:
            state: The present, as the seat knows or predicts it.
            steering: What plans, partners and preferences ask for.

        Returns:
            The job, or None if there is nothing useful to do. A step of an errand has the errand's task.
        """
        if steering.stock:
            errand = steering.errand or self._stocking.errand(steering, state, self._errand)
            steering = steering._replace(stock=(), errand=errand)
        self._steering, self._barred, job = steering, steering.off_limits, None
        if steering.errand or steering.reserved or self._errand:
            job = self._asked_job(state, steering)
            steering = steering._replace(errand=None, reserved=frozenset(), off_limits=self._barred)
        if job is None and self._stand_off.hopeless and self._can_leave_load(state):
            rest = WEIGHTS.blocked_rest_in_doubt if self._assigner.doubts else WEIGHTS.blocked_rest
            self._rests_until = state.tick + rest
        if job is None and state.tick < self._rests_until:
            job = self._putting_down(state)
        elif job is None:
            adapts = self._habits.hatches and self._is_free_to_adapt(steering)
            job = self._adapted_job(state, steering) if adapts else self._assigner.job(state, steering)
        else:
            self._assigner.agenda.forget()
        self._job = job
        return job

    def options(self, state: State, steering: Steering = UNSTEERED) -> list[Job]:
        """The useful jobs that the chef could begin now. The first is the one that `choose` gives, if any."""
        chosen = self.choose(state, steering)
        jobs = [chosen] if chosen else []
        for job in schedule_of(self._assigner.situation(state, wary=False)).options(self.chef):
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
        if job and self._progress.step and job is self._job:
            return self._progress.step
        chef, partners, assigner = self.chef, self._partners, self._assigner
        pos, _, holds = state.chefs[chef]
        floor = assigner.floor if job and job.need and pos in assigner.floor.cells else self._floor
        stops: tuple[Stop, ...] = ()
        if job and (not job.stops or job.load == load_of(holds)):
            stops = job.stops or (Stop(job.station),)
        courses = partners.near(floor, state, assigner.agenda.jobs, assigner.rivals)
        # Where a doubtful partner will be after the next station is anybody's guess.
        courses[chef] = new_course((stops[:1] if assigner.doubts else stops, 0, False, 1))
        walkers, partners.expected, self._detours = step_of(floor, state, courses, self._detours)
        mine, action = walkers[chef], partners.expected[chef]
        if mine.defers and action == _STAY and may_follow_on(state, chef, stops[0].station):
            action = _INTERACT
        elif partners.records:
            action = self._stand_off.amend(floor, state, mine, action)
        return _STAY if action == _INTERACT and job and self._must_wait(state, job) else action

    @property
    def guesses(self) -> tuple[Guess, ...]:
        """The best guess at each partner's next station."""
        return tuple(filter(None, map(self._partners.guess, self._partners.records)))

    @property
    def errand_state(self) -> ErrandState | None:
        """How the errand of the last steering stands, after `choose`. None if it had none."""
        run = self._errand
        return run.state if run and run.errand is not self._stocking.last else None

    def why_not(self, state: State, task: Task, asker: int | None = None) -> str | None:
        """Say why this chef cannot do what is asked.

        Args:
            state: The present.
            task: A pattern of work, in which the chef need only be able to take some part, or an errand.
            asker: The index of the chef who asks.

        Returns:
            The reason in plain words, such as "I cannot reach a board", or None if the chef can.
        """
        if task.verb in CARRIED_OUT:
            return self._run_of(state, Errand(task, asker)).why_not(state, self._errand_barred(state))
        if task.verb in ERRANDS:
            return self.why_not(state, Task("make", task.thing)) if task.verb == "hurry" else None
        cells = [body.pos for body in state.chefs]
        reach, room = reach_of(self._floor, cells), self._floor.room[cells[self.chef]]
        if task.place and room not in reach.hops[cells_of(task.place, self.world)]:
            return f"I cannot reach the {spoken(task.place)}"
        return reach.why_not(room, task)

    def lacks(self, state: State) -> tuple[str, ...]:
        """The things that the chef needs now and can neither reach nor make, the most urgent first."""
        if len({self._floor.room[body.pos] for body in state.chefs}) == 1:
            return ()
        return lacks_of(self._work(state), state.chefs[self.chef])

    def advice(self, state: State, chef: int) -> Task | None:
        """The task by which the chef of this index would help most, or None if there is none."""
        situation = self._assigner.situation(state, wary=False, ready=(chef,))
        room = self._floor.room[state.chefs[chef].pos]
        for thing in self.lacks(state):
            task = situation.reach.tasks.get(thing, Task("pass", thing))
            if any(room in self._floor.rooms_at[pos] for pos in situation.reach.origins(thing)):
                return task
        return advice_for(situation, chef, self.chef)

    def blocked_by(self, state: State) -> int | None:
        """The index of the chef who has kept this one from its station for some ticks, if any."""
        if self._job is None or not self._stand_off.blocked:
            return None
        chefs = {body.pos: index for index, body in enumerate(state.chefs)}
        way = way_to(self._floor, state.chefs[self.chef].pos, self._job.station)
        return next((chefs[cell] for cell in way if cell in chefs), None)

    def item_in_mind(self, state: State) -> Item | None:
        """The item that the chef holds, or else the one that it is on its way to."""
        return state.chefs[self.chef].holds or (self._job and state.items.get(self._job.station))

    def _adapted_job(self, state: State, steering: Steering) -> Job | None:
        """The schedule's job, suited to the habits of a partner across a hatch."""
        habits = self._habits
        job = self._assigner.job(state, steering._replace(off_limits=habits.shunned(state)))
        away = all(record.idle >= WEIGHTS.absent_ticks for record in self._partners.records.values())
        return habits.amend(state, job, lambda: self._work(state), away)

    def _work(self, state: State) -> OpenWork:
        return work_in(self._assigner.situation(state, wary=False))

    def _is_free_to_adapt(self, steering: Steering) -> bool:
        """Whether the chef is quick, a partner strays from the schedule, and no direction comes first."""
        leads = self._assigner.doubts and self._partners.own_pace >= WEIGHTS.steady_pace
        if not (leads or self._habits.found):
            return False
        told = steering.forbid or steering.only is not None or steering.first or steering.off_limits
        return not (told or self._assigner.left_alone.asked_for)

    def _asked_job(self, state: State, steering: Steering) -> Job | None:
        """The job of putting down a reserved item, or the errand's next step. It also sets `_barred`."""
        body, errand, self._progress = state.chefs[self.chef], steering.errand, _IDLE
        self._barred |= {pos for pos, item in state.items.items() if item.id in steering.reserved}
        if errand is None:
            self._errand = None
        elif self._errand is None or self._errand.errand != errand:
            self._errand = self._run_of(state, errand)
            if reason := self._errand.why_not(state, self._errand_barred(state)):
                self._errand.fail(reason)
        run = self._errand if self._errand and self._errand.state.status == "under way" else None
        hands_it = run and run.errand.task.verb in ("pass", "drop", "move")
        if body.holds and body.holds.id in steering.reserved and not hands_it:
            return self._putting_down(state)
        if run is None:
            return None
        stop, step, spared = self._progress = run.progress(state, self._errand_barred(state))
        self._note_pass(state, run)
        if spared and run.errand.task.verb != "rescue":
            self._barred |= {spared}
        if stop is None:
            return Job(run.errand.task, body.faced) if step else None
        return Job(run.errand.task, stop.station, load_of(body.holds), (stop,))

    def _run_of(self, state: State, errand: Errand) -> ErrandRun:
        heading = self._partners.guess(errand.asker) if errand.asker in self._partners.records else None
        return ErrandRun(self._floor, self.chef, errand, state, heading and heading.station)

    def _errand_barred(self, state: State) -> frozenset[Pos]:
        return self._barred.union(self._assigner.left_alone.passed(state))

    def _note_pass(self, state: State, run: ErrandRun) -> None:
        if run.passed:
            self._assigner.left_alone.note_pass(state.tick, run.passed, asked_for=True)
            run.passed = None

    def _must_wait(self, state: State, job: Job) -> bool:
        """Whether the job's station is not to be used now, though the chef faces it."""
        if job.need and job.need.ready > state.tick and self.world.stations[job.station].kind == "window":
            return True
        return job.station in self._barred or bool(job.stops and not job.stops[0].work)

    def _can_leave_load(self, state: State) -> bool:
        """Whether it has a load that a partner, who is no idler, could take further."""
        busy = any(record.idle < WEIGHTS.absent_ticks for record in self._partners.records.values())
        return busy and state.chefs[self.chef].holds is not None

    def _putting_down(self, state: State) -> Job | None:
        pos, _, holds = state.chefs[self.chef]
        near = self._floor.counters_near[pos]
        free = (counter for counter in near if counter not in state.items and counter not in self._barred)
        return Job(TIDY, counter, load_of(holds)) if holds and (counter := next(free, None)) else None
