"""Draws docs/images/kitchens/ and docs/images/playing/. Run it as `python docs/pictures.py`.

The README's GIF is made by:

    coplay run phone_orders --seat informative --seat dual --seed 1 --out film
    coplay replay film/*.jsonl --gif docs/images/play.gif --from 35 --to 135
"""

import tempfile
import time
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from PIL import Image

from coplay.files.shipped import shipped
from coplay.games.menu import GameMenu
from coplay.games.par import par_of
from coplay.games.rounds import Round
from coplay.games.seats import resolve_seat
from coplay.games.setup import prepare
from coplay.games.window import local_game
from coplay.match.recording import open_recording
from coplay.match.view import View
from coplay.ui.scene.ending import Award, RoundResult, against_par
from coplay.ui.window.end_screen import EndScreen
from coplay.ui.window.picker import Picker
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
    menu = GameMenu((), {}, {})
    stars = [3, 2, *[0] * len(menu.levels)]
    picker = Picker(menu.levels, stars, menu.partners, menu.speeds, menu.chosen._replace(level=2))
    save(screenshot(picker), "playing/picker")
    setup = prepare("phone_orders", ["keyboard", "dual"])
    sitting = local_game(round_ := Round.of(setup, 0, recording))
    keyboard = sitting.keyboards[0]
    save(screenshot(Ready(sitting, round_.level, "")), "playing/ready")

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
        award, score, par = Future[Award | None](), game.match.state.score, par_of(setup, [0], 0)
        award.set_result(par and against_par(score, par))
        result = RoundResult("Time's up!", score, ("quit", "choose", "again"))
        ending = EndScreen(sitting, result, lambda feedback: None, award)
        for _ in range(5):  # The stars land one by one.
            ending.update()
            time.sleep(0.45)
        save(screenshot(ending), "playing/ending")
    viewer = Viewer(open_recording(recording))
    viewer.seek(290)
    save(screenshot(viewer), "playing/replay")


if __name__ == "__main__":
    draw_kitchens()
    with tempfile.TemporaryDirectory() as folder:
        draw_screens(Path(folder) / "game.jsonl")
