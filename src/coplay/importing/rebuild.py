"""Finds the world in which a trial was played, and proves it by stepping the trial there."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from coplay.errors import BadInput
from coplay.files.frozen import FrozenDict
from coplay.files.locations import SettingError
from coplay.files.settings import fold
from coplay.files.shipped import shipped
from coplay.importing.trial import Trial, TrialStep, our_text, soups_of, terrain, their_text
from coplay.worlds.layouts.soups import (
    DEFAULT,
    POT_SIZE,
    RULES,
    PotRules,
    Soups,
    mixes_up_to,
    soup_kitchen,
    soup_name,
)
from coplay.worlds.load import build_world, load_world
from coplay.worlds.state import STEPS, Action, Mix
from coplay.worlds.world import World

_ONION_SOUP = ("onion",) * POT_SIZE
_PAY_IN_2019 = 5
_NAMES_IN_2019 = {
    "simple": "cramped_room",
    "unident_s": "asymmetric_advantages",
    "random1": "coordination_ring",
    "random0": "forced_coordination",
    "random3": "counter_circuit",
}


class Rebuilt(NamedTuple):
    world: World
    score: int
    note: str
    """What the user should know of how the world was found."""


class _Parting(BadInput):
    """Our game and theirs differ from this tick on."""

    def __init__(self, message: str, tick: int) -> None:
        super().__init__(message)
        self.tick = tick


def world_for(trial: Trial, worlds: Sequence[World]) -> World | None:
    """The world with the trial's map, or if it has none with its layout's name."""
    named = [world for world in worlds if fold(world.name) == trial.layout]
    if trial.grid is None:
        return next(iter(named), None)
    return next((world for world in (*named, *worlds) if terrain(world.kitchen.grid) == trial.grid), None)


def rebuild(trial: Trial, given: World | None) -> Rebuilt:
    """A world in which every state and reward of the trial comes out as its file says, or BadInput."""
    grid = given.kitchen.grid if given else map_of(trial)
    if grid is None:
        raise BadInput(
            f"{trial.place()}: the file has no map for {trial.id}. "
            f"Give it with --world {trial.layout or 'NAME'}.layout."
        )
    soups, note = _soups(trial, given)
    partings = []
    # Where a file does not say how its pots work, each rule is tried.
    for rules in (trial.rules,) if trial.rules else RULES:
        try:
            world = _world(trial, given, grid, rules, soups)
        except SettingError as mistake:
            partings.append(_Parting(f"{trial.place()}: {mistake}.", -1))
            continue
        try:
            score = _follow(trial, world)
        except _Parting as parting:
            partings.append(parting)
            continue
        if any(step.reward for step in trial.steps) and score != sum(s.reward or 0 for s in trial.steps):
            note = f"the file pays {_PAY_IN_2019} a soup, and the recording pays as the world does"
        return Rebuilt(world, score, note)
    raise max(partings, key=lambda parting: parting.tick)


def map_of(trial: Trial) -> tuple[str, ...] | None:
    """Its map, if known. A trajectory of 2019 may only name its layout, and five of those are shipped."""
    name = _NAMES_IN_2019.get(trial.layout, trial.layout)
    is_known = trial.rules == "one_food" and name in _NAMES_IN_2019.values()
    return terrain(load_world(name).kitchen.grid) if is_known and not trial.grid else trial.grid


def _soups(trial: Trial, given: World | None) -> tuple[Soups, str]:
    """A cook time for every mix, the orders, and a note on any that were guessed."""
    if trial.soups and (given is None or trial.rules == "one_food"):
        return trial.soups, ""
    soups, note = (soups_of(given), "") if given else _inferred(trial)
    size = soups.size if given else max(POT_SIZE, soups.size)
    return soups._replace(times={**dict.fromkeys(mixes_up_to(size), DEFAULT), **soups.times}), note


def _world(trial: Trial, given: World | None, grid: tuple[str, ...], rules: PotRules, soups: Soups) -> World:
    # A generated layout is named by its whole grid.
    name = given.name if given else trial.layout[:100] or "imported"
    if rules != "interact_to_start" and list(soups.pays) == [_ONION_SOUP]:
        name = _classic_names().get(terrain(grid), name)
    table = soup_kitchen(name, grid, rules, soups, trial.start)
    if given and not trial.start:
        table["start"] = given.kitchen.start
    if tick_ms := given.tick_ms if given and not trial.tick_ms else trial.tick_ms:
        table["tick"] = f"{tick_ms}ms"
    return build_world(table | {"ticks": len(trial.steps), "chefs": len(trial.kinds)}, trial.place())


@cache
def _classic_names() -> FrozenDict[tuple[str, ...], str]:
    """The shipped kitchens by their maps, since the human games call some of them by other names."""
    return FrozenDict((terrain(load_world(name).kitchen.grid), name) for name in shipped("worlds"))


def _follow(trial: Trial, world: World) -> int:
    """Step the trial, and give its score."""
    state, times = world.start(), soups_of(world).times
    texts = []
    for tick, step in enumerate(trial.steps):
        if step.before:
            ours, theirs = our_text(world, state), their_text(step.before, times)
            if ours != theirs or len(step.actions) != world.chefs:
                raise _parting(trial, tick, f"has the state {theirs}, where the rules give {ours}")
        before, (state, _) = state, world.step(state, step.actions)
        points = state.score - before.score
        in_2019 = step.before and step.before.all_orders is None and points / DEFAULT * _PAY_IN_2019
        if step.reward not in (None, points, in_2019 or points):
            raise _parting(trial, tick, f"has the reward {step.reward:g}, where the rules give {points}")
        if trial.states_sha256:
            texts.append(our_text(world, state))
    if trial.states_sha256 and trial.states_sha256.lower() != sha256("\n".join(texts).encode()).hexdigest():
        raise _parting(trial, len(texts) - 1, "ends states that do not match states_sha256")
    return state.score


def _parting(trial: Trial, tick: int, how: str) -> _Parting:
    return _Parting(
        f"{trial.place(trial.steps[tick])}: tick {tick} of {trial.id} {how}. Check that no row is missing or "
        "out of order, and that --world is the layout that was played.",
        tick,
    )


def _inferred(trial: Trial) -> tuple[Soups, str]:
    """The cook times and the pay that the rows show, and a note on those that they do not."""
    things = (thing for step in trial.steps if step.before for thing in step.before.objects)
    times = {thing.mix: thing.cook_time for thing in things if thing.cook_time and thing.cook_time > 0}
    paid: dict[Mix, int] = {}
    servings = [(_served(trial, step), step.reward) for step in trial.steps if step.reward is not None]
    for mixes, reward in sorted(servings, key=lambda serving: len(set(serving[0]))):
        if unknown := [mix for mix in mixes if mix not in paid]:
            share = round((reward - sum(paid.get(mix, 0) for mix in mixes)) / len(unknown))
            paid |= dict.fromkeys(unknown, max(share, 0))
    listed = trial.start.all_orders if trial.start else None
    orders: Sequence[Mix] = listed or mixes_up_to(POT_SIZE)
    if listed is None:
        orders = list(dict.fromkeys([_ONION_SOUP, *paid]))
    unseen = ", ".join(soup_name(mix) for mix in orders if mix not in paid)
    note = f"no row shows the pay of {unseen}, so it is {DEFAULT}; --world gives the true values and times"
    return Soups(times, {mix: paid.get(mix, DEFAULT) for mix in orders}), note if unseen else ""


def _served(trial: Trial, step: TrialStep) -> list[Mix]:
    """The soups that go through a window in this step."""
    mixes = []
    for player, action in zip(step.before.players if step.before else (), step.actions, strict=False):
        if action == Action.INTERACT and (held := player.held_object) and held.name == "soup":
            (x, y), (dx, dy) = player.position, STEPS.get(player.orientation, (0, 0))
            row = "".join((trial.grid or ())[y + dy : y + dy + 1])
            if row[x + dx : x + dx + 1] == "S":
                mixes.append(held.mix)
    return mixes
