"""Users' own classes, named as `module:Class`: loading them, their options, and their source."""

import dis
import hashlib
import importlib
import inspect
import pickle
import sys
import sysconfig
import typing
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from pydantic import PydanticSchemaGenerationError, TypeAdapter, ValidationError

from coplay.errors import BadInput, Failure
from coplay.files.settings import fold, suggest
from coplay.files.tracebacks import traceback_of_error

_INSTALLED = (*(sysconfig.get_path(each) for each in ("stdlib", "purelib")), str(Path(__file__).parents[1]))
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


def given_name(seat: Any) -> str:
    """A name by which this process finds a class, or a class whose instances are copies of an object.

    Raises:
        BadInput: The object cannot be copied.
    """
    made = seat if isinstance(seat, type) else _copier(seat)
    name = name_of(made)
    if getattr(sys.modules.get(made.__module__), made.__qualname__, None) is not made:
        if made is seat:  # One function may make many classes of one name.
            name += "." + hashlib.blake2b(repr(_essence(made, set())).encode(), digest_size=3).hexdigest()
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


def portable(made: Any, name: str) -> Any:
    """What to send another process for a class: its name, unless it is a script's or a notebook's own."""
    return made if name.startswith("__main__:") or "." in name.partition(":")[2] else name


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


def source_hash(made: Any) -> str:
    """Changes with the class's module, and with the user's other modules that it imports."""
    digest = hashlib.blake2b(digest_size=8)
    module = sys.modules.get(made.__module__)
    if module and getattr(module, "__file__", None) and module.__name__ != "__main__":
        for path in sorted(set(_own_files(module, set()))):
            digest.update(path.read_bytes())
    else:  # A notebook's class has no file, and a script's shares one with the code that runs the sweep.
        digest.update(repr(_essence(made, set())).encode())
    return digest.hexdigest()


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


def _own_files(module: ModuleType, seen: set[str]) -> Iterator[Path]:
    """Its file, and those of the modules that it uses from its own package or from no installed one."""
    seen.add(module.__name__)
    yield Path(module.__file__ or "")
    for value in list(vars(module).values()):
        used = inspect.getmodule(value) if callable(value) or inspect.ismodule(value) else None
        file = getattr(used, "__file__", None)
        if used is None or file is None or used.__name__ in seen:
            continue
        package = used.__name__.partition(".")[0]
        installed = "site-packages" in file or any(Path(file).is_relative_to(each) for each in _INSTALLED)
        if not installed or "coplay" != package == module.__name__.partition(".")[0]:
            yield from _own_files(used, seen)


def _essence(member: object, seen: set[int]) -> object:
    """Instructions and plain values, with no address or line number in them.

    A function brings in what it names from its script or notebook, so that a change to a helper counts.
    """
    if inspect.isfunction(member) or isinstance(member, type):
        if id(member) in seen:
            return member.__qualname__
        seen.add(id(member))
    if isinstance(member, type):
        own = inspect.getmembers_static(member)
        kept = [(name, each) for name, each in own if not name.startswith("__") or inspect.isfunction(each)]
        return _essence(kept, seen)
    if inspect.isfunction(member):
        parts = [member.__code__, member.__defaults__, member.__kwdefaults__, _named_by(member)]
        return _essence([*parts, *inspect.getclosurevars(member).nonlocals.values()], seen)
    if isinstance(member, staticmethod | classmethod | property):
        return _essence(member.fget if isinstance(member, property) else member.__func__, seen)
    if isinstance(member, CodeType):
        return member.co_code, member.co_names, _essence(member.co_consts, seen)
    if isinstance(member, tuple | list | dict):
        return [_essence(each, seen) for each in (member.items() if isinstance(member, dict) else member)]
    if isinstance(member, set | frozenset):
        return sorted(repr(_essence(each, seen)) for each in member)
    if hasattr(member, "tobytes"):  # An array.
        return hashlib.blake2b(member.tobytes()).hexdigest()
    return member if isinstance(member, str | int | float) else None


def _named_by(function: FunctionType) -> list[object]:
    """The values, functions and classes of `__main__` that a function of `__main__` uses."""

    def names(code: CodeType) -> Iterator[str]:
        yield from (each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL")
        for inner in code.co_consts:
            yield from names(inner) if isinstance(inner, CodeType) else ()

    if function.__module__ != "__main__":
        return []
    used = (function.__globals__.get(name) for name in names(function.__code__))
    return [each for each in used if not callable(each) or getattr(each, "__module__", "") == "__main__"]
