"""What a person is told before a game: the first keys, and how to cook, read from the menu."""

from coplay.human_input.keyboard.hotkeys import spoken
from coplay.human_input.keyboard.keymap import Command
from coplay.human_input.keyboard.seat import Keyboard, Row
from coplay.worlds.places import stations_within_reach
from coplay.worlds.state import PLATE
from coplay.worlds.stations import Station
from coplay.worlds.tasks import foods_in
from coplay.worlds.world import World

CookingStep = tuple[list[str], str]
"""Two sprites and a sentence."""
_MOST_MAKING_STEPS = 2
_NEXT_KEYS: tuple[tuple[Command, str], ...] = (
    ("way", "Ask your partner to make way"),
    ("cancel", "Never mind what I asked"),
    ("mute", "Sound on or off"),
)


def first_keys(keyboard: Keyboard) -> list[Row]:
    """The few keys of this keyboard that a newcomer needs, as rows of key caps and a label."""
    caps = keyboard.keymap.caps
    rows: list[Row] = [(caps("north", "west", "south", "east"), "Move")]
    rows.append((caps("interact"), "Pick up, put down, use"))
    if keyboard.offers("chat"):
        rows.append((caps("chat"), "Type to your partner"))
    if keyboard.offers("errands"):
        rows.append((caps("errands"), "Ask for an item"))
    if keyboard.offers("tell"):
        rows.append((caps("tell"), "Call out your private orders"))
    return [row for row in (*rows, (caps("help"), "More keys")) if row[0]]


def main_keys(keyboard: Keyboard) -> list[Row]:
    """The first keys, and the few others that most games call for."""
    rows = [row for row in first_keys(keyboard) if row[0] != keyboard.keymap.caps("help")]
    rows.insert(2, (keyboard.keymap.caps("interact"), "Hold it to chop, or to put out a fire"))
    return rows + [(keyboard.keymap.caps(each), label) for each, label in _NEXT_KEYS if keyboard.offers(each)]


def costs(world: World) -> str:
    """What waste costs in this kitchen, in a sentence."""
    kitchen = world.kitchen
    late = {source.expired_cost for source in kitchen.orders.values()}
    prices = (
        ("up to " * (len(late) > 1), max(late, default=0), "an order that runs out"),
        ("", kitchen.wrong_dish_cost, "a dish that nobody ordered"),
        ("", kitchen.waste_cost, "a plate of food in the bin"),
    )
    told = [f"{limit}{points} for {what}" for limit, points, what in prices if points]
    return (
        f"You lose {', '.join(told[:-1])}{' and ' * (len(told) > 1)}{told[-1]}."
        if told
        else "Waste costs only time."
    )


def how_to_cook(world: World, chef: int | None = None, keyboard: Keyboard | None = None) -> list[CookingStep]:
    """The steps from an ingredient to the serving window, what to do about fire, and what waste costs.

    Args:
        world: The kitchen.
        chef: The reader's chef. Stations that it cannot reach are left out. None lists them all.
        keyboard: The reader's keys, by which the steps name the one that uses a station.
    """
    cells = world.stations if chef is None else stations_within_reach(world.start().chefs[chef].pos, world)
    stations = sorted(dict.fromkeys(world.stations[pos] for pos in cells), key=lambda station: station.kind)
    key = keyboard.keymap.caps("interact")[0] if keyboard else "the use key"
    steps = [_making(station, world, key) for station in stations if station.makes][:_MOST_MAKING_STEPS]
    dishes = list(world.kitchen.dishes.values())
    what = (
        "the parts of an order" if any(len(dish.parts) > 1 for dish in dishes) else "the food when it is done"
    )
    plating = ["food/plate", f"food/{dishes[0].parts[-1]}"]
    has_plates, cooks = (
        any(each.item == PLATE for each in stations),
        any(s.kind == "cooker" for s in stations),
    )
    if has_plates and steps:
        steps.append((plating, f"Take a plate, and collect {what}."))
    elif cooks:
        steps.append((plating, f"Get a plate from your partner, and collect {what}."))
    elif not steps and (
        supplies := [each.item for each in stations if each.kind == "dispenser" and each.item]
    ):
        text = f"Fetch what your partner needs: {', '.join(map(spoken, supplies[:4]))}."
        steps.append(([f"food/{supplies[0]}", f"food/{supplies[-1]}"], text))
    elif has_plates or any(each.kind == "window" for each in stations):
        steps.append((plating, "Your partner puts the dishes together, and passes them to you."))
    if window := next((station for station in stations if station.kind == "window"), None):
        steps.append(([f"station/{window.name}", "sign/coin"], f"Serve it at the {spoken(window.name)}."))
    if any(station.burns_after for station in stations):
        text = "Put out a fire with the extinguisher, then plate and bin what is left."
        steps.append((["food/extinguisher", "sign/fire"], text))
    if world.chefs > 1:
        partner = f"chef/{0 if chef else 1}/S/stand"
        steps.append((["counter/front", partner], "To pass something on, leave it on a counter."))
    return [*steps, (["sign/warning", "sign/coin"], costs(world))]


def _making(station: Station, world: World, key: str) -> CookingStep:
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
        text = f"Put {what} on the {station.name}, and hold {key}."
    else:
        text = f"Put {what} in the {station.name}" + (
            "." if station.auto_start else f", then press {key} with empty hands."
        )
        text += (
            " Lift it out by hand." if station.by_hand else " Don't let it burn." * bool(station.burns_after)
        )
    return [f"food/{foods[0]}", f"station/{station.name}"], spoken(text)
