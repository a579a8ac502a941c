import pytest
from teammates import Person, play, request

from coplay.teamwork.messages import Message

TOLD = "fast,interaction=delegation"


def test_a_request_is_echoed_and_begun_in_the_tick_that_it_arrives_however_slow_the_planner():
    asked = play(Person({5: request("cook fried_beef")}), "dual,latency=1000s", ticks=60)
    unasked = play(Person(), "dual,latency=1000s", ticks=20)
    ack, done = asked.said("ack", "done")
    assert (ack.tick, ack.task, ack.about) == (6, "cook fried_beef", asked.said(by=0)[0].id)
    assert asked.tasks()[6] == "cook fried_beef" != unasked.tasks()[6]
    assert done.kind == "done" and asked.deeds(until=done.tick) == ["cook fried_beef"]
    measures = asked.measures()
    assert (measures["requests"], measures["requests_done"], measures["request_ack_s"]) == (1, 1, 0.25)


def test_under_delegation_it_does_what_it_is_told_and_nothing_else():
    idle = play(Person(), TOLD, ticks=60)
    told = play(Person({5: request("prep", value=2)}), TOLD, ticks=150)
    assert idle.deeds() == [] and play(Person(), "fast", ticks=60).deeds()
    assert told.verbs() == {"prep"} and told.kinds() == ["ack", "done"]
    assert sum(event.kind == "made" for frame in told.frames for event in frame.events) == 2


def test_a_request_to_serve_includes_the_work_before_it():
    game = play(Person({0: request("serve onion_soup")}), TOLD, world="asymmetric_advantages", ticks=150)
    assert game.kinds() == ["ack", "done"] and game.state.score == 20


@pytest.mark.parametrize(
    ("world", "task", "reason"),
    [
        ("burger_ring", "douse", "nothing is on fire"),
        ("burger_ring", "juggle", "there is no task 'juggle'"),
        ("burger_ring", "make full_burger", "nobody has ordered"),
        ("phone_orders", "prep chopped_lettuce", "cannot reach"),
    ],
)
def test_it_refuses_with_a_reason(world, task, reason):
    (refusal,) = play(Person({0: request(task)}), "fast", world=world, ticks=3).said()
    assert refusal.kind == "refuse" and reason in refusal.text


def test_it_takes_a_request_for_a_dish_that_may_have_an_order_it_cannot_see():
    assert play(Person({0: request("make bacon_roll")}), "fast", world="phone_orders", ticks=3).kinds() == [
        "ack"
    ]


def test_it_asks_which_is_meant_and_takes_the_answer():
    def choose(heard):
        return heard.kind == "ask" and Message("answer", task="prep chopped_onion", about=heard.id)

    person = Person({0: Message("chat", "make a soup")}, reply=choose)
    game = play(person, "dual,interaction=delegation,latency=0", world="soup_ring", ticks=80)
    assert game.kinds() == ["ask", "ack", "done"]
    assert "onion" in game.said("ask")[0].text and set(game.deeds()) == {"prep chopped_onion"}


def test_a_bare_make_is_ambiguous_where_several_dishes_are_ordered():
    (question,) = play(Person({0: request("make")}), "fast", world="soup_quick", ticks=3).said()
    assert question.kind == "ask" and " or " in question.text


def test_a_newer_request_replaces_an_older_one():
    game = play(Person({0: request("prep"), 3: request("cook")}), TOLD, ticks=60)
    closed = [(message.kind, message.task) for message in game.said("done", "expired")]
    assert closed == [("expired", "prep chopped_lettuce"), ("done", "cook fried_beef")]
    assert game.verbs() == {"cook"}


def test_free_text_that_is_read_late_does_not_replace_a_later_key():
    person = Person({0: Message("chat", "please chop some lettuce"), 4: request("cook")})
    game = play(person, "commanded,interaction=delegation,latency=2s", ticks=60)
    assert [message.task for message in game.said("expired")] == ["prep chopped_lettuce"]
    assert game.verbs() == {"cook"}


def test_a_request_expires_when_its_time_is_up_and_fails_when_there_is_no_way():
    late = play(Person({0: request("prep")}), f"{TOLD},request_lasts=1s", ticks=40)
    assert late.kinds() == ["ack", "expired"] and late.deeds() == []
    assert play(Person({0: request("tidy")}), TOLD, ticks=50).kinds() == ["ack", "failed"]


def test_only_a_slow_mind_reads_free_text_and_it_takes_its_latency():
    words = {0: Message("chat", "please fry some beef"), 1: Message("chat", "colourless green ideas")}
    thinking = play(Person(words), "commanded,latency=2s", ticks=60)
    assert thinking.said("ack")[0].tick == 1 + 8 and "cook" in thinking.verbs()
    assert [each.about for each in thinking.said("refuse", "answer", "ask")] == [thinking.said(by=0)[1].id]
    (refusal,) = play(Person(words), "fast", ticks=20).said()
    assert "no slow mind" in refusal.text


def test_an_order_that_is_told_too_late_is_ignored():
    late = Person({0: Message("inform", task="make bacon_roll", value=-5)})
    game = play(late, "dual,period=250ms,latency=0", world="phone_orders", ticks=15)
    assert "cook fried_bacon" not in game.tasks()


def test_an_order_told_in_a_typed_message_is_cooked_for_by_the_fast_mind():
    told = Person({0: Message("inform", task="make bacon_roll", value=80)})
    assert "cook fried_bacon" in play(told, "fast", world="phone_orders", ticks=40).deeds()
    assert "cook fried_bacon" not in play(Person(), "fast", world="phone_orders", ticks=40).deeds()
