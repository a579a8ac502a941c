"""The hash of a state. Recordings store it, so the text that is hashed must never change."""

from functools import lru_cache
from hashlib import blake2b

from coplay.worlds.state import Action, Item, Items, Order, Pos, State


@lru_cache(maxsize=256)
def _item(item: Item | None, /) -> str:
    if item is None:
        return "-"
    parts = "".join(map(_item, item.parts)) if item.parts else ""
    return f"({item.id} {item.name} {item.work} {item.due} {item.fire}{parts})"


@lru_cache(maxsize=1024)
def _pose(pos: Pos, facing: Action, /) -> str:
    return f"{pos[0]},{pos[1]}{facing}"


class Hasher:
    """Hashes the states of one game, and reuses the text of what has not changed since the last."""

    def __init__(self) -> None:
        self._items: Items | None = None
        self._orders: tuple[Order, ...] | None = None
        self._scores: tuple[int, ...] | None = None
        self._items_text = self._orders_text = self._scores_text = ""

    def __call__(self, state: State) -> str:
        tick, score, scores, chefs, items, orders, _, _, _ = state
        if items is not self._items:
            self._items = items
            self._items_text = "".join([f"{x},{y}{_item(item)}" for (x, y), item in sorted(items.items())])
        if orders is not self._orders:
            self._orders = orders
            self._orders_text = "".join([f"({o.id} {o.dish} {o.pays} {o.opened} {o.due})" for o in orders])
        if scores is not self._scores:
            self._scores, self._scores_text = scores, str(list(scores))
        chefs_text = ""
        for pos, facing, holds in chefs:
            chefs_text += _pose(pos, facing) + _item(holds)
        text = f"{tick} {score} {self._scores_text} {chefs_text} {self._items_text} {self._orders_text}"
        return blake2b(text.encode(), digest_size=8).hexdigest()


def state_hash(state: State) -> str:
    """A short digest of a state, the same on every machine."""
    return Hasher()(state)
