"""The reflexes that blind attacks on the suite found. Each keeps a tally, and bets on its leader."""

from collections import Counter, defaultdict
from itertools import permutations
from typing import Annotated, Literal

from pydantic import Field

from coplay.files.settings import Folded
from coplay.match.view import View
from coplay.reference_players.reflexes import Guesser, GuessSettings
from coplay.worlds.choices import choices_among


class MostFetchedSettings(GuessSettings):
    counts: Annotated[Literal["fetched", "loaded"], Folded] = Field(
        default="fetched",
        description="Which foods it counts: those `fetched`, or those `loaded` on a station.",
    )
    foods: int = Field(default=2, ge=1, le=8, description="How many different foods it waits for.")


class MostFetched(Guesser):
    """Tallies a partner's foods since the last serving. Older ones fade, and a shown order's count little."""

    def __init__(self, settings: MostFetchedSettings) -> None:
        super().__init__(settings)
        self._settings = settings
        self._tally: defaultdict[str, float] = defaultdict(float)
        self._explained: set[int] = set()

    def notice(self, view: View, served: list[str]) -> None:
        if served:
            self._tally.clear()
        for event in view.events:
            if event.kind != self._settings.counts or event.chef == self.seat or not event.item:
                continue
            food = event.item.name
            if not any(food in self.raw[dish] for dish in self.dishes):
                continue
            owing = (each for each in view.state.orders if each.id not in self._explained)
            if order := next((each for each in owing if food in self.raw[each.dish]), None):
                self._explained.add(order.id)
            else:
                self._tally.update({each: 0.8 * count for each, count in self._tally.items()})
            self._tally[food] += 0.3 if order else 1
            best = max(
                self.dishes, key=lambda dish: sum(self._tally.get(each, 0) for each in sorted(self.raw[dish]))
            )
            if len(self._tally) >= self._settings.foods and all(each.dish != best for each in self.guesses):
                self.guess(best, view.now)


class InPlaySettings(GuessSettings):
    least: float = Field(default=0.1, description="The weight that each food of a dish must have.")


class InPlay(Guesser):
    """Weighs the foods that are in hand or worked on, a partner's double, less those of shown orders."""

    def __init__(self, settings: InPlaySettings) -> None:
        super().__init__(settings)
        self._least = settings.least
        self._touched: set[int] = set()

    def notice(self, view: View, served: list[str]) -> None:
        state, kitchen = view.state, self.world.kitchen
        self._touched.update(each.item.id for each in view.events if each.item and each.chef != self.seat)
        shared = {food for dish, foods in self.raw.items() if dish not in self.dishes for food in foods}
        weights = dict.fromkeys(shared, 0.0)
        begun = (each for each in state.items.values() if each.work or each.name not in kitchen.ingredients)
        for item in (*begun, *(chef.holds for chef in state.chefs if chef.holds)):
            parts = (item, *item.parts)
            names = {
                name
                for each in parts
                for name in (
                    kitchen.recipes[each.name].takes if each.name in kitchen.recipes else [each.name]
                )
            }
            theirs = any(each.id in self._touched for each in parts)
            for food in names & shared:
                weights[food] += len(names & shared) ** 2 * (1 if theirs else 0.5)
        for food in (food for order in state.orders for food in self.raw[order.dish] & shared):
            weights[food] -= 0.5
        ranked, dish = max(
            (sorted(weights[food] for food in self.raw[dish] & shared), dish) for dish in self.dishes
        )
        if not ranked or ranked[0] <= self._least:
            self.guesses = ()
        elif all(each.dish != dish for each in self.guesses):
            self.guess(dish, view.now)


class PatternBet(Guesser):
    """Has ready the dish that comes next in most of the kitchen's patterns that fit the orders so far."""

    def __init__(self, settings: GuessSettings) -> None:
        super().__init__(settings)
        self._past: list[str] = []

    def notice(self, view: View, served: list[str]) -> None:
        if over := [each.order.dish for each in view.events if each.order and each.kind == "served"]:
            self._past += over
            self.guesses, self.next_dish = (), None
            if dish := self._after(self._past):
                self._take(dish, view.now)
        for food in self.fetched(view):
            fits = [dish for dish in self.dishes if food in self.raw[dish]]
            if len(fits) == 1 and all(each.dish != fits[0] for each in self.guesses):
                self._take(fits[0], view.now)

    def _take(self, dish: str, now: int) -> None:
        self.guess(dish, now)
        self.next_dish = self._after([*self._past, dish])

    def _after(self, past: list[str]) -> str | None:
        """A pattern fits if its letters stand for the dishes one to one. Where none does, the oldest go."""
        patterns = [each for source in self.world.book.sources.values() for each in source.patterns]
        for first in range(len(past)):
            votes: Counter[str | None] = Counter()
            for pattern in patterns:
                for shift in range(len(pattern) if first else 1):
                    letters = [pattern[(at + shift) % len(pattern)] for at in range(first, len(past) + 1)]
                    pairs = set(zip(letters, past[first:], strict=False))
                    if len(pairs) == len(dict(pairs)) == len(set(past[first:])):
                        votes[dict(pairs).get(letters[-1])] += 1
            for dish, count in votes.most_common(1):
                return dish if count >= 0.4 * votes.total() else None
        return None


class SignTable(Guesser):
    """Takes the last two things that a partner showed for a sign, with a half for each choice in a dish."""

    def __init__(self, settings: GuessSettings) -> None:
        super().__init__(settings)
        self._marks: list[object] = []
        self._known: list[tuple[list[object], frozenset[str]]] = []

    def notice(self, view: View, served: list[str]) -> None:
        before, kitchen = self._marks, self.world.kitchen
        spare = set(kitchen.ingredients).difference(*self.raw.values())
        for event in view.events:
            if event.kind == "served" and event.order:
                self._known.append((self._marks, self.raw[event.order.dish]))
                self._marks = []
            elif event.kind == "put" and event.chef != self.seat and event.item and event.item.name in spare:
                begun = self._marks if len(self._marks) < 2 else []
                self._marks = (
                    [event.item.name, event.pos] if len(spare) > 1 else [*begun, (len(begun), event.pos)]
                )
        if len(self._marks) == 2 and self._marks is not before and not view.state.orders:
            chosen = choices_among(kitchen, self.dishes)
            self.guess(
                max(self.dishes, key=lambda dish: max(map(self._agreement, permutations(chosen[dish])))),
                view.now,
            )

    def _agreement(self, foods: tuple[str, ...]) -> int:
        halves = zip(self._marks, foods, strict=False)
        return sum((mark in marks) == (food in raw) for mark, food in halves for marks, raw in self._known)
