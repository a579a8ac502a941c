"""One stream of random numbers for each purpose, so that using one never shifts another."""

from hashlib import blake2b


def derive(seed: int, *purpose: object) -> int:
    """Derive a seed for one purpose from the game's seed and the purpose's names.

    Returns:
        A 63-bit seed, the same in any process and on any Python.
    """
    text = "/".join(map(str, (seed, *purpose)))
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 1
