"""Train the reader, and write its weights: `python -m coplay.language.training`. It needs the dev extra."""

import json
from collections import Counter
from collections.abc import Sequence
from random import Random

from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from coplay.language.classifier import SCALE, act_features, gap_features
from coplay.language.lexicon import lexicon_of
from coplay.language.spelling import english, plain_words
from coplay.language.tokens import Token, tokens_of
from coplay.language.training.corpus import FOLDER, messages_of, written_lines
from coplay.language.training.descent import Example, fit_network
from coplay.worlds.load import load_world

SMALLEST_WEIGHT = 4
LONE_COPIES = 3
"""A line with no choice of words is repeated, so that it is not drowned by those with many."""
NOISY_EPOCHS, NETWORKS = 5, 2
RUN_ON = 0.08
"""The share of clauses that have an aside run on to them, as when the break between the two is missed."""
SHORT_ACTS = ("name", "repair", "lasting", "yes", "no")
JOINED_PAIRS = 14_000
JOINERS = ("", "", "", "", "and", "and", "and", "but", "then", "so", "because", "and then", "while")
ASKING = ("MODAL", "MUST", "BE", "what", "where", "when", "why", "how", "which", "who", "do", "did", "will")
"""A question that opens with one of these is still a question without its mark."""


def main() -> None:
    rng, lexicon = Random(0), lexicon_of(load_world(FOLDER / "kitchen.toml"))
    lines = written_lines()
    groups = {act: [messages_of(line, rng) for line in each] for act, each in lines.items()}
    texts = {act: [text for group in each for text in group] for act, each in groups.items()}

    def tokens(text: str) -> list[Token]:
        return [token for token in tokens_of(text, lexicon, None) if token.word not in (",", ".")]

    before, after = ([tokens(text) for text in texts.pop(name)] for name in ("before", "after"))
    plain = [(tokens(text), act) for act, each in texts.items() for text in each if text]
    lone = [
        (tokens(group[0]), act) for act in texts for group in groups[act] if len(group) == 1
    ] * LONE_COPIES
    asides = [clause for clause, act in plain if act == "aside" and clause[-1].word != "?"]

    def as_typed(clause: list[Token], act: str) -> Example:
        if act == "aside":
            return clause, act
        if act not in SHORT_ACTS and rng.random() < RUN_ON:
            return _noisy(clause, [[]], [[]], rng) + rng.choice(asides), act
        return _noisy(clause, before, after, rng), act

    noisy = [[as_typed(*example) for example in plain + lone] for _ in range(NOISY_EPOCHS)]
    both = plain + lone + noisy[0]
    acts, weights = _fit([act_features(clause) for clause, _ in both], [act for _, act in both], 0.08)
    epochs = [both, *noisy[1:-1], plain + lone + noisy[-1]]
    networks = [fit_network(epochs, acts, seed) for seed in range(NETWORKS)]
    gaps = _gap_examples(plain + lone, [tokens(each) for each in JOINERS], rng)
    _, gap_weights = _fit(*gaps, 0.05)

    words = Counter(word for each in texts.values() for text in each for word in plain_words(text))
    for table in ("classes", "verbs", "stations"):
        words.update(word for each in english()[table].values() for word in each.split())
    words.update(token.word for each in before + after for token in each)
    data = {
        "acts": acts,
        "words": dict(sorted(words.items())),
        "networks": networks,
        "gaps": {feature: row[0] for feature, row in gap_weights.items()},
        "weights": {name: " ".join(f"{act} {w}" for act, w in row.items()) for name, row in weights.items()},
    }
    path = FOLDER.parent / "weights.json"
    path.write_text(json.dumps(data, indent=0, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"{sum(map(len, lines.values()))} lines gave {len(plain)} messages of {len(acts)} acts.")
    print(f"Wrote {len(weights)} features to {path.name}: {path.stat().st_size // 1000} kB.")


def _noisy(
    clause: list[Token], before: list[list[Token]], after: list[list[Token]], rng: Random
) -> list[Token]:
    """A clause as another might put it: padded, short of an article, or with an unknown word."""
    asks = clause[-1].word == "?"
    noisy = [token for token in clause if token.word != "?" and (token.group != "SOME" or rng.random() < 0.7)]
    mark = clause[-1:] if asks and (clause[0].group not in ASKING or rng.random() < 0.2) else []
    if len(noisy) > 2 and rng.random() < 0.3:
        noisy.insert(rng.randrange(1, len(noisy) + 1), Token("", "", known=False))
    opening = rng.choice(before) if rng.random() < 0.4 else []
    closing = rng.choice(after) if rng.random() < 0.4 else []
    return opening + noisy + closing + mark


def _gap_examples(
    examples: list[Example], joiners: list[list[Token]], rng: Random
) -> tuple[list[set[str]], list[str]]:
    """Gaps in pairs of clauses that are run together. A joining word belongs to the second."""
    features, labels = [], []
    clauses = [clause for clause, _ in examples]
    yours = [clause for clause, act in examples if act in ("work", "routine") and clause[0].word == "you"]
    mine = [clause for clause, act in examples if act == "claim"]
    short = [clause for clause in clauses if len(clause) <= 3]
    sources = [(clauses, clauses)] * 8 + [(yours, mine), (mine, yours), (short, clauses), (clauses, short)]
    for _ in range(JOINED_PAIRS):
        first, second = ([t for t in rng.choice(each) if t.word != "?"] for each in rng.choice(sources))
        both = first + rng.choice(joiners) + second
        for at in range(1, len(both)):
            features.append(gap_features(both, at))
            labels.append("new" if at == len(first) else "inside")
    return features, labels


def _fit(
    examples: Sequence[set[str]], labels: Sequence[str], fit: float
) -> tuple[list[str], dict[str, dict[int, int]]]:
    """The labels, and each feature's weight for each. With two labels, only those of the second."""
    counts = Counter(feature for each in examples for feature in each)
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(
        {name: 1 for name in sorted(each) if counts[name] > 2} for each in examples
    )
    rows.indices, rows.indptr = rows.indices.astype("int32"), rows.indptr.astype("int32")
    model = LinearSVC(C=fit, fit_intercept=False, dual=True, tol=0.01, random_state=0).fit(rows, labels)
    weights = {}
    for name, column in zip(vectorizer.feature_names_, (model.coef_.T * SCALE).round().tolist(), strict=True):
        if row := {
            index: int(weight) for index, weight in enumerate(column) if abs(weight) >= SMALLEST_WEIGHT
        }:
            weights[name] = row
    return model.classes_.tolist(), weights


if __name__ == "__main__":
    main()
