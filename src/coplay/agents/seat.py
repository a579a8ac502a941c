"""The agent in its seat. Each tick passes one way through its stages, and each returns a value to the next:

view -> plans that are due -> dialogue -> steering -> the fast mind's job and action -> the next question
"""

from collections.abc import Callable, Iterable
from functools import partial

from coplay.agents.planning.question import Question
from coplay.agents.profile import BUILTIN, Profile
from coplay.agents.runtime.declared import beliefs_of, intent_of
from coplay.agents.slow_mind.mind import SlowMind
from coplay.agents.teammate.agreed import Agreed
from coplay.agents.teammate.dialogue import Dialogue
from coplay.agents.teammate.steering import steer, would_break_a_rule
from coplay.match.delay import Delay
from coplay.match.seat import Abandoned, Seat
from coplay.match.view import Thought, Turn, View
from coplay.skills.fast_mind import UNSTEERED, FastMind, Job
from coplay.skills.predict import present
from coplay.worlds.state import Action
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

_STAY = Action.STAY
_turn = partial(tuple.__new__, Turn)


class AgentSeat(Seat):
    """A fast mind, a dialogue and, if the profile thinks, a slow mind. `wall` is for the wall clock."""

    def __init__(self, profile: Profile, wall: bool) -> None:
        self.profile, self._wall = profile, wall
        self._slow: SlowMind | None = None
        self._rehearsal: tuple[list[Thought], int, Delay | None] = ([], 0, None)
        self.on_question: Callable[[int, Question], None] | None = None
        """If set before `start`, it is given each thought's id and question."""

    def rehearse(self, thoughts: Iterable[Thought], until: int, latency: Delay | None = None) -> None:
        """Before `start`: until that tick, think exactly the thoughts that a recording has for this seat.

        A `latency` holds from that tick, also for the thoughts that are then under way.
        """
        self._rehearsal = (list(thoughts), until, latency)

    def start(self, world: World, seat: int, seed: int) -> None:
        profile, self._world = self.profile, world
        self._fast = FastMind(world, seat, seed, infer=profile.tom != "none") if profile.cooks else None
        self._dialogue = Dialogue(
            profile,
            world,
            seat,
            seed,
            self._fast,
            thinks=bool(profile.think_on),
            guesses=profile.planner != BUILTIN,
        )
        self._turn: Turn | None = None
        self._warming: tuple[View, Thought] | None = None
        """The first view, and the thought that must arrive before the agent acts on it."""
        if profile.think_on:
            self._slow = SlowMind(profile, world, seat, seed, self._wall)
            self._slow.on_question = self.on_question
            self._slow.rehearse(*self._rehearsal)
            self._slow.planner.start()

    def see(self, view: View) -> None:
        slow = self._slow
        if slow and slow.capped:
            raise Abandoned(slow.capped)
        if self._fast:
            self._fast.watch(view.state, view.events)
        thoughts, conclusions = slow.receive(view) if slow else ((), ())
        agreed = self._dialogue.listen(view, conclusions)
        if slow and view.now == 0 and (self.profile.warm_start or agreed.unread):
            self._warming = view.without_news(), slow.ask_before_the_game(view, agreed)
        else:
            self._turn = self._act(view, agreed, thoughts)

    def ready(self) -> bool:
        if self._slow is None:
            return True
        if self._warming:
            return self._slow.queue.answered()
        return not self._slow.queue.holds_the_world()

    def collect(self) -> Turn | None:
        if self._slow and self._warming:
            (view, asked), self._warming = self._warming, None
            thoughts, conclusions = self._slow.receive_at_once(view)
            return self._act(view, self._dialogue.listen(view, conclusions), (asked, *thoughts))
        turn, self._turn = self._turn, None
        return turn

    def end(self, view: View) -> None:
        self._dialogue.end(view)

    def close(self) -> None:
        if self._slow:
            self._slow.planner.close()
            self._slow = None

    def _act(self, view: View, agreed: Agreed, thoughts: tuple[Thought, ...]) -> Turn:
        world, slow, fast = self._world, self._slow, self._fast if view.may_act else None
        state, chosen, action = present(world, view), None, _STAY
        if fast:
            planned = slow.steering(state) if slow else UNSTEERED
            chosen = fast.choose(state, steer(planned, agreed, self.profile, world, state, view.seat))
        works, moves, waiting, talked, messages, notes, reads = self._dialogue.commit(
            view, agreed, chosen and chosen.task, fast.errand_state if fast else None
        )
        job = chosen if works else None
        if fast and moves:
            action = fast.walk(state, job)
            if (
                agreed.rules
                and action == Action.INTERACT
                and would_break_a_rule(agreed, world, state, view.seat)
            ):
                action = _STAY
        if slow and slow.would_ask(view, talked, chosen):
            thoughts += (slow.ask(view, talked, self._doing(job)),)
        active = slow.active if slow else None
        intent = intent_of(job, active, waiting or bool(slow and slow.waiting))
        return _turn((action, messages, intent, beliefs_of(self._fast, active), reads, thoughts, notes))

    def _doing(self, job: Job | None) -> dict[int, Task]:
        if self._fast is None:
            return {}
        doing = {guess.chef: guess.task for guess in self._fast.guesses}
        return doing | ({self._fast.chef: job.task} if job else {})
