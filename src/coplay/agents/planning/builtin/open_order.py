"""Which dish is on order, where a partner alone sees orders that come one at a time.

A belief over the dishes is filtered through the history. It starts from the orders' pattern, follows the
partner's signs, and is moved by each food that the partner works on and that no shown order explains.
"""

from collections import Counter
from typing import NamedTuple

from coplay.agents.planning.builtin.goals import raw_foods, things_in
from coplay.agents.planning.builtin.patterns import next_after
from coplay.agents.planning.builtin.signs import meaning_of, signs_in
from coplay.agents.planning.question import Happening, Question
from coplay.teamwork.reported_orders import UNDATED_TICKS
from coplay.worlds.kitchen import OrderSource
from coplay.worlds.world import World

SURE = 0.45
WORTH_MAKING = 0.35
"""How likely the next order must be to be made ahead."""
SLIP = 0.2
"""The weight of fetching a food for which there is no call, where one that is called for has 1."""
STRAY = 0.02
"""The same for putting it on a board or in a cooker."""
IDLE_TICKS = 4


class Guess(NamedTuple):
    dish: str
    since: int
    """The latest tick in which its order may have opened."""


class OpenOrder:
    """One thought's belief about one source."""

    def __init__(self, world: World, question: Question, source: OrderSource) -> None:
        self._world, self._question, self._source = world, question, source
        self._dishes = dishes = source.dishes
        theirs = {each.what for each in question.history if each.kind in ("fetched", "loaded")}
        self._needs = {
            dish: Counter(raw_foods(world, spec.parts)) for dish, spec in world.kitchen.dishes.items()
        }
        self._theirs = theirs
        life = max(world.kitchen.dishes[dish].deadline or UNDATED_TICKS for dish in dishes)
        self._lives = [life * share for share in source.patience]
        self._past: list[str] = []
        self._shown: list[tuple[str, Counter[str]]] = []
        """Each open order that the seat sees, with the foods that have not been begun for it."""
        self._signs = signs_in(world, question.history, dishes)
        self._begin(min(source.slots))
        for place, each in enumerate(question.history):
            self._take_in(each, place == self._fetch_in_hand())
        self._age(question.tick)
        self._weigh_idleness()

    def guess(self) -> Guess | None:
        """None if the order is on show, or is in doubt."""
        dish = max(self._odds, key=self._odds.__getitem__)
        hidden = all(each not in self._dishes for each, _ in self._shown)
        return Guess(dish, self._since) if hidden and self._odds[dish] >= SURE else None

    def expected(self) -> str | None:
        """The dish of the order after it."""
        if not (self._source.patterns and (guess := self.guess())):
            return None
        odds = next_after([*self._past, guess.dish], self._dishes)
        dish = max(odds, key=odds.__getitem__)
        return dish if odds[dish] >= WORTH_MAKING else None

    def _begin(self, tick: int) -> None:
        """A new order opens."""
        self._opened = self._since = self._aged = tick
        self._begun: Counter[str] = Counter()
        self._odds = self._prior(self._past)

    def _prior(self, past: list[str]) -> dict[str, float]:
        return next_after(past if self._source.patterns else (), self._dishes)

    def _take_in(self, each: Happening, in_hand: bool) -> None:
        if each.kind == "opened":
            self._shown.append((each.what, self._needs[each.what].copy()))
        elif each.kind in ("served", "expired"):
            if order := next((order for order in self._shown if order[0] == each.what), None):
                self._shown.remove(order)
            if each.what in self._dishes:
                self._past.append(each.what)
                self._begin(each.tick)
        elif each.kind == "fetched" and (at := [sign.tick for sign in self._signs]).count(each.tick):
            self._begin(each.tick)
            if each.tick == at[-1]:
                self._odds = meaning_of(self._signs[-1], self._signs[:-1], self._world, self._dishes)
        elif each.kind == "loaded" or in_hand:
            self._age(each.tick)
            self._weigh_work(each)

    def _fetch_in_hand(self) -> int | None:
        """The place in the history of a fetch of which it is too soon to say whether it was a slip."""
        history = self._question.history
        last = next(
            (
                at
                for at in reversed(range(len(history)))
                if history[at].chef is not None and history[at].kind not in ("said", "stood")
            ),
            None,
        )
        return last if last is not None and history[last].kind == "fetched" else None

    def _weigh_work(self, each: Happening) -> None:
        food, wrong = each.what, STRAY if each.kind == "loaded" else SLIP
        owed = next((foods for _, foods in self._shown if foods[food] > 0), None)
        lacking = {dish: self._needs[dish][food] > self._begun[food] for dish in self._dishes}
        if owed:
            owed[food] -= 1
            self._weigh({dish: 1 if lacks else 0.7 for dish, lacks in lacking.items()})
            return
        best = max(self._odds, key=self._odds.__getitem__)
        overdue = each.tick - self._opened >= min(self._lives)
        if (
            overdue
            and self._begun
            and not lacking[best]
            and self._odds[best] >= SURE
            and each.kind == "loaded"
        ):
            self._past.append(best)
            self._begin(each.tick)
            lacking = {dish: self._needs[dish][food] > 0 for dish in self._dishes}
        self._begun[food] += 1
        self._weigh({dish: 1 if lacks else wrong for dish, lacks in lacking.items()})

    def _weigh_idleness(self) -> None:
        """A partner who stands with empty hands has all that it needs."""
        question = self._question
        partners = [question.chefs[seat] for seat in self._source.seats or () if seat < len(question.chefs)]
        waited = question.tick - self._opened >= IDLE_TICKS
        if waited and all(each.still >= IDLE_TICKS and not each.holds for each in partners):
            there = {
                raw
                for item in things_in(question)
                for raw in raw_foods(self._world, item.parts or (item.name,))
            }
            absent = self._theirs - there
            self._weigh({dish: SLIP ** len(absent & set(self._needs[dish])) for dish in self._dishes})

    def _age(self, tick: int) -> None:
        """The order may have run out unseen since the last look."""
        alive = [life for life in self._lives if life > self._aged - self._opened]
        ended = sum(life <= tick - self._opened for life in alive) / len(alive) if alive else 0
        self._aged = tick
        if ended == 1:
            self._past.append(max(self._odds, key=self._odds.__getitem__))
            self._begin(round(self._opened + max(alive)))
            self._age(tick)

    def _weigh(self, likelihood: dict[str, float]) -> None:
        odds = {dish: chance * likelihood[dish] for dish, chance in self._odds.items()}
        self._odds = {dish: chance / sum(odds.values()) for dish, chance in odds.items()}
