"""One stream of chance for each purpose, so that using one never shifts another."""

from hashlib import blake2b


def derive(seed: int, *purpose: object) -> int:
    """A 63-bit seed for this purpose: the same in any process and on any Python."""
    text = "/".join(map(str, (seed, *purpose)))
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 1
