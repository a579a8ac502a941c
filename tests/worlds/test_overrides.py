import pytest
from bench import refusal
from sweeping import TEAMS, write_experiment

import coplay
from coplay.cli.options import settings_of
from coplay.experiments.experiment import load_experiment
from coplay.games.setup import prepare


def world(*pairs, name="phone_orders"):
    return prepare(name, ["fast", "fast"], settings_of(list(pairs))).world


def test_a_deadline_is_set_for_every_dish_or_for_one():
    changed = world("Dishes.Fish_Burger.deadline=90", "deadline=150")
    assert {name: dish.deadline for name, dish in changed.kitchen.dishes.items() if dish.deadline != 150} == {
        "fish_burger": 90
    }
    assert [order.due for order in changed.start().orders] == [150]


@pytest.mark.parametrize(
    ("pair", "tables", "phone"),
    [
        ("orders.phone.shown_to=all", None, None),
        ("orders.phone.shown_to=[2]", None, (2,)),
        ("shown_to=1,2", (1, 2), (1, 2)),
    ],
)
def test_orders_are_hidden_or_shown(pair, tables, phone):
    assert [source.shown_to for source in world(pair).kitchen.orders.values()] == [tables, phone]


def test_hiding_orders_does_not_change_when_they_come():
    def rates(*pairs):
        return [source.every for source in world("order_every=60", *pairs).book.sources.values()]

    assert rates() == rates("shown_to=2") == rates("shown_to=all") == [60, 140]


def test_a_sweep_varies_them():
    varied = '[vary]\ndishes.fish_burger.deadline = [60, 120]\norders.phone.shown_to = [[1], "all"]\n'
    experiment = load_experiment(
        write_experiment(f"{TEAMS}[set]\ndeadline = 99\n{varied}", worlds='["phone_orders"]')
    )
    kitchens = [each.setup.world.kitchen for each in experiment.conditions[:4]]
    assert [(each.dishes["fish_burger"].deadline, each.orders["phone"].shown_to) for each in kitchens] == [
        (60, (1,)),
        (60, None),
        (120, (1,)),
        (120, None),
    ]
    assert kitchens[0].dishes["beef_burger"].deadline == 99


def test_orders_that_no_seat_sees_are_warned_of():
    with pytest.warns(coplay.Notice, match="No seat sees the phone orders"):
        world("orders.phone.shown_to=3")


@pytest.mark.parametrize(
    ("pair", "words"),
    [
        ("dishes.fish_buger.deadline=9", "Did you mean 'fish_burger'?"),
        ("dishes.fish_burger.dedline=9", "Did you mean 'deadline'?"),
        ("dishes.deadline=9", "write dishes.NAME.KEY"),
        ("deadline=0", "greater than or equal to 1"),
        ("shown_to=", "nobody would see these orders"),
    ],
)
def test_a_wrong_setting_is_refused_with_a_fix(pair, words):
    assert words in refusal(world, pair)


def test_standing_orders_have_no_deadline_to_set():
    assert "has standing orders" in refusal(lambda: world("deadline=9", name="cramped_room"))
