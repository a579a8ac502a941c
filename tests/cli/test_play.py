import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from real_parts import need, program

from coplay import Action
from coplay.match.recording import open_recording
from coplay.skills.fast_mind import UNSTEERED, FastMind

COPLAY = [sys.executable, "-m", "coplay"]
KEYS = {"N": "Up", "S": "Down", "E": "Right", "W": "Left", "I": "space"}
NO_DISPLAY = {
    k: v
    for k, v in os.environ.items()
    if k not in ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")
}


@pytest.fixture
def display():
    """The environment for a program on an X server of the test's own."""
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1024x768x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield {**NO_DISPLAY, "DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


class Onlooker:
    """Follows the recording as it grows, as a person follows the screen, and picks seat 1's next key."""

    def __init__(self, path):
        self.world = open_recording(path).world
        self.state, self.events, self.presses = self.world.start(0), [], 0
        self._path, self._cook = path, FastMind(self.world, 0, 0)

    def look(self):
        for text in self._path.read_text(encoding="utf-8").split("\n")[self.state.tick + 1 : -1]:
            actions = [Action(letter) for letter in json.loads(text)["actions"]]
            self.state, events = self.world.step(self.state, actions)
            self._cook.watch(self.state, events)
            self.events += [event.kind for event in events if event.chef == 0]
            self.presses += actions[0] != Action.STAY
        return self

    def next_key(self):
        return KEYS.get(self._cook.walk(self.state, self._cook.choose(self.state, UNSTEERED)))


def test_real_key_presses_cook_and_serve_a_soup_beside_dual(display):
    give_up = time.monotonic() + 300

    def press(*keys):
        subprocess.run(
            [program("xdotool"), "mousemove", "512", "40", "mousemove", "512", "384", "key", *keys],
            env=display,
            check=True,
        )

    def until(condition, meanwhile=lambda: None):
        while not condition():
            assert game.poll() is None or condition(), game.stderr.read()
            assert time.monotonic() < give_up
            meanwhile()
            time.sleep(0.02)

    def started():
        return [path for path in Path("games").glob("*.jsonl") if path.read_bytes().count(b"\n") > 1]

    # Here seat 1 alone reaches the pots and the window, and seat 2 alone the onions and the plates.
    options = ["forced_coordination", "--tick", "40ms", "--ticks", "100000", "--out", "games", "--json"]
    with subprocess.Popen(
        [*COPLAY, "play", *options], env=display, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as game:
        try:
            until(lambda: Path("games").exists(), lambda: press("space"))
            until(started)
            onlooker = Onlooker(started()[0])

            def cook():
                before = onlooker.look().presses
                if key := onlooker.next_key():
                    press(key)
                    until(lambda: onlooker.look().presses > before)

            until(lambda: "served" in onlooker.events, cook)
            press("Escape", "q")
            until(lambda: game.poll() is not None, lambda: press("Escape"))
            output = game.stdout.read()
        finally:
            game.kill()

    result = json.loads(output)
    assert (game.returncode, result["team"]["deliveries"]) == (0, 1)
    assert onlooker.events.count("loaded") >= 3
    assert [seat["name"] for seat in result["seats"]] == ["keyboard", "dual"]
    assert subprocess.run([*COPLAY, "replay", result["recording"], "--verify"]).returncode == 0


def test_with_no_display_it_says_so_and_names_coplay_run():
    need(sys.platform == "linux", "only Linux can be without a display")
    done = subprocess.run([*COPLAY, "play"], env=NO_DISPLAY, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (1, "")
    assert "no display" in done.stderr and "coplay run" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "options",
    [
        ["crampd_room"],
        ["--seat", "duel"],
        ["--set", "talk=loud"],
        ["--seat", "keyboard,keys=none.toml"],
        ["--seat", "remote"],
    ],
)
def test_a_mistake_is_refused_before_a_window_opens(options, monkeypatch):
    from coplay.cli.app import main

    monkeypatch.setattr("coplay.games.window.Window", None)
    with pytest.raises(SystemExit) as stopped:
        main(["play", *options])
    assert stopped.value.code == 2
