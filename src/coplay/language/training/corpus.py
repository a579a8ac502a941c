"""The corpus: lines under `[act]` headings, in which `(this|that)` gives a choice of words."""

import re
from itertools import product
from pathlib import Path
from random import Random

FOLDER = Path(__file__).parent
MOST_PER_LINE = 18
_CHOICE = re.compile(r"\(([^()]*)\)")


def written_lines() -> dict[str, list[str]]:
    """The lines of each act, as they are written."""
    lines: dict[str, list[str]] = {}
    for path in sorted((FOLDER / "corpus").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                section = lines.setdefault(line.strip("[]"), [])
            elif line and not line.startswith("#"):
                section.append(line)
    return lines


def messages_of(line: str, rng: Random) -> list[str]:
    """The messages that a line stands for: all of them, or if they are many, some that use every choice."""
    pieces = [piece.split("|") if index % 2 else [piece] for index, piece in enumerate(_CHOICE.split(line))]
    every = list(product(*pieces))
    if len(every) > MOST_PER_LINE:
        shuffled = [rng.sample(choices, len(choices)) for choices in pieces]
        covering = [tuple(each[n % len(each)] for each in shuffled) for n in range(max(map(len, pieces)))]
        every = covering + rng.sample(every, max(0, MOST_PER_LINE - len(covering)))
    return list(dict.fromkeys(" ".join("".join(parts).split()) for parts in every))
