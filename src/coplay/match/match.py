"""The match: a synchronous machine that gives out views and takes turns. It has no clock and does no I/O."""

from collections.abc import Sequence
from functools import partial

from coplay.errors import BadInput
from coplay.match.gate import Gate
from coplay.match.link import SeatLink, Sight
from coplay.match.mailbox import Mailbox
from coplay.match.seat import SeatSetup
from coplay.match.view import Belief, Frame, Intent, Note, Thought, Turn, View
from coplay.teamwork.messages import CONTROL, MAX_SEATS, MAX_TEXT, POOL, TALK, Message, Sent
from coplay.teamwork.routing import route
from coplay.teamwork.settings import Teamwork
from coplay.worlds.numbering import seat_index, seat_number
from coplay.worlds.state import Action, Event
from coplay.worlds.world import World

_STAY = Action.STAY
_view = partial(tuple.__new__, View)


class Match:
    """One game's state, messages and delays. Read `views` and call `advance` in turn, until it is `over`.

    Args:
        world: The kitchen. It is cut down to as many chefs as the seats have.
        setups: The seats, those with a chef first.
        seed: Decides the orders and every drawn delay.
        teamwork: How the team is organised. `lead` and `people` are filled in if they are unset.

    Raises:
        BadInput: The seats do not suit the world or the teamwork.
    """

    def __init__(
        self, world: World, setups: Sequence[SeatSetup], seed: int, teamwork: Teamwork | None = None
    ) -> None:
        chefs = sum(setup.cooks for setup in setups)
        if not 1 <= chefs <= world.chefs:
            raise BadInput(f"{world.name} takes 1 to {world.chefs} seats with a chef, not {chefs}.")
        if len(setups) > MAX_SEATS:
            raise BadInput(f"{len(setups)} seats are over the limit of {MAX_SEATS}.")
        if not all(setup.cooks for setup in setups[:chefs]):
            raise BadInput("Give the seats that have no chef, such as a coach, after those that have one.")
        self.world = world if chefs == world.chefs else world.changed(chefs=chefs)
        self.setups = tuple(setups)
        self.seed = seed
        self.teamwork = _resolved(teamwork or Teamwork(), setups)
        self.state = self.world.start(seed)

        seats = range(len(setups))
        self._gate = Gate(len(setups), chefs, self.teamwork)
        self._yielding = [
            setup.kind in ("agent", "plugin", "remote") and not self.teamwork.is_human(seat)
            for seat, setup in enumerate(setups)
        ]
        self.agents = tuple(seat for seat in seats if self._yielding[seat] and setups[seat].kind == "agent")
        self._links = [
            SeatLink(setups[i], i, world.tick_ms, seed, self.world.seen_by(self.state, i)) for i in seats
        ]
        self._boxes = [Mailbox(self.teamwork.delivery == "inbox") for _ in seats]
        self._counts = [0] * len(setups)
        self._intents: list[Intent | None] = [None] * len(setups)
        self._beliefs: list[tuple[Belief, ...]] = [()] * len(setups)
        self._briefing = self._brief(self.teamwork.briefing) if self.teamwork.briefing else []
        self.views = self._next_views(())
        """Each seat's view for the coming tick. Only `advance` and `debrief` replace them."""

    @property
    def over(self) -> bool:
        return self.state.tick >= self.world.ticks

    def advance(
        self, turns: Sequence[Turn | None], late_ms: float | None = None, recorded: Frame | None = None
    ) -> Frame:
        """Play one tick, and return all that happened in it.

        Args:
            turns: Each seat's turn, or None for one that gave none.
            late_ms: On the wall clock, how long after its deadline the tick runs.
            recorded: This tick of an earlier game. Its state and events stand in for the world's step.
        """
        before, gate = self.state, self._gate
        now = before.tick
        acting = gate.acting(now)
        actions = [_STAY] * len(before.chefs)
        sent, self._briefing = self._briefing, []
        thoughts: list[tuple[int, Thought]] = []
        notes: list[tuple[int, Note]] = []
        for seat, turn in enumerate(turns):
            action = None
            if turn is not None:
                action, message, intent, belief, read, asked, noted = turn
                self._intents[seat] = Intent(intent) if isinstance(intent, str) else intent
                self._beliefs[seat] = (belief,) if isinstance(belief, Belief) else belief
                if message:
                    sent += [self._send(seat, each) for each in turn.messages]
                if read and (box := self._boxes[seat]).unread:
                    notes.append((seat, {"kind": "read", "ids": [each.id for each in box.unread]}))
                    box.read()
                if asked or noted:
                    thoughts += [(seat, thought) for thought in asked]
                    notes += [(seat, note) for note in noted]
            if (link := self._links[seat]).lags:
                action = link.carry(now, action if seat in acting else action and _STAY)
            if action is not None and seat in acting:
                actions[acting[seat]] = action
        self.state, events = (
            (recorded.state, recorded.events) if recorded else self.world.step(before, actions)
        )
        for link in self._links:
            if link.says.waiting:
                for arrived in link.says.pop(now + 1):
                    self._deliver(arrived)
        self.views = self._next_views(events)
        return Frame(
            before,
            tuple(actions),
            self.state,
            events,
            tuple(self._intents),
            tuple(self._beliefs),
            tuple(sent),
            tuple(thoughts),
            tuple(notes),
            late_ms,
        )

    def debrief(self, seat: int, messages: Sequence[Message]) -> list[Sent]:
        """Pass on what a seat says after the last tick. The views then hold that as their only news."""
        sent = [self._remark(seat, message) for message in messages]
        self.views = self._next_views(())
        return sent

    def _next_views(self, happened: tuple[Event, ...]) -> tuple[View, ...]:
        state, gate, teamwork = self.state, self._gate, self.teamwork
        now, views = state.tick, []
        acting = gate.acting(now)
        for seat, box in enumerate(self._boxes):
            seen, events, messages, pool = state, happened, box.fresh, box.pool
            if state.draws is not None:
                seen = self.world.seen_by(state, seat)
                events = events and tuple([event for event in events if _visible(event, seat)])
            pending: tuple[Action, ...] = ()
            if (link := self._links[seat]).lags:
                (seen, events, messages, pool), pending = link.show(now, Sight(seen, events, messages, pool))
            mail = box.urgent + messages, box.sent, len(box.unread), pool
            rest = seat in acting, self.agents
            views.append(_view((seen, now, seat, gate.steers[seat], teamwork, events, pending, *mail, *rest)))
            box.fresh = box.urgent = box.sent = ()
        return tuple(views)

    def _remark(self, seat: int, message: Message) -> Sent:
        """Pass a message from before the first tick or after the last, with no routing and no delay."""
        stamped = self._stamped(seat, message)
        others = [other for other in range(len(self.setups)) if other != seat and message.to in (None, other)]
        for other in others:
            self._boxes[other].urgent += (stamped,)
        return Sent(stamped, tuple(others), self.state.tick)

    def _brief(self, text: str) -> list[Sent]:
        people = self.teamwork.people
        return [self._remark(seat_index(people[0]) if people else len(self.setups), Message("brief", text))]

    def _stamped(self, seat: int, message: Message) -> Message:
        # Each seat numbers its own messages, so that no gap in the ids betrays one sent to somebody else.
        number = seat
        if seat < len(self._counts):
            number += self._counts[seat] * MAX_SEATS
            self._counts[seat] += 1
        return message._replace(text=message.text[:MAX_TEXT], sender=seat, tick=self.state.tick, id=number)

    def _send(self, seat: int, message: Message) -> Sent:
        message = self._stamped(seat, message)
        reached = route(message, self.teamwork, self._yielding)
        if not reached:
            return Sent(message, (), message.tick + 1)
        self._boxes[seat].sent += (message,)
        if message.kind in POOL:
            self._boxes[seat].update_pool(message)
        return Sent(message, reached, self._links[seat].says.push(message.tick, Sent(message, reached, 0)))

    def _deliver(self, sent: Sent) -> None:
        for seat in sent.reached:
            message = sent.message
            if message.kind not in TALK and not self._hears_words(message.sender, seat):
                message = message._replace(text="")
            if message.kind not in CONTROL:
                self._boxes[seat].receive(message)
            elif (stopped := self._gate.obey(message, seat)) is not None:
                self._boxes[seat].urgent += (message,)
                for each in stopped:
                    self._links[each].discard_actions()

    def _hears_words(self, sender: int, seat: int) -> bool:
        """Feedback and control may pass where talk may not, but then they carry no words."""
        return bool(route(Message("chat", to=seat, sender=sender), self.teamwork, self._yielding))


def _visible(event: Event, seat: int) -> bool:
    """A private order is revealed to the others only by being served."""
    order = event.order
    return order is None or order.shown_to is None or seat in order.shown_to or event.kind == "served"


def _resolved(teamwork: Teamwork, setups: Sequence[SeatSetup]) -> Teamwork:
    numbered = [(seat_number(seat), setup) for seat, setup in enumerate(setups)]
    people = tuple(number for number, setup in numbered if setup.kind in ("person", "proxy", "remote"))
    people = people if teamwork.people is None else teamwork.people
    lead = teamwork.lead or next((number for number, setup in numbered if not setup.cooks), 1)
    if (highest := max((lead, *people))) > len(setups):
        raise BadInput(f"lead and people name seats from 1 to {len(setups)}, not {highest}.")
    return teamwork.model_copy(update={"lead": lead, "people": people})
