"""An agent's answers from the state: where a thing is, how long it will take, what it needs."""

from math import ceil

from coplay.agents.teammate.outbox import Outbox, joined
from coplay.language.wording import item_words, name_words, side_words, spot_words, words
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.skills.navigation.floor import apart
from coplay.teamwork.messages import Message
from coplay.worlds.numbering import seat_number
from coplay.worlds.state import BATCH, Item, Pos, State
from coplay.worlds.tasks import item_matches
from coplay.worlds.world import World


class Answerer:
    """`fast_mind` is None for a seat with no chef."""

    def __init__(self, world: World, fast_mind: FastMind | None, out: Outbox) -> None:
        self._world, self._fast_mind, self._out = world, fast_mind, out

    def needs(self, question: Message, view: View) -> None:
        if lacks := self._fast_mind.lacks(view.state) if self._fast_mind else ():
            things = joined(item_words(thing, self._world) for thing in lacks[:2])
            self._out.reply(question, "answer", "needs", things=things)
        else:
            self._out.reply(question, "answer", "needs_nothing")

    def advice(self, question: Message, view: View) -> None:
        if self._fast_mind is None or not 0 <= question.sender < self._world.chefs:
            self._out.reply(question, "answer", "not_a_coach")
        elif task := self._fast_mind.advice(view.state, question.sender):
            self._out.reply(question, "answer", "advice", task, do=words(task, self._world, to="me"))
        else:
            self._out.reply(question, "answer", "no_advice")

    def where(self, question: Message, thing: str, view: View) -> None:
        """Say where an item or a station is. Of a dish that is not ready, say how far it has got."""
        world, state, reply = self._world, view.state, self._out.reply
        asker = state.chefs[question.sender % len(state.chefs)].pos
        lying = [pos for pos, item in state.items.items() if self._is(thing, item)]
        holders = [
            chef for chef, body in enumerate(state.chefs) if body.holds and self._is(thing, body.holds)
        ]
        stations = [pos for pos, station in world.stations.items() if thing in (station.name, station.item)]
        if thing and lying and not stations:
            reply(question, "answer", "it_is_on", where=spot_words(_nearest(lying, asker), world))
        elif thing and holders and not (stations and thing in world.kitchen.ingredients):
            line = {view.chef: "i_hold_it", question.sender: "you_hold_it"}.get(holders[0], "they_hold_it")
            reply(question, "answer", line, number=seat_number(holders[0]))
        elif thing and stations:
            reply(question, "answer", "it_is_at", side=side_words(_nearest(lying or stations, asker), world))
        elif thing in world.kitchen.dishes or thing in world.kitchen.recipes:
            self.how_long(question, thing, view)
        else:
            reply(question, "answer", "there_is_none" if thing else "not_understood", name=name_words(thing))

    def how_long(self, question: Message, thing: str, view: View) -> None:
        """Say how long a food or a dish will take, or with neither how long the game has to run."""
        world, state, kitchen = self._world, view.state, self._world.kitchen
        made = (food for food, recipe in kitchen.recipes.items() if thing in (*recipe.takes, recipe.station))
        if thing not in (*kitchen.dishes, *kitchen.recipes):
            foods = list(made)
            thing = next((food for food in foods if self._cooking(food, state)), foods[0] if foods else "")
        ready = [
            pos for pos, item in state.items.items() if self._is(thing, item) and pos not in world.cookers
        ]
        fields: dict[str, object] = {"name": name_words(thing)}
        if not thing:
            line, ticks = "time_left", world.ticks - view.now
        elif ready:
            line, ticks, fields["where"] = "ready_on", 0, spot_words(ready[0], world)
        elif any(body.holds and self._is(thing, body.holds) for body in state.chefs):
            line, ticks = "ready_now", 0
        elif cooking := self._cooking(thing, state):
            ticks = (cooking.due or 0) - state.tick
            line = "ready_in" if ticks > 0 else "ready_now"
        elif thing in kitchen.recipes:
            line, ticks = "not_begun", self._ticks_to_make(thing, state)
        else:
            parts = [part for part in kitchen.dishes[thing].parts if part in kitchen.recipes]
            lacking = {part: ticks for part in parts if (ticks := self._ticks_to_make(part, state))}
            line, ticks = "dish_lacks" if lacking else "dish_nearly", max(lacking.values(), default=0)
            ticks += self._trip * len(kitchen.dishes[thing].parts)
            fields["things"] = joined(f"the {name_words(part)}" for part in lacking)
        seconds = max(2, ceil(ticks * world.tick_ms / 1000))
        self._out.reply(question, "answer", line, None, seconds=seconds, **fields)

    @property
    def _trip(self) -> int:
        """About how many ticks it takes to fetch something."""
        return (self._world.width + self._world.height) // 2

    def _is(self, thing: str, item: Item) -> bool:
        return item.name == thing or item_matches(thing, item, self._world)

    def _cooking(self, food: str, state: State) -> Item | None:
        """The batch of this food that will be ready first."""
        batches = (state.items.get(pos) for pos in self._world.cookers)
        started = [item for item in batches if item and item.name == food and item.name != BATCH]
        return min(started, key=lambda item: item.due or 0, default=None)

    def _ticks_to_make(self, food: str, state: State) -> int:
        """A rough estimate, which is 0 if there is one already."""
        if cooking := self._cooking(food, state):
            return max(0, (cooking.due or 0) - state.tick)
        items = (*state.items.values(), *(body.holds for body in state.chefs if body.holds))
        recipe = self._world.kitchen.recipes.get(food)
        if recipe is None or any(food in (item.name, *item.mix) for item in items):
            return 0
        return recipe.ticks + sum(self._trip + self._ticks_to_make(part, state) for part in recipe.takes)


def _nearest(cells: list[Pos], to: Pos) -> Pos:
    return min(cells, key=lambda pos: apart(pos, to))
