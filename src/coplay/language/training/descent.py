"""Fit the network by gradient descent, and round it to whole numbers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from coplay.language.classifier import SCALE
from coplay.language.network import END, START, WINDOW, NetworkData, windows, word_vector
from coplay.language.tokens import Token
from coplay.language.vectors import DIMENSIONS, LARGEST, as_text

LEARNT, FILTERS, HIDDEN = 32, 256, 192
"""The sizes of a word class's vector and of the two inner layers."""
BATCH, RATE, DECAY = 128, 0.004, 0.05
COMMON = 0.003
"""A word or a class has a vector of its own if at least this share of the examples have it."""
DROP_GROUP, DROP_INPUT, DROP_FILTER = 0.15, 0.15, 0.15
INPUT_UNIT = 16
"""The network's inputs are the stored vectors over this."""
SHARPNESS = 4
"""Scores are multiplied by this for the softmax, so that a lead of 1 is all but certain."""

Example = tuple[list[Token], str]
Batch = tuple[np.ndarray, np.ndarray, np.ndarray]


def fit_network(epochs: Sequence[Sequence[Example]], acts: Sequence[str], seed: int) -> NetworkData:
    """A network that has seen each of these lists of examples once."""
    rng = np.random.default_rng(seed)
    counts = Counter(group for clause, _ in epochs[0] for group in {token.group for token in clause})
    common = sorted(group for group, count in counts.items() if group and count > COMMON * len(epochs[0]))
    groups = {group: at for at, group in enumerate(["", START.group, END.group, *common])}
    words = {token.word: token for examples in epochs for clause, _ in examples for token in (START, *clause)}
    vectors = np.array([word_vector(token) for token in words.values()], np.float32) / INPUT_UNIT
    index = {word: at for at, word in enumerate(words)}
    batches = [batch for examples in epochs for batch in _batches(examples, index, groups, acts, rng)]

    sizes = (WINDOW * (DIMENSIONS + LEARNT), FILTERS, HIDDEN, len(acts))
    shapes = [(len(groups), LEARNT), *pairwise(sizes)]
    weights = [rng.standard_normal(shape, np.float32) / shape[0] ** 0.5 for shape in shapes]
    weights[0] *= 0.4 / weights[0].std()
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    for step, (word_ids, group_ids, labels) in enumerate(batches, 1):  # AdamW
        rate = RATE * min(step / 200, 1 - step / len(batches))
        gradients = _gradients(weights, vectors[word_ids], group_ids, labels, rng)
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient + 1e-14 - square)
            weight -= rate * (mean / np.sqrt(square) + DECAY * weight)
    return _rounded(weights, list(groups))


def _batches(
    examples: Sequence[Example],
    words: dict[str, int],
    groups: dict[str, int],
    acts: Sequence[str],
    rng: np.random.Generator,
) -> list[Batch]:
    """Clauses of one length, as the indices of their words, classes and acts."""
    by_length = defaultdict(list)
    for at in rng.permutation(len(examples)):
        by_length[len(examples[at][0])].append(examples[at])
    batches = []
    for alike in by_length.values():
        for start in range(0, len(alike), BATCH):
            some = alike[start : start + BATCH]
            padded = [(START, *clause, END) for clause, _ in some]
            word_ids = np.array([[words[token.word] for token in clause] for clause in padded])
            group_ids = np.array([[groups.get(token.group, 0) for token in clause] for clause in padded])
            batches.append((word_ids, group_ids, np.array([acts.index(act) for _, act in some])))
    return [batches[at] for at in rng.permutation(len(batches))]


def _gradients(
    weights: list[np.ndarray],
    vectors: np.ndarray,
    groups: np.ndarray,
    labels: np.ndarray,
    rng: np.random.Generator,
) -> list[np.ndarray]:
    """The loss is the softmax's, and the linear model's squared hinge, which puts both on one scale."""

    def dropout(shape: tuple[int, ...], share: float) -> np.ndarray:
        return (rng.random(shape, np.float32) > share) / np.float32(1 - share)

    learnt, filters, hidden, output = weights
    groups = groups * ((rng.random(groups.shape) > DROP_GROUP) | (groups <= 2))
    inputs = windows(np.concatenate([vectors * dropout(vectors.shape, DROP_INPUT), learnt[groups]], axis=-1))
    size, length, width = inputs.shape
    inputs = inputs.reshape(-1, width)
    responses = (inputs @ filters).reshape(size, length, -1)
    strongest = responses.max(axis=1)
    kept = dropout(strongest.shape, DROP_FILTER) * (strongest > 0)
    found = strongest * kept
    inner = (found @ hidden).clip(0)
    scores = inner @ output

    truth = np.eye(output.shape[1], dtype=np.float32)[labels]
    odds = np.exp(SHARPNESS * (scores - scores.max(axis=1, keepdims=True)))
    signs = 2 * truth - 1
    d_scores = (odds / odds.sum(axis=1, keepdims=True) - truth - signs * (1 - signs * scores).clip(0)) / BATCH
    d_inner = (d_scores @ output.T) * (inner > 0)
    d_responses = (responses == strongest[:, None]) * ((d_inner @ hidden.T) * kept)[:, None]
    d_responses = d_responses.reshape(size * length, -1)
    d_learnt = np.zeros_like(learnt)
    for at, part in enumerate(filters.reshape(WINDOW, -1, FILTERS)[:, DIMENSIONS:]):
        np.add.at(d_learnt, groups[:, at : at + length].ravel(), d_responses @ part.T)
    return [d_learnt, inputs.T @ d_responses, found.T @ d_inner, inner.T @ d_scores]


def _rounded(weights: list[np.ndarray], groups: list[str]) -> NetworkData:
    """The network has no biases, so each layer may be scaled freely, and one divisor undoes it all."""

    def rows(matrix: np.ndarray) -> list[str]:
        return [as_text(row) for row in matrix.round().clip(-LARGEST, LARGEST).astype(int).tolist()]

    scales = [LARGEST / float(np.quantile(abs(layer), 0.9998)) for layer in weights[1:]]
    return {
        "groups": dict(zip(groups, rows(weights[0] * INPUT_UNIT), strict=True)),
        "layers": [rows(layer * scale) for layer, scale in zip(weights[1:], scales, strict=True)],
        "divisor": round(INPUT_UNIT * float(np.prod(scales)) / SCALE),
    }
