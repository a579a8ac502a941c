from random import Random

from coplay import load_world
from coplay.language.classifier import shipped_classifier
from coplay.language.lexicon import lexicon_of
from coplay.language.tokens import tokens_of
from coplay.language.training.corpus import FOLDER, messages_of, written_lines


def test_a_line_with_many_choices_gives_some_messages_that_use_them_all():
    messages = messages_of("(a|b|c|d|e|f) to (g|h|i|j|k|)", Random(0))
    assert len(messages) <= 24 and set(" ".join(messages).split()) == {*"abcdefghijk", "to"}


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
