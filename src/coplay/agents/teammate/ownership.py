"""Whose an item is: who last left it somewhere."""

from collections.abc import Iterable

from coplay.skills.navigation.floor import apart
from coplay.worlds.places import cells_of
from coplay.worlds.state import Event, Item, State
from coplay.worlds.tasks import Task, item_matches
from coplay.worlds.world import World

_REMEMBERED = 256


class Ownership:
    def __init__(self) -> None:
        self._left_by: dict[int, int] = {}
        """By item id, the partner who last left it, the latest last."""

    def follow(self, events: Iterable[Event], own_chef: int | None) -> None:
        for kind, chef, _, item, into, _, _ in events:
            if item and chef not in (None, own_chef) and kind in ("put", "loaded", "made", "plated"):
                self._left_by.pop((into or item).id, None)
                self._left_by[(into or item).id] = chef or 0
                if len(self._left_by) > _REMEMBERED:
                    del self._left_by[next(iter(self._left_by))]

    def owner_of(self, item: Item) -> int | None:
        """The partner who last left this item or a part of it."""
        owners = (self._left_by.get(each.id) for each in (item, *item.parts))
        return next((owner for owner in owners if owner is not None), None)

    def meant(
        self, task: Task, speaker: int, in_mind: Item | None, state: State, world: World
    ) -> Item | None:
        """The item that a `leave` task is about. `in_mind` is what the agent holds or is on its way to.

        That is the first of: one at the named place, the speaker's own, the one in mind, and the nearest.
        """

        def fits(item: Item) -> bool:
            recipe = world.kitchen.recipes.get(item.name)
            names = (
                item.name,
                *(recipe.takes if recipe else ()),
            )  # Lettuce is still that when it is chopped.
            return task.thing in names or item_matches(task.thing, item, world)

        chef = state.chefs[speaker] if 0 <= speaker < len(state.chefs) else None
        lying = sorted(state.items, key=lambda pos: apart(pos, chef.pos) if chef else 0)
        if task.place:
            lying = [pos for pos in lying if pos in cells_of(task.place, world)]
        near = [state.items[pos] for pos in lying]
        around = {item.id: item for item in (*near, in_mind) if item}
        own = [
            around[each]
            for each in reversed(self._left_by)
            if each in around and self._left_by[each] == speaker
        ]
        ranked = (*own, chef and chef.holds, in_mind, *near) if task.thing else (in_mind, *own)
        return next((item for item in (near if task.place else ranked) if item and fits(item)), None)
