"""What a clause is about when it names nothing: a bare name beside it, or what "it" stands for."""

from coplay.language.clauses import Clause
from coplay.language.discourse import ReadClause
from coplay.language.surroundings import Surroundings
from coplay.language.tokens import tokens_of

_ITEMS = ("THING", "plate")
_TAKE_A_NAME = (
    "order", "booking", "order_over", "where", "how_long", "pass", "put", "stock", "first", "forbid",
    "routine", "work", "claim", "reminder", "leave", "instead", "again", "lack", "goto", "avoid",
)  # fmt: skip
_TAKE_A_TOPIC = ("pass", "lack", "stock", "first", "claim", "routine", "work")
_PRONOUNS = ("it", "them", "one", "<number>", "some")


def with_names(clauses: list[Clause]) -> list[Clause]:
    """Join a bare name to the clause beside it that names nothing: "phone order: fish burger"."""
    joined: list[Clause] = []
    for clause in clauses:
        pair = (joined[-1], clause) if joined else ()
        names = [each for each in pair if each.act == "name"]
        other = next((each for each in pair if each.act in _TAKE_A_NAME), None)
        places = [each for each in names if not any(token.group in _ITEMS for token in each.tokens)]
        if len(names) == 2 and len(places) == 1:  # "Left pot: lettuce and onion".
            joined[-1] = Clause([*joined[-1].tokens, *clause.tokens], clause.ranked)
        elif (
            names
            and other
            and (other.act != "how_long" or len(other.tokens) <= 4)
            and not any(token.group in (*_ITEMS, "STATION") for token in other.tokens)
        ):
            joined[-1] = Clause([*joined[-1].tokens, *clause.tokens], other.ranked)
        else:
            joined.append(clause)
    return joined


def with_topic(clause: Clause, parts: list[ReadClause], around: Surroundings) -> Clause:
    """Put what was last named in the place of a pronoun: "I have no plate, bring one".

    "I'll do it" in answer to the listener takes the work too from what the listener said.
    """
    tokens = list(clause.tokens)
    at = next((at for at, token in enumerate(tokens) if token.word in _PRONOUNS), None)
    if at is None or clause.act not in _TAKE_A_TOPIC or any(token.group in _ITEMS for token in tokens):
        return clause
    topic = [each.token for part in parts for each in part.slots.mentions][-1:]
    if topic and topic[0].group == "plate" and clause.act not in ("pass", "lack"):
        return clause
    last = around.context.turns[-1] if around.context.turns else None
    if not topic and clause.act == "claim" and last and last.sender == around.context.listener:
        topic = [each for each in tokens_of(last.text, around.lexicon, None) if each.food or each.verb]
    held = around.held_by(around.context.listener)
    if not topic and held and any(token.verb in ("prep", "cook") for token in tokens):
        topic = [
            each
            for each in tokens_of(held.name.replace("_", " "), around.lexicon, None)
            if each.group == "THING"
        ]
    kept = at + (tokens[at].word not in ("it", "them"))
    return clause._replace(tokens=[*tokens[:kept], *topic, *tokens[at + 1 :]]) if topic else clause
