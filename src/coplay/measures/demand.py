"""Whether a kitchen still has a need for one more of something from a dispenser."""

from collections import Counter
from collections.abc import Iterable, Iterator

from coplay.worlds.state import BATCH, PLATE, Item, State
from coplay.worlds.world import World


class Demand:
    def __init__(self, world: World) -> None:
        self._world = world
        recipes = world.kitchen.recipes
        self._recipes = recipes
        self._cooked = {
            raw
            for recipe in recipes.values()
            if world.kitchen.stations[recipe.station].kind == "cooker"
            for raw in self._raws(recipe.takes)
        }
        self._takes = {
            name: Counter([PLATE, *self._raws(dish.parts)]) for name, dish in world.kitchen.dishes.items()
        }

    def remains(self, state: State, raw: str) -> bool:
        """With orders that come and go, it does if they take more than is in cookers and on plates.

        Standing orders are never met, so there the need is that of the cookers: room for the ingredient,
        or a started batch for the plate.
        """
        world = self._world
        if world.book.sources:
            items = (*state.items.values(), *(chef.holds for chef in state.chefs))
            used = sum(self._used(item, raw) for item in items if item and item.parts)
            return sum(self._takes[order.dish][raw] for order in state.orders) > used
        batches = [(world.stations[pos], state.items.get(pos)) for pos in world.cookers]
        if raw == PLATE:
            return not batches or any(batch and batch.due is not None for _, batch in batches)
        return raw not in self._cooked or any(
            raw in self._raws(cooker.accepts.get(batch.mix if batch else (), ()))
            for cooker, batch in batches
            if batch is None or batch.name == BATCH
        )

    def _used(self, item: Item, raw: str) -> int:
        if raw == PLATE:
            return item.name == PLATE
        return sum(each == raw for each in self._raws(item.mix))

    def _raws(self, foods: Iterable[str]) -> Iterator[str]:
        """What these foods are made from, down to the dispensers."""
        for food in foods:
            if recipe := self._recipes.get(food):
                yield from self._raws(recipe.takes)
            else:
                yield food
