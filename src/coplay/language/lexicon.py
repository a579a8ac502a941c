"""A kitchen's own words, taken from its menu, and the tasks that they name."""

import difflib
import re
from collections.abc import Sequence
from functools import lru_cache

from coplay.worlds.tasks import Task, Verb, covers, tasks_of
from coplay.worlds.world import World

VERB_WORDS: dict[Verb, str] = {
    "prep": "chop cut slice dice mince prep veg veggie vegetable",
    "cook": "cook fry grill boil bake roast heat simmer sear stove cooker",
    "plate": "plate dish bowl assemble assembly",
    "serve": "serve service deliver delivery send window",
    "douse": "douse fire extinguish extinguisher flame burning smoke",
    "tidy": "tidy clean clear bin trash dump throw toss rubbish mess",
}
ALSO_CALLED = {
    "beef": "meat patty steak",
    "bread": "bun",
    "lettuce": "salad green",
    "burger": "hamburger",
    "soup": "stew",
}
"""Everyday words for a menu's word. They apply only where the menu does not use them itself."""


def stem(word: str) -> str:
    """Enough of a word that its plural, its -ing and its -ed agree with it."""
    word = re.sub(r"(?<=..)(ies|ied)$", "y", word)
    word = re.sub(r"(?<=...)(ing|ed|es|(?<!s)s)$", "", word)
    return re.sub(r"(?<=...)(e|(?<=(.))\2)$", "", word)


def _stems(name: str) -> frozenset[str]:
    return frozenset(stem(word) for word in re.findall(r"[^\W_]+", name))


class Lexicon:
    def __init__(self, world: World) -> None:
        kitchen = self._kitchen = world.kitchen
        wholes = [Task("make", dish) for dish in kitchen.dishes]
        self.tasks = [
            task
            for task in tasks_of(world)
            if task.verb not in ("prep", "cook") or any(covers(whole, task, world) for whole in wholes)
        ]
        """Those that lead to a dish, and clearing up."""
        self._names = {task: _stems(task.thing) for task in self.tasks}
        self._contents = {task: self._names[task] | self._inside(task) for task in self.tasks}
        self._raw = frozenset().union(*map(_stems, kitchen.ingredients))
        self.dish_words = frozenset().union(*map(_stems, kitchen.dishes)) - self._raw
        self.verbs = {stem(word): verb for verb, words in VERB_WORDS.items() for word in words.split()}
        for task in self.tasks:
            if task.verb in ("prep", "cook"):
                station = kitchen.recipes[task.thing].station
                methods = {stem(word) for word in task.thing.split("_") if word.endswith("ed")}
                self.verbs |= dict.fromkeys(
                    (_stems(station) | methods) - self._raw - self.dish_words, task.verb
                )
        for word in self._raw | self.dish_words:
            self.verbs.pop(word, None)
        self.foods = frozenset().union(*self._contents.values()).difference(self.verbs)
        self._aliases = {
            stem(alias): stem(word)
            for word, aliases in ALSO_CALLED.items()
            for alias in aliases.split()
            if stem(word) in self.foods and stem(alias) not in self.foods
        }

    def root(self, word: str) -> str:
        """The stem of a word, as this kitchen has it. A slip of one letter in a longer food is forgiven."""
        root = stem(word)
        if root in self.foods or root in self.verbs:
            return root
        if root in self._aliases:
            return self._aliases[root]
        alike = [food for food in sorted(self.foods) if food[0] == root[:1] and len(food) > 4]
        return next(iter(difflib.get_close_matches(root, alike, 1, 0.8)), root)

    def named(self, verb: Verb | None, foods: Sequence[str]) -> list[Task]:
        """The tasks that a verb and these words for food can mean."""
        words = frozenset(foods)
        if verb in ("douse", "tidy") or not words:
            return [task for task in self.tasks if task.verb == verb]
        if verb is not None:
            whole = verb == "cook" and bool(words & self.dish_words)
            return self._fitting(verb, words) or (self._fitting("make", words) if whole else [])
        dishes = self._fitting("make", words)
        if dishes and (words & self.dish_words or len(words) > 1):
            return dishes
        steps = self._fitting("prep", words) or self._fitting("cook", words)
        return steps or self._fitting("plate", words)

    def dishes(self, foods: Sequence[str], among: Sequence[str]) -> list[str]:
        """Those of some dishes that these words can mean."""
        return [task.thing for task in self._fitting("make", frozenset(foods), among)] if foods else []

    def _fitting(self, verb: Verb, words: frozenset[str], among: Sequence[str] | None = None) -> list[Task]:
        """The tasks that account for all the words: those named in full, or made of just that, if any are."""
        fits = [task for task in self.tasks if task.verb == verb and words <= self._contents[task]]
        in_full = [task for task in fits if self._names[task] - self.verbs.keys() <= words]
        longest = max((len(self._names[task]) for task in in_full), default=0)
        in_full = [task for task in in_full if len(self._names[task]) == longest]
        exact = [task for task in fits if self._contents[task] & self._raw == words & self._raw]
        return [task for task in in_full or exact or fits if among is None or task.thing in among]

    def _inside(self, task: Task) -> frozenset[str]:
        """The words for all that goes into what a task yields."""
        kitchen = self._kitchen
        if not task.thing:
            return frozenset()
        foods = [task.thing] if task.verb in ("prep", "cook") else list(kitchen.dishes[task.thing].parts)
        for food in foods:
            if recipe := kitchen.recipes.get(food):
                foods += [part for part in recipe.takes if part not in foods]
        return frozenset().union(*map(_stems, foods))


@lru_cache(maxsize=32)
def lexicon_of(world: World) -> Lexicon:
    return Lexicon(world)
