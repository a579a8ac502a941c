"""The trained models, all in whole numbers: where a clause ends, and which speech act a clause is."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files

from coplay.language.network import ActNetwork
from coplay.language.tokens import Token

SCALE = 100
"""A score of this much is the margin that training asks of each example."""
PAIR_REACH = 6


def act_features(tokens: Sequence[Token]) -> set[str]:
    """A clause's words and word classes: alone, in runs of two and three, and in pairs with a gap."""
    words = ["^", *(token.word if token.known else "<unknown>" for token in tokens), "$"]
    groups = ["^", *(token.group if token.known else "<unknown>" for token in tokens), "$"]
    features = {"*", f"#{min(len(tokens), 7)}", *words[1:-1], *groups[1:-1]}
    features.update(f"{word[:4]}-" for word in words if len(word) > 4 and word[0] != "<")
    for first, second in ((words, words), (groups, groups), (words, groups), (groups, words)):
        features.update(map(" ".join, zip(first, second[1:], strict=False)))
    features.update(map(" ".join, zip(groups, groups[1:], groups[2:], strict=False)))
    for at, group in enumerate(groups[1:-1], 1):
        features.update(f"{group}..{later}" for later in groups[at + 1 : -1][:PAIR_REACH])
    return features


def gap_features(tokens: Sequence[Token], at: int) -> set[str]:
    """What stands on each side of the gap before the token of this index."""
    features = {"*", f"<{min(at, 4)}", f">{min(len(tokens) - at, 4)}"}
    window = [
        tokens[index][:2] if 0 <= index < len(tokens) else ("$", "$") for index in range(at - 3, at + 3)
    ]
    for layer in zip(*window, strict=True):
        for start, end in (
            (1, 2),
            (2, 3),
            (3, 4),
            (4, 5),
            (1, 3),
            (2, 4),
            (3, 5),
            (0, 3),
            (1, 4),
            (2, 5),
            (3, 6),
        ):
            features.add(f"{start}:{' '.join(layer[start:end])}")
    return features


class Classifier:
    """The trained weights. Sums of whole numbers are the same on every machine."""

    def __init__(self, data: dict[str, object]) -> None:
        self.acts: list[str] = data["acts"]  # type: ignore[assignment]
        self.known: dict[str, int] = data["words"]  # type: ignore[assignment]
        """How often the corpus uses each word."""
        self._gaps: dict[str, int] = data["gaps"]  # type: ignore[assignment]
        self._weights: dict[str, str] = data["weights"]  # type: ignore[assignment]
        self._networks = [ActNetwork(each) for each in data["networks"]]  # type: ignore[attr-defined]
        self._rows: dict[str, list[tuple[int, int]]] = {}

    def ranked(self, tokens: Sequence[Token], expected: Mapping[str, int]) -> list[tuple[int, str]]:
        """Each speech act with its score for this clause, best first.

        A score is the mean of two. The linear model's knows set phrases, and the networks' knows like words.
        What is `expected` of an act is added to it.
        """
        each_network = [network.scores(tokens) for network in self._networks]
        scores = [sum(each) // len(each) for each in zip(*each_network, strict=True)]
        for feature in act_features(tokens):
            if feature in self._weights:
                for act, weight in self._rows.get(feature) or self._row(feature):
                    scores[act] += weight
        both = zip(scores, self.acts, strict=True)
        return sorted(((score // 2 + expected.get(act, 0), act) for score, act in both), reverse=True)

    def gap_score(self, tokens: Sequence[Token], at: int) -> int:
        """How much it looks as if a new clause begins at the token of this index. Above 0 is likely."""
        return sum(self._gaps.get(feature, 0) for feature in gap_features(tokens, at))

    def _row(self, feature: str) -> Iterable[tuple[int, int]]:
        """A feature's weights stay text until it is first met, so that loading is quick."""
        numbers = list(map(int, self._weights[feature].split()))
        row = self._rows[feature] = list(zip(numbers[::2], numbers[1::2], strict=True))
        return row


@cache
def shipped_classifier() -> Classifier:
    """The classifier that `python -m coplay.language.training` made."""
    return Classifier(json.loads(files("coplay.language").joinpath("weights.json").read_bytes()))
