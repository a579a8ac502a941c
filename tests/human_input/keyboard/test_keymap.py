from pathlib import Path

import pytest

from coplay import BadInput
from coplay.files.shipped import shipped
from coplay.human_input.keyboard.keymap import COMMANDS, browser_key, load_keymap

MINE = """
kind = "keymap"
[keys]
north = "i"
south = "k"
west = "j"
east = "l"
interact = ["space", "left shift"]
"""


def load(text, encoding="utf-8"):
    Path("mine.toml").write_bytes(text.encode(encoding))
    return load_keymap("mine.toml")


def test_the_solo_map_has_a_key_for_every_command():
    assert set(load_keymap("solo").keys) == set(COMMANDS)


@pytest.mark.parametrize("name", shipped("human_input/keys"))
def test_every_shipped_key_has_the_name_that_pygame_gives_it(name):
    from coplay.ui.window.display import Window, pygame

    with Window():
        for key in load_keymap(name).commands():
            assert pygame.key.name(pygame.key.key_code(key)) == key


def test_a_file_as_people_save_it_reads_the_same():
    assert load(MINE.upper().replace("\n", " \r\n"), "utf-16") == load(MINE)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MINE + 'hlat = "h"', "Did you mean 'halt'"),
        (MINE + 'halt = "spcae"', "Did you mean 'space'"),
        (MINE + 'halt = "i"', "given to north and to halt"),
        (MINE.replace('north = "i"\n', ""), "north has no key"),
        (MINE.replace("keymap", "persona"), "not a key map"),
        (MINE + "halt = 3", "halt"),
    ],
)
def test_a_bad_key_map_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        load(text)


def test_a_browsers_keys_get_our_names():
    codes = ["ArrowUp", "KeyW", "Digit1", "Space", "Enter", "Escape", "ShiftRight", "Equal", "Numpad1", "F1"]
    assert [browser_key(code) for code in codes] == [
        "up",
        "w",
        "1",
        "space",
        "return",
        "escape",
        "right shift",
        "=",
        "[1]",
        "f1",
    ]
