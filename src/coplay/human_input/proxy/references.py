"""Talk that refers back: a dish by what earlier guests had, and a time by another booking's."""

from collections import deque
from random import Random

from coplay.human_input.proxy.phrases import filled
from coplay.human_input.proxy.talk_settings import TalkSettings
from coplay.worlds.choices import choices_among
from coplay.worlds.state import Order
from coplay.worlds.world import World

MEMORY = 5
"""How many of the last guests may be referred to."""
REGULARS = 2


class References:
    """Gives each order a guest, and remembers what has been said of each."""

    def __init__(self, settings: TalkSettings, world: World, rng: Random) -> None:
        phrases, self._refers, self._rewords = settings.phrases, settings.refers, settings.rewords
        self._phrases, self._world, self._rng = phrases, world, rng
        self._choices: dict[str, tuple[str, ...]] = {}
        for source in world.book.sources.values():
            self._choices |= choices_among(world.kitchen, source.dishes) if source.shown_to else {}
        self._waiting = deque(rng.sample(phrases.guests, len(phrases.guests)))
        self._guests: dict[int, tuple[str, str]] = {}
        """By order id, oldest first: its guest, and the dish as it was last told."""
        self._usuals: dict[str, str] = {}

    def of_order(self, order: Order, bookings: list[Order], now: int) -> dict[str, str]:
        """The words $guest, $what and $when for an order as it now stands. It is remembered as told."""
        if not self._waiting:
            return {}
        guest, before = self._guests.get(order.id) or (self._newcomer(order.dish), "")
        what = self._what(order.dish, order.id, guest, before)
        self._guests[order.id] = guest, order.dish
        self._guests = dict(list(self._guests.items())[-4 * MEMORY :])
        return {"guest": self._name(guest), "what": what, "when": self._when(order, bookings, now)}

    def guest_of(self, order: Order) -> str:
        return self._name(self._guests[order.id][0]) if order.id in self._guests else "someone"

    def of_chatter(self, dish: str) -> dict[str, str]:
        """The words for a remark that orders nothing."""
        if not self._waiting:
            return {}
        lately = [guest for guest, _ in self._guests.values()][-MEMORY:] or [self._waiting[-1]]
        return {"guest": self._name(self._rng.choice(lately)), "what": self._named(dish), "when": "later"}

    def of_regular(self, dish: str) -> dict[str, str]:
        """The words that name a new regular's usual. Empty if there are regulars enough."""
        if len(self._usuals) >= REGULARS or len(self._waiting) <= 2 * MEMORY or not self._phrases.regular:
            return {}
        self._usuals[guest := self._waiting.popleft()] = dish
        return {"guest": self._name(guest), "what": self._named(dish), "when": "later"}

    def _newcomer(self, dish: str) -> str:
        present = [guest for guest, _ in self._guests.values()]
        for guest, usual in self._usuals.items():
            if guest not in present and len(self._changes(usual, dish)) <= 1:
                return guest
        self._waiting.rotate(-1)
        return self._waiting[-1]

    def _what(self, dish: str, order: int, guest: str, before: str) -> str:
        phrases, rng = self._phrases, self._rng
        if rng.random() >= self._refers:
            return self._named(dish)
        known = self._known(order, guest, before)
        near = [(words, other) for words, other in known if len(self._changes(other, dish)) <= 1]
        if not near:
            return self._named(dish)
        that, base = near[0] if before or guest in self._usuals else rng.choice(near)
        decoys = [words for words, other in known if other not in (base, dish)] or ["anything else"]
        words = {"that": that, "decoy": rng.choice(decoys)}
        if not (changes := self._changes(base, dish)):
            return filled(phrases.same, rng, **words) or self._named(dish)
        old, new = changes[0]
        donors = [each for each, other in known if new in self._choices.get(other, ())]
        words |= {"old": self._name(old), "new": self._name(new)}
        if donors and phrases.mixed and rng.random() < 1 / 3:
            return filled(phrases.mixed, rng, **words, donor=rng.choice(donors))
        return filled(phrases.varied, rng, **words) or self._named(dish)

    def _known(self, order: int, guest: str, before: str) -> list[tuple[str, str]]:
        """Each way to point at a dish that has been told of, with that dish. The guest's own come first."""
        phrases, rng = self._phrases, self._rng
        others = [each for key, each in self._guests.items() if key != order][-MEMORY:]
        ways = [(filled(phrases.own, rng), before)]
        for regular, usual in sorted(self._usuals.items(), key=lambda each: each[0] != guest):
            lines = phrases.own_usual if regular == guest else phrases.usual
            ways.append((filled(lines, rng, who=self._name(regular)), usual))
        ways += [(filled(phrases.had, rng, who=self._name(who)), dish) for who, dish in others]
        if not before:
            for lines, (_, dish) in zip((phrases.last, phrases.before_last), others[::-1], strict=False):
                ways.append((filled(lines, rng), dish))
        return [(words, dish) for words, dish in ways if words and dish]

    def _changes(self, old: str, new: str) -> list[tuple[str, str]]:
        """Each choice in which two dishes differ. Dishes that are not made of choices differ wholly."""
        olds, news = self._choices.get(old, ()), self._choices.get(new, ())
        if old != new and not 1 < len(olds) == len(news):
            return [(old, new)] * 2
        return [pair for pair in zip(olds, news, strict=False) if pair[0] != pair[1]]

    def _named(self, dish: str) -> str:
        foods = list(self._choices.get(dish, ()))
        if len(foods) != 2 or not self._phrases.described or not self._rewords:
            return filled(("a $dish",), self._rng, dish=dish)
        first, second = map(self._name, self._rng.sample(foods, 2))
        return filled(self._phrases.described, self._rng, first=first, second=second)

    def _when(self, order: Order, bookings: list[Order], now: int) -> str:
        phrases, rng = self._phrases, self._rng
        others = [each for each in bookings if each.id != order.id and each.id in self._guests]
        if others and rng.random() < self._refers:
            other = min(others, key=lambda each: abs(each.opened - order.opened))
            lines = phrases.after if order.opened >= other.opened else phrases.before
            seconds = self._seconds(abs(order.opened - other.opened))
            if words := filled(lines, rng, who=self.guest_of(other), seconds=seconds):
                return words
        return f"in {self._seconds(order.opened - now)} seconds"

    def _seconds(self, ticks: int) -> str:
        return str(max(1, round(ticks * self._world.tick_ms / 1000)))

    def _name(self, name: str) -> str:
        others = self._phrases.words.get(name)
        return self._rng.choice(others) if others and self._rng.random() < self._rewords else name
