"""Which dish a partner is making, by inverse planning over the recipe graph.

A partner takes up a dish, fetches in any order those of its raw foods that it can reach, and takes up
another. Its fetches are filtered through that model, so the belief follows when the goal changes.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from coplay.agents.planning.question import Fetch, Question, SeenItem
from coplay.skills.navigation.floor import Floor, floor_of
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.worlds.state import Mix, Pos
from coplay.worlds.stations import Station
from coplay.worlds.world import World

STRAY = 0.02
"""The chance that a fetch has nothing to do with the partner's dish."""
BREAK_OFF = 0.1
"""The chance of turning to another dish before all of this one's foods are fetched."""
PAUSE_TICKS = 30
"""After so long with no fetch, the next is as likely to be for another dish as not."""
LOYAL = 0.7
"""With standing orders, the chance that the next dish is the same again."""
UNWANTED = 0.02
"""The weight of a dish for which no order can be open, where one on order has 1."""
SURE = 0.6
NEGLIGIBLE = 1e-3


class InferredGoal(NamedTuple):
    dish: str
    since: int
    """The tick of the first fetch for it."""
    extra: bool
    """Whether the partner has fetched more for it than the known orders take."""


class _Stage(NamedTuple):
    """A hidden state of the model."""

    dish: str
    since: int
    lacking: Mix


def infer_goal(world: World, question: Question, chef: int, known: Iterable[str]) -> InferredGoal | None:
    """The dish that this partner is most likely at, or None if its fetches leave that in doubt.

    Args:
        world: The kitchen.
        question: Holds the partner's fetches.
        chef: The partner's index.
        known: The dish of each order that the seat sees or has heard of.
    """
    partner, known = question.chefs[chef], list(known)
    if not partner.fetched or len(world.kitchen.dishes) < 2:
        return None
    within_reach = dispensed_in_room(world, partner.pos)
    needs = {
        dish: mix
        for dish, spec in world.kitchen.dishes.items()
        if (mix := tuple(raw for raw in raw_foods(world, spec.parts) if raw in within_reach))
    }
    wanted = Counter(raw for dish in known for raw in needs.get(dish, ()))
    held = Counter(
        raw for item in things_in(question) for raw in raw_foods(world, item.parts or (item.name,))
    )
    last = partner.fetched[-1].food
    extra = held[last] > wanted[last]
    prior = _prior(world, question.seat, chef, needs, () if extra else known)
    stages = _filtered(partner.fetched, needs, prior, 0 if world.book.sources else LOYAL)
    odds: Counter[str] = Counter()
    for stage, chance in stages.items():
        odds[stage.dish] += chance  # type: ignore[assignment]
    if not odds or (best := odds.most_common(1)[0])[1] < SURE or last not in needs[best[0]]:
        return None
    likeliest = max((stage for stage in stages if stage.dish == best[0]), key=stages.__getitem__)
    return InferredGoal(best[0], likeliest.since, extra)


def things_in(question: Question) -> list[SeenItem]:
    """What lies in the kitchen, and what the chefs hold."""
    return [*question.items, *(chef.holds for chef in question.chefs if chef.holds)]


@lru_cache(maxsize=1024)
def raw_foods(world: World, foods: tuple[str, ...], /) -> Mix:
    """What these foods are made from in the end, with repeats."""
    raws, queue = [], [(food, frozenset[str]()) for food in foods]
    for food, above in queue:
        recipe = world.kitchen.recipes.get(food)
        if recipe is None or food in above or food in world.kitchen.ingredients:
            raws.append(food)
        else:
            queue += [(part, above | {food}) for part in recipe.takes]
    return tuple(sorted(raws))


def equipment_in_room(world: World, cell: Pos) -> frozenset[Station]:
    """The types of station, other than counters, that a chef on this cell can walk to."""
    floor = floor_of(world, ())
    return _equipment(floor, floor.room[cell])


@lru_cache(maxsize=256)
def _equipment(floor: Floor, room: int, /) -> frozenset[Station]:
    return frozenset(floor.world.stations[pos] for pos in floor.equipment if room in floor.rooms_at[pos])


def dispensed_in_room(world: World, cell: Pos) -> set[str | None]:
    """What a chef on this cell can fetch."""
    return {station.item for station in equipment_in_room(world, cell) if station.kind == "dispenser"}


def _prior(
    world: World, seat: int, chef: int, dishes: Iterable[str], known: Iterable[str]
) -> dict[str, float]:
    """How likely each dish is to be taken up. A source that only the partner sees counts as one order."""
    weights = dict.fromkeys(dishes, UNWANTED)
    for dish, source in unseen_dishes(world, seat).items():
        if dish in weights and source.is_shown_to(chef):
            weights[dish] += 1 / len(source.dishes)
    for dish in known if world.book.sources else ():
        if dish in weights:
            weights[dish] += 1
    return {dish: weight / sum(weights.values()) for dish, weight in weights.items()}


def _filtered(
    fetches: Iterable[Fetch], needs: Mapping[str, Mix], prior: Mapping[str, float], loyal: float
) -> dict[_Stage, float]:
    """The probability of each stage after these fetches."""
    stages: dict[_Stage, float] = {}
    before = 0
    for fetch in fetches:
        leaves = 0.5 if fetch.tick - before > PAUSE_TICKS else BREAK_OFF
        moved = {stage: chance * (1 - leaves) for stage, chance in stages.items() if stage.lacking}
        free = dict.fromkeys(prior, 0.0)
        for stage, chance in stages.items():
            free[stage.dish] += chance - moved.get(stage, 0)
        for dish, weight in prior.items():
            begins = loyal * free[dish] + (1 - loyal) * weight * sum(free.values()) if stages else weight
            moved[_Stage(dish, fetch.tick, needs[dish])] = begins
        stages, before = {}, fetch.tick
        for stage, chance in moved.items():
            lacking, likely = list(stage.lacking), STRAY / len(prior)
            if fetch.food in lacking:
                likely = lacking.count(fetch.food) / len(lacking)
                lacking.remove(fetch.food)
            after = stage._replace(lacking=tuple(lacking))
            stages[after] = stages.get(after, 0) + chance * likely
        total = sum(stages.values())
        stages = {stage: chance / total for stage, chance in stages.items() if chance > NEGLIGIBLE * total}
    return stages
