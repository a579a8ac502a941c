"""What it makes of orders, corrections and a newcomer's questions, whoever reads the words."""

from itertools import product

import pytest
from own_planners import Scripted
from teammates import Person, play

import coplay
from coplay.language.acts import MEANINGS
from coplay.teamwork.messages import Message

SCRIPTED = "dual,planner=own_planners:Scripted"


def chats(*turns):
    return Person({tick: Message("chat", text) for tick, text in turns})


def reading_all_as(monkeypatch, **reading):
    def answer(question):
        return {"understood": [{"message": said.id, **reading} for said in question.messages]}

    monkeypatch.setattr(Scripted, "answer", staticmethod(answer))


def replies(game, by=1):
    return [each for each in game.said(by=by) if each.about is not None]


class Steers(coplay.Agent):
    """Reads any words as an order, and then replaces that plan."""

    teammate = True

    async def run(self):
        self.steer()
        said = await self.hear()
        self.steer({"understood": [{"message": said.id, "meaning": "order", "task": "make bacon_roll"}]})
        await self.sleep(0.2)
        self.steer({"roles": ["cook"]})


@pytest.mark.parametrize(
    "agent",
    [
        f"{SCRIPTED},latency=0",
        f"{SCRIPTED},latency=2s,late_plans=drop,max_plan_age=1s",
        "teammates:Steers",
        "dual,latency=2s,late_plans=drop,max_plan_age=1s",
        "dual,latency=0,interaction=delegation",
    ],
)
def test_an_order_that_is_read_is_cooked_though_no_plan_in_force_lists_it(agent, monkeypatch):
    reading_all_as(monkeypatch, meaning="order", task="make bacon_roll")
    monkeypatch.setattr("teammates.Steers", Steers, raising=False)
    game = play(chats((5, "a bacon roll")), agent, world="phone_orders", ticks=90)
    assert replies(game)[0].kind != "refuse" and "a bacon roll" in replies(game)[0].text
    assert game.deeds().count("cook fried_bacon") == 1


def test_a_dropped_plan_keeps_the_count_of_its_orders():
    agent = "dual,latency=2s,late_plans=drop,max_plan_age=1s"
    game = play(chats((5, "two bacon rolls")), agent, world="phone_orders", ticks=40)
    assert "two bacon rolls" in replies(game)[0].text


@pytest.mark.parametrize("task", ["cook fried_bacon", "plate", None])
def test_an_order_for_no_dish_is_refused_aloud(task, monkeypatch):
    reading_all_as(monkeypatch, meaning="order", task=task, item="bacon_roll")
    game = play(chats((5, "a bacon roll")), f"{SCRIPTED},latency=0", world="phone_orders", ticks=10)
    assert game.kinds() == ["refuse"] and "bacon" not in replies(game)[0].text


@pytest.mark.parametrize(
    ("turns", "cause"),
    [
        ([(5, "a bacon roll, 3 seconds left")], "too late"),
        ([(0, "hi"), (1, "a bacon roll, 1 second left")], "too late"),
        ([(0, "stand still until I say"), (5, "a bacon roll")], "carry on"),
        ([(0, "never cook"), (5, "a bacon roll")], "you may"),
    ],
)
def test_an_order_that_will_not_be_cooked_is_refused_with_its_cause(turns, cause):
    game = play(chats(*turns), "dual,latency=1s", world="phone_orders", ticks=40)
    assert cause in game.said("refuse")[0].text and "cook fried_bacon" not in game.deeds()


@pytest.mark.parametrize("text", ["don't plate raw beef", "don't plate unless it's cooked"])
def test_a_dont_that_no_rule_can_say_holds_for_a_moment(text):
    game = play(chats((0, text)), "dual,latency=0", ticks=60)
    begun, ended = game.said("status")
    assert begun.task == ended.task == "plate" and not game.said("ask")


def test_no_reading_of_words_that_do_not_say_so_lasts_for_the_game(monkeypatch):
    tasks = None, "cook", "cook at top pan", "avoid at top pan", "wait", "pass plate", "leave"
    readings = [{"meaning": meaning, "task": task} for meaning, task in product(MEANINGS, tasks)]
    turns = [(tick, "hm") for tick in range(len(readings))]
    lasting = set()

    def answer(question):
        return {"understood": [{"message": said.id, **readings[said.tick]} for said in question.messages]}

    def keep(self, agreed, scene, keep=coplay.agents.teammate.teammate.Teammate._keep):
        lasting.update(term[:2] for term in agreed.spoken if term in agreed.terms and term.until is None)
        return keep(self, agreed, scene)

    monkeypatch.setattr(Scripted, "answer", staticmethod(answer))
    monkeypatch.setattr("coplay.agents.teammate.teammate.Teammate._keep", keep)
    game = play(chats(*turns), f"{SCRIPTED},latency=0", world="phone_orders", ticks=len(turns) + 2)
    assert len(game.said("status")) > 10 and not lasting


def test_a_yes_to_its_later_question_makes_no_rule():
    def agree(heard):
        return heard.kind == "advise" and Message("chat", "yes")

    person = Person({30: Message("chat", "don't cook")}, reply=agree)
    game = play(person, "dual,latency=0", world="phone_orders", ticks=110)
    assert game.said("ask") and game.said("advise") and game.notes("rules") == []


@pytest.mark.parametrize(("tick", "rules"), [(1, []), (100, [["cook"]])])
def test_a_yes_counts_by_when_it_was_said_and_not_by_when_it_is_read(tick, rules):
    game = play(chats((0, "don't cook"), (tick, "yes")), "dual,latency=12s,says=replies", ticks=260)
    assert [note["tasks"] for note in game.notes("rules")] == rules


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("what goes in a full burger?", "some bread, some chopped lettuce and some fried beef"),
        ("how do I chop?", "hold Space"),
        ("what's the score?", "We have 0 points"),
        ("what are the orders?", "On order: a"),
        ("help me", "Walk with the arrows"),
        ("who won the world cup?", "can't answer"),
    ],
)
def test_it_answers_a_newcomer_or_says_that_it_cannot(question, words):
    (reply,) = replies(play(chats((2, question)), "dual,latency=0", ticks=5))
    assert words in reply.text


@pytest.mark.parametrize(
    ("world", "first"), [("burger_ring", "chop two lettuce"), ("phone_orders", "two fish burgers")]
)
def test_a_corrected_count_gets_one_reply(world, first):
    game = play(chats((2, first), (4, "actually make that three")), "dual,latency=0", world=world, ticks=7)
    assert ["three" in each.text for each in replies(game)] == [False, True]


@pytest.mark.parametrize(
    ("text", "obeyed"),
    [
        ("Sam, chop some lettuce", False),
        ("chop some lettuce, Maria", False),
        ("player 2 chop some lettuce", False),
        ("player 3 chop some lettuce", True),
        ("chop some lettuce", True),
        ("chop some lettuce sam", False),
        ("chop some lettuce like the photographer", True),
    ],
)
def test_it_leaves_words_for_another_person_alone(text, obeyed):
    game = play(chats((0, text)), Person(), "dual,latency=0", world="banquet", ticks=3)
    assert [each.kind for each in replies(game, by=2)] == ["ack"] * obeyed


def test_a_request_for_a_dish_outranks_the_askers_rule_on_work_that_nobody_else_can_do():
    person = Person({0: Message("chat", "never cook"), 3: Message("request", task="make bacon_roll")})
    assert "cook fried_bacon" in play(person, "dual,latency=0", world="phone_orders", ticks=40).deeds()
