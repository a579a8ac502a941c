"""What a kitchen must satisfy beyond its schema, so that the engine need check nothing."""

from collections import Counter

from coplay.errors import BadInput
from coplay.files.locations import SettingError, message
from coplay.files.settings import suggest, validate
from coplay.worlds.feasibility import Feasibility
from coplay.worlds.kitchen import MAX_CHEFS, MAX_SIDE, Kitchen, Menu, Placed, StationSpec, is_floor
from coplay.worlds.menu_checks import TOOLS, check_food, check_menu, foods
from coplay.worlds.state import PLATE, STEPS, Pos


def checked_menu(table: object, where: object) -> Menu:
    """The table as a sound menu, or BadInput. `where` names its source."""
    menu = validate(Menu, table, where)
    try:
        check_menu(menu)
    except SettingError as mistake:
        raise _placed(mistake, where) from None
    return menu


def checked_kitchen(table: object, where: object) -> Kitchen:
    """The table as a sound kitchen in which something can be served, or BadInput."""
    kitchen = validate(Kitchen, table, where)
    try:
        check_menu(kitchen)
        _check_shape(kitchen)
        _check_cells(kitchen)
        _check_chefs(kitchen)
        _check_start_items(kitchen)
        _check_servable(kitchen)
    except SettingError as mistake:
        raise _placed(mistake, where) from None
    return kitchen


def _placed(mistake: SettingError, where: object) -> BadInput:
    return BadInput(message(where, mistake.keys, str(mistake), mistake.trail))


def _in_grid(kitchen: Kitchen, cause: str, y: int, x: int | None = None) -> SettingError:
    column = "" if x is None else f", column {x + 1}"
    return SettingError(f"row {y + 1}{column}: {cause}", "grid", trail=kitchen.grid[: y + 1])


def _check_shape(kitchen: Kitchen) -> None:
    grid = kitchen.grid
    if not grid:
        raise SettingError("it is empty. Draw the kitchen, one row to a line", "grid")
    if max(len(grid), widest := max(map(len, grid))) > MAX_SIDE:
        raise SettingError(
            f"{widest} x {len(grid)} cells is over the limit of {MAX_SIDE} x {MAX_SIDE}. Make it smaller",
            "grid",
        )
    width = Counter(map(len, grid)).most_common(1)[0][0]
    for y, row in enumerate(grid):
        if "\t" in row:
            raise _in_grid(kitchen, "a tab has no width here. Write a dot for floor", y, row.index("\t"))
        if len(row) != width:
            cause = f"it has {len(row)} cells and the others have {width}"
            raise _in_grid(kitchen, f"{cause}. Make the rows equal, with a station at each end", y)


def _check_cells(kitchen: Kitchen) -> None:
    legend = {spec.symbol: name for name, spec in kitchen.all_stations().items()}
    last_x, last_y = len(kitchen.grid[0]) - 1, len(kitchen.grid) - 1
    digits = set()
    for (x, y), symbol in kitchen.cells().items():
        if symbol in legend:
            continue
        if not is_floor(symbol):
            if (twin := symbol.swapcase()) in legend:
                fix = f"Did you mean {twin!r} ({legend[twin]})?"
            else:
                fix = "The menu has " + ", ".join(f"{key} {name}" for key, name in legend.items())
            raise _in_grid(kitchen, f"unknown symbol {symbol!r}. {fix}", y, x)
        if x in (0, last_x) or y in (0, last_y):
            raise _in_grid(kitchen, "there is a gap in the wall. Put a counter there", y, x)
        if symbol.isdigit():
            if not "1" <= symbol <= str(MAX_CHEFS):
                raise _in_grid(kitchen, f"start cells run from 1 to the limit of {MAX_CHEFS} chefs", y, x)
            if symbol in digits:
                raise _in_grid(kitchen, f"start cell {symbol} is given twice. Renumber one", y, x)
            digits.add(symbol)
    wanted = range(1, max(len(digits), not kitchen.start.chefs) + 1)
    if missing := [number for number in wanted if str(number) not in digits]:
        raise SettingError(f"there is no start cell {missing[0]}. Write {missing[0]} on a floor cell", "grid")


def _check_chefs(kitchen: Kitchen) -> None:
    cells, starts = kitchen.cells(), kitchen.starts()
    if kitchen.chefs and kitchen.chefs > len(starts):
        raise SettingError(f"there are only {len(starts)} start cells. Add digits to the grid", "chefs")
    for index, chef in enumerate(kitchen.start.chefs):
        keys = ("start", "chefs", index)
        if not is_floor(cells.get(chef.pos, "#")) or chef.pos in [other.pos for other in starts[:index]]:
            raise SettingError(
                f"{list(chef.pos)} is not a free floor cell. x and y count from 0", *keys, "pos"
            )
        if chef.facing not in STEPS:
            raise SettingError("a chef faces N, S, E or W", *keys, "facing")
        if chef.holds:
            if chef.holds.pos:
                raise SettingError("an item in the hand has no pos. Remove it", *keys, "holds")
            _check_loose(kitchen, chef.holds, *keys, "holds")


def _check_start_items(kitchen: Kitchen) -> None:
    cells = kitchen.cells()
    legend = {spec.symbol: (name, spec) for name, spec in kitchen.stations.items()}
    taken: set[Pos] = set()
    for index, placed in enumerate(kitchen.start.items):
        keys = ("start", "items", index)
        station = legend.get(cells.get(placed.pos, "")) if placed.pos else None
        if not placed.pos or not station or not _is_free(station[1]) or placed.pos in taken:
            raise SettingError("pos must be [x, y] of a free counter, board or cooker, counted from 0", *keys)
        taken.add(placed.pos)
        if station[1].kind == "cooker":
            _check_batch(kitchen, placed, station[0], *keys)
        else:
            _check_loose(kitchen, placed, *keys)


def _is_free(spec: StationSpec) -> bool:
    return spec.kind in ("counter", "board", "cooker") and not spec.item


def _check_loose(kitchen: Kitchen, placed: Placed, *keys: str | int) -> None:
    known = foods(kitchen)
    if placed.name not in (names := {*known, *TOOLS}):
        raise SettingError(f"name the item. {suggest(placed.name or '', names)}", *keys, "name")
    if placed.cooked is not None or (placed.parts and placed.name != PLATE):
        raise SettingError("outside a cooker nothing is cooking, and only a plate has parts", *keys)
    for part in placed.parts:
        check_food(part, known, *keys, "parts")


def _check_batch(kitchen: Kitchen, placed: Placed, cooker: str, *keys: str | int) -> None:
    if placed.name or not placed.parts:
        raise SettingError("what is in a cooker has parts and no name. List its ingredients as parts", *keys)
    mix = Counter(placed.parts)
    recipes = [Counter(recipe.takes) for recipe in kitchen.recipes.values() if recipe.station == cooker]
    if not any(mix == takes or (placed.cooked is None and mix < takes) for takes in recipes):
        raise SettingError(
            f"the {cooker} has no recipe for {', '.join(placed.parts)}. Change the parts", *keys
        )


def _check_servable(kitchen: Kitchen) -> None:
    """Judged with every start cell filled, so that a game with fewer chefs is never refused."""
    if reason := Feasibility(kitchen).why_nothing_is_served():
        raise SettingError(f"nothing can be served here. {reason}", "grid")
