"""The reflexes: players who react at once to a word or a fetch by a fixed rule, and never think."""

import re
from collections import Counter, defaultdict
from typing import Annotated, Literal

from pydantic import Field

from coplay.files.settings import Folded, Settings, Time, milliseconds
from coplay.match.view import View
from coplay.reference_players.steered import SteeredSeat, cooking_for
from coplay.skills.steering import Steering
from coplay.teamwork.messages import Message
from coplay.teamwork.reported_orders import (
    assumed_order,
    served_unseen,
    still_wanted,
    unseen_dishes,
)
from coplay.worlds.choices import choices_among, raw_in
from coplay.worlds.state import PLATE, Event, Order
from coplay.worlds.world import World

CANCELLING = re.compile(
    r"\b(cancel\w*|scratch|strike|cross|off|lost|ill|apolog\w+|can't|don't|nobody|nearly|yesterday|earlier"
    r"|once|ago|dreamt|my own|wonders|week|month|winter|usual|always|regular"
    r"|habitually|critic|cousin|poster|if I)\b"
)
"""Words that show a message to be no order."""


class GuessSettings(Settings):
    most: int = Field(default=1, ge=1, le=16, description="How many of its newest guesses it cooks for.")
    keeps: Time | None = Field(
        default=None, description="How long it keeps one. By default, as the menu says."
    )


class Guesser(SteeredSeat):
    """Cooks for the unseen orders that a subclass guesses, until they are served or too old."""

    def __init__(self, settings: GuessSettings) -> None:
        self._most, self._keeps = settings.most, settings.keeps

    def start(self, world: World, seat: int, seed: int) -> None:
        super().start(world, seat, seed)
        self.dishes = tuple(unseen_dishes(world, seat) or world.kitchen.dishes)
        self.raw = {dish: raw_in(world.kitchen, dish) for dish in world.kitchen.dishes}
        self.guesses: tuple[Order, ...] = ()
        self.next_dish: str | None = None
        """One to have ready, and not yet to serve."""
        self._count = 0

    def notice(self, view: View, served: list[str]) -> None:
        """Take in a view, and `guess`. `served` are the dishes of unseen orders that are now over."""
        raise NotImplementedError

    def guess(self, dish: str, now: int, due: int | None = None) -> None:
        if due is None and self._keeps:
            due = now + milliseconds(self._keeps) // self.world.tick_ms
        self._count += 1
        self.guesses = (*self.guesses, assumed_order(self.world, self._count, dish, due, now))[-self._most :]

    def fetched(self, view: View) -> list[str]:
        """The foods that partners have just fetched."""
        fetches = (each for each in view.events if each.kind == "fetched" and each.chef != self.seat)
        return [each.item.name for each in fetches if each.item and each.item.name != PLATE]

    def decide(self, view: View) -> tuple[Steering, tuple[Message, ...]]:
        served = served_unseen(view.events, self.seat, self.world)
        self.guesses = still_wanted(self.guesses, served, view.now)
        self.notice(view, served)
        if not self.world.book.sources:
            return Steering(dishes=tuple(each.dish for each in self.guesses[-1:])), ()
        return cooking_for(self.guesses, self.next_dish, view, self.world), ()


class LastNamedSettings(GuessSettings):
    cancels: bool = Field(default=False, description="Whether a cancelling word takes back the dish named.")
    foods: bool = Field(
        default=False, description="Whether a food that is named alone changes the last dish."
    )


class LastNamed(Guesser):
    """Takes the last dish named in a message for an order, and a number for the seconds to a booking."""

    def __init__(self, settings: LastNamedSettings) -> None:
        super().__init__(settings)
        self._settings, self._last = settings, ""

    def notice(self, view: View, served: list[str]) -> None:
        for message in view.messages:
            text = f"{message.text} {message.task or ''}".lower().replace("_", " ")
            if not (dish := self._named(text)):
                continue
            if self._settings.cancels and CANCELLING.search(text):
                self.guesses = still_wanted(self.guesses, [dish], view.now)
                continue
            self._last, due = dish, None
            if (seconds := re.search(r"\bin (\d{1,4}) ?s", text)) and self._is_booked():
                due = view.now + int(seconds[1]) * 1000 // self.world.tick_ms
                due += self.world.kitchen.dishes[dish].deadline or 0
            self.guess(dish, view.now, due)

    def _is_booked(self) -> bool:
        return any(source.notice for source in self.world.book.sources.values())

    def _named(self, text: str) -> str | None:
        places = {dish: text.rfind(dish.replace("_", " ")) for dish in self.dishes}
        if max(places.values()) >= 0:
            return max(places, key=places.__getitem__)
        if not self._settings.foods:
            return None
        chosen = choices_among(self.world.kitchen, self.dishes)
        named = {food for foods in chosen.values() for food in foods if food in text}
        if not named:
            return None
        last = set(chosen.get(self._last, ()))
        return max(
            self.dishes,
            key=lambda dish: (
                len(named.intersection(chosen[dish])),
                len((named ^ last).intersection(chosen[dish])),
            ),
        )


class LastFetchedSettings(GuessSettings):
    fetches: int = Field(
        default=1, ge=1, le=8, description="How many of the partners' last fetches a dish must fit."
    )
    skips_shown: bool = Field(
        default=False, description="Whether it skips one fetch for each food of a shown order."
    )
    ahead: bool = Field(
        default=False, description="Whether it also makes what most often followed that dish."
    )


class LastFetched(Guesser):
    """Takes the dish that the last fetches fit for an order."""

    def __init__(self, settings: LastFetchedSettings) -> None:
        super().__init__(settings)
        self._settings, self._last = settings, ""
        self._foods: list[str] = []
        self._owed: dict[int, set[str]] = {}
        self._followed: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def notice(self, view: View, served: list[str]) -> None:
        self._owed = {
            order.id: self._owed.get(order.id, set(self.raw[order.dish])) for order in view.state.orders
        }
        if served:
            self._foods = []
            if self.next_dish and not self.guesses:
                self.guess(self.next_dish, view.now)
                self.next_dish = None
        for food in self.fetched(view):
            owing = next((foods for foods in self._owed.values() if food in foods), None)
            if owing and self._settings.skips_shown:
                owing.remove(food)
                continue
            self._foods = [*self._foods, food][-self._settings.fetches :]
            fits = [dish for dish in self.dishes if self.raw[dish].issuperset(self._foods)]
            if fits and (len(fits) == 1 or len(self._foods) == self._settings.fetches):
                self._take(fits, view.now)

    def _take(self, fits: list[str], now: int) -> None:
        if not (dish := next((each.dish for each in self.guesses if each.dish in fits), None)):
            self.guess(dish := fits[0], now)
        self._followed[self._last][dish] += 1
        self._last = dish
        if self._settings.ahead:
            self.next_dish = next((each for each, _ in self._followed[dish].most_common(1)), None)


class WhatFollowedSettings(GuessSettings):
    cue: Annotated[Literal["food", "counter", "word"], Folded] = Field(
        default="food",
        description="What it counts: a `food` fetched, a food set on a `counter`, or a `word` said.",
    )


class WhatFollowed(Guesser):
    """Counts which dish was served after each cue, and bets on the one that the newest cues point to."""

    def __init__(self, settings: WhatFollowedSettings) -> None:
        super().__init__(settings)
        self._cue = settings.cue
        self._cues: list[object] = []
        self._counts: defaultdict[object, Counter[str]] = defaultdict(Counter)

    def notice(self, view: View, served: list[str]) -> None:
        for event in view.events:
            if event.kind == "served" and event.order and event.order.dish in self.dishes:
                for cue in self._cues:
                    self._counts[cue][event.order.dish] += 1
                self._cues = []
        if not (cues := self._cues_in(view)):
            return
        self._cues = [*self._cues, *cues][-6:]
        votes = {
            dish: sum(
                self._counts[cue][dish] / (self._counts[cue].total() or 1) * (1 + (cue in cues))
                for cue in self._cues
            )
            for dish in self.dishes
        }
        best = max(votes, key=votes.__getitem__)
        shown = any(order.dish in self.dishes for order in view.state.orders if order.due)
        if votes[best] and not shown and all(each.dish != best for each in self.guesses):
            self.guess(best, view.now)

    def _cues_in(self, view: View) -> list[object]:
        if self._cue == "word":
            return [word for each in view.messages for word in re.findall(r"\w+", each.text.lower())]
        if self._cue == "food":
            return [*self.fetched(view)]
        return [(each.item.name, each.pos) for each in view.events if each.item and self._sets_down(each)]

    def _sets_down(self, event: Event) -> bool:
        return event.kind == "put" and event.chef != self.seat
