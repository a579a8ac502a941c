"""What the reader is tested on stays out of what it learns from."""

import re
import tomllib
from collections import Counter, defaultdict
from itertools import product

import pytest
from real_parts import ROOT, SHARED, need
from teammates import world_named

from coplay.language.acts import Context, Reading
from coplay.language.reader import read
from coplay.language.spelling import BREAKS, plain_words
from coplay.language.training.corpus import written_lines
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.worlds.tasks import Task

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


@pytest.fixture(scope="module")
def orders():
    """Real people's. They are only ever counted, so that no failure shows which to teach the reader."""
    need((path := SHARED / "taskmaster" / "orders.txt").is_file(), "Taskmaster's orders are not in ../shared")
    return [line for line in path.read_text("utf-8").splitlines() if line.strip()]


def shares(orders):
    world = world_named("phone_orders")
    context = Context(world, world.start(), 1, 0, tuple(unseen_dishes(world, 1)))

    def verdict(readings):
        if [each._replace(adds=False) for each in readings] == [
            Reading("order", Task("make", "fish_burger"))
        ]:
            return "right"
        asks = any(not each.sure or each.meaning in ("ambiguous", "not_understood") for each in readings)
        return "asked" if asks else "misread"

    tally = Counter(verdict(read(order.replace("$dish", "fish burger"), context)) for order in orders)
    print(dict(tally))
    return Counter({name: count / len(orders) for name, count in tally.items()})


def test_it_reads_most_real_orders_rightly_and_is_seldom_sure_of_a_wrong_reading(orders):
    found = shares(orders)
    assert found["right"] >= 0.85 and found["misread"] <= 0.05


def test_that_holds_for_the_orders_that_are_like_nothing_in_its_corpus(orders):
    learnt = {words_of(" ".join(pieces)) for _, pieces in leaks(orders)}

    def is_new(words):
        return all(len(words & each) < NEAR * len(words | each) for each in learnt)

    new = [order for order in orders if is_new(words_of(order))]
    count, right = len(new), shares(new)["right"]
    assert count > 80 and right >= 0.85
