"""The patterns of the phrase grammar. Each is matched in lower case, with contractions spelled out."""

import re
from typing import Literal

from coplay.language.acts import Meaning

Mood = Meaning | Literal["focus"]


def _words(*patterns: str) -> re.Pattern[str]:
    """Any of these, as whole words."""
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b")


SPELLED_OUT = [
    (r"\b(do|does|did|is|are|should|must|need)n'?t\b", r"\1 not"),
    (r"\b(can'?t|cannot)\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(i|you|we)'ll\b", r"\1 will"),
    (r"\bill\b", "i will"),
    (r"\bi'?m\b", "i am"),
    (r"\b(i|you|we)'?ve\b", r"\1 have"),
    (r"\b(you|we|they)'re\b", r"\1 are"),
    (r"\b(i|we|they)'d\b", r"\1 would"),
    (r"\blet'?s\b", "let us"),
    (r"'s\b|(?<=\bwhat)s\b", " is"),
    (r"\bu\b", "you"),
    (r"\bpl[sz]\b", "please"),
    (r"\bput( (?:\w+ ){1,4}?)together\b", r"assemble\1"),
    (r"\b(?:take|run)( (?:a|the) (?:\w+ ){1,3}?)out\b", r"serve\1"),
    (r"&|\+", " and "),
    (r"(?<=\d)(?=[a-z])|(?<=\bx)(?=\d)|[_'\"]", " "),
]
NUMBERS = {
    **{"one": 1, "two": 2, "couple": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8},
    **{
        "nine": 9,
        "ten": 10,
        "fifteen": 15,
        "twenty": 20,
        "thirty": 30,
        "forty": 40,
        "fifty": 50,
        "sixty": 60,
    },
}
TIME = re.compile(
    rf"\b(\d{{1,5}}(?:\.\d+)?|half an?|an?|(?:(?:{'|'.join(NUMBERS)})[ -]?){{1,2}}) (?:more )?"
    r"(s|secs?|seconds|mins?|minutes?|ticks)\b"
)
CLAUSE_BREAK = re.compile(r"[.,;:!?()—–]| - |\b(?:but|then|so|while|because|if)\b")
JOINER = _words("and|or|nor")
OPENERS = re.compile(r"^((ok|okay|hey|oh|now|just|also|quick|quickly|please|and|then|so|chef)\b ?)+(?=\w)")

ORDER_NEWS = _words(
    "order(s|ed|ing)?|phoned?|call(s|ed|er|ing)?|rang|ring(ing)?|tickets?|customers?|guests?|tables?",
    "take ?(away|out)|(came|come|coming|just) in|incoming|(someone|somebody|they) (wants?|needs?|asked)",
)
ORDER_OVER = _words(
    r"cancel\w*|never ?mind|(?<!not )forget|scrap|expired|gone|too late|ran out|no longer|not need"
)
NOT_YET = _words("before|or|will be|until")
"""What follows these has not happened, as in "before it is too late"."""

MOODS: list[tuple[Mood, re.Pattern[str]]] = [
    ("request", _words("do not forget|why do not you|why not|i (can|will) not|not let")),
    (
        "allow",
        _words("you (can|may|are (allowed|free))|feel free|(fine|ok|okay) (to|if)|allowed to|all yours"),
    ),
    ("forbid", _words("not|never|no|stop|quit|enough|avoid|away from|(keep|stay|hands|lay) off|out of the")),
    ("forbid", _words("leave .*(to me|for me|alone)|(is|are) (mine|my job)|only i")),
    (
        "claim",
        _words("(i (will|am|can|shall|got|have got|do|take|handle)|let me)(?! (need|want|waiting|out))"),
    ),
    ("focus", _words("focus|concentrate|prioriti[sz]e|priority|first|prefer|mostly")),
]
"""The first that matches gives a clause its mood."""
ASKING = _words(
    "^(make|do|get|grab|fetch|bring|take|handle|start|put|pass|give|prepare|fill|load|keep|go|help|work)",
    "^(stick|add|use)|you|please|need(s|ed)?|wants?|would like|let us|more|another|(can|could) (i|we)",
    "(is|are) yours|how about|time to",
)
ENQUIRY = re.compile(r"^((do|did|are|have) you|does|is|are|where|who|which|when|what|how)\b(?! about)")
SET_PHRASES: list[tuple[Meaning, re.Pattern[str]]] = [
    ("abilities", _words("what (else )?(can|could) you|what are you (able|good)|how can you help|^help$")),
    ("why", _words("^(why|how come)(?! (do )?not)|what (are you|is (your|the) plan|will you)|^explain")),
    (
        "stop",
        _words(r"^(stop|wait|halt|freeze|pause|hold (on|it|still)|(stand|stay) (still|there|put))( \w+)?$"),
    ),
    ("stop", _words("^do not move$")),
    ("go", _words("^(go( on| ahead)?|carry on|continue|resume|keep going|back to work)( now| again)?$")),
    ("forbid", _words("^((do not|never) (ever )?do (that|this)( again)?|that (is|was) (wrong|bad))$")),
    ("go", _words("^(do not stop|as you were)$")),
    ("social", _words(r"^(hi|hello|hey|thanks?|cheers|sorry|oops|ok|okay|yes|yeah|gg|bye)( \w+){0,3}$")),
    ("social", _words(r"^(good|great|nice|well done|perfect|awesome|cool)( \w+){0,3}$")),
]
"""Whole clauses that name no task."""
FILLER = _words(
    "an?|all|and|another|any|anymore|anything|again|alone|are|asap|at|away|board|care|do|done|duty|everything",
    "first|for|from|here|i|in|is|it|job|me|mine|more|my|myself|next|now|of|off|on|only|or|out|please|quick(ly)?",
    "ready|side|some|something|station|stuff|thanks|that|the|them|then|there|these|things|this|those|to|today",
    "too|unless|until|up|us|when|while|with|work|you|yours?|yourself",
)
