"""Whether a message says in as many words that it is to last. It holds for any planner's reading."""

from itertools import groupby

from coplay.language.lexicon import lexicon_of
from coplay.language.phrase import Phrase
from coplay.language.spelling import BREAKS
from coplay.language.tokens import tokens_of
from coplay.worlds.tasks import Task
from coplay.worlds.world import World

_BEFORE_AN_ORDER = ("", "and", "but", "please", "just", "so", "also", "ok", "must", "should", "to", "may")
"""After one of these, "never" opens a command. After "I" or "you" it tells how things are."""
_UNTIL_TOLD = ("i say", "i tell", "told", "further notice", "i ask", "the end", "the game")
_CONDITIONS = ("if", "unless", "when", "while", "without", "than", "before", "yet", "?")


def says_it_lasts(text: str, task: Task, world: World, forbids: bool) -> bool:
    """Whether some clause about this task, or about no other, makes it last for the game.

    Args:
        text: The whole message.
        task: What was read in it.
        world: The kitchen.
        forbids: Whether the task is forbidden, and not given as a routine.
    """
    return any(_lasts(each, forbids) and _is_about(each, task, forbids) for each in _clauses(text, world))


def says_dont(text: str, world: World) -> bool:
    """Whether some clause is a plain "don't", which holds for a moment even where no rule can say it."""
    openings = ([word for word in each.words if word != "please"][:3] for each in _clauses(text, world))
    return any(words[:2] == ["do", "not"] and words[2:] not in (["you"], ["ever"]) for words in openings)


def says_yes(text: str, world: World) -> bool:
    """Whether an answer is a plain yes, and no mere "ok" or "thanks"."""
    phrase = Phrase(tokens_of(text, lexicon_of(world), None))
    plain = phrase.has("YES", "sure", "definitely", "absolutely", "correct", "exactly") or phrase.says(
        "please do"
    )
    return (plain or phrase.is_lasting()) and not phrase.has("no", "NOT", "NOPE", "just", "only")


def _clauses(text: str, world: World) -> list[Phrase]:
    runs = groupby(tokens_of(text, lexicon_of(world), None), lambda token: token.word in BREAKS[:2])
    return [Phrase(list(tokens)) for is_break, tokens in runs if not is_break]


def _lasts(clause: Phrase, forbids: bool) -> bool:
    words = clause.words
    if clause.says(*(f"{word} {end}" for word in ("until", "unless") for end in _UNTIL_TOLD)):
        return True
    if not forbids:
        return clause.is_lasting() or clause.has("keep", "duty", "job", "charge")
    never = any(
        word == "never" and before in _BEFORE_AN_ORDER and after not in ("mind", "seen", "said", "asked")
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
    )
    left_to_me = clause.has("leave") and clause.says("to me") and not clause.has("IT", "that", "this", "one")
    complains = words[0] in ("you", "i", "why", "it") and clause.has("always")
    said = never or left_to_me or clause.has("BANNED") or clause.says("not ever", "ever again", "my job")
    lasts = said or (clause.is_lasting() and not complains)
    return lasts and not clause.has(*_CONDITIONS) and not clause.says("for now")


def _is_about(clause: Phrase, task: Task, forbids: bool) -> bool:
    """A ban on a whole kind of work goes further than words about one food: "never plate raw beef"."""
    verbs = {token.verb for token in clause.tokens if token.verb}
    if forbids and task.verb in ("plate", "serve") and not task.thing and clause.has("<food>", "<foods>"):
        return False
    return not verbs or task.verb in verbs or task.verb not in ("prep", "cook", "plate", "serve")
