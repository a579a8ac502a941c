"""What one seat sees, as plain data that any painter can draw with no knowledge of the rules.

`stage` is the part that never changes, and `Scenes.see` gives the rest for each tick. Both can go straight to
`json.dumps`, where the named tuples become arrays. Sprites are named as in `ui.art.atlas`.
"""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypedDict

from coplay.human_input.keyboard.hotkeys import spoken
from coplay.match.view import Frame, View
from coplay.teamwork.agreements import Agreements
from coplay.teamwork.messages import Message
from coplay.teamwork.proposals import open_proposals
from coplay.teamwork.settings import Teamwork
from coplay.ui.scene.hints import Hint, Hints
from coplay.ui.scene.items import Arranger, Bar, PlacedSprite
from coplay.ui.scene.points import Points, Pop
from coplay.ui.scene.sounds import Sound, Sounds
from coplay.ui.scene.talk import Standing, standing_words, words
from coplay.ui.scene.tickets import Ticket, Tickets
from coplay.ui.scene.tutorial import Lesson, Tutorial
from coplay.worlds.numbering import seat_number
from coplay.worlds.state import STEPS, Action, Chef, Event, Pos, State
from coplay.worlds.world import World

WATCHER = -1
"""The seat in the view of somebody who only looks on."""
_BUBBLE_MS = 4000
_CHAT_LINES = 12
_EFFECTS = {"worked": "sign/chop", "made": "sign/sparkle", "served": "sign/sparkle", "doused": "sign/foam"}


class Stage(TypedDict):
    """What `stage` returns. `width` and `height` are in cells, and `tiles` are painted in order."""

    width: int
    height: int
    tick_ms: int
    tiles: list[PlacedSprite]


class ChatLine(NamedTuple):
    """One line of text, with the seat that it is from or about and that seat's name on screen."""

    seat: int
    who: str
    text: str


class Scene(TypedDict):
    """All that one seat is shown in one tick, over the stage."""

    tick: int
    seconds_left: int
    score: int
    scores: list[ChatLine]
    """Each chef's own points, in a kitchen that keeps them."""
    things: list[PlacedSprite]
    """Painted in order over the stage. Then come the bars, the pops and the hints."""
    bars: list[Bar]
    bubbles: list[ChatLine]
    """What has just been said. It goes above the kitchen, from left to right as the speakers stand."""
    pops: list[Pop]
    hints: list[Hint]
    tickets: list[Ticket]
    standing: list[Standing]
    """The rules, routines, claims and open requests, which are always to be shown."""
    chat: list[ChatLine]
    pool: list[ChatLine]
    unread: int
    proposal: str
    """A question that waits for thumbs up or down."""
    notice: str
    """Why the keys do not move the seat's own chef, if they do not."""
    lesson: Lesson | None
    sounds: list[Sound]
    """To be played once, when this tick is first shown."""


def stage(world: World) -> Stage:
    """The part of a world's picture that never changes: its size, its floor and its stations."""
    tiles = [PlacedSprite(f"floor/{(x + y) % 2}", x + 0.5, y + 0.5) for x, y in sorted(world.floor)]
    for (x, y), station in sorted(world.stations.items()):
        below = (x, y + 1)
        tiles.append(
            PlacedSprite("counter/joined" if below in world.stations else "counter/front", x + 0.5, y + 0.5)
        )
        if below in world.floor:
            tiles.append(PlacedSprite("floor/shade", x + 0.5, y + 1.5))
        if station.kind != "counter":
            tiles.append(PlacedSprite(f"station/{station.name}", x + 0.5, y + 0.5))
    return {"width": world.width, "height": world.height, "tick_ms": world.tick_ms, "tiles": tiles}


def overview(frame: Frame, teamwork: Teamwork) -> View:
    """A frame as the view of a watcher who is shown everything, private orders and all talk included."""
    messages = tuple(sent.message for sent in frame.messages if sent.reached)
    return View(frame.state, frame.state.tick, WATCHER, None, teamwork, frame.events, messages=messages)


def still(state: State) -> View:
    """A bare state as a watcher's view."""
    return View(state, state.tick, WATCHER, None, Teamwork())


class Scenes:
    """Turns one seat's views into scenes. It remembers the chat, the bubbles and where the chefs were.

    Args:
        world: The game's kitchen.
        names: What the seats are called on screen. By default "You", "Chef 2" and so on.
        tutorial: In a guided practice, what gives the lessons.
    """

    def __init__(self, world: World, names: Sequence[str] = (), tutorial: Tutorial | None = None) -> None:
        self.world, self._tutorial = world, tutorial
        self.points = Points(world)
        self.own = (0, 0)
        """Where the sprites of the seat's own chef begin and end among the latest scene's things."""
        self._names = names
        self._arranger = Arranger(world)
        self._tickets, self._sounds = Tickets(self._arranger), Sounds()
        self._was: list[Pos] = []
        self._chat: deque[ChatLine] = deque(maxlen=_CHAT_LINES)
        self._said: dict[int, tuple[int, ChatLine]] = {}
        self.fresh: list[ChatLine] = []
        """The lines of talk that the latest view brought."""
        self._speaking: tuple[list[ChatLine], list[ChatLine]] = [], []
        self._halted: set[int] = set()
        self._hints, self._agreements = Hints(world), Agreements(world)
        self._proposals: tuple[Message, ...] = ()

    def see(
        self, view: View, others: Collection[int | None] = (), tried: Mapping[int, State] | None = None
    ) -> Scene:
        """The scene of the seat's next view. Give it every view once, in order.

        Args:
            view: The view to show.
            others: The chefs of more people at the same screen, which are marked as the seat's own is.
            tried: What `Keyboard.tried` gives, so that an interaction which did nothing is explained.
        """
        state, yours, self.fresh = view.state, {view.chef, *others}, []
        for message in (*view.sent, *view.messages):
            if message.kind != "status":
                self._hear(message, view)
        self.points.see(view)
        if self._tutorial:
            self._tutorial.see(view)
        lesson, bubbles = self._tutorial.lesson if self._tutorial else None, self._bubbles(view)
        things, bars = self._things(view, yours, {line.seat for line in bubbles})
        things += [*_effects(view.events), *self.points.bursts()]
        if lesson and (at := lesson["at"]):
            things.append(PlacedSprite("sign/mark", at[0] + 0.5, at[1] + 0.5, 1.25, motion="pulse"))
        seconds = self._seconds(self.world.ticks - state.tick)
        own_scores = enumerate(state.scores) if self.world.own_scores else ()
        self._proposals = open_proposals(self._proposals, (*view.sent, *view.messages), view.now)
        self._agreements.follow((*view.sent, *self._addressed(view)), view.now)
        scene: Scene = {
            "tick": state.tick,
            "seconds_left": seconds,
            "score": state.score,
            "scores": [ChatLine(chef, self._name(chef, view), str(points)) for chef, points in own_scores],
            "things": things,
            "bars": bars,
            "bubbles": bubbles,
            "pops": self.points.pops(),
            "hints": self._hints.shown(view.now, tried or {}),
            "standing": [
                standing_words(each, self._bound(each.seat, view), self.world)
                for each in self._agreements.standing
            ],
            "tickets": [self._tickets.of(order, state.tick) for order in state.orders],
            "chat": list(self._chat),
            "pool": [self._pooled(message, view) for message in view.pool],
            "unread": view.unread,
            "proposal": self._proposal(view),
            "notice": self._notice(view),
            "lesson": lesson,
            "sounds": self._sounds.of(view, yours, things, seconds),
        }
        self._was = [chef.pos for chef in state.chefs]
        return scene

    def _name(self, seat: int, view: View) -> str:
        if 0 <= seat < len(self._names):
            return self._names[seat]
        kind = "Chef" if seat < self.world.chefs else "Seat"
        return "You" if seat == view.seat else f"{kind} {seat_number(seat)}"

    def _addressed(self, view: View) -> Sequence[Message]:
        """What was heard. In a team of two, a word to all can only be to the viewer."""
        if view.seat == WATCHER or max(self.world.chefs, len(self._names)) > 2:
            return view.messages
        return [message._replace(to=view.seat) for message in view.messages]

    def _bound(self, seat: int | None, view: View) -> str:
        """The name of the seat that an agreement binds, unless it can only be the viewer's partner."""
        obvious = max(self.world.chefs, len(self._names)) <= 2 and view.seat not in (seat, WATCHER)
        return "" if seat is None or obvious else self._name(seat, view)

    def _hear(self, message: Message, view: View) -> None:
        who, text = self._name(message.sender, view), words(message, self.world)
        if message.to is not None and max(self.world.chefs, len(self._names)) > 2:
            who += f" → {self._name(message.to, view)}"
        self._chat.append(line := ChatLine(message.sender, who, text))
        self.fresh.append(line)
        if message.kind not in ("latency", "brief", "claim", "release"):
            self._said[message.sender] = view.now, line
        if message.kind in ("halt", "resume"):
            agents = {s for s in range(self.world.chefs) if not view.teamwork.is_human(s)}
            reached = {seat for seat in agents if message.to in (None, seat)}
            self._halted = self._halted | reached if message.kind == "halt" else self._halted - reached

    def poses(self, view: View, chef: int) -> dict[Action, list[PlacedSprite]]:
        """The sprites of the viewer's chef in the cell (0, 0), for each way that it may face."""
        cook, ring = view.state.chefs[chef], PlacedSprite("sign/you", 0.5, 0.5)
        return {
            way: [ring, *self._arranger.chef(chef, Chef((0, 0), way, cook.holds), (0, 0))] for way in STEPS
        }

    def _things(
        self, view: View, yours: Collection[int | None], speakers: Collection[int]
    ) -> tuple[list[PlacedSprite], list[Bar]]:
        state = view.state
        faced = [chef.faced for index, chef in enumerate(state.chefs) if index in yours]
        things = [
            PlacedSprite("sign/focus", x + 0.5, y + 0.5) for x, y in faced if (x, y) in self.world.stations
        ]
        signs: list[PlacedSprite] = []
        bars: list[Bar] = []
        for pos, item in state.items.items():
            lying, floating, progress = self._arranger.station(pos, item, state.tick)
            things += lying
            signs += floating
            bars += progress
        for index, chef in sorted(enumerate(state.chefs), key=lambda pair: pair[1].pos[1]):
            drawn = self._arranger.chef(index, chef, self._was[index] if self._was else chef.pos)
            x, y, dx, dy = chef.pos[0] + 0.5, chef.pos[1] + 0.5, drawn[0].dx, drawn[0].dy
            things.append(PlacedSprite("sign/you" if index in yours else "sign/shadow", x, y, 1, dx, dy))
            things += drawn
            if index == view.chef:
                self.own = len(things) - len(drawn) - 1, len(things)
            elif index in speakers:
                signs.append(PlacedSprite("sign/speech", x - 0.32, y - 0.33, 0.36, dx, dy))
            if index in self._halted:
                signs.append(PlacedSprite("sign/halt", x + 0.32, y - 0.36, 0.4, dx, dy))
        return things + signs, bars

    def _bubbles(self, view: View) -> list[ChatLine]:
        places = {seat: chef.pos for seat, chef in enumerate(view.state.chefs)}
        fresh = [
            line for tick, line in self._said.values() if (view.now - tick) * self.world.tick_ms < _BUBBLE_MS
        ]
        if fresh != self._speaking[0]:  # They keep their places while they are read.
            self._speaking = fresh, sorted(fresh, key=lambda line: places.get(line.seat, (0, 0)))
        return self._speaking[1]

    def _pooled(self, message: Message, view: View) -> ChatLine:
        who = "Open" if message.kind == "post" else self._name(message.sender, view)
        return ChatLine(message.sender, who, spoken(message.task or message.text))

    def _proposal(self, view: View) -> str:
        if not self._proposals or view.seat == WATCHER:
            return ""
        proposal = self._proposals[0]
        text = f"{self._name(proposal.sender, view)}: {words(proposal, self.world)}"
        if proposal.at_tick is None:
            return text
        return f"{text} (goes ahead in {self._seconds(proposal.at_tick - view.now)} s)"

    def _seconds(self, ticks: int) -> int:
        return -(-ticks * self.world.tick_ms // 1000)

    def _notice(self, view: View) -> str:
        if view.seat == WATCHER or view.chef is None:
            return ""
        if view.chef != view.seat:
            return f"You are steering {self._name(view.chef, view)}'s chef."
        if view.may_act:
            return ""
        chef = view.now // view.teamwork.turn_ticks % self.world.chefs
        return f"It is {self._name(chef, view)}'s turn."


def _effects(events: Sequence[Event]) -> list[PlacedSprite]:
    """Signs that show for one tick where something was done."""
    return [
        PlacedSprite(_EFFECTS[event.kind], event.pos[0] + 0.5, event.pos[1] + 0.4, 0.95, motion="pulse")
        for event in events
        if event.kind in _EFFECTS and event.pos
    ]
