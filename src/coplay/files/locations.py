"""Where in a user's files a mistake is."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

Keys = Sequence[str | int]


class SettingError(ValueError):
    """What is wrong with the value under `keys`, and a likely fix. Whoever knows the file adds the place.

    `trail` is text to be found in turn after the key, such as a grid's rows down to the wrong one.
    """

    def __init__(self, cause: str, *keys: str | int, trail: Sequence[str] = ()) -> None:
        super().__init__(cause)
        self.keys = keys
        self.trail = trail


class Source:
    """The texts that one table was merged from, by path. An earlier file overrides a later one."""

    def __init__(self, texts: Mapping[Path, str]) -> None:
        self._texts = texts

    def __str__(self) -> str:
        return str(next(iter(self._texts)))

    def locate(self, keys: Keys, trail: Sequence[str] = ()) -> str:
        """Find where a setting was written.

        Args:
            keys: The path to the setting.
            trail: Text to find in turn after the key.

        Returns:
            The file that has most of the keys, with the line of the last one.
        """
        names = [key for key in keys if isinstance(key, str)]
        found = {path: _follow(text, names) for path, text in self._texts.items()}
        path = max(found, key=lambda path: found[path][0])
        (depth, offset), text = found[path], self._texts[path]
        if not depth:
            return str(path)
        for piece in trail:
            if (at := text.find(piece, offset)) >= 0:
                offset = at + len(piece)
        line = text.count("\n", 0, offset) + 1
        return f"{path}: line {line}"


def message(where: object, keys: Keys, cause: str, trail: Sequence[str] = ()) -> str:
    """Word an error about a setting.

    Args:
        where: What names the file. A `Source` adds the line.
        keys: The path to the setting.
        cause: What is wrong.
        trail: Text to find in turn after the key.

    Returns:
        One line with the place and the cause.
    """
    place = where.locate(keys, trail) if isinstance(where, Source) else str(where)
    dotted = ".".join(str(key + 1 if isinstance(key, int) else key) for key in keys)
    end = "" if cause.endswith((".", "?")) else "."
    return f"{place}: {dotted + ': ' if dotted else ''}{cause}{end}"


def _follow(text: str, names: Sequence[str]) -> tuple[int, int]:
    """How many of these nested keys the text has, and the offset after the last. tomllib keeps no places."""
    text = re.sub(r"(?m)^[ \t]*#.*=.*", lambda comment: " " * len(comment[0]), text)
    first_table = re.search(r"(?m)^[ \t]*\[+[ \t]*[A-Za-z]", text)
    offset = 0
    for depth, name in enumerate(names):
        key = re.escape(name).replace("_", "[_ ]") + r"""["']?[ \t]*"""
        if depth:
            found = re.compile(rf"(?i)(?<![\w-]){key}[=.:\]]").search(text, offset)
        else:
            top = text[: first_table.start()] if first_table else text
            found = re.search(rf"""(?im)^[ \t{{]*["']?{key}[=.:]""", top)
            found = found or re.search(rf"(?im)^[ \t]*\[+[ \t]*{key}(?=[.\]])", text)
        if not found:
            return depth, offset
        offset = found.end()
    return len(names), offset
