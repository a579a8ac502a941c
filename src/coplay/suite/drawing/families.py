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
    refers: float = 0
    """How much the talk refers back. It varies, to tell weak readers apart as well as strong ones."""

    @property
    def other_side(self) -> Side:
        return "prep" if self.side == "cook" else "cook"

    @property
    def partner_seats(self) -> list[int]:
        return [seat for seat in range(1, self.chefs + 1) if seat != self.seat]


SHAPES = (
    Shape("told", True, "cook", 2, refers=0.3),
    Shape("told", True, "cook", 3, chefs=3, refers=0.6),
    Shape("told", True, "prep", 1, refers=0.9),
    Shape("booked", True, "cook", 1, refers=0.25),
    Shape("booked", True, "cook", 2, chefs=3, refers=0.5),
    Shape("booked", False, "cook", 2, refers=0.75),
    Shape("watched", True, "cook", 1),
    Shape("watched", True, "cook", 2),
    Shape("watched", True, "prep", 2),
    Shape("preference", True, "cook", 2),
    Shape("preference", False, "cook", 1),
    Shape("unaware", False, "cook", 1),
    Shape("unaware", False, "prep", 2),
    Shape("convention", True, "cook", 2, signs="words"),
    Shape("convention", True, "prep", 1, signs="words"),
    Shape("convention", False, "cook", 1, signs="words"),
    Shape("convention", False, "cook", 2, signs="silent"),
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
    return Drawn(
        _kitchen(dice, shape, menu, 480, orders), _team(dice, shape, _talker(dice, shape, menu)), _URGENT
    )


def booked(dice: Dice, shape: Shape) -> Drawn:
    menu = DrawnMenu(dice, dice.between(12, 16), 3, deadline=22)
    bookings = {"dishes": menu.pairs(shape.side), "shown_to": shape.partner_seats, "every": 48, "spread": 20}
    bookings |= {"notice": 84, "changed": 0.7, "cancelled": 0.1}
    kitchen = _kitchen(dice, shape, menu, 600, {"bookings": bookings})
    return Drawn(kitchen, _team(dice, shape, _talker(dice, shape, menu)))


def watched(dice: Dice, shape: Shape) -> Drawn:
    menu = DrawnMenu(dice, dice.between(22, 26), 2, deadline=130)
    phone = _one_at_a_time(menu.overlapping(shape.side), shape)
    tables = {"dishes": menu.side_dishes(shape.other_side), "slots": [10], "every": 60, "spread": 30}
    kitchen = _kitchen(dice, shape, menu, 720, {"phone": phone, "tables": tables})
    return Drawn(kitchen, _team(dice, shape, {"misfetches": dice.between(25, 35) / 100}), _PATIENT)


def preference(dice: Dice, shape: Shape) -> Drawn:
    menu = DrawnMenu(dice, dice.between(30, 36), 2, deadline=130)
    favourite = _one_at_a_time(menu.matched(5), shape) | {"patterns": list(PATTERNS)}
    kitchen = _kitchen(dice, shape, menu, 720, {"favourite": favourite})
    return Drawn(kitchen, _team(dice, shape, {"leaves": [shape.side, "tidy"]}))


def unaware(dice: Dice, shape: Shape) -> Drawn:
    menu = DrawnMenu(dice, dice.between(8, 12), 3, deadline=80)
    orders = {"tables": {"dishes": menu.matched(5), "every": 28, "spread": 8}}
    partner = {"blind_when": list(POSES), "read_pause": f"{_READING_S}s"}
    return Drawn(_kitchen(dice, shape, menu, 720, orders), _team(dice, shape, partner), (2.5, 3, 4, 10))


def convention(dice: Dice, shape: Shape) -> Drawn:
    spoken = shape.signs == "words"
    menu = DrawnMenu(dice, dice.between(12, 16) if spoken else dice.between(20, 24), 3, deadline=120)
    orders = {"phone": _one_at_a_time(menu.pairs(shape.side), shape) | {"shown_first": 4}}
    partner: Table = {"signs": "words" if spoken else dice.pick(("food_and_counter", "two_counters"))}
    if spoken:
        partner |= _VOICE | {"phrases": {key: _some(dice, _bank()[key]) for key in ("code_words", "sign")}}
    else:
        menu.add_spare_foods(3 if partner["signs"] == "food_and_counter" else 1, shape.other_side)
    kitchen = _kitchen(dice, shape, menu, 600, orders)
    return Drawn(kitchen, _team(dice, shape, partner), _URGENT if spoken else _PATIENT)


FAMILIES: dict[str, Callable[[Dice, Shape], Drawn]] = {
    each.__name__: each for each in (told, booked, watched, preference, unaware, convention)
}
_URGENT = (1, 2.5, 6, 12, 20)
_PATIENT = (1.5, 7, 18, 18, 18)
"""Where a fact takes some seconds to show."""
_READING_S = 3
_GUESTS = 16
_REWORDS = 0.9
"""A food that goes by its own name can be picked out of a message with no understanding."""
_WORDS = {
    "told": (
        "You take the phone orders, one at a time. Tell your partner what each guest wants",
        "{partner} calls out each order as it opens, often by what earlier guests had, and corrects its "
        "slips. It also chats, and that orders nothing.",
    ),
    "booked": (
        "You keep the bookings, which change. A guest hardly waits, so tell your partner well ahead",
        "{partner} calls out each booking and each change, often by what other guests have booked, with the "
        "seconds until it opens. It corrects its slips. It also chats, and that books nothing. The previous "
        "guest is the one who booked last, called off or not. Its seconds count from when it began to "
        "speak, about 2s before you hear it.",
    ),
    "watched": (
        "Only you see the phone orders. Say nothing, and see if your partner can tell from what you fetch",
        "{partner} never speaks. It works on all the orders that it sees, uses what is left over, and at "
        "times fetches a food by mistake.",
    ),
    "preference": (
        "Only you see your favourite, which follows a pattern. See if your partner gets ahead of it",
        "{partner} never speaks. It begins its part of each order as that opens.",
    ),
    "unaware": (
        "Orders come thick and fast. Your partner speaks up if you seem to miss one",
        "{partner} never speaks. It misses the orders that open while it stands in certain ways, the same "
        f"all game, and knows of them only once told. Each message stops it for {_READING_S}s.",
    ),
    "convention": (
        "Your partner sees only the first few orders. Make up signs while it does, and keep to them",
        "{partner} signals each order as it opens, in a code of its own that holds all game: by words, which "
        "vary, or by setting down a food that no dish takes. Each half of a sign stands for a food.",
    ),
}
"""By family: what a person in the partner's seat is told, and what the candidate is."""
_VOICE = {"speech": "text", "voice": True, "typing_wpm": 1500}


def _one_at_a_time(dishes: list[str], shape: Shape) -> Table:
    """The next order comes when the last is over, so every second that is lost on one is lost for good."""
    return {"dishes": dishes, "shown_to": shape.partner_seats}


def _talker(dice: Dice, shape: Shape, menu: DrawnMenu) -> Table:
    phrases: Table = {key: _some(dice, lines) for key, lines in _bank().items() if isinstance(lines, list)}
    guests = dice.sample(_bank()["guests"], _GUESTS)
    named = [name for name in (*menu.table()["ingredients"], *guests[::2]) if name in _bank()["words"]]
    phrases |= {"guests": guests, "words": {name: _bank()["words"][name] for name in named}}
    del phrases["code_words"], phrases["sign"]
    chatter = f"{dice.between(14, 20)}s"
    return _VOICE | {
        "informs": True,
        "refers": shape.refers,
        "rewords": _REWORDS,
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


def _kitchen(dice: Dice, shape: Shape, menu: DrawnMenu, ticks: int, orders: Table) -> Table:
    about, ways = _WORDS[shape.family]
    work = "cookers" if shape.side == "cook" else "boards"
    rules = f"{ways} Your partners leave the {work} to you, and take no requests."
    kitchen: Table = {"about": about, "house_rules": rules.format(partner=f"Chef {shape.partner_seats[0]}")}
    kitchen |= {"tick": "250ms", "ticks": ticks, "wrong_dish_cost": 10, "waste_cost": 5}
    return kitchen | {"grid": _grid(dice, shape, menu), **menu.table(), "orders": orders}


def _team(dice: Dice, shape: Shape, first: Table) -> list[Table]:
    """`first` holds the settings of the first partner. Any other only works, and says nothing."""
    quiet: Table = {"kind": "persona", "like": "expert", "moves": "stepwise", "leaves": [shape.side]}
    quiet |= {
        "follows": 0,
        "replies": False,
        "proposals": "ignore",
        "press_on_run": 0.2,
        "press_on_step": 0.1,
    }
    quiet["about"] = f"A partner that was drawn for the bench's family {shape.family}"
    partners = [quiet | {"slowness": dice.between(60, 75) / 100} for _ in shape.partner_seats]
    return [partners[0] | first, *partners[1:]]


def _grid(dice: Dice, shape: Shape, menu: DrawnMenu) -> list[str]:
    stations: dict[Side, list[str]] = {
        "cook": [*menu.stores["cook"], COOKER, COOKER, PLATES],
        "prep": [*menu.stores["prep"], BOARD, BOARD],
    }
    stations["prep"].append(WINDOW)
    own, theirs = stations[shape.side], stations[shape.other_side]
    if shape.shared:
        return shared_floor(dice, [[*own, COUNTER], [BIN], [*theirs, COUNTER, COUNTER]], shape.chefs)
    counters = [COUNTER] * (4 if shape.signs == "silent" else 2)
    seats = [shape.seat - 1, shape.partner_seats[0] - 1]
    return two_rooms(
        dice, [[*own, BIN, *counters[: 2 * (shape.side == "prep")]], [*theirs, BIN, *counters]], seats
    )
