"""What a person is told before a game: the first keys, and how to cook, read from the menu."""

from coplay.human_input.keyboard.hotkeys import spoken
from coplay.human_input.keyboard.seat import Keyboard, Row
from coplay.worlds.stations import Station
from coplay.worlds.tasks import foods_in
from coplay.worlds.world import World

CookingStep = tuple[list[str], str]
"""Two sprites and a sentence."""
_MOST_MAKING_STEPS = 2


def first_keys(keyboard: Keyboard) -> list[Row]:
    """The few keys of this keyboard that a newcomer needs, as rows of key caps and a label."""
    caps = keyboard.keymap.caps
    rows: list[Row] = [(caps("north", "west", "south", "east"), "Move")]
    rows.append((caps("interact"), "Pick up, put down, use"))
    if keyboard.offers("chat"):
        rows.append((caps("chat"), "Type to your partner"))
    if keyboard.offers("tell"):
        rows.append((caps("tell"), "Call out your private orders"))
    return [row for row in (*rows, (caps("help"), "See all the keys")) if row[0]]


def how_to_cook(world: World) -> list[CookingStep]:
    """The steps from an ingredient to the serving window in this world, and what to do about fire."""
    stations = sorted(dict.fromkeys(world.stations.values()), key=lambda station: station.kind)
    steps = [_making(station, world) for station in stations if station.makes][:_MOST_MAKING_STEPS]
    dishes = list(world.kitchen.dishes.values())
    what = (
        "the parts of an order" if any(len(dish.parts) > 1 for dish in dishes) else "the food when it is done"
    )
    steps.append((["food/plate", f"food/{dishes[0].parts[-1]}"], f"Take a plate, and collect {what}."))
    if window := next((station for station in stations if station.kind == "window"), None):
        steps.append(([f"station/{window.name}", "sign/coin"], f"Serve it at the {spoken(window.name)}."))
    if any(station.burns_after for station in stations):
        text = "Put out a fire with the extinguisher, then plate and bin what is left."
        steps.append((["food/extinguisher", "sign/fire"], text))
    if world.chefs > 1:
        steps.append((["counter/front", "chef/1/S/stand"], "To pass something on, leave it on a counter."))
    return steps


def _making(station: Station, world: World) -> CookingStep:
    ordered = {food for dish in world.kitchen.dishes for food in foods_in(world, dish)}
    mixes = [mix for mix, making in station.makes.items() if making.food in ordered] or list(station.makes)
    foods = list(dict.fromkeys(food for mix in mixes for food in mix))
    if len(foods) == len(mixes) == 1:
        what = f"{len(mixes[0])} × " * (len(mixes[0]) > 1) + foods[0]
    elif len(foods) <= 3 and all(len(mix) == 1 for mix in mixes):
        what = f"{', '.join(foods[:-1])} or {foods[-1]}"
    else:
        what = "what an order shows"
    if station.kind == "board":
        text = f"Put {what} on the {station.name}, and hold the use key."
    else:
        text = f"Put {what} in the {station.name}" + (
            "." if station.auto_start else ", and use it to start it."
        )
        text += (
            " Lift it out by hand." if station.by_hand else " Don't let it burn." * bool(station.burns_after)
        )
    return [f"food/{foods[0]}", f"station/{station.name}"], spoken(text)
