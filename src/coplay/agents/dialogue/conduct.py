"""An agent's conduct toward its team. It stands between the plan and the fast mind, and outranks the plan."""

from collections.abc import Iterable
from pathlib import Path

from coplay.agents.dialogue.directing import Director
from coplay.agents.dialogue.explaining import remembering
from coplay.agents.dialogue.hearsay import task_in
from coplay.agents.dialogue.learning import Learning
from coplay.agents.dialogue.listener import Listener
from coplay.agents.dialogue.reports import Reports
from coplay.agents.dialogue.settings import DialogueSettings, ticks_in
from coplay.agents.dialogue.voice import words
from coplay.agents.planners.plan import Plan
from coplay.match.view import Turn, View
from coplay.skills.fast_mind import FastMind, Job
from coplay.skills.steering import Steering
from coplay.teamwork.messages import Message
from coplay.worlds.state import Action, Order, State
from coplay.worlds.tasks import Task, covers
from coplay.worlds.world import World

__all__ = ["Conduct", "DialogueSettings"]

_TIDY, _DOUSE = Task("tidy"), Task("douse")
_ASKED_FOR = -150.0
"""In ticks, how much a task that was asked for is preferred."""


class Conduct:
    """In each tick a seat calls `hear`, then `understand` and `adopt` for any thought that has ended, then
    `steer` and `permit` around its choice of a job, and last `speak`.

    `thinks` is whether the agent has a slow mind, and `guesses` whether that may misread, as a model may.
    """

    def __init__(
        self,
        settings: DialogueSettings,
        world: World,
        seat: int,
        cook: FastMind | None,
        thinks: bool = True,
        guesses: bool = False,
    ) -> None:
        self._settings, self._world, self._seat, self._cooks = settings, world, seat, cook is not None
        self._told = told = Listener(settings, world, seat, cook, thinks, guesses)
        self._voice = told.voice
        self._reports = Reports(told.voice)
        self._begun = False
        self._guidelines: tuple[str, ...] = ()
        self._posts_seen: set[int] = set()
        self._claimed: Task | None = None
        self._read_at = 0
        self._read_every = ticks_in(settings.read_every, world.tick_ms)
        self._learning = None
        if settings.memory and not settings.coach:
            path = Path(settings.memory).expanduser()
            self._learning = Learning(path, world, told.rules, told.tastes, told.history)
            start = self._learning.start.model_dump(mode="json")
            self._voice.notes.append({"kind": "memory", "memory": start})
            self._voice.notes.append({"kind": "rules", "tasks": list(self.forbidden)})
            told.unread.messages = tuple(self._learning.comments) if thinks else ()
            if text := remembering(told):
                self._voice.say(Message("inform", text), "reports")

    @property
    def to_read(self) -> tuple[Message, ...]:
        """Free text for the slow mind, as it is to be shown to it."""
        return tuple(
            each._replace(kind="brief") if each.kind == "comment" else each
            for each in self._told.unread.messages
        )

    @property
    def forbidden(self) -> tuple[str, ...]:
        return tuple(map(str, self._told.rules.standing))

    @property
    def requested(self) -> tuple[str, ...]:
        return tuple(str(request.task) for request in self._told.requests.open)

    @property
    def remembered(self) -> tuple[str, ...]:
        """Notes from earlier games, and what feedback has taught so far."""
        tastes = self._told.tastes
        notes = list(self._learning.notes if self._learning else ())
        notes += [f'"{task}" is my routine.' for task in tastes.routine]
        for task, steps in tastes.leanings.items():
            if steps:
                notes.append(f'My partner {"likes" if steps > 0 else "dislikes"} it when I do "{task}".')
        return tuple(notes)

    @property
    def told(self) -> tuple[Order, ...]:
        """Orders that the agent cannot see, and was told of in typed messages."""
        return self._told.hearsay.orders

    @property
    def directs(self) -> tuple[int, ...]:
        """The chefs that its plans are to assign tasks to."""
        return self._told.director.chefs if self._begun else ()

    @property
    def calls_for_thought(self) -> bool:
        return self._told.calls_for_thought

    @property
    def waiting(self) -> bool:
        """It does no work until its briefing has been read, since that may hold rules."""
        return self._told.unread.briefing

    @property
    def still(self) -> bool:
        """It must not even make way."""
        return self._told.stopped

    def hear(self, view: View, state: State) -> None:
        """Take in a view. `state` is the present as the seat imagines it."""
        told = self._told
        told.view, self._state, told.calls_for_thought = view, state, False
        if not self._begun:
            self._begun = True
            told.director = Director(self._world, self._settings, self._voice, view, self._cooks)
            for rule in told.rules.standing:
                told.director.pass_on(Message("forbid", task=str(rule)), self._seat)
            for order in view.state.orders:
                self._reports.call_out(order)
        if view.events:
            self._reports.follow(view)
            if told.tastes.teacher is not None:
                told.tastes.see(view.events)
        told.hearsay.follow(view)
        if told.requests.open:
            told.requests.follow(view, self._cooks)
        if self._settings.interaction == "supervision":
            told.proposals.follow(view)
        if told.director.chefs and told.director.follow(view):
            told.calls_for_thought = True
        for message in view.messages:
            told.hear(message)
            if self._learning:
                self._learning.hear(message)
        if view.pool and not self._settings.coach:
            self._take_a_post(view)

    def understand(self, ids: Iterable[int], plan: Plan | None) -> None:
        """A thought about these messages has ended, with no plan if it failed. Words do not go stale."""
        told = self._told
        if plan is None:
            told.director.give_up()
            for message in told.unread.failed(ids):
                told.cannot_read(message, "My slow mind failed, so I could not read that.")
            return
        for message in told.unread.take(ids):
            told.understand(message, plan)
            if message.kind == "comment" and self._learning:
                self._learning.read(message)

    def adopt(self, plan: Plan) -> None:
        """This plan is in force from now on."""
        told = self._told
        told.reason, self._guidelines = plan.reason, plan.guidelines or self._guidelines
        if plan.say and self._settings.coach not in ("silent", "asked"):
            self._voice.say(Message("chat", plan.say), "reports")
        if told.director.chefs and not told.stopped:
            for order in plan.heard:
                news = Message("inform", task=f"make {order.dish}", value=order.due)
                told.director.pass_on(news, self._seat)
            told.director.direct(plan, told.view.now, told.rules, told.requests)

    def steer(self, steering: Steering) -> Steering:
        """The plan's steering, with all that the team has said laid over it."""
        told, settings = self._told, self._settings
        if told.requests.open or told.tastes.routine or settings.interaction != "cooperation":
            steering = self._tasked(steering)
        if barred := told.rules.barred(told.view.now, self._state, self._seat):
            steering = steering._replace(forbid=steering.forbid + barred)
        if told.tastes.leanings or told.tastes.routine:
            steering = steering._replace(leanings=steering.leanings + told.tastes.costs())
        if told.hearsay.orders:
            steering = steering._replace(heard=steering.heard + told.hearsay.orders)
        if (partners := told.hearsay.added_to(steering.partners)) is not steering.partners:
            steering = steering._replace(partners=partners)
        return steering._replace(selfish=settings.selfish) if settings.selfish else steering

    def permit(self, job: Job | None) -> Job | None:
        """The job, if the agent may work at it in this tick."""
        told = self._told
        view = told.view
        if not view.may_act:
            return None
        if told.stopped or told.tastes.teacher is not None or self.waiting:
            job = None
        elif told.requests.open:
            cooking = any((item.due or 0) > view.tick for item in view.state.items.values())
            told.requests.work(job and job.task, cooking)
        if self._settings.interaction == "supervision" and not (job and job.task == _TIDY):
            unasked = job.task if job and not told.requests.behind(job.task) else None
            job = job if told.proposals.allow(unasked, view.now) else None
        if (task := job and job.task) != told.history.task:
            self._turn_to(task)
        return job

    def speak(self, turn: Turn) -> Turn:
        """The turn, with what the agent has to say, and without an action that would break a rule."""
        told, voice = self._told, self._voice
        view = told.view
        checked = told.rules.standing and turn.action == Action.INTERACT and self._cooks
        if checked and told.rules.broken_by_interacting(self._state, self._seat):
            turn = turn._replace(action=Action.STAY)
        if view.teamwork.delivery == "inbox" and view.now - self._read_at >= self._read_every:
            self._read_at, turn = view.now, turn._replace(read=True)
        if voice.messages or voice.notes:
            turn = turn._replace(message=(*turn.messages, *voice.messages), notes=(*turn.notes, *voice.notes))
            voice.messages, voice.notes = [], []
        return turn

    def end(self, view: View) -> None:
        """After the last tick, and again for each piece of feedback."""
        if self._learning:
            for message in view.messages:
                self._learning.hear(message)
            self._learning.save(view.now, self._guidelines)

    def _tasked(self, steering: Steering) -> Steering:
        """Put requests before the plan's wishes, and hold the agent to what it was told or has proposed."""
        told, world = self._told, self._world
        requests, routine = told.requests.open, told.tastes.routine
        steps = tuple(step for request in requests for step in request.steps)
        only = steering.only
        if self._settings.interaction == "delegation":
            only, steering = routine, steering._replace(first=())
        elif told.proposals.pending:
            only = (told.proposals.pending,)
        if requests:
            steering = steering._replace(
                forbid=tuple(
                    task
                    for task in steering.forbid
                    if not any(covers(task, step, world) or covers(step, task, world) for step in steps)
                ),
                first=(
                    *(request.task for request in requests if request.insists),
                    *(task for task in steering.first if task == _DOUSE),
                ),
                leanings=(*steering.leanings, *((step, _ASKED_FOR) for step in steps)),
            )
        dishes = (*(task.thing for task in routine if task.verb == "make" and task.thing), *steering.dishes)
        return steering._replace(only=None if only is None else only + steps, dishes=dishes)

    def _turn_to(self, task: Task | None) -> None:
        told = self._told
        told.history.turn_to(task, told.view.now)
        if task == _TIDY:
            return
        if told.view.teamwork.channel != "pool":
            if task and task != self._claimed:
                self._claimed = task
                self._voice.say(Message("announce", f"I will {words(task)}.", str(task)), "everything")
        elif not told.requests.open:
            self._voice.say(Message("claim", task=str(task)) if task else Message("release"))

    def _take_a_post(self, view: View) -> None:
        """Take a post that is meant for this seat, or when free the oldest open one that it can do."""
        told = self._told
        for request in [each for each in told.requests.open if each.source.kind == "post"]:
            claims = [each for each in view.pool if each.kind == "claim" and each.about == request.source.id]
            if claims and min(claims, key=lambda claim: (claim.tick, claim.sender)).sender != self._seat:
                told.requests.open.remove(request)  # Another chef claimed it first.
                self._voice.say(Message("release"))
        for post in view.pool:
            if post.kind != "post" or post.sender == self._seat or post.id in self._posts_seen:
                continue
            if post.to is None and (told.requests.open or not view.may_act):
                continue
            if (task := task_in(post.task, self._world)) and not told.why_not(task):
                self._posts_seen.add(post.id)
                told.request(post, task)
