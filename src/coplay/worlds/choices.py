"""What tells dishes apart: the raw foods in them."""

from functools import lru_cache
from itertools import product

from coplay.worlds.kitchen import Menu


def raw_in(menu: Menu, dish: str) -> frozenset[str]:
    """The foods that are fetched for a dish."""
    foods = list(menu.dishes[dish].parts)
    for food in foods:
        if recipe := menu.recipes.get(food):
            foods += [part for part in recipe.takes if part not in foods]
    return frozenset(food for food in foods if food not in menu.recipes)


def worked_alike(menu: Menu, food: str) -> frozenset[str]:
    """The foods that go to the same kinds of station as this one."""
    stations = {recipe.station for recipe in menu.recipes.values() if food in recipe.takes}
    return frozenset(
        each for recipe in menu.recipes.values() if recipe.station in stations for each in recipe.takes
    )


def choices_among(menu: Menu, dishes: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """Each dish as a guest's choices: one food from each group, as with three meats and three vegetables.

    If the dishes are not every combination of such groups, each has one choice, which is its own name.
    """
    return dict(zip(dishes, _choices(dishes, tuple(raw_in(menu, dish) for dish in dishes)), strict=True))


@lru_cache(maxsize=256)
def _choices(dishes: tuple[str, ...], raws: tuple[frozenset[str], ...], /) -> list[tuple[str, ...]]:
    groups: list[list[str]] = []
    for food in sorted(frozenset.union(*raws) - frozenset.intersection(*raws)):
        rivals = (each for each in groups if not any(food in raw and raw.intersection(each) for raw in raws))
        if (group := next(rivals, None)) is None:
            groups.append([food])
        else:
            group.append(food)
    chosen = [tuple(food for group in groups for food in group if food in raw) for raw in raws]
    whole = 1 < len(groups) < len(dishes).bit_length() and sorted(chosen) == sorted(product(*groups))
    return chosen if whole else [(dish,) for dish in dishes]
