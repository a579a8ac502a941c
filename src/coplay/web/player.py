"""One person's side of a game: their keys go to their seat, and their seat's views to their page."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import Any

from coplay.games.setup import Setup
from coplay.human_input.keyboard.keymap import browser_key
from coplay.match.view import Frame, View
from coplay.ui.scene.minds import Minds
from coplay.ui.scene.scene import ChatLine, Scene, Scenes
from coplay.web import wire
from coplay.web.page import Page
from coplay.web.seats import BrowserSeat
from coplay.worlds.state import State

_MOST_LINES = 1000
_LIVE = ("countdown", "playing")


class Lens:
    """Turns a game into what one page is shown. This one hides nothing that the seat may know.

    Args:
        setup: The game.
        names: What the seats are called on this page.
        mind_panel: Whether to follow the minds.
    """

    def __init__(self, setup: Setup, names: Sequence[str], mind_panel: bool = True) -> None:
        self._scenes = Scenes(setup.world, names)
        self._minds = Minds([spec.setup for spec in setup.seats], setup.world.tick_ms) if mind_panel else None

    def scene(self, view: View, tried: Mapping[int, State]) -> Scene:
        """The scene of the seat's next view. `tried` is as `Keyboard.tried` gives it."""
        return self._scenes.see(view, tried=tried)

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
    """Joins a page to a seat. With no `seat`, the person looks on, and their keys work only the screen."""

    def __init__(self, page: Page, seat: int | None, keyboard: BrowserSeat, lens: Lens) -> None:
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
        self.scene = scene = self.lens.scene(view, self.keyboard.tried())
        last = self._log[-1] if self._log else None
        if scene["chat"] and scene["chat"][-1] is not last:
            fresh = list(takewhile(lambda line: line is not last, reversed(scene["chat"])))
            self._log += reversed(fresh)
            self._said += len(fresh)

    def show(self, phase: str, **more: Any) -> None:
        """Show the game as it stands, in this phase."""
        self.page.show(self.state(phase) | more)

    def state(self, phase: str) -> dict[str, Any]:
        """The game as it stands, as a message of this phase."""
        shown = {"phase": phase, "scene": self.scene, "said": self._said, "prompt": self.keyboard.prompt()}
        return shown | self.lens.panels()

    def linked(self, up: bool) -> None:
        self.keyboard.linked(up)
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
