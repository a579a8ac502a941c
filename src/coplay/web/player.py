"""One person's side of a game: their keys go to their seat, and their seat's views to their page."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from coplay.games.setup import Setup
from coplay.human_input.keyboard.keymap import browser_key
from coplay.match.seat import SeatSetup
from coplay.match.view import Frame, View
from coplay.ui.scene.minds import Minds
from coplay.ui.scene.scene import ChatLine, Scene, Scenes
from coplay.ui.scene.tutorial import Tutorial
from coplay.web import wire
from coplay.web.page import Page
from coplay.web.seats import BrowserSeat
from coplay.worlds.state import STEPS, Action, State

_MOST_LINES = 1000
_LIVE = ("countdown", "playing")


class Lens:
    """Turns a game into what one page is shown. This one hides nothing that the seat may know.

    Args:
        setup: The game.
        names: What the seats are called on this page.
        mind_panel: Whether to follow the minds.
        tutorial: In a guided practice, what gives the lessons.
    """

    def __init__(
        self, setup: Setup, names: Sequence[str], mind_panel: bool = True, tutorial: Tutorial | None = None
    ) -> None:
        self.names, self.scenes = names, Scenes(setup.world, names, tutorial)
        self._minds = Minds([spec.setup for spec in setup.seats], setup.world) if mind_panel else None

    def scene(self, view: View, tried: Mapping[int, State]) -> Scene:
        """The scene of the seat's next view. `tried` is as `Keyboard.tried` gives it."""
        return self.scenes.see(view, tried=tried)

    def watch(self, frame: Frame) -> None:
        """Take in a tick, with all seats' secrets."""
        if self._minds:
            self._minds.add(frame)

    def panels(self) -> dict[str, Any]:
        """What the page shows beside the scene."""
        return (
            {"minds": self._minds.cards(), "warning": self._minds.warning()} if self._minds else {"minds": []}
        )


class WebPlayer:
    """Joins a page to a seat. With no `seat`, the person looks on, and their keys work only the screen.

    A page that `walks` shows its chef's steps before the server has played them.
    """

    def __init__(self, page: Page, seat: int | None, keyboard: BrowserSeat, lens: Lens, walks: bool) -> None:
        self.invites: Mapping[int, str] = {}
        """The secret in each other seat's link, if this person may send it to them again."""
        self._walks, self._steps_heard = walks, 0
        self.page, self.seat, self.keyboard, self.lens = page, seat, keyboard, lens
        self.scene: Scene | None = None
        self.on_link: Callable[[], None] = lambda: None
        """Called when the page comes or goes."""
        self.on_command: Callable[[str], None] = lambda command: None
        """Called with `pause`, `go` or `quit`."""
        self._log: deque[ChatLine] = deque(maxlen=_MOST_LINES)
        self._said = 0
        keyboard.watchers.append(self.see)

    def see(self, view: View) -> None:
        """Take in the next view. A scene holds only the latest talk, so all of it is kept here."""
        self.scene = self.lens.scene(view, self.keyboard.tried())
        self._log += self.lens.scenes.fresh
        self._said += len(self.lens.scenes.fresh)

    def show(self, phase: str, **more: Any) -> None:
        """Show the game as it stands, in this phase."""
        self.page.show(self.state(phase) | more)

    def state(self, phase: str) -> dict[str, Any]:
        """The game as it stands, as a message of this phase."""
        shown = {"phase": phase, "scene": self.scene, "said": self._said, "prompt": self.keyboard.prompt()}
        return shown | self.lens.panels() | ({"walk": self._walk()} if phase == "playing" else {})

    def _walk(self) -> dict[str, Any] | None:
        """What the page needs to show its own chef ahead of the scene. None while it may not move."""
        view, scenes = self.keyboard.view, self.lens.scenes
        if not self._walks or view is None or view.chef is None or view.teamwork.turns != "simultaneous":
            return None
        own = view.state.chefs[view.chef]
        return (
            {
                "pos": own.pos,
                "facing": own.facing,
                "others": [chef.pos for chef in view.state.chefs if chef is not own],
                "heard": self._steps_heard,
                "queued": [action for action in self.keyboard.taps.queue if action in STEPS],
                "own": scenes.own,
                "poses": scenes.poses(view, view.chef),
            }
            if view.may_act
            else None
        )

    def about(self, other: "WebPlayer") -> dict[str, Any]:
        """Somebody who is waited for: their name, whether their page has gone, and the link to send them."""
        seat, is_away = other.seat or 0, not other.page.link
        return {
            "name": self.lens.names[seat],
            "away": is_away,
            "token": self.invites.get(seat) if is_away else None,
        }

    def linked(self, up: bool) -> None:
        self.keyboard.linked(up)
        self._steps_heard = 0
        if self.page.link:
            self.page.link.send({"log": list(self._log), "said": self._said})
        self.on_link()

    def hear(self, message: wire.PageMessage) -> None:
        keyboard, shown = self.keyboard, self.page.shown
        match message:
            case wire.Key(type="down") if shown["phase"] in _LIVE:
                if keyboard.press(browser_key(message.code)) == "pause":
                    self.on_command("pause")
                elif shown["phase"] == "playing" and keyboard.prompt() != shown["prompt"]:
                    self.show("playing")
            case wire.Walk():
                self._steps_heard = message.number
                if shown["phase"] == "playing":
                    keyboard.taps.step(Action(message.way))
            case wire.Key():
                keyboard.release(browser_key(message.code))
            case wire.Chat() if shown["phase"] in (*_LIVE, "paused"):
                keyboard.say(message.text, message.seconds)
            case wire.Focus():
                keyboard.focused = message.on
                keyboard.release_all()
            case wire.Pong():
                keyboard.pong(message.ping)
            case wire.Click(type="go" | "quit") if shown["phase"] == "paused":
                self.on_command(message.type)


def is_undelayed(seat: SeatSetup) -> bool:
    """Whether a page may show this seat's steps at once. That would hide a delay which is set on purpose."""
    return seat.see.none and seat.act.none
