"""A game of Overcooked-AI as a file gives it, and the text by which their states and ours are compared."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from coplay.errors import BadInput
from coplay.match.seat import SeatKind
from coplay.worlds.kitchen import is_floor
from coplay.worlds.layouts.soups import PotRules, Soups
from coplay.worlds.layouts.states import LayoutObject, Snapshot
from coplay.worlds.state import BATCH, PLATE, Action, Item, Mix, Pos, State
from coplay.worlds.world import World


class TrialStep(NamedTuple):
    place: str
    """Where in its file it is, such as `line 3`."""
    actions: tuple[Action, ...]
    reward: float | None
    before: Snapshot | None = None


@dataclass(frozen=True)
class Trial:
    """Whatever its file does not say is None."""

    path: Path
    layout: str
    grid: tuple[str, ...] | None
    start: Snapshot | None
    steps: list[TrialStep]
    kinds: tuple[SeatKind, ...]
    players: list[str] = field(default_factory=list)
    id: str = ""
    rules: PotRules | None = None
    soups: Soups | None = None
    tick_ms: int | None = None
    states_sha256: str | None = None

    def place(self, step: TrialStep | None = None) -> str:
        return f"{self.path}: {(step or self.steps[0]).place}"


def no_known_form(where: object, cause: str) -> BadInput:
    """The error for a file that is no form of trials."""
    return BadInput(
        f"{where}: this is not a file of Overcooked-AI trials: {cause}. The forms that are read are a trial "
        "CSV, the trajectory JSON of save_traj_as_json, and games in JSON Lines. A pickle is never opened."
    )


def terrain(grid: Iterable[str]) -> tuple[str, ...]:
    """A grid without its start cells."""
    return tuple("".join(" " if is_floor(symbol) else symbol for symbol in row) for row in grid)


def soups_of(world: World) -> Soups:
    mixes = {name: tuple(sorted(recipe.takes)) for name, recipe in world.kitchen.recipes.items()}
    dishes = world.kitchen.dishes.values()
    return Soups(
        {mixes[name]: recipe.ticks for name, recipe in world.kitchen.recipes.items()},
        {mixes[dish.parts[0]]: dish.pays for dish in dishes if dish.parts[0] in mixes},
    )


def our_text(world: World, state: State) -> str:
    """A state as in `1,1,W,-|2,1,N,dish#2,0,soup:oo:0`: the chefs, then what lies on counters and in pots."""

    def named(item: Item | None) -> str:
        if item is None:
            return "-"
        if not item.parts:
            return "dish" if item.name == PLATE else item.name
        soup = item.parts[0] if item.name == PLATE else item
        cooked = 0 if soup.name == BATCH else world.kitchen.recipes[soup.name].ticks
        return _soup(soup.mix, cooked - max(0, (soup.due or 0) - state.tick))

    chefs = [(chef.pos, chef.facing, named(chef.holds)) for chef in state.chefs]
    return _text(chefs, [(pos, named(item)) for pos, item in state.items.items()])


def their_text(snapshot: Snapshot, times: Mapping[Mix, int]) -> str:
    """The same text for one of their states. In 2019 a soup's count ran on after it was done."""

    def named(thing: LayoutObject | None) -> str:
        if thing is None or thing.name != "soup":
            return thing.name if thing else "-"
        return _soup(thing.mix, min(max(thing.cooked, 0), thing.cook_time or times.get(thing.mix, 0)))

    chefs = [(one.position, one.orientation, named(one.held_object)) for one in snapshot.players]
    return _text(chefs, [(thing.position or (0, 0), named(thing)) for thing in snapshot.objects])


def _soup(mix: Mix, cooked: int) -> str:
    return f"soup:{''.join(food[0] for food in mix)}:{max(cooked, 0)}"


def _text(chefs: list[tuple[Pos, Action, str]], items: list[tuple[Pos, str]]) -> str:
    standing = "|".join(f"{x},{y},{facing},{held}" for (x, y), facing, held in chefs)
    return standing + "#" + "|".join(f"{x},{y},{item}" for (x, y), item in sorted(items))
