"""The phrase grammar: a message is cut into clauses, and each has a mood, a verb and words for food.

docs/agents.md lists the phrases. What fits none of them is not understood, and is never guessed at.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from coplay.language import patterns
from coplay.language.acts import MAX_OPTIONS, Meaning
from coplay.language.lexicon import Lexicon, lexicon_of
from coplay.language.patterns import Mood
from coplay.worlds.tasks import Task, Verb
from coplay.worlds.world import World


class Reading(NamedTuple):
    """One thing that a message says. `order`, `no_order` and `focus` are about the dish of a `make` task."""

    meaning: Meaning | Literal["order", "no_order", "focus"]
    task: Task | None = None
    times: int = 1
    options: tuple[Task, ...] = ()
    ticks: int | None = None
    """How long an order has left, if that was said."""


def read(text: str, world: World, unseen: Sequence[str] = ()) -> list[Reading]:
    """All that a message says. `unseen` are the dishes for which its sender may see orders that we cannot."""
    lexicon, text = lexicon_of(world), _plain(text)
    ticks = _time_left(text, world.tick_ms)
    text = patterns.TIME.sub(" ", text)
    is_news = bool(patterns.ORDER_NEWS.search(text))
    is_over = ticks is None and bool(patterns.ORDER_OVER.search(patterns.NOT_YET.split(text)[0]))
    readings: list[Reading] = []
    mood: Mood | None = None
    for clause, joined in _clauses(text, lexicon):
        mood = _mood(clause) or (mood if joined and not re.search(r"\b(you|i|we)\b", clause) else None)
        news = _news(clause, mood, lexicon, unseen, is_news, is_over)
        readings += [each._replace(ticks=ticks) for each in news] or _clause(clause, mood, lexicon, is_news)
    readings = list(dict.fromkeys(readings))
    meant = [each for each in readings if each.meaning not in ("social", "not_understood")]
    if any(each.task or each.options for each in meant):
        meant = [
            each for each in meant if each.meaning not in ("stop", "go", "abilities")
        ]  # As in "wait, chop first".
    if is_news and unseen and not is_over and not meant:
        return [Reading("ambiguous", options=tuple(Task("make", dish) for dish in unseen[:MAX_OPTIONS]))]
    return meant or readings[-1:] or [Reading("not_understood")]


def _plain(text: str) -> str:
    text = text.lower().replace("’", "'")
    for pattern, spelled in patterns.SPELLED_OUT:
        text = re.sub(pattern, spelled, text)
    return " ".join(text.split())


def _time_left(text: str, tick_ms: int) -> int | None:
    if not (found := patterns.TIME.search(text)):
        return None
    amount, unit = found.groups()
    if amount[0].isdigit():
        number = float(amount)
    else:
        number = (
            0.5
            if "half" in amount
            else sum(patterns.NUMBERS.get(word, 0) for word in re.split("[ -]", amount)) or 1
        )
    return int(number if unit == "ticks" else number * (60_000 if unit[0] == "m" else 1000) / tick_ms)


def _clauses(text: str, lexicon: Lexicon) -> Iterator[tuple[str, bool]]:
    """Each clause, and whether `and` or `or` joins it to the last. Those also join foods in a clause."""
    for part in patterns.CLAUSE_BREAK.split(text):
        clause, joined = "", False
        for piece in patterns.JOINER.split(part):
            words = re.findall(r"\w+", piece)
            opening = patterns.OPENERS.sub("", " ".join(words))
            begins = _mood(opening) or patterns.ASKING.match(opening) or (words and _verb(words[:2], lexicon))
            if clause and begins:
                yield clause, joined
                clause, joined = "", True
            clause = " ".join([clause, "and", *words] if clause else words)
        if clause:
            yield clause, joined


def _mood(clause: str) -> Mood | None:
    return next((mood for mood, pattern in patterns.MOODS if pattern.search(clause)), None)


def _verb(words: Sequence[str], lexicon: Lexicon) -> Verb | None:
    """The first verb that is not just part of a food's name, as in "plate the fried beef"."""
    verbs = [
        (word.endswith("ed"), lexicon.verbs[root])
        for word in words
        if (root := lexicon.root(word)) in lexicon.verbs
    ]
    if any(verb == "douse" for _, verb in verbs):
        return "douse"
    return min(verbs, key=lambda each: each[0])[1] if verbs else None


def _things(clause: str, lexicon: Lexicon, verb: Verb | None) -> list[tuple[list[str], int]]:
    """The words for each thing that a clause names, with how many of it."""

    def thing(phrase: str) -> tuple[list[str], int]:
        words = phrase.split()
        counts = [
            int(word) if word.isdecimal() and len(word) < 3 else patterns.NUMBERS.get(word, 0)
            for word in words
        ]
        foods = [root for word in words if (root := lexicon.root(word)) in lexicon.foods]
        return foods, min(max([1, *counts]), MAX_OPTIONS)

    whole = thing(clause)
    apart = [each for phrase in clause.split(" and ") if (each := thing(phrase))[0]]
    dishes = sum(not lexicon.dish_words.isdisjoint(foods) for foods, _ in apart)
    one_thing = dishes == 1 or (dishes == 0 and verb is not None)
    return [whole] if len(apart) < 2 or (one_thing and lexicon.named(verb, whole[0])) else apart


def _news(
    clause: str, mood: str | None, lexicon: Lexicon, unseen: Sequence[str], is_news: bool, is_over: bool
) -> list[Reading]:
    """The unseen orders that a clause reports. To ask for such a dish is to report its order."""
    if not unseen or (mood in ("forbid", "allow") and not is_news and not is_over):
        return []
    readings = []
    for foods, count in _things(clause, lexicon, None):
        if lexicon.dish_words.isdisjoint(foods) and not (is_news and _verb(clause.split(), lexicon) is None):
            continue
        options = tuple(Task("make", dish) for dish in lexicon.dishes(foods, unseen))
        if len(options) == 1:
            readings.append(Reading("no_order" if is_over else "order", options[0], count))
        elif options and is_news and not is_over:
            readings.append(Reading("ambiguous", options=options[:MAX_OPTIONS]))
    return readings


def _clause(clause: str, mood: Mood | None, lexicon: Lexicon, is_news: bool) -> list[Reading]:
    bare = patterns.OPENERS.sub("", clause)
    words = bare.split()
    verb, things = _verb(words, lexicon), _things(bare, lexicon, _verb(words, lexicon))
    has_food = any(foods for foods, _ in things)
    for meaning, pattern in patterns.SET_PHRASES:
        if pattern.search(bare) and (meaning in ("why", "abilities") or not (verb or has_food)):
            return [Reading(meaning)]
    if mood == "allow" and re.search(r"\b(anything|everything|whatever)\b", bare) and not verb:
        return [Reading("allow")]
    if patterns.ENQUIRY.match(bare):
        return [Reading("not_understood")]
    strange = [word for word in words if not _is_known(word, lexicon)]
    commands = verb is not None and lexicon.root(words[0]) in lexicon.verbs
    if not (
        mood
        or commands
        or not strange
        or is_news
        or verb == "douse"
        or patterns.ASKING.search(clause)
        or patterns.ASKING.match(bare)
    ):
        return [Reading("not_understood")]
    if not has_food and verb not in ("douse", "tidy") and _has_strange_object(words, lexicon):
        return [Reading("not_understood")]
    if verb is None and re.search(r"\b(is|are) (ready|done)\b", bare):
        verb, things = "plate", [([], 1)]
    if mood is None and re.match(r"i (?!need|want|would|think|said)", bare):
        mood = "claim" if not strange else "not_understood"
    if verb in ("plate", "serve") and all(lexicon.dish_words.isdisjoint(foods) for foods, _ in things):
        things = [([], things[0][1])]
    vague = bool(re.search(r"\b(something|some|one)\b", bare))
    return [
        reading
        for foods, count in things
        for reading in _about(lexicon.named(verb, foods), mood or "request", count, vague, lexicon)
    ]


def _is_known(word: str, lexicon: Lexicon) -> bool:
    root = lexicon.root(word)
    return (
        bool(patterns.FILLER.fullmatch(word))
        or word in patterns.NUMBERS
        or word.isdecimal()
        or root in lexicon.foods
        or root in lexicon.verbs
    )


def _has_strange_object(words: Sequence[str], lexicon: Lexicon) -> bool:
    """Whether the verb is followed by something that this kitchen does not have, as in "chop the carrots"."""
    for index, word in enumerate(words):
        if lexicon.root(word) in lexicon.verbs:
            rest = [
                each for each in words[index + 1 :] if each not in ("a", "an", "the", "some", "more", "me")
            ]
            return bool(rest) and not _is_known(rest[0], lexicon)
    return False


def _about(tasks: list[Task], mood: Mood, count: int, vague: bool, lexicon: Lexicon) -> list[Reading]:
    """What a clause in this mood says of the tasks that its words fit."""
    if not tasks or mood == "not_understood":
        return [Reading("not_understood")]
    verb = tasks[0].verb
    if mood == "focus" and verb == "make":
        return [Reading("focus", task) for task in tasks]
    meaning = "request" if mood == "focus" else mood
    all_of_verb = len(tasks) == sum(task.verb == verb for task in lexicon.tasks)
    if meaning != "request":
        return [Reading(meaning, task) for task in ([Task(verb)] if all_of_verb else tasks)]
    if len(tasks) == 1:
        return [Reading(meaning, tasks[0], count)]
    if all_of_verb and verb != "make" and not vague:
        return [Reading(meaning, Task(verb), count)]
    return [Reading("ambiguous", options=tuple(tasks[:MAX_OPTIONS]))]
