"""One agent's side of the talk in one game. It owns what is agreed, and nothing else changes that."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from coplay.agents.planning.plan import heard_in
from coplay.agents.teammate import feedback, free_text, limits, requests, transcript
from coplay.agents.teammate.agreed import Agreed, Conclusion, Standpoint
from coplay.agents.teammate.coordinator import Coordinator, directed_chefs
from coplay.agents.teammate.hearing import hear
from coplay.agents.teammate.history import History
from coplay.agents.teammate.initiative import Initiative
from coplay.agents.teammate.learning import Learning
from coplay.agents.teammate.settings import TeammateSettings, ticks_in
from coplay.agents.teammate.voice import Draft, Voice
from coplay.match.view import Note, View
from coplay.skills.errands.running import ErrandState
from coplay.skills.fast_mind import FastMind
from coplay.skills.following import Follower, follower_of
from coplay.teamwork.agreements import Bond, status_of
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import still_wanted
from coplay.worlds.tasks import ERRANDS, Task, find_task
from coplay.worlds.world import World

_TIDY = Task("tidy")


class Commitment(NamedTuple):
    """What a teammate makes of the task that its fast mind has chosen."""

    works: bool
    """Whether the chef may work at it in this tick."""
    agreed: Agreed
    messages: tuple[Message, ...]
    notes: tuple[Note, ...]
    reads_inbox: bool


class Teammate:
    """In each tick call `listen`, and again with any thoughts that have ended, and then `commit`.

    Args:
        settings: How it behaves toward its team.
        world: The kitchen.
        seat: The agent's index.
        seed: The seat's own, for its wording.
        fast_mind: Its chef's, or None if it has no chef. It is only asked what the chef can do.
        thinks: Whether it has a slow mind to read free text.
        guesses: Whether that may misread words, as a model may.

    Raises:
        BadInput: Its memory file cannot be read or made.
    """

    def __init__(
        self,
        settings: TeammateSettings,
        world: World,
        seat: int,
        seed: int,
        fast_mind: FastMind | None,
        thinks: bool,
        guesses: bool,
    ) -> None:
        self._settings, self._world, self._seat, self._cooks = settings, world, seat, fast_mind is not None
        self._voice, self._history = Voice(settings.says, world, seed), History(world)
        self._here = partial(Standpoint, world, settings, fast_mind, self._history, thinks, guesses)
        self._coordinator = Coordinator()
        self._initiative = Initiative(world, self._voice, self._history)
        remembers = settings.memory and not settings.coach
        self._learning = Learning(Path(settings.memory or "").expanduser(), world) if remembers else None
        self._agreed = self._learning.recalled(thinks) if self._learning else Agreed(world)
        self._followers: dict[int, Follower] = {}
        """By its number, the follower of each doing of a request that is under way."""
        self._heard_at: int | None = None
        self._next_read = ticks_in(settings.read_every, world.tick_ms)
        self._announced: Task | None = None
        self._bonds_told: list[Bond] = []
        self._rules_noted: tuple[Task, ...] = ()
        self._notes: tuple[Note, ...] = ()

    def listen(self, view: View, conclusions: Sequence[Conclusion] = ()) -> Agreed:
        """Take in a view's events and messages, and the thoughts that have ended. Returns what now holds."""
        agreed, last, self._heard_at = self._agreed, self._heard_at, view.now
        if view.events:
            self._initiative.report(view)
            self._history.watch(view)
        has_news = view.messages or view.pool or conclusions or (view.events and agreed.planned)
        if agreed.is_at_rest and not has_news and last is not None:
            return agreed
        here = self._here(view)
        if last is None:
            self._initiative.meet(here)
            agreed = replace(agreed, assigned=dict.fromkeys(directed_chefs(here)))
        if view.now != last:
            agreed = self._follow(agreed, here)
        for message in view.messages:
            if self._learning:
                self._learning.hear(message)
            if free_text.is_free_text(agreed, message, here):
                agreed = free_text.keep(agreed, message, here)
            else:
                agreed = hear(transcript.with_typed(agreed, message, here), message, here)
        while view.pool and not self._settings.coach and (post := requests.next_post(agreed, here)):
            agreed = hear(agreed, post, here)
        self._keep(agreed, here)
        for conclusion in conclusions:
            self._conclude(conclusion, here)
        return self._agreed

    def commit(self, view: View, task: Task | None, errand: ErrandState | None) -> Commitment:
        """Decide whether the chef may work at the task that was chosen for it, and what to say.

        `errand` is how the fast mind says that the agreed errand stands.
        """
        settings, voice = self._settings, self._voice
        if self._cooks and view.may_act:
            task = None if self._agreed.is_held else task
            if self._agreed.requests or settings.interaction == "supervision":
                task = self._permitted(task, errand, self._here(view))
            if task != self._history.task:
                self._turn_to(task, view)
        if view.now >= self._initiative.next_look:
            self._initiative.look(self._agreed, self._here(view))
        if reads := view.teamwork.delivery == "inbox" and view.now >= self._next_read:
            self._next_read = view.now + ticks_in(settings.read_every, self._world.tick_ms)
        messages, notes, voice.said, self._notes = voice.said, self._notes, (), ()
        for message in messages:
            self._agreed = transcript.with_own(self._agreed, message, self._here(view))
        return Commitment(task is not None, self._agreed, messages, notes, reads)

    def end(self, view: View) -> None:
        """Save what it has learned. This comes after the last tick, and again for each piece of feedback."""
        if self._learning:
            for message in view.messages:
                self._learning.hear(message)
            self._learning.save(self._agreed, self._history, view.now)

    def _follow(self, agreed: Agreed, here: Standpoint) -> Agreed:
        """Bring all up to date with the time and with what has happened in the kitchen."""
        view = here.view
        served = self._history.served_since(view.now) if view.events else []
        reported = still_wanted(agreed.reported, served, view.tick)
        planned = still_wanted(agreed.planned, served, view.tick)
        agreed = replace(agreed, reported=reported, planned=planned, pool=view.pool, calls_for_thought=False)
        for request in [each for each in agreed.requests if each.task.verb not in ERRANDS]:
            if outcome := self._followers[request.run].watch(view.events):
                agreed = requests.ended(agreed, request, outcome)
        for follow in (limits.follow, requests.follow, feedback.follow, self._coordinator.follow):
            agreed = follow(agreed, here)
        return agreed

    def _conclude(self, conclusion: Conclusion, here: Standpoint) -> None:
        """Take in a thought that has ended. Of those that read the same words, the first counts."""
        (read, plan, adopted), agreed, world = conclusion, self._agreed, self._world
        if plan is None:
            self._keep(free_text.thought_failed(agreed, read, here), here)
            return
        if adopted:
            tasks = {each.chef: find_task(each.task, world) for each in adopted.assignments}
            assigned = {chef: tasks.get(chef) for chef in agreed.assigned}
            planned = heard_in(adopted.heard, here.view.now, world)
            agreed = replace(agreed, reason=adopted.reason, assigned=assigned, planned=planned)
        messages = [each for each in agreed.unread if each.id in read]
        for message in messages:
            agreed = free_text.act_on(agreed, message, plan, bool(adopted and adopted.say), here)
            if message.kind == "comment" and self._learning:
                agreed = self._learning.read(agreed, message)
        if adopted and agreed.assigned:
            # This plan hands on the work that the words gave, so they call for no further thought.
            agreed = replace(agreed, calls_for_thought=self._agreed.calls_for_thought)
            agreed = agreed if agreed.stopped_by else self._coordinator.direct(agreed, here)
        self._keep(agreed, here)
        if adopted:
            self._initiative.pass_on(adopted, bool(messages), here)
        if adopted and adopted.guidelines and self._learning:
            self._learning.guidelines = adopted.guidelines

    def _keep(self, agreed: Agreed, here: Standpoint) -> None:
        """Take this as what is agreed, send its replies, and tell of what has changed."""
        if agreed is self._agreed:
            return
        agreed = self._coordinator.relay(agreed, here) if agreed.assigned else agreed
        bonds = list(dict.fromkeys(term[:2] for term in agreed.spoken if here.is_partner(term.source.sender)))
        statuses = (Draft(status, level="replies") for status in status_of(self._bonds_told, bonds))
        for each in (*agreed.out, *statuses):
            if isinstance(each, Draft):
                self._voice.say(each)
            else:
                self._notes += (each,)
        if agreed.rules != self._rules_noted:  # The measures cannot read rules from free text or memory.
            self._notes += ({"kind": "rules", "tasks": list(map(str, agreed.rules))},)
        self._bonds_told, self._rules_noted = bonds, agreed.rules
        self._followers = {
            each.run: self._followers.get(each.run) or follower_of(each, self._seat, self._world)
            for each in agreed.requests
        }
        self._agreed = replace(agreed, out=()) if agreed.out else agreed

    def _permitted(self, task: Task | None, errand: ErrandState | None, here: Standpoint) -> Task | None:
        """The task, if the chef may work at it now. Requests that have ended or get nowhere are closed."""
        agreed, running = self._agreed, self._agreed.running
        work, station = [each for each in agreed.requests if each.task.verb not in ERRANDS], None
        if errand and running and errand.number == running.run:
            work, station = [running], errand.station
        for request in () if agreed.is_held else work:
            if outcome := self._followers[request.run].work(task, errand, here.view.state):
                agreed = requests.ended(agreed, request, outcome, station)
        if agreed.running and agreed.running != running:
            task = None  # Between two errands it begins nothing else.
        if self._settings.interaction == "supervision" and task != _TIDY:
            agreed = feedback.propose(agreed, task if task and not agreed.behind(task) else None, here)
            task = None if agreed.proposal else task
        self._keep(agreed, here)
        return task

    def _turn_to(self, task: Task | None, view: View) -> None:
        """Note a new task, and announce it or claim it in the pool."""
        self._history.turn_to(task, view.now)
        if task == _TIDY or (task and task.verb in ERRANDS):
            return
        pooled = view.teamwork.channel == "pool"
        if pooled and not self._agreed.requests:
            self._voice.say(Draft(Message("claim", task=str(task)) if task else Message("release")))
        elif self._settings.says == "everything" and not pooled and task and task != self._announced:
            self._announced = task
            self._voice.say(Draft(Message("announce", task=str(task)), "announce"))
