"""Learns a partner's private signs from the orders that followed them, and reads the newest.

A sign is what a partner does with an ingredient that no dish takes. Each of its marks, the ingredient or a
counter, may stand for one of a dish's choices or for how that has changed, one to one. Each such reading
counts as far as it has foretold the orders so far.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from coplay.agents.planning.question import Happening
from coplay.worlds.choices import choices_among, raw_in
from coplay.worlds.world import World

NOISE = 0.03
"""The weight of a meaning that goes against all that has been seen, where one sighting has 1."""


class Sign(NamedTuple):
    tick: int
    marks: list[object]
    after: str | None
    """The last dish that all had seen."""
    dish: str | None
    """What it turned out to mean."""


def signs_in(world: World, history: Sequence[Happening], dishes: tuple[str, ...]) -> list[Sign]:
    """The signs so far. One means the order that was on show, or else the dish that was served next."""
    used = {food for dish in world.kitchen.dishes for food in raw_in(world.kitchen, dish)}
    signs: list[Sign] = []
    shown = last = None
    for each in history:
        if each.kind == "fetched" and each.what not in used:
            signs.append(Sign(each.tick, [each.what], last, shown))
        elif each.kind == "put" and signs and each.what == signs[-1].marks[0]:
            signs[-1].marks.append(each.pos)
        elif each.kind in ("opened", "served", "expired") and each.what in dishes:
            shown, last = (each.what, last) if each.kind == "opened" else (None, each.what)
            if each.kind == "served" and signs and not signs[-1].dish:
                signs[-1] = signs[-1]._replace(dish=each.what)
    return signs


def meaning_of(
    sign: Sign, earlier: Sequence[Sign], world: World, dishes: tuple[str, ...]
) -> dict[str, float]:
    """How likely it is that a sign, finished or not, stands for each dish."""
    chosen = choices_among(world.kitchen, dishes)
    known, odds = [each for each in earlier if each.dish], dict.fromkeys(dishes, 1.0)
    for choice in range(len(chosen[dishes[0]])):
        options = sorted({each[choice] for each in chosen.values()})
        number = {dish: options.index(foods[choice]) for dish, foods in chosen.items()}
        votes = _choice_in(sign, known, number, len(options))
        odds = {dish: odds[dish] * votes[number[dish]] / sum(votes) for dish in dishes}
    return odds


def _choice_in(sign: Sign, known: Sequence[Sign], number: Mapping[str, int], size: int) -> list[float]:
    """The weight of each option of one choice. `number` gives each dish's option."""
    votes = [0.0] * size
    for place, relative in product(range(max((len(each.marks) for each in known), default=1)), (0, 1)):

        def seen(each: Sign, place: int = place, relative: int = relative) -> tuple[object, int]:
            """A sign's mark, if it has one that can be read so, and the option from which that counts."""
            readable = place < len(each.marks) and (each.after or not relative)
            return each.marks[place] if readable else None, relative * number.get(each.after or "", 0)

        pairs = [(seen(each)[0], (number[each.dish or ""] - seen(each)[1]) % size) for each in known]
        fit = prod(_read(mark, pairs[:at], size)[meant] for at, (mark, meant) in enumerate(pairs))
        mark, start = seen(sign)
        for meant, chance in enumerate(_read(mark, pairs, size)):
            votes[(start + meant) % size] += fit * chance
    return votes


def _read(mark: object, pairs: Sequence[tuple[object, int]], size: int) -> list[float]:
    """A mark means what it has meant before. A new one means something that has no mark yet."""
    seen = Counter(meant for each, meant in pairs if each == mark)
    seen = seen or Counter(set(range(size)).difference(meant for each, meant in pairs if each))
    weights = [NOISE + (seen[meant] if mark else 0) for meant in range(size)]
    return [weight / sum(weights) for weight in weights]
