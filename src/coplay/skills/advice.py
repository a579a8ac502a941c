"""What a chef would tell its partners: what it lacks, and what one of them could best do."""

from collections import Counter

from coplay.skills.jobs import load_of
from coplay.skills.scheduling.needs import OpenWork
from coplay.skills.scheduling.reach import less
from coplay.skills.scheduling.situation import Situation, jobs_in, schedule_of
from coplay.worlds.state import BATCH, EXTINGUISHER, PLATE, Chef, Mix, Pos
from coplay.worlds.tasks import Task


def lacks_of(work: OpenWork, body: Chef) -> tuple[str, ...]:
    """The things that a chef's part of the goals needs and that its room can neither supply nor make."""
    floor, kitchen = work.reach.floor, work.reach.kitchen
    room = floor.room[body.pos]

    def mine(stations: tuple[Pos, ...]) -> bool:
        return any(room in floor.rooms_at[pos] for pos in stations)

    items = [item for pos, item in work.state.items.items() if mine((pos,))]
    items += [chef.holds for chef in work.state.chefs if chef.holds and floor.room[chef.pos] == room]
    stock = Counter(item.name for item in items if item.name != PLATE or not item.mix)
    stock.update(food for item in items if item.name == BATCH for food in item.mix)
    plates = sorted((load_of(item)[1:] for item in items if item.name == PLATE and item.mix), key=len)
    lacks: list[str] = []

    def want(thing: str) -> None:
        recipe = kitchen.recipes.get(thing)
        if stock[thing]:
            stock[thing] -= 1
        elif recipe and mine(floor.named.get(recipe.station, ())):
            for part in recipe.takes:
                want(part)
        elif not mine(floor.dispensers.get(thing, ())):
            lacks.append(thing)

    def missing_from(parts: Mix) -> Mix:
        begun = [plate for plate in plates if less(parts, plate) is not None]
        if not begun:
            return (*parts, PLATE)
        plates.remove(begun[-1])
        return less(parts, begun[-1]) or ()

    if any(item.fire for item in items):
        want(EXTINGUISHER)
    for goal in work.goals:
        if not goal.ordered or goal.far:
            continue
        # A dish is put together where its cooked parts are, or else where the plates are.
        parts = work.reach.parts[goal.dish]
        cookers = tuple(
            pos for part in parts for pos in work.reach.makers[part] if pos in floor.world.cookers
        )
        if mine(cookers or floor.dispensers.get(PLATE, ())):
            for thing in missing_from(parts):
                want(thing)
    return tuple(dict.fromkeys(lacks))


def advice_for(situation: Situation, chef: int, me: int) -> Task | None:
    """The task that the situation's schedule has for a chef, or else the best that `me` is not at."""
    jobs = jobs_in(situation)
    if (job := jobs.get(chef)) and job.need:
        return job.task
    options = (job.task for job in schedule_of(situation).options(chef))
    return next((task for task in options if me not in jobs or task != jobs[me].task), None)
