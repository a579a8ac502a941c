"""TOML settings, checked once at the edge, with errors that name the place and a likely fix."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)

from coplay.errors import BadInput
from coplay.files.locations import SettingError, Source, message
from coplay.files.text import read_text


def fold(value: Any) -> Any:
    """Normalise a name for comparison.

    Args:
        value: A name. Anything but text is returned as it is.

    Returns:
        The name in lower case, with underscores for spaces.
    """
    return "_".join(value.lower().split()) if isinstance(value, str) else value


def is_option(key: object) -> bool:
    """Whether a setting's key is written `options.KEY`, and so is meant for a model's provider."""
    return isinstance(key, str) and key.strip().lower().startswith("options.")


def fold_key(key: str) -> str:
    """A setting's key as we compare it. The name of a provider's option keeps its letter case."""
    return "options." + key.strip().partition(".")[2] if is_option(key) else str(fold(key))


Folded = BeforeValidator(fold)
_LONGEST_LINE = 240
_NAME = r"^\w[\w-]*$"
Name = Annotated[str, StringConstraints(pattern=_NAME, max_length=64), Folded]

# Where pydantic's wording speaks of Python and not of the file.
_WANTED = {
    _NAME: "a name is made of letters, digits, _ and -",
    "tuple_type": "write a list in square brackets",
    "dict_type": "write a table of keys and values",
    "model_type": "write a table of keys and values",
}
# What the eye passes over in a line that is not TOML.
_PASTED = {
    r"^\s*```": "Remove the ``` lines.",
    r'^\s*\{"': "This looks like JSON. Is it the right file?",
    "[“”‘’]": "Use straight quotes.",
    "\N{NO-BREAK SPACE}": "The line has a no-break space. Type a plain one.",
    r'".*\\': "Write a path with / in place of \\, or put it in single quotes.",
}


def milliseconds(text: Any) -> int:
    """Read a length of time.

    Args:
        text: Such as `250ms`, `2s`, `1.5 s` or `0`.

    Returns:
        Whole milliseconds, rounded up.

    Raises:
        ValueError: It is not a time, is negative or has no unit.
    """
    found = re.fullmatch(r"(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})\s*(ms|s)?", str(text).strip().lower())
    if not found or (not found[2] and Decimal(found[1])):
        raise ValueError(
            f"{text!r} is not a time. Write one that is not negative, with its unit: 250ms or 2s"
        )
    return int((Decimal(found[1]) * (1000 if found[2] == "s" else 1)).to_integral_value("ROUND_CEILING"))


def _time(text: Any) -> str:
    milliseconds(text)
    return str(text).strip().lower()


Time = Annotated[str, BeforeValidator(_time)]
"""A setting such as `250ms`, checked and kept as text. `milliseconds` reads it."""


def suggest(word: str, known: Iterable[str]) -> str:
    """Offer a fix for an unknown name.

    Args:
        word: What the user wrote.
        known: The valid names.

    Returns:
        A sentence that offers the nearest name, or lists them all.
    """
    names = sorted(known)
    if near := difflib.get_close_matches(word.lower()[:100], names, n=1):
        return f"Did you mean {near[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "None is defined."


class UnknownKey(SettingError):
    """Its key gives the line, and is not repeated before the cause."""


class Settings(BaseModel):
    """A frozen table of settings. Keys may be in any letter case, and unknown ones are refused."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        folded = {fold(key): value for key, value in data.items()}
        if len(folded) < len(data):
            raise ValueError("a key is given twice, in different letter case. Remove one")
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in folded:
            if key not in known:
                raise UnknownKey(f"unknown key {key!r}. {suggest(str(key), known)}", str(key))
        return folded


M = TypeVar("M", bound=BaseModel)


def validate(model: type[M], data: Any, where: object) -> M:
    """Check data against a pydantic model.

    Args:
        model: The model's class.
        data: The data from outside.
        where: What names its source in an error. A `Source` adds the line.

    Returns:
        The model's instance.

    Raises:
        BadInput: The data does not fit. The message is about the first fault.
    """
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise BadInput(_explained(error.errors()[0], where)) from None


def _explained(error: Mapping[str, Any], where: object) -> str:
    keys = [key for key in error["loc"] if key != "[key]"]
    raised = error.get("ctx", {}).get("error")
    if isinstance(raised, UnknownKey) and isinstance(where, Source):
        where = where.locate([*keys, *raised.keys])
    if error["type"] == "value_error":
        cause = error["msg"].removeprefix("Value error, ")
    elif error["type"] == "missing":
        cause = "this key is missing. Add it"
    elif error["type"] == "too_long":
        cause = f"there are more entries than the limit of {error['ctx']['max_length']}. Remove some"
    elif error["type"] == "too_short":
        cause = f"this needs {error['ctx']['min_length']} or more entries"
    else:
        wanted = _WANTED.get(error["type"]) or error["msg"][0].lower() + error["msg"][1:]
        wanted = _WANTED.get(error.get("ctx", {}).get("pattern"), wanted)
        cause = f"{wanted}, not {error['input']!r:.60}"
    return message(where, keys, cause)


def read_toml(path: Path) -> dict[str, Any]:
    """Read a TOML file.

    Args:
        path: The file.

    Returns:
        Its table, with the top-level keys normalised by `fold`.

    Raises:
        BadInput: It cannot be read, is not TOML or gives a key twice.
    """
    return parse_toml(read_text(path), path)


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    """Read TOML text.

    Args:
        text: The text.
        path: The file to name in an error.

    Returns:
        Its table, with the top-level keys normalised by `fold`.

    Raises:
        BadInput: It is not TOML or gives a key twice.
    """
    try:
        table = tomllib.loads(text)
        _refuse_twins(table, path)
    except BadInput:
        raise
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: not valid TOML: {error}. {_toml_fix(text, error)}") from None
    return {fold(key): value for key, value in table.items()}


def _toml_fix(text: str, error: Exception) -> str:
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    fixes = (fix for marks, fix in _PASTED.items() if re.search(marks, line))
    return next(fixes, "Check the quotes and brackets there.")


def _refuse_twins(table: Mapping[str, Any], path: Path) -> None:
    spellings: dict[str, str] = {}
    for key, value in table.items():
        if (twin := spellings.setdefault(fold(key), key)) != key:
            raise BadInput(f"{path}: {twin!r} and {key!r} are one key, given twice. Remove one.")
        if isinstance(value, Mapping):
            _refuse_twins(value, path)


def as_toml(table: Mapping[str, Any]) -> str:
    """A table as TOML, with each short list on one line, as people write it, and a grid's rows apart."""
    import tomli_w

    def joined(found: re.Match[str]) -> str:
        line = f"{found[1]} = [" + found[2].replace(",\n    ", ", ").strip().removesuffix(",") + "]"
        return found[0] if found[1] == "grid" or len(line) > _LONGEST_LINE else line

    return re.sub(r"(?m)^(.*) = \[\n((?:    [^ \[\]\n].*,\n)+)\]", joined, tomli_w.dumps(table))


def merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Lay one table of settings over another.

    Args:
        under: The defaults.
        over: The settings that win.

    Returns:
        A new table. Tables within are merged key by key, and any other value is replaced.
    """
    result = {fold(key): value for key, value in under.items()}
    for key, value in over.items():
        old = result.get(fold(key))
        both = isinstance(old, Mapping) and isinstance(value, Mapping)
        result[fold(key)] = merged(old or {}, value) if both else value
    return result
