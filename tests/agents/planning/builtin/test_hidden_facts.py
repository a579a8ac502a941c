import pytest
from teammates import world_named

from coplay.agents.planning.active_plan import checked, within_reach
from coplay.agents.planning.builtin.keyword import KeywordPlanner
from coplay.agents.planning.builtin.planner import plan
from coplay.agents.planning.journal import Journal
from coplay.agents.planning.question import Fetch, Question


def question_in(world, tick, fetched=(), says=None, holds=None, still=0, **fields):
    """What seat 2 is asked. `fetched` has the tick and the food of each of its partner's fetches."""
    chefs = [{"pos": chef.pos, "facing": chef.facing} for chef in world.start(0).chefs]
    fetches = [{"tick": at, "food": food} for at, food in fetched]
    chefs[0] |= {"fetched": fetches, "holds": holds and {"name": holds}, "still": still}
    messages = [{"id": 7, "sender": 0, "tick": tick, "text": says}] if says else []
    wants = ("beliefs", "steering")
    return Question(tick=tick, seat=1, chef=1, chefs=chefs, messages=messages, wants=wants, **fields)


def thought(kitchen, tick, *more, **fields):
    world = world_named(kitchen)
    return plan(world, question_in(world, tick, *more, **fields))


def dishes(found):
    return [order.dish for order in found.heard]


def test_an_unseen_order_is_inferred_once_the_fetches_tell_the_dishes_apart():
    assert dishes(thought("watched_stews", 30, [(28, "onion")], holds="onion")) == []
    assert dishes(thought("watched_stews", 40, [(28, "onion"), (38, "tomato")], holds="tomato")) == [
        "fish_stew"
    ]


def test_the_inferred_favourite_follows_a_change():
    salads = [(tick, "lettuce") for tick in range(10, 100, 15)]
    assert thought("preference_grill", 100, salads).priorities == ("steak_salad",)
    assert thought("preference_grill", 120, [*salads, (115, "cheese")]).priorities == ("omelette",)


@pytest.mark.parametrize(("food", "priorities"), [("lettuce", ("steak_salad",)), ("cheese", ())])
def test_a_late_plan_no_longer_supplies_a_dish_that_the_partner_has_turned_from(food, priorities):
    world, late = world_named("preference_grill"), thought("preference_grill", 30, [(10, "lettuce")])
    journal = Journal(world, 1, watches_partners=True)
    journal.partners[0].fetched.append(Fetch(tick=90, food=food))
    assert checked(late, 30, world.start(0), journal, world).priorities == priorities


@pytest.mark.parametrize(("arrives", "kept"), [(34, ["fish_burger"]), (100, [])])
def test_an_order_that_is_heard_of_too_late_to_cook_is_not_begun(arrives, kept):
    world, told = world_named("told_diner"), thought("told_diner", 30, says="one fish burger on the phone")
    arrived = within_reach(told, None, world.start(0)._replace(tick=arrives), world)
    assert dishes(arrived) == list(arrived.priorities) == kept


def test_a_booking_is_remembered_with_its_time():
    first = thought("booked_diner", 10, says="someone booked a fish burger")
    (booking,) = first.heard
    assert booking.dish == "fish_burger" and 160 < booking.due <= 10 + 160 + 24
    assert not first.priorities and thought("booked_diner", 120, last=first).heard == first.heard


def test_hurrying_an_unseen_dish_tells_of_its_order_if_one_is_due():
    assert dishes(thought("phone_orders", 180, says="hurry up with the fish burger")) == ["fish_burger"]
    served = [{"tick": 230, "kind": "served_unseen", "what": "fish_burger"}]
    assert dishes(thought("phone_orders", 240, says="hurry up with the fish burger", outcomes=served)) == []


@pytest.mark.parametrize(
    ("partner", "order", "told"),
    [
        ({"still": 10}, {}, ("hot_dog",)),
        ({"still": 0}, {}, ()),
        ({"still": 10, "items": [{"name": "chopped_onion", "pos": (2, 4)}]}, {}, ()),
        ({"still": 10}, {"told": 15}, ()),
        ({"still": 10}, {"due": 34}, ()),
    ],
    ids=["idle", "busy", "begun", "told before", "too late"],
)
def test_a_partner_is_told_only_of_an_order_that_it_seems_to_have_missed(partner, order, told):
    orders = [{"dish": "hot_dog", "pays": 30, "opened": 10, "due": 86} | order]
    assert thought("unaware_grill", 30, orders=orders, **partner).tell == told


def test_the_keyword_baseline_takes_every_dish_named_for_an_order():
    world = world_named("told_diner")
    question = question_in(world, 30, says="No egg burger. I like Fish Burgers")
    assert dishes(KeywordPlanner().plan(world, question)) == ["fish_burger", "egg_burger"]
