"""What a proxy says in free text: templates, filled with the kitchen's own words."""

from collections.abc import Callable
from random import Random
from string import Template
from typing import Annotated

from pydantic import AfterValidator, Field

from coplay.files.settings import Settings, suggest
from coplay.teamwork.messages import MAX_TEXT
from coplay.worlds.tasks import Task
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


class Phrases(Settings):
    """Ways to tell of a private order, and to ask for each kind of task. With no line, it goes unsaid."""

    about: str = ""
    order: Annotated[Lines, AfterValidator(_may_use("dish", "seconds"))] = ()
    prep: Annotated[Lines, AfterValidator(_may_use("food", "raw", "station"))] = ()
    cook: Annotated[Lines, AfterValidator(_may_use("food", "raw", "station"))] = ()
    plate: Annotated[Lines, AfterValidator(_may_use("dish"))] = ()
    serve: Annotated[Lines, AfterValidator(_may_use("dish"))] = ()
    douse: Annotated[Lines, AfterValidator(_may_use())] = ()
    tidy: Annotated[Lines, AfterValidator(_may_use())] = ()

    def telling(self, dish: str, seconds: float, rng: Random) -> str:
        """That there is an order for this dish, with about this long to go."""
        return _filled(self.order, rng, dish=dish, seconds=str(max(5, int(seconds / 5) * 5)))

    def asking(self, task: Task, world: World, rng: Random) -> str:
        words = {"dish": task.thing}
        if task.verb in ("prep", "cook"):
            recipe = world.kitchen.recipes[task.thing]
            raw = " and ".join(dict.fromkeys(recipe.takes))
            words = {"food": task.thing, "raw": raw, "station": recipe.station}
        return _filled(getattr(self, task.verb), rng, **words)


def _filled(lines: Lines, rng: Random, **words: str) -> str:
    spoken = {key: word.replace("_", " ") for key, word in words.items()}
    return Template(rng.choice(lines)).substitute(spoken) if lines else ""
