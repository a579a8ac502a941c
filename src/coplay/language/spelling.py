"""From text as people type it to plain words: short forms spelled out, slips mended, and times measured."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Container, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from string import ascii_lowercase
from typing import Any

BREAKS = (",", ".", "?")
NUMBERS = {
    word: number
    for words, first, step in (
        ("zero one two three four five six seven eight nine ten eleven twelve", 0, 1),
        ("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13, 1),
        ("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
    )
    for word, number in zip(words.split(), range(first, 100, step), strict=False)
}

_TOKEN = re.compile(
    r"(?:#|\bno\.)(?= ?\d)|"
    r"\d+:\d\d\b|\d+\.\d+|(?:w8|b4|gr8)\b|\d+|[^\W\d_]+(?:'[^\W\d_]+)?|[.,;:!?&+()—–=]|\s-+\s"
)
_STARRED = re.compile(r"^(?:\*(\w+)$|(\w+)\*)")
"""A correction, as in "bacon*"."""
_MARKS = {"?": "?", ".": ".", "!": ".", ";": ".", "&": "and", "+": "and", "#": "number", "no.": "number"}
_ENDINGS = {"n't": "not", "'ll": "will", "'m": "am", "'re": "are", "'ve": "have", "'d": "would", "'s": "is"}
_EMOJI = {
    ord(sign): f" {word} "
    for word, signs in (("yes", "👍👌"), ("no", "👎"), ("fire", "🔥"), ("nice", "🎉👏❤"), ("lol", "😂🙂😅"))
    for sign in signs
}
_LONGEST_PHRASE = 3
_SECONDS = {"s": 1, "sec": 1, "secs": 1, "second": 1, "seconds": 1}
_SECONDS |= {"m": 60, "min": 60, "mins": 60, "minute": 60, "minutes": 60}


@cache
def english() -> dict[str, Any]:
    """The tables of words.toml."""
    return tomllib.loads(files("coplay.language").joinpath("words.toml").read_text(encoding="utf-8"))


@cache
def word_list(name: str) -> frozenset[str]:
    """The stems of one of the lists in words.toml."""
    return frozenset(map(stem, english()["lists"][name].split()))


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Enough of a word that its plural, its -ing and its -ed agree with it."""
    if word == "fries":  # A food, which must not be taken for the verb.
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    for ending in ("ing", "ed", "es", "s"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending)
            break
    if word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if len(word) > 3 and word[-1] in ("e", word[-2]) else word


def plain_words(text: str, kept: Container[str] = ()) -> list[str]:
    """A text's words in lower case, with its punctuation as `BREAKS`. Words in `kept` are never respelled."""
    text = _STARRED.sub(r"i meant \1\2,", text.translate(_EMOJI))
    text = unicodedata.normalize(
        "NFKC", text.replace("’", "'").replace("´", "'").replace("`", "'")
    ).casefold()
    found = [_MARKS.get(each, each if each[0].isalnum() else ",") for each in _TOKEN.findall(text)]
    spellings, at = _spellings(), 0
    words: list[str] = []
    while at < len(found):
        for size in range(min(_LONGEST_PHRASE, len(found) - at), 0, -1):
            phrase = " ".join(found[at : at + size])
            if phrase in spellings and (size > 1 or stem(phrase) not in kept):
                words += spellings[phrase]
                break
        else:
            words += _spelled_out(found[at])
        at += size
    return words


def mended(word: str, known: Mapping[str, int], own: Collection[str]) -> list[str]:
    """What an unknown word was meant to be: one word that is a slip away, or two that were run together.

    Args:
        word: As it was typed.
        known: How common each everyday word is.
        own: The stems of the kitchen's own words, which are the likeliest.
    """
    if len(word) < 3 or len(word) > 24 or not word.isalpha():
        return [word]

    openings = {each[:2] for each in own}

    def rank(guess: str) -> tuple[bool, int, str]:
        return stem(guess) in own, known.get(guess, 0), guess

    def exists(guess: str) -> bool:
        return guess in known or (guess[:2] in openings and stem(guess) in own)

    undrawn = [re.sub(r"(.)\1{2,}", keep, word) for keep in (r"\1", r"\1\1")]
    if guesses := list(filter(exists, (*undrawn, word + "g"))):
        return [guesses[0]]
    halves = [[word[:at], word[at:]] for at in range(3, len(word) - 2)]
    if pair := next((each for each in halves if all(stem(half) in own for half in each)), None):
        return pair
    if guesses := list(filter(exists, _slips(word))):
        return [max(guesses, key=rank)]
    pairs = (each for each in halves if stem(each[1]) in own or all(map(exists, each)))
    return next(pairs, [word])


def sound(word: str) -> str:
    """Roughly how a word sounds, so that "letus" agrees with "lettuce"."""
    hard = re.sub(r"c(?=[ei]|$)|z", "s", word).replace("ph", "f").replace("c", "k")
    return re.sub(r"(.)\1+", r"\1", re.sub(r"[aeiouy]+", "a", hard)).rstrip("a")


def number_at(words: Sequence[str], at: int) -> tuple[float, int] | None:
    """The number that begins at this word, and how many words it takes."""
    word = words[at] if at < len(words) else ""
    if re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", word):
        return float(word), 1
    if word not in NUMBERS:
        return None
    units = NUMBERS.get(words[at + 1], 10) if NUMBERS[word] >= 20 and at + 1 < len(words) else 10
    return (NUMBERS[word] + units, 2) if 0 < units < 10 else (NUMBERS[word], 1)


def time_at(words: Sequence[str], at: int, tick_ms: int) -> tuple[int, int] | None:
    """The length of time that begins at this word, in ticks, and how many words it takes."""
    ahead = [*words[at : at + 8], *[""] * 8]
    if clock := re.fullmatch(r"([0-9]{1,3}):([0-9]{2})", ahead[0]):
        return (60 * int(clock[1]) + int(clock[2])) * 1000 // tick_ms, 1
    if ahead[0] == "tick" and (number := number_at(ahead, 1)):
        return int(number[0]), 1 + number[1]
    halved = (0.5, 2 if ahead[1] == "a" else 1) if ahead[0] == "half" else None
    amount, size = number_at(ahead, 0) or halved or (1 if ahead[0] == "a" else 0, 1)
    size += ahead[size] in ("more", "ish")
    if amount and ahead[size] == "ticks":
        return int(amount), size + 1
    if not amount or ahead[size] not in _SECONDS:
        return None
    unit, size = _SECONDS[ahead[size]], size + 1
    seconds = amount * unit
    if unit == 60 and ahead[size : size + 3] == ["and", "a", "half"]:
        seconds, size = seconds + 30, size + 3
    elif unit == 60 and (rest := number_at(ahead, size + (ahead[size] == "and"))) and rest[0] >= 10:
        size += (ahead[size] == "and") + rest[1]
        seconds, size = seconds + rest[0], size + (ahead[size] in _SECONDS)
    return int(seconds * 1000 / tick_ms), size


@cache
def _spellings() -> dict[str, list[str]]:
    table = english()["spellings"]
    return {short: meant.split() for meant, shorts in table.items() for short in shorts.split(", ")}


def _spelled_out(word: str) -> list[str]:
    if "'" not in word:
        return [word]
    ending = next((each for each in _ENDINGS if word.endswith(each)), None)
    if ending is None:
        return [word.replace("'", "")]
    first = word.removesuffix(ending)
    return [*_spellings().get(first, [first]), _ENDINGS[ending]]


def _slips(word: str) -> set[str]:
    """The words that one slip turns into this one. A short word is too easily another, so it allows few."""
    splits = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    guesses = {head[:-1] + tail[0] + head[-1] + tail[1:] for head, tail in splits if tail}
    guesses |= {head + letter + tail for head, tail in splits for letter in ascii_lowercase}
    if len(word) > 3:
        guesses |= {head + tail[1:] for head, tail in splits if tail}
        letters = ascii_lowercase if len(word) > 4 else "aeiou"
        guesses |= {head + letter + tail[1:] for head, tail in splits if tail for letter in letters}
    return guesses
