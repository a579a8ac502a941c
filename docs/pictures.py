"""Draws docs/images/kitchens/ and docs/images/playing/. Run it as `python docs/pictures.py`."""

import tempfile
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from PIL import Image

from coplay.files.shipped import shipped
from coplay.games.menu import GameMenu
from coplay.games.par import par_of
from coplay.games.seats import resolve_seat
from coplay.games.setup import prepare
from coplay.games.window import WindowMenu, sitting_for
from coplay.games.window_keys import keyboards_for
from coplay.match.recording import open_recording
from coplay.match.view import View
from coplay.ui.scene.ending import Par
from coplay.ui.window.end_screen import EndScreen
from coplay.ui.window.pictures import render, screenshot
from coplay.ui.window.play import Play
from coplay.ui.window.ready import Ready
from coplay.ui.window.replay import Viewer
from coplay.worlds.load import load_world

IMAGES = Path(__file__).parent / "images"
KEYS = {"N": "up", "S": "down", "E": "right", "W": "left", "I": "space"}


def save(image: Image.Image, name: str) -> None:
    path = IMAGES / f"{name}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE).save(
        path, optimize=True
    )


def draw_kitchens() -> None:
    for name in shipped("worlds"):
        world = load_world(name)
        save(render(world, world.start(0), cell=56), f"kitchens/{name}")


def draw_screens(recording: Path) -> None:
    """The screens of one game beside `dual`, in which the `typical` proxy presses the person's keys."""
    save(screenshot(WindowMenu(GameMenu((), {}, {})).picker), "playing/picker")
    setup = prepare("phone_orders", ["keyboard", "dual"])
    keyboards = keyboards_for(setup)
    keyboard, sitting = keyboards[0], sitting_for(setup, 0, keyboards)
    save(screenshot(Ready(sitting, "")), "playing/ready")

    proxy = resolve_seat("typical").make("virtual")  # type: ignore[misc]
    proxy.start(setup.world, 0, 0)

    def press_keys(view: View) -> None:
        if view.now == setup.world.ticks:
            return
        proxy.see(view)
        turn = proxy.collect()
        if turn and (key := KEYS.get(turn.action)):
            keyboard.press(key)
            keyboard.release(key)
        for event in view.events:
            if event.kind == "ordered" and event.order and event.order.shown_to:
                keyboard.say(f"A {event.order.dish.replace('_', ' ')} for the phone, please")

    keyboard.watchers.append(press_keys)
    seats = (setup.seats[0].seated(keyboard), setup.seats[1])
    with replace(setup, seats=seats).game(0, "virtual", recording) as game:
        game.watchers.append(lambda frame: sitting.watch(frame, game.match.teamwork))
        game.show()
        while not game.over:
            if game.tick().tick == 200:
                screen = Play(sitting, lambda: "", may_pause=True, counts_down=False)
                save(screenshot(screen), "playing/game")
        par: Future[Par | None] = Future()
        par.set_result(par_of(setup, [0], 0))
        ending = EndScreen(sitting, "Time's up!", "", ("again", "choose"), lambda feedback: None, par=par)
        save(screenshot(ending), "playing/ending")
    viewer = Viewer(open_recording(recording))
    viewer.seek(290)
    save(screenshot(viewer), "playing/replay")


if __name__ == "__main__":
    draw_kitchens()
    with tempfile.TemporaryDirectory() as folder:
        draw_screens(Path(folder) / "game.jsonl")
