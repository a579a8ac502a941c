from random import Random

from coplay import load_world
from coplay.language.classifier import shipped_classifier
from coplay.language.lexicon import lexicon_of
from coplay.language.network import STRONGEST, WINDOW, ActNetwork
from coplay.language.tokens import tokens_of
from coplay.language.training.corpus import FOLDER, MOST_PER_LINE, messages_of, written_lines
from coplay.language.training.descent import FILTERS, LEARNT, fit_network
from coplay.language.vectors import DIMENSIONS, LARGEST


def test_a_line_with_many_choices_gives_some_messages_that_use_them_all():
    messages = messages_of("(a|b|c|d|e|f) to (g|h|i|j|k|)", Random(0))
    assert len(messages) <= MOST_PER_LINE and set(" ".join(messages).split()) == {*"abcdefghijk", "to"}


def test_the_shipped_weights_were_trained_on_the_shipped_corpus():
    lexicon, classifier, rng = (
        lexicon_of(load_world(FOLDER / "kitchen.toml")),
        shipped_classifier(),
        Random(1),
    )
    lines = {act: each for act, each in written_lines().items() if act not in ("before", "after")}
    assert sorted(lines) == classifier.acts
    fits = [
        classifier.ranked(tokens_of(messages_of(line, rng)[0], lexicon, None), {})[0][1] == act
        for act, each in lines.items()
        for line in each
    ]
    assert sum(fits) > 0.97 * len(fits)


def test_no_sum_in_a_network_is_too_large_for_its_float_to_hold_exactly():
    assert WINDOW * (DIMENSIONS + LEARNT) * LARGEST**2 < 2**24
    assert FILTERS * STRONGEST * LARGEST < 2**24


def test_a_network_carries_what_it_learns_to_like_words():
    lexicon = lexicon_of(load_world(FOLDER / "kitchen.toml"))
    taught = {"animal": "horse cow pig rabbit lion", "colour": "red blue yellow green orange"}
    examples = [(tokens_of(word, lexicon, None), act) for act in taught for word in taught[act].split()]
    network = ActNetwork(fit_network([examples] * 150, list(taught), seed=0))
    sheep, purple = (network.scores(tokens_of(word, lexicon, None)) for word in ("sheep", "purple"))
    assert sheep[0] > sheep[1] and purple[1] > purple[0]
