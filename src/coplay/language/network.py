"""A small convolutional network over word vectors, which scores a clause against each speech act."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import numpy as np

from coplay.language.tokens import Token
from coplay.language.vectors import from_text, vector_of

WINDOW = 3
COARSER, STRONGEST = 8, 2047
"""A response is divided by one and capped at the other, so the next layer's sums stay under 2**24."""
START, END = Token("", "^"), Token("", "$")
_STAND_INS = {
    "<food>": "onion", "<foods>": "onions", "<dish>": "burger", "<dishs>": "burgers", "<cooker>": "stove",
    "<board>": "board", "<number>": "two", "<time>": "seconds",
}  # fmt: skip


class NetworkData(TypedDict):
    """A network as it stands in weights.json. Each row of numbers is written as a word's vector is."""

    groups: dict[str, str]
    """What was learnt of each word class and common word. Any other has the row of the empty name."""
    layers: list[list[str]]
    divisor: int


def word_vector(token: Token) -> np.ndarray:
    """The vector of a token's word. A mask has that of a typical word of its kind."""
    return vector_of(_STAND_INS.get(token.word, token.word))


def windows(rows: np.ndarray) -> np.ndarray:
    """Each run of `WINDOW` rows, laid side by side as one."""
    count = rows.shape[-2] - WINDOW + 1
    return np.concatenate([rows[..., at : at + count, :] for at in range(WINDOW)], axis=-1)


def _product(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """`rows @ matrix` on one core. After `@`, BLAS's threads spin on every core, and starve other games."""
    return np.asarray(np.einsum("...i,ij->...j", rows, matrix))


class ActNetwork:
    """Every number in it is whole and fits its float, so its sums are exact in any order."""

    def __init__(self, data: NetworkData) -> None:
        self._groups: Mapping[str, np.ndarray] = {
            name: from_text(row) for name, row in data["groups"].items()
        }
        self._layers = [from_text("".join(rows)).reshape(len(rows), -1) for rows in data["layers"]]
        self._divisor = data["divisor"]

    def scores(self, tokens: Sequence[Token]) -> list[int]:
        """The score of each speech act, in the classifier's order."""
        padded = (START, *tokens, END)
        groups = [self._groups.get(token.group, self._groups[""]) for token in padded]
        rows = np.hstack([np.array([word_vector(token) for token in padded]), np.array(groups)])
        filters, hidden, output = self._layers
        found = (_product(windows(rows), filters).max(axis=0) // COARSER).clip(0, STRONGEST)
        scores = _product(_product(found, hidden).clip(0).astype(np.float64), output)
        return [int(score) * COARSER // self._divisor for score in scores.tolist()]
