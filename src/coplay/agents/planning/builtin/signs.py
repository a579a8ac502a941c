"""Learns a partner's private signs from the orders that followed them, and reads the newest.

A sign is what a partner does with an ingredient that no dish takes. Each of its marks, the ingredient or a
counter, may stand for one of a dish's choices, one to one. The marks that have foretold a choice best count.
"""

from collections import Counter
from collections.abc import Sequence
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
    dish: str | None = None
    """What it turned out to mean."""


def signs_in(world: World, history: Sequence[Happening], dishes: tuple[str, ...]) -> list[Sign]:
    """The signs so far. One means the order that was on show, or else the dish that was served next."""
    used = {food for dish in world.kitchen.dishes for food in raw_in(world.kitchen, dish)}
    signs: list[Sign] = []
    shown = None
    for each in history:
        if each.kind == "fetched" and each.what not in used:
            signs.append(Sign(each.tick, [each.what], shown))
        elif each.kind == "put" and signs and each.what == signs[-1].marks[0]:
            signs[-1].marks.append(each.pos)
        elif each.kind in ("opened", "served", "expired") and each.what in dishes:
            shown = each.what if each.kind == "opened" else None
            if each.kind == "served" and signs and not signs[-1].dish:
                signs[-1] = signs[-1]._replace(dish=each.what)
    return signs


def meaning_of(
    sign: Sign, earlier: Sequence[Sign], world: World, dishes: tuple[str, ...]
) -> dict[str, float]:
    """How likely it is that a sign, finished or not, stands for each dish."""
    chosen = choices_among(world.kitchen, dishes)
    known = [(each.marks, chosen[each.dish]) for each in earlier if each.dish]
    odds = dict.fromkeys(dishes, 1.0)
    for choice in range(len(chosen[dishes[0]])):
        options = sorted({each[choice] for each in chosen.values()})
        votes = dict.fromkeys(options, 0.0)
        for place in range(max((len(marks) for marks, _ in known), default=1)):
            pairs = [(_mark(marks, place), foods[choice]) for marks, foods in known]
            fit = prod(_read(mark, pairs[:at], options)[food] for at, (mark, food) in enumerate(pairs))
            for food, chance in _read(_mark(sign.marks, place), pairs, options).items():
                votes[food] += fit * chance
        odds = {dish: odds[dish] * votes[chosen[dish][choice]] / sum(votes.values()) for dish in dishes}
    return odds


def _mark(marks: list[object], place: int) -> object:
    return marks[place] if place < len(marks) else None


def _read(mark: object, pairs: Sequence[tuple[object, str]], options: Sequence[str]) -> dict[str, float]:
    """A mark means what it has meant before. A new one means something that has no mark yet."""
    seen = Counter(food for each, food in pairs if each == mark)
    seen = seen or Counter(set(options).difference(food for _, food in pairs))
    weights = {food: NOISE + (seen[food] if mark else 0) for food in options}
    return {food: weight / sum(weights.values()) for food, weight in weights.items()}
