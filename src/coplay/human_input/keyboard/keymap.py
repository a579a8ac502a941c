"""Key maps: which key gives which command."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, field_validator, model_validator

from coplay.errors import BadInput
from coplay.files.settings import Folded, Settings, fold, read_toml, suggest, validate
from coplay.files.shipped import find

Command = Literal[
    "north", "south", "west", "east", "interact",
    "chat", "tasks", "more", "errands", "way", "routine", "tell", "forbid", "cancel", "lift",
    "why", "abilities", "needs", "advice", "address",
    "approve", "disapprove", "watch", "veto", "replace", "halt", "takeover",
    "read", "claim",
    "slower", "quicker", "mind", "rate", "mute", "help", "pause",
]  # fmt: skip
COMMANDS: tuple[Command, ...] = get_args(Command)
SCREEN_COMMANDS = frozenset({"mind", "rate", "mute", "help", "pause"})
"""These belong to the screen and to no seat, so two people may share their keys."""

_NAMED_KEYS = (
    *("up", "down", "left", "right", "space", "return", "tab", "escape", "backspace", "delete", "insert"),
    *("home", "end", "page up", "page down", "caps lock", "enter"),
    *(f"{side} {key}" for side in ("left", "right") for key in ("shift", "ctrl", "alt")),
    *(f"f{number}" for number in range(1, 13)),
    *(f"[{key}]" for key in "0123456789+-*/."),
)
_BROWSER_CODES = {
    **{"Enter": "return", "NumpadEnter": "enter", "NumpadAdd": "[+]", "NumpadSubtract": "[-]"},
    **{"PageUp": "page up", "PageDown": "page down", "ShiftLeft": "left shift", "ShiftRight": "right shift"},
    **{
        "ControlLeft": "left ctrl",
        "ControlRight": "right ctrl",
        "AltLeft": "left alt",
        "AltRight": "right alt",
    },
    **{"Minus": "-", "Equal": "=", "Comma": ",", "Period": ".", "Slash": "/", "Semicolon": ";", "Quote": "'"},
    **{"BracketLeft": "[", "BracketRight": "]", "Backslash": "\\", "Backquote": "`", " ": "space"},
    **{f"Numpad{digit}": f"[{digit}]" for digit in range(10)},
}
_CAPS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "return": "Enter", "escape": "Esc", "-": "−"}


def browser_key(code: str) -> str:
    """Our name for a browser's `KeyboardEvent.code` or `.key`, such as `ArrowUp` or `KeyW`."""
    return _BROWSER_CODES.get(code) or re.sub(r"^(Arrow|Key|Digit)", "", code).lower()


def cap(key: str) -> str:
    """What is printed on a key."""
    if len(key) == 3 and key.startswith("["):
        return f"Pad {key[1]}"
    return _CAPS.get(key, key.title())


def _key(text: str) -> str:
    key = " ".join(text.lower().replace("_", " ").split()) if len(text) > 1 else text.lower()
    if key not in _NAMED_KEYS and (len(key) != 1 or key.isspace()):
        raise ValueError(f"{text!r} is not a key. {suggest(key, _NAMED_KEYS)}")
    return key


Keys = Annotated[
    tuple[Annotated[str, AfterValidator(_key)], ...],
    BeforeValidator(lambda keys: [keys] if isinstance(keys, str) else keys),
]


class Keymap(Settings):
    """A command that is left out has no key."""

    kind: Annotated[Literal["keymap"], Folded]
    about: str = ""
    keys: dict[Annotated[Command, Folded], Keys]

    @field_validator("keys", mode="before")
    @classmethod
    def _known_commands(cls, keys: object) -> object:
        for name in keys if isinstance(keys, dict) else ():
            if fold(name) not in COMMANDS:
                raise ValueError(f"unknown command {name!r}. {suggest(name, COMMANDS)}")
        return keys

    @model_validator(mode="after")
    def _playable(self) -> Self:
        for command in COMMANDS[:5]:
            if not self.keys.get(command):
                raise ValueError(f'keys: {command} has no key. Add one, as in {command} = "k"')
        taken: dict[str, Command] = {}
        for command, keys in self.keys.items():
            for key in keys:
                if taken.setdefault(key, command) != command:
                    raise ValueError(f"keys: {key!r} is given to {taken[key]} and to {command}. Change one")
        return self

    def commands(self) -> dict[str, Command]:
        """The command of each key."""
        return {key: command for command, keys in self.keys.items() for key in keys}

    def caps(self, *commands: Command) -> list[str]:
        """The first key of each of these commands that has one, as printed on it."""
        return [cap(keys[0]) for command in commands if (keys := self.keys.get(command))]

    def without(self, *commands: Command) -> "Keymap":
        """This key map with some commands taken off their keys."""
        return self.model_copy(
            update={"keys": {c: keys for c, keys in self.keys.items() if c not in commands}}
        )


def load_keymap(source: str | Path = "solo", beside: Path = Path()) -> Keymap:
    """The key map of a shipped name or a file."""
    path = find(source, "human_input/keys", "key map", beside)
    table = read_toml(path)
    if fold(table.get("kind")) != "keymap":
        raise BadInput(f'{path}: this is not a key map. One begins with kind = "keymap".')
    return validate(Keymap, table, path)
