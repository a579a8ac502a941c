"""The settings of a kitchen that can be changed for one run, by `--set` or in an experiment."""

import re
from collections.abc import Mapping
from typing import Any

from coplay.errors import BadInput
from coplay.files.settings import fold, suggest
from coplay.worlds.kitchen import Dish, Kitchen, OrderSource
from coplay.worlds.world import World

_FOR_EVERY = {"deadline": "dishes", "shown_to": "orders"}
"""Keys that stand for that key of each entry in a table."""
_FIELDS = {"dishes": Dish.model_fields, "orders": OrderSource.model_fields}
_LISTS = ("shown_to", "slots", "dishes", "parts")

WORLD_SETTINGS = ("ticks", "tick", "order_every", "movement", "scores", "tip", "wrong_dish_cost", *_FOR_EVERY)
"""Beside these, `dishes.NAME.KEY` and `orders.NAME.KEY` reach one entry of a table."""


def is_world_setting(key: str) -> bool:
    """Whether this folded key is meant for the kitchen."""
    return key in WORLD_SETTINGS or ("." in key and key.partition(".")[0] in _FIELDS)


def dotted(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings, with `dishes.NAME.KEY` as one key where TOML has read it as tables within tables."""
    flat: dict[str, Any] = {}
    for key, entries in settings.items():
        fields = _FIELDS.get(fold(key), ())
        tables = list(entries.values()) if isinstance(entries, Mapping) else []
        if tables and all(
            isinstance(table, Mapping) and any(fold(k) in fields for k in table) for table in tables
        ):
            flat |= {
                fold(f"{key}.{name}.{k}"): v for name, table in entries.items() for k, v in table.items()
            }
        else:
            flat[key] = entries
    return flat


def overridden(world: World, settings: Mapping[str, Any]) -> World:
    """Change a world's settings.

    Args:
        world: The world.
        settings: Keys for which `is_world_setting` holds. One for a single entry wins over one for all.

    Returns:
        The changed world.

    Raises:
        BadInput: A key names no dish or order source, or a value is wrong.
    """
    kitchen = world.kitchen
    changes = {
        key: value for key, value in settings.items() if key in WORLD_SETTINGS and key not in _FOR_EVERY
    }
    tables: dict[str, dict[str, dict[str, Any]]] = {"dishes": {}, "orders": {}}
    for key in sorted(settings.keys() - changes.keys(), key=lambda key: "." in key):
        table, names, field = _target(kitchen, key)
        for name in names:
            tables[table].setdefault(name, {})[field] = _value(field, settings[key])
    every = changes.get("order_every", kitchen.order_every)
    if every and any("shown_to" in entry for entry in tables["orders"].values()):
        # order_every reaches the sources that all see. Hiding or showing one must not change its rate.
        changes["order_every"] = None
        for name, source in kitchen.orders.items():
            if source.shown_to is None:
                tables["orders"].setdefault(name, {}).setdefault("every", every)
    return world.changed(**changes, **tables) if settings else world


def _target(kitchen: Kitchen, key: str) -> tuple[str, list[str], str]:
    """The table, the entries and their key that a setting names."""
    table, *path = [_FOR_EVERY[key]] if key in _FOR_EVERY else key.split(".")
    entries, field = list(getattr(kitchen, table)), path[-1] if path else key
    if not kitchen.orders and (table == "orders" or field == "deadline"):
        raise BadInput(
            f"{key}: {kitchen.name} has standing orders, which all see and which never run out. "
            "Take a kitchen with an [orders.NAME] table, such as burger_ring."
        )
    if path and len(path) != 2:
        raise BadInput(
            f"{key}: write {table}.NAME.KEY, as in dishes.beef_burger.deadline or orders.phone.shown_to."
        )
    if path and path[0] not in entries:
        raise BadInput(
            f"{key}: the {table} of {kitchen.name} have no {path[0]!r}. {suggest(path[0], entries)}"
        )
    return table, path[:1] or entries, field


def _value(field: str, value: Any) -> Any:
    if field == "shown_to" and fold(value) == "all":
        return None
    if field in _LISTS and not isinstance(value, list | tuple):
        return re.findall(r"""[^\s,+\[\]"']+""", str(value))
    return value
