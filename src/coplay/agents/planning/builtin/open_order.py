"""Which dish is on order, where a partner alone sees orders that come one at a time.

Since the last serving, one order may have stood, or several may have run out unseen. Each such story, with
each dish, is weighed by how well it explains the partner's signs and work, beside the orders that are shown.
"""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from coplay.agents.planning.builtin.goals import raw_foods, things_in
from coplay.agents.planning.builtin.patterns import next_after
from coplay.agents.planning.builtin.signs import meaning_of, signs_in
from coplay.agents.planning.question import HANDLING, Happening, Question
from coplay.teamwork.reported_orders import UNDATED_TICKS
from coplay.worlds.kitchen import OrderSource
from coplay.worlds.world import World

SURE = 0.42
WORTH_MAKING = 0.35
"""How likely the next order must be to be made ahead."""
SLIP = 0.08
"""The weight of fetching a food for which there is no call. Those that are called for share a weight of 1."""
STRAY = 0.01
"""The same for putting it on a board or in a cooker, and for throwing away a plate that is wanted."""
IDLE_TICKS = 4
ABSENT = 0.4
"""The weight of an order for each of its foods that is not there after `BEGUN_TICKS`."""
BEGUN_TICKS = 24


class LikelyOrder(NamedTuple):
    dish: str
    since: int
    """The latest tick in which its order may have opened."""


@dataclass
class _Story:
    """That an order for this dish opened in this tick, and stands."""

    dish: str
    opened: int
    weight: float
    lacking: Counter[str]
    """The foods that have not been begun for it and for the shown orders."""


class OpenOrder:
    """One thought's belief about one source."""

    def __init__(self, world: World, question: Question, source: OrderSource) -> None:
        self._world, self._question, self._source = world, question, source
        self._dishes, history = source.dishes, question.history
        life = max(world.kitchen.dishes[dish].deadline or UNDATED_TICKS for dish in self._dishes)
        self._lives = [round(life * share) for share in source.patience]
        ends = [each for each in history if each.kind in ("served", "expired") and each.what in self._dishes]
        self._past = [each.what for each in ends] if source.patterns else []
        self._now = ends[-1].tick if ends else min(source.slots)
        odds = next_after(self._past, self._dishes)
        signs = signs_in(world, history, self._dishes)
        if signs and signs[-1].tick >= self._now:
            self._now, odds = signs[-1].tick, meaning_of(signs[-1], signs[:-1], world, self._dishes)
        began, self._owed = self._now, self._owed_at(self._now)
        self._stories = self._opening(odds, 1, began)
        handling = [each for each in history if each.kind in HANDLING][-1:]
        for each in (each for each in history if each.tick > began):
            self._age(each.tick)
            if each.kind == "opened":
                for lacking in (self._owed, *(story.lacking for story in self._stories)):
                    lacking.update(self._foods(each.what))
            # Until a food that was fetched is loaded or put away, there is no telling whether it was a slip.
            elif each.kind == "loaded" or (each.kind == "fetched" and each in handling):
                self._weigh_work(each)
        self._age(question.tick)
        self._weigh_refusals()
        self._weigh_stock()

    def guess(self) -> LikelyOrder | None:
        """None if the order is on show, or is in doubt."""
        if any(order.dish in self._dishes for order in self._question.orders):
            return None
        odds = {
            dish: sum(each.weight for each in self._stories if each.dish == dish) for dish in self._dishes
        }
        dish = max(odds, key=odds.__getitem__)
        best = max((each for each in self._stories if each.dish == dish), key=lambda each: each.weight)
        return LikelyOrder(dish, best.opened) if odds[dish] > SURE * sum(odds.values()) else None

    def expected(self) -> str | None:
        """The dish of the order after it."""
        if not (self._source.patterns and (guess := self.guess())):
            return None
        odds = next_after([*self._past, guess.dish], self._dishes)
        dish = max(odds, key=odds.__getitem__)
        return dish if odds[dish] >= WORTH_MAKING else None

    def _foods(self, dish: str) -> Counter[str]:
        return Counter(raw_foods(self._world, self._world.kitchen.dishes[dish].parts))

    def _owed_at(self, tick: int) -> Counter[str]:
        """The foods of the orders that were on show in this tick."""
        shown: list[tuple[str, Counter[str]]] = []
        for each in (each for each in self._question.history if each.tick <= tick):
            if each.kind == "opened":
                shown.append((each.what, self._foods(each.what)))
            elif each.kind in ("served", "expired"):
                first = next((order for order in shown if order[0] == each.what), None)
                shown = [order for order in shown if order is not first]
        return sum((foods for _, foods in shown), Counter())

    def _opening(self, odds: dict[str, float], weight: float, tick: int) -> list[_Story]:
        return [_Story(dish, tick, weight * odds[dish], self._foods(dish) + self._owed) for dish in odds]

    def _age(self, tick: int) -> None:
        """Each order may have run out since the last look, and another have opened."""
        while ends := [
            end
            for each in self._stories
            for life in self._lives
            if self._now < (end := each.opened + life) <= tick
        ]:
            self._now, freed = min(ends), 0.0
            for story in self._stories:
                left = [life for life in self._lives if story.opened + life >= self._now]
                ending = story.weight * left.count(self._now - story.opened) / len(left)
                story.weight, freed = story.weight - ending, freed + ending
            self._stories = [each for each in self._stories if each.opened + max(self._lives) > self._now]
            self._stories += self._opening(next_after((), self._dishes), freed, self._now)
        self._now = max(self._now, tick)

    def _weigh_work(self, each: Happening) -> None:
        for story in self._stories:
            called_for = story.lacking[each.what] / (story.lacking.total() or 1)
            story.weight *= called_for + (STRAY if each.kind == "loaded" else SLIP)
            story.lacking -= Counter([each.what])
        self._owed -= Counter([each.what])

    def _weigh_refusals(self) -> None:
        """A dish that was served in vain, or that a partner threw away, was not on order."""
        question = self._question
        for each in question.outcomes:
            if each.kind == "wrong" or (each.kind == "binned" and each.chef != question.chef):
                for story in self._stories:
                    parts = self._world.kitchen.dishes[story.dish].parts
                    cooked = each.what not in self._world.kitchen.ingredients and set(
                        each.what.split()
                    ) <= set(parts)
                    if story.opened < each.tick - IDLE_TICKS and (each.what == story.dish or cooked):
                        story.weight *= STRAY

    def _weigh_stock(self) -> None:
        """The longer an order has stood, the surer it is that its foods are there, begun or left over."""
        question, world = self._question, self._world
        partners = [question.chefs[seat] for seat in self._source.seats or () if seat < len(question.chefs)]
        idle = all(each.still >= IDLE_TICKS and not each.holds for each in partners)
        absent = {each.what for each in question.history if each.kind in ("fetched", "loaded")}
        for item in things_in(question):
            if item.work or item.name not in world.kitchen.ingredients or item.pos is None:
                absent -= set(raw_foods(world, item.parts or (item.name,)))
        for opened in {story.opened for story in self._stories}:
            stories = [story for story in self._stories if story.opened == opened]
            odds = ABSENT ** min(2, (question.tick - opened) * (1 + 2 * idle) / BEGUN_TICKS)
            before = sum(story.weight for story in stories)
            for story in stories:
                story.weight *= odds ** len(absent.intersection(self._foods(story.dish)))
            share = before / (sum(story.weight for story in stories) or 1)
            for story in stories:
                story.weight *= share
