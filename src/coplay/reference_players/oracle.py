"""The ceiling of the scale: the fast mind, handed each hidden fact."""

from collections import deque
from random import Random

from pydantic import Field

from coplay.files.settings import Settings, Time, milliseconds
from coplay.match.delay import in_ticks
from coplay.match.game import Game
from coplay.match.view import Frame, View
from coplay.measures.facts import Fact, HiddenFacts
from coplay.reference_players.steered import SteeredSeat, cooking_for
from coplay.skills.steering import Steering
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import report_of, served_unseen
from coplay.worlds.rng import derive
from coplay.worlds.world import World


class OracleSettings(Settings):
    accuracy: float = Field(
        default=1, ge=0, le=1, description="The share of facts that it is handed rightly."
    )
    latency: Time = Field(default="0", description="How late it is handed each fact, and the end of each.")


class OracleSeat(SteeredSeat):
    """It cooks for the orders that it is handed, supplies a favourite dish, and names overlooked orders."""

    def __init__(self, settings: OracleSettings) -> None:
        self._settings = settings

    def look_into(self, game: Game) -> None:
        """Give it the whole of a game's state and every seat's notes. No view holds these."""
        self._match = game.match
        game.watchers.append(self._read_notes)

    def start(self, world: World, seat: int, seed: int) -> None:
        super().start(world, seat, seed)
        self._seed, self._hidden = seed, HiddenFacts(world, seat)
        self._lag = in_ticks(milliseconds(self._settings.latency), world.tick_ms)
        self._on_the_way: deque[tuple[Fact, ...]] = deque()
        self._handed: dict[Fact, str] = {}
        """The dish that it was given for each fact."""
        self._settled: set[int] = set()
        """The ids of the orders that it has seen served, or shown to all, and of those that proved wrong."""

    def decide(self, view: View) -> tuple[Steering, tuple[Message, ...]]:
        self._on_the_way.append(self._hidden.at(self._match.state))
        facts = self._on_the_way.popleft() if len(self._on_the_way) > self._lag else ()
        known, self._handed = (
            self._handed,
            {fact: self._handed.get(fact) or self._dish(fact) for fact in facts},
        )
        self._settled.update(
            event.order.id for event in view.events if event.order and event.kind == "served"
        )
        self._settled.update(order.id for order in view.state.orders)
        for dish in served_unseen(view.events, self.seat, self.world):
            wrong = (fact.key for fact, given in self._handed.items() if given == dish != fact.dish)
            self._settled.update(wrong)
        heard, favourites, messages, coming = [], [], [], None
        for fact, dish in self._handed.items():
            if fact.order is None:
                favourites.append(dish)
            elif fact.kind == "coming":
                coming = dish
            elif fact.kind == "overlooked":
                if fact not in known and fact.order in view.state.orders:
                    messages.append(report_of(dish, fact.order.due))
            elif fact.key not in self._settled:
                booked = self.world.book.sources[fact.order.source].notice
                opened = fact.order.due or 0 if booked else fact.order.opened
                heard.append(fact.order._replace(id=-1 - fact.key, dish=dish, opened=opened))
        steering = cooking_for(tuple(heard), coming, view, self.world)
        return steering._replace(dishes=(*favourites, *steering.dishes)), tuple(messages)

    def _dish(self, fact: Fact) -> str:
        """The fact's dish, or a wrong one. A fact that is wrong at one accuracy is so at each lower one."""
        rng, world = Random(derive(self._seed, "oracle", self.world.name, fact.kind, fact.key)), self.world
        dishes = world.book.sources[fact.order.source].dishes if fact.order else world.kitchen.dishes
        others = [dish for dish in dishes if dish != fact.dish]
        return fact.dish if rng.random() < self._settings.accuracy or not others else rng.choice(others)

    def _read_notes(self, frame: Frame) -> None:
        for seat, note in frame.notes:
            self._hidden.note(frame.tick, seat, note)
