"""Train the reader, and write its weights: `python -m coplay.language.training`. It needs scikit-learn."""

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
from coplay.worlds.load import load_world

Example = tuple[list[Token], str]

SMALLEST_WEIGHT = 3
LONE_COPIES = 3
"""A line with no choice of words is repeated, so that it is not drowned by those with many."""
JOINED_PAIRS = 9000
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
    noisy = [(_noisy(clause, before, after, rng), act) for clause, act in plain + lone if act != "aside"]
    acts, weights = _fit(
        [act_features(clause) for clause, _ in plain + noisy], [a for _, a in plain + noisy], 0.08
    )
    gaps = _gap_examples([clause for clause, _ in plain + lone], [tokens(each) for each in JOINERS], rng)
    _, gap_weights = _fit(*gaps, 0.05)

    words = Counter(word for each in texts.values() for text in each for word in plain_words(text))
    for table in ("classes", "verbs", "stations"):
        words.update(word for each in english()[table].values() for word in each.split())
    words.update(token.word for each in before + after for token in each)
    data = {
        "acts": acts,
        "words": dict(sorted(words.items())),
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
    clauses: list[list[Token]], joiners: list[list[Token]], rng: Random
) -> tuple[list[set[str]], list[str]]:
    """Gaps in pairs of clauses that are run together. A joining word belongs to the second."""
    features, labels = [], []
    for _ in range(JOINED_PAIRS):
        first, second = ([token for token in rng.choice(clauses) if token.word != "?"] for _ in range(2))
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
