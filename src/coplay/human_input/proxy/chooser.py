"""What a proxy means to do, and would have its partners do: the shared skills, with a person's limits."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random

from coplay.human_input.proxy.limits import Limits
from coplay.human_input.proxy.persona import Persona
from coplay.human_input.proxy.stepwise.cook import StepwiseCook
from coplay.skills.fast_mind import FastMind, Job
from coplay.skills.steering import Partner, Steering
from coplay.worlds.rng import derive
from coplay.worlds.state import Action, Event, State
from coplay.worlds.tasks import ROLE_OF, Role, Task, tasks_of
from coplay.worlds.world import World

UNSTEADY = 0.5
"""The pace of a partner who is not counted on to pick up from a counter."""


class Chooser:
    def __init__(self, limits: Limits, world: World, chef: int, seed: int) -> None:
        self.fast_mind = FastMind(world, chef, seed)
        self.job: Job | None = None
        self._limits, self._world, self._seed = limits, world, seed
        self._rng = Random(derive(seed, "whims"))
        self._whim: Task | None = None
        self._tempted = False
        """Whether a whim may come when its hands are next free."""
        self._foresight = limits.foresight * 1000 / world.tick_ms
        pace = 1.0 if limits.hands_over else UNSTEADY
        self._partners = tuple(Partner(other, pace=pace) for other in range(world.chefs) if other != chef)

    @property
    def task(self) -> Task | None:
        return self.job and self.job.task

    def watch(self, state: State, events: Sequence[Event]) -> None:
        """Take in what happened. Call it every tick."""
        self.fast_mind.watch(state, events)

    def action(self, state: State, steering: Steering, claims: Mapping[int, Task]) -> Action:
        partners = self._claiming(claims) if claims else self._partners
        steering = _beside(steering, partners, self._limits.hands_over)
        me = state.chefs[self.fast_mind.chef]
        if me.holds or (self._whim and (there := state.items.get(me.faced)) and there.work):
            self._whim, self._tempted = None, True
        elif self._tempted:
            self._tempted = False
            if not steering.first and self._rng.random() < self._limits.whims:
                self._whim = self._other_work(state, steering, claims)
        if self._whim and not steering.first:
            steering = steering._replace(first=(self._whim,))

        job = self.fast_mind.choose(state, steering)
        if job is None or job.task != self._whim:
            self._whim = None
        if job and job.need and not job.load and job.need.ready - state.tick > self._foresight:
            job = self._whim = None
        self.job = job
        return self.fast_mind.walk(state, job)

    def _claiming(self, claims: Mapping[int, Task]) -> tuple[Partner, ...]:
        """The partners with their claims. If two claim one task at once, the lower seat keeps it."""
        return tuple(
            partner._replace(claims=(task,))
            if (task := claims.get(partner.chef))
            and (task != self.task or partner.chef < self.fast_mind.chef)
            else partner
            for partner in self._partners
        )

    def _other_work(self, state: State, steering: Steering, claims: Mapping[int, Task]) -> Task | None:
        """An open task that is not the best one. Nobody walks off from work that is in front of them."""
        jobs = [job for job in self.fast_mind.options(state, steering) if job.need]
        if not jobs or jobs[0].station == state.chefs[self.fast_mind.chef].faced:
            return None
        others = sorted({job.task for job in jobs} - {jobs[0].task, *claims.values()})
        return self._rng.choice(others) if others else None

    def seems_at(self, chef: int) -> Task | None:
        """The task that a partner looks to be doing."""
        return next((guess.task for guess in self.fast_mind.guesses if guess.chef == chef), None)

    def wanted_of(self, state: State, chef: int) -> list[Task]:
        """The open work that a partner could do, the best first. Its own task comes last."""
        jobs = FastMind(self._world, chef, self._seed, infer=False).options(state)
        tasks = dict.fromkeys(job.task for job in jobs if job.need)
        return sorted(tasks, key=lambda task: task == self.task)


class StepwiseChooser(Chooser):
    """Cooks by the stepwise policy. Its fast mind only judges what partners could do, for its talk."""

    def __init__(self, persona: Persona, world: World, chef: int, seed: int) -> None:
        super().__init__(persona, world, chef, seed)
        self._stepwise = StepwiseCook(world, chef, Random(derive(seed, "stepwise")), persona.misfetches)

    def watch(self, state: State, events: Sequence[Event]) -> None:
        """It keeps no track of its partners."""

    def action(self, state: State, steering: Steering, claims: Mapping[int, Task]) -> Action:
        action, task, station = self._stepwise.act(state, steering)
        self.job = Job(task, station) if task and station else None
        return action


@lru_cache(maxsize=64)
def _beside(steering: Steering, partners: tuple[Partner, ...], stages: bool, /) -> Steering:
    return steering._replace(partners=partners, stages=stages)


def work_of(role: Role, world: World) -> tuple[Task, ...] | None:
    """The tasks of a role, or None if this kitchen has no such work."""
    verbs = {task.verb for task in tasks_of(world) if ROLE_OF.get(task.verb) == role}
    return tuple(Task(verb) for verb in sorted(verbs)) or None
