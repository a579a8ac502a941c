"""The message reader: what a chat message means, by a trained classifier and the kitchen's own words."""

from collections.abc import Sequence
from typing import Literal

from coplay.language.acts import TONES, Context, Reading, Utterance
from coplay.language.bans import bans, plainly_forbids
from coplay.language.classifier import shipped_classifier
from coplay.language.clauses import Clause, clauses_of
from coplay.language.discourse import ReadClause, corrected
from coplay.language.essentials import essential
from coplay.language.expectations import expected_acts
from coplay.language.linking import linked, with_time
from coplay.language.meanings import NOT_UNDERSTOOD, meanings_of
from coplay.language.references import with_names, with_topic
from coplay.language.slots import Slots
from coplay.language.surroundings import Surroundings
from coplay.language.tokens import Token, tokens_of
from coplay.worlds.tasks import Task, tasks_of
from coplay.worlds.world import World

SURE_SCORE, SURE_LEAD = -25, 12
"""A reading is sure if its act scores this, and leads every act that would mean something else by this."""
BAN_SCORE, BAN_LEAD = -10, 40
"""The same for a lasting rule, which costs the most if it is wrong."""
NEGATED_SCORE = 10
"""What a request must score if it has a "not" or a "never" in it."""
AGREED = 20
"""What a score gains if a close rival would mean the very same, since the two share the evidence."""
GUESS_SCORE = -55
"""Under this, a guess is not worth offering."""
REMARK_SCORE, IDLE_SCORE = -55, -65
"""What small talk must score if it names food or work, and if it does not."""
DOUBT_LEAD = 8
"""Small talk that leads a call for work by less than this gives way to it, as a guess."""
BOLD_LEAD = 15
"""A real word is taken for a slip, as in "pass me a union", if the message then fits better by this."""
RIVALS = 4

_SMALL_TALK = ("inform", *TONES)
_ADDITIONS = ("another", "more", "too", "also", "plus", "extra", "then", "afterwards", "after")


def read(text: str, context: Context) -> tuple[Reading, ...]:
    """What a message means. The same text and context give the same answer on every machine.

    Args:
        text: A message in English, as it was typed.
        context: The kitchen, and what is known of its state and of the conversation.

    Returns:
        One reading for each thing that the message says, and at least one. Small talk is left out when
        it comes with something else. A reading that is not `sure` is a guess to be confirmed.
    """
    around, classifier = Surroundings(context), shipped_classifier()
    tokens = tokens_of(text, around.lexicon, classifier.known)
    if chosen := _choice(tokens, around):
        return (chosen,)
    expected = expected_acts(around)
    clauses = clauses_of(tokens, classifier, expected)
    if (
        not all(token.known for token in tokens)
        and (mended := tokens_of(text, around.lexicon, classifier.known, boldly=True)) != tokens
    ):
        others = clauses_of(mended, classifier, expected)
        clauses = others if _fit(others) > _fit(clauses) + BOLD_LEAD else clauses
    parts: list[ReadClause] = []
    for clause in with_names(clauses):
        parts.append(_part(with_topic(clause, parts, around), _after(parts, around)))
    readings = [with_time(each, parts, around) for each in essential(linked(corrected(parts)), around)]
    asked = [at for at, each in enumerate(readings) if each.meaning == "request"]
    on_top = asked if tokens and tokens[0].word in ("and", "then") else asked[1:]
    readings = [each._replace(adds=True) if at in on_top else each for at, each in enumerate(readings)]
    return tuple(readings) or (NOT_UNDERSTOOD,)


def _fit(clauses: list[Clause]) -> int:
    return min((clause.score for clause in clauses), default=0)


def _choice(tokens: Sequence[Token], around: Surroundings) -> Reading | None:
    """The answer to "which one?", if the speaker's last message fitted several tasks."""
    context = around.context
    own = [turn for turn in context.turns if turn.sender == context.speaker]
    if not own or own[-1].meaning != "ambiguous" or not 0 < len(tokens) <= 6 or not own[-1].text:
        return None
    asked = next((each for each in read(own[-1].text, context._replace(turns=())) if each.options), None)
    slots = Slots(tokens, around)
    if asked is None or slots.has("NOT", "no", "?", "i", "WORK", "GIVE"):
        return None
    options = list(asked.options)
    dishes = [task.thing for task in options if task.thing in around.world.kitchen.dishes]
    named = {dish for fits, _ in slots.dishes(dishes) for dish in fits}
    named |= {task.thing for tasks, _ in slots.work() for task in tasks} if not dishes else set()
    index = slots.ordinal()
    fits = options[index:][:1] if index is not None else [task for task in options if task.thing in named]
    if len(fits) != 1:
        return None
    is_order = fits[0].verb == "make" and fits[0].thing in around.unseen
    return Reading("order" if is_order else "request", fits[0], asked.count)


def _after(parts: list[ReadClause], around: Surroundings) -> Surroundings:
    """The surroundings of the next clause, for which the clauses before it are earlier turns."""
    context = around.context
    turns = tuple(
        Utterance(context.speaker, around.state.tick, "", each.meaning, each.task, each.count)
        for part in parts
        for each in part.readings
        if each.task
    )
    return Surroundings(context._replace(turns=context.turns + turns)) if turns else around


def _part(clause: Clause, around: Surroundings) -> ReadClause:
    """A clause's best meaning, among the acts for which it has all the parts."""
    slots = Slots(clause.tokens, around)
    options: list[tuple[int, str, list[Reading]]] = []
    for score, act in clause.ranked[:RIVALS]:
        if options and options[0][0] - score >= BAN_LEAD:
            break  # Nothing so far behind can cast doubt.
        if found := meanings_of(act, slots):
            options.append((score, act, found))
    if around.was_asked() and not slots.mentions and not slots.verbs and (answer := _answer(clause)):
        return ReadClause(answer, slots, [Reading(answer)])
    words = [token for token in clause.tokens if token.word not in ("?", "<time>", "<number>")]
    if not options or (words and not any(token.known for token in words)):
        return ReadClause("aside", slots, [NOT_UNDERSTOOD])
    score, act, readings = options[0]
    gist = _gist(readings, around.world)
    rival = next((each for each in options if _gist(each[2], around.world) != gist), None)
    lead = score - (rival[0] if rival else clause.ranked[RIVALS][0])
    negated = slots.has("NOT") and act in ("work", "routine", "stock", "pass")
    agreed = any(each[2] == readings for each in options[1:])
    sure = score + AGREED * agreed >= (NEGATED_SCORE if negated else SURE_SCORE) and lead >= SURE_LEAD
    sure &= not (slots.has_unknown_object() and any(each.task and not each.task.thing for each in readings))
    if bans(readings):
        sure = readings[0].meaning == "allow" or (
            plainly_forbids(slots) and score >= BAN_SCORE and lead >= BAN_LEAD
        )
    of_the_kitchen = bool(slots.mentions or slots.verbs or slots.station)
    if readings[0].meaning == "remark":
        if rival and lead < DOUBT_LEAD and rival[0] >= GUESS_SCORE and not bans(rival[2]):
            return ReadClause("doubt", slots, [each._replace(sure=False) for each in rival[2]])
        if score >= (REMARK_SCORE if of_the_kitchen else IDLE_SCORE):
            return ReadClause(act, slots, readings)
    if score < GUESS_SCORE or readings[0].meaning == "remark":
        return ReadClause("unclear" if of_the_kitchen else "aside", slots, [NOT_UNDERSTOOD])
    if score < SURE_SCORE and not of_the_kitchen:
        act = "doubt"
    adds = act == "again" or slots.has(*_ADDITIONS) or slots.words[-2:] == ["as", "well"]
    for index, each in enumerate(readings):
        readings[index] = each._replace(
            sure=(sure and each.sure) or each.meaning in ("not_understood", "ambiguous"),
            adds=adds and each.meaning in ("request", "order"),
        )
    return ReadClause(act, slots, readings)


def _answer(clause: Clause) -> Literal["yes", "no"] | None:
    """After a question, "go for it" is a yes and "not now" is a no."""
    if clause.act in ("yes", "go"):
        return "yes"
    if clause.act in ("no", "veto") or (clause.tokens[0].group == "NOPE" and clause.act in _SMALL_TALK):
        return "no"
    return "yes" if clause.tokens[0].group == "YES" and clause.act in _SMALL_TALK else None


def _gist(readings: list[Reading], world: World) -> list[tuple[str, str]]:
    """What readings come to, without the differences that are not worth a question."""
    alike = {"routine": "request", "cancel": "veto", "misread": "veto", "yes": "remark", "no": "remark"}
    tasks = [each for each in readings if each.meaning != "no_order"] or readings
    return [(alike.get(each.meaning, each.meaning), _about(each.task, world)) for each in tasks]


def _about(task: Task | None, world: World) -> str:
    """The thing of a task, or else its verb. Where a kitchen has one such task, its verb means that."""
    if task is None:
        return ""
    alike = [each.thing for each in tasks_of(world) if each.verb == task.verb]
    return task.thing or (alike[0] if len(alike) == 1 and task.verb == "cook" else task.verb)
