"""What the built-in planner makes of the history, and what a plan's `expected` does."""

from functools import cache

import coplay
from coplay.agents.planning.builtin.blind_spots import chance_missed
from coplay.agents.planning.builtin.patterns import next_after
from coplay.agents.planning.builtin.planner import plan
from coplay.agents.planning.describe import describe_kitchen, describe_question
from coplay.agents.planning.question import Happening, Question, SeenItem, SeenOrder
from coplay.worlds.choices import choices_among, raw_in

world_named = cache(coplay.load_world)


def history(*happenings):
    return [
        Happening(**dict(zip(("tick", "kind", "what", "chef", "pos"), each, strict=False)))
        for each in happenings
    ]


def question_after(world, tick, *happenings):
    (source,) = (each for each in world.book.sources.values() if each.shown_to)
    seat = next(seat for seat in range(world.chefs) if not source.is_shown_to(seat))
    chefs = [{"pos": chef.pos, "facing": chef.facing} for chef in world.start(0).chefs]
    wants = ("beliefs", "steering")
    return Question(tick=tick, seat=seat, chef=seat, chefs=chefs, wants=wants, history=history(*happenings))


def heard(world, tick, *happenings):
    return [order.dish for order in plan(world, question_after(world, tick, *happenings)).heard]


def test_a_slip_and_a_food_for_a_shown_order_are_explained_away():
    world = world_named("watched_1")
    dish = world.book.sources["phone"].dishes[0]
    sides = {each.removesuffix("_side") for each in world.book.sources["tables"].dishes}
    (first, second), (slip, shown) = (
        sorted(sides & raw_in(world.kitchen, dish)),
        sorted(sides - raw_in(world.kitchen, dish)),
    )
    counters = [pos for pos, station in world.stations.items() if station.kind == "counter"]

    def heard_beside(chopped, *work):
        question = question_after(world, 30, (2, "opened", f"{shown}_side"), *work)
        items = [
            SeenItem(name=f"chopped_{food}", pos=pos) for food, pos in zip(chopped, counters, strict=False)
        ]
        seen = {"items": items, "orders": [SeenOrder(dish=f"{shown}_side", pays=10, due=130)]}
        return [order.dish for order in plan(world, question.model_copy(update=seen)).heard]

    one, two = (4, "loaded", first, 1), (24, "loaded", second, 1)
    assert heard_beside([first], one, (8, "fetched", slip, 1), (11, "put", slip, 1, (0, 0))) == []
    assert heard_beside([first, shown, second], one, (12, "loaded", shown, 1), two) == [dish]
    # The seat itself has made the shown order's food, so the partner's is for its own order.
    mine = [(3, "loaded", shown, 0), one, (12, "loaded", shown, 1)]
    assert raw_in(world.kitchen, *heard_beside([shown, first, shown], *mine)) > {first, shown}


def test_a_sign_that_was_never_seen_whole_is_read_from_its_halves():
    world = world_named("convention_4")
    dishes = world.book.sources["phone"].dishes
    chosen = choices_among(world.kitchen, dishes)
    options = [sorted({foods[half] for foods in chosen.values()}) for half in (0, 1)]
    spare = min(set(world.kitchen.ingredients).difference(*(raw_in(world.kitchen, dish) for dish in dishes)))
    seen = []
    for turn, (row, column) in enumerate([(0, 0), (1, 1), (2, 2), (0, 1), (2, 0)]):
        tick, dish = (
            50 * turn,
            next(each for each in dishes if chosen[each] == (options[0][row], options[1][column])),
        )
        seen += [(tick + 2, "fetched", spare, 1), (tick + 4, "put", spare, 1, (row, 0))]
        seen += [
            (tick + 6, "put", spare, 1, (column, 0)),
            (tick + 50, "served", dish),
        ]
    assert heard(world, tick + 8, *seen[:-1]) == [dish]


def test_a_pattern_is_foreseen_where_the_last_dish_alone_does_not_say():
    for past, coming in (("ABACABACA", "B"), ("ABACABACABA", "C")):
        odds = next_after(past, "ABCDE")
        assert max(odds, key=odds.get) == coming


def test_a_pose_in_which_orders_were_missed_becomes_a_blind_spot():
    world = world_named("unaware_1")
    dish, seen = next(iter(world.kitchen.dishes)), []
    for turn, (pose, end) in enumerate([("north", "expired"), ("east", "served")] * 2):
        seen += [(50 * turn, "opened", dish), (50 * turn, "stood", pose, 1), (50 * turn + 40, end, dish)]
    north, east = (
        chance_missed(world, history(*seen, (200, "stood", pose, 1)), 200) for pose in ("north", "east")
    )
    assert north > 0.9 and east < 0.1


class Foreseeing(coplay.Agent):
    def __init__(self, plan):
        self.plan = plan

    async def run(self):
        self.steer(self.plan)


def test_an_expected_dish_is_held_until_the_order_before_it_is_served():
    world = world_named("preference_2")
    state = world.start(3)
    now, coming = state.orders[0].dish, world.book.coming(state.draws, "favourite").dish

    def score(**plan):
        return coplay.run(world, [Foreseeing(plan), "preference_2_partner"], seed=3, ticks=130).score

    assert (score(expected=coming), score(heard=[{"dish": now}], expected=coming)) == (0, 60)


def test_the_prompt_says_how_orders_come_and_all_that_the_planner_goes_by():
    world = world_named("convention_4")
    kitchen, dish = describe_kitchen(world), next(iter(world.kitchen.dishes))
    assert all(
        part in kitchen for part in ("One is open at a time", "first 4 are shown", "a code of its own")
    )
    assert "stops it for 3s" in describe_kitchen(world_named("unaware_1"))
    seen = (
        (0, "opened", dish),
        (8, "fetched", "mint", 1),
        (12, "put", "mint", 1, (2, 0)),
        (16, "said", 'a"\nb', 1),
    )
    text = describe_question(world, question_after(world, 60, *seen, (40, "served", dish)))
    assert '- Chef 2: 2s fetched mint, put it on counter 2,0\n- 4s Chef 2: "a\\"\\nb"\n- 10s SERVED' in text


def test_it_stocks_for_an_order_that_it_cannot_see_unless_the_partner_chops():
    def rules(name, *happenings):
        world = world_named(name)
        return [rule.then for rule in plan(world, question_after(world, 40, *happenings)).rules]

    food = world_named("watched_1").book.sources["tables"].dishes[0].removesuffix("_side")
    assert rules("told_3") == rules("watched_1") == ["stock"]
    assert rules("told_1") == rules("watched_1", (10, "loaded", food, 1)) == []
