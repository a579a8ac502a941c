"""Which dishes to work on, and in what order."""

from functools import lru_cache
from typing import NamedTuple

from coplay.skills.navigation.floor import FAR
from coplay.skills.scheduling.bias import Wishes
from coplay.skills.scheduling.finishing import fewest_ticks, things_in
from coplay.skills.scheduling.reach import Reach, less
from coplay.skills.scheduling.workload import workload_of
from coplay.skills.weights import WEIGHTS
from coplay.worlds.state import BATCH, PLATE, Item, Order, State


class Goal(NamedTuple):
    dish: str
    ordered: bool = True
    """If not, only its lasting parts are made, ahead of an order."""
    lesser: bool = False
    """Other dishes have been asked for, and come first."""
    far: bool = False
    """The team will not get to it before food that is put on now has burnt."""
    opens: int = 0
    """The ticks until its order can be served."""
    closing: bool = False
    """Its food must be put on at once, to be served before the game ends."""
    pressed: bool = False
    """Its order has little time to spare."""


def goals_of(reach: Reach, state: State, asked_for: Wishes, end: int, strength: float) -> tuple[Goal, ...]:
    """The dishes to work on, the most pressing first. `strength` is how many chefs' work the team does."""
    things, chefs = things_in(state), len(state.chefs)
    timed = [
        order for order in state.orders if order.due is not None and _is_possible(reach, order.dish, things)
    ]
    if _is_closing(reach, end):
        timed = [
            each
            for each in timed
            if max(each.opened + 1, fewest_ticks(reach, each.dish, things, chefs)) <= end
        ]
    goals = _by_deadline(reach, strength, timed, things, end) if timed else []
    if not reach.floor.world.book.sources:
        goals += _standing(reach, state, things, asked_for.dishes, end)
    asked = [task.thing for task in asked_for.first if task.verb in ("make", "serve") and task.thing]
    anyway = [task.thing for task in asked_for.anyway if task.verb in ("make", "serve") and task.thing]
    goals += [Goal(dish) for dish in anyway if all(goal.dish != dish for goal in goals)]
    if wishes := [*asked, *asked_for.dishes]:
        goals = [goal._replace(lesser=goal.dish not in wishes) for goal in goals]
        goals.sort(key=lambda goal: wishes.index(goal.dish) if goal.dish in wishes else len(wishes))
    if reach.floor.world.book.sources:
        goals = _with_far_marked(reach, _burning_first(reach, state, goals), strength, things)
        goals += [Goal(dish, False) for dish in _ranked(reach, chefs)[: WEIGHTS.spare_dishes]]
    return tuple(goals)


def _is_closing(reach: Reach, end: int) -> bool:
    return end < WEIGHTS.closing_ticks < reach.floor.world.ticks


def _burning_first(reach: Reach, state: State, goals: list[Goal]) -> list[Goal]:
    """The goals, led by those that take food out of cookers in which it would burn."""
    stations = reach.floor.world.stations
    burning = sorted(
        (item.due + burns, item.name)
        for pos, item in state.items.items()
        if item.due is not None and (burns := stations[pos].burns_after)
    )
    first, rest = [], list(goals)
    for ticks, food in burning:
        if ticks < WEIGHTS.fire_soon and (
            taker := next((goal for goal in rest if food in reach.parts[goal.dish]), None)
        ):
            first.append(taker)
            rest.remove(taker)
    return first + rest


def _with_far_marked(reach: Reach, goals: list[Goal], strength: float, things: list[Item]) -> list[Goal]:
    spare, clock, paced = list(things), 0.0, []
    for goal in goals:
        paced.append(goal._replace(far=clock > reach.keeps[goal.dish] * WEIGHTS.keep_share))
        clock += _remaining(reach, goal.dish, spare)[0] / strength
    return paced


def _is_possible(reach: Reach, dish: str, things: list[Item]) -> bool:
    if dish in reach.dishes:
        return True
    made = [food for item in things for food in (item.name, *item.mix)]
    return all(part in made or reach.origins(part) for part in reach.parts[dish])


def _by_deadline(reach: Reach, chefs: float, orders: list[Order], things: list[Item], end: int) -> list[Goal]:
    """The orders by deadline. Where they cannot all be filled, the least rewarding give way (Moore 1968)."""
    cost = max((source.expired_cost for source in reach.floor.world.book.sources.values()), default=0)
    queue = sorted(orders, key=lambda order: order.due or 0)
    late: list[Order] = []
    while True:
        spare, clock, cookers, rates = list(things), 0.0, 0.0, []
        pressed = 0
        for order in queue:
            due = min(order.due or 0, end)
            labour, wait, cooking = _remaining(reach, order.dish, spare)
            labour, cookers = labour * WEIGHTS.work_scale, cookers + cooking
            clock += labour / chefs
            rates.append((order.pays + (cost if due < end else 0)) / labour)
            if (
                (hopeless := max(wait, WEIGHTS.hope_share * labour / chefs) >= due)
                or clock >= due
                or (cooking and cookers >= due)
            ):
                dropped = queue.pop(len(rates) - 1 if hopeless else rates.index(min(rates)))
                late += [] if hopeless else [dropped]
                break
            if due - max(clock, wait) < WEIGHTS.pressed_ticks:
                pressed = len(rates)
        else:
            return [
                Goal(order.dish, opens=order.opened, pressed=place < pressed)
                for place, order in enumerate([*queue, *late] or orders[-1:])
            ]


def _remaining(reach: Reach, dish: str, spare: list[Item]) -> tuple[float, int, float]:
    """The ticks of work left in a dish, those that it needs at least, and those that it fills cookers for.

    It uses up `spare`.
    """
    parts, work = reach.parts[dish], workload_of(reach)
    plates = [item for item in spare if item.name == PLATE and less(parts, item.mix) is not None]
    plate = max(plates, key=lambda item: (work.worth[item.mix], item.mix), default=None)
    missing = less(parts, plate.mix if plate else ()) or ()
    if plate:
        spare.remove(plate)
    labour, wait = 1 + work.plating[dish] * (len(missing) + (not plate)) / (len(parts) + 1), 0
    cooking = 0.0
    for part in missing:
        if made := [item for item in spare if item.name == part]:
            spare.remove(soonest := min(made, key=lambda item: item.due or 0))
            wait = max(wait, (soonest.due or 0) + WEIGHTS.serving_ticks)
            cooking += max(soonest.due or 0, 0) / (len(reach.makers[part]) or 1)
        elif reach.origins(part):
            labour += work.making[part]
            if part in reach.tasks and reach.tasks[part].verb == "cook":
                wait = max(wait, reach.kitchen.recipes[part].ticks + 2 * WEIGHTS.serving_ticks)
                cooking += (reach.kitchen.recipes[part].ticks + WEIGHTS.turnover_ticks) / len(
                    reach.origins(part)
                )
    return labour, wait, cooking


@lru_cache(maxsize=64)
def _ranked(reach: Reach, chefs: int) -> tuple[str, ...]:
    """The dishes that can be served, by the points a tick that making nothing else would earn."""

    work = workload_of(reach)

    def rate(dish: str) -> float:
        labour = work.plating[dish] + sum(work.making[part] for part in reach.parts[dish])
        cookers = min(
            (len(reach.origins(part)) for part in reach.parts[dish] if part in reach.tasks), default=1
        )
        ticks = max(labour / chefs, (reach.cooking(dish) + WEIGHTS.cooker_share * labour / chefs) / cookers)
        return reach.kitchen.dishes[dish].pays / ticks

    return tuple(sorted(reach.dishes, key=rate, reverse=True))


def _standing(
    reach: Reach, state: State, things: list[Item], wished: tuple[str, ...], end: int
) -> list[Goal]:
    """With standing orders: the best end for all that is begun, then the best dish again and again."""
    ranked = _ranked(reach, chefs := len(state.chefs))
    ranked = (*(dish for dish in wished if dish in ranked), *ranked)
    menu = (*ranked, *reach.parts)
    plated = [dish for dish in wished if dish in ranked] or menu
    begun = []
    for item in things:
        if item.name == BATCH:
            recipes = reach.kitchen.recipes
            fits = (
                dish
                for dish in menu
                for part in reach.parts[dish]
                if part in recipes and less(recipes[part].takes, item.mix) is not None
            )
            begun.append((2, -len(item.mix), next(fits, "")))
        elif item.due is not None:
            fits = (dish for dish in plated if item.name in reach.parts[dish])
            begun.append((1, item.due, next(fits, reach.floor.world.dish_of.get((item.name,), ""))))
        elif item.mix:
            fits = (dish for dish in plated if less(reach.parts[dish], item.mix) is not None)
            begun.append((0, 0, reach.floor.world.dish_of.get(item.mix) or next(fits, "")))
    again = max(chefs, min(len(reach.floor.world.cookers), 2 * chefs))
    if reach.floor.hatches and ranked:
        # Plates that wait show that the far side is the slower, so more food would only wait too.
        plates = (item.mix for item in state.items.values() if item.name == PLATE and item.mix)
        again -= sum(less(reach.parts[ranked[0]], mix) is not None for mix in plates)
    loose = [item for item in things if not item.mix]
    if _is_closing(reach, end) and ranked and fewest_ticks(reach, ranked[0], loose, chefs) > end:
        again = 0
    goals, clock = [], 0.0
    for stage, loaded, dish in (*sorted(begun), *[(2, 0, dish) for dish in ranked[:1]] * again):
        if dish and (stage < 2 or end == FAR):
            goals.append(Goal(dish))
        elif dish and (spare := end - reach.cooking(dish) - WEIGHTS.serving_ticks) > 0:
            clock += _filling(reach, dish, -loaded) * WEIGHTS.closing_share / chefs
            goals.append(Goal(dish, closing=clock < spare))
    return goals


def _filling(reach: Reach, dish: str, loaded: int) -> float:
    """The work of putting on a dish's food, if so many of its ingredients are in the cooker."""
    recipes, making = reach.kitchen.recipes, workload_of(reach).making
    cooked = [part for part in reach.parts[dish] if part in recipes and reach.origins(part)]
    return sum(making[part] * max(1 - loaded / len(recipes[part].takes), 0) for part in cooked)
