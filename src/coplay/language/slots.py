"""What a clause is about: its work, its items, its place and its amounts, in the kitchen's own names."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from coplay.language.acts import MAX_OPTIONS
from coplay.language.lexicon import Food
from coplay.language.phrase import Phrase
from coplay.language.surroundings import Surroundings
from coplay.language.tokens import Token
from coplay.language.verbs import WORK_AT, verbs_in
from coplay.worlds.places import Place, cells_of, parse_place, place_of, split_place
from coplay.worlds.state import EXTINGUISHER, PLATE
from coplay.worlds.tasks import Task, Verb, find_task

_SIDES = ("left", "right", "top", "bottom", "middle", "shared")
_ORDINALS = {"first": 0, "oldest": 0, "next": 0, "top": 0, "left": 0, "former": 0, "second": 1, "third": 2}
_ORDINALS |= {"fourth": 3, "last": -1, "newest": -1, "latest": -1, "latter": -1, "right": -1}
_TIMES = {"twice": 2, "thrice": 3, "double": 2, "both": 2}
_CONTRASTS = ("instead", "rather", "not", "before", "than", "for")


class Mention(NamedTuple):
    """A food, a dish, a plate or the extinguisher that a clause names."""

    token: Token
    number: int = 1
    definite: bool = False
    """It came with "the", "that" or "my"."""


class Slots(Phrase):
    """The parts of one clause."""

    def __init__(self, tokens: Sequence[Token], around: Surroundings) -> None:
        super().__init__(tokens)
        self.around, self.lexicon = around, around.lexicon
        self.time = next((token.number for token in tokens if token.word == "<time>"), None)
        self._landmarks: set[int] = set()
        self.place, self.station = self._place()
        """The place, if one is picked out from others of its name, and the name of any station."""
        self.mentions = self._mentions()
        self.foods = [each for each in self.mentions if each.token.group == "THING"]
        self.count = self._count(0, len(tokens))
        self.station_kind = around.world.kitchen.all_stations()[self.station].kind if self.station else ""
        but_landmarks = Phrase([each for at, each in enumerate(tokens) if at not in self._landmarks])
        self.verbs = verbs_in(but_landmarks, self.station_kind, around)

    def has_unknown_object(self) -> bool:
        """Whether what the clause is about may be a word that the reader does not know."""
        pairs = zip(self.tokens, self.tokens[1:], strict=False)
        return not self.mentions and any(
            a.group in ("THE", "SOME", "COUNT") and not b.known for a, b in pairs
        )

    def ordinal(self) -> int | None:
        """The index that "the second order" or "the last one" gives."""
        for word, after in zip(self.words, [*self.words[1:], "one"], strict=True):
            if word in _ORDINALS and after in ("one", "order", "ticket", PLATE):
                return _ORDINALS[word]
        return None

    def ticket(self) -> Task | None:
        """The dish of the order that is named by its place in the row."""
        orders, index = self.around.state.orders, self.ordinal()
        if index is None and self.has("urgent", "expiring", "red", "expire") and self.has("ORDER", "one"):
            orders, index = tuple(sorted(orders, key=lambda order: order.due or 0)), 0
        return Task("make", orders[index].dish) if index is not None and orders[index:] else None

    def missing_food(self) -> str:
        """A food that is asked for and that this kitchen does not have, if there is one."""
        for mention in self.foods:
            if (food := mention.token.food) and not (self.lexicon.dishes(food) or self.lexicon.work_on(food)):
                return food.said
        for at, token in enumerate(self.tokens if not self.mentions else ()):
            if token.verb in ("prep", "cook"):
                rest = [each for each in self.tokens[at + 1 :] if each.group not in ("THE", "SOME", "COUNT")]
                if rest and not rest[0].known and len(rest) < len(self.tokens) - at - 1:
                    return rest[0].word
        return ""

    def work(self, verb: Verb | None = None) -> list[tuple[list[Task], int]]:
        """For each thing that is named, the tasks that can be meant, and how many of it.

        Args:
            verb: The kind of work, if the clause does not say.
        """
        verbs = self.verbs or ([verb] if verb else [])
        if not self.foods:
            if (ticket := self.ticket()) and not self.place:
                return [
                    ([ticket._replace(verb=verbs[0]) if verbs[:1] in (["plate"], ["serve"]) else ticket], 1)
                ]
            possible = [each for each in verbs if find_task(each, self.around.world)]
            return [([self._placed(Task(each))], self.count) for each in possible]
        found = [
            ([self._placed(task) for task in tasks], mention.number)
            for mention in self._as_one_potful() or self.foods
            if mention.token.food
            for tasks in self._work_on(mention.token.food, verbs[0] if verbs else None)
        ]
        later = [
            ([Task(each)], 1) for each in verbs[1:] if self.has("and", "or") and each in ("plate", "serve")
        ]
        return [each for each in found if each[0]] + later

    def items(self) -> list[tuple[list[str], int]]:
        """For each thing that is named, the items that can be meant, and how many of it."""
        mentions = self.mentions
        if any(each.token.word == PLATE for each in mentions) and self.has("of", "on") and self.foods:
            mentions = self.foods
        if self.has("on") and self.has(PLATE) and len(self.foods) == 1 and (food := self.foods[0].token.food):
            on_plate = self._items(Token(PLATE, PLATE, food))
            if on_plate != [PLATE] and not self.has("PUT"):
                return [(on_plate, 1)]
        return [(names, each.number) for each in mentions if (names := self._items(each.token))]

    def dishes(self, among: Sequence[str] | None = None) -> list[tuple[list[str], Mention]]:
        """For each food or dish that is named, the dishes that can be meant."""
        found = [
            (self.lexicon.dishes(each.token.food, among), each) for each in self.foods if each.token.food
        ]
        return [each for each in found if each[0]]

    def _as_one_potful(self) -> list[Mention]:
        """Foods that are named for one cooker are the dish that they make: "left pot: lettuce and onion"."""
        stems = frozenset().union(*(each.token.food.stems for each in self.foods if each.token.food))
        dishes = self.lexicon.dishes(Food(stems)) if len(self.foods) > 1 and self.has("<cooker>") else []
        if len(dishes) != 1 or dishes[0] not in self.lexicon.steps or "prep" in self.verbs:
            return []
        return [Mention(Token("<dish>", "THING", Food(stems, whole=True)))]

    def _items(self, token: Token) -> list[str]:
        if token.food is None:
            return [EXTINGUISHER if token.word == EXTINGUISHER else PLATE]
        if token.group == "THING" and self.lexicon.is_dish(token.food):
            return self.around.likeliest(self.lexicon.dishes(token.food))
        if token.group == "THING":
            return list(filter(None, [self.around.item(token.food)]))
        if token.food.stems & self.lexicon.dish_words:
            return self.around.likeliest(self.lexicon.dishes(token.food))
        parts = [self.around.item(Food(frozenset([each]), made=True)) or "" for each in token.food.stems]
        task = find_task(f"pass {'+'.join([PLATE, *parts])}", self.around.world)
        return [task.thing if task else PLATE]

    def _work_on(self, food: Food, verb: Verb | None) -> list[list[Task]]:
        lexicon = self.lexicon
        if verb in ("douse", "tidy"):
            return [[Task(verb)]] if find_task(verb, lexicon.world) else []
        if lexicon.is_dish(food):
            dishes = self.around.likeliest(lexicon.dishes(food))
            if verb == "prep" and not food.stems & lexicon.dish_words:
                return [lexicon.work_on(Food(frozenset([each])), verb) for each in sorted(food.stems)]
            if verb == "cook" and all(dish in lexicon.steps for dish in dishes):
                return [[lexicon.steps[dish] for dish in dishes]]
            return [[Task(verb if verb in ("plate", "serve") else "make", dish) for dish in dishes]]
        if verb in ("plate", "serve"):
            return [[Task(verb)]]
        steps = lexicon.work_on(food, verb) or lexicon.work_on(food)
        if verb == "cook" and len(steps) > 1:
            steps = [Task("cook")] if steps[0].verb == "cook" else steps
        return [steps or ([Task("plate")] if lexicon.raw(food) else [])]

    def _placed(self, task: Task) -> Task:
        """The task at the clause's place, if that is where such work is done."""
        if not self.place:
            return task
        kind = self.around.world.stations[cells_of(self.place, self.around.world)[0]].kind
        if task.verb == "make" and kind == "cooker" and task.thing in self.lexicon.steps:
            task = self.lexicon.steps[task.thing]
        recipe = self.around.world.kitchen.recipes.get(task.thing)
        fits = WORK_AT.get(kind) == task.verb and (recipe is None or recipe.station == self.station)
        fits |= task.verb == "plate" and kind == "cooker"
        return task._replace(place=self.place) if fits else task

    def _mentions(self) -> list[Mention]:
        """What is named, but for landmarks and for what is only compared with: "instead of the lettuce"."""
        found: list[Mention] = []
        start = 0
        for at, token in enumerate(self.tokens):
            if at in self._landmarks or not (token.group in ("THING", PLATE) or token.word == EXTINGUISHER):
                continue
            before = self.words[start:at]
            if before[-2:] in (["after", "every"], ["after", "each"]):
                start = at + 1
                continue
            contrast = found and (token.group == PLATE or found[-1].token.group == "THING" or "for" in before)
            if not (contrast and any(word in _CONTRASTS or word in ("in", "on", "to") for word in before)):
                after = (
                    self._count(at + 1, at + 3) if self.words[at + 1 : at + 2] in (["x"], ["times"]) else 1
                )
                definite = any(
                    each.group == "THE" or each.word in ("my", "your") for each in self.tokens[start:at][-2:]
                )
                found.append(Mention(token, max(self._count(start, at), after), definite))
            start = at + 1
        if len(found) > 1 and found[0].token.word == "<dish>" and found[1].token.word != "<dish>":
            lacks = self.words[self.words.index("<dish>") + 1 :][:3]
            found = found[any(word in lacks for word in ("needs", "wants", "missing", "lacks")) :]
        if len(found) == 1:
            at = self.tokens.index(found[0].token)
            counted = at > 0 and self.tokens[at - 1].group == "COUNT"
            return [found[0]._replace(number=self._count(at - 1 if counted else 0, len(self.tokens)))]
        return found

    def _count(self, start: int, end: int) -> int:
        counts = [
            (token.number or 1) if token.group == "COUNT" else _TIMES.get(token.word, 1)
            for at, token in enumerate(self.tokens[start:end], start)
            if self.words[at - 1 : at] not in (["the"], ["all"])
        ]
        return min(max([1, *counts]), MAX_OPTIONS)

    def _place(self) -> tuple[str, str]:
        world, words = self.around.world, self.words
        near = ""
        for at, token in enumerate(self.tokens):
            if token.group == "NEAR" and (mark := self._station_after(at)) is not None:
                self._landmarks.add(mark)
                near = self._station_name(self.tokens[mark])
        named = [at for at, token in enumerate(self.tokens) if token.station and at not in self._landmarks]
        station = self.tokens[named[0]].station if named else ""
        sides = [
            word
            for at, word in enumerate(words)
            if word in _SIDES
            and at + 1 not in self._landmarks
            and (words[at - 1 : at] == ["the"] or at + 1 in named or words[at + 1 : at + 2] == ["one"])
        ]
        side = sides[0] if sides else ""
        between = self.has("between", "island", "hatch") or side in ("middle", "shared")
        sided = [at + 1 for at, word in enumerate(words[:-1]) if word in _SIDES and word == side]
        if not station and sided and (station := self._station_name(self.tokens[sided[0]])):
            several = len(cells_of(station, world)) > 1
            station, side = (station, side) if several else ("", "")
        if not station and (near or between or self.has("table")):
            station = self.lexicon.stations.get("counter", "")
        elif not station and side and (last := self.around.last_task()) and last.place:
            station = split_place(last.place).station
        elif not station and side and (self.has("one") or self.names_dish()) and len(world.cookers) > 1:
            station = world.stations[world.cookers[0]].name
        elif not station and self.says("other one") and (last := self.around.last_task()) and last.place:
            station = split_place(last.place).station
            return self._pointed_at(station, "other"), station
        if not station:
            return "", ""
        is_counter = (
            world.kitchen.stations[station].kind == "counter" if station in world.kitchen.stations else False
        )
        tries = [Place(station, side, near)] if side or near else []
        if between and is_counter:
            tries = [Place(station, "shared", near), Place(station, "middle", near)]
        for place in tries:
            with suppress(ValueError):
                return str(parse_place(str(place), world)), station
        pointer = words[named[0] - 1] if named and named[0] else ""
        return self._pointed_at(station, pointer) or station * (station in self.lexicon.unlike), station

    def _pointed_at(self, station: str, pointer: str) -> str:
        """The place that "my pan", "this pot" or "the other board" means, where there are several."""
        world, at = self.around.world, self.around.position(self.around.context.speaker)
        if pointer not in ("my", "this", "that", "other") or at is None:
            return ""
        cells = sorted(cells_of(station, world), key=lambda pos: abs(pos[0] - at[0]) + abs(pos[1] - at[1]))
        if pointer == "other":
            last = self.around.last_task()
            taken = cells_of(last.place, world) if last and last.place else cells[:1]
            return next((place_of(pos, world) for pos in cells if pos not in taken), "")
        return place_of(cells[0], world) if len(cells) > 1 else ""

    def _station_after(self, at: int) -> int | None:
        later = range(at + 1, min(at + 4, len(self.tokens)))
        return next((index for index in later if self._station_name(self.tokens[index])), None)

    def _station_name(self, token: Token) -> str:
        if token.group == PLATE or token.word == EXTINGUISHER:
            return self.around.source_of(PLATE if token.group == PLATE else EXTINGUISHER)
        raw = token.food and self.lexicon.raw(token.food)
        return self.around.source_of(raw) if raw else token.station

    def names_only_a_landmark(self) -> bool:
        """Whether its one station is what something is near: "don't go near the left pot"."""
        return bool(self._landmarks) and not any(
            token.station for at, token in enumerate(self.tokens) if at not in self._landmarks
        )

    def destination(self) -> str:
        """The station to walk to or from, which may be named by what it gives: "the onions"."""
        if self.names_only_a_landmark():
            mark = min(self._landmarks)
            named = (
                Slots(self.tokens[mark - 1 : mark + 1], self.around)
                if self.words[mark - 1] in _SIDES
                else None
            )
            return (named and named.place) or self._station_name(self.tokens[mark])
        return self.place or self.station or next(filter(None, map(self._station_name, self.tokens)), "")
