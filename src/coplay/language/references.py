"""What a clause is about when it names nothing: a bare name beside it, or what "it" stands for."""

from coplay.language.clauses import Clause
from coplay.language.discourse import ReadClause
from coplay.language.phrase import Phrase
from coplay.language.surroundings import Surroundings
from coplay.language.tokens import Token, tokens_of
from coplay.worlds.state import PLATE

_ITEMS = ("THING", PLATE)
_TAKE_A_NAME = (
    "order", "booking", "order_over", "where", "how_long", "how", "pass", "put", "stock", "first", "forbid",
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
    """Put what was last named in the place of a pronoun: "I have no plate, bring one"."""
    phrase, tokens = Phrase(clause.tokens), list(clause.tokens)
    unsaid = clause.act in ("stock", "pass") and not phrase.has("THE")
    if clause.act not in _TAKE_A_TOPIC or phrase.has(*_ITEMS) or not (unsaid or phrase.has(*_PRONOUNS)):
        return clause
    if parts and parts[-1].act == "rescue" and phrase.has("out", "off"):  # "It's burning, take it out".
        return clause._replace(ranked=[(score, "rescue") for score, _ in clause.ranked])
    if not (topic := _topic(clause, parts, around)):
        return clause
    at = next((at for at, token in enumerate(tokens) if token.word in _PRONOUNS), len(tokens))
    counts = [token for token in tokens[at : at + 1] if token.group != "IT"]
    return clause._replace(tokens=[*tokens[:at], *counts, *topic, *tokens[at + 1 :]])


def _topic(clause: Clause, parts: list[ReadClause], around: Surroundings) -> list[Token]:
    """What an earlier clause named, or else the work that the listener spoke of, or else what it holds."""
    verbs = [token.verb for token in clause.tokens if token.verb]
    if clause.act == "claim" and not verbs and any(each.task for part in parts for each in part.readings):
        return []  # The claim is for that task.
    if named := [part.slots for part in parts if part.slots.mentions]:
        if clause.act == "pass" and named[-1].foods and named[-1].says("on a plate", "on plate"):
            return [Token(PLATE, PLATE, named[-1].foods[0].token.food)]
        token = named[-1].mentions[-1].token
        return [token] if token.group != PLATE or clause.act in ("pass", "lack") else []
    last = around.context.turns[-1] if around.context.turns else None
    if clause.act == "claim" and last and last.sender == around.context.listener:
        return [each for each in tokens_of(last.text, around.lexicon, None) if each.food or each.verb]
    held = around.held_by(around.context.listener)
    if held and ("prep" in verbs or "cook" in verbs):
        return [each for each in tokens_of(held.name, around.lexicon, None) if each.group == "THING"]
    return []
