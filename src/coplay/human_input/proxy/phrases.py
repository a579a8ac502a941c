"""What a proxy says in free text: templates, filled with the kitchen's own words."""

import re
from collections.abc import Callable, Mapping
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


DishLines = Annotated[
    Lines, AfterValidator(_may_use("dish", "other", "contents", "seconds", "guest", "what", "when", "who"))
]
Plain = Annotated[Lines, AfterValidator(_may_use())]
WhoLines = Annotated[Lines, AfterValidator(_may_use("who"))]
TimeLines = Annotated[Lines, AfterValidator(_may_use("who", "seconds"))]
PairLines = Annotated[Lines, AfterValidator(_may_use("first", "second"))]
News = Literal[
    "order",
    "again",
    "booking",
    "correction",
    "changed",
    "moved",
    "swapped",
    "cancelled",
    "chatter",
    "regular",
]
_INSTEAD: dict[News, News] = {"again": "order", "booking": "order", "changed": "correction"}


class Phrases(Settings):
    """Ways to tell of a private order, and to ask for each kind of task. With no line, it goes unsaid.

    In a line about a dish, $other is another dish, and $contents lists the raw foods in the dish.
    $guest is who ordered it, $what is the dish or a reference to it, and $when is the time of a booking.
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
    changed: DishLines = Field(
        default=(), description="A booking for $other is now for $dish. With no line, as `correction`."
    )
    moved: DishLines = Field(default=(), description="A booking now opens $when.")
    swapped: DishLines = Field(
        default=(), description="$guest and $who have swapped the times of their bookings."
    )
    regular: DishLines = Field(default=(), description="A remark that $what is the usual of $guest.")
    guests: Lines = Field(default=(), description="What guests are called. With none, it never refers back.")
    words: dict[str, Lines] = Field(
        default_factory=dict, description="Other words for a food or a guest, by its name."
    )
    described: PairLines = Field(default=(), description="$what, by the two foods $first and $second.")
    same: Annotated[Lines, AfterValidator(_may_use("that", "decoy"))] = Field(
        default=(), description="$what is $that, an earlier dish, and not $decoy."
    )
    varied: Annotated[Lines, AfterValidator(_may_use("that", "decoy", "old", "new"))] = Field(
        default=(), description="$what is $that with $new for $old."
    )
    mixed: Annotated[Lines, AfterValidator(_may_use("that", "old", "donor"))] = Field(
        default=(), description="$what is $that, with $old swapped for its like in $donor."
    )
    had: WhoLines = Field(default=(), description="$that is what $who ordered.")
    usual: WhoLines = Field(default=(), description="$that is the usual of $who.")
    own_usual: Plain = Field(default=(), description="$that is the guest's own usual.")
    own: Plain = Field(default=(), description="$that is what the guest had ordered until now.")
    last: Plain = Field(default=(), description="$that is the last order.")
    before_last: Plain = Field(default=(), description="$that is the order before the last.")
    after: TimeLines = Field(default=(), description="$when is $seconds after the booking of $who.")
    before: TimeLines = Field(default=(), description="$when is $seconds before it.")
    code_words: tuple[Annotated[Lines, Field(min_length=1)], ...] = Field(
        default=(), description="For `signs = words`: groups of words of a kind, such as birds."
    )
    sign: PairLines = Field(default=(), description="A sign of the code words $first and $second.")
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

    def telling(
        self,
        news: News,
        dish: str,
        other: str,
        seconds: float,
        world: World,
        rng: Random,
        words: Mapping[str, str] | None = None,
    ) -> str:
        """This news of a dish, in words. `seconds` are rounded down to fives. `words` fill the rest."""
        lines = getattr(self, news) or getattr(self, _INSTEAD.get(news, news))
        contents = " and ".join(sorted(foods_in(world, dish).difference(world.kitchen.recipes)))
        rounded = str(max(5, int(seconds / 5) * 5))
        plain = {"guest": "someone", "who": "someone", "what": f"a {dish}", "when": f"in {rounded} seconds"}
        return filled(
            lines,
            rng,
            dish=dish,
            other=other,
            contents=contents,
            seconds=rounded,
            **plain | dict(words or {}),
        )

    def asking(self, task: Task, world: World, rng: Random) -> str:
        if task.verb == "pass":
            return filled(self.fetch, rng, item=task.thing)
        words = {"dish": task.thing}
        if task.verb in ("prep", "cook"):
            recipe = world.kitchen.recipes[task.thing]
            raw = " and ".join(dict.fromkeys(recipe.takes))
            words = {"food": task.thing, "raw": raw, "station": recipe.station}
        return filled(getattr(self, task.verb), rng, **words)


def filled(lines: Lines, rng: Random, **words: str) -> str:
    """One of these lines with the words put in. Empty if there is none."""
    spoken = {key: word.replace("_", " ") for key, word in words.items()}
    line = Template(rng.choice(lines)).substitute(spoken) if lines else ""
    return re.sub(r"\ba (?=[aeio])", "an ", line)
