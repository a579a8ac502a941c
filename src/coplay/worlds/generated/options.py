"""The name of a generated kitchen, as in `generated:7,menu=classic,size=9x6`."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from coplay.errors import BadInput
from coplay.files.settings import Folded, Settings, fold, validate
from coplay.files.shipped import is_path
from coplay.worlds.kitchen import MAX_CHEFS

SIDES = range(4, 17)
MAX_RANGE = 10_000
_NAME = re.compile(r"(?is)\s*generated\s*(?::(?P<seeds>[^,]*))?(?:,(?P<options>.*))?")
_SEEDS = re.compile(r"\s*([0-9]{1,18})\s*(?:(?:\.\.|-)\s*([0-9]{1,18})\s*)?")


def _size(text: Any) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,4})\s*[x×]\s*([0-9]{1,4})", str(text).lower())
    if not found or not all(int(side) in SIDES for side in found.groups()):
        raise ValueError(f"write the width and the height, each from {SIDES[0]} to {SIDES[-1]}, as in 9x6")
    return int(found[1]), int(found[2])


class GeneratorOptions(Settings):
    """What a generated kitchen is to be like."""

    menu: Annotated[str, BeforeValidator(lambda name: name if is_path(name) else fold(name))] = Field(
        "burgers", description="A menu file, or a fixed copy of `classic`, `burgers` or `chopped_soups`."
    )
    size: Annotated[tuple[int, int] | None, BeforeValidator(_size)] = Field(
        None,
        description="The width and height with the walls, from 4 to 16, as in `9x6`. By default the seed "
        "decides: 6 to 9 by 5 to 7, and more for more chefs or rooms. Give it if observations must keep one "
        "shape.",
    )
    chefs: int = Field(
        2,
        ge=1,
        le=MAX_CHEFS,
        description="From 1 to 8. In two rooms, odd seats have one and even seats the other.",
    )
    handover: Annotated[Literal["none", "some", "all"], Folded] = Field(
        "none",
        description="`none`: one room. `some`: two rooms, and the plates, the window or both are away from "
        "the foods and cookers. `all`: two rooms, with every food and the plates away from the cookers and "
        "the window.",
    )

    @model_validator(mode="after")
    def _two_rooms_have_two_chefs(self) -> Self:
        if self.handover != "none" and self.chefs < 2:
            raise ValueError("a handover needs two chefs. Write chefs=2, or handover=none")
        return self

    def name(self, seed: int) -> str:
        """The one spelling of this kitchen's name, which leaves out the defaults."""
        given = self.model_dump(exclude_defaults=True)
        if self.size:
            given["size"] = "{}x{}".format(*self.size)
        return ",".join([f"generated:{seed}", *(f"{key}={value}" for key, value in given.items())])


def is_generated(name: object) -> bool:
    """Whether this is the name of a generated kitchen, or of a range of them, be it right or wrong."""
    return isinstance(name, str) and _NAME.fullmatch(name) is not None


def parse_generated(name: str) -> tuple[range, GeneratorOptions]:
    """Read the name of a generated kitchen, or of a range of them.

    Args:
        name: Text for which `is_generated` holds.

    Returns:
        The seeds and the options.

    Raises:
        BadInput: A seed or an option is wrong.
    """
    parts = _NAME.fullmatch(name)
    seeds = parts and _SEEDS.fullmatch(parts["seeds"] or "")
    if not parts or not seeds:
        raise BadInput(f"{name}: write a seed of 0 or more, as in generated:7, or a range: generated:0..19.")
    first, last = int(seeds[1]), int(seeds[2] or seeds[1])
    if not 0 <= last - first < MAX_RANGE:
        raise BadInput(f"{name}: a range counts up, and has at most {MAX_RANGE:,} kitchens.")
    options: dict[str, str] = {}
    for pair in filter(str.strip, (parts["options"] or "").split(",")):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or fold(key) in options:
            raise BadInput(f"{name}: write each option once as KEY=VALUE, as in generated:7,chefs=3.")
        options[fold(key)] = value
    return range(first, last + 1), validate(GeneratorOptions, options, name)
