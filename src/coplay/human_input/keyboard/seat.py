"""The seat of a person at a keyboard. It knows no toolkit: a window or a web page feeds it key names."""

import time
from collections.abc import Callable
from typing import TypedDict

from coplay.human_input.keyboard.hotkeys import (
    HOTKEYS,
    Hotkeys,
    choice_words,
    errand_choices,
    kind_of,
    task_choices,
)
from coplay.human_input.keyboard.keymap import COMMANDS, SCREEN_COMMANDS, Command, Keymap, cap, load_keymap
from coplay.human_input.keyboard.taps import Taps
from coplay.match.seat import Seat
from coplay.match.view import Turn, View
from coplay.skills.predict import present
from coplay.teamwork.messages import MAX_TEXT, Message
from coplay.worlds.state import Action, State
from coplay.worlds.stations import use
from coplay.worlds.world import World

_ACTIONS: dict[str, Action] = {action.name.lower(): action for action in Action}
_MOST_MESSAGES = 16
_NOTICE_SECONDS = 3.0

Row = tuple[list[str], str]
"""Some keys, as printed on them, and what they do."""


class KeyPrompt(TypedDict):
    """What the keyboard has to tell its person now. With `choices`, it waits for one of those keys."""

    text: str
    choices: list[Row]


class Keyboard(Seat):
    """`seats` is how many the game has, if some have no chef. The latency keys need `latency_ms`."""

    def __init__(
        self,
        keymap: Keymap | None = None,
        *,
        clock: Callable[[], float] = time.perf_counter,
        seats: int = 0,
        latency_ms: int | None = None,
    ) -> None:
        self.keymap = keymap or load_keymap()
        self.world: World | None = None
        self.view: View | None = None
        self.watchers: list[Callable[[View], None]] = []
        """Called with each view, the last one included."""
        self.hotkeys = Hotkeys(seats, latency_ms)
        self._clock = clock
        self._commands = self.keymap.commands()
        self.taps = Taps()
        self._down: set[str] = set()
        self._outbox: list[Message] = []
        self._read = False
        self._work: tuple[str, ...] = ()
        self._errands: tuple[str, ...] = ()
        self._tried: State | None = None
        self._asking: Command | None = None
        self._page = 0
        self._notice = ("", 0.0)

    def start(self, world: World, seat: int, seed: int) -> None:
        self.world = world
        self.hotkeys = Hotkeys(max(self.hotkeys.seats, world.chefs), self.hotkeys.latency_ms, world)
        self._work, self._errands = task_choices(world), errand_choices(world)
        self._outbox = []
        self.release_all()

    def see(self, view: View) -> None:
        if self.view and view.chef != self.view.chef:
            self.taps.clear()
        self.view = view
        self.hotkeys.see(view)
        for watcher in self.watchers:
            watcher(view)

    def end(self, view: View) -> None:
        self.see(view)

    def collect(self) -> Turn:
        action = self.taps.take(self._clock(), self._working())
        if action == Action.INTERACT and self.world and self.view and self.view.may_act:
            self._tried = present(self.world, self.view)
        turn = Turn(action, tuple(self._outbox), read=self._read)
        self._outbox, self._read = [], False
        return turn

    def tried(self) -> dict[int, State]:
        """If the person has used the interact key since the last call: their chef, and the state it met."""
        state, self._tried = self._tried, None
        return {self.view.chef: state} if state and self.view and self.view.chef is not None else {}

    def press(self, key: str) -> Command | None:
        """A key went down. Returns `chat` or one of `SCREEN_COMMANDS` if the screen has that to do."""
        command = self._commands.get(key)
        if command is None or key in self._down:
            return None
        self._down.add(key)
        if command in _ACTIONS:
            self.taps.press(key, _ACTIONS[command], self._clock())
        elif command == "pause" and self._asking:
            self._asking, self._page = None, 0
        elif command == "chat" or command in SCREEN_COMMANDS:
            return command
        elif self.view is not None:
            self._obey(command, key, self.view)
        return None

    def release(self, key: str) -> None:
        self._down.discard(key)
        self.taps.release(key)

    def release_all(self) -> None:
        """Let go of every key and forget the queued presses, as when the window loses the focus."""
        self._down.clear()
        self.taps.clear()

    def forget_taps(self) -> None:
        """Drop the presses that came before the game began. Keys that are still down go on repeating."""
        self.taps.queue.clear()

    def say(self, text: str, seconds: float = 0.0) -> None:
        """Send a line of chat that took so long to type."""
        if text := " ".join(text.split())[:MAX_TEXT]:
            self.send(Message("chat", text, to=self.hotkeys.to, seconds=round(seconds, 2)))

    def send(self, message: Message) -> None:
        """Send a message with the next turn. One that the team's settings stop is still recorded."""
        if self.view and not self.hotkeys.reach(message.kind, self.view):
            self._tell("That reaches nobody in this game.")
        if len(self._outbox) < _MOST_MESSAGES:
            self._outbox.append(message)

    def offers(self, command: Command) -> bool:
        """Whether a command has a key, and can do anything in this game."""
        if not self.keymap.keys.get(command):
            return False
        if command in _ACTIONS or command in SCREEN_COMMANDS:
            return True
        if (view := self.view) is None or self.world is None:
            return False
        match command:
            case "read":
                return view.teamwork.delivery == "inbox"
            case "address":
                return self.hotkeys.seats > 2
            case "more":
                return self.offers("tasks") and len(self._tasks) > len(self.keymap.keys["tasks"])
            case "errands" | "routine" if not self.keymap.keys.get("tasks"):
                return False
            case "slower" | "quicker" if self.hotkeys.latency_ms is None:
                return False
            case "tell" if not any(view.seat in (s.seats or ()) for s in self.world.book.sources.values()):
                return False
        return bool(self.hotkeys.reach(kind_of(command, view), view))

    def card(self) -> list[Row]:
        """The keys for talk, feedback and control that work in this game."""
        labels = {command: hotkey.label for command, hotkey in HOTKEYS.items() if command != "tasks"}
        labels |= {"read": "Read the inbox", "address": "Choose whom you speak to"}
        return [(self.keymap.caps(c), labels[c]) for c in COMMANDS if c in labels and self.offers(c)]

    def task_keys(self) -> list[Row]:
        """The task that each task key names now."""
        keys = self.keymap.keys.get("tasks", ())
        tasks = self._tasks[self._page * len(keys) :]
        labels = [choice_words(task, self.world) for task in tasks] if self.world else []
        rows: list[Row] = [([cap(key)], label) for key, label in zip(keys, labels, strict=False)]
        if len(self._tasks) > len(keys) and (more := self.keymap.caps("more")):
            rows.append((more, "more…"))
        return rows

    def prompt(self) -> KeyPrompt | None:
        if self._asking:
            return {"text": HOTKEYS[self._asking].question, "choices": self.task_keys()}
        text, until = self._notice
        return {"text": text, "choices": []} if self._clock() < until else None

    @property
    def _tasks(self) -> tuple[str, ...]:
        """What the task keys stand for now. A routine may also be to pass something."""
        if self._asking == "routine":
            return (*self._work, *(each for each in self._errands if each.startswith("pass ")))
        return self._errands if self._asking == "errands" else self._work

    def _obey(self, command: Command, key: str, view: View) -> None:
        keys = self.keymap.keys.get("tasks", ())
        if command == "read":
            self._read = True
        elif command == "address":
            self.hotkeys.address_next(view)
        elif command == "more":
            self._page = self._page + 1 if (self._page + 1) * len(keys) < len(self._tasks) else 0
            self._asking = self._asking or "tasks"
        elif command == "tasks":
            if (index := self._page * len(keys) + keys.index(key)) < len(self._tasks):
                self._speak(self._asking or "tasks", view, self._tasks[index])
        elif HOTKEYS[command].question:
            self._asking, self._page = None if self._asking == command else command, 0
        else:
            self._speak(command, view)

    def _speak(self, command: Command, view: View, task: str | None = None) -> None:
        self._asking, self._page = None, 0
        messages = self.hotkeys.messages(command, view, task)
        for message in messages:
            self.send(message)
        if command == "tell" and not messages:
            self._tell("You have no private order to call out.")

    def _tell(self, text: str) -> None:
        self._notice = text, self._clock() + _NOTICE_SECONDS

    def _working(self) -> bool:
        """Whether one more interaction would go on with chopping or with putting out a fire."""
        if self.world is None or self.view is None or self.view.chef is None or not self._down:
            return False
        # Under lag the view is old, and a repeat that it called for would pick up what is already chopped.
        state = present(self.world, self.view)
        chef = state.chefs[self.view.chef]
        station = self.world.stations.get(chef.faced)
        effect = station and use(station, chef.holds, state.items.get(chef.faced), state.tick, 0)
        return effect is not None and effect.kind in ("worked", "made", "doused")
