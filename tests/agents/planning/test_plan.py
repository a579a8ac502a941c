import pytest
from teammates import world_named

from coplay.agents.planning.plan import Plan, check_plan


def test_names_are_put_in_the_worlds_own_spelling_and_nulls_are_left_out():
    answer = {"next": "Cook fried beef", "priorities": ["Beef Burger"], "say": None, "mood": "fine"}
    assert check_plan(answer, world_named("burger_ring")) == Plan(
        next="cook fried_beef", priorities=("beef_burger",)
    )


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([], "the plan"),
        ({"next": "cook pasta"}, "not a task"),
        ({"heard": [{"dish": "pizza"}]}, "not a dish"),
        ({"beliefs": [{"chef": 5}]}, "no chef 5"),
        ({"rules": [{"when": "__import__('os')", "then": "avoid", "task": "cook"}]}, "rules.0.when"),
        ({"guidelines": ["be quick"] * 6}, "at most 5"),
        ({"say": "a" * 501}, "at most 500"),
    ],
)
def test_a_plan_outside_the_vocabulary_or_the_bounds_is_refused(answer, message):
    with pytest.raises(ValueError, match=message):
        check_plan(answer, world_named("burger_ring"))
