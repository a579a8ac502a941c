"""Free text waits for the slow mind. What is read in it becomes the message that a key would send."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from coplay.agents.planning.plan import Plan, Understood, heard_in
from coplay.agents.teammate import transcript
from coplay.agents.teammate.agreed import WAIT, Agreed, Confirmation, Standpoint
from coplay.agents.teammate.hearing import confirmed, hear, noted
from coplay.agents.teammate.history import kind_of_work
from coplay.agents.teammate.limits import can_be_a_rule
from coplay.agents.teammate.requests import assigns_a_station, can_be_a_routine
from coplay.agents.teammate.voice import Draft, listed, reply_to
from coplay.language.acts import EVERYTHING_SAID, TONES
from coplay.language.wording import guess_words, is_a_question, name_words
from coplay.teamwork.messages import BEFORE_THE_GAME, DIRECTING, EVERYTHING, Message, Topic
from coplay.teamwork.reported_orders import still_wanted
from coplay.worlds.numbering import seat_number
from coplay.worlds.tasks import find_task, foods_in

MOST_WAITING = 16
CONFIRMATION_LASTS = "15s"
_CHANGES_NOTHING = ("remark", "yes", "no", "not_understood")


def is_free_text(agreed: Agreed, message: Message, here: Standpoint) -> bool:
    """Whether a message needs reading. A program's replies do not, or two would talk for ever."""
    if message.kind in ("chat", "brief"):
        return True
    untyped = message.kind in ("ask", "answer", "request") and not (message.task or message.topic)
    invited = here.view.teamwork.is_human(message.sender) or agreed.awaiting(message) is not None
    return untyped and here.is_partner(message.sender) and (message.about is None or invited)


def keep(agreed: Agreed, message: Message, here: Standpoint) -> Agreed:
    """Keep for the slow mind what is not addressed to somebody else."""
    seat, world = here.view.seat, here.world
    others = [chef for chef in range(world.chefs) if chef not in (seat, message.sender)]
    if here.reads_text and others and message.to is None:
        from coplay.language.address import words_for  # Only here, since it loads the reader.

        people = any(map(here.is_partner, others))
        message = message._replace(text=words_for(message.text, seat_number(seat), world, people))
    if not message.text.strip() or here.settings.coach == "silent":
        return agreed
    if here.reads_text:
        agreed = replace(agreed, unread=(*agreed.unread, message), calls_for_thought=True)
        talk = [each for each in agreed.unread if each.kind not in BEFORE_THE_GAME]
        return _given_up(agreed, talk[:-MOST_WAITING], "too_much", here)
    if not here.fast_mind or agreed.failed or not here.is_partner(message.sender):
        return agreed
    said_once = agreed if message.kind == "brief" else replace(agreed, failed=frozenset([message.id]))
    return said_once.reply(message, "cannot_read", kind="refuse")


def thought_failed(agreed: Agreed, read: Sequence[int], here: Standpoint) -> Agreed:
    """Give up on the messages that a second thought has failed to read, and on the calls for advice."""
    twice = [each for each in agreed.unread if each.id in read and each.id in agreed.failed]
    agreed = _given_up(agreed, twice, "thought_failed", here)
    agreed = agreed.say(*(reply_to(ask, "ask_again") for ask in agreed.asks))
    return replace(agreed, failed=agreed.failed.union(read), asks=())


def act_on(agreed: Agreed, said: Message, plan: Plan, answered: bool, here: Standpoint) -> Agreed:
    """Act on all that a plan reads in a message. If `answered`, the plan's own words do for small talk."""
    readings = [each for each in plan.understood if each.message == said.id]
    readings = readings or [Understood(message=said.id, meaning="not_understood")]
    weighty = [each for each in readings if each.meaning not in _CHANGES_NOTHING]
    if (agreed.confirmation or agreed.proposal) and (after := _answered(agreed, said, readings, here)):
        agreed, weighty = after, [each for each in weighty if each.task]
    elif not weighty and not answered:
        weighty = readings[:1]
    elif agreed.confirmation and agreed.awaiting(said):
        agreed = replace(agreed, confirmation=None)
    for reading in weighty:
        if reading.meaning == "order" and reading.sure and (task := find_task(reading.task, here.world)):
            agreed = _with_orders(agreed, said, task.thing, plan, here)
        if typed := _typed(agreed, said, reading, here):
            agreed = _weighed(agreed, said, typed, reading, here)
        else:
            agreed = _chat(agreed, said, reading, here)
    agreed = replace(agreed, unread=tuple(each for each in agreed.unread if each != said))
    return transcript.with_read(agreed, said, readings)


def _given_up(agreed: Agreed, messages: Sequence[Message], line: str, here: Standpoint) -> Agreed:
    agreed = replace(agreed, unread=tuple(each for each in agreed.unread if each not in messages))
    partners = (each for each in messages if here.is_partner(each.sender))
    return agreed.say(*(reply_to(each, line, kind="refuse") for each in partners))


def _answered(agreed: Agreed, said: Message, readings: list[Understood], here: Standpoint) -> Agreed | None:
    """What is agreed if the words are a yes or a no to its question or its proposal. None if they are not."""
    from coplay.language.lasting import says_yes  # Only here, since a game with no chat need not load numpy.

    answer = next((each.meaning for each in readings if each.meaning in ("yes", "no")), None)
    if (asked := agreed.awaiting(said)) and not asked.needs_thumb:
        is_plain_yes = says_yes(said.text, here.world)
        if answer or (is_plain_yes and all(each.meaning in _CHANGES_NOTHING for each in readings)):
            lasts = any(_for_now(each, here) for each in asked.messages)
            return confirmed(agreed, said, answer != "no" and (is_plain_yes or not lasts), here)
    if answer and agreed.proposal and here.may_direct(said):
        thumb = said._replace(kind="approve" if answer == "yes" else "disapprove", about=None)
        return hear(replace(agreed, confirmation=None), thumb, here)
    return None


def _with_orders(agreed: Agreed, said: Message, dish: str, plan: Plan, here: Standpoint) -> Agreed:
    """Keep a plan's orders for a dish that the plan in force lacks, as when the plan came too late."""
    heard = heard_in((each for each in plan.heard if each.dish == dish), here.view.now, here.world)
    wanted = still_wanted(heard, here.history.served_since(said.tick), here.view.tick)
    in_force = sum(order.dish == dish for order in agreed.planned)
    for due, count in Counter(order.due for order in wanted[in_force:]).items():
        agreed = noted(agreed, dish, due, count, here)
    return agreed


def _typed(agreed: Agreed, said: Message, reading: Understood, here: Standpoint) -> Message | None:
    """The typed message that a reading stands for, if any. A briefing is meant for the whole game."""
    meaning, briefed = reading.meaning, said.kind in BEFORE_THE_GAME
    task = find_task(reading.task or said.task, here.world)
    if meaning == "forbid" and task is None and not briefed:
        task = (then := here.history.task_at(said.tick)) and kind_of_work(then)
    typed = partial(said._replace, task=task and str(task), about=None, value=None)
    if meaning.upper() in Topic.__members__:
        item = reading.item or (task.thing if task and meaning != "how" else "")
        return typed(kind="ask", text=item, value=Topic[meaning.upper()])
    match meaning:
        case _ if here.settings.coach and meaning not in _CHANGES_NOTHING:
            return None if briefed else typed(kind="ask", value=Topic.ADVICE)
        case "request" | "routine" if task and task.verb == "avoid":
            return typed(kind="forbid")
        case "request" | "routine" if task:
            if (meaning == "routine" or briefed or assigns_a_station(task)) and can_be_a_routine(task):
                return typed(kind="routine")
            about = agreed.requests[-1].source.id if reading.adds and agreed.requests else None
            return typed(kind="request", value=reading.count, about=about)
        case "forbid" | "veto" | "stop" if task:
            return typed(kind="forbid" if briefed or meaning != "veto" else "veto")
        case "forbid" | "veto" if not briefed:
            return typed(kind="veto")
        case "stop" | "go" if not briefed:
            return typed(kind="routine" if meaning == "stop" else "resume", task=str(WAIT))
        case "allow":
            return typed(kind="allow")
        case "cancel" | "no_order" if task or meaning == "cancel":
            return typed(kind="cancel", value=EVERYTHING if reading.item == EVERYTHING_SAID else None)
        case "misread":
            acted_on = [each.id for each in agreed.talk if each.sender == said.sender and each.id != said.id]
            return typed(kind="cancel", about=acted_on[-1] if acted_on else said.id)
        case "claim" | "away" if task or meaning == "away":
            named = task if meaning == "claim" else WAIT
            return typed(kind="claim", task=str(named), value=here.world.ticks if briefed else None)
        case "order" if task and task.thing in here.world.kitchen.dishes:
            # A sure order has been dated and noted by now, unless it is over.
            due = max((order.due or 0 for order in agreed.told_of(task.thing)), default=0)
            return typed(kind="inform", task=f"make {task.thing}", value=due if reading.sure else None)
        case "reminder" if task and not task.place and here.may_direct(said):
            if any(task.thing == each.thing for each in agreed.requested):
                return None
            ordered = (order.dish for order in (*agreed.unseen, *here.view.state.orders))
            dishes = [dish for dish in ordered if task.thing in (dish, *foods_in(here.world, dish))]
            if dishes and len(here.world.kitchen.dishes) > 1:
                return typed(kind="request", task=f"hurry {dishes[0]}")
            return typed(kind="request", value=0) if dishes or task.verb not in ("make", "hurry") else None
    return None


def _weighed(agreed: Agreed, said: Message, typed: Message, reading: Understood, here: Standpoint) -> Agreed:
    """Hear a typed message, unless it needs its sender's yes: a guess, or what would last or lift a rule."""
    from coplay.language.lasting import says_dont, says_it_lasts

    world, task, briefed = here.world, find_task(typed.task, here.world), said.kind in BEFORE_THE_GAME
    if typed.kind in (*DIRECTING, "veto", "resume") and not (briefed or here.may_direct(said)):
        return agreed.refuse(said, f"I take direction only from chef {here.view.teamwork.lead}. Ask them")
    passing = None if briefed else _for_now(typed, here)
    if passing and task and says_it_lasts(said.text, task, world, typed.kind == "forbid" or task == WAIT):
        passing = None
    is_a_guess = not reading.sure and typed.kind != "ask"
    if is_a_guess and (guess := guess_words(reading.meaning, task, world, reading.count)):
        if passing and typed.kind == "forbid" and says_dont(said.text, world):
            return hear(agreed, passing, here)
        passing = _for_now(typed, here) if reading.meaning == "request" else None
        return _asking(agreed, passing or typed, here, "did_you_mean", guess=guess)
    after = hear(agreed, passing or typed, here)
    lifted = [term.task for term in agreed.standing_rules if term not in after.terms]
    if here.guesses and lifted and typed.kind != "forbid":
        lifts_all = typed.kind == "allow" and not task
        rule = "every rule" if lifts_all else f"the rule not to {listed(lifted, world, 'or')}"
        return _asking(agreed, typed, here, "lift_rule", needs_thumb=True, rule=rule)
    replies = (each.message for each in after.out[len(agreed.out) :] if isinstance(each, Draft))
    refused = any(each.kind == "refuse" for each in replies)
    return _asking(after, typed, here, "for_good") if passing and not refused else after


def _for_now(typed: Message, here: Standpoint) -> Message | None:
    """The passing form of a message that would last for the game. None if it would not."""
    if typed.kind == "routine" and typed.task == str(WAIT):
        return typed._replace(kind="request")
    if typed.kind == "routine":
        return typed._replace(value=here.after(here.settings.request_lasts))
    task = find_task(typed.task, here.world) if typed.kind == "forbid" else None
    return typed._replace(kind="veto") if task and can_be_a_rule(task, here.world) else None


def _asking(
    agreed: Agreed, typed: Message, here: Standpoint, line: str, needs_thumb: bool = False, **fields: object
) -> Agreed:
    """Ask for a yes. One answer settles all that was asked about one message."""
    if not here.is_partner(typed.sender):
        return agreed
    asked = agreed.confirmation
    earlier = asked.messages if asked and asked.messages[0].id == typed.id else ()
    asked = Confirmation((*earlier, typed), here.view.now, here.after(CONFIRMATION_LASTS), needs_thumb)
    question = reply_to(typed, line, None, "ask", **fields)
    replies = tuple(each for each in agreed.out if each != question)  # The question is put once, after them.
    return replace(agreed, confirmation=asked, out=(*replies, question))


def _chat(agreed: Agreed, said: Message, reading: Understood, here: Standpoint) -> Agreed:
    """Answer words that change no work. The reply promises nothing."""
    world, meaning, task = here.world, reading.meaning, find_task(reading.task, here.world)
    small_talk = meaning in ("remark", "yes", "no")
    needs_no_reply = small_talk and (said.kind in BEFORE_THE_GAME or said.about is not None)
    if needs_no_reply or not here.is_partner(said.sender):
        return agreed
    if meaning == "ambiguous" and reading.options:
        options = filter(None, (find_task(option, world) for option in reading.options))
        return agreed.reply(said, "which", kind="ask", options=listed(options, world, "or"))
    if meaning == "reminder":
        if asked := [each for each in agreed.requested if task is None or task.thing == each.thing]:
            return agreed.reply(said, "will_hurry", asked[0])
        if task and task.verb in ("make", "hurry") and here.may_direct(said):
            return agreed.reply(said, "order_unknown", name=name_words(task.thing))
        return agreed.reply(said, "hurrying")
    if meaning == "remark" and reading.item in ("", "social", "complaint") and is_a_question(said.text):
        return agreed.reply(said, "cannot_answer")
    if small_talk:
        return agreed.reply(said, reading.item if meaning == "remark" and reading.item in TONES else meaning)
    if here.settings.coach and said.kind in BEFORE_THE_GAME:
        return agreed
    line = "no_such_food" if reading.item and meaning == "not_understood" else "not_understood"
    return agreed.reply(said, line, kind="refuse", name=name_words(reading.item))
