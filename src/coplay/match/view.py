"""What a seat is shown each tick, and what it gives back."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from coplay.teamwork.messages import Message, Sent
from coplay.teamwork.settings import Teamwork
from coplay.worlds.state import Action, Event, Pos, State

Note = Mapping[str, Any]
"""A small JSON object for the recording, with a `kind`."""
ThoughtFault = Literal["model", "provider", "cap"]
"""Why a call failed: the model's own answer, the service or the way to it, or a cap or a spent account."""
PromptTurns = tuple[tuple[Literal["system", "user", "assistant"], int], ...]
WARM_START = "warm start"
"""The `why` of a thought that is asked before the first tick."""
STEERED = "steered"
"""The kind of the note with a `plan` that an agent steers by, and that came from no thought as it is."""


class View(NamedTuple):
    """All that a seat knows. It holds no seed, future order or other seat's private data."""

    state: State
    """As old as the seat's `see` delay."""
    now: int
    """The tick for which the seat is asked to act."""
    seat: int
    chef: int | None
    """The index in `state.chefs` of the chef that the seat steers now, if any."""
    teamwork: Teamwork
    events: tuple[Event, ...] = ()
    """What happened since the last view's state."""
    pending: tuple[Action, ...] = ()
    """The seat's own actions that `state` does not yet reflect, oldest first."""
    messages: tuple[Message, ...] = ()
    """Those that have reached the seat since its last view."""
    sent: tuple[Message, ...] = ()
    """The seat's own messages since its last view, with their ids, if they were let through."""
    unread: int = 0
    """Messages that wait in the inbox for a turn with `read`."""
    pool: tuple[Message, ...] = ()
    """The open posts and the claims, where the team shares a pool."""
    may_act: bool = True
    """False while the seat is halted or has no chef, or it is another chef's turn."""
    agents: tuple[int, ...] = ()
    """The seats that coplay's own agents play. They need no small talk, and are asked for no favours."""

    @property
    def tick(self) -> int:
        """The tick of the state."""
        return self.state.tick

    def without_news(self) -> "View":
        """This view, for a seat that has already taken in its events and messages."""
        return self._replace(events=(), messages=(), sent=())

    def after(self, skipped: "View") -> "View":
        """Merge in the events and messages of a view that the seat never got to.

        Args:
            skipped: The older view.

        Returns:
            This view, with the older one's events and messages first.
        """
        return self._replace(
            events=skipped.events + self.events,
            messages=skipped.messages + self.messages,
            sent=skipped.sent + self.sent,
        )


class Intent(NamedTuple):
    """What a seat says it is doing. It goes to the recording, and to no other seat."""

    task: str | None = None
    station: Pos | None = None
    role: str | None = None
    waiting: bool = False
    """It stands idle until a thought arrives."""


class Belief(NamedTuple):
    """What a seat thinks of one other chef."""

    chef: int
    task: str | None = None
    station: Pos | None = None
    """The station that the chef will use next."""
    confidence: float | None = None
    role: str | None = None


class Thought(NamedTuple):
    """A question to a planner. It is recorded when asked, and again when its fate is settled."""

    id: int
    status: Literal["asked", "applied", "dropped", "failed"]
    saw: int
    """The tick of the state behind the question."""
    asked: int
    why: str = ""
    planner: str = ""
    arrived: int | None = None
    overrun: bool = False
    """On the wall clock, the answer came after it was due."""
    until: int | None = None
    """The tick in which an applied plan lapses, if no other has replaced it."""
    plan: Mapping[str, Any] | None = None
    error: str | None = None
    """Why it failed or was dropped."""
    prompt: str | None = None
    answer: str | None = None
    seconds: float | None = None
    """What the call really took."""
    tokens_in: int | None = None
    tokens_out: int | None = None
    cost_usd: float | None = None
    fault: ThoughtFault | None = None
    """Of a failed call to a model: whose fault that was."""
    overlapped: bool = False
    """Another call to the same server was under way, so `seconds` may be inflated."""
    turns: PromptTurns = ()
    """Where the prompt was several messages: the role of each, and its length."""
    request: Mapping[str, Any] | None = None
    """Where text cannot hold the prompt, as with images or tools: its `messages` and `tools`. A function that
    called a model has its `result` here too."""
    tool_calls: tuple[Mapping[str, Any], ...] = ()


class Turn(NamedTuple):
    """An action, with what the seat says, means and believes. Plain text is a chat message or a task."""

    action: Action = Action.STAY
    message: str | Message | tuple[Message, ...] = ()
    intent: str | Intent | None = None
    belief: Belief | tuple[Belief, ...] = ()
    read: bool = False
    """Take what waits in the inbox. It comes with the next view."""
    thoughts: tuple[Thought, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def messages(self) -> tuple[Message, ...]:
        if isinstance(self.message, str):
            return (Message("chat", self.message),) if self.message else ()
        return (self.message,) if isinstance(self.message, Message) else self.message

    def after(self, skipped: "Turn") -> "Turn":
        """Merge in what an older turn said.

        Args:
            skipped: The older turn, whose action is not played.

        Returns:
            This turn, with the older one's messages, thoughts and notes first.
        """
        return self._replace(
            message=skipped.messages + self.messages,
            read=skipped.read or self.read,
            thoughts=skipped.thoughts + self.thoughts,
            notes=skipped.notes + self.notes,
        )


class Frame(NamedTuple):
    """One tick of a game, whole: a match makes it, a recording stores it and gives it back."""

    before: State
    actions: tuple[Action, ...]
    """For each chef, as played: after delays and gates."""
    state: State
    events: tuple[Event, ...]
    intents: tuple[Intent | None, ...]
    """For each seat, the one in force."""
    beliefs: tuple[tuple[Belief, ...], ...]
    messages: tuple[Sent, ...] = ()
    thoughts: tuple[tuple[int, Thought], ...] = ()
    """Each with its seat."""
    notes: tuple[tuple[int, Note], ...] = ()
    late_ms: float | None = None
    """On the wall clock, how long after its deadline the tick ran."""

    @property
    def tick(self) -> int:
        return self.before.tick
