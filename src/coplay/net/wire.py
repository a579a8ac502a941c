"""The JSON messages between a host and a guest. docs/network.md describes them for other languages."""

import functools
import json
from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from coplay.files.frozen import FrozenDict
from coplay.match.recorder import fields
from coplay.match.seat import SeatKind
from coplay.match.view import Belief, Intent, Note, Thought, Turn, View
from coplay.net.invite import SIGNATURE_BYTES
from coplay.teamwork.messages import Message
from coplay.teamwork.settings import Teamwork
from coplay.worlds.kitchen import MAX_SIDE
from coplay.worlds.state import Action, Chef, Event, Item, Items, Order, Pos, State

MAX_BYTES = 64 * 1024
MAX_BODY = MAX_BYTES - SIGNATURE_BYTES
MAX_PARTS = 1024
MAX_WINDOW = 64
MAX_FEEDBACK = 32
# Escaping can double a part's text.
_PART_CHARACTERS = MAX_BODY // 2 - 200

Count = Annotated[int, Field(ge=0, lt=2**53)]
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class Envelope(BaseModel):
    """Unknown keys are passed over, so that a later release can add some."""

    model_config = ConfigDict(frozen=True)

    session: Annotated[str, Field(min_length=8, max_length=64, pattern=r"^[A-Za-z0-9_-]+$")]
    """Chosen by a guest each time that it is started."""
    seq: Count
    ack: Count = 0
    """The highest `seq` that the sender has had from the other side."""


class Hello(Envelope):
    type: Literal["hello"]
    name: Annotated[str, Field(max_length=100, pattern=r"^[\w .:-]*$")] = ""
    kind: SeatKind = "remote"
    window: Annotated[int, Field(ge=1, le=MAX_WINDOW)] = 1
    """How many views may be on their way at once."""
    rates: bool = False
    """A person who sends `feedback` after each game, for which the host then waits."""


class Ack(Envelope):
    type: Literal["ack"]


class Played(Envelope):
    type: Literal["turn"]
    game: Count
    now: Count
    action: Action = Action.STAY
    messages: tuple[Message, ...] = ()
    intent: Intent | None = None
    beliefs: tuple[Belief, ...] = ()
    read: bool = False
    thoughts: tuple[Thought, ...] = ()
    notes: tuple[Note, ...] = ()
    paused: bool | None = None
    """A person holds the game, or lets it go on. With this or `feedback`, the other keys are not read."""
    feedback: Annotated[tuple[Message, ...], Field(max_length=MAX_FEEDBACK)] | None = None
    """All that a person has to say of a game that is over."""

    def turn(self) -> Turn:
        return Turn(
            self.action, self.messages, self.intent, self.beliefs, self.read, self.thoughts, self.notes
        )


class Leave(Envelope):
    type: Literal["leave"]


class Welcome(Envelope):
    type: Literal["welcome"]
    turns: tuple[int, ...]
    """The `seq` of the guest's latest turns that have arrived."""


class GameStart(Envelope):
    type: Literal["start"]
    game: int
    world: dict[str, Any]
    teamwork: Teamwork
    clock: Literal["wall", "virtual"]
    seat: int | None
    cooks: bool
    seed: int
    agents: tuple[int, ...] = ()


class WireItem(NamedTuple):
    pos: Pos
    item: Item


class WireState(NamedTuple):
    tick: int
    score: int
    scores: tuple[int, ...]
    chefs: tuple[Chef, ...]
    items: tuple[WireItem, ...]
    orders: tuple[Order, ...]
    next_id: int


class Seen(Envelope):
    type: Literal["view", "end"]
    game: int
    played: int
    """The `seq` of the guest's last turn that the match has taken."""
    now: int
    state: WireState
    chef: int | None
    events: tuple[Event, ...]
    pending: tuple[Action, ...]
    messages: tuple[Message, ...]
    sent: tuple[Message, ...]
    unread: int
    pool: tuple[Message, ...]
    may_act: bool

    def view(self, start: GameStart) -> View:
        state = State(**{**self.state._asdict(), "items": Items(self.state.items)})
        rest = {name: getattr(self, name) for name in View._fields if name in Seen.model_fields}
        seat = WATCHER if start.seat is None else start.seat
        return View(**{**rest, "state": state}, seat=seat, teamwork=start.teamwork, agents=start.agents)


class Bye(Envelope):
    type: Literal["bye"]
    why: Literal["done", "stopped", "replaced"]


class Chunk(Envelope):
    type: Literal["part"]
    index: Count
    count: Annotated[int, Field(ge=1, le=MAX_PARTS)]
    text: str


WATCHER = -1
"""The `seat` in a watcher's views."""

FROM_GUEST: TypeAdapter[Hello | Ack | Played | Leave] = TypeAdapter(
    Annotated[Hello | Ack | Played | Leave, Field(discriminator="type")]
)
FROM_HOST: TypeAdapter[Welcome | GameStart | Seen | Bye | Chunk] = TypeAdapter(
    Annotated[Welcome | GameStart | Seen | Bye | Chunk, Field(discriminator="type")]
)


def encode(message: Mapping[str, Any]) -> bytes:
    return _encode(message).encode()


def in_parts(message: Mapping[str, Any]) -> list[bytes]:
    """The message as one body, or as `part` messages where it is over the limit."""
    text = _encode(message)
    if len(text) <= MAX_BODY:
        return [text.encode()]
    pieces = [text[at : at + _PART_CHARACTERS] for at in range(0, len(text), _PART_CHARACTERS)]
    head = {"type": "part", "session": message["session"], "seq": message["seq"], "count": len(pieces)}
    return [encode({**head, "index": index, "text": piece}) for index, piece in enumerate(pieces)]


def plain(value: Any) -> Any:
    """Records as JSON objects. A state, a chef and an order keep every key; others drop their defaults."""
    if not isinstance(value, tuple):
        return value
    if not hasattr(value, "_asdict"):
        return tuple(map(plain, value))
    table = value._asdict() if isinstance(value, Chef | Order | WireItem | WireState) else fields(value)
    return FrozenDict({name: plain(each) for name, each in table.items()})


def view_fields(view: View) -> dict[str, Any]:
    """The keys of a `view` or an `end`. Only those named in WireState leave the host, so never the draws."""
    state = view.state
    shown = plain(
        WireState(state.tick, state.score, state.scores, state.chefs, (), state.orders, state.next_id)
    ) | {"items": [_placed(pos, item) for pos, item in state.items.items()]}
    table = {**view._asdict(), "state": shown}
    return {name: plain(value) for name, value in table.items() if name in Seen.model_fields}


@functools.lru_cache(maxsize=2 * MAX_SIDE**2)
def _placed(pos: Pos, item: Item) -> Any:
    """Most items lie still from one view to the next."""
    return plain(WireItem(pos, item))


def turn_fields(turn: Turn) -> dict[str, Any]:
    """The keys of a `turn` that say something."""
    table = {
        "action": turn.action,
        "messages": turn.messages,
        "intent": Intent(turn.intent) if isinstance(turn.intent, str) else turn.intent,
        "beliefs": (turn.belief,) if isinstance(turn.belief, Belief) else turn.belief,
        "read": turn.read,
        "thoughts": turn.thoughts,
        "notes": turn.notes,
    }
    return {name: plain(value) for name, value in table.items() if value}


def turn_pieces(turn: Turn) -> list[dict[str, Any]]:
    """The turn as `turn` messages. If it is too large for one, each thought and note goes alone."""
    room = MAX_BODY - 300
    whole = turn_fields(turn)
    if not (turn.thoughts or turn.notes) or len(_encode(whole)) <= room:
        return [whole]
    # Each piece has the action, since any may be the last to arrive before the tick.
    bare = turn_fields(Turn(turn.action, intent=turn.intent, belief=turn.belief))
    room -= len(_encode(bare))
    return [
        turn_fields(turn._replace(thoughts=(), notes=())),
        *({**bare, "thoughts": [plain(_trimmed(thought, room))]} for thought in turn.thoughts),
        *({**bare, "notes": [note]} for note in turn.notes),
    ]


def _trimmed(thought: Thought, room: int) -> Thought:
    """The thought in `room` bytes: its longest texts lose their middle, and say so."""
    if len(_encode(plain(thought))) > room:
        thought = thought._replace(request=None, tool_calls=())  # `prompt` has their text.
    texts = {name: text for name in ("prompt", "answer", "error") if (text := getattr(thought, name))}
    keep = max(map(len, texts.values()), default=0)
    while keep and len(_encode(plain(thought))) > room:
        keep = min(keep * 9 // 10, room)
        thought = thought._replace(**{name: _shortened(text, keep) for name, text in texts.items()})  # type: ignore[arg-type]
    return thought


def _shortened(text: str, keep: int) -> str:
    if len(text) <= keep:
        return text
    half = keep // 2
    mark = f"[... {len(text) - 2 * half} characters cut for the network ...]"
    return text[:half] + mark + text[len(text) - half :]
