"""Users' own classes, named as `module:Class`: loading them, and their options."""

import hashlib
import importlib
import inspect
import pickle
import sys
import typing
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import PydanticSchemaGenerationError, TypeAdapter, ValidationError

from coplay.errors import BadInput, Failure
from coplay.files.settings import fold, suggest
from coplay.files.tracebacks import traceback_of_error

_given: dict[str, type] = {}
"""Classes that came as objects, by name. No import would find one from a function's body."""


def load_class(name: str) -> Any:
    """Import a class. A module in the current folder is found too, as it would be by `python -m`.

    Raises:
        BadInput: The module cannot be imported, or has no such class.
    """
    if name in _given:
        return _given[name]
    module_name, _, class_name = name.partition(":")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    if module_name not in sys.modules:
        importlib.invalidate_caches()
    try:
        module = importlib.import_module(module_name.removesuffix(".py"))
    except Exception as error:
        hint = traceback_of_error(error) or " The module must be installed or in the current folder."
        raise BadInput(
            f"{name}: importing {module_name!r} raised {type(error).__name__}: {error}.{hint}"
        ) from error
    if not callable(found := getattr(module, class_name, None)):
        classes = [key for key, value in vars(module).items() if isinstance(value, type)]
        raise BadInput(f"{name}: the module has no class {class_name!r}. {suggest(class_name, classes)}")
    return found


def name_of(made: type) -> str:
    """A class as `module:Class`."""
    return f"{made.__module__}:{made.__qualname__}"


def own_class(made: Any) -> str:
    """The name of a user's class, by which a sweep knows to watch what it loads. Empty for coplay's own."""
    name = next((name for name, each in _given.items() if each is made), name_of(made))
    return "" if name.startswith("coplay.") and not travels_by_value(name) else name


def given_name(seat: Any, taken: dict[str, Any]) -> str:
    """A name by which this process finds a class, or a class whose instances are copies of an object.

    Args:
        seat: The class or the object.
        taken: What has been named so far in the same experiment. One function may make many classes of one
            name, and they are numbered. This one is added.

    Raises:
        BadInput: The object cannot be copied.
    """
    made = seat if isinstance(seat, type) else _copier(seat)
    plain = name_of(made)
    if getattr(sys.modules.get(made.__module__), made.__qualname__, None) is made:
        return plain
    names = (
        f"{plain}.{number}" if number > 1 or "." not in made.__qualname__ else plain for number in count(1)
    )
    name = next(each for each in names if taken.setdefault(each, seat) is seat)
    _given[name] = made
    return name


def _copier(original: object) -> type:
    """The pickle passes only to this process's own workers."""
    import cloudpickle

    parent = type(original)
    try:
        snapshot = cloudpickle.dumps(original)
        state = hashlib.blake2b(cloudpickle.dumps(original.__getstate__()), digest_size=3).hexdigest()
    except Exception as error:
        raise BadInput(
            f"{name_of(parent)}: each game needs a copy of it, and none can be made: {error}. Give its class."
        ) from None
    members = {"__module__": parent.__module__, "__qualname__": f"{parent.__qualname__}.{state}"}
    return type(parent.__name__, (parent,), members | {"__new__": lambda cls: pickle.loads(snapshot)})


def travels_by_value(name: str) -> bool:
    """Whether no import finds the class of this name: it is a script's, a notebook's or an object's."""
    return name.startswith("__main__:") or "." in name.partition(":")[2]


def portable(made: Any, name: str) -> Any:
    """What to send another process for a class: its name, if an import finds it."""
    return made if travels_by_value(name) else name


def instantiate(made: Any, arguments: Mapping[str, Any] | None = None) -> Any:
    """An instance of a class, or of the class with this name, made with these options.

    Raises:
        BadInput: There is no such class, or an option does not fit it.
        Failure: Its constructor raised.
    """
    name, made = (made, load_class(made)) if isinstance(made, str) else (name_of(made), made)
    converted = converted_arguments(made, arguments or {}, name)
    try:
        return made(**converted)
    except Exception as error:
        cause = f"{type(error).__name__} when it was created: {error}{traceback_of_error(error)}"
        raise Failure(f"{name} raised {cause}") from error


def options_of(made: Any) -> dict[str, inspect.Parameter]:
    """The parameters that a constructor takes by name, by their folded names. `**` stands for any other."""
    if isinstance(made, type) and all(
        getattr(made, e) is getattr(object, e) for e in ("__init__", "__new__")
    ):
        return {}  # `inspect` would parse the text of `object`'s signature, which is slow.
    with suppress(ValueError):
        return {
            "**" if each.kind == each.VAR_KEYWORD else fold(each.name): each
            for each in inspect.signature(made).parameters.values()
            if each.kind not in (each.POSITIONAL_ONLY, each.VAR_POSITIONAL)
        }
    return {}


def converted_arguments(
    made: Any,
    options: Mapping[str, Any],
    where: str,
    others: Iterable[str] = (),
    supplied: Container[str] = (),
) -> dict[str, Any]:
    """Options as a constructor's arguments, each converted by its annotation or else by its default.

    Args:
        made: The class.
        options: Text from a command line, or values from a file.
        where: The seat, for errors.
        others: The seat's other keys, to offer in place of a mistyped one.
        supplied: The parameters that the caller fills in itself.

    Raises:
        BadInput: An option is unknown, missing or of the wrong type.
    """
    parameters, arguments = options_of(made), {}
    for key, value in options.items():
        if (parameter := parameters.get(key) or parameters.get("**")) is None:
            raise BadInput(f"{where}: unknown key {key!r}. {suggest(key, (*parameters, *others))}")
        try:
            arguments[parameter.name if key in parameters else key] = _converted(made, parameter, value)
        except ValidationError as error:
            wanted = error.errors()[0]["msg"]
            raise BadInput(f"{where}: {key}: {wanted[0].lower()}{wanted[1:]}, not {value!r:.60}.") from None
        except PydanticSchemaGenerationError:
            raise BadInput(
                f"{where}: {key} cannot be given as text. Annotate it with a plain type."
            ) from None
    for key, parameter in parameters.items():
        if (
            key != "**"
            and key not in options
            and key not in supplied
            and parameter.default is parameter.empty
        ):
            raise BadInput(f"{where}: its constructor needs {key}. Add ,{key}=VALUE to the seat.")
    return arguments


def _converted(made: Any, parameter: inspect.Parameter, value: Any) -> Any:
    wanted = parameter.annotation
    if isinstance(wanted, str):
        wanted = typing.get_type_hints(made if inspect.isfunction(made) else made.__init__)[parameter.name]
    if wanted is parameter.empty:
        wanted = type(parameter.default) if isinstance(parameter.default, int | float | str) else Any
    adapter = TypeAdapter(wanted)
    text = str(value)
    # Text may also stand for nothing, for a whole number among literals, or for a list joined by + or spaces.
    others = [text, text.replace("+", " ").split(), *([int(text)] if text.isdecimal() else [])]
    for reading in [*([None] if text.lower() == "none" else []), value, *others]:
        with suppress(ValidationError):
            return adapter.validate_python(reading)
    return adapter.validate_python(value)
