"""Whom a message is for, where it says: "Sam, chop some lettuce", "player 2 get a plate"."""

import re
from functools import cache

import numpy as np

from coplay.language.classifier import shipped_classifier
from coplay.language.lexicon import lexicon_of
from coplay.language.tokens import tokens_of
from coplay.language.vectors import vector_of
from coplay.worlds.world import World

NAME_LIKE = 0.38
"""A word is a first name if the cosine between its vector and that of some common names is this much."""
_NAMES = "john mary david sarah michael anna james emma peter laura"
_ROBOTS = ("dual", "agent", "bot", "robot", "ai")
_WHO = r"@?(?:(?:player|chef|seat|p|dual|agent|bot) ?(?P<number>\d\d?)\b|(?P<name>[^\W\d_]+))"
_OPENING = re.compile(rf"\s*(?:(?:hey|hi|ok|okay|yo|oi|and)\b[ ,]*)?{_WHO}(?P<mark>\s*[,:])?", re.IGNORECASE)
_CLOSING = re.compile(rf"[, ]\s*{_WHO}(?P<mark>)\W*$", re.IGNORECASE)
_AFTER_A_NAME = ("WORK", "GIVE", "GET", "PUT", "MAKE", "MODAL", "MOVE", "GO", "STOP", "NOT", "plate", "you")
_LAST_WORDS = ("please", "thanks", "now", "it", "there", "here")


def words_for(text: str, number: int, world: World, people: bool) -> str:
    """The sentences of a message that are not addressed to somebody else, without the name of this seat.

    Args:
        text: As it was typed.
        number: The listener's seat, from 1.
        world: The kitchen.
        people: Whether a third seat is a person's, so that a first name is taken for theirs.
    """
    kept, is_mine = [], True
    for sentence in re.split(r"(?<=[.;!?])\s+|,\s*(?=\w+ ?\d?,)", text):
        for found in filter(None, (_OPENING.match(sentence), _CLOSING.search(sentence))):
            rest = sentence[: found.start()] + sentence[found.end() :]
            if (
                found["number"]
                and found.re is _OPENING
                and not found["mark"]
                and _opens_with_food(rest, world)
            ):
                continue  # "Chef 2 patties please".
            if found["number"] or found["name"].lower() in _ROBOTS:
                is_mine = int(found["number"] or number) == number
            elif people and _is_a_name(found, rest, world):
                is_mine = False
            else:
                continue
            sentence = rest
            break
        kept += [sentence.strip()] * is_mine
    return ", ".join(filter(None, kept))


def _is_a_name(found: re.Match[str], rest: str, world: World) -> bool:
    lexicon, known, word = lexicon_of(world), shipped_classifier().known, found["name"].lower()
    name, *after = tokens_of(f"{word} {rest}", lexicon, known)
    if found.re is _CLOSING:  # "Chop some lettuce, Sam", but not "a burger for Sam" or "like the priest".
        last = tokens_of(rest, lexicon, known)[-1:]
        ends_there = any(
            each.food or each.group in _AFTER_A_NAME or each.word in _LAST_WORDS for each in last
        )
        return not name.food and _is_like_a_name(word) and (found[0].startswith(",") or ends_there)
    if found["mark"] and not name.known and not word.endswith("ly"):
        return True
    commands = bool(after) and (after[0].group in _AFTER_A_NAME or after[0].word in ("please", "do"))
    return _is_like_a_name(word) and (commands or (bool(found["mark"]) and not lexicon.is_named(word)))


def _opens_with_food(text: str, world: World) -> bool:
    return any(token.food for token in tokens_of(text, lexicon_of(world), None)[:1])


def _is_like_a_name(word: str) -> bool:
    vector = vector_of(word)
    return bool(vector @ _typical_name() > NAME_LIKE * np.linalg.norm(vector))


@cache
def _typical_name() -> np.ndarray:
    total = np.sum([vector_of(name) / np.linalg.norm(vector_of(name)) for name in _NAMES.split()], axis=0)
    return np.asarray(total / np.linalg.norm(total))
