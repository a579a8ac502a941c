"""What the reader is tested on stays out of what it learns from."""

import re
import tomllib
from collections import defaultdict
from itertools import product

from real_parts import ROOT

from coplay.language.spelling import BREAKS, plain_words
from coplay.language.training.corpus import written_lines

NEAR = 0.8
"""Two phrases are near if they share this much of all their words, leaving out articles."""
MASKS = {
    "<dish>": r"\$(dish|other|contents)|((fish|beef|lettuce|full) )?burgers?|bacon rolls?|(onion )?soups?",
    "<food>": r"\$(food|raw|item)|((chopped|fried) )?(beef|patty|lettuce|onions?|tomato(es)?|bacon|fish)",
    "<time>": r"(\$seconds|\d+) ?(seconds|secs|s)\b|\$seconds",
    "<station>": r"\$station|\b(pan|pot|board)\b",
}


def words_of(text):
    text = text.lower()
    for mask, pattern in MASKS.items():
        text = re.sub(pattern, f" {mask[1:-1]}mask ", text)
    return frozenset(plain_words(text)) - {*BREAKS, "a", "an", "the"}


def suite_phrases():
    def texts(value):
        if isinstance(value, dict):
            return [text for key, each in value.items() if not isinstance(each, str) for text in texts(each)]
        return [text for each in value for text in texts(each)] if isinstance(value, list) else [value]

    files = [
        *ROOT.glob("suites/*/human_input/phrases/*.toml"),
        *ROOT.glob("src/coplay/suite/**/phrases.toml"),
    ]
    found = (text for path in files for text in texts(tomllib.loads(path.read_text("utf-8"))))
    return [text for text in found if isinstance(text, str)]


def leaks(phrases):
    """Each corpus line that can give a message near one of these phrases, with that message."""
    by_word = defaultdict(set)
    for words in map(words_of, phrases):
        # A bare name has no wording to learn.
        for word in words if any(not each.endswith("mask") for each in words) else ():
            by_word[word].add(words)
    for line in (line for lines in written_lines().values() for line in lines):
        pieces = re.split(r"\(([^()]*)\)", line)
        choices = [{words_of(each): each for each in piece.split("|")} for piece in pieces]
        every = frozenset().union(*(words for choice in choices for words in choice))
        rivals = {each for word in every for each in by_word[word] if len(each & every) >= NEAR * len(each)}
        for picked in product(*choices) if rivals else ():
            words = frozenset().union(*picked)
            if any(len(words & each) >= NEAR * len(words | each) for each in rivals):
                yield line, [choice[each] for choice, each in zip(choices, picked, strict=True)]


def test_no_phrase_of_a_suite_is_in_the_corpus_or_nearly_so():
    phrases = suite_phrases()
    assert len(phrases) > 100 and not list(leaks(phrases))


def test_a_phrase_is_found_in_the_corpus_whatever_its_dish_articles_and_padding():
    assert list(leaks(["Someone just ordered the $dish!"])) and list(
        leaks(["ok, I'm in the mood for a $dish"])
    )
