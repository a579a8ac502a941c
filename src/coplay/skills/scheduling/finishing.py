"""How soon a dish can be at a window, given what the kitchen already holds."""

from math import ceil

from coplay.skills.navigation.floor import FAR, floor_of
from coplay.skills.scheduling.reach import Reach, less, reach_of
from coplay.worlds.state import BATCH, PLATE, Item, State
from coplay.worlds.world import World


def things_in(state: State) -> list[Item]:
    """All that lies about, cooks or is held."""
    return [*state.items.values(), *(chef.holds for chef in state.chefs if chef.holds)]


def fewest_ticks(reach: Reach, dish: str, things: list[Item], chefs: int, now: int = 0) -> int:
    """About the least ticks until a dish is served, if these chefs do nothing else. FAR if it cannot be."""
    parts, spare = reach.parts[dish], list(things)
    rests = (less(parts, item.mix) for item in things if item.name == PLATE)
    missing = min((rest for rest in rests if rest is not None), key=len, default=parts)

    def making(food: str) -> tuple[int, int]:
        """The ticks until a food is ready, and the work in it."""
        if made := [item for item in spare if item.name == food]:
            spare.remove(soonest := min(made, key=lambda item: item.due or 0))
            return max((soonest.due or 0) - now, 0), 0
        if reach.dispensers.get(food):
            return 1, 1
        if not (makers := reach.makers[food]):
            return FAR, 0
        recipe = reach.kitchen.recipes[food]
        batches = (less(recipe.takes, item.mix) for item in spare if item.name == BATCH)
        soonest_in = work = 0
        for part in min((rest for rest in batches if rest is not None), key=len, default=recipe.takes):
            ready, before = making(part)
            way = 1 + min(reach.carry(pos, makers) for pos in reach.origins(part))
            soonest_in, work = max(soonest_in, ready + way), work + before + way
        by_hand = recipe.ticks if reach.tasks[food].verb == "prep" else 0
        return max(soonest_in, ceil(work / chefs)) + recipe.ticks, work + by_hand

    ticks = 1
    for part in missing:
        onward = min((reach.carry(pos, reach.windows) for pos in reach.origins(part)), default=0)
        ticks = max(ticks, making(part)[0] + onward + 1 + len(missing))
    return min(ticks, FAR) if reach.windows else FAR


def ticks_to_serve(world: World, state: State, dish: str) -> int:
    """About the least ticks in which the whole team serves a dish from this state. FAR if it cannot."""
    reach = reach_of(floor_of(world, ()), [chef.pos for chef in state.chefs])
    return fewest_ticks(reach, dish, things_in(state), len(state.chefs), state.tick)


def can_finish(world: World, state: State, dish: str, opens: int = 0, due: int | None = None) -> bool:
    """Whether a dish can be served from tick `opens` on, before tick `due` and the end of the game."""
    end = world.ticks if due is None else min(due, world.ticks)
    return max(opens + 1, state.tick + ticks_to_serve(world, state, dish)) <= end
