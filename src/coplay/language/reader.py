"""The message reader: what a chat message means, by a trained classifier and the kitchen's own words."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from coplay.language.acts import Context, Reading, Utterance
from coplay.language.classifier import shipped_classifier
from coplay.language.clauses import Clause, clauses_of
from coplay.language.meanings import NOT_UNDERSTOOD, meanings_of
from coplay.language.slots import Slots
from coplay.language.surroundings import Surroundings
from coplay.language.tokens import Token, tokens_of
from coplay.teamwork.reported_orders import is_booked
from coplay.worlds.tasks import Task, covers, foods_in

SURE_SCORE, SURE_LEAD = -45, 12
"""A reading is sure if its act scores this, and leads every act that would mean something else by this."""
BAN_SCORE, BAN_LEAD = -10, 40
"""The same for a lasting rule, which costs the most if it is wrong."""
GUESS_SCORE = -75
"""Under this, a guess is not worth offering."""
RIVALS = 4
SMALL_TALK = ("inform", "praise", "thanks", "greeting", "apology", "complaint", "social")

_PROHIBITIONS = (
    "NOT", "no", "BANNED", "leave", "off", "away", "avoid", "only", "STOP", "mine", "my", "out", "clear",
    "refrain",
)  # fmt: skip
_TAKE_A_NAME = (
    "order", "booking", "order_over", "where", "how_long", "pass", "put", "stock", "first", "forbid",
    "routine", "work", "claim", "reminder", "leave", "instead", "again", "lack", "goto", "avoid",
)  # fmt: skip
_REPAIRS = ("repair", "apology", "no", "cancel", "wait", "misread")
_ADDITIONS = ("another", "more", "too", "also", "plus", "extra", "then", "afterwards", "after")
_HINTS = ("lack", "ready", "name", "rescue", "fire")


class _Part(NamedTuple):
    """A clause, and what it was taken to mean."""

    act: str
    slots: Slots
    readings: list[Reading]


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
    clauses = _with_names(list(clauses_of(tokens, classifier)))
    parts: list[_Part] = []
    for clause in clauses:
        parts.append(_part(clause, _after(parts, around)))
    readings = _essential(_corrected(parts), around)
    readings = [_timed(each, parts, around) for each in readings]
    asked = [at for at, each in enumerate(readings) if each.meaning == "request"]
    on_top = asked if tokens and tokens[0].word in ("and", "then") else asked[1:]
    readings = [each._replace(adds=True) if at in on_top else each for at, each in enumerate(readings)]
    return tuple(readings) or (NOT_UNDERSTOOD,)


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


def _with_names(clauses: list[Clause]) -> list[Clause]:
    """Join a bare name to the clause beside it that names nothing: "phone order: fish burger"."""
    joined: list[Clause] = []
    for clause in clauses:
        pair = (joined[-1], clause) if joined else ()
        names = [each for each in pair if each.act == "name"]
        other = next((each for each in pair if each.act in _TAKE_A_NAME), None)
        if (
            names
            and other
            and not any(token.group in ("THING", "plate", "STATION") for token in other.tokens)
        ):
            joined[-1] = Clause([*joined[-1].tokens, *clause.tokens], other.ranked)
        else:
            joined.append(clause)
    return joined


def _after(parts: list[_Part], around: Surroundings) -> Surroundings:
    """The surroundings of the next clause, for which the clauses before it are earlier turns."""
    context = around.context
    turns = tuple(
        Utterance(context.speaker, around.state.tick, "", each.meaning, each.task, each.count)
        for part in parts
        for each in part.readings
        if each.task
    )
    return Surroundings(context._replace(turns=context.turns + turns)) if turns else around


def _part(clause: Clause, around: Surroundings) -> _Part:
    """A clause's best meaning, among the acts for which it has all the parts."""
    slots = Slots(clause.tokens, around)
    options = [
        (score, act, found) for score, act in clause.ranked[:RIVALS] if (found := meanings_of(act, slots))
    ]
    if around.was_asked() and not slots.mentions and not slots.verbs and (answer := _answer(clause)):
        return _Part(answer, slots, [Reading(answer)])
    if not options or not any(token.known and token.word != "?" for token in clause.tokens):
        return _Part("aside", slots, [NOT_UNDERSTOOD])
    score, act, readings = options[0]
    rival = next((each for each in options if _gist(each[2]) != _gist(readings)), None)
    lead = score - (rival[0] if rival else clause.ranked[RIVALS][0])
    sure = score >= SURE_SCORE and lead >= SURE_LEAD
    if any(each.meaning == "forbid" or (each.task and each.task.verb == "avoid") for each in readings):
        about_oneself = slots.words[0] == "i" and not slots.has("you", "only")
        plain = slots.has(*_PROHIBITIONS) and not about_oneself
        sure = readings[0].meaning == "allow" or (plain and score >= BAN_SCORE and lead >= BAN_LEAD)
    if readings[0].meaning in SMALL_TALK:
        return _Part(act, slots, readings if score >= GUESS_SCORE else [NOT_UNDERSTOOD])
    if score < GUESS_SCORE:
        return _Part("aside", slots, [NOT_UNDERSTOOD])
    adds = act == "again" or slots.has(*_ADDITIONS) or slots.words[-2:] == ["as", "well"]
    for index, each in enumerate(readings):
        readings[index] = each._replace(
            sure=sure or each.meaning == "not_understood", adds=adds and each.meaning in ("request", "order")
        )
    return _Part(act, slots, readings)


def _answer(clause: Clause) -> Literal["yes", "no"] | None:
    """After a question, "go for it" is a yes and "not now" is a no."""
    if clause.act in ("yes", "go"):
        return "yes"
    return "no" if clause.act in ("no", "veto") else None


def _gist(readings: list[Reading]) -> list[tuple[str, str]]:
    """What readings come to, without the differences that are not worth a question."""
    alike = {"routine": "request", "cancel": "veto", "misread": "veto", "yes": "inform", "no": "inform"}
    alike |= dict.fromkeys(SMALL_TALK, "inform")
    tasks = [each for each in readings if each.meaning != "no_order"] or readings
    return [
        (alike.get(each.meaning, each.meaning), each.task.thing or each.task.verb if each.task else "")
        for each in tasks
    ]


def _corrected(parts: list[_Part]) -> list[_Part]:
    """The parts that still stand after the speaker's own corrections: "bacon roll, sorry, fish burger"."""
    kept: list[_Part] = []
    repairing = False
    for index, part in enumerate(parts):
        asked = [at for at, each in enumerate(kept) if any(r.task or r.options for r in each.readings)]
        earlier = kept[asked[-1]] if asked else None
        if part.act in _REPAIRS and not part.slots.mentions and not part.slots.verbs:
            repairing = earlier is not None
            if repairing and part.act == "cancel":
                del kept[asked[-1]]
        elif _is_denial(part) and any(_is_asking(each) for each in parts[max(0, index - 1) : index + 2]):
            part = part._replace(readings=[each for each in part.readings if each.meaning == "no_order"])
        elif earlier and (part.act == "instead" or (repairing and _is_asking(part) and _is_asking(earlier))):
            if not _is_denial(earlier):
                del kept[asked[-1]]
                new = meanings_of("instead", part.slots) if part.act == "name" else part.readings
                part = part._replace(readings=[r for r in new if r.meaning != "no_order"] or part.readings)
            repairing = False
        elif part.act == "name" and (
            any(map(_is_denial, parts[max(0, index - 1) : index + 2]))
            or any(p.act in ("repair", "no", "misread", "apology") for p in parts[:index])
        ):
            part = part._replace(readings=_in_place_of_denied(part, parts))
        kept.append(part)
    return kept


def _is_denial(part: _Part) -> bool:
    """Whether a clause only says what is not wanted: "not the lettuce"."""
    bare = bool(part.slots.mentions) and not part.slots.has("WORK", "WORKing", "BE", "do", "more")
    return (
        bare
        and part.slots.has("not", "instead")
        and part.act in ("veto", "order_over", "cancel", "misread", "complaint")
    )


def _is_asking(part: _Part) -> bool:
    return any(
        each.meaning in ("request", "order", "routine", "ambiguous") and each.task != Task("wait")
        for each in part.readings
    )


def _in_place_of_denied(part: _Part, parts: list[_Part]) -> list[Reading]:
    denied = [each.task for other in parts if _is_denial(other) for each in other.readings if each.task]
    if denied and denied[0].verb == "pass":
        return meanings_of("pass", part.slots) or part.readings
    return meanings_of("instead", part.slots) or part.readings


def _essential(parts: list[_Part], around: Surroundings) -> list[Reading]:
    """The readings without repeats, and without those that only lead up to another."""
    context = around.context
    answers = [each for part in parts for each in part.readings if each.meaning in ("yes", "no")]
    plain = [each for part in parts if part.act not in _HINTS for each in part.readings]
    readings = [
        each
        for part in parts
        for each in part.readings
        if part.act not in _HINTS or not any(_settles(other, each, context) for other in plain)
    ]
    certain = [each for each in readings if each.sure and _weight(each) >= 3]
    readings = [each for each in readings if each.sure or not certain or each.task]
    weight = min(max(map(_weight, readings), default=0), 3)
    readings = [each for each in readings if _weight(each) >= weight]
    kept: list[Reading] = []
    for reading in sorted(readings, key=lambda each: (not each.sure, not (each.task and each.task.thing))):
        if not any(_repeats(reading, other, context) for other in kept):
            kept.append(reading)
    kept.sort(key=readings.index)
    if answers and weight <= 0 and (around.was_asked() or (len(parts) == 2 and parts[1].act == "thanks")):
        return answers[:1]
    return kept if weight >= 3 else kept[-1:]


def _weight(reading: Reading) -> int:
    """How much a reading matters beside others in its message. From 3 up, none hides another."""
    meaning = reading.meaning
    if meaning in (*SMALL_TALK, "not_understood") and not reading.item:
        return {"social": -2, "not_understood": -3}.get(meaning, 0)
    if meaning in ("yes", "no"):
        return -1
    bare = reading.task is None and meaning in (
        "stop",
        "go",
        "reminder",
        "abilities",
        "misread",
        "veto",
        "cancel",
    )
    return 2 if bare or reading.task == Task("wait") else 3


def _settles(plain: Reading, hint: Reading, context: Context) -> bool:
    """Whether a clause says outright what is to be done about what another only hints at."""
    if plain.task is None or hint.task is None or plain.meaning not in ("request", "claim", "routine"):
        return False
    if hint.task.verb == "douse" and plain.task.verb != "douse":
        return plain.task.verb == "rescue" or plain.task.thing == "extinguisher"
    saving = {"plate", "rescue", "douse", "serve"}
    if {plain.task.verb, hint.task.verb} <= saving or (
        plain.task.verb == hint.task.verb and not (plain.task.thing and hint.task.thing)
    ):
        return True
    recipe = context.world.kitchen.recipes.get(hint.task.thing)
    passed = plain.task.verb == "pass" and (
        plain.task.thing in (recipe.takes if recipe else ()) or hint.task.verb == "plate"
    )
    return passed or plain.task.thing == hint.task.thing


def _repeats(reading: Reading, other: Reading, context: Context) -> bool:
    if reading.meaning == "ambiguous":
        return other.task in reading.options or other.options == reading.options
    if (
        reading.meaning == "reminder"
        and reading.task
        and other.task
        and other.meaning in ("order", "request")
    ):
        parts = foods_in(context.world, other.task.thing) if other.task.verb == "make" else ()
        return reading.task.thing in (other.task.thing, *parts)
    if reading.task is None or other.task is None or reading.meaning != other.meaning:
        return reading[:2] == other[:2] and reading.item == other.item
    return reading.task == other.task or (
        reading.task.verb != "make" and covers(reading.task, other.task, context.world)
    )


def _timed(reading: Reading, parts: list[_Part], around: Surroundings) -> Reading:
    """An order with the time that any clause gives it: the time that it has left, or until it opens."""
    own = [part for part in parts if reading in part.readings]
    loose = [part for part in parts if not any(each.meaning == "order" for each in part.readings)]
    timed = next(
        (part.slots for part in own + loose if part.slots.time and not part.slots.has("wait", "hold")), None
    )
    if reading.meaning != "order" or reading.task is None or timed is None or timed.time is None:
        return reading
    if timed.has("at", "mark", "tick") and not timed.has("in", "left", "from"):
        return reading._replace(opens=max(0, timed.time - around.state.tick))
    deadline = around.world.kitchen.dishes[reading.task.thing].deadline
    later = any(part.slots.has("BOOK", "BOOKed", "BOOKing", "later", "from", "advance") for part in parts)
    foretold = any(
        (part.act == "booking" and len(part.slots.words) > 4 and not part.slots.has("need"))
        or (part.act == "booking" and part.slots.has("will", "going"))
        for part in parts
    )
    counted_down = timed.has("left", "within", "remaining", "expires")
    later |= not counted_down and is_booked(around.world, reading.task.thing)
    if later or (not counted_down and (foretold or (deadline is not None and timed.time > deadline))):
        return reading._replace(opens=timed.time)
    return reading._replace(ticks=timed.time)
