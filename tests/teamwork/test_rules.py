import pytest
from teammates import Person, play, world_named

from coplay.teamwork.messages import Binding, Message
from coplay.teamwork.settings import Teamwork
from coplay.teamwork.terms import Term, allowed
from coplay.worlds.tasks import Task

PLAYERS = ["fast", "expert,follows=1"]


def forbid_then_allow(player, forbidden, lifted):
    script = {0: Message("forbid", task=forbidden), 2: Message("allow", task=lifted)}
    return play(Person(script), player, ticks=400, people=[1])


@pytest.mark.parametrize("player", PLAYERS)
def test_allowing_a_kind_of_work_lifts_a_rule_on_one_food(player):
    game = forbid_then_allow(player, "cook fried_beef", "cook")
    assert "cook" in game.verbs()
    assert not game.measures()["rule_violations"]


@pytest.mark.parametrize("player", PLAYERS)
def test_allowing_one_dish_lifts_that_part_of_a_wider_rule(player):
    game = forbid_then_allow(player, "plate", "plate beef_burger")
    assert "plate beef_burger" in game.tasks()
    assert "plate lettuce_burger" not in game.tasks(since=5)
    assert game.measures()["rule_violations"] == 0


def test_only_a_person_the_lead_or_its_author_lifts_a_rule():
    world, team = world_named("burger_ring"), Teamwork(people=(1,))
    rules = (Term(Binding.RULE, Task("serve"), Message("forbid", sender=0, tick=1)),)
    assert allowed(rules, None, Message("allow", sender=2, tick=2), team, world) == rules
    assert allowed(rules, None, Message("allow", sender=0, tick=3), team, world) == ()
