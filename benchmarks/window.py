"""With the window open: the delay from a key press to the screen, the lateness of ticks and the frame rate.

It needs a display, such as `xvfb-run -s "-screen 0 1440x900x24" python benchmarks/window.py`.
A press is timed from when it enters SDL's queue until the first frame that shows its effect has been handed
to the display.
"""

import argparse
import random
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from coplay.games.menu import beside_a_person
from coplay.games.setup import prepare
from coplay.games.window import play_once
from coplay.match.game import Game
from coplay.match.view import Frame
from coplay.worlds.load import load_world
from coplay.worlds.state import Action

import pygame  # isort: skip (after coplay.ui, which silences its greeting)


def tap(key: int) -> None:
    for kind in (pygame.KEYDOWN, pygame.KEYUP):
        pygame.event.post(pygame.Event(kind, key=key))


class Stopwatch:
    """Presses one key at a time at random moments, and times each until it is on the screen."""

    def __init__(self, tick_ms: int) -> None:
        self.delays_ms: list[float] = []
        self.late_ms: list[float] = []
        self.flips: list[float] = []
        self._tick_s = tick_ms / 1000
        self._game: Game | None = None
        self._pressed_at = 0.0
        self._played = False
        self._shown = threading.Event()
        self._flip = pygame.display.flip

    def watch(self, game: Game) -> None:
        self._game = game
        game.watchers.append(self._ticked)

    def flip(self) -> None:
        self._flip()
        if self.late_ms:
            self.flips.append(time.perf_counter())
        if self._played:
            self.delays_ms.append(1000 * (time.perf_counter() - self._pressed_at))
            self._played = False
        self._shown.set()

    def press_keys(self) -> None:
        self._shown.wait()
        tap(pygame.K_SPACE)
        chance = random.Random(0)
        while not (self._game and self._game.over):
            time.sleep(chance.uniform(0, self._tick_s))
            if self.late_ms:
                timed, self._pressed_at = len(self.delays_ms), time.perf_counter()
                tap(pygame.K_LEFT if timed % 2 else pygame.K_RIGHT)
                while len(self.delays_ms) == timed and not (self._game and self._game.over):
                    time.sleep(self._tick_s / 4)
        pygame.event.post(pygame.Event(pygame.QUIT))

    def _ticked(self, frame: Frame) -> None:
        self.late_ms.append(frame.late_ms or 0.0)
        self._played = self._played or frame.actions[0] != Action.STAY


def measure(name: str, seconds: float) -> str:
    world = load_world(name)
    setup = prepare(world, beside_a_person(world), {"ticks": round(seconds * 1000 / world.tick_ms)})
    stopwatch, flip = Stopwatch(world.tick_ms), pygame.display.flip
    pygame.display.flip = stopwatch.flip
    threading.Thread(target=stopwatch.press_keys, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        play_once(setup, 0, Path(folder) / "game.jsonl", stopwatch.watch)
    pygame.display.flip = flip
    figures = (
        world.tick_ms,
        *np.percentile(stopwatch.delays_ms, (50, 99)),
        world.tick_ms + 2000 / 60,
        *np.percentile(stopwatch.late_ms, (50, 99)),
        (len(stopwatch.flips) - 1) / (stopwatch.flips[-1] - stopwatch.flips[0]),
    )
    return f"{name:<14}" + "".join(f"{figure:>10.1f}" for figure in figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", default=["cramped_room", "soup_ring", "banquet"])
    parser.add_argument("--seconds", type=float, default=40, help="the length of each game")
    arguments = parser.parse_args()
    titles = ("tick ms", "key p50", "key p99", "key aim", "late p50", "late p99", "frames/s")
    print(f"{'world':<14}" + "".join(f"{title:>10}" for title in titles))
    for world_name in arguments.worlds:
        print(measure(world_name, arguments.seconds), flush=True)
