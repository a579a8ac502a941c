"""The closed vocabulary of work. Intents, beliefs, requests, rules and plans all name tasks in it."""

from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from coplay.files.settings import fold, suggest
from coplay.worlds.places import parse_place
from coplay.worlds.state import EXTINGUISHER, PLATE, Item
from coplay.worlds.world import World

WorkVerb = Literal[
    "prep",  # FOOD: bring what it is made from to a board, and work it
    "cook",  # FOOD: bring what it is made from to a cooker, and start it
    "plate",  # DISH: get a plate and put the parts on it
    "serve",  # DISH: take the finished plate to a window
    "douse",  # put out a fire
    "tidy",  # get rid of a wrong or burnt item
    "make",  # DISH: all the work that leads to it. Only in requests and rules
]
ErrandVerb = Literal[
    "pass",  # ITEM: get or make it, and leave it for the asker or at the place. With none, what it holds
    "drop",  # put down what it holds, at the place if there is one
    "leave",  # ITEM: leave that one alone. With none, the one that it has just taken or reaches for
    "move",  # make way for the asker, or step off the place's side, and then go on
    "go",  # walk to the place
    "avoid",  # keep off the place
    "rescue",  # see to the food that would burn first, or put out the fire
    "stock",  # FOOD: make or set out one ahead of any order
    "hurry",  # DISH: put its order first
    "wait",  # stand for a few seconds
]
Verb = Literal[WorkVerb, ErrandVerb]
VERBS: tuple[Verb, ...] = get_args(WorkVerb)
"""The verbs of the kitchen's work, which leads to served dishes."""
ERRANDS: tuple[Verb, ...] = get_args(ErrandVerb)
"""The verbs of what teammates ask of each other besides."""
_PLACELESS = ("make", "hurry", "wait")
_INCOMPLETE = (("go", "", ""), ("avoid", "", ""), ("stock", "", ""), ("hurry", "", ""))

Role = Literal["prep", "cook", "serve"]
ROLES: tuple[Role, ...] = get_args(Role)
ROLE_OF: dict[Verb, Role] = {"prep": "prep", "cook": "cook", "plate": "serve", "serve": "serve"}


class Task(NamedTuple):
    """A verb and what it yields, written `cook fried_beef` or `pass plate at shared counter`.

    Work with no thing stands for all of that verb. With a place, it is done at that station and no other.
    Carrying an item part of the way, to hand it over a counter, belongs to the task that the item is for.
    """

    verb: Verb
    thing: str = ""
    place: str = ""
    """As `worlds.places` writes it."""

    def __str__(self) -> str:
        verb, thing, place = self
        text = f"{verb} {thing}" if thing else verb
        return f"{text} at {place}" if place else text


def tasks_of(world: World) -> tuple[Task, ...]:
    """Every task with a thing that this world's menu allows, then `douse` if it can burn, and `tidy`."""
    kitchen = world.kitchen
    tasks = [
        Task("prep" if kitchen.stations[recipe.station].kind == "board" else "cook", food)
        for food, recipe in kitchen.recipes.items()
    ]
    tasks += [
        Task(verb, dish) for verb in VERBS if verb in ("plate", "serve", "make") for dish in kitchen.dishes
    ]
    if any(station.burns_after for station in kitchen.stations.values()):
        tasks.append(Task("douse"))
    return (*tasks, Task("tidy"))


def errands_of(world: World) -> tuple[Task, ...]:
    """The common errands of this world, for a menu or a model to choose from. None of them has a place."""
    kitchen = world.kitchen
    needed = frozenset().union(*(foods_in(world, dish) for dish in kitchen.dishes))
    foods = [food for food in (*kitchen.ingredients, *kitchen.recipes) if food in needed]
    errands = [Task("pass", thing) for thing in dict.fromkeys((*foods, PLATE))]
    errands += [Task("drop"), Task("leave"), Task("move"), Task("wait")]
    if Task("douse") in tasks_of(world):
        errands.append(Task("rescue"))
    errands += [Task("stock", food) for food in foods if food in kitchen.recipes]
    return (*errands, *(Task("hurry", dish) for dish in kitchen.dishes if len(kitchen.dishes) > 1))


def items_of(world: World) -> tuple[str, ...]:
    """The names of all that a chef can be asked for: foods, dishes, the plate and the extinguisher."""
    kitchen = world.kitchen
    given = (station.item for station in kitchen.all_stations().values() if station.item)
    return tuple(dict.fromkeys((*given, *kitchen.recipes, *kitchen.dishes, PLATE, EXTINGUISHER)))


def item_matches(thing: str, item: Item, world: World) -> bool:
    """Whether an item is the thing of a `pass`, `leave` or `stock` task.

    Args:
        thing: A food, `extinguisher`, a dish (its finished plate), `plate` (an empty one), or `plate+bread`
            (a plate with at least these parts). A cooked food travels on a plate, so a plate with only that
            on it matches too. Anything matches the empty text.
        item: What a chef holds, or what is on a station.
        world: The kitchen.
    """
    if item.name != PLATE or not thing:
        return thing in ("", item.name)
    name, *parts = thing.split("+")
    if name == PLATE:
        return all(parts.count(part) <= item.mix.count(part) for part in parts) if parts else not item.mix
    recipe = world.kitchen.recipes.get(thing)
    cooked = recipe is not None and world.kitchen.stations[recipe.station].kind == "cooker"
    return world.dish_of.get(item.mix) == thing or (cooked and item.mix == (thing,))


@lru_cache(maxsize=1024)
def parse_task(text: str, world: World) -> Task:
    """The task that a text names: `VERB [THING] [at PLACE]`. Also `go to PLACE` and `avoid PLACE`.

    Raises:
        ValueError: The world has no such task. The message names the nearest one.
    """
    verb, _, rest = " ".join(text.lower().split()).partition(" ")
    if verb in ("go", "avoid") and rest:
        rest = "at " + rest.removeprefix("at ").removeprefix("to ")
    readings = [(rest, ""), f" {rest}".rpartition(" at ")[::2]]  # A food's own name may have "at" in it.
    for name, place in readings[: 1 + (" at " in f" {rest}" and verb not in _PLACELESS)]:
        task = _placeless(verb, "+".join(map(fold, name.split("+"))), world)
        if task is not None and (task.verb, task.thing, place) not in _INCOMPLETE:
            return task._replace(place=str(parse_place(place, world))) if place else task
    known = errands_of(world) if verb in ERRANDS else tasks_of(world)
    hint = f"Name a station, as in '{verb} at left pot'." if verb in ("go", "avoid") else None
    raise ValueError(f"{text!r} is not a task in {world.name}. {hint or suggest(text, map(str, known))}")


def _placeless(verb: str, thing: str, world: World) -> Task | None:
    for task in tasks_of(world):
        if task.verb == verb and thing in ("", task.thing):
            return Task(task.verb, thing)
    errand = next((each for each in ERRANDS if each == verb), None)
    if errand is None or not thing:
        return errand and Task(errand)
    name, *parts = thing.split("+")
    if errand == "hurry":
        fits = thing in world.kitchen.dishes
    elif parts:
        mix = tuple(sorted(parts))
        thing = "+".join((name, *mix))
        fits = errand in ("pass", "leave") and name == PLATE and mix in (*world.plate_accepts, *world.dish_of)
    else:
        fits = errand in ("pass", "leave", "stock") and thing in items_of(world)
    return Task(errand, thing) if fits else None


def find_task(text: object, world: World) -> Task | None:
    """The task that a message, a note or a file names, or None if it names none in this world."""
    try:
        return parse_task(text, world) if isinstance(text, str) and text else None
    except ValueError:
        return None


def covers(pattern: Task, task: Task, world: World) -> bool:
    """Whether `task` is what `pattern` asks for or forbids, or a part of it. Only two places can differ."""
    if pattern.place and task.place and pattern.place != task.place:
        return False
    if pattern.verb != "make" or task.verb in ERRANDS:
        return pattern.verb == task.verb and pattern.thing in ("", task.thing)
    if not pattern.thing:
        return task.verb in ROLE_OF
    if task.verb not in ("prep", "cook"):
        return task.thing == pattern.thing
    return task.thing in foods_in(world, pattern.thing)


@lru_cache(maxsize=1024)
def foods_in(world: World, dish: str, /) -> frozenset[str]:
    """A dish's parts, and all that they are made from."""
    foods = list(world.kitchen.dishes[dish].parts)
    for food in foods:
        if recipe := world.kitchen.recipes.get(food):
            foods += [part for part in recipe.takes if part not in foods]
    return frozenset(foods)
