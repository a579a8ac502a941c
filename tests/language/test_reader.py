import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from real_parts import SHARED, need
from teammates import world_named

from coplay.language.acts import Context, Utterance
from coplay.language.reader import read
from coplay.teamwork.reported_orders import unseen_dishes
from coplay.worlds.state import BURNT, Item
from coplay.worlds.tasks import parse_task

FIRST_RELEASE = {
    "chop some lettuce": "request prep chopped_lettuce",
    "can you fry two patties?": "request cook fried_beef x2",
    "we need a beef burger": "request make beef_burger",
    "a burger with beef and lettuce": "request make full_burger",
    "the lettuce": "request prep chopped_lettuce",
    "you do the plates": "request plate",
    "fire!": "request douse",
    "leave the plating to me": "forbid plate",
    "Leave the serving to me": "forbid serve",
    "don't chop or cook": "forbid prep, forbid cook",
    "never serve": "forbid serve",
    "stay away from the pans": "forbid cook",
    "don't do that again": "forbid",
    "Don't do that": "veto",
    "you can plate again": "allow plate",
    "feel free to chop": "allow prep",
    "you may do anything": "allow",
    "I'll do the lettuce": "claim prep chopped_lettuce",
    "I will do the plates": "claim plate",
    "I'm on the grill": "claim cook",
    "let me serve": "claim serve",
    "focus on full burgers": "request hurry full_burger",
    "why?": "why",
    "what are you doing?": "why",
    "what can you do?": "abilities",
    "what should I do?": "advice",
    "wait": "request wait",
    "hold on": "request wait",
    "carry on": "go",
    "make a burger": "ambiguous",
    **dict.fromkeys(
        ["chop", "cut", "slice", "dice", "mince", "prep", "vegetables", "the board"], "request prep"
    ),
    **dict.fromkeys(
        ["cook", "fry", "grill", "boil", "bake", "roast", "heat", "simmer", "sear"], "request cook"
    ),
    **dict.fromkeys(["plate", "dish", "bowl", "assemble", "put it together"], "request plate"),
    **dict.fromkeys(["serve", "deliver", "send it", "take it out", "window"], "request serve"),
    **dict.fromkeys(["extinguisher", "burning", "smoke"], "request douse"),
    **dict.fromkeys(
        ["tidy", "clean", "clear", "bin it", "trash it", "dump it", "throw it away"], "request tidy"
    ),
}
EVERYDAY = [
    ("burger_ring", "chop letuce and grill a patty", "request prep chopped_lettuce, request cook fried_beef"),
    (
        "burger_ring",
        "a beef burger and a lettuce burger",
        "request make beef_burger, request make lettuce_burger",
    ),
    ("burger_ring", "can you put a full burger together?", "request plate full_burger"),
    ("burger_ring", "take the beef burger out", "request serve beef_burger"),
    ("burger_ring", "wait, clean up first", "request tidy"),
    ("burger_ring", "you handle the grill, I'll chop", "routine cook, claim prep"),
    ("burger_ring", "Never serve. Focus on full burgers.", "forbid serve, request hurry full_burger"),
    ("burger_ring", "stand still until I say", "stop"),
    ("burger_ring", "STOP!!", "request wait"),
    ("burger_ring", "don't use the left pan", "request avoid at left pan"),
    ("burger_ring", "don't use the pan right now", "veto cook"),
    ("burger_ring", "never fry more than one at a time", "forbid cook?"),
    ("phone_orders", "fish burger not bacon roll", "order make fish_burger, no_order make bacon_roll"),
    ("burger_ring", "forget everything", "cancel everything"),
    ("burger_ring", "chop the carrots", "not_understood carrots"),
    ("burger_ring", "", "not_understood"),
    ("burger_ring", "qwrtp zxcv", "not_understood"),
    ("cramped_room", "I'll do plates, you do onions", "claim plate, routine cook onion_soup"),
    ("cramped_room", "the onions", "request cook onion_soup"),
    ("cramped_room", "get tomatoes", "not_understood tomatoes"),
    ("forced_coordination", "onions!", "request pass onion"),
    ("soup_ring", "chop onions and tomatoes", "request prep chopped_onion, request prep chopped_tomato"),
    ("soup_ring", "make a tomato and onion soup", "request make onion_tomato_soup"),
    ("soup_ring", "soup with lettuce onion and tomato", "request make garden_soup"),
    ("phone_orders", "phone order: fish burger", "order make fish_burger"),
    ("phone_orders", "never mind the fish burger", "no_order make fish_burger"),
    ("phone_orders", "the bacon roll expired", "no_order make bacon_roll"),
    ("phone_orders", "there's a phone order", "ambiguous"),
    ("burger_ring", "stop frying. permanently", "forbid cook"),
    ("burger_ring", "fire two patties", "request cook fried_beef x2"),
    ("burger_ring", "cut up a letus", "request prep chopped_lettuce"),
    ("forced_coordination", "I have no plate, bring one", "request pass plate"),
    ("forced_coordination", "two onions and a plate", "request pass onion x2, request pass plate"),
    ("forced_coordination", "every time a pot starts, send a plate", "routine pass plate"),
    ("forced_coordination", "put some spare onions out for later", "request stock onion"),
    ("soup_ring", "left pot: lettuce + onion", "request cook lettuce_onion_soup at left pot"),
    ("soup_ring", "the left pot is spoiled, throw it out", "request tidy at left pot"),
    ("soup_ring", "don't go near the left pot", "request avoid at left pot"),
]
CHAT_CASES = """
request leave plate | request leave | request wait | request cook fried_beef | request rescue
request cook fried_beef | routine cook | request prep chopped_lettuce | cancel | request cook
request stock chopped_lettuce x2 | request drop at counter near bread | allow cook | request hurry beef_burger
away | remark | misread | advice | where extinguisher | how_long fried_beef | remark | remark
request move at pot | request move | claim plate, request cook onion_soup | request cook onion_soup
request plate | request pass onion | request pass plate | veto pass onion | request drop at shared counter
request pass plate+bread | request pass bacon | remark | how_long fish_burger | reminder make bacon_roll
order make fish_burger | order make fish_burger | order make bacon_roll | remark
request cook at left pot | request make lettuce_tomato_soup | request make FIRST
request make lettuce_tomato_soup
"""
"""The reading of each row of the shared examples, in their order."""
REMARKS = [
    "I never chop this fast at home",
    "don't worry about me",
    "no way, that was so close",
    "I don't like cooking",
    "we're not serving fast enough",
    "never seen so many orders",
    "I can't cook",
    "not my best burger",
    "you don't serve badly for a robot",
    "I won't touch the pans",
    "I'm not going to chop",
    "no one plates like you",
    "why don't they ever order soup",
    "do you not like frying?",
    "I don't want to do the plating can you do it",
    "I'm not chopping this round",
    "you never chop anything",
    "you don't cook much do you",
    "why do you never serve",
    "no one's dished up the left pan",
]


def context_in(world, *said, **more):
    world = world_named(world) if isinstance(world, str) else world
    turns = tuple(Utterance(0, 0, "", meaning, parse_task(task, world)) for meaning, task in said)
    return Context(world, None, 1, 0, tuple(unseen_dishes(world, 1)), turns=turns)._replace(**more)


def gist(text, context):
    def one(reading):
        item = reading.meaning != "remark" and reading.item
        parts = (reading.meaning, reading.task or item, reading.count > 1 and f"x{reading.count}")
        return " ".join(map(str, filter(None, parts))) + "?" * (not reading.sure)

    return ", ".join(map(one, read(text, context)))


@pytest.mark.parametrize(("text", "meant"), FIRST_RELEASE.items())
def test_the_phrases_of_the_first_release_are_understood(text, meant):
    assert gist(text, context_in("burger_ring")) == meant


@pytest.mark.parametrize(("world", "text", "meant"), EVERYDAY)
def test_everyday_phrases(world, text, meant):
    assert gist(text, context_in(world)) == meant


def test_the_shared_examples_are_read_as_a_teammate_would():
    need((path := SHARED / "cases" / "chat.tsv").is_file(), "the chat examples are not in ../shared")
    rows = list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))
    before = {
        "burger_ring": [("request", "prep chopped_lettuce")],
        "phone_orders": [("order", "make bacon_roll")],
    }
    meant = CHAT_CASES.replace("FIRST", world_named("soup_ring").start().orders[0].dish)
    got = [gist(row["message"], context_in(row["kitchen"], *before.get(row["kitchen"], ()))) for row in rows]
    assert got == meant.strip().replace("\n", " | ").split(" | ")


@pytest.mark.parametrize("text", REMARKS)
def test_no_remark_becomes_a_ban(text):
    for reading in read(text, context_in("burger_ring")):
        assert not reading.sure or (reading.meaning != "forbid" and "avoid" not in str(reading.task))


@pytest.mark.parametrize(
    ("text", "count", "ticks", "opens"),
    [
        ("Phone order: bacon roll, 20 seconds left", 1, 80, None),
        ("two bacon rolls just came in, 20 seconds", 2, 80, None),
        ("we need a bacon roll in half a minute", 1, 120, None),
        ("someone booked a bacon roll for 25s from now", 1, None, 100),
        ("new ticket: bacon roll, 60 on the clock", 1, 240, None),
        ("bacon roll in a minute and a half", 1, None, 360),
    ],
)
def test_an_unseen_order_keeps_its_number_and_its_time(text, count, ticks, opens):
    (reading,) = read(text, context_in("phone_orders"))
    assert (reading.meaning, reading.task.thing) == ("order", "bacon_roll")
    assert (reading.count, reading.ticks, reading.opens) == (count, ticks, opens)


def test_a_correction_ends_the_order_that_it_corrects():
    context = context_in("phone_orders", ("order", "make bacon_roll"))
    assert gist("sorry, I meant a fish burger", context) == "no_order make bacon_roll, order make fish_burger"


def test_one_more_goes_on_top_and_a_new_request_does_not():
    context = context_in("burger_ring", ("request", "cook fried_beef"))
    assert [read(text, context)[0].adds for text in ("one more", "and a bun too", "chop lettuce")] == [
        1,
        1,
        0,
    ]


def test_a_short_answer_picks_one_of_the_options():
    asked = (Utterance(0, 0, "make a burger", "ambiguous"), Utterance(1, 4, "Which one?"))
    context = context_in("burger_ring", turns=asked)
    assert gist("beef", context) == gist("the second one", context) == "request make beef_burger"


def test_the_same_words_answer_a_question_or_lift_a_halt():
    asked = context_in("burger_ring", turns=(Utterance(1, 0, "Shall I serve it?"),))
    halted = context_in("burger_ring", turns=(Utterance(0, 0, "freeze", "stop"),))
    assert (gist("go on then", asked), gist("go on then", halted)) == ("yes", "go")


def test_a_stations_name_means_what_the_kitchen_shows():
    world = world_named("burger_ring")
    state = world.start()

    def with_pan(item):
        return context_in(world, state=state._replace(items=state.items.placing(world.cookers[0], item)))

    assert gist("the pan!", with_pan(Item(9, BURNT, fire=5))) == "request douse"
    assert gist("the pan!", with_pan(Item(9, "fried_beef", due=0))) == "request rescue"


def test_the_words_come_from_the_kitchens_own_menu():
    world = world_named("burger_ring").changed(
        grid="##XP####\nB...2..#\nL.1....E\nM......S\n#CWI#FF#",
        ingredients={"waffle": "W"},
        stations={"iron": {"symbol": "I", "kind": "cooker"}},
        recipes={"crisped_waffle": {"station": "iron", "takes": ["waffle"], "ticks": 5}},
        dishes={"breakfast": {"parts": ["crisped_waffle"], "pays": 5, "deadline": 100}},
    )
    context = context_in(world)
    for text in ("crisp a waffle", "use the iron for waffles", "cook a wafle pls"):
        assert gist(text, context).removesuffix(" at iron") == "request cook crisped_waffle"
    assert gist("stay away from the iron", context) == "request avoid at iron"
    assert gist("never make breakfasts", context) == "forbid make breakfast"
    assert gist("where's the iron?", context) == "where iron"


WORDS = " ".join(
    [*FIRST_RELEASE, *REMARKS, *(text for _, text, _ in EVERYDAY), "1:30 near 3 , ? other"]
).split()


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=12).map(" ".join),
    st.sampled_from(["phone_orders", "soup_ring", "forced_coordination"]),
)
def test_any_text_is_read_as_something_in_the_vocabulary(text, name):
    readings = read(text, context_in(name, ("request", "pass onion")))
    assert readings and all(1 <= each.count <= 8 for each in readings)
    for task in (task for each in readings for task in (each.task, *each.options) if task):
        assert parse_task(str(task), world_named(name)) == task


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("order #4 fish burger", "order make fish_burger"),
        ("fish burger #3", "order make fish_burger"),
        ("table 5 wants two fish burgers", "order make fish_burger x2"),
        ("0 fish burgers", "no_order make fish_burger"),
        ("fish", "order make fish_burger"),
        ("the fish", "request cook fried_fish"),
    ],
)
def test_a_tickets_number_is_no_count_and_a_bare_food_calls_its_dish(text, meant):
    assert gist(text, context_in("phone_orders")) == meant


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("make two beef burgers", "request make beef_burger x2"),
        ("fry two patties", "request cook fried_beef x2"),
        ("make a two patty stack", "request make two_patty_stack"),
        ("make 3 two patty stacks", "request make two_patty_stack x3"),
    ],
)
def test_a_number_in_a_dishs_name_takes_over_no_count(text, meant):
    need((path := SHARED / "cases" / "number_in_dish.toml").is_file(), "the kitchen is not in ../shared")
    assert gist(text, context_in(world_named(path))) == meant
