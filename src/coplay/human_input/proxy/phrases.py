"""What a proxy says in free text: templates, filled with the kitchen's own words."""

import re
from collections.abc import Callable
from random import Random
from string import Template
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from coplay.files.settings import Settings, suggest
from coplay.teamwork.messages import MAX_TEXT
from coplay.worlds.tasks import Task, foods_in
from coplay.worlds.world import World

Lines = tuple[Annotated[str, Field(min_length=1, max_length=MAX_TEXT)], ...]


def _may_use(*words: str) -> Callable[[Lines], Lines]:
    def check(lines: Lines) -> Lines:
        for line in lines:
            template = Template(line)
            if not template.is_valid():
                raise ValueError(f"{line!r} has a stray $. Write $$ for a dollar sign")
            for word in template.get_identifiers():
                if word not in words:
                    raise ValueError(f"{line!r} cannot use ${word}. {suggest(word, words)}")
        return lines

    return check


DishLines = Annotated[Lines, AfterValidator(_may_use("dish", "other", "contents", "seconds"))]
News = Literal["order", "again", "booking", "correction", "cancelled", "chatter"]


class Phrases(Settings):
    """Ways to tell of a private order, and to ask for each kind of task. With no line, it goes unsaid.

    In a line about a dish, $other is another dish, and $contents lists the raw foods in the dish.
    """

    about: str = Field(default="", description="A line on the file.")
    order: DishLines = Field(default=(), description="A new order. $seconds is the time that it has left.")
    again: DishLines = Field(
        default=(), description="An order for the dish told last. With no line, as `order`."
    )
    booking: DishLines = Field(
        default=(), description="A booking. $seconds is the time until it opens. With no line, as `order`."
    )
    correction: DishLines = Field(default=(), description="It has just said $other, and meant $dish.")
    cancelled: DishLines = Field(default=(), description="The order for $dish is off.")
    chatter: DishLines = Field(default=(), description="A remark that orders nothing.")
    prep: Annotated[Lines, AfterValidator(_may_use("food", "raw", "station"))] = Field(
        default=(), description="A request to chop. It may use $food, $raw and $station."
    )
    cook: Annotated[Lines, AfterValidator(_may_use("food", "raw", "station"))] = Field(
        default=(), description="A request to cook. It may use $food, $raw and $station."
    )
    plate: Annotated[Lines, AfterValidator(_may_use("dish"))] = Field(
        default=(), description="A request to plate $dish."
    )
    serve: Annotated[Lines, AfterValidator(_may_use("dish"))] = Field(
        default=(), description="A request to serve $dish."
    )
    douse: Annotated[Lines, AfterValidator(_may_use())] = Field(
        default=(), description="A request to put out a fire."
    )
    tidy: Annotated[Lines, AfterValidator(_may_use())] = Field(
        default=(), description="A request to tidy up."
    )
    fetch: Annotated[Lines, AfterValidator(_may_use("item"))] = Field(
        default=(), description="It asks to be passed $item."
    )
    move: Annotated[Lines, AfterValidator(_may_use())] = Field(default=(), description="It asks for room.")

    def telling(self, news: News, dish: str, other: str, seconds: float, world: World, rng: Random) -> str:
        """This news of a dish, in words. `seconds` are rounded down to fives."""
        lines = getattr(self, news) or (self.order if news in ("again", "booking") else ())
        contents = " and ".join(sorted(foods_in(world, dish).difference(world.kitchen.recipes)))
        rounded = str(max(5, int(seconds / 5) * 5))
        return _filled(lines, rng, dish=dish, other=other, contents=contents, seconds=rounded)

    def asking(self, task: Task, world: World, rng: Random) -> str:
        if task.verb == "pass":
            return _filled(self.fetch, rng, item=task.thing)
        words = {"dish": task.thing}
        if task.verb in ("prep", "cook"):
            recipe = world.kitchen.recipes[task.thing]
            raw = " and ".join(dict.fromkeys(recipe.takes))
            words = {"food": task.thing, "raw": raw, "station": recipe.station}
        return _filled(getattr(self, task.verb), rng, **words)


def _filled(lines: Lines, rng: Random, **words: str) -> str:
    spoken = {key: word.replace("_", " ") for key, word in words.items()}
    line = Template(rng.choice(lines)).substitute(spoken) if lines else ""
    return re.sub(r"\ba (?=[aeio])", "an ", line)
