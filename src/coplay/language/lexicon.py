"""A kitchen's own words, taken from its menu and its map, and the foods and dishes that they name."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from coplay.language.spelling import NUMBERS, english, stem, word_list
from coplay.worlds.places import station_names
from coplay.worlds.state import EXTINGUISHER, PLATE
from coplay.worlds.tasks import Task, Verb, foods_in, tasks_of
from coplay.worlds.world import World

_SMALL_WORDS = frozenset(("a", "and", "in", "n", "of", "on", "raw", "the", "with"))


class Food(NamedTuple):
    """A food or a dish as a message names it, before it is known which of the menu's is meant."""

    stems: frozenset[str]
    without: frozenset[str] = frozenset()
    made: bool | None = None
    """Whether it was called chopped or cooked, or else raw. None if neither."""
    fullest: bool = False
    """It is the one "with everything"."""
    whole: bool = False
    """It stands for a dish, as in "the fish one"."""
    said: str = ""


def stems_of(name: str) -> frozenset[str]:
    """The stems of the words in a name from a menu."""
    words = re.findall(r"[^\W\d_]+", name.casefold())
    return frozenset(map(stem, [word for word in words if word not in _SMALL_WORDS] or words))


class Lexicon:
    """The words of one kitchen. All are stems."""

    def __init__(self, world: World) -> None:
        kitchen = self._kitchen = world.kitchen
        self.world = world
        needed = frozenset().union(*(foods_in(world, dish) for dish in kitchen.dishes))
        self.steps = {
            task.thing: task
            for task in tasks_of(world)
            if task.verb in ("prep", "cook") and task.thing in needed
        }
        """The task that makes each food that some dish needs."""
        self.raws = tuple(food for food in sorted(needed) if food not in kitchen.recipes)
        self.verbs: dict[str, Verb] = {
            stem(word): verb for verb, words in english()["verbs"].items() for word in words.split()
        }
        self.raw_words = _all_stems(self.raws)
        methods = {
            stem(word): task.verb
            for food, task in self.steps.items()
            for word in food.split("_")[:-1]
            if word.endswith("ed") or stem(word) in self.verbs
        }
        self.methods = frozenset(methods) - self.raw_words
        self.verbs |= {word: methods[word] for word in self.methods}
        names = [re.findall(r"[^\W\d_]+|\d+", dish.casefold()) for dish in kitchen.dishes]
        self.numbered = [name for name in names if any(word in NUMBERS or word.isdigit() for word in name)]
        """The words of each dish that has a number in its name."""
        alike = (others for word, others in english()["synonyms"].items() if stem(word) in self.raw_words)
        # In `two_patty_stack` a patty is still beef, but `salad` is a dish and not lettuce.
        for_foods = _all_stems(alike) - _all_stems(name[-1] for name in names if name)
        self.dish_words = (
            _all_stems(kitchen.dishes) - self.raw_words - self.methods - for_foods - {stem(PLATE)}
        )
        self.food_words = (self.raw_words | self.dish_words | _all_stems(self.steps)) - self.methods
        self.synonyms = {
            stem(other): stem(word)
            for word, others in english()["synonyms"].items()
            for other in others.split()
            if stem(word) in self.food_words and stem(other) not in self.food_words
        }
        self.stations = self._station_words()
        makers = {
            name: kitchen.stations[name].kind
            for name in {kitchen.recipes[food].station for food in self.steps}
        }
        self.unlike = frozenset(
            name for name, kind in makers.items() if list(makers.values()).count(kind) > 1
        )
        """The boards or cookers whose name picks out a place, as "oven" does where there is also a fryer."""
        self.own = frozenset((*self.food_words, *self.synonyms, *self.methods, *self.stations))
        self.own |= {stem(PLATE), EXTINGUISHER}
        self._names = {
            name: frozenset(self.synonyms.get(word, word) for word in stems_of(name)) - self.methods
            for name in (*needed, *kitchen.dishes)
        }
        self._in_dish = {
            dish: self._names[dish] | _all_stems(foods_in(world, dish)) for dish in kitchen.dishes
        }
        self._in_step = {food: _all_stems(self._sources(food)) for food in self.steps}

    def is_named(self, word: str) -> bool:
        """Whether this very word is in the name of a food or a dish."""
        return any(word in name.split("_") for name in self._names)

    def is_dish(self, food: Food) -> bool:
        """Whether these words can only mean a whole dish: "soup", "beef burger", "bacon bun"."""
        if food.whole or food.stems & (self.dish_words | word_list("dishes") - self.food_words):
            return True
        if len(food.stems) > 1 and any(food.stems == self._names[dish] for dish in self._in_dish):
            return True
        one_food = any(food.stems <= self._names[name] for name in self._names.keys() - self._in_dish.keys())
        return not one_food and bool(self.dishes(food))

    def dishes(self, food: Food, among: Iterable[str] | None = None) -> list[str]:
        """The dishes that these words can mean. A "bacon burger" is a bacon roll where there is no other."""
        inside = self._in_dish if among is None else {dish: self._in_dish[dish] for dish in among}
        fits = self._fitting(food, inside)
        loosely = food._replace(stems=food.stems - self.dish_words - word_list("dishes"))
        if not fits and (loosely.stems or not food.stems & self.food_words):
            fits = self._fitting(loosely, inside)
        if food.fullest and fits:
            most = max(len(self._in_dish[dish] & self.raw_words) for dish in fits)
            return [dish for dish in fits if len(self._in_dish[dish] & self.raw_words) == most]
        return fits

    def called_after(self, food: Food, among: Iterable[str]) -> list[str]:
        """Those of some dishes that have these words in their names."""
        return [dish for dish in among if food.stems <= self._names[dish]]

    def work_on(self, food: Food, verb: Verb | None = None) -> list[Task]:
        """The chopping or cooking that these words can mean. With no verb, the first work that it needs."""
        verbs = ("prep", "cook") if verb is None else (verb,)
        inside = {name: self._in_step[name] for name, task in self.steps.items() if task.verb in verbs}
        fits = self._fitting(food, inside)
        first = [name for name in fits if not set(self._sources(name)[1:]).intersection(fits)]
        return [self.steps[name] for name in first]

    def raw(self, food: Food) -> str | None:
        """The ingredient that these words name, if they name one."""
        fits = [name for name in self.raws if food.stems <= self._names[name]]
        return min(fits, key=len, default=None)

    def _fitting(self, food: Food, inside: dict[str, frozenset[str]]) -> list[str]:
        """The names that account for all the words: those said in full, or made of just that, if any are."""
        fits = [name for name, words in inside.items() if food.stems <= words and not food.without & words]
        in_full = [name for name in fits if self._names[name] <= food.stems and not food.fullest]
        longest = max((len(self._names[name]) for name in in_full), default=0)
        in_full = [name for name in in_full if len(self._names[name]) == longest]
        shared = frozenset.intersection(*(inside[name] for name in fits)) if fits else frozenset()
        exact = [name for name in fits if inside[name] & self.raw_words <= food.stems | shared]
        return in_full or (exact if food.stems & self.raw_words and not food.fullest else []) or fits

    def _sources(self, food: str) -> list[str]:
        """A food, and then all that it is made from."""
        foods = [food]
        for each in foods:
            if recipe := self._kitchen.recipes.get(each):
                foods += [part for part in recipe.takes if part not in foods]
        return foods

    def _station_words(self) -> dict[str, str]:
        """The station that each word names. A dispenser is named by its food instead."""
        specs = self._kitchen.all_stations()
        names = [name for name in station_names(self.world) if specs[name].kind != "dispenser"]
        words: dict[str, str] = {}
        for name in sorted(names, key=lambda each: specs[each].item is not None):
            for word in english()["stations"][specs[name].kind].split():
                words.setdefault(stem(word), name)
        words |= {stem(name.split("_")[-1]): name for name in reversed(names)}
        return {word: name for word, name in words.items() if word not in self.food_words}


def _all_stems(names: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*map(stems_of, names))


@lru_cache(maxsize=32)
def lexicon_of(world: World) -> Lexicon:
    """This kitchen's words, worked out once."""
    return Lexicon(world)
