"""A run of tokens, asked which words it has."""

from collections.abc import Sequence

from coplay.language.tokens import Token

_LASTING = (
    "for good", "from now", "from here", "the rest of", "all game", "all round", "this round", "every time",
    "each time", "all the time", "all times", "any time", "all night", "henceforth", "hereafter",
)  # fmt: skip


class Phrase:
    """Some tokens, and their words."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.words = tokens, [token.word for token in tokens]
        self._said = {*self.words, *(token.group for token in tokens)}

    def has(self, *words: str) -> bool:
        """Whether it has one of these words or word classes."""
        return not self._said.isdisjoint(words)

    def says(self, *runs: str) -> bool:
        """Whether it has one of these runs of words."""
        text = f" {' '.join(self.words)} "
        return any(f" {run} " in text for run in runs)

    def names_dish(self) -> bool:
        """Whether it names a whole dish."""
        return self.has("<dish>", "<dishs>")

    def has_zero(self) -> bool:
        """Whether it has a count of 0."""
        return any(token.group == "COUNT" and token.number == 0 for token in self.tokens)

    def is_lasting(self) -> bool:
        """Whether it says that it holds from now on."""
        return self.has("ALWAYS", "whenever", "altogether") or self.says(*_LASTING)
