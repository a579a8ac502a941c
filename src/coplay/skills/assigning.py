"""Which job one chef is at: the team's schedule as this chef sees it, kept until something bears on it."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from coplay.files.frozen import FrozenDict
from coplay.skills.jobs import Job, load_of
from coplay.skills.navigation.floor import FAR, floor_of
from coplay.skills.partners.tracking import Partners, slowness_at
from coplay.skills.scheduling.agenda import Agenda
from coplay.skills.scheduling.bias import Bias, bias_of
from coplay.skills.scheduling.chefs import ChefState, steady_chef
from coplay.skills.scheduling.left_alone import LeftAlone
from coplay.skills.scheduling.situation import Situation, jobs_in, situation_of
from coplay.skills.steering import UNSTEERED, Steering
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import Event, Order, State
from coplay.worlds.world import World


class _Terms(NamedTuple):
    """All of a steering that a schedule feels."""

    bias: Bias | None = None
    heard: tuple[Order, ...] = ()
    away: frozenset[int] = frozenset()
    paces: FrozenDict[int, float] = FrozenDict()
    """Those of the partners who are said to be unsteady."""


_UNSTEERED = _Terms()
_steady = attrgetter("steady")


class Assigner:
    """Turns what a chef believes of its partners into a situation, and keeps the jobs that it gives."""

    def __init__(self, world: World, chef: int, partners: Partners, infer: bool) -> None:
        self._world, self._chef, self._partners, self._infer = world, chef, partners, infer
        self._whole = self.floor = floor_of(world, ())
        """The floor on which the jobs were assigned, where idle partners are walls."""
        self.agenda = Agenda(chef)
        self.left_alone = LeftAlone(self.floor, chef)
        self.doubts: list[object] = []
        """What matters of the partners who do not keep to the schedule."""
        self.rivals = False
        """Whether the chef plays for its own score, and so counts on nobody."""
        self._steering = UNSTEERED
        self._terms = _Terms()
        self._terms_taken = False
        self._asked_for: frozenset[str] = frozenset()

    def note_use(self, tick: int, chef: int, event: Event) -> None:
        """Take in an interaction of any chef's."""
        self.left_alone.note_use(tick, chef, event)
        if chef != self._chef or event.kind != "put":
            return
        if event.item and self.doubts and event.pos in self._whole.hatches:
            job = self.agenda.jobs.get(self._chef)
            handed = job and job.hands_over and job.stops[-1].station == event.pos
            if handed or event.item.mix in self._world.dish_of:
                self.left_alone.note_pass(tick, event.item)

    def job(self, state: State, steering: Steering) -> Job | None:
        """The chef's job in this state. The steering has no errand, and its reserved items are off limits."""
        doubts = self._doubts_in(state)
        changed = (steering != self._steering or not self._terms_taken) and self._take_steering(
            state, steering
        )
        holds = self.agenda.advance(state, alone=bool(doubts) or self._terms != _UNSTEERED)
        if changed or not holds or doubts != self.doubts:
            self.doubts = doubts
            self._assign(state)
            self.doubts = doubts and self._doubts_in(state)
        return self.agenda.jobs.get(self._chef)

    def situation(self, state: State, wary: bool, ready: Sequence[int] = ()) -> Situation:
        """The situation under the last steering.

        Args:
            state: The present.
            wary: Whether partners who have long been idle are walls, and rivals and idlers are left out.
            ready: Partners to count on, whatever they have done so far.
        """
        if not self._terms_taken:
            self._take_steering(state, self._steering)
        terms, jobs, records = self._terms, self.agenda.jobs, self._partners.records
        team, walls = {}, []
        for chef, body in enumerate(state.chefs):
            if chef == self._chef:
                team[chef] = steady_chef(body, jobs.get(chef), self._switch_cost())
            elif chef in ready:
                team[chef] = steady_chef(body, None, 0)
            elif (
                wary
                and records[chef].idle >= WEIGHTS.absent_ticks
                and body.pos != state.chefs[self._chef].pos
            ):
                walls.append(body.pos)
            elif chef in terms.away:
                if not wary:
                    team[chef] = ChefState(
                        body.pos, body.faced, load_of(body.holds), WEIGHTS.horizon, 1, False
                    )
            elif not (wary and (self.rivals or records[chef].wasted >= WEIGHTS.lost_ticks)):
                cost = WEIGHTS.switch_cost + WEIGHTS.switch_cost_undone * self.left_alone.repeats[chef]
                pace = terms.paces.get(chef, 1)
                team[chef] = self._partners.chef_state(chef, body, jobs.get(chef), pace, cost)
        if self._steering.stages and self._whole.islands and sum(map(_steady, team.values())) == 1:
            team[self._chef] = team[self._chef]._replace(stages=True)
        if len(team) > 1 and (passed := self.left_alone.passed(state)):
            team[self._chef] = team[self._chef]._replace(passed=tuple(passed))
        floor = floor_of(self._world, tuple(walls)) if walls else self._whole
        shown = self.left_alone.shown(state, self._steering.off_limits)
        return situation_of(floor, shown, team, terms.heard, terms.bias)

    def _take_steering(self, state: State, steering: Steering) -> bool:
        """Work out the terms of a steering, and say whether they differ from those before."""
        self._steering, self._terms_taken, before = steering, True, self._terms
        self.rivals = self._world.kitchen.scores == "separate" and steering.selfish >= 0.5
        paces = {
            each.chef: min(1 / slowness_at(each.pace), 0.7)
            for each in steering.partners
            if each.pace < WEIGHTS.steady_pace
        }
        partners = tuple(
            each._replace(pace=1)
            for each in steering.partners
            if (each.roles is not None or each.claims)
            and each.chef not in steering.away
            and each.chef < len(state.chefs)
        )
        rest = steering._replace(heard=(), partners=partners, away=frozenset(), stages=True)
        rooms = tuple(self._whole.room[body.pos] for body in state.chefs)
        asked = (task for task in steering.first if task not in steering.if_ordered)
        self._asked_for |= {task.thing for task in asked if task.thing in self._world.kitchen.dishes}
        plain = rest == UNSTEERED and self._infer and not self._asked_for
        bias = None if plain else bias_of(self._whole, rooms, self._chef, rest, self._infer, self._asked_for)
        self._terms = _Terms(bias, steering.heard, steering.away, FrozenDict(paces))
        return self._terms != before

    def _switch_cost(self) -> float:
        cost = WEIGHTS.switch_cost_in_doubt if self.doubts else WEIGHTS.switch_cost
        return cost + WEIGHTS.switch_cost_undone * self.left_alone.repeats[self._chef]

    def _doubts_in(self, state: State) -> list[object]:
        doubts: list[object] = []
        for chef, record in self._partners.records.items():
            if record.doubtful:
                job = self.agenda.jobs.get(self._chef)
                waiting = job is None or state.chefs[self._chef].faced == job.station
                clash = job is not None and (
                    self._partners.heading(chef) == job.station
                    or (not waiting and self._is_ahead(state, chef, job))
                )
                doubts.append(
                    (chef, record.idle >= WEIGHTS.absent_ticks, clash, waiting and record.wasted // 6)
                )
        return doubts

    def _is_ahead(self, state: State, chef: int, job: Job) -> bool:
        """Whether a slow partner stands in the way of the next few steps of a chef who is quick."""
        floor, way = self._whole, (state.chefs[self._chef].pos, job.station)
        if not self._partners.leads(chef) or floor.trips[way][0] >= FAR:
            return False
        return floor.bit(state.chefs[chef].pos) in floor.walks[way][: WEIGHTS.lead_look_ahead + 1]

    def _assign(self, state: State) -> None:
        passed, chef = self.left_alone.passed(state), self._chef
        situation = self.situation(state, wary=True)
        job = (jobs := jobs_in(situation)).get(chef)
        if job is None and (strays := self._partners.strays()):
            # Rather than watch a partner wander, do its work too.
            team = tuple(each for each in situation.team if each[0] not in strays)
            if (alone := situation._replace(team=team)).reach is situation.reach:
                job = (jobs := jobs_in(situation := alone)).get(chef)
        if len(situation.team) < len(state.chefs) and not (job and job.need and situation.reach.windows):
            # Nothing can be done, or served, without the missing partners, so make ready for them.
            situation = self.situation(state, wary=False)
            job = (jobs := jobs_in(situation)).get(chef)
        taken = [passed[pos] for pos, _ in job.stops if pos in passed] if job and passed else []
        if len(situation.team) > 1:
            taken = [item for item in taken if item in self.left_alone.asked_for]
        if taken and self.left_alone.hide(state, taken):
            return self._assign(state)
        assigned = dict(jobs)
        if job and situation.bias and situation.bias.forbids(job.task):
            del assigned[chef]
        elif job:
            assigned[chef] = job.dated(state.tick)
        self.floor = situation.floor
        return self.agenda.assign(state, assigned)
