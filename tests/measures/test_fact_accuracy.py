import pytest

import coplay
from coplay.measures.facts import HiddenFacts


class Steering(coplay.Agent):
    """Steers once, and never thinks."""

    def __init__(self, *dishes):
        self.dishes = dishes

    async def run(self):
        self.steer({"heard": [{"dish": dish} for dish in self.dishes]})


def test_what_is_held_counts_without_being_repeated_and_naming_every_dish_does_not_pay():
    world = coplay.load_world("told_1")
    (fact,) = HiddenFacts(world, 1).at(world.start(0))
    others = [dish for dish in world.kitchen.dishes if dish != fact.dish]
    found = [
        coplay.run(world, ["idle", Steering(*dishes)], ticks=12).seats[1]["fact_accuracy"]
        for dishes in ([fact.dish], others[:1], [fact.dish, *others[:3]])
    ]
    assert found == pytest.approx([1, 0, 0.25], abs=0.1)


def test_an_order_that_came_as_a_typed_message_counts_though_no_plan_names_it():
    told, untold = (
        coplay.run("phone_orders", [partner, "dual_no_tom"], ticks=300).seats[1]["fact_accuracy"]
        for partner in ("informative,speech=structured", "typical")
    )
    assert told > 0.7 and untold == 0
