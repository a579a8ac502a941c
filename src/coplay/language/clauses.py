"""A message cut into clauses, each with the speech acts that it may be."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from coplay.language.classifier import Classifier
from coplay.language.tokens import Token

LIKELY_GAP = -45
"""A gap that scores under this is never tried as the start of a clause."""
GAPS_TRIED = 2
PLAIN_FIT = 70
"""A clause that scores more than this fits no better for it: a long one only has more words to score."""
SPLIT_COST = 45
_NAMES = ("THING", "plate")
_VERBS = ("WORK", "GIVE", "PUT", "FILL")
_SHARING_OUT = ("claim", "work", "routine")
_JOINERS = ("and", "but", "then", "so", "because", "or")


class Clause(NamedTuple):
    tokens: Sequence[Token]
    ranked: list[tuple[int, str]]
    """Each speech act with its score, best first."""

    @property
    def act(self) -> str:
        return self.ranked[0][1]

    @property
    def score(self) -> int:
        return self.ranked[0][0]


def clauses_of(tokens: Sequence[Token], classifier: Classifier, expected: Mapping[str, int]) -> list[Clause]:
    """The clauses of a message. Punctuation ends one, and so does a gap where two fit better than one."""

    def clause(tokens: Sequence[Token]) -> Clause:
        while len(tokens) > 1 and tokens[0].word in _JOINERS and tokens[1].word != "?":
            tokens = tokens[1:]
        return Clause(tokens, classifier.ranked(tokens, expected))

    return [each for part in _punctuated(tokens) for each in _split(clause(part), clause, classifier)]


def _punctuated(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The runs of words between punctuation. A question keeps its mark."""
    part: list[Token] = []
    for is_mark, run in groupby(tokens, lambda token: token.word in (",", ".", "?")):
        if not is_mark:
            part = list(run)
        elif part:
            yield part + [each for each in run if each.word == "?"][:1]
            part = []
    if part:
        yield part


def _names_follow(tokens: Sequence[Token]) -> bool:
    """Whether these are a name and no more, as after "not" in "beef not the lettuce"."""
    return tokens[-1].group in _NAMES and all(token.group in ("THE", "SOME") for token in tokens[:-1])


def _turns_to_the_other(words: Sequence[Token], at: int) -> bool:
    """Whether one chef's share ends here and the other's begins: "I'll chop the tomato you fry the fish"."""
    ends = (words[0].word, words[at].word)
    swaps = ends in (("i", "you"), ("me", "you"), ("you", "i"), ("you", "me"))
    return swaps and words[at - 1].group in (*_NAMES, "STATION", "WORKing")


def _gap_score(words: Sequence[Token], at: int, classifier: Classifier) -> int:
    before_a_verb = words[at].word in ("and", "then") and any(
        each.group in _VERBS for each in words[at + 1 : at + 2]
    )
    return classifier.gap_score(words, at) + SPLIT_COST * (before_a_verb and words[at - 1].group != "WORK")


def _split(
    whole: Clause, clause: Callable[[Sequence[Token]], Clause], classifier: Classifier
) -> list[Clause]:
    tokens = whole.tokens
    words = tokens[:-1] if tokens[-1].word == "?" else tokens
    gaps = sorted(((_gap_score(words, at, classifier), at) for at in range(1, len(words))), reverse=True)
    for at in range(1, len(words) - 1):
        denial = words[at - 1].group in _NAMES and words[at].word == "not" and _names_follow(words[at + 1 :])
        bargain = words[0].word == "i" and (words[at].word, words[at + 1].word) == ("if", "you")
        if denial or bargain or (whole.act in _SHARING_OUT and _turns_to_the_other(words, at)):
            return [*_split(clause(tokens[:at]), clause, classifier), clause(tokens[at:])]
    best, halves = 0, None
    for gap, at in gaps[:GAPS_TRIED]:
        if gap >= LIKELY_GAP and gap + PLAIN_FIT - min(whole.score, PLAIN_FIT) - SPLIT_COST > best:
            left, right = clause(tokens[:at]), clause(tokens[at:])
            one, other, both = (min(each.score, PLAIN_FIT) for each in (left, right, whole))
            gain = gap + (one + other) // 2 - both - SPLIT_COST
            if gain > best:
                best, halves = gain, (left, right)
    return [each for half in halves for each in _split(half, clause, classifier)] if halves else [whole]
