"""An agent's side of the talk. A teammate is bound by what it hears, and any other agent only remembers."""

from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import Any

from coplay.agents.planning.plan import HeardOrder, Plan
from coplay.agents.planning.question import Said
from coplay.agents.profile import BUILTIN, Profile
from coplay.agents.teammate.agreed import Agreed, Conclusion
from coplay.agents.teammate.steering import steer
from coplay.agents.teammate.teammate import Teammate
from coplay.language.wording import name_words
from coplay.match.turns import checked_turn
from coplay.match.view import Note, Turn, View
from coplay.skills.fast_mind import FastMind
from coplay.skills.jobs import Job
from coplay.skills.steering import Steering
from coplay.teamwork.messages import BEFORE_THE_GAME, MAX_TEXT, Message
from coplay.teamwork.reported_orders import report_of
from coplay.worlds.state import State
from coplay.worlds.world import World

TURNS = 16


class SeatTalk:
    """Call `see` with each view, `conclude` with each plan, and `commit` once the chef has chosen."""

    def __init__(self, profile: Profile, world: World, seat: int, seed: int, fast: FastMind | None) -> None:
        self._profile, self._world, self._seat, self._fast = profile, world, seat, fast
        settings = profile.model_copy(update={} if profile.teammate else {"says": "replies", "memory": None})
        thinks, guesses = bool(profile.think_on), profile.planner != BUILTIN
        self._new_team = partial(Teammate, settings, world, seat, seed, fast, thinks, guesses)
        self.team = self._new_team() if profile.teammate else None
        """An agent that is no teammate has one only once a plan of its own has `understood` something."""
        self.agreed: Agreed | None = None
        self.calls_for_thought = False
        self.said: list[Message] = []
        self.notes: list[Note] = []
        self._turns: deque[Message] = deque(maxlen=TURNS)
        self._unread: list[Message] = []
        self._told: set[int] = set()

    @property
    def unread(self) -> Sequence[Message]:
        """The free text that no plan has read."""
        return self.agreed.unread if self.agreed and self._profile.teammate else self._unread

    def see(self, view: View) -> None:
        if not self._profile.teammate:
            if self._profile.think_on:
                self._remember(view)
            view = view._replace(messages=(), pool=())
        self._view = view
        if self.team:
            self.agreed = self.team.listen(view)
            self.calls_for_thought = self.agreed.calls_for_thought

    def for_question(self, most_messages: int) -> dict[str, Any]:
        """The fields of a `Question` that come from talk."""
        profile, agreed = self._profile, self.agreed
        messages = tuple(map(_as_said, self.unread[:most_messages]))
        if not (agreed and profile.teammate):
            talk = tuple(map(_as_said, self._turns))
            return {"messages": messages, "talk": talk, "wants": profile.wants(directs=False)}
        likes = ((task, "likes" if steps > 0 else "dislikes") for task, steps in agreed.leanings if steps)
        return {
            "messages": messages,
            "talk": agreed.talk,
            "wants": profile.wants(agreed.directs),
            "told": tuple(HeardOrder(dish=order.dish, due=order.due) for order in agreed.reported),
            "forbidden": tuple(map(str, agreed.rules)),
            "requested": tuple(map(str, agreed.requested)),
            "remembered": (
                *agreed.notes,
                *(f'"{task}" is my routine.' for task in agreed.routine),
                *(f'My partner {verb} it when I do "{task}".' for task, verb in likes),
            ),
        }

    def say(self, message: str | Message) -> None:
        said = message.strip()[:MAX_TEXT] if isinstance(message, str) else message
        self.said += checked_turn(Turn(message=said), self._world).messages

    def conclude(self, conclusion: Conclusion) -> None:
        """Act on what a plan has understood and has to say."""
        (read, plan, adopted), view = conclusion, self._view.without_news()
        if not self._profile.teammate:
            view = view._replace(messages=tuple(each for each in self._unread if each.id in read))
            self._unread = [each for each in self._unread if each.id not in read]
            if adopted:
                self._speak_for(adopted)
            if not (plan and plan.understood):
                return
        self.team = self.team or self._new_team()
        self.agreed = self.team.listen(view, [conclusion])
        self.calls_for_thought |= self.agreed.calls_for_thought and bool(self._profile.teammate)

    def overlay(self, planned: Steering, state: State) -> Steering:
        """The steering, with what is agreed laid over it."""
        if self.agreed is None:
            return planned
        return steer(planned, self.agreed, self._profile, self._world, state, self._seat)

    def commit(self, job: Job | None) -> tuple[Job | None, bool]:
        """The job, if the chef may work at it in this tick, and whether the seat reads its inbox."""
        view, errand = self._view, self._fast.errand_state if self._fast and self._view.may_act else None
        if self.team is None:
            return job, view.unread > 0
        works, self.agreed, messages, notes, reads = self.team.commit(view, job and job.task, errand)
        self.said += messages
        self.notes += notes
        return job if works else None, reads

    def _remember(self, view: View) -> None:
        for each in sorted((*view.sent, *view.messages), key=lambda message: message.tick):
            if each.kind != "status":
                self._turns.append(each._replace(text=each.text or f"({each.kind} {each.task or ''})"))
            if each.kind in ("chat", "brief") and each.text.strip() and each.sender != self._seat:
                self._unread = [*self._unread, each][-TURNS:]

    def _speak_for(self, plan: Plan) -> None:
        """A teammate paces what it says. Any other agent says it at once, and tells of each order once."""
        self.say(plan.say)
        for dish in plan.tell:
            untold = (each for each in self._view.state.orders if each.id not in self._told)
            if order := next((each for each in untold if each.dish == dish), None):
                self._told.add(order.id)
                self.say(report_of(dish, order.due, f"There is an order for {name_words(dish)}."))


def _as_said(message: Message) -> Said:
    briefing = message.kind in BEFORE_THE_GAME
    return Said(id=message.id, sender=message.sender, tick=message.tick, text=message.text, briefing=briefing)
