"""The agent in its seat: a fast mind that acts in every tick, steered by its conduct and by a slow mind."""

from collections.abc import Iterable
from functools import lru_cache

from coplay.agents.dialogue.conduct import Conduct
from coplay.agents.profile import BUILTIN, Profile
from coplay.agents.slow_mind.mind import SlowMind
from coplay.match.delay import Delay
from coplay.match.seat import Abandoned, Seat
from coplay.match.view import Belief, Intent, Thought, Turn, View
from coplay.skills.fast_mind import UNSTEERED, FastMind, Job
from coplay.skills.predict import present
from coplay.worlds.state import Action, Pos, State
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

_STAY = Action.STAY


class AgentSeat(Seat):
    def __init__(self, profile: Profile, wall: bool) -> None:
        self.profile, self._wall = profile, wall
        self._slow: SlowMind | None = None
        self._rehearsal: tuple[list[Thought], int] = ([], 0)
        self._new_latency: tuple[Delay, int] | None = None

    def rehearse(self, thoughts: Iterable[Thought], until: int, latency: Delay | None = None) -> None:
        """Before `start`: until that tick, think exactly the thoughts that a recording has for this seat.

        A `latency` holds from that tick, also for the thoughts that are then under way.
        """
        self._rehearsal = (list(thoughts), until)
        self._new_latency = (latency, until) if latency else None

    def start(self, world: World, seat: int, seed: int) -> None:
        profile = self.profile
        self._world = world
        self._cook = FastMind(world, seat, seed, infer=profile.tom != "none") if profile.cooks else None
        self._conduct = Conduct(
            profile,
            world,
            seat,
            self._cook,
            thinks=bool(profile.think_on),
            guesses=profile.planner != BUILTIN,
        )
        self._job: Job | None = None
        self._turn: Turn | None = None
        self._warming: tuple[View, State, Thought] | None = None
        self._world_waits = False
        if profile.think_on:
            self._slow = SlowMind(profile, world, seat, seed, self._wall, self._conduct)
            self._slow.rehearse(*self._rehearsal)
            self._slow.planner.start()

    def see(self, view: View) -> None:
        slow = self._slow
        if slow and slow.capped:
            raise Abandoned(slow.capped)
        if self._cook:
            self._cook.watch(view.state, view.events)
        state = present(self._world, view)
        self._conduct.hear(view, state)
        if slow is None:
            self._turn = self._act(view, state, [])
            return
        self._world_waits = view.teamwork.wait_for_thoughts
        if self._new_latency and self._new_latency[1] == view.now:
            slow.line.set_latency(*self._new_latency)
        settled = slow.watch(view)
        if view.now == 0 and (self.profile.warm_start or self._conduct.to_read):
            self._warming = (view, state, slow.begin_warm(view))
        else:
            self._turn = self._act(view, state, settled)

    def ready(self) -> bool:
        if self._slow is None:
            return True
        if self._warming:
            return self._slow.line.answered()
        return not self._world_waits or self._slow.line.latency_is_over()

    def collect(self) -> Turn | None:
        if self._slow and self._warming:
            (view, state, asked), self._warming = self._warming, None
            return self._act(view, state, [asked, *self._slow.end_warm(view)])
        turn, self._turn = self._turn, None
        return turn

    def end(self, view: View) -> None:
        self._conduct.end(view)

    def close(self) -> None:
        if self._slow:
            self._slow.planner.close()
            self._slow = None

    def _act(self, view: View, state: State, thoughts: list[Thought]) -> Turn:
        cook, conduct, slow = self._cook, self._conduct, self._slow
        action, job = _STAY, None
        if cook and view.may_act:
            job = cook.choose(state, conduct.steer(slow.steering(state) if slow else UNSTEERED))
            if slow:
                slow.follow(view, job)
            job = conduct.permit(job)
            if not conduct.still:
                action = cook.walk(state, job)
        elif cook:
            conduct.permit(None)
        self._job = job
        if slow:
            thoughts += slow.think(view, self._doing)
        return conduct.speak(Turn(action, (), self._intent(), self._beliefs(), False, tuple(thoughts)))

    def _intent(self) -> Intent:
        job, slow = self._job, self._slow
        roles = slow.advice.plan.roles if slow and slow.advice else ()
        role = roles[0] if len(roles) == 1 else None
        if job:
            return _working(job.task, job.station, role)
        return Intent(None, None, role, self._conduct.waiting or bool(slow and slow.waiting))

    def _beliefs(self) -> tuple[Belief, ...]:
        held = self._slow.advice.beliefs if self._slow and self._slow.advice else {}
        beliefs = {chef: _belief(chef, None, None, None, held[chef].role) for chef in held} if held else {}
        for chef, task, station, probability in self._cook.guesses if self._cook else ():
            role = held[chef].role if chef in held else None
            beliefs[chef] = _belief(chef, task, station, round(100 * probability), role)
        return tuple(beliefs.values())

    def _doing(self) -> dict[int, Task]:
        if self._cook is None:
            return {}
        doing = {guess.chef: guess.task for guess in self._cook.guesses}
        return doing | ({self._cook.chef: self._job.task} if self._job else {})


@lru_cache(maxsize=1024)
def _working(task: Task, station: Pos, role: str | None, /) -> Intent:
    return Intent(str(task), station, role)


@lru_cache(maxsize=4096)
def _belief(
    chef: int, task: Task | None, station: Pos | None, percent: int | None, role: str | None, /
) -> Belief:
    return Belief(chef, task and str(task), station, None if percent is None else percent / 100, role)
