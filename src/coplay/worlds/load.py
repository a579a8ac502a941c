"""From a name or a path to a world."""

import fnmatch
import glob
import re
from pathlib import Path
from typing import Any

from coplay.errors import BadInput
from coplay.files.locations import Source, message
from coplay.files.settings import fold, merged, parse_toml, read_toml, suggest
from coplay.files.shipped import find, is_path, shipped
from coplay.files.text import read_text
from coplay.worlds.checks import checked_kitchen, checked_menu
from coplay.worlds.generated.options import is_generated, parse_generated
from coplay.worlds.kitchen import Menu
from coplay.worlds.world import World

_MOST_MENUS = 8
_GLOB = re.compile(r"[*?\[]")


def load_world(source: str | Path, beside: Path = Path()) -> World:
    """Load a kitchen.

    Args:
        source: A shipped name, a kitchen file, an Overcooked-AI `.layout` file or `generated:SEED`.
        beside: The folder from which a relative path is taken.

    Returns:
        The world.

    Raises:
        BadInput: The name is unknown or the file is wrong. The message gives the place and a fix.
    """
    if is_generated(source):
        return _generated(str(source), beside)
    path = find(source, "worlds", "world", beside)
    if path.suffix.lower() == ".layout":
        from coplay.worlds.layouts.layout import read_layout

        return World(read_layout(path))
    table, files = _with_menus(path)
    if "grid" not in table:
        raise BadInput(f'{path}: this is not a kitchen, as it has no grid. Add grid = """ and its rows.')
    if "stations" not in table:
        raise BadInput(f'{path}: the kitchen has no menu. Add one, as in menu = "classic".')
    return build_world({"name": path.stem, **table}, files)


def world_names(name: str, beside: Path = Path()) -> list[str]:
    """Spell out a name that may stand for several worlds.

    Args:
        name: A range such as `generated:0..19`, a glob of files or of shipped names, or anything that
            `load_world` takes.
        beside: The folder from which a relative path is taken.

    Returns:
        The name of each world.

    Raises:
        BadInput: The range or its options are wrong, or the glob matches nothing.
    """
    if not is_generated(name):
        return _matching(name, beside) if _GLOB.search(name) and not (beside / name).exists() else [name]
    seeds, options = parse_generated(name)
    return [options.name(seed) for seed in seeds]


def load_menu(path: Path) -> Menu:
    """Load a menu file and check it apart from any kitchen.

    Args:
        path: The file.

    Returns:
        The menu.

    Raises:
        BadInput: The file is wrong.
    """
    return checked_menu(*_with_menus(path))


def build_world(table: object, where: object) -> World:
    """Make a world from a whole kitchen table.

    Args:
        table: Data from a file, a recording's header or the network.
        where: What names its source in an error.

    Returns:
        The world.

    Raises:
        BadInput: The table is wrong.
    """
    return World(checked_kitchen(table, where))


def _matching(pattern: str, beside: Path) -> list[str]:
    if is_path(pattern):
        found = glob.glob(pattern, root_dir=beside, recursive=True)  # noqa: PTH207 (it may be absolute)
        names = [name for name in found if _is_kitchen(beside / name)]
        place = f"kitchen file, from {beside.absolute()}"
    else:
        names, place = fnmatch.filter(shipped("worlds"), fold(pattern)), "shipped kitchen"
    if not names:
        raise BadInput(f"{pattern!r} matches no {place}. Check the pattern.")
    return sorted(names)


def _is_kitchen(path: Path) -> bool:
    """A folder of kitchens often holds their menus and an experiment too."""
    if path.suffix.lower() == ".toml" and path.is_file():
        return "grid" in map(fold, read_toml(path))
    return path.suffix.lower() == ".layout"


def _generated(name: str, beside: Path) -> World:
    from coplay.worlds.generated.generator import MENUS, generate

    seeds, options = parse_generated(name)
    if len(seeds) > 1:
        raise BadInput(
            f"{name}: a range is for a sweep's worlds. Name one kitchen: {options.name(seeds[0])}."
        )
    if not is_path(options.menu) and options.menu not in MENUS:
        raise BadInput(f"{name}: there is no menu named {options.menu!r}. {suggest(options.menu, MENUS)}")
    menu = load_menu(MENUS.get(options.menu) or beside / options.menu)
    return build_world(generate(seeds[0], options, menu), name)


def _with_menus(path: Path) -> tuple[dict[str, Any], Source]:
    """The file's table, laid over the menu that it names. That menu may build on another."""
    texts = {path: read_text(path)}
    table = parse_toml(texts[path], path)
    if "kind" in table:
        raise BadInput(f"{path}: its kind is {table['kind']!r:.40}. A kitchen or a menu has no kind key.")
    while "menu" in table:
        named_in = Source({path: texts[path]})
        try:
            path = find(str(table.pop("menu")), "worlds/menus", "menu", path.parent)
            if path in texts or len(texts) > _MOST_MENUS:
                raise BadInput(f"the menus form a cycle or a chain of over {_MOST_MENUS}. Remove this key.")
            texts[path] = read_text(path)
        except BadInput as error:
            raise BadInput(message(named_in, ["menu"], str(error))) from None
        menu = parse_toml(texts[path], path)
        table = merged({key: value for key, value in menu.items() if key != "about"}, table)
    return table, Source(texts)
