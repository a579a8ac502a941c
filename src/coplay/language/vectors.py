"""Small whole-number vectors for English words, so that what is learnt of one word holds for its like."""

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

DIMENSIONS = 96
LARGEST = 31
"""No number in a vector is further from 0 than this, so each is written as one character."""
_ZERO = ord("O")


def as_text(vector: Iterable[int]) -> str:
    """A vector as it stands in vectors.txt."""
    return "".join(chr(_ZERO + number) for number in vector)


def from_text(text: str) -> np.ndarray:
    """The numbers that `as_text` wrote."""
    return np.frombuffer(text.encode(), np.uint8).astype(np.float32) - _ZERO


@cache
def _lines() -> dict[str, str]:
    fields = files("coplay.language").joinpath("vectors.txt").read_text(encoding="ascii").split()
    return dict(zip(fields[::2], fields[1::2], strict=True))


def is_english(word: str) -> bool:
    """Whether a word has a vector, as the commonest words and all those of the corpus do."""
    return word in _lines()


@lru_cache(maxsize=4096)
def vector_of(word: str) -> np.ndarray:
    """A word's vector, or zeros if it has none."""
    return from_text(_lines().get(word, chr(_ZERO) * DIMENSIONS))
