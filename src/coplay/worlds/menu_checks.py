"""What a menu must satisfy beyond its schema. Each check raises a Mistake."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter

from coplay.files.locations import SettingError
from coplay.files.settings import suggest
from coplay.worlds.kitchen import Menu
from coplay.worlds.state import BATCH, BURNT, EXTINGUISHER, PLATE, Mix

TOOLS = (PLATE, EXTINGUISHER)


def check_menu(menu: Menu) -> None:
    _check_stations(menu)
    known = foods(menu)
    for name in menu.recipes:
        _check_recipe(menu, name, known)
    making_order(menu)
    _check_cookers(menu)
    _check_dishes(menu, known)
    _check_orders(menu)


def foods(menu: Menu) -> set[str]:
    """All that a station gives or a recipe makes, but for plates and the extinguisher."""
    given = {spec.item for spec in menu.stations.values() if spec.item}
    return {*menu.ingredients, *given, *menu.recipes}.difference(TOOLS)


def making_order(menu: Menu) -> list[str]:
    """The recipes, each after those that it takes from."""
    graph = {name: recipe.takes for name, recipe in menu.recipes.items()}
    try:
        return [name for name in TopologicalSorter(graph).static_order() if name in graph]
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise SettingError(
            f"the recipes form a cycle: {' takes '.join(cycle)}. Make one of them from an ingredient",
            *("recipes", cycle[0], "takes"),
        ) from None


def check_food(food: str, known: set[str], *keys: str | int) -> None:
    if food in TOOLS:
        raise SettingError(f"{food!r} is not a food. Leave it out", *keys)
    if food not in known:
        raise SettingError(f"no ingredient or recipe is named {food!r}. {suggest(food, known)}", *keys)


def _check_name(name: str, table: str) -> None:
    if name in (*TOOLS, BATCH, BURNT):
        raise SettingError(
            f"{name!r} has a meaning of its own in every kitchen. Choose another name", table, name
        )


def _check_stations(menu: Menu) -> None:
    for name in menu.ingredients:
        _check_name(name, "ingredients")
        if name in menu.stations:
            raise SettingError("a station has this name too. Rename one of them", "ingredients", name)
    owners: dict[str, str] = {}
    for name, spec in menu.all_stations().items():
        if (owner := owners.setdefault(spec.symbol, name)) != name:
            keys = ("ingredients", owner) if owner in menu.ingredients else ("stations", name, "symbol")
            if name in menu.ingredients:
                keys = ("ingredients", name)
            raise SettingError(f"{owner} and {name} share the symbol {spec.symbol!r}. Change one", *keys)
        if spec.kind == "dispenser" and not spec.item:
            raise SettingError('a dispenser needs an item. Add one, as in item = "plate"', "stations", name)
        if spec.item and spec.kind not in ("dispenser", "counter"):
            raise SettingError(
                "only a dispenser or a counter has an item. Remove it", "stations", name, "item"
            )
        if spec.item in (BATCH, BURNT):
            raise SettingError(f"{spec.item!r} comes only from a cooker. Rename it", "stations", name, "item")
        if spec.burns_after and spec.kind != "cooker":
            raise SettingError("only a cooker burns. Remove it", "stations", name, "burns_after")


def _check_recipe(menu: Menu, name: str, known: set[str]) -> None:
    _check_name(name, "recipes")
    recipe = menu.recipes[name]
    makers = [station for station, spec in menu.stations.items() if spec.kind in ("board", "cooker")]
    if recipe.station not in makers:
        raise SettingError(
            f"no board or cooker is named {recipe.station!r}. {suggest(recipe.station, makers)}",
            *("recipes", name, "station"),
        )
    for food in recipe.takes:
        check_food(food, known, "recipes", name, "takes")
    if menu.stations[recipe.station].kind == "board" and len(recipe.takes) > 1:
        raise SettingError(
            "a board works on one food. Combine foods in a cooker or on a plate", "recipes", name, "takes"
        )


def _check_cookers(menu: Menu) -> None:
    mixes = {name: Counter(recipe.takes) for name, recipe in menu.recipes.items()}
    for name, recipe in menu.recipes.items():
        keys = ("recipes", name, "takes")
        for other, rival in menu.recipes.items():
            if other == name or rival.station != recipe.station:
                continue
            if other < name and sorted(rival.takes) == sorted(recipe.takes):
                raise SettingError(
                    f"the {recipe.station} makes {other} from the same foods. Change one", *keys
                )
            waits = menu.stations[recipe.station].start == "auto" and len(recipe.takes) < len(rival.takes)
            if waits and mixes[name] < mixes[other]:
                raise SettingError(
                    f"this would never start, as the {recipe.station} waits for the rest of {other}. "
                    f'Give the {recipe.station} start = "interact"',
                    *keys,
                )


def _check_dishes(menu: Menu, known: set[str]) -> None:
    owners: dict[Mix, str] = {}
    for name, dish in menu.dishes.items():
        for food in dish.parts:
            check_food(food, known, "dishes", name, "parts")
        if (owner := owners.setdefault(tuple(sorted(dish.parts)), name)) != name:
            raise SettingError(f"{owner} has the same parts. Change one", "dishes", name, "parts")
    for name in menu.looks:
        if name not in (names := {*known, *TOOLS, *menu.dishes, *menu.stations}):
            raise SettingError(f"no food or station is named {name!r}. {suggest(name, names)}", "looks", name)


def _check_orders(menu: Menu) -> None:
    if menu.order_every and not menu.orders:
        raise SettingError(
            "this kitchen has standing orders, which do not arrive. Remove it, or add an [orders.NAME] table",
            "order_every",
        )
    for name, source in menu.orders.items():
        if source.shown_to == ():
            raise SettingError("nobody would see these orders. Name a seat", "orders", name, "shown_to")
        if source.spread > (source.every or 0):
            raise SettingError(
                "orders would not come in turn. Give `every` too, of this many ticks or more",
                *("orders", name, "spread"),
            )
        if source.changed and not (source.notice and source.every):
            raise SettingError(
                "only timed bookings change. Give `notice` and `every` too", "orders", name, "changed"
            )
        if any(len(set(each)) > len(source.dishes or menu.dishes) for each in source.patterns):
            raise SettingError(
                "a pattern has more letters than there are dishes. Shorten it", "orders", name, "patterns"
            )
        for dish in source.dishes or menu.dishes:
            if dish not in menu.dishes:
                raise SettingError(
                    f"no dish is named {dish!r}. {suggest(dish, menu.dishes)}", "orders", name, "dishes"
                )
            if menu.dishes[dish].deadline is None:
                raise SettingError(
                    f"orders.{name} draws this dish, so it needs a deadline in ticks. Add deadline = 300",
                    *("dishes", dish),
                )
