import pytest
from teammates import world_named

from coplay.agents.planning.builtin import reflection
from coplay.agents.planning.builtin.labour import best_division
from coplay.agents.planning.builtin.planner import plan
from coplay.agents.planning.journal import Journal
from coplay.agents.planning.plan import HeardOrder, PartnerBelief
from coplay.agents.planning.question import Question

COOK, PLATE, PREP = "cook fried_beef", "plate full_burger", "prep chopped_lettuce"


def thought(world="burger_ring", partner=None, says=None, said_at=None, **fields):
    """The plan for seat 2 in a kitchen's first state, with these changes to the question."""
    world = world_named(world)
    state, tick = world.seen_by(world.start(0), 1), fields.pop("tick", 0)
    chefs = [{"pos": chef.pos, "facing": chef.facing} for chef in state.chefs]
    chefs[0] |= partner or {}
    messages = (
        [{"id": 7, "sender": 0, "tick": tick if said_at is None else said_at, "text": says}] if says else []
    )
    orders = tuple(Journal(world, 1, watches_partners=False).orders(state))
    given = {"wants": ("beliefs", "steering", "guidelines"), "orders": orders, **fields}
    return plan(world, Question(tick=tick, seat=1, chef=1, chefs=chefs, messages=messages, **given))


@pytest.mark.parametrize(
    ("work", "role", "avoids"),
    [
        ([], None, ()),
        ([COOK] * 2, "cook", ()),
        ([COOK] * 6, "cook", ("prep", "serve")),
        ([COOK] * 3 + [PLATE] * 9, "serve", ()),
        ([PLATE] * 12, "serve", ("prep", "cook")),
        ([COOK, COOK, PREP, PREP, PLATE, PLATE, PLATE, COOK, COOK], None, ()),
    ],
)
def test_the_belief_tells_a_specialist_from_an_all_rounder_and_follows_a_switch(work, role, avoids):
    (belief,) = thought(partner={"work": work}).beliefs
    assert (belief.role, belief.avoids) == (role, avoids)


def test_a_role_is_left_to_a_specialist_only_if_it_can_keep_up():
    def mine(pace):
        prepper = PartnerBelief(chef=0, avoids=("cook", "serve"), pace=pace)
        return best_division({"prep": 30, "cook": 10, "serve": 20}, [prepper])

    assert (mine(1.0), mine(0.1)) == (("cook", "serve"), ())


def test_a_reported_order_is_due_when_the_kitchens_rules_say_and_is_heard_once():
    first = thought("phone_orders", says="phone order: fish burger", tick=50)
    assert first.heard == (HeardOrder(dish="fish_burger", due=140),)
    assert thought("phone_orders", says="a fish burger, quick", tick=70, last=first).heard == first.heard
    assert thought("phone_orders", says="never mind the fish burger", tick=70, last=first).heard == ()


def test_a_report_that_is_read_too_late_is_left_alone():
    served = [{"tick": 90, "kind": "served_unseen", "what": "fish_burger"}]
    assert not thought("phone_orders", says="one fish burger", said_at=50, tick=150).heard
    assert not thought("phone_orders", says="one fish burger", said_at=50, tick=100, outcomes=served).heard


def test_an_unseen_order_is_inferred_from_a_partners_work_until_words_say_otherwise():
    slicing = {"fetched": [{"tick": 30, "food": "tomato"}], "holds": {"name": "tomato"}}
    seen = thought("phone_orders", slicing, tick=40)
    assert seen.beliefs[0].knows == ("fish_burger",) and [order.dish for order in seen.heard] == [
        "fish_burger"
    ]
    told = thought("phone_orders", slicing, says="order for a bacon roll", tick=50, last=seen)
    assert [order.dish for order in told.heard] == ["bacon_roll"]
    for tick, food in [(5, "tomato"), (30, "lettuce")]:  # Before any call can come, and for a table.
        fetching = {"fetched": [{"tick": tick, "food": food}], "holds": {"name": food}}
        assert not thought("phone_orders", fetching, tick=tick + 5).heard


def test_a_lesson_outlasts_its_cause_and_changes_later_plans():
    learned = thought(outcomes=[{"tick": 0, "kind": "fire"}])
    later = thought(last=learned)
    assert later.guidelines == (reflection.FIRES,) and later.rules and not thought().rules


def test_a_goal_stands_until_another_replaces_it():
    first = thought(says="focus on full burgers")
    assert thought(last=first).priorities == ("full_burger",)
    assert thought(last=thought(says="focus on beef burgers", last=first)).priorities == ("beef_burger",)


def test_the_next_task_keeps_to_the_standing_rules():
    asking = {"partner": {"pace": 0.1}, "wants": ("beliefs", "next")}
    free = thought(**asking).next
    assert free and thought(**asking, forbidden=[free]).next != free
