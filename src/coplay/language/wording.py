"""Tasks, items and places in plain English, with the kitchen's own words."""

import re

from coplay.worlds.places import place_of, split_place
from coplay.worlds.state import EXTINGUISHER, Pos
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

_METHODS = {
    "baked": "bake",
    "boiled": "boil",
    "brewed": "brew",
    "chopped": "chop",
    "cooked": "cook",
    "cut": "cut",
    "diced": "dice",
    "fried": "fry",
    "grated": "grate",
    "grilled": "grill",
    "mashed": "mash",
    "minced": "mince",
    "peeled": "peel",
    "poached": "poach",
    "roast": "roast",
    "roasted": "roast",
    "rolled": "roll",
    "seared": "sear",
    "shredded": "shred",
    "sliced": "slice",
    "smoked": "smoke",
    "steamed": "steam",
    "toasted": "toast",
}
"""The verb behind the first word of a made food's name."""
_COUNTED = re.compile(
    r"\b(apple|bagel|banana|bun|burger|burrito|cake|carrot|cookie|cucumber|dumpling|egg|lemon|mushroom|onion"
    r"|omelette|pancake|patty|pepper|pie|pizza|plate|potato|roll|salad|sandwich|sausage|soup|steak|taco|tomato"
    r"|tortilla|waffle|wrap)$"
)
"""Foods of which one says "a". "Some" is never far wrong for the rest."""
_QUESTION = re.compile(
    r"\?$|^(what(?! an? )|who|why|which|where|how (do|is|are|many|much)|(is|are|can|do) (i|we|you|it))\b"
)
ANY = 0
"""The count for a thing in general, as in a rule or a routine: "onions", "beef"."""
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight")
_WHOLE_KINDS = {
    "prep": "do the chopping",
    "cook": "do the cooking",
    "plate": "do the plating",
    "serve": "do the serving",
    "make": "work on the orders",
    "douse": "put out the fire",
    "tidy": "clear up",
    "rescue": "save the food before it burns",
    "wait": "wait a moment",
}
_GUESSES = {
    "request": "I should {do}",
    "routine": "I should keep {doing} from now on",
    "forbid": "I should never {do}",
    "allow": "I may {do} again",
    "veto": "I should stop {doing}",
    "cancel": "I should forget what you asked",
    "claim": "you'll {do}",
    "away": "you'll be away for a bit",
    "order": "there's an order for {dish}",
    "no_order": "{dish} is no longer wanted",
    "stop": "I should stand still until you say",
}


def is_a_question(text: str) -> bool:
    """Whether a text ends in a question mark, or opens as a question does."""
    return bool(_QUESTION.search(text.strip().lower()))


def guess_words(meaning: str, task: Task | None, world: World, count: int = 1) -> str | None:
    """A reading as it follows "Do you mean that". None for one that does no harm if it is wrong."""
    if meaning not in _GUESSES:
        return None
    count = count if meaning in ("request", "claim") else ANY
    do = words(task, world, count) if task else "do that"
    doing = ing_words(task, world, count) if task else "doing that"
    return _GUESSES[meaning].format(
        do=do, doing=doing, dish=task and task.thing and item_words(task.thing, world)
    )


def words(task: Task, world: World | None = None, count: int = 1, *, to: str = "you") -> str:
    """A task as it follows "I'll" or "Could you": "fry some beef", "stay off the left pot".

    Args:
        task: Any task.
        world: The kitchen, if it is known. It tells a dish from a food.
        count: How many of the thing, or `ANY`.
        to: Whom an errand is for: "you" when taking it on, and "me" when asking for it.
    """
    verb, thing, place = task
    where = place and place_words(place)
    some = item_words(thing, world, count) if thing else ""
    on = where and f" on {where}"
    match verb:
        case "pass" if not where:
            return f"pass {to} {some}" if thing else f"pass it to {to}"
        case "pass":
            return f"put {some or 'it'}{on}"
        case "drop":
            return f"put it down{on}"
        case "leave":
            return f"leave {'the ' + name_words(thing) if thing else 'that one'}{on} alone"
        case "move":
            return f"step away from {where}" if where else f"get out of {'my' if to == 'me' else 'your'} way"
        case "go":
            return f"go to {where}"
        case "avoid":
            return f"stay off {where}"
        case "stock":
            return f"get {some} ready{on}"
        case "hurry":
            return f"do the {name_words(thing)} first"
        case "rescue" if where:
            return f"see to {where}"
        case "prep" | "cook" if where and not thing:
            return f"use {where}"
        case "prep" | "cook" if thing:
            method, _, food = thing.partition("_")
            if method in _METHODS and food:
                said = f"{_METHODS[method]} {item_words(food, world, count)}"
            else:
                said = f"{'prepare' if verb == 'prep' else 'cook'} {some}"
            return said + (on if verb == "prep" else where and f" in {where}")
    return (f"{verb} {some}" if thing else _WHOLE_KINDS[verb]) + (where and f" at {where}")


def ing_words(task: Task, world: World | None = None, count: int = 1, *, to: str = "you") -> str:
    """A task as it follows "I'm" or "no": "frying some beef", "plating". It takes what `words` takes."""
    verb, _, rest = words(task, world, count, to=to).partition(" ")
    if verb == "do" and not task.thing:
        return rest.removeprefix("the ")
    if verb in ("chop", "cut", "get", "put", "shred", "step"):
        verb += verb[-1]
    return f"{verb if verb == 'see' else verb.removesuffix('e')}ing {rest}"


def name_words(thing: str) -> str:
    """An item's bare name: "fried beef", "plate with bread"."""
    name, *parts = thing.replace("_", " ").split("+")
    return f"{name} with {' and '.join(parts)}" if parts else name


def item_words(thing: str, world: World | None = None, count: int = 1) -> str:
    """An item with its article or number: "an onion", "some fried beef", "two plates", "the extinguisher"."""
    name = name_words(thing)
    if thing == EXTINGUISHER or "+" in thing:
        return f"the {name}"
    counted = _COUNTED.search(name) or (world is not None and thing in world.kitchen.dishes)
    counted = counted and name[-1] != "s"
    if count == ANY:
        return _plural(name) if counted else name
    if count == 1:
        return f"{'an' if name[0] in 'aeiou' else 'a'} {name}" if counted else f"some {name}"
    number = _NUMBERS[count - 2] if count - 2 < len(_NUMBERS) else str(count)
    return f"{number} {_plural(name)}" if counted else f"{number} lots of {name}"


def _plural(name: str) -> str:
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return f"{name[:-1]}ies"
    return name + ("es" if name.endswith(("ato", "ch", "sh", "x")) else "s")


def place_words(place: str) -> str:
    """A place with its article: "the left pot", "the counter by the bread", "that pan"."""
    station, side, near, pos = split_place(place)
    if pos is not None:
        return f"that {name_words(station)}"
    if side == "shared":
        return f"the {name_words(station)} between us" + (near and f", by the {name_words(near)}")
    return " ".join(filter(None, ("the", side, name_words(station), near and f"by the {name_words(near)}")))


def spot_words(pos: Pos, world: World) -> str:
    """One station, so that a person can find it: "the left pot", "the counter at the top right"."""
    place = split_place(place_of(pos, world))
    if place.pos is None:
        return place_words(str(place))
    return f"the {name_words(place.station)} {side_words(pos, world)}"


def side_words(pos: Pos, world: World) -> str:
    """The part of the kitchen in which a cell lies: "at the top left", "on the right", "in the middle"."""
    across = ("left", "", "right")[int(3 * (pos[0] + 0.5) / world.width)]
    down = ("top", "", "bottom")[int(3 * (pos[1] + 0.5) / world.height)]
    if down:
        return f"at the {down} {across}".strip()
    return f"on the {across}" if across else "in the middle"
