from teammates import world_named

from coplay.teamwork.agreements import Agreements, status_of
from coplay.teamwork.messages import EVERYTHING, Binding, Message
from coplay.worlds.tasks import Task

RULE, FRY = (Binding.RULE, Task("serve")), (Binding.REQUEST, Task("cook", "fried_beef"))


def standing(*messages, now=0):
    agreements = Agreements(world_named("burger_ring"))
    agreements.follow(messages, now)
    return [each[1:] for each in agreements.standing]


def stated(before, after):
    return [message._replace(sender=1) for message in status_of(before, after)]


def typed(kind, task=None, **fields):
    return Message(kind, task=task, sender=0, tick=0, **fields)


def test_what_an_agent_says_that_it_holds_to_stands_until_it_says_otherwise():
    assert standing(*stated([], [FRY, RULE])) == [RULE, FRY]
    assert standing(*stated([], [FRY, RULE]), *stated([FRY, RULE], [FRY])) == [FRY]


def test_a_rule_by_key_is_listed_once_and_ends_when_the_agent_lifts_it():
    said = [typed("forbid", "serve"), *stated([], [RULE])]
    assert standing(*said) == [RULE]
    assert standing(*said, *stated([RULE], [])) == []


def test_a_partner_who_states_nothing_is_taken_to_hold_to_typed_messages():
    said = [typed("forbid", "serve"), typed("request", "cook fried_beef", id=7)]
    assert standing(*said) == [RULE, FRY]
    assert standing(*said, Message("done", about=7)) == standing(*said, typed("cancel")) == [RULE]
    assert standing(*said, now=1000) == [RULE]
    assert standing(*said, typed("allow")) == [FRY]
    assert standing(*said, typed("cancel", value=EVERYTHING)) == []
