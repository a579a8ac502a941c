"""The closed vocabulary of work. Intents, beliefs, requests, rules and plans all name tasks in it."""

from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from coplay.files.settings import fold, suggest
from coplay.worlds.world import World

Verb = Literal[
    "prep",  # FOOD: bring what it is made from to a board, and work it
    "cook",  # FOOD: bring what it is made from to a cooker, and start it
    "plate",  # DISH: get a plate and put the parts on it
    "serve",  # DISH: take the finished plate to a window
    "douse",  # put out a fire
    "tidy",  # get rid of a wrong or burnt item
    "make",  # DISH: all the work that leads to it. Only in requests and rules
]
VERBS: tuple[Verb, ...] = get_args(Verb)

Role = Literal["prep", "cook", "serve"]
ROLES: tuple[Role, ...] = get_args(Role)
ROLE_OF: dict[Verb, Role] = {"prep": "prep", "cook": "cook", "plate": "serve", "serve": "serve"}


class Task(NamedTuple):
    """A verb and what it yields, written `cook fried_beef`. With no thing it stands for all of that verb.

    Carrying an item part of the way, to hand it over a counter, belongs to the task that the item is for.
    """

    verb: Verb
    thing: str = ""

    def __str__(self) -> str:
        return f"{self.verb} {self.thing}" if self.thing else self.verb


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


@lru_cache(maxsize=1024)
def parse_task(text: str, world: World) -> Task:
    """The task that this text names. Raises ValueError, with the nearest one, if the world has none such."""
    verb, _, thing = text.strip().lower().partition(" ")
    tasks = tasks_of(world)
    for task in tasks:
        if task.verb == verb and fold(thing) in ("", task.thing):
            return Task(task.verb, fold(thing))
    raise ValueError(f"{text!r} is not a task in {world.name}. {suggest(text, map(str, tasks))}")


def find_task(text: object, world: World) -> Task | None:
    """The task that a message, a note or a file names, or None if it names none in this world."""
    try:
        return parse_task(text, world) if isinstance(text, str) and text else None
    except ValueError:
        return None


def covers(pattern: Task, task: Task, world: World) -> bool:
    """Whether `task` is what `pattern` asks for or forbids, or a part of it."""
    if pattern.verb != "make":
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
