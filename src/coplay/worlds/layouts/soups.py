"""The kitchen file of a soup kitchen under any of Overcooked-AI's rules."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import combinations_with_replacement
from typing import Any, Literal, NamedTuple

from coplay.files.locations import SettingError
from coplay.files.settings import read_toml
from coplay.files.shipped import shipped
from coplay.worlds.layouts.states import INGREDIENTS, LayoutObject, Snapshot
from coplay.worlds.state import PLATE, Mix

DEFAULT = 20
"""The pay and the cook time of a soup for which a layout gives none."""
POT_SIZE = 3
SYMBOLS = {"X": "counter", "O": "onion", "T": "tomato", "D": "plates", "P": "pot", "S": "window"}

PotRules = Literal["interact_to_start", "auto_start", "one_food"]
RULES: dict[PotRules, str] = {
    "interact_to_start": "the 2020 rules: a pot takes any mix of up to {size}, and empty hands start it",
    "auto_start": "the 2020 rules with old_dynamics: a pot takes any mix of {size}, and starts by itself",
    "one_food": "the 2019 rules: a pot takes {size} of one food, and starts by itself",
}


class Soups(NamedTuple):
    """The ticks that each mix cooks, and what each ordered one pays."""

    times: Mapping[Mix, int]
    pays: Mapping[Mix, int]

    @property
    def size(self) -> int:
        """How much a pot holds."""
        return max(map(len, self.times), default=POT_SIZE)


def mixes_up_to(size: int) -> list[Mix]:
    """Every soup of 1 to `size` ingredients."""
    return [mix for count in range(1, size + 1) for mix in combinations_with_replacement(INGREDIENTS, count)]


def is_cooked(mix: Mix, rules: PotRules, size: int) -> bool:
    """Whether a pot of this size cooks the mix under these rules."""
    return rules == "interact_to_start" or (
        len(mix) == size and (rules == "auto_start" or len(set(mix)) == 1)
    )


def _classic() -> dict[str, Any]:
    return read_toml(shipped("worlds/menus")["classic"])


@cache
def soup_name(mix: Mix) -> str:
    """The classic menu's name for a mix that it has, and otherwise one such as `1_onion_1_tomato_soup`."""
    named = (name for name, recipe in _classic()["recipes"].items() if tuple(recipe["takes"]) == mix)
    return str(next(named, "".join(f"{count}_{food}_" for food, count in Counter(mix).items()) + "soup"))


def soup_kitchen(
    name: str, grid: tuple[str, ...], rules: PotRules, soups: Soups, state: Snapshot | None
) -> dict[str, Any]:
    """Describe a classic soup kitchen.

    Args:
        name: The kitchen's name.
        grid: The rows of its map.
        rules: What a pot takes, and how it starts.
        soups: The cook times and the orders. Those that the rules do not allow are left out.
        state: The start, if it is not the usual one.

    Returns:
        The table of a kitchen file.

    Raises:
        SettingError: The rules allow none of the orders.
    """
    size, start = soups.size, "interact" if rules == "interact_to_start" else "auto"
    times = {mix: ticks for mix, ticks in soups.times.items() if is_cooked(mix, rules, size)}
    dishes = {soup_name(mix): pay for mix, pay in soups.pays.items() if mix in times}
    if not dishes:
        raise SettingError(
            "only a full pot starts by itself, and no order is for one. Add one", "old_dynamics"
        )
    stations = _classic()["stations"]
    return {
        **_classic(),
        "name": name,
        "about": f"A layout of Overcooked-AI, under {RULES[rules].format(size=size)}",
        "grid": grid,
        "stations": stations | {"pot": stations["pot"] | {"start": start}},
        "recipes": {
            soup_name(mix): {"station": "pot", "takes": mix, "ticks": ticks} for mix, ticks in times.items()
        },
        "dishes": {soup: {"parts": [soup], "pays": pay} for soup, pay in dishes.items()},
        "start": _start(state, grid) if state else {},
    }


def _start(state: Snapshot, grid: tuple[str, ...]) -> dict[str, Any]:
    pots = {(x, y) for y, row in enumerate(grid) for x, symbol in enumerate(row) if symbol == "P"}

    def loose(thing: LayoutObject) -> dict[str, Any]:
        if thing.name == "soup":
            return {"name": PLATE, "parts": [soup_name(thing.mix)]}
        return {"name": PLATE if thing.name == "dish" else thing.name}

    def lying(thing: LayoutObject) -> dict[str, Any]:
        if thing.position in pots:
            return {"parts": thing.mix, "cooked": thing.cooked if thing.cooked >= 0 else None}
        return loose(thing)

    return {
        "chefs": [
            {
                "pos": one.position,
                "facing": one.orientation,
                "holds": one.held_object and loose(one.held_object),
            }
            for one in state.players
        ],
        "items": [{"pos": thing.position, **lying(thing)} for thing in state.objects],
    }
