import ast

import pytest
from teammates import Person, play

from coplay.files.shipped import ROOT
from coplay.teamwork.messages import Message


def test_a_favourite_dish_is_all_that_it_serves_and_it_changes():
    game = play("fickle,favourite_lasts=20s", "dual", world="preference_grill", ticks=400)
    favourites = [note["dish"] for note in game.notes("favourite")]
    served = [event.order.dish for frame in game.frames for event in frame.events if event.kind == "served"]
    assert len(set(favourites)) > 2 and len(set(served)) > 1 and set(served) <= set(favourites)
    assert not game.said(by=0)


def test_an_overlooked_order_is_noticed_once_a_message_has_named_its_dish():
    def game_with(script):
        return play("distracted,overlooks=1", Person(script), world="unaware_grill", ticks=70)

    silent = game_with({})
    dish = silent.frames[15].state.orders[0].dish.replace("_", " ")
    assert not silent.deeds(0) and not game_with({15: Message("chat", "hurry up")}).deeds(0)
    told = game_with({15: Message("chat", f"There is a {dish.title()} to do")})
    assert told.deeds(0) and not told.deeds(0, until=35)


@pytest.mark.parametrize(("text", "ticks"), [("hello", 20), ("an omelette and a hot dog", 40)])
def test_it_stands_still_to_read_for_each_dish_that_is_named(text, ticks):
    game = play("distracted,overlooks=0", Person({2: Message("chat", text)}), world="unaware_grill", ticks=90)
    assert set(game.actions(0, 4, 2 + ticks)) == {"."} and set(game.actions(0, 2 + ticks, 12 + ticks)) != {
        "."
    }


def test_a_slip_of_the_tongue_is_corrected():
    game = play("caller,misspeaks=1,chatter_every=never", Person(), world="told_diner", ticks=55)
    order = next(order for order in game.state.orders if order.shown_to)
    slip, correction = (each.text for each in game.said(by=0)[:2])
    dish = order.dish.replace("_", " ")
    assert dish in correction and not slip.endswith(f"a {dish}")


@pytest.mark.parametrize("kitchen", ["cramped_room", "burger_ring", "soup_ring", "phone_orders"])
def test_the_stepwise_policy_serves_beside_the_fast_mind(kitchen):
    game = play("steady", "fast", world=kitchen, ticks=500)
    assert game.state.score > 0 and len(game.verbs(0)) > 1


def test_the_stepwise_policy_takes_only_the_steering_type_from_the_fast_minds_package():
    files = (ROOT / "src" / "coplay" / "human_input" / "proxy" / "stepwise").glob("*.py")
    nodes = (node for path in files for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {name for name in modules if name.startswith("coplay.skills")} == {"coplay.skills.steering"}
