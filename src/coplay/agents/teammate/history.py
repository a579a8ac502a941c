"""What a teammate has seen of the game: its own task in each tick, and who last left each item."""

from bisect import bisect_left, bisect_right
from collections import Counter

from coplay.match.view import View
from coplay.skills.navigation.floor import apart
from coplay.teamwork.reported_orders import served_unseen
from coplay.worlds.places import cells_of
from coplay.worlds.state import Item, State
from coplay.worlds.tasks import ROLE_OF, Task, item_matches
from coplay.worlds.world import World


def kind_of_work(task: Task) -> Task:
    """What feedback on a task extends to: plating one dish is like plating any, but foods differ."""
    return Task(task.verb) if task.verb in ("plate", "serve") else task


class History:
    def __init__(self, world: World) -> None:
        self._world = world
        self.task: Task | None = None
        """What the agent is at now."""
        self._turns: list[tuple[int, Task | None]] = []
        self.left_by: dict[int, int] = {}
        """By item id, the chef who last left it or added to it, the latest last."""
        self.used_at: dict[int, int] = {}
        """The tick in which each chef last used a station."""
        self.served: list[tuple[int, str]] = []
        """Each dish that settled an order which the agent could not see, with the tick."""

    def watch(self, view: View) -> None:
        now = view.now
        self.served += [(now, dish) for dish in served_unseen(view.events, view.seat, self._world)]
        for kind, chef, _, item, into, _, _ in view.events:
            if chef is None or kind == "blocked":
                continue
            self.used_at[chef] = now
            if item and kind in ("put", "loaded", "made", "plated"):
                self.left_by.pop((into or item).id, None)
                self.left_by[(into or item).id] = chef

    def served_since(self, tick: int) -> list[str]:
        return [dish for _, dish in self.served[bisect_left(self.served, (tick,)) :]]

    def turn_to(self, task: Task | None, now: int) -> None:
        self.task = task
        self._turns.append((now, task))

    def task_at(self, tick: int) -> Task | None:
        """Its task in this tick, or if it had none the one before."""
        earlier = self._turns[: bisect_right(self._turns, tick, key=lambda turn: turn[0])]
        return next((task for _, task in reversed(earlier) if task), None)

    def shares(self, now: int) -> dict[str, float]:
        """For each kind of work, its share of the time that the agent has worked."""
        spent: Counter[str] = Counter()
        for (begun, task), (ended, _) in zip(self._turns, [*self._turns[1:], (now, None)], strict=False):
            if task and task.verb in ROLE_OF and ended > begun:
                spent[str(kind_of_work(task))] += ended - begun
        return {task: round(ticks / spent.total(), 2) for task, ticks in spent.most_common()}

    def item_meant(self, task: Task, speaker: int, in_mind: Item | None, state: State) -> Item | None:
        """The item that a `leave` task is about. `in_mind` is what the agent holds or is on its way to.

        That is the first of: one at the named place, the speaker's own, the one in mind, and the nearest.
        """
        world, chef = self._world, state.chefs[speaker] if 0 <= speaker < len(state.chefs) else None

        def fits(item: Item) -> bool:
            recipe = world.kitchen.recipes.get(item.name)  # Lettuce is still that when it is chopped.
            names = (item.name, *(recipe.takes if recipe else ()))
            return task.thing in names or item_matches(task.thing, item, world)

        lying = sorted(state.items, key=lambda pos: apart(pos, chef.pos) if chef else 0)
        near = [state.items[pos] for pos in lying if not task.place or pos in cells_of(task.place, world)]
        around = {item.id: item for item in (*near, in_mind) if item}
        own = [around.get(each) for each, by in reversed(self.left_by.items()) if by == speaker]
        ranked = (*own, chef and chef.holds, in_mind, *near) if task.thing else (in_mind, *own)
        return next((item for item in (near if task.place else ranked) if item and fits(item)), None)
