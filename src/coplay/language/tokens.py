"""A message as tokens. Foods, stations, numbers and times are masked, so all kitchens look alike."""

import difflib
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from coplay.language.lexicon import Food, Lexicon
from coplay.language.spelling import (
    NUMBERS,
    english,
    mended,
    number_at,
    plain_words,
    sound,
    stem,
    time_at,
    word_list,
)
from coplay.language.vectors import is_english
from coplay.worlds.state import PLATE
from coplay.worlds.tasks import Verb

MOST_WORDS = 120
SECONDS = range(15, 181)
"""A bare number of this size is a time, as in "bacon roll, 40 left": nobody asks for so many."""
_RAW = ("raw", "uncooked", "unchopped", "uncut", "unfried", "fresh", "whole")
_MADE_ALREADY = ("patty", "patties")
_ARTICLES = ("the", "a", "an", "some", "just", "only", "both", "any", "my", "your", "that")
_OBJECTS = [[word] for word in (*_ARTICLES, "it")]
_LEAVING_OUT = ("without", "no", "minus", "hold")


class Token(NamedTuple):
    """A word, or a few words that name one thing."""

    word: str
    """The word itself, or a mask: `<food>`, `<dish>`, `<cooker>`, `<board>`, `<number>` or `<time>`."""
    group: str
    """The class of words that behave as it does, or else the word."""
    food: Food | None = None
    """With the word `plate`, what is on it."""
    station: str = ""
    verb: Verb | None = None
    number: int | None = None
    """A count, or a time in ticks. The number of an order or a table is neither."""
    known: bool = True


def tokens_of(
    text: str, lexicon: Lexicon, known: Mapping[str, int] | None, boldly: bool = False
) -> list[Token]:
    """The tokens of a text in this kitchen.

    Args:
        text: As it was typed.
        lexicon: The kitchen's words.
        known: The words to which slips are mended. With none, nothing is mended.
        boldly: Mend real words too, if they are a slip away from a word for food or work.
    """
    words = plain_words(text, lexicon.food_words)[:MOST_WORDS]
    words = [
        "and" if word == "n" and 0 < at < len(words) - 1 and not lexicon.is_named(word) else word
        for at, word in enumerate(words)
    ]
    if known is not None:
        words = [each for word in words for each in _meant(word, lexicon, known, boldly)]
    if lexicon.numbered:
        words = _with_names_kept(words, lexicon)
    tokens: list[Token] = []
    at = 0
    while at < len(words):
        if words[at] == "number" and tokens and tokens[-1].food and (label := number_at(words, at + 1)):
            at += 1 + label[1]  # "Fish burger #3" says no more than "fish burger".
            continue
        token, size = _food_token(words, at, lexicon) or _amount(words, at, lexicon) or (None, 1)
        if token is None:
            token = _word_token(words[at], words[at - 1] if at else "", lexicon)
            token = token._replace(known=known is None or _is_known(words[at], lexicon, known))
        tokens.append(token)
        at += size
    return tokens


@cache
def _groups() -> dict[str, str]:
    """The class of each word, and under `-stem`, of its other forms."""
    classes = english()["classes"]
    groups = {word: name.upper() for name, words in classes.items() for word in words.split()}
    return groups | {f"-{stem(word)}": group for word, group in groups.items() if len(word) > 2}


def _is_known(word: str, lexicon: Lexicon, known: Mapping[str, int]) -> bool:
    root = stem(word)
    listed = root in lexicon.own or any(root in word_list(name) for name in english()["lists"])
    return word in known or listed or (word[-1] in "sgd" and f"-{root}" in _groups()) or not word.isalpha()


def _meant(word: str, lexicon: Lexicon, known: Mapping[str, int], boldly: bool) -> list[str]:
    if _is_known(word, lexicon, known) or is_english(word):
        settled = stem(word) in lexicon.own or stem(word) in lexicon.verbs or word in known
        if settled or not boldly:
            return [word]
        return mended(word, {verb: known[verb] for verb in lexicon.verbs if verb in known}, lexicon.own)
    guess = mended(word, known, lexicon.own)
    if guess == [word] and len(word) > 3:
        own = sorted(each for each in lexicon.own if len(each) > 3)
        alike = [each for each in own if sound(each) in (sound(word), sound(stem(word)))]
        near = [each for each in own if each[0] == word[0] and len(each) > 4 and len(word) > 5]
        guess = difflib.get_close_matches(stem(word), near, 1, 0.75) or alike[:1] or guess
    return guess if guess == [word] else plain_words(" ".join(guess), lexicon.food_words)


def _word_token(word: str, before: str, lexicon: Lexicon) -> Token:
    root = stem(word)
    form = next((ending for ending in ("ing", "ed") if word.endswith(ending) and root != word), "")
    verb, station = lexicon.verbs.get(root), lexicon.stations.get(root, "")
    if word.startswith("grill") and not form and not station and before in (*_ARTICLES, "on"):
        station = lexicon.stations.get("stov", "")
    if station and not form and not (verb and before not in (*_ARTICLES, "on", "in", "left", "right")):
        kind = lexicon.world.kitchen.stations[station].kind
        if kind in ("cooker", "board"):
            return Token(f"<{kind}>", "STATION", station=station)
        return Token(kind, "STATION", station=station, verb=verb)
    if root == stem(PLATE) and not form:
        return Token(PLATE + "s" * word.endswith("s"), PLATE, verb="plate")
    if verb in ("prep", "cook") or root in (stem(PLATE), "serv", "deliver"):
        own = root in lexicon.methods and root not in _everyday_verbs()
        return Token(("chop" if verb == "prep" else "cook") if own else word, f"WORK{form}", verb=verb)
    inflected = _groups().get(f"-{root}") if word[-1] in "sgd" else None
    return Token(word, _groups().get(word) or (inflected + form if inflected else word), verb=verb)


@cache
def _everyday_verbs() -> frozenset[str]:
    return frozenset(stem(word) for words in english()["verbs"].values() for word in words.split())


def _amount(words: Sequence[str], at: int, lexicon: Lexicon) -> tuple[Token, int] | None:
    if found := time_at(words, at, lexicon.world.tick_ms):
        after = at + found[1]
        ordinal = words[after - 1] == "second" and (_run(words, after, lexicon) or "one" in words[after:][:1])
        if not ordinal:
            return Token("<time>", "MOMENT", number=found[0]), found[1]
    if number := number_at(words, at):
        count = int(number[0])
        if _is_a_label(words, at, at + number[1], lexicon):
            return Token("<number>", "COUNT"), number[1]
        if count in SECONDS and not _run(words, at + number[1], lexicon):
            return Token("<time>", "MOMENT", number=count * 1000 // lexicon.world.tick_ms), number[1]
        return Token("one" if count == 1 else "<number>", "COUNT", number=count), number[1]
    return None


def _is_a_label(words: Sequence[str], at: int, end: int, lexicon: Lexicon) -> bool:
    """Whether the number in these words names an order or a table. "Order 4 burgers" has a count."""
    before = words[at - 1] if at else ""
    if before in ("order", "ticket"):
        food = _run(words, end, lexicon)
        return food is None or not words[food[1] - 1].endswith("s")
    return before in ("table", "number")


def _with_names_kept(words: list[str], lexicon: Lexicon) -> list[str]:
    """A number belongs to a dish only where its whole name is said. Any other is written in digits."""
    plain = [str(NUMBERS.get(word, stem(word))) for word in words]
    kept = [
        each if word in NUMBERS and stem(word) in lexicon.food_words else word
        for word, each in zip(words, plain, strict=True)
    ]
    for name in lexicon.numbered:
        wanted = [str(NUMBERS.get(word, stem(word))) for word in name]
        for at in range(len(words)):
            if plain[at : at + len(name)] == wanted:
                for index, word in enumerate(name, at):
                    kept[index] = "" if word.isdigit() else word if word in NUMBERS else kept[index]
    return [word for word in kept if word]


def _food_token(words: Sequence[str], at: int, lexicon: Lexicon) -> tuple[Token, int] | None:
    """The food, the dish or the plate with food on it that begins at this word, and its number of words."""
    if words[at] == PLATE and words[at + 1 : at + 2] == ["with"]:
        parts, end = _list_after(words, at + 2, lexicon)
        return (Token(PLATE, PLATE, Food(parts), verb="plate"), end - at) if parts else None
    if words[at : at + 2] in (["one", "with"], ["one", "without"]) and words[at - 1 : at] != ["that"]:
        food, end = _with_filling(words, Food(frozenset(), whole=True), at + 1, lexicon)
        return (Token("<dish>", "THING", food), end - at) if end > at + 1 else None
    is_verb = words[at] == stem(words[at]) and words[at] in lexicon.verbs and words[at + 1 :][:1] in _OBJECTS
    if is_verb or (found := _run(words, at, lexicon)) is None:
        return None
    food, end = _with_head(words, *found, lexicon)
    if lexicon.is_dish(food):
        food, end = _with_filling(words, food, end, lexicon)
    plural = "s" * words[end - 1].endswith("s")
    mask = f"<dish{plural}>" if lexicon.is_dish(food) else f"<food{plural}>"
    return Token(mask, "THING", food._replace(said=" ".join(words[at:end]))), end - at


def _run(words: Sequence[str], at: int, lexicon: Lexicon) -> tuple[Food, int] | None:
    """The words for food that stand together from here, as in "raw beef patty", and where they end."""
    stems: set[str] = set()
    made, fullest, end = None, False, at
    for index in range(at, len(words)):
        word, root = words[index], stem(words[index])
        root = lexicon.synonyms.get(root, root)
        if word.endswith("ing") and word != root and not lexicon.is_named(word):
            break  # "Keep the beef rolling".
        if root in lexicon.food_words or root in word_list("foods") or root in word_list("dishes"):
            if root in stems and words[index - 1] == word:
                end = index + 1
                continue
            if (
                stems & lexicon.dish_words
                and root not in lexicon.dish_words
                and not _one_dish(stems, root, lexicon)
            ):
                break
            stems.add(root)
            made, end = made if made is not None or word not in _MADE_ALREADY else True, index + 1
        elif stems:
            joins = word in ("and", "n") and any(
                f"{words[index - 1]}_{word}_" in d for d in lexicon.world.dish_of.values()
            )
            if not joins:
                break
        elif word in _RAW or (word.endswith("ed") and lexicon.verbs.get(root) in ("prep", "cook")):
            if word not in _RAW and index and words[index - 1] in ("i", "have", "you", "just", "already"):
                break
            made = word not in _RAW
        elif root in word_list("fullest") and not fullest:
            fullest = True
        elif (
            lexicon.verbs.get(root) == "prep"
            and root.startswith("veg")
            and _is_head(words, index + 1, lexicon)
        ):
            stems |= set() if "soup" in lexicon.dish_words else {stem("lettuce")}
            fullest = not stems
        else:
            break
    end = max(end, index if stems else end)
    food = Food(frozenset(stems), made=made, fullest=fullest)
    if stems and words[end : end + 1] == ["one"] and "the" in words[max(0, at - 1) : at]:
        return food._replace(whole=bool(lexicon.dishes(food))), end + 1
    if stems and words[at - 1 : at] in (["a"], ["the"]) and words[end : end + 1] in ([], [","], ["."]):
        return food, end  # "Make it a full".
    only_adjectives = (
        stems <= word_list("fullest") and not lexicon.world.kitchen.dishes.keys() & words[at:end]
    )
    return None if only_adjectives else (food, end)


def _one_dish(stems: set[str], root: str, lexicon: Lexicon) -> bool:
    return bool(lexicon.dishes(Food(frozenset((*stems, root)))))


def _is_head(words: Sequence[str], at: int, lexicon: Lexicon) -> bool:
    return at < len(words) and stem(words[at]) in lexicon.dish_words | word_list("dishes") | {"one"}


def _with_head(words: Sequence[str], food: Food, end: int, lexicon: Lexicon) -> tuple[Food, int]:
    """Take "onion and tomato soup" as one dish, if it is one."""
    whole, at, link = food, end, ""
    while not whole.stems & lexicon.dish_words and at < len(words) and words[at] in ("and", "n", ","):
        if (found := _run(words, at + 1, lexicon)) is None:
            break
        link, whole, at = words[at], whole._replace(stems=whole.stems | found[0].stems), found[1]
    if link and words[at : at + 1] == ["one"] and link != "," and lexicon.dishes(whole):
        return whole._replace(whole=True), at + 1
    listed = link != "," or len(whole.stems) > 3
    return (
        (whole, at) if listed and whole.stems & lexicon.dish_words and lexicon.dishes(whole) else (food, end)
    )


def _with_filling(words: Sequence[str], food: Food, end: int, lexicon: Lexicon) -> tuple[Food, int]:
    """Take "burger with beef and no lettuce" as one dish, if it is one."""
    at = end + (words[end : end + 1] in ([","], ["but"], ["and"]))
    at += words[at : at + 2] in (["only", "with"], ["just", "with"])
    link = [*words[at : at + 3], "", "", ""]
    if link[0] == "with" and (
        link[1] in ("everything", "all") or link[1:3] in (["the", "works"], ["the", "lot"])
    ):
        return food._replace(fullest=True), at + 2 + (link[1] == "the" or link[2] in ("three", "3"))
    leaves_out = link[0] in _LEAVING_OUT or link[:2] == ["with", "no"]
    if not leaves_out and link[0] not in ("with", "of"):
        return food, end
    parts, after = _list_after(words, at + 1 + (link[1] == "no"), lexicon)
    whole = food._replace(without=parts) if leaves_out else food._replace(stems=food.stems | parts)
    return _with_filling(words, whole, after, lexicon) if parts and lexicon.dishes(whole) else (food, end)


def _list_after(words: Sequence[str], at: int, lexicon: Lexicon) -> tuple[frozenset[str], int]:
    """The stems of a list of foods, as in "the beef, lettuce and a bun", and where it ends."""
    stems: frozenset[str] = frozenset()
    end = at
    while True:
        while at < len(words) and words[at] in _ARTICLES:
            at += 1
        found = _run(words, at, lexicon)
        if found is None or (found[0].stems & lexicon.dish_words and stems):
            return stems, end
        stems, end = stems | found[0].stems, found[1]
        if words[end : end + 1] not in (["and"], [","], ["or"]):
            return stems, end
        at = end + 1
