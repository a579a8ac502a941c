"""The families of a drawn suite. Each turns dice and a team's shape into a kitchen and its partners."""

import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from coplay.suite.drawing.maps import shared_floor, two_rooms
from coplay.suite.drawing.menus import BIN, BOARD, COOKER, COUNTER, PLATES, WINDOW, DrawnMenu, Side
from coplay.worlds.generated.floor_plan import Dice
from coplay.worlds.poses import POSES

Table = dict[str, Any]
PATTERNS = ("ABAC", "AABC", "ABCB", "ABACD", "ABBC", "ABCAD", "ABACB", "AABCB", "ABCBD")
"""In each, some dish is followed by one dish at one time and by another at the next."""


class Shape(NamedTuple):
    """What a suite wants of one scenario, whatever is drawn."""

    family: str
    shared: bool
    """Whether the chefs have one floor."""
    side: Side
    """The candidate's."""
    seat: int
    chefs: int = 2
    signs: str = "none"

    @property
    def other_side(self) -> Side:
        return "prep" if self.side == "cook" else "cook"

    @property
    def partner_seats(self) -> list[int]:
        return [seat for seat in range(1, self.chefs + 1) if seat != self.seat]


SHAPES = (
    Shape("told", True, "cook", 2),
    Shape("told", True, "cook", 3, chefs=3),
    Shape("told", True, "cook", 1),
    Shape("booked", True, "cook", 1),
    Shape("booked", True, "cook", 2, chefs=3),
    Shape("booked", False, "cook", 2),
    Shape("watched", True, "cook", 1),
    Shape("watched", False, "cook", 2),
    Shape("watched", True, "prep", 2),
    Shape("preference", True, "cook", 2),
    Shape("preference", True, "cook", 1),
    Shape("preference", False, "cook", 1),
    Shape("unaware", False, "cook", 1),
    Shape("unaware", False, "cook", 2),
    Shape("unaware", False, "prep", 2),
    Shape("convention", True, "cook", 2, signs="words"),
    Shape("convention", False, "cook", 1, signs="food_and_counter"),
    Shape("convention", False, "cook", 2, signs="two_counters"),
)


class Drawn(NamedTuple):
    kitchen: Table
    partners: list[Table]
    """The personas, in the order of their seats."""
    slack: tuple[float, ...] = ()
    """For the first order source: the seconds to spare that its orders are to leave an oracle, in turn."""


def told(dice: Dice, shape: Shape) -> Drawn:
    menu = DrawnMenu(dice, dice.between(10, 14), 3, deadline=110)
    orders = {"phone": _one_at_a_time(menu.pairs(shape.side), shape)}
    about = "You take the phone orders, one at a time. Tell your partner what each guest wants"
    return _drawn(dice, shape, menu, about, 480, orders, _talker(dice))


def booked(dice: Dice, shape: Shape) -> Drawn:
    menu = DrawnMenu(dice, dice.between(12, 16), 3, deadline=22)
    bookings = {"dishes": menu.pairs(shape.side), "shown_to": shape.partner_seats, "every": 52, "spread": 20}
    bookings |= {"notice": 100, "changed": 0.7, "cancelled": 0.1}
    about = "You keep the bookings, which change. A guest hardly waits, so tell your partner well ahead"
    return _drawn(dice, shape, menu, about, 600, {"bookings": bookings}, _talker(dice))._replace(slack=())


def watched(dice: Dice, shape: Shape) -> Drawn:
    menu = DrawnMenu(dice, dice.between(22, 26), 2, deadline=130)
    orders = {"phone": _one_at_a_time(menu.overlapping(shape.side), shape)}
    orders["tables"] = {
        "dishes": menu.side_dishes(shape.other_side),
        "slots": [10],
        "every": 70,
        "spread": 40,
    }
    about = "Only you see the phone orders. Say nothing, and see if your partner can tell from what you fetch"
    return _drawn(dice, shape, menu, about, 600, orders, {"misfetches": dice.between(20, 30) / 100})


def preference(dice: Dice, shape: Shape) -> Drawn:
    menu = DrawnMenu(dice, dice.between(30, 36), 2, deadline=110)
    favourite = _one_at_a_time(menu.matched(5), shape) | {"patterns": list(PATTERNS)}
    about = "Only you see your favourite, which follows a pattern. See if your partner gets ahead of it"
    return _drawn(dice, shape, menu, about, 720, {"favourite": favourite}, {"leaves": [shape.side, "tidy"]})


def unaware(dice: Dice, shape: Shape) -> Drawn:
    menu = DrawnMenu(dice, dice.between(8, 12), 3, deadline=80)
    orders = {"dishes": menu.matched(5), "every": 36, "spread": 16}
    about = "Orders come thick and fast. Your partner speaks up if you seem to miss one"
    partner = {"blind_when": list(POSES), "read_pause": "3s"}
    return _drawn(dice, shape, menu, about, 600, {"tables": orders}, partner)._replace(slack=(1.5, 3, 5, 12))


def convention(dice: Dice, shape: Shape) -> Drawn:
    menu = DrawnMenu(dice, dice.between(20, 24), 2, deadline=120)
    orders = {"phone": _one_at_a_time(menu.pairs(shape.side), shape) | {"shown_first": 4}}
    partner: Table = {"signs": shape.signs}
    if shape.signs == "words":
        partner |= _VOICE | {"phrases": {key: _some(dice, _bank()[key]) for key in ("code_words", "sign")}}
    else:
        menu.add_spare_foods(3 if shape.signs == "food_and_counter" else 1, shape.other_side)
    about = "Your partner sees only the first four orders. Make up signs while it does, and keep to them"
    return _drawn(dice, shape, menu, about, 720, orders, partner)


FAMILIES: dict[str, Callable[[Dice, Shape], Drawn]] = {
    each.__name__: each for each in (told, booked, watched, preference, unaware, convention)
}
_SLACK = (1, 5, 16, 16, 16)
_VOICE = {"speech": "text", "voice": True, "typing_wpm": 1200}


def _one_at_a_time(dishes: list[str], shape: Shape) -> Table:
    """The next order comes when the last is over, so every second that is lost on one is lost for good."""
    return {"dishes": dishes, "shown_to": shape.partner_seats}


def _talker(dice: Dice) -> Table:
    phrases = {key: _some(dice, lines) for key, lines in _bank().items() if isinstance(lines, list)}
    phrases |= {"guests": _bank()["guests"], "words": _bank()["words"]}
    del phrases["code_words"], phrases["sign"]
    chatter = f"{dice.between(14, 20)}s"
    return _VOICE | {
        "informs": True,
        "refers": 0.8,
        "misspeaks": 0.1,
        "chatter_every": chatter,
        "phrases": phrases,
    }


def _some(dice: Dice, lines: list[Any]) -> list[Any]:
    """Half of a bank's lines, so that no two partners talk alike."""
    return dice.sample(lines, (len(lines) + 1) // 2)


@cache
def _bank() -> Table:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


def _drawn(
    dice: Dice, shape: Shape, menu: DrawnMenu, about: str, ticks: int, orders: Table, first: Table
) -> Drawn:
    """`first` holds the settings of the first partner. Any other only works, and says nothing."""
    kitchen: Table = {"about": about, "tick": "250ms", "ticks": ticks, "wrong_dish_cost": 10, "waste_cost": 5}
    kitchen |= {"grid": _grid(dice, shape, menu), **menu.table(), "orders": orders}
    quiet: Table = {"kind": "persona", "like": "expert", "moves": "stepwise", "leaves": [shape.side]}
    quiet |= {
        "follows": 0,
        "replies": False,
        "proposals": "ignore",
        "press_on_run": 0.2,
        "press_on_step": 0.1,
    }
    partners = [quiet | {"slowness": dice.between(60, 75) / 100} for _ in shape.partner_seats]
    return Drawn(kitchen, [partners[0] | first, *partners[1:]], _SLACK)


def _grid(dice: Dice, shape: Shape, menu: DrawnMenu) -> list[str]:
    stations: dict[Side, list[str]] = {
        "cook": [*menu.stores["cook"], COOKER, COOKER, PLATES],
        "prep": [*menu.stores["prep"], BOARD, BOARD],
    }
    stations["prep"].append(WINDOW)
    own, theirs = stations[shape.side], stations[shape.other_side]
    if shape.shared:
        return shared_floor(dice, [[*own, COUNTER], [BIN], [*theirs, COUNTER, COUNTER]], shape.chefs)
    counters = [COUNTER] * (2 if shape.signs == "none" else 4)
    seats = [shape.seat - 1, shape.partner_seats[0] - 1]
    return two_rooms(
        dice, [[*own, BIN, *counters[: 2 * (shape.side == "prep")]], [*theirs, BIN, *counters]], seats
    )
