"""The kinds of work that a clause names."""

from coplay.language.phrase import Phrase
from coplay.language.surroundings import Surroundings
from coplay.worlds.state import PLATE
from coplay.worlds.tasks import Verb

WORK_AT: dict[str, Verb] = {"cooker": "cook", "board": "prep", "window": "serve", "bin": "tidy"}
"""The work that is done at each kind of station."""
_BEFORE_A_NOUN = ("THE", "SOME", "COUNT", "GET", "my", "your", "IN")
_TURNING_OUT = ("MAKE", "of", "knock", "bang", "crank", "churn", "pump", "sort")
"""With these, "out" does not mean to the window."""


def verbs_in(phrase: Phrase, station_kind: str, around: Surroundings) -> list[Verb]:
    """The kinds of work that are named by a verb, or else the one that a station or an idiom stands for."""
    if (
        phrase.has("out")
        and phrase.has("put", "putting")
        and phrase.has("IT")
        and not phrase.has("THING", PLATE)
    ):
        return ["douse"]
    if phrase.has("throw", "toss", "chuck", "throwing") and phrase.has("away", "out"):
        return ["tidy"]
    verbs: list[Verb] = []
    done: list[Verb] = []
    for at, token in enumerate(phrase.tokens):
        if token.group == PLATE:
            is_noun = (
                token.word != PLATE or token.food or (at and phrase.tokens[at - 1].group in _BEFORE_A_NOUN)
            )
            verbs += [] if is_noun else ["plate"]
        elif at == 0 and token.word == "fire" and phrase.has("THING", "up") and not around.has_fire():
            continue  # "Fire up the grill", "fire two patties".
        elif token.verb:
            (done if token.word.endswith("ed") else verbs).append(token.verb)
    if "douse" in verbs:
        return ["douse"]
    return list(dict.fromkeys(verbs)) or done[:1] or _implied(phrase, station_kind, around)


def _implied(phrase: Phrase, station_kind: str, around: Surroundings) -> list[Verb]:
    dish = phrase.names_dish()
    only_a_condition = dish and phrase.has("if", "when", "once") and not phrase.has("SIDE")
    if phrase.has("out") and phrase.has("from", "of") and station_kind == "cooker":
        return ["plate"]
    if station_kind in WORK_AT and not only_a_condition:
        return [WORK_AT[station_kind]]
    if phrase.has(PLATE):
        return ["plate"]
    handed_in = phrase.has("hand", "turn", "cash") and phrase.has("in")
    sent = handed_in or phrase.has("out", "THEY", "send", "run", "running", "walk", "hatch")
    pointed_at = phrase.has("IT", "THE", "food") and not phrase.has("THING", PLATE)
    if sent and (dish or pointed_at) and not phrase.has(*_TURNING_OUT):
        return ["serve"]
    from_a_pot = around.only_food("cook") in around.world.kitchen.dishes
    fetched = from_a_pot and phrase.words[-3:] in (["get", "the", "<dish>"], ["grab", "the", "<dish>"])
    if fetched or (dish and phrase.has("pick", "collect")):
        return ["plate"]
    return ["cook"] if phrase.has("FILL", "FILLing") else []
