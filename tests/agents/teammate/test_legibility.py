import pytest
from teammates import Person, play, request, world_named

from coplay.agents.teammate.settings import TeammateSettings
from coplay.agents.teammate.teammate import Teammate
from coplay.language.wording import ing_words
from coplay.language.wording import words as said
from coplay.match.view import View
from coplay.skills.fast_mind import FastMind
from coplay.teamwork.messages import Message, Topic
from coplay.teamwork.settings import Teamwork
from coplay.worlds.state import Event, Item
from coplay.worlds.tasks import parse_task

WHY = Message("ask", "Why?", value=Topic.WHY)


def test_with_no_messages_an_agent_plays_as_the_bare_fast_mind():
    game = play("fast", world="cramped_room", ticks=120)
    world = world_named("cramped_room").changed(chefs=1, ticks=120)
    state, events, cook = world.start(0), (), FastMind(world, 0, 0)
    for _ in range(120):
        cook.watch(state, events)
        state, events = world.step(state, [cook.walk(state, cook.choose(state))])
    assert game.state == state and state.score > 0 and game.sent == []


def test_why_is_answered_at_once_from_the_recorded_plan():
    game = play(Person({30: WHY}), "dual,latency=2s", world="asymmetric_advantages", ticks=35)
    applied = [t for frame in game.frames[:32] for _, t in frame.thoughts if t.status == "applied"]
    (answer,) = game.said("answer")
    assert answer.tick == 31 and applied[-1].plan["reason"] in answer.text
    assert ing_words(parse_task(game.tasks()[30], game.world), game.world) in answer.text


def test_why_names_the_request_behind_the_task():
    game = play(Person({0: request("cook"), 3: WHY}), "fast", ticks=6)
    assert "because I was asked to fry some beef" in game.said("answer")[0].text


@pytest.mark.parametrize(
    ("before", "words"),
    [(Message("halt"), "halted"), (Message("takeover"), "taken over"), (request("cook"), "asked to fry")],
)
def test_why_knows_of_what_came_in_the_same_tick(before, words):
    assert words in play(Person({0: [before, WHY]}), "fast", ticks=4).said("answer")[0].text


def test_a_coach_asked_why_gives_the_cause_of_its_advice():
    game = play(Person({6: WHY._replace(to=2)}), "fast", "coach,latency=0", ticks=10)
    advised, answer = game.said("advise", by=2)[0].task, game.said("answer", by=2)[0].text
    assert answer.startswith(
        f"Chef 1 should {said(parse_task(advised, game.world), game.world)}, because the "
    )


@pytest.mark.parametrize("ask", [Message("ask", value=Topic.ABILITIES), Message("chat", "what can you do?")])
def test_it_says_what_it_can_and_cannot_do(ask):
    script = {0: Message("forbid", task="douse"), 1: ask}
    text = play(Person(script), "dual,latency=0", world="phone_orders", ticks=8).said("answer")[-1].text
    can, rest = text.split(".", 1)
    assert "cooking" in can and "prep" not in can and "fire" not in can
    assert "I cannot do the chopping" in rest and "A rule says that I do not put out the fire" in rest


@pytest.mark.parametrize(
    ("says", "kinds"),
    [
        ("nothing", set()),
        ("replies", {"ack", "done"}),
        ("reports", {"ack", "done", "inform"}),
        ("everything", {"ack", "done", "inform", "announce"}),
    ],
)
def test_how_much_it_says_is_a_setting(says, kinds):
    game = play(Person({0: request("cook")}), f"fast,interaction=delegation,says={says}", ticks=100)
    assert {message.kind for message in game.said()} == kinds and game.deeds() == ["cook fried_beef"]


def test_it_announces_each_task_as_it_sets_out():
    game = play(Person(), "fast,says=everything", world="asymmetric_advantages", ticks=150)
    announced = game.said("announce")
    assert len(announced) > 3 and all(game.tasks()[each.tick] == each.task for each in announced)
    assert game.measures()["announcements_kept"] > 0.5


def test_it_calls_out_orders_that_only_it_sees_if_it_says_everything():
    def cooked_for_it(says):
        game = play(f"fast,says={says}", "fast", world="phone_orders", ticks=70)
        return {"cook fried_bacon", "cook fried_fish"} & set(game.deeds())

    assert cooked_for_it("everything") and not cooked_for_it("reports")


def test_it_reports_binning_what_a_partner_left_or_what_costs_points():
    world = world_named("burger_ring")
    theirs, mine, plate = Item(1, "lettuce"), Item(2, "bread"), Item(3, "plate")
    filled = plate._replace(parts=(Item(4, "fried_beef"),))
    left = [Event("put", 0, (0, 0), theirs), Event("put", 1, (1, 0), mine), Event("put", 0, (2, 0), plate)]
    left += [Event("plated", 1, (2, 0), filled.parts[0], filled)]
    binned = [
        Event("binned", 1, (3, 0), item, points=-15 * (item is filled)) for item in (theirs, mine, filled)
    ]
    teammate = Teammate(TeammateSettings(), world, 1, 0, FastMind(world, 1, 0), False, False)
    for events in (left, binned):
        teammate.listen(view := View(world.start(0), 0, 1, 1, Teamwork(), tuple(events)))
    apology, cost = teammate.commit(view, None, None).messages
    assert apology.to == 0 and "the lettuce that you left" in apology.text
    assert "the fried beef. It cost 15" in cost.text and "you" not in cost.text


@pytest.mark.parametrize(
    ("text", "echo"),
    [
        ("focus on fish burgers", "the fish burger first"),
        ("phone order: a bacon roll", "a bacon roll"),
    ],
)
def test_a_goal_or_a_fact_in_free_text_is_echoed(text, echo):
    game = play(Person({0: Message("chat", text)}), "commanded,latency=0", world="phone_orders", ticks=4)
    assert echo in game.said("answer", "ack")[0].text


def test_a_flood_of_words_is_bounded_and_each_is_answered():
    flood = [Message("chat", f"wibble {number}") for number in range(40)]
    game = play(Person({0: flood}), "commanded,latency=0", ticks=12)
    assert sorted(reply.about for reply in game.said("refuse", "answer")) == [
        each.id for each in game.said(by=0)
    ]
