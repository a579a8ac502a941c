"""Fit the network with JAX and Optax, and round it to whole numbers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import jax
import jax.numpy as jnp
import numpy as np
import optax

from coplay.language.classifier import SCALE
from coplay.language.network import END, START, WINDOW, NetworkData, word_vector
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
WIDTHS = (4, 6, 8, 11, 15, 48)
"""The lengths to which clauses are padded. JAX compiles the step once for each."""
SHARPNESS = 4
"""Scores are multiplied by this for the softmax, so that a lead of 1 is all but certain."""

Example = tuple[list[Token], str]
Batch = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Clauses as the indices of their words, classes and acts. All three are padded with -1."""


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
    optimizer = optax.adamw(
        lambda step: RATE * jnp.minimum(step / 200, 1 - step / len(batches)), b2=0.99, weight_decay=DECAY
    )

    def step(weights: list[jax.Array], state: optax.OptState, batch: Batch, number: int) -> optax.OptState:
        key = jax.random.fold_in(jax.random.key(seed), number)
        updates, state = optimizer.update(jax.grad(_loss)(weights, vectors, batch, key), state, weights)
        return optax.apply_updates(weights, updates), state

    state, compiled = optimizer.init(weights), jax.jit(step)
    for number, batch in enumerate(batches):
        weights, state = compiled(weights, state, batch, number)
    return _rounded([np.asarray(each) for each in weights], list(groups))


def _batches(
    examples: Sequence[Example],
    words: dict[str, int],
    groups: dict[str, int],
    acts: Sequence[str],
    rng: np.random.Generator,
) -> list[Batch]:
    """Batches of clauses of much the same length, in a random order."""
    by_width = defaultdict(list)
    for at in rng.permutation(len(examples)):
        padded = (START, *examples[at][0][: WIDTHS[-1] - 2], END)
        by_width[next(width for width in WIDTHS if width >= len(padded))].append((padded, examples[at][1]))
    batches = []
    for width, alike in by_width.items():
        for start in range(0, len(alike), BATCH):
            (word_ids, group_ids), labels = np.full((2, BATCH, width), -1), np.full(BATCH, -1)
            for row, (clause, act) in enumerate(alike[start : start + BATCH]):
                word_ids[row, : len(clause)] = [words[token.word] for token in clause]
                group_ids[row, : len(clause)] = [groups.get(token.group, 0) for token in clause]
                labels[row] = acts.index(act)
            batches.append((word_ids, group_ids, labels))
    return [batches[at] for at in rng.permutation(len(batches))]


def _loss(weights: list[jax.Array], vectors: np.ndarray, batch: Batch, key: jax.Array) -> jax.Array:
    """The softmax's loss plus the linear model's squared hinge, which puts both on one scale."""

    def dropout(values: jax.Array, share: float, key: jax.Array) -> jax.Array:
        return values * jax.random.bernoulli(key, 1 - share, values.shape) / (1 - share)

    (learnt, filters, hidden, output), (words, groups, labels) = weights, batch
    keys = jax.random.split(key, 3)
    known = jnp.where(jax.random.bernoulli(keys[0], DROP_GROUP, groups.shape) & (groups > 2), 0, groups)
    rows = jnp.concatenate(
        [dropout(jnp.asarray(vectors)[words], DROP_INPUT, keys[1]), learnt[known]], axis=-1
    )
    count = rows.shape[1] - WINDOW + 1
    responses = jnp.concatenate([rows[:, at : at + count] for at in range(WINDOW)], axis=-1) @ filters
    found = (jax.nn.relu(responses) * (words[:, WINDOW - 1 :, None] >= 0)).max(axis=1)
    scores = jax.nn.relu(dropout(found, DROP_FILTER, keys[2]) @ hidden) @ output
    truth = jax.nn.one_hot(labels, output.shape[1])
    hinge = (jax.nn.relu(1 - (2 * truth - 1) * scores) ** 2).sum(axis=1) / 2
    losses = optax.softmax_cross_entropy(SHARPNESS * scores, truth) / SHARPNESS + hinge
    return jnp.mean(losses * (labels >= 0))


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
