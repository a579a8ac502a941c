"""Ordinary talk with the default partner, from the words to what its chef does."""

import re
import tomllib
from itertools import pairwise
from pathlib import Path
from string import Formatter

import pytest
from real_parts import ROOT
from teammates import Person, play, request

from coplay.teamwork.agreements import Agreements
from coplay.teamwork.messages import EVERYTHING, Binding, Message
from coplay.worlds.places import cells_of, stations_within_reach


def talk(*turns, world="burger_ring", more=80, agent="dual,latency=0", tasks=(), **settings):
    """Each turn is a tick and a text or a message."""
    script = {tick: Message("chat", said) if isinstance(said, str) else said for tick, said in turns}
    person = Person(script, tasks=tasks)
    game = play(person, agent, world=world, ticks=max(script, default=0) + more, **settings)
    game.person = person
    return game


def on_screen(game, tick):
    agreements = Agreements(game.world)
    for view in game.person.views[: tick + 1]:
        agreements.follow((*view.sent, *view.messages), view.now)
    return [(each.binding, str(each.task)) for each in agreements.standing]


def left_for_partner(game, name):
    reach = stations_within_reach(game.state.chefs[0].pos, game.world)
    return [item for pos, item in game.state.items.items() if item.name == name and pos in reach]


def replies(game, number=-1):
    """The texts with which the agent answered one of the person's messages."""
    asked = game.said(by=0)[number]
    return " ".join(each.text for each in game.said() if each.about == asked.id)


def test_it_passes_a_raw_item_and_does_not_take_it_back():
    game = talk((0, "can you send me some raw bacon"), world="phone_orders")
    assert left_for_partner(game, "bacon")
    assert game.kinds() == ["ack", "done"]


def test_one_more_goes_on_top_of_the_open_request():
    game = talk((0, "pass me some raw fish"), (3, "and another"), world="phone_orders")
    assert len(left_for_partner(game, "fish")) == 2


def test_an_errand_until_told_goes_on_as_its_items_are_taken_and_ends_on_never_mind():
    routine = Message("routine", task="pass onion")
    game = talk((0, routine), (150, "never mind"), world="forced_coordination", tasks=["cook"], more=20)
    assert len(game.deeds(chef=0)) >= 6
    assert on_screen(game, 140) == [(Binding.ROUTINE, "pass onion")]
    assert on_screen(game, 165) == []


def test_enough_of_an_item_stops_it_for_now_and_a_new_request_lifts_that():
    game = talk((0, "that's enough onions"), (40, "pass me an onion"), world="forced_coordination", more=30)
    assert on_screen(game, 30) == [(Binding.VETO, "pass onion")] and "onions" in replies(game, 0)
    passed = [f.tick for f in game.frames for e in f.events if e.kind == "put" and e.pos[0] == 2]
    assert min(passed) > 40 and left_for_partner(game, "onion") and on_screen(game, 69) == []


def test_it_stocks_ahead_of_any_order():
    game = talk(
        (0, request("stock chopped_onion", value=2)),
        world="soup_ring",
        agent="fast,interaction=delegation",
        more=120,
    )
    assert sum(item.name == "chopped_onion" for item in game.state.items.values()) == 2


def test_wait_ends_by_itself():
    game = talk((10, "hang on a second"))
    assert set(game.actions(since=13, until=23)) == {"."}
    assert game.deeds(since=30)
    assert (on_screen(game, 16), on_screen(game, 40)) == ([(Binding.VETO, "wait")], [])


@pytest.mark.parametrize(
    "remark", ["don't touch that plate", "no no no", "stop!", "i'm not fast enough", "don't let it burn"]
)
def test_a_passing_remark_makes_no_rule_and_soon_binds_nothing(remark):
    game = talk((30, remark), more=130)
    assert not game.notes("rules")
    assert on_screen(game, 159) == []
    assert game.deeds(since=100)


def test_it_leaves_the_partners_item_alone():
    def first_use(game, chef, kinds):
        uses = ((f.tick, e) for f in game.frames for e in f.events if e.chef == chef and e.kind in kinds)
        return next(((tick, e.item.id) for tick, e in uses if e.item.name == "chopped_lettuce"), None)

    usual = talk(tasks=["prep"])
    (made, lettuce), taken = first_use(usual, 0, ["made"]), first_use(usual, 1, ["took", "plated"])
    asked = talk((made + 1, "leave my lettuce alone"), tasks=["prep"], more=60)
    assert taken[1] == lettuce and taken[0] < made + 60
    assert (first_use(asked, 1, ["took", "plated"]) or (0, None))[1] != lettuce


def test_it_keeps_to_the_pot_that_it_is_given():
    game = talk((0, "you use the right pot"), world="soup_ring", more=300)
    loaded = {
        e.pos for f in game.frames[5:] for e in f.events if e.kind == "loaded" and e.into and e.chef == 1
    }
    assert loaded == set(cells_of("right pot", game.world))


@pytest.mark.parametrize(
    "undo", ["forget it", "forget everything i said", Message("cancel"), Message("cancel", value=EVERYTHING)]
)
def test_a_rule_is_on_screen_until_it_is_taken_back(undo):
    game = talk((0, "never do any frying"), (60, undo), more=140)
    assert (on_screen(game, 50), on_screen(game, 70)) == ([(Binding.RULE, "cook")], [])
    assert "cook" not in game.verbs(until=60) and "cook" in game.verbs(since=60)


def test_never_mind_takes_back_only_the_last_thing():
    game = talk((0, "never serve"), (5, "fry two patties"), (10, "never mind"), more=5)
    assert on_screen(game, 14) == [(Binding.RULE, "serve")]


def test_never_mind_spares_an_order_from_before_the_last_rule():
    turns = (0, "bacon roll on the phone"), (5, "never do any frying"), (10, "never mind")
    game = talk(*turns, world="phone_orders")
    assert on_screen(game, 14) == [] and "cook fried_bacon" in game.deeds()


def test_a_claim_lapses_if_its_maker_does_nothing():
    game = talk((0, "i'll chop the lettuce"), more=150)
    assert "prep" not in game.verbs(since=8, until=45) and "prep" in game.verbs(since=50)


@pytest.mark.parametrize(("answer", "obeyed"), [("yes", True), (Message("approve"), True), ("no", False)])
def test_a_doubtful_reading_is_acted_on_only_after_a_yes(answer, obeyed, monkeypatch):
    class Doubtful:
        def plan(self, world, question):
            guess = {"meaning": "request", "task": "pass plate", "sure": False}
            readings = {"yes": {"meaning": "yes"}, "no": {"meaning": "no"}}
            return {
                "understood": [{"message": m.id, **readings.get(m.text, guess)} for m in question.messages]
            }

    monkeypatch.setattr("teammates.Doubtful", Doubtful, raising=False)
    game = talk((0, "mumble"), (10, answer), agent="dual,latency=0,planner=teammates:Doubtful", more=5)
    assert "pass you a plate?" in game.said("ask")[0].text
    assert [each.tick > 10 for each in game.said("ack")] == [True] * obeyed


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("what do you need", "chopped lettuce"),
        ("what should i do", "chop"),
        ("where is the extinguisher", "right"),
        ("how long for a fish burger", "seconds"),
        ("how much time is left", "seconds"),
    ],
)
def test_it_answers_from_the_state(question, words):
    assert words in replies(talk((20, question), world="phone_orders", more=5))


def test_it_confirms_an_order_by_key_only_if_it_will_cook_for_it():
    order = Message("inform", task="make bacon_roll", value=200)
    assert talk((0, order), world="phone_orders", more=3).kinds() == ["answer"]
    late = talk((20, order._replace(value=10)), world="phone_orders", more=3)
    assert late.kinds() == ["refuse"] and "too late" in replies(late)


def test_it_says_why_it_cannot_do_what_is_asked():
    game = talk((0, "pass me a tomato"), world="phone_orders", more=5)
    assert game.kinds() == ["refuse"] and "cannot reach" in replies(game)


def test_it_asks_for_what_it_lacks_and_less_often_when_it_is_ignored():
    asks = talk(world="phone_orders", more=480).said("advise")
    assert "chopped lettuce" in asks[0].text and asks[0].tick < 40
    gaps = [later.tick - earlier.tick for earlier, later in pairwise(asks)]
    assert gaps == sorted(gaps) and gaps[-1] >= 2 * gaps[0]
    assert not talk(world="phone_orders", agent="dual,says=replies", more=100).said()


def test_it_seldom_breaks_in_on_a_partner_who_is_at_work():
    assert len(play("expert", "dual", world="phone_orders", ticks=480).said("advise")) <= 1


def test_it_warns_of_a_pan_that_only_its_partner_can_save():
    game = talk((0, Message("forbid", task="plate")), tasks=["cook"], more=200)
    warning = next(each for each in game.said("advise") if each.task.startswith("rescue"))
    fire = next(frame.tick for frame in game.frames if any(event.kind == "fire" for event in frame.events))
    assert warning.tick < fire and "burn" in warning.text


def test_it_says_when_its_partner_is_in_its_way():
    Path("corridor.layout").write_text(str({"grid": "XXPXXX\nO 2 1S\nXXDXXX"}))
    game = play(Person(), "dual", world="corridor.layout", ticks=120)
    assert "move" in [each.task for each in game.said("advise")]


@pytest.mark.parametrize("world", ["phone_orders", "forced_coordination", "cramped_room"])
def test_it_does_not_nag_and_uses_no_task_syntax(world):
    game = play("novice", "dual", world=world, ticks=600)
    minute = 60_000 // game.world.tick_ms
    ticks = [each.tick for each in game.said() if each.about is None]
    assert all(sum(start <= tick < start + minute for tick in ticks) <= 6 for start in ticks)
    assert not any(re.search(r"[_+{]", each.text) for each in game.said())


def test_its_wording_varies_and_repeats_on_one_seed():
    def thanks():
        return [
            each.text for each in talk(*((n, "well done") for n in range(0, 30, 5)), more=5).said("answer")
        ]

    assert thanks() == thanks() and len(set(thanks())) > 2


def test_every_wording_of_a_line_has_fields_that_can_be_filled():
    lines = tomllib.loads((ROOT / "src/coplay/agents/teammate/lines.toml").read_text("utf-8"))
    for name, wordings in lines.items():
        fields = [{field for _, field, _, _ in Formatter().parse(each) if field} for each in wordings]
        assert len({frozenset(each - {"do", "doing", "name", "dish"}) for each in fields}) == 1, name
