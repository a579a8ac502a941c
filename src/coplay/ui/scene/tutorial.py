"""Teaches the game in the practice round, one step at a time.

A fast mind thinks along in the participant's place. The station that it would use next is marked, and the
rules say what using it does. So the lessons fit any kitchen and any menu.
"""

from typing import TypedDict

from coplay.human_input.keyboard.hotkeys import spoken
from coplay.human_input.keyboard.keymap import Command
from coplay.human_input.keyboard.seat import Keyboard
from coplay.match.game import Game
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.skills.jobs import Job
from coplay.skills.steering import Steering
from coplay.skills.weights import WEIGHTS
from coplay.teamwork.messages import Message
from coplay.worlds.places import stations_within_reach
from coplay.worlds.state import BATCH, PLATE, Item, Pos, State
from coplay.worlds.stations import use
from coplay.worlds.tasks import Task, foods_in
from coplay.worlds.world import World

_SERVE = Task("serve")
_SERVING = Steering(first=(_SERVE,))
_FINISHING = _SERVING._replace(forbid=(Task("prep"), Task("cook")))
_TO_TALK_MS, _TO_READ_MS = 20_000, 3000
_READY = "You are ready"
_LEAVE_IT = "I'm practising, so leave the serving to me."
_DOING = {
    "fetched": "take {item}",
    "took": "pick up {item}",
    "put": "put {item} down there",
    "loaded": "put {item} on the {station}",
    "worked": "work on {item}, holding the key until it is done",
    "made": "work on {item}, holding the key until it is done",
    "started": "start the {station}",
    "plated": "get {item} onto the plate",
    "served": "serve the dish",
    "binned": "throw away what you hold",
    "doused": "put the fire out, holding the key until it is out",
}


class Lesson(TypedDict):
    """The one thing to do now."""

    title: str
    text: str
    keys: list[str]
    at: Pos | None
    """The station to mark."""


class Tutorial:
    """Follows the participant in this seat, and asks their partners to leave the serving to them."""

    def __init__(self, world: World, seat: int, keyboard: Keyboard) -> None:
        self.lesson: Lesson | None = None
        self._world, self._seat, self._keyboard = world, seat, keyboard
        self._mind = FastMind(world, seat, 0)
        reached = stations_within_reach(world.start().chefs[seat].pos, world)
        self._serves = any(world.stations[pos].kind == "window" for pos in reached)
        self._moved = self._helped = self._talked = False
        self.passed = False
        """They have served a dish. A chef who can reach no window passes by working until the team has."""
        self.done = False
        """They have passed, have had their chance to talk, and have been told so. The practice is to end."""
        self._since_ms = 0
        """For how long the present lesson after passing has stood."""
        self._start: Pos | None = None
        self._dish = ""

    def see(self, view: View) -> None:
        """Take in the seat's next view, and choose the lesson."""
        state, chef = view.state, view.state.chefs[self._seat]
        if self._start is None:
            self._start = chef.faced
            if self._serves and self._keyboard.hotkeys.reach("forbid", view):
                self._keyboard.send(Message("forbid", _LEAVE_IT, str(_SERVE)))
        self._moved |= chef.faced != self._start
        self._talked |= any(message.kind == "chat" for message in view.sent)
        for event in view.events:
            self._helped |= event.chef == self._seat and event.kind != "blocked"
            if event.kind == "served":
                self.passed |= event.chef == self._seat or (self._helped and not self._serves)
        if not self.passed:
            self._mind.watch(state, view.events)
        before, self.lesson = self.lesson, self._next(state)
        self._since_ms = self._since_ms + self._world.tick_ms if self.passed and before == self.lesson else 0
        self._talked |= self._since_ms >= _TO_TALK_MS
        self.done = self.lesson["title"] == _READY and self._since_ms >= _TO_READ_MS

    def ends(self, game: Game) -> None:
        """Have the game end as soon as the practice is done."""
        game.watchers.append(lambda frame: game.finish("quit") if self.done else None)

    def _next(self, state: State) -> Lesson:
        if not (self._moved or self._helped):
            return self._lesson(
                "Move", "You are the chef with the blue hat. Walk about.", "north", "west", "south", "east"
            )
        if not self.passed:
            return self._cooking(state)
        if not self._talked and self._keyboard.offers("chat"):
            return self._lesson(
                "Well done! Now talk", "Press the key, type to your partner, and press Enter.", "chat"
            )
        return self._lesson(_READY, "Well done! That is all that you need to know.")

    def _cooking(self, state: State) -> Lesson:
        title, chef = "Serve a dish" if self._serves else "Help to make a dish", state.chefs[self._seat]
        if (job := self._job(state)) is None:
            return self._lesson(title, "There is nothing to do just now. Wait, and watch for the next step.")
        station, there = self._world.stations[job.station], state.items.get(job.station)
        name = (
            spoken(station.name)
            if station.kind != "dispenser"
            else "crate"
            if station.item != PLATE
            else "stack"
        )
        effect = use(station, chef.holds, there, state.tick, 0)
        if effect is None or effect.kind not in _DOING:
            lesson = self._lesson(title, f"Wait by the marked {name} until it is ready.")
        else:
            item = there if there and effect.kind == "made" else effect.item
            doing = _DOING[effect.kind].format(item=_called(item), station=name)
            doing = doing.replace(" on the ", " in the ") if station.kind == "cooker" else doing
            if chef.faced == job.station:
                lesson = self._lesson(title, f"Now {doing}.", "interact")
            else:
                lesson = self._lesson(title, f"Walk to the marked {name} and face it, to {doing}.")
        return {**lesson, "at": job.station}

    def _job(self, state: State) -> Job | None:
        """A chef who cooks alone is led through one order. Several at once take a beginner too long."""
        if len(state.chefs) > 1 or not state.orders:
            return self._mind.choose(state, _SERVING)
        order = min(
            state.orders,
            key=lambda each: (each.dish != self._dish, len(foods_in(self._world, each.dish)), -each.id),
        )
        self._dish, state = order.dish, state._replace(orders=(order,))
        job = self._mind.choose(state, _SERVING)
        is_ahead = job and job.need and job.need.rank >= WEIGHTS.rank_ahead
        return self._mind.choose(state, _FINISHING) if is_ahead else job

    def _lesson(self, title: str, text: str, *commands: Command) -> Lesson:
        return {"title": title, "text": text, "keys": self._keyboard.keymap.caps(*commands), "at": None}


def _called(item: Item) -> str:
    if item.name == PLATE and item.parts:
        return "the dish"
    return "the food" if item.name == BATCH else f"the {spoken(item.name)}"
