"""Plays fast minds and scripted partners straight on the engine, for the tests of the skills."""

from functools import cache
from itertools import count
from typing import NamedTuple

from coplay.match.view import Frame
from coplay.skills.fast_mind import UNSTEERED, FastMind
from coplay.worlds.load import load_world
from coplay.worlds.state import Action, Item, Items, Order, State

CLASSIC = (
    "cramped_room",
    "asymmetric_advantages",
    "coordination_ring",
    "forced_coordination",
    "counter_circuit",
)
_ids = count(10_000)


@cache
def kitchen(name, **settings):
    return load_world(name).changed(**settings)


class Played(NamedTuple):
    state: State
    events: list
    """Each with its tick."""
    jobs: list
    """Each with its chef."""
    frames: list

    def ticks_of(self, kind, chef=None):
        return [tick for tick, event in self.events if event.kind == kind and chef in (None, event.chef)]

    def names(self, kind, chef=None):
        return [e.item.name for _, e in self.events if e.kind == kind and chef in (None, e.chef)]

    def dishes(self):
        return [event.order.dish for _, event in self.events if event.kind == "served"]


def play(world, ticks=None, *, seed=0, state=None, scripts=(), steering=(), infer=True):
    """`scripts` maps a chef to a function from the state and its mind's action to the action played."""
    state, news, scripts, steering = state or world.start(seed), (), dict(scripts), dict(steering)
    cooks = [FastMind(world, chef, seed, infer) for chef in range(world.chefs)]
    events, jobs, frames = [], [], []
    for _ in range(ticks or world.ticks):
        actions = []
        for chef, cook in enumerate(cooks):
            seen = world.seen_by(state, chef)
            cook.watch(seen, news)
            jobs.append((chef, job := cook.choose(seen, steering.get(chef, UNSTEERED))))
            action = cook.walk(seen, job)
            actions.append(scripts[chef](state, action) if chef in scripts else action)
        before, (state, news) = state, world.step(state, actions)
        frames.append(Frame(before, tuple(actions), state, news, (), ()))
        events += [(state.tick - 1, event) for event in news]
    return Played(state, events, jobs, frames)


def still(state, action):
    return Action.STAY


def item(name, *parts, **fields):
    return Item(next(_ids), name, tuple(map(item, parts)), tuple(sorted(parts)), **fields)


def staged(world, *, items=(), holds=(), at=(), orders=None):
    """The start of a game, changed. With `orders`, as (dish, due), no other order comes."""
    state, holds, at = world.start(), dict(holds), dict(at)
    chefs = tuple(
        chef._replace(holds=holds.get(index), pos=at.get(index, chef.pos))
        for index, chef in enumerate(state.chefs)
    )
    state = state._replace(chefs=chefs, items=Items({**state.items, **dict(items)}), alarm=0)
    if orders is None:
        return state
    dishes = world.kitchen.dishes
    listed = tuple(
        Order(number, dish, dishes[dish].pays, 0, due) for number, (dish, due) in enumerate(orders)
    )
    return state._replace(orders=listed, draws=None)
