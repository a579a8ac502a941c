"""Which dish is on order, where a partner alone sees orders that come one at a time.

Since the last serving, one order may have stood, or several may have run out unseen. Each such story, with
each dish, is weighed by how well it explains the partner's signs and work. A partner works on the foods that
its orders lack, so what was left over, or is owed to a shown order, is explained away.
"""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from coplay.agents.planning.builtin.goals import raw_foods, things_in
from coplay.agents.planning.builtin.patterns import next_after
from coplay.agents.planning.builtin.signs import meaning_of, signs_in
from coplay.agents.planning.question import HANDLING, Happening, Question
from coplay.teamwork.reported_orders import UNDATED_TICKS
from coplay.worlds.choices import worked_alike
from coplay.worlds.kitchen import OrderSource
from coplay.worlds.world import World

SURE = 0.45
WORTH_MAKING = 0.35
"""How likely the next order must be to be made ahead."""
SLIP = 0.1
"""The weight of fetching a food for which there is no call. Those that are called for share a weight of 1."""
STRAY = 0.01
"""The same for putting it on a board or in a cooker, and for throwing away a plate that is wanted."""
NOTICE_TICKS = 4
"""What a partner does so soon after an order opens says nothing of it."""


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
        self._stories = [_Story(dish, self._now, odds[dish]) for dish in odds]
        work = [each for each in history if each.kind in HANDLING and each.chef != question.chef]
        self._theirs = frozenset().union(
            *(worked_alike(world.kitchen, each.what) for each in work if each.kind == "loaded")
        )
        """The foods of the partners' side of the work."""
        for each in [each for each in work if each.tick > self._now]:
            # Until a food that was fetched is loaded or put away, there is no telling whether it was a slip.
            if each.kind == "loaded" or (each.kind == "fetched" and each is work[-1]):
                self._age(each.tick)
                self._weigh_work(each)
        self._age(question.tick)
        self._weigh_refusals()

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

    def _foods(self, *names: str) -> Counter[str]:
        """The raw foods in these dishes and foods."""
        dishes = self._world.kitchen.dishes
        parts = (part for name in names for part in (dishes[name].parts if name in dishes else (name,)))
        return Counter(raw_foods(self._world, tuple(parts)))

    def _lacking(self, tick: int) -> dict[str, Counter[str]]:
        """For each dish, the foods that nobody had begun before this tick, for it or for the shown orders."""
        question, raw = self._question, self._world.kitchen.ingredients
        cells = self._world.stations
        begun = [
            item
            for item in things_in(question)
            if item.name not in raw or (item.pos and cells[item.pos].kind == "board")
        ]
        have = self._foods(*(name for item in begun for name in item.parts or (item.name,)))
        want = self._foods(*(each.dish for each in question.orders if each.dish not in self._dishes))
        for each in (each for each in question.history if each.tick >= tick):
            if each.kind == "loaded" or (each.kind == "expired" and each.what not in self._dishes):
                want += self._foods(each.what)
            elif each.kind == "opened" and each.what not in self._dishes:
                have += self._foods(each.what)
        for lost in (each for each in question.outcomes if each.kind in ("binned", "wrong")):
            if lost.tick >= tick and lost.what not in raw:
                have += self._foods(*lost.what.split())
        return {dish: self._foods(dish) + want - have for dish in self._dishes}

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
            self._stories += [_Story(dish, self._now, freed / len(self._dishes)) for dish in self._dishes]
        self._now = max(self._now, tick)

    def _weigh_work(self, each: Happening) -> None:
        lacking = self._lacking(each.tick)
        for story in self._stories:
            foods = lacking[story.dish]
            called_for = foods[each.what] / (sum(foods[food] for food in self._theirs | {each.what}) or 1)
            story.weight *= called_for + (STRAY if each.kind == "loaded" else SLIP)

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
                    if story.opened < each.tick - NOTICE_TICKS and (each.what == story.dish or cooked):
                        story.weight *= STRAY
