"""The verdict on a thought, and the cause of a lost order."""

import pytest

import coplay
from coplay.experiments.jobs import digest_of
from coplay.measures.facts import Fact
from coplay.measures.verdicts import verdict_of

FACTS = (Fact("order", "soup", 0), Fact("order", "salad", 1))
KITCHEN = """
menu = "chopped_soups"
ticks = 150
grid = '''
#LTOCU#
P1...2X
###SE##
'''
[dishes]
garden_soup = { parts = ["garden_soup"], pays = 20, deadline = 130 }
[orders.tables]
dishes = ["garden_soup"]
slots = [0]
shown_to = [1]
every = 500
expired_cost = 10
"""


@pytest.mark.parametrize(
    ("dishes", "verdict"),
    [
        (["salad", "soup"], ("right", 1)),
        (["soup", "stew"], ("partly right", 0.5)),
        (["stew"], ("wrong", 0)),
        ([], ("missed", 0)),
    ],
)
def test_a_plan_is_judged_by_the_facts_that_it_names(dishes, verdict):
    plan = {"heard": [{"dish": dish} for dish in dishes], "priorities": ["soup"]}
    assert verdict_of(plan, FACTS) == verdict and verdict_of(plan, ()) is None


class Names:
    """A planner that always names one dish, or none."""

    def __init__(self, dish: str = ""):
        self.heard = [{"dish": dish}] if dish else []

    def plan(self, world, question):
        return {"heard": self.heard}


@pytest.mark.parametrize(
    ("options", "verdict", "cause"),
    [
        ("dish=garden_soup,latency=0", "right", "known"),
        ("dish=garden_soup,latency=10s", "right", "late"),
        ("dish=onion_tomato_soup,latency=0", "wrong", "wrong"),
        ("latency=0", "missed", "missed"),
    ],
)
def test_a_lost_order_has_its_cause_and_its_thoughts_their_truth(options, verdict, cause, tmp_path):
    (kitchen := tmp_path / "slow.toml").write_text(KITCHEN)
    seats = ["keys:still", f"dual,planner={__name__}:Names,{options}"]
    (tmp_path / "still").write_text(".")
    game = coplay.run(kitchen, seats)
    first = coplay.open_recording(game.recording).thoughts().iloc[0]
    assert (first.truth, first.verdict, first.outcome) == (
        "order: garden_soup",
        verdict,
        "garden_soup expired",
    )
    (lost,) = digest_of(game.recording)["details"]["seats"][1]["losses"]["orders"]
    assert lost[:3] == (cause, "garden_soup", 30)
