"""The measures of work, each on a game that is small enough to count by hand."""

import pytest
from cooking import item, kitchen, staged
from pytest import approx
from scripted_games import GIVER, TAKER, Script, played

from coplay import Intent
from coplay.match.delay import parse_delay
from coplay.match.view import Frame
from coplay.measures.game_info import GameInfo
from coplay.measures.waste import OutOfReach

# Both chefs reach onions, plates and the pot: the first from (1, 1), the second from (3, 1).
SHARED_POT = "XOXOX/D1P2D/S.X.S/XXXXX"
# Lettuce, a board, bread and plates for the first chef; the board is shared.
BOARD = "#L#X#/B1C2#/P.#.S/#####"
LETTUCE_ONLY = '[orders.tables]\ndishes = ["lettuce_burger"]\nslots = [0]\n'


@pytest.fixture
def soup():
    return played(GIVER, TAKER)


def handoffs(result):
    return tuple(result.team[f"handoffs_{kind}"] for kind in ("constructive", "looping", "irrelevant"))


def test_one_soup_over_a_counter(soup):
    assert (soup.score, soup.ticks, soup.team["deliveries"]) == (20, 40, 1)
    assert handoffs(soup) == (4, 0, 0)
    assert soup.team["functional_delay_s"] == approx((1 + 1 + 1 + 2) / 4 * 0.15)
    assert soup.team["concurrent_activity"] == 13 / 40  # Ticks 3 to 15.
    assert soup.team["longest_stall_ticks"] == 3
    assert [seat["contribution"] for seat in soup.seats] == [8 / 17, 9 / 17]
    assert [seat["idle_share"] for seat in soup.seats] == [22 / 40, 21 / 40]


def test_food_is_wasted_unless_it_is_served(soup):
    assert soup.team["food_wasted"] == 0
    assert played(GIVER, TAKER, ticks=25).team["food_wasted"] == 1


@pytest.mark.parametrize(
    ("place", "orders", "ticks"),
    [((7, 4), ["egg_burger"], 8), ((3, 2), ["egg_burger"], 0), ((7, 4), ["fish_burger"], 0)],
)
def test_a_needed_plate_waits_out_of_reach_until_it_is_on_a_hatch(place, orders, ticks):
    world = kitchen("told_diner")
    state = staged(world, items={place: item("plate", "fried_egg")}, orders=[(dish, 80) for dish in orders])
    meter = OutOfReach(GameInfo(world, (), None, 0))
    meter.watch(Frame(state, (), state, (), (), ()))
    assert meter.team(state._replace(tick=8)) == {"out_of_reach_s": ticks * 0.25}


def test_what_does_not_apply_is_null(soup):
    for name in ("completion_rate", "initiative_entropy", "tick_late_p99_ms"):
        assert soup.team[name] is None
    counted = {"name", "noop_share", "idle_share", "contribution", "requests", "messages", "halts"}
    assert {name for name, value in soup.seats[0].items() if value is not None} == counted
    alone = played(GIVER)
    assert alone.team["concurrent_activity"] is alone.team["handoffs_looping"] is None
    assert alone.seats[0]["contribution"] is None


def test_an_action_with_no_effect_is_idle_but_is_not_a_noop():
    seat = played("WWWII", ticks=10).seats[0]  # One turn and one onion.
    assert (seat["noop_share"], seat["idle_share"]) == (0.5, 0.8)


def test_an_item_that_comes_back_makes_both_handoffs_loops():
    assert handoffs(played("WIEI..I", "...WII")) == (0, 2, 0)


def test_a_loop_does_not_become_constructive_by_being_served():
    giver = "WIEI..II" + GIVER[4:]
    taker = "...WII.." + TAKER[4:]
    assert handoffs(played(giver, taker, ticks=44)) == (3, 3, 0)


def test_an_item_that_is_never_served_is_irrelevant_and_ones_own_is_no_handoff():
    assert handoffs(played(GIVER, TAKER, ticks=39)) == (0, 0, 4)
    assert handoffs(played("WIEIII", "")) == (0, 0, 0)


def test_an_item_that_comes_back_chopped_is_no_loop():
    # The second chef chops in ticks 4 to 11. The first plates the lettuce in 17, adds the bread that it
    # left south of the plates, and passes the dish over.
    first = "NIEI" + "WISSI" + "WINE...I" + "SIEI"
    second = "...W" + "I" * 8 + "SW" + "." * 7 + "IEI"
    result = played(first, second, grid=BOARD, menu="burgers", more=LETTUCE_ONLY, ticks=24)
    assert (result.team["deliveries"], result.team["completion_rate"]) == (1, 1)
    assert handoffs(result) == (3, 0, 0)


def test_a_ready_dish_that_a_partner_takes_counts_in_the_functional_delay():
    # The soup starts in tick 11, can be plated from 31 and is plated in 35.
    result = played("NIEI" * 3, "EIW" + "." * 32 + "I", grid=SHARED_POT)
    assert result.team["functional_delay_s"] == approx(4 * 0.15)
    assert handoffs(result) == (0, 0, 0)


@pytest.mark.parametrize(
    ("second", "duplicated"),
    [
        ("." * 8 + "NI", 1),  # The pot had room, and the first chef filled it.
        ("." * 12 + "NI", 0),  # Fetched for the next soup.
        ("." * 12 + "EI", 1),  # Two plates for one soup.
        ("EI", 0),  # Fetched before there was a soup.
    ],
)
def test_work_is_duplicated_when_a_partner_meets_its_need_first(second, duplicated):
    first = "NIEI" * 3 + "WIE" + "." * 17 + "I"
    assert played(first, second, grid=SHARED_POT).team["duplicated_work"] == duplicated


@pytest.mark.parametrize(("slots", "duplicated"), [("[0]", 1), ("[0, 0]", 0)])
def test_a_second_bun_is_duplicated_only_if_no_order_needs_it(slots, duplicated):
    more = LETTUCE_ONLY.replace("[0]", slots)
    result = played("WIEINIEI", "NI", grid="#B#B#/P1#2L/X.#.C/###S#", menu="burgers", more=more)
    assert result.team["duplicated_work"] == duplicated


def test_blocked_steps_are_counted_for_each_chef():
    result = played("EE", "W.", grid="XOPDX/X1.2S/XXXXX", ticks=3)
    assert result.team["blocked_moves"] == 2


def test_moving_an_item_about_does_not_end_a_stall_and_cooking_is_none():
    assert played("WIE" + "I" * 30, "").team["longest_stall_ticks"] == 38
    assert played(GIVER, TAKER[:20], ticks=50).team["longest_stall_ticks"] == 50 - 34


def test_there_is_no_stall_without_an_order():
    more = LETTUCE_ONLY.replace("[0]", "[30]")
    assert played("", grid=BOARD, menu="burgers", more=more).team["longest_stall_ticks"] == 10


def test_fires_wrong_dishes_and_expired_orders_are_counted():
    grid = "#M#L#/P1F2C/S.#.X/#B#E#"
    keys = "NIEI" + "SSIEI" + "NWISEI" + "WI"  # Beef is left in the pan, and bread is served alone.
    team = played(keys, grid=grid, menu="burgers", more=LETTUCE_ONLY, ticks=210).team
    assert [team[name] for name in ("fires", "wrong_dishes", "expired", "completion_rate")] == [1, 1, 1, 0]


def test_own_scores_are_given_where_they_are_separate():
    assert [seat["score"] for seat in played(GIVER, TAKER, scores="separate").seats] == [0, 20]


def test_a_reversal_is_a_task_dropped_unfinished():
    tasks = {0: "cook", 2: "plate", 3: "cook", 4: "serve", 5: None, 6: "serve"}
    says = {tick: {"intent": task and Intent(task)} for tick, task in tasks.items()}
    assert played(Script("WIEI", says)).seats[0]["reversals"] == 2  # The onion is put down in tick 3.
    assert played(Script("WIEI", says, kind="person")).seats[0]["reversals"] is None


def test_moving_on_while_the_last_action_is_delayed_is_no_reversal():
    says = {0: {"intent": "cook"}, 4: {"intent": "plate"}}
    seat = played(Script("WIEI", says, act=parse_delay("200ms"))).seats[0]
    assert (seat["reversals"], seat["act_delay_s"], seat["see_delay_s"]) == (0, 0.3, None)
